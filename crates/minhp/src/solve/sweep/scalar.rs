//! The kernel in 64 bits, a room at a time: for single rows, the odd columns of a
//! tile, and spares that fit no vector lane.
//!
//! Which neighbour is cheaper is a coin toss, so every choice is marked
//! unpredictable. Otherwise it compiles to a branch, at a quarter of the speed.

use std::hint::{black_box, select_unpredictable as select};

use super::Cell;
use super::tile::Tile;
use super::turns::Turns;
use crate::level::rules::NEVER;

/// Sweeps a tile, and adds its turns to `turns`. Returns false if a cell does not
/// fit an `i32`.
pub(super) fn sweep<T: Cell>(tile: &mut Tile<'_, T>, turns: Option<&mut Vec<Turns>>) -> bool {
    let is_classic = tile.is_open() && tile.cost == 0;
    let Some(turns) = turns else {
        return if is_classic {
            run::<T, true>(tile, |_| {})
        } else {
            run::<T, false>(tile, |_| {})
        };
    };
    let rows = tile.right.len();
    let mut bits = Vec::with_capacity(rows * tile.below.len() / 8 + 8);
    let (mut word, mut count) = (0_u64, 0);
    let push = |turn| {
        (word, count) = (word | u64::from(turn) << count, (count + 1) % 64);
        if count == 0 {
            bits.extend(std::mem::take(&mut word).to_le_bytes());
        }
    };
    let fits = if is_classic { run::<T, true>(tile, push) } else { run::<T, false>(tile, push) };
    bits.extend(word.to_le_bytes());
    turns.push(Turns::new(tile, 0..rows, None, bits));
    fits
}

#[inline(always)]
fn run<T: Cell, const CLASSIC: bool>(tile: &mut Tile<'_, T>, mut turn: impl FnMut(bool)) -> bool {
    let (block, cols, cost, headroom) = (tile.block, tile.below.len(), tile.cost, tile.headroom);
    // The optimiser would see a plain min and max, and forget the marks.
    let (opaque_zero, is_flipped) = (black_box(0), tile.is_flipped);
    let mut lost = 0;
    for (row, right) in tile.right.iter_mut().enumerate().rev() {
        let first = tile.first + row * block.cols;
        let rooms = block.cells[first..first + cols].iter().zip(&mut *tile.below);
        let mut spare = *right;
        for (col, (cell, below)) in rooms.enumerate().rev() {
            let value: i64 = (*cell).into();
            if T::IS_WIDE {
                lost |= value.wrapping_add(1 << 31) >> 32;
            }
            let goes_right = spare <= *below ^ opaque_zero;
            turn(if is_flipped { spare < *below } else { goes_right });
            let after = select(goes_right, spare, *below);
            let change = if CLASSIC { value } else { value.wrapping_sub(cost) };
            spare = select(after < change ^ opaque_zero, 0, after.wrapping_sub(change));
            if !CLASSIC {
                let is_shut = (after > headroom) | block.walls.holds(first + col, value);
                spare = select(is_shut, NEVER, spare);
            }
            *below = spare;
        }
        *right = spare;
    }
    lost == 0
}
