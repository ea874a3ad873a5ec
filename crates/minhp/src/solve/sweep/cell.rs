//! The integer types that the kernel reads.

use fearless_simd::{i8x16, i32x4, i64x2, prelude::*};

use crate::{Error, Options};

/// A type of cell that [`min_health`](crate::min_health) reads in place:
/// `i8`, `i16`, `i32` or `i64`.
pub trait Cell: sealed::Sealed {}

mod sealed {
    use super::{Error, Options, Simd, i32x4, i64x2};

    pub trait Sealed: Copy + Default + Sync + Into<i64> {
        /// Whether a cell can be too large for a room.
        const IS_WIDE: bool = size_of::<Self>() > 4;

        /// Four cells, cut to 32 bits; if that loses any, it shows in `lost`. Narrow
        /// types give 16 bits a cell, and so hold the `next` four as well.
        fn load<S: Simd>(cells: &[Self], next: &[Self], lost: &mut i64x2<S>) -> i32x4<S>;

        /// Not generic, so that the kernel is compiled once, with this crate.
        fn min_health(cells: &[Self], cols: usize, options: &Options) -> Result<i64, Error>;
    }
}

/// Whether a load has met a cell that does not fit 32 bits.
#[inline(always)]
pub(super) fn has_lost<S: Simd>(lost: i64x2<S>) -> bool {
    (lost & (-1 << 32)).simd_ne(0).any_true()
}

macro_rules! cell {
    ($type:ty, |$cells:ident, $next:ident, $lost:ident| $load:expr) => {
        impl Cell for $type {}

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn load<S: Simd>($cells: &[Self], $next: &[Self], $lost: &mut i64x2<S>) -> i32x4<S> {
                $load
            }

            #[inline(never)]
            fn min_health(cells: &[Self], cols: usize, options: &Options) -> Result<i64, Error> {
                super::classic(cells, cols, options)
            }
        }
    };
}

cell!(i8, |cells, next, lost| {
    let mut lanes = [0; 16];
    lanes[..4].copy_from_slice(cells);
    lanes[4..8].copy_from_slice(next);
    i8x16::load_array(lost.token(), lanes).widen().0.bitcast()
});
cell!(i16, |cells, next, lost| {
    let word = |cells: &[i16]| {
        cells.iter().rev().fold(0, |word, &cell| word << 16 | i64::from(cell as u16))
    };
    i64x2::load_array(lost.token(), [word(cells), word(next)]).bitcast()
});
cell!(i32, |cells, _next, lost| i32x4::from_slice(lost.token(), cells));
cell!(i64, |cells, _next, lost| {
    let (low, high) = (
        i64x2::from_slice(lost.token(), &cells[..2]),
        i64x2::from_slice(lost.token(), &cells[2..]),
    );
    *lost |= (low + (1 << 31)) | (high + (1 << 31));
    low.narrow(high)
});
