//! The integer types that the kernel reads.

use fearless_simd::prelude::*;

use crate::{Error, Options};

/// A type of cell that [`min_health`](crate::min_health) reads in place:
/// `i8`, `i16`, `i32` or `i64`.
pub trait Cell: sealed::Sealed {}

mod sealed {
    use super::{Error, Options, Simd};

    pub trait Sealed: Copy + Default + Sync {
        /// Whether a cell can be too large for a room.
        const IS_WIDE: bool = size_of::<Self>() > 4;

        fn wide(self) -> i64;

        /// One vector of cells, cut to 32 bits. Sets bits in `lost` if that loses any.
        fn load<S: Simd>(simd: S, cells: &[Self], lost: &mut S::i64s) -> S::i32s;

        /// Not generic, so that the kernel is compiled once, with this crate.
        fn min_health(cells: &[Self], cols: usize, options: &Options) -> Result<i64, Error>;
    }
}

macro_rules! cell {
    ($type:ty, |$simd:ident, $cells:ident, $lost:ident| $load:expr) => {
        impl Cell for $type {}

        impl sealed::Sealed for $type {
            #[inline(always)]
            fn wide(self) -> i64 {
                self.into()
            }

            #[inline(always)]
            fn load<S: Simd>($simd: S, $cells: &[Self], $lost: &mut S::i64s) -> S::i32s {
                $load
            }

            #[inline(never)]
            fn min_health(cells: &[Self], cols: usize, options: &Options) -> Result<i64, Error> {
                super::classic(cells, cols, options)
            }
        }
    };
}

/// Written as a plain loop, which compiles to one sign-extending load.
#[inline(always)]
fn widen<S: Simd, T: Copy + Into<i32>>(simd: S, cells: &[T]) -> S::i32s {
    let mut lanes = [0; 16];
    for lane in 0..S::i32s::LEN {
        lanes[lane] = cells[lane].into();
    }
    S::i32s::from_slice(simd, &lanes[..S::i32s::LEN])
}

cell!(i8, |simd, cells, _lost| widen(simd, cells));
cell!(i16, |simd, cells, _lost| widen(simd, cells));
cell!(i32, |simd, cells, _lost| S::i32s::from_slice(simd, cells));
cell!(i64, |simd, cells, lost| {
    let (low, high) = cells.split_at(S::i64s::LEN);
    let (low, high) = (S::i64s::from_slice(simd, low), S::i64s::from_slice(simd, high));
    *lost |= ((low + (1 << 31)) | (high + (1 << 31))) & (-1 << 32);
    low.narrow(high)
});
