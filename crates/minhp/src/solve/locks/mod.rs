//! Keys and doors, with health left aside: whether a level can be won at all, and
//! whether the player can get stuck.
//!
//! The level is cut into [regions](regions) between keys, doors and one-way moves.
//! A state is a region and a [key state](key_states), and [`States`] follows only the moves
//! that cannot be taken back.

mod key_states;
mod regions;
mod states;
mod trap;
mod way;

pub(super) use key_states::{KeyStates, has, set};
pub use trap::{Stuck, Trap, TrapCause};

use super::clock::Deadline;
use crate::walk::plan::{Part, Plan};
use crate::{Error, Level, Options};
use regions::Regions;
use states::{Aim, States};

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
    let space = level.any_space()?;
    let regions = Regions::new(level, &space)?;
    let explore = |free_names| {
        States::explore(&regions, KeyStates::new(level, free_names), Aim::Goal, options, deadline)
    };
    let mut states = explore(0)?;
    if let Some(path) = states.path_to_goal()? {
        let way = way::along(level, &space, &mut states, &path)?;
        return Ok(Passage::Open(way.hops.into_iter().map(Part::Hop).collect()));
    } else if !states.is_complete() {
        return Ok(Passage::Unknown);
    }
    // Open the doors name by name. The name that lets the walker through is to blame.
    let (mut too_few, mut enough) = (0, level.items.key_names.len());
    while enough - too_few > 1 {
        let names = too_few.midpoint(enough);
        let states = explore(names)?;
        if states.is_complete() && !states.has_arrived() {
            too_few = names;
        } else {
            enough = names;
        }
    }
    Ok(Passage::Locked(level.items.key_names[too_few].clone()))
}

/// Searches for a walk that ends where no goal can be reached any more.
pub(crate) fn stuck(level: &Level, options: &Options) -> Result<Stuck, Error> {
    let space = level.any_space()?;
    let regions = Regions::new(level, &space)?;
    let mut states = States::explore(
        &regions,
        KeyStates::new(level, 0),
        Aim::Traps,
        options,
        Deadline::new(options),
    )?;
    let Some(path) = states.path_to_trap()? else {
        return Ok(if states.is_complete() { Stuck::Never } else { Stuck::Undecided });
    };
    let way = way::along(level, &space, &mut states, &path)?;
    Ok(Stuck::Possible(Trap::at_end_of(level, &space, way)))
}
