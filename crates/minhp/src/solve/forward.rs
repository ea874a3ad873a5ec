//! The forward method, and the trade-off that it yields.
//!
//! Going forwards, no single route to a room is the best: one may need less so
//! far while another has gained more. So each room keeps every pair of
//! (need so far, total change) that no other pair beats on both.

use crate::{Error, Level, Move, Pos, Route, memory};

/// The most pairs kept, over all rooms together.
const MAX_PAIRS: usize = 20_000_000;

/// A route worth taking when health on arrival counts too.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tradeoff {
    /// The least health with which the route can be walked.
    pub health: i64,
    /// The health on arrival, having started with that.
    pub end_health: i64,
    /// The route.
    pub route: Route,
}

#[derive(Clone, Copy)]
struct Pair {
    need: i64,
    total: i64,
    /// The last move of its route, as an index into the trail.
    trail: u32,
}

const NO_MOVES: u32 = u32::MAX;

/// Every kept move, with the move before it.
type Trail = Vec<(u32, Move)>;

fn too_many_pairs() -> Error {
    Error::TooLarge(format!(
        "the forward method stops at {MAX_PAIRS} kept pairs, and this level has more; \
         `solve` and `route` with the fast method have no such bound"
    ))
}

/// Keeps what no other beats, by rising need. The earlier of two equals stays.
fn drop_beaten<T>(pairs: &mut Vec<(Pair, T)>) {
    pairs.sort_by_key(|(pair, _)| (pair.need, -pair.total));
    let mut best = i64::MIN;
    pairs.retain(|(pair, _)| {
        let unbeaten = pair.total > best;
        best = best.max(pair.total);
        unbeaten
    });
}

/// The unbeaten pairs at the goals.
fn arrivals(level: &Level, trail: &mut Trail) -> Result<Vec<Pair>, Error> {
    let (rules, start) = (&level.rules, level.start);
    let enter = |pair: Pair, change: i64| {
        let total = pair.total + change;
        Pair { need: pair.need.max(rules.floor - total), total, ..pair }
    };
    // The pairs of the row above and of this row, and where each room's end.
    let (mut above, mut row_pairs) = (Vec::new(), Vec::new());
    let mut ends = memory::filled(0..0, level.grid.cols())?;
    let (mut entering, mut arrived) = (Vec::new(), Vec::new());
    for row in start.row..level.grid.rows() {
        let mut left = 0..0;
        for (col, end) in ends.iter_mut().enumerate().skip(start.col) {
            let pos = Pos::new(row, col);
            entering.clear();
            if let Some(value) = level.grid.get(pos).map(i64::from) {
                if pos == start {
                    let first = Pair { need: rules.floor, total: 0, trail: NO_MOVES };
                    entering.push((enter(first, value), None));
                }
                // Coming from above means having gone right earlier.
                let ways = [(&above[end.clone()], Move::Down), (&row_pairs[left], Move::Right)];
                for (pairs, step) in ways {
                    let change = value - rules.step_cost;
                    entering.extend(pairs.iter().map(|&pair| (enter(pair, change), Some(step))));
                }
            }
            drop_beaten(&mut entering);
            let first = row_pairs.len();
            memory::reserve(trail, entering.len())?;
            memory::reserve(&mut row_pairs, entering.len())?;
            for &(mut pair, step) in &entering {
                if let Some(step) = step {
                    trail.push((pair.trail, step));
                    pair.trail = trail.len() as u32 - 1;
                }
                if level.is_goal(pos) { arrived.push((pair, ())) } else { row_pairs.push(pair) }
            }
            if trail.len() > MAX_PAIRS {
                return Err(too_many_pairs());
            }
            left = first..row_pairs.len();
            *end = left.clone();
        }
        std::mem::swap(&mut above, &mut row_pairs);
        row_pairs.clear();
    }
    drop_beaten(&mut arrived);
    Ok(arrived.into_iter().map(|(pair, ())| pair).collect())
}

/// The need by the forward method; `None` if no goal can be reached.
pub(crate) fn need(level: &Level) -> Result<Option<i64>, Error> {
    Ok(arrivals(level, &mut Trail::new())?.first().map(|pair| pair.need))
}

/// The unbeaten routes of a level whose moves go right and down, without a cap or items.
pub(crate) fn tradeoff(level: &Level) -> Result<Vec<Tradeoff>, Error> {
    let mut trail = Trail::new();
    let pairs = arrivals(level, &mut trail)?;
    if pairs.len().saturating_mul(level.grid.rows() + level.grid.cols()) > 10 * MAX_PAIRS {
        return Err(too_many_pairs());
    }
    memory::check(pairs.len(), level.grid.rows() + level.grid.cols())?;
    let point = |pair: &Pair| {
        let earlier = |&(before, _): &(u32, Move)| trail.get(before as usize).copied();
        let back = std::iter::successors(trail.get(pair.trail as usize).copied(), earlier);
        let moves: Vec<Move> = back.map(|(_, step)| step).collect();
        let route = moves.into_iter().rev().collect();
        Tradeoff { health: pair.need, end_health: pair.need + pair.total, route }
    };
    Ok(pairs.iter().map(point).collect())
}
