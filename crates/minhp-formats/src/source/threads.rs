//! Work on several threads, with results taken in order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Takes the nth result, and says whether to go on.
type Take<'a> = &'a mut (dyn FnMut(usize) -> bool + Send);

struct Progress<'a> {
    /// How many jobs were begun, and how many results taken.
    begun: usize,
    taken: usize,
    /// For each slot, whether a result waits in it.
    is_ready: Vec<bool>,
    take: Take<'a>,
    is_over: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Releases the other threads when one panics. They would wait for its result for ever.
struct Release<'s, 'a>(&'s Mutex<Progress<'a>>, &'s Condvar);

impl Drop for Release<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(self.0).is_over = true;
            self.1.notify_all();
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
    mut consume: impl FnMut(usize, T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let slots = Vec::from_iter((0..ahead.min(count).max(1)).map(|_| Mutex::new(None)));
    let put = |nth| {
        let result = produce(nth);
        *lock(&slots[nth % slots.len()]) = Some(result);
    };
    let mut outcome = Ok(());
    schedule(count, threads, slots.len(), &put, &mut |nth| {
        let result = lock(&slots[nth % slots.len()]).take();
        outcome = consume(nth, result.expect("only a result that is ready is taken"));
        outcome.is_ok()
    });
    outcome
}

/// The part that needs no types, and so is compiled once.
fn schedule(
    count: usize,
    threads: usize,
    slots: usize,
    put: &(dyn Fn(usize) + Sync),
    take: Take<'_>,
) {
    let progress =
        Progress { begun: 0, taken: 0, is_ready: vec![false; slots], take, is_over: false };
    let (progress, changed) = (Mutex::new(progress), Condvar::new());
    let work = || {
        let _release = Release(&progress, &changed);
        loop {
            let is_full = |now: &mut Progress<'_>| !now.is_over && now.begun - now.taken >= slots;
            let mut now = changed
                .wait_while(lock(&progress), is_full)
                .unwrap_or_else(PoisonError::into_inner);
            if now.is_over || now.begun == count {
                return;
            }
            let nth = now.begun;
            now.begun += 1;
            drop(now);
            put(nth);
            let now = &mut *lock(&progress);
            now.is_ready[nth % slots] = true;
            while !now.is_over && std::mem::take(&mut now.is_ready[now.taken % slots]) {
                now.is_over = !(now.take)(now.taken);
                now.taken += 1;
            }
            changed.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads.min(count) {
            // Fewer threads will do if the system has none to spare.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
