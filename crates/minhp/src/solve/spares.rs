//! What the searches from the goals backwards find.

use crate::walk::enter::{spare_before, spare_on_arrival};
use crate::{Level, Move};

/// No spare is below this, so nothing ever lowers a wall.
pub(crate) const WALL: i64 = -1;

/// How much of a search is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The start's spare. Elsewhere a spare may be too high, but is enough.
    Start,
    /// Every spare, and the first moves.
    Table,
}

pub(crate) struct Spares {
    /// For each node, the spare it takes to go on from there.
    pub(crate) after: Vec<i64>,
    /// Empty unless a table is wanted.
    pub(crate) first_moves: Vec<Option<Move>>,
    /// Whether a best route may heal twice in one room.
    pub(crate) may_loop: bool,
}

impl Spares {
    /// The starting spare that a walk from a room needs, which may be above the cap.
    #[inline]
    pub(crate) fn needed_from(&self, level: &Level, room: usize) -> i64 {
        let value = level.grid.cells[room].into();
        spare_before(self.on_entering(level, room, room), value, level.rules.headroom())
    }

    /// The spare that entering a node must leave, before its room refills.
    #[inline]
    pub(crate) fn on_entering(&self, level: &Level, node: usize, room: usize) -> i64 {
        spare_on_arrival(self.after[node], level.refills(room), level.rules.headroom())
    }
}
