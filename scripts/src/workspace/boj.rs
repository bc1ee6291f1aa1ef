//! What we take the judge to be. `docs/judging.md` gives the source of each figure.

use std::fmt;
use std::str::FromStr;

use super::Edition;

/// The judge's compilers, and how it counts a Rust program's memory.
#[derive(Debug)]
pub struct Boj {
    /// The compiler of edition 2021 and older.
    rust_2021: RustVersion,
    rust_2024: RustVersion,
    /// What Rust gets on top of a problem's memory limit.
    pub extra_memory_mb: u64,
    /// What the judge shows for a program that allocates nothing.
    pub baseline_bytes: u64,
}

/// The judge, as it was last seen.
pub const BOJ: Boj = Boj {
    rust_2021: RustVersion(73),
    rust_2024: RustVersion(88),
    extra_memory_mb: 16,
    baseline_bytes: 13_156 << 10,
};

impl Boj {
    pub fn compiler(&self, edition: Edition) -> RustVersion {
        match edition {
            Edition::Rust2024 => self.rust_2024,
            _ => self.rust_2021,
        }
    }
}

/// A release of Rust: `RustVersion(73)` is 1.73. A patch release adds no feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RustVersion(pub u16);

impl FromStr for RustVersion {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let numbers: Result<Vec<u16>, _> = text.split('.').map(str::parse::<u16>).collect();
        match numbers.as_deref() {
            Ok(&[1, minor] | &[1, minor, _]) => Ok(Self(minor)),
            _ => Err(()),
        }
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}
