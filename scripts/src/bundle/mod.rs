//! The second stage: turns a program and its libraries into one file.

/// One self-contained Rust file.
#[derive(Debug, Clone)]
pub struct Bundle {
    /// The file.
    pub text: String,
    /// How many lines at its top are the user's program, each on its own line number.
    pub program_lines: usize,
}
