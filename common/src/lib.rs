//! Fast, checked input and output for Baekjoon Online Judge.

mod reader;
mod writer;

pub use reader::{Readable, Reader};
pub use writer::{Writable, Writer};
