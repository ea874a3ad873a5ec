//! What changes the moves between rooms: links, exits, forced rooms and fences.

mod index;

pub(crate) use index::{Edge, Index, MAX_POTENTIAL};

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::{Error, Move, Pos, memory};

/// The most links of a level.
pub(crate) const MAX_LINKS: usize = 100_000_000;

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
    /// Made for the first walk or search.
    index: OnceLock<Index>,
}

impl Passages {
    pub(crate) fn is_empty(&self) -> bool {
        self.exits.is_empty() && self.links.is_empty()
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
        if self.links.len() == MAX_LINKS {
            return Err(Error::TooLarge(format!(
                "a level has at most {MAX_LINKS} links; use fewer"
            )));
        }
        self.index.take();
        memory::push(&mut self.links, (from as u32, to as u32, cost))
    }

    /// The same links and fences, between rooms that may be left every way. `None` if they already may.
    pub(crate) fn without_exits(&self) -> Option<Self> {
        let fences = |room| self.fences.get(&room).copied().unwrap_or_default();
        let exits: Vec<Exits> = (0..self.exits.len()).map(fences).collect();
        (exits != self.exits).then(|| Self { exits, links: self.links.clone(), ..Self::default() })
    }

    pub(crate) fn index(&self, rooms: usize) -> Result<&Index, Error> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let forced = self.exits.iter().zip(0..).filter(|(exits, _)| exits.is_forced());
        let forced_rooms = forced.map(|(_, room)| room).collect();
        let index = Index::new(rooms, forced_rooms, &self.links)?;
        Ok(self.index.get_or_init(|| index))
    }
}

impl PartialEq for Passages {
    fn eq(&self, other: &Self) -> bool {
        (&self.exits, &self.fences, &self.links) == (&other.exits, &other.fences, &other.links)
    }
}

impl Eq for Passages {}
