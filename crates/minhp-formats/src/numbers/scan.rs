//! The fast path: a row of plain integers and `X`, read with vectors.
//!
//! Comparisons turn 64 bytes into bit masks, on which a few shifts check the
//! syntax and find where cells end. The 8 bytes before each end are copied out, and
//! then 16 such words at a time become values. Any other row is declined.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i32x16, prelude::*, u8x64, u16x32, u32x16, u64x8};

use super::rooms::{Rooms, WALL};

/// How many bytes a buffer must have before and after a row.
pub(super) const PADDING: usize = 72;
/// How many cells are found before they are converted.
const BATCH: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Syntax {
    /// What must follow every cell but the last; `None` if blanks separate.
    pub(super) separator: Option<u8>,
    /// Whether line ends count as blanks.
    pub(super) spans_lines: bool,
}

pub(super) struct Scanner {
    level: Level,
    words: [u64; BATCH + 48],
}

impl Scanner {
    pub(super) fn new(level: Level) -> Self {
        Self { level, words: [0; _] }
    }

    /// Appends the `cols` cells of `text[row]`, or returns false and appends nothing.
    pub(super) fn scan(
        &mut self,
        text: &[u8],
        row: Range<usize>,
        syntax: Syntax,
        cols: usize,
        rooms: &mut Rooms,
    ) -> bool {
        let first = rooms.values.len();
        let values = &mut rooms.values;
        let found = dispatch!(self.level, simd => scan(simd, text, row.clone(), syntax, &mut self.words, values));
        let is_read = found.is_some_and(|found| {
            values.len() - first == cols
                && (!found.has_long || read_long(&text[row], &mut values[first..]))
        });
        if is_read {
            rooms.has_walls |= found.is_some_and(|found| found.has_walls);
        } else {
            values.truncate(first);
        }
        is_read
    }
}

#[derive(Clone, Copy)]
struct Found {
    has_walls: bool,
    /// Whether a cell has too many digits for a word.
    has_long: bool,
}

#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    text: &[u8],
    row: Range<usize>,
    syntax: Syntax,
    words: &mut [u64; BATCH + 48],
    values: &mut Vec<i32>,
) -> Option<Found> {
    let separator = syntax.separator.unwrap_or(b' ');
    let (mut pending, mut separators, mut cells) = (0, 0, 0);
    // The last bit of the masks of the block before.
    let (mut in_cell, mut after_minus, mut after_wall) = (0, 0, 0);
    let (mut walls, mut has_long) = (0, false);
    for start in (row.start..=row.end).step_by(64) {
        let window: &[u8; PADDING] = text[start - 8..].first_chunk()?;
        let bytes = u8x64::from_slice(simd, &window[8..]);
        let inside = if row.end - start >= 64 { u64::MAX } else { (1 << (row.end - start)) - 1 };
        macro_rules! mask {
            ($byte:expr) => {
                bytes.simd_eq($byte).to_bitmask() & inside
            };
        }
        let digit = (bytes - b'0').simd_lt(10).to_bitmask() & inside;
        let (minus, wall, between) = (mask!(b'-'), mask!(b'X'), mask!(separator));
        let mut blank = mask!(b' ') | mask!(b'\t');
        if syntax.spans_lines {
            blank |= mask!(b'\n') | mask!(b'\r');
        }
        let cell = digit | minus | wall;
        let follows_cell = cell << 1 | in_cell;
        let mut ends = follows_cell & !cell;
        let mut odd = inside & !(cell | between | blank)
            | (minus | wall) & follows_cell
            | (minus << 1 | after_minus) & !digit
            | (wall << 1 | after_wall) & cell;
        if syntax.separator.is_some() {
            odd |= ends & inside & !between;
        }
        if odd != 0 {
            return None;
        }
        (in_cell, after_minus, after_wall) = (cell >> 63, minus >> 63, wall >> 63);
        walls |= wall;
        separators += between.count_ones() as usize;

        // Copying a fixed number of words is quicker than a loop that ends unpredictably.
        let count = ends.count_ones() as usize;
        for words in
            words[pending..pending + 32].as_chunks_mut::<16>().0.iter_mut().take(count.div_ceil(16))
        {
            for word in words {
                let end = ends.trailing_zeros() as usize;
                *word = u64::from_le_bytes(*window[end..].first_chunk()?);
                ends &= ends.wrapping_sub(1);
            }
        }
        (pending, cells) = (pending + count, cells + count);
        if pending >= BATCH {
            has_long |= convert(simd, &words[..BATCH], values);
            words.copy_within(BATCH..BATCH + 32, 0);
            pending -= BATCH;
        }
    }
    let rounded = pending.next_multiple_of(16);
    words[pending..rounded].fill(0);
    has_long |= convert(simd, &words[..rounded], values);
    values.truncate(values.len() - (rounded - pending));
    (syntax.separator.is_none() || separators + 1 == cells)
        .then_some(Found { has_walls: walls != 0, has_long })
}

/// Turns words that end with a cell into values. Returns whether one was all digits.
#[inline(always)]
fn convert<S: Simd>(simd: S, words: &[u64], values: &mut Vec<i32>) -> bool {
    let mut fewest_others = u32x16::splat(simd, u32::MAX);
    for words in words.as_chunks::<16>().0 {
        let a = digits(u64x8::from_slice(simd, &words[..8]));
        let b = digits(u64x8::from_slice(simd, &words[8..]));
        let (high, low) = a.quads.deinterleave(b.quads);
        let size: i32x16<S> = (high * 10_000 + low).bitcast();
        let (signs, more_signs) = a.minus.deinterleave(b.minus);
        let value = (signs | more_signs).simd_eq(0).select(size, -size);
        let is_wall = (a.bytes.unzip_high(b.bytes) >> 24).simd_eq(u32::from(b'X'));
        fewest_others = fewest_others.min(a.others.unzip_low(b.others));
        values.extend_from_slice(is_wall.select(i32x16::splat(simd, WALL), value).as_slice());
    }
    fewest_others.simd_eq(0).any_true()
}

/// Eight words, each as two lanes.
struct Digits<S: Simd> {
    bytes: u32x16<S>,
    /// The value of each four digits.
    quads: u32x16<S>,
    /// Set in the byte before the digits, if that is a minus.
    minus: u32x16<S>,
    /// Set in all bytes before the digits.
    others: u32x16<S>,
}

#[inline(always)]
fn digits<S: Simd>(words: u64x8<S>) -> Digits<S> {
    let bytes: u8x64<S> = words.bitcast();
    let mut others: u64x8<S> = (bytes - b'0').simd_gt(9).to_vector().bitcast();
    others |= others >> 8;
    others |= others >> 16;
    others |= others >> 32;
    let minus = bytes.simd_eq(b'-').to_vector().bitcast::<u64x8<S>>() & others & !(others >> 8);
    let singles: u16x32<S> = ((bytes - b'0').bitcast::<u64x8<S>>() & !others).bitcast();
    let pairs: u32x16<S> = ((singles * (10 << 8 | 1)) >> 8).bitcast();
    let quads = (pairs * (100 << 16 | 1)) >> 16;
    Digits { bytes: words.bitcast(), quads, minus: minus.bitcast(), others: others.bitcast() }
}

/// Reads a row of known good syntax a byte at a time. False if a value is not
/// above `i32::MIN` and within range.
fn read_long(row: &[u8], values: &mut [i32]) -> bool {
    let cells = row
        .split(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'X'))
        .filter(|cell| !cell.is_empty());
    cells.zip(values).filter(|(cell, _)| cell.len() >= 8).all(|(cell, value)| {
        let digits = cell.strip_prefix(b"-").unwrap_or(cell);
        let size = digits
            .iter()
            .fold(0_i64, |size, digit| (size * 10 + i64::from(digit - b'0')).min(1 << 40));
        i32::try_from(size).map(|size| *value = if cell[0] == b'-' { -size } else { size }).is_ok()
    })
}
