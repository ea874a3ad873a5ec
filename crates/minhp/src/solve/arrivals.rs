//! The most health in each room of a level without items, by a search forwards.

use super::rounds;
use crate::level::rules::{NEVER, UNCAPPED};
use crate::space::{Space, with_space};
use crate::{Error, Level, Options, Place, memory};

/// The error for a health that has no bound.
pub(crate) fn endless(place: Option<Place<'_>>) -> Error {
    let place = place.map_or(String::new(), |place| format!(" at {place}"));
    Error::Unsupported(format!(
        "a healing loop makes the health{place} endless; give a cap, or make those rooms act once"
    ))
}

/// For each room the most health there, or -1. Unless `way_back` is empty, a node counts only
/// if the walker has as much there as it says.
pub(crate) fn most_healths(
    level: &Level,
    health: i64,
    way_back: &[i64],
    options: &Options,
) -> Result<Vec<i64>, Error> {
    let (headroom, floor) = (level.rules.headroom(), level.rules.floor);
    let below_cap = with_space!(level, space => rounds::forwards(level, space, health - floor, false, options)?);
    let space = level.any_space()?;
    let mut healths = memory::filled(-1, level.grid.cells.len())?;
    for (node, below) in below_cap.into_iter().enumerate().take(space.first_hub()) {
        if !(0..NEVER).contains(&below) {
            continue;
        }
        let room = space.room(node);
        if headroom == UNCAPPED && below < UNCAPPED / 2 {
            return Err(endless(Some(level.notation.place(level.grid.pos(room)))));
        }
        let spare = headroom - below.min(headroom + 1);
        if way_back.get(node).is_none_or(|&needed| needed <= spare) {
            healths[room] = healths[room].max(spare + floor);
        }
    }
    Ok(healths)
}
