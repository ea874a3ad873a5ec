//! The search for a level's need, from the first bounds to the answer.

use std::sync::Arc;
use std::time::Duration;

use super::board::Board;
use super::bounds::{Bounds, Found};
use super::contract::{Monsters, contract};
use super::effort::{Effort, FIRST_TURN, LONGEST_TURN, both, threads_for};
use super::jobs::{Climb, Narrowing, Routes, Side, Turn};
use super::proof::{Proof, Proofs};
use super::relax::Relaxer;
use super::tour;
use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::solve::locks::{self, Passage};
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::walk::plan::Plan;
use crate::{Answer, Error, Level, Options, Reason};

const WATCH_EVERY: Duration = Duration::from_millis(20);

/// Its owner solves the simpler levels that it begins with, and picks its proofs.
pub(crate) struct Search<'a> {
    level: &'a Level,
    options: &'a Options,
    deadline: Deadline,
    judge: Judge<'a>,
    bounds: Bounds,
    passage: Passage,
    relaxer: Relaxer<'a>,
    next_watch: Duration,
    is_called_off: bool,
}

/// Without memory to go on, the bounds so far still stand.
fn unless_out_of_memory<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::OutOfMemory { .. }) => Ok(None),
        other => other.map(Some),
    }
}

impl<'a> Search<'a> {
    /// For a level that could be won without its doors, given health enough.
    pub(crate) fn new(level: &'a Level, options: &'a Options) -> Result<Self, Error> {
        let deadline = Deadline::new(options);
        let passage = match level.items.keys_matter() {
            true => locks::passage(level, options, deadline.share(20))?,
            false => Passage::Open(Vec::new()),
        };
        let mut search = Self {
            level,
            options,
            deadline,
            judge: Judge::new(level)?,
            bounds: Bounds::new(level, &options.settle),
            passage,
            relaxer: Relaxer::new(level),
            next_watch: Duration::ZERO,
            is_called_off: false,
        };
        match &search.passage {
            Passage::Open(plan) => search.offer(plan.clone()),
            Passage::Locked(_) => search.bounds.raise(NEVER),
            Passage::Unknown => {}
        }
        Ok(search)
    }

    /// Judges a plan under the real rules, and keeps it if it is the best so far.
    fn offer(&mut self, mut plan: Plan) {
        self.judge.drop_hubs(&mut plan);
        self.bounds.offer(self.judge.spare(&plan), || Arc::new(Found::Plan(plan)));
    }

    /// A level without items, whose answer is worth [learning](Self::learn).
    pub(crate) fn next_simpler_level(&mut self) -> Result<Option<Level>, Error> {
        if self.bounds.open().is_empty() || self.relaxer.is_a_lower_bound && self.is_over()? {
            return Ok(None);
        }
        Ok(unless_out_of_memory(self.relaxer.next())?.flatten())
    }

    /// Takes in the last simpler level's least spare and its plan, if it has any.
    pub(crate) fn learn(&mut self, found: Result<Option<(i64, Plan)>, Error>) -> Result<(), Error> {
        let Some(found) = unless_out_of_memory(found)? else { return Ok(()) };
        let (spare, plan) = found.unwrap_or((NEVER, Plan::new()));
        self.offer(plan);
        if self.relaxer.is_a_lower_bound {
            self.bounds.raise(spare);
        }
        Ok(())
    }

    /// The board to search on; `None` if the search is over before that.
    pub(crate) fn board(&mut self) -> Result<Option<Board<'a>>, Error> {
        const SMALL: usize = 1 << 14;
        if self.is_over()? || self.bounds.has_answered() && self.level.grid.cells.len() > SMALL {
            return Ok(None);
        }
        let threads = self.options.thread_count();
        let board = Board::of_nodes(self.level)
            .and_then(|fine| contract(fine, Monsters::InTheWay, threads, self.deadline));
        unless_out_of_memory(board)
    }

    /// Narrows the bounds until they meet, settle the question or run out of time.
    ///
    /// Two lanes take each turn side by side, and then tell each other what they found.
    pub(crate) fn narrow(&mut self, board: &Board<'_>, proofs: Proofs) -> Result<(), Error> {
        let Some(goals) = unless_out_of_memory(board.goals())? else { return Ok(()) };
        let mut above = Narrowing::new(Side::Above, proofs.from_above);
        let mut below = Narrowing::new(Side::Below(Climb::new()), proofs.from_below);
        let (mut routes, mut work, goals) = (Routes::new(), FIRST_TURN, &goals[..]);
        let threads = self.options.thread_count();
        // A few milliseconds make a small level exact, even if less was asked.
        while !(self.is_over()? || self.bounds.has_answered() && work == LONGEST_TURN) {
            // Chains find better routes than beams do.
            let for_beams =
                if above.proof() == Some(Proof::Chains) { work / 8 } else { work / 4 * 3 };
            let mut copy = self.bounds.clone();
            let mut first = Turn { board, goals, bounds: &mut self.bounds, effort: Effort(work) };
            let mut second = Turn { board, goals, bounds: &mut copy, effort: Effort(for_beams) };
            let second_lane = || {
                routes.work(&mut second);
                second.effort.0 += work - for_beams;
                below.work(&mut second);
                routes.work(&mut second);
            };
            both(threads_for(work, threads), || above.work(&mut first), second_lane);
            let have_given_up = first.effort.0 > 0 && second.effort.0 > 0;
            self.bounds.merge(copy);
            if have_given_up {
                break;
            }
            work = (2 * work).min(LONGEST_TURN);
        }
        Ok(())
    }

    /// Also shows the watcher the bounds, now and then.
    fn is_over(&mut self) -> Result<bool, Error> {
        self.options.check_interrupt()?;
        if self.is_called_off || self.bounds.open().is_empty() || self.deadline.has_passed() {
            return Ok(true);
        }
        let (elapsed, rules) = (self.deadline.elapsed(), &self.level.rules);
        if let Some(watcher) = self.options.watcher.as_ref().filter(|_| elapsed >= self.next_watch)
        {
            self.next_watch = elapsed + WATCH_EVERY;
            let need = self.bounds.best.as_ref().and_then(|best| rules.health(best.0));
            let so_far = Answer { need, ..Answer::open(rules.health(self.bounds.at_least)) };
            self.is_called_off = watcher(&so_far).is_break();
        }
        Ok(self.is_called_off)
    }

    pub(crate) fn finish(
        self,
        board: Option<Board<'_>>,
        with_route: bool,
    ) -> Result<Answer, Error> {
        let (level, bounds) = (self.level, &self.bounds);
        if bounds.is_impossible() {
            return Ok(Answer::impossible(self.reason()?));
        }
        // Where nothing heals twice, an exact need has nothing to learn from the route.
        let never_heals = || {
            level.passages.healing_ends(&level.grid).next().is_none()
                && !level.items.has_gear()
                && (0..level.grid.cells.len()).all(|room| level.split(room).0 <= 0)
        };
        let at_least = level.rules.health(bounds.at_least);
        if !with_route && bounds.open().is_empty() && never_heals() {
            return Ok(Answer::exact(bounds.at_least + level.rules.floor, None));
        }
        let plan = match (bounds.best.as_ref().map(|best| &*best.1), board) {
            (Some(Found::Plan(plan)), _) => plan.clone(),
            (Some(Found::Tour(tour)), Some(board)) => tour::plan(&board, tour)?,
            _ => return Ok(Answer::open(at_least)),
        };
        let best = finish::answer(&self.judge, plan)?;
        Ok(best.map_or(Answer::open(at_least), |best| Answer { at_least, ..best }))
    }

    fn reason(self) -> Result<Reason, Error> {
        let passage = match self.passage {
            Passage::Unknown => locks::passage(self.level, self.options, self.deadline)?,
            known => known,
        };
        Ok(match passage {
            Passage::Locked(key) => Reason::Key(key),
            Passage::Unknown if self.level.rules.cap.is_none() => {
                Reason::Key(self.level.items.key_names[0].clone())
            }
            _ => Reason::Cap,
        })
    }
}
