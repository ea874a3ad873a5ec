//! Work on several threads, with results taken in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

struct Progress<T, C, E> {
    /// How many jobs were begun, and how many results taken.
    begun: usize,
    taken: usize,
    early: BTreeMap<usize, T>,
    consume: C,
    /// Set once nothing more is to be done: to the error, unless a thread has panicked.
    end: Option<Option<E>>,
}

struct Shared<T, C, E> {
    progress: Mutex<Progress<T, C, E>>,
    changed: Condvar,
}

impl<T, C, E> Shared<T, C, E> {
    fn lock(&self) -> MutexGuard<'_, Progress<T, C, E>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Releases the other threads when one panics. They would wait for its result for ever.
struct Release<'a, T, C, E>(&'a Shared<T, C, E>);

impl<T, C, E> Drop for Release<'_, T, C, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().end.get_or_insert(None);
            self.0.changed.notify_all();
        }
    }
}

/// Has up to `threads` threads `produce` a result for each number below `count`, and
/// gives those to `consume` one at a time, in order. No more than `ahead` results are
/// under way or waiting at once.
///
/// # Errors
/// The first error of `consume`, after which nothing more is begun.
pub fn in_order<T: Send, E: Send>(
    count: usize,
    threads: usize,
    ahead: usize,
    produce: impl Fn(usize) -> T + Sync,
    consume: impl FnMut(usize, T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let progress = Progress { begun: 0, taken: 0, early: BTreeMap::new(), consume, end: None };
    let shared = Shared { progress: Mutex::new(progress), changed: Condvar::new() };
    let work = || {
        let _release = Release(&shared);
        loop {
            let waiting = shared.changed.wait_while(shared.lock(), |now| {
                now.end.is_none() && now.begun - now.taken >= ahead.max(1)
            });
            let mut now = waiting.unwrap_or_else(PoisonError::into_inner);
            if now.end.is_some() || now.begun == count {
                return;
            }
            let nth = now.begun;
            now.begun += 1;
            drop(now);
            let result = produce(nth);
            let now = &mut *shared.lock();
            now.early.insert(nth, result);
            while now.end.is_none()
                && let Some(result) = now.early.remove(&now.taken)
            {
                now.end = (now.consume)(now.taken, result).err().map(Some);
                now.taken += 1;
            }
            shared.changed.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            // Fewer threads will do if the system has none to spare.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    shared.lock().end.take().flatten().map_or(Ok(()), Err)
}
