//! The `baek` command.

fn main() {}
