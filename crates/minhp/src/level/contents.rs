//! Tells what lies in a level's rooms, and what leads out of them.

use crate::level::gear::BARRED;
use crate::level::items::Item;
use crate::{Formula, Level, Link, Lock, Move, Object, Once, Pos};

/// Everything about a room that is not a wall.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room<'a> {
    /// What acts on every entry.
    pub value: i32,
    /// What acts on the first entry only.
    pub once: i64,
    /// The keys that lie here.
    pub keys: Vec<&'a str>,
    /// The keys it takes to enter.
    pub doors: Vec<&'a str>,
    /// The lock of each of those doors.
    pub locks: Vec<Lock>,
    /// Whether it sets health to the cap.
    pub refills: bool,
    /// The only moves that leave it; `None` if the rules alone decide.
    pub exits: Option<Vec<Move>>,
    /// Whether only a link leaves it, once an ordinary move has entered it.
    pub is_forced: bool,
    /// The moves that a fence blocks.
    pub fences: Vec<Move>,
    /// How many keys each of [`keys`](Self::keys) gives.
    pub key_counts: Vec<u32>,
    /// The damages that are taken on every entry.
    pub damages: Vec<&'a Formula>,
    /// The damages that are taken once.
    pub monsters: Vec<&'a Formula>,
    /// What both kinds take of a walker who holds only the keys of the start; `None` if that
    /// walker cannot enter.
    pub starting_damage: Option<i64>,
}

impl Level {
    /// The links from [`add_link`](Self::add_link), in the order they were added.
    pub fn single_links(&self) -> impl Iterator<Item = Link> {
        self.links().take(self.passages.links.len())
    }

    /// The [single links](Self::single_links), and then those of the [`portals`](Self::portals).
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link> {
        self.passages.all_links(&self.grid)
    }

    /// Each potion, monster, key, door and damage in the order they were added, with its rooms.
    pub fn objects(&self) -> Vec<(Object<'_>, Vec<Pos>)> {
        let object = |item: &Item| match *item {
            Item::Pickup(value) => Object::Pickup(value),
            Item::Key(name, 1) => Object::Key(&self.items.key_names[name]),
            Item::Key(name, count) => Object::Keys(&self.items.key_names[name], count),
            Item::Hurt(hurt) if hurt.is_once => {
                Object::Monster(&self.items.gear[hurt.formula].formula)
            }
            Item::Hurt(hurt) => Object::Damage(&self.items.gear[hurt.formula].formula),
            Item::Door(name, lock) => Object::Door(&self.items.key_names[name], lock),
        };
        let mut objects =
            Vec::from_iter(self.items.all.iter().map(|item| (object(item), Vec::new())));
        for (&room, numbers) in &self.items.by_room {
            numbers.iter().for_each(|&number| objects[number].1.push(self.grid.pos(room)));
        }
        objects.iter_mut().for_each(|object| object.1.sort_unstable());
        objects.retain(|object| !object.1.is_empty());
        objects
    }

    /// Whether there are no links, and no room holds an item, refills or limits its exits.
    pub fn has_only_values(&self) -> bool {
        self.items.by_room.is_empty()
            && self.rules.once == Once::None
            && self.refills.is_empty()
            && self.passages.is_empty()
    }

    /// What a room holds; `None` for a wall or a place off the grid.
    #[inline]
    pub fn room(&self, pos: Pos) -> Option<Room<'_>> {
        self.grid.get(pos)?;
        let index = self.grid.index(pos);
        let ((value, once), exits) = (self.split(index), self.passages.exits(index));
        let is_fenced = |&step: &Move| !exits.allows(step) && self.passages.is_fenced(index, step);
        let is_an_exit = |step: &Move| exits.allows(*step) || is_fenced(step);
        let is_limited = !Move::ALL.iter().all(is_an_exit);
        let mut room = Room {
            value,
            once: once.into(),
            keys: Vec::new(),
            doors: Vec::new(),
            locks: Vec::new(),
            refills: self.refills(index),
            exits: is_limited.then(|| Move::ALL.into_iter().filter(is_an_exit).collect()),
            fences: Move::ALL.into_iter().filter(is_fenced).collect(),
            is_forced: exits.is_forced(),
            key_counts: Vec::new(),
            damages: Vec::new(),
            monsters: Vec::new(),
            starting_damage: Some(0),
        };
        for (_, item) in self.items.in_room(index) {
            match item {
                Item::Pickup(value) => room.once += i64::from(value),
                Item::Key(name, count) => {
                    room.keys.push(&self.items.key_names[name]);
                    room.key_counts.push(count);
                }
                Item::Hurt(hurt) => {
                    let list = if hurt.is_once { &mut room.monsters } else { &mut room.damages };
                    list.push(&self.items.gear[hurt.formula].formula);
                    let damage = self.damage(hurt.formula, |name| self.starting_keys_of(name));
                    room.starting_damage =
                        room.starting_damage.filter(|_| damage != BARRED).map(|sum| sum + damage);
                }
                Item::Door(name, lock) => {
                    room.doors.push(&self.items.key_names[name]);
                    room.locks.push(lock);
                }
            }
        }
        Some(room)
    }
}
