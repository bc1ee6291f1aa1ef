//! Lets work share the cores, except while one case is timed alone. The two calls must not nest,
//! and their work must not wait for another thread: they go round one build, or one run.

use std::sync::{PoisonError, RwLock};

static CORES: RwLock<()> = RwLock::new(());

/// Does `work`, but not while a case is being timed alone.
pub(crate) fn beside_others<T>(work: impl FnOnce() -> T) -> T {
    let _share = CORES.read().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// Does `work` once all other work has paused.
pub(super) fn alone<T>(work: impl FnOnce() -> T) -> T {
    let _all = CORES.write().unwrap_or_else(PoisonError::into_inner);
    work()
}
