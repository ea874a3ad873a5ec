//! The kernel in 64 bits, a room at a time: for thin tiles, and for margins
//! that do not fit a vector lane.
//!
//! Which neighbour is cheaper is a coin toss, so every choice is marked
//! unpredictable. Otherwise it compiles to a branch, at a quarter of the speed.

use std::hint::{black_box, select_unpredictable as select};

use super::Cell;
use super::tile::Tile;
use super::turns::Bits;
use crate::rules::NEVER;

/// Sweeps a tile. With `turns`, pushes a bit a room, set for "go right", from
/// the last room to the first. Returns false if a cell does not fit an `i32`.
pub(super) fn sweep<T: Cell>(tile: &mut Tile<'_, T>, turns: Option<&mut Bits>) -> bool {
    match (tile.is_open() && tile.cost == 0, turns) {
        (true, None) => run::<T, true>(tile, |_| {}),
        (false, None) => run::<T, false>(tile, |_| {}),
        (true, Some(bits)) => bits.push_each(|pen| run::<T, true>(tile, |turn| pen.push(turn))),
        (false, Some(bits)) => bits.push_each(|pen| run::<T, false>(tile, |turn| pen.push(turn))),
    }
}

#[inline(always)]
fn run<T: Cell, const CLASSIC: bool>(tile: &mut Tile<'_, T>, mut turn: impl FnMut(bool)) -> bool {
    let (block, cols, cost, headroom) = (tile.block, tile.below.len(), tile.cost, tile.headroom);
    // The optimiser would see a plain min and max, and forget the marks.
    let opaque_zero = black_box(0);
    let mut lost = 0;
    for (row, right) in tile.right.iter_mut().enumerate().rev() {
        let first = tile.first + row * block.cols;
        let rooms = block.cells[first..first + cols].iter().zip(&mut *tile.below);
        let mut margin = *right;
        for (col, (cell, below)) in rooms.enumerate().rev() {
            let value = cell.wide();
            if T::IS_WIDE {
                lost |= value.wrapping_add(1 << 31) >> 32;
            }
            let goes_right = margin <= *below ^ opaque_zero;
            turn(goes_right);
            let after = select(goes_right, margin, *below);
            let change = if CLASSIC { value } else { value.wrapping_sub(cost) };
            margin = select(after < change ^ opaque_zero, 0, after.wrapping_sub(change));
            if !CLASSIC {
                let is_shut = (after > headroom) | block.walls.holds(first + col, value);
                margin = select(is_shut, NEVER, margin);
            }
            *below = margin;
        }
        *right = margin;
    }
    lost == 0
}
