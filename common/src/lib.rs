//! Fast, checked input and output for Baekjoon Online Judge.
//!
//! A solution starts from [`Reader::stdin`] and [`Writer::stdout`]. Both also
//! work on memory, as here:
//!
//! ```
//! use common::{Reader, Writer};
//!
//! let mut printed = Vec::new();
//! let mut input = Reader::with_source("3\n10 20 30\n1 2\n3 4\n".as_bytes());
//! let mut out = Writer::with_sink(&mut printed);
//!
//! let n: usize = input.read();
//! let values: Vec<i64> = input.vec(n);
//! while let Some((a, b)) = input.try_read::<(i64, i64)>() {
//!     out.line(a + b);
//! }
//! out.words(&values);
//! writeln!(out, "{:.3}", 0.5);
//!
//! drop(out);
//! assert_eq!(printed, b"3\n7\n10 20 30\n0.500\n");
//! ```

mod reader;
mod writer;

pub use reader::*;
pub use writer::*;
