//! Runs the rules of a validator.

use std::io;

use crate::stream::{Side, Stream};

/// The whole of a validator's `main`: runs `rules` on standard input.
///
/// ```no_run
/// testkit::validate(|input| {
///     let n: usize = input.within(1..=100_000);
///     let values: Vec<i64> = input.vec_within(n, 1..=1_000_000_000);
///     testkit::require!(values.windows(2).all(|pair| pair[0] < pair[1]), "not increasing");
/// });
/// ```
///
/// If they return and have read all of the input, it is legal.
#[track_caller]
pub fn validate(rules: impl FnOnce(&mut Stream)) {
    let mut input = Stream::new(Side::Output, io::stdin());
    rules(&mut input);
    input.finish();
}
