//! How far the walker gets from the start.

use super::pick;
use crate::level::frame::Frame;
use crate::{Error, Level, MAX_HEALTH, Options, Pos, Table};

/// For each room, the most health with which it can be entered. Takes eight bytes a room.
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
    most_healths(level, health, false, options)
}

/// The same as [`reach`], but only for rooms from which the start can be regained.
///
/// # Errors
/// As for [`reach`].
pub fn reach_and_back(level: &Level, health: i64, options: &Options) -> Result<Reach, Error> {
    most_healths(level, health, true, options)
}

fn most_healths(
    level: &Level,
    health: i64,
    and_back: bool,
    options: &Options,
) -> Result<Reach, Error> {
    level.check_start()?;
    level.check_cap()?;
    level.check_health(health, MAX_HEALTH)?;
    let healths = pick::most_healths(level, health, and_back, options)?;
    Ok(Reach(Table::of_healths(healths, &level.grid)))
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
    Ok(Survivable { rooms: pick::survivable(level, options)?, frame: level.grid.frame.clone() })
}
