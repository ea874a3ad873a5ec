//! The least starting health, and a route that proves it.

use super::pick;
use crate::{Answer, Error, Level, Options};

/// The least starting health with which some walk ends at a goal.
///
/// The answer is exact, except that a level with one-time rooms or doors may
/// end with proven bounds when time or memory runs out.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), if a textbook
/// [`Method`](crate::Method) is asked for more than the classic game or passes its bound, if a
/// search meets over 2^32 rooms, or if memory runs out.
pub fn solve(level: &Level, options: &Options) -> Result<Answer, Error> {
    level.check_complete()?;
    Ok(pick::need(level, options)?.written_in(&level.notation))
}

/// The need as [`solve`] finds it, and a route that arrives with it. Going right and down,
/// right comes first on a tie.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), a search meets over 2^32 rooms, or
/// memory runs out.
pub fn route(level: &Level, options: &Options) -> Result<Answer, Error> {
    level.check_complete()?;
    Ok(pick::answer(level, options, true)?.written_in(&level.notation))
}
