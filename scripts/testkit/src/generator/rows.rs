//! Many values at once: arrays, strings, grids, distinct values and permutations.

use std::collections::HashSet;
use std::ops::RangeBounds;

use super::bounds::{Alphabet, Bounds, Integer};
use super::pattern::Pattern;
use super::source::Draw;
use super::tape::Request;
use super::Generator;

/// A shape to ask of [`Generator::shaped_ints`]. It also holds while an input is shrunk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Values {
    /// Each value is as likely as any other.
    Uniform,
    /// Only the least and the greatest.
    Extremes,
    /// All the same.
    Equal,
    /// None is less than the one before it.
    Sorted,
    /// None is greater than the one before it.
    Reversed,
}

impl Values {
    /// Gives any values within `bounds` this shape.
    fn impose(self, mut values: Vec<i128>, bounds: Bounds) -> Vec<i128> {
        match self {
            Self::Uniform => {}
            Self::Extremes => {
                for value in &mut values {
                    let is_low = *value - bounds.low <= bounds.high - *value;
                    *value = if is_low { bounds.low } else { bounds.high };
                }
            }
            Self::Equal => {
                let first = values.first().copied().unwrap_or_default();
                values.fill(first)
            }
            Self::Sorted => values.sort_unstable(),
            Self::Reversed => values.sort_unstable_by(|one, other| other.cmp(one)),
        }
        values
    }
}

impl Generator {
    /// `len` numbers from `range`.
    #[track_caller]
    pub fn ints<T: Integer>(&self, len: usize, range: impl RangeBounds<T>) -> Vec<T> {
        let request = Request::values(Bounds::of(range, len), len, 1);
        narrowed(&self.draw_any(request, |draw| draw.values(len)))
    }

    /// `len` numbers from `range`, always in this `shape`.
    #[track_caller]
    pub fn shaped_ints<T: Integer>(
        &self,
        shape: Values,
        len: usize,
        range: impl RangeBounds<T>,
    ) -> Vec<T> {
        let bounds = Bounds::of(range, len);
        let make = |draw: &mut Draw| {
            if matches!(shape, Values::Uniform | Values::Extremes) {
                draw.pattern = Pattern::Uniform;
            }
            shape.impose(draw.values(len), bounds)
        };
        let repair = |values| shape.impose(bounds.clamp_all(values), bounds);
        narrowed(&self.draw(Request::values(bounds, len, 1), make, repair))
    }

    /// `rows` rows of `columns` numbers from `range`, for [`lines`](Self::lines).
    #[track_caller]
    pub fn grid<T: Integer>(
        &self,
        rows: usize,
        columns: usize,
        range: impl RangeBounds<T>,
    ) -> Vec<Vec<T>> {
        let request = Request::values(Bounds::of(range, rows * columns), rows, columns);
        let cells = self.draw_any(request, |draw| draw.values(request.len()));
        (0..rows)
            .map(|row| narrowed(&cells[row * columns..][..columns]))
            .collect()
    }

    /// `len` letters from `alphabet`.
    #[track_caller]
    pub fn string(&self, len: usize, alphabet: impl Alphabet) -> String {
        self.char_grid(1, len, alphabet).remove(0)
    }

    /// `rows` strings of `columns` letters, for [`lines`](Self::lines). Put the empty cell first.
    #[track_caller]
    pub fn char_grid(&self, rows: usize, columns: usize, alphabet: impl Alphabet) -> Vec<String> {
        let letters = alphabet.letters();
        assert!(!letters.is_empty(), "the alphabet has no letters");
        let spell = |row: Vec<usize>| row.into_iter().map(|index| letters[index]).collect();
        let grid = self.grid(rows, columns, 0..letters.len());
        grid.into_iter().map(spell).collect()
    }

    /// `len` different numbers from `range`.
    #[track_caller]
    pub fn distinct<T: Integer>(&self, len: usize, range: impl RangeBounds<T>) -> Vec<T> {
        let bounds = Bounds::of(range, len);
        let Bounds { low, high } = bounds;
        assert!(
            len as i128 <= bounds.span(),
            "there are not {len} different numbers from {low} to {high}"
        );
        let make = |draw: &mut Draw| sample(draw, len);
        let repair = |values| without_repeats(bounds.clamp_all(values), bounds);
        narrowed(&self.draw(Request::values(bounds, len, 1), make, repair))
    }

    /// The numbers `1..=len`, in some order.
    #[track_caller]
    pub fn permutation(&self, len: usize) -> Vec<usize> {
        let request = Request::values(Bounds::of_nodes(len), len, 1);
        narrowed(&self.draw(request, |draw| sample(draw, len), ranks))
    }

    /// `items`, in some order.
    #[track_caller]
    pub fn shuffled<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
        let order = self.permutation(items.len()).into_iter();
        order.filter_map(|place| items[place - 1].take()).collect()
    }

    /// `parts` positive numbers that add up to `total`, as for "the sum of N over all tests".
    #[track_caller]
    pub fn split(&self, total: usize, parts: usize) -> Vec<usize> {
        assert!(
            (1..=total).contains(&parts),
            "{total} is not the sum of {parts} positive numbers"
        );
        let mut cuts = self.distinct(parts - 1, 1..total);
        cuts.extend([0, total]);
        cuts.sort_unstable();
        cuts.windows(2).map(|ends| ends[1] - ends[0]).collect()
    }
}

fn narrowed<T: Integer>(values: &[i128]) -> Vec<T> {
    values.iter().map(|&value| T::narrow(value)).collect()
}

/// `len` different values, as near to the site's pattern as those can be.
fn sample(draw: &mut Draw, len: usize) -> Vec<i128> {
    let (Bounds { low, high }, wanted) = (draw.bounds(), len as i128);
    let (low, high) = match draw.pattern {
        Pattern::Highest => (high - wanted + 1, high),
        Pattern::Lowest => (low, low + wanted - 1),
        Pattern::Small => {
            let (middle, reach) = (draw.bounds().simplest(), wanted + 2);
            (low.max(middle - reach), high.min(middle + reach))
        }
        _ => (low, high),
    };
    // Floyd's method takes one draw for each value, however few are left.
    let mut taken = HashSet::with_capacity(len);
    let mut values = Vec::with_capacity(len);
    for top in high - wanted + 1..=high {
        let drawn = draw.random.between(low, top);
        let value = if taken.contains(&drawn) { top } else { drawn };
        taken.insert(value);
        values.push(value);
    }
    values.sort_unstable();
    match draw.pattern {
        Pattern::Sorted => {}
        Pattern::Reversed => values.reverse(),
        // As a permutation, this is one long cycle.
        Pattern::Equal => values.rotate_left(len.min(1)),
        Pattern::Zigzag => {
            let from_both_ends = |index: usize| [index / 2, len - 1 - index / 2][index % 2];
            values = (0..len)
                .map(|index| values[from_both_ends(index)])
                .collect();
        }
        _ => draw.random.shuffle(&mut values),
    }
    values
}

/// Replaces each repeat by the simplest value that is free.
fn without_repeats(mut values: Vec<i128>, bounds: Bounds) -> Vec<i128> {
    let (present, mut seen) = (HashSet::<i128>::from_iter(values.clone()), HashSet::new());
    let (upward, downward) = (
        bounds.simplest()..=bounds.high,
        bounds.low..bounds.simplest(),
    );
    let mut free = (upward.chain(downward.rev())).filter(|value| !present.contains(value));
    for value in &mut values {
        if !seen.insert(*value) {
            *value = free.next().expect("the range has enough values");
        }
    }
    values
}

/// The place of each value among all, from 1. Of equal ones, the earlier is lower.
fn ranks(mut values: Vec<i128>) -> Vec<i128> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by_key(|&index| values[index]);
    for (rank, index) in (1..).zip(order) {
        values[index] = rank;
    }
    values
}
