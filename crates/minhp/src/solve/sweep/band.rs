//! A band of columns, swept upwards tile by tile.

use std::ops::Range;

use super::Cell;
use super::gather::GROUP;
use super::kernel::{Kernel, NARROW_COLS};
use super::tile::{Block, Tile};
use super::turns::{Turns, follow};
use crate::level::rules::NEVER;
use crate::solve::vectors;
use crate::{Answer, Error, Pos, Rules, memory};

/// The most columns and rows of a tile. Its edges stay in the cache, and little is
/// lost when it takes a second attempt in wider lanes.
pub(super) const TILE_COLS: usize = 8192;
const TILE_ROWS: usize = 256;
/// A grid of fewer rows keeps a column of spares instead of a row.
pub(super) const FLAT_ROWS: usize = 128;
/// The most rows of a narrow tile, which is laid on its side in the cache.
const TALL_ROWS: usize = 400;

/// What a sweep is asked.
pub(super) struct Course {
    pub(super) start: Pos,
    /// Sorted.
    pub(super) goals: Vec<Pos>,
    cost: i64,
    headroom: i64,
    pub(super) with_route: bool,
    pub(super) vectors: fearless_simd::Level,
}

/// What a sweep found.
pub(super) struct Swept {
    /// The spare it takes to move into the first room.
    pub(super) spare: i64,
    pub(super) turns: Vec<Turns>,
    pub(super) out_of_range: bool,
}

impl Swept {
    pub(super) const NOTHING: Self = Self { spare: NEVER, turns: Vec::new(), out_of_range: false };

    /// Adds the band to the left of what was swept so far.
    pub(super) fn then(mut self, left: Self) -> Self {
        self.turns.extend(left.turns);
        Self { spare: left.spare, out_of_range: self.out_of_range | left.out_of_range, ..self }
    }
}

impl Course {
    pub(super) fn new(rules: &Rules, start: Pos, goals: Vec<Pos>, with_route: bool) -> Self {
        let (cost, headroom) = (rules.step_cost, rules.headroom());
        Self { start, goals, cost, headroom, with_route, vectors: vectors::best() }
    }

    /// The rows that a route can use.
    pub(super) fn rows(&self) -> Range<usize> {
        self.start.row..self.goals.last().map_or(0, |goal| goal.row + 1)
    }

    /// The columns that a route can use.
    pub(super) fn cols(&self) -> Range<usize> {
        self.start.col..self.goals.iter().map(|goal| goal.col + 1).max().unwrap_or(0)
    }

    /// Checks that there is memory to sweep so many more rows.
    pub(super) fn check_memory(&self, rows: usize) -> Result<(), Error> {
        let cols = self.cols().len();
        // A flat grid is swept band by band. Lanes that wait or idle have turns too.
        let row = if rows < FLAT_ROWS { cols.min(TILE_COLS) } else { cols };
        let turns = if self.with_route { (rows + 16).saturating_mul(cols + 64) / 7 } else { 0 };
        memory::check((row * size_of::<i64>()).saturating_add(turns), 1)
    }

    /// `None` if the level is impossible.
    pub(super) fn answer(&self, rules: &Rules, swept: &Swept) -> Result<Option<Answer>, Error> {
        // Entering the start costs nothing.
        let Some(need) = rules.health((swept.spare - self.cost).max(0)) else { return Ok(None) };
        if self.with_route {
            // The moves take a byte each, in a list that may double as it grows.
            memory::check(self.rows().len() + self.cols().len(), 2)?;
        }
        let route = self.with_route.then(|| follow(&swept.turns, self.start, &self.goals));
        Ok(Some(Answer::exact(need, route)))
    }
}

/// Some columns, with the spares of the row last swept.
pub(super) struct Band {
    cols: Range<usize>,
    below: Vec<i64>,
    kernel: Kernel,
}

impl Band {
    pub(super) fn new(course: &Course, cols: Range<usize>) -> Self {
        let below = vec![NEVER; cols.len()];
        Self { cols, below, kernel: Kernel::new(course.vectors, course.with_route) }
    }

    /// Sweeps `rows`, with nothing to their right.
    pub(super) fn climb_alone<T: Cell>(
        &mut self,
        block: &Block<'_, T>,
        course: &Course,
        rows: Range<usize>,
    ) {
        let mut right = Vec::new();
        for rows in from_the_end(rows, 16 * TALL_ROWS) {
            right.clear();
            right.resize(rows.len(), NEVER);
            self.climb(block, course, rows, &mut right);
        }
    }

    /// Sweeps `rows`, and turns the spares `right` of them into those of the
    /// band's first column.
    pub(super) fn climb<T: Cell>(
        &mut self,
        block: &Block<'_, T>,
        course: &Course,
        rows: Range<usize>,
        right: &mut [i64],
    ) {
        let height = if self.cols.len() < NARROW_COLS { TALL_ROWS } else { TILE_ROWS };
        let tiles = self.cols.len().div_ceil(TILE_COLS).max(1);
        let width = self.cols.len().div_ceil(tiles).next_multiple_of(GROUP).max(GROUP);
        let mut goals = &course.goals[..course.goals.partition_point(|goal| goal.row < rows.end)];
        let mut end = rows.end;
        while end > rows.start {
            // A goal is a room with a free way down, so it must be in a tile's last row.
            while let Some((goal, rest)) =
                goals.split_last().filter(|(goal, _)| goal.row + 1 == end)
            {
                if self.cols.contains(&goal.col) {
                    self.below[goal.col - self.cols.start] = 0;
                }
                goals = rest;
            }
            let next_goal = goals.last().map_or(0, |goal| goal.row + 1);
            let strip = end.saturating_sub(height).max(next_goal).max(rows.start)..end;
            let right = &mut right[strip.start - rows.start..strip.end - rows.start];
            for cols in from_the_end(self.cols.clone(), width) {
                self.kernel.sweep(Tile {
                    block,
                    first: (strip.start - block.first_row) * block.cols + cols.start,
                    corner: Pos::new(strip.start, cols.start),
                    is_flipped: false,
                    below: &mut self.below[cols.start - self.cols.start..][..cols.len()],
                    right,
                    cost: course.cost,
                    headroom: course.headroom,
                });
            }
            end = strip.start;
        }
    }

    pub(super) fn finish(self) -> Swept {
        let (spare, kernel) = (self.below.first().copied().unwrap_or(NEVER), self.kernel);
        Swept { spare, turns: kernel.turns.unwrap_or_default(), out_of_range: kernel.out_of_range }
    }
}

/// Cuts a range into pieces of at most `size`, the last piece first.
pub(super) fn from_the_end(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let start = range.start;
    range.rev().step_by(size).map(move |last| (last + 1).saturating_sub(size).max(start)..last + 1)
}
