//! What the walkers of one search have used up. Each *inventory* is known by a number.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::keyed::Keyed;
use crate::solve::locks::KeyStates;
use crate::walk::enter::Entry;
use crate::{Error, Level, memory};

/// Which pickups a search remembers.
#[derive(Clone, Copy)]
pub(super) enum Recall<'a> {
    /// These. Other potions heal on every entry, and other monsters never hurt. So the game is
    /// easier than the real one.
    Only(&'a FxHashSet<usize>),
    /// All, but labels that differ only by them are compared as if they did not. So its trips are
    /// real, but it may miss the best.
    AllLoosely,
    /// All, as in the real game.
    All,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Inventory {
    keys: u32,
    /// The key state as the guide numbers it.
    guides_keys: u32,
    /// The numbers of the pickups that are used up, sorted.
    used: Arc<[usize]>,
}

pub(super) struct Inventories<'a> {
    level: &'a Level,
    recall: Recall<'a>,
    key_states: KeyStates<'a>,
    all: Vec<Inventory>,
    numbers: FxHashMap<Inventory, u32>,
    /// What entering a room with items made of an inventory, and what it did to health.
    entries: FxHashMap<(u32, u32), Option<(u32, i64)>>,
    /// The number of each place, by its node and by what tells walkers apart there.
    places: FxHashMap<(u32, u32), u32>,
    bytes: usize,
}

impl<'a> Inventories<'a> {
    /// The one that the walker starts with.
    pub(super) const FIRST: u32 = 0;

    pub(super) fn new(level: &'a Level, recall: Recall<'a>) -> Self {
        let keys = KeyStates::FIRST;
        let first = Inventory { keys, guides_keys: keys, used: Arc::default() };
        Self {
            level,
            recall,
            key_states: KeyStates::new(level),
            all: vec![first.clone()],
            numbers: FxHashMap::from_iter([(first, Self::FIRST)]),
            entries: FxHashMap::default(),
            places: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// About what all this takes.
    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.key_states.bytes() + 64 * (self.places.len() + self.entries.len())
    }

    /// The number of the place whose labels are compared with one at this node.
    pub(super) fn place(&mut self, node: u32, inventory: u32) -> usize {
        let kind = match self.recall {
            Recall::Only(_) | Recall::All => inventory,
            Recall::AllLoosely => self.all[inventory as usize].keys,
        };
        let next = self.places.len() as u32;
        *self.places.entry((node, kind)).or_insert(next) as usize
    }

    pub(super) fn guides_keys(&self, inventory: u32) -> u32 {
        self.all[inventory as usize].guides_keys
    }

    /// The inventory after a move of this cost into a room, and what that does to health. `None` if
    /// the walker is kept out.
    pub(super) fn enter(
        &mut self,
        inventory: u32,
        room: usize,
        cost: i32,
        keyed: Option<&mut Keyed<'_>>,
    ) -> Result<Option<(u32, Entry)>, Error> {
        let (level, key) = (self.level, (inventory, room as u32));
        let entry = Entry::without_pickups(level, room, cost);
        if level.split(room).1 == 0 && !level.items.by_room.contains_key(&room) {
            return Ok(Some((inventory, entry)));
        }
        if !self.entries.contains_key(&key) {
            let entered = self.work_out(inventory, room, keyed)?;
            self.entries.insert(key, entered);
        }
        Ok(self.entries[&key].map(|(after, change)| (after, entry.less(-change))))
    }

    fn work_out(
        &mut self,
        inventory: u32,
        room: usize,
        keyed: Option<&mut Keyed<'_>>,
    ) -> Result<Option<(u32, i64)>, Error> {
        let (level, before) = (self.level, &self.all[inventory as usize]);
        let Some(keys) = self.key_states.enter(before.keys, room) else { return Ok(None) };
        let guides_keys = keyed.and_then(|it| it.enter(before.guides_keys, room)).unwrap_or(0);
        let (damages, mut used) = (self.key_states.damages(before.keys), before.used.to_vec());
        let mut change = -level.lasting_damage(room, |formula| damages[formula]);
        for (pickup, value) in level.pickups_at(room, damages) {
            if matches!(self.recall, Recall::Only(known) if !known.contains(&pickup)) {
                change += value.max(0);
            } else if let Err(at) = used.binary_search(&pickup) {
                used.insert(at, pickup);
                change += value;
            }
        }
        let (after, next) =
            (Inventory { keys, guides_keys, used: used.into() }, self.all.len() as u32);
        let number = *self.numbers.entry(after.clone()).or_insert(next);
        if number == next {
            self.bytes += 128 + size_of_val(&*after.used);
            memory::push(&mut self.all, after)?;
        }
        Ok(Some((number, change)))
    }
}
