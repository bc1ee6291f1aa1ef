//! Puts the editor snippets together. Only `cargo snippet` reads this file.
//!
//! A name that starts with `_` marks what the two builds share.

#[snippet(name = "input", include = "_input, reader")]
const _: () = ();

#[snippet(name = "input_fast", include = "_input, reader_fast")]
const _: () = ();

/// What the writer needs of the reader. A pasted reader has its own, which hide these.
#[snippet("_writer")]
#[allow(dead_code)]
mod without_a_reader {
    pub const USES_STD_STDIN: bool = false;
    pub static BEFORE_WAITING: std::sync::Mutex<fn()> = std::sync::Mutex::new(|| ());
}

#[snippet("_writer")]
#[allow(unused_imports)]
use without_a_reader::*;
