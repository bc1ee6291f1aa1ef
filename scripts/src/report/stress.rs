//! What `stress` says.

use std::path::Path;

use anyhow::Result;

use super::corpus::way_to_ignore;
use super::coverage::{coverage, doubts};
use super::evidence::explain_verdict;
use super::survey::{length, survey};
use super::text::{count, visible, visible_path};
use super::usage::limit_notes;
use super::{BOLD, Bar, error, note, result, styled};
use crate::helpers::{Origin, Role};
use crate::judge::{Jury, Reason, Verdict};
use crate::stress::{Conclusion, Finding, Plan, Progress, Saved, Shrunk, Survey, Trial};
use crate::workspace::{Case, Problem, Workspace};

/// Says that a helper is needed, and where to start on it.
pub(crate) fn needs(workspace: &Workspace, role: Role, starter: &Path) {
    let path = workspace.relative(starter).display();
    let opening = match role {
        Role::Reference | Role::Checker => "To check answers, it needs",
        _ => "It needs",
    };
    note(format_args!(
        "{opening} {BOLD}the {role}{BOLD:#}: write {role}.rs, .py, .cpp or .c,\n  starting from {path}"
    ));
}

/// Says how to do without writing helpers.
pub(crate) fn corpus_would_do() {
    note(format_args!(
        "Or write nothing, and use {BOLD}testcase.ac's data{BOLD:#}, which has about 8,000 problems:\n  \
         clone github.com/testcase-ac/testcase-ac beside the workspace, and add\n  \
         `corpus = \"../testcase-ac\"` under [workspace.metadata.baek] in Cargo.toml"
    ));
}

/// Shows the SIZE that the search has reached, or the length that shrinking has to beat.
pub fn progress(bar: &mut Bar, progress: Progress) {
    let label = match (progress.smallest_bytes, progress.size) {
        (None, 0) => "the corpus's inputs".to_owned(),
        (None, size) => format!("SIZE {size}"),
        (Some(bytes), _) => format!("failed; shrinking {bytes} bytes, and Ctrl-C keeps that"),
    };
    bar.set(progress.done, progress.total, &label);
}

/// Tells how a search ended, what it has and has not shown, and how to repeat it.
pub(crate) fn concluded(jury: &Jury, conclusion: &Conclusion, done: &Survey) {
    let (workspace, problem) = (jury.builder.workspace, &jury.problem);
    match conclusion {
        Conclusion::Passed => {
            passes(done);
            survey(problem, done);
            coverage(jury, done);
        }
        Conclusion::Broken(trial, judgement) => {
            let subject = trial.as_ref().map(Trial::to_string);
            explain_verdict(
                &subject.unwrap_or(format!("problem {}", problem.id)),
                judgement,
            );
            result("");
        }
        Conclusion::Found(finding) => {
            let (run, bytes) = done.failed_run;
            let (runs, trial) = (done.planned_runs, visible(finding.trial.to_string()));
            result(format_args!(
                "Run {run} of {runs} failed, on {} from {trial}.",
                length(bytes)
            ));
            explain_verdict(&finding.case.name, &finding.judgement);
            limit_notes(problem, [&finding.judgement]);
            match finding.shrunk {
                Some(shrunk) => shrinking(finding, shrunk),
                None => survey(problem, done),
            }
            evidence_used(jury, finding);
            saved(workspace, problem, finding);
        }
    }
    doubts(done, matches!(conclusion, Conclusion::Passed));
    super::corpus::left_out(jury);
}

/// Says what became of the smallest failure so far, at an interrupt.
pub(crate) fn interrupted(saved: Result<Case>) {
    match saved {
        Ok(case) => note(format_args!(
            "\nThe smallest failure so far is saved as {BOLD}{}{BOLD:#}",
            case.input.display()
        )),
        Err(cause) => error(&cause),
    }
}

fn passes(survey: &Survey) {
    let [accepted, ran] = [Verdict::Accepted, Verdict::Ran].map(|verdict| styled(verdict, 0));
    let inputs = |runs: usize| count(runs, "generated input");
    result(match (survey.accepted.runs, survey.unchecked.runs) {
        _ if !survey.has_new_inputs => format!(
            "{}: no input could be judged, apart from your own cases",
            styled(Verdict::HelperFailed, 0)
        ),
        (0, runs) => format!("{ran} on {}", inputs(runs)),
        (runs, 0) => format!("{accepted} on {}", inputs(runs)),
        (runs, more) => format!("{accepted} on {}, and {ran} on {more} more", inputs(runs)),
    });
}

fn shrinking(finding: &Finding, shrunk: Shrunk) {
    let is_at_limit = matches!(
        finding.judgement.verdict,
        Verdict::TimeLimit | Verdict::MemoryLimit
    );
    result(match shrunk {
        Shrunk::Minimal(runs) if is_at_limit => {
            format!(
                "\nShrunk in {}, for as long as it stayed well past the limit.",
                count(runs, "run")
            )
        }
        Shrunk::Minimal(runs) => {
            format!(
                "\nShrunk in {}: no element can be removed, and no number lowered.",
                count(runs, "run")
            )
        }
        Shrunk::Unfinished => {
            "\nShrinking reached its limit (30 s, or 10,000 steps under --runs); a smaller input may fail too.".to_owned()
        }
        Shrunk::Resampled => "\nIt is the shortest failure seen. Shrinking it takes a generator on testkit, or else\n\
            a validator on testlib that reads it, with a reference that solves it."
            .to_owned(),
    });
}

/// Names the files behind the finding that the user did not write, and says how to reject it.
fn evidence_used(jury: &Jury, finding: &Finding) {
    if !finding.is_clear {
        result("It is only just past the limit, so it may pass on another run.");
    }
    let from_corpus = finding
        .rests_on
        .iter()
        .filter(|it| it.origin == Origin::Corpus);
    let source = finding.corpus_source();
    let mut files = Vec::from_iter(
        source
            .clone()
            .into_iter()
            .chain(from_corpus.map(|it| it.file_name())),
    );
    files.dedup();
    if let Some(entry) = jury.helpers.corpus.as_ref().filter(|_| !files.is_empty()) {
        let folder = visible_path(jury.builder.workspace.relative(&entry.folder));
        result(format_args!(
            "This verdict relies on {} in {folder}.",
            visible(files.join(", "))
        ));
    }
    let has = |role: Role| finding.rests_on.iter().any(|it| it.role == role);
    if finding.is_doubtful && has(Role::Validator) && !jury.has_working_reference() {
        result("There is no reference, so only the validator has checked the input.");
    }
    let check = match finding.is_doubtful {
        true => "Check that the input follows the problem's statement.",
        false => "The corpus can be wrong.",
    };
    let is_drawn = matches!(&finding.trial, Trial::Call(maker, _) if maker.role == Role::Validator);
    match source.or(files.pop()) {
        Some(file) if is_drawn && file.starts_with("validator") => result(format_args!(
            "{check} If the case is wrong,\n  delete the case, copy {file} into testcases/{}, and add the missing rule.",
            jury.problem.id
        )),
        Some(file) => result(format_args!(
            "{check} If the case is wrong,\n  delete the case, and {}.",
            way_to_ignore(jury.builder.workspace, &jury.problem, &file)
        )),
        None if finding.is_doubtful => result(format_args!(
            "{check} If it does not, delete the case, and tighten the validator."
        )),
        None => {}
    }
}

fn saved(workspace: &Workspace, problem: &Problem, finding: &Finding) {
    let bold = |file: &Path| format!("{BOLD}{}{BOLD:#}", visible_path(workspace.relative(file)));
    result(match &finding.saved {
        Saved::Whole => format!("Saved as {}", bold(&finding.case.input)),
        Saved::AsCall(file) => format!("Saved as {}, which holds the generator's call", bold(file)),
        Saved::Already => format!("It is your case {}", bold(&finding.case.input)),
    });
    let is_debug = matches!(finding.judgement.reason, Reason::DebugPanic(..));
    let (name, flag) = (&finding.case.name, if is_debug { " --debug" } else { "" });
    let name = if name.contains(' ') {
        format!("{name:?}")
    } else {
        visible(name)
    };
    result(format_args!(
        "Retest: baek test {} --case {name}{flag}",
        problem.id
    ));
}

/// Gives the command for the same inputs. With `is_exact`, the clock leaves none of them out.
pub(crate) fn repeat(problem: &Problem, Plan { runs, seed }: Plan, is_exact: bool, flags: &str) {
    let runs = if is_exact {
        format!(" --runs {runs}")
    } else {
        String::new()
    };
    result(format_args!(
        "Repeat: baek stress {} --seed {seed}{runs}{flags}",
        problem.id
    ));
}
