//! The only clock of the library.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
use web_time::Instant;

use crate::Options;

/// The time limit of one search.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    began: Instant,
    limit: Duration,
}

impl Deadline {
    pub(super) fn new(options: &Options) -> Self {
        Self { began: Instant::now(), limit: options.time_limit }
    }

    /// The same, but at most `1 / parts` as far off.
    pub(super) fn share(self, parts: u32) -> Self {
        Self { limit: self.limit / parts, ..self }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(super) fn left(&self) -> Duration {
        self.limit.saturating_sub(self.elapsed())
    }

    pub(super) fn has_passed(&self) -> bool {
        self.elapsed() >= self.limit
    }
}
