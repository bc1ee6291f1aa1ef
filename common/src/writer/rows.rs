//! Writes rows and grids.

use super::*;

#[snippet("writer")]
impl Writer<'_> {
    /// Writes a collection, an iterator or a tuple, with spaces between the
    /// values and a newline after.
    ///
    /// ```
    /// let mut printed = Vec::new();
    /// let mut out = common::Writer::with_sink(&mut printed);
    /// out.words((1..4).map(|n| n * n));
    /// out.words(("Case", 1, 0.5));
    /// drop(out);
    /// assert_eq!(printed, b"1 4 9\nCase 1 0.5\n");
    /// ```
    #[inline]
    pub fn words<Kind>(&mut self, row: impl Row<Kind>) {
        row.write_spaced(self);
        self.raw(b"\n");
    }

    /// Writes each value on a line of its own.
    #[inline]
    pub fn lines(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        for value in values {
            self.line(value);
        }
    }

    /// Writes each row with [`words`](Self::words).
    pub fn grid<Kind>(&mut self, rows: impl IntoIterator<Item = impl Row<Kind>>) {
        for row in rows {
            self.words(row);
        }
    }

    /// Writes each row of bytes as a line of text, such as `#..#`.
    pub fn byte_grid(&mut self, rows: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        for row in rows {
            self.raw(row.as_ref());
            self.raw(b"\n");
        }
    }
}

/// What [`Writer::words`] takes: anything iterable, or a tuple.
///
/// `Kind` is always inferred. It only keeps the implementations from overlapping.
#[snippet("writer")]
pub trait Row<Kind> {
    /// Writes the values with spaces between them.
    fn write_spaced(self, out: &mut Writer);
}

#[snippet("writer")]
impl<T: Writable, I: IntoIterator<Item = T>> Row<Vec<T>> for I {
    #[inline]
    fn write_spaced(self, out: &mut Writer) {
        for (i, value) in self.into_iter().enumerate() {
            if i > 0 {
                out.raw(b" ");
            }
            value.print(out);
        }
    }
}

#[snippet("writer")]
macro_rules! tuple_row {
    ($($T:ident $i:tt),*) => {
        impl<A: Writable, $($T: Writable),*> Row<()> for (A, $($T),*) {
            #[inline]
            fn write_spaced(self, out: &mut Writer) {
                self.0.print(out);
                $(
                    out.raw(b" ");
                    self.$i.print(out);
                )*
            }
        }

        impl<A: Writable, $($T: Writable),*> Row<()> for &(A, $($T),*) {
            #[inline]
            fn write_spaced(self, out: &mut Writer) {
                (&self.0, $(&self.$i),*).write_spaced(out);
            }
        }
    };
}

#[snippet("writer")]
tuple_row!(B 1);
#[snippet("writer")]
tuple_row!(B 1, C 2);
#[snippet("writer")]
tuple_row!(B 1, C 2, D 3);
#[snippet("writer")]
tuple_row!(B 1, C 2, D 3, E 4);
#[snippet("writer")]
tuple_row!(B 1, C 2, D 3, E 4, F 5);
