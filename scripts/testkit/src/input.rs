//! `common`'s `input!`, for a stream. That one trusts a length, and this one must not.

/// Declares variables and reads them `from` a [`Stream`](crate::Stream), in the grammar of
/// `common`'s `input!` but for `with`.
///
/// ```
/// use testkit::{input, marker::*};
///
/// let verdict = testkit::try_check(["", "2\n1 2\n2 3\n", ""], |_, output, _| {
///     input! { from output, m: usize, edges: [(Usize1, Usize1); m] }
///     assert_eq!(edges, [(0, 1), (1, 2)]);
/// });
/// assert_eq!(verdict, Ok(()));
/// ```
#[macro_export]
macro_rules! input {
    (from $stream:expr $(, $($fields:tt)*)?) => {
        let stream: &mut $crate::Stream = $stream;
        $crate::input!(@fields stream $($($fields)*)?);
    };

    // The fields, one at a time. A kind in brackets must not be parsed as a type.
    (@fields $stream:ident) => {};
    (@fields $stream:ident mut $name:ident: $($rest:tt)+) => {
        $crate::input!(@field $stream [mut $name] $($rest)+);
    };
    (@fields $stream:ident $pattern:tt: $($rest:tt)+) => {
        $crate::input!(@field $stream [$pattern] $($rest)+);
    };
    (@field $stream:ident [$($pattern:tt)+] $kind:tt $(, $($rest:tt)*)?) => {
        let $($pattern)+ = $crate::input!(@value $stream $kind);
        $crate::input!(@fields $stream $($($rest)*)?);
    };
    (@field $stream:ident $pattern:tt $kind:ty $(, $($rest:tt)*)?) => {
        $crate::input!(@field $stream $pattern $kind $(, $($rest)*)?);
    };

    (@value $stream:ident [$item:tt; $len:expr]) => {{
        let len = (0..$len).size_hint().0;
        $crate::__private::repeat(len, || $crate::input!(@value $stream $item))
    }};
    (@value $stream:ident [$item:tt]) => {
        $crate::input!(@value $stream [$item; $stream.read::<usize>()])
    };
    (@value $stream:ident [$item:ty $(; $len:expr)?]) => {
        $crate::input!(@value $stream [$item $(; $len)?])
    };
    (@value $stream:ident ($($item:tt),* $(,)?)) => {
        ($($crate::input!(@value $stream $item),)*)
    };
    // A plain type, or a tuple with a path in it.
    (@value $stream:ident $kind:tt) => {
        $stream.__read(|reader| $crate::__private::read_value!(from reader, $kind))
    };

    ($($other:tt)*) => {
        compile_error!("expected `input! { from STREAM, name: type, … }`");
    };
}
