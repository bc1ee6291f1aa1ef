//! Remembers from where on a reference is too weak for a generator's inputs, so that it is not
//! waited for again.

use std::sync::Mutex;

use crate::helpers::{Helper, Origin, Role};
use crate::judge::{Input, Jury, PanicCause, Unanswered};
use crate::parallel::lock;
use crate::workspace::Call;

/// A reference that is no brute force, or whose inputs do not simply grow, gets this many tries.
const TRIES: usize = 3;

/// A run on which a reference was too weak.
#[derive(Debug)]
struct Miss {
    index: usize,
    call: Call,
    reference: Helper,
}

/// What holds for a run depends only on earlier ones, so the order of the threads plays no part.
#[derive(Debug, Default)]
pub(super) struct Reach(Mutex<Vec<Miss>>);

impl Reach {
    /// Notes the references that were too weak for `input`, which is that of run `index`.
    pub fn note(&self, index: usize, input: &Input) {
        let Some((maker, call)) = input.maker() else {
            return;
        };
        for refusal in input.refusals() {
            let reference = match refusal {
                Unanswered::Failed(it, failed)
                    if failed.is_exhausted() || is_strict(maker, &it) =>
                {
                    it
                }
                Unanswered::Overflows(it, failed)
                    if failed
                        .panic()
                        .is_some_and(|panic| panic.cause == PanicCause::Shift) =>
                {
                    it
                }
                _ => continue,
            };
            let mut misses = lock(&self.0);
            if !misses
                .iter()
                .any(|it| it.index == index && it.reference == reference)
            {
                let call = call.clone();
                misses.push(Miss {
                    index,
                    call,
                    reference,
                });
            }
        }
    }

    /// The references not to ask on run `index`, which is `call` of `maker`.
    pub fn skipped(&self, jury: &Jury, index: usize, maker: &Helper, call: &Call) -> Vec<Helper> {
        let misses = lock(&self.0);
        let is_out = |reference: &&Helper| {
            let earlier = misses.iter().filter(|miss| {
                miss.index < index && miss.call.name == call.name && miss.reference == **reference
            });
            match is_strict(maker, reference) {
                true => earlier.count() > 0,
                false => {
                    earlier
                        .filter(|miss| miss.call.turn() == call.turn())
                        .count()
                        >= TRIES
                }
            }
        };
        jury.helpers
            .of(Role::Reference)
            .filter(is_out)
            .cloned()
            .collect()
    }
}

/// Whether one miss is enough. A brute force that fails on one of the user's inputs may seem to
/// solve a larger one, and be wrong.
fn is_strict(maker: &Helper, reference: &Helper) -> bool {
    (maker.role, maker.origin, reference.origin) == (Role::Generator, Origin::User, Origin::User)
}
