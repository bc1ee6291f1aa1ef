//! Keeps what compilers made, by a digest of all that went in, and within a size.
//!
//! An entry is a folder. Readers take no lock: its messages are written last and removed first,
//! so an entry that has them is whole. Writers take turns at a file that holds the total size.
//! Only when that passes the limit are the entries listed, and enough go that it is rare.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::compiler::{Compilation, executable_name};
use crate::files;
use crate::workspace::Workspace;

/// The messages of a file that compiled, and of one that did not.
const WARNINGS: &str = "warnings";
const ERRORS: &str = "errors";
/// Roughly what a disk spends on any file or folder.
const BLOCK_BYTES: u64 = 4096;

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    limit_bytes: u64,
}

impl Cache {
    pub fn new(workspace: &Workspace) -> Self {
        Self {
            folder: workspace.cache_dir().join("programs"),
            limit_bytes: workspace.settings.cache_limit_mb << 20,
        }
    }

    /// The entry under `key`, which now counts as the most recently used.
    pub fn get(&self, key: &str) -> Option<Compilation> {
        let entry = self.folder.join(key);
        let executable = Some(entry.join(executable_name())).filter(|path| path.is_file());
        let path = entry.join(messages_name(&executable));
        let file = File::options().read(true).write(true).open(path).ok()?;
        let messages = serde_json::from_str(&io::read_to_string(&file).ok()?).ok()?;
        let _ = file.set_modified(SystemTime::now());
        Some(Compilation {
            executable,
            messages,
        })
    }

    /// Moves `compiled` into the cache, and tells where it is now.
    pub fn put(&self, key: &str, compiled: Compilation) -> Result<Compilation> {
        let work = || -> Result<Compilation> {
            fs::create_dir_all(&self.folder)?;
            let mut ledger = File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(self.folder.join("total-bytes"))?;
            // Released when the file is closed. Some network drives have no locks to give.
            let _ = ledger.lock();
            if let Some(theirs) = self.get(key) {
                return Ok(theirs);
            }
            let entry = self.folder.join(key);
            let stored = store(&entry, compiled)?;
            let recorded: Option<u64> = io::read_to_string(&ledger)
                .ok()
                .and_then(|text| text.parse().ok());
            let total = match recorded.map(|total| total.saturating_add(size_of(&entry))) {
                Some(total) if total <= self.limit_bytes => total,
                _ => self.evict_all_but(&entry)?,
            };
            ledger.rewind()?;
            ledger.write_all(format!("{total:020}").as_bytes())?;
            ledger.set_len(20)?;
            Ok(stored)
        };
        work().with_context(|| format!("cannot write to the cache {}", self.folder.display()))
    }

    /// Drops the least recently used entries, down to 3/4 of the limit. Returns the size left.
    fn evict_all_but(&self, newest: &Path) -> io::Result<u64> {
        let mut entries: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| Some(entry.ok()?.path()))
            .filter(|entry| entry.is_dir() && entry != newest)
            .map(|entry| (last_use(&entry), size_of(&entry), entry))
            .collect();
        entries.sort_unstable();
        let mut total = size_of(newest) + entries.iter().map(|(_, size, _)| size).sum::<u64>();
        for (_, size, entry) in entries {
            if total <= self.limit_bytes / 4 * 3 {
                break;
            }
            let _ = fs::remove_file(entry.join(WARNINGS));
            // Windows keeps a program that is running.
            if fs::remove_dir_all(entry).is_ok() {
                total -= size;
            }
        }
        Ok(total)
    }
}

fn store(entry: &Path, compiled: Compilation) -> Result<Compilation> {
    fs::create_dir_all(entry)?;
    let executable = compiled
        .executable
        .map(|built| {
            let stored = entry.join(executable_name());
            fs::rename(built, &stored).map(|()| stored)
        })
        .transpose()?;
    files::write_atomically(
        &entry.join(messages_name(&executable)),
        serde_json::to_vec(&compiled.messages)?,
    )?;
    Ok(Compilation {
        executable,
        ..compiled
    })
}

fn messages_name(executable: &Option<PathBuf>) -> &'static str {
    if executable.is_some() {
        WARNINGS
    } else {
        ERRORS
    }
}

fn last_use(entry: &Path) -> Option<SystemTime> {
    [WARNINGS, ERRORS]
        .iter()
        .find_map(|name| entry.join(name).metadata().ok()?.modified().ok())
}

fn size_of(entry: &Path) -> u64 {
    let files = fs::read_dir(entry).into_iter().flatten().flatten();
    let sizes = files.filter_map(|file| Some(file.metadata().ok()?.len() + BLOCK_BYTES));
    BLOCK_BYTES + sizes.sum::<u64>()
}
