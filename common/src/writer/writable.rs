//! Turns values into text.

use super::*;

/// A type that [`Writer`] can print.
///
/// ```
/// use common::{Writable, Writer};
///
/// struct Fraction(i64, i64);
///
/// impl Writable for Fraction {
///     fn print(&self, out: &mut Writer) {
///         write!(out, "{}/{}", self.0, self.1);
///     }
/// }
///
/// let mut printed = Vec::new();
/// Writer::with_sink(&mut printed).words([Fraction(1, 2), Fraction(-3, 4)]);
/// assert_eq!(printed, b"1/2 -3/4\n");
/// ```
#[snippet("_writer")]
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn print(&self, out: &mut Writer);

    /// Writes the value and a separator. Only speed depends on it.
    #[doc(hidden)]
    #[inline]
    fn __print_before(&self, separator: u8, out: &mut Writer) {
        out.in_one_piece(|out| {
            self.print(out);
            out.raw(&[separator])
        })
    }
}

#[snippet("_writer")]
impl<T: Writable + ?Sized> Writable for &T {
    #[inline]
    fn print(&self, out: &mut Writer) {
        T::print(self, out)
    }

    #[inline(always)]
    fn __print_before(&self, separator: u8, out: &mut Writer) {
        T::__print_before(self, separator, out)
    }
}

/// A float and how many decimals to write. The text is that of `{:.N}`.
///
/// ```
/// use common::{Fixed, Writer};
///
/// let mut printed = Vec::new();
/// Writer::with_sink(&mut printed).words((Fixed(2.0 / 3.0, 4), Fixed(-1.0, 1)));
/// assert_eq!(printed, b"0.6667 -1.0\n");
/// ```
#[snippet("_writer")]
#[derive(Clone, Copy, Debug)]
pub struct Fixed(pub f64, pub usize);

/// Implements `Writable` for each of the types, with the same body.
#[snippet("_writer")]
macro_rules! writable {
    ($($Type:ty),+ => |$value:pat_param, $out:ident| $body:expr) => {$(
        impl Writable for $Type {
            #[inline]
            fn print(&self, $out: &mut Writer) {
                let $value = self;
                $body
            }
        }
    )+};
}

#[snippet("_writer")]
writable!(u128, i128 => |&n, out| match i64::try_from(n) {
    Ok(small) => out.put(small),
    Err(_) => write!(out, "{n}"),
});
#[snippet("_writer")]
writable!(str, String, std::borrow::Cow<'_, str> => |text, out| out.raw(text.as_bytes()));
#[snippet("_writer")]
writable!(char => |&letter, out| match letter.is_ascii() {
    true => out.raw(&[letter as u8]),
    false => out.raw(letter.encode_utf8(&mut [0; 4]).as_bytes()),
});
#[snippet("_writer")]
writable!(f32, f64, bool, std::fmt::Arguments<'_> => |value, out| write!(out, "{value}"));
