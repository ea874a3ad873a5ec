//! Moves, and the steps of a route.

use std::fmt;

use crate::Pos;

/// One move. North is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// `R`
    Right,
    /// `D`
    Down,
    /// `L`
    Left,
    /// `U`
    Up,
    /// `SE`
    SouthEast,
    /// `SW`
    SouthWest,
    /// `NW`
    NorthWest,
    /// `NE`
    NorthEast,
    /// `@`: a link, wherever it leads. A [`Step`] says where.
    Link,
}

/// A move of a route, with where it leads if it is a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// A move to a neighbouring room.
    Move(Move),
    /// The cheapest link to this room.
    Link(Pos),
}

impl Move {
    pub(crate) const ALL: [Self; 8] = [
        Self::Right,
        Self::Down,
        Self::Left,
        Self::Up,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
        Self::NorthEast,
    ];

    /// How the row and the column change. A link has no direction, and gives zeros.
    #[inline]
    pub fn offset(self) -> (isize, isize) {
        [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1), (0, 0)]
            [self as usize]
    }

    /// Where the move leads; `None` above the first row, left of the first column, or for a link.
    #[inline]
    pub fn apply(self, from: Pos) -> Option<Pos> {
        if self == Self::Link {
            return None;
        }
        let (rows, cols) = self.offset();
        Some(Pos::new(from.row.checked_add_signed(rows)?, from.col.checked_add_signed(cols)?))
    }

    #[inline]
    pub(crate) fn is_diagonal(self) -> bool {
        self as usize & 4 != 0
    }

    #[inline]
    pub(crate) fn reversed(self) -> Self {
        Self::ALL.get(self as usize ^ 2).copied().unwrap_or(self)
    }

    pub(crate) fn name(self) -> &'static str {
        ["R", "D", "L", "U", "SE", "SW", "NW", "NE", "@"][self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Step {
    /// Where the step leads; `None` above the first row or left of the first column.
    pub fn apply(self, from: Pos) -> Option<Pos> {
        match self {
            Self::Move(step) => step.apply(from),
            Self::Link(to) => Some(to),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(step) => step.fmt(f),
            Self::Link(to) => f.pad(&format!("@{},{}", to.row, to.col)),
        }
    }
}
