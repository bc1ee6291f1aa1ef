//! The one path from an input to a verdict. `test`, `submit` and `stress` all take it.
//!
//! [`Judge::look`] validates the input, runs the solution and rules on its output. If that is a
//! failure, [`Judge::settle`] checks the helpers, and only then lets it stand.

use std::fs::File;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};

use super::checker::ruling;
use super::programs::OUTPUT_LIMIT_BYTES;
use super::references::Answer;
use super::turns::{alone, beside_others};
use super::{
    Broken, Evidence, Fault, Input, Judgement, Jury, Note, Program, Reason, RunError, Source,
    Unanswered, Variant, Verdict,
};
use crate::compare::Preview;
use crate::helpers::{Helper, Origin, Role};
use crate::parallel;
use crate::run::{self, Limits, Scratch, Stop};
use crate::workspace::{Case, Problem};

/// Assumed: the judge stops an output that is this much longer than twice the expected one.
const OUTPUT_SLACK_BYTES: u64 = 64 << 10;
/// The most memory that the cases of one problem may take together, by their limits.
const MEMORY_BUDGET_MB: u64 = 4096;

/// Two runs of a program differ in their memory by less than this.
const MEMORY_MARGIN_BYTES: u64 = 2 << 20;

/// A solution, with all that is needed to judge it. Threads may share it.
#[derive(Debug)]
pub struct Judge<'a> {
    pub(crate) jury: &'a Jury<'a>,
    pub(super) solution: &'a Program,
    limits: Limits,
    /// Whether a run had to be stopped for its time even with the machine to itself.
    is_slow_alone: AtomicBool,
}

/// A run of the solution whose output is yet to be ruled on.
struct Attempt {
    /// RAN, unless it ended badly or an interactor has ruled.
    judgement: Judgement,
    output: PathBuf,
    scratch: Scratch,
}

impl<'a> Judge<'a> {
    /// The limits that a solution of `problem` runs under.
    pub fn limits(problem: &Problem) -> Limits {
        Limits {
            time: problem.time_limit,
            idle: problem.time_limit + Duration::from_secs(1),
            memory_bytes: problem.memory_limit_mb << 20,
            output_bytes: OUTPUT_LIMIT_BYTES,
        }
    }

    /// Builds the user's checker and interactor, where the problem has them.
    pub(crate) fn new(jury: &'a Jury, solution: &'a Program) -> Result<Self> {
        let problem = &jury.problem;
        if jury.helpers.is_still_to_do(Role::Interactor, problem) {
            let note = Role::Interactor.todo(problem);
            bail!(
                "problem {} is interactive, and needs an interactor; see {}",
                problem.id,
                jury.builder.workspace.relative(&note).display()
            );
        }
        let rulers = [Role::Checker, Role::Interactor].map(|role| jury.helpers.first(role));
        for helper in rulers
            .into_iter()
            .flatten()
            .filter(|it| it.origin == Origin::User)
        {
            jury.helper(helper, Variant::Plain)?;
        }
        Ok(Self {
            jury,
            solution,
            limits: Self::limits(problem),
            is_slow_alone: AtomicBool::new(false),
        })
    }

    /// A judge of another build of the solution, which may take `time` and `memory_bytes`.
    pub(crate) fn of_build<'b>(
        &'b self,
        solution: &'b Program,
        time: Duration,
        memory_bytes: u64,
    ) -> Judge<'b> {
        Judge {
            jury: self.jury,
            solution,
            limits: Limits {
                time,
                idle: time + Duration::from_secs(1),
                memory_bytes,
                ..self.limits
            },
            is_slow_alone: AtomicBool::new(false),
        }
    }

    /// How many inputs to judge at once.
    pub(crate) fn workers(&self) -> usize {
        let fitting = (MEMORY_BUDGET_MB / self.jury.problem.memory_limit_mb) as usize;
        parallel::workers().min(fitting).max(1)
    }

    /// Both steps. A broken helper is the verdict FAIL.
    pub(crate) fn examine(&self, input: &Input, runs_beside_others: bool) -> Result<Judgement> {
        self.settle(input, self.look(input, runs_beside_others)?)
    }

    /// The first step, which may run for many inputs at once.
    pub(crate) fn look(&self, input: &Input, runs_beside_others: bool) -> Result<Judgement> {
        let work = || {
            // A stored input is the user's to choose, and a drawn one has passed the same rules.
            if !matches!(input.source, Source::Stored) && !input.is_drawn() {
                self.jury.admit(input)?;
            }
            // A case's answer is left until it is needed, since the reference may take long.
            if input.case.is_none()
                && let Answer::Missing(why) = self.jury.answer(input)?
                && input.is_drawn()
                && !matches!(why, Unanswered::NoReference | Unanswered::NoChecker)
            {
                bail!(input.blame(Fault::BeyondReferences(Some(why))));
            }
            self.judge(input, runs_beside_others)
        };
        Ok(Broken::separate(work())?.unwrap_or_else(Judgement::from))
    }

    /// The second step. What it concludes depends on the jury's witnesses, so it is taken in order.
    pub(crate) fn settle(&self, input: &Input, judgement: Judgement) -> Result<Judgement> {
        match judgement.blames_solution() {
            true => Ok(Broken::separate(self.confirm_failure(input, judgement))?
                .unwrap_or_else(Judgement::from)),
            false => Ok(judgement),
        }
    }

    fn confirm_failure(&self, input: &Input, mut judgement: Judgement) -> Result<Judgement> {
        let jury = self.jury;
        if input.is_drawn() {
            jury.admit(input)?;
        }
        jury.refuse_blank(input)?;
        if judgement.rests_on_answer()
            && let Some(first) = input.known_answer()
        {
            let confirmed = jury.confirm(input)?;
            if confirmed.file() != first.file() {
                judgement = self.judge(input, false)?;
            }
            if judgement.verdict == Verdict::PresentationError
                && matches!(judgement.reason, Reason::Differs(_))
                && jury.has_loose_blanks(input, &confirmed)?
            {
                (judgement.verdict, judgement.reason) = (Verdict::Accepted, Reason::None);
                (judgement.evidence, judgement.input) = (Evidence::None, None);
            }
        }
        self.pass_over_harmless_panic(&mut judgement);
        if !judgement.blames_solution() {
            return Ok(judgement);
        }
        let is_over_limit = matches!(judgement.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        if input.is_drawn() || (input.is_doubtful() && is_over_limit) {
            jury.require_within_limits(input, &judgement)?;
        }
        let is_unvalidated = matches!(input.source, Source::Stored);
        if is_unvalidated && !input.case.as_ref().is_some_and(Case::is_sample) {
            // The case's own answer has decided, so a validator that breaks changes no verdict.
            judgement.notes.extend(match jury.objection(input) {
                Ok(objection) => objection.map(Note::Illegal),
                Err(error) => Some(Note::Unvalidated(format!("{error:#}"))),
            });
        }
        Ok(judgement)
    }

    fn judge(&self, input: &Input, runs_beside_others: bool) -> Result<Judgement> {
        let Attempt {
            mut judgement,
            output,
            scratch,
        } = self.attempt_fairly(input, runs_beside_others)?;
        let (jury, output_bytes) = (self.jury, output.metadata()?.len());
        let needs_ruling = match judgement.verdict {
            Verdict::Ran => !jury.is_interactive(),
            verdict => verdict == Verdict::Accepted && jury.checker().is_some(),
        };
        if needs_ruling {
            let answer = jury.answer(input)?;
            let mut ruled = jury.rule(input, &output, &answer)?;
            if matches!(answer, Answer::Given(_))
                && ruled.blames_solution()
                && !jury.is_interactive()
                && jury.checker().is_some()
                && jury.rejects_expected(input)?
            {
                ruled.notes.push(Note::RejectsExpectedToo);
            }
            let reference = answer.reference().filter(|_| input.case.is_some());
            ruled.notes.extend(reference.cloned().map(Note::AnsweredBy));
            if jury.is_interactive() {
                ruled.evidence = judgement.evidence;
            }
            (ruled.usage, ruled.stderr) = (judgement.usage, judgement.stderr);
            judgement = ruled;
        }
        scratch.close()?;
        judgement.bytes = (input.bytes, output_bytes);
        if judgement.verdict == Verdict::Ran && input.case.as_ref().is_none_or(Case::is_from_stress)
        {
            self.look_for_overflow(input, &mut judgement)?;
        }
        Ok(match judgement.verdict.is_pass() {
            true => judgement,
            false => judgement.with_input(&input.file)?,
        })
    }

    /// How a run on `input` ends, with no ruling on its output.
    pub(crate) fn run(&self, input: &Input) -> Result<Judgement> {
        Ok(self.attempt_fairly(input, false)?.judgement)
    }

    /// Whether the failure in `judgement` is well past any limit, and so would happen every time.
    pub(crate) fn is_clear(&self, input: &Input, judgement: &Judgement) -> Result<bool> {
        let Reason::Ended(error) = &judgement.reason else {
            return Ok(true);
        };
        let Limits {
            time, memory_bytes, ..
        } = self.limits;
        let roomier = self.of_build(self.solution, time, memory_bytes + MEMORY_MARGIN_BYTES);
        Ok(match error {
            RunError::OverTime { was_stopped, .. } => *was_stopped,
            RunError::OverMemory { .. } | RunError::StackOverflow => {
                roomier.run(input)?.blames_solution()
            }
            _ => true,
        })
    }

    /// Programs that run side by side slow each other down, so if the solution times out and
    /// `runs_beside_others`, it gets a second try alone.
    fn attempt_fairly(&self, input: &Input, runs_beside_others: bool) -> Result<Attempt> {
        let interactor = self.jury.helpers.first(Role::Interactor);
        let program = interactor
            .map(|it| self.jury.helper(it, Variant::Plain))
            .transpose()?;
        let attempt = || match interactor.zip(program.as_deref()) {
            Some(interactor) => self.with_interactor(input, interactor),
            None => self.without_interactor(input),
        };
        let first = beside_others(attempt)?;
        let may_be_unfair = |judgement: &Judgement| match judgement.stopped {
            Some(Stop::Time) => !self.is_slow_alone.load(Ordering::Relaxed),
            stopped => stopped.is_none(),
        };
        let is_late = first.judgement.verdict == Verdict::TimeLimit;
        if !(is_late && runs_beside_others && may_be_unfair(&first.judgement)) {
            return Ok(first);
        }
        alone(|| {
            if !may_be_unfair(&first.judgement) {
                return Ok(first);
            }
            let second = attempt()?;
            let was_stopped = second.judgement.stopped == Some(Stop::Time);
            self.is_slow_alone.fetch_or(was_stopped, Ordering::Relaxed);
            Ok(second)
        })
    }

    fn without_interactor(&self, input: &Input) -> Result<Attempt> {
        let (mut limits, scratch) = (self.limits, self.jury.scratch()?);
        if let Some(expected) = input.known_answer().as_ref().and_then(Answer::file) {
            let ample = 2 * expected.metadata()?.len() + OUTPUT_SLACK_BYTES;
            let may_differ = self.jury.checker().is_some() || self.jury.problem.tolerance.is_some();
            limits.output_bytes = ample.max(if may_differ { OUTPUT_LIMIT_BYTES } else { 0 });
        }
        let (copy, output) = (
            scratch.copy(&input.file, "baek-input")?,
            scratch.join("baek-output"),
        );
        let mut run = run::with_files(
            self.solution.command(scratch.path()),
            Some(&copy),
            &output,
            limits,
        )?;
        run.stderr = self.solution.relocate(&run.stderr);
        let mut judgement = Judgement::of_run_error(RunError::of(&run, limits)).with_run(run);
        judgement.evidence = Evidence::Output(Preview::of(&output).unwrap_or_default());
        Ok(Attempt {
            judgement,
            output,
            scratch,
        })
    }

    fn with_interactor(
        &self,
        input: &Input,
        (interactor, program): (&Helper, &Program),
    ) -> Result<Attempt> {
        let (scratch, interactor_limits) = (self.jury.scratch()?, self.jury.helper_limits());
        let (output, answer) = (scratch.join("baek-output"), input.known_answer());
        File::create(&output)?;
        let mut command = program.command(scratch.path());
        command
            .arg(scratch.copy(&input.file, "baek-input")?)
            .arg(&output);
        if let Some(expected) = answer.as_ref().and_then(Answer::file) {
            command.arg(scratch.copy(expected, "baek-answer")?);
        }
        let solution = self.solution.command(scratch.path());
        let mut dialogue = run::converse((solution, self.limits), (command, interactor_limits))?;
        dialogue.solution.stderr = self.solution.relocate(&dialogue.solution.stderr);
        dialogue.interactor.stderr = program.relocate(&dialogue.interactor.stderr);

        let ruled = ruling(interactor, &dialogue.interactor, interactor_limits);
        let mut judgement = match (RunError::of(&dialogue.solution, self.limits), answer) {
            (error @ Some(_), _)
                if ruled.verdict == Verdict::Accepted || dialogue.solution_broke_off =>
            {
                Judgement::of_run_error(error)
            }
            // The interactor may have missed its ANSWER.
            (_, Some(Answer::Missing(why)))
                if ruled.verdict == Verdict::HelperFailed
                    && !matches!(why, Unanswered::NoReference) =>
            {
                Judgement::new(Verdict::Ran, Reason::Unchecked(why))
            }
            _ => ruled,
        };
        judgement.evidence = Evidence::Dialogue(dialogue.lines);
        let judgement = judgement.with_run(dialogue.solution);
        Ok(Attempt {
            judgement,
            output,
            scratch,
        })
    }
}
