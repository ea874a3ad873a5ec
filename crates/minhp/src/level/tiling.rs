//! The shapes of rooms, and which rooms touch.

use crate::{Move, Moves};

/// Which lines of rooms are shifted by half a room: rows to the right, or columns down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stagger {
    /// `odd-r`
    OddRows,
    /// `even-r`
    EvenRows,
    /// `odd-q`
    OddColumns,
    /// `even-q`
    EvenColumns,
}

impl Stagger {
    /// `odd-r`, `even-r`, `odd-q` or `even-q`.
    pub fn name(self) -> &'static str {
        ["odd-r", "even-r", "odd-q", "even-q"][self as usize]
    }

    /// Whether rows are shifted, and not columns.
    pub fn is_by_row(self) -> bool {
        matches!(self, Self::OddRows | Self::EvenRows)
    }

    /// Whether the row or column of this number is shifted.
    pub fn shifts(self, line: i64) -> bool {
        (line & 1 == 1) == matches!(self, Self::OddRows | Self::OddColumns)
    }
}

/// The shape of rooms. A move is always named by its direction on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Tiling {
    /// Rows and columns of squares.
    #[default]
    Squares,
    /// Six moves, each at the step cost, whatever [`Moves`] says.
    Hexagons(Stagger),
    /// Squares that stand on a corner, as on Tiled's staggered maps. `NE`, `NW`, `SE` and
    /// `SW` cross their sides, and the other four moves are their diagonals.
    Diamonds(Stagger),
}

impl Tiling {
    /// `None` for squares.
    pub fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Squares => None,
            Self::Hexagons(stagger) | Self::Diamonds(stagger) => Some(stagger),
        }
    }

    /// The moves that are allowed, in the order that breaks ties.
    pub fn moves(self, moves: Moves) -> &'static [Move] {
        use Move::{Down, Left, NorthEast, NorthWest, Right, SouthEast, SouthWest, Up};
        match (self, moves) {
            (Self::Squares, _) => moves.list(),
            (Self::Hexagons(stagger), _) if stagger.is_by_row() => {
                &[Right, Left, SouthEast, SouthWest, NorthWest, NorthEast]
            }
            (Self::Hexagons(_), _) => &[Down, Up, SouthEast, SouthWest, NorthWest, NorthEast],
            (Self::Diamonds(_), Moves::RightDown) => &Move::ALL[4..6],
            (Self::Diamonds(_), Moves::Four) => &Move::ALL[4..],
            (Self::Diamonds(_), Moves::Eight) => {
                &[SouthEast, SouthWest, NorthWest, NorthEast, Right, Down, Left, Up]
            }
        }
    }

    /// The row and column that lie in a direction from others, on an endless grid. `None`
    /// if no room touches on that side.
    pub fn beside(self, (row, col): (i64, i64), step: Move) -> Option<(i64, i64)> {
        if step == Move::Link {
            return None;
        }
        let (down, right) = step.offset();
        let (down, right) = (down as i64, right as i64);
        let Some(stagger) = self.stagger() else { return Some((row + down, col + right)) };
        let (line, over, along) =
            if stagger.is_by_row() { (row, down, right) } else { (col, right, down) };
        let (over, along) = match (over, along) {
            (0, _) => (0, along),
            (_, 0) if matches!(self, Self::Hexagons(_)) => return None,
            (_, 0) => (2 * over, 0),
            _ => (over, along.min(0) + i64::from(stagger.shifts(line))),
        };
        Some(if stagger.is_by_row() {
            (row + over, col + along)
        } else {
            (row + along, col + over)
        })
    }

    /// For a move that passes between two rooms at their corners, the moves into those.
    pub fn corners(self, step: Move) -> Option<[Move; 2]> {
        use Move::{Down, Left, NorthEast, NorthWest, Right, SouthEast, SouthWest, Up};
        Some(match (self, step) {
            (Self::Squares, SouthEast) => [Down, Right],
            (Self::Squares, SouthWest) => [Down, Left],
            (Self::Squares, NorthWest) => [Up, Left],
            (Self::Squares, NorthEast) => [Up, Right],
            (Self::Diamonds(_), Right) => [NorthEast, SouthEast],
            (Self::Diamonds(_), Down) => [SouthWest, SouthEast],
            (Self::Diamonds(_), Left) => [NorthWest, SouthWest],
            (Self::Diamonds(_), Up) => [NorthWest, NorthEast],
            _ => return None,
        })
    }
}
