//! Turns tokens into values.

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
#[snippet("_reader")]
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

/// Implements `Readable` for the tuple of all the fields, and for each shorter one down to a pair.
#[snippet("_reader")]
macro_rules! readable_tuples {
    ($Last:ident) => {};
    ($First:ident $($Rest:ident)+) => {
        impl<$First: Readable, $($Rest: Readable),+> Readable for ($First, $($Rest),+) {
            #[inline]
            fn read(input: &mut Reader) -> Self {
                ($First::read(input), $($Rest::read(input)),+)
            }
        }
        readable_tuples!($($Rest)+);
    };
}

#[snippet("_reader")]
readable_tuples!(A B C D E F G H);

#[snippet("_reader")]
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
