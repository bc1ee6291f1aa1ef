//! Turns tokens into values.
//!
//! Integers are converted sixteen digits at a time. Whatever is unusual (a plus
//! sign, a magnitude past `i64::MAX`, a mistake) is left to `str::parse`.

use super::*;

/// A type that [`Reader::read`] can produce.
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
}

#[snippet("reader")]
macro_rules! read_by {
    ($f:tt: $($T:ty)*) => {$(
        impl Readable for $T {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                input.next();
                input.$f()
            }
        }
    )*}
}

// A bundle keeps or drops each of these lines as a whole.
#[snippet("reader")]
read_by!(int: u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
#[snippet("reader")]
read_by!(int: u128 i128);
#[snippet("reader")]
read_by!(parse: char String);
#[snippet("reader")]
read_by!(float: f32 f64);

#[snippet("reader")]
macro_rules! tuples {
    ($($($T:ident)+),*) => {$(
        impl<$($T: Readable),+> Readable for ($($T),+) {
            fn read(input: &mut Reader) -> Self {
                ($($T::read(input)),+)
            }
        }
    )*}
}

#[snippet("reader")]
tuples!(A B, A B C, A B C D, A B C D E, A B C D E F);

#[snippet("reader")]
impl<T: Readable, const N: usize> Readable for [T; N] {
    fn read(input: &mut Reader) -> Self {
        // A panic inside a closure would not point at the solution.
        let mut slots = [(); N].map(|_| None);
        for slot in &mut slots {
            *slot = Some(T::read(input))
        }
        slots.map(Option::unwrap)
    }
}

/// Each of these converts the token that `next` has just passed.
#[snippet("reader")]
impl Reader<'_> {
    #[inline]
    #[track_caller]
    fn int<T: TryFrom<i64> + std::str::FromStr>(&self) -> T {
        if self.plain {
            if let Some(Ok(n)) = self.digits(self.pos - self.from).map(T::try_from) {
                return n;
            }
        }
        match self.signed().map(T::try_from) {
            Some(Ok(n)) => n,
            _ => self.parse(),
        }
    }

    /// Checks the token's shape, which `plain` does not vouch for. Signs are
    /// often random, so this does not branch on them.
    fn signed(&self) -> Option<i64> {
        let len = within(&self.buf[self.pos - 64..], b'0', b'9').leading_ones() as _;
        let n = self.digits(len)?;
        let at = self.pos - len - 1;
        let minus = self.buf[at] == b'-';
        (len > 0 && self.buf[at - minus as usize] < b'!').then_some(if minus { -n } else { n })
    }

    /// The value of the last `len` bytes, all digits or blanks, if it fits.
    #[inline]
    fn digits(&self, len: usize) -> Option<i64> {
        // SAFETY: `64 <= pos <= buf.len()`, and this reads 32 bytes before `pos`.
        unsafe {
            let end = self.buf.as_ptr().add(self.pos);
            match len {
                0..=16 => Some(decimal(end, len)),
                17..=32 => decimal(end.sub(16), len - 16)
                    .checked_mul(10i64.pow(16))?
                    .checked_add(decimal(end, 16)),
                _ => None,
            }
        }
    }

    /// Like `parse`, which would round a number that is too large to infinity.
    #[track_caller]
    fn float<T: std::str::FromStr + Copy + Into<f64>>(&self) -> T {
        let value: T = self.parse();
        if value.into().is_infinite() && self.passed().iter().any(u8::is_ascii_digit) {
            self.reject(std::any::type_name::<T>());
        }
        value
    }
}
