//! How far the walker gets from the start.

use super::pick::{self, Solver};
use crate::level::frame::Frame;
use crate::level::rules::NEVER;
use crate::solve::labels::Labels;
use crate::solve::{arrivals, flood, items, rounds};
use crate::{Error, Level, MAX_HEALTH, Options, Pos, Table, memory};

/// For each room, the most health with which it can be entered. Takes up to eight bytes a room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reach(Table);

impl Reach {
    /// The most health in a room; `None` for a wall, a place off the grid, or a room that is
    /// out of reach.
    pub fn health(&self, pos: Pos) -> Option<i64> {
        self.0.get(pos)
    }

    /// The same healths as a table, to be written or drawn.
    pub fn into_table(self) -> Table {
        self.0
    }
}

/// For each room, the most health with which it can be entered, walking from the start
/// with `health`. Goals play no part.
///
/// # Errors
/// If the level has no start, if `health` is negative or above the cap, if a loop heals without
/// a cap, if one-time rooms and doors make over four million states, or if memory runs out.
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
    let spares = most_spares(level, health - level.rules.floor, and_back, options)?;
    Ok(Reach(Table::of_spares(level, spares)))
}

/// For each room, the most spare with which it can be entered.
fn most_spares(
    level: &Level,
    spare: i64,
    and_back: bool,
    options: &Options,
) -> Result<Labels, Error> {
    let folded;
    let mut level = level;
    if pick::folds(level) {
        folded = items::fold(level)?;
        level = &folded;
    }
    if !level.has_items() {
        let homes = if and_back { vec![level.start] } else { Vec::new() };
        return most_spares_without_items(level, spare, homes, options);
    }
    // Each state of the walker becomes a node of a graph. The first lies before the start.
    let (states, rooms) = items::unroll(level, options)?;
    let is_home = |state: &usize| and_back && rooms[*state] as usize == level.start_node();
    let homes = (0..rooms.len()).filter(is_home).map(|state| Pos::new(state, 0)).collect();
    let by_state = match most_spares_without_items(&states, spare, homes, options) {
        Err(Error::Unsupported(_)) => return Err(arrivals::endless(None)),
        other => other?,
    };
    let mut spares = memory::filled(NEVER, level.grid.cells.len())?;
    for (state, &room) in rooms.iter().enumerate().skip(1) {
        // A hub lies past the last room.
        if let Some(most) = spares.get_mut(room as usize) {
            *most = arrivals::more_of(*most, by_state.get(state));
        }
    }
    Ok(Labels::Array(spares))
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
/// Among one-time rooms the search is bounded: every room that it gives can be
/// reached, and a few more may be.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), has over 2^32 rooms, or memory runs out.
pub fn survivable(level: &Level, options: &Options) -> Result<Survivable, Error> {
    level.check_complete()?;
    let rooms = match pick::solver(level) {
        _ if level.rules.cap.is_none() && !level.items.has_doors => flood::rooms(level)?,
        Solver::Items => items::survivable(level, options)?,
        Solver::Sweep | Solver::Spares => rounds::survivable(level, options)?,
    };
    Ok(Survivable { rooms, frame: level.grid.frame.clone() })
}
