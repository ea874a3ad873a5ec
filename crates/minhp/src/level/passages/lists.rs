//! The links at each node, in one array.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::prefetch::prefetch;
use crate::{Error, memory};

/// From, to and cost.
pub(crate) type Edge = (u32, u32, i32);

/// For each node, the other end and the cost of its links: by end, and then by cost.
#[derive(Debug, Clone)]
pub(crate) struct LinkLists {
    /// The nodes that have any, which spares the others a look at `starts`.
    listed: FixedBitSet,
    starts: Vec<u32>,
    ends: Vec<(u32, i32)>,
}

impl LinkLists {
    pub(super) fn new(
        nodes: usize,
        links: impl Iterator<Item = Edge> + Clone,
    ) -> Result<Self, Error> {
        let mut starts = memory::filled(0_u32, nodes + 1)?;
        let mut listed = FixedBitSet::with_capacity(nodes);
        for (node, ..) in links.clone() {
            starts[node as usize] += 1;
            listed.insert(node as usize);
        }
        for node in 1..=nodes {
            starts[node] += starts[node - 1];
        }
        let mut ends = memory::filled((0, 0), starts[nodes] as usize)?;
        for (node, end, cost) in links {
            starts[node as usize] -= 1;
            ends[starts[node as usize] as usize] = (end, cost);
        }
        for node in listed.ones() {
            ends[starts[node] as usize..starts[node + 1] as usize].sort_unstable();
        }
        Ok(Self { listed, starts, ends })
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The nodes that have links, in order.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.listed.ones()
    }

    pub(crate) fn link_count(&self) -> usize {
        self.ends.len()
    }

    /// Where the links of a node lie among [all](Self::all).
    #[inline]
    pub(crate) fn span(&self, node: usize) -> Range<u32> {
        self.starts[node]..self.starts[node + 1]
    }

    pub(crate) fn all(&self) -> &[(u32, i32)] {
        &self.ends
    }

    #[inline]
    pub(crate) fn prefetch(&self, node: usize) {
        if let Some(&first) = self.starts.get(node) {
            prefetch(&self.ends, first as usize);
        }
    }

    #[inline]
    pub(crate) fn of(&self, node: usize) -> &[(u32, i32)] {
        if !self.listed.contains(node) {
            return &[];
        }
        &self.ends[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}
