//! What lies in rooms: pickups, keys, doors and formulas. One of them may cover several rooms.

use rustc_hash::FxHashMap;

use super::Level;
use super::formula::Formula;
use super::gear::{Gear, Hurt};

/// What it takes to open a door. The default is one key, which is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lock {
    /// How many keys of the door's name the walker must hold.
    pub count: u32,
    /// Whether the first entry takes those keys away, and leaves the door open.
    pub spends: bool,
}

impl Default for Lock {
    fn default() -> Self {
        Self { count: 1, spends: false }
    }
}

/// What may cover several rooms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Object<'a> {
    /// A potion or a monster, with its value.
    Pickup(i32),
    /// A key, with its name.
    Key(&'a str),
    /// A door, with the name of its keys.
    Door(&'a str, Lock),
    /// More keys than one of a name, which are taken together.
    Keys(&'a str, u32),
    /// A damage that is taken on every entry.
    Damage(&'a Formula),
    /// A damage that is taken once.
    Monster(&'a Formula),
}

/// Keys and doors have their name by number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Pickup(i32),
    /// With how many it gives.
    Key(usize, u32),
    Door(usize, Lock),
    Hurt(Hurt),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Items {
    pub(crate) all: Vec<Item>,
    /// The numbers of the items in each room that has any.
    pub(crate) by_room: FxHashMap<usize, Vec<usize>>,
    pub(crate) key_names: Vec<String>,
    name_numbers: FxHashMap<String, usize>,
    /// Each formula once, and its number by its text.
    pub(crate) gear: Vec<Gear>,
    pub(super) formula_numbers: FxHashMap<String, usize>,
    /// How many of all are such.
    pub(super) keys_and_doors: u64,
    pub(crate) has_pickups: bool,
    pub(crate) has_doors: bool,
}

impl Items {
    pub(crate) fn add(&mut self, item: Item, rooms: impl Iterator<Item = usize>) {
        let number = self.all.len();
        self.all.push(item);
        self.keys_and_doors += u64::from(matches!(item, Item::Key(..) | Item::Door(..)));
        for room in rooms {
            let here = self.by_room.entry(room).or_default();
            if here.last() != Some(&number) {
                here.push(number);
            }
            self.has_pickups |= matches!(item, Item::Pickup(_));
            self.has_doors |= matches!(item, Item::Door(..));
        }
    }

    pub(crate) fn name_number(&mut self, name: &str) -> usize {
        *self.name_numbers.entry(name.to_owned()).or_insert_with(|| {
            self.key_names.push(name.to_owned());
            self.key_names.len() - 1
        })
    }

    #[inline]
    pub(crate) fn has_gear(&self) -> bool {
        !self.gear.is_empty()
    }

    /// Whether it can matter which keys are held.
    #[inline]
    pub(crate) fn keys_matter(&self) -> bool {
        self.has_doors || self.has_gear()
    }

    /// How many rooms each item covers.
    pub(crate) fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.all.len()];
        for &number in self.by_room.values().flatten() {
            sizes[number] += 1;
        }
        sizes
    }

    /// The items of a room, with their numbers.
    #[inline]
    pub(crate) fn in_room(&self, room: usize) -> impl Iterator<Item = (usize, Item)> + Clone {
        self.by_room.get(&room).into_iter().flatten().map(|&number| (number, self.all[number]))
    }

    #[inline]
    pub(crate) fn is_door(&self, room: usize) -> bool {
        self.has_doors && self.in_room(room).any(|(_, item)| matches!(item, Item::Door(..)))
    }
}

impl Level {
    /// Whether any room may hold a pickup, or a value that acts once.
    pub(crate) fn has_pickups(&self) -> bool {
        self.items.has_pickups || self.rules.once != crate::Once::None
    }

    /// The pickups of a room, with their numbers and values. A one-time value of the grid comes
    /// first, with a number beyond those of [`Items::all`].
    #[inline]
    pub(crate) fn pickups(&self, room: usize) -> impl Iterator<Item = (usize, i64)> {
        let of_the_grid = match self.split(room) {
            (_, 0) => None,
            (_, once) => Some((self.items.all.len() + room, once.into())),
        };
        let others = self.items.in_room(room).filter_map(|(number, item)| match item {
            Item::Pickup(value) => Some((number, value.into())),
            _ => None,
        });
        of_the_grid.into_iter().chain(others)
    }
}
