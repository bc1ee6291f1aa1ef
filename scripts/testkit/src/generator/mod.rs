//! Makes up valid inputs, in shapes that vary by seed.

mod bounds;
mod edges;
mod graphs;
mod growth;
mod numbers;
mod pattern;
mod random;
mod rows;
mod source;
mod tape;
#[cfg(test)]
mod tests;
mod trees;

use std::cell::RefCell;
use std::{env, io};

use common::{Writable, Writer};

pub use bounds::{Alphabet, Integer};
pub use rows::Values;
pub use trees::Tree;

use source::{Draw, Source};
use tape::{Request, Tape};

/// Makes one input, for the SEED and SIZE that the program was called with.
///
/// ```no_run
/// let g = testkit::Generator::new();
/// let n: usize = g.count(2..=100_000);
/// g.line((n, g.int(1..=n)));
/// g.line(g.ints(n, -1_000_000_000..=1_000_000_000i64));
/// for (u, v) in g.tree(n) {
///     g.line((u, v, g.int(1..=10_000)));
/// }
/// ```
///
/// Uniform data hides bugs, so each call in the source has a shape that varies by seed: sorted or
/// equal values, a path or a star. Every choice is recorded, so `baek stress` can shrink an input
/// and keep it valid.
///
/// # Panics
///
/// At the caller's line, if what is asked for cannot be, such as a value from an empty range.
pub struct Generator {
    source: RefCell<Source>,
    out: RefCell<Writer<'static>>,
}

impl Generator {
    /// Reads SEED, SIZE and an optional TURN from the command line.
    #[track_caller]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        let argument = |index| env::args().nth(index)?.parse::<u64>().ok();
        match (argument(1), argument(2)) {
            (Some(seed), Some(size @ 1..=100)) => {
                let mut source = Source::new(seed, size as u32, Tape::of_environment());
                source.turn = argument(3).unwrap_or(1) as usize;
                Self::with(source)
            }
            _ => panic!("call it as `generator SEED SIZE`, with a SIZE from 1 to 100"),
        }
    }

    fn with(source: Source) -> Self {
        Self {
            source: RefCell::new(source),
            out: RefCell::new(Writer::with_sink(io::stdout())),
        }
    }

    /// The SIZE, from 1 (tiny) to 100 (the problem's maximum).
    pub fn size(&self) -> u32 {
        self.source.borrow().size
    }

    /// Prints a value and a newline, with spaces between the items of a tuple or a vector.
    pub fn line(&self, value: impl Writable) {
        self.lines([value])
    }

    /// Prints each value on a line of its own, faster than a loop of [`line`](Self::line).
    pub fn lines(&self, values: impl IntoIterator<Item = impl Writable>) {
        for value in values {
            self.out.borrow_mut().line(value);
            self.source.borrow_mut().printed_lines += 1;
        }
        // Nothing is held back, so that `println!` may come next.
        self.out.borrow_mut().flush();
    }

    /// See [`Source::draw`].
    #[track_caller]
    fn draw(
        &self,
        request: Request,
        make: impl FnOnce(&mut Draw) -> Vec<i128>,
        repair: impl FnOnce(Vec<i128>) -> Vec<i128>,
    ) -> Vec<i128> {
        self.source.borrow_mut().draw(request, make, repair)
    }

    /// Draws values that need only be within their bounds.
    #[track_caller]
    fn draw_any(&self, request: Request, make: impl FnOnce(&mut Draw) -> Vec<i128>) -> Vec<i128> {
        self.draw(request, make, |values| request.bounds.clamp_all(values))
    }
}
