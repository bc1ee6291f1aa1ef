//! Does numbered jobs on several threads, and hands their results over in order.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

/// More programs than this at once would slow each other down, and crowd the memory.
const MOST_WORKERS: usize = 8;
/// A job may bundle, which recurses over a syntax tree: give it what a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// How many programs this machine should run at once.
pub fn workers() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    CORES.min(MOST_WORKERS)
}

/// Calls `job` for each number below `count`, and `receive`, on this thread, with each result in
/// turn. Once `receive` breaks, the jobs under way finish and no more start.
pub fn in_order<Output: Send, Stop>(
    count: usize,
    workers: usize,
    job: impl Fn(usize) -> Output + Sync,
    mut receive: impl FnMut(Output) -> ControlFlow<Stop>,
) -> Option<Stop> {
    if workers.min(count) <= 1 {
        return in_order_alone(count, job, receive);
    }
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        // While `receive` is busy, the workers do not run far ahead of it.
        let (sender, results) = mpsc::sync_channel(MOST_WORKERS);
        let start_worker = |_: &usize| {
            let (sender, next, job) = (sender.clone(), &next, &job);
            let work = move || loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= count || sender.send((index, job(index))).is_err() {
                    break;
                }
            };
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker.spawn_scoped(scope, work).is_ok()
        };
        if (0..workers.min(count)).take_while(start_worker).count() == 0 {
            return in_order_alone(count, &job, receive);
        }
        drop(sender);
        let mut early = BTreeMap::new();
        for index in 0..count {
            while !early.contains_key(&index) {
                // The channel closes early only if a job panicked, which the scope passes on.
                early.extend([results.recv().ok()?]);
            }
            if let ControlFlow::Break(stop) = receive(early.remove(&index)?) {
                next.store(count, Ordering::Relaxed);
                return Some(stop);
            }
        }
        None
    })
}

fn in_order_alone<Output, Stop>(
    count: usize,
    job: impl Fn(usize) -> Output,
    receive: impl FnMut(Output) -> ControlFlow<Stop>,
) -> Option<Stop> {
    (0..count).map(job).try_for_each(receive).break_value()
}

/// Locks `mutex`. A panic on another thread ends the program anyway.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Values that are each made once, when first needed, by whichever thread asks first.
#[derive(Debug)]
pub(crate) struct Memo<Key, Value>(Mutex<BTreeMap<Key, Arc<Mutex<Option<Value>>>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Ord, Value: Clone> Memo<Key, Value> {
    /// The value for `key`. An error from `make` is not kept.
    pub fn get<Error>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        let slot = Arc::clone(lock(&self.0).entry(key).or_default());
        let mut slot = lock(&slot);
        match &*slot {
            Some(value) => Ok(value.clone()),
            None => Ok(slot.insert(make()?).clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_come_in_order_though_later_jobs_end_first() {
        // The first job cannot end until the other worker has reached the last.
        let meeting = Barrier::new(2);
        let job = |index: usize| {
            if index == 0 || index == 9 {
                meeting.wait();
            }
            index
        };
        let mut seen = Vec::new();
        let stop = in_order(10, 2, job, |index| {
            seen.push(index);
            if index == 3 {
                ControlFlow::Break("enough")
            } else {
                ControlFlow::Continue(())
            }
        });
        assert_eq!((seen, stop), (vec![0, 1, 2, 3], Some("enough")));
    }
}
