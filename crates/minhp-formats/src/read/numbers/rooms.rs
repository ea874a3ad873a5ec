//! Cells as they are collected.

use minhp::{Grid, Pos};

use crate::error::{Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::{Cell, Numbers};
use crate::source::reserve;

pub(super) const WALL: i32 = i32::MIN;
const MAX_COLS: usize = 100_000_000;

/// Something that may have been meant otherwise than it is read.
#[derive(Debug, Clone, Copy)]
pub(super) enum Doubt {
    EmptyCells,
    Comment,
    Blocks,
    Total,
}

impl Doubt {
    fn warning(self, text: &str) -> String {
        match self {
            Self::EmptyCells => "a row of empty cells is passed over; write X for a wall".into(),
            Self::Comment => format!("`#` starts a comment in {}; write X for a wall", quoted(text)),
            Self::Blocks => "a blank row is passed over, so the blocks above and below it are joined; delete it, or save each block by itself".into(),
            Self::Total => format!("the row {} is read as rooms; delete it if it only adds up the others", quoted(text)),
        }
    }
}

/// What is to be warned of.
#[derive(Debug, Default)]
pub(crate) struct Doubts {
    /// The cells of `null`, `None` or NaN.
    missing: usize,
    /// The first warning of each kind of [`Doubt`].
    others: [Option<String>; 4],
}

impl Doubts {
    pub(super) fn take_from(&mut self, other: &mut Self) {
        self.missing += std::mem::take(&mut other.missing);
        for (own, other) in self.others.iter_mut().zip(&mut other.others) {
            *own = own.take().or(other.take());
        }
    }

    pub(super) fn warn(&self, job: &mut Job<'_>) {
        // Cells without data are usual among heights.
        if self.missing > 0 && !matches!(job.numbers, Numbers::Heights) {
            let verb = if self.missing == 1 { "is read as a wall" } else { "are read as walls" };
            job.warn(format!("{} of null, None or NaN {verb}", counted(self.missing, "cell")));
        }
        for warning in self.others.iter().flatten() {
            job.warn(warning);
        }
    }
}

/// Cells in reading order. They take 32 bits each for as long as they can.
#[derive(Debug, Default)]
pub(super) struct Rooms {
    /// The first cells, up to the last [`Cell::Height`]. A wall is NaN.
    heights: Vec<f64>,
    /// The others.
    pub(super) values: Vec<i32>,
    /// Once this is set, a [`WALL`] in `values` is a wall unless `lowest` lists it.
    pub(super) has_walls: bool,
    /// The `values` that really are `i32::MIN`, in order.
    pub(super) lowest: Vec<usize>,
    pub(super) doubts: Doubts,
}

impl Rooms {
    pub(super) fn len(&self) -> usize {
        self.heights.len() + self.values.len()
    }

    #[inline]
    pub(super) fn push(&mut self, cell: Cell) -> Result<(), Fault> {
        let value = match cell {
            Cell::Height(height) => return self.push_heights(&[height]),
            Cell::Value(value) => value,
            Cell::Wall | Cell::Missing => WALL,
        };
        if cell == Cell::Value(WALL) {
            self.lowest.push(self.values.len());
        }
        self.has_walls |= !matches!(cell, Cell::Value(_));
        self.doubts.missing += usize::from(cell == Cell::Missing);
        self.values.push(value);
        Ok(())
    }

    /// Turns all values so far into heights, and adds some more.
    fn push_heights(&mut self, more: &[f64]) -> Result<(), Fault> {
        reserve(&mut self.heights, self.values.len() + more.len())?;
        let (first, has_walls) = (self.heights.len(), self.has_walls);
        let height = |value| if value == WALL && has_walls { f64::NAN } else { f64::from(value) };
        self.heights.extend(self.values.drain(..).map(height));
        for room in self.lowest.drain(..) {
            self.heights[first + room] = WALL.into();
        }
        self.heights.extend_from_slice(more);
        Ok(())
    }

    pub(super) fn doubt(&mut self, doubt: Doubt, text: impl FnOnce() -> String) {
        self.doubts.others[doubt as usize].get_or_insert_with(|| doubt.warning(&text()));
    }

    pub(super) fn clear(&mut self) {
        self.heights.clear();
        self.values.clear();
        self.lowest.clear();
        self.has_walls = false;
        self.doubts = Doubts::default();
    }

    pub(super) fn append(&mut self, other: &mut Self) -> Result<(), Fault> {
        self.doubts.take_from(&mut other.doubts);
        if !other.heights.is_empty() {
            self.push_heights(&other.heights)?;
        }
        reserve(&mut self.values, other.values.len())?;
        self.lowest.extend(other.lowest.iter().map(|room| room + self.values.len()));
        self.values.extend_from_slice(&other.values);
        self.has_walls |= other.has_walls;
        Ok(())
    }

    /// Takes the cells from `first` on, in rows of `cols`.
    pub(super) fn split_off(&mut self, first: usize, cols: usize) -> Result<Cells, Fault> {
        fn tail<T>(all: &mut Vec<T>, first: usize) -> Vec<T> {
            if first == 0 { std::mem::take(all) } else { all.split_off(first) }
        }
        let mut rooms = Self { has_walls: self.has_walls, ..Self::default() };
        if self.heights.is_empty() {
            rooms.values = tail(&mut self.values, first);
            let lowest = self.lowest.split_off(self.lowest.partition_point(|&room| room < first));
            rooms.lowest = lowest.into_iter().map(|room| room - first).collect();
        } else {
            self.push_heights(&[])?;
            rooms.heights = tail(&mut self.heights, first);
        }
        Ok(Cells { rooms, cols })
    }
}

/// The cells of one grid.
pub(crate) struct Cells {
    rooms: Rooms,
    pub(crate) cols: usize,
}

impl Cells {
    pub(super) fn rows(&self) -> usize {
        self.rooms.len() / self.cols
    }

    /// For cells that were read as values.
    pub(crate) fn into_grid(self) -> Result<Grid, Fault> {
        let Self { rooms: Rooms { values, has_walls, lowest, .. }, cols } = self;
        if !has_walls {
            return Ok(Grid::new(values, cols)?);
        }
        let mut grid = Grid::with_walls(values, cols)?;
        for room in lowest {
            grid.set(Pos::new(room / cols, room % cols), Some(WALL));
        }
        Ok(grid)
    }

    /// A wall is NaN.
    pub(crate) fn into_heights(mut self) -> Result<Vec<f64>, Fault> {
        self.rooms.push_heights(&[])?;
        Ok(self.rooms.heights)
    }
}

pub(super) fn check_cols(cols: usize) -> Result<(), Fault> {
    if cols <= MAX_COLS {
        return Ok(());
    }
    Err(fault(format!("a row has {cols} rooms, and the limit is {MAX_COLS}"), "transpose the grid"))
}

pub(super) fn no_rooms() -> Fault {
    fault("the grid is empty", "give at least one room, as in [[-2,-3],[-5,1]] or lines of -2,-3")
}

pub(super) fn ragged(found: usize, cols: usize) -> Fault {
    let cause = format!("this row has {} where other rows have {cols}", counted(found, "room"));
    fault(cause, "give every row the same number of rooms; X is a wall")
}
