//! Fills a task in from the corpus. A page, the extension and the user's own edits all go first.

use super::task::MOST_SAMPLES;
use super::{Judging, Sample, Task};
use crate::files;
use crate::helpers::CorpusGap;
use crate::workspace::corpus::{Corpus, Entry};
use crate::workspace::{Case, Workspace};

/// `task` with what else the corpus knows, and what kept the corpus from telling all of that.
pub fn complete(workspace: &Workspace, mut task: Task) -> (Task, Option<CorpusGap>) {
    let entry = match Corpus::of(workspace).map(|corpus| corpus.map(|it| it.entry(task.id))) {
        Ok(Some(Some(entry))) => entry,
        Ok(Some(None)) => return (task, Some(CorpusGap::NoSuchProblem)),
        Ok(None) => return (task, None),
        Err(error) => return (task, Some(CorpusGap::Unreadable(error))),
    };
    let problem = workspace.problem(task.id).ok();
    let cases = problem.as_ref().and_then(|problem| problem.cases().ok());
    if task.samples.is_empty() && !cases.unwrap_or_default().iter().any(Case::is_sample) {
        task.samples = samples(&entry);
    }
    let (metadata, damage) = entry.metadata();
    let is_unset = |key: &str| {
        let keys = ["package", "metadata", "baek", key];
        problem
            .as_ref()
            .is_none_or(|it| it.package.manifest.get(&keys).is_none())
    };
    let mut known = Task::numbered(task.id);
    known.set_limits(metadata.time_limit_ms, metadata.memory_limit_mb);
    task.title = task.title.or(metadata.title.filter(|_| is_unset("title")));
    for (key, limit, known) in [
        (
            "time-limit-ms",
            &mut task.limits.time_ms,
            known.limits.time_ms,
        ),
        (
            "memory-limit-mb",
            &mut task.limits.memory_mb,
            known.limits.memory_mb,
        ),
    ] {
        limit.general = limit.general.or(known.general.filter(|_| is_unset(key)));
    }
    if metadata.is_special_judge && task.judging == Judging::Exact {
        task.judging = Judging::Checker;
    }
    (task, damage.map(CorpusGap::Unreadable))
}

/// Those that have an answer, and are text.
fn samples(entry: &Entry) -> Vec<Sample> {
    let sample = |case: Case| {
        Some(Sample {
            input: files::read_text(&case.input).ok()?,
            output: files::read_text(&case.expected?).ok()?,
        })
    };
    let cases = entry.cases().into_iter().filter(Case::is_sample);
    cases.filter_map(sample).take(MOST_SAMPLES).collect()
}
