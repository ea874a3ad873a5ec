//! Adds links, exits and forced rooms to another space.

use super::{Hop, Obstacle, Space};
use crate::level::passages::{Index, Passages};
use crate::prefetch::prefetch;
use crate::{Error, Level, Move, Pos, Step};

pub(crate) struct Linked<'a, S> {
    level: &'a Level,
    inner: S,
    passages: &'a Passages,
    /// `None` if the level has no passages.
    index: Option<&'a Index>,
    rooms: usize,
    first_hub: usize,
}

/// The cheapest link from a room to a place.
pub(super) fn link(
    level: &Level,
    index: Option<&Index>,
    from: usize,
    to: Pos,
) -> Result<Hop, Obstacle> {
    let grid = &level.grid;
    let Some(index) = index else { return Err(Obstacle::NoLink) };
    let node = grid.contains(to).then(|| grid.index(to) as u32).ok_or(Obstacle::NoLink)?;
    let cost = level.passages.link_cost(index, from as u32, node, grid).ok_or(Obstacle::NoLink)?;
    Ok(Hop { node, cost, step: Move::Link })
}

impl<'a, S: Space> Linked<'a, S> {
    pub(crate) fn new(level: &'a Level, inner: S) -> Result<Self, Error> {
        let (passages, rooms) = (&*level.passages, inner.node_count());
        let index = (!passages.is_empty()).then(|| passages.index(&level.grid)).transpose()?;
        let first_hub = rooms + index.map_or(0, |index| index.forced_rooms.len());
        Ok(Self { level, inner, passages, index, rooms, first_hub })
    }

    fn forced_rooms(&self) -> &'a [u32] {
        self.index.map_or(&[], |index| &index.forced_rooms)
    }

    #[inline(always)]
    fn links_from(&self, room: usize) -> &'a [(u32, i32)] {
        self.index.map_or(&[], |index| index.leaving.of(room))
    }

    /// An ordinary move into a forced room enters its forced node.
    #[inline(always)]
    fn landed(&self, hop: Hop) -> Hop {
        self.forced_node(hop.node as usize)
            .map_or(hop, |forced_node| Hop { node: forced_node as u32, ..hop })
    }
}

impl<S: Space> Space for Linked<'_, S> {
    fn node_count(&self) -> usize {
        self.first_hub + self.index.map_or(0, |index| index.hub_count)
    }

    #[inline(always)]
    fn room(&self, node: usize) -> usize {
        if node < self.rooms || self.is_hub(node) {
            return node;
        }
        self.forced_rooms()[node - self.rooms] as usize
    }

    #[inline(always)]
    fn first_hub(&self) -> usize {
        self.first_hub
    }

    #[inline(always)]
    fn forced_node(&self, room: usize) -> Option<usize> {
        let nth = || self.forced_rooms().partition_point(|&forced| (forced as usize) < room);
        self.passages.exits(room).is_forced().then(|| self.rooms + nth())
    }

    #[inline(always)]
    fn leaving(&self, node: usize, mut visit: impl FnMut(Hop)) {
        if node < self.rooms {
            let exits = self.passages.exits(node);
            self.inner.leaving(
                node,
                #[inline(always)]
                |hop| {
                    if exits.allows(hop.step) {
                        visit(self.landed(hop));
                    }
                },
            );
        }
        for &(node, cost) in self.links_from(self.room(node)) {
            visit(Hop { node, cost, step: Move::Link });
        }
    }

    #[inline(always)]
    fn entering(&self, node: usize, mut visit: impl FnMut(Hop)) {
        let room = self.room(node);
        let is_forced_node = room != node;
        if room < self.rooms && is_forced_node == self.passages.exits(room).is_forced() {
            self.inner.entering(
                room,
                #[inline(always)]
                |hop| {
                    if self.passages.exits(hop.node as usize).allows(hop.step) {
                        visit(hop);
                    }
                },
            );
        }
        let (Some(index), false) = (self.index, is_forced_node) else { return };
        for &(from, cost) in index.entering.of(room) {
            for node in [Some(from as usize), self.forced_node(from as usize)].into_iter().flatten()
            {
                visit(Hop { node: node as u32, cost, step: Move::Link });
            }
        }
    }

    fn hop(&self, node: usize, step: Step) -> Result<Hop, Obstacle> {
        let room = self.room(node);
        if let Step::Link(to) = step {
            return link(self.level, self.index, room, to);
        }
        let hop = self.inner.hop(room, step)?;
        if node >= self.rooms {
            Err(Obstacle::Forced)
        } else if self.passages.is_fenced(room, hop.step) {
            Err(Obstacle::Fence)
        } else if !self.passages.exits(room).allows(hop.step) {
            Err(Obstacle::NoExit)
        } else {
            Ok(self.landed(hop))
        }
    }

    #[inline(always)]
    fn can_undo(&self, from: usize, step: Move, to: usize) -> bool {
        (step != Move::Link)
            & (to < self.rooms)
            & self.inner.can_undo(from, step, to)
            & self.passages.exits(to).allows(step.reversed())
            & !self.passages.exits(from).is_forced()
    }

    fn only_goes_onwards(&self) -> bool {
        self.inner.only_goes_onwards()
    }

    fn least_cost(&self) -> i64 {
        match self.level.terrain() {
            // A link takes no notice of heights, so those give no potential.
            Some(_) if self.passages.has_links() => i32::MIN.into(),
            _ => self.inner.least_cost().min(self.index.map_or(i64::MAX, |index| index.least_cost)),
        }
    }

    #[inline(always)]
    fn potential(&self, node: usize) -> u64 {
        if self.is_hub(node) { 0 } else { self.inner.potential(self.room(node)) }
    }

    #[inline(always)]
    fn nearby(&self, node: usize) -> [usize; 2] {
        self.inner.nearby(node)
    }

    #[inline(always)]
    fn prefetch(&self, node: usize) {
        prefetch(&self.passages.exits, node);
    }
}
