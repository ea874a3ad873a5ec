//! The links of each node, laid out for searching.

use std::sync::OnceLock;

use super::columns::{EdgeData, LinkNumbers, ListedColumn};
use super::gains::Gains;
use super::lists::{Edge, LinkLists};
use super::portals::{Hubs, Portals};
use crate::{Error, Grid, memory};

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
    gains: OnceLock<Gains>,
    pub(super) link_numbers: OnceLock<LinkNumbers>,
    pub(super) columns: Vec<OnceLock<ListedColumn>>,
}

impl Index {
    pub(super) fn new(
        grid: &Grid,
        forced_rooms: Vec<u32>,
        links: &[Edge],
        groups: &[Portals],
        data: &EdgeData,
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
            gains: OnceLock::new(),
            link_numbers: OnceLock::new(),
            columns: vec![OnceLock::new(); data.columns.len()],
        })
    }

    /// The group and the cost of each portal in a room.
    pub(super) fn portals_in(&self, room: u32) -> impl Iterator<Item = (u32, i32)> {
        let portals = self.portals[self.portals.partition_point(|portal| portal.0 < room)..].iter();
        portals.take_while(move |portal| portal.0 == room).map(|&(_, group, cost)| (group, cost))
    }

    /// A loop that gains among the nodes that have a `value`, which is taken off the cost of each
    /// link there. Empty if none is found.
    pub(crate) fn gaining_loop(
        &self,
        value: impl Fn(usize) -> Option<i32>,
    ) -> Result<Vec<Edge>, Error> {
        let (nodes, mut reversed) = (self.entering.node_count(), Vec::new());
        for to in 0..nodes {
            let Some(value) = value(to) else { continue };
            for &(from, cost) in self.entering.of(to) {
                memory::push(&mut reversed, (to as u32, from, cost.saturating_sub(value)))?;
            }
        }
        Ok(Gains::of(&LinkLists::new(nodes, reversed.iter().copied())?)?.gaining_loop)
    }

    /// What walks along links can gain. It is worked out once.
    pub(crate) fn gains(&self) -> Result<&Gains, Error> {
        if let Some(gains) = self.gains.get() {
            return Ok(gains);
        }
        let gains =
            if self.least_cost >= 0 { Gains::default() } else { Gains::of(&self.entering)? };
        Ok(self.gains.get_or_init(|| gains))
    }
}
