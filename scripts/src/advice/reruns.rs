//! Runs cases again in other builds, to find what the judged one hides: an overflow, or the call
//! that led to a panic.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Judged;
use crate::build::{BEFORE_FRAME, Places};
use crate::bundle::Owner;
use crate::helpers::Role;
use crate::judge::{
    BACKTRACE_BYTES, Judge, Judgement, Jury, Panic, Program, Verdict, backtrace_after,
    beside_others,
};
use crate::parallel;
use crate::workspace::{Case, Profile};

/// How many wrong answers are run again in search of an overflow.
const WRONG_ANSWERS: usize = 5;
/// A case that took less than this is run again whatever the budget.
const NEXT_TO_NOTHING: Duration = Duration::from_millis(10);

/// Which cases that passed are run again in search of an overflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recheck {
    Nothing,
    /// Those whose output nothing has judged, for about a second.
    Unjudged,
    /// Every one, for up to a minute.
    All,
}

impl Recheck {
    pub(super) fn covers(self, verdict: Verdict) -> bool {
        match self {
            Self::Nothing => false,
            Self::Unjudged => verdict == Verdict::Ran,
            Self::All => verdict.is_pass(),
        }
    }

    fn budget(self) -> Duration {
        Duration::from_secs(if self == Self::All { 60 } else { 1 })
    }

    /// Whether it will have work, should the problem's cases pass.
    pub fn is_expected(self, jury: &Jury, only_case: Option<&str>) -> bool {
        let rulers = [Role::Checker, Role::Interactor, Role::Reference];
        let has_ruler = rulers
            .into_iter()
            .any(|role| jury.helpers.first(role).is_some());
        let verdict = |case: &Case| match case.expected {
            None if !has_ruler => Verdict::Ran,
            _ => Verdict::Accepted,
        };
        let mut cases = jury.problem.cases().unwrap_or_default();
        let recipes = jury.problem.recipes().unwrap_or_default();
        cases.extend(recipes.into_iter().map(|(case, _)| case));
        cases.retain(|case| only_case.is_none_or(|name| case.is_called(name)));
        cases.iter().any(|case| self.covers(verdict(case)))
    }
}

/// A case that panics in the debug build, the panic, and the whole of that run.
type DebugPanic<'a> = (&'a Case, Panic, Judgement);

/// The user's code that led to a panic outside the solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Callers {
    /// The innermost place in the solution.
    pub solution: String,
    /// The innermost place in a library of the user's own, if the panic is further in still.
    pub library: Option<String>,
}

/// Runs wrong answers again with overflow checks and debug assertions, up to the first that panics.
pub fn panic_behind_wrong_answers<'a>(
    judge: &Judge,
    wrong_answers: &[&'a Case],
) -> Option<DebugPanic<'a>> {
    let cases = &wrong_answers[..wrong_answers.len().min(WRONG_ANSWERS)];
    first_debug_panic(judge, judge.jury.problem.time_limit, cases, |_, _| true)
}

/// The same for cases that `passed`, from the largest input down. Once the reruns have taken their
/// budget, only those that take next to no time are started.
pub(super) fn panic_behind_passes<'a>(
    judge: &Judge,
    mut passed: Vec<Judged<'a>>,
    recheck: Recheck,
) -> Option<DebugPanic<'a>> {
    passed.sort_by_key(|(_, judgement)| Reverse(judgement.bytes.0));
    let (cases, times): (Vec<&Case>, Vec<Duration>) = passed
        .iter()
        .map(|&(case, judgement)| (case, judgement.usage.cpu))
        .unzip();
    // Debug prints and assertions can make a quick run last for ever.
    let (limit, budget) = (judge.jury.problem.time_limit, recheck.budget());
    let time = limit.min(*times.iter().max()? + budget / 4);
    let is_affordable = |index: usize, spent| spent < budget || times[index] < NEXT_TO_NOTHING;
    first_debug_panic(judge, time, &cases, is_affordable)
}

/// Runs those of `cases`, which took up to `time`, that are affordable after the time spent so far.
fn first_debug_panic<'a>(
    judge: &Judge,
    time: Duration,
    cases: &[&'a Case],
    is_affordable: impl Fn(usize, Duration) -> bool + Sync,
) -> Option<DebugPanic<'a>> {
    cases.first()?;
    judge.jury.solution(Profile::Debug).ok()?;
    let start = Instant::now();
    let rerun = |index: usize| {
        let case = is_affordable(index, start.elapsed()).then_some(cases[index])?;
        let debug = judge
            .run_debug_build(&judge.jury.stored(case).ok()?, time)
            .ok()??;
        Some((case, debug.panic()?.clone(), debug))
    };
    parallel::in_order(cases.len(), judge.workers(), rerun, |panic| {
        panic.map_or(ControlFlow::Continue(()), ControlFlow::Break)
    })
}

/// Whether `judgement` is a panic that does not name the solution's first file.
pub(super) fn panicked_elsewhere(jury: &Jury, judgement: &Judgement) -> bool {
    let solution = jury
        .builder
        .workspace
        .relative(&jury.problem.solution)
        .display();
    let place = judgement.panic().and_then(|panic| panic.place.as_ref());
    place.is_some_and(|place| !place.starts_with(&format!("{solution}:")))
}

/// Who called the code that panicked on a case, in a build with `profile`. The case is run again
/// with a backtrace, and must panic at the same place.
pub(super) fn callers(
    judge: &Judge,
    profile: Profile,
    (case, judgement): Judged,
) -> Option<Callers> {
    let (jury, place) = (judge.jury, judgement.panic()?.place.as_ref()?);
    let (judged, problem) = (jury.solution(profile).ok()?, &jury.problem);
    let places = judged.program.as_ref()?.places()?;
    let owner = places.owner_of(place);
    if owner == Some(Owner::Program) {
        return None;
    }
    let purpose = backtrace_after(judgement.usage.cpu);
    let traced = || Program::traced(jury.builder, problem, &judged, profile, purpose, "1".into());
    let program = beside_others(traced).ok()?;
    // Frames are larger without optimisation, and reading the line tables takes time and memory.
    let time = problem.time_limit * 2 + Duration::from_secs(3);
    let memory_bytes = (problem.memory_limit_mb << 21) + BACKTRACE_BYTES;
    let again = judge
        .of_build(&program, time, memory_bytes)
        .run(&jury.stored(case).ok()?)
        .ok()?;
    (again.panic()?.place.as_ref() == Some(place)).then_some(())?;
    let callers = callers_in(&again.stderr, places)?;
    Some(Callers {
        library: callers.library.filter(|_| owner != Some(Owner::OwnLibrary)),
        ..callers
    })
}

/// Reads the backtrace of the first panic.
fn callers_in(stderr: &str, places: &Places) -> Option<Callers> {
    let lines = stderr.split("panicked at ").nth(1)?.lines();
    let mut library = None;
    for (_, place) in lines.filter_map(|line| line.split_once(BEFORE_FRAME)) {
        match places.owner_of(place) {
            Some(Owner::Program) => {
                let solution = place.to_owned();
                return Some(Callers { solution, library });
            }
            Some(Owner::OwnLibrary) => _ = library.get_or_insert_with(|| place.to_owned()),
            _ => {}
        }
    }
    None
}
