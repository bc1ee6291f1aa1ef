//! Turns tokens into values. Each type tries a quick way for its usual spellings first.

use super::*;

/// A type that [`Reader::read`] and [`input!`](crate::input) can produce.
///
/// ```
/// use common::{Readable, Reader};
///
/// struct Edge {
///     to: usize,
///     cost: i64,
/// }
///
/// impl Readable for Edge {
///     fn read(input: &mut Reader) -> Self {
///         Edge { to: input.index(), cost: input.read() }
///     }
/// }
///
/// let edges: Vec<Edge> = Reader::with_source("2 10\n3 -4".as_bytes()).vec(2);
/// assert_eq!((edges[1].to, edges[1].cost), (2, -4));
/// ```
#[snippet("reader")]
pub trait Readable {
    /// Reads one value.
    #[track_caller]
    fn read(input: &mut Reader) -> Self;

    /// Appends up to `most` values that are at hand. Only speed depends on it.
    #[doc(hidden)]
    #[inline]
    fn __read_in_bulk(_input: &mut Reader, _values: &mut Vec<Self>, _most: usize)
    where
        Self: Sized,
    {
    }
}

#[snippet("reader")]
impl Reader<'_> {
    /// Reads an integer, which is usually waiting in the batch.
    #[inline]
    #[track_caller]
    fn integer<T: TryFrom<i64> + TryFrom<u128> + TryFrom<i128>>(&mut self) -> T {
        let number = self.chunk.cursor();
        if number < self.batch_end {
            if let Some(value) = Self::fit(self.batch[number % BATCH]) {
                self.chunk.seek(number + 1);
                return value;
            }
        }
        self.integer_alone()
    }

    /// Reads an integer that the batch does not hold.
    #[cold]
    #[inline]
    #[track_caller]
    fn integer_alone<T: TryFrom<u128> + TryFrom<i128>>(&mut self) -> T {
        self.fill_batch();
        let token = self.next_token();
        match token.integer() {
            Some(value) => value,
            None => token.reject(std::any::type_name::<T>()),
        }
    }

    /// Converts a batch, if the next token is past the last one.
    #[inline]
    fn fill_batch(&mut self) {
        match self.find_token() {
            Some(number) if number >= self.batch_end => {
                let first = number - number % BATCH;
                let len = BATCH.min(self.chunk.token_count() - first);
                self.chunk.convert(first, &mut self.batch[..len]);
                self.batch_end = first + len;
            }
            _ => {}
        }
    }

    /// A value from the batch as a `T`, if it is one.
    #[inline]
    fn fit<T: TryFrom<i64>>(value: i64) -> Option<T> {
        match value {
            NOT_CONVERTED => None,
            _ => T::try_from(value).ok(),
        }
    }

    /// Appends the batch's unread values, up to one that does not fit.
    #[inline]
    fn integers<T: TryFrom<i64>>(&mut self, values: &mut Vec<T>, most: usize) {
        let first = self.chunk.cursor();
        let len = self.batch_end.saturating_sub(first).min(most);
        let batch = &self.batch[first % BATCH..][..len];
        self.chunk
            .seek(first + extend_while(values, len, |i| Self::fit(batch[i])));
    }
}

/// Appends `value(0)`, `value(1)` and so on, up to a `None` or `most` of them, and
/// returns how many. `values` must have room for `most`.
#[snippet("reader")]
#[inline]
fn extend_while<T>(values: &mut Vec<T>, most: usize, value: impl Fn(usize) -> Option<T>) -> usize {
    let room = &mut values.spare_capacity_mut()[..most];
    let mut count = 0;
    while count < most {
        match value(count) {
            Some(value) => room[count].write(value),
            None => break,
        };
        count += 1;
    }
    // SAFETY: that many values have just been written after the last.
    unsafe { values.set_len(values.len() + count) };
    count
}

#[snippet("reader")]
macro_rules! readable_integers {
    ($($Integer:ty),*) => {$(
        impl Readable for $Integer {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                input.integer()
            }

            #[inline]
            fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
                input.integers(values, most)
            }
        }
    )*};
}

#[snippet("reader")]
readable_integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

#[snippet("reader")]
impl Readable for f64 {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        let token = input.next_token();
        match token.decimal() {
            Some(value) => value,
            None => parse_float(token),
        }
    }
}

#[snippet("reader")]
impl Readable for f32 {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        /// The bits of an `f64` that an `f32` has no room for.
        const EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
        let token = input.next_token();
        match token.decimal() {
            // Rounding twice can only go wrong from halfway between two `f32`s.
            Some(value) if value.to_bits().trailing_zeros() != EXTRA_BITS - 1 => value as f32,
            _ => parse_float(token),
        }
    }
}

/// Like `parse`, which would round a number that is too large to infinity.
#[snippet("reader")]
#[track_caller]
fn parse_float<T: std::str::FromStr + Copy + Into<f64>>(token: Token) -> T {
    let value: T = token.parse();
    #[cfg(feature = "__testkit")]
    if !value.into().is_finite() && crate::__bad_token::WANTS_FINITE.with(|flag| flag.get()) {
        token.reject(std::any::type_name::<T>());
    }
    if value.into().is_infinite() && token.bytes().iter().any(u8::is_ascii_digit) {
        token.reject(std::any::type_name::<T>());
    }
    value
}

#[snippet("reader")]
impl Readable for char {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        let number = input.chunk.cursor();
        match input.chunk.letter(number) {
            Some(letter) => {
                input.chunk.seek(number + 1);
                letter
            }
            None => input.parsed(),
        }
    }

    #[inline]
    fn __read_in_bulk(input: &mut Reader, values: &mut Vec<Self>, most: usize) {
        let (chunk, first) = (&*input.chunk, input.chunk.cursor());
        chunk.seek(first + extend_while(values, most, |i| chunk.letter(first + i)));
    }
}

#[snippet("reader")]
impl Readable for String {
    #[inline]
    fn read(input: &mut Reader) -> Self {
        let token = input.next_token().expect(std::any::type_name::<Self>());
        token.into_string()
    }
}

#[snippet("reader")]
macro_rules! readable_tuples {
    ($(($($Field:ident),+)),*) => {$(
        impl<$($Field: Readable),+> Readable for ($($Field),+) {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                ($($Field::read(input)),+)
            }
        }
    )*};
}

#[snippet("reader")]
readable_tuples! {
    (A, B),
    (A, B, C),
    (A, B, C, D),
    (A, B, C, D, E),
    (A, B, C, D, E, F),
    (A, B, C, D, E, F, G),
    (A, B, C, D, E, F, G, H)
}

#[snippet("reader")]
impl<T: Readable, const N: usize> Readable for [T; N] {
    fn read(input: &mut Reader) -> Self {
        // A panic inside a closure would not point at the solution.
        let mut slots = [(); N].map(|_| None);
        for slot in &mut slots {
            *slot = Some(T::read(input))
        }
        slots.map(|slot| slot.expect("every slot has been filled"))
    }
}
