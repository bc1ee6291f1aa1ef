//! Where chunks come from.

use super::*;

/// The chunk of standard input after `used`, or a later one if another reader has gone ahead.
#[snippet("_reader")]
pub fn next_of_stdin(used: &SharedChunk) -> SharedChunk {
    use std::sync::Mutex;
    static NEWEST: Mutex<Option<SharedChunk>> = Mutex::new(None);

    let mut newest = NEWEST.lock().expect("cannot read the input");
    let next = match newest.take() {
        Some(chunk) if !SharedChunk::ptr_eq(&chunk, used) => chunk,
        _ => read_stdin(used),
    };
    *newest = Some(next.clone());
    next
}

/// Asks `source` for 64 KiB at a time.
#[snippet("_reader")]
pub fn buffered<R: std::io::Read>(source: R) -> std::io::BufReader<R> {
    std::io::BufReader::with_capacity(1 << 16, source)
}
