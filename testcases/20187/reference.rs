//! Follows each cell of the sheet through every fold, counting its flips.

use common::{Reader, Writer};
use itertools::Itertools;

/// Whether the cell at `position` on one axis lies mirrored after the folds.
/// `to_start` lays the far half on the near half, and `to_end` the reverse.
fn is_mirrored(
    mut position: usize,
    side: usize,
    folds: &[char],
    [to_start, to_end]: [char; 2],
) -> bool {
    let (mut start, mut end, mut mirrored) = (0, side, false);
    for &fold in folds {
        let crease = (start + end) / 2;
        if fold == to_start {
            end = crease;
        } else if fold == to_end {
            start = crease;
        }
        if !(start..end).contains(&position) {
            position = 2 * crease - 1 - position;
            mirrored = !mirrored;
        }
    }
    mirrored
}

fn main() {
    let mut input = Reader::stdin();
    let mut out = Writer::stdout();
    let k: usize = input.read();
    let folds: Vec<char> = input.vec(2 * k);
    let punched: u8 = input.read();

    let side = 1 << k;
    for row in 0..side {
        let mut corners = (0..side).map(|column| {
            let bottom = (punched >= 2) != is_mirrored(row, side, &folds, ['U', 'D']);
            let right = (punched % 2 == 1) != is_mirrored(column, side, &folds, ['L', 'R']);
            2 * u8::from(bottom) + u8::from(right)
        });
        out.line(corners.join(" "));
    }
}
