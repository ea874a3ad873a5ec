//! Turns words into values, a vector at a time. A *word* is the 8 bytes that end
//! with a cell of known good syntax.

use fearless_simd::prelude::*;

use super::rooms::WALL;
use crate::rules::scale::Scale;

/// The most words that one round of vectors takes.
pub(super) const MOST_AT_ONCE: usize = 16;
/// A word that fills up a round.
pub(super) const ZERO: u64 = u64::from_le_bytes(*b"       0");
/// Adding this leaves a small whole number in the low bits, which unlike a cast vectorises.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

pub(super) struct Converter {
    point: u8,
    /// The scale, as a fraction.
    times: f64,
    over: f64,
    must_be_whole: bool,
    /// Whether to look for `X`.
    pub(super) has_walls: bool,
    /// Whether a cell may begin before its word, which leaves its value wrong.
    pub(super) has_long: bool,
    /// Whether a cell is no room's value.
    pub(super) has_misfit: bool,
}

impl Converter {
    /// `None` if the scale has too many digits for doubles to be exact.
    pub(super) fn new(point: Option<u8>, scale: Option<Scale>) -> Option<Self> {
        let (times, over) = scale.unwrap_or(Scale::ONE).as_small_fraction()?;
        let (has_walls, has_long, has_misfit) = (false, false, false);
        // Without a point of its own, a digit stands in, and is never taken for one.
        let (point, must_be_whole) = (point.unwrap_or(b'0'), scale.is_none());
        Some(Self { point, times, over, must_be_whole, has_walls, has_long, has_misfit })
    }

    /// Takes a multiple of [`MOST_AT_ONCE`] words.
    #[inline(always)]
    pub(super) fn convert<S: Simd, const DECIMAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        values: &mut Vec<i32>,
    ) {
        let (len, first) = (S::i32s::LEN, values.len());
        values.resize(first + words.len(), 0);
        let mut always_cut = S::u64s::splat(simd, u64::MAX);
        let mut misfits = S::mask64s::splat(simd, false);
        for (words, values) in words.chunks_exact(len).zip(values[first..].chunks_exact_mut(len)) {
            let low = self.digits::<S, DECIMAL>(S::u64s::from_slice(simd, &words[..len / 2]));
            let high = self.digits::<S, DECIMAL>(S::u64s::from_slice(simd, &words[len / 2..]));
            always_cut &= low.before & high.before;
            let mut value = join::<S>(low.quads, high.quads);
            if DECIMAL {
                let (sizes, units) = (value.widen(), join::<S>(low.unit, high.unit).widen());
                let low = self.scaled::<S>(sizes.0, units.0, &mut misfits);
                value = low.narrow(self.scaled::<S>(sizes.1, units.1, &mut misfits));
            }
            value.store_slice(values);
        }
        self.has_long |= (always_cut & 1).simd_eq(0).any_true();
        self.has_misfit |= misfits.any_true();
        if self.has_walls {
            for (value, word) in values[first..].iter_mut().zip(words) {
                *value = if word >> 56 == u64::from(b'X') { WALL } else { *value };
            }
        }
    }

    #[inline(always)]
    fn digits<S: Simd, const DECIMAL: bool>(&self, words: S::u64s) -> Digits<S> {
        let as_words = |mask: S::mask8s| mask.to_vector().bitcast::<S::u64s>();
        let bytes: S::u8s = words.bitcast();
        let is_other = (bytes - b'0').simd_gt(9);
        let is_point = is_other & bytes.simd_eq(self.point);
        let before =
            and_before::<S>(as_words(if DECIMAL { is_other & !is_point } else { is_other }));
        let minus = as_words(bytes.simd_eq(b'-')) & before & !(before >> 8);
        let mut digits = (bytes - b'0').bitcast::<S::u64s>() & !before;
        let mut unit = digits;
        if DECIMAL {
            // The digits before the point move up into its place.
            let point = as_words(is_point) & !before;
            digits = digits & !and_before::<S>(point) | (digits << 8) & and_before::<S>(point);
            // A 1 in that place is what the digits must be divided by.
            let one = point.simd_eq(0).select(S::u64s::splat(words.token(), 1 << 56), point);
            unit = one & 0x0101_0101_0101_0101;
        }
        let is_positive: S::i32s = minus.simd_eq(0).to_vector().bitcast();
        Digits {
            before,
            quads: is_positive - (quads::<S>(digits) ^ is_positive),
            unit: quads::<S>(unit),
        }
    }

    /// `size / unit` times the scale, rounded down. The quotient of two whole
    /// numbers below 2^53 never rounds across a whole number, so this is exact.
    #[inline(always)]
    fn scaled<S: Simd>(&self, size: S::i64s, unit: S::i64s, misfits: &mut S::mask64s) -> S::i64s {
        let rounder = ROUNDER.to_bits().cast_signed();
        let (size, unit) =
            ((size + rounder).bitcast::<S::f64s>(), (unit + rounder).bitcast::<S::f64s>());
        let exact = (size - ROUNDER) * self.times / ((unit - ROUNDER) * self.over);
        let value = exact.floor();
        *misfits |= value.abs().simd_gt(f64::from(i32::MAX));
        if self.must_be_whole {
            *misfits |= value.simd_ne(exact);
        }
        (value + ROUNDER).bitcast()
    }
}

/// Some words, as far as each can be worked out in its own 64 bits.
struct Digits<S: Simd> {
    /// Set in all bytes before the digits.
    before: S::u64s,
    /// The value of each four digits, with the cell's sign.
    quads: S::i32s,
    /// Likewise for the power of ten that the fraction's digits make.
    unit: S::i32s,
}

/// Sets the bytes before each that is set.
#[inline(always)]
fn and_before<S: Simd>(mut bytes: S::u64s) -> S::u64s {
    bytes |= bytes >> 8;
    bytes |= bytes >> 16;
    bytes | bytes >> 32
}

#[inline(always)]
fn quads<S: Simd>(digits: S::u64s) -> S::i32s {
    let pairs: S::i16s = ((digits.bitcast::<S::u16s>() * (10 << 8 | 1)) >> 8).bitcast();
    pairs.pairwise_dot_product(S::i32s::splat(digits.token(), 1 << 16 | 100).bitcast::<S::i16s>())
}

#[inline(always)]
fn join<S: Simd>(low: S::i32s, high: S::i32s) -> S::i32s {
    let weights = S::i32s::splat(low.token(), 1 << 16 | 10_000);
    low.saturating_narrow(high).pairwise_dot_product(weights.bitcast::<S::i16s>())
}
