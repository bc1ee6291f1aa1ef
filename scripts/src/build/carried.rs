//! The files of `common` and `testkit` that the binary carries. `build.rs` lists them.

/// Texts, by paths that start with the crate's name, with `/` on every system.
pub type Files = &'static [(&'static str, &'static str)];

/// `common`'s manifest, sources and licences.
pub const COMMON: Files = include!(concat!(env!("OUT_DIR"), "/common_files.rs"));

/// `testkit`'s sources.
pub const TESTKIT: Files = include!(concat!(env!("OUT_DIR"), "/testkit_files.rs"));

/// A source of `common`, line for line, without the marks that need the crate `cargo-snippet`.
pub fn without_snippets(source: &str) -> String {
    let is_mark =
        |line: &str| line.starts_with("#[snippet") || line.starts_with("use cargo_snippet");
    let lines = source.lines();
    lines
        .flat_map(|line| [if is_mark(line.trim_start()) { "" } else { line }, "\n"])
        .collect()
}
