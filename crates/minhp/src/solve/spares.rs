//! What the searches from the goals backwards find.

use crate::walk::enter::Entry;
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
        let entry = Entry::new(level.grid.cells[room], 0, level.refills(room));
        entry.spare_before(self.after[room], level.rules.headroom())
    }
}
