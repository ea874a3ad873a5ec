//! Free movement, in a level without one-time rooms or doors.

mod margins;
mod path;
mod queue;

pub(crate) use margins::{Margins, check_size};

use crate::rules::margin_before;
use crate::{Answer, Error, Level, Move, Reason, memory, plan, reach};

/// The starting margin that a level needs, which may be above the cap.
fn starting_margin(level: &Level, margins: &Margins) -> i64 {
    let value = level.grid.get(level.start).unwrap_or(0);
    margin_before(margins.after(level.start), value.into(), level.rules.headroom())
}

/// The least starting margin and a plan that arrives with it; `None` if impossible.
pub(crate) fn best_plan(level: &Level) -> Result<Option<(i64, Vec<Move>)>, Error> {
    let margins = Margins::as_far_as_the_start(level)?;
    let margin = starting_margin(level, &margins);
    Ok(path::find(level, &margins, margin).map(|plan| (margin, plan)))
}

pub(crate) fn solve(level: &Level, with_route: bool) -> Result<Answer, Error> {
    let margins = Margins::as_far_as_the_start(level)?;
    let margin = starting_margin(level, &margins);
    let Some(need) = level.rules.health(margin) else {
        return Ok(Answer::impossible(reach::obstacle(level).unwrap_or(Reason::Cap)));
    };
    // Only a route can show whether the answer leans on a loop.
    if !with_route && !margins.met_a_loop() {
        return Ok(Answer::exact(need, None));
    }
    memory::check(level.grid.cells.len(), size_of::<usize>())?;
    let answer = path::find(level, &margins, margin).and_then(|plan| plan::answer(level, plan));
    Ok(answer.expect("the margins prove that a route exists"))
}
