//! Whether a walk that is under way can still arrive.

use super::{need, pick};
use crate::level::gear::Hurt;
use crate::level::items::Item;
use crate::space::Space;
use crate::walk::enter::{Inventory, enter, shut_doors};
use crate::walk::inventory::FullInventory;
use crate::{Error, Level, Lock, Move, Options, Outcome, Pos, Visit, Walk};

/// Whether it is proven that no way on from the end of a walk arrives.
///
/// # Errors
/// As for [`solve`](crate::solve).
pub fn is_hopeless(level: &Level, walk: &Walk, options: &Options) -> Result<bool, Error> {
    Ok(can_still_arrive(level, walk, options)? == Some(false))
}

/// Whether some way on from the end of a walk arrives; `None` if that is not settled. This is for the
/// playground, and may change.
#[doc(hidden)]
pub fn can_still_arrive(
    level: &Level,
    walk: &Walk,
    options: &Options,
) -> Result<Option<bool>, Error> {
    level.check_complete()?;
    let (last, passed) = (walk.last(), walk.waypoints().len().min(level.rules.via.len()));
    match walk.outcome() {
        Outcome::Arrived => return Ok(Some(true)),
        Outcome::Died => return Ok(Some(false)),
        Outcome::Blocked | Outcome::StoppedShort => {}
    }
    if !level.has_items() {
        let (space, mut node) = (level.any_space()?, level.grid.index(last.pos));
        if last.entered_by.is_some_and(|step| step != Move::Link) {
            node = space.forced_node(node).unwrap_or(node);
        }
        let needed = pick::needed_onwards(level, options)?.get(space.join(passed, node));
        return Ok(Some(needed <= last.health - level.rules.floor));
    }
    let Some(path) = walk.path() else { return Ok(None) };
    let mut options = options.clone();
    options.settle = vec![last.health];
    let mut rest = level.left_after(path, last.pos)?;
    rest.rules.via.drain(..passed);
    let answer = need::need(&rest, &options)?;
    let is_enough = answer.need().is_some_and(|need| need <= last.health);
    let is_too_little = answer.at_least().is_none_or(|least| least > last.health);
    Ok((is_enough || is_too_little).then_some(is_enough))
}

/// A door that takes no key. It still has its corners.
fn open_door(name: usize) -> Item {
    Item::Door(name, Lock { count: 0, spends: false })
}

impl Level {
    /// The level that starts at the end of a path, without what that has used up.
    fn left_after(&self, path: &[Visit], end: Pos) -> Result<Self, Error> {
        let (mut level, mut inventory) = (self.try_clone()?, FullInventory::new(self));
        for visit in path {
            let room = self.grid.index(visit.pos);
            if enter(self, room, 0, &mut inventory).is_err() {
                return Err(Error::Invalid("the walk is not of this level; replay it here".into()));
            }
            level.grid.set(visit.pos, Some(self.split(room).0));
        }
        for (number, item) in level.items.all.iter_mut().enumerate() {
            match *item {
                _ if !inventory.is_used(number) => {}
                Item::Door(name, lock) if lock.spends => *item = open_door(name),
                Item::Door(..) | Item::Hurt(Hurt { is_once: false, .. }) => {}
                Item::Pickup(_) | Item::Key(..) | Item::Hurt(_) => *item = Item::Pickup(0),
            }
        }
        for (number, name) in self.items.key_names.iter().enumerate() {
            let held = inventory.held(number).try_into().unwrap_or(u32::MAX);
            level.rules.keys.insert(name.clone(), held);
        }
        // The walker is in its room already, and a door there may have shut behind it.
        let room = self.grid.index(end);
        for door in shut_doors(self, room, &inventory) {
            level.items.all[door.item] = open_door(door.name);
        }
        level.add_pickup(&[end], self.split(room).0.saturating_neg())?;
        for (_, hurt) in self.hurts(room).filter(|hurt| !hurt.1.is_once) {
            level.add_pickup(&[end], inventory.damage(self, hurt.formula) as i32)?;
        }
        level.set_start(end)?;
        Ok(level)
    }
}
