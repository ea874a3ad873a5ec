//! A rectangle of rooms.

use std::fmt;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;

use crate::level::frame::Frame;
use crate::{Error, memory};

/// Where a room is, counted from 0 at the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Pos {
    /// The row, growing downwards.
    pub row: usize,
    /// The column, growing to the right.
    pub col: usize,
}

impl Pos {
    /// The room in row `row` and column `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// What a wall is stored as, so that the vector kernel reads one array only.
pub(crate) const WALL: i32 = i32::MIN;

/// Says which cells that hold [`WALL`] are walls.
#[derive(Debug, Clone, Default)]
pub(crate) struct Walls {
    /// False while the grid has never had a wall.
    pub(crate) any: bool,
    /// A bit for each room whose value really is `i32::MIN`; empty if none is.
    spared: FixedBitSet,
}

impl Walls {
    pub(crate) const NONE: Self = Self { any: false, spared: FixedBitSet::new() };

    #[inline]
    pub(crate) fn holds(&self, index: usize, cell: i64) -> bool {
        self.any && cell == i64::from(WALL) && !self.spared.contains(index)
    }

    /// Whether a cell alone tells a wall from a room.
    pub(crate) fn are_plain(&self) -> bool {
        self.spared.is_empty()
    }

    fn spare(&mut self, index: usize, spared: bool) {
        if spared {
            self.spared.grow_and_insert(index);
        } else if self.spared.contains(index) {
            self.spared.remove(index);
        }
    }
}

/// A rectangle of rooms, each a wall or an `i32` value. Takes four bytes a room.
#[derive(Debug, Clone)]
pub struct Grid {
    /// Copies share them until one is changed, so that other rules on a large level cost little.
    pub(crate) cells: Arc<Vec<i32>>,
    pub(crate) walls: Walls,
    pub(crate) frame: Frame,
    /// Once it was asked for.
    best_value: OnceLock<i32>,
    /// Whether it is known that every room is 0 or a wall.
    pub(crate) is_blank: bool,
}

/// The number of rows that `cells` cells make.
pub(crate) fn count_rows(cells: usize, cols: usize) -> Result<usize, Error> {
    match (cells, cells.checked_rem(cols)) {
        (0, _) => Err(Error::Empty),
        (_, Some(0)) => Ok(cells / cols),
        _ => Err(Error::Ragged { cells, cols }),
    }
}

impl Grid {
    /// A grid without walls, from its values row by row.
    ///
    /// # Errors
    /// If there are no values, or they do not fill rows of `cols`.
    pub fn new(values: Vec<i32>, cols: usize) -> Result<Self, Error> {
        let rows = count_rows(values.len(), cols)?;
        Ok(Self { walls: Walls::NONE, ..Self::framed(values, Frame::whole(rows, cols)) })
    }

    /// A grid in which every `i32::MIN` stands for a wall. Takes constant time.
    /// [`set`](Self::set) can still give a room that value.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_walls(values: Vec<i32>, cols: usize) -> Result<Self, Error> {
        let mut grid = Self::new(values, cols)?;
        grid.walls.any = true;
        Ok(grid)
    }

    /// The rooms of a frame, in which every `i32::MIN` stands for a wall.
    pub(crate) fn framed(cells: Vec<i32>, frame: Frame) -> Self {
        Self {
            cells: Arc::new(cells),
            walls: Walls { any: true, ..Walls::NONE },
            frame,
            best_value: OnceLock::new(),
            is_blank: false,
        }
    }

    /// The same rooms, with the padding between joined maps stored as walls.
    pub(crate) fn padded(&self) -> Result<Self, Error> {
        let cells = memory::filled(WALL, self.rows().saturating_mul(self.cols()))?;
        let mut whole = Self::with_walls(cells, self.cols())?;
        for pos in self.rooms() {
            whole.set(pos, self.get(pos));
        }
        Ok(whole)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.frame.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.frame.cols
    }

    /// A room's value; `None` for a wall or a place off the grid.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<i32> {
        self.value(self.frame.find(pos)?)
    }

    /// Gives a room a value, or with `None` makes it a wall.
    ///
    /// # Panics
    /// If `pos` is off the grid.
    pub fn set(&mut self, pos: Pos, value: Option<i32>) {
        if !self.contains(pos) {
            assert!(pos.row < self.rows() && pos.col < self.cols(), "{pos} is off the grid");
            *self = self.padded().expect("there is memory for the grid");
        }
        if value.is_none() && !self.walls.any {
            self.walls.any = true;
            for (index, _) in self.cells.iter().enumerate().filter(|(_, cell)| **cell == WALL) {
                self.walls.spare(index, true);
            }
        }
        let index = self.index(pos);
        (self.best_value, self.is_blank) = (OnceLock::new(), false);
        Arc::make_mut(&mut self.cells)[index] = value.unwrap_or(WALL);
        self.walls.spare(index, self.walls.any && value == Some(WALL));
    }

    /// Its rooms and walls, in reading order. Padding around joined maps may be left out.
    pub fn rooms(&self) -> impl Iterator<Item = Pos> + use<> {
        self.frame.rooms()
    }

    /// Gives the memory back: the values row by row, `i32::MIN` for a wall.
    pub fn into_values(self) -> Vec<i32> {
        self.frame.padded(Arc::unwrap_or_clone(self.cells), WALL)
    }

    /// Says that every room is 0 or a wall, which saves looking at them all.
    pub(crate) fn known_to_be_blank(self) -> Self {
        Self { best_value: 0.into(), is_blank: true, ..self }
    }

    /// The highest value of a room.
    pub(crate) fn best_value(&self) -> i32 {
        *self.best_value.get_or_init(|| self.cells.iter().copied().fold(WALL, i32::max))
    }

    #[inline]
    pub(crate) fn value(&self, index: usize) -> Option<i32> {
        let cell = self.cell(index);
        (!self.walls.holds(index, cell.into())).then_some(cell)
    }

    /// A number past the last room is a hub's, whose value is 0.
    #[inline]
    pub(crate) fn cell(&self, index: usize) -> i32 {
        self.cells.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn contains(&self, pos: Pos) -> bool {
        self.frame.find(pos).is_some()
    }

    #[inline]
    pub(crate) fn index(&self, pos: Pos) -> usize {
        self.frame.index(pos)
    }

    #[inline]
    pub(crate) fn pos(&self, index: usize) -> Pos {
        self.frame.pos(index)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        if self.frame == other.frame {
            return (0..self.cells.len()).all(|index| self.value(index) == other.value(index));
        }
        (self.rows(), self.cols()) == (other.rows(), other.cols())
            && self.rooms().chain(other.rooms()).all(|pos| self.get(pos) == other.get(pos))
    }
}

impl Eq for Grid {}
