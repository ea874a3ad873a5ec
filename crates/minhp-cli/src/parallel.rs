//! Work on many inputs at once, with results in the order given.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

pub(crate) fn map_in_order<T: Sync, R: Send, E>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut deliver: impl FnMut(&T, R) -> Result<(), E>,
) -> Result<(), E> {
    let claimed = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..if threads > 1 { threads } else { 0 } {
            let (sender, claimed, work) = (sender.clone(), &claimed, &work);
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while let nth = claimed.fetch_add(1, Ordering::Relaxed)
                    && let Some(item) = items.get(nth)
                    && sender.send((nth, work(item))).is_ok()
                {}
            });
        }
        drop(sender);
        let mut early = HashMap::new();
        items.iter().enumerate().try_for_each(|(nth, item)| {
            while !early.contains_key(&nth)
                && let Ok((done, result)) = results.recv()
            {
                early.insert(done, result);
            }
            // With no thread to do it, the work is done here.
            deliver(item, early.remove(&nth).unwrap_or_else(|| work(item)))
        })
    })
}
