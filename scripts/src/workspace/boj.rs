//! What we take the judge to be. `docs/judging.md` gives the source of each figure.

/// The judge's compilers, and how it counts a Rust program's memory.
#[derive(Debug)]
pub struct Boj {
    /// What Rust gets on top of a problem's memory limit.
    pub extra_memory_mb: u64,
    /// What the judge shows for a program that allocates nothing.
    pub baseline_bytes: u64,
}

/// The judge, as it was last seen.
pub const BOJ: Boj = Boj {
    extra_memory_mb: 16,
    baseline_bytes: 13_156 << 10,
};
