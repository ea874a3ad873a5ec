//! *Gear* is keys that no door spends, and on which a room's damage depends. More of it must never
//! hurt, and every search relies on that.

use super::Level;
use super::formula::Formula;
use super::items::Item;

/// The damage of a room that cannot be entered. It is more than any other, and safe to add.
pub(crate) const BARRED: i64 = 1 << 40;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Gear {
    pub(crate) formula: Formula,
    /// The number of each of its names among those of keys.
    pub(crate) names: Vec<usize>,
    /// How many keys and doors the level had when it was checked, and then the starting count of
    /// each of its names.
    pub(super) checked_with: Vec<u64>,
}

/// A formula where it lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Hurt {
    /// Its number among the level's formulas.
    pub(crate) formula: usize,
    pub(crate) is_once: bool,
}

impl Level {
    /// The formulas of a room, each with its number as an item.
    #[inline]
    pub(crate) fn hurts(&self, room: usize) -> impl Iterator<Item = (usize, Hurt)> {
        let items = self.items.has_gear().then(|| self.items.in_room(room));
        items.into_iter().flatten().filter_map(|(number, item)| match item {
            Item::Hurt(hurt) => Some((number, hurt)),
            _ => None,
        })
    }

    /// What a room takes on every entry, given the damage of each formula.
    #[inline]
    pub(crate) fn lasting_damage(&self, room: usize, damage: impl Fn(usize) -> i64) -> i64 {
        self.hurts(room).filter(|hurt| !hurt.1.is_once).map(|hurt| damage(hurt.1.formula)).sum()
    }

    /// As [`pickups`](Self::pickups), with the monsters whose harm is one of these damages.
    pub(crate) fn pickups_at(
        &self,
        room: usize,
        damages: &[i64],
    ) -> impl Iterator<Item = (usize, i64)> {
        let monsters = self.hurts(room).filter(|hurt| hurt.1.is_once);
        self.pickups(room).chain(monsters.map(|(number, hurt)| (number, -damages[hurt.formula])))
    }

    pub(crate) fn is_barred(&self, room: usize, damages: &[i64]) -> bool {
        self.hurts(room).any(|(_, hurt)| damages[hurt.formula] == BARRED)
    }

    /// The damage of a formula, or [`BARRED`]. `held` is asked by the number of a name.
    pub(crate) fn damage(&self, formula: usize, held: impl Fn(usize) -> u64) -> i64 {
        let Gear { formula, names, .. } = &self.items.gear[formula];
        let damage = self.round_up(formula.value(|nth| held(names[nth]) as f64));
        // Where hands are too many to try, a damage may turn out to be more than a room can take.
        if damage > i32::MAX.into() { BARRED } else { damage }
    }

    /// A damage beyond the range of a room's value stays beyond it.
    pub(super) fn round_up(&self, damage: f64) -> i64 {
        let units = match self.notation.resolution {
            _ if !damage.is_finite() => return BARRED,
            Some(resolution) => resolution.units(-damage).map_or(i64::MAX, |units| -units),
            None => damage.ceil() as i64,
        };
        units.clamp(-BARRED / 2, BARRED / 2)
    }

    /// The damage of each formula, for the keys that are held of each name.
    pub(crate) fn damages(&self, held: &[u64]) -> Vec<i64> {
        (0..self.items.gear.len()).map(|formula| self.damage(formula, |name| held[name])).collect()
    }

    /// The damages at the start.
    pub(crate) fn most_damages(&self) -> Vec<i64> {
        self.damages(&self.starting_keys())
    }

    /// The damages with all the gear that there is.
    pub(crate) fn least_damages(&self) -> Vec<i64> {
        let mut held = self.starting_keys();
        if self.items.has_gear() {
            self.keys_lying().for_each(|(name, count)| held[name] += count);
        }
        self.damages(&held)
    }

    /// Each key that lies in some room, as its name and its count.
    pub(super) fn keys_lying(&self) -> impl Iterator<Item = (usize, u64)> {
        self.items.all.iter().zip(self.items.sizes()).filter_map(|(item, size)| match *item {
            Item::Key(name, count) if size > 0 => Some((name, count.into())),
            _ => None,
        })
    }
}
