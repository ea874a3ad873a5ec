//! Rooms of any shape, on one map or on several that touch.

use super::{Hop, Obstacle, Space};
use crate::{Level, Move, Pos, Step, Tiling};

pub(crate) struct JoinedGrid<'a> {
    level: &'a Level,
    moves: &'static [Move],
}

impl<'a> JoinedGrid<'a> {
    /// A graph is one without moves.
    pub(crate) fn new(level: &'a Level) -> Self {
        Self { level, moves: level.moves() }
    }

    /// Where a room is, and whether it is a square with its own map all around it.
    #[inline(always)]
    fn locate(&self, room: usize) -> (Pos, bool) {
        let (atlas, pos) = (&self.level.notation.atlas, self.level.grid.pos(room));
        let is_inside = self.level.rules.tiling == Tiling::Squares
            && atlas.locate(pos).is_some_and(|(nth, Pos { row, col })| {
                let map = &atlas.maps()[nth];
                row > 0 && col > 0 && row + 1 < map.rows && col + 1 < map.cols
            });
        (pos, is_inside)
    }

    /// The move to the open room in a direction, named as `step`.
    #[inline(always)]
    fn towards(
        &self,
        (pos, is_inside): (Pos, bool),
        direction: Move,
        step: Move,
    ) -> Result<Hop, Obstacle> {
        let (grid, rules) = (&self.level.grid, &self.level.rules);
        if is_inside && !direction.is_diagonal() {
            let to = direction
                .apply(pos)
                .map(|to| grid.index(to))
                .filter(|&to| grid.value(to).is_some());
            return Ok(Hop {
                node: to.ok_or(Obstacle::Wall)? as u32,
                cost: rules.cost(step) as i32,
                step,
            });
        }
        self.carefully_towards(pos, direction, step)
    }

    /// The same past corners, and from map to map.
    fn carefully_towards(&self, pos: Pos, direction: Move, step: Move) -> Result<Hop, Obstacle> {
        let (level, grid, rules) = (self.level, &self.level.grid, &self.level.rules);
        let open = |direction| {
            let to = level.beside(pos, direction).map(|to| grid.index(to));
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
        let room = self.locate(room);
        self.moves.iter().flat_map(|&step| self.towards(room, step, step)).for_each(visit);
    }

    #[inline]
    fn entering(&self, room: usize, visit: impl FnMut(Hop)) {
        let room = self.locate(room);
        self.moves
            .iter()
            .flat_map(|&step| self.towards(room, step.reversed(), step))
            .for_each(visit);
    }

    fn hop(&self, room: usize, step: Step) -> Result<Hop, Obstacle> {
        match step {
            Step::Link(_) | Step::Move(Move::Link) => Err(Obstacle::NoLink),
            Step::Move(step) if self.moves.contains(&step) => {
                self.towards(self.locate(room), step, step)
            }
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
