//! Keys and doors, with health left aside: whether a level can be won at all, which
//! rooms can be entered, and whether the player can get stuck.
//!
//! The level is cut into [regions](regions) between keys, doors and one-way moves.
//! A state is a region and a [key state](key_states), and [`States`] follows only the moves
//! that cannot be taken back.

mod by_rooms;
mod entered;
mod homeward;
mod key_states;
mod passable;
mod regions;
mod states;
mod trap;
mod way;

pub(crate) use entered::entered;
pub(super) use key_states::KeyStates;
pub use trap::{Stuck, Trap, TrapCause};

use super::clock::Deadline;
use crate::walk::plan::{Part, Plan};
use crate::{Error, Level, Options};
use passable::Passable;
use regions::Regions;
use states::{Aim, States};

const FEW_DOORS: usize = if cfg!(test) { 0 } else { 12 };
const MOST_NAMES_ALONE: usize = 8;

pub(super) enum Passage {
    /// A plan that arrives, given health enough.
    Open(Plan),
    /// The name of a key that is lacking.
    Locked(String),
    Unknown,
}

/// Whether the keys suffice, in a level that could be won without its doors.
pub(super) fn passage(
    level: &Level,
    options: &Options,
    deadline: Deadline,
) -> Result<Passage, Error> {
    let moves = Passable::all(level)?;
    let regions = Regions::new(level, &moves)?;
    let explore = |is_open: &dyn Fn(usize) -> bool| {
        States::explore(
            &regions,
            KeyStates::with_open(level, is_open),
            Aim::Goal,
            options,
            deadline,
        )
    };
    let is_locked = |is_open: &dyn Fn(usize) -> bool| {
        explore(is_open).map(|states| states.is_complete() && !states.has_arrived())
    };
    // The ways to spend many keys are too many to try. Often one name alone falls short.
    let scarce = key_states::names_that_run_out(level);
    if scarce.len() > 1 && scarce.iter().map(|name| name.0).sum::<usize>() > FEW_DOORS {
        for &(_, counted) in scarce.iter().take(MOST_NAMES_ALONE) {
            let is_open = |name| name != counted && scarce.iter().any(|it| it.1 == name);
            if is_locked(&is_open)? {
                return blame(level, |first| is_locked(&|name| name < first || is_open(name)));
            }
        }
    }
    let mut states = explore(&|_| false)?;
    if let Some(path) = states.path_to_goal()? {
        let way = way::along(level, &moves, &mut states, &path)?;
        Ok(Passage::Open(way.hops.into_iter().map(Part::Hop).collect()))
    } else if states.is_complete() {
        blame(level, |first| is_locked(&|name| name < first))
    } else {
        Ok(Passage::Unknown)
    }
}

/// Opens the doors name by name. The name that lets the walker through is to blame. `is_locked` is
/// told how many names are open.
fn blame(
    level: &Level,
    is_locked: impl Fn(usize) -> Result<bool, Error>,
) -> Result<Passage, Error> {
    let (mut too_few, mut enough) = (0, level.items.key_names.len());
    while enough - too_few > 1 {
        let names = too_few.midpoint(enough);
        if is_locked(names)? { too_few = names } else { enough = names }
    }
    Ok(Passage::Locked(level.items.key_names[too_few].clone()))
}

/// Searches for a walk that ends where no goal can be reached any more.
pub(crate) fn stuck(level: &Level, options: &Options) -> Result<Stuck, Error> {
    let moves = Passable::survivable(level)?;
    if moves.is_in_doubt || moves.first_hop(level).is_none() {
        return by_rooms::stuck(level, &moves, options);
    }
    let regions = Regions::new(level, &moves)?;
    let deadline = Deadline::new(options);
    if regions.has_doors && homeward::is_never_stuck(level, &regions, options, deadline)? {
        return Ok(Stuck::Never);
    }
    let mut states =
        States::explore(&regions, KeyStates::new(level), Aim::Traps, options, deadline)?;
    let Some(path) = states.path_to_trap()? else {
        return Ok(if states.is_complete() { Stuck::Never } else { Stuck::Undecided });
    };
    let way = way::along(level, &moves, &mut states, &path)?;
    Ok(Stuck::Possible(Trap::at_end_of(level, &moves.space, way)))
}
