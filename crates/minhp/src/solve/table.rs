//! The need from every room.

use super::labels::Labels;
use super::spares::{Spares, needed_from};
use crate::level::frame::Frame;
use crate::level::rules::NEVER;
use crate::walk::enter::spare_before;
use crate::{Error, Level, Move, Pos, memory};

/// A health for each room: the need if the walk started there, or the most with which it
/// can be [reached](crate::reach). Takes up to nine bytes a room.
#[derive(Debug, Clone)]
pub struct Table {
    /// The healths above the floor.
    spares: Labels,
    floor: i64,
    first_moves: Vec<Option<Move>>,
    frame: Frame,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.frame, &self.first_moves) == (&other.frame, &other.first_moves)
            && self.frame.rooms().all(|pos| self.get(pos) == other.get(pos))
    }
}

impl Eq for Table {}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.frame.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.frame.cols
    }

    /// The need from a room; `None` for a wall, a place off the grid, or a room
    /// from which the level is impossible.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<i64> {
        let spare = self.spares.at(self.frame.find(pos)?, pos);
        (spare != NEVER).then(|| spare + self.floor)
    }

    /// The first move of a best route from a room; `None` at a goal and where
    /// there is no need. Following these leads to a goal, to the first waypoint, or into a
    /// healing loop. A link is [`Move::Link`]; [`route`](crate::route) from that room says where it leads.
    /// A table has these unless [`Options::first_moves`](crate::Options::first_moves) was off.
    pub fn first_move(&self, pos: Pos) -> Option<Move> {
        self.get(pos).and(*self.first_moves.get(self.frame.find(pos)?)?)
    }

    /// The needs row by row, with -1 where there is none.
    pub fn into_needs(self) -> Vec<i64> {
        let floor = self.floor;
        let needs =
            self.spares.into_converted(|spare| if spare == NEVER { -1 } else { spare + floor });
        self.frame.padded(needs, -1)
    }

    /// The reverse of [`into_needs`](Self::into_needs), for a level whose rooms fill their grid. This
    /// is for Python, and may change.
    #[doc(hidden)]
    pub fn from_needs(level: &Level, mut needs: Vec<i64>) -> Option<Self> {
        needs.iter_mut().filter(|need| **need < 0).for_each(|need| *need = NEVER);
        let fits = needs.len() == level.grid.cells.len() && level.grid.frame.is_whole();
        fits.then(|| Self { floor: 0, ..Self::of_spares(level, Labels::Array(needs)) })
    }

    pub(crate) fn of_spares(level: &Level, spares: Labels) -> Self {
        Self {
            spares,
            floor: level.rules.floor,
            first_moves: Vec::new(),
            frame: level.grid.frame.clone(),
        }
    }

    pub(crate) fn of(level: &Level, Spares { mut after, first_moves, .. }: Spares) -> Self {
        let headroom = level.rules.headroom();
        match &mut after {
            // In a tile, a room that refills has the label 0 already.
            Labels::Tiled(tiled) => tiled.enter_rooms(&level.grid.cells, headroom),
            Labels::Array(_) => after.update(level.grid.cells.len(), |room, after| {
                let spare = needed_from(level, room, after);
                // A wall's label is below 0.
                if after < 0 || spare > headroom { NEVER } else { spare }
            }),
        }
        Self { first_moves, ..Self::of_spares(level, after) }
    }

    /// The table of a level whose moves go right and down.
    pub(crate) fn by_sweeping(level: &Level, with_moves: bool) -> Result<Self, Error> {
        let (grid, cost, headroom) = (&level.grid, level.rules.step_cost, level.rules.headroom());
        let mut spares = memory::filled(NEVER, grid.cells.len())?;
        let mut first_moves = memory::filled(None, if with_moves { spares.len() } else { 0 })?;
        let mut below = memory::filled(NEVER, grid.cols())?;
        let mut goals = level.goals.iter().rev().peekable();
        for row in (0..grid.rows()).rev() {
            let mut right = NEVER;
            for (col, below) in below.iter_mut().enumerate().rev() {
                let room = row * grid.cols() + col;
                let is_goal = goals.next_if_eq(&&Pos::new(row, col)).is_some();
                let after = if is_goal { 0 } else { right.min(*below) };
                if with_moves && !is_goal {
                    first_moves[room] =
                        Some(if right <= *below { Move::Right } else { Move::Down });
                }
                let spare = |cost| {
                    grid.value(room).map_or(NEVER, |value| {
                        spare_before(after, i64::from(value) - cost, headroom)
                    })
                };
                spares[room] = if spare(0) > headroom { NEVER } else { spare(0) };
                right = spare(cost);
                *below = right;
            }
        }
        Ok(Self { first_moves, ..Self::of_spares(level, Labels::Array(spares)) })
    }
}
