//! Converts a short decimal fraction with one division.

use super::*;

/// The value of a token such as `-12.75`, of up to 16 characters after the sign.
///
/// With a point, it is a quotient of two numbers that a float holds exactly,
/// so one division rounds it correctly.
#[snippet("reader_fast")]
#[inline]
pub(crate) fn decimal(data: &[u8], token: Span) -> Option<f64> {
    const POWERS_OF_TEN: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];

    let is_negative = *data.get(token.start)? == b'-';
    let mut len = token.len() - is_negative as usize;
    if !(1..=16).contains(&len) {
        return None;
    }
    let window: [u8; 16] = data[token.end.checked_sub(16)?..token.end]
        .try_into()
        .ok()?;
    // The last byte is the highest.
    let mut text = u128::from_le_bytes(window);
    // Of a number's bytes, only the point lacks this bit.
    let points = !text & u128::from_le_bytes([0x10; 16]);
    let mut decimals = points.leading_zeros() as usize / 8;
    if decimals >= len {
        decimals = 0;
    } else if decimals > 0 && data[token.end - decimals - 1] == b'.' {
        let before = u128::MAX >> (8 * decimals);
        text = text & !before | text << 8 & before;
        len -= 1;
    }
    let high = join_digits(text as u64, len.saturating_sub(8))?;
    let units = high * 100_000_000 + join_digits((text >> 64) as u64, len.min(8))?;
    let magnitude = units as i64 as f64 / POWERS_OF_TEN[decimals];
    // Signs are often random, so this does not branch on them.
    Some(f64::from_bits(
        magnitude.to_bits() | (is_negative as u64) << 63,
    ))
}

/// The number in the highest `len` bytes of `word`, if all of them are digits.
#[snippet("reader_fast")]
#[inline]
fn join_digits(word: u64, len: usize) -> Option<u64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    // Two shifts, since one cannot be as long as the word.
    let digits = (word ^ (EACH_BYTE * b'0' as u64)) & !(u64::MAX >> (4 * len) >> (4 * len));
    // A byte above 9 has its top bit set, before or after adding 118.
    if (digits | digits.wrapping_add(EACH_BYTE * 118)) & (EACH_BYTE << 7) != 0 {
        return None;
    }
    // Join neighbours into groups of two, four and then eight digits.
    let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
