//! The need from every room.

use super::spares::Spares;
use crate::level::frame::Frame;
use crate::level::rules::NEVER;
use crate::walk::enter::spare_before;
use crate::{Error, Grid, Level, Move, Pos, memory};

/// A health for each room: the need if the walk started there, or the most with which it
/// can be [reached](crate::reach). Takes nine bytes a room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// -1 where there is none.
    needs: Vec<i64>,
    first_moves: Vec<Option<Move>>,
    frame: Frame,
}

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
        Some(self.needs[self.frame.find(pos)?]).filter(|&need| need >= 0)
    }

    /// The first move of a best route from a room; `None` at a goal and where
    /// there is no need. Following these leads to a goal, or into a healing loop. A
    /// link is [`Move::Link`]; [`route`](crate::route) from that room says where it leads.
    pub fn first_move(&self, pos: Pos) -> Option<Move> {
        self.get(pos).and(*self.first_moves.get(self.frame.find(pos)?)?)
    }

    /// The needs row by row, with -1 where there is none.
    pub fn into_needs(self) -> Vec<i64> {
        self.frame.padded(self.needs, -1)
    }

    pub(crate) fn of_healths(healths: Vec<i64>, grid: &Grid) -> Self {
        Self { needs: healths, first_moves: Vec::new(), frame: grid.frame.clone() }
    }

    pub(crate) fn of(level: &Level, mut spares: Spares) -> Self {
        let rooms = level.grid.cells.len();
        for room in 0..rooms {
            let need = level
                .grid
                .value(room)
                .and_then(|_| level.rules.health(spares.needed_from(level, room)));
            spares.after[room] = need.unwrap_or(-1);
        }
        spares.after.truncate(rooms);
        Self {
            needs: spares.after,
            first_moves: spares.first_moves,
            frame: level.grid.frame.clone(),
        }
    }

    /// The table of a level whose moves go right and down.
    pub(crate) fn by_sweeping(level: &Level) -> Result<Self, Error> {
        let (rooms, cols) = (level.grid.cells.len(), level.grid.cols());
        let mut table = Self {
            needs: memory::filled(0, rooms)?,
            first_moves: memory::filled(None, rooms)?,
            frame: level.grid.frame.clone(),
        };
        table.fill_right_down(level, memory::filled(NEVER, cols)?);
        Ok(table)
    }

    /// Fills in a room, given the spare it takes just after entering it.
    #[inline]
    fn fill(&mut self, level: &Level, index: usize, after: i64, first_move: Option<Move>) {
        let rules = &level.rules;
        let spare = |value: i32| spare_before(after, value.into(), rules.headroom());
        let need = level.grid.value(index).and_then(|value| rules.health(spare(value)));
        self.needs[index] = need.unwrap_or(-1);
        self.first_moves[index] = first_move;
    }

    fn fill_right_down(&mut self, level: &Level, mut below: Vec<i64>) {
        let (cost, headroom) = (level.rules.step_cost, level.rules.headroom());
        let mut goals = level.goals.iter().rev().peekable();
        for row in (0..self.rows()).rev() {
            let mut right = NEVER;
            for (col, below) in below.iter_mut().enumerate().rev() {
                let index = row * self.frame.cols + col;
                let is_goal = goals.next_if_eq(&&Pos::new(row, col)).is_some();
                let after = if is_goal { 0 } else { right.min(*below) };
                let step = if right <= *below { Move::Right } else { Move::Down };
                self.fill(level, index, after, (!is_goal).then_some(step));
                let spare = |value| spare_before(after, i64::from(value) - cost, headroom);
                right = level.grid.value(index).map_or(NEVER, spare);
                *below = right;
            }
        }
    }
}
