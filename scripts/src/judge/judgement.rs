//! A verdict with its reason and its evidence, as values. `report` puts them into words.

use std::io;
use std::path::Path;

use super::{Broken, FailedRun, Panic, RunError, Verdict};
use crate::compare::{self, Difference, Preview};
use crate::helpers::Helper;
use crate::platform::{Exit, Usage};
use crate::run::{Line, Run, Stop};

/// A verdict, with all that explains it.
#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    pub reason: Reason,
    /// What bears on how far the verdict can be trusted.
    pub notes: Vec<Note>,
    pub evidence: Evidence,
    /// The expected output and the printed one, if they differ and both are short.
    pub short_outputs: Option<[Preview; 2]>,
    /// The start of the input, if the verdict is no pass.
    pub input: Option<Preview>,
    /// What the solution used.
    pub usage: Usage,
    /// The solution's standard error, with panics pointing at the user's file.
    pub stderr: String,
    /// Why the solution had to be killed, if it had to.
    pub stopped: Option<Stop>,
    /// The size of the solution's input and of its output.
    pub bytes: (u64, u64),
    /// How the debug build fared, if nothing checked the answer and an overflow was looked for.
    pub overflow_check: Option<OverflowCheck>,
}

#[derive(Debug, Clone)]
pub enum Reason {
    None,
    /// The solution ended badly.
    Ended(RunError),
    /// It ended well, and panics with overflow checks and debug assertions. The second part
    /// is why its output is unchecked.
    DebugPanic(Panic, Box<Reason>),
    /// Its output differs from the answer. The evidence tells where.
    Differs(compare::Fault),
    /// A checker or an interactor gave the verdict, and said this.
    Ruled {
        helper: Helper,
        said: String,
    },
    PartialPoints {
        said: String,
    },
    /// A checker in BOJ's style rejected it by ending in this way.
    RejectedByExit {
        helper: Helper,
        exit: Exit,
        said: String,
    },
    /// Nothing judged its output.
    Unchecked(Unanswered),
    /// The checker found no fault up to the point where it needed the answer.
    ValidSoFar(Unanswered),
    Broken(Box<Broken>),
}

/// Why an input has no answer.
#[derive(Debug, Clone)]
pub enum Unanswered {
    NoReference,
    /// Several answers are right, and there is no checker to tell which.
    NoChecker,
    Illegal(Objection),
    /// No reference was asked, since each has failed on a smaller input.
    NotAsked,
    Failed(Helper, FailedRun),
    /// The reference gave an answer, but ends like this with overflow checks.
    Overflows(Helper, FailedRun),
    /// The reference has a `1 << n`, and the input a 31 or a 63. That overflows with no panic.
    MayWrap(Helper),
}

impl Unanswered {
    /// The reference that was asked in vain.
    pub fn reference(&self) -> Option<&Helper> {
        match self {
            Self::Failed(it, _) | Self::Overflows(it, _) | Self::MayWrap(it) => Some(it),
            _ => None,
        }
    }
}

/// Why a validator rejects an input.
#[derive(Debug, Clone)]
pub struct Objection {
    pub validator: Helper,
    pub said: String,
}

#[derive(Debug, Clone)]
pub enum Note {
    /// The checker was given an empty file as ANSWER.
    EmptyAnswer,
    RejectsExpectedToo,
    /// A stored case that failed is itself illegal.
    Illegal(Objection),
    /// The validator could not tell, for this cause.
    Unvalidated(String),
    /// The case has no expected output of its own.
    AnsweredBy(Helper),
}

/// How far the search for an overflow came on one input.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum OverflowCheck {
    Complete,
    /// The debug build panics at this place, as it does on inputs where the answer is right.
    EndedAt(String),
    DoesNotCompile,
    /// The debug build got this verdict before it came to an end.
    Unfinished(Verdict),
}

/// What shows that a verdict is right.
#[derive(Debug, Clone)]
pub enum Evidence {
    /// The reason says it all.
    None,
    /// The first difference from the expected output.
    Difference(Box<Difference>),
    /// The start of the output.
    Output(Preview),
    /// The end of the dialogue with the interactor.
    Dialogue(Vec<Line>),
}

impl Judgement {
    /// A verdict with no evidence yet.
    pub fn new(verdict: Verdict, reason: Reason) -> Self {
        Self {
            verdict,
            reason,
            notes: Vec::new(),
            evidence: Evidence::None,
            short_outputs: None,
            input: None,
            usage: Usage::default(),
            stderr: String::new(),
            stopped: None,
            bytes: (0, 0),
            overflow_check: None,
        }
    }

    /// What a solution gets for `error`: RAN, if there is none.
    pub fn of_run_error(error: Option<RunError>) -> Self {
        match error {
            Some(error) => Self::new(error.verdict(), Reason::Ended(error)),
            None => Self::new(Verdict::Ran, Reason::None),
        }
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

    /// The solution's panic, in either build.
    pub fn panic(&self) -> Option<&Panic> {
        match &self.reason {
            Reason::Ended(RunError::Panicked(panic)) | Reason::DebugPanic(panic, _) => Some(panic),
            _ => None,
        }
    }

    /// Whether it is a failure that another answer could undo.
    pub fn rests_on_answer(&self) -> bool {
        matches!(
            self.verdict,
            Verdict::WrongAnswer | Verdict::PresentationError | Verdict::OutputLimit
        )
    }

    /// Whether it is a failure of the solution.
    pub fn blames_solution(&self) -> bool {
        !self.verdict.is_pass() && self.verdict != Verdict::HelperFailed
    }
}
