//! Many portals that lead to the same landings, in memory that grows with their sum.
//!
//! Searches pass from a portal to a landing by way of *hubs*: nodes in no room, which do
//! nothing to the walker. The whole cost is on the last link, so that the floor and the cap
//! act as on a single one.
//!
//! A portal leads to every landing but its own room. So the landings are laid out in a square,
//! and a portal leads to all rows but its own, and to all columns but its own:
//!
//! ```text
//!   portal -> every row but r    -> each other row    -> its landings
//!          -> every column but c -> each other column -> its landings
//! ```

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Edge, Link};
use crate::{Error, Grid, Level, Pos, memory};

/// Hubs take four edges a landing and two a portal, so they do not pay for so few of either.
const FEW: usize = 4;

/// A group of portals, each of which is a link to every landing but its own room.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Portals {
    /// Each with what its links cost, in the order they were given.
    pub portals: Vec<(Pos, i32)>,
    /// In reading order.
    pub landings: Vec<Pos>,
}

impl Level {
    /// Adds a link from each portal, at that portal's cost, to every landing but its own room.
    /// A portal or a landing in a wall does nothing.
    ///
    /// Time and memory grow with the portals, plus the landings times the number of different
    /// costs.
    ///
    /// # Errors
    /// As for [`add_link`](Self::add_link).
    pub fn add_portals(&mut self, portals: &[(Pos, i32)], landings: &[Pos]) -> Result<(), Error> {
        let mut group = Portals { portals: Vec::new(), landings: Vec::new() };
        for &(pos, cost) in portals {
            self.check_link_cost(cost)?;
            if self.open_room("link", pos)?.is_some() {
                memory::push(&mut group.portals, (pos, cost))?;
            }
        }
        for &pos in landings {
            if self.open_room("link", pos)?.is_some() {
                memory::push(&mut group.landings, pos)?;
            }
        }
        group.landings.sort_unstable();
        group.landings.dedup();
        if group.link_count() == 0 {
            return Ok(());
        }
        Arc::make_mut(&mut self.passages).add_group(group)
    }

    /// The groups from [`add_portals`](Self::add_portals) that lead anywhere, in the order they
    /// were added. Their links come last among the [`links`](Self::links).
    pub fn portals(&self) -> &[Portals] {
        &self.passages.groups
    }
}

impl Portals {
    /// How many links it stands for.
    pub fn link_count(&self) -> usize {
        let own = self.portals.iter().filter(|portal| self.lands_at(portal.0)).count();
        self.portals.len().saturating_mul(self.landings.len()) - own
    }

    pub(super) fn links(&self) -> impl Iterator<Item = Link> {
        self.portals.iter().flat_map(|&(from, cost)| {
            let others = self.landings.iter().filter(move |&&to| to != from);
            others.map(move |&to| Link { from, to, cost })
        })
    }

    pub(super) fn lands_at(&self, pos: Pos) -> bool {
        self.landings.binary_search(&pos).is_ok()
    }

    /// Portals of one cost share their hubs.
    fn by_cost(&self) -> BTreeMap<i32, Vec<Pos>> {
        let mut by_cost = BTreeMap::<_, Vec<_>>::new();
        for &(pos, cost) in &self.portals {
            by_cost.entry(cost).or_default().push(pos);
        }
        by_cost
    }

    /// About how many edges [`Hubs`] makes of it.
    pub(super) fn edge_count(&self) -> usize {
        let a_landing: usize = self.by_cost().values().map(|all| all.len().min(FEW)).sum();
        let to_landings = a_landing.saturating_mul(self.landings.len());
        to_landings.saturating_add(2 * self.portals.len()).min(self.link_count())
    }
}

/// The edges that do the work of some groups' links.
pub(super) struct Hubs {
    pub(super) edges: Vec<Edge>,
    /// One more than the number of the last hub.
    pub(super) end: u32,
}

impl Hubs {
    /// Numbers the hubs from `first` on.
    pub(super) fn new(grid: &Grid, groups: &[Portals], first: u32) -> Result<Self, Error> {
        let mut hubs = Self { edges: Vec::new(), end: first };
        let room = |pos: &Pos| grid.index(*pos) as u32;
        for group in groups {
            let landings = memory::collect(group.landings.iter().map(room))?;
            for (cost, portals) in group.by_cost() {
                let portals = memory::collect(portals.iter().map(room))?;
                if portals.len() > FEW && landings.len() > FEW {
                    hubs.join_by_hubs(&portals, &landings, cost)?;
                } else {
                    hubs.join_directly(&portals, &landings, cost)?;
                }
            }
        }
        Ok(hubs)
    }

    fn join_directly(&mut self, portals: &[u32], landings: &[u32], cost: i32) -> Result<(), Error> {
        memory::reserve(&mut self.edges, portals.len() * landings.len())?;
        for &from in portals {
            let others = landings.iter().filter(|&&to| to != from);
            self.edges.extend(others.map(|&to| (from, to, cost)));
        }
        Ok(())
    }

    fn join_by_hubs(&mut self, portals: &[u32], landings: &[u32], cost: i32) -> Result<(), Error> {
        let side = landings.len().isqrt() as u32 + 1;
        let too_large = || Error::TooLarge("rooms and portals are over 2^32; use fewer".into());
        let first = self.end;
        self.end = first.checked_add(4 * side).ok_or_else(too_large)?;
        let [rows_but, cols_but, rows, cols] = [0, 1, 2, 3].map(|nth| first + nth * side);
        let edges = &mut self.edges;
        memory::reserve(edges, 4 * (side as usize).pow(2) + 2 * portals.len())?;
        for own in 0..side {
            for other in (0..side).filter(|&other| other != own) {
                edges.push((rows_but + own, rows + other, 0));
                edges.push((cols_but + own, cols + other, 0));
            }
        }
        for (&landing, nth) in landings.iter().zip(0..) {
            edges.push((rows + nth / side, landing, cost));
            edges.push((cols + nth % side, landing, cost));
        }
        for &portal in portals {
            let hubs = match landings.binary_search(&portal) {
                Ok(nth) => [rows_but + nth as u32 / side, cols_but + nth as u32 % side],
                // The first row, and every other.
                Err(_) => [rows, rows_but],
            };
            edges.extend(hubs.map(|hub| (portal, hub, 0)));
        }
        Ok(())
    }
}
