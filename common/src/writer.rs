//! Collects output into large writes.

use std::fmt::{Arguments, Display};
use std::io::{stdout, BufWriter, Write};

/// Writes values through a fixed buffer, and flushes when dropped.
pub struct Writer<'a> {
    sink: BufWriter<Box<dyn Write + 'a>>,
}

impl<'a> Writer<'a> {
    /// Writes to standard output.
    pub fn stdout() -> Self {
        Self::new(stdout())
    }

    /// Writes to any sink, such as a `&mut Vec<u8>`.
    pub fn new(sink: impl Write + 'a) -> Self {
        Self {
            sink: BufWriter::with_capacity(1 << 16, Box::new(sink)),
        }
    }

    /// Writes a value and a newline.
    pub fn line(&mut self, value: impl Writable) {
        value.write(self);
        writeln!(self);
    }

    /// Writes values with spaces between them and a newline after.
    pub fn words(&mut self, values: impl IntoIterator<Item = impl Writable>) {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                write!(self, " ");
            }
            value.write(self);
        }
        writeln!(self);
    }

    /// Serves `write!` and `writeln!`.
    pub fn write_fmt(&mut self, arguments: Arguments) {
        self.sink.write_fmt(arguments).unwrap();
    }

    /// Sends everything written so far.
    pub fn flush(&mut self) {
        self.sink.flush().unwrap();
    }
}

/// A type that [`Writer`] can print.
pub trait Writable {
    /// Writes the value, with nothing after it.
    fn write(&self, out: &mut Writer);
}

impl<T: Display> Writable for T {
    fn write(&self, out: &mut Writer) {
        write!(out, "{self}");
    }
}
