//! The least total across open ground, which takes no search.

use super::ways::Ways;
use crate::space::Space;
use crate::{Move, Moves, Pos};

/// With more goals, going through them all takes longer than Dijkstra's method.
const FEW_GOALS: usize = 8;

pub(super) struct Straight {
    /// For each waypoint, the least total from there on.
    rests: Vec<f64>,
    /// Whether it takes every move to be free.
    is_free: bool,
}

impl Straight {
    /// `None` unless it is the true least total. For one who `is_hurried`, it is near enough on any
    /// terrain without links.
    pub(super) fn new<S: Space>(ways: &Ways<'_, S>, is_hurried: bool) -> Option<Self> {
        let (level, via) = (ways.level, &ways.level.rules.via);
        let has_obstacles = level.grid.walls.any
            || !level.passages.is_empty()
            || level.terrain().is_some_and(|terrain| terrain.vehicle.max_grade.is_some());
        let serves = level.is_one_square_grid()
            && !level.passages.has_links()
            && level.goals.len() <= FEW_GOALS
            && (!has_obstacles || is_hurried && level.terrain().is_some());
        // Without refills, the need leaves so few ways that a search for this would not pay.
        let is_narrow = level.rules.refills.is_empty() && level.is_a_plain_graph();
        let is_free = ways.weights.are_free() || is_hurried && is_narrow && !level.has_items();
        let mut straight = Self { rests: vec![0.0; via.len()], is_free };
        for nth in (0..via.len()).rev() {
            straight.rests[nth] = straight.on_from(ways, via[nth], nth + 1);
        }
        (serves || straight.is_free).then_some(straight)
    }

    #[inline(always)]
    pub(super) fn get<S: Space>(&self, ways: &Ways<'_, S>, node: usize) -> f64 {
        if self.is_free {
            return 0.0;
        }
        self.on_from(ways, ways.level.grid.pos(ways.space.room(node)), ways.space.passed(node))
    }

    #[inline(always)]
    fn on_from<S: Space>(&self, ways: &Ways<'_, S>, from: Pos, passed: usize) -> f64 {
        match ways.level.rules.via.get(passed) {
            Some(&next) => between(ways, from, next) + self.rests[passed],
            None => {
                let totals = ways.level.goals.iter().map(|&goal| between(ways, from, goal));
                totals.fold(f64::INFINITY, f64::min)
            }
        }
    }
}

#[inline(always)]
fn between<S: Space>(ways: &Ways<'_, S>, from: Pos, to: Pos) -> f64 {
    let [down, right, diagonal] =
        [Move::Down, Move::Right, Move::SouthEast].map(|it| ways.weights.of_moves[it as usize]);
    let (rows, cols) = (from.row.abs_diff(to.row) as u32, from.col.abs_diff(to.col) as u32);
    let both = if ways.level.rules.moves == Moves::Eight { rows.min(cols) } else { 0 };
    f64::from(both) * diagonal + f64::from(rows - both) * down + f64::from(cols - both) * right
}
