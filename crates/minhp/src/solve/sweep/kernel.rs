//! Takes a tile to the narrowest lanes that hold its spares.

use fearless_simd::{Level, f64x4, i32x4, i32x8, i64x2, prelude::*};

use super::cell::has_lost;
use super::gather::{GROUP, Gather};
use super::tile::{Block, Tile};
use super::turns::Turns;
use super::vector::{self, COST, Edges, OBSTACLES, PLAIN};
use super::{Cell, scalar};
use crate::prefetch::prefetch;
use crate::solve::vectors::on_vectors;

/// Lanes wait for each other at both ends of a strip. A tall tile narrower than
/// this is quicker when laid on its side.
pub(super) const NARROW_COLS: usize = 40;

pub(super) struct Kernel {
    vectors: Level,
    integers: Edges<i32>,
    doubles: Edges<f64>,
    flipped: Vec<i32>,
    /// `None` unless a route is wanted.
    pub(super) turns: Option<Vec<Turns>>,
    /// Whether a cell did not fit an `i32`.
    pub(super) out_of_range: bool,
}

impl Kernel {
    pub(super) fn new(vectors: Level, with_turns: bool) -> Self {
        Self {
            vectors,
            integers: Edges::default(),
            doubles: Edges::default(),
            flipped: Vec::new(),
            turns: with_turns.then(Vec::new),
            out_of_range: false,
        }
    }

    pub(super) fn sweep<T: Cell>(&mut self, mut tile: Tile<'_, T>) {
        let (rows, cols) = (tile.right.len(), tile.below.len());
        if rows < 2 || cols < GROUP || !tile.block.walls.are_plain() || cfg!(target_endian = "big")
        {
            self.by_rooms(tile);
        } else if cols < NARROW_COLS && rows >= 2 * NARROW_COLS {
            let whole = rows - rows % GROUP;
            self.sweep(tile.part(whole..rows, 0..cols));
            self.on_its_side(tile.part(0..whole, 0..cols));
        } else {
            let whole = cols - cols % GROUP;
            self.by_rooms(tile.part(0..rows, whole..cols));
            self.in_lanes(tile.part(0..rows, 0..whole));
        }
    }

    fn by_rooms<T: Cell>(&mut self, mut tile: Tile<'_, T>) {
        if !tile.right.is_empty() && !tile.below.is_empty() {
            self.out_of_range |= !scalar::sweep(&mut tile, self.turns.as_mut());
        }
    }

    /// Swapping rows and columns changes no spare.
    fn on_its_side<T: Cell>(&mut self, tile: Tile<'_, T>) {
        let mut cells = std::mem::take(&mut self.flipped);
        cells.resize(tile.right.len() * tile.below.len(), 0);
        self.out_of_range |= !on_vectors!(self.vectors, simd => flip(simd, &tile, &mut cells));
        let block =
            Block { cells: &cells, cols: tile.right.len(), first_row: 0, walls: tile.block.walls };
        self.in_lanes(tile.flipped(&block));
        self.flipped = cells;
    }

    fn in_lanes<T: Cell>(&mut self, mut tile: Tile<'_, T>) {
        let rules = match tile.is_open() {
            true if tile.cost == 0 => PLAIN,
            true => COST,
            false => OBSTACLES,
        };
        let with_turns = self.turns.is_some();
        let is_swept = if const { size_of::<T>() != 4 } {
            // Only `i32` meets more than the classic game, so the rest is not compiled.
            rules == PLAIN && !with_turns && self.run::<T, PLAIN, false>(&mut tile)
        } else {
            match (rules, with_turns) {
                (PLAIN, false) => self.run::<T, PLAIN, false>(&mut tile),
                (COST, false) => self.run::<T, COST, false>(&mut tile),
                (PLAIN | COST, true) => self.run::<T, COST, true>(&mut tile),
                (_, false) => self.run::<T, OBSTACLES, false>(&mut tile),
                (_, true) => self.run::<T, OBSTACLES, true>(&mut tile),
            }
        };
        if !is_swept {
            self.by_rooms(tile);
        }
    }

    fn run<T: Cell, const RULES: u8, const TURNS: bool>(&mut self, tile: &mut Tile<'_, T>) -> bool {
        on_vectors!(self.vectors, simd => self.run_with::<_, T, RULES, TURNS>(simd, tile))
    }

    #[inline(always)]
    fn run_with<S: Simd, T: Cell, const RULES: u8, const TURNS: bool>(
        &mut self,
        simd: S,
        tile: &mut Tile<'_, T>,
    ) -> bool {
        let mut none = Vec::new();
        let turns = self.turns.as_mut().unwrap_or(&mut none);
        macro_rules! narrow_else_wide {
            ($integers:ident, $doubles:ident) => {
                vector::sweep::<S, $integers<S>, T, RULES, TURNS>(
                    simd,
                    tile,
                    &mut self.integers,
                    turns,
                ) || vector::sweep::<S, $doubles<S>, T, RULES, TURNS>(
                    simd,
                    tile,
                    &mut self.doubles,
                    turns,
                )
            };
        }
        if const { S::i32s::LEN >= 8 } {
            narrow_else_wide!(i32x8, f64x4)
        } else {
            narrow_else_wide!(i32x4, f64x4)
        }
    }
}

/// Writes a tile's columns as rows. Returns false if a cell does not fit an `i32`.
#[inline(always)]
fn flip<S: Simd, T: Cell>(simd: S, tile: &Tile<'_, T>, flipped: &mut [i32]) -> bool {
    let (rows, cols, stride) = (tile.right.len(), tile.below.len(), tile.block.cols);
    let gather = Gather::new(&tile.block.cells[tile.first..], GROUP, stride);
    let mut lost = i64x2::splat(simd, 0);
    let mut ahead = tile.first;
    // The last group overlaps the one before it.
    for col in (0..cols).step_by(GROUP).map(|col| col.min(cols - GROUP)) {
        let (a, rest) = flipped[col * rows..].split_at_mut(rows);
        let (b, rest) = rest.split_at_mut(rows);
        let (c, rest) = rest.split_at_mut(rows);
        let [a, b, c, d] =
            [a, b, c, rest].map(|row| &mut row.as_chunks_mut::<GROUP>().0[..rows / GROUP]);
        for nth in (0..rows / GROUP).rev() {
            // Asks for the next tile, which lies just before this one.
            for _ in 0..size_of::<T>().div_ceil(4) {
                ahead = ahead.wrapping_sub(GROUP * GROUP / size_of::<T>().div_ceil(4));
                prefetch(tile.block.cells, ahead);
            }
            let columns: [i32x4<S>; GROUP] = gather.columns(nth * GROUP * stride + col, &mut lost);
            [a[nth], b[nth], c[nth], d[nth]] = columns.map(SimdBase::to_array);
        }
    }
    !has_lost(lost)
}
