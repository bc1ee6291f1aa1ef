//! Remembers what Cargo answered, the outlines and the bundles, for as long as it stays true.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::workspace::Workspace;

/// Where the entries are kept: two for each distinct set of dependencies, and the latest bundles.
pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.cache_dir().join("libraries")
}

/// Where the bundle that `job` describes is kept. All jobs share 256 files, which bounds their size.
pub fn bundle_file(workspace: &Workspace, job: &str) -> PathBuf {
    folder(workspace).join(format!("bundle-{}.json", &files::digest([job])[..2]))
}

/// The files that a value was made from, each with a digest of its contents.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Inputs(Vec<(PathBuf, Option<String>)>);

impl Inputs {
    /// Records `path`, which may be missing. Call this before reading it, so that a save in
    /// between makes the value look stale rather than fresh.
    pub fn watch(&mut self, path: &Path) {
        self.0.push((path.to_owned(), contents_digest(path)));
    }

    /// Records a file, or a folder with all that it holds but hidden files and `target`.
    pub fn watch_tree(&mut self, path: &Path) {
        self.watch(path);
        for child in children(path) {
            if child.is_symlink() {
                self.watch(&child)
            } else {
                self.watch_tree(&child)
            }
        }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.iter().map(|(path, _)| path.clone()).collect()
    }

    fn are_unchanged(&self) -> bool {
        self.0
            .iter()
            .all(|(path, digest)| contents_digest(path) == *digest)
    }
}

fn contents_digest(path: &Path) -> Option<String> {
    if path.is_dir() {
        return Some(files::digest(
            children(path)
                .iter()
                .map(|child| child.as_os_str().as_encoded_bytes()),
        ));
    }
    path.is_file().then(|| files::digest(fs::read(path)))
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<PathBuf> = entries
        .filter(|entry| {
            entry.file_name() != "target" && !entry.file_name().as_encoded_bytes().starts_with(b".")
        })
        .map(|entry| entry.path())
        .collect();
    children.sort();
    children
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    key: String,
    inputs: Inputs,
    value: T,
}

/// The value in `file` if this very tool made it for `key` from inputs that have not changed;
/// otherwise a new one from `make`, which takes its place. Its inputs are added to `outer`.
pub fn remembered<T: Serialize + DeserializeOwned>(
    file: &Path,
    key: &str,
    outer: &mut Inputs,
    make: impl FnOnce(&mut Inputs) -> Result<T>,
) -> Result<T> {
    let tool = env::current_exe()
        .and_then(fs::metadata)
        .map(|tool| (tool.len(), tool.modified().ok()));
    let key: String = files::digest([key, &format!("{tool:?}")]);
    let stored = fs::read_to_string(file)
        .ok()
        .and_then(|json| serde_json::from_str::<Entry<T>>(&json).ok());
    if let Some(entry) = stored.filter(|entry| entry.key == key && entry.inputs.are_unchanged()) {
        outer.0.extend(entry.inputs.0);
        return Ok(entry.value);
    }
    let mut inputs = Inputs::default();
    let entry = Entry {
        value: make(&mut inputs)?,
        key,
        inputs,
    };
    files::write_atomically(file, serde_json::to_vec(&entry)?)?;
    outer.0.extend(entry.inputs.0);
    Ok(entry.value)
}
