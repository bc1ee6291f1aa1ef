//! Reads tokens and lines.
//!
//! `scanner` cuts them from the source, and `parse` turns a token into a value. The modules `plain`
//! and `fast` each define the `Reader` that joins the two.

mod collections;
#[cfg(feature = "fast")]
mod fast;
mod parse;
#[cfg(not(feature = "fast"))]
mod plain;
mod readable;
mod scanner;
mod source;
mod text;

use cargo_snippet::snippet;
#[cfg(feature = "fast")]
pub use fast::*;
use parse::*;
#[cfg(not(feature = "fast"))]
pub use plain::*;
pub use readable::Readable;
pub(crate) use scanner::*;
use source::*;
#[snippet("_reader")]
use std::{io::BufRead, str::FromStr};

#[snippet("_reader")]
impl Reader<'_> {
    /// Reads a number, a `char`, a `String`, or a tuple or an array of them.
    ///
    /// ```
    /// let mut input = common::Reader::with_source("push -7".as_bytes());
    /// let (command, value): (String, i32) = input.read();
    /// assert_eq!((command.as_str(), value), ("push", -7));
    /// ```
    #[inline]
    #[track_caller]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads a value, or returns `None` if only blanks are left.
    ///
    /// Input that ends in the middle of a tuple still panics.
    #[inline]
    #[track_caller]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        if self.is_exhausted() {
            return None;
        }
        Some(self.read())
    }

    /// Reads a token as any type that implements `FromStr`.
    #[track_caller]
    pub fn parsed<T: FromStr>(&mut self) -> T {
        self.next(std::any::type_name::<T>(), parse_text)
    }
}

/// Panics because `token` is not `wanted`. At the end of input, the token is empty.
#[snippet("_reader")]
#[track_caller]
pub(crate) fn reject(wanted: &str, token: &[u8]) -> ! {
    #[cfg(feature = "__testkit")]
    crate::__bad_token::note(wanted, token);
    match &*String::from_utf8_lossy(token) {
        "" => panic!("expected {wanted}, found the end of input"),
        found => panic!("expected {wanted}, found {found:.80}"),
    }
}
