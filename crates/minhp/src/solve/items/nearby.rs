//! The stops around one, the nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::Board;
use crate::{Error, memory};

pub(super) struct Nearby<'s, 'a> {
    board: &'s Board<'a>,
    distances: Vec<u64>,
    met: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// How many legs were looked at, until the owner takes the count.
    pub(super) work: usize,
}

impl<'s, 'a> Nearby<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        let distances = memory::filled(u64::MAX, board.stop_count())?;
        Ok(Self { board, distances, met: Vec::new(), queue: BinaryHeap::new(), work: 0 })
    }

    /// Starts again, with this stop itself.
    pub(super) fn around(&mut self, centre: u32) -> &mut Self {
        self.met.drain(..).for_each(|stop| self.distances[stop as usize] = u64::MAX);
        self.queue.clear();
        self.meet(centre, 0);
        self
    }

    fn meet(&mut self, stop: u32, distance: u64) {
        if distance < self.distances[stop as usize] {
            self.distances[stop as usize] = distance;
            self.met.push(stop);
            self.queue.push(Reverse((distance, stop)));
        }
    }
}

impl Iterator for Nearby<'_, '_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        loop {
            let Reverse((distance, stop)) = self.queue.pop()?;
            if distance > self.distances[stop as usize] {
                continue;
            }
            self.work += 4 + self.board.legs(stop).len();
            for leg in self.board.legs(stop) {
                // Where walking is free, the legs themselves count.
                let length = (leg.loss + i64::from(leg.cost)).max(1).cast_unsigned();
                self.meet(leg.to, distance.saturating_add(length));
            }
            return Some(stop);
        }
    }
}
