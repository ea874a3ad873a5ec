//! The most health in each room of a level without items, from what a search forwards has found.

use super::labels::Labels;
use crate::level::rules::{NEVER, UNCAPPED};
use crate::space::Space;
use crate::{Error, Level, Place};

/// For each node, how far below some spare the walker is there at best.
pub(crate) struct Arrivals {
    pub(crate) below: Labels,
    pub(crate) highest: i64,
}

/// The error for a health that has no bound.
pub(crate) fn endless(place: Option<Place<'_>>) -> Error {
    let place = place.map_or(String::new(), |place| format!(" at {place}"));
    Error::Unsupported(format!(
        "a healing loop makes the health{place} endless; give a cap, or make those rooms act once"
    ))
}

/// For each room the most spare there. With a `way_back`, a node counts only if the walker has
/// as much there as that says.
pub(crate) fn most_spares(
    level: &Level,
    Arrivals { below: mut spares, highest }: Arrivals,
    way_back: Option<&Labels>,
) -> Result<Labels, Error> {
    let (space, rooms, mut first_endless) = (level.any_space()?, level.grid.cells.len(), None);
    spares.update(space.first_hub(), |node, below| {
        if !(0..NEVER).contains(&below) {
            return NEVER;
        } else if highest == UNCAPPED && below < UNCAPPED / 2 {
            first_endless.get_or_insert(space.room(node));
        }
        let spare = highest - below;
        if way_back.is_none_or(|needed| needed.get(node) <= spare) { spare } else { NEVER }
    });
    if let Some(room) = first_endless {
        return Err(endless(Some(level.notation.place(level.grid.pos(room)))));
    }
    if let Labels::Array(spares) = &mut spares {
        for (node, forced) in (rooms..).zip(spares.split_off(rooms)) {
            let spare = &mut spares[space.room(node)];
            *spare = more_of(*spare, forced);
        }
    }
    Ok(spares)
}

/// The higher of two spares, of which [`NEVER`] is none.
pub(crate) fn more_of(one: i64, other: i64) -> i64 {
    if one == NEVER || other == NEVER { one.min(other) } else { one.max(other) }
}
