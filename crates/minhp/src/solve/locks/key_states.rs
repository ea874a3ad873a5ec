//! A *key state* is which keys were taken and which doors were paid for. Searches
//! know each by a number.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::level::gear::Gear;
use crate::level::items::Item;
use crate::walk::enter::{Inventory, KeyChange, use_keys};
use crate::{KeyUse, Level, Lock};

struct KeyState {
    /// A bit for each key taken, and then for each door paid for.
    bits: Arc<[u64]>,
    /// The same, but with a bit for each key that is not taken.
    lacks: Box<[u64]>,
    /// The keys in hand, by name.
    held: Box<[u64]>,
    /// What each formula takes with those.
    damages: Arc<[i64]>,
    /// The number of its set of paid doors.
    doors: u32,
    progress: u32,
}

#[derive(Clone, Default)]
struct Name {
    /// The bits of its keys, and of its doors.
    keys: Vec<usize>,
    paid: Vec<usize>,
    /// The most keys that one of its doors takes; 0 if it has none.
    most: u64,
    doors: usize,
    spending_doors: usize,
    is_gear: bool,
}

impl Name {
    fn counts(&self) -> bool {
        self.doors > 0 || self.is_gear
    }

    /// Whether it matters how many were spent. To a name's only door it does not.
    fn runs_out(&self) -> bool {
        self.spending_doors > 0 && self.doors > 1
    }
}

fn names(level: &Level) -> Vec<Name> {
    let mut names = vec![Name::default(); level.items.key_names.len()];
    for item in &level.items.all {
        if let Item::Door(name, Lock { count, spends }) = *item {
            let name = &mut names[name];
            name.most = name.most.max(count.into());
            name.doors += 1;
            name.spending_doors += usize::from(spends);
        }
    }
    level
        .items
        .gear
        .iter()
        .flat_map(|gear| &gear.names)
        .for_each(|&name| names[name].is_gear = true);
    names
}

/// The names that can run out, each after its number of doors, and the fewest first.
pub(super) fn names_that_run_out(level: &Level) -> Vec<(usize, usize)> {
    let names = names(level).into_iter().zip(0..).filter(|(name, _)| name.runs_out());
    let mut names = Vec::from_iter(names.map(|(name, number)| (name.doors, number)));
    names.sort_unstable();
    names
}

pub(crate) struct KeyStates<'a> {
    level: &'a Level,
    names: Vec<Name>,
    /// The bit of each item that has one.
    bits: FxHashMap<usize, usize>,
    key_words: usize,
    all: Vec<KeyState>,
    numbers: FxHashMap<Arc<[u64]>, u32>,
    door_sets: FxHashMap<Box<[u64]>, u32>,
    /// The damages, by the gear that is held.
    damages: FxHashMap<Vec<u64>, Arc<[i64]>>,
    /// What entering a room made of a key state.
    entries: FxHashMap<(u32, u32), Option<u32>>,
}

fn has(bits: &[u64], bit: usize) -> bool {
    bits[bit / 64] >> (bit % 64) & 1 == 1
}

fn set(bits: &mut [u64], bit: usize) {
    bits[bit / 64] |= 1 << (bit % 64);
}

/// A key state while a room is entered.
struct Changing<'s, 'a> {
    states: &'s KeyStates<'a>,
    damages: &'s [i64],
    bits: Vec<u64>,
    held: Box<[u64]>,
}

impl Inventory for Changing<'_, '_> {
    fn held(&self, name: usize) -> u64 {
        // Doors that are not counted stand open.
        if self.states.names[name].counts() { self.held[name] } else { u64::MAX / 2 }
    }

    fn damage(&self, _: &Level, formula: usize) -> i64 {
        self.damages[formula]
    }

    fn is_used(&self, item: usize) -> bool {
        self.states.bits.get(&item).is_some_and(|&bit| has(&self.bits, bit))
    }

    fn use_up(&mut self, item: usize, keys: Option<KeyChange>) {
        // An item without a bit makes no difference to any door.
        if let (Some(&bit), Some(change)) = (self.states.bits.get(&item), keys) {
            set(&mut self.bits, bit);
            self.held[change.name] = change.held;
        }
    }
}

impl<'a> KeyStates<'a> {
    /// The key state that the walker starts with.
    pub(crate) const FIRST: u32 = 0;

    pub(crate) fn new(level: &'a Level) -> Self {
        Self::of_names(level, names(level))
    }

    /// The doors of some names stand open, and as gear there is plenty of them.
    pub(crate) fn with_open(level: &'a Level, is_open: impl Fn(usize) -> bool) -> Self {
        let counted = |(number, name)| if is_open(number) { Name::default() } else { name };
        Self::of_names(level, names(level).into_iter().enumerate().map(counted).collect())
    }

    /// The doors of the names that can run out stand open, and no formula takes anything.
    pub(crate) fn of_lasting_keys(level: &'a Level) -> Self {
        let mut names = names(level);
        for name in &mut names {
            *name = if name.runs_out() {
                Name::default()
            } else {
                Name { is_gear: false, ..name.clone() }
            };
        }
        Self::of_names(level, names)
    }

    fn of_names(level: &'a Level, mut names: Vec<Name>) -> Self {
        let (mut bits, items) = (FxHashMap::default(), || level.items.all.iter().enumerate());
        for (number, item) in items() {
            if let Item::Key(name, _) = *item
                && names[name].counts()
            {
                names[name].keys.push(bits.len());
                bits.insert(number, bits.len());
            }
        }
        let key_words = bits.len().div_ceil(64);
        let mut end = 64 * key_words;
        for (number, item) in items() {
            if let Item::Door(name, Lock { spends: true, .. }) = *item
                && names[name].runs_out()
            {
                names[name].paid.push(end);
                bits.insert(number, end);
                end += 1;
            }
        }
        let mut key_states = Self {
            level,
            names,
            bits,
            key_words,
            all: Vec::new(),
            numbers: FxHashMap::default(),
            door_sets: FxHashMap::default(),
            damages: FxHashMap::default(),
            entries: FxHashMap::default(),
        };
        key_states.number(vec![0; end.div_ceil(64)], level.starting_keys().into());
        key_states
    }

    /// The key state after entering a room; `None` if a door stays shut.
    pub(crate) fn enter(&mut self, keys: u32, room: usize) -> Option<u32> {
        if let Some(&known) = self.entries.get(&(keys, room as u32)) {
            return known;
        }
        let after = self.work_out(keys, room);
        self.entries.insert((keys, room as u32), after);
        after
    }

    fn changing(&self, number: u32) -> Changing<'_, 'a> {
        let before = &self.all[number as usize];
        Changing {
            states: self,
            damages: &before.damages,
            bits: before.bits.to_vec(),
            held: before.held.clone(),
        }
    }

    fn work_out(&mut self, number: u32, room: usize) -> Option<u32> {
        let mut state = self.changing(number);
        use_keys(self.level, room, &mut state).ok()?;
        let Changing { bits, held, .. } = state;
        Some(self.number(bits, held))
    }

    fn number(&mut self, mut bits: Vec<u64>, mut held: Box<[u64]>) -> u32 {
        // With enough of a key that never runs out, the rest are as good as taken.
        for (name, held) in self.names.iter().zip(&mut held) {
            if !name.runs_out() && !name.is_gear && *held >= name.most {
                name.keys.iter().for_each(|&bit| set(&mut bits, bit));
                *held = name.most;
            }
        }
        if let Some(&number) = self.numbers.get(&bits[..]) {
            return number;
        }
        let (number, sets) = (self.all.len() as u32, self.door_sets.len() as u32);
        let doors = *self.door_sets.entry(bits[self.key_words..].into()).or_insert(sets);
        let mut lacks = Box::<[u64]>::from(&bits[..]);
        lacks[..self.key_words].iter_mut().for_each(|word| *word = !*word);
        let bits = Arc::<[u64]>::from(bits);
        let progress = bits.iter().map(|word| word.count_ones()).sum();
        self.numbers.insert(bits.clone(), number);
        let damages = self.damages_with(&held);
        self.all.push(KeyState { bits, lacks, held, damages, doors, progress });
        number
    }

    fn damages_with(&mut self, held: &[u64]) -> Arc<[i64]> {
        let (level, names) = (self.level, &self.names);
        let gear = names.iter().zip(held).filter(|(name, _)| name.is_gear).map(|(_, &held)| held);
        let damage = |(formula, gear): (usize, &Gear)| {
            let held = |name: usize| if names[name].is_gear { held[name] } else { u32::MAX.into() };
            let counts = gear.names.iter().any(|&name| names[name].is_gear);
            if counts { level.damage(formula, held) } else { 0 }
        };
        let work_out = || level.items.gear.iter().enumerate().map(damage).collect();
        self.damages.entry(gear.collect()).or_insert_with(work_out).clone()
    }

    /// What each formula takes.
    pub(crate) fn damages(&self, keys: u32) -> &[i64] {
        &self.all[keys as usize].damages
    }

    /// A bit for each key that is not taken, and for each door that is paid for. Fewer are never
    /// worse: whoever has not paid for a door still has the keys for it.
    pub(crate) fn lacks(&self, keys: u32) -> &[u64] {
        &self.all[keys as usize].lacks
    }

    /// The bits of those lacks that can keep a room's doors shut.
    pub(crate) fn deciding(&self, room: usize) -> impl Iterator<Item = u32> {
        let names = self.level.items.in_room(room).filter_map(|(_, item)| match item {
            Item::Door(name, _) => Some(&self.names[name]),
            _ => None,
        });
        names.flat_map(|name| name.keys.iter().chain(&name.paid)).map(|&bit| bit as u32)
    }

    /// The bits of all gear.
    pub(crate) fn gear(&self) -> impl Iterator<Item = u32> {
        let names = self.names.iter().filter(|name| name.is_gear);
        names.flat_map(|name| &name.keys).map(|&bit| bit as u32)
    }

    /// Whether a key that counts lies in a room.
    pub(crate) fn has_a_key(&self, room: usize) -> bool {
        let counts =
            |(number, item)| matches!(item, Item::Key(..)) && self.bits.contains_key(&number);
        self.level.items.in_room(room).any(counts)
    }

    /// The bits of the keys whose names never run out.
    pub(crate) fn lasting(&self) -> impl Iterator<Item = u32> {
        let names = self.names.iter().filter(|name| !name.runs_out());
        names.flat_map(|name| &name.keys).map(|&bit| bit as u32)
    }

    /// The first key state, but with every key taken of the names that can run out.
    pub(crate) fn with_all_that_run_out(&mut self) -> u32 {
        let mut state = self.changing(Self::FIRST);
        for (number, item) in self.level.items.all.iter().enumerate() {
            if let Item::Key(name, count) = *item
                && self.names[name].runs_out()
            {
                let (kind, held) = (KeyUse::Taken, state.held[name] + u64::from(count));
                state.use_up(number, Some(KeyChange { name, kind, count, held }));
            }
        }
        let Changing { bits, held, .. } = state;
        self.number(bits, held)
    }

    /// The same number for key states that have paid for the same doors.
    pub(super) fn doors(&self, keys: u32) -> u32 {
        self.all[keys as usize].doors
    }

    /// Grows with every change of a key state.
    pub(crate) fn progress(&self, keys: u32) -> u32 {
        self.all[keys as usize].progress
    }

    /// If keys were spent between two key states: their name, how many, and how many are left.
    pub(super) fn spent(&self, before: u32, after: u32) -> Option<(usize, u64, u64)> {
        let (before, after) = (self.held(before), self.held(after));
        let name = (0..before.len()).find(|&name| before[name] > after[name])?;
        Some((name, before[name] - after[name], after[name]))
    }

    pub(crate) fn held(&self, keys: u32) -> &[u64] {
        &self.all[keys as usize].held
    }

    /// Whether spending keys can shut a door that was open.
    pub(crate) fn can_shut_doors(&self) -> bool {
        self.names.iter().any(|name| name.runs_out() && name.spending_doors < name.doors)
    }

    /// About what all this takes.
    pub(crate) fn bytes(&self) -> usize {
        let keys = 200 + 8 * (3 * self.all[0].bits.len() + self.names.len());
        self.all.len() * keys
            + 48 * self.entries.len()
            + 8 * self.damages.len() * self.level.items.gear.len()
    }
}
