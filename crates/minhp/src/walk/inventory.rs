//! What the walker has used up and carries.

use rustc_hash::FxHashSet;

use super::KeyUse;
use crate::level::items::Item;
use crate::{Level, Obstacle};

pub(super) struct Inventory<'a> {
    level: &'a Level,
    /// The rooms whose one-time value has acted.
    entered: FxHashSet<usize>,
    /// The items that were used up, taken or opened.
    used: FxHashSet<usize>,
    /// The keys in hand, by name.
    held: Vec<u64>,
}

impl<'a> Inventory<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        Self {
            level,
            entered: FxHashSet::default(),
            used: FxHashSet::default(),
            held: level.starting_keys(),
        }
    }

    /// The door that keeps the walker out of a room, if any.
    pub(super) fn check_doors(&self, room: usize) -> Result<(), Obstacle> {
        let items = &self.level.items;
        if !items.is_door(room) {
            return Ok(());
        }
        let locks = items.in_room(room).filter_map(|(number, item)| match item {
            Item::Door(name, lock) if !(lock.spends && self.used.contains(&number)) => {
                Some((name, lock))
            }
            _ => None,
        });
        for (name, lock) in locks.clone() {
            // Doors that share a room cannot spend the same key.
            let spending = locks.clone().filter(|other| other.0 == name && other.1.spends);
            let count =
                spending.map(|other| u64::from(other.1.count)).sum::<u64>().max(lock.count.into());
            if self.held[name] < count {
                return Err(Obstacle::Door {
                    key: items.key_names[name].clone(),
                    count,
                    held: self.held[name],
                });
            }
        }
        Ok(())
    }

    /// Whether a room can be entered, and nothing in it is left to act once.
    pub(super) fn is_spent(&self, room: usize) -> bool {
        (self.level.split(room).1 == 0 || self.entered.contains(&room))
            && self.level.items.in_room(room).all(|(number, _)| self.used.contains(&number))
            && self.check_doors(room).is_ok()
    }

    /// What entering a room does to health. Tells `note` of keys, as (name, what
    /// happens, to how many, how many are then held).
    pub(super) fn enter(
        &mut self,
        room: usize,
        mut note: impl FnMut(usize, KeyUse, u32, u64),
    ) -> Result<i64, Obstacle> {
        self.check_doors(room)?;
        let (value, once) = self.level.split(room);
        let mut change = i64::from(value);
        if once != 0 && self.entered.insert(room) {
            change += i64::from(once);
        }
        for (number, item) in self.level.items.in_room(room) {
            let (name, kind, count) = match item {
                _ if !self.used.insert(number) => continue,
                Item::Pickup(value) => {
                    change += i64::from(value);
                    continue;
                }
                Item::Key(name) => (name, KeyUse::Taken, 1),
                Item::Door(name, lock) if lock.spends => (name, KeyUse::Spent, lock.count),
                Item::Door(name, lock) => (name, KeyUse::Shown, lock.count),
            };
            match kind {
                KeyUse::Taken => self.held[name] += 1,
                KeyUse::Spent => self.held[name] -= u64::from(count),
                KeyUse::Shown => {}
            }
            note(name, kind, count, self.held[name]);
        }
        Ok(change)
    }
}
