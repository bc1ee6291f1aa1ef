//! Splits a range at the start of its last block and recurses on both sides,
//! with no formula for any maximum.

use common::{Reader, Writer};
use std::collections::HashMap;

/// The largest J(n) for n in `low..=high`. `known` remembers earlier answers.
pub fn most_jumps(low: u32, high: u32, known: &mut HashMap<(u32, u32), u32>) -> u32 {
    if high == 0 {
        return 0;
    }
    if let Some(&most) = known.get(&(low, high)) {
        return most;
    }
    let run = (1..31).rfind(|run| 1 << run <= high + 1).unwrap();
    let covered = (1 << run) - 1;
    let mut most = run + most_jumps(low.max(covered) - covered, high - covered, known);
    if low < covered {
        most = most.max(most_jumps(low, covered - 1, known));
    }
    known.insert((low, high), most);
    most
}

fn main() {
    let mut input = Reader::stdin();
    let mut out = Writer::stdout();
    let mut known = HashMap::new();
    for _ in 0..input.read::<usize>() {
        let (low, high) = input.read();
        out.line(most_jumps(low, high, &mut known));
    }
}
