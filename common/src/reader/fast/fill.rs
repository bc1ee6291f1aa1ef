//! The steps of filling a chunk that look at every byte, or that call the system.

use super::*;

/// Reads the chunk of standard input after `newest`, through a larger buffer than `std` has.
#[snippet("reader_fast")]
#[inline]
pub fn read_stdin(newest: &Chunk) -> SharedChunk {
    use std::{io, sync::Mutex};
    static STDIN: Mutex<Option<io::BufReader<io::Stdin>>> = Mutex::new(None);

    let mut stdin = STDIN.lock().unwrap();
    newest.next(stdin.get_or_insert_with(|| buffered(io::stdin())))
}

/// Where the last blank is.
#[snippet("reader_fast")]
#[inline]
pub fn last_blank(bytes: &[u8]) -> Option<usize> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let mut len = bytes.len();
    // A long token is passed a word at a time. Subtracting 33 sets the top bit of a blank.
    while let [.., a, b, c, d, e, f, g, h] = bytes[..len] {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        if word.wrapping_sub(EACH_BYTE * 33) & !word & (EACH_BYTE << 7) != 0 {
            break;
        }
        len -= 8;
    }
    bytes[..len].iter().rposition(|&byte| byte <= b' ')
}

/// Most input is ASCII, which the compiler's vector code tells sooner.
#[snippet("reader_fast")]
#[inline]
pub fn is_utf8(bytes: &[u8]) -> bool {
    let all_bits = bytes.iter().fold(0, |bits, byte| bits | byte);
    all_bits.is_ascii() || std::str::from_utf8(bytes).is_ok()
}
