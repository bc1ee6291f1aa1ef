//! Keeps a new file from becoming the twin of one that is spelled in another way.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::listing::{Listing, visible_entries};
use super::recipe;
use super::spelling::{self, Reading, Side, folded};

/// The names that a new case must keep clear of, in a folder.
#[derive(Debug)]
pub(crate) struct TakenNames(BTreeSet<(String, Side)>);

impl TakenNames {
    pub fn of(folder: &Path) -> Result<Self> {
        let files = Listing::of(folder, &|_| false)?.files;
        let name = |path: &PathBuf| match spelling::read(path.strip_prefix(folder).ok()?) {
            Reading::Half(half) => Some((folded(&half.name), half.side)),
            _ => Some((folded(&recipe::case_name(path)?), Side::Input)),
        };
        Ok(Self(files.iter().filter_map(name).collect()))
    }

    /// Whether a file has `name`, in any spelling and on any system.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&(folded(name), Side::Input)) || self.has_answer(name)
    }

    /// Whether an expected output has it.
    pub fn has_answer(&self, name: &str) -> bool {
        self.0.contains(&(folded(name), Side::Output))
    }
}

/// `path`, or else a file beside it that Windows or macOS would take for it. Writing there makes
/// no twin.
pub(crate) fn as_spelled(path: &Path) -> PathBuf {
    let name = |path: &Path| folded(&spelling::text_of(path.file_name().unwrap_or_default()));
    let twin = || {
        let entries = visible_entries(path.parent()?).ok()?;
        entries.into_iter().find(|other| name(other) == name(path))
    };
    match path.symlink_metadata() {
        Ok(_) => path.to_owned(),
        Err(_) => twin().unwrap_or_else(|| path.to_owned()),
    }
}
