//! One bit a room: whether the best way on is to the right.

use std::ops::Range;

use super::gather::GROUP;
use super::tile::Tile;
use crate::{Move, Pos, Route};

/// How the rows of a strip are dealt out to lanes.
#[derive(Clone, Copy)]
pub(super) struct Skew {
    /// How many lanes have rows, and how many there are.
    pub(super) lanes: usize,
    all_lanes: usize,
    /// The rows of each.
    pub(super) depth: usize,
}

impl Skew {
    /// Takes all of `rows` if they divide well, and else fills every lane.
    #[inline(always)]
    pub(super) fn of(rows: usize, all_lanes: usize) -> Self {
        let depth = rows.div_ceil(all_lanes);
        match rows.is_multiple_of(depth) {
            true => Self { lanes: rows / depth, all_lanes, depth },
            false => Self { lanes: all_lanes, all_lanes, depth: depth - 1 },
        }
    }

    /// What the turns of a strip this wide take.
    pub(super) fn bytes(self, cols: usize) -> usize {
        (cols + GROUP * (self.lanes - 1)) * self.depth * self.all_lanes / 8
    }

    /// Which bit is that of a room, counted from the strip's bottom right.
    #[inline(always)]
    fn bit(self, up: usize, left: usize) -> usize {
        let (lanes_up, row) =
            ((up as u8 / self.depth as u8) as usize, (up as u8 % self.depth as u8) as usize);
        let group = (left / GROUP + lanes_up) * self.depth + row;
        (group * GROUP + GROUP - 1 - left % GROUP) * self.all_lanes + self.lanes - 1 - lanes_up
    }
}

/// The turns of some rooms, in the order that a kernel found them.
pub(super) struct Turns {
    rows: Range<usize>,
    cols: Range<usize>,
    bits: Vec<u8>,
    /// `None` if the bits go from the last room to the first.
    skew: Option<Skew>,
    is_flipped: bool,
}

impl Turns {
    /// The turns of some `rows` of a tile.
    pub(super) fn new<T>(
        tile: &Tile<'_, T>,
        rows: Range<usize>,
        skew: Option<Skew>,
        bits: Vec<u8>,
    ) -> Self {
        let (Pos { row, col }, is_flipped) = (tile.corner, tile.is_flipped);
        let (rows, cols) = (row + rows.start..row + rows.end, col..col + tile.below.len());
        let (rows, cols) = if is_flipped { (cols, rows) } else { (rows, cols) };
        Self { rows, cols, bits, skew, is_flipped }
    }

    fn contains(&self, pos: Pos) -> bool {
        self.rows.contains(&pos.row) && self.cols.contains(&pos.col)
    }

    /// Follows the turns from `pos` until they leave these rooms or `is_goal`.
    #[inline(always)]
    fn walk(&self, pos: &mut Pos, moves: &mut Vec<Move>, is_goal: impl Fn(Pos) -> bool) {
        let width = if self.is_flipped { self.rows.len() } else { self.cols.len() };
        let mut here = *pos;
        while self.contains(here) && !is_goal(here) {
            let (up, left) = (self.rows.end - 1 - here.row, self.cols.end - 1 - here.col);
            let (up, left) = if self.is_flipped { (left, up) } else { (up, left) };
            let bit = self.skew.map_or(up * width + left, |skew| skew.bit(up, left));
            // A branch, so that a long straight run does not wait for each bit.
            if (self.bits[bit / 8] >> (bit % 8) & 1 == 1) != self.is_flipped {
                moves.push(Move::Right);
                here.col += 1;
            } else {
                moves.push(Move::Down);
                here.row += 1;
            }
        }
        *pos = here;
    }
}

/// Follows the turns from `start` to one of the sorted `goals`. A route meets
/// tiles in the reverse of any order in which they can be swept.
pub(super) fn follow(tiles: &[Turns], start: Pos, goals: &[Pos]) -> Route {
    let (mut pos, mut moves) = (start, Vec::new());
    for tile in tiles.iter().rev() {
        let ahead = &goals[goals.partition_point(|&goal| goal < pos)..];
        if ahead.first() == Some(&pos) {
            break;
        } else if ahead
            .first()
            .is_some_and(|goal| *goal < Pos::new(tile.rows.end - 1, tile.cols.end))
        {
            tile.walk(&mut pos, &mut moves, |pos| ahead.binary_search(&pos).is_ok());
        } else {
            tile.walk(&mut pos, &mut moves, |_| false);
        }
    }
    moves.into_iter().collect()
}
