//! The four roles of a helper, when a problem had one helper for each.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;

use crate::helpers::{self, Helpers};
use crate::workspace::Problem;

/// A helper's job, which is also the name of its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Judges one output.
    Checker,
    /// Talks to the solution.
    Interactor,
    /// Prints one valid input.
    Generator,
    /// Solves the problem, slowly and plainly.
    Reference,
}

impl From<Role> for helpers::Role {
    fn from(role: Role) -> Self {
        match role {
            Role::Checker => Self::Checker,
            Role::Interactor => Self::Interactor,
            Role::Generator => Self::Generator,
            Role::Reference => Self::Reference,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        helpers::Role::from(*self).fmt(formatter)
    }
}

impl Role {
    /// The helper's source, if `problem` has one. Of several, it is the one with the plainest name.
    pub fn source(self, problem: &Problem) -> Result<Option<PathBuf>> {
        let helpers = Helpers::own(problem)?;
        Ok(helpers.first(self.into()).map(|it| it.source.clone()))
    }

    /// `testcases/ID/NAME.todo`: a note or a starter for a helper that is yet to be written.
    pub fn todo(self, problem: &Problem) -> PathBuf {
        helpers::Role::from(self).todo(problem)
    }

    /// Whether such a note is there, and the helper is not.
    pub fn is_still_to_do(self, problem: &Problem) -> bool {
        self.todo(problem).is_file() && matches!(self.source(problem), Ok(None))
    }
}

impl Problem {
    /// Whether it is known to accept several answers, and yet is judged by comparing with one.
    pub fn lacks_its_checker(&self) -> bool {
        self.tolerance.is_none() && Role::Checker.is_still_to_do(self)
    }
}
