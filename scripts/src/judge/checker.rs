//! Rules on an output: by the checker, in its own convention, or else by comparing.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::references::Answer;
use super::{
    Broken, Evidence, FailedRun, Fault, Input, Judgement, Jury, Note, Reason, Unanswered, Variant,
    Verdict,
};
use crate::compare::{Author, Preview, explain, tidy, without_last_blanks};
use crate::helpers::{Helper, Origin, Role};
use crate::platform::Exit;
use crate::run::{Limits, Run};
use crate::workspace::{Case, CheckerStyle};

/// The exit code of testlib's `quitp`.
const PARTIAL_POINTS: i32 = 7;
/// The exit code of a `testkit` checker at its first read from an answer that is not there.
const NEEDS_ANSWER: i32 = 75;

impl Jury<'_> {
    pub fn checker(&self) -> Option<&Helper> {
        self.helpers.first(Role::Checker)
    }

    /// The verdict on `output`. It is FAIL if the checker breaks.
    pub(super) fn rule(&self, input: &Input, output: &Path, answer: &Answer) -> Result<Judgement> {
        let mut judgement = match (answer, answer.file(), self.checker()) {
            (Answer::Missing(why), ..) => self.check_without_answer(input, output, why)?,
            (_, Some(expected), None) => self.compare(expected, output)?,
            (_, expected, Some(checker)) => {
                let compared = expected.filter(|_| checker.origin == Origin::Corpus);
                match compared.map(|it| self.compare(it, output)).transpose()? {
                    // So the usual case does not wait for the checker to compile.
                    Some(same) if same.verdict == Verdict::Accepted => same,
                    _ => self.check(checker, &input.file, output, answer)?,
                }
            }
            (_, None, None) => unreachable!("only a missing answer has no file"),
        };
        if judgement.verdict != Verdict::Accepted && matches!(judgement.evidence, Evidence::None) {
            judgement.evidence = Evidence::Output(Preview::of(output).unwrap_or_default());
        }
        Ok(judgement)
    }

    fn compare(&self, expected: &Path, output: &Path) -> Result<Judgement> {
        let difference = File::open(expected)
            .and_then(|expected| explain(expected, File::open(output)?, self.problem.tolerance))
            .with_context(|| format!("cannot compare the output with {}", expected.display()))?;
        let Some((difference, fault)) = difference else {
            return Ok(Judgement::new(Verdict::Accepted, Reason::None));
        };
        let verdict = match difference.is_layout_only {
            true => Verdict::PresentationError,
            false => Verdict::WrongAnswer,
        };
        let both = [Preview::of(expected)?, Preview::of(output)?];
        Ok(Judgement {
            evidence: Evidence::Difference(Box::new(difference)),
            short_outputs: both.iter().all(|it| !it.has_more).then_some(both),
            ..Judgement::new(verdict, Reason::Differs(fault))
        })
    }

    /// A checker may count on the answer, unless the user has written no reference to give one.
    /// One on `testkit` tells when it needs it.
    fn check_without_answer(
        &self,
        input: &Input,
        output: &Path,
        why: &Unanswered,
    ) -> Result<Judgement> {
        let is_expected = matches!(why, Unanswered::NoReference);
        match self.checker().filter(|it| it.origin == Origin::User) {
            Some(checker) if is_expected || self.uses_testkit(checker)? => {
                let answer = Answer::Missing(why.clone());
                let mut judgement = self.check(checker, &input.file, output, &answer)?;
                if !judgement.verdict.is_pass() {
                    judgement.notes.push(Note::EmptyAnswer);
                }
                Ok(judgement)
            }
            _ => Ok(Judgement::new(Verdict::Ran, Reason::Unchecked(why.clone()))),
        }
    }

    /// Runs `checker` in a folder of its own, on copies, so that whatever it writes changes no case.
    pub fn check(
        &self,
        checker: &Helper,
        input: &Path,
        output: &Path,
        answer: &Answer,
    ) -> Result<Judgement> {
        let (program, limits) = (self.helper(checker, Variant::Plain)?, self.helper_limits());
        let scratch = self.scratch()?;
        let copy = |file: &Path, name: &str| match checker.origin {
            Origin::User => scratch.copy(file, name),
            Origin::Corpus => trimmed(file, scratch.join(name)),
        };
        let input = scratch.copy(input, "baek-input")?;
        let output = copy(
            &tidy(output, Author::Program, scratch.join("baek-clean"))?,
            "baek-output",
        )?;
        let expected = match answer.file() {
            Some(file) => copy(file, "baek-answer")?,
            None => scratch.write("baek-answer", "")?,
        };
        let (style, mut command) = (
            self.checker_style(checker)?,
            program.command(scratch.path()),
        );
        command.args(match style {
            CheckerStyle::Testlib => [input, output, expected],
            CheckerStyle::Boj => [input, expected, output],
        });
        if matches!(answer, Answer::Missing(why) if !matches!(why, Unanswered::NoReference)) {
            command.env("BAEK_ANSWER_IS_UNKNOWN", "1");
        }
        let stdout = scratch.join("baek-checker-output");
        let mut run = program.run(command, None, &stdout, limits)?;
        if run.stderr.is_empty() && !run.succeeded() && stdout.metadata()?.len() < 1 << 16 {
            run.stderr = String::from_utf8_lossy(&fs::read(&stdout)?).into_owned();
        }
        scratch.close()?;

        Ok(match answer {
            Answer::Missing(why)
                if run.code() == Some(NEEDS_ANSWER) && self.uses_testkit(checker)? =>
            {
                Judgement::new(Verdict::Ran, Reason::ValidSoFar(why.clone()))
            }
            _ if style == CheckerStyle::Boj
                && run.stopped.is_none()
                && run.exit != Exit::Code(0) =>
            {
                let (helper, said) = (checker.clone(), run.stderr.trim().to_owned());
                let reason = Reason::RejectedByExit {
                    helper,
                    exit: run.exit,
                    said,
                };
                Judgement::new(Verdict::WrongAnswer, reason)
            }
            _ => ruling(checker, &run, limits),
        })
    }

    /// The corpus's checkers and `testkit::check` know one order of the files, whatever the setting.
    fn checker_style(&self, checker: &Helper) -> Result<CheckerStyle> {
        let style = self.problem.checker_style()?;
        let is_testlibs = style == CheckerStyle::Testlib
            || checker.origin == Origin::Corpus
            || self.uses_testkit(checker)?;
        Ok(if is_testlibs {
            CheckerStyle::Testlib
        } else {
            style
        })
    }

    /// The checker, and what it says of `answer` as the output, if it does not accept that.
    fn rejection_of(&self, input: &Input, answer: &Answer) -> Result<Option<(&Helper, Judgement)>> {
        let Some((checker, file)) = self.checker().zip(answer.file()) else {
            return Ok(None);
        };
        let mut judgement = self.check(checker, &input.file, file, answer)?;
        judgement.evidence = Evidence::Output(Preview::of(file)?);
        let judgement = judgement.with_input(&input.file)?;
        Ok((judgement.verdict != Verdict::Accepted).then_some((checker, judgement)))
    }

    /// Fails with a [`Broken`] if the checker rejects a reference's `answer`.
    pub(super) fn check_reference(&self, input: &Input, answer: &Answer) -> Result<()> {
        if let Some(reference) = answer.reference()
            && let Some((checker, judgement)) = self.rejection_of(input, answer)?
        {
            let broken = Broken::new(checker, Fault::RejectsReference(reference.clone()));
            bail!(broken.shared_with(reference).showing(judgement));
        }
        Ok(())
    }

    /// Whether the checker rejects the expected output that came with `input`.
    ///
    /// That file may hold only what the checker needs, such as the optimum. But the error is a
    /// [`Broken`] if it is a sample's, or the checker rejects a reference's output too.
    pub(super) fn rejects_expected(&self, input: &Input) -> Result<bool> {
        let answer = self.answer(input)?;
        let Some((checker, judgement)) = self.rejection_of(input, &answer)? else {
            return Ok(false);
        };
        let name = input.case.as_ref().map(|case| case.name.clone());
        if input.case.as_ref().is_none_or(Case::is_sample) {
            let fault = Fault::RejectsExpected(name.unwrap_or("the corpus's input".into()));
            bail!(Broken::new(checker, fault).showing(judgement));
        }
        self.references(input).try_for_each(|it| it.map(drop))?;
        Ok(true)
    }

    /// Who is at fault, where `reference` got `judgement` on a stored case.
    pub(super) fn blame_for_case(
        &self,
        reference: &Helper,
        (case, input): (&Case, &Input),
        judgement: Judgement,
    ) -> Result<Broken> {
        let is_ruling = !matches!(judgement.reason, Reason::Ended(_));
        let broken = match self.rejection_of(input, &self.answer(input)?)? {
            Some((checker, _)) if is_ruling => {
                Broken::new(checker, Fault::RejectsReference(reference.clone()))
                    .shared_with(reference)
            }
            _ => Broken::new(reference, Fault::FailsCase(case.name.clone())),
        };
        Ok(broken.showing(judgement))
    }
}

/// The verdict that a checker or an interactor gave, by testlib's exit codes.
pub(super) fn ruling(helper: &Helper, run: &Run, limits: Limits) -> Judgement {
    let said = run.stderr.trim().to_owned();
    // `_pc(N)` exits with N, whatever else that code means, so only testlib's words tell.
    let is_partial = said
        .lines()
        .any(|line| line.starts_with("partially correct ("));
    let verdict = match (run.code(), FailedRun::of(run, limits)) {
        (Some(code), _) if is_partial || code == PARTIAL_POINTS => {
            return Judgement::new(Verdict::WrongAnswer, Reason::PartialPoints { said });
        }
        (_, None) => Verdict::Accepted,
        (Some(1), _) => Verdict::WrongAnswer,
        (Some(2), _) => Verdict::PresentationError,
        (_, Some(failed)) if helper.role == Role::Checker && failed.is_failed_assert() => {
            return Broken::new(helper, Fault::EndedAtAssert(failed)).into();
        }
        (_, Some(failed)) => return Broken::new(helper, Fault::Ended(failed)).into(),
    };
    let helper = helper.clone();
    Judgement::new(verdict, Reason::Ruled { helper, said })
}

/// Copies `file` as testcase.ac gives it to a checker: with no blanks at the ends of lines, and no
/// last line break. Some of the corpus's checkers reject either.
fn trimmed(file: &Path, target: PathBuf) -> Result<PathBuf> {
    without_last_blanks(file, &target)?;
    let copy = File::options().write(true).open(&target)?;
    copy.set_len(copy.metadata()?.len().saturating_sub(1))?;
    Ok(target)
}
