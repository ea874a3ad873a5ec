//! What is proven so far, and when to stop.

use std::ops::Range;
use std::time::Duration;

use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::walk::plan::{Part, Plan};
use crate::{Answer, Error, Level, Options};

/// A few milliseconds, which make a small level exact even if less was asked.
const LITTLE_WORK: usize = 200_000;
const WATCH_EVERY: Duration = Duration::from_millis(20);
/// How much work is done between looks at the clock.
const CHECK_EVERY: usize = 1 << 14;
/// A search gives up when it takes about this much.
pub(super) const MAX_BYTES: usize = 256 << 20;

/// The search is over: answered, out of time or memory, or called off.
pub(super) struct Stopped(pub(super) Option<Error>);

impl From<Error> for Stopped {
    fn from(error: Error) -> Self {
        // Without memory to go on, the bounds so far still stand.
        Self(Some(error).filter(|error| !matches!(error, Error::OutOfMemory { .. })))
    }
}

pub(super) struct Bounds<'a> {
    level: &'a Level,
    pub(super) options: &'a Options,
    judge: Judge<'a>,
    /// No smaller spare is enough.
    at_least: i64,
    /// The best plan so far, and its spare.
    best: Option<(i64, Plan)>,
    /// About how many rooms and labels were looked at.
    pub(super) work: usize,
    next_check: usize,
    pub(super) deadline: Deadline,
    next_watch: Duration,
    is_called_off: bool,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(level: &'a Level, options: &'a Options) -> Result<Self, Error> {
        Ok(Self {
            level,
            options,
            judge: Judge::new(level)?,
            at_least: 0,
            best: None,
            work: 0,
            next_check: 0,
            deadline: Deadline::new(options),
            next_watch: Duration::ZERO,
            is_called_off: false,
        })
    }

    /// The spares of which it is not known whether they are enough.
    pub(super) fn open(&self) -> Range<i64> {
        self.at_least..self.best.as_ref().map_or(self.level.rules.headroom() + 1, |best| best.0)
    }

    /// Empty if there is none yet.
    pub(super) fn best_plan(&self) -> &[Part] {
        self.best.as_ref().map_or(&[], |best| &best.1)
    }

    pub(super) fn is_impossible(&self) -> bool {
        self.at_least > self.level.rules.headroom()
    }

    /// The open spares that the caller asked about.
    pub(super) fn questions(&self) -> Vec<i64> {
        let floor = self.level.rules.floor;
        let spares = self.options.settle.iter().map(|health| health.saturating_sub(floor));
        spares.filter(|spare| self.open().contains(spare)).collect()
    }

    pub(super) fn raise(&mut self, at_least: i64) {
        self.at_least = self.at_least.max(at_least);
    }

    /// Judges a plan under the real rules, keeps it if it is the best so far, and
    /// returns the spare it needs.
    pub(super) fn offer(&mut self, mut plan: Plan) -> i64 {
        self.judge.drop_hubs(&mut plan);
        let spare = self.judge.spare(&plan);
        self.work += plan.len();
        if spare < self.best.as_ref().map_or(NEVER, |best| best.0) {
            self.best = Some((spare, plan));
        }
        spare
    }

    /// Counts some work, and now and then says whether to go on.
    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work;
        if self.work < self.next_check { Ok(()) } else { self.check() }
    }

    /// Says whether to go on.
    pub(super) fn check(&mut self) -> Result<(), Stopped> {
        self.next_check = self.work + CHECK_EVERY;
        self.options.check_interrupt()?;
        let was_asked =
            !self.options.settle.is_empty() && self.best.is_some() && self.work > LITTLE_WORK;
        if self.is_called_off
            || self.open().is_empty()
            || was_asked && self.questions().is_empty()
            || self.deadline.has_passed()
        {
            return Err(Stopped(None));
        }
        let elapsed = self.deadline.elapsed();
        if let Some(watcher) = &self.options.watcher
            && elapsed >= self.next_watch
        {
            self.next_watch = elapsed + WATCH_EVERY;
            let need = self.best.as_ref().and_then(|best| self.level.rules.health(best.0));
            self.is_called_off =
                watcher(&Answer { need, ..Answer::open(self.level.rules.health(self.at_least)) })
                    .is_break();
        }
        if self.is_called_off { Err(Stopped(None)) } else { Ok(()) }
    }

    pub(super) fn into_answer(self, with_route: bool) -> Result<Answer, Error> {
        // Where nothing heals twice, an exact need has nothing to learn from the route.
        let never_heals = || {
            self.level.passages.healing_ends(&self.level.grid).next().is_none()
                && (0..self.level.grid.cells.len()).all(|room| self.level.split(room).0 <= 0)
        };
        if !with_route && self.open().is_empty() && never_heals() {
            return Ok(Answer::exact(self.at_least + self.level.rules.floor, None));
        }
        let best =
            self.best.map(|(_, plan)| finish::answer(&self.judge, plan)).transpose()?.flatten();
        let at_least = self.level.rules.health(self.at_least);
        Ok(best.map_or(Answer::open(at_least), |best| Answer { at_least, ..best }))
    }
}
