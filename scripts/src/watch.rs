//! Notices when the files of a problem are saved.
//!
//! It looks at their sizes and times several times a second. Unlike the systems' notifications,
//! that works for editors that save through a rename, on network drives and under WSL.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::build::Builder;
use crate::files;
use crate::workspace::{ProblemId, Workspace};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// A save is over when nothing has changed for this long.
const SETTLING_TIME: Duration = Duration::from_millis(50);

/// Files and folders as they were last seen, each with the problems that depend on it.
#[derive(Debug, Default)]
pub struct Watcher {
    watched: BTreeMap<PathBuf, Watched>,
}

#[derive(Debug)]
struct Watched {
    fingerprint: String,
    problems: BTreeSet<ProblemId>,
}

impl Watcher {
    /// Watches all that the verdicts of a problem depend on, as far as its manifest can be read.
    pub fn add(&mut self, workspace: &Workspace, builder: Option<&Builder>, id: ProblemId) {
        let mut paths: Vec<PathBuf> = vec![
            workspace.manifest.path.clone(),
            workspace.problem_dir(id),
            workspace.cases_dir(id),
        ];
        if let (Some(builder), Ok(problem)) = (builder, workspace.problem(id)) {
            paths.extend(
                builder
                    .library_folders(&problem.package)
                    .unwrap_or_default(),
            );
        }
        for path in paths {
            let watched = self.watched.entry(path).or_insert_with_key(|path| Watched {
                fingerprint: fingerprint(path),
                problems: BTreeSet::new(),
            });
            watched.problems.insert(id);
        }
    }

    /// Blocks until something has been saved, and gives the problems that it bears on.
    pub fn wait(&mut self) -> Vec<ProblemId> {
        let mut stale: BTreeSet<ProblemId> = BTreeSet::new();
        loop {
            let (start, mut is_quiet) = (Instant::now(), true);
            for (path, watched) in &mut self.watched {
                let now: String = fingerprint(path);
                if now != watched.fingerprint {
                    (watched.fingerprint, is_quiet) = (now, false);
                    stale.extend(&watched.problems);
                }
            }
            thread::sleep(match (is_quiet, stale.is_empty()) {
                (false, _) => SETTLING_TIME,
                (true, false) => return stale.into_iter().collect(),
                // With thousands of problems, looking takes at most a tenth of a core.
                (true, true) => SHORTEST_PAUSE.max(start.elapsed() * 9),
            });
        }
    }
}

/// Changes when a file at or below `path` is saved, added or removed.
fn fingerprint(path: &Path) -> String {
    let Ok(entries) = fs::read_dir(path) else {
        return files::stamp(path);
    };
    let mut parts: Vec<String> = entries
        .flatten()
        .filter(|entry| !is_noise(&entry.file_name().to_string_lossy()))
        .map(|entry| match entry.file_type() {
            Ok(kind) if kind.is_dir() => fingerprint(&entry.path()),
            _ => files::stamp(&entry.path()),
        })
        .collect();
    parts.sort_unstable();
    files::digest(parts)
}

/// Build output, and the swap files and backups of editors.
fn is_noise(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || ["target", "__pycache__"].contains(&name)
}
