//! The fast path: a row of plain numbers and `X`, read with vectors.
//!
//! Comparisons turn 64 bytes into bit masks, on which a few shifts check the
//! syntax and find where cells end. The 8 bytes before each end are copied out, and
//! `words` turns them into values. Any other row is declined.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::rooms::{Rooms, WALL};
use super::words::{self, Converter, MOST_AT_ONCE};
use crate::rules::scale::{Decimal, Scale};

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
    /// What comes before a fraction, if that is beyond doubt.
    pub(super) point: Option<u8>,
    pub(super) scale: Option<Scale>,
}

pub(super) struct Scanner {
    level: Level,
    words: [u64; BATCH + 32 + MOST_AT_ONCE],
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
        syntax.scale.is_none() && self.scan_as::<false>(text, row.clone(), syntax, cols, rooms)
            || self.scan_as::<true>(text, row, syntax, cols, rooms)
    }

    fn scan_as<const DECIMAL: bool>(
        &mut self,
        text: &[u8],
        row: Range<usize>,
        syntax: Syntax,
        cols: usize,
        rooms: &mut Rooms,
    ) -> bool {
        let Some(mut converter) = Converter::new(syntax.point, syntax.scale) else { return false };
        let (first, values, words) = (rooms.values.len(), &mut rooms.values, &mut self.words);
        let is_read = dispatch!(self.level, simd => {
            scan::<_, DECIMAL>(simd, text, row.clone(), syntax, &mut converter, words, values)
        })
        .is_some()
            && values.len() - first == cols
            && !converter.has_misfit
            && (!converter.has_long || read_long(&text[row], syntax, &mut values[first..]));
        if is_read {
            rooms.has_walls |= converter.has_walls;
        } else {
            values.truncate(first);
        }
        is_read
    }
}

/// A bit for each of 64 bytes.
#[derive(Default)]
struct Masks {
    digit: u64,
    minus: u64,
    wall: u64,
    point: u64,
    separator: u64,
    /// Bytes of all those kinds, and blanks.
    known: u64,
}

impl Masks {
    #[inline(always)]
    fn of<S: Simd, const DECIMAL: bool>(simd: S, bytes: &[u8], syntax: Syntax) -> Self {
        let line_ends = if syntax.spans_lines { *b"\n\r" } else { *b"  " };
        let mut masks = Self::default();
        for first in (0..64).step_by(S::u8s::LEN) {
            let bytes = S::u8s::from_slice(simd, &bytes[first..first + S::u8s::LEN]);
            let (digit, minus) = ((bytes - b'0').simd_lt(10), bytes.simd_eq(b'-'));
            let (wall, separator) =
                (bytes.simd_eq(b'X'), bytes.simd_eq(syntax.separator.unwrap_or(b' ')));
            let mut known =
                digit | minus | wall | separator | bytes.simd_eq(b' ') | bytes.simd_eq(b'\t');
            known |= bytes.simd_eq(line_ends[0]) | bytes.simd_eq(line_ends[1]);
            if DECIMAL && let Some(point) = syntax.point {
                known |= bytes.simd_eq(point);
                masks.point |= bytes.simd_eq(point).to_bitmask() << first;
            }
            masks.digit |= digit.to_bitmask() << first;
            masks.minus |= minus.to_bitmask() << first;
            masks.wall |= wall.to_bitmask() << first;
            masks.separator |= separator.to_bitmask() << first;
            masks.known |= known.to_bitmask() << first;
        }
        masks
    }
}

#[inline(always)]
fn scan<S: Simd, const DECIMAL: bool>(
    simd: S,
    text: &[u8],
    row: Range<usize>,
    syntax: Syntax,
    converter: &mut Converter,
    words: &mut [u64; BATCH + 32 + MOST_AT_ONCE],
    values: &mut Vec<i32>,
) -> Option<()> {
    let (mut pending, mut separators, mut cells, mut walls) = (0, 0, 0, 0);
    // What the block before ended in.
    let (mut in_cell, mut wants_digit, mut after_wall, mut in_fraction) = (0, 0, 0, false);
    let separated = if syntax.separator.is_some() { u64::MAX } else { 0 };
    for start in (row.start..=row.end).step_by(64) {
        let window: &[u8; PADDING] = text[start - 8..].first_chunk()?;
        let inside = if row.end - start >= 64 { u64::MAX } else { (1 << (row.end - start)) - 1 };
        let masks = Masks::of::<S, DECIMAL>(simd, &window[8..], syntax);
        let [digit, minus, wall, point, between] =
            [masks.digit, masks.minus, masks.wall, masks.point, masks.separator]
                .map(|mask| mask & inside);
        let cell = digit | minus | wall | point;
        let follows_cell = cell << 1 | in_cell;
        let mut ends = follows_cell & !cell;
        let mut odd = inside & !masks.known
            | (minus | wall) & follows_cell
            | ((minus | point) << 1 | wants_digit) & !digit
            | (wall << 1 | after_wall) & cell
            | ends & inside & !between & separated;
        if DECIMAL {
            // A carry runs from each point through its digits, and must not end on another.
            let past;
            (past, in_fraction) = digit.carrying_add(point << 1, in_fraction);
            odd |= past & point;
            in_fraction |= point >> 63 == 1;
        }
        if odd != 0 {
            return None;
        }
        (in_cell, wants_digit, after_wall) = (cell >> 63, (minus | point) >> 63, wall >> 63);
        walls |= wall;
        separators += between.count_ones() as usize;

        // Copying a fixed number of words is quicker than a loop that ends unpredictably.
        let count = ends.count_ones() as usize;
        let mut copy = |words: &mut [u64]| {
            for word in words {
                let end = ends.trailing_zeros() as usize;
                *word = u64::from_le_bytes(*window[end..].first_chunk()?);
                ends &= ends.wrapping_sub(1);
            }
            Some(())
        };
        let (usual, rest) =
            words[pending..pending + 32].split_at_mut(if DECIMAL { 12 } else { 16 });
        copy(usual)?;
        if count > usual.len() {
            for words in rest.chunks_exact_mut(4).take((count - usual.len()).div_ceil(4)) {
                copy(words)?;
            }
        }
        (pending, cells) = (pending + count, cells + count);
        if pending >= BATCH {
            converter.has_walls = walls != 0;
            converter.convert::<S, DECIMAL>(simd, &words[..BATCH], values);
            words.copy_within(BATCH..BATCH + 32, 0);
            pending -= BATCH;
        }
    }
    let rounded = pending.next_multiple_of(MOST_AT_ONCE);
    words[pending..rounded].fill(words::ZERO);
    converter.has_walls = walls != 0;
    converter.convert::<S, DECIMAL>(simd, &words[..rounded], values);
    values.truncate(values.len() - (rounded - pending));
    (syntax.separator.is_none() || separators + 1 == cells).then_some(())
}

/// Reads the cells that fill a word, in a row of known good syntax. False if a
/// value does not fit, or would pass for a wall.
fn read_long(row: &[u8], syntax: Syntax, values: &mut [i32]) -> bool {
    let is_in_cell =
        |byte: u8| matches!(byte, b'0'..=b'9' | b'-' | b'X') || Some(byte) == syntax.point;
    let cells = row.split(|&byte| !is_in_cell(byte)).filter(|cell| !cell.is_empty());
    for (cell, value) in cells.zip(values).filter(|(cell, _)| cell.len() >= 8) {
        match long_value(cell, syntax.scale) {
            Some(WALL) | None => return false,
            Some(read) => *value = read,
        }
    }
    true
}

fn long_value(cell: &[u8], scale: Option<Scale>) -> Option<i32> {
    if scale.is_none()
        && let Ok(whole) = str::from_utf8(cell).ok()?.parse()
    {
        return Some(whole);
    }
    // So many digits may be all those of a float, which the careful reader knows.
    if cell.len() >= 17 { None } else { Decimal::from_plain(cell)?.value(scale).ok() }
}
