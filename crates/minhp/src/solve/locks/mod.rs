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

pub(super) use key_states::KeyStates;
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
        *if states.is_complete() && !states.has_arrived() { &mut too_few } else { &mut enough } =
            names;
    }
    Ok(Passage::Locked(level.items.key_names[too_few].clone()))
}

impl Level {
    /// Whether some walk ends where no goal can be reached any more, leaving health aside.
    ///
    /// Without doors, time is about linear in the rooms. With them the search ends at
    /// [`Options::time_limit`], or when its states take 256 MB.
    ///
    /// ```
    /// use minhp::{Grid, Level, Lock, Moves, Options, Pos, Rules, Stuck};
    ///
    /// // One key, and a door on either side of it.
    /// let (mut rules, mut lock) = (Rules::default(), Lock::default());
    /// (rules.moves, rules.start, lock.spends) = (Moves::Four, Some(Pos::new(0, 1)), true);
    /// let mut level = Level::new(Grid::new(vec![0; 4], 4)?, rules)?;
    /// level.add_key(Pos::new(0, 1), "red")?;
    /// level.add_door_over(&[Pos::new(0, 0)], "red", lock)?;
    /// level.add_door_over(&[Pos::new(0, 2)], "red", lock)?;
    ///
    /// let Stuck::Possible(trap) = level.stuck(&Options::default())? else { panic!() };
    /// assert_eq!(trap.route.to_string(), "L");
    /// assert_eq!(trap.to_string(), "opening the door at 0,0 spends the last red key");
    /// # Ok::<(), minhp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the level has over 2^32 rooms, or memory runs out.
    pub fn stuck(&self, options: &Options) -> Result<Stuck, Error> {
        let space = self.any_space()?;
        let regions = Regions::new(self, &space)?;
        let mut states = States::explore(
            &regions,
            KeyStates::new(self, 0),
            Aim::Traps,
            options,
            Deadline::new(options),
        )?;
        let Some(path) = states.path_to_trap()? else {
            return Ok(if states.is_complete() { Stuck::Never } else { Stuck::Undecided });
        };
        let way = way::along(self, &space, &mut states, &path)?;
        Ok(Stuck::Possible(Trap::at_end_of(self, &space, way)))
    }
}
