//! The verdicts.

use std::fmt;

/// What the judge would say of one case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Verdict {
    Accepted,
    /// It ended well, and there was nothing to judge its output by.
    Ran,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// A helper broke, or the helpers cannot settle whether the solution is wrong.
    Unsettled,
}

impl Verdict {
    /// Whether nothing was found wrong.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Accepted | Self::Ran)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Accepted => "AC",
            Self::Ran => "RAN",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::Unsettled => "FAIL",
        })
    }
}
