//! Random numbers by SplitMix64. It is spelled out here because a library may
//! change its sequence, and a seed must give the same grid for good.

pub(crate) struct Rng(u64);

impl Rng {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Numbers for one place, which are the same whenever they are asked for.
    pub(super) fn at(seed: u64, (row, col): (usize, usize)) -> Self {
        Self(Self(Self(seed).roll() ^ row as u64).roll() ^ col as u64)
    }

    #[inline]
    fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    #[inline]
    fn roll_below(&mut self, count: u64) -> u64 {
        ((u128::from(self.roll()) * u128::from(count)) >> 64) as u64
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.roll_below(count as u64) as usize
    }

    #[inline]
    pub(crate) fn between(&mut self, least: i32, most: i32) -> i32 {
        least.wrapping_add(self.roll_below(u64::from(most.abs_diff(least)) + 1) as i32)
    }
}
