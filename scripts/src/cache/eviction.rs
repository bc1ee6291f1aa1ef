//! Measures the cache, and removes the least recently used entries that nobody holds.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::{Cache, locked};
use crate::files::folder_of;

/// Roughly what a disk spends on a file. An empty one, such as a lock, is free and always stays.
const BLOCK_BYTES: u64 = 4096;
/// The kinds whose paths the user is given, for tools that take no lock.
const HANDED_OUT: [&str; 2] = ["build", "update"];
/// How long those, and temporary files, are taken to be in use after they were written.
const LOAN: Duration = Duration::from_secs(24 * 60 * 60);

/// An entry as it lies on the disk.
struct Stored {
    path: PathBuf,
    bytes: u64,
    last_use: SystemTime,
}

impl Cache {
    /// Evicts entries until the rest is within the limit, or is all in use.
    pub(super) fn trim(&self) {
        let paths = children(&self.folder).flat_map(|kind| children(&kind));
        let mut entries = Vec::from_iter(paths.map(Stored::measure));
        entries.retain(|entry| entry.bytes > 0 && !entry.is_work_in_progress());
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        if total <= self.limit_bytes {
            return;
        }
        // One that cannot fit goes first, so that it does not push out all the others.
        entries.sort_by_cached_key(|entry| {
            let last_hold = Stored::measure(self.lock_of(entry)).last_use;
            let fits = entry.bytes <= self.limit_bytes;
            (fits, entry.last_use.max(last_hold))
        });
        for entry in entries.iter().filter(|entry| !entry.is_on_loan()) {
            if total > self.limit_bytes && self.evict(entry).is_ok() {
                total -= entry.bytes;
            }
        }
    }

    /// The size of the entries of all kinds that are called `name`.
    pub(super) fn bytes_named(&self, name: &str) -> u64 {
        let entries = children(&self.folder).map(|kind| Stored::measure(kind.join(name)));
        entries.map(|entry| entry.bytes).sum()
    }

    /// Takes `path` away in one step, so that a kill leaves no half of an entry.
    pub(super) fn discard(&self, path: &Path) -> io::Result<()> {
        path.symlink_metadata()?;
        let trash = tempfile::tempdir_in(folder_of(path))?;
        fs::rename(path, trash.path().join("discarded"))
    }

    fn evict(&self, entry: &Stored) -> io::Result<()> {
        let lock_path = self.lock_of(entry);
        let _lock = locked(&lock_path, |file| Ok(file.try_lock()?))?;
        let discarded = self.discard(&entry.path);
        let _ = fs::remove_file(lock_path);
        discarded
    }

    fn lock_of(&self, entry: &Stored) -> PathBuf {
        self.lock_path(entry.path.file_name().unwrap_or_default())
    }
}

impl Stored {
    fn measure(path: PathBuf) -> Self {
        let mut bytes = 0;
        let mut last_use = SystemTime::UNIX_EPOCH;
        let below = WalkDir::new(&path).follow_root_links(false).into_iter();
        for facts in below.filter_map(|found| found.ok()?.metadata().ok()) {
            last_use = facts.modified().into_iter().fold(last_use, Ord::max);
            // Measuring a folder is an access to it.
            if facts.is_file() {
                last_use = facts.accessed().into_iter().fold(last_use, Ord::max);
                bytes += facts.len().next_multiple_of(BLOCK_BYTES);
            }
        }
        Self {
            path,
            bytes,
            last_use,
        }
    }

    /// A temporary file or folder. An old one was left by a command that was killed outright.
    fn is_work_in_progress(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".") && self.is_recent()
    }

    fn is_on_loan(&self) -> bool {
        let kind = folder_of(&self.path);
        HANDED_OUT.iter().any(|name| kind.ends_with(name)) && self.is_recent()
    }

    fn is_recent(&self) -> bool {
        self.last_use.elapsed().unwrap_or_default() < LOAN
    }
}

/// What `folder` holds. A link may lead out of the cache, so it is passed over.
fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    found
        .filter(|child| child.file_type().is_ok_and(|kind| !kind.is_symlink()))
        .map(|child| child.path())
}

#[cfg(test)]
mod tests {
    use std::fs::{File, FileTimes};
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use tempfile::TempDir;

    use super::*;
    use crate::files;

    fn cache(folder: &TempDir, blocks: u64) -> Cache {
        Cache {
            folder: folder.path().to_owned(),
            limit_bytes: blocks * BLOCK_BYTES,
        }
    }

    /// Writes a file of so many blocks, which was last used so many hours ago.
    fn put(cache: &Cache, relative: &str, blocks: u64, hours: u32) {
        let path = cache.folder.join(relative);
        files::write_atomically(&path, vec![1; (blocks * BLOCK_BYTES) as usize]).unwrap();
        let then = SystemTime::now() - Duration::from_secs(3600) * hours;
        let times = FileTimes::new().set_accessed(then).set_modified(then);
        let file = File::options().write(true).open(path).unwrap();
        file.set_times(times).unwrap();
    }

    fn left(cache: &Cache) -> String {
        let kinds = children(&cache.folder).filter(|kind| !kind.ends_with("locks"));
        let entries = kinds.flat_map(|kind| children(&kind));
        let mut names = Vec::from_iter(entries.map(|it| it.file_name().unwrap().to_owned()));
        names.sort();
        names.join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn the_least_recently_used_of_any_kind_go_once_something_is_added() {
        let folder = TempDir::new().unwrap();
        let cache = cache(&folder, 3);
        for (file, hours) in [("x/a", 4), ("y/b", 3), ("z/c", 2), ("x/d", 1)] {
            put(&cache, file, 1, hours);
        }
        cache.hold("x", "a").unwrap();
        assert_eq!(left(&cache), "a b c d");
        let new = cache.hold("x", "e").unwrap();
        put(&cache, "answers/e/deep/file", 1, 0);
        drop(new);
        assert_eq!(left(&cache), "a d e");
    }

    #[test]
    fn what_is_in_use_stays_even_past_the_limit() {
        let folder = TempDir::new().unwrap();
        let cache = cache(&folder, 0);
        put(&cache, "programs/held", 1, 99);
        put(&cache, "written/receipt", 0, 99);
        for (file, hours) in [("build/fresh", 1), ("build/old", 25)] {
            put(&cache, file, 1, hours);
        }
        for (file, hours) in [("scratch/.busy", 1), ("scratch/.abandoned", 25)] {
            put(&cache, file, 1, hours);
        }
        let held = cache.hold("programs", "held").unwrap().file("Main");
        cache.trim();
        assert_eq!(left(&cache), ".busy fresh held receipt");
        drop(held);
        cache.trim();
        assert_eq!(left(&cache), ".busy fresh receipt");
    }

    #[test]
    fn an_entry_larger_than_the_limit_pushes_out_no_other() {
        let folder = TempDir::new().unwrap();
        let cache = cache(&folder, 2);
        put(&cache, "programs/small", 1, 9);
        put(&cache, "generated/huge", 3, 0);
        cache.trim();
        assert_eq!(left(&cache), "small");
    }

    #[test]
    fn a_held_entry_is_whole_while_others_make_and_evict_it() {
        let folder = TempDir::new().unwrap();
        let cache = cache(&folder, 0);
        let makers = AtomicUsize::new(0);
        let work = || {
            for _ in 0..100 {
                let entry = cache.hold("programs", "key").unwrap();
                let lock = entry.lock_to_make().unwrap();
                if !entry.exists() {
                    assert_eq!(makers.fetch_add(1, Ordering::SeqCst), 0);
                    let draft = tempfile::tempdir_in(entry.hold.cache.lock_path("")).unwrap();
                    fs::write(draft.path().join("file"), "whole").unwrap();
                    entry.store(draft.path()).unwrap();
                    makers.fetch_sub(1, Ordering::SeqCst);
                }
                drop(lock);
                cache.trim();
                assert_eq!(fs::read_to_string(entry.file("file")).unwrap(), "whole");
            }
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(work))));
    }
}
