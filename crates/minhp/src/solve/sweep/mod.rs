//! Right and down: one sweep from the goals backwards.
//!
//! The spare it takes to enter a room follows from the spares of the rooms to
//! its right and below it. A [`Tile`](tile::Tile) turns the spares along its
//! bottom and right edges into those along its top and left edges. Memory,
//! threads, streams and routes differ only in how they lay tiles.

mod band;
mod cell;
mod gather;
mod kernel;
mod lanes;
mod scalar;
mod stream;
#[cfg(test)]
mod tests;
mod thin;
mod tile;
mod turns;
mod vector;
mod whole;

pub use cell::Cell;
pub(super) use gather::{Blocks, GROUP, Gather};
pub use stream::Sweep;

use crate::level::grid::{Walls, count_rows};
use crate::{Answer, Error, Level, Options, Pos, Rules};
use band::Course;
use tile::Block;

/// The need of the classic Dungeon Game: from the top left to the bottom right,
/// moving right or down, with health never below 1.
///
/// `cells` holds the rooms row by row, `cols` to a row. The result is exact for
/// all `i32` values. Time is linear in the rooms, and memory is a row or less.
/// Large grids use all cores; [`min_health_with`] bounds that.
///
/// ```
/// assert_eq!(minhp::min_health(&[-2i8, -3, 3, -5, -10, 1], 3)?, 6);
/// assert_eq!(minhp::min_health(&[i32::MIN; 2], 1)?, (1 << 32) + 1);
/// # Ok::<(), minhp::Error>(())
/// ```
///
/// # Errors
/// If there are no cells, they do not fill rows, or an `i64` does not fit an `i32`.
pub fn min_health<T: Cell>(cells: &[T], cols: usize) -> Result<i64, Error> {
    min_health_with(cells, cols, &Options::default())
}

/// [`min_health`] on at most [`Options::threads`] threads.
///
/// # Errors
/// As for [`min_health`].
pub fn min_health_with<T: Cell>(cells: &[T], cols: usize, options: &Options) -> Result<i64, Error> {
    T::min_health(cells, cols, options)
}

fn classic<T: Cell>(cells: &[T], cols: usize, options: &Options) -> Result<i64, Error> {
    let rows = count_rows(cells.len(), cols)?;
    if let Some(spare) = thin::spare(cells, rows, cols) {
        return check_range(cells, cols).map(|()| spare + 1);
    }
    let (rules, goals) = (Rules::default(), vec![Pos::new(rows - 1, cols - 1)]);
    let course = Course::new(&rules, Pos::default(), goals, false);
    course.check_memory(rows)?;
    let block = Block { cells, cols, first_row: 0, walls: &Walls::NONE };
    let swept = whole::sweep(&block, &course, options);
    if swept.out_of_range {
        check_range(cells, cols)?;
    }
    Ok(swept.spare + rules.floor)
}

/// Refuses the first cell that is no `i32`.
fn check_range<T: Cell>(cells: &[T], cols: usize) -> Result<(), Error> {
    if !T::IS_WIDE {
        return Ok(());
    }
    let mut wide = cells.iter().map(|&cell| cell.into()).enumerate();
    match wide.find(|&(_, value)| i32::try_from(value).is_err()) {
        Some((index, value)) => {
            Err(Error::OutOfRange { pos: Pos::new(index / cols, index % cols), value })
        }
        None => Ok(()),
    }
}

/// Solves a right-down level that has no items. `None` if it is impossible.
pub(crate) fn solve(
    level: &Level,
    options: &Options,
    with_route: bool,
) -> Result<Option<Answer>, Error> {
    let course = Course::new(&level.rules, level.start, level.goals.clone(), with_route);
    course.check_memory(level.grid.rows())?;
    let swept = whole::sweep(&Block::of(&level.grid, 0), &course, options);
    course.answer(&level.rules, &swept)
}
