//! The default build, which writes straight into the buffer of standard output.

use super::*;

/// Writes values through a buffer. It flushes when dropped.
///
/// # Panics
///
/// If the output is closed or cannot be written.
#[snippet(name = "writer", include = "_writer")]
pub struct Writer<'a> {
    /// `None` stands for standard output.
    sink: Option<std::io::BufWriter<Box<dyn std::io::Write + 'a>>>,
    /// Standard output, while one call writes to it.
    held: Option<Output>,
}

#[snippet("writer")]
impl Writer<'_> {
    /// Writes to standard output, in order with all other such writers and with
    /// [`buffered`](crate::buffered).
    pub fn stdout() -> Self {
        Self {
            sink: None,
            held: None,
        }
    }

    /// Writes to any sink, such as a file or a `&mut Vec<u8>`.
    pub fn with_sink<'a>(sink: impl std::io::Write + 'a) -> Writer<'a> {
        Writer {
            sink: Some(std::io::BufWriter::with_capacity(CAPACITY, Box::new(sink))),
            held: None,
        }
    }

    /// Writes a value and a newline. A tuple, a vector, a slice or an array has
    /// spaces between its items.
    #[inline]
    pub fn line(&mut self, value: impl Writable) {
        self.in_one_piece(|out| {
            value.print(out);
            out.raw(b"\n")
        })
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        match (&mut self.held, &mut self.sink) {
            (Some(output), _) => output.push(bytes),
            (_, Some(sink)) => check_output(std::io::Write::write_all(sink, bytes)),
            _ => Output::lock().push(bytes),
        }
    }

    /// Sends everything written so far.
    pub fn flush(&mut self) {
        check_output(match &mut self.sink {
            Some(sink) => std::io::Write::flush(sink),
            None => Output::lock().flush(),
        })
    }

    /// Lets no other thread's output come between the parts of `write`.
    #[inline]
    pub(crate) fn in_one_piece(&mut self, write: impl FnOnce(&mut Self)) {
        if self.sink.is_some() || self.held.is_some() {
            return write(self);
        }
        self.held = Some(Output::lock());
        write(self);
        self.held = None;
    }
}

/// This build's writers hold nothing back.
#[snippet("writer")]
pub(crate) fn collect_from_writers(_: &mut Output) {}

/// Writes values with spaces between them.
#[snippet("writer")]
pub(crate) fn spaced(values: impl IntoIterator<Item = impl Writable>, out: &mut Writer) {
    for (i, value) in values.into_iter().enumerate() {
        out.in_one_piece(|out| {
            if i > 0 {
                out.raw(b" ");
            }
            value.print(out)
        })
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
