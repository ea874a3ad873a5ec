//! When a search has to stop.

use std::cell::Cell;

use crate::solve::clock::Deadline;
use crate::{Error, Options};

/// A search gives up when its labels take about this much.
pub(super) const MAX_BYTES: usize = 512 << 20;

/// A trip is limited by the clock. A plain route is limited by work, so that it is the same on
/// every run.
pub(super) struct Limit<'a> {
    options: &'a Options,
    deadline: Option<Deadline>,
    /// In labels and nodes.
    work_left: Cell<usize>,
    is_reached: Cell<bool>,
}

impl<'a> Limit<'a> {
    /// Searches ask after so much work.
    pub(super) const STEP: usize = 512;

    pub(super) fn by_time(options: &'a Options, deadline: Deadline) -> Self {
        Self { deadline: Some(deadline), ..Self::by_work(options, usize::MAX) }
    }

    pub(super) fn by_work(options: &'a Options, work: usize) -> Self {
        Self { options, deadline: None, work_left: work.into(), is_reached: false.into() }
    }

    /// Leaves at most so much work.
    pub(super) fn shorten_to(&self, work: usize) {
        self.work_left.set(self.work_left.get().min(work));
    }

    pub(super) fn is_reached(&self) -> bool {
        self.is_reached.get()
    }

    /// Counts a [step](Self::STEP) that was done.
    pub(super) fn count_step(&self) -> Result<(), Error> {
        let left = self.work_left.get().saturating_sub(Self::STEP);
        self.work_left.set(left);
        self.is_reached.set(left == 0 || self.deadline.is_some_and(|it| it.has_passed()));
        if (left / Self::STEP).is_multiple_of(64) { self.options.check_interrupt() } else { Ok(()) }
    }
}
