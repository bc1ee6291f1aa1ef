//! Where Cargo's answers, the outlines and the bundles are [`remembered`].

use std::hash::Hash;
use std::path::PathBuf;

use crate::cache::digest::key;
use crate::workspace::Workspace;

pub use crate::cache::inputs::{Inputs, remembered};

/// The kind of all the bundler's entries in the cache.
pub const KIND: &str = "libraries";

/// Where the latest `result`, such as a bundle, for this `subject` is kept.
pub fn file(workspace: &Workspace, result: &str, subject: &impl Hash) -> PathBuf {
    let name = format!("{result}-{}.json", key(subject));
    workspace.cache_dir().join(KIND).join(name)
}
