//! Collects the output in a buffer, and sends it in large pieces.
//!
//! The two builds share everything but `plain` and `fast`. Each of those supplies `Buffer`,
//! `Writer::line`, `spaced`, and `Writable` for integers and for `Fixed`.

#[macro_use]
mod writable;

#[cfg(feature = "fast")]
mod fast;
#[cfg(not(feature = "fast"))]
mod plain;
mod rows;

use cargo_snippet::snippet;
#[cfg(feature = "fast")]
use fast::*;
#[cfg(not(feature = "fast"))]
use plain::*;
pub use rows::Row;
pub use writable::{Fixed, Writable};

/// This many bytes wait in the buffer before they are sent.
#[snippet("_writer")]
const CAPACITY: usize = 1 << 17;

/// Writes values through a buffer, and sends them 128 KiB at a time. At a
/// terminal, it sends each line at once.
///
/// It flushes when dropped, which includes the unwinding of a panic.
/// `std::process::exit` drops nothing, so call [`flush`](Self::flush) first.
///
/// # Panics
///
/// If the output is closed or cannot be written.
#[snippet("_writer")]
pub struct Writer<'a>(Buffer<Box<dyn std::io::Write + 'a>>);

#[snippet("_writer")]
impl Writer<'_> {
    /// Writes to standard output.
    pub fn stdout() -> Self {
        extern "C" {
            // `std::io::IsTerminal` needs Rust 1.70.
            #[cfg_attr(windows, link_name = "_isatty")]
            fn isatty(descriptor: i32) -> i32;
        }
        // SAFETY: `isatty` only asks about standard input and standard output.
        let is_terminal = unsafe { isatty(0) != 0 || isatty(1) != 0 };
        // With no buffer here, `std` still holds text back until its line ends.
        let capacity = if is_terminal { 0 } else { CAPACITY };
        Self(Buffer::with_capacity(capacity, Box::new(std::io::stdout())))
    }

    /// Writes to any sink, such as a file or a `&mut Vec<u8>`.
    pub fn with_sink<'a>(sink: impl std::io::Write + 'a) -> Writer<'a> {
        Writer(Buffer::with_capacity(CAPACITY, Box::new(sink)))
    }

    /// Writes a value, with nothing after it.
    #[inline]
    pub fn put(&mut self, value: impl Writable) {
        value.print(self)
    }

    /// Writes bytes as they are.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        check_output(std::io::Write::write_all(&mut self.0, bytes))
    }

    /// Serves `write!` and `writeln!`, which then need no import and no `unwrap`.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        check_output(std::io::Write::write_fmt(&mut self.0, arguments))
    }

    /// Sends everything written so far, as an interactive problem needs.
    pub fn flush(&mut self) {
        check_output(std::io::Write::flush(&mut self.0))
    }
}

#[snippet("_writer")]
impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush()
    }
}

/// Panics if the output has failed.
#[snippet("_writer")]
#[inline]
fn check_output(result: std::io::Result<()>) {
    match result {
        // A second panic would abort the program and bury the first.
        Err(error) if !std::thread::panicking() => panic!("cannot write the output: {error:?}"),
        _ => {}
    }
}
