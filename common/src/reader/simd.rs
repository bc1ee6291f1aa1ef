//! The two operations that work on many bytes at once.
//!
//! Each has an SSE2 form, which every x86-64 processor runs, and a portable one.

use cargo_snippet::snippet;

#[snippet("reader")]
#[cfg(not(target_arch = "x86_64"))]
pub use portable::*;
#[snippet("reader")]
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Sets bit i if `block[i]` is in `low..=high`, for the first 64 bytes.
#[snippet("reader")]
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn within(block: &[u8], low: u8, high: u8) -> u64 {
    // SAFETY: x86-64 always has SSE2, and each load reads one 16-byte part.
    block[..64].chunks(16).rfold(0, |mask, part| unsafe {
        // Slide the range to the top of `i8`, where one comparison tests it.
        let v = _mm_add_epi8(
            _mm_loadu_si128(part.as_ptr() as _),
            _mm_set1_epi8((high ^ 127) as _),
        );
        mask << 16
            | _mm_movemask_epi8(_mm_cmpgt_epi8(
                v,
                _mm_set1_epi8(((high - low + 1) ^ 127) as _),
            )) as u64
    })
}

/// The number in the `len` bytes before `end`. Blanks count as zeros.
///
/// # Safety
///
/// The 16 bytes before `end` must be readable, and `len` at most 16.
#[snippet("reader")]
#[cfg(target_arch = "x86_64")]
#[inline]
#[allow(unused_unsafe)] // Rust 1.63 finds the inner block needless.
pub unsafe fn decimal(end: *const u8, len: usize) -> i64 {
    // SAFETY: x86-64 always has SSE2, and the caller keeps both loads in bounds.
    unsafe {
        // Subtracting with saturation turns digits into their values, and
        // clears both the blanks and whatever comes before the number.
        let v = _mm_subs_epu8(
            _mm_loadu_si128(end.sub(16) as _),
            _mm_loadu_si128([[255; 16], [b'0'; 16]].as_ptr().cast::<u8>().add(len) as _),
        );
        // Join neighbours into groups of two, four and then eight digits.
        let v = _mm_srli_epi16(_mm_mullo_epi16(v, _mm_set1_epi16(10 << 8 | 1)), 8);
        let v = _mm_madd_epi16(v, _mm_set1_epi32(1 << 16 | 100));
        let v = _mm_madd_epi16(_mm_packs_epi32(v, v), _mm_set1_epi32(1 << 16 | 10000));
        let v = _mm_cvtsi128_si64(v);
        v as u32 as i64 * 100000000 + (v >> 32)
    }
}

#[snippet("reader")]
#[cfg(any(test, not(target_arch = "x86_64")))]
#[cfg_attr(test, allow(dead_code))]
mod portable {
    /// Sets bit i if `block[i]` is in `low..=high`, for the first 64 bytes.
    #[inline]
    pub fn within(block: &[u8], low: u8, high: u8) -> u64 {
        block[..64].chunks(8).rfold(0, |mask, part| {
            let hits = std::array::from_fn(|i| (low..=high).contains(&part[i]) as u8);
            // The product gathers the low bit of every byte in the top byte.
            mask << 8 | u64::from_le_bytes(hits).wrapping_mul(0x0102_0408_1020_4080) >> 56
        })
    }

    /// The number in the `len` bytes before `end`. Blanks count as zeros.
    ///
    /// # Safety
    ///
    /// The 16 bytes before `end` must be readable.
    #[inline]
    pub unsafe fn decimal(end: *const u8, len: usize) -> i64 {
        // SAFETY: the caller vouches for these bytes, and they need no alignment.
        let bytes: [u8; 16] = unsafe { *end.sub(16).cast() };
        let keep = !u128::MAX.checked_shr(8 * len as u32).unwrap_or(0);
        let digits = u128::from_le_bytes(bytes.map(|byte| byte.saturating_sub(b'0'))) & keep;
        eight_digits(digits as u64) * 100_000_000 + eight_digits((digits >> 64) as u64)
    }

    /// Joins neighbours into groups of two, four and then eight digits.
    #[inline]
    fn eight_digits(digits: u64) -> i64 {
        let twos = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = twos.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
    }
}

/// Holds the portable path to the definitions on every processor, beside the
/// path that this one uses.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn within_marks_every_byte_value_in_every_position() {
        for (low, high) in [(b'!', 255), (b'0', b'9'), (b'\n', b'\n')] {
            for first in 0..=255u8 {
                let block: Vec<u8> = (0..64).map(|i| first.wrapping_add(3 * i)).collect();
                let expected: u64 = (0..64)
                    .filter(|&i| (low..=high).contains(&block[i]))
                    .map(|i| 1 << i)
                    .sum();
                assert_eq!(within(&block, low, high), expected);
                assert_eq!(portable::within(&block, low, high), expected);
            }
        }
    }

    #[test]
    fn decimal_reads_only_the_last_bytes() {
        for number in [
            "9999999999999999",
            "1234567890123456",
            " \r\n\t 80706050403",
        ] {
            for len in 0..=16 {
                let expected: i64 = format!("0{}", number[16 - len..].trim()).parse().unwrap();
                for before in 0..=255 {
                    let mut bytes = number.as_bytes().to_vec();
                    bytes[..16 - len].fill(before);
                    let end = bytes.as_ptr_range().end;
                    // SAFETY: `bytes` holds 16 bytes, and `len` is at most that.
                    let values = unsafe { [decimal(end, len), portable::decimal(end, len)] };
                    assert_eq!(values, [expected; 2]);
                }
            }
        }
    }
}
