//! How far the walker gets from the start.

use super::pick::{self, Solver};
use crate::level::frame::Frame;
use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::solve::items::{Limits, Unrolled};
use crate::solve::labels::Labels;
use crate::solve::{arrivals, flood, items, rounds};
use crate::{Error, Level, MAX_HEALTH, Options, Pos, Table, memory};

/// For each room, the most health with which it can be entered. Takes up to eight bytes a room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reach {
    table: Table,
    is_exact: bool,
}

impl Reach {
    /// The most health in a room; `None` for a wall, a place off the grid, or a room that is
    /// out of reach.
    pub fn health(&self, pos: Pos) -> Option<i64> {
        self.table.get(pos)
    }

    /// Among one-time rooms, doors or gear, time or memory may run out. Every health can then be
    /// had, but there may be walks that have more, or that get further.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The same healths as a table, to be written or drawn.
    pub fn into_table(self) -> Table {
        self.table
    }
}

/// For each room, the most health with which it can be entered, walking from the start
/// with `health`. Goals and waypoints play no part. Among items, see [`Reach::is_exact`].
///
/// # Errors
/// If the level has no start, if `health` is negative or above the cap, if a loop heals without
/// a cap, or if memory runs out.
pub fn reach(level: &Level, health: i64, options: &Options) -> Result<Reach, Error> {
    checked_reach(level, health, false, options)
}

/// The same as [`reach`], but only for rooms from which the start can be regained.
///
/// # Errors
/// As for [`reach`].
pub fn reach_and_back(level: &Level, health: i64, options: &Options) -> Result<Reach, Error> {
    checked_reach(level, health, true, options)
}

fn checked_reach(
    level: &Level,
    health: i64,
    and_back: bool,
    options: &Options,
) -> Result<Reach, Error> {
    level.check_start()?;
    level.check_cap()?;
    level.check_health(health, MAX_HEALTH)?;
    if !level.rules.via.is_empty() {
        let mut direct = level.try_clone()?;
        direct.rules.via.clear();
        return checked_reach(&direct, health, and_back, options);
    }
    let (spare, folded) =
        (health - level.rules.floor, pick::folds(level).then(|| items::fold(level)));
    let folded = folded.transpose()?;
    let simplest = folded.as_ref().unwrap_or(level);
    let (spares, is_exact) = if simplest.has_items() {
        let (spares, is_exact) = among_items(simplest, spare, and_back, options)?;
        (Labels::Array(spares), is_exact)
    } else {
        let homes = if and_back { vec![level.start] } else { Vec::new() };
        (most_spares_without_items(simplest, spare, homes, options)?, true)
    };
    Ok(Reach { table: Table::of_spares(level, spares), is_exact })
}

/// For each room the most spare with which it can be entered, and whether that is proven.
fn among_items(
    level: &Level,
    spare: i64,
    and_back: bool,
    options: &Options,
) -> Result<(Vec<i64>, bool), Error> {
    let (level, deadline) =
        (&Level { goals: Vec::new(), ..level.try_clone()? }, Deadline::new(options));
    let share = if and_back { deadline.share(4) } else { deadline };
    let range = items::most_spares(level, spare, pick::exact_proofs, share, options)?;
    if let Some(room) = range.endless {
        return Err(arrivals::endless(Some(level.notation.place(level.grid.pos(room)))));
    } else if !and_back {
        return Ok((range.spares, range.is_exact));
    }
    let spares = if range.is_exact { &range.spares[..] } else { &[] };
    let mut limits = Limits { things: usize::MAX, spares, deadline: deadline.share(2) };
    if let Some(unrolled) = items::unroll(level, limits, options)? {
        return Ok((there_and_back(level, &unrolled, spare, options)?, true));
    }
    // Harder games, in which ever more things are as they really are.
    let mut found = memory::filled(NEVER, level.grid.cells.len())?;
    let start = level.start_node();
    found[start] = range.spares[start];
    limits.things = 1;
    loop {
        // The graph then takes about as long to search as to make.
        limits.deadline = deadline.share_of_the_rest(2);
        let Some(unrolled) = items::unroll(level, limits, options)? else { break };
        found = there_and_back(level, &unrolled, spare, options)?;
        found[start] = range.spares[start];
        limits.things += 2;
        if deadline.has_passed() || limits.things > usize::BITS as usize {
            break;
        }
    }
    let is_exact = range.is_exact && found == range.spares;
    Ok((found, is_exact))
}

fn there_and_back(
    level: &Level,
    unrolled: &Unrolled,
    spare: i64,
    options: &Options,
) -> Result<Vec<i64>, Error> {
    let Unrolled { graph, rooms } = unrolled;
    let is_home = |state: &usize| rooms[*state] as usize == level.start_node();
    let homes = (0..rooms.len()).filter(is_home).map(|state| Pos::new(state, 0)).collect();
    let by_state = match most_spares_without_items(graph, spare, homes, options) {
        Err(Error::Unsupported(_)) => return Err(arrivals::endless(None)),
        other => other?,
    };
    let mut spares = memory::filled(NEVER, level.grid.cells.len())?;
    for (state, &room) in rooms.iter().enumerate().skip(1) {
        if let Some(most) = spares.get_mut(room as usize) {
            *most = arrivals::more_of(*most, by_state.get(state));
        }
    }
    Ok(spares)
}

/// Unless `homes` is empty, a room counts only if one of them can be reached from it.
fn most_spares_without_items(
    level: &Level,
    spare: i64,
    homes: Vec<Pos>,
    options: &Options,
) -> Result<Labels, Error> {
    let mut way_back = None;
    if !homes.is_empty() {
        way_back =
            Some(pick::needed_onwards(&Level { goals: homes, ..level.try_clone()? }, options)?);
    }
    arrivals::most_spares(level, pick::arrivals(level, spare, options)?, way_back.as_ref())
}

/// The rooms that the walker can enter alive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Survivable {
    pub(crate) rooms: Vec<bool>,
    pub(crate) frame: Frame,
}

impl Survivable {
    /// Whether a room is among them.
    pub fn contains(&self, pos: Pos) -> bool {
        self.frame.find(pos).is_some_and(|room| self.rooms[room])
    }
}

/// The rooms that the walker gets to alive with as much health as the cap allows, before a goal
/// ends the walk. Shows how far an impossible level goes.
///
/// Among one-time rooms the search takes a tenth of the time limit: every room that it gives can
/// be reached, and a few more may be.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), has over 2^32 rooms, or memory runs out.
pub fn survivable(level: &Level, options: &Options) -> Result<Survivable, Error> {
    level.check_complete()?;
    let rooms = match pick::solver(level) {
        _ if level.rules.cap.is_none() && !level.items.keys_matter() => flood::rooms(level)?,
        Solver::Items => {
            let (spare, deadline) = (level.rules.headroom(), Deadline::new(options).share(10));
            let range = items::most_spares(level, spare, pick::exact_proofs, deadline, options)?;
            memory::collect(range.spares.iter().map(|&spare| spare != NEVER))?
        }
        Solver::Sweep | Solver::Spares => rounds::survivable(level, options)?,
    };
    Ok(Survivable { rooms, frame: level.grid.frame.clone() })
}
