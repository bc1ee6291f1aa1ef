//! What in a problem's files may make its verdicts mean less than they seem to.

use super::Hint;
use crate::compare::is_text;
use crate::helpers;
use crate::judge::Judgement;
use crate::workspace::{Case, Problem};

/// Statements allow errors up to this.
const LOOSEST_USUAL_TOLERANCE: f64 = 0.1;
/// How many files that are not text are named.
const NAMED_FILES: usize = 10;

/// Unused files, an unlikely tolerance, and failed `cases` that are not text.
pub fn on_files(problem: &Problem, cases: &[(Case, Judgement)]) -> Vec<Hint<'static>> {
    let mut hints = vec![Hint::Unused(helpers::strays(problem))];
    let tolerance = problem.tolerance.filter(|&it| it > LOOSEST_USUAL_TOLERANCE);
    hints.extend(tolerance.map(Hint::LooseTolerance));
    let failed = cases
        .iter()
        .filter(|(_, judgement)| !judgement.verdict.is_pass());
    let files = failed.flat_map(|(case, _)| [Some(&case.input), case.expected.as_ref()]);
    let foreign = files
        .flatten()
        .filter(|file| matches!(is_text(file), Ok(false)));
    hints.extend(foreign.take(NAMED_FILES).cloned().map(Hint::NotText));
    hints
}
