//! Square rooms, with moves to two, four or eight neighbours.

use super::{Hop, Obstacle, Space};
use crate::{Level, Move, Step};

/// For a `Square` that looks the number of moves up.
pub(crate) const BY_THE_RULES: usize = 0;

/// With `MOVES` a constant, loops over the moves are unrolled.
pub(crate) struct Square<'a, const MOVES: usize> {
    level: &'a Level,
    move_count: usize,
    cols: usize,
    rooms: usize,
    /// Of straight moves, and of diagonal ones.
    costs: [i32; 2],
    has_corners: bool,
}

impl<'a, const MOVES: usize> Square<'a, MOVES> {
    pub(crate) fn new(level: &'a Level) -> Self {
        let (grid, rules) = (&level.grid, &level.rules);
        Self {
            level,
            move_count: rules.moves.list().len(),
            cols: grid.cols(),
            rooms: grid.cells.len(),
            costs: [Move::Right, Move::SouthEast].map(|step| rules.cost(step) as i32),
            has_corners: grid.walls.any || level.items.has_doors,
        }
    }

    #[inline(always)]
    fn allows(&self, step: Move) -> bool {
        (step as usize) < if MOVES == BY_THE_RULES { self.move_count } else { MOVES }
    }

    /// Shows `visit` each allowed move. Written out, so that each has its own constants.
    #[inline(always)]
    fn each_move(&self, mut visit: impl FnMut(Move)) {
        macro_rules! visit {
            ($($step:ident),*) => {$(
                if self.allows(Move::$step) {
                    visit(Move::$step);
                }
            )*};
        }
        visit!(Right, Down, Left, Up, SouthEast, SouthWest, NorthWest, NorthEast);
    }

    /// The room that lies in a direction, wall or not, unless the border or a corner
    /// is in the way.
    #[inline(always)]
    fn neighbour(&self, room: usize, col: usize, towards: Move) -> Result<usize, Obstacle> {
        let (rows, cols) = towards.offset();
        let in_line = room.wrapping_add_signed(rows * self.cols.cast_signed());
        if col.wrapping_add_signed(cols) >= self.cols || in_line >= self.rooms {
            return Err(Obstacle::Wall);
        }
        let is_corner =
            |room| self.level.grid.value(room).is_none() | self.level.items.is_door(room);
        if towards.is_diagonal()
            && self.has_corners
            && is_corner(in_line) | is_corner(room.wrapping_add_signed(cols))
        {
            return Err(Obstacle::Corner);
        }
        Ok(in_line.wrapping_add_signed(cols))
    }

    #[inline(always)]
    fn col(&self, room: usize) -> usize {
        (room as u32 % self.cols as u32) as usize
    }

    #[inline(always)]
    fn hop_to(&self, room: usize, step: Move) -> Hop {
        Hop { node: room as u32, cost: self.costs[usize::from(step.is_diagonal())], step }
    }
}

impl<const MOVES: usize> Space for Square<'_, MOVES> {
    fn node_count(&self) -> usize {
        self.rooms
    }

    #[inline(always)]
    fn leaving(&self, room: usize, mut visit: impl FnMut(Hop)) {
        let col = self.col(room);
        self.each_move(
            #[inline(always)]
            |step| {
                if let Ok(to) = self.neighbour(room, col, step)
                    && self.level.grid.value(to).is_some()
                {
                    visit(self.hop_to(to, step));
                }
            },
        );
    }

    #[inline(always)]
    fn entering(&self, room: usize, mut visit: impl FnMut(Hop)) {
        let col = self.col(room);
        self.each_move(
            #[inline(always)]
            |step| {
                if let Ok(from) = self.neighbour(room, col, step.reversed()) {
                    visit(self.hop_to(from, step));
                }
            },
        );
    }

    fn hop(&self, room: usize, step: Step) -> Result<Hop, Obstacle> {
        let step = match step {
            Step::Link(_) | Step::Move(Move::Link) => return Err(Obstacle::NoLink),
            Step::Move(step) if !self.allows(step) => return Err(Obstacle::NotAllowed),
            Step::Move(step) => step,
        };
        let grid = &self.level.grid;
        step.apply(grid.pos(room)).and_then(|to| grid.get(to)).ok_or(Obstacle::Wall)?;
        Ok(self.hop_to(self.neighbour(room, self.col(room), step)?, step))
    }

    #[inline(always)]
    fn can_undo(&self, _: usize, step: Move, _: usize) -> bool {
        MOVES != BY_THE_RULES || self.allows(step.reversed())
    }

    fn only_goes_onwards(&self) -> bool {
        !self.allows(Move::Left)
    }

    fn least_cost(&self) -> i64 {
        let diagonal = self.costs[usize::from(self.allows(Move::SouthEast))];
        self.costs[0].min(diagonal).into()
    }

    #[inline(always)]
    fn nearby(&self, room: usize) -> [usize; 2] {
        [room.wrapping_sub(self.cols), room.wrapping_add(self.cols)]
    }
}
