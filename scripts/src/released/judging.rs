//! Verdicts with their reasons as text.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::advice;
use crate::build::{Build, Builder};
use crate::compare::Preview;
use crate::judge::{
    self, Evidence, Judge, Judgement, Jury, Options, Programs, Reason, Results, RunError, Solution,
    Verdict,
};
use crate::platform::Usage;
use crate::report::reason_in_words;
use crate::run::{Limits, Run, Stop};
use crate::workspace::{Case, Problem, Profile};

/// A verdict, with all that explains it.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// What the judge would say.
    pub verdict: Verdict,
    /// Its cause in words, where the evidence does not say it all. It may quote a program.
    pub reason: String,
    /// What there is to look at.
    pub evidence: Evidence,
    /// The start of the input, if the verdict is no pass.
    pub input: Option<Preview>,
    /// What the solution used.
    pub usage: Usage,
    /// The solution's standard error, with panics pointing at the user's file.
    pub stderr: String,
    /// Why the solution had to be killed, if it had to.
    pub stopped: Option<Stop>,
}

impl Outcome {
    pub(super) fn of(judgement: Judgement) -> Self {
        Self {
            reason: reason_in_words(&judgement),
            verdict: judgement.verdict,
            evidence: match judgement.verdict {
                Verdict::Accepted => Evidence::None,
                _ => judgement.evidence,
            },
            input: judgement.input,
            usage: judgement.usage,
            stderr: judgement.stderr,
            stopped: judgement.stopped,
        }
    }

    /// A verdict with no evidence yet.
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self::of(Judgement::new(verdict, Reason::Text(reason.into())))
    }

    /// What `run` earns whatever it printed, or `None` if it ended well and within `limits`.
    pub fn of_fault(run: &Run, limits: Limits) -> Option<Self> {
        RunError::of(run, limits).map(|error| Self::of(Judgement::of_run_error(Some(error))))
    }

    /// Adds the start of the input.
    pub fn with_input(self, input: &Path) -> io::Result<Self> {
        Ok(Self {
            input: Some(Preview::of(input)?),
            ..self
        })
    }

    /// Adds what `run`, the solution's, used and said.
    pub fn with_run(self, run: Run) -> Self {
        Self {
            usage: run.usage,
            stderr: run.stderr,
            stopped: run.stopped,
            ..self
        }
    }

    pub(super) fn judgement(&self) -> Judgement {
        Judgement {
            evidence: self.evidence.clone(),
            input: self.input.clone(),
            usage: self.usage,
            stderr: self.stderr.clone(),
            stopped: self.stopped,
            ..Judgement::new(self.verdict, Reason::Text(self.reason.clone()))
        }
    }
}

/// A problem's solution, built and judged.
#[derive(Debug)]
pub struct Tested {
    /// The very bundle that was judged.
    pub build: Build,
    /// Each case in natural order, with how it went.
    pub cases: Vec<(Case, Outcome)>,
}

impl Tested {
    /// The verdict on the whole: CE or FAIL before all, and then that of the first case to fail.
    /// With no case to accept, it is RAN.
    pub fn verdict(&self) -> Verdict {
        self.results().verdict()
    }

    /// The most time and memory that any case took.
    pub fn peak_usage(&self) -> Usage {
        self.cases
            .iter()
            .fold(Usage::default(), |peak, (_, outcome)| {
                peak.max(outcome.usage)
            })
    }

    /// The cases that got a wrong answer.
    pub fn wrong_answers(&self) -> impl Iterator<Item = &Case> {
        let cases = self.cases.iter();
        cases
            .filter_map(|(case, outcome)| (outcome.verdict == Verdict::WrongAnswer).then_some(case))
    }

    pub(super) fn results(&self) -> Results {
        let (build, cases) = (self.build.clone(), self.cases.iter());
        Results {
            solution: Arc::new(Solution {
                build,
                program: None,
            }),
            cases: cases
                .map(|(case, outcome)| (case.clone(), outcome.judgement()))
                .collect(),
        }
    }
}

/// Builds the solution of `problem` and judges its cases, telling `progress` how many are done,
/// and of how many. A problem with no cases is only built.
pub fn test(
    builder: &Builder,
    problem: &Problem,
    options: Options,
    progress: impl FnMut(usize, usize),
) -> Result<Tested> {
    let jury = Jury::new(Programs::new(builder, problem)?);
    let Results { solution, cases } = judge::judge_cases(&jury, options, progress)?;
    Ok(Tested {
        build: solution.build.clone(),
        cases: cases
            .into_iter()
            .map(|(case, judgement)| (case, Outcome::of(judgement)))
            .collect(),
    })
}

/// Runs wrong answers again with overflow checks and debug assertions. Gives the first case that
/// then panics, and the panic.
pub fn debug_panic<'a>(
    builder: &Builder,
    problem: &Problem,
    wrong_answers: &[&'a Case],
) -> Option<(&'a Case, String)> {
    let jury = Jury::new(Programs::new(builder, problem).ok()?);
    let solution = jury.solution(Profile::Debug).ok()?;
    let judge = Judge::new(&jury, solution.program.as_ref()?).ok()?;
    let (case, panic, _) = advice::panic_behind_wrong_answers(&judge, wrong_answers)?;
    Some((case, panic.words))
}
