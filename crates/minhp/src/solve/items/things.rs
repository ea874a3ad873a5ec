//! One numbering for everything that acts once: keys, then pickups, then the
//! grid's own one-time values.

use crate::{Level, Move};

/// The pickups and the one-time value of a room, as (number, value).
pub(super) fn in_room(level: &Level, room: usize) -> impl Iterator<Item = (usize, i64)> {
    let first = level.key_names.len();
    let pickups = level.items(room).pickups.iter();
    let pickups = pickups.map(move |&pickup| (first + pickup, level.pickups[pickup].into()));
    let own = (first + level.pickups.len() + room, level.split(room).1.into());
    pickups.chain([own]).filter(|&(_, value)| value != 0)
}

/// Whether a room holds a potion or a key.
pub(super) fn has_prize(level: &Level, room: usize) -> bool {
    !level.items(room).keys.is_empty() || in_room(level, room).any(|(_, value)| value > 0)
}

/// The monsters that a plan meets, in order.
pub(super) fn monsters_on(level: &Level, plan: &[Move]) -> Vec<usize> {
    let onward = plan.iter().scan(level.start, |pos, step| {
        *pos = step.apply(*pos)?;
        Some(*pos)
    });
    let rooms = std::iter::once(level.start).chain(onward);
    let things = rooms.flat_map(|pos| in_room(level, level.grid.index(pos)));
    things.filter(|&(_, value)| value < 0).map(|(monster, _)| monster).collect()
}
