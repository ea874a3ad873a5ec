//! The margin it takes just after entering each room, by Dijkstra's method from
//! the goals backwards. `docs/solvers.md` has the proofs.
//!
//! A move back and forth between two rooms either gains or it does not.
//!
//! - If it does not, `2 * margin - value` cannot fall along it, so that key
//!   orders the search although rooms heal.
//! - If it does, the walker can heal there, and the first room needs just what
//!   survives the move. That is a constant, so such a move lowers a margin once.
//!
//! A round settles each room at most once. A room that is lowered after it was
//! settled waits for the next round. Without a cap two rounds are enough.

use super::queue::Queue;
use crate::prefetch::prefetch;
use crate::rules::NEVER;
use crate::{Error, Level, Move, Pos, memory};

/// No margin is below this, so nothing ever lowers a wall.
const WALL: i64 = -1;
const BATCH: usize = 16;

#[derive(Clone, Copy)]
struct Room {
    after: i64,
    value: i32,
    /// The last round that settled it. A wrap-around only costs an extra round.
    round: u16,
    /// `None` at a goal.
    first_move: Option<Move>,
}

/// The rooms, with a border of walls so that moves need no bounds.
pub(crate) struct Margins {
    rooms: Vec<Room>,
    stride: usize,
    met_a_loop: bool,
}

/// Refuses a level whose rooms cannot be numbered in 32 bits, or given `bytes` each.
pub(crate) fn check_size(level: &Level, bytes: usize) -> Result<(), Error> {
    let rooms = (level.grid.rows() + 3).saturating_mul(level.grid.cols() + 1);
    if rooms < u32::MAX as usize {
        return memory::check(rooms, bytes);
    }
    Err(Error::TooLarge("these rules serve up to 2^32 rooms; use a smaller level".into()))
}

impl Margins {
    pub(crate) fn everywhere(level: &Level) -> Result<Self, Error> {
        Self::search(level, false)
    }

    /// Exact at the start. Elsewhere a margin may be too high, but is enough.
    pub(super) fn as_far_as_the_start(level: &Level) -> Result<Self, Error> {
        Self::search(level, true)
    }

    #[inline]
    pub(crate) fn after(&self, pos: Pos) -> i64 {
        self.rooms[self.index(pos)].after
    }

    pub(crate) fn first_move(&self, pos: Pos) -> Option<Move> {
        self.rooms[self.index(pos)].first_move
    }

    pub(super) fn met_a_loop(&self) -> bool {
        self.met_a_loop
    }

    #[inline]
    fn index(&self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride + pos.col + 1
    }

    fn search(level: &Level, stop_at_start: bool) -> Result<Self, Error> {
        check_size(level, size_of::<Room>())?;
        let (grid, stride) = (&level.grid, level.grid.cols() + 1);
        let wall = Room { after: WALL, value: 0, round: 0, first_move: None };
        let mut rooms = Vec::with_capacity((grid.rows() + 2) * stride + 1);
        rooms.resize(stride + 1, wall);
        let mut best_value = i32::MIN;
        for (row, cells) in grid.cells.chunks(grid.cols()).enumerate() {
            best_value = cells.iter().fold(best_value, |best, &cell| best.max(cell));
            rooms.extend(cells.iter().enumerate().map(|(col, &value)| {
                let is_wall = grid.walls.holds(row * grid.cols() + col, value.into());
                Room { after: if is_wall { WALL } else { NEVER }, value, ..wall }
            }));
            rooms.push(wall);
        }
        rooms.resize(rooms.len() + stride, wall);

        let mut margins = Self { rooms, stride, met_a_loop: false };
        let moves = level.rules.moves.list();
        let heals = moves.iter().any(|&step| i64::from(best_value) > level.rules.cost(step));
        let stop = (stop_at_start && !heals).then(|| margins.index(level.start));
        match (moves.len(), heals) {
            (4, false) => margins.settle::<4, false>(level, stop),
            (4, true) => margins.settle::<4, true>(level, stop),
            (_, false) => margins.settle::<8, false>(level, stop),
            (_, true) => margins.settle::<8, true>(level, stop),
        }
        Ok(margins)
    }

    fn settle<const MOVES: usize, const HEALS: bool>(
        &mut self,
        level: &Level,
        stop: Option<usize>,
    ) {
        // Where nothing heals `margin - value` is in order too, and queues a room once.
        let key = |room: &Room| {
            ((room.after << u8::from(HEALS)) - i64::from(room.value) + (1 << 31)).unsigned_abs()
        };
        let (stride, headroom) = (self.stride as isize, level.rules.headroom());
        let moves: [_; MOVES] = std::array::from_fn(|nth| {
            let step = Move::ALL[nth];
            let (rows, cols) = step.offset();
            (step, rows * stride, cols, level.rules.cost(step))
        });
        let mut waiting: Vec<usize> = level.goals.iter().map(|&goal| self.index(goal)).collect();
        let rooms = &mut self.rooms[..];
        waiting.iter().for_each(|&goal| rooms[goal].after = 0);
        let (mut queue, mut round) = (Queue::new(), 0_u16);
        // Where nothing heals, a few rooms are settled together, so that they need not
        // wait for each other's memory. The first is final. If one of the others is
        // lowered after all, it is queued again.
        let mut batch = [0; BATCH];
        let batch = &mut batch[..if HEALS { 1 } else { BATCH }];
        let mut lowered = [(0, 0, Move::Right); 8 * BATCH];
        while !waiting.is_empty() {
            round = round.wrapping_add(1);
            queue.rewind();
            waiting.drain(..).for_each(|index| queue.push(key(&rooms[index]), index));
            while let Some((least_key, popped)) = queue.pop(batch) {
                if stop.is_some_and(|stop| {
                    rooms[stop].after != NEVER && key(&rooms[stop]) <= least_key
                }) {
                    return;
                }
                let mut count = 0;
                for &index in &batch[..popped] {
                    let to = rooms[index];
                    if std::mem::replace(&mut rooms[index].round, round) == round {
                        continue;
                    }
                    // Which neighbours are lowered is a coin toss, so there is no branch on it.
                    for &(step, rows, cols, cost) in &moves {
                        let at = |by: isize| index.wrapping_add_signed(-by);
                        let is_wall = |by| rooms[at(by)].after == WALL;
                        let is_blocked =
                            MOVES > 4 && step.is_diagonal() && is_wall(rows) | is_wall(cols);
                        let (from, change) = (&rooms[at(rows + cols)], i64::from(to.value) - cost);
                        let gains = change + i64::from(from.value) - cost > 0;
                        let is_loop = HEALS && gains & to.first_move.is_some();
                        let after = (if is_loop { 0 } else { to.after } - change).max(0);
                        let is_lower =
                            !is_blocked & (to.after - change <= headroom) & (after < from.after);
                        lowered[count % lowered.len()] = (at(rows + cols), after, step);
                        count += usize::from(is_lower);
                        self.met_a_loop |= is_loop & is_lower;
                    }
                }
                for &(index, after, step) in &lowered[..count] {
                    prefetch(rooms, index.wrapping_add_signed(-stride));
                    prefetch(rooms, index.wrapping_add_signed(stride));
                    let room = &mut rooms[index];
                    if after < room.after {
                        (room.after, room.first_move) = (after, Some(step));
                        if HEALS && room.round == round {
                            waiting.push(index);
                        } else {
                            room.round = round.wrapping_sub(1);
                            queue.push(key(room), index);
                        }
                    }
                }
            }
        }
    }
}
