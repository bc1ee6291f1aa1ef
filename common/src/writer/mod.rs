//! Prints values.
//!
//! The modules `plain` and `fast` each define the `Writer`, `spaced`, and `Writable` for integers
//! and for `Fixed`.

#[macro_use]
mod writable;

#[cfg(feature = "fast")]
mod fast;
#[cfg(not(feature = "fast"))]
mod plain;
mod rows;

use crate::output::*;
use cargo_snippet::snippet;
#[cfg(feature = "fast")]
pub use fast::*;
#[cfg(not(feature = "fast"))]
pub use plain::*;
pub use rows::Row;
pub use writable::{Fixed, Writable};

#[snippet("_writer")]
impl Writer<'_> {
    /// Writes a value, with nothing after it.
    #[inline]
    pub fn put(&mut self, value: impl Writable) {
        self.in_one_piece(|out| value.print(out))
    }

    /// Serves `write!` and `writeln!`, which then need no import and no `unwrap`.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        struct Text<'w, 'a>(&'w mut Writer<'a>);

        impl std::fmt::Write for Text<'_, '_> {
            fn write_str(&mut self, text: &str) -> std::fmt::Result {
                self.0.raw(text.as_bytes());
                Ok(())
            }
        }
        self.in_one_piece(|out| std::fmt::write(&mut Text(out), arguments).unwrap())
    }
}

#[snippet("_writer")]
impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush()
    }
}
