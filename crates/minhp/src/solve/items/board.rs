//! A level laid out for searching: each node with its moves and what lies there.
//!
//! A *pickup* is a potion or a monster: a pickup, or a one-time value of the grid.

use crate::level::items::Item;
use crate::space::{AnySpace, Hop, Space};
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

impl Site {
    /// The spare after entering with this change; `None` if the walker dies.
    #[inline]
    pub(super) fn enter(&self, spare: i64, change: i64, headroom: i64) -> Option<i64> {
        let spare = spare + change;
        (spare >= 0).then(|| if self.refills { headroom } else { spare.min(headroom) })
    }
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

impl<'a> Board<'a> {
    pub(super) fn new(level: &'a Level) -> Result<Self, Error> {
        let space = level.any_space()?;
        let (mut sites, mut hops, mut pickups) =
            (memory::filled(Site::default(), space.node_count() + 1)?, Vec::new(), Vec::new());
        level.goal_nodes(&space).into_iter().for_each(|goal| sites[goal].is_goal = true);
        let pickup = |item: &Item| if let Item::Pickup(value) = *item { value } else { 0 };
        let (mut values, mut onward) =
            (memory::collect(level.items.all.iter().map(pickup))?, Vec::new());
        for node in 0..space.node_count() {
            let room = space.room(node);
            let (value, once) = level.split(room);
            let site = &mut sites[node];
            (site.value, site.refills) = (value, level.refills(room));
            if !site.is_goal && level.grid.value(room).is_some() {
                space.leaving(node, |hop| onward.push(hop));
            }
            onward.drain(..).try_for_each(|hop| memory::push(&mut hops, hop))?;
            if room == node && once != 0 {
                memory::push(&mut pickups, values.len() as u32)?;
                memory::push(&mut values, once)?;
            } else if once != 0 {
                // A forced node shares its room's.
                let own = pickups[sites[room].first_pickup as usize];
                memory::push(&mut pickups, own)?;
            }
            for (number, item) in level.items.in_room(room) {
                match item {
                    Item::Pickup(_) => memory::push(&mut pickups, number as u32)?,
                    Item::Key(_) | Item::Door(..) => sites[node].has_lock = level.items.has_doors,
                }
            }
            let too_large = |_| {
                Error::TooLarge(
                    "one-time rooms and doors serve up to 2^32 moves; use a smaller level".into(),
                )
            };
            sites[node + 1].first_hop = hops.len().try_into().map_err(too_large)?;
            sites[node + 1].first_pickup = pickups.len().try_into().map_err(too_large)?;
        }
        for hop in &hops {
            let site = &mut sites[hop.node as usize];
            site.heals |= site.value > hop.cost;
        }
        let (heals, headroom) = (sites.iter().any(|site| site.heals), level.rules.headroom());
        Ok(Self { level, space, headroom, sites, hops, pickups, values, heals })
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
