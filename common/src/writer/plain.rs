//! The default build, which writes through the buffer of `std`.

use super::*;

#[snippet(name = "writer", include = "_writer")]
pub type Buffer<W> = std::io::BufWriter<W>;

#[snippet("writer")]
impl Writer<'_> {
    /// Writes a value and a newline. A tuple, a vector, a slice or an array has
    /// spaces between its items.
    #[inline]
    pub fn line(&mut self, value: impl Writable) {
        value.print(self);
        self.raw(b"\n")
    }
}

/// Writes values with spaces between them.
#[snippet("writer")]
pub fn spaced(values: impl IntoIterator<Item = impl Writable>, out: &mut Writer) {
    for (i, value) in values.into_iter().enumerate() {
        if i > 0 {
            out.raw(b" ");
        }
        value.print(out);
    }
}

/// Writes an integer of up to 64 bits, from its last digit to its first.
#[snippet("writer")]
#[inline]
fn write_integer(out: &mut Writer, value: i128) {
    let (mut text, mut start) = ([b'-'; 20], 20);
    let mut rest = value.unsigned_abs() as u64;
    while rest > 0 || start == 20 {
        start -= 1;
        text[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
    }
    out.raw(&text[start - (value < 0) as usize..])
}

#[snippet("writer")]
writable!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize => |&n, out| write_integer(out, n as i128));
#[snippet("writer")]
writable!(Fixed => |&Fixed(value, decimals), out| write!(out, "{value:.decimals$}"));
