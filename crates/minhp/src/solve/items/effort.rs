//! Counts the work of a search, so that it can take turns with others. Turns go by work and not
//! by the clock, so the same level always gets the same route.

use crate::Error;

/// A method gives up when it takes about this much.
pub(super) const MAX_BYTES: usize = 256 << 20;

/// Turns double from this much work on.
pub(super) const FIRST_TURN: isize = if cfg!(test) { 16 } else { 1 << 12 };

/// Some milliseconds. The clock and the caller are heard only between turns.
pub(super) const LONGEST_TURN: isize = 1 << 19;

/// Why a method has no answer yet.
pub(super) enum Halt {
    /// Its turn is over. It can go on later.
    Paused,
    /// It cannot settle this level, in the memory that it may take.
    GaveUp,
}

impl From<Error> for Halt {
    /// Nothing can go wrong in a method but that memory runs out. The bounds so far still stand.
    fn from(_: Error) -> Self {
        Self::GaveUp
    }
}

/// The work that is left of a turn, in units of some ten nanoseconds.
pub(super) struct Effort(pub(super) isize);

impl Effort {
    #[inline]
    pub(super) fn spend(&mut self, work: usize) {
        self.0 -= work.cast_signed();
    }

    /// Says whether a method that takes so many bytes may go on.
    #[inline]
    pub(super) fn check(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > MAX_BYTES {
            Err(Halt::GaveUp)
        } else if self.0 <= 0 {
            Err(Halt::Paused)
        } else {
            Ok(())
        }
    }
}

/// A short turn is not worth a thread.
pub(super) fn threads_for(work: isize, threads: usize) -> usize {
    if work < 1 << 16 { 1 } else { threads }
}

/// Does two jobs, at the same time if there are threads for that.
pub(super) fn both<A, B: Send>(
    threads: usize,
    first: impl FnOnce() -> A,
    mut second: impl FnMut() -> B + Send,
) -> (A, B) {
    if threads < 2 {
        return (first(), second());
    }
    let (one, other) = std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, &mut second);
        let one = first();
        let join = |helper: std::thread::ScopedJoinHandle<'_, B>| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        (one, helper.ok().map(join))
    });
    (one, other.unwrap_or_else(second))
}
