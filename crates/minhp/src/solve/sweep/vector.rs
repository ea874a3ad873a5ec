//! The vector kernel, written once over the width and the type of its lanes.
//!
//! Along a row each spare waits for the one before it, so lanes go across rows.
//! A *strip* gives each lane a few neighbouring rows. In a *step*, every lane does
//! four columns of its rows, one step behind the lane below it:
//!
//! ```text
//!   lane 0   . . . .  . . . .  * * * *      * this step    o done
//!            . . . .  . . . .  * * * *
//!   lane 1   . . . .  * * * *  o o o o      A room's right neighbour is in its own
//!            . . . .  * * * *  o o o o      lane. So is the room below, except under
//!   lane 2   * * * *  o o o o  o o o o      the lane's last row: lanes shift only
//!            * * * *  o o o o  o o o o      once a step, however many rows they have.
//! ```
//!
//! A vector of rooms takes two shuffles to load, a min, a max and a subtraction:
//!
//! ```text
//!   spare = max(min(right, below), value) - value
//! ```
//!
//! With spares below 2^31 that is exact as a `u32`, so the or of all results
//! shows whether any left the range of integer lanes. The tile is then left as it
//! was, for wider lanes.

use fearless_simd::{i64x2, prelude::*};

use super::Cell;
use super::cell::has_lost;
use super::gather::{GROUP, Gather, MAX_LANES};
use super::lanes::{Lane, Lanes, narrow, widen};
use super::tile::Tile;
use super::turns::{Skew, Turns};
use crate::level::grid::WALL;
use crate::prefetch::prefetch;

/// The most rows of a lane.
const MAX_DEPTH: usize = 8;
const PREFETCH_BYTES: usize = 256;
/// Lanes that wait at either end of a strip read and write this far beside the tile.
const PADDING: usize = GROUP * MAX_LANES;

/// What a step must look out for: nothing, the cost of a move, or also walls, dead
/// ends and the cap.
pub(super) const PLAIN: u8 = 0;
pub(super) const COST: u8 = 1;
pub(super) const OBSTACLES: u8 = 2;

/// A tile's edges, as lanes hold them.
#[derive(Default)]
pub(super) struct Edges<L> {
    below: Vec<L>,
    right: Vec<L>,
}

/// Sweeps a tile whose width is a multiple of [`GROUP`], or returns false and
/// leaves it as it was.
#[inline(always)]
pub(super) fn sweep<S: Simd, V: Lanes<S>, T: Cell, const RULES: u8, const TURNS: bool>(
    simd: S,
    tile: &mut Tile<'_, T>,
    edges: &mut Edges<V::Element>,
    turns: &mut Vec<Turns>,
) -> bool {
    edges.below.resize(tile.below.len() + 2 * PADDING, 0.into());
    edges.right.resize(tile.right.len(), 0.into());
    if !narrow(tile.right, &mut edges.right, tile.cost)
        || !narrow(tile.below, &mut edges.below[PADDING..], tile.cost)
    {
        return false;
    }
    let (mut end, turns_before) = (tile.right.len(), turns.len());
    let most_rows = strip_rows(size_of_val(tile.block.cells)).min(MAX_DEPTH * V::LEN);
    while end > 0 {
        let skew = Skew::of(end.min(most_rows), V::LEN);
        let rows = end - skew.lanes * skew.depth..end;
        let mut bits = vec![0; if TURNS { skew.bytes(tile.below.len()) } else { 0 }];
        // A function of its own, which compiles faster and keeps its registers.
        let has_fit = simd.vectorize(
            #[inline(always)]
            || sweep_strip::<S, V, T, RULES, TURNS>(simd, tile, rows.start, skew, edges, &mut bits),
        );
        if !has_fit {
            turns.truncate(turns_before);
            return false;
        }
        end = rows.start;
        if TURNS {
            turns.push(Turns::new(tile, rows, Some(skew), bits));
        }
    }
    widen(&edges.right, tile.right, tile.cost);
    widen(&edges.below[PADDING..], tile.below, tile.cost);
    true
}

/// Returns false if a spare or a cell did not fit its lane.
#[inline(always)]
fn sweep_strip<S: Simd, V: Lanes<S>, T: Cell, const RULES: u8, const TURNS: bool>(
    simd: S,
    tile: &Tile<'_, T>,
    top: usize,
    Skew { lanes, depth, .. }: Skew,
    edges: &mut Edges<V::Element>,
    turns: &mut [u8],
) -> bool {
    let (cells, stride, cols) = (tile.block.cells, tile.block.cols, tile.below.len());
    let (groups, lag) = (cols / GROUP, GROUP * (lanes - 1));
    let splat = |value: usize| V::splat(simd, (value as i32).into());
    let rule = Rule::<V>::new(simd, tile);
    let (cells, pitch) = (&cells[tile.first + top * stride..], depth * stride - GROUP);
    let gather = Gather::new(cells, lanes, pitch);
    // A cache line lasts some steps, so lanes take turns to ask for their next.
    let askers = (V::LEN * GROUP * size_of::<T>()).div_ceil(64);

    let edge = &mut edges.right[top..];
    let mut right = [splat(0); MAX_DEPTH];
    let right = &mut right[..depth];
    for (row, right) in right.iter_mut().enumerate() {
        *right = V::from_fn(simd, |lane| edge[lane.min(lanes - 1) * depth + row]);
    }
    // Which group of columns each lane is at. Lanes without rows are past the end.
    let numbers = V::from_fn(simd, |lane| (lane as i32).into());
    let is_lowest = numbers.simd_eq(splat(lanes - 1));
    let mut group = numbers.simd_lt(splat(lanes)).select(numbers - splat(lanes - 1), splat(groups));
    let (mut spares, mut seen) = ([splat(0); GROUP], splat(0));
    let mut lost = i64x2::splat(simd, 0);
    let mut turns = turns.chunks_exact_mut(V::LEN * GROUP / 8);

    for col in (0..groups + lanes - 1).rev().map(|step| step * GROUP) {
        // `col` is the top lane's first column, and the lowest lane is `lag` further left.
        let edge = &mut edges.below[PADDING + col - lag..][..lag + GROUP];
        for (spare, &below) in spares.iter_mut().zip(&edge[..GROUP]) {
            *spare = is_lowest.select(V::splat(simd, below), spare.rotate_elements_left::<1>());
        }
        let is_inside = group.simd_ge(splat(0)) & group.simd_lt(splat(groups));
        let (mut first, mut seen_now) = (depth * stride + col, splat(0));
        let ahead =
            (col / GROUP * askers % V::LEN * pitch).wrapping_sub(PREFETCH_BYTES / size_of::<T>());
        for right in right.iter_mut().rev() {
            first -= stride;
            let values: [V::Cells; GROUP] = gather.columns(first, &mut lost);
            for asker in 0..askers {
                prefetch(cells, first.wrapping_add(ahead).wrapping_add(asker * pitch));
            }
            let (mut spare, mut bits) = (*right, 0);
            for nth in (0..GROUP).rev() {
                if TURNS {
                    bits |= rule.goes_right(spare, spares[nth]) << (nth * V::LEN);
                }
                let (after, value) = (spare.min(spares[nth]), V::from_cells(values[nth]));
                spare = rule.before::<S, T, RULES>(after, value, &mut seen_now);
                spares[nth] = spare;
            }
            *right = is_inside.select(spare, *right);
            if TURNS && let Some(turns) = turns.next() {
                turns.copy_from_slice(&bits.to_le_bytes()[..V::LEN * GROUP / 8]);
            }
        }
        seen = is_inside.select(seen_now, splat(0)).note(seen);
        group += splat(1);
        for (above, spare) in edge[lag..].iter_mut().zip(spares) {
            *above = spare[0];
        }
    }

    for (row, right) in right.iter().enumerate() {
        (0..lanes).for_each(|lane| edge[lane * depth + row] = right[lane]);
    }
    let limit = V::splat(simd, Lane::from_wide(V::Element::LIMIT));
    (seen.simd_ge(splat(0)) & seen.simd_lt(limit)).all_true() && !has_lost(lost)
}

/// The entry rule backwards, in lanes.
struct Rule<V> {
    cost: V,
    headroom: V,
    /// 1 where a tie goes right.
    tie: V,
}

impl<V> Rule<V> {
    #[inline(always)]
    fn new<S: Simd, T>(simd: S, tile: &Tile<'_, T>) -> Self
    where
        V: Lanes<S>,
    {
        // No spare in a lane is above this and yet stands for itself.
        let headroom = (tile.headroom + tile.cost).min(2 * V::Element::LIMIT - 2);
        let splat = |value| V::splat(simd, Lane::from_wide(value));
        Self {
            cost: splat(tile.cost),
            headroom: splat(headroom),
            tie: splat((!tile.is_flipped).into()),
        }
    }

    #[inline(always)]
    fn goes_right<S: Simd>(&self, right: V, below: V) -> u64
    where
        V: Lanes<S>,
    {
        (right - self.tie).simd_lt(below).to_bitmask()
    }

    #[inline(always)]
    fn before<S: Simd, T, const RULES: u8>(&self, after: V, value: V, seen: &mut V) -> V
    where
        V: Lanes<S>,
    {
        let splat = |lane| V::splat(after.token(), lane);
        let spare = after.max(value) - if RULES == PLAIN { value } else { value - self.cost };
        if RULES == OBSTACLES {
            let is_shut = value.simd_eq(splat(WALL.into())) | after.simd_gt(self.headroom);
            *seen = is_shut.select(splat(0.into()), spare).note(*seen);
            return is_shut.select(splat(Lane::NEVER), spare);
        }
        // Narrower cells add less than 2^29 in a tile.
        if size_of::<T>() >= 4 {
            *seen = spare.note(*seen);
        }
        spare
    }
}

/// The most rows of a strip. Taller strips shift their lanes less often, but the
/// processor follows only so many rows by itself, and the fewer the further they come.
fn strip_rows(block_bytes: usize) -> usize {
    match block_bytes >> 20 {
        0 => 64,
        1..8 => 32,
        _ => 16,
    }
}
