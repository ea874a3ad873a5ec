//! The entry rule in a loop: the judge of every route.

use rustc_hash::FxHashSet;

use crate::rules::check_range;
use crate::{Error, Level, Move, Pos, Route};

/// The most visits that a walk keeps.
const MAX_VISITS: usize = 1_000_000;

/// How a walk ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The walker entered a goal alive.
    Arrived,
    /// Health fell below the floor.
    Died,
    /// A move met a wall, the border or a locked door, or the rules forbid it.
    Blocked,
    /// The moves ran out before a goal.
    StoppedShort,
}

impl Outcome {
    /// `arrived`, `died`, `blocked` or `stopped_short`.
    pub fn name(self) -> &'static str {
        ["arrived", "died", "blocked", "stopped_short"][self as usize]
    }
}

/// The walker just after entering a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The moves made so far.
    pub step: u64,
    /// The room.
    pub pos: Pos,
    /// The health after the room has acted.
    pub health: i64,
}

/// What happened on a route.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Walk {
    outcome: Outcome,
    last: Visit,
    lowest: Visit,
    visits: Vec<Visit>,
}

impl Walk {
    /// How the walk ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Where it ended.
    pub fn last(&self) -> Visit {
        self.last
    }

    /// The tightest room: the first where health is least.
    pub fn lowest(&self) -> Visit {
        self.lowest
    }

    /// Every visit, the start included; `None` above a million.
    pub fn path(&self) -> Option<&[Visit]> {
        (self.last.step < MAX_VISITS as u64).then_some(&self.visits)
    }

    /// The path, or for a longer walk up to a million of its visits, in order:
    /// the middle laps of long groups are left out.
    pub fn outline(&self) -> &[Visit] {
        &self.visits
    }
}

/// What the walker has used up and carries.
pub(crate) struct Memory<'a> {
    level: &'a Level,
    entered: FxHashSet<usize>,
    used: FxHashSet<usize>,
    keys: FxHashSet<usize>,
}

impl<'a> Memory<'a> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let (entered, used, keys) = Default::default();
        Self { level, entered, used, keys }
    }

    /// What entering a room does to health; `None` at a locked door.
    pub(crate) fn enter(&mut self, pos: Pos) -> Option<i64> {
        let index = self.level.grid.index(pos);
        let items = self.level.items(index);
        if !items.doors.iter().all(|key| self.keys.contains(key)) {
            return None;
        }
        let (value, once) = self.level.split(index);
        let mut change = i64::from(value);
        if once != 0 && self.entered.insert(index) {
            change += i64::from(once);
        }
        for &pickup in &items.pickups {
            if self.used.insert(pickup) {
                change += i64::from(self.level.pickups[pickup]);
            }
        }
        for &key in &items.keys {
            self.keys.insert(key);
        }
        Some(change)
    }
}

struct Walker<'a> {
    level: &'a Level,
    memory: Memory<'a>,
    walk: Walk,
    /// Whether to skip laps. Shorter routes are walked whole, for their path.
    skips: bool,
}

impl Walker<'_> {
    fn enter(&mut self, pos: Pos, cost: i64, step: u64) -> Result<(), Outcome> {
        let change = self.memory.enter(pos).ok_or(Outcome::Blocked)?;
        let walk = &mut self.walk;
        let health = self.level.rules.enter(walk.last.health, change - cost);
        walk.last = Visit { step, pos, health };
        if step == 0 || health < walk.lowest.health {
            walk.lowest = walk.last;
        }
        if walk.visits.len() < MAX_VISITS {
            walk.visits.push(walk.last);
        }
        if health < self.level.rules.floor {
            Err(Outcome::Died)
        } else if self.level.is_goal(pos) {
            Err(Outcome::Arrived)
        } else {
            Ok(())
        }
    }

    fn lap(&mut self, moves: &[Move]) -> Result<(), Outcome> {
        let rules = &self.level.rules;
        for &step in moves {
            let from = self.walk.last;
            let allowed = rules.moves.list().contains(&step);
            let to = self.level.neighbour(from.pos, step).filter(|_| allowed);
            self.enter(to.ok_or(Outcome::Blocked)?, rules.cost(step), from.step.saturating_add(1))?;
        }
        Ok(())
    }

    fn stretch(&mut self, moves: &[Move], laps: u64) -> Result<(), Outcome> {
        let first = self.walk.last.pos;
        let mut done = 0;
        while done < laps {
            self.lap(moves)?;
            done += 1;
            // The first lap uses up what acts once; the second meets the cap.
            if done == 2 && laps > 3 && self.skips && self.walk.last.pos == first {
                done += self.skip(moves, laps - 3);
            }
        }
        Ok(())
    }

    /// Passes over up to `most` laps of a loop, but never the walker's last two.
    /// Each maps health `h` to `min(limit, h + gain)`.
    fn skip(&mut self, moves: &[Move], most: u64) -> u64 {
        let rules = &self.level.rules;
        let last = &mut self.walk.last;
        let (mut pos, mut gain, mut dip, mut limit) = (last.pos, 0, 0, i64::MAX);
        for &step in moves {
            pos = step.apply(pos).unwrap_or(pos);
            let value = self.level.split(self.level.grid.index(pos)).0;
            let change = i64::from(value) - rules.cost(step);
            gain += i128::from(change);
            dip = dip.min(gain);
            limit = rules.enter(limit, change);
        }
        let spare = i128::from(last.health) - i128::from(rules.floor) + dip;
        let survived = if gain < 0 { (spare / -gain).max(0) } else { i128::MAX };
        let laps = u64::try_from(survived).map_or(most, |laps| laps.min(most));
        let health = gain.saturating_mul(laps.into()).saturating_add(last.health.into());
        last.health = i64::try_from(health).map_or(limit, |health| health.min(limit));
        last.step = last.step.saturating_add(laps.saturating_mul(moves.len() as u64));
        laps
    }
}

impl Level {
    /// Walks a route from the start with this much health.
    ///
    /// The walk ends on entering a goal, whatever moves are left. Time does not
    /// grow with the laps of a loop. Health stops rising at `i64::MAX`.
    ///
    /// # Errors
    /// If `health` is negative or above the cap.
    pub fn replay(&self, health: i64, route: &Route) -> Result<Walk, Error> {
        let what = match self.rules.cap {
            Some(_) => "the starting health, which may not be above the cap,",
            None => "the starting health",
        };
        check_range(what, health, 0, self.rules.cap.unwrap_or(i64::MAX))?;
        let first = Visit { step: 0, pos: self.start, health };
        let walk = Walk { outcome: Outcome::Died, last: first, lowest: first, visits: Vec::new() };
        let skips = route.len() >= MAX_VISITS as u64;
        let mut walker = Walker { level: self, memory: Memory::new(self), walk, skips };
        let mut run = || {
            if health < self.rules.floor {
                return Err(Outcome::Died);
            }
            walker.enter(self.start, 0, 0)?;
            route.stretches().try_for_each(|(moves, laps)| walker.stretch(moves, laps))
        };
        walker.walk.outcome = run().err().unwrap_or(Outcome::StoppedShort);
        let Walk { last, visits, .. } = &walker.walk;
        if last.step < MAX_VISITS as u64 && visits.len() as u64 <= last.step && last.step > 0 {
            // It ended early after skipping laps, so its whole path is wanted after all.
            let mut whole = Route::default();
            let all =
                route.stretches().flat_map(|(moves, laps)| (0..laps).flat_map(move |_| moves));
            all.take(last.step as usize).for_each(|&step| whole.push(step));
            walker.walk.visits = self.replay(health, &whole)?.visits;
        }
        Ok(walker.walk)
    }
}
