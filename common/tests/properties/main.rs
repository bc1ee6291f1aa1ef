//! Holds `Reader` to `str::parse`, `input!` to proconio and `Writer` to `format!`,
//! on seeded inputs. Run these with and without the feature `fast`.

mod bad_input;
mod grammar;
mod lines;
mod mixing;
mod numbers;
mod sources;
mod streaming;
mod writing;
