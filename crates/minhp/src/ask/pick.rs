//! The one place that picks a solver. The questions ask it, and no solver does.

use crate::solve::spares::{Spares, Wanted};
use crate::solve::{dijkstra, rounds};
use crate::space::{Shape, Space, with_space};
use crate::{Error, Level, Moves, Once, Options, Rules, Tiling};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Solver {
    /// No room is entered twice.
    Sweep,
    /// The spare that a room needs does not depend on the walk so far.
    Spares,
    /// It does.
    Items,
}

impl Rules {
    /// Whether a [`Sweep`](crate::Sweep) can solve a grid under these rules.
    pub fn can_stream(&self) -> bool {
        (self.moves, self.tiling) == (Moves::RightDown, Tiling::Squares) && self.refills.is_empty()
    }
}

impl Level {
    /// Whether what a room does can depend on the walk so far, because of one-time
    /// rooms or doors. Such a level has no [`table`](crate::table).
    pub fn has_items(&self) -> bool {
        solver(self) == Solver::Items
    }
}

pub(super) fn solver(level: &Level) -> Solver {
    let acts_once = |room| level.split(room).1 != 0;
    if level.items.has_doors || level.items.has_pickups {
        Solver::Items
    } else if level.shape() == Shape::Sweepable && level.rules.can_stream() {
        // Going right and down, the one-time values of the grid act like any other.
        Solver::Sweep
    } else if level.rules.once != Once::None && (0..level.grid.cells.len()).any(acts_once) {
        Solver::Items
    } else {
        Solver::Spares
    }
}

/// Whether the level's items are to be [folded](crate::solve::items::fold) into its rooms before a
/// solver is picked, since no room is entered twice.
pub(super) fn folds(level: &Level) -> bool {
    level.shape() == Shape::Sweepable && level.has_items()
}

/// Runs the search that finds the spares of a level without items.
pub(super) fn spares(
    level: &Level,
    space: &impl Space,
    wanted: Wanted,
    options: &Options,
) -> Result<Spares, Error> {
    let best_value = level.grid.best_value();
    if i64::from(best_value) <= space.least_cost() {
        dijkstra::search(level, space, wanted, options)
    } else {
        rounds::search(level, space, wanted, options)
    }
}

/// For each node of a level without items, the health above the floor that it takes to go on.
pub(super) fn needed_onwards(level: &Level, options: &Options) -> Result<Vec<i64>, Error> {
    with_space!(level, space => Ok(spares(level, space, Wanted::Table, options)?.after))
}
