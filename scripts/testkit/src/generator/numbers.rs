//! Single values: counts, integers, floats, choices and ranges.

use std::ops::{RangeBounds, RangeInclusive};
use std::panic::Location;

use common::Fixed;

use super::bounds::{Bounds, Integer};
use super::pattern::Pattern;
use super::source::Draw;
use super::tape::{Kind, Request};
use super::{growth, Generator};

/// An `f64` holds every number of this many digits.
const FLOAT_DIGITS: u32 = 15;

impl Generator {
    /// A number that grows with SIZE, such as a length. At SIZE 100 it is the greatest in `range`.
    ///
    /// Where one count bounds the next, as in `n * m <= 1_000_000`, not all can be large at once.
    /// So `baek stress` also gives each count a TURN, in which the earlier ones are small.
    #[track_caller]
    pub fn count<T: Integer>(&self, range: impl RangeBounds<T>) -> T {
        let (bounds, size) = (Bounds::of(range, 1), self.size());
        let is_held_back = self.source.borrow_mut().is_held_back(Location::caller());
        let make = |draw: &mut Draw| match is_held_back && !draw.is_stuck {
            true => vec![bounds.low.max(bounds.high.min(1))],
            false => vec![growth::count(draw, size)],
        };
        let request = Request {
            kind: Kind::Count,
            ..Request::values(bounds, 1, 1)
        };
        let count = self.draw_any(request, make)[0];
        self.source.borrow_mut().note_count(count);
        T::narrow(count)
    }

    /// A number from `range`, at any SIZE.
    #[track_caller]
    pub fn int<T: Integer>(&self, range: impl RangeBounds<T>) -> T {
        let request = Request::values(Bounds::of(range, 1), 1, 1);
        T::narrow(self.draw_any(request, |draw| vec![draw.value()])[0])
    }

    /// A number from `range` that prints with exactly `decimals` places. Its `.0` is the `f64`.
    #[track_caller]
    pub fn float(&self, range: RangeInclusive<f64>, decimals: usize) -> Fixed {
        let (units, scale) = in_units(range, decimals);
        Fixed(self.int(units) as f64 / scale, decimals)
    }

    /// `len` numbers, each as from [`float`](Self::float).
    #[track_caller]
    pub fn floats(&self, len: usize, range: RangeInclusive<f64>, decimals: usize) -> Vec<Fixed> {
        let (units, scale) = in_units(range, decimals);
        let scaled = |units: i64| Fixed(units as f64 / scale, decimals);
        self.ints(len, units).into_iter().map(scaled).collect()
    }

    /// One of `choices`. Put the simplest first.
    #[track_caller]
    pub fn pick<T: Clone>(&self, choices: impl AsRef<[T]>) -> T {
        let choices = choices.as_ref();
        assert!(!choices.is_empty(), "there is nothing to pick from");
        choices[self.int(0..choices.len())].clone()
    }

    /// The ends `(left, right)` of a part of `range`, with `left <= right`.
    #[track_caller]
    pub fn range<T: Integer>(&self, range: impl RangeBounds<T>) -> (T, T) {
        let bounds = Bounds::of(range, 2);
        let make = |draw: &mut Draw| match draw.pattern {
            Pattern::Highest => vec![bounds.low, bounds.high],
            Pattern::Sorted => vec![bounds.low, draw.value()],
            Pattern::Reversed => vec![draw.value(), bounds.high],
            _ => in_order(vec![draw.value(), draw.value()]),
        };
        let repair = |ends| in_order(bounds.clamp_all(ends));
        let ends = self.draw(Request::values(bounds, 1, 2), make, repair);
        (T::narrow(ends[0]), T::narrow(ends[1]))
    }
}

fn in_order(mut values: Vec<i128>) -> Vec<i128> {
    values.sort_unstable();
    values
}

/// `range` in units of its last decimal place, and how many of those make one.
#[track_caller]
fn in_units(range: RangeInclusive<f64>, decimals: usize) -> (RangeInclusive<i64>, f64) {
    let (low, high) = range.into_inner();
    let scale = (0..decimals.min(400)).fold(1.0, |scale, _| scale * 10.0);
    let fits = |end: f64| (end * scale).abs() <= 10_u64.pow(FLOAT_DIGITS) as f64;
    assert!(
        fits(low) && fits(high),
        "{low} to {high} with {decimals} decimals takes over {FLOAT_DIGITS} digits; ask for fewer"
    );
    let (first, last) = ((low * scale).round(), (high * scale).round());
    let first = first as i64 + i64::from(first / scale < low);
    let last = last as i64 - i64::from(last / scale > high);
    assert!(
        first <= last,
        "no number from {low} to {high} has {decimals} decimals; widen the range"
    );
    (first..=last, scale)
}
