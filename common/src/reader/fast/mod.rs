//! The build with the feature `fast`. Each type tries a quick way for its usual spellings, and
//! leaves any other token, and every panic, to the code that the default build runs.

mod batch;
mod decimal;
mod fill;
#[cfg(target_arch = "x86_64")]
mod lanes;
#[cfg(target_arch = "x86_64")]
mod simd;
mod singles;

use super::*;
pub use fill::*;
use {batch::*, decimal::*, singles::*};
#[cfg(target_arch = "x86_64")]
use {lanes::*, simd::*};

#[snippet(name = "reader_fast", include = "_reader")]
pub type Lookahead = Batch;

/// Moves past the next token, which is empty at the end of input.
#[snippet("reader_fast")]
#[inline(always)]
pub fn next_token(input: &mut Reader) -> Span {
    match input.lookahead.token(&input.chunk) {
        Some(token) => token,
        None => token_after_catching_up(input),
    }
}

#[snippet("reader_fast")]
#[cold]
#[inline]
fn token_after_catching_up(input: &mut Reader) -> Span {
    input.token_start();
    input.lookahead.catch_up(&input.chunk);
    let token = input.lookahead.token(&input.chunk);
    token.unwrap_or_else(|| input.scan())
}

#[snippet("reader_fast")]
impl Reader<'_> {
    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::with_capacity(len);
        while values.len() < len {
            let left = len - values.len();
            T::__read_in_bulk(self, &mut values, left);
            if values.len() < len {
                values.push(self.read());
            }
        }
        values
    }
}

#[snippet("reader_fast")]
#[cold]
#[inline]
#[track_caller]
fn integer_after_catching_up<T: Integer>(input: &mut Reader) -> T {
    input.token_start();
    input.lookahead.catch_up(&input.chunk);
    #[cfg(target_arch = "x86_64")]
    input.lookahead.convert(&input.chunk);
    match input.lookahead.integer(&input.chunk) {
        Some(value) => value,
        None => input.integer(),
    }
}

#[snippet("reader_fast")]
macro_rules! readable_integers {
    ($($Type:ty),*) => {$(
        impl Integer for $Type {}

        impl Readable for $Type {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                match input.lookahead.integer(&input.chunk) {
                    Some(value) => value,
                    None => integer_after_catching_up(input),
                }
            }

            #[inline]
            fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
                let len = values.len() + most;
                singles(input, values, most, *b"09", |digit| (digit - b'0') as Self);
                input.lookahead.integers(&input.chunk, values, len - values.len())
            }
        }
    )*};
}

#[snippet("reader_fast")]
readable_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

#[snippet("reader_fast")]
impl Readable for f64 {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        let token = next_token(input);
        match decimal(&input.chunk.data, token.clone()) {
            Some(value) => value,
            None => input.chunk.float(token),
        }
    }
}

#[snippet("reader_fast")]
impl Readable for f32 {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        /// The bits of an `f64` that an `f32` has no room for.
        const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        let token = next_token(input);
        match decimal(&input.chunk.data, token.clone()) {
            // Rounding twice can only go wrong from halfway between two `f32`s.
            Some(value) if value.to_bits().trailing_zeros() != EXTRA_BITS - 1 => value as f32,
            _ => input.chunk.float(token),
        }
    }
}

#[snippet("reader_fast")]
impl Readable for char {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        match input.chunk.letter() {
            Some(letter) => {
                input.lookahead.skip(1);
                letter
            }
            None => {
                let token = next_token(input);
                input.chunk.parse(token)
            }
        }
    }

    #[inline]
    fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
        singles(input, values, most, [b'!', 127], char::from)
    }
}

#[snippet("reader_fast")]
impl Readable for String {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        /// No allocation is smaller, and a copy of a known size takes no branch.
        const SHORT: usize = 16;
        let token = input.expect_token(std::any::type_name::<Self>());
        match (
            input.chunk.text(token.clone()),
            input.chunk.data.get(token.start..token.start + SHORT),
        ) {
            (std::borrow::Cow::Borrowed(word), Some(bytes)) if word.len() <= SHORT => {
                let mut bytes = bytes.to_vec();
                bytes.truncate(word.len());
                // SAFETY: these are the bytes of `word`.
                unsafe { String::from_utf8_unchecked(bytes) }
            }
            (word, _) => word.into_owned(),
        }
    }
}
