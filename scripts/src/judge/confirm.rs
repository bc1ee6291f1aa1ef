//! The checks on an answer before it may blame the solution, or be saved.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, bail};

use super::references::{Answer, Solved};
use super::{
    Broken, FailedRun, Fault, Input, Judgement, Jury, PanicCause, Reason, RunError, Unanswered,
    Variant, Verdict, Wanted,
};
use crate::helpers::{Helper, Language, Origin, Role};
use crate::parallel::lock;
use crate::{compare, files};

/// A solution that is not this many times as slow as the reference times out only by chance.
const CLEARLY_SLOWER: f64 = 1.5;

impl Jury<'_> {
    /// The answer of `input`, from a reference that does not overflow on it. Fails with a
    /// [`Broken`] if the checker rejects that answer, or another reference disagrees with it.
    pub fn confirm(&self, input: &Input) -> Result<Answer> {
        let answer = self.answer(input)?;
        let is_users = matches!(answer, Answer::Given(_)) && !input.is_doubtful();
        if is_users || answer.file().is_none() {
            return Ok(answer);
        }
        let checked = answer
            .reference()
            .map(|it| Wanted::Helper(it, Variant::Checked));
        let all = self.helpers.of(Role::Reference);
        let plain = all.map(|reference| Wanted::Helper(reference, Variant::Plain));
        self.prepare(&Vec::from_iter(checked.into_iter().chain(plain)));

        let answer = match answer {
            Answer::Given(_) => answer,
            _ => self.first_answer(input, |reference| self.doubt(reference, input))?,
        };
        *lock(&input.answer) = Some(answer.clone());
        if answer.file().is_some() && !self.is_interactive() {
            self.check_reference(input, &answer)?;
            self.ask_the_others(input, &answer)?;
        }
        Ok(answer)
    }

    fn ask_the_others(&self, input: &Input, answer: &Answer) -> Result<()> {
        for other in self.references(input) {
            let other = other?;
            if answer.reference() == Some(other) {
                continue;
            }
            let solved = match self.solve(other, input)? {
                Ok(solved) => solved,
                Err(failed) => {
                    lock(&input.refusals).push(Unanswered::Failed(other.clone(), failed));
                    continue;
                }
            };
            let judgement = self.rule(input, &solved.file, answer)?;
            let is_layout = matches!(judgement.reason, Reason::Differs(compare::Fault::Blanks));
            let agrees = judgement.verdict == Verdict::Accepted || is_layout;
            if !agrees && self.doubt(other, input)?.is_none() {
                let fault = Fault::Disagrees(other.clone());
                let broken = match answer.reference() {
                    Some(first) => Broken::new(first, fault),
                    None => input.blame(fault),
                };
                bail!(
                    broken
                        .shared_with(other)
                        .showing(judgement.with_input(&input.file)?)
                );
            }
        }
        Ok(())
    }

    /// Why the answer of `reference` to `input` may be wrong, although the run ended well.
    fn doubt(&self, reference: &Helper, input: &Input) -> Result<Option<Unanswered>> {
        if reference.language == Language::Python {
            return Ok(None);
        } else if shifts_into_the_sign(reference, input) {
            return Ok(Some(Unanswered::MayWrap(reference.clone())));
        }
        // With no checked build, or one that is too slow, there is nothing to go by.
        let stop = |input: &Input| {
            let failed = self
                .solve_as(reference, Variant::Checked, input)
                .ok()?
                .err()?;
            let is_check = matches!(failed.error, RunError::Panicked(_) | RunError::Crash(_));
            (is_check && !failed.is_exhausted()).then_some(failed)
        };
        let Some(failed) = stop(input) else {
            return Ok(None);
        };
        let place = |failed: &FailedRun| failed.panic().and_then(|it| it.place.clone());
        // A check in C++ does not tell where it was, so only a stored answer can excuse it.
        let stops_there = |other: &Input| {
            (failed.panic().is_some() || other.given.is_some())
                && stop(other).is_some_and(|it| place(&it) == place(&failed))
        };
        let passes = |other: &Input| {
            let judge = || {
                self.rule(
                    other,
                    &self.solve(reference, other).ok()?.ok()?.file,
                    &other.known_answer()?,
                )
                .ok()
            };
            judge().is_some_and(|judgement| judgement.verdict == Verdict::Accepted)
        };
        let wrap = (reference.to_string(), place(&failed));
        let is_on_purpose =
            !is_shift(reference, &failed) && self.wraps_on_purpose(wrap, stops_there, passes);
        Ok((!is_on_purpose).then(|| Unanswered::Overflows(reference.clone(), failed)))
    }

    /// Whether `input` is too large for a reference that tries all `1 << n` subsets.
    pub(super) fn has_too_few_bits(&self, reference: &Helper, input: &Input) -> Result<bool> {
        Ok(match self.doubt(reference, input)? {
            Some(Unanswered::Overflows(_, failed)) => is_shift(reference, &failed),
            doubt => doubt.is_some(),
        })
    }

    /// Fails with a [`Broken`] unless a reference solves `input` within the problem's limits,
    /// where the solution got `judgement`. With no reference, there is nothing to tell by.
    pub(super) fn require_within_limits(&self, input: &Input, judgement: &Judgement) -> Result<()> {
        let is_within = |solved: &Solved| {
            let (time, memory_bytes) = solved.reference.language.allowance(self.problem.stated);
            let is_as_slow = judgement.verdict == Verdict::TimeLimit
                && judgement.stopped.is_none()
                && solved.cpu.mul_f64(CLEARLY_SLOWER) > judgement.usage.cpu;
            solved.cpu <= time && solved.memory_bytes <= memory_bytes && !is_as_slow
        };
        let mut has_reference = !input.skipped.is_empty();
        for reference in self.references(input) {
            let reference = reference?;
            has_reference = true;
            let solved = self.solve(reference, input)?;
            if solved.as_ref().is_ok_and(is_within) && self.doubt(reference, input)?.is_none() {
                return Ok(());
            }
        }
        match has_reference {
            true => bail!(input.blame(Fault::BeyondReferences(input.refusals().pop()))),
            false => Ok(()),
        }
    }

    /// Whether the blanks of `answer` are only those of one reference, so that they prove no PE.
    pub(super) fn has_loose_blanks(&self, input: &Input, answer: &Answer) -> Result<bool> {
        let is_given = matches!(answer, Answer::Given(_));
        if input
            .case
            .as_ref()
            .is_some_and(|case| is_given && case.is_sample())
        {
            return Ok(false);
        }
        // A case may have been saved with a reference's output.
        for reference in self.helpers.of(Role::Reference) {
            if !input.skipped.contains(reference)
                && let Ok(trust) = Broken::separate(self.trust(reference))?
                && let Ok(solved) = self.solve(reference, input)?
            {
                let is_loose = match self.rule(input, &solved.file, answer)?.verdict {
                    Verdict::Accepted => trust.has_loose_blanks,
                    verdict => verdict == Verdict::PresentationError && !is_given,
                };
                if is_loose {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Whether the checked build of `reference` may have `failed` at a shift that is too far.
fn is_shift(reference: &Helper, failed: &FailedRun) -> bool {
    let of_panic = failed.panic().map(|panic| panic.cause == PanicCause::Shift);
    of_panic.unwrap_or_else(|| shifts_one(reference))
}

/// Whether a reference of the user's has `1 << n`, for an `n` that is no number.
fn shifts_one(reference: &Helper) -> bool {
    let source = files::read_text(&reference.source).unwrap_or_default();
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let has_shift = |statement: &str| {
        statement.match_indices("<<").any(|(at, _)| {
            let (left, right) = (statement[..at].trim_end(), statement[at + 2..].trim_start());
            let one = left.rsplit(|it| !is_word(it)).next().unwrap_or_default();
            let suffix = one.strip_prefix('1').map(str::to_lowercase);
            // In `cout << 1 << endl`, it is printed. A shift there needs brackets.
            let is_printed = ["cout", "cerr"].iter().any(|it| left.contains(it))
                && !left[..left.len() - one.len()].trim_end().ends_with('(');
            suffix.is_some_and(|it| ["", "ll", "i32", "_i32", "i64", "_i64"].contains(&it.as_str()))
                && !right.starts_with(|it: char| it.is_ascii_digit())
                && !is_printed
        })
    };
    reference.origin == Origin::User && source.split(';').any(has_shift)
}

/// Whether `1 << n` may be negative for `input`, whose first line has an `n` or a word of that
/// length. No build panics at that, and a loop up to it does nothing.
fn shifts_into_the_sign(reference: &Helper, input: &Input) -> bool {
    let mut line = String::new();
    let _ = File::open(&input.file).map(|file| BufReader::new(file.take(256)).read_line(&mut line));
    let is_sign_bit = |word: &str| [31, 63].contains(&word.parse().unwrap_or(word.len()));
    line.split_whitespace().any(is_sign_bit) && shifts_one(reference)
}
