//! A radix queue: a priority queue for integer keys that only rise.
//!
//! An entry lies at the highest digit in which its key differs from the last key
//! popped, so it moves at most once a digit. Equal keys leave in the order they
//! came, which keeps routes over level ground straight.

use std::hint::select_unpredictable as select;

use crate::{Error, memory};

const DIGIT_BITS: usize = 12;
const RADIX: usize = 1 << DIGIT_BITS;
const DIGITS: usize = 64_usize.div_ceil(DIGIT_BITS);
const BUCKETS: usize = RADIX * DIGITS;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    node: u32,
    next: u32,
}

pub(super) struct Queue {
    entries: Vec<Entry>,
    /// The first entry that can be used again.
    spare: u32,
    /// The last entry of each bucket, whose entries form a ring.
    tails: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that has entries, and one for each word of those.
    filled: [u64; BUCKETS / 64],
    filled_words: [u64; DIGITS],
    last_key: u64,
}

impl Queue {
    pub(super) fn new() -> Self {
        Self {
            entries: Vec::new(),
            spare: END,
            tails: Box::new([0; BUCKETS]),
            filled: [0; BUCKETS / 64],
            filled_words: [0; DIGITS],
            last_key: 0,
        }
    }

    /// Lets an empty queue start from the lowest key again.
    pub(super) fn rewind(&mut self) {
        self.last_key = 0;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.filled_words == [0; DIGITS]
    }

    /// The most entries that it has held at once.
    pub(super) fn width(&self) -> usize {
        self.entries.len()
    }

    /// A key below the last one popped counts as equal to it.
    #[inline(always)]
    pub(super) fn push(&mut self, key: u64, node: usize) -> Result<(), Error> {
        let entry = Entry { key: key.max(self.last_key), node: node as u32, next: END };
        let mut at = self.spare;
        if let Some(spare) = self.entries.get_mut(at as usize) {
            self.spare = std::mem::replace(spare, entry).next;
        } else {
            at = self.entries.len() as u32;
            memory::push(&mut self.entries, entry)?;
        }
        self.file(at, entry.key);
        Ok(())
    }

    #[inline(always)]
    fn file(&mut self, at: u32, key: u64) {
        let digit = ((key ^ self.last_key) | 1).ilog2() as usize / DIGIT_BITS;
        let bucket = digit * RADIX + (key >> (digit * DIGIT_BITS)) as usize % RADIX;
        let was_filled = self.filled[bucket / 64] >> (bucket % 64) & 1 == 1;
        let tail = select(was_filled, self.tails[bucket], at) as usize;
        self.entries[at as usize].next = self.entries[tail].next;
        self.entries[tail].next = at;
        self.tails[bucket] = at;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.filled_words[digit] |= 1 << (bucket / 64 % 64);
    }

    /// Takes some of the next nodes with their keys, in order, and returns how many.
    /// The first one's key counts as the last key popped.
    #[inline(always)]
    pub(super) fn pop(&mut self, nodes: &mut [(u64, u32)]) -> Option<usize> {
        while self.filled_words[0] == 0 {
            self.spread()?;
        }
        self.last_key = self.last_key >> DIGIT_BITS << DIGIT_BITS | self.first_bucket(0) as u64;
        let mut count = 0;
        while count < nodes.len() && self.filled_words[0] != 0 {
            let bucket = self.first_bucket(0);
            let tail = self.tails[bucket];
            let head = self.entries[tail as usize].next;
            let entry = self.entries[head as usize];
            self.entries[tail as usize].next = entry.next;
            self.empty_if(bucket, head == tail);
            self.entries[head as usize].next = std::mem::replace(&mut self.spare, head);
            nodes[count] = (entry.key, entry.node);
            count += 1;
        }
        Some(count)
    }

    /// Moves the lowest bucket's entries down to lower digits.
    fn spread(&mut self) -> Option<()> {
        let digit = self.filled_words.iter().position(|&words| words != 0)?;
        let bucket = self.first_bucket(digit);
        self.empty_if(bucket, true);
        let tail = self.tails[bucket];
        let last = self.entries[tail as usize];
        self.last_key = last.key >> (digit * DIGIT_BITS) << (digit * DIGIT_BITS);
        let mut at = last.next;
        loop {
            let entry = self.entries[at as usize];
            self.file(at, entry.key);
            if at == tail {
                return Some(());
            }
            at = entry.next;
        }
    }

    #[inline(always)]
    fn first_bucket(&self, digit: usize) -> usize {
        let word = digit * 64 + self.filled_words[digit].trailing_zeros() as usize % 64;
        word * 64 + self.filled[word].trailing_zeros() as usize % 64
    }

    #[inline(always)]
    fn empty_if(&mut self, bucket: usize, is_empty: bool) {
        let word = bucket / 64;
        self.filled[word] &= !(u64::from(is_empty) << (bucket % 64));
        self.filled_words[word / 64] &= !(u64::from(self.filled[word] == 0) << (word % 64));
    }
}
