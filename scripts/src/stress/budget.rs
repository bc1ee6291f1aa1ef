//! How much work shrinking may take.

use std::cell::Cell;
use std::time::Instant;

const MOST_SECONDS: usize = 30;
/// About as many candidates as a quick solution gets through in [`MOST_SECONDS`].
const MOST_CANDIDATES: usize = 3000;

/// What shrinking has spent so far.
#[derive(Debug)]
pub(super) enum Budget {
    /// The time since this moment.
    Clock(Instant),
    /// The candidates that it has tried. That gives the same result on every machine.
    Candidates(Cell<usize>),
}

impl Budget {
    pub fn new(is_timed: bool) -> Self {
        match is_timed {
            true => Self::Clock(Instant::now()),
            false => Self::Candidates(Cell::new(0)),
        }
    }

    pub fn count_candidate(&self) {
        if let Self::Candidates(count) = self {
            count.set(count.get() + 1);
        }
    }

    /// What is spent, and what may be.
    pub fn spent(&self) -> (usize, usize) {
        match self {
            Self::Clock(start) => (start.elapsed().as_secs() as usize, MOST_SECONDS),
            Self::Candidates(count) => (count.get(), MOST_CANDIDATES),
        }
    }

    pub fn has_more(&self) -> bool {
        let (spent, most) = self.spent();
        spent < most
    }
}
