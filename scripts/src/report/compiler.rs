//! What the bundler and the compiler had to say.

use super::pane::{Rank, ranked};
use super::{note, warning};
use crate::build::Build;

/// Prints what the bundler and the compiler had to say.
pub fn build(build: &Build) {
    build.warnings.iter().for_each(warning);
    for (rank, line) in by_rank(build.diagnostics.trim_end()) {
        ranked(rank, || note(line));
    }
}

/// The lines of a compiler's messages, or of an error of ours, each with its rank in a pane.
pub(super) fn by_rank(messages: &str) -> impl Iterator<Item = (Rank, &str)> {
    let (mut rank, mut has_met_an_error) = (Rank::Cause, false);
    let mut lacks_its_place = false;
    messages.lines().map(move |line| {
        // The second form is that of a C++ compiler.
        let is_error =
            line.starts_with("error") || (line.contains(": error: ") && !line.contains(" | "));
        if is_error && !has_met_an_error {
            (rank, has_met_an_error, lacks_its_place) = (Rank::Cause, true, true);
            return (Rank::Verdict, line);
        } else if is_error || line.starts_with("For more information about") {
            (rank, lacks_its_place) = (Rank::More, false);
        } else if line.starts_with("warning") {
            (rank, lacks_its_place) = (Rank::CompilerWarning, false);
        } else if line.starts_with("hint: ") {
            rank = Rank::Hint;
        } else if rank == Rank::Cause && is_addition(line) {
            rank = Rank::Detail;
        } else if lacks_its_place && line.trim_start().starts_with("--> ") {
            lacks_its_place = false;
            return (Rank::Verdict, line);
        }
        (rank, line)
    })
}

/// Whether `line` starts a note or a help of rustc's. Those can be long, and our hint says more.
fn is_addition(line: &str) -> bool {
    let line = line.trim_start().trim_start_matches("= ");
    line.starts_with("help: ") || line.starts_with("note: ")
}
