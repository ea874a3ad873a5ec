//! The need from every room.

use super::pick;
use crate::{Error, Level, Options, Table};

/// For each room, the need if the walk started there. The level needs no start.
///
/// # Errors
/// If the level has no goal, has one-time rooms or doors, or memory runs out.
pub fn table(level: &Level, options: &Options) -> Result<Table, Error> {
    level.check_goals()?;
    level.check_cap()?;
    pick::table(level, options)
}
