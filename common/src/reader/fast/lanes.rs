//! Gives AVX2's instructions plain names and operators.

use cargo_snippet::snippet;
#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Four 64-bit lanes, which are also 32 bytes. A test sets all the bits of each
/// lane or byte that passes it, and clears the others.
///
/// Making the first one is unsafe, so holding one shows that the processor has AVX2.
#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Lanes(__m256i);

/// Defines methods whose bodies need nothing but AVX2.
#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
macro_rules! with_avx2 {
    ($($(#[$doc:meta])* $visibility:vis fn $name:ident $parameters:tt -> $Output:ty $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name $parameters -> $Output {
            // SAFETY: each takes `Lanes`, and none touches memory.
            unsafe { $body }
        }
    )*};
}

#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
macro_rules! lane_operators {
    ($($Trait:ident::$method:ident = $instruction:ident,)*) => {$(
        impl std::ops::$Trait for Lanes {
            type Output = Self;

            with_avx2! {
                fn $method(self, other: Self) -> Self { Self($instruction(self.0, other.0)) }
            }
        }
    )*};
}

#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
lane_operators! {
    BitAnd::bitand = _mm256_and_si256,
    BitOr::bitor = _mm256_or_si256,
    BitXor::bitxor = _mm256_xor_si256,
    Add::add = _mm256_add_epi64,
    Sub::sub = _mm256_sub_epi64,
}

#[snippet("reader_fast")]
#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe)] // Rust 1.63 finds a block inside an unsafe function needless.
impl Lanes {
    /// # Safety
    ///
    /// The processor must have AVX2.
    #[inline(always)]
    pub(crate) unsafe fn new(lanes: [i64; 4]) -> Self {
        // SAFETY: both are 32 plain bytes.
        Self(unsafe { std::mem::transmute::<[i64; 4], __m256i>(lanes) })
    }

    with_avx2! {
        pub(crate) fn to_array(self) -> [i64; 4] {
            std::mem::transmute::<__m256i, [i64; 4]>(self.0)
        }

        /// The top bit of each byte.
        pub(crate) fn top_bits(self) -> u64 {
            _mm256_movemask_epi8(self.0) as u32 as u64
        }

        pub(crate) fn has_byte_above(self, limit: u8) -> bool {
            Self(_mm256_adds_epu8(self.0, _mm256_set1_epi8(127 - limit as i8))).top_bits() != 0
        }

        /// Clears the bits that `other` has.
        pub(crate) fn without(self, other: Self) -> Self {
            Self(_mm256_andnot_si256(other.0, self.0))
        }

        pub(crate) fn bytes_equal_to(self, byte: u8) -> Self {
            Self(_mm256_cmpeq_epi8(self.0, _mm256_set1_epi8(byte as i8)))
        }

        /// By how much each byte is above `limit`.
        pub(crate) fn bytes_above(self, limit: u8) -> Self {
            Self(_mm256_subs_epu8(self.0, _mm256_set1_epi8(limit as i8)))
        }

        pub(crate) fn lanes_equal_to(self, value: i64) -> Self {
            Self(_mm256_cmpeq_epi64(self.0, _mm256_set1_epi64x(value)))
        }

        pub(crate) fn lanes_greater_than(self, value: i64) -> Self {
            Self(_mm256_cmpgt_epi64(self.0, _mm256_set1_epi64x(value)))
        }

        /// Shifts each lane left by whole bytes.
        pub(crate) fn up(self, bytes: i64) -> Self {
            Self(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(8 * bytes)))
        }

        /// Shifts each lane right by whole bytes.
        pub(crate) fn down(self, bytes: i64) -> Self {
            Self(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(8 * bytes)))
        }

        /// Reverses the bytes of each lane.
        pub(crate) fn reversed(self) -> Self {
            let even = i64::from_le_bytes([7, 6, 5, 4, 3, 2, 1, 0]);
            let odd = i64::from_le_bytes([15, 14, 13, 12, 11, 10, 9, 8]);
            Self(_mm256_shuffle_epi8(self.0, Self::new([even, odd, even, odd]).0))
        }

        /// Joins each lane's digits, lowest first, into groups of two, four and then eight.
        pub(crate) fn join_digits(self) -> Self {
            let twos = _mm256_maddubs_epi16(self.0, _mm256_set1_epi16(10 << 8 | 1));
            let fours = Self(_mm256_madd_epi16(twos, _mm256_set1_epi32(100 << 16 | 1)));
            Self(_mm256_madd_epi16((fours | fours.down(2)).0, _mm256_set1_epi64x(10_000 << 16 | 1)))
        }

        /// Multiplies lanes that are below 2^32.
        pub(crate) fn times(self, factor: i64) -> Self {
            let low = _mm256_mul_epu32(self.0, _mm256_set1_epi64x(factor));
            let high = _mm256_mul_epu32(self.0, _mm256_set1_epi64x(factor >> 32));
            Self(low) + Self(high).up(4)
        }

        /// Takes the lane from `other` wherever that of `marks` is not zero.
        pub(crate) fn replace(self, marks: Self, other: Self) -> Self {
            Self(_mm256_blendv_epi8(other.0, self.0, marks.lanes_equal_to(0).0))
        }
    }
}
