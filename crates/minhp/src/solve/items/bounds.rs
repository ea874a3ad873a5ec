//! What is proven so far, and when to stop.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::rules::NEVER;
use crate::{Answer, Level, Move, Options, plan};

/// A few milliseconds, which make a small level exact even if less was asked.
const LITTLE_WORK: usize = 200_000;
const WATCH_EVERY: Duration = Duration::from_millis(20);

/// The search is over: answered, out of time, or called off.
pub(super) struct Stopped;

pub(super) struct Bounds<'a> {
    level: &'a Level,
    options: &'a Options,
    /// No smaller margin is enough.
    at_least: i64,
    /// The best plan so far, and its margin.
    best: Option<(i64, Vec<Move>)>,
    work: usize,
    began: Instant,
    next_watch: Duration,
    is_called_off: bool,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(level: &'a Level, options: &'a Options) -> Self {
        let (began, next_watch) = (Instant::now(), Duration::ZERO);
        Self {
            level,
            options,
            at_least: 0,
            best: None,
            work: 0,
            began,
            next_watch,
            is_called_off: false,
        }
    }

    /// The margins of which it is not known whether they are enough.
    pub(super) fn open(&self) -> Range<i64> {
        self.at_least..self.best.as_ref().map_or(self.level.rules.headroom() + 1, |best| best.0)
    }

    pub(super) fn is_enough(&self, margin: i64) -> Option<bool> {
        (!self.open().contains(&margin)).then_some(margin >= self.at_least)
    }

    pub(super) fn is_impossible(&self) -> bool {
        self.at_least > self.level.rules.headroom()
    }

    /// The open margins that the caller asked about.
    pub(super) fn questions(&self) -> Vec<i64> {
        let floor = self.level.rules.floor;
        let margins = self.options.settle.iter().map(|health| health.saturating_sub(floor));
        margins.filter(|margin| self.open().contains(margin)).collect()
    }

    pub(super) fn raise(&mut self, at_least: i64) {
        self.at_least = self.at_least.max(at_least);
    }

    /// Judges a plan under the real rules, keeps it if it is the best so far, and
    /// returns the margin it needs.
    pub(super) fn offer(&mut self, plan: Vec<Move>) -> i64 {
        let margin = plan::margin(self.level, &plan);
        if margin < self.best.as_ref().map_or(NEVER, |best| best.0) {
            self.best = Some((margin, plan));
        }
        margin
    }

    /// Counts `work` more rooms or states looked at, and says whether to go on.
    pub(super) fn check(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work;
        let was_asked =
            !self.options.settle.is_empty() && self.best.is_some() && self.work > LITTLE_WORK;
        let elapsed = self.began.elapsed();
        if self.is_called_off
            || self.open().is_empty()
            || was_asked && self.questions().is_empty()
            || elapsed >= self.options.time_limit
        {
            return Err(Stopped);
        }
        if let Some(watcher) = self.options.watcher.as_ref().filter(|_| elapsed >= self.next_watch)
        {
            self.next_watch = elapsed + WATCH_EVERY;
            let need = self.best.as_ref().and_then(|best| self.level.rules.health(best.0));
            self.is_called_off =
                watcher(&self.with_proof(need.map(|need| Answer::exact(need, None)))).is_break();
        }
        if self.is_called_off { Err(Stopped) } else { Ok(()) }
    }

    pub(super) fn into_answer(mut self) -> Answer {
        let best = self.best.take().and_then(|(_, plan)| plan::answer(self.level, plan));
        self.with_proof(best)
    }

    fn with_proof(&self, best: Option<Answer>) -> Answer {
        let nothing =
            Answer { need: None, at_least: None, reason: None, route: None, loops: false };
        Answer { at_least: self.level.rules.health(self.at_least), ..best.unwrap_or(nothing) }
    }
}
