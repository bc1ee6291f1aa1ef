//! Where Cargo's answers, the outlines and the bundles are [`remembered`].

use std::hash::Hash;
use std::path::PathBuf;

use crate::cache::digest::key;
use crate::workspace::Workspace;

pub use crate::inputs::{Inputs, remembered};

/// Where the entries are kept: two for each distinct set of dependencies, and the latest bundles.
pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.cache_dir().join("libraries")
}

/// Where the bundle that `job` describes is kept. All jobs share 256 files, which bounds their size.
pub fn bundle_file(workspace: &Workspace, job: &impl Hash) -> PathBuf {
    folder(workspace).join(format!("bundle-{}.json", &key(job)[..2]))
}

/// Where the source map that `job` describes is kept. All jobs share 16 files.
pub fn map_file(workspace: &Workspace, job: &impl Hash) -> PathBuf {
    folder(workspace).join(format!("map-{}.json", &key(job)[..1]))
}
