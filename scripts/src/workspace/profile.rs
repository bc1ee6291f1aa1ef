//! The two ways to build a program, which bundling and compiling must agree on.

/// How a program is built.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Exactly as the judge does.
    Judge,
    /// With overflow checks, debug assertions and `cfg(local)` as well.
    Debug,
}

/// The machine that the judge builds for.
pub const JUDGE_TARGET: &str = "x86_64-unknown-linux-gnu";
