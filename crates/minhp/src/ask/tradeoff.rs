//! Starting health against health on arrival.

use super::pick::{self, Solver};
use crate::solve::forward;
use crate::space::Shape;
use crate::{Error, Level, Options, Tradeoff};

/// Every route worth taking when health on arrival counts too, by rising
/// starting health. Empty if the level is impossible.
///
/// # Errors
/// Unless the level is [complete](Level::check_complete) and its moves go right and down, with no
/// cap, waypoints, links, exits, pickups or doors; and when the rooms together would keep over 20 million
/// pairs.
pub fn tradeoff(level: &Level, options: &Options) -> Result<Vec<Tradeoff>, Error> {
    level.check_complete()?;
    options.check_interrupt()?;
    let obstacle = match (level.shape(), pick::solver(level)) {
        _ if !level.rules.via.is_empty() => "waypoints",
        (Shape::Reversible, _) => {
            "free movement, where a healing loop can make the end health endless"
        }
        (Shape::Any, _) => {
            "links, fences, one-way rooms, heights, or anything but one grid of square rooms"
        }
        _ if level.rules.cap.is_some() => {
            "a cap, under which a route's gain depends on the starting health"
        }
        (_, Solver::Sweep) => return forward::tradeoff(level),
        _ => "one-time pickups, doors or gear",
    };
    Err(Error::Unsupported(format!(
        "`tradeoff` cannot serve a level with {obstacle}; `route` gives the safest route"
    )))
}
