//! Whether a walk that is under way can still arrive.

use rustc_hash::FxHashSet;

use super::pick;
use crate::level::items::Item;
use crate::space::Space;
use crate::{Error, Level, Lock, Move, Options, Outcome, Visit, Walk};

/// Whether it is proven that no way on from the end of a walk arrives.
///
/// # Errors
/// As for [`solve`](crate::solve).
pub fn is_hopeless(level: &Level, walk: &Walk, options: &Options) -> Result<bool, Error> {
    level.check_complete()?;
    let last = walk.last();
    match walk.outcome() {
        Outcome::Arrived => return Ok(false),
        Outcome::Died => return Ok(true),
        Outcome::Blocked | Outcome::StoppedShort => {}
    }
    if !level.has_items() {
        let mut node = level.grid.index(last.pos);
        if last.entered_by.is_some_and(|step| step != Move::Link) {
            node = level.any_space()?.forced_node(node).unwrap_or(node);
        }
        return Ok(pick::needed_onwards(level, options)?[node] > last.health - level.rules.floor);
    }
    let Some(path) = walk.path() else { return Ok(false) };
    let mut options = options.clone();
    options.settle = vec![last.health];
    let answer = pick::need(&level.left_after(walk, path)?, &options)?;
    Ok(answer.at_least().is_none_or(|least| least > last.health))
}

impl Level {
    /// The level that starts where a walk ends, without what that has used up.
    fn left_after(&self, walk: &Walk, path: &[Visit]) -> Result<Self, Error> {
        let (mut level, end) = (self.try_clone()?, walk.last().pos);
        let rooms = || path.iter().map(|visit| self.grid.index(visit.pos));
        let used: FxHashSet<usize> =
            rooms().flat_map(|room| self.items.in_room(room)).map(|item| item.0).collect();
        for &number in &used {
            level.items.all[number] = match self.items.all[number] {
                // It still has its corners.
                Item::Door(name, lock) if lock.spends => {
                    Item::Door(name, Lock { count: 0, spends: false })
                }
                door @ Item::Door(..) => door,
                _ => Item::Pickup(0),
            };
        }
        rooms().for_each(|room| level.grid.set(self.grid.pos(room), Some(self.split(room).0)));
        level
            .rules
            .keys
            .extend(walk.keys().iter().map(|event| (event.key.clone(), event.held as u32)));
        (level.rules.start, level.start) = (Some(end), end);
        // The walker is in its room already, and a door there may have shut behind it.
        let here =
            self.items.in_room(self.grid.index(end)).filter_map(|(number, item)| match item {
                Item::Door(name, lock)
                    if !lock.spends && level.starting_keys()[name] < lock.count.into() =>
                {
                    Some((number, name))
                }
                _ => None,
            });
        for (number, name) in Vec::from_iter(here) {
            level.items.all[number] = Item::Door(name, Lock { count: 0, spends: false });
        }
        level.add_pickup(&[end], self.split(self.grid.index(end)).0.saturating_neg())?;
        Ok(level)
    }
}
