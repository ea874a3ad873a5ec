//! The order in which labels go on. Every label gets its turn in the end.
//!
//! Labels lie in layers, by how much they have picked up. A *pass* goes through the
//! layers in order and takes only the best few of each, and each pass takes more than
//! the last. So a walk that arrives turns up early, and in the end most labels go on
//! after all that could beat them.

use std::collections::BinaryHeap;

use crate::Error;

const FIRST_WIDTH: usize = 16;

#[derive(Default)]
pub(super) struct Agenda {
    /// Each label with its priority, and what breaks a tie.
    layers: Vec<BinaryHeap<(i64, u64, u32)>>,
    count: usize,
    /// The layer that the pass is in, and how many it has taken from there.
    layer: usize,
    taken: usize,
    passes: u32,
}

impl Agenda {
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn push(&mut self, layer: usize, rank: (i64, u64), label: u32) -> Result<(), Error> {
        if self.layers.len() <= layer {
            self.layers.resize_with(layer + 1, BinaryHeap::new);
        }
        let layer = &mut self.layers[layer];
        layer.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes: 24 * layer.len() })?;
        layer.push((rank.0, rank.1, label));
        self.count += 1;
        Ok(())
    }

    pub(super) fn pop(&mut self) -> Option<u32> {
        self.count = self.count.checked_sub(1)?;
        loop {
            let width = FIRST_WIDTH << (3 * self.passes).min(24);
            if self.taken < width
                && let Some((.., label)) = self.layers[self.layer].pop()
            {
                self.taken += 1;
                return Some(label);
            }
            (self.layer, self.taken) = ((self.layer + 1) % self.layers.len(), 0);
            self.passes = self.passes.saturating_add((self.layer == 0).into()).min(24);
        }
    }
}
