//! A level laid out for searching: each node with its moves and what lies there.
//!
//! A *pickup* is a potion or a monster: a pickup, or a one-time value of the grid.

use crate::level::items::Item;
use crate::solve::locks::KeyStates;
use crate::space::{AnySpace, Hop, Space};
use crate::walk::enter::Entry;
use crate::{Error, Level, memory};

#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// What acts on every entry.
    pub(super) value: i32,
    first_hop: u32,
    first_pickup: u32,
    pub(super) is_goal: bool,
    pub(super) refills: bool,
    /// Whether a key or a door is here.
    pub(super) has_lock: bool,
    /// Whether some move into it gains, every time.
    pub(super) heals: bool,
}

pub(super) struct Board<'a> {
    pub(super) level: &'a Level,
    pub(super) space: AnySpace<'a>,
    pub(super) headroom: i64,
    /// One for each node, and one to end the lists.
    sites: Vec<Site>,
    hops: Vec<Hop>,
    pickups: Vec<u32>,
    /// The value of each pickup.
    pub(super) values: Vec<i32>,
    /// Whether some move gains every time.
    pub(super) heals: bool,
}

fn end_of<T>(list: &[T]) -> Result<u32, Error> {
    let cause = "one-time rooms and doors serve up to 2^32 moves; use a smaller level";
    list.len().try_into().map_err(|_| Error::TooLarge(cause.into()))
}

impl<'a> Board<'a> {
    pub(super) fn new(level: &'a Level) -> Result<Self, Error> {
        let space = level.any_space()?;
        let value = |item: &Item| if let Item::Pickup(value) = *item { value } else { 0 };
        let mut board = Self {
            level,
            headroom: level.rules.headroom(),
            sites: memory::filled(Site::default(), space.node_count() + 1)?,
            hops: Vec::new(),
            pickups: Vec::new(),
            values: memory::collect(level.items.all.iter().map(value))?,
            heals: false,
            space,
        };
        for goal in level.goal_nodes(&board.space) {
            board.sites[goal].is_goal = true;
        }
        let mut onward = Vec::new();
        for node in 0..board.node_count() {
            board.add_hops(node, &mut onward)?;
            board.add_contents(node)?;
        }
        for hop in &board.hops {
            let site = &mut board.sites[hop.node as usize];
            site.heals |= site.value > hop.cost;
            board.heals |= site.heals;
        }
        Ok(board)
    }

    fn add_hops(&mut self, node: usize, onward: &mut Vec<Hop>) -> Result<(), Error> {
        if !self.sites[node].is_goal && self.level.grid.value(self.space.room(node)).is_some() {
            let onward = self.space.hops_from(node, onward);
            memory::reserve(&mut self.hops, onward.len())?;
            self.hops.extend(onward);
        }
        self.sites[node + 1].first_hop = end_of(&self.hops)?;
        Ok(())
    }

    fn add_contents(&mut self, node: usize) -> Result<(), Error> {
        let (level, room) = (self.level, self.space.room(node));
        let (value, once) = level.split(room);
        self.sites[node].value = value;
        self.sites[node].refills = level.refills(room);
        if room == node && once != 0 {
            memory::push(&mut self.pickups, self.values.len() as u32)?;
            memory::push(&mut self.values, once)?;
        } else if once != 0 {
            // A forced node shares its room's.
            let own = self.pickups[self.sites[room].first_pickup as usize];
            memory::push(&mut self.pickups, own)?;
        }
        for (number, item) in level.items.in_room(room) {
            match item {
                Item::Pickup(_) => memory::push(&mut self.pickups, number as u32)?,
                Item::Key(_) | Item::Door(..) => self.sites[node].has_lock = level.items.has_doors,
            }
        }
        self.sites[node + 1].first_pickup = end_of(&self.pickups)?;
        Ok(())
    }

    /// What a hop does to health. `use_up` says of each pickup whether it was still there.
    #[inline]
    pub(super) fn enter(&self, hop: Hop, use_up: impl FnMut(u32, i64) -> bool) -> Entry {
        let site = self.site(hop.node);
        Entry::new(site.value, hop.cost, site.refills).with_pickups(self.pickups(hop.node), use_up)
    }

    /// The key state after entering a node; `None` if a door stays shut.
    #[inline]
    pub(super) fn use_keys(&self, states: &mut KeyStates<'_>, keys: u32, node: u32) -> Option<u32> {
        if self.site(node).has_lock {
            states.enter(keys, self.space.room(node as usize))
        } else {
            Some(keys)
        }
    }

    pub(super) fn node_count(&self) -> usize {
        self.sites.len() - 1
    }

    #[inline]
    pub(super) fn site(&self, node: u32) -> &Site {
        &self.sites[node as usize]
    }

    /// The moves that leave a node. A goal has none.
    #[inline]
    pub(super) fn hops(&self, node: u32) -> &[Hop] {
        &self.hops[self.site(node).first_hop as usize..self.site(node + 1).first_hop as usize]
    }

    /// The pickups at a node, with their values.
    #[inline]
    pub(super) fn pickups(&self, node: u32) -> impl Iterator<Item = (u32, i64)> {
        let pickups = &self.pickups
            [self.site(node).first_pickup as usize..self.site(node + 1).first_pickup as usize];
        pickups.iter().map(|&pickup| (pickup, self.values[pickup as usize].into()))
    }

    pub(super) fn has_potion(&self, node: u32) -> bool {
        self.pickups(node).any(|(_, value)| value > 0)
    }

    /// The free move into the start.
    pub(super) fn first_hop(&self) -> Hop {
        Hop { node: self.level.start_node() as u32, cost: 0, step: crate::Move::Link }
    }
}
