//! Keeps a list of our processes and scratch folders, so that an interrupt can remove them all.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::{Duration, Instant};
use std::{fs, io, mem, thread};

use anyhow::{Context, Result};

use super::parallel::lock;
use super::platform::{self, Caps, Exit, Placement, Process, Usage};

struct Registry {
    children: Vec<Arc<Child>>,
    folders: Vec<PathBuf>,
    hook: Option<Box<dyn FnOnce() + Send>>,
}

impl Registry {
    fn lock() -> MutexGuard<'static, Self> {
        static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
            children: Vec::new(),
            folders: Vec::new(),
            hook: None,
        });
        static HANDLER: Once = Once::new();
        // Without a handler we can still judge; only an interrupt would be untidy.
        HANDLER.call_once(|| drop(platform::on_interrupt(remove_everything)));
        lock(&REGISTRY)
    }

    fn kill_strays(&self) {
        platform::kill_strays(|id| self.children.iter().any(|child| child.process.id() == id));
    }
}

fn remove_everything() {
    let mut registry = Registry::lock();
    for child in &registry.children {
        child.process.kill();
    }
    let start = Instant::now();
    let has_ended = |child: &Arc<Child>| child.has_ended.load(Ordering::Acquire);
    while !registry.children.iter().all(has_ended) && start.elapsed() < Duration::from_secs(2) {
        thread::sleep(Duration::from_millis(1));
    }
    registry.kill_strays();
    if let Some(hook) = registry.hook.take() {
        hook();
    }
    for folder in &registry.folders {
        // Its owner may be adding a file at this very moment.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    // The lock is kept, so that no thread starts anything more or reports a killed run.
    mem::forget(registry);
}

/// Work that an interrupt does before it removes the scratch folders, for as long as this lives.
/// There is one at a time, and it must start no process and touch no [`Scratch`](super::Scratch).
#[derive(Debug, Default)]
pub struct InterruptHook(());

impl InterruptHook {
    pub fn set(&mut self, work: impl FnOnce() + Send + 'static) {
        Registry::lock().hook = Some(Box::new(work));
    }
}

impl Drop for InterruptHook {
    fn drop(&mut self) {
        Registry::lock().hook = None;
    }
}

/// A process that an interrupt will kill.
pub(super) struct Child {
    pub process: Process,
    has_ended: AtomicBool,
}

impl Child {
    /// Takes `command`, so that our copies of its pipes are closed once it runs.
    pub(super) fn spawn(
        mut command: Command,
        caps: Option<Caps>,
        placement: Placement,
    ) -> Result<Arc<Self>> {
        let mut registry = Registry::lock();
        let process = Process::spawn(&mut command, caps, placement)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let child = Arc::new(Self {
            process,
            has_ended: AtomicBool::new(false),
        });
        registry.children.push(Arc::clone(&child));
        Ok(child)
    }

    pub(super) fn wait(&self) -> io::Result<()> {
        let result = self.process.wait();
        self.has_ended.store(true, Ordering::Release);
        result
    }

    pub(super) fn reap(self: Arc<Self>) -> io::Result<(Exit, Usage)> {
        let mut registry = Registry::lock();
        registry.children.retain(|other| !Arc::ptr_eq(other, &self));
        let result = self.process.reap();
        registry.kill_strays();
        result
    }
}

/// Makes an empty folder in `home`, which an interrupt will remove.
pub(super) fn new_folder(home: &Path) -> io::Result<PathBuf> {
    let mut registry = Registry::lock();
    fs::create_dir_all(home)?;
    let folder = tempfile::tempdir_in(home)?.keep();
    registry.folders.push(folder.clone());
    Ok(folder)
}

pub(super) fn remove_folder(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
    Registry::lock().folders.retain(|other| other != folder);
}
