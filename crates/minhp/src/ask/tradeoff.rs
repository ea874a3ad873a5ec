//! Starting health against health on arrival.

use super::pick;
use crate::{Error, Level, Options, Tradeoff};

/// Every route worth taking when health on arrival counts too, by rising
/// starting health. Empty if the level is impossible.
///
/// # Errors
/// Unless the level is [complete](Level::check_complete) and its moves go right and down, with no
/// cap, links, exits, pickups or doors; and when the rooms together would keep over 20 million
/// pairs.
pub fn tradeoff(level: &Level, options: &Options) -> Result<Vec<Tradeoff>, Error> {
    level.check_complete()?;
    options.check_interrupt()?;
    pick::tradeoff(level)
}
