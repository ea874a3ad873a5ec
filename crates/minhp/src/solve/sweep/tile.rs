//! The unit of work.

use std::ops::Range;

use crate::level::grid::Walls;
use crate::{Grid, Pos};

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

/// A rectangle of a block, with the spares around it.
pub(super) struct Tile<'a, T> {
    pub(super) block: &'a Block<'a, T>,
    /// The index of its top left cell.
    pub(super) first: usize,
    /// Where that cell is in the level, with row and column swapped if it is flipped.
    pub(super) corner: Pos,
    /// Whether its rows are the level's columns.
    pub(super) is_flipped: bool,
    /// Goes in as the spares below the tile, comes out as those of its top row.
    pub(super) below: &'a mut [i64],
    /// Goes in as the spares right of the tile, comes out as those of its left column.
    pub(super) right: &'a mut [i64],
    pub(super) cost: i64,
    pub(super) headroom: i64,
}

impl<'a, T> Tile<'a, T> {
    /// Some of its rooms. Those right of them and below them must be swept first.
    pub(super) fn part(&mut self, rows: Range<usize>, cols: Range<usize>) -> Tile<'_, T> {
        Tile {
            first: self.first + rows.start * self.block.cols + cols.start,
            corner: Pos::new(self.corner.row + rows.start, self.corner.col + cols.start),
            below: &mut self.below[cols],
            right: &mut self.right[rows],
            ..*self
        }
    }

    /// The same tile, given a block that holds its columns as rows.
    pub(super) fn flipped(self, block: &'a Block<'a, i32>) -> Tile<'a, i32> {
        let Self { corner, below, right, cost, headroom, .. } = self;
        let corner = Pos::new(corner.col, corner.row);
        Tile {
            block,
            first: 0,
            corner,
            is_flipped: true,
            below: right,
            right: below,
            cost,
            headroom,
        }
    }

    /// Whether every room of the tile is sure to have a spare, so that a step
    /// need not look for walls, dead ends or the cap.
    pub(super) fn is_open(&self) -> bool {
        let has_exit = |edge: &[i64]| edge.last().is_some_and(|&spare| spare <= self.headroom);
        !self.block.walls.any
            && self.headroom == crate::level::rules::UNCAPPED
            && (has_exit(self.below) || has_exit(self.right))
    }
}
