//! What in a problem's files may make its verdicts mean less than they seem to.

use super::Hint;
use crate::build::Build;
use crate::compare::is_text;
use crate::helpers;
use crate::judge::Judgement;
use crate::workspace::{Case, Manifest, Problem, Workspace};

/// Statements allow errors up to this.
const LOOSEST_USUAL_TOLERANCE: f64 = 0.1;
/// How many files that are not text are named.
const NAMED_FILES: usize = 10;

/// From this much input or output, `common`'s feature `fast` saves several milliseconds.
const FAST_BYTES: u64 = 4_000_000;

/// Whether `fast` would help `build`, which has met an input or an output of `bytes`.
pub fn on_speed(
    workspace: &Workspace,
    problem: &Problem,
    build: &Build,
    bytes: u64,
) -> Option<Hint<'static>> {
    (bytes >= FAST_BYTES && build.bundle.text.contains("mod common")).then_some(())?;
    let own = problem.package.manifest.get(&["dependencies", "common"])?;
    let inherited = workspace
        .manifest
        .get(&["workspace", "dependencies", "common"]);
    let inherited = inherited.filter(|_| own.get("workspace").is_some())?;
    let features = [own, inherited]
        .into_iter()
        .filter_map(|it| it.get("features")?.as_array());
    let is_on = features
        .flatten()
        .any(|feature| feature.as_str() == Some("fast"));
    // An older `common` has no such feature, and is fast as it is.
    let library = workspace
        .root
        .join(inherited.get("path")?.as_str()?)
        .join("Cargo.toml");
    Manifest::read(&library).ok()?.get(&["features", "fast"])?;
    (!is_on).then_some(Hint::FastWouldHelp(bytes))
}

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
