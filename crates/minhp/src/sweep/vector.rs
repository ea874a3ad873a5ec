//! The vector kernel.
//!
//! Along a row each margin waits for the one before it, so the lanes go across
//! rows instead. Each row runs one column behind the row below it:
//!
//! ```text
//!   lane 0   . . . . . * o o      * this step    o done
//!   lane 1   . . . . * o o o
//!   lane 2   . . . * o o o o      A room's right neighbour is its own lane's last
//!   lane 3   . . * o o o o o      result, and the room below is the next lane's.
//! ```
//!
//! Rows are loaded at those offsets and transposed in registers. One vector holds
//! the even lanes and one the odd, so a step takes a single shift for both, and
//! then for each a min, a max, a subtraction and an or:
//!
//! ```text
//!   margin = max(min(right, below), value) - value
//! ```
//!
//! With margins below 2^31 that is exact as a `u32`, so the or of all results
//! shows whether any left the lanes' range. The tile is then left untouched, and
//! the scalar kernel takes it while it is still in the cache.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Cell;
use super::tile::Tile;
use crate::grid::WALL;
use crate::rules::NEVER;

/// The most lanes of one vector.
const MAX_LEN: usize = 16;
/// Margins in lanes stay below this, which leaves room to add a cost.
const LANE_LIMIT: i32 = 1 << 30;
const LANE_NEVER: i32 = i32::MAX;

/// The kernel for one instruction set, with its scratch rows, indexed by step.
pub(super) struct Kernel {
    level: Level,
    below: Vec<i32>,
    top: Vec<i32>,
    /// Even lanes in the low half and odd lanes in the high half; set for "go right".
    turns: Vec<u32>,
}

/// How many rows the kernel takes at once.
pub(super) fn strip_height(level: Level) -> usize {
    #[inline(always)]
    fn height<S: Simd>(_: S) -> usize {
        2 * S::i32s::LEN
    }
    dispatch!(level, simd => height(simd))
}

impl Kernel {
    pub(super) fn new(level: Level) -> Self {
        Self { level, below: Vec::new(), top: Vec::new(), turns: Vec::new() }
    }

    /// Sweeps a tile, or returns false and leaves it as it was.
    pub(super) fn sweep<T: Cell>(&mut self, tile: &mut Tile<'_, T>, with_turns: bool) -> bool {
        if const { size_of::<T>() != 4 } {
            // Only `i32` meets more than the classic game, so the rest is not compiled.
            return tile.is_open() && !with_turns && self.run::<T, true, false>(tile);
        }
        if !tile.block.walls.are_plain() || tile.cost >= i64::from(LANE_LIMIT) {
            return false;
        }
        match (tile.is_open(), with_turns) {
            (true, false) => self.run::<T, true, false>(tile),
            (true, true) => self.run::<T, true, true>(tile),
            (false, false) => self.run::<T, false, false>(tile),
            (false, true) => self.run::<T, false, true>(tile),
        }
    }

    /// The turns of the last tile, a word a step.
    pub(super) fn turns(&mut self) -> &mut [u32] {
        &mut self.turns
    }

    #[inline(never)]
    fn run<T: Cell, const OPEN: bool, const TURNS: bool>(
        &mut self,
        tile: &mut Tile<'_, T>,
    ) -> bool {
        dispatch!(self.level, simd => self.sweep_with::<_, T, OPEN, TURNS>(simd, tile))
    }

    #[inline(always)]
    fn sweep_with<S: Simd, T: Cell, const OPEN: bool, const TURNS: bool>(
        &mut self,
        simd: S,
        tile: &mut Tile<'_, T>,
    ) -> bool {
        let len = S::i32s::LEN;
        let (rows, cols, cost) = (tile.right.len(), tile.below.len(), tile.cost);
        // A short strip takes the last lanes. The others repeat its top row.
        let top_lane = 2 * len - rows;
        let steps = (cols + rows - 1).next_multiple_of(len);
        self.below.resize(steps, 0);
        self.top.resize(steps, 0);
        self.turns.resize(if TURNS { steps } else { 0 }, 0);
        let mut right = [0; 2 * MAX_LEN];
        if !narrow(tile.below.iter().rev(), &mut self.below, cost)
            || !narrow(tile.right.iter(), &mut right[top_lane..], cost)
        {
            return false;
        }

        let mut lanes = Lanes::new(simd, &right, tile);
        let mut firsts = [0; 2 * MAX_LEN];
        for (lane, first) in firsts.iter_mut().enumerate().take(2 * len) {
            let row = lane.saturating_sub(top_lane);
            *first = tile.first + row * tile.block.cols + cols + (rows - 1 - row);
        }
        let mut lost = S::i64s::splat(simd, 0);
        let mut results = [[0; 2 * MAX_LEN]; MAX_LEN];
        let top_result = (top_lane % 2 * MAX_LEN + top_lane / 2) % (2 * MAX_LEN);
        for done in (0..steps).step_by(len) {
            let cells = tile.block.cells;
            let even = transposed::<S, T, 0>(simd, cells, &firsts, done + len, &mut lost);
            let odd = transposed::<S, T, 1>(simd, cells, &firsts, done + len, &mut lost);
            let below = &self.below[done..done + len];
            let turns = if TURNS { &mut self.turns[done..done + len] } else { &mut [] };
            macro_rules! run_steps {
                ($at_edge:literal) => {
                    for nth in 0..len {
                        let values = [even[len - 1 - nth], odd[len - 1 - nth]];
                        let turn = lanes.step::<OPEN, $at_edge>(values, below[nth], done + nth);
                        lanes.margins[0].store_slice(&mut results[nth][..len]);
                        lanes.margins[1].store_slice(&mut results[nth][MAX_LEN..MAX_LEN + len]);
                        if TURNS {
                            turns[nth] = turn;
                        }
                    }
                };
            }
            if done >= 2 * len && done + len <= cols {
                run_steps!(false);
            } else {
                run_steps!(true);
            }
            for (top, result) in self.top[done..done + len].iter_mut().zip(&results) {
                *top = result[top_result];
            }
        }

        if !lanes.stayed_in_range(top_lane) || lost.simd_ne(0).any_true() {
            return false;
        }
        for (margin, &lane) in tile.below.iter_mut().rev().zip(&self.top[rows - 1..]) {
            *margin = widen(lane, cost);
        }
        for (margin, lane) in tile.right.iter_mut().zip(top_lane..) {
            *margin = widen(lanes.margins[lane % 2][lane / 2], cost);
        }
        true
    }
}

/// The state of a strip: even lanes, then odd lanes. A lane holds a margin plus
/// the cost of a move, which keeps the cost out of the chain of dependent steps.
struct Lanes<S: Simd> {
    margins: [S::i32s; 2],
    /// The or of all margins so far.
    seen: [S::i32s; 2],
    /// The step at which each lane enters the tile.
    delays: [S::i32s; 2],
    cols: S::i32s,
    cost: S::i32s,
    headroom: S::i32s,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn new<T>(simd: S, right: &[i32; 2 * MAX_LEN], tile: &Tile<'_, T>) -> Self {
        let last = 2 * S::i32s::LEN as i32 - 1;
        let delays = S::i32s::from_fn(simd, |nth| last - 2 * nth as i32);
        let headroom = (tile.headroom + tile.cost).min(LANE_LIMIT.into());
        Self {
            margins: [
                S::i32s::from_fn(simd, |nth| right[2 * nth]),
                S::i32s::from_fn(simd, |nth| right[2 * nth + 1]),
            ],
            seen: [S::i32s::splat(simd, 0); 2],
            delays: [delays, delays - 1],
            cols: S::i32s::splat(simd, tile.below.len() as i32),
            cost: S::i32s::splat(simd, tile.cost as i32),
            headroom: S::i32s::splat(simd, headroom as i32),
        }
    }

    /// Moves every lane one room to the left, and returns their turns. At the
    /// edges, lanes outside the tile keep their margins.
    #[inline(always)]
    fn step<const OPEN: bool, const AT_EDGE: bool>(
        &mut self,
        values: [S::i32s; 2],
        below_strip: i32,
        step: usize,
    ) -> u32 {
        let simd = self.cost.token();
        let (zero, never) = (S::i32s::splat(simd, 0), S::i32s::splat(simd, LANE_NEVER));
        let below = [self.margins[1], self.margins[0].slide::<1>(below_strip)];
        let mut turns = 0;
        for half in 0..2 {
            let (right, value) = (self.margins[half], values[half]);
            let mut goes_right = right.simd_le(below[half]);
            let after = right.min(below[half]);
            let mut margin = after.max(value) - (value - self.cost);
            let mut seen = margin;
            if !OPEN {
                let is_wall = value.simd_eq(WALL);
                let is_shut = is_wall | after.simd_gt(self.headroom);
                seen = is_shut.select(zero, seen);
                margin = is_shut.select(never, margin);
            }
            if AT_EDGE {
                let col = S::i32s::splat(simd, step as i32) - self.delays[half];
                let is_inside = col.simd_ge(0) & col.simd_lt(self.cols);
                seen = is_inside.select(seen, zero);
                margin = is_inside.select(margin, right);
                goes_right &= is_inside;
            }
            self.seen[half] |= seen;
            self.margins[half] = margin;
            turns |= (goes_right.to_bitmask() as u32) << (half * MAX_LEN);
        }
        turns
    }

    #[inline(always)]
    fn stayed_in_range(&self, top_lane: usize) -> bool {
        let seen =
            (top_lane..2 * S::i32s::LEN).fold(0, |or, lane| or | self.seen[lane % 2][lane / 2]);
        (0..LANE_LIMIT).contains(&seen)
    }
}

/// The next cells of every second lane, one vector a column, from left to right.
#[inline(always)]
fn transposed<S: Simd, T: Cell, const HALF: usize>(
    simd: S,
    cells: &[T],
    firsts: &[usize; 2 * MAX_LEN],
    back: usize,
    lost: &mut S::i64s,
) -> [S::i32s; MAX_LEN] {
    let len = S::i32s::LEN;
    let mut vectors = [S::i32s::splat(simd, 0); MAX_LEN];
    for nth in 0..len {
        let from = firsts[2 * nth + HALF].wrapping_sub(back);
        // Reading past the tile is harmless: those lanes are masked.
        vectors[nth] = match cells.get(from..from.wrapping_add(len)) {
            Some(cells) => T::load(simd, cells, lost),
            None => T::load(simd, &padded(cells, from)[..len], lost),
        };
    }
    for _ in 0..len.ilog2() {
        let rows = vectors;
        for nth in 0..len / 2 {
            (vectors[2 * nth], vectors[2 * nth + 1]) = rows[nth].interleave(rows[nth + len / 2]);
        }
    }
    vectors
}

/// The cells from `from` on, which may have wrapped below 0, with zeros outside the block.
#[inline(always)]
fn padded<T: Cell>(cells: &[T], from: usize) -> [T; MAX_LEN] {
    std::array::from_fn(|nth| cells.get(from.wrapping_add(nth)).copied().unwrap_or_default())
}

/// Copies margins into lanes. Returns false if one is too large.
#[inline(always)]
fn narrow<'a>(margins: impl Iterator<Item = &'a i64>, lanes: &mut [i32], cost: i64) -> bool {
    let mut seen = 0;
    for (&margin, lane) in margins.zip(lanes) {
        let is_never = margin == NEVER;
        *lane = if is_never { LANE_NEVER } else { margin.wrapping_add(cost) as i32 };
        seen |= if is_never { 0 } else { margin.wrapping_add(cost) };
    }
    (0..LANE_LIMIT.into()).contains(&seen)
}

#[inline(always)]
fn widen(lane: i32, cost: i64) -> i64 {
    if lane == LANE_NEVER { NEVER } else { i64::from(lane) - cost }
}
