//! What the bundler and the compiler had to say.

use super::pane::{Rank, ranked};
use super::{note, warning};
use crate::build::{Build, Diagnostic, Level};

/// Prints what the bundler and the compiler had to say.
pub fn build(build: &Build) {
    build.bundle.warnings.iter().for_each(warning);
    let first_error = (build.diagnostics.iter()).position(|it| it.level == Level::Error);
    let mut lines = Vec::new();
    for (index, diagnostic) in build.diagnostics.iter().enumerate() {
        let rank = |line: usize| match diagnostic.level {
            _ if Some(index) == first_error => rank_in_first_error(diagnostic, line),
            Level::Hint => Rank::Hint,
            Level::Warning => Rank::CompilerWarning,
            Level::Error | Level::Other => Rank::More,
        };
        lines.extend((0..).map(rank).zip(diagnostic.text.lines()));
    }
    lines.pop_if(|(_, line)| line.is_empty());
    for (rank, line) in lines {
        ranked(rank, || note(line));
    }
}

fn rank_in_first_error(error: &Diagnostic, line: usize) -> Rank {
    if line == 0 || Some(line) == error.location_line {
        Rank::Verdict
    } else if error.first_note_line.is_none_or(|first| line < first) {
        Rank::Cause
    } else {
        // The compiler's notes can be long, and our hint says more.
        Rank::Detail
    }
}
