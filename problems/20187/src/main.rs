//! 20187 종이접기 (Paper folding): <https://acmicpc.net/problem/20187>
//!
//! Every line between two cells is a crease, so neighbouring cells are mirror
//! images and the unfolded sheet is one 2×2 tile, repeated. The last fold on
//! each axis tells which cell of the tile stayed in place under the punch.
//!
//! Time O(4^k), the size of the output. Memory O(2^k).

use common::{Reader, Writer};
use itertools::Itertools;

/// Corners are numbered 0 1 / 2 3, so a mirror flips one bit.
const MIRROR_LEFT_RIGHT: u8 = 1;
const MIRROR_TOP_BOTTOM: u8 = 2;

/// The corners of the holes in the sheet's top left 2×2 cells.
fn tile(folds: &[char], punched: u8) -> [[u8; 2]; 2] {
    let last_of = |axis: [char; 2]| folds.iter().rfind(|fold| axis.contains(fold));
    let mut corner = punched;
    if last_of(['L', 'R']) == Some(&'R') {
        corner ^= MIRROR_LEFT_RIGHT;
    }
    if last_of(['U', 'D']) == Some(&'D') {
        corner ^= MIRROR_TOP_BOTTOM;
    }
    [corner, corner ^ MIRROR_TOP_BOTTOM].map(|left| [left, left ^ MIRROR_LEFT_RIGHT])
}

fn main() {
    let mut input = Reader::stdin();
    let mut out = Writer::stdout();
    let k: usize = input.read();
    let folds: Vec<char> = input.vec(2 * k);
    let punched: u8 = input.read();

    let side = 1 << k;
    let rows = tile(&folds, punched).map(|pair| pair.iter().cycle().take(side).join(" "));
    for row in rows.iter().cycle().take(side) {
        out.line(row);
    }
}
