//! A `Cargo.toml`, read without Cargo.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use toml_edit::{DocumentMut, Item};

use crate::files;

/// A parsed `Cargo.toml`.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its contents, comments and layout included.
    pub document: DocumentMut,
}

impl Manifest {
    /// Reads and parses the file at `path`.
    pub fn read(path: &Path) -> Result<Self> {
        let document: DocumentMut = files::read_text(path)?.parse().map_err(|error| {
            anyhow!(
                "{} is not valid TOML; fix the marked line\n{error}",
                path.display()
            )
        })?;
        Ok(Self {
            path: path.to_owned(),
            document,
        })
    }

    /// The folder that relative paths in this manifest start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The value under a chain of keys.
    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter()
            .try_fold(self.document.as_item(), |item, key| item.get(key))
    }
}
