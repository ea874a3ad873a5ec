//! From the moves that a search found to a route that can be shown.
//!
//! Searches treat a healing loop as one move that heals all it can. A *plan* is
//! such a list of moves. Here it gets its exact need, loses its idle detours,
//! and has just as many laps written in as it takes.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::replay::Memory;
use crate::rules::{NEVER, margin_before};
use crate::{Answer, Level, Move, Moves, Pos, Route};

/// How many steps may be replayed in the hunt for idle detours.
const TIDY_STEPS: usize = 4_000_000;

/// A move that gains health when it is taken back and made again.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lap {
    /// The margin it takes, after the move, to survive a lap.
    entry: i64,
    /// The margin that enough laps end with.
    limit: i64,
    gain: i64,
}

impl Lap {
    #[inline]
    pub(crate) fn of(level: &Level, from: Pos, step: Move, to: Pos) -> Option<Self> {
        let (cost, headroom) = (level.rules.cost(step), level.rules.headroom());
        let change = |pos| i64::from(level.split(level.grid.index(pos)).0) - cost;
        let (back, forth) = (change(from), change(to));
        let lap =
            Self { entry: (-back).max(0), limit: headroom + forth.min(0), gain: back + forth };
        let can_repeat = || level.rules.moves != Moves::RightDown && !level.is_goal(to);
        (lap.gain > 0 && lap.limit >= 0 && can_repeat()).then_some(lap)
    }

    /// The margin after as many laps as help.
    #[inline]
    pub(crate) fn heal(self, margin: i64) -> i64 {
        if margin >= self.entry { margin.max(self.limit) } else { margin }
    }
}

/// The entry into one room of a plan.
struct Entry {
    pos: Pos,
    change: i64,
    lap: Option<Lap>,
}

/// The rooms of a plan, from the start to the first goal. `None` if it is
/// blocked or stops short.
fn entries(level: &Level, plan: &[Move]) -> Option<Vec<Entry>> {
    let mut memory = Memory::new(level);
    let mut pos = level.start;
    let mut entries = vec![Entry { pos, change: memory.enter(pos)?, lap: None }];
    let mut moves = plan.iter();
    while !level.is_goal(pos) {
        let (from, &step) = (pos, moves.next()?);
        pos = level.neighbour(from, step)?;
        let change = memory.enter(pos)? - level.rules.cost(step);
        entries.push(Entry { pos, change, lap: Lap::of(level, from, step, pos) });
    }
    Some(entries)
}

/// Works backwards to the margin that the entries need. Shows `leaving` the
/// margin it takes to leave each room.
fn work_back(entries: &[Entry], headroom: i64, mut leaving: impl FnMut(i64)) -> i64 {
    entries.iter().rev().fold(0, |after, entry| {
        leaving(after);
        let lap = entry.lap.filter(|lap| after <= lap.limit);
        margin_before(lap.map_or(after, |lap| after.min(lap.entry)), entry.change, headroom)
    })
}

/// The least starting margin with which a plan arrives, or [`NEVER`].
pub(crate) fn margin(level: &Level, plan: &[Move]) -> i64 {
    let headroom = level.rules.headroom();
    let margin = entries(level, plan).map(|entries| work_back(&entries, headroom, |_| {}));
    margin.filter(|&margin| margin <= headroom).unwrap_or(NEVER)
}

/// Cuts out every round trip that the plan can do without.
fn tidy(level: &Level, plan: &mut Vec<Move>) {
    let mut allowed = margin(level, plan);
    let mut budget = TIDY_STEPS;
    'anew: while let Some(entries) = entries(level, plan) {
        plan.truncate(entries.len() - 1);
        // When the walker was in each room, or one move back from it during laps.
        let mut visits: FxHashMap<Pos, Vec<(usize, Option<Move>)>> = FxHashMap::default();
        for (now, entry) in entries.iter().enumerate() {
            let earlier = visits.entry(entry.pos).or_default();
            for &(then, back) in earlier.iter().filter(|(then, _)| then + 1 < now) {
                let Some(left) = budget.checked_sub(plan.len()) else { return };
                budget = left;
                let shorter = [&plan[..then], back.as_slice(), &plan[now..]].concat();
                let needed = margin(level, &shorter);
                if needed <= allowed {
                    (*plan, allowed) = (shorter, needed);
                    continue 'anew;
                }
            }
            earlier.push((now, None));
            if entry.lap.is_some() {
                let back = Some(plan[now - 1].reversed());
                visits.entry(entries[now - 1].pos).or_default().push((now, back));
            }
        }
        return;
    }
}

/// The answer that a plan proves to be enough, taken as exact. `None` if the
/// plan does not arrive.
pub(crate) fn answer(level: &Level, mut plan: Vec<Move>) -> Option<Answer> {
    tidy(level, &mut plan);
    let headroom = level.rules.headroom();
    let mut entries = entries(level, &plan)?;
    let mut leaving = Vec::with_capacity(entries.len());
    let needed = work_back(&entries, headroom, |margin| leaving.push(margin));
    let need = level.rules.health(needed)?;

    let mut route = Route::default();
    let mut margin = (needed + entries[0].change).min(headroom);
    for ((entry, &step), &wanted) in
        entries[1..].iter().zip(&plan).zip(leaving.iter().rev().skip(1))
    {
        route.push(step);
        margin = (margin + entry.change).min(headroom);
        if let Some(lap) = entry.lap.filter(|_| margin < wanted) {
            let laps = (wanted - margin + lap.gain - 1) / lap.gain;
            route.push_laps([step.reversed(), step], laps.unsigned_abs());
            margin = (margin + laps * lap.gain).min(lap.limit);
        }
    }

    // It leans on a loop if it would need more with every room healing once.
    let mut healed = FxHashSet::default();
    for entry in &mut entries {
        let value = level.split(level.grid.index(entry.pos)).0;
        if value > 0 && !healed.insert(entry.pos) {
            entry.change -= i64::from(value);
        }
        entry.lap = None;
    }
    let loops = work_back(&entries, headroom, |_| {}) > needed;
    Some(Answer { loops, ..Answer::exact(need, Some(route)) })
}
