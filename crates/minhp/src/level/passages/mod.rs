//! What changes the moves between rooms: links, portals, exits, forced rooms and fences.

mod columns;
mod gains;
mod index;
mod lists;
mod portals;

pub use columns::EdgeData;
pub(crate) use columns::{LinkNumbers, ListedColumn, amount_of, scale_of};
pub(crate) use gains::MAX_POTENTIAL;
pub(crate) use index::Index;
pub(crate) use lists::{Edge, LinkLists};
pub use portals::Portals;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::{Error, Grid, Move, Pos, memory};

/// The most links of a level.
const MAX_LINKS: usize = 100_000_000;

fn too_many_links() -> Error {
    let help = "use fewer, or give the portals of one name fewer different costs";
    Error::TooLarge(format!("a level has at most {MAX_LINKS} links; {help}"))
}

/// A one-way move from one room to any other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The room that it leaves.
    pub from: Pos,
    /// The room that it enters.
    pub to: Pos,
    /// What it takes; below 0 it heals.
    pub cost: i32,
}

/// How a room may be left: a bit for each move that may not, and one for being forced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Exits(u16);

impl Exits {
    pub(crate) const FORCED: Self = Self(1 << 8);

    pub(crate) fn only(moves: &[Move]) -> Self {
        Self(moves.iter().fold(0xff, |shut, &step| shut & !(1 << step as u16)))
    }

    #[inline]
    pub(crate) fn allows(self, step: Move) -> bool {
        self.0 & 0xff & 1 << step as u16 == 0
    }

    #[inline]
    pub(crate) fn is_forced(self) -> bool {
        self.0 & Self::FORCED.0 != 0
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Passages {
    /// For each room; empty while every room may be left every way.
    pub(crate) exits: Vec<Exits>,
    /// The part of those that fences shut.
    fences: FxHashMap<usize, Exits>,
    pub(crate) links: Vec<Edge>,
    /// The links that do nothing, since a wall is at one end. They may explain why a level fails.
    pub(crate) walled_links: Vec<(usize, usize)>,
    /// What rounding added to the cost of each link, or of the first few.
    pub(super) excesses: Vec<f32>,
    pub(crate) edge_data: EdgeData,
    groups: Vec<Portals>,
    /// How many links the groups count as.
    group_edges: usize,
    /// Made for the first walk or search.
    index: OnceLock<Index>,
}

impl Passages {
    pub(crate) fn is_empty(&self) -> bool {
        self.exits.is_empty() && !self.has_links()
    }

    pub(crate) fn has_rounded_links(&self) -> bool {
        !self.excesses.is_empty()
    }

    #[inline]
    pub(crate) fn has_links(&self) -> bool {
        !self.links.is_empty() || !self.groups.is_empty()
    }

    pub(super) fn all_links(&self, grid: &Grid) -> impl ExactSizeIterator<Item = Link> {
        let pos = |room: u32| grid.pos(room as usize);
        let link = move |&(from, to, cost): &Edge| Link { from: pos(from), to: pos(to), cost };
        let counts = self.groups.iter().map(Portals::link_count);
        let count = counts.fold(self.links.len(), usize::saturating_add);
        let mut all =
            self.links.iter().map(link).chain(self.groups.iter().flat_map(Portals::links));
        (0..count).map(move |_| all.next().expect("the links were counted"))
    }

    /// The rooms that a link leaves which heals.
    pub(crate) fn healing_ends(&self, grid: &Grid) -> impl Iterator<Item = Pos> {
        let links = self.links.iter().map(|&(from, _, cost)| (grid.pos(from as usize), cost));
        let portals = self.groups.iter().flat_map(|group| group.portals.iter().copied());
        links.chain(portals).filter(|&(_, cost)| cost < 0).map(|(from, _)| from)
    }

    #[inline]
    pub(crate) fn exits(&self, room: usize) -> Exits {
        self.exits.get(room).copied().unwrap_or_default()
    }

    /// Shuts more ways out of one of `rooms` rooms.
    pub(crate) fn restrict(
        &mut self,
        room: usize,
        rooms: usize,
        exits: Exits,
    ) -> Result<(), Error> {
        if self.exits.is_empty() {
            self.exits = memory::filled(Exits::default(), rooms)?;
        }
        self.exits[room].0 |= exits.0;
        self.index.take();
        Ok(())
    }

    pub(crate) fn add_fence(&mut self, room: usize, rooms: usize, step: Move) -> Result<(), Error> {
        self.fences.entry(room).or_default().0 |= 1 << step as u16;
        self.restrict(room, rooms, Exits(1 << step as u16))
    }

    pub(crate) fn has_fences(&self) -> bool {
        !self.fences.is_empty()
    }

    pub(crate) fn is_fenced(&self, room: usize, step: Move) -> bool {
        self.fences.get(&room).is_some_and(|fences| !fences.allows(step))
    }

    pub(crate) fn add_link(&mut self, from: usize, to: usize, cost: i32) -> Result<(), Error> {
        if self.links.len() + self.group_edges >= MAX_LINKS {
            return Err(too_many_links());
        }
        self.index.take();
        memory::push(&mut self.links, (from as u32, to as u32, cost))
    }

    fn add_group(&mut self, group: Portals) -> Result<(), Error> {
        let edges = group.edge_count();
        if edges > MAX_LINKS - self.links.len() - self.group_edges {
            return Err(too_many_links());
        }
        self.index.take();
        self.group_edges += edges;
        memory::push(&mut self.groups, group)
    }

    pub(super) fn excess(&self, link: usize) -> f64 {
        self.excesses.get(link).map_or(0.0, |&excess| excess.into())
    }

    /// The same without portals, in units of which there are `times` as many.
    pub(super) fn scaled(&self, times: i32) -> Result<Self, Error> {
        let scale = |(nth, &(from, to, cost)): (usize, &Edge)| {
            // An excess is kept to seven digits, so it may be a hair too small.
            let saved = self.excess(nth) * f64::from(times) + 1e-4;
            (from, to, cost * times - saved as i32)
        };
        let links = memory::collect(self.links.iter().enumerate().map(scale))?;
        let exits = memory::collect(self.exits.iter().copied())?;
        Ok(Self { exits, fences: self.fences.clone(), links, ..Self::default() })
    }

    /// The same links and fences, between rooms that may be left every way. `None` if they already may.
    pub(crate) fn without_exits(&self) -> Option<Self> {
        let fences = |room| self.fences.get(&room).copied().unwrap_or_default();
        let exits: Vec<Exits> = (0..self.exits.len()).map(fences).collect();
        (exits != self.exits).then(|| Self {
            exits,
            links: self.links.clone(),
            groups: self.groups.clone(),
            group_edges: self.group_edges,
            ..Self::default()
        })
    }

    /// What the cheapest link from a room to another costs.
    pub(crate) fn link_cost(&self, index: &Index, from: u32, to: u32, grid: &Grid) -> Option<i32> {
        let links = index.leaving.of(from as usize);
        let links = links[links.partition_point(|link| link.0 < to)..].iter();
        let cheapest = links.take(1).filter(|link| link.0 == to).map(|link| link.1);
        let landing = grid.pos(to as usize);
        let leads_there = |group: u32| from != to && self.groups[group as usize].lands_at(landing);
        let portals = index.portals_in(from).filter(|&(group, _)| leads_there(group));
        cheapest.chain(portals.map(|(_, cost)| cost)).min()
    }

    pub(crate) fn index(&self, grid: &Grid) -> Result<&Index, Error> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let forced = self.exits.iter().zip(0..).filter(|(exits, _)| exits.is_forced());
        let forced_rooms = forced.map(|(_, room)| room).collect();
        let index = Index::new(grid, forced_rooms, &self.links, &self.groups, &self.edge_data)?;
        Ok(self.index.get_or_init(|| index))
    }
}

impl PartialEq for Passages {
    fn eq(&self, other: &Self) -> bool {
        (&self.exits, &self.fences, &self.links, &self.groups)
            == (&other.exits, &other.fences, &other.links, &other.groups)
            && self.edge_data == other.edge_data
    }
}

impl Eq for Passages {}
