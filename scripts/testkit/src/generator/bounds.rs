//! The ranges and alphabets that a generator draws from.

use std::ops::{Bound, RangeBounds, RangeInclusive};

/// An integer type of up to 64 bits.
pub trait Integer: Copy + Widen {}

/// Out of users' reach, so that no other type can be an [`Integer`].
pub trait Widen {
    const ALL: RangeInclusive<i128>;
    fn widen(self) -> i128;
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($Type:ty),+) => {$(
        impl Integer for $Type {}

        impl Widen for $Type {
            const ALL: RangeInclusive<i128> = <$Type>::MIN as i128..=<$Type>::MAX as i128;

            fn widen(self) -> i128 {
                self as i128
            }

            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )+};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// The letters of a string: `"ab"`, or `'a'..='z'`. One that stands twice comes twice as often.
pub trait Alphabet {
    /// The letters, from the simplest.
    fn letters(self) -> Vec<char>;
}

impl Alphabet for &str {
    fn letters(self) -> Vec<char> {
        self.chars().collect()
    }
}

impl Alphabet for RangeInclusive<char> {
    fn letters(self) -> Vec<char> {
        self.collect()
    }
}

/// The least and the greatest value that may be drawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bounds {
    pub low: i128,
    pub high: i128,
}

impl Bounds {
    /// Those of `range`, from which `wanted` values will be drawn.
    #[track_caller]
    pub fn of<T: Integer>(range: impl RangeBounds<T>, wanted: usize) -> Self {
        let low = match range.start_bound() {
            Bound::Included(low) => low.widen(),
            Bound::Excluded(low) => low.widen() + 1,
            Bound::Unbounded => *T::ALL.start(),
        };
        let high = match range.end_bound() {
            Bound::Included(high) => high.widen(),
            Bound::Excluded(high) => high.widen() - 1,
            Bound::Unbounded => *T::ALL.end(),
        };
        assert!(
            low <= high || wanted == 0,
            "the range from {low} to {high} is empty; fix its ends, or the counts that they come from"
        );
        let high = high.max(low);
        Self { low, high }
    }

    /// Those of the nodes `1..=nodes`.
    pub fn of_nodes(nodes: usize) -> Self {
        let high = nodes.max(1) as i128;
        Self { low: 1, high }
    }

    /// How many values there are.
    pub fn span(self) -> i128 {
        self.high - self.low + 1
    }

    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(self.low, self.high)
    }

    pub fn clamp_all(self, values: Vec<i128>) -> Vec<i128> {
        values.into_iter().map(|value| self.clamp(value)).collect()
    }

    /// The value nearest to zero.
    pub fn simplest(self) -> i128 {
        self.clamp(0)
    }
}
