//! What the searches from the goals backwards find.

use super::labels::Labels;
use crate::level::rules::NEVER;
use crate::walk::enter::Entry;
use crate::{Error, Level, Move, memory};

/// No spare is below this, so nothing ever lowers a wall.
pub(crate) const WALL: i64 = -1;

/// How much of a search is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The start's spare. Elsewhere a spare may be too high, but is enough.
    Start,
    /// Every spare.
    Table,
    /// Every spare, and the first moves.
    FirstMoves,
}

pub(crate) struct Spares {
    /// For each node, the spare it takes to go on from there.
    pub(crate) after: Labels,
    /// Empty unless they are wanted.
    pub(crate) first_moves: Vec<Option<Move>>,
    /// Whether a best route may heal twice in one room.
    pub(crate) may_loop: bool,
}

impl Spares {
    /// The starting spare that a walk from a room needs, which may be above the cap.
    pub(crate) fn needed_from(&self, level: &Level, room: usize) -> i64 {
        needed_from(level, room, self.after.get(room))
    }
}

/// The same, given the spare that it takes to go on from there.
#[inline]
pub(super) fn needed_from(level: &Level, room: usize, after: i64) -> i64 {
    let entry = Entry::new(level.grid.cells[room], 0, level.refills(room));
    entry.spare_before(after, level.rules.headroom())
}

/// A label for each of so many nodes, before any has one.
pub(super) fn no_labels(level: &Level, nodes: usize) -> Result<Vec<i64>, Error> {
    let (grid, mut labels) = (&level.grid, memory::filled(NEVER, nodes)?);
    if grid.walls.any {
        for (room, label) in labels[..grid.cells.len()].iter_mut().enumerate() {
            *label = grid.value(room).map_or(WALL, |_| NEVER);
        }
    }
    Ok(labels)
}
