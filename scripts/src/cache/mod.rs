//! `target/baek`: all that can be made again, kept within one limit.
//!
//! Each file or folder at `KIND/NAME` is an entry. Past the limit, the least recently used go,
//! whoever wrote them. Work that needs an entry to stay holds its NAME, by a shared lock on the
//! file `locks/NAME`. A file that is read in one step needs no hold.

pub mod depfile;
pub mod digest;
mod eviction;
pub mod inputs;

use std::fs::{self, File, FileTimes};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result};
use same_file::Handle;

use crate::files::{CannotWrite, folder_of};

/// The cache of one workspace. Several commands may share it.
#[derive(Debug, Clone)]
pub struct Cache {
    pub folder: PathBuf,
    pub limit_bytes: u64,
}

/// A path in the cache that is not evicted while this value, or a clone of it, lives.
#[derive(Debug, Clone)]
pub struct Entry {
    path: PathBuf,
    hold: Arc<Hold>,
}

#[derive(Debug)]
struct Hold {
    cache: Cache,
    name: String,
    lock: File,
    bytes_at_first: u64,
}

/// The right to make an entry, for as long as this lives.
pub struct MakersLock {
    path: PathBuf,
    _lock: File,
}

impl Cache {
    /// The entry `KIND/NAME`, which need not exist yet. Other kinds' entries of this name are held too.
    pub fn hold(&self, kind: &str, name: &str) -> Result<Entry> {
        let path = self.lock_path(name);
        let lock = locked(&path, File::lock_shared).context(CannotWrite(path))?;
        mark_used(&lock);
        let hold = Hold {
            cache: self.clone(),
            name: name.to_owned(),
            lock,
            bytes_at_first: self.bytes_named(name),
        };
        Ok(Entry {
            path: self.folder.join(kind).join(name),
            hold: Arc::new(hold),
        })
    }

    fn lock_path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.join("locks").join(name)
    }
}

impl Entry {
    /// A file inside it, which holds it too.
    pub fn file(&self, name: &str) -> Self {
        Self {
            path: self.path.join(name),
            hold: Arc::clone(&self.hold),
        }
    }

    /// Waits until nobody else is making it, so that the work is done once.
    pub fn lock_to_make(&self) -> Result<MakersLock> {
        let path = self.hold.cache.lock_path(&self.hold.name);
        let path = path.with_added_extension("making");
        let _lock = locked(&path, File::lock).with_context(|| CannotWrite(path.clone()))?;
        Ok(MakersLock { path, _lock })
    }

    /// Makes it of the finished `folder`, which is on the cache's disk, in one step.
    pub fn store(&self, folder: &Path) -> Result<()> {
        // What is there is damaged, or else it would not have been made again.
        let _ = self.hold.cache.discard(&self.path);
        fs::create_dir_all(folder_of(&self.path))
            .and_then(|()| fs::rename(folder, &self.path))
            .with_context(|| CannotWrite(self.path.clone()))
    }
}

impl Deref for Entry {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for Entry {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl Hash for Entry {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

/// Whoever has added to the cache brings it within its limit again. Other work never lists it.
impl Drop for Hold {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
        if self.cache.bytes_named(&self.name) > self.bytes_at_first {
            self.cache.trim();
        }
    }
}

impl Drop for MakersLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Puts the entry that `file` belongs to last in the order of eviction.
pub fn mark_used(file: &File) {
    let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::now()));
}

/// The file at `path`, made if need be, after `lock` has been called on it.
fn locked(path: &Path, lock: impl Fn(&File) -> io::Result<()>) -> io::Result<File> {
    fs::create_dir_all(folder_of(path))?;
    loop {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).open(path)?;
        match lock(&file) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(error),
            // Some network drives have no locks to give.
            Ok(()) | Err(_) => {}
        }
        // Its last owner may have removed it, and then it locks nobody out.
        if Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) {
            return Ok(file);
        }
    }
}
