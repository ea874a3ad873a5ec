//! What changes the moves between rooms: links, exits, forced rooms and fences.

use std::collections::VecDeque;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::prefetch::prefetch;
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
    /// From, to and cost.
    pub(crate) links: Vec<(u32, u32, i32)>,
    /// Made for the first walk or search.
    index: OnceLock<Index>,
}

#[derive(Debug, Clone)]
pub(crate) struct Index {
    pub(crate) leaving: LinkLists,
    pub(crate) entering: LinkLists,
    /// Sorted.
    pub(crate) forced_rooms: Vec<u32>,
    pub(crate) least_cost: i64,
    potentials: OnceLock<Vec<u64>>,
}

/// What a walker can win back from a node is below this, or no potential is used.
pub(crate) const MAX_POTENTIAL: u64 = 1 << 52;

impl Index {
    /// For each room, the most that a walk along links from there gains, by Bellman and Ford's
    /// method. Empty if no link gains, or if that takes so long that a cycle is likely to.
    pub(crate) fn potentials(&self) -> Result<&[u64], Error> {
        if let Some(potentials) = self.potentials.get() {
            return Ok(potentials);
        }
        let rooms = if self.least_cost < 0 { self.entering.starts.len() - 1 } else { 0 };
        let (mut potentials, mut is_queued) =
            (memory::filled(0_u64, rooms)?, memory::filled(true, rooms)?);
        let mut queue = VecDeque::from(memory::collect(0..rooms as u32)?);
        let mut allowed = 256 * (self.entering.ends.len() + 16);
        while let Some(to) = queue.pop_front().map(|to| to as usize) {
            let links = self.entering.of(to);
            (is_queued[to], allowed) = (false, allowed.saturating_sub(links.len()));
            if allowed == 0 || potentials[to] >= MAX_POTENTIAL {
                potentials.clear();
                break;
            }
            for &(from, cost) in links {
                let gain = potentials[to].saturating_add_signed(-i64::from(cost));
                if gain > potentials[from as usize] {
                    potentials[from as usize] = gain;
                    queue.extend(
                        (!std::mem::replace(&mut is_queued[from as usize], true)).then_some(from),
                    );
                }
            }
        }
        Ok(self.potentials.get_or_init(|| potentials))
    }
}

/// For each room, the other end and the cost of its links: by end, and then by cost.
#[derive(Debug, Clone, Default)]
pub(crate) struct LinkLists {
    /// A bit for each room that has any, which spares the others a look at `starts`.
    is_listed: Vec<u64>,
    starts: Vec<u32>,
    ends: Vec<(u32, i32)>,
}

impl LinkLists {
    fn new(
        rooms: usize,
        links: impl ExactSizeIterator<Item = (u32, u32, i32)> + Clone,
    ) -> Result<Self, Error> {
        let mut lists = Self {
            is_listed: memory::filled(0, rooms.div_ceil(64))?,
            starts: memory::filled(0, rooms + 1)?,
            ends: memory::filled((0, 0), links.len())?,
        };
        links.clone().for_each(|link| lists.starts[link.0 as usize] += 1);
        (1..=rooms).for_each(|room| lists.starts[room] += lists.starts[room - 1]);
        for (room, end, cost) in links {
            lists.starts[room as usize] -= 1;
            lists.ends[lists.starts[room as usize] as usize] = (end, cost);
            lists.is_listed[room as usize / 64] |= 1 << (room % 64);
        }
        for pair in lists.starts.windows(2).filter(|pair| pair[1] - pair[0] > 1) {
            lists.ends[pair[0] as usize..pair[1] as usize].sort_unstable();
        }
        Ok(lists)
    }

    #[inline]
    pub(crate) fn prefetch(&self, room: usize) {
        self.starts.get(room).inspect(|&&first| prefetch(&self.ends, first as usize));
    }

    #[inline]
    pub(crate) fn of(&self, room: usize) -> &[(u32, i32)] {
        match self.is_listed[room / 64] >> (room % 64) & 1 {
            0 => &[],
            _ => &self.ends[self.starts[room] as usize..self.starts[room + 1] as usize],
        }
    }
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
        let links = self.links.iter().copied();
        let forced = self.exits.iter().zip(0..).filter(|(exits, _)| exits.is_forced());
        let index = Index {
            leaving: LinkLists::new(rooms, links.clone())?,
            entering: LinkLists::new(
                rooms,
                links.clone().map(|(from, to, cost)| (to, from, cost)),
            )?,
            forced_rooms: forced.map(|(_, room)| room).collect(),
            least_cost: links.map(|link| link.2).min().unwrap_or(i32::MAX).into(),
            potentials: OnceLock::new(),
        };
        Ok(self.index.get_or_init(|| index))
    }
}

impl PartialEq for Passages {
    fn eq(&self, other: &Self) -> bool {
        (&self.exits, &self.fences, &self.links) == (&other.exits, &other.fences, &other.links)
    }
}

impl Eq for Passages {}
