//! Whether the player can get stuck.

use crate::solve::locks;
use crate::{Error, Level, Options, Stuck};

/// Whether some walk ends where no goal can be reached any more. Health is left aside, except
/// that an entry which kills even at the cap cannot be made.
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
/// let Stuck::Possible(trap) = minhp::stuck(&level, &Options::default())? else { panic!() };
/// assert_eq!(trap.route.to_string(), "L");
/// assert_eq!(trap.to_string(), "opening the door at 0,0 spends the last red key");
/// # Ok::<(), minhp::Error>(())
/// ```
///
/// # Errors
/// If the level is not [complete](Level::check_complete), has over 2^32 rooms, or
/// memory runs out.
pub fn stuck(level: &Level, options: &Options) -> Result<Stuck, Error> {
    level.check_complete()?;
    let mut stuck = locks::stuck(level, options)?;
    if let Stuck::Possible(trap) = &mut stuck {
        trap.route.name_rooms_by(&level.notation.atlas);
    }
    Ok(stuck)
}
