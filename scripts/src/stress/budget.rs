//! How much work shrinking may take.

use std::cell::Cell;
use std::time::Instant;

const MOST_SECONDS: usize = 30;
/// A step is to make a candidate, or to run one.
const MOST_STEPS: usize = 10_000;

/// What shrinking has spent so far.
#[derive(Debug)]
pub(super) enum Budget {
    /// The time since this moment.
    Clock(Instant),
    /// The steps that it has taken. That gives the same result on every machine.
    Steps(Cell<usize>),
}

impl Budget {
    pub fn new(is_timed: bool) -> Self {
        match is_timed {
            true => Self::Clock(Instant::now()),
            false => Self::Steps(Cell::new(0)),
        }
    }

    /// What is spent, and what may be.
    pub fn spent(&self) -> (usize, usize) {
        match self {
            Self::Clock(start) => (start.elapsed().as_secs() as usize, MOST_SECONDS),
            Self::Steps(count) => (count.get(), MOST_STEPS),
        }
    }

    /// Counts one more step, and tells whether it may be taken.
    pub fn take_step(&self) -> bool {
        if let Self::Steps(count) = self {
            count.set(count.get() + 1);
        }
        let (spent, most) = self.spent();
        spent < most
    }
}
