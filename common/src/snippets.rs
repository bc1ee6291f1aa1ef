//! Puts the editor snippets with `input!` together. Only `cargo snippet` reads this file.
//!
//! A name that starts with `_` marks what the two builds share.

#[snippet(name = "input", include = "_input, reader")]
const _: () = ();

#[snippet(name = "input_fast", include = "_input, reader_fast")]
const _: () = ();
