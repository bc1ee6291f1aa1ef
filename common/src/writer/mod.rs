//! Collects the output in a buffer, and sends it in large pieces.

mod float;
mod rows;
mod writable;

use cargo_snippet::snippet;
pub use float::*;
pub use rows::*;
pub use writable::*;

/// This many bytes are sent once the buffer holds more.
#[snippet("writer")]
const LIMIT: usize = 1 << 17;

/// Writes values through a buffer, and sends them 128 KiB at a time.
///
/// It flushes when dropped, which includes the unwinding of a panic.
/// `std::process::exit` drops nothing, so call [`flush`](Self::flush) first.
///
/// # Panics
///
/// If the output is closed or cannot be written.
#[snippet("writer")]
pub struct Writer<'a> {
    sink: Box<dyn std::io::Write + 'a>,
    /// Twice `LIMIT` long. Unsafe code relies on that, and on `len <= LIMIT`.
    buf: Vec<u8>,
    len: usize,
}

#[snippet("writer")]
impl Writer<'_> {
    /// Writes to standard output.
    pub fn stdout() -> Self {
        Self {
            sink: Box::new(std::io::stdout()),
            buf: vec![0; 2 * LIMIT],
            len: 0,
        }
    }

    /// Writes to any sink, such as a file or a `&mut Vec<u8>`.
    pub fn with_sink<'a>(sink: impl std::io::Write + 'a) -> Writer<'a> {
        Writer {
            sink: Box::new(sink),
            buf: vec![0; 2 * LIMIT],
            len: 0,
        }
    }

    /// Writes a value, with nothing after it.
    #[inline]
    pub fn put(&mut self, value: impl Writable) {
        value.print(self)
    }

    /// Writes a value and a newline.
    #[inline(always)]
    pub fn line(&mut self, value: impl Writable) {
        value.print(self);
        self.raw(b"\n")
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(LIMIT) {
            // SAFETY: `fill` has room for `LIMIT` bytes.
            self.fill(|to| unsafe {
                to.copy_from(part.as_ptr(), part.len());
                part.len()
            })
        }
    }

    /// Serves `write!` and `writeln!`, which then need no import and no `unwrap`.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        struct Text<'b, 'a>(&'b mut Writer<'a>);

        impl std::fmt::Write for Text<'_, '_> {
            fn write_str(&mut self, text: &str) -> std::fmt::Result {
                self.0.put(text);
                Ok(())
            }
        }

        std::fmt::write(&mut Text(self), arguments).expect("a value failed to format itself")
    }

    /// Sends everything written so far, as an interactive problem needs.
    pub fn flush(&mut self) {
        self.send(self.len)
    }

    /// Sends the first `n` bytes, and moves the rest to the front.
    #[cold]
    fn send(&mut self, n: usize) {
        self.len -= n;
        let sent = self.sink.write_all(&self.buf[..n]).and(self.sink.flush());
        self.buf.copy_within(n..n + self.len, 0);
        // A second panic would abort the program and bury the first.
        if !std::thread::panicking() {
            sent.unwrap()
        }
    }

    /// Lets `store` put up to `LIMIT` bytes after the output, and say how many.
    #[inline]
    fn fill(&mut self, store: impl Fn(*mut u8) -> usize) {
        self.len += store(self.buf.as_mut_ptr().wrapping_add(self.len));
        if self.len > LIMIT {
            // Whole pages are quicker to write to a file than ragged ones.
            self.send(LIMIT)
        }
    }
}

#[snippet("writer")]
impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush()
    }
}
