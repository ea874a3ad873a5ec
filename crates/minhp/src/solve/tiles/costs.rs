//! What the moves in a tile cost. These are plain loops over rows, which the compiler vectorises.

use super::Task;
use super::plane::Plane;
use crate::level::grid::WALL;
use crate::level::passages::Exits;
use crate::prefetch::prefetch;
use crate::solve::labels::{CELLS, NONE, SIDE};
use crate::space::Slope;
use crate::{Move, Pos};

/// The cost of a move that cannot be made. No label stays within the cap with it.
const SHUT: i32 = NONE;
/// A room's value, a step's cost and a slope's cost must each be below this, either way.
pub(super) const MAX_PART: i32 = 1 << 25;
const ROWS_AHEAD: usize = 4;
/// With their reverses, these are all moves.
const ONWARD: [Move; 4] = [Move::Right, Move::Down, Move::SouthEast, Move::SouthWest];

/// A row of a tile, a move from each of its cells, and the step cost of that.
type RowOfMoves = (usize, Move, i32);
/// The costs of those moves, and of the moves back.
type BothWays<'a> = (&'a mut [i32; SIDE], &'a mut [i32; SIDE]);

/// How many cells further on the neighbour in a direction lies.
#[inline(always)]
fn distance(direction: Move) -> isize {
    let (rows, cols) = direction.offset();
    rows * SIDE as isize + cols
}

/// For each column, all bits unless a move from there would lead round the edge of the tile.
#[inline(always)]
fn stays_inside(step: Move) -> &'static [i32; SIDE] {
    const COLUMNS: [i32; SIDE + 2] = {
        let mut columns = [-1; SIDE + 2];
        (columns[0], columns[SIDE + 1]) = (0, 0);
        columns
    };
    let first = 1_usize.wrapping_add_signed(step.offset().1);
    COLUMNS[first..].first_chunk().expect("a move goes one column")
}

/// What the sweeps need to know of a tile.
pub(super) struct Costs {
    /// For each direction, what a cell adds to the label of its neighbour there to get an offer.
    pub(super) towards: [Box<Plane>; 8],
    /// What a cell's label falls to as soon as it has one: [`NONE`] unless it refills or heals.
    pub(super) least: Box<Plane>,
    pub(super) has_least: bool,
}

impl Costs {
    pub(super) fn new() -> Self {
        let towards = std::array::from_fn(|_| Plane::boxed(SHUT));
        Self { towards, least: Plane::boxed(NONE), has_least: false }
    }

    /// Going back and forth between two cells lowers their labels if it gains. That ends for the
    /// one whose offer to the other is always within the cap, at the offer that a label of 0 makes it.
    #[inline(always)]
    fn add_springs(&mut self, direction: Move) {
        let (own, other) =
            (&self.towards[direction as usize], &self.towards[direction.reversed() as usize]);
        for row in 0..SIDE {
            let (own, other) = (own.row(row, 0), other.row(row, distance(direction)));
            for (col, least) in self.least.row_mut(row, 0).iter_mut().enumerate() {
                let is_a_spring = (own[col] + other[col] < 0) & (other[col] <= 0);
                *least = (*least).min(if is_a_spring { own[col].max(0) } else { NONE });
            }
        }
        self.has_least = true;
    }
}

/// The rooms of a tile, copied out of the level.
pub(super) struct Rooms {
    /// What entering each takes, or [`SHUT`] for a wall.
    losses: Box<Plane>,
    heights: Box<Plane<f64>>,
    /// `None` unless the terrain has any.
    friction: Option<Box<Plane<f64>>>,
    exits: Box<Plane<Exits>>,
    /// Whether all cells are rooms of the value 0.
    is_bare: bool,
}

impl Rooms {
    pub(super) fn new() -> Self {
        let exits = Plane::boxed(Exits::default());
        Self {
            losses: Plane::boxed(SHUT),
            heights: Plane::boxed(0.0),
            friction: None,
            exits,
            is_bare: false,
        }
    }

    /// Works out the costs of the tile whose first own room is `corner`. Returns false if one is
    /// too large for the lanes.
    #[inline(always)]
    pub(super) fn fill(&mut self, task: &Task<'_>, corner: Pos, costs: &mut Costs) -> bool {
        if std::mem::take(&mut costs.has_least) {
            costs.least.cells_mut().fill(NONE);
        }
        let moves = task.level.moves();
        let mut largest = self.copy(task, corner, costs);
        for &step in &ONWARD[..if moves.len() == 8 { 4 } else { 2 }] {
            largest = largest.max(self.fill_both_ways(task, step, costs));
        }
        if largest >= MAX_PART.unsigned_abs() {
            return false;
        }
        if task.has_gains && moves.len() > 2 {
            for &direction in moves {
                costs.add_springs(direction);
            }
        }
        true
    }

    /// Returns the largest value, without its sign.
    #[inline(always)]
    fn copy(&mut self, task: &Task<'_>, corner: Pos, costs: &mut Costs) -> u32 {
        let (level, cover) = (task.level, task.cover);
        let (left, right) = (corner.col.saturating_sub(1), cover.cols.min(corner.col + SIDE - 1));
        let (top, bottom) = (corner.row.saturating_sub(1), cover.rows.min(corner.row + SIDE - 1));
        let has_gaps = (right - left) * (bottom - top) < CELLS;
        if has_gaps {
            self.losses.cells_mut().fill(SHUT);
        }
        let (any_walls, mut walls, mut largest) = (-i32::from(level.grid.walls.any), 0, 0);
        for row in top..bottom {
            let rooms = row * cover.cols + left..row * cover.cols + right;
            let first = (row + 1 - corner.row) * SIDE + left + 1 - corner.col;
            let cells = first..first + rooms.len();
            let values = &level.grid.cells[rooms.clone()];
            for (loss, &value) in self.losses.cells_mut()[cells.clone()].iter_mut().zip(values) {
                // All bits for a wall. With a `bool`, this loop is not vectorised.
                let wall = -i32::from(value == WALL) & any_walls;
                *loss = SHUT & wall | value.wrapping_neg() & !wall;
                largest = largest.max((value & !wall).unsigned_abs());
                walls |= wall;
            }
            if let Some(terrain) = level.terrain() {
                // The rows of a tile lie too far apart for the processor to see them coming.
                for room in rooms.clone().step_by(8) {
                    prefetch(&terrain.heights, room + ROWS_AHEAD * cover.cols);
                    prefetch(&terrain.friction, room + ROWS_AHEAD * cover.cols);
                }
                self.heights.cells_mut()[cells.clone()]
                    .copy_from_slice(&terrain.heights[rooms.clone()]);
                if let Some(factors) = terrain.friction.get(rooms.clone()) {
                    let friction = self.friction.get_or_insert_with(|| Plane::boxed(0.0));
                    friction.cells_mut()[cells.clone()].copy_from_slice(factors);
                }
            }
            if let Some(exits) = level.passages.exits.get(rooms.clone()) {
                self.exits.cells_mut()[cells].copy_from_slice(exits);
            }
            // The set ends with the last room that refills.
            let may_refill =
                rooms.start.min(level.refills.len())..rooms.end.min(level.refills.len());
            if level.refills.contains_any_in_range(may_refill) {
                for (cell, room) in (first..).zip(rooms) {
                    if level.refills(room) {
                        (costs.least.cells_mut()[cell], costs.has_least) = (0, true);
                    }
                }
            }
        }
        self.is_bare = largest == 0 && walls == 0 && !has_gaps;
        largest
    }

    /// Fills in a move and its reverse. Returns the most that a slope costs.
    #[inline(always)]
    fn fill_both_ways(&self, task: &Task<'_>, step: Move, costs: &mut Costs) -> u32 {
        let (level, reverse) = (task.level, step.reversed());
        let planes = costs.towards.get_disjoint_mut([step as usize, reverse as usize]);
        let [near, far] = planes.expect("a move is not its own reverse");
        let slope = level.terrain().map(|terrain| Slope::new(level, terrain, step));
        let (step_cost, mut steepest) = (level.rules.cost(step) as i32, 0);
        let has_no_grade = level.terrain().is_some_and(|it| it.vehicle.max_grade.is_none());
        for row in 0..SIDE {
            // Backwards a cell takes an offer by the move that leaves it, and forwards by the reverse.
            let (near, far) = (near.row_mut(row, 0), far.row_mut(row, distance(step)));
            let (there, back) = if task.is_forwards { (far, near) } else { (near, far) };
            // From the last two rows, some moves end in the padding.
            let is_bare = self.is_bare && has_no_grade && row < SIDE - 2;
            let (costs, at) = ((&mut *there, &mut *back), (row, step, step_cost));
            let dearest = match (slope, &self.friction) {
                (Some(slope), Some(friction)) => {
                    let (here, beyond) = (friction.row(row, 0), friction.row(row, distance(step)));
                    self.fill_slopes(
                        at,
                        is_bare,
                        costs,
                        #[inline(always)]
                        |col| slope.with_friction(here[col], beyond[col]),
                    )
                }
                (Some(slope), None) => self.fill_slopes(
                    at,
                    is_bare,
                    costs,
                    #[inline(always)]
                    |_| slope,
                ),
                (None, _) => self.fill_row::<false>(at, costs, |_| Slope::default()),
            };
            steepest = steepest.max(dearest);
            if !level.passages.exits.is_empty() {
                shut_unless_allowed(there, self.exits.row(row, 0), step);
                shut_unless_allowed(back, self.exits.row(row, distance(step)), reverse);
            }
            if level.moves().len() == 2 {
                back.fill(SHUT);
            }
            // No move leads round the edge of the tile.
            match step.offset().1 {
                1 => (there[SIDE - 1], back[SIDE - 1]) = (SHUT, SHUT),
                -1 => (there[0], back[0]) = (SHUT, SHUT),
                _ => {}
            }
        }
        steepest.unsigned_abs()
    }

    #[inline(always)]
    fn fill_slopes(
        &self,
        at: RowOfMoves,
        is_bare: bool,
        costs: BothWays<'_>,
        slope_at: impl Fn(usize) -> Slope,
    ) -> i32 {
        if is_bare {
            self.fill_bare_row(at, costs, slope_at)
        } else {
            self.fill_row::<true>(at, costs, slope_at)
        }
    }

    /// What [`fill_row`](Self::fill_row) does where only the slopes cost, and every move is allowed.
    #[inline(always)]
    fn fill_bare_row(
        &self,
        (row, step, step_cost): RowOfMoves,
        (there, back): BothWays<'_>,
        slope_at: impl Fn(usize) -> Slope,
    ) -> i32 {
        let (from, to) = (self.heights.row(row, 0), self.heights.row(row, distance(step)));
        for col in 0..SIDE {
            let (rise, slope) = (to[col] - from[col], slope_at(col));
            (there[col], back[col]) = (slope.cost(rise), slope.cost(-rise));
        }
        // Apart from the floats, twice as many fit a vector.
        let mut steepest = 0;
        for ((there, back), inside) in there.iter_mut().zip(back).zip(stays_inside(step)) {
            steepest = steepest.max((*there).max(*back) & inside);
            (*there, *back) = (there.wrapping_add(step_cost), back.wrapping_add(step_cost));
        }
        steepest
    }

    /// The costs of a move from each cell of a row, and of the move back to it.
    #[inline(always)]
    fn fill_row<const HAS_HEIGHTS: bool>(
        &self,
        (row, step, step_cost): RowOfMoves,
        (there, back): BothWays<'_>,
        slope_at: impl Fn(usize) -> Slope,
    ) -> i32 {
        let (far, (rows, cols)) = (distance(step), step.offset());
        let (here, beyond) = (self.losses.row(row, 0), self.losses.row(row, far));
        // For a straight move, the corners are its own two ends.
        let corners = (self.losses.row(row, rows * SIDE as isize), self.losses.row(row, cols));
        let (from, to) = (self.heights.row(row, 0), self.heights.row(row, far));
        let (inside, mut steepest) = (stays_inside(step), 0);
        for col in 0..SIDE {
            let mut is_open =
                here[col].max(beyond[col]).max(corners.0[col].max(corners.1[col])) != SHUT;
            let (mut up, mut down) = (0, 0);
            if HAS_HEIGHTS {
                let (rise, slope) = (to[col] - from[col], slope_at(col));
                is_open &= slope.allows(rise);
                (up, down) = (slope.cost(rise), slope.cost(-rise));
                steepest = steepest.max(if is_open { up.max(down) & inside[col] } else { 0 });
            }
            there[col] =
                if is_open { up.wrapping_add(step_cost).wrapping_add(beyond[col]) } else { SHUT };
            back[col] =
                if is_open { down.wrapping_add(step_cost).wrapping_add(here[col]) } else { SHUT };
        }
        steepest
    }
}

#[inline(always)]
fn shut_unless_allowed(costs: &mut [i32; SIDE], exits: &[Exits; SIDE], step: Move) {
    // A store that is always made runs on vectors.
    for (cost, exits) in costs.iter_mut().zip(exits) {
        *cost = (*cost).max(if exits.allows(step) { i32::MIN } else { SHUT });
    }
}
