//! Looks into what may lie behind a problem's verdicts. It changes none of them, so nothing here is
//! an error. `report` puts each [`Hint`] into words.

mod files;
mod outputs;
mod reruns;

use std::path::PathBuf;

use crate::build::Build;
use crate::helpers::Role;
use crate::judge::{Judge, Judgement, Jury, Panic, Reason, Verdict};
use crate::run::Stop;
use crate::workspace::{Case, Profile, Stray};

pub use files::{on_files, on_speed};
pub use outputs::{checker_accepts_nonsense, smallest_with_answer};
pub use reruns::{Callers, Recheck, panic_behind_wrong_answers};

/// How many panics are led back to the solution.
const TRACED_PANICS: usize = 3;

/// A case, and how it went.
pub type Judged<'a> = (&'a Case, &'a Judgement);

#[derive(Debug)]
pub enum Hint<'a> {
    /// Files that look like a case or a helper, and are not used.
    Unused(Vec<Stray>),
    /// The problem's tolerance is larger than any statement allows.
    LooseTolerance(f64),
    /// A file of a case that failed is not UTF-8.
    NotText(PathBuf),
    /// A WA may be right, since several answers are.
    CheckerNeeded,
    CheckerAcceptsNonsense,
    /// The output stops short, and the solution calls `process::exit`.
    CutOffByExit(&'a Case),
    /// There is a TLE, in a build with this profile. On this case, the solution had to be stopped.
    TimedOut(Profile, Option<&'a Case>),
    ReachedFrom(&'a Case, Callers),
    /// A case with a wrong answer panics in the debug build.
    PanicBehindWrongAnswer(&'a Case, Panic),
    /// A case that passed does.
    PanicBehindPass(&'a Case, Panic),
    /// A case with no answer does, and that is its verdict.
    PanicAsVerdict(Panic),
    /// An input or an output has this many bytes, and `common` is built without `fast`.
    FastWouldHelp(u64),
    /// What comes next takes a while.
    LookingForOverflow,
    LookingForCaller,
}

/// The verdicts on some cases, in a build with `profile`.
pub struct Adviser<'a> {
    pub jury: &'a Jury<'a>,
    pub profile: Profile,
    pub cases: Vec<Judged<'a>>,
    pub tell: &'a dyn Fn(Hint),
}

impl<'a> Adviser<'a> {
    /// What needs no further run comes first.
    pub fn advise(&self, recheck: Recheck) {
        let jury = self.jury;
        let Ok(solution) = jury.solution(self.profile) else {
            return;
        };
        self.on_wrong_answers(&solution.build);
        self.on_timeouts();
        let judge = solution.program.as_ref().map(|it| Judge::new(jury, it));
        if let Some(Ok(judge)) = judge {
            self.on_panics(&judge);
            if self.profile == Profile::Judge {
                self.on_overflow(&judge, recheck);
            }
        }
    }

    fn with(&self, test: impl Fn(&Judgement) -> bool) -> Vec<Judged<'a>> {
        let cases = self.cases.iter().copied();
        cases.filter(|(_, judgement)| test(judgement)).collect()
    }

    fn on_wrong_answers(&self, build: &Build) {
        let wrong_answers = self.with(|it| it.verdict == Verdict::WrongAnswer);
        if !wrong_answers.is_empty() && self.jury.helpers.lacks_checker(&self.jury.problem) {
            (self.tell)(Hint::CheckerNeeded);
        }
        let cut_off = wrong_answers
            .iter()
            .find(|&&judged| outputs::is_cut_off(judged));
        if let Some((case, _)) = cut_off.filter(|_| build.calls_exit()) {
            (self.tell)(Hint::CutOffByExit(case));
        }
    }

    fn on_timeouts(&self) {
        let timed_out =
            self.with(|it| it.verdict == Verdict::TimeLimit && it.stopped != Some(Stop::Idle));
        if !timed_out.is_empty() && self.jury.helpers.first(Role::Interactor).is_none() {
            let stopped = timed_out
                .iter()
                .find(|(_, judgement)| judgement.stopped.is_some());
            (self.tell)(Hint::TimedOut(self.profile, stopped.map(|&(case, _)| case)));
        }
    }

    fn on_panics(&self, judge: &Judge) {
        let is_debug = |judgement: &Judgement| matches!(judgement.reason, Reason::DebugPanic(..));
        if let Some(panic) = self.with(is_debug).first().and_then(|(_, it)| it.panic()) {
            (self.tell)(Hint::PanicAsVerdict(panic.clone()));
        }
        let mut told = Vec::new();
        let panics = self.with(|it| reruns::panicked_elsewhere(self.jury, it));
        for judged @ (case, judgement) in panics.into_iter().take(TRACED_PANICS) {
            let profile = if is_debug(judgement) {
                Profile::Debug
            } else {
                self.profile
            };
            (self.tell)(Hint::LookingForCaller);
            if let Some(callers) =
                reruns::callers(judge, profile, judged).filter(|it| !told.contains(it))
            {
                told.push(callers.clone());
                (self.tell)(Hint::ReachedFrom(case, callers));
            }
        }
    }

    fn on_overflow(&self, judge: &Judge, recheck: Recheck) {
        let wrong_answers = self.with(|it| it.verdict == Verdict::WrongAnswer);
        let wrong_answers = Vec::from_iter(wrong_answers.iter().map(|&(case, _)| case));
        let passed = self.with(|it| recheck.covers(it.verdict));
        if wrong_answers.is_empty() && passed.is_empty() {
            return;
        }
        (self.tell)(Hint::LookingForOverflow);
        let (case, debug) =
            if let Some((case, panic, debug)) = panic_behind_wrong_answers(judge, &wrong_answers) {
                (self.tell)(Hint::PanicBehindWrongAnswer(case, panic));
                (case, debug)
            } else if let Some((case, panic, debug)) =
                reruns::panic_behind_passes(judge, passed, recheck)
            {
                (self.tell)(Hint::PanicBehindPass(case, panic));
                (case, debug)
            } else {
                return;
            };
        if reruns::panicked_elsewhere(self.jury, &debug) {
            (self.tell)(Hint::LookingForCaller);
            if let Some(callers) = reruns::callers(judge, Profile::Debug, (case, &debug)) {
                (self.tell)(Hint::ReachedFrom(case, callers));
            }
        }
    }
}
