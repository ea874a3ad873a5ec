//! Rooms of any shape, on one map or on several that touch.

use super::{Hop, Obstacle, Space};
use crate::{Level, Move, Step};

pub(crate) struct JoinedGrid<'a> {
    level: &'a Level,
    moves: &'static [Move],
}

impl<'a> JoinedGrid<'a> {
    /// A graph is one without moves.
    pub(crate) fn new(level: &'a Level) -> Self {
        Self { level, moves: level.moves() }
    }

    /// The move to the open room in a direction, named as `step`.
    fn towards(&self, room: usize, direction: Move, step: Move) -> Result<Hop, Obstacle> {
        let (level, grid, rules) = (self.level, &self.level.grid, &self.level.rules);
        let open = |direction| {
            let to = level.beside(grid.pos(room), direction).map(|to| grid.index(to));
            to.filter(|&to| grid.value(to).is_some())
        };
        let (to, corners) =
            (open(direction).ok_or(Obstacle::Wall)?, rules.tiling.corners(direction));
        let is_clear = |side| open(side).is_some_and(|side| !level.items.is_door(side));
        if !corners.into_iter().flatten().all(is_clear) {
            return Err(Obstacle::Corner);
        }
        Ok(Hop { node: to as u32, cost: rules.cost(step) as i32, step })
    }
}

impl Space for JoinedGrid<'_> {
    fn node_count(&self) -> usize {
        self.level.grid.cells.len()
    }

    #[inline]
    fn leaving(&self, room: usize, visit: impl FnMut(Hop)) {
        self.moves.iter().flat_map(|&step| self.towards(room, step, step)).for_each(visit);
    }

    #[inline]
    fn entering(&self, room: usize, visit: impl FnMut(Hop)) {
        self.moves
            .iter()
            .flat_map(|&step| self.towards(room, step.reversed(), step))
            .for_each(visit);
    }

    fn hop(&self, room: usize, step: Step) -> Result<Hop, Obstacle> {
        match step {
            Step::Link(_) | Step::Move(Move::Link) => Err(Obstacle::NoLink),
            Step::Move(step) if self.moves.contains(&step) => self.towards(room, step, step),
            Step::Move(_) => Err(Obstacle::NotAllowed),
        }
    }

    fn can_undo(&self, _: usize, step: Move, _: usize) -> bool {
        self.moves.contains(&step.reversed())
    }

    fn only_goes_onwards(&self) -> bool {
        false
    }

    fn least_cost(&self) -> i64 {
        self.moves.iter().map(|&step| self.level.rules.cost(step)).min().unwrap_or(i32::MAX.into())
    }
}
