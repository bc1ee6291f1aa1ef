//! Checked input and output for Baekjoon Online Judge.
//!
//! A solution reads with [`input!`] or [`Reader::stdin`], and writes with
//! [`Writer::stdout`]. All of them also work on memory, as here:
//!
//! ```
//! use common::{input, marker::*, Reader, Writer};
//!
//! let mut printed = Vec::new();
//! let mut reader = Reader::with_source("2\n1 2 50\n2 3 -7\n1 2\n3 4\n".as_bytes());
//! let mut out = Writer::with_sink(&mut printed);
//!
//! input! {
//!     from &mut reader,
//!     m: usize,
//!     edges: [(Usize1, Usize1, i64); m],
//! }
//! out.lines(&edges);
//! while let Some((a, b)) = reader.try_read::<(i64, i64)>() {
//!     out.line(("sum", a + b));
//! }
//! writeln!(out, "{:.3}", 0.5);
//!
//! drop(out);
//! assert_eq!(printed, b"0 1 50\n1 2 -7\nsum 3\nsum 7\n0.500\n");
//! ```
//!
//! The default build is short, since each submission carries it. The feature `fast` gives the same
//! results sooner, in a longer file.

#[doc(hidden)]
pub mod __bad_token;
pub mod buffered;
mod input;
pub mod marker;
mod output;
mod reader;
mod writer;

pub use input::{__input, is_stdin_empty};
pub use reader::*;
pub use writer::*;
