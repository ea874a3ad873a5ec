//! The links of each node, laid out for searching.

use std::collections::VecDeque;
use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::portals::{Hubs, Portals};
use crate::prefetch::prefetch;
use crate::{Error, Grid, memory};

/// What a walker can win back from a node is below this, or no potential is used.
pub(crate) const MAX_POTENTIAL: u64 = 1 << 52;

/// From, to and cost.
pub(crate) type Edge = (u32, u32, i32);

#[derive(Debug, Clone)]
pub(crate) struct Index {
    pub(crate) leaving: LinkLists,
    pub(crate) entering: LinkLists,
    /// Sorted.
    pub(crate) forced_rooms: Vec<u32>,
    /// They follow the rooms and the forced nodes.
    pub(crate) hub_count: usize,
    /// The room, the group and the cost of each portal, sorted.
    portals: Vec<(u32, u32, i32)>,
    /// No link costs less.
    pub(crate) least_cost: i64,
    potentials: OnceLock<Vec<u64>>,
}

impl Index {
    pub(super) fn new(
        grid: &Grid,
        forced_rooms: Vec<u32>,
        links: &[Edge],
        groups: &[Portals],
    ) -> Result<Self, Error> {
        let first_hub = grid.cells.len() + forced_rooms.len();
        let hubs = Hubs::new(grid, groups, first_hub as u32)?;
        let (nodes, hub_count) = (hubs.end as usize, hubs.end as usize - first_hub);
        let links = links.iter().chain(&hubs.edges).copied();
        let reversed = links.clone().map(|(from, to, cost)| (to, from, cost));
        let mut least_cost = links.clone().map(|link| link.2).min().unwrap_or(i32::MAX).into();
        if hub_count > 0 && least_cost < 0 {
            // A hub has the value 0, so a link that heals gains, whatever the rooms take.
            least_cost = i64::MIN;
        }
        let mut portals = Vec::new();
        for (group, nth) in groups.iter().zip(0..) {
            for &(pos, cost) in &group.portals {
                memory::push(&mut portals, (grid.index(pos) as u32, nth, cost))?;
            }
        }
        portals.sort_unstable();
        Ok(Self {
            leaving: LinkLists::new(nodes, links)?,
            entering: LinkLists::new(nodes, reversed)?,
            forced_rooms,
            hub_count,
            portals,
            least_cost,
            potentials: OnceLock::new(),
        })
    }

    /// The group and the cost of each portal in a room.
    pub(super) fn portals_in(&self, room: u32) -> impl Iterator<Item = (u32, i32)> {
        let portals = self.portals[self.portals.partition_point(|portal| portal.0 < room)..].iter();
        portals.take_while(move |portal| portal.0 == room).map(|&(_, group, cost)| (group, cost))
    }

    /// For each node, the most that a walk along links from there gains. Empty if no link
    /// gains, or if a cycle is likely to.
    pub(crate) fn potentials(&self) -> Result<&[u64], Error> {
        if self.least_cost >= 0 {
            return Ok(&[]);
        }
        if let Some(potentials) = self.potentials.get() {
            return Ok(potentials);
        }
        let potentials = bellman_ford(&self.entering)?;
        Ok(self.potentials.get_or_init(|| potentials))
    }
}

/// Gives up, with no potentials, when it takes long.
fn bellman_ford(entering: &LinkLists) -> Result<Vec<u64>, Error> {
    let nodes = entering.starts.len() - 1;
    let mut potentials = memory::filled(0_u64, nodes)?;
    let mut is_queued = memory::filled(true, nodes)?;
    let mut queue = VecDeque::from(memory::collect(0..nodes as u32)?);
    let mut allowed = 256 * (entering.ends.len() + 16);
    while let Some(to) = queue.pop_front().map(|to| to as usize) {
        let links = entering.of(to);
        is_queued[to] = false;
        allowed = allowed.saturating_sub(links.len());
        if allowed == 0 || potentials[to] >= MAX_POTENTIAL {
            return Ok(Vec::new());
        }
        for &(from, cost) in links {
            let gain = potentials[to].saturating_add_signed(-i64::from(cost));
            if gain > potentials[from as usize] {
                potentials[from as usize] = gain;
                if !std::mem::replace(&mut is_queued[from as usize], true) {
                    queue.push_back(from);
                }
            }
        }
    }
    Ok(potentials)
}

/// For each node, the other end and the cost of its links: by end, and then by cost.
#[derive(Debug, Clone)]
pub(crate) struct LinkLists {
    /// The nodes that have any, which spares the others a look at `starts`.
    listed: FixedBitSet,
    starts: Vec<u32>,
    ends: Vec<(u32, i32)>,
}

impl LinkLists {
    fn new(nodes: usize, links: impl Iterator<Item = Edge> + Clone) -> Result<Self, Error> {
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
