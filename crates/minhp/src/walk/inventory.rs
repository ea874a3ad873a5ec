//! All that one walk has used up and holds.

use rustc_hash::FxHashSet;

use super::enter::{Inventory, KeyChange, shut_doors};
use crate::Level;

pub(crate) struct FullInventory {
    used: FxHashSet<usize>,
    /// The keys in hand, by name.
    held: Vec<u64>,
    /// What has happened to keys, until the owner takes it away.
    pub(super) key_changes: Vec<KeyChange>,
}

impl Inventory for FullInventory {
    fn held(&self, name: usize) -> u64 {
        self.held[name]
    }

    fn is_used(&self, item: usize) -> bool {
        self.used.contains(&item)
    }

    fn use_up(&mut self, item: usize, keys: Option<KeyChange>) {
        self.used.insert(item);
        if let Some(change) = keys {
            self.held[change.name] = change.held;
            self.key_changes.push(change);
        }
    }
}

impl FullInventory {
    pub(crate) fn new(level: &Level) -> Self {
        Self { used: FxHashSet::default(), held: level.starting_keys(), key_changes: Vec::new() }
    }

    /// What the formulas of a room take on every entry.
    pub(crate) fn lasting_damage(&self, level: &Level, room: usize) -> i64 {
        level.lasting_damage(room, |formula| self.damage(level, formula))
    }

    /// The damage of each formula.
    pub(crate) fn damages(&self, level: &Level) -> Vec<i64> {
        level.damages(&self.held)
    }

    /// Whether a room can be entered, and nothing in it is left to act once.
    pub(super) fn has_emptied(&self, level: &Level, room: usize) -> bool {
        level.pickups(room).all(|(pickup, _)| self.is_used(pickup))
            && level.items.in_room(room).all(|(item, _)| self.is_used(item))
            && shut_doors(level, room, self).next().is_none()
    }
}
