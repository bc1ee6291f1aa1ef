//! Prints the released kinds of result.

use std::path::Path;

use super::stress::{Hunt, Plan};
use super::{Outcome, Role, Tested};
use crate::judge::Panic;
use crate::report::{self, Layout, Summary};
use crate::workspace::{Case, Problem, ProblemId, Profile, Workspace};

/// Prints why `subject`, such as a case's name, got its verdict.
pub fn explain(subject: &str, outcome: &Outcome) {
    report::explain_verdict(subject, &outcome.judgement());
}

/// Prints how the cases of one problem went.
pub fn tested(problem: &Problem, tested: &Tested, layout: Layout) {
    report::results(problem, &tested.results(), Profile::Judge, layout);
}

/// Prints how a run on the terminal ended.
pub fn ran(problem: &Problem, outcome: &Outcome) {
    report::ended(problem, &outcome.judgement());
}

/// Says how a case with a wrong answer panics when the checks that the judge lacks are on.
pub fn report_debug_panic(case: &Case, panic: &str) {
    report::panic_behind_wrong_answer(case, &Panic::from_words(panic.to_owned(), None));
}

impl Summary {
    /// Counts a problem. `None` is one that could not be tested.
    pub fn add(&mut self, id: ProblemId, tested: Option<&Tested>) {
        self.count(id, tested.map(|it| (it.verdict(), it.cases.len())));
    }
}

/// Says that a helper is needed, and where to start on it.
pub fn missing(workspace: &Workspace, role: Role, starter: &Path) {
    report::stress::needs(workspace, role.into(), starter);
}

/// Tells how a hunt ended, and how to repeat it.
pub fn hunted(workspace: &Workspace, problem: &Problem, plan: Plan, hunt: &Hunt) {
    match hunt {
        Hunt::Passed {
            runs,
            peak,
            too_hard_at,
        } => {
            let (time, memory) = (peak.cpu.as_millis(), peak.resident_bytes >> 20);
            report::result(format_args!(
                "No failure on {runs} generated inputs; at most {time} ms and {memory} MB"
            ));
            if let Some(size) = too_hard_at {
                report::result(format_args!(
                    "The reference gave no answer from SIZE {size} on."
                ));
            }
        }
        Hunt::Broken(Some(trial), outcome) => explain(&format!("`{trial}`"), outcome),
        Hunt::Broken(None, outcome) => explain(&format!("problem {}", problem.id), outcome),
        Hunt::Found(finding) => {
            report::result(format_args!(
                "Run {} of {} failed.",
                finding.first_run, plan.runs
            ));
            explain(&finding.case.name, &finding.outcome);
            let file = workspace.relative(&finding.case.input).display();
            report::result(format_args!("\nSaved as {file}"));
        }
    }
    report::stress::repeat(problem, plan, true, "");
}
