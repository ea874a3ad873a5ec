//! How to solve, as opposed to what.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::{Answer, Error};

/// How the classic game is solved. All methods give the same need.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Method {
    /// The best solver for the level's rules.
    #[default]
    Fast,
    /// The textbook table, filled from the goal backwards.
    Table,
    /// Each room's own demand first, then raised to what the way onward demands.
    TwoPass,
    /// Forwards, keeping every unbeaten pair of (need so far, total change).
    Forward,
}

type Watcher = Arc<dyn Fn(&Answer) -> ControlFlow<()> + Send + Sync>;

/// How to solve a level.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// The method of [`solve`](crate::solve).
    pub method: Method,
    /// The most threads to use. `None` is the cores the process may use.
    pub threads: Option<NonZeroUsize>,
    /// How long to search for a trip, or among one-time rooms or doors. 10 s by default.
    pub time_limit: Duration,
    /// After its first few milliseconds, such a search stops as soon as it has a
    /// route and knows of each of these healths whether it is enough. Empty asks
    /// for the exact need.
    pub settle: Vec<i64>,
    /// Whether a [`table`](crate::table) has each room's [first move](crate::Table::first_move).
    /// On by default. Without them, the table of a large grid or terrain is several times as quick.
    pub first_moves: bool,
    pub(crate) watcher: Option<Watcher>,
    interrupt: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Fast,
            threads: None,
            time_limit: Duration::from_secs(10),
            settle: Vec::new(),
            first_moves: true,
            watcher: None,
            interrupt: None,
        }
    }
}

impl Options {
    /// Shows `watcher` the bounds so far, many times a second, during a search
    /// among one-time rooms. If it breaks, the search ends with those bounds.
    pub fn watch(&mut self, watcher: impl Fn(&Answer) -> ControlFlow<()> + Send + Sync + 'static) {
        self.watcher = Some(Arc::new(watcher));
    }

    /// Has `is_called_off` asked many times a second during any long work. If it says
    /// so, the work ends with [`Error::Interrupted`].
    pub fn interrupt_if(&mut self, is_called_off: impl Fn() -> bool + Send + Sync + 'static) {
        self.interrupt = Some(Arc::new(is_called_off));
    }

    pub(crate) fn check_interrupt(&self) -> Result<(), Error> {
        match &self.interrupt {
            Some(is_called_off) if is_called_off() => Err(Error::Interrupted),
            _ => Ok(()),
        }
    }

    /// Counts one more small step, and now and then looks for an interrupt.
    #[inline]
    pub(crate) fn tick(&self, steps: &mut u16) -> Result<(), Error> {
        *steps = steps.wrapping_add(1);
        if *steps == 0 { self.check_interrupt() } else { Ok(()) }
    }

    /// The number of threads that [`threads`](Self::threads) stands for.
    pub fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.method)
            .field("threads", &self.threads)
            .field("time_limit", &self.time_limit)
            .field("settle", &self.settle)
            .field("first_moves", &self.first_moves)
            .finish_non_exhaustive()
    }
}
