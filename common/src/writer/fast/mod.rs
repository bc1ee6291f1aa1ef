//! The build with the feature `fast`, which makes digits in place, in a buffer of its own.

mod digits;
mod float;

use super::*;
use digits::*;

/// The buffer has this much room past its capacity, so that a number always fits.
#[snippet("writer_fast")]
const SLACK: usize = 32;

/// Stands in for `std::io::BufWriter`.
#[snippet(name = "writer_fast", include = "_writer")]
pub struct Buffer<W> {
    sink: W,
    bytes: Box<[u8; CAPACITY + SLACK]>,
    len: usize,
    /// The most that may wait.
    capacity: usize,
    quads: Box<Quads>,
}

#[snippet("writer_fast")]
impl<W: std::io::Write> Buffer<W> {
    /// `capacity` is at most `CAPACITY`.
    #[inline]
    pub fn with_capacity(capacity: usize, sink: W) -> Self {
        Self {
            sink,
            bytes: Box::new([0; CAPACITY + SLACK]),
            len: 0,
            capacity,
            quads: quads(),
        }
    }

    /// Takes in what has been stored in `bytes` up to `len`.
    #[inline]
    fn grow_to(&mut self, len: usize) -> std::io::Result<()> {
        self.len = len;
        if len > self.capacity {
            return self.send();
        }
        Ok(())
    }

    /// Sends all that waits.
    #[cold]
    #[inline]
    fn send(&mut self) -> std::io::Result<()> {
        let len = std::mem::take(&mut self.len);
        self.sink.write_all(&self.bytes[..len])
    }

    /// Writes bytes that have no room beside those that wait.
    #[cold]
    #[inline]
    fn send_and_write(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.send()?;
        if bytes.len() > self.capacity {
            return self.sink.write_all(bytes);
        }
        self.bytes[..bytes.len()].copy_from_slice(bytes);
        self.grow_to(bytes.len())
    }
}

#[snippet("writer_fast")]
impl<W: std::io::Write> std::io::Write for Buffer<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        let end = self.len + bytes.len();
        if end > self.capacity {
            return self.send_and_write(bytes);
        }
        copy_text(&mut self.bytes[self.len..end], bytes);
        self.len = end;
        Ok(())
    }

    #[inline]
    fn flush(&mut self) -> std::io::Result<()> {
        self.send()?;
        self.sink.flush()
    }
}

/// As `copy_from_slice`, without a call for the short texts that are usual.
#[snippet("writer_fast")]
#[inline]
fn copy_text(to: &mut [u8], from: &[u8]) {
    let len = from.len();
    match len {
        0 => {}
        // The parts may overlap.
        1..=3 => (to[0], to[len / 2], to[len - 1]) = (from[0], from[len / 2], from[len - 1]),
        4..=8 => {
            to[..4].copy_from_slice(&from[..4]);
            to[len - 4..len].copy_from_slice(&from[len - 4..len]);
        }
        _ => to.copy_from_slice(from),
    }
}

#[snippet("writer_fast")]
impl Writer<'_> {
    /// Writes a value and a newline. A tuple, a vector, a slice or an array has
    /// spaces between its items.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.__print_before(b'\n', self)
    }
}

/// Writes values with spaces between them.
#[snippet("writer_fast")]
#[inline]
pub fn spaced(values: impl IntoIterator<Item = impl Writable>, out: &mut Writer) {
    let mut values = values.into_iter();
    // A value is written fastest together with the space after it.
    if let Some(mut waiting) = values.next() {
        for value in values {
            waiting.__print_before(b' ', out);
            waiting = value;
        }
        waiting.print(out)
    }
}

#[snippet("writer_fast")]
macro_rules! writable_integers {
    ($($Integer:ty),+) => {$(
        impl Writable for $Integer {
            #[inline]
            fn print(&self, out: &mut Writer) {
                check_output(out.0.integer(*self as i128, None))
            }

            #[inline(always)]
            fn __print_before(&self, separator: u8, out: &mut Writer) {
                check_output(out.0.integer(*self as i128, Some(separator)))
            }
        }
    )+};
}

#[snippet("writer_fast")]
writable_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
