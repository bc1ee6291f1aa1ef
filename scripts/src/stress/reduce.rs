//! Looks for a smaller input that fails in the same way. Every candidate is a legal input.
//!
//! The choices of a generator on `testkit` are simplified by the [shrinker](super::shrink), and so
//! are those that a testlib validator reads any other input into. With neither, the generators are
//! asked for more inputs.

use std::mem::{Discriminant, discriminant};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering};

use super::budget::Budget;
use super::schedule::Plan;
use super::shrink::{self, EdgeSites, Played, Subject, Tape, TiedSizes};
use super::{Failure, Progress, Request, Trial};
use crate::cache::digest;
use crate::helpers::{Helper, Role};
use crate::judge::{Input, Judge, Judgement, Reason, RunError, Verdict};
use crate::parallel;

/// How many more inputs the generators that keep no tape are asked for.
const RESAMPLES: usize = 500;
/// An input of this many bytes is read at a glance, so resampling ends there.
const TINY_BYTES: u64 = 16;
/// An input up to this length goes to the validator without resampling.
const SHORT_BYTES: u64 = 2 << 10;

/// How shrinking ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shrunk {
    /// No element can be removed and no number lowered. It took this many runs of the generator.
    Minimal(usize),
    /// The [`Budget`] ran out first.
    Unfinished,
    /// It is the shortest of the inputs that were tried and failed.
    Resampled,
}

/// How an input fails, which a smaller one must do too.
#[derive(Debug, PartialEq, Eq)]
struct Symptom {
    verdict: Verdict,
    /// The kind of crash, if it is an RE in the judged build.
    crash: Option<Discriminant<RunError>>,
    panic_place: Option<String>,
}

impl Symptom {
    fn of(judgement: &Judgement) -> Self {
        Self {
            verdict: judgement.verdict,
            crash: match &judgement.reason {
                Reason::Ended(error) if judgement.verdict == Verdict::RuntimeError => {
                    Some(discriminant(error))
                }
                _ => None,
            },
            panic_place: judgement.panic().and_then(|panic| panic.place.clone()),
        }
    }
}

/// Tells whether a candidate fails as the first input did.
struct SameFailure<'a> {
    judge: &'a Judge<'a>,
    symptom: Symptom,
    needs_answer: bool,
    /// The references that could not solve the first input, where another could.
    too_weak: Vec<Helper>,
}

impl SameFailure<'_> {
    /// Whatever else goes wrong is passed over, since nothing may cost us the failure that we have.
    fn failure_on(&self, trial: &Trial, mut input: Input) -> Option<Failure> {
        input.skipped = match self.needs_answer || input.is_doubtful() {
            true => self.too_weak.clone(),
            false => self
                .judge
                .jury
                .helpers
                .of(Role::Reference)
                .cloned()
                .collect(),
        };
        let is_same = |judgement: &Judgement| Symptom::of(judgement) == self.symptom;
        let judgement = self.judge.look(&input, false).ok().filter(is_same)?;
        let judgement = self.judge.settle(&input, judgement).ok().filter(is_same)?;
        self.judge
            .is_clear(&input, &judgement)
            .ok()?
            .then(|| Failure {
                trial: trial.clone(),
                is_clear: true,
                input,
                judgement,
            })
    }
}

/// The smallest failure so far, and who is told of it.
struct Smallest<'a> {
    failure: Failure,
    keep: &'a mut dyn FnMut(&Failure),
    progress: &'a mut dyn FnMut(Progress),
    budget: &'a Budget,
}

impl Smallest<'_> {
    fn replace(&mut self, failure: Failure) {
        // The files of the last one stay until the new one's have been handed over.
        (self.keep)(&failure);
        self.failure = failure;
    }

    fn report(&mut self, done: usize, total: usize) {
        (self.progress)(Progress {
            done,
            total,
            size: self.failure.trial.size().unwrap_or(0),
            smallest_bytes: Some(self.failure.input.bytes),
        })
    }
}

/// What a tape gives: the tape that was recorded meanwhile, and the input if it is legal.
type Player<'a> = dyn Fn(&Tape) -> Option<(Tape, Option<Input>)> + 'a;

/// The real programs, as the shrinker sees them.
struct Replay<'a, 'b> {
    smallest: &'a mut Smallest<'b>,
    same_failure: &'a SameFailure<'a>,
    player: &'a Player<'a>,
    last: Option<Input>,
}

impl Subject for Replay<'_, '_> {
    fn play(&mut self, tape: &Tape) -> Option<Played> {
        let (spent, most) = self.smallest.budget.spent();
        self.smallest.report(spent, most);
        let (tape, input) = (self.player)(tape)?;
        let digest = input.as_ref().and_then(|it| digest::of_file(&it.file).ok());
        self.last = input;
        Some(Played { tape, digest })
    }

    fn still_fails(&mut self) -> bool {
        let trial = &self.smallest.failure.trial;
        let failure =
            (self.last.take()).and_then(|input| self.same_failure.failure_on(trial, input));
        failure
            .map(|failure| self.smallest.replace(failure))
            .is_some()
    }
}

/// Shrinks `first`, and shows `keep` each failure that is the smallest so far.
pub(super) fn reduce(
    judge: &Judge,
    request: Request,
    generators: &[&Helper],
    first: Failure,
    keep: &mut dyn FnMut(&Failure),
    progress: &mut dyn FnMut(Progress),
) -> (Failure, Shrunk) {
    let has_answer = first
        .input
        .known_answer()
        .is_some_and(|it| it.reference().is_some());
    let mut too_weak = first.input.skipped.clone();
    too_weak.extend(
        first
            .input
            .refusals()
            .iter()
            .filter_map(|it| it.reference().cloned()),
    );
    too_weak.retain(|_| has_answer);
    let same_failure = SameFailure {
        judge,
        symptom: Symptom::of(&first.judgement),
        needs_answer: first.judgement.rests_on_answer(),
        too_weak,
    };
    keep(&first);
    // A TLE depends on the machine anyway, and each candidate may take seconds.
    let budget = Budget::new(request.is_timed || first.judgement.verdict == Verdict::TimeLimit);
    let mut smallest = Smallest {
        failure: first,
        keep,
        progress,
        budget: &budget,
    };
    let shrunk = by_generator(&same_failure, &mut smallest).unwrap_or_else(|| {
        // A short input is shrunk sooner than a shorter one is found.
        let is_short = smallest.failure.input.bytes <= SHORT_BYTES;
        let shrunk = is_short
            .then(|| by_validator(&same_failure, &mut smallest))
            .flatten();
        shrunk.unwrap_or_else(|| {
            resample(&same_failure, request.plan, generators, &mut smallest);
            by_validator(&same_failure, &mut smallest).unwrap_or(Shrunk::Resampled)
        })
    });
    (smallest.failure, shrunk)
}

/// `None` unless the input's generator keeps a tape, and gives that input again.
fn by_generator(same_failure: &SameFailure, smallest: &mut Smallest) -> Option<Shrunk> {
    let (jury, input) = (same_failure.judge.jury, &smallest.failure.input);
    let (maker, call) = input
        .maker()
        .map(|(maker, call)| (maker.clone(), call.clone()))?;
    jury.uses_testkit(&maker).ok()?.then_some(())?;
    let (again, tape) = jury.generate_on_tape(&maker, &call, None).ok()?;
    (digest::of_file(&again.file).ok()? == digest::of_file(&input.file).ok()?).then_some(())?;
    let player = |tape: &Tape| {
        let (input, tape) = jury
            .generate_on_tape(&maker, &call, Some(&tape.to_string()))
            .ok()?;
        Some((Tape::parse(&tape?)?, Some(input)))
    };
    Some(simplify(
        Tape::parse(&tape?)?,
        &player,
        same_failure,
        smallest,
    ))
}

/// `None` unless a testlib validator can read the input, and what it then prints fails too.
fn by_validator(same_failure: &SameFailure, smallest: &mut Smallest) -> Option<Shrunk> {
    let jury = same_failure.judge.jury;
    let validator = jury.validator().ok()?.and(jury.helpers.drawable())?;
    let tape = jury
        .read_into_tape(validator, &smallest.failure.input)
        .ok()??;
    let tape = Tape::parse(&tape)?;
    let play = |tape: &Tape| jury.play_tape(validator, &tape.to_string()).ok();
    let sizes = TiedSizes::in_tape(&tape, |tape| matches!(play(tape), Some((_, Some(_)))));
    let edges = EdgeSites::in_tape(&tape);
    let player = |tape: &Tape| {
        let (tape, input) = play(&sizes.restored(&edges.split(tape)))?;
        Some((edges.joined(sizes.hidden(Tape::parse(&tape)?)), input))
    };
    let (tape, again) = player(&edges.joined(sizes.hidden(tape)))?;
    same_failure.failure_on(&smallest.failure.trial, again?)?;
    Some(simplify(tape, &player, same_failure, smallest))
}

fn simplify(
    tape: Tape,
    player: &Player,
    same_failure: &SameFailure,
    smallest: &mut Smallest,
) -> Shrunk {
    let budget = smallest.budget;
    let mut replay = Replay {
        smallest,
        same_failure,
        player,
        last: None,
    };
    let runs = shrink::shrink(tape, &mut replay, &|| budget.take_step());
    runs.map_or(Shrunk::Unfinished, Shrunk::Minimal)
}

/// Asks the generators for more inputs, up to the SIZE that failed, and judges the shorter ones.
fn resample(
    same_failure: &SameFailure,
    plan: Plan,
    generators: &[&Helper],
    smallest: &mut Smallest,
) {
    let is_generated =
        matches!(&smallest.failure.trial, Trial::Call(it, _) if generators.contains(&it));
    if smallest.failure.input.bytes <= TINY_BYTES || !is_generated {
        return;
    }
    let largest = smallest.failure.trial.size().unwrap_or(1) as usize;
    let to_beat = AtomicU64::new(smallest.failure.input.bytes);
    let job = |index: usize| {
        let (maker, seed) = (generators[index % generators.len()], plan.seed);
        // Evenly, since the smaller sizes have had their turn and may be unable to fail.
        let size = 1 + (index * largest / RESAMPLES) as u32;
        let call = maker.call(seed.wrapping_add((2 * plan.runs + index) as u64), size, 1);
        let trial = Trial::Call(maker.clone(), call);
        let input = trial.make(same_failure.judge.jury).ok()?;
        let is_shorter = input.bytes < to_beat.load(Ordering::Relaxed);
        is_shorter.then(|| same_failure.failure_on(&trial, input))?
    };
    let mut done = 0;
    parallel::in_order(RESAMPLES, same_failure.judge.workers(), job, |failure| {
        if let Some(failure) = failure.filter(|it| it.input.bytes < smallest.failure.input.bytes) {
            to_beat.store(failure.input.bytes, Ordering::Relaxed);
            smallest.replace(failure);
        }
        done += 1;
        smallest.report(done, RESAMPLES);
        match smallest.failure.input.bytes <= TINY_BYTES || !smallest.budget.take_step() {
            true => Break(()),
            false => Continue(()),
        }
    });
}
