//! Sets of pickups that share their memory. Adding to one copies only the way from
//! the root of a tree to one leaf, so every label of a search can have its own.

use crate::{Error, memory};

/// A node has eight children, or as a leaf, 256 bits.
type Node = [u32; 8];

pub(super) struct Sets {
    /// The first, set 0, is empty, at every height.
    nodes: Vec<Node>,
    height: u32,
}

impl Sets {
    pub(super) fn new(pickups: usize) -> Self {
        Self {
            nodes: vec![[0; 8]],
            height: (pickups >> 8).checked_ilog(8).map_or(0, |log| log + 1),
        }
    }

    #[inline]
    fn child(pickup: u32, height: u32) -> usize {
        (pickup >> (5 + 3 * height)) as usize % 8
    }

    #[inline]
    pub(super) fn contains(&self, set: u32, pickup: u32) -> bool {
        let word = (0..=self.height)
            .rfold(set, |node, height| self.nodes[node as usize][Self::child(pickup, height)]);
        word >> (pickup % 32) & 1 == 1
    }

    pub(super) fn with(&mut self, set: u32, pickup: u32) -> Result<u32, Error> {
        let (root, mut old) = (self.nodes.len() as u32, set);
        for height in (0..=self.height).rev() {
            let mut node = self.nodes[old as usize];
            let child = &mut node[Self::child(pickup, height)];
            (old, *child) = (
                *child,
                if height == 0 { *child | 1 << (pickup % 32) } else { self.nodes.len() as u32 + 1 },
            );
            memory::push(&mut self.nodes, node)?;
        }
        Ok(root)
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
    }
}
