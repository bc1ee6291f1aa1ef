//! Holds `Reader` to `str::parse` and `Writer` to `format!`, on seeded inputs.

mod bad_input;
mod lines;
mod numbers;
mod sources;
mod streaming;
mod writing;
