//! Cells as they are collected.

use minhp::{Grid, Pos};

use super::cell::Cell;
use crate::error::{Fault, counted, fault};
use crate::reader::Job;
use crate::source::reserve;

pub(super) const WALL: i32 = i32::MIN;

#[derive(Debug, Default)]
pub(super) struct Rooms {
    pub(super) values: Vec<i32>,
    /// Once this is set, a [`WALL`] in `values` is a wall unless `lowest` lists it.
    pub(super) has_walls: bool,
    /// The rooms whose value really is `i32::MIN`, in order.
    pub(super) lowest: Vec<usize>,
    pub(super) missing: usize,
}

impl Rooms {
    #[inline]
    pub(super) fn push(&mut self, cell: Cell) {
        if cell == Cell::Value(WALL) {
            self.lowest.push(self.values.len());
        }
        self.has_walls |= !matches!(cell, Cell::Value(_));
        self.missing += usize::from(cell == Cell::Missing);
        self.values.push(if let Cell::Value(value) = cell { value } else { WALL });
    }

    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.lowest.clear();
        (self.has_walls, self.missing) = (false, 0);
    }

    pub(super) fn append(&mut self, other: &Self) -> Result<(), Fault> {
        reserve(&mut self.values, other.values.len())?;
        self.lowest.extend(other.lowest.iter().map(|room| room + self.values.len()));
        self.values.extend_from_slice(&other.values);
        self.has_walls |= other.has_walls;
        self.missing += other.missing;
        Ok(())
    }

    /// Takes the rooms from `first` on as a grid.
    pub(super) fn split_off(&mut self, first: usize, cols: usize) -> Result<Grid, Fault> {
        let values = if first == 0 {
            std::mem::take(&mut self.values)
        } else {
            self.values.split_off(first)
        };
        let lowest = self.lowest.split_off(self.lowest.partition_point(|&room| room < first));
        if !self.has_walls {
            return Ok(Grid::new(values, cols)?);
        }
        let mut grid = Grid::with_walls(values, cols)?;
        for room in lowest {
            grid.set(Pos::new((room - first) / cols, (room - first) % cols), Some(WALL));
        }
        Ok(grid)
    }
}

pub(super) fn warn_of_missing(job: &mut Job<'_>, missing: usize) {
    if missing > 0 {
        let verb = if missing == 1 { "is read as a wall" } else { "are read as walls" };
        job.warn(format!("{} of null, None or NaN {verb}", counted(missing, "cell")));
    }
}

pub(super) fn no_rooms() -> Fault {
    fault("the grid is empty", "give at least one room, as in [[-2,-3],[-5,1]] or lines of -2,-3")
}

pub(super) fn ragged(found: usize, cols: usize) -> Fault {
    let cause = format!("this row has {} where other rows have {cols}", counted(found, "room"));
    fault(cause, "give every row the same number of rooms; X is a wall")
}
