//! Reads variables as the statement lists them, in the grammar of proconio.

use crate::{marker::Marker, Reader};
use cargo_snippet::snippet;

/// Declares variables and reads them, from standard input or `from` a [`Reader`](crate::Reader).
///
/// ```
/// use common::{input, marker::*, Reader};
///
/// let mut reader = Reader::with_source("2 1\n1 2 -5\n#.\n..\n3 7 8 9".as_bytes());
/// input! {
///     from &mut reader,
///     n: usize, m: usize,
///     edges: [(Usize1, Usize1, i64); m],
///     mut grid: [Chars; n],
///     counted: [u8],
/// }
/// grid[0][0] = '*';
/// assert_eq!((edges[0], counted), ((0, 1, -5), vec![7, 8, 9]));
/// ```
///
/// | After the colon | Reads |
/// |---|---|
/// | a type | anything [`Readable`](crate::Readable) or `FromStr`, or by a [`marker`](crate::marker) |
/// | `(A, B, …)` | a tuple |
/// | `[A; len]` | a `Vec`; `len` is any integer expression |
/// | `[A]` | a length, and then a `Vec` of that length |
/// | `with f` | what `f(&mut reader)` returns, as in `name: with \|input\| input.digits()` |
///
/// # Panics
///
/// As [`Reader`](crate::Reader) does, at the line of the call.
#[snippet("_input")]
#[macro_export]
macro_rules! input {
    // The fields, one at a time. `mut name` is two words, and any other pattern is one.
    // A kind in brackets must not be parsed as a type, so `tt` always comes before `ty`.
    (@$reader:ident) => {};
    (@$reader:ident $pattern:tt $($name:ident)?: with $read:expr $(, $($rest:tt)*)?) => {
        // `map` lets the compiler infer the type of a closure's argument.
        let $pattern $($name)? = Some(&mut *$reader).map($read).unwrap();
        $crate::input!(@$reader $($($rest)*)?);
    };
    (@$reader:ident $pattern:tt $($name:ident)?: $kind:tt $(, $($rest:tt)*)?) => {
        let $pattern $($name)? = $crate::input!(@$reader => $kind);
        $crate::input!(@$reader $($($rest)*)?);
    };
    (@$reader:ident $pattern:tt $($name:ident)?: $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@$reader $pattern $($name)?: $kind, $($($rest)*)?);
    };

    // A vector: of vectors or tuples, of a type, or after its length.
    (@$reader:ident => [$([$($row:tt)*])? $(($($tuple:tt)*))?; $len:expr]) => {
        $crate::__input::repeat(0..$len, |_| $crate::input!(@$reader => $([$($row)*])? $(($($tuple)*))?))
    };
    (@$reader:ident => [$kind:ty; $len:expr]) => {{
        let len = (0..$len).size_hint().0;
        $crate::__input::Kind::<$kind>([]).many($reader, len)
    }};
    (@$reader:ident => [$kind:tt]) => {
        $crate::input!(@$reader => [$kind; $reader.read::<usize>()])
    };
    (@$reader:ident => [$kind:ty]) => {
        $crate::input!(@$reader => [$kind])
    };

    // A tuple, whose items move out of the parentheses one at a time.
    (@$reader:ident => () $($done:tt)*) => {
        ($($crate::input!(@$reader => $done),)*)
    };
    (@$reader:ident => ($kind:tt $(, $($rest:tt)*)?) $($done:tt)*) => {
        $crate::input!(@$reader => ($($($rest)*)?) $($done)* $kind)
    };
    (@$reader:ident => ($kind:ty $(, $($rest:tt)*)?) $($done:tt)*) => {
        $crate::input!(@$reader => ($($($rest)*)?) $($done)* $kind)
    };

    // A type, or else a mistake.
    (@$reader:ident => $kind:ty) => {
        $crate::__input::Kind::<$kind>([]).one($reader)
    };
    (@$reader:ident $($rest:tt)*) => {
        compile_error!(concat!("expected `name: type` and a comma, found `", stringify!($($rest)*), "`"))
    };

    // The two ways in.
    (from $source:expr $(, $($fields:tt)*)?) => {
        let mut source = {
            use $crate::__input::Lend as _;
            $source.lend_or_give()
        };
        let reader: &mut $crate::Reader = &mut source;
        $crate::input!(@reader $($($fields)*)?);
    };
    ($($fields:tt)*) => {
        let mut stdin = $crate::__take_stdin();
        let reader: &mut $crate::Reader = &mut stdin;
        $crate::input!(@reader $($fields)*);
        $crate::__return_stdin(stdin);
    };
}

/// Reads one value as [`input!`] does, and gives it as an expression.
///
/// ```
/// use common::{read_value, Reader};
///
/// let mut reader = Reader::with_source("2 10 20".as_bytes());
/// assert_eq!(read_value!(from &mut reader, [i32]), [10, 20]);
/// ```
#[snippet("_input")]
#[macro_export]
macro_rules! read_value {
    (from $source:expr, $($kind:tt)+) => {{
        $crate::input!(from $source, value: $($kind)+);
        value
    }};
    ($($kind:tt)+) => {{
        $crate::input!(value: $($kind)+);
        value
    }};
}

/// proconio's other name for [`input!`].
#[snippet("_input")]
#[macro_export]
macro_rules! input_interactive {
    ($($all:tt)*) => { $crate::input!($($all)*); };
}

/// proconio's other name for [`input!`].
#[snippet("_input")]
#[macro_export]
macro_rules! input_once {
    ($($all:tt)*) => { $crate::input!($($all)*); };
}

/// proconio's other name for [`read_value!`].
#[snippet("_input")]
#[macro_export]
macro_rules! read_value_interactive {
    ($($all:tt)*) => { $crate::read_value!($($all)*) };
}

/// proconio's other name for [`read_value!`].
#[snippet("_input")]
#[macro_export]
macro_rules! read_value_once {
    ($($all:tt)*) => { $crate::read_value!($($all)*) };
}

/// Whether only blanks are left on standard input. They stay unread.
#[snippet("_input")]
pub fn is_stdin_empty() -> bool {
    let mut stdin = crate::__take_stdin();
    let is_empty = stdin.is_exhausted();
    crate::__return_stdin(stdin);
    is_empty
}

/// What the macros expand to. It is no part of the interface.
#[snippet("_input")]
#[doc(hidden)]
pub mod __input {
    use super::{Marker, Reader};
    use std::str::FromStr;

    /// `range` may be of any integer type.
    pub fn repeat<I: Iterator, T>(range: I, read: impl FnMut(I::Item) -> T) -> Vec<T> {
        range.map(read).collect()
    }

    /// What may follow `from`. As a method's receiver, a `&mut Reader` is only lent.
    pub trait Lend: Sized {
        fn lend_or_give(self) -> Self {
            self
        }
    }

    impl<T> Lend for T {}

    /// Reads a `T`. If that is no marker, a method call falls through to `Parsed<T>`, which is.
    pub struct Kind<T>(pub [T; 0]);

    impl<T: Marker> Kind<T> {
        #[inline]
        #[track_caller]
        pub fn one(&self, input: &mut Reader) -> T::Output {
            T::read_one(input)
        }

        #[track_caller]
        pub fn many(&self, input: &mut Reader, len: usize) -> Vec<T::Output> {
            T::read_many(input, len)
        }
    }

    impl<T: FromStr> std::ops::Deref for Kind<T> {
        type Target = Kind<Parsed<T>>;

        fn deref(&self) -> &Self::Target {
            &Kind([])
        }
    }

    pub struct Parsed<T>(T);

    impl<T: FromStr> Marker for Parsed<T> {
        type Output = T;

        fn read_one(input: &mut Reader) -> T {
            input.parsed()
        }
    }
}
