//! What entering a room does. Replay, the judge of plans and every search among items take the
//! rule from here.
//!
//! 1. A door keeps out a walker who holds too few keys, and so does a damage that is not finite.
//! 2. Whatever lies in the room acts, unless it is used up. A damage goes by the keys held before.
//!    Keys are taken or spent.
//! 3. The room's value and its pickups, less the move's cost, change health up to the cap.
//! 4. Below the floor the walker dies. Otherwise a refill sets health to the cap.
//!
//! [`enter`] does the first two steps, on any [`Inventory`]. The [`Entry`] that it returns does
//! the last two, forwards or backwards. A search that keeps keys and pickups apart calls the two
//! halves of `enter`: [`use_keys`] and [`Entry::with_pickups`].
//!
//! Health is given as a *spare*, counted from the floor up, and the cap as the *headroom*, which
//! is the highest spare.

use super::report::KeyUse;
use crate::level::gear::BARRED;
use crate::level::items::Item;
use crate::level::rules::NEVER;
use crate::{Level, Rules};

/// What a walk has used up and holds, in whatever form its owner keeps that. Items are
/// numbered as by [`Level::pickups`], and keys have their name by number.
pub(crate) trait Inventory {
    fn held(&self, name: usize) -> u64;

    fn is_used(&self, item: usize) -> bool;

    /// What a formula takes with the keys that are held, or [`BARRED`].
    fn damage(&self, level: &Level, formula: usize) -> i64 {
        level.damage(formula, |name| self.held(name))
    }

    /// Notes that an item has acted, and for a key or a door, what that did to the keys.
    fn use_up(&mut self, item: usize, keys: Option<KeyChange>);
}

#[derive(Clone, Copy)]
pub(crate) struct KeyChange {
    pub(crate) name: usize,
    pub(crate) kind: KeyUse,
    pub(crate) count: u32,
    /// How many of that name the walker holds afterwards.
    pub(crate) held: u64,
}

/// A door that takes `count` keys of a name, which is more than the walker holds.
pub(crate) struct ShutDoor {
    pub(crate) item: usize,
    pub(crate) name: usize,
    pub(crate) count: u64,
}

/// What keeps the walker out of a room.
pub(crate) enum Barrier {
    Door(ShutDoor),
    /// A formula, by its number.
    Gear(usize),
}

/// What the formulas of a room would take now; `None` if none of them is left to act.
pub(crate) fn damage_ahead(level: &Level, room: usize, inventory: &impl Inventory) -> Option<i64> {
    let left =
        level.hurts(room).filter(|(number, hurt)| !(hurt.is_once && inventory.is_used(*number)));
    left.map(|(_, hurt)| inventory.damage(level, hurt.formula)).reduce(|sum, damage| sum + damage)
}

/// Enters a room by a move of this cost. A barrier leaves the inventory as it was.
#[inline]
pub(crate) fn enter(
    level: &Level,
    room: usize,
    cost: i32,
    inventory: &mut impl Inventory,
) -> Result<Entry, Barrier> {
    let damage = damage_ahead(level, room, inventory).unwrap_or(0);
    use_keys(level, room, inventory)?;
    let use_up = |pickup, _| {
        let is_left = !inventory.is_used(pickup);
        inventory.use_up(pickup, None);
        is_left
    };
    Ok(Entry::without_pickups(level, room, cost)
        .less(damage)
        .with_pickups(level.pickups(room), use_up))
}

/// Opens a room's doors and takes its keys. A barrier leaves the inventory as it was.
#[inline]
pub(crate) fn use_keys(
    level: &Level,
    room: usize,
    inventory: &mut impl Inventory,
) -> Result<(), Barrier> {
    if level.items.has_doors
        && let Some(door) = shut_doors(level, room, inventory).next()
    {
        return Err(Barrier::Door(door));
    }
    if let Some((_, hurt)) =
        level.hurts(room).find(|it| inventory.damage(level, it.1.formula) == BARRED)
    {
        return Err(Barrier::Gear(hurt.formula));
    }
    for (number, item) in level.items.in_room(room) {
        let (name, kind, count) = match item {
            _ if inventory.is_used(number) => continue,
            Item::Pickup(_) => continue,
            Item::Hurt(_) => {
                inventory.use_up(number, None);
                continue;
            }
            Item::Key(name, count) => (name, KeyUse::Taken, count),
            Item::Door(name, lock) if lock.spends => (name, KeyUse::Spent, lock.count),
            Item::Door(name, lock) => (name, KeyUse::Shown, lock.count),
        };
        let held = match kind {
            KeyUse::Taken => inventory.held(name) + u64::from(count),
            KeyUse::Spent => inventory.held(name) - u64::from(count),
            KeyUse::Shown => inventory.held(name),
        };
        inventory.use_up(number, Some(KeyChange { name, kind, count, held }));
    }
    Ok(())
}

/// The doors that keep the walker out of a room. One that has spent its keys stays open.
pub(crate) fn shut_doors(
    level: &Level,
    room: usize,
    inventory: &impl Inventory,
) -> impl Iterator<Item = ShutDoor> {
    let locks = level.items.in_room(room).filter_map(|(number, item)| match item {
        Item::Door(_, lock) if lock.spends && inventory.is_used(number) => None,
        Item::Door(name, lock) => Some((number, name, lock)),
        _ => None,
    });
    locks.clone().filter_map(move |(item, name, lock)| {
        // Doors that share a room cannot spend the same key.
        let spending = locks.clone().filter(|&(_, other, lock)| other == name && lock.spends);
        let spent: u64 = spending.map(|(.., lock)| u64::from(lock.count)).sum();
        let count = spent.max(lock.count.into());
        (inventory.held(name) < count).then_some(ShutDoor { item, name, count })
    })
}

/// What one entry does to health.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) change: i64,
    pub(crate) refills: bool,
}

impl Entry {
    /// Into a room of this value, by a move of this cost.
    #[inline(always)]
    pub(crate) fn new(value: i32, cost: i32, refills: bool) -> Self {
        Self { change: i64::from(value) - i64::from(cost), refills }
    }

    /// The same, with a damage taken off.
    #[inline(always)]
    pub(crate) fn less(self, damage: i64) -> Self {
        Self { change: self.change - damage, ..self }
    }

    /// What every entry of a room does, once its pickups are used up, but for its formulas.
    #[inline(always)]
    pub(crate) fn without_pickups(level: &Level, room: usize, cost: i32) -> Self {
        Self::new(level.split(room).0, cost, level.refills(room))
    }

    /// The same with a room's pickups, each a number and a value. Only those act of which
    /// `use_up` says that they were still there.
    #[inline(always)]
    pub(crate) fn with_pickups<N>(
        mut self,
        pickups: impl Iterator<Item = (N, i64)>,
        mut use_up: impl FnMut(N, i64) -> bool,
    ) -> Self {
        for (number, value) in pickups {
            if use_up(number, value) {
                self.change += value;
            }
        }
        self
    }

    /// The spare that it leaves, if the walker survives it.
    #[inline(always)]
    pub(crate) fn survive(self, spare: i64, headroom: i64) -> Option<i64> {
        Some(self.spare_after(spare, headroom)).filter(|&spare| spare >= 0)
    }

    /// The spare that it leaves. Below 0 the walker has died.
    #[inline(always)]
    pub(crate) fn spare_after(self, spare: i64, headroom: i64) -> i64 {
        let on_arrival = spare_after(spare, self.change, headroom);
        if self.refills && on_arrival >= 0 { headroom } else { on_arrival }
    }

    /// The least spare with which it leaves `after`, or [`NEVER`].
    #[inline(always)]
    pub(crate) fn spare_before(self, after: i64, headroom: i64) -> i64 {
        let on_arrival = if self.refills && after <= headroom { 0 } else { after };
        spare_before(on_arrival, self.change, headroom)
    }

    /// The health that it leaves. Without a cap, that stops rising at `i64::MAX`.
    pub(crate) fn health_after(self, health: i64, rules: &Rules) -> i64 {
        let headroom = rules.cap.unwrap_or(i64::MAX) - rules.floor;
        rules.floor + self.spare_after(health - rules.floor, headroom)
    }
}

/// The spare that a change leaves, before any refill. Below 0 the walker has died.
#[inline(always)]
pub(crate) fn spare_after(spare: i64, change: i64, headroom: i64) -> i64 {
    spare.saturating_add(change).min(headroom)
}

/// The least spare with which a change leaves `after`, before any refill; or [`NEVER`].
#[inline(always)]
pub(crate) fn spare_before(after: i64, change: i64, headroom: i64) -> i64 {
    if after > headroom { NEVER } else { (after - change).max(0) }
}

impl Level {
    /// What entering the start of a level without items leaves of a spare; `None` if the walker dies.
    pub(crate) fn spare_in_the_start(&self, spare: i64) -> Option<i64> {
        let start = self.grid.index(self.start);
        let entry = Entry::new(self.grid.cells[start], 0, self.refills(start));
        if spare < 0 { None } else { entry.survive(spare, self.rules.headroom()) }
    }
}
