//! Feeds the vector kernel: four cells from each of several rows, as four columns.

use fearless_simd::{i32x4, i32x8, i64x2, prelude::*};

use super::Cell;

/// How many columns a lane takes at a time: a 128-bit block of `i32`.
pub(crate) const GROUP: usize = 4;
pub(super) const MAX_LANES: usize = 8;

/// A vector of `i32` that is put together from blocks.
pub(crate) trait Blocks<S: Simd>: SimdInt<S, Element = i32> {
    /// Takes as many blocks as it holds.
    fn from_blocks(blocks: [i32x4<S>; MAX_LANES / GROUP]) -> Self;
}

impl<S: Simd> Blocks<S> for i32x4<S> {
    #[inline(always)]
    fn from_blocks([a, _]: [Self; 2]) -> Self {
        a
    }
}

impl<S: Simd> Blocks<S> for i32x8<S> {
    #[inline(always)]
    fn from_blocks([a, b]: [i32x4<S>; 2]) -> Self {
        a.combine(b)
    }
}

/// The cells of each lane. All are as long, so one bounds check serves a load.
pub(crate) struct Gather<'a, T>([&'a [T]; MAX_LANES]);

impl<'a, T: Cell> Gather<'a, T> {
    /// `lanes` lanes that begin `pitch` cells apart. Further lanes repeat the last.
    #[inline(always)]
    pub(crate) fn new(cells: &'a [T], lanes: usize, pitch: usize) -> Self {
        let len = cells.len() - (lanes - 1) * pitch;
        let mut all = [cells; MAX_LANES];
        for (lane, own) in all.iter_mut().enumerate() {
            *own = &cells[lane.min(lanes - 1) * pitch..][..len];
        }
        Self(all)
    }

    /// The columns from each lane's cell `first` on. A cell that does not fit 32
    /// bits shows in `lost`.
    ///
    /// Each block of a result comes from four neighbouring lanes, so shuffles stay
    /// within blocks, where they are cheap.
    #[inline(always)]
    pub(crate) fn columns<S: Simd, V: Blocks<S>>(
        &self,
        first: usize,
        lost: &mut i64x2<S>,
    ) -> [V; GROUP] {
        if const { size_of::<T>() <= 2 } {
            // Two columns share a lane until the end, which halves the shuffles.
            let (a, b) = (self.blocks::<S, V>(0, first, lost), self.blocks(2, first, lost));
            let (left, right) = (shuffle::<S, V, 0x0246>(a, b), shuffle::<S, V, 0x1357>(a, b));
            return [(left << 16) >> 16, left >> 16, (right << 16) >> 16, right >> 16];
        }
        let (a, b) = (self.blocks::<S, V>(0, first, lost), self.blocks(1, first, lost));
        let (c, d) = (self.blocks::<S, V>(2, first, lost), self.blocks(3, first, lost));
        let left = (shuffle::<S, V, 0x0415>(a, b), shuffle::<S, V, 0x0415>(c, d));
        let right = (shuffle::<S, V, 0x2637>(a, b), shuffle::<S, V, 0x2637>(c, d));
        [
            shuffle::<S, V, 0x0145>(left.0, left.1),
            shuffle::<S, V, 0x2367>(left.0, left.1),
            shuffle::<S, V, 0x0145>(right.0, right.1),
            shuffle::<S, V, 0x2367>(right.0, right.1),
        ]
    }

    /// Loads block `b` from lane `4b + nth` on.
    #[inline(always)]
    fn blocks<S: Simd, V: Blocks<S>>(&self, nth: usize, first: usize, lost: &mut i64x2<S>) -> V {
        let mut blocks = [i32x4::splat(lost.token(), 0); _];
        for (block, cells) in blocks.iter_mut().enumerate().take(V::LEN / GROUP) {
            let lane = block * GROUP + nth;
            let next = if size_of::<T>() <= 2 { lane + 1 } else { lane };
            *cells =
                T::load(&self.0[lane][first..][..GROUP], &self.0[next][first..][..GROUP], lost);
        }
        V::from_blocks(blocks)
    }
}

/// Fills each block as the four hex digits of `PICKS` say: 0 to 3 are the lanes of
/// `a`'s block, and 4 to 7 those of `b`'s. This compiles to one instruction.
#[inline(always)]
fn shuffle<S: Simd, V: Blocks<S>, const PICKS: i32>(a: V, b: V) -> V {
    let (bytes, is_from_b) = const {
        let (mut bytes, mut is_from_b, mut lane) = ([0; MAX_LANES], [0; MAX_LANES], 0);
        while lane < MAX_LANES {
            let pick = PICKS >> (12 - 4 * (lane % GROUP)) & 7;
            bytes[lane] = i32::from_ne_bytes([0, 1, 2, 3]) + 0x0404_0404 * (pick % 4);
            is_from_b[lane] = pick / 4;
            lane += 1;
        }
        (bytes, is_from_b)
    };
    let bytes = V::from_slice(a.token(), &bytes[..V::LEN]).to_bytes();
    let is_from_b = V::from_slice(a.token(), &is_from_b[..V::LEN]).simd_eq(1);
    is_from_b.select(b.swizzle_dyn_within_blocks(bytes), a.swizzle_dyn_within_blocks(bytes))
}
