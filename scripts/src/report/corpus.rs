//! What to say of the corpus.

use super::text::{first_line, visible, visible_path};
use super::{note, warning};
use crate::helpers::CorpusGap;
use crate::judge::{Broken, Fault, Jury};
use crate::workspace::{Problem, ProblemId, Workspace};

/// Says what keeps the corpus from serving the problem `id`, and how to fix that.
pub fn gap(id: ProblemId, gap: &CorpusGap) {
    warning(visible(match gap {
        CorpusGap::Unreadable(error) => format!("{error:#}").replace('\n', " "),
        CorpusGap::NoSuchProblem => {
            format!("the corpus has no problem {id}; a `git pull` in its folder may bring it")
        }
        CorpusGap::ForeignReference(file) => format!(
            "the corpus's reference {} is in a language that baek does not build; \
             write testcases/{id}/reference.rs, .py, .cpp or .c",
            file.file_name().unwrap_or_default().display()
        ),
        CorpusGap::NoSuchFile(name) => {
            format!(
                "`corpus-ignore` names {name:?}, and the corpus has no such file for {id}; correct the name"
            )
        }
    }));
}

/// Names the corpus's helpers that were found broken.
pub fn left_out(jury: &Jury) {
    let mut has_said_why = false;
    for broken in jury.left_out() {
        // With no compiler, each would say the same.
        let is_unbuilt = matches!(broken.fault, Fault::CannotBuild(_));
        let is_only_source = matches!(
            broken.fault,
            Fault::NotOnOurHeader(_) | Fault::Undrawable(_)
        );
        match is_unbuilt && has_said_why {
            _ if is_only_source => warning(in_one_line(&broken)),
            true => warning(format_args!("{} is left out too", visible(&broken.culprit))),
            false => warning(format_args!("{}. It is left out.", in_one_line(&broken))),
        }
        has_said_why |= is_unbuilt;
    }
}

/// What is wrong with a helper, with a compiler's first error at most.
pub(super) fn in_one_line(broken: &Broken) -> String {
    let words = broken.to_string();
    let error = match &broken.fault {
        Fault::DoesNotCompile(messages) | Fault::NotOnOurHeader(messages) => first_error(messages),
        _ => None,
    };
    let error = error.map(|error| format!(" ({error})")).unwrap_or_default();
    visible(format!("{}{error}", first_line(&words)))
}

/// The first error in a compiler's `messages`, without its location.
fn first_error(messages: &str) -> Option<&str> {
    messages
        .lines()
        .find_map(|line| line.find("error").map(|at| &line[at..]))
}

/// How to keep the corpus's `file` out of every later run.
pub(super) fn way_to_ignore(workspace: &Workspace, problem: &Problem, file: &str) -> String {
    let manifest = visible_path(workspace.relative(&problem.package.manifest.path));
    format!(
        "list the file as `corpus-ignore = [{file:?}]` under [package.metadata.baek] in {manifest}"
    )
}

/// Says that `stress` needs no helper for the problem `id`.
pub fn has_data(id: ProblemId) {
    note(format_args!(
        "The corpus has more inputs for this problem; `baek stress {id}` tries them."
    ));
}
