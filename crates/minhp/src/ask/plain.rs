//! Makes the route of an answer one that a person would take.

use crate::solve::labels::Labels;
use crate::solve::trip::{self, Weights};
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::{Answer, Error, Level, Once, Options};

/// On a level of up to so many rooms, a route with a healing loop gets a second look.
const SMALL: usize = 4096;

/// An answer with a short route for a need, if one is quick to find. `needs` are spares that are
/// enough to go on from each node, or `None` for a level with items.
pub(super) fn short_answer(
    level: &Level,
    need: i64,
    needs: Option<&Labels>,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    answer_of_search(level, level, need, needs, options)
}

/// Searches one level, and judges the plan by the `real` one.
fn answer_of_search(
    real: &Level,
    searched: &Level,
    need: i64,
    needs: Option<&Labels>,
    options: &Options,
) -> Result<Option<Answer>, Error> {
    match trip::short_plan(searched, need - real.rules.floor, needs, options) {
        Ok(Some(plan)) => finish::answer(&Judge::without_laps(real)?, plan),
        // There is always a longer route.
        Ok(None) | Err(Error::OutOfMemory { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// An exact answer again, with a shorter route if one is found. A route without a healing loop comes
/// before any with one.
pub(super) fn plainer(
    level: &Level,
    mut best: Answer,
    needs: Option<&Labels>,
    options: &Options,
) -> Result<Answer, Error> {
    let (Some(need), true) = (best.need, best.is_exact()) else { return Ok(best) };
    if let Some(short) = short_answer(level, need, needs, options)?
        && rank(level, &short)? < rank(level, &best)?
    {
        best = short;
    }
    if best.loops && level.rules.once == Once::None && level.grid.cells.len() <= SMALL {
        let mut healing_once = level.try_clone()?;
        healing_once.rules.once = Once::Gains;
        if let Some(other) = answer_of_search(level, &healing_once, need, None, options)?
            && !other.loops
        {
            best = other;
        }
    }
    Ok(best)
}

fn rank(level: &Level, answer: &Answer) -> Result<(bool, f64), Error> {
    let (Some(need), Some(route)) = (answer.need, &answer.route) else {
        return Ok((true, f64::MAX));
    };
    let weights = Weights::new(level, level.usual_measure(), 0.0)?;
    Ok((answer.loops, weights.total_of(&level.walk_route(need, route)?)))
}
