//! Gets answers from the references, each of which first has to pass the stored cases.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::{
    Broken, FailedRun, Fault, Input, Judgement, Jury, RunError, Unanswered, Variant, Verdict,
};
use crate::cache::digest;
use crate::compare::{Author, tidy};
use crate::helpers::{Helper, Origin, Role};
use crate::inputs::{Inputs, remembered};
use crate::parallel::lock;
use crate::run::Limits;

/// After it has timed out on this many stored cases, a reference is not tried on larger ones.
const MOST_TIMEOUTS: usize = 2;

#[derive(Debug, Clone)]
pub enum Answer {
    /// It came with the input.
    Given(PathBuf),
    Solved(Solved),
    Missing(Unanswered),
}

impl Answer {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Given(file) | Self::Solved(Solved { file, .. }) => Some(file),
            Self::Missing(_) => None,
        }
    }

    pub fn reference(&self) -> Option<&Helper> {
        match self {
            Self::Solved(solved) => Some(&solved.reference),
            _ => None,
        }
    }
}

/// A run of a reference that ended well.
#[derive(Debug, Clone)]
pub struct Solved {
    pub reference: Helper,
    pub file: PathBuf,
    pub cpu: Duration,
    pub memory_bytes: u64,
}

/// What the stored cases showed of a reference that passes them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trust {
    /// Whether its blanks may differ from those of the judge's answers.
    pub has_loose_blanks: bool,
}

impl Jury<'_> {
    /// The answer of `input`: its own, or that of the first reference that can solve it. Before
    /// the solution is blamed by it, or it is saved, it has to be [confirmed](Self::confirm).
    pub fn answer(&self, input: &Input) -> Result<Answer> {
        if let Some(known) = input.known_answer() {
            return Ok(known);
        }
        let answer = self.first_answer(input, |_| Ok(None))?;
        Ok(lock(&input.answer).insert(answer).clone())
    }

    /// The first answer from a reference that there is no `doubt` about.
    pub(super) fn first_answer(
        &self,
        input: &Input,
        doubt: impl Fn(&Helper) -> Result<Option<Unanswered>>,
    ) -> Result<Answer> {
        let is_interactive_case = input.case.is_some() && self.is_interactive();
        if self.helpers.lacks_checker(&self.problem) {
            return Ok(Answer::Missing(Unanswered::NoChecker));
        } else if is_interactive_case || self.helpers.first(Role::Reference).is_none() {
            return Ok(Answer::Missing(Unanswered::NoReference));
        } else if input.case.is_some()
            && let Some(objection) = self.objection(input)?
        {
            return Ok(Answer::Missing(Unanswered::Illegal(objection)));
        }
        let mut first_refusal = None;
        for reference in self.references(input) {
            let reference = reference?;
            let refusal = match self.solve(reference, input)? {
                Ok(solved) => match doubt(reference)? {
                    None => return Ok(Answer::Solved(solved)),
                    Some(doubt) => doubt,
                },
                Err(failed) if is_bug(reference, input, &failed) => {
                    let shown = Judgement::of_run_error(None).with_input(&input.file)?;
                    bail!(Broken::new(reference, Fault::Ended(failed)).showing(shown));
                }
                Err(failed) => Unanswered::Failed(reference.clone(), failed),
            };
            lock(&input.refusals).push(refusal.clone());
            first_refusal.get_or_insert(refusal);
        }
        Ok(Answer::Missing(first_refusal.unwrap_or(
            match input.skipped[..] {
                [] => Unanswered::NoReference,
                _ => Unanswered::NotAsked,
            },
        )))
    }

    /// Tries the validator and the user's own references now, and not when they are first needed.
    pub fn try_helpers(&self) -> Result<()> {
        self.validator()?;
        let is_asked =
            |it: &&Helper| it.origin == Origin::User && !self.helpers.lacks_checker(&self.problem);
        let mut own = self.helpers.of(Role::Reference).filter(is_asked);
        own.try_for_each(|reference| self.unless_left_out(self.trust(reference)).map(drop))
    }

    /// Whether there is a reference that has not been left out.
    pub fn has_working_reference(&self) -> bool {
        let left_out = self.left_out();
        let mut references = self.helpers.of(Role::Reference);
        references.any(|it| {
            left_out
                .iter()
                .all(|broken| broken.culprit != it.to_string())
        })
    }

    pub fn is_interactive(&self) -> bool {
        self.helpers.first(Role::Interactor).is_some()
    }

    /// The references to ask about `input`. Each is built and tried only when its turn comes.
    pub(super) fn references(&self, input: &Input) -> impl Iterator<Item = Result<&Helper>> {
        let all = self.helpers.of(Role::Reference);
        all.filter(|reference| !input.skipped.contains(reference))
            .filter_map(|reference| {
                let trusted = self.trust(reference).map(|_| reference);
                self.unless_left_out(trusted).transpose()
            })
    }

    /// Fails with a [`Broken`] unless `reference` passes the stored cases that it can finish.
    pub(super) fn trust(&self, reference: &Helper) -> Result<Trust> {
        let try_it = || Broken::separate(self.try_on_examples(reference));
        Ok(self.trusted.get(reference.source.clone(), try_it)??)
    }

    fn try_on_examples(&self, reference: &Helper) -> Result<Trust> {
        self.helper(reference, Variant::Plain)?;
        let mut trust = Trust {
            has_loose_blanks: reference.origin == Origin::Corpus,
        };
        let mut examples = self.examples();
        let can_compare = !self.is_interactive() && !self.helpers.lacks_checker(&self.problem);
        examples.retain(|(case, _)| can_compare && case.expected.is_some());
        let mut timeouts = 0;
        for (index, example @ (case, _)) in examples.iter().enumerate() {
            if timeouts >= MOST_TIMEOUTS && !case.is_sample() {
                break;
            }
            let input = self.example(example)?;
            let judgement = match self.solve(reference, &input)? {
                Ok(solved) => self.rule(&input, &solved.file, &self.answer(&input)?)?,
                // A later case may be larger than a brute force allows for.
                Err(failed) if failed.is_exhausted() || (index > 0 && !case.is_sample()) => {
                    timeouts += usize::from(matches!(failed.error, RunError::OverTime { .. }));
                    continue;
                }
                Err(failed) => Judgement::of_run_error(Some(failed.error)),
            };
            if judgement.verdict == Verdict::PresentationError && self.checker().is_none() {
                trust.has_loose_blanks = true;
            } else if judgement.verdict != Verdict::Accepted
                && self.objection(&input)?.is_none()
                && !self.has_too_few_bits(reference, &input)?
            {
                let judgement = judgement.with_input(&input.file)?;
                bail!(self.blame_for_case(reference, (case, &input), judgement)?);
            }
        }
        Ok(trust)
    }

    /// What `reference` prints for `input`.
    pub(super) fn solve(
        &self,
        reference: &Helper,
        input: &Input,
    ) -> Result<Result<Solved, FailedRun>> {
        self.solve_as(reference, Variant::Plain, input)
    }

    /// It runs once for each input. For a case, that holds until the program or the case changes.
    pub(super) fn solve_as(
        &self,
        reference: &Helper,
        variant: Variant,
        input: &Input,
    ) -> Result<Result<Solved, FailedRun>> {
        input.runs.get((reference.source.clone(), variant), || {
            let (program, limits) = (self.helper(reference, variant)?, self.limits_on(input));
            let name = digest::key(&(&reference.source, variant, input.cache_name()));
            let run = |target: &Path| -> Result<Result<(Duration, u64), FailedRun>> {
                let scratch = self.scratch()?;
                let (copy, printed) = (
                    scratch.copy(&input.file, "baek-input")?,
                    scratch.join("baek-output"),
                );
                let run = program.run(
                    program.command(scratch.path()),
                    Some(&copy),
                    &printed,
                    limits,
                )?;
                scratch.ensure_room()?;
                if let Some(failed) = FailedRun::of(&run, limits) {
                    return Ok(Err(failed));
                }
                fs::create_dir_all(target.parent().unwrap_or(target))?;
                fs::rename(
                    tidy(&printed, Author::Person, scratch.join("baek-clean"))?,
                    target,
                )?;
                Ok(Ok((run.usage.cpu, run.usage.memory_bytes())))
            };
            let (file, usage);
            if input.cache_name().is_some() {
                let folder = self.builder.workspace.cache_dir().join("answers");
                let memo = folder.join(self.problem.id.to_string()).join(name);
                let job = (
                    &program.identity,
                    digest::of_file(&input.file)?,
                    limits.time,
                    limits.memory_bytes,
                );
                file = memo.with_extension("out");
                usage = remembered(&memo, &job, &mut Inputs::default(), |inputs| {
                    run(&file).inspect(|_| inputs.watch_stamp(&file))
                })?;
            } else {
                file = input.scratch.join(&name);
                usage = run(&file)?;
            }
            Ok(usage.map(|(cpu, memory_bytes)| Solved {
                reference: reference.clone(),
                file,
                cpu,
                memory_bytes,
            }))
        })
    }

    fn limits_on(&self, input: &Input) -> Limits {
        let limits = self.helper_limits();
        let is_worth_waiting = self.is_patient || input.size() == Some(1);
        match is_worth_waiting && input.given.is_none() && !input.is_drawn() {
            true => limits,
            false => Limits {
                time: self.short_time(),
                ..limits
            },
        }
    }
}

/// Whether a reference that `failed` is broken, rather than too weak for an input of this size.
fn is_bug(reference: &Helper, input: &Input, failed: &FailedRun) -> bool {
    reference.origin == Origin::User
        && input.is_tiny()
        && (input.size() == Some(1) || !failed.is_exhausted())
}
