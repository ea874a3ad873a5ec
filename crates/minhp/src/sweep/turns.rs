//! One bit a room: whether the best way on is to the right.

use std::ops::Range;

use crate::{Move, Pos, Route};

/// A growing list of bits.
#[derive(Default)]
pub(super) struct Bits(Vec<u32>);

/// Appends to [`Bits`] through a register.
pub(super) struct Pen<'a> {
    words: &'a mut Vec<u32>,
    pending: u64,
    count: usize,
}

impl Pen<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, bit: bool) {
        self.push_many(bit.into(), 1);
    }

    #[inline(always)]
    fn push_many(&mut self, bits: u32, count: usize) {
        self.pending |= u64::from(bits) << self.count;
        self.count += count;
        if self.count >= 32 {
            self.words.push(self.pending as u32);
            self.pending >>= 32;
            self.count -= 32;
        }
    }
}

impl Bits {
    pub(super) fn with_capacity(bits: usize) -> Self {
        Self(Vec::with_capacity(bits / 32 + 1))
    }

    #[inline(always)]
    pub(super) fn push_each<R>(&mut self, write: impl FnOnce(&mut Pen<'_>) -> R) -> R {
        let mut pen = Pen { words: &mut self.0, pending: 0, count: 0 };
        let result = write(&mut pen);
        pen.words.push(pen.pending as u32);
        result
    }

    #[inline]
    fn get(&self, index: usize) -> bool {
        self.0[index / 32] >> (index % 32) & 1 == 1
    }
}

/// The turns of one tile, in the order its kernel found them.
pub(super) struct Turns {
    rows: Range<usize>,
    cols: Range<usize>,
    bits: Bits,
    is_skewed: bool,
}

impl Turns {
    pub(super) fn from_scalar(rows: Range<usize>, cols: Range<usize>, bits: Bits) -> Self {
        Self { rows, cols, bits, is_skewed: false }
    }

    /// Packs the vector kernel's words, from a kernel that takes `height` rows.
    pub(super) fn from_vector(
        rows: Range<usize>,
        cols: Range<usize>,
        words: &mut [u32],
        height: usize,
    ) -> Self {
        // Steps a tile's width apart use different lanes, so they share a word.
        let (words, late) = words.split_at_mut(cols.len());
        for (nth, word) in late.iter().enumerate() {
            words[nth % words.len()] |= word;
        }
        let (odd, even) = (rows.len().div_ceil(2), rows.len() / 2);
        let mut bits = Bits::with_capacity(rows.len() * cols.len());
        if rows.len() == 32 {
            bits.0.extend_from_slice(words);
        } else {
            let last = |half: u32, lanes: usize| (half & 0xffff) >> (height / 2 - lanes);
            let pack = |word: u32| last(word, even) | last(word >> 16, odd) << even;
            bits.push_each(|pen| {
                words.iter().for_each(|&word| pen.push_many(pack(word), rows.len()))
            });
        }
        Self { rows, cols, bits, is_skewed: true }
    }

    fn contains(&self, pos: Pos) -> bool {
        self.rows.contains(&pos.row) && self.cols.contains(&pos.col)
    }

    /// Follows the turns from `pos` until they leave the tile or `is_goal`.
    #[inline(always)]
    fn walk(&self, pos: &mut Pos, moves: &mut Vec<Move>, is_goal: impl Fn(Pos) -> bool) {
        let (height, width) = (self.rows.len(), self.cols.len());
        let mut here = *pos;
        while self.contains(here) && !is_goal(here) {
            let (up, left) = (self.rows.end - 1 - here.row, self.cols.end - 1 - here.col);
            let bit = if self.is_skewed {
                let step = if left + up < width { left + up } else { (left + up) % width };
                step * height + if up % 2 == 0 { height } else { height / 2 } - 1 - up / 2
            } else {
                up * width + left
            };
            // A branch, so that a long straight run does not wait for each bit.
            if self.bits.get(bit) {
                moves.push(Move::Right);
                here.col += 1;
            } else {
                moves.push(Move::Down);
                here.row += 1;
            }
        }
        *pos = here;
    }
}

/// Follows the turns from `start` to one of the sorted `goals`. A route meets
/// tiles in the reverse of any order in which they can be swept.
pub(super) fn follow(tiles: &[Turns], start: Pos, goals: &[Pos]) -> Route {
    let (mut pos, mut moves) = (start, Vec::new());
    for tile in tiles.iter().rev() {
        let ahead = &goals[goals.partition_point(|&goal| goal < pos)..];
        if ahead.first() == Some(&pos) {
            break;
        } else if ahead
            .first()
            .is_some_and(|goal| *goal < Pos::new(tile.rows.end - 1, tile.cols.end))
        {
            tile.walk(&mut pos, &mut moves, |pos| ahead.binary_search(&pos).is_ok());
        } else {
            tile.walk(&mut pos, &mut moves, |_| false);
        }
    }
    moves.into_iter().collect()
}
