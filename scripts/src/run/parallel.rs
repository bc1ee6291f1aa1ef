//! Does numbered jobs on several threads, and hands their results over in order.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

/// More programs than this at once would slow each other down, and crowd the memory.
const MOST_WORKERS: usize = 8;
/// How many jobs may start while an earlier one is not over. Each result may hold files and memory.
const MOST_AHEAD: usize = 2 * MOST_WORKERS;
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
pub fn in_order<Output: Send, Break>(
    count: usize,
    workers: usize,
    job: impl Fn(usize) -> Output + Sync,
    mut receive: impl FnMut(Output) -> ControlFlow<Break>,
) -> Option<Break> {
    // Each order is a number, and the channel for its result.
    let (orders, queue) = mpsc::channel::<(usize, mpsc::Sender<Output>)>();
    let queue = Mutex::new(queue);
    let is_stopped = AtomicBool::new(false);
    let next_order = || lock(&queue).recv().ok();
    let work = || {
        while let Some((index, result)) = next_order()
            && !is_stopped.load(Ordering::Relaxed)
        {
            let _ = result.send(job(index));
        }
    };
    thread::scope(|scope| {
        let start_worker = |_: &usize| {
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker.spawn_scoped(scope, work).is_ok()
        };
        let wanted = workers.min(count);
        if wanted <= 1 || (0..wanted).take_while(start_worker).count() == 0 {
            return (0..count).map(&job).try_for_each(receive).break_value();
        }
        let mut unordered = (0..count).map(move |index| {
            let (sender, result) = mpsc::channel();
            let _ = orders.send((index, sender));
            result
        });
        let mut pending = VecDeque::from_iter(unordered.by_ref().take(MOST_AHEAD));
        // A channel closes early only if its job panicked, which the scope passes on.
        while let Ok(output) = pending.pop_front()?.recv() {
            if let ControlFlow::Break(stop) = receive(output) {
                is_stopped.store(true, Ordering::Relaxed);
                return Some(stop);
            }
            pending.extend(unordered.next());
        }
        None
    })
}

/// What `job` gives for each of `items`, which are done side by side.
pub fn map<Item: Sync, Output: Send>(
    items: &[Item],
    job: impl Fn(&Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs = Vec::new();
    let keep = |output: Output| {
        outputs.push(output);
        ControlFlow::<()>::Continue(())
    };
    in_order(items.len(), workers(), |index| job(&items[index]), keep);
    outputs
}

/// Locks `mutex`. A panic on another thread ends the program anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Values that are each made once, when first needed, by whichever thread asks first.
#[derive(Debug)]
pub struct Memo<Key, Value>(Mutex<BTreeMap<Key, Arc<Mutex<Option<Value>>>>>);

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
    use std::sync::atomic::AtomicUsize;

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

    #[test]
    fn a_slow_job_lets_only_so_many_others_go_ahead() {
        let meeting = Barrier::new(2);
        let received = AtomicUsize::new(0);
        let job = |index: usize| {
            assert!(index < received.load(Ordering::SeqCst) + MOST_AHEAD);
            if index == 0 || index == MOST_AHEAD - 1 {
                meeting.wait();
            }
            if index == 0 {
                thread::sleep(std::time::Duration::from_millis(20));
            }
        };
        in_order(10 * MOST_AHEAD, 2, job, |()| {
            received.fetch_add(1, Ordering::SeqCst);
            ControlFlow::<()>::Continue(())
        });
        assert_eq!(received.into_inner(), 10 * MOST_AHEAD);
    }
}
