//! Temporary folders, and whether their disk had room for all that was written there.
//!
//! A program that meets a full disk may fail in any way, or not at all. So the disk itself is
//! tried afterwards. Removing a folder makes room, so it is tried before each removal too.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, bail, ensure};

use super::cleanup;
use crate::workspace::Workspace;

/// A disk that cannot take this much more is full.
const LEAST_ROOM_BYTES: usize = 16 << 10;

/// How many folders have been removed from a full disk.
static SHORTAGES: AtomicU64 = AtomicU64::new(0);

/// A temporary folder that is removed when dropped, and at an interrupt.
#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
    earlier_shortages: u64,
    is_closed: bool,
}

impl Scratch {
    /// Where a workspace's scratch folders go: in the cache, so files can move into its
    /// entries, and what a killed command leaves is evicted in time.
    pub fn home(workspace: &Workspace) -> PathBuf {
        workspace.cache_dir().join("scratch")
    }

    /// Makes an empty folder in `home`.
    pub fn new(home: &Path) -> Result<Self> {
        Ok(Self {
            earlier_shortages: SHORTAGES.load(Ordering::SeqCst),
            is_closed: false,
            folder: cleanup::new_folder(home)
                .with_context(|| format!("cannot make a folder in {}", home.display()))?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A file under `name` that holds `text`.
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let file = self.join(name);
        fs::write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }

    /// A copy of `file` under `name`, which a program may do with as it likes.
    pub fn copy(&self, file: &Path, name: &str) -> Result<PathBuf> {
        let copy = self.join(name);
        File::open(file)
            .and_then(|mut file| io::copy(&mut file, &mut File::create(&copy)?))
            .with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))?;
        Ok(copy)
    }

    /// Fails if the disk has been full since the folder was made.
    pub fn ensure_room(&self) -> Result<()> {
        self.ensure_room_for(LEAST_ROOM_BYTES)
    }

    /// [`Self::ensure_room`], once no program writes here any more. The removal then needs no try.
    pub fn confirm_room(&mut self) -> Result<()> {
        self.ensure_room()?;
        self.is_closed = true;
        Ok(())
    }

    /// Like [`Self::ensure_room`], after a tool that may have removed what it could not finish.
    pub fn ensure_room_for(&self, bytes: usize) -> Result<()> {
        let home = self.folder.parent().unwrap_or(&self.folder).display();
        let refusal = self.refusal_of(bytes);
        if refusal == Some(ErrorKind::FileTooLarge) {
            bail!("this shell limits the size of the files in {home}; use one without `ulimit -f`");
        }
        ensure!(
            refusal.is_none() && SHORTAGES.load(Ordering::SeqCst) == self.earlier_shortages,
            "the disk that holds {home} is full; free some space on it"
        );
        Ok(())
    }

    /// Why a file of this size does not fit, if it does not.
    fn refusal_of(&self, bytes: usize) -> Option<ErrorKind> {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let file = self.join("baek-room");
        let written = fs::write(&file, vec![0; bytes]);
        // What is left of a failed try keeps the disk full for others to see.
        if written.is_ok() {
            let _ = fs::remove_file(file);
        }
        Some(written.err()?.kind())
            .filter(|kind| [StorageFull, QuotaExceeded, FileTooLarge].contains(kind))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.is_closed && self.refusal_of(LEAST_ROOM_BYTES).is_some() {
            SHORTAGES.fetch_add(1, Ordering::SeqCst);
        }
        cleanup::remove_folder(&self.folder);
    }
}
