//! The reasons for verdicts, in words.

use std::fmt;

use super::text::first_line;
use crate::compare::{self, Difference};
use crate::draw::Undrawable;
use crate::judge::{
    Broken, Evidence, FailedRun, Fault, Judgement, Note, Objection, Reason, RunError, Unanswered,
    Verdict,
};
use crate::platform::Exit;

/// The cause of the verdict, where the evidence does not say it all. It may quote a program.
pub fn reason_in_words(judgement: &Judgement) -> String {
    let mut words = match (&judgement.reason, &judgement.evidence) {
        (Reason::Ended(idle @ RunError::Idle { .. }), Evidence::Dialogue(_)) => {
            format!("{idle}; is every line flushed before the reply is read?")
        }
        (Reason::Ended(error), _) => error.to_string(),
        (Reason::DebugPanic(panic, _), _) => format!("with --debug, it {}", panic.words),
        (Reason::Differs(fault), Evidence::Difference(at)) => difference_in_words(*fault, at),
        (Reason::None | Reason::Differs(_), _) => String::new(),
        (Reason::Ruled { helper, said }, _) if said.is_empty() => {
            format!("{helper} gave no reason")
        }
        (Reason::Ruled { said, .. }, _) => said.clone(),
        (Reason::PartialPoints { said }, _) => format!("partial points are not AC: {said}"),
        (Reason::RejectedByExit { helper, exit, said }, _) => match exit {
            Exit::Code(code) => format!("{helper} rejected it, with exit code {code}\n{said}"),
            Exit::Crash(cause) => format!("{helper} rejected it, with {cause}\n{said}"),
        },
        (Reason::Unchecked(why), _) => why.to_string(),
        (Reason::ValidSoFar(Unanswered::NoReference), _) => {
            "there is no expected output, which the checker needs to finish".to_owned()
        }
        (Reason::ValidSoFar(why), _) => {
            format!("the checker needs the answer to finish, and {why}")
        }
        (Reason::Broken(broken), _) => broken.to_string(),
    };
    for note in &judgement.notes {
        words = format!("{}\n({note})", words.trim_end());
    }
    words.trim_end().to_owned()
}

pub fn difference_in_words(fault: compare::Fault, at: &Difference) -> String {
    use compare::Fault::*;
    let place = format!("line {}, column {}", at.printed.line, at.printed.column);
    let elsewhere = match at.expected.line == at.printed.line {
        true => String::new(),
        false => format!("; the expected word is on line {}", at.expected.line),
    };
    match fault {
        Empty => "nothing was printed".to_owned(),
        OnlyBlanks => "only blanks were printed".to_owned(),
        TooShort => format!("the output ends too soon, at {place}{elsewhere}"),
        TooLong => format!("the output should have ended before {place}"),
        FirstDifference => format!("the first difference is at {place}"),
        LaterToken => format!("the first wrong word differs at {place}{elsewhere}"),
        Blanks => format!("the words are right, but the blanks differ at {place}"),
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OverMemory {
                limit_bytes,
                touched_bytes,
            } => {
                write!(
                    out,
                    "{}",
                    super::usage::over_memory(*limit_bytes, *touched_bytes)
                )
            }
            Self::AllocationFailed => write!(out, "an allocation failed"),
            Self::StackOverflow => write!(out, "stack overflow"),
            Self::OverOutput { limit_bytes } => {
                write!(out, "it printed more than {} KB", limit_bytes >> 10)
            }
            Self::Idle { limit } => {
                write!(
                    out,
                    "it slept or waited for {} s, and was stopped",
                    limit.as_secs_f64()
                )
            }
            Self::OverTime { limit, was_stopped } => {
                let end = if *was_stopped {
                    ", and was stopped"
                } else {
                    ""
                };
                write!(
                    out,
                    "it computed for more than {} ms{end}",
                    limit.as_millis()
                )
            }
            Self::Panicked(panic) => write!(out, "{}", panic.words),
            Self::ExitCode(code) => write!(out, "it ended with exit code {code}"),
            Self::Crash(cause) => write!(out, "it was ended by {cause}"),
        }
    }
}

/// The ending, and what the helper said unless that is its panic.
impl fmt::Display for FailedRun {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let said = if self.panic().is_some() {
            ""
        } else {
            &self.stderr
        };
        out.write_str(format!("{}\n{said}", self.error).trim_end())
    }
}

impl fmt::Display for Unanswered {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoReference => write!(out, "there is no expected output"),
            Self::NoChecker => write!(out, "there is no expected output, and several may be right"),
            Self::Illegal(objection) => write!(out, "no reference was asked, because {objection}"),
            Self::NotAsked => write!(out, "the reference has failed on smaller inputs"),
            Self::Failed(reference, failed)
                if matches!(failed.error, RunError::OverTime { .. }) =>
            {
                write!(out, "{reference} is too slow: {}", failed.error)
            }
            // The last line of a traceback has the cause.
            Self::Failed(reference, failed) => match failed.stderr.trim().lines().last() {
                Some(said)
                    if matches!(failed.error, RunError::ExitCode(_) | RunError::Crash(_)) =>
                {
                    write!(out, "{reference} gave no answer: {}", said.trim())
                }
                _ => write!(out, "{reference} gave no answer: {}", failed.error),
            },
            Self::Overflows(reference, failed) => match failed.panic() {
                Some(panic) => write!(
                    out,
                    "{reference} is not trusted: with overflow checks, it {}",
                    panic.words
                ),
                None => write!(
                    out,
                    "{reference} is not trusted: it overflows, or indexes past an array"
                ),
            },
            Self::MayWrap(reference) => {
                write!(
                    out,
                    "{reference} is not trusted: its `1 << n` may be negative, for an n of 31 or 63"
                )
            }
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.said.is_empty() { "" } else { ": " };
        write!(
            out,
            "{} rejects the input{colon}{}",
            self.validator, self.said
        )
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptyAnswer => write!(out, "with no expected output, ANSWER was an empty file"),
            Self::RejectsExpectedToo => write!(
                out,
                "it rejects the expected output too, so it may be broken"
            ),
            Self::Illegal(objection) => write!(out, "warning: the case is illegal; {objection}"),
            Self::Unvalidated(cause) => write!(
                out,
                "warning: the case was not validated; {}",
                first_line(cause)
            ),
            Self::AnsweredBy(reference) => {
                write!(out, "the expected output is that of {reference}")
            }
        }
    }
}

impl fmt::Display for Broken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let culprit = &self.culprit;
        let shown = self.shown.as_deref();
        let cause = shown.map(reason_in_words).unwrap_or_default();
        let words = match &self.fault {
            Fault::Missing(name) => {
                format!(
                    "{culprit} has no generator called `{name}`; add it, or set `corpus` if it is the corpus's"
                )
            }
            Fault::DoesNotCompile(messages) => format!("{culprit} does not compile\n{messages}"),
            Fault::CannotBuild(why) => format!("{culprit} cannot be built: {why}"),
            Fault::Ended(failed) => format!("{culprit} broke: {failed}"),
            Fault::EndedAtAssert(failed) => format!(
                "{culprit} broke: {failed}\n(if it rejects by `assert`, as BOJ's do, set `checker-style = \"boj\"`)"
            ),
            Fault::FailsCase(case) => format!(
                "{culprit} gets {} on {case}: {}\nFix the reference, or the case if its expected output is wrong.",
                shown.map_or(Verdict::WrongAnswer, |judgement| judgement.verdict),
                first_line(&cause)
            ),
            Fault::RejectsReference(reference) => {
                format!(
                    "{culprit} rejects the output of {reference}, so one of the two is wrong\n{cause}"
                )
            }
            Fault::RejectsExpected(case) => {
                format!(
                    "{culprit} rejects the expected output of {case}, so one of the two is wrong\n{cause}"
                )
            }
            Fault::RejectsSample(case, Objection { said, .. }) => {
                format!("{culprit} rejects {case}, which is legal: {said}")
            }
            Fault::IllegalInput(objection) => {
                format!("{culprit} gave an illegal input; {objection}")
            }
            Fault::NotOnOurHeader(messages) => {
                format!(
                    "no input can be drawn from {culprit}, which uses more of testlib than baek has\n{messages}"
                )
            }
            Fault::Undrawable(Undrawable::Loops) => {
                format!("no input can be drawn from {culprit}, because it loops")
            }
            Fault::Undrawable(Undrawable::Unsatisfied(line)) => {
                let rule =
                    line.map(|line| format!("; the rule at line {line} is too hard to meet"));
                format!("no draw satisfies {culprit}{}", rule.unwrap_or_default())
            }
            Fault::PrintsNothing => format!("{culprit} prints nothing; it has to print one input"),
            Fault::Disagrees(other) => format!(
                "{culprit} and {other} disagree, so the solution is not blamed\n\
                 The expected output is the first one's, and the printed output the second one's."
            ),
            Fault::BeyondReferences(why) => {
                let why = why
                    .as_ref()
                    .map(|why| format!(" ({why})"))
                    .unwrap_or_default();
                format!("no reference solves the input from {culprit} within the limits{why}")
            }
        };
        out.write_str(words.trim_end())
    }
}
