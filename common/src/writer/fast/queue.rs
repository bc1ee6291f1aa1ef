//! Lets a writer append to standard output with no lock.
//!
//! The writer publishes how far it has written. Whoever locks `Output` first moves all that is
//! published into it, and closes the queues. So the output keeps its order, and any thread can end
//! the program.

use super::*;
#[snippet("writer_fast")]
use std::sync::atomic;

/// The queues that may hold output. The one that was open last comes last.
#[snippet("writer_fast")]
static QUEUES: std::sync::Mutex<Vec<std::sync::Arc<Queue>>> = std::sync::Mutex::new(Vec::new());
/// Saves the lock of `QUEUES` while that is empty. Like it, this changes only under `Output`.
#[snippet("writer_fast")]
static HAS_QUEUES: atomic::AtomicBool = atomic::AtomicBool::new(false);

#[snippet("writer_fast")]
pub(crate) struct Queue {
    bytes: std::cell::UnsafeCell<[u8; CAPACITY]>,
    /// The bytes from `taken` to `published` wait to be taken.
    taken: atomic::AtomicUsize,
    published: atomic::AtomicUsize,
    /// How far the writer may write: `CAPACITY`, or 0 while the queue is closed.
    limit: atomic::AtomicUsize,
}

// SAFETY: the writer changes only the bytes past `published`, and others read only those before.
#[snippet("writer_fast")]
unsafe impl Sync for Queue {}

#[snippet("writer_fast")]
impl Queue {
    /// An empty queue, which is closed.
    #[inline]
    pub fn new() -> std::sync::Arc<Self> {
        std::sync::Arc::new(Self {
            bytes: [0; CAPACITY].into(),
            taken: 0.into(),
            published: 0.into(),
            limit: 0.into(),
        })
    }

    #[inline]
    pub fn open(&self) {
        self.limit.store(CAPACITY, atomic::Ordering::Relaxed)
    }

    /// Has the next holder of `Output` take from this queue.
    #[inline]
    pub fn share(self: &std::sync::Arc<Self>, _: &mut Output) {
        let mut queues = QUEUES.lock().unwrap_or_else(|error| error.into_inner());
        queues.retain(|other| !std::sync::Arc::ptr_eq(other, self));
        queues.push(self.clone());
        HAS_QUEUES.store(true, atomic::Ordering::Relaxed)
    }

    /// The `len` bytes from `start`, if the queue is open and has them.
    ///
    /// # Safety
    ///
    /// Only the writer may call this, for bytes that are not published.
    #[inline(always)]
    #[allow(clippy::mut_from_ref, unused_unsafe)]
    pub unsafe fn room(&self, start: usize, len: usize) -> Option<&mut [u8]> {
        if start + len >= self.limit.load(atomic::Ordering::Relaxed) {
            return None;
        }
        // SAFETY: they are within `CAPACITY`, and nobody else looks at them.
        Some(unsafe { std::slice::from_raw_parts_mut(self.start().add(start), len) })
    }

    #[inline(always)]
    pub fn publish(&self, len: usize) {
        self.published.store(len, atomic::Ordering::Release)
    }

    /// Closes the queue, and gives what is published and not yet taken.
    #[inline]
    pub fn take(&self) -> &[u8] {
        self.limit.store(0, atomic::Ordering::Relaxed);
        let end = self.published.load(atomic::Ordering::Acquire);
        let start = self.taken.swap(end, atomic::Ordering::Relaxed);
        // SAFETY: published bytes stay as they are until `reset`.
        unsafe { &std::slice::from_raw_parts(self.start(), end)[start..] }
    }

    /// Empties the queue, and gives the bytes before `len` that were never published.
    ///
    /// # Safety
    ///
    /// Only the writer may call this, with the length that it has written, while nobody takes.
    #[inline]
    #[allow(unused_unsafe)]
    pub unsafe fn reset(&self, len: usize) -> Vec<u8> {
        self.taken.store(0, atomic::Ordering::Relaxed);
        let start = self.published.swap(0, atomic::Ordering::Relaxed);
        // SAFETY: the caller vouches for `len`.
        unsafe { std::slice::from_raw_parts(self.start(), len)[start..].to_vec() }
    }

    #[inline(always)]
    fn start(&self) -> *mut u8 {
        self.bytes.get().cast()
    }
}

/// Moves what the writers have published into `output`.
///
/// A queue that was closed in the middle of a piece gains that piece later. The piece is no newer
/// than anything in the open queue, so the closed queues go first.
#[snippet("writer_fast")]
#[inline]
pub(crate) fn collect_from_writers(output: &mut Output) {
    if HAS_QUEUES.load(atomic::Ordering::Relaxed) {
        // A panic about a closed output must not poison the list.
        let mut queues = QUEUES.lock().unwrap_or_else(|error| error.into_inner());
        queues.retain(|queue| {
            let has_writer = std::sync::Arc::strong_count(queue) > 1;
            output.push(queue.take());
            has_writer
        });
        HAS_QUEUES.store(!queues.is_empty(), atomic::Ordering::Relaxed)
    }
}
