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
use super::reader::{MAX_LEN, Reader, unrolled};
use super::tile::Tile;
use crate::grid::WALL;
use crate::rules::NEVER;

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
        // A short strip takes the last lanes. The others hand its top row upwards.
        let top_lane = 2 * len - rows;
        let steps = (cols + 2 * len - 1).next_multiple_of(len);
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
        let mut reader = Reader::new(simd, tile);
        for done in (0..steps).step_by(len) {
            let [even, odd] = reader.columns(done);
            let below = &self.below[done..done + len];
            let turns = if TURNS { &mut self.turns[done..done + len] } else { &mut [] };
            let mut top = S::i32s::splat(simd, 0);
            macro_rules! run_steps {
                ($masked:literal) => {
                    unrolled!(nth in len, {
                        let values = [even[len - 1 - nth], odd[len - 1 - nth]];
                        let turn = lanes.step::<OPEN, $masked>(values, below[nth], done + nth);
                        top = top.slide::<1>(lanes.margins[0]);
                        if TURNS {
                            turns[nth] = turn;
                        }
                    })
                };
            }
            if top_lane == 0 && done >= 2 * len && done + len <= cols {
                run_steps!(false);
            } else {
                run_steps!(true);
            }
            top.store_slice(&mut self.top[done..done + len]);
        }

        if !lanes.stayed_in_range() || reader.lost_bits() {
            return false;
        }
        for (margin, &lane) in tile.below.iter_mut().rev().zip(&self.top[2 * len - 1..]) {
            *margin = widen(lane, cost);
        }
        let margins = lanes.margins;
        for (margin, lane) in tile.right.iter_mut().zip(top_lane..) {
            *margin = widen(margins[lane % 2][lane / 2], cost);
        }
        true
    }
}

/// The state of a strip: even lanes, then odd lanes. A lane holds a margin plus
/// the cost of a move, which keeps the cost out of the chain of dependent steps.
struct Lanes<S: Simd> {
    margins: [S::i32s; 2],
    /// The or of all margins so far.
    seen: S::i32s,
    /// The step at which each lane enters the tile.
    delays: [S::i32s; 2],
    rows: S::i32s,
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
            seen: S::i32s::splat(simd, 0),
            delays: [delays, delays - 1],
            rows: S::i32s::splat(simd, tile.right.len() as i32),
            cols: S::i32s::splat(simd, tile.below.len() as i32),
            cost: S::i32s::splat(simd, tile.cost as i32),
            headroom: S::i32s::splat(simd, headroom as i32),
        }
    }

    /// Moves every lane one room to the left, and returns their turns. If `MASKED`,
    /// lanes beside the tile keep their margins and lanes above it copy from below.
    #[inline(always)]
    fn step<const OPEN: bool, const MASKED: bool>(
        &mut self,
        values: [S::i32s; 2],
        below_strip: i32,
        step: usize,
    ) -> u32 {
        let below = [self.margins[1], self.margins[0].slide::<1>(below_strip)];
        let even = self.half_step::<OPEN, MASKED, 0>(values[0], below[0], step);
        let odd = self.half_step::<OPEN, MASKED, 1>(values[1], below[1], step);
        even | odd << MAX_LEN
    }

    #[inline(always)]
    fn half_step<const OPEN: bool, const MASKED: bool, const HALF: usize>(
        &mut self,
        value: S::i32s,
        below: S::i32s,
        step: usize,
    ) -> u32 {
        let simd = value.token();
        let (zero, never) = (S::i32s::splat(simd, 0), S::i32s::splat(simd, LANE_NEVER));
        let right = self.margins[HALF];
        let mut goes_right = right.simd_le(below);
        let after = right.min(below);
        let mut margin = after.max(value) - (value - self.cost);
        let mut seen = margin;
        if !OPEN {
            let is_alive = value.simd_gt(WALL) & after.simd_le(self.headroom);
            seen = is_alive.select(seen, zero);
            margin = is_alive.select(margin, never);
        }
        if MASKED {
            let col = S::i32s::splat(simd, step as i32) - self.delays[HALF];
            let is_row = self.delays[HALF].simd_lt(self.rows);
            let is_inside = is_row & col.simd_ge(0) & col.simd_lt(self.cols);
            seen = is_inside.select(seen, zero);
            margin = is_inside.select(margin, is_row.select(right, below));
            goes_right &= is_inside;
        }
        self.seen |= seen;
        self.margins[HALF] = margin;
        goes_right.to_bitmask() as u32
    }

    #[inline(always)]
    fn stayed_in_range(&self) -> bool {
        (self.seen & -LANE_LIMIT).simd_eq(0).all_true()
    }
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
