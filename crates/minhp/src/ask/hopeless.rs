//! Whether a walk that is under way can still arrive.

use rustc_hash::FxHashSet;

use crate::level::items::Item;
use crate::solve::spares::Wanted;
use crate::space::{Space, with_space};
use crate::{Error, Level, Lock, Move, Options, Outcome, Visit, Walk};

impl Level {
    /// Whether it is proven that no way on from the end of a walk arrives.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn is_hopeless(&self, walk: &Walk, options: &Options) -> Result<bool, Error> {
        let (last, room) = (walk.last(), self.grid.index(walk.last().pos));
        match (walk.outcome(), walk.path()) {
            (Outcome::Arrived, _) => Ok(false),
            (Outcome::Died, _) => Ok(true),
            _ if !self.has_items() => with_space!(self, space => {
                let was_walked_into = last.entered_by.is_some_and(|step| step != Move::Link);
                let node = space.twin(room).filter(|_| was_walked_into).unwrap_or(room);
                Ok(self.spares(space, Wanted::Table, options)?.after[node] > last.health - self.rules.floor)
            }),
            (_, None) => Ok(false),
            (_, Some(path)) => {
                let mut options = options.clone();
                options.settle = vec![last.health];
                Ok(self
                    .left_after(walk, path)?
                    .solve(&options)?
                    .at_least()
                    .is_none_or(|least| least > last.health))
            }
        }
    }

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
