//! Looks at outputs: whether the checker can reject one at all, and whether one was cut off.

use std::path::Path;

use super::Judged;
use crate::compare::Preview;
use crate::files;
use crate::helpers::Origin;
use crate::judge::{Answer, Evidence, Input, Jury, Unanswered, Verdict};
use crate::workspace::Case;

/// No problem's answer, whether it is read as numbers or as words.
const NONSENSE: &str = "-918273645 nonsense?! -918273645\n";

/// The case to try a checker on. One that takes its arguments the other way round accepts an
/// answer, so a case with one goes first.
pub fn smallest_with_answer<'a>(cases: impl Iterator<Item = &'a Case>) -> Option<&'a Case> {
    let size = |case: &Case| case.input.metadata().map_or(u64::MAX, |file| file.len());
    cases.min_by_key(|case| (case.expected.is_none(), size(case)))
}

/// Whether the user's checker accepts nonsense as the output for `input`.
pub fn checker_accepts_nonsense(jury: &Jury, input: &Input) -> bool {
    let probe = || {
        let checker = jury.checker().filter(|it| it.origin == Origin::User)?;
        let answer = input
            .known_answer()
            .unwrap_or(Answer::Missing(Unanswered::NoReference));
        let accepts = |output: &Path, answer: &Answer| {
            let judgement = jury.check(checker, &input.file, output, answer).ok()?;
            Some(judgement.verdict == Verdict::Accepted)
        };
        let scratch = jury.scratch().ok()?;
        if accepts(&scratch.write("nonsense", NONSENSE).ok()?, &answer)? {
            return Some(true);
        }
        // Many compare the optimum with the answer's, and then check the rest in the wrong file.
        let right = answer.file()?;
        let spoiled = scratch
            .write("spoiled", &spoil(&files::read_text(right).ok()?)?)
            .ok()?;
        Some(accepts(&spoiled, &answer)? && !accepts(right, &Answer::Given(spoiled))?)
    };
    probe() == Some(true)
}

/// `answer` with its first line, or else word, and then nonsense of the same shape.
fn spoil(answer: &str) -> Option<String> {
    let answer = answer.trim();
    let (start, rest) = answer.split_at(answer.find('\n').or(answer.find(' '))?);
    let has_numbers = rest.contains(|character: char| character.is_ascii_digit());
    let spoiled = rest.chars().map(|character| match character {
        '9' => '8',
        '0'..='8' => '9',
        _ if has_numbers || character.is_whitespace() => character,
        _ => '?',
    });
    Some(format!("{start}{}\n", String::from_iter(spoiled)))
}

/// Whether the output is empty, or the start of the answer.
pub(super) fn is_cut_off((case, judgement): Judged) -> bool {
    match &judgement.evidence {
        Evidence::Difference(difference) => difference.printed.is_at_end,
        // After a checker, the first lines are all that is left of the output.
        Evidence::Output(output) => {
            let Some((last, earlier)) = output.lines.split_last() else {
                return true;
            };
            let answer = case
                .expected
                .as_deref()
                .and_then(|path| Preview::of(path).ok());
            answer.is_some_and(|answer| {
                let mut lines = answer.lines.iter().map(|line| line.trim_ascii_end());
                earlier
                    .iter()
                    .all(|line| lines.next() == Some(line.trim_ascii_end()))
                    && lines
                        .next()
                        .is_some_and(|line| line.starts_with(last.trim_ascii_end()))
                    && output.size_bytes < answer.size_bytes
            })
        }
        Evidence::None | Evidence::Dialogue(_) => false,
    }
}
