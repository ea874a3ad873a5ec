//! Checks that more gear never hurts, by the form of a formula or else on every hand that the level
//! allows.

use std::collections::BTreeMap;

use super::Level;
use super::formula::Formula;
use super::gear::{BARRED, Gear};
use super::items::Item;
use crate::{Error, Lock};

/// Up to so many are tried in any case, which also finds a damage that is out of range.
const FEW_HANDS: usize = 10_000;
const MAX_HANDS: usize = 4_000_000;

impl Level {
    /// Checks the formulas for which keys, doors or the starting keys have changed.
    pub(crate) fn check_gear(&self) -> Result<(), Error> {
        let has_changed = |gear: &&Gear| gear.checked_with != self.stamp(&gear.names);
        self.items.gear.iter().filter(has_changed).try_for_each(|gear| self.check_formula(gear))
    }

    /// What a check of a formula with these names depends on.
    pub(super) fn stamp(&self, names: &[usize]) -> Vec<u64> {
        let held = names.iter().map(|&name| self.starting_keys_of(name));
        [self.items.keys_and_doors].into_iter().chain(held).collect()
    }

    pub(super) fn check_formula(&self, gear: &Gear) -> Result<(), Error> {
        let counts = gear.names.iter().map(|&name| self.counts_allowed(&gear.formula, name));
        let counts = counts.collect::<Result<Vec<_>, _>>()?;
        let range = |nth: usize| (counts[nth][0] as f64, counts[nth][counts[nth].len() - 1] as f64);
        let fits =
            |damage: f64| damage == f64::INFINITY || self.round_up(damage).abs() <= i32::MAX.into();
        let falls = gear
            .formula
            .range_if_falling(range)
            .is_some_and(|(least, most)| fits(least) && fits(most));
        if falls && hands(&counts) > FEW_HANDS {
            Ok(())
        } else {
            self.try_every_hand(gear, &counts)
        }
    }

    fn try_every_hand(&self, gear: &Gear, counts: &[Vec<u64>]) -> Result<(), Error> {
        let damages = self.of_every_hand(gear, counts)?;
        let held_in = |hand: usize| {
            move |nth: usize| {
                let stride: usize = counts[..nth].iter().map(Vec::len).product();
                counts[nth][hand / stride % counts[nth].len()]
            }
        };
        if let Some(hand) =
            damages.iter().position(|&it| it != BARRED && it.abs() > i32::MAX.into())
        {
            let (text, most) = (gear.formula.to_string(), self.notation.amount(i32::MAX.into()));
            let held = in_words(gear, held_in(hand));
            let cause =
                format!("the formula {text:?} is out of range with {held}; keep it within ±{most}");
            return Err(Error::Invalid(cause));
        }
        let mut stride = 1;
        for (nth, counts) in counts.iter().enumerate() {
            let size = stride * counts.len();
            for (block, first) in damages.chunks(size).zip((0..).step_by(size)) {
                if let Some(at) =
                    block.iter().zip(&block[stride..]).position(|(less, more)| less < more)
                {
                    let less = (held_in(first + at)(nth), block[at]);
                    return Err(self.rises(
                        gear,
                        nth,
                        less,
                        (held_in(first + at + stride), block[at + stride]),
                    ));
                }
            }
            stride = size;
        }
        Ok(())
    }

    /// The damage for each hand, given the counts of each name. The first name changes fastest.
    fn of_every_hand(&self, gear: &Gear, counts: &[Vec<u64>]) -> Result<Vec<i64>, Error> {
        let hands = hands(counts);
        if hands > MAX_HANDS {
            return Err(too_many_hands(&gear.formula));
        }
        let (mut damages, mut places) = (Vec::with_capacity(hands), vec![0; counts.len()]);
        while damages.len() < hands {
            damages.push(self.round_up(gear.formula.value(|nth| counts[nth][places[nth]] as f64)));
            count_up(&mut places, counts);
        }
        Ok(damages)
    }

    /// How many keys of a name the walker can come to hold, in rising order.
    fn counts_allowed(&self, formula: &Formula, name: usize) -> Result<Vec<u64>, Error> {
        let text = &self.items.key_names[name];
        let spends = |item: &Item| matches!(*item, Item::Door(its, Lock { spends: true, .. }) if its == name);
        if self.items.all.iter().any(spends) {
            let cause =
                "a door spends this key, so it is no gear; name another, or let its doors keep it";
            return Err(formula.refuse_name(text, cause));
        }
        let mut alike = BTreeMap::new();
        self.keys_lying()
            .filter(|key| key.0 == name)
            .for_each(|key| *alike.entry(key.1).or_insert(0) += 1);
        let mut counts = vec![self.starting_keys_of(name)];
        for (count, mut left) in alike {
            // Bundles of 1, 2, 4 and so on make up every number of keys that are alike.
            let mut bundle = 1;
            while left > 0 {
                let more =
                    Vec::from_iter(counts.iter().map(|held| held + count * bundle.min(left)));
                counts.extend(more);
                counts.sort();
                counts.dedup();
                (left, bundle) = (left - bundle.min(left), 2 * bundle);
                if counts.len() > MAX_HANDS {
                    return Err(too_many_hands(formula));
                }
            }
        }
        if counts[counts.len() - 1] > u32::MAX.into() {
            return Err(
                formula.refuse_name(text, "this adds up to over 4294967295; give smaller counts")
            );
        }
        Ok(counts)
    }

    /// The error for a formula that is higher with more of its `nth` name than with `less`.
    fn rises(
        &self,
        gear: &Gear,
        nth: usize,
        less: (u64, i64),
        more: (impl Fn(usize) -> u64, i64),
    ) -> Error {
        let (name, (held, damage)) = (&gear.formula.names()[nth], more);
        let before = in_words(gear, |other| if other == nth { less.0 } else { held(other) });
        let after = match damage {
            BARRED => "no finite number".to_owned(),
            _ => self.notation.amount(damage).to_string(),
        };
        let cause = format!(
            "more gear hurts: the damage is {} with {before}, but {after} with {name} {}; \
             make it fall or stay as {name} rises, perhaps with max(0, …)",
            self.notation.amount(less.1),
            held(nth)
        );
        gear.formula.refuse_name(name, &cause)
    }
}

fn hands(counts: &[Vec<u64>]) -> usize {
    counts.iter().map(Vec::len).fold(1, usize::saturating_mul)
}

/// Goes on to the next hand. The first name changes fastest.
fn count_up(places: &mut [usize], counts: &[Vec<u64>]) {
    for (place, counts) in places.iter_mut().zip(counts) {
        *place = (*place + 1) % counts.len();
        if *place > 0 {
            break;
        }
    }
}

/// Such as `attack 10 and defence 12`. `held` is asked by the place among the formula's names.
fn in_words(gear: &Gear, held: impl Fn(usize) -> u64) -> String {
    let names = gear.formula.names().iter().enumerate();
    Vec::from_iter(names.map(|(nth, name)| format!("{name} {}", held(nth)))).join(" and ")
}

fn too_many_hands(formula: &Formula) -> Error {
    Error::TooLarge(format!(
        "the keys of the formula {:?} can be held in over {MAX_HANDS} ways, too many to check that \
         more never hurts; name fewer keys in it, or put fewer in the level",
        formula.to_string()
    ))
}
