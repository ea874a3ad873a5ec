//! Whether some walk gets to each of some things.

use crate::solve::locks;
use crate::{Error, Level, Options, Pos};

/// What [`reachable`] found.
#[derive(Debug, Clone)]
pub struct Reachable {
    things: Vec<Option<bool>>,
    /// The level without its goals and waypoints.
    pub(super) level: Level,
    /// For each room, false if it is proven that no walk enters it.
    pub(super) may_enter: Vec<bool>,
}

impl Reachable {
    /// For each thing, whether some walk enters one of its rooms; `None` if time or memory ran out.
    pub fn things(&self) -> &[Option<bool>] {
        &self.things
    }

    /// False if it is proven that no walk enters a room.
    pub fn may_enter(&self, pos: Pos) -> bool {
        self.level.grid.contains(pos) && self.may_enter[self.level.grid.index(pos)]
    }

    /// The numbers of those rooms that the level has.
    pub(super) fn numbers(level: &Level, rooms: &[Pos]) -> Vec<usize> {
        let on_the_grid = rooms.iter().filter(|&&pos| level.grid.contains(pos));
        on_the_grid.map(|&pos| level.grid.index(pos)).collect()
    }
}

/// Whether each thing, given by its rooms, can be entered by some walk. Health is left aside as
/// [`stuck`](crate::stuck) leaves it. Goals do not end these walks, and the level needs none.
///
/// Without doors, time is about linear in the rooms. With them the search ends at
/// [`Options::time_limit`].
///
/// ```
/// use minhp::{Grid, Level, Options, Pos, Rules};
///
/// let mut level = Level::new(Grid::new(vec![0; 4], 4)?, Rules::default())?;
/// level.add_door(Pos::new(0, 2), "red")?;
///
/// let things = [vec![Pos::new(0, 1)], vec![Pos::new(0, 3)]];
/// let found = minhp::reachable(&level, &things, &Options::default())?;
/// assert_eq!(found.things(), [Some(true), Some(false)]);
/// # Ok::<(), minhp::Error>(())
/// ```
///
/// # Errors
/// If the level has no start, has over 2^32 rooms, or memory runs out.
pub fn reachable(
    level: &Level,
    things: &[Vec<Pos>],
    options: &Options,
) -> Result<Reachable, Error> {
    level.check_start()?;
    level.check_cap()?;
    of_copy(level.try_clone()?, things, options)
}

pub(super) fn of_copy(
    mut level: Level,
    things: &[Vec<Pos>],
    options: &Options,
) -> Result<Reachable, Error> {
    level.goals.clear();
    level.rules.via.clear();
    let things = Vec::from_iter(things.iter().map(|rooms| Reachable::numbers(&level, rooms)));
    let entered = locks::entered(&level, &things, options)?;
    let things = things.iter().map(|rooms| entered.any_of(rooms)).collect();
    Ok(Reachable { things, level, may_enter: entered.maybe })
}
