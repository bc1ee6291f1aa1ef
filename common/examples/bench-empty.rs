//! Does nothing, to measure what starting a Rust program costs.

fn main() {}
