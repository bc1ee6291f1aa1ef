//! Writes rows and grids.

use super::*;

#[snippet("_writer")]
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

    /// Writes characters as a line of text, such as `#..#`.
    pub fn chars(&mut self, row: impl IntoIterator<Item = impl std::borrow::Borrow<char>>) {
        self.line(String::from_iter(
            row.into_iter().map(|letter| *letter.borrow()),
        ));
    }

    /// Writes bytes as a line of text.
    pub fn bytes(&mut self, row: impl AsRef<[u8]>) {
        self.in_one_piece(|out| {
            out.raw(row.as_ref());
            out.raw(b"\n")
        })
    }

    /// Writes numbers as a line, with nothing between them: `[0, 1, 9]` is `019`.
    pub fn digits(&mut self, row: impl IntoIterator<Item = impl Writable>) {
        for digit in row {
            self.put(digit);
        }
        self.raw(b"\n");
    }

    /// Writes each row with [`chars`](Self::chars).
    pub fn char_grid(&mut self, rows: impl IntoIterator<Item = impl AsRef<[char]>>) {
        for row in rows {
            self.chars(row.as_ref());
        }
    }

    /// Writes each row with [`bytes`](Self::bytes).
    pub fn byte_grid(&mut self, rows: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        for row in rows {
            self.bytes(row);
        }
    }
}

/// What [`Writer::words`] takes: anything iterable, or a tuple.
///
/// `Kind` is always inferred. It only keeps the implementations from overlapping.
#[snippet("_writer")]
pub trait Row<Kind> {
    /// Writes the values with spaces between them.
    fn write_spaced(self, out: &mut Writer);
}

#[snippet("_writer")]
impl<T: Writable, I: IntoIterator<Item = T>> Row<Vec<T>> for I {
    #[inline]
    fn write_spaced(self, out: &mut Writer) {
        spaced(self, out)
    }
}

/// Implements `Writable` for collections of `T`, as rows.
#[snippet("_writer")]
macro_rules! writable_collections {
    ($($Collection:ty $(where const $LEN:ident)?),+) => {$(
        impl<T: Writable $(, const $LEN: usize)?> Writable for $Collection {
            #[inline]
            fn print(&self, out: &mut Writer) {
                spaced(self, out)
            }
        }
    )+};
}

#[snippet("_writer")]
writable_collections! {
    [T],
    [T; N] where const N,
    Vec<T>,
    std::collections::VecDeque<T>,
    std::collections::BTreeSet<T>
}

/// Implements `Writable` for the tuple of all the fields, and for each shorter one down to a pair.
#[snippet("_writer")]
macro_rules! writable_tuples {
    ($Last:ident) => {};
    ($First:ident $($Rest:ident)+) => {
        impl<$First: Writable, $($Rest: Writable),+> Writable for ($First, $($Rest),+) {
            #[inline]
            #[allow(non_snake_case)]
            fn print(&self, out: &mut Writer) {
                let (first, $($Rest),+) = self;
                first.print(out);
                $(out.raw(b" "); $Rest.print(out);)+
            }
        }
        writable_tuples!($($Rest)+);
    };
}

#[snippet("_writer")]
writable_tuples!(A B C D E F G H);

/// The tuples that are `Writable`, and references to them.
#[snippet("_writer")]
pub trait Tuple: Writable {}

#[snippet("_writer")]
impl<T: Tuple> Tuple for &T {}

#[snippet("_writer")]
impl<T: Tuple> Row<()> for T {
    fn write_spaced(self, out: &mut Writer) {
        out.put(self)
    }
}

#[snippet("_writer")]
macro_rules! tuples {
    ($Last:ident) => {};
    ($First:ident $($Rest:ident)+) => {
        impl<$First: Writable, $($Rest: Writable),+> Tuple for ($First, $($Rest),+) {}
        tuples!($($Rest)+);
    };
}

#[snippet("_writer")]
tuples!(A B C D E F G H);
