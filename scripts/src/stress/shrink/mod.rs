//! Simplifies a tape of choices for as long as its input still fails, as Hypothesis does (MacIver
//! and Donaldson, 2020). It knows no process, no file and no clock.

mod edges;
mod elements;
mod lengths;
mod numbers;
mod shrinker;
mod sizes;
mod tape;
#[cfg(test)]
mod tests;

use shrinker::{OutOfTime, Shrinker};

pub use edges::EdgeSites;
pub use sizes::TiedSizes;
pub use tape::Tape;

/// What is being shrunk.
pub trait Subject {
    /// Makes an input from `tape`, which may have been changed in any way. `None` if that fails.
    fn play(&mut self, tape: &Tape) -> Option<Played>;

    /// Whether the input that was made last fails as the first one did.
    fn still_fails(&mut self) -> bool;
}

pub struct Played {
    /// The choices that were really made.
    pub tape: Tape,
    /// The same for equal inputs. `None` if the input is illegal.
    pub digest: Option<String>,
}

/// Goes through the passes until none gains anything, and counts the tapes that were played. It
/// is `None` if there was no time for that.
pub fn shrink(
    failing: Tape,
    subject: &mut dyn Subject,
    has_time: &dyn Fn() -> bool,
) -> Option<usize> {
    let mut shrinker = Shrinker::new(failing, subject, has_time);
    simplify(&mut shrinker).ok().map(|()| shrinker.runs)
}

fn simplify(shrinker: &mut Shrinker) -> Result<(), OutOfTime> {
    loop {
        let before = shrinker.best.clone();
        numbers::cut_long_rows(shrinker)?;
        elements::remove_elements(shrinker)?;
        numbers::lower_numbers(shrinker)?;
        if shrinker.best == before {
            elements::remove_calls(shrinker)?;
        }
        if shrinker.best == before {
            return Ok(());
        }
    }
}
