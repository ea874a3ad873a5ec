//! The only clock of the library.

use std::time::Duration;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
use web_time::Instant;

use crate::Options;

/// The time limit of one search.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    began: Instant,
    limit: Duration,
}

impl Deadline {
    pub(crate) fn new(options: &Options) -> Self {
        Self { began: Instant::now(), limit: options.time_limit }
    }

    /// The same, but at most `1 / parts` as far off.
    pub(crate) fn share(self, parts: u32) -> Self {
        Self { limit: self.limit / parts, ..self }
    }

    /// One that is `1 / parts` of what is left from now.
    pub(crate) fn share_of_the_rest(self, parts: u32) -> Self {
        Self { began: Instant::now(), limit: self.left() / parts }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub(crate) fn left(&self) -> Duration {
        self.limit.saturating_sub(self.elapsed())
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.elapsed() >= self.limit
    }
}
