//! A file that looks like a case or a helper and is not used, and what to tell the user of it.

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::ProblemId;

/// What a helper's name may end in, for messages.
pub const EXTENSIONS: &str = ".rs, .py, .cpp or .c";

/// A file or a folder that is not used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stray {
    pub path: PathBuf,
    pub why: Why,
}

/// The cause. As text, it comes with the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Why {
    /// This other file has its place.
    Twin(PathBuf),
    NoInput,
    NoOutput,
    NotAFile,
    Unclear,
    /// It is named `NAME.gen`.
    NoCall,
    /// It is named much like this helper, which the problem lacks.
    Resembles(&'static str),
    /// The same, and it is in the right folder.
    Misnamed(&'static str),
    /// In an archive, it lies among the solutions of several problems.
    NoProblem,
    /// In an archive, it is not where the cases of this problem are looked for.
    Apart(ProblemId),
    DeeperThan(usize),
    Unlisted(ErrorKind),
}

impl Why {
    pub fn of(self, path: &Path) -> Stray {
        Stray {
            path: path.to_owned(),
            why: self,
        }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Twin(used) => {
                let used = used.file_name().unwrap_or_default().display();
                write!(out, "{used} is used instead; keep one of the two")
            }
            Self::NoInput => write!(out, "it looks like an answer, but no input goes with it"),
            Self::NoOutput => write!(
                out,
                "it looks like an input, but no answer goes with it; to run it, call it NAME.in"
            ),
            Self::NotAFile => write!(out, "it is a broken link, or not an ordinary file"),
            Self::Unclear => write!(
                out,
                "it looks like test data; a case is the plain files NAME.in and NAME.out"
            ),
            Self::NoCall => write!(
                out,
                "a NAME.gen must be directly in testcases/ID, and hold a call such as `generator 7 100`"
            ),
            Self::Resembles(role) => write!(
                out,
                "it looks like a {role}, which must be directly in testcases/ID, as {role}{EXTENSIONS}"
            ),
            Self::Misnamed(role) => write!(
                out,
                "it looks like a {role}, which must be named {role}{EXTENSIONS}"
            ),
            Self::NoProblem => write!(out, "its name does not tell which problem it belongs to"),
            Self::Apart(id) => write!(
                out,
                "it is outside the solution's folder; if it is a case of {id}, copy it into testcases/{id}"
            ),
            Self::DeeperThan(limit) => write!(out, "it is over {limit} folders deep"),
            Self::Unlisted(cause) => write!(out, "it cannot be listed: {cause}"),
        }
    }
}
