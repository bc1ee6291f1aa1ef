//! A helper that did not do its job.

use anyhow::Result;

use super::{FailedRun, Judgement, Objection, Reason, Unanswered, Verdict};
use crate::draw::Undrawable;
use crate::helpers::{Helper, Origin};

/// An error that becomes the verdict FAIL. `report` gives it its words.
#[derive(Debug, Clone)]
pub struct Broken {
    /// The file at fault, as a message names it.
    pub culprit: String,
    /// Whether the user has to fix it. Otherwise, `stress` names it and goes on.
    pub is_fatal: bool,
    pub fault: Fault,
    /// The input and the outputs that show the fault.
    pub shown: Option<Box<Judgement>>,
}

#[derive(Debug, Clone)]
pub enum Fault {
    /// The culprit is a folder, which lacks the generator that a `NAME.gen` calls.
    Missing(String),
    DoesNotCompile(String),
    /// Its compiler or interpreter is missing, or failed.
    CannotBuild(String),
    Ended(FailedRun),
    /// A checker, which may be in BOJ's style, ended at an `assert`.
    EndedAtAssert(FailedRun),
    /// A reference gets the shown verdict on this stored case.
    FailsCase(String),
    /// A checker rejects the output of this reference.
    RejectsReference(Helper),
    /// A checker rejects the expected output of this case.
    RejectsExpected(String),
    /// A validator rejects this sample.
    RejectsSample(String, Objection),
    IllegalInput(Objection),
    PrintsNothing,
    /// A validator does not compile against our `testlib.h`.
    NotOnOurHeader(String),
    Undrawable(Undrawable),
    /// The answer differs from that of this other reference.
    Disagrees(Helper),
    /// The input may lie outside the statement, since no reference solves it within the limits.
    BeyondReferences(Option<Unanswered>),
}

impl std::error::Error for Broken {}

impl Broken {
    pub fn new(helper: &Helper, fault: Fault) -> Self {
        Self {
            culprit: helper.to_string(),
            is_fatal: helper.origin == Origin::User,
            fault,
            shown: None,
        }
    }

    /// For a fault that costs only one source of inputs, whoever wrote the helper.
    pub fn optional(helper: &Helper, fault: Fault) -> Self {
        Self {
            is_fatal: false,
            ..Self::new(helper, fault)
        }
    }

    /// For a fault that may as well be that of the `other` helper.
    pub fn shared_with(mut self, other: &Helper) -> Self {
        self.is_fatal |= other.origin == Origin::User;
        self
    }

    pub fn showing(mut self, judgement: Judgement) -> Self {
        self.shown = Some(Box::new(judgement));
        self
    }

    /// Tells a broken helper from any other error, which is the machine's.
    pub fn separate<T>(result: Result<T>) -> Result<Result<T, Self>> {
        result.map_or_else(|error| error.downcast().map(Err), |value| Ok(Ok(value)))
    }
}

impl From<Broken> for Judgement {
    fn from(broken: Broken) -> Self {
        let shown = broken.shown.clone();
        let mut judgement = Self::new(Verdict::HelperFailed, Reason::Broken(Box::new(broken)));
        if let Some(shown) = shown {
            (judgement.input, judgement.evidence) = (shown.input, shown.evidence);
            judgement.short_outputs = shown.short_outputs;
        }
        judgement
    }
}
