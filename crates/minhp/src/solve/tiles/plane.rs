//! A number for each cell of a tile, and turning that on its side.

use fearless_simd::{i64x2, prelude::*};

use crate::solve::labels::{CELLS, SIDE};
use crate::solve::sweep::{Blocks, GROUP, Gather};

/// A row and a cell can be read before the first cell and after the last.
const PADDING: usize = SIDE + 16;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Plane<T = i32>([T; PADDING + CELLS + PADDING]);

impl<T: Copy> Plane<T> {
    pub(super) fn boxed(item: T) -> Box<Self> {
        Box::new(Self([item; _]))
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[T] {
        &self.0[PADDING..][..CELLS]
    }

    #[inline(always)]
    pub(super) fn cells_mut(&mut self) -> &mut [T] {
        &mut self.0[PADDING..][..CELLS]
    }

    /// What lies so many cells after each cell of a row.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, after: isize) -> &[T; SIDE] {
        let first = (PADDING + row * SIDE).wrapping_add_signed(after);
        self.0[first..].first_chunk().expect("the padding holds it")
    }

    #[inline(always)]
    pub(super) fn row_mut(&mut self, row: usize, after: isize) -> &mut [T; SIDE] {
        let first = (PADDING + row * SIDE).wrapping_add_signed(after);
        self.0[first..].first_chunk_mut().expect("the padding holds it")
    }
}

/// The cells that lie in one of some rows and in one of some columns. Each has a bit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) rows: u64,
    pub(super) cols: u64,
}

impl Area {
    pub(super) const ALL: Self = Self { rows: u64::MAX, cols: u64::MAX };

    pub(super) fn add_cell(&mut self, cell: usize) {
        self.add(Self { rows: 1 << (cell / SIDE), cols: 1 << (cell % SIDE) });
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        self.rows |= other.rows;
        self.cols |= other.cols;
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.rows == 0
    }
}

/// Writes the columns of an area, and perhaps of more cells, as rows.
#[inline(never)]
pub(super) fn flip<S: Simd, V: Blocks<S>>(simd: S, from: &Plane, to: &mut Plane, area: Area) {
    let has_any = |bits: u64, first: usize, count: usize| bits >> first & ((1 << count) - 1) != 0;
    simd.vectorize(
        #[inline(always)]
        || {
            let (gather, mut lost) =
                (Gather::new(from.cells(), V::LEN, SIDE), i64x2::splat(simd, 0));
            for row in (0..SIDE / V::LEN).map(|nth| nth * V::LEN) {
                if !has_any(area.rows, row, V::LEN) {
                    continue;
                }
                for col in (0..SIDE / GROUP).map(|nth| nth * GROUP) {
                    if has_any(area.cols, col, GROUP) {
                        let columns: [V; GROUP] = gather.columns(row * SIDE + col, &mut lost);
                        for (nth, column) in columns.into_iter().enumerate() {
                            column.store_slice(&mut to.row_mut(col + nth, 0)[row..][..V::LEN]);
                        }
                    }
                }
            }
        },
    );
}
