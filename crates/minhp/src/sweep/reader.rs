//! Feeds the vector kernel: loads a strip's rows at their skew, and transposes them.

use fearless_simd::prelude::*;

use super::Cell;
use super::tile::Tile;
use crate::prefetch::prefetch;

/// The most lanes of one vector.
pub(super) const MAX_LEN: usize = 16;
/// The processor follows fewer streams by itself than a strip has rows.
const PREFETCH_BYTES: usize = 256;

/// A loop over the lanes that is sure to be unrolled, so that arrays of vectors
/// stay in registers.
macro_rules! unrolled {
    ($nth:ident in $len:expr, $body:block) => {
        unrolled!($nth, $len, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($nth:ident, $len:expr, $body:block, $($value:literal)*) => {{
        $(
            let $nth: usize = $value;
            if $nth < $len $body
        )*
    }};
}
pub(super) use unrolled;

type Vectors<S> = [<S as Simd>::i32s; MAX_LEN];

pub(super) struct Reader<'a, S: Simd, T> {
    cells: &'a [T],
    /// Where each lane's first load ends. Lanes above the strip repeat its top row.
    ends: [usize; 2 * MAX_LEN],
    lost: S::i64s,
}

impl<'a, S: Simd, T: Cell> Reader<'a, S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S, tile: &Tile<'a, T>) -> Self {
        let (rows, cols, stride) = (tile.right.len(), tile.below.len(), tile.block.cols);
        let ends = std::array::from_fn(|lane| {
            let row = lane.min(2 * S::i32s::LEN - 1).saturating_sub(2 * S::i32s::LEN - rows);
            tile.first + row * stride + cols + (rows - 1 - row)
        });
        Self { cells: tile.block.cells, ends, lost: S::i64s::splat(simd, 0) }
    }

    /// The cells of the even and of the odd lanes for the steps from `done` on:
    /// one vector a step, the last step first. Cells beside the tile are read
    /// too, which is harmless because their lanes are masked.
    #[inline(always)]
    pub(super) fn columns(&mut self, done: usize) -> [Vectors<S>; 2] {
        let len = S::i32s::LEN;
        let spare;
        let (cells, ends, back) =
            if done + len <= self.ends[0] && self.ends[2 * len - 1] - done <= self.cells.len() {
                (self.cells, &self.ends, done + len)
            } else {
                spare = padded(self.cells, &self.ends[..2 * len], done + len);
                (spare.as_flattened(), &PADDED_ENDS, MAX_LEN)
            };
        let even = load::<S, T, 0>(cells, ends, back, &mut self.lost);
        let odd = load::<S, T, 1>(cells, ends, back, &mut self.lost);
        [even, odd]
    }

    /// Whether a cell did not fit 32 bits.
    #[inline(always)]
    pub(super) fn lost_bits(&self) -> bool {
        self.lost.simd_ne(0).any_true()
    }
}

const PADDED_ENDS: [usize; 2 * MAX_LEN] = {
    let (mut ends, mut lane) = ([0; 2 * MAX_LEN], 0);
    while lane < ends.len() {
        ends[lane] = (lane + 1) * MAX_LEN;
        lane += 1;
    }
    ends
};

#[inline(always)]
fn load<S: Simd, T: Cell, const HALF: usize>(
    cells: &[T],
    ends: &[usize; 2 * MAX_LEN],
    back: usize,
    lost: &mut S::i64s,
) -> Vectors<S> {
    let (simd, len) = (lost.token(), S::i32s::LEN);
    let mut vectors = [S::i32s::splat(simd, 0); MAX_LEN];
    let last = cells.len().checked_sub(len).expect("a tile has more rooms than a vector");
    unrolled!(nth in len, {
        let from = ends[2 * nth + HALF] - back;
        assert!(from <= last);
        vectors[nth] = T::load(simd, &cells[from..from + len], lost);
        for line in 0..(len * size_of::<T>()).div_ceil(64) {
            prefetch(cells, from.wrapping_sub((PREFETCH_BYTES - 64 * line) / size_of::<T>()));
        }
    });
    transposed::<S>(vectors)
}

#[inline(always)]
fn transposed<S: Simd>(mut vectors: Vectors<S>) -> Vectors<S> {
    let half = S::i32s::LEN / 2;
    unrolled!(_round in S::i32s::LEN.ilog2() as usize, {
        let rows = vectors;
        for nth in 0..half {
            (vectors[2 * nth], vectors[2 * nth + 1]) = rows[nth].interleave(rows[nth + half]);
        }
    });
    vectors
}

/// The cells from `back` before each end on, with zeros outside the block.
#[cold]
#[inline(never)]
fn padded<T: Cell>(cells: &[T], ends: &[usize], back: usize) -> [[T; MAX_LEN]; 2 * MAX_LEN] {
    let mut rows = [[T::default(); MAX_LEN]; 2 * MAX_LEN];
    for (row, &end) in rows.iter_mut().zip(ends) {
        let inside = cells.get(end.saturating_sub(back)..).unwrap_or_default();
        let row = row.get_mut(back.saturating_sub(end)..).unwrap_or_default();
        let count = row.len().min(inside.len());
        row[..count].copy_from_slice(&inside[..count]);
    }
    rows
}
