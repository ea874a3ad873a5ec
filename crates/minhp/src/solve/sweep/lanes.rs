//! The vectors that the kernel works in: 32-bit integers, which are the fastest,
//! and doubles, which hold every spare below 2^53 exactly.

use fearless_simd::{f64x4, i32x4, i32x8, prelude::*};

use super::gather::Blocks;
use crate::level::rules::NEVER;

/// What one lane holds: a spare plus the cost of a move, which keeps the cost
/// out of the chain of dependent steps.
pub(super) trait Lane: fearless_simd::SimdElement + From<i32> {
    /// Stands for [`NEVER`].
    const NEVER: Self;
    /// What enters a tile is below this power of two.
    const LIMIT: i64;

    fn from_wide(spare: i64) -> Self;
    fn to_wide(self) -> i64;
}

impl Lane for i32 {
    const NEVER: Self = Self::MAX;
    const LIMIT: i64 = 1 << 30;

    #[inline(always)]
    fn from_wide(spare: i64) -> Self {
        spare as Self
    }

    #[inline(always)]
    fn to_wide(self) -> i64 {
        self.into()
    }
}

/// A tile adds less than 2^46, so nothing in it can pass 2^52.
impl Lane for f64 {
    const NEVER: Self = Self::INFINITY;
    const LIMIT: i64 = 1 << 51;

    // Whole numbers below 2^52 are the low bits of their sum with 2^52. Unlike a
    // cast, this vectorises.
    #[inline(always)]
    fn from_wide(spare: i64) -> Self {
        Self::from_bits(TWO_TO_52.to_bits() | spare as u64) - TWO_TO_52
    }

    #[inline(always)]
    fn to_wide(self) -> i64 {
        ((self + TWO_TO_52).to_bits() ^ TWO_TO_52.to_bits()) as i64
    }
}

const TWO_TO_52: f64 = (1_u64 << 52) as f64;

pub(super) trait Lanes<S: Simd>: SimdBase<S, Element: Lane> {
    /// As many cells as there are lanes.
    type Cells: Blocks<S>;

    fn from_cells(cells: Self::Cells) -> Self;

    /// `seen` with the bits of these lanes added, if they can overflow.
    fn note(self, seen: Self) -> Self;
}

macro_rules! integer_lanes {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Lanes<S> for $vector<S> {
            type Cells = Self;

            #[inline(always)]
            fn from_cells(cells: Self) -> Self {
                cells
            }

            #[inline(always)]
            fn note(self, seen: Self) -> Self {
                seen | self
            }
        }
    )*};
}

impl<S: Simd> Lanes<S> for f64x4<S> {
    type Cells = i32x4<S>;

    #[inline(always)]
    fn from_cells(cells: Self::Cells) -> Self {
        Self::from_fn(cells.token(), |lane| cells[lane].into())
    }

    #[inline(always)]
    fn note(self, seen: Self) -> Self {
        seen
    }
}

integer_lanes!(i32x4, i32x8);

/// Copies spares into lanes. Returns false if one is too large.
#[inline(always)]
pub(super) fn narrow<L: Lane>(spares: &[i64], lanes: &mut [L], cost: i64) -> bool {
    let mut seen = cost;
    for (&spare, lane) in spares.iter().zip(lanes) {
        let sum = if spare == NEVER { 0 } else { spare.wrapping_add(cost) };
        *lane = if spare == NEVER { L::NEVER } else { L::from_wide(sum) };
        seen |= sum;
    }
    (0..L::LIMIT).contains(&seen)
}

#[inline(always)]
pub(super) fn widen<L: Lane>(lanes: &[L], spares: &mut [i64], cost: i64) {
    for (&lane, spare) in lanes.iter().zip(spares) {
        *spare = if lane == L::NEVER { NEVER } else { lane.to_wide() - cost };
    }
}
