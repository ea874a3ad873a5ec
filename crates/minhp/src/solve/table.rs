//! The need from every room.

use crate::rules::{NEVER, margin_before};
use crate::{Error, Level, Move, Moves, Pos, free, memory};

/// For each room, the need if the walk started there. Takes nine bytes a room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// -1 where there is none.
    needs: Vec<i64>,
    first_moves: Vec<Option<Move>>,
    cols: usize,
}

impl Table {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.needs.len() / self.cols
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The need from a room; `None` for a wall, a place off the grid, or a room
    /// from which the level is impossible.
    #[inline]
    pub fn get(&self, pos: Pos) -> Option<i64> {
        Some(self.needs[self.index(pos)?]).filter(|&need| need >= 0)
    }

    /// The first move of a best route from a room; `None` at a goal and where
    /// there is no need. Following these leads to a goal, or into a healing loop.
    pub fn first_move(&self, pos: Pos) -> Option<Move> {
        self.get(pos).and(self.first_moves[self.index(pos)?])
    }

    /// The needs row by row, with -1 where there is none.
    pub fn into_needs(self) -> Vec<i64> {
        self.needs
    }

    #[inline]
    fn index(&self, pos: Pos) -> Option<usize> {
        let index = pos.row.checked_mul(self.cols)?.checked_add(pos.col)?;
        (pos.col < self.cols && index < self.needs.len()).then_some(index)
    }

    /// Fills in a room, given the margin it takes just after entering it.
    #[inline]
    fn fill(&mut self, level: &Level, index: usize, after: i64, first_move: Option<Move>) {
        let rules = &level.rules;
        let margin = |value: i32| margin_before(after, value.into(), rules.headroom());
        let need = level.grid.value(index).and_then(|value| rules.health(margin(value)));
        self.needs[index] = need.unwrap_or(-1);
        self.first_moves[index] = first_move;
    }

    fn fill_right_down(&mut self, level: &Level) {
        let (cost, headroom) = (level.rules.step_cost, level.rules.headroom());
        let mut goals = level.goals.iter().rev().peekable();
        let mut below = vec![NEVER; self.cols];
        for row in (0..self.rows()).rev() {
            let mut right = NEVER;
            for (col, below) in below.iter_mut().enumerate().rev() {
                let index = row * self.cols + col;
                let is_goal = goals.next_if_eq(&&Pos::new(row, col)).is_some();
                let after = if is_goal { 0 } else { right.min(*below) };
                let step = if right <= *below { Move::Right } else { Move::Down };
                self.fill(level, index, after, (!is_goal).then_some(step));
                let margin = |value| margin_before(after, i64::from(value) - cost, headroom);
                right = level.grid.value(index).map_or(NEVER, margin);
                *below = right;
            }
        }
    }
}

impl Level {
    /// For each room, the need if the walk started there.
    ///
    /// # Errors
    /// If the level has one-time rooms or doors.
    pub fn table(&self) -> Result<Table, Error> {
        if self.has_memory() {
            return Err(Error::Unsupported(
                "`table` cannot serve a level with one-time rooms or doors: the need from a room \
                 depends on what is used up by then, and each room would take a search of its \
                 own; solve the level with its start at the room you care about"
                    .into(),
            ));
        }
        let (rooms, cols) = (self.grid.cells.len(), self.grid.cols());
        memory::check(rooms, if self.rules.moves == Moves::RightDown { 9 } else { 25 })?;
        let mut table = Table { needs: vec![0; rooms], first_moves: vec![None; rooms], cols };
        if self.rules.moves == Moves::RightDown {
            table.fill_right_down(self);
        } else {
            let margins = free::Margins::everywhere(self)?;
            for index in 0..rooms {
                let pos = self.grid.pos(index);
                table.fill(self, index, margins.after(pos), margins.first_move(pos));
            }
        }
        Ok(table)
    }
}
