//! Stress with one generator, whose calls are a seed and a SIZE.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;

use super::{Outcome, Role};
use crate::build::Builder;
use crate::helpers::{self, Helpers};
use crate::judge::{Jury, Program, Programs, Reason, Verdict};
use crate::platform::Usage;
use crate::stress::{self, Conclusion, Request};
use crate::workspace::{Call, Case, Problem};

pub use crate::stress::{Plan, Progress};

/// The arguments of one call of the generator.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct Trial {
    pub seed: u64,
    pub size: u32,
}

impl fmt::Display for Trial {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "generator {} {}", self.seed, self.size)
    }
}

impl Trial {
    /// An input that no generator made has zeros.
    fn of(trial: &stress::Trial) -> Self {
        Self {
            seed: trial.call().map_or(0, Call::seed),
            size: trial.size().unwrap_or(0),
        }
    }
}

/// How a hunt ended.
#[derive(Debug)]
pub enum Hunt {
    /// No input broke the solution.
    Passed {
        /// The inputs that it passed, whether or not their answers were checked.
        runs: usize,
        /// The most time and memory that any of them took.
        peak: Usage,
        /// The SIZE from which the reference ran out of time, memory or bits, if it did.
        too_hard_at: Option<u32>,
    },
    /// A helper broke: on this trial, or else before the first.
    Broken(Option<Trial>, Outcome),
    /// An input broke the solution, and is now a case.
    Found(Finding),
}

/// The smallest input that was seen to break the solution.
#[derive(Debug)]
pub struct Finding {
    /// The run that failed first, from 1.
    pub first_run: usize,
    /// The length of that run's input.
    pub first_bytes: u64,
    /// Where the smallest input came from, before its choices were simplified.
    pub trial: Trial,
    /// How the solution fared on it. RAN means that it panics only with overflow checks and debug
    /// assertions, and that nothing could check its answer.
    pub outcome: Outcome,
    /// The case that it is saved as.
    pub case: Case,
}

/// Tries `solution` on generated inputs, and saves the smallest that it fails as a case.
pub fn hunt(
    builder: &Builder,
    problem: &Problem,
    solution: &Program,
    plan: Plan,
    progress: impl FnMut(Progress),
) -> Result<Hunt> {
    let request = Request {
        plan,
        is_timed: false,
        only_generator: None,
        on_interrupt: |_| {},
    };
    let jury = Jury::new(Programs::new(builder, problem)?);
    if jury.helpers.makers().next().is_none() && !jury.helpers.has_corpus_inputs() {
        let folder = builder.workspace.relative(&problem.cases_dir).display();
        let reason = format!("{folder} has no generator; add one");
        return Ok(Hunt::Broken(
            None,
            Outcome::new(Verdict::HelperFailed, reason),
        ));
    }
    let (conclusion, survey) = stress::stress(&jury, solution, request, progress)?;
    Ok(match conclusion {
        Conclusion::Passed => Hunt::Passed {
            runs: survey.accepted.runs + survey.unchecked.runs,
            peak: survey.peak,
            too_hard_at: survey.refusals.first().and_then(|(trial, _)| trial.size()),
        },
        Conclusion::Broken(trial, judgement) => {
            Hunt::Broken(trial.as_ref().map(Trial::of), Outcome::of(*judgement))
        }
        Conclusion::Found(mut finding) => {
            if matches!(finding.judgement.reason, Reason::DebugPanic(..)) {
                finding.judgement.verdict = Verdict::Ran;
            }
            Hunt::Found(Finding {
                first_run: survey.failed_run.0,
                first_bytes: survey.failed_run.1,
                trial: Trial::of(&finding.trial),
                outcome: Outcome::of(finding.judgement),
                case: finding.case,
            })
        }
    })
}

/// The helpers that `problem` still needs before `stress` can check its answers.
pub fn missing_helpers(problem: &Problem) -> Result<Vec<Role>> {
    let missing = stress::missing_helpers(problem, &Helpers::own(problem)?);
    let roles = [
        Role::Generator,
        Role::Interactor,
        Role::Checker,
        Role::Reference,
    ];
    Ok(Vec::from_iter(
        roles
            .into_iter()
            .filter(|&role| missing.contains(&role.into())),
    ))
}

/// Writes the starter of a generator or a reference, unless one is there. Tells where it is.
pub fn offer_starter(problem: &Problem, role: Role) -> Result<PathBuf> {
    match role {
        Role::Checker => Ok(role.todo(problem)),
        _ => stress::offer_starter(problem, helpers::Role::from(role)),
    }
}
