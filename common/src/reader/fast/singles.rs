//! Reads tokens of one character, such as the cells of `0 1 1 0`. Each is two bytes on from the
//! last, so they need no list.

use super::*;

/// Appends the `value` of up to `most` tokens, as long as each is one byte in `first..=last`, and
/// follows one blank. Returns how many.
#[snippet("reader_fast")]
#[inline]
pub(crate) fn singles<T>(
    chunk: &Chunk,
    values: &mut Vec<T>,
    most: usize,
    [first, last]: [u8; 2],
    value: impl Fn(u8) -> T,
) -> usize {
    /// This many are checked without a branch, which the compiler turns into vector code.
    const GROUP: usize = 32;
    let position = chunk.position();
    let text = match &chunk.data[position..] {
        [0..=b' ', text @ ..] => &text[..text.len().min(2 * most)],
        _ => return 0,
    };
    // A cell is a token and the blank after it.
    let cell = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes[1]]);
    let is_good = |cell: u16| (first..=last).contains(&(cell as u8)) & (cell >> 8 <= b' '.into());
    let mut end = 0;
    for group in text.chunks_exact(2 * GROUP) {
        let cells = group.chunks_exact(2).map(cell);
        if !cells.fold(true, |all, cell| all & is_good(cell)) {
            break;
        }
        end += 2 * GROUP;
    }
    while end + 2 <= text.len() && is_good(cell(&text[end..])) {
        end += 2;
    }
    let cells = text[..end].chunks_exact(2).map(cell);
    values.extend(cells.map(|cell| value(cell as u8)));
    chunk.seek(position + end);
    end / 2
}
