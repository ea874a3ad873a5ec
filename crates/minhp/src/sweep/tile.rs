//! The unit of work.

use crate::Grid;
use crate::grid::Walls;

/// Whole rows of a grid, in memory.
pub(super) struct Block<'a, T> {
    pub(super) cells: &'a [T],
    pub(super) cols: usize,
    /// Which row of the level comes first.
    pub(super) first_row: usize,
    pub(super) walls: &'a Walls,
}

impl<'a> Block<'a, i32> {
    pub(super) fn of(grid: &'a Grid, first_row: usize) -> Self {
        Self { cells: &grid.cells, cols: grid.cols(), first_row, walls: &grid.walls }
    }
}

/// A rectangle of a block, with the margins around it.
pub(super) struct Tile<'a, T> {
    pub(super) block: &'a Block<'a, T>,
    /// The index of its top left cell.
    pub(super) first: usize,
    /// Goes in as the margins below the tile, comes out as those of its top row.
    pub(super) below: &'a mut [i64],
    /// Goes in as the margins right of the tile, comes out as those of its left column.
    pub(super) right: &'a mut [i64],
    pub(super) cost: i64,
    pub(super) headroom: i64,
}

impl<T> Tile<'_, T> {
    /// Whether every room of the tile is sure to have a margin, so that a step
    /// need not look for walls, dead ends or the cap.
    pub(super) fn is_open(&self) -> bool {
        let has_exit = |edge: &[i64]| edge.last().is_some_and(|&margin| margin <= self.headroom);
        !self.block.walls.any
            && self.headroom == crate::rules::UNCAPPED
            && (has_exit(self.below) || has_exit(self.right))
    }
}
