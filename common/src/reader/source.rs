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
pub fn buffered<R: std::io::Read>(source: R) -> std::io::BufReader<Retrying<R>> {
    std::io::BufReader::with_capacity(1 << 16, Retrying(source))
}

/// A source whose interrupted reads are tried again.
#[snippet("_reader")]
pub struct Retrying<R>(R);

#[snippet("_reader")]
impl<R: std::io::Read> std::io::Read for Retrying<R> {
    fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
        loop {
            match self.0.read(room) {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}
