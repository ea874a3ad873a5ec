//! What happens on a given route.

use crate::{Error, Level, Options, Route, Walk};

/// Walks a route from the start with this much health.
///
/// The walk ends on entering a goal, whatever moves are left. Time does not
/// grow with the laps of a loop. Health stops rising at `i64::MAX`.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), `health` is negative or above the cap,
/// or memory runs out.
pub fn replay(level: &Level, health: i64, route: &Route, options: &Options) -> Result<Walk, Error> {
    level.check_complete()?;
    level.check_health(health, i64::MAX)?;
    options.check_interrupt()?;
    level.walk_route(health, route)
}
