//! The quick way of each type, for its usual spellings. Any other token goes to the parser of the
//! default build.

use super::*;

#[snippet("reader_fast")]
#[cold]
#[inline]
#[track_caller]
fn integer_after_catching_up<T: Integer>(input: &mut Reader) -> T {
    let value = input.in_turn(|chunk, batch| {
        batch.catch_up(chunk);
        #[cfg(target_arch = "x86_64")]
        batch.convert(chunk);
        batch.integer(chunk)
    });
    match value {
        Some(value) => value,
        None => input.next(std::any::type_name::<T>(), parse_integer),
    }
}

#[snippet("reader_fast")]
macro_rules! readable_integers {
    ($($Type:ty),*) => {$(
        impl Integer for $Type {}

        impl Readable for $Type {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                match input.in_turn(|chunk, batch| batch.integer(chunk)) {
                    Some(value) => value,
                    None => integer_after_catching_up(input),
                }
            }

            #[inline]
            fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
                input.in_turn(|chunk, batch| {
                    let len = values.len() + most;
                    batch.skip(singles(chunk, values, most, *b"09", |digit| (digit - b'0') as Self));
                    batch.integers(chunk, values, len - values.len());
                    Some(())
                });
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
        input.next_or(
            "f64",
            |chunk, token| decimal(&chunk.data, token),
            parse_float,
        )
    }
}

#[snippet("reader_fast")]
impl Readable for f32 {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        /// The bits of an `f64` that an `f32` has no room for.
        const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        let quick = |chunk: &Chunk, token| {
            let value = decimal(&chunk.data, token)?;
            // Rounding twice can only go wrong from halfway between two `f32`s.
            (value.to_bits().trailing_zeros() != EXTRA_BITS - 1).then_some(value as f32)
        };
        input.next_or("f32", quick, parse_float)
    }
}

#[snippet("reader_fast")]
impl Readable for char {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        match input.in_turn(|chunk, _| chunk.letter()) {
            Some(letter) => {
                input.batch.skip(1);
                letter
            }
            None => input.next_or(
                "char",
                |chunk, token| chunk.text(token)?.parse().ok(),
                parse_text,
            ),
        }
    }

    #[inline]
    fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
        input.in_turn(|chunk, batch| {
            batch.skip(singles(chunk, values, most, [b'!', 127], char::from));
            Some(())
        });
    }
}

#[snippet("reader_fast")]
impl Readable for String {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        /// No allocation is smaller, and a copy of a known size takes no branch.
        const SHORT: usize = 16;
        let quick = |chunk: &Chunk, token: Span| {
            let word = chunk.text(token.clone())?;
            Some(match chunk.data.get(token.start..token.start + SHORT) {
                Some(bytes) if word.len() <= SHORT => {
                    let mut bytes = bytes.to_vec();
                    bytes.truncate(word.len());
                    // SAFETY: these are the bytes of `word`.
                    unsafe { String::from_utf8_unchecked(bytes) }
                }
                _ => word.to_owned(),
            })
        };
        input.next_or("String", quick, parse_text)
    }
}
