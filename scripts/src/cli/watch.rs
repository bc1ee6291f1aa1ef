//! Notices when the files of a problem are saved.
//!
//! It looks at their sizes and times several times a second. Unlike the systems' notifications,
//! that works for editors that save through a rename, on network drives and under WSL.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use crate::build::{Builder, Compiler};
use crate::cache::digest;
use crate::cache::inputs::{self, Inputs};
use crate::judge;
use crate::workspace::{ProblemId, Profile, Workspace};

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// A save is over when nothing has changed for this long.
const SETTLING_TIME: Duration = Duration::from_millis(50);

/// Files and folders as they were last seen, each with the problems that depend on it.
#[derive(Debug, Default)]
pub struct Watcher {
    watched: BTreeMap<Place, Watched>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// A file, or the names in a folder.
    Entry(PathBuf),
    /// Every file below a folder.
    Tree(PathBuf),
}

#[derive(Debug)]
struct Watched {
    fingerprint: String,
    problems: BTreeSet<ProblemId>,
}

impl Watcher {
    /// Watches all that the verdicts of a problem depend on, as far as it can be built.
    pub fn add(
        &mut self,
        workspace: &Workspace,
        builder: Option<&Builder>,
        id: ProblemId,
        profile: Profile,
    ) {
        let mut places = vec![
            Place::Entry(workspace.manifest.path.clone()),
            Place::Tree(workspace.problem_dir(id)),
            Place::Tree(workspace.cases_dir(id)),
        ];
        let mut inputs = Inputs::default();
        Compiler::record_inputs(workspace, &mut inputs);
        if let (Some(builder), Ok(problem)) = (builder, workspace.problem(id)) {
            // Whole folders, since a library that does not build has not told all its inputs.
            let libraries = builder.library_folders(&problem.package);
            places.extend(libraries.into_iter().flatten().map(Place::Tree));
            inputs.include(&judge::inputs_of(builder, &problem, profile));
        }
        let mut paths = inputs.paths();
        // A test itself writes to the cache.
        paths.retain(|path| !path.starts_with(workspace.cache_dir()));
        places.extend(paths.into_iter().map(Place::Entry));
        for place in places {
            let fresh = |place: &Place| Watched {
                fingerprint: place.fingerprint(),
                problems: BTreeSet::new(),
            };
            let watched = self.watched.entry(place).or_insert_with_key(fresh);
            watched.problems.insert(id);
        }
    }

    /// Blocks until something has been saved, and gives the problems that it bears on.
    pub fn wait(&mut self) -> Vec<ProblemId> {
        let mut stale = BTreeSet::new();
        loop {
            let start = Instant::now();
            let mut is_quiet = true;
            for (place, watched) in &mut self.watched {
                let now = place.fingerprint();
                if now != watched.fingerprint {
                    watched.fingerprint = now;
                    is_quiet = false;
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

impl Place {
    /// Changes when a file there is saved, added or removed.
    fn fingerprint(&self) -> String {
        match self {
            Self::Entry(folder) if folder.is_dir() => {
                let mut children = inputs::children(folder);
                children.retain(|child| !child.strip_prefix(folder).is_ok_and(is_noise));
                digest::key(&children)
            }
            Self::Entry(file) => digest::stamp(file),
            Self::Tree(folder) => {
                let stamps: Vec<_> = inputs::tree(folder)
                    .filter(|entry| !entry.file_type().is_dir() && !is_noise(entry.relative_path()))
                    .map(|file| digest::stamp(file.path()))
                    .collect();
                digest::key(&(folder.is_dir(), stamps))
            }
        }
    }
}

/// Whether a path leads through the backups of editors, or through what Python leaves.
fn is_noise(path: &Path) -> bool {
    let mut names = path.iter().map(OsStr::to_string_lossy);
    names.any(|name| name.starts_with('#') || name.ends_with('~') || name == "__pycache__")
}
