//! A priority queue for keys that mostly rise. Only the entries with the lowest keys are kept in
//! order, so its heap stays in the cache.

use std::collections::BinaryHeap;

use crate::{Error, memory};

const BUCKETS: usize = 4096;

/// The greatest entry comes first, and so must have the least key.
pub(super) trait HasKey: Ord + Copy {
    fn key(&self) -> f64;
}

pub(super) struct Agenda<T> {
    /// All entries up to the end of the bucket `now`.
    urgent: BinaryHeap<T>,
    buckets: Vec<Vec<T>>,
    /// Those past the last bucket.
    far: BinaryHeap<T>,
    now: usize,
    /// Where the first bucket begins, and how many buckets there are to a unit of key.
    first_key: f64,
    density: f64,
    len: usize,
}

fn push_on_heap<T: Ord>(heap: &mut BinaryHeap<T>, entry: T) -> Result<(), Error> {
    let bytes = heap.len() * size_of::<T>();
    heap.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
    heap.push(entry);
    Ok(())
}

impl<T: HasKey> Agenda<T> {
    /// Each bucket is so wide. The order does not depend on that.
    pub(super) fn new(width: f64) -> Self {
        Self {
            urgent: BinaryHeap::new(),
            buckets: Vec::new(),
            far: BinaryHeap::new(),
            now: 0,
            first_key: 0.0,
            density: width.recip(),
            len: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn has_urgent(&self) -> bool {
        !self.urgent.is_empty()
    }

    #[inline(always)]
    fn bucket_of(&self, entry: &T) -> usize {
        ((entry.key() - self.first_key) * self.density) as usize
    }

    #[inline(always)]
    pub(super) fn push(&mut self, entry: T) -> Result<(), Error> {
        let bucket = self.bucket_of(&entry);
        self.len += 1;
        if bucket <= self.now {
            return push_on_heap(&mut self.urgent, entry);
        } else if bucket >= BUCKETS {
            return push_on_heap(&mut self.far, entry);
        } else if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, Vec::new());
        }
        memory::push(&mut self.buckets[bucket], entry)
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Result<Option<T>, Error> {
        if self.urgent.is_empty() {
            let bucket = self.next_bucket()?;
            self.len += bucket.len();
            if !bucket.is_empty() {
                self.urgent = bucket.into();
            }
        }
        Ok(self.pop_urgent())
    }

    /// `None` once the bucket that was begun is empty.
    #[inline(always)]
    pub(super) fn pop_urgent(&mut self) -> Option<T> {
        self.urgent.pop().inspect(|_| self.len -= 1)
    }

    /// Begins the next bucket once nothing is urgent, and takes out some of its entries, in no order.
    /// The others are urgent, and so are those that fall into it from now on.
    pub(super) fn next_bucket(&mut self) -> Result<Vec<T>, Error> {
        while self.now + 1 < self.buckets.len() {
            self.now += 1;
            if !self.buckets[self.now].is_empty() {
                self.len -= self.buckets[self.now].len();
                return Ok(std::mem::take(&mut self.buckets[self.now]));
            }
        }
        let Some(first) = self.far.peek() else { return Ok(Vec::new()) };
        (self.first_key, self.now) = (first.key(), 0);
        self.buckets.clear();
        while let Some(&entry) = self.far.peek().filter(|entry| self.bucket_of(entry) < BUCKETS) {
            self.far.pop();
            self.len -= 1;
            self.push(entry)?;
        }
        Ok(Vec::new())
    }
}
