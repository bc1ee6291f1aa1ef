//! The two steps that work on many tokens at once, where the processor has AVX2.

use super::*;

#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe)] // Rust 1.63 finds a block inside an unsafe function needless.
pub(crate) mod avx2 {
    use super::{Lanes, BATCH, NO_SIGNED};

    /// Token ends are found in blocks of this many bytes.
    const BLOCK: usize = 64;

    /// A number is loaded backwards from its end, which may reach this far.
    pub const REACH: usize = 24;

    /// Whether the other functions may be called. `std` caches the answer.
    #[inline]
    pub fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
    }

    /// Lists where the tokens from `start` on end, from `ends[1]` on, and leaves at least three
    /// places free. Returns the index after the last.
    ///
    /// # Safety
    ///
    /// `is_available` must be true.
    #[inline]
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub unsafe fn find_ends(text: &[u8], mut start: usize, ends: &mut [usize; BATCH]) -> usize {
        let (mut count, mut last_was_blank) = (1, 1);
        // No token may seem to end past the text.
        let mut padded = [b'0'; BLOCK];
        while start < text.len() && count + BLOCK / 2 + 3 <= BATCH {
            let block = text.get(start..start + BLOCK).unwrap_or_else(|| {
                padded[..text.len() - start].copy_from_slice(&text[start..]);
                &padded
            });
            // SAFETY: the load is one whole block. A block has at most 32 ends, and `ends` has
            // room for that many.
            unsafe {
                let [low, high] = block.as_ptr().cast::<[[i64; 4]; 2]>().read_unaligned();
                let (low, high) = (Lanes::new(low), Lanes::new(high));
                let is_blank = blanks(low).top_bits() | blanks(high).top_bits() << 32;
                let mut is_end = is_blank & !(is_blank << 1 | last_was_blank);
                last_was_blank = is_blank >> 63;

                let mut slot = ends.as_mut_ptr().add(count);
                count += is_end.count_ones() as usize;
                while is_end != 0 {
                    // Writing a few too many is cheaper than a branch on each.
                    for _ in 0..8 {
                        // Unless they are volatile, the stores become slower vector code.
                        slot.write_volatile(start + is_end.trailing_zeros() as usize);
                        slot = slot.add(1);
                        is_end &= is_end.wrapping_sub(1);
                    }
                }
            }
            start += BLOCK;
        }
        count
    }

    /// Converts the tokens that end at `ends`, four at a time. Each value is in the place of its
    /// end. A token that is no plain integer of that kind gives `NO_SIGNED` or `NO_UNSIGNED`.
    ///
    /// # Safety
    ///
    /// `is_available` must be true, and every end in `REACH..=text.len()`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub unsafe fn convert(text: &[u8], ends: &[usize], signed: &mut [i64], unsigned: &mut [u64]) {
        let count = ends.len().min(signed.len()).min(unsigned.len());
        let mut done = 0;
        while done + 4 <= count {
            // SAFETY: four places are left in each slice, and the caller vouches for the rest.
            unsafe {
                let values = convert_four(text, &*ends.as_ptr().add(done).cast());
                *signed.as_mut_ptr().add(done).cast() = values[0].to_array();
                *unsigned.as_mut_ptr().add(done).cast() = values[1].to_array();
            }
            done += 4;
        }
    }

    /// Each token has a lane, and passes through it backwards, eight bytes a step.
    /// Returns the signed values and the unsigned ones.
    ///
    /// # Safety
    ///
    /// As for `convert`.
    #[inline(always)]
    unsafe fn convert_four(text: &[u8], ends: &[usize; 4]) -> [Lanes; 2] {
        const TOP_PLACE: i64 = 10i64.pow(16);
        // SAFETY: the processor has AVX2.
        let (zeros, ones, zero_digits, no_signed) = unsafe {
            (
                Lanes::new([0; 4]),
                Lanes::new([-1; 4]),
                Lanes::new([i64::from_le_bytes(*b"00000000"); 4]),
                Lanes::new([NO_SIGNED; 4]),
            )
        };
        // These mark a lane by not being zero there.
        let (mut signs, mut faults, mut goes_on) = (zeros, zeros, ones);
        let (mut value, mut back, mut place, mut is_plain) = (zeros, 8, 1, true);
        loop {
            // SAFETY: the processor has AVX2, and `back` is at most 24.
            let bytes = unsafe { words_before(text, ends, back) }.reversed();
            // Subtracting one sets the bytes below the first blank, which are the token's.
            let blanks = blanks(bytes);
            let inside = (blanks + ones).without(blanks) & goes_on;
            let mut digits = (bytes ^ zero_digits) & inside;

            if !is_plain || digits.has_byte_above(9) {
                is_plain = false;
                // A minus may have nothing before it, and may not be the last byte.
                let minus = digits.bytes_equal_to(b'-' ^ b'0');
                digits = digits.without(minus);
                let before_minus = (minus.up(1) | signs.down(7)) & inside;
                let last_minus = if place == 1 { minus.up(7) } else { zeros };
                faults = faults | digits.bytes_above(9) | before_minus | last_minus;
                signs = signs | minus;
            }

            let group = digits.join_digits();
            value = value + group.times(place);
            goes_on = inside.lanes_equal_to(-1);
            if place == TOP_PLACE {
                let highest = (u64::MAX / TOP_PLACE as u64) as i64 - 1;
                faults = faults | goes_on | group.lanes_greater_than(highest);
                break;
            } else if goes_on.top_bits() == 0 {
                if is_plain {
                    return [value; 2];
                }
                break;
            }
            (back, place) = (back + 8, place * 100_000_000);
        }
        let too_wide = value.without(value.lanes_greater_than(-1));
        let signed = value.replace(signs, zeros - value);
        [
            signed.replace(faults | too_wide, no_signed),
            value.replace(faults | signs, ones),
        ]
    }

    /// The eight bytes that start `back` before each end.
    ///
    /// # Safety
    ///
    /// The processor must have AVX2, and those bytes must be in `text`.
    #[inline(always)]
    unsafe fn words_before(text: &[u8], ends: &[usize; 4], back: usize) -> Lanes {
        let address = |lane: usize| text.as_ptr().wrapping_add(ends[lane] - back);
        // SAFETY: the caller vouches for both.
        unsafe {
            let word = |lane: usize| address(lane).cast::<i64>().read_unaligned();
            Lanes::new([word(0), word(1), word(2), word(3)])
        }
    }

    #[inline(always)]
    fn blanks(bytes: Lanes) -> Lanes {
        bytes.bytes_above(b' ').bytes_equal_to(0)
    }
}
