//! Turns values into text. Integers go four digits at a time, from a table.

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
#[snippet("writer")]
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn print(&self, out: &mut Writer);
}

#[snippet("writer")]
impl<T: Writable + ?Sized> Writable for &T {
    fn print(&self, out: &mut Writer) {
        T::print(self, out)
    }
}

#[snippet("writer")]
macro_rules! write_by {
    ($($T:ty)*, $f:expr) => {$(
        impl Writable for $T {
            #[inline]
            fn print(&self, out: &mut Writer) {
                ($f as fn(&Self, &mut Writer))(self, out)
            }
        }
    )*}
}

// A bundle keeps or drops each of these as a whole.
#[snippet("writer")]
write_by!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize, |&n, out| int(out, n < 1 && n != 0, n.abs_diff(0) as _));
#[snippet("writer")]
write_by!(u128 i128, |&n, out| match i64::try_from(n) {
    Ok(small) => small.print(out),
    Err(_) => write!(out, "{n}"),
});
#[snippet("writer")]
write_by!(str String, |s, out| out.raw(s.as_ref()));
#[snippet("writer")]
write_by!(char, |c, out| c.encode_utf8(&mut [0; 4]).print(out));
#[snippet("writer")]
write_by!(f32 f64, |x, out| write!(out, "{x}"));

#[snippet("writer")]
const E8: u64 = 100_000_000;

/// For each number below 10,000: its four digits, how many of them are leading
/// zeros, and padding.
#[snippet("writer")]
static TABLE: [[u8; 8]; 10000] = {
    let mut all = [*b"0000\x03   "; 10000];
    let mut n = 1;
    while n < 10000 {
        let [_, a, b, c, skip, ..] = all[n / 10];
        let d = b'0' + (n % 10) as u8;
        all[n] = [a, b, c, d, skip - (n > 9) as u8, 0, 0, 0];
        n += 1
    }
    all
};

/// Writes an integer. Signs are often random, so this always stores a minus,
/// and lets the digits overwrite an unwanted one.
#[snippet("writer")]
#[inline]
fn int(out: &mut Writer, minus: bool, n: u64) {
    // SAFETY: `fill` has room for far more than a sign and 20 digits. `four` gets
    // numbers below 10,000, and skips at most 3 of the row's 8 bytes.
    out.fill(|to| unsafe {
        *to = b'-';
        let mut len = minus as _;
        // These append a group of digits; with `trim`, less its leading zeros.
        let mut four = |n, trim| {
            let row = TABLE.as_ptr().add(n as _) as *const u8;
            let skip = if trim { *row.add(4) as _ } else { 0 };
            to.add(len).copy_from(row.add(skip), 4);
            len += 4 - skip
        };
        let mut eight = |n, trim| {
            if trim && n < 10000 {
                return four(n, true);
            }
            // This is `n / 10000` for any `n` below `E8`, in fewer instructions.
            let high = (n * 109951163) >> 40;
            four(high, trim);
            four(n - high * 10000, false)
        };
        if n < E8 {
            eight(n, true)
        } else {
            let high = n / E8;
            if high >= E8 {
                eight(high / E8, true)
            }
            eight(high % E8, high < E8);
            eight(n % E8, false)
        }
        len
    })
}
