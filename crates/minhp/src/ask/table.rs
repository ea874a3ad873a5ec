//! The need from every room.

use super::pick::{self, Solver};
use crate::solve::spares::Wanted;
use crate::space::with_space;
use crate::{Error, Level, Options, Table};

/// For each room, the need if the walk started there. The level needs no start.
///
/// # Errors
/// If the level has no goal, has one-time rooms or doors, or memory runs out.
pub fn table(level: &Level, options: &Options) -> Result<Table, Error> {
    level.check_goals()?;
    level.check_cap()?;
    match pick::solver(level) {
        Solver::Sweep => Table::by_sweeping(level, options.first_moves),
        Solver::Spares => {
            let wanted = if options.first_moves { Wanted::FirstMoves } else { Wanted::Table };
            let spares = with_space!(level, space => pick::spares(level, space, wanted, options));
            Ok(Table::of(level, spares?))
        }
        Solver::Items => Err(Error::Unsupported(
            "`table` cannot serve a level with one-time rooms, doors or gear: the need from a room \
                 depends on what is used up by then, and each room would take a search of its \
                 own; solve the level with its start at the room you care about"
                .into(),
        )),
    }
}
