//! The least starting health, and a route that proves it.

use super::pick::{self, Solver};
use super::plain::{plainer, short_answer};
use crate::solve::clock::Deadline;
use crate::solve::path::Entries;
use crate::solve::spares::{Spares, Wanted};
use crate::solve::{flood, forward, items, path, rounds, sweep, textbook};
use crate::space::{Space, with_space};
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::walk::plan::{Part, Plan};
use crate::{Answer, Error, Level, Method, Options, Reason, Rules, Step, memory};

/// What is wanted of an answer beside its need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Nothing,
    AnyRoute,
    /// One that is short.
    PlainRoute,
}

/// The least starting health with which some walk ends at a goal.
///
/// The answer is exact, except that a level with one-time rooms or doors may
/// end with proven bounds when time or memory runs out.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), if a textbook
/// [`Method`](crate::Method) is asked for more than the classic game or passes its bound, if a
/// search meets over 2^32 rooms, or if memory runs out.
pub fn solve(level: &Level, options: &Options) -> Result<Answer, Error> {
    level.check_complete()?;
    Ok(need(level, options)?.written_in(&level.notation))
}

/// The need as [`solve`] finds it, and a route that arrives with it. Going right and down,
/// right comes first on a tie. Otherwise the route is short, by its length or else by its moves, but
/// only a [`trip`](crate::trip) is proven to be the shortest.
///
/// # Errors
/// If the level is not [complete](Level::check_complete), a search meets over 2^32 rooms, or
/// memory runs out.
pub fn route(level: &Level, options: &Options) -> Result<Answer, Error> {
    level.check_complete()?;
    Ok(answer(level, options, Detail::PlainRoute)?.written_in(&level.notation))
}

/// The need alone, by the method that `options` name.
pub(super) fn need(level: &Level, options: &Options) -> Result<Answer, Error> {
    let (values, rows, cols) = (&level.grid.cells, level.grid.rows(), level.grid.cols());
    let need = match options.method {
        Method::Fast => {
            return Ok(Answer { route: None, ..answer(level, options, Detail::Nothing)? });
        }
        _ if !is_classic(level) => {
            return Err(Error::Unsupported(
                "the textbook methods know only the classic game, with no walls and the \
                 default rules; use the fast method"
                    .into(),
            ));
        }
        Method::Table => {
            memory::check(values.len() + cols + 6 * rows, size_of::<i64>())?;
            Some(textbook::table(values, cols))
        }
        Method::TwoPass => {
            memory::check(values.len(), size_of::<i64>())?;
            Some(textbook::two_pass(values, cols))
        }
        Method::Forward => forward::need(level)?,
    };
    Ok(need.map_or(Answer::impossible(Reason::Walls), |need| Answer::exact(need, None)))
}

fn is_classic(level: &Level) -> bool {
    let grid = &level.grid;
    pick::solver(level) == Solver::Sweep
        && level.rules.is_classic(grid.rows(), grid.cols())
        && (!grid.walls.any || (0..grid.cells.len()).all(|room| grid.value(room).is_some()))
}

pub(super) fn answer(level: &Level, options: &Options, detail: Detail) -> Result<Answer, Error> {
    let deadline = Deadline::new(options);
    let mut answer = answer_with_cause(level, options, detail)?;
    if answer.reason.is_some() && !level.rules.via.is_empty() {
        answer.reason = waypoint_out_of_reach(level, options, deadline)?.or(answer.reason);
    }
    Ok(answer)
}

/// The reason for the first waypoint that the walker is proven not to get to, found by bisection.
fn waypoint_out_of_reach(
    level: &Level,
    options: &Options,
    deadline: Deadline,
) -> Result<Option<Reason>, Error> {
    let (via, mut shorter, mut options) = (&level.rules.via, level.try_clone()?, options.clone());
    (options.settle, options.watcher) = (vec![i64::MAX], None);
    let (mut untried, mut reason) = (0..via.len(), None);
    while !untried.is_empty() {
        let nth = untried.start.midpoint(untried.end);
        let (via, goals) = (via[..nth].to_vec(), vec![via[nth]]);
        shorter.set_rules(Rules { via, goals, ..level.rules.clone() })?;
        options.time_limit = deadline.left();
        if let Some(cause) = answer_with_cause(&shorter, &options, Detail::Nothing)?.reason {
            let place = format!("{:#}", level.notation.place(level.rules.via[nth]));
            (untried.end, reason) = (nth, Some(Reason::Waypoint(place, cause.into())));
        } else {
            untried.start = nth + 1;
        }
    }
    Ok(reason)
}

fn answer_with_cause(level: &Level, options: &Options, detail: Detail) -> Result<Answer, Error> {
    Ok(match answer_without_reason(level, options, detail)? {
        Some(answer) => answer,
        None if pick::solver(level) == Solver::Sweep && level.rules.cap.is_none() => {
            Answer::impossible(flood::why_no_way(&level.rules, level.start, &level.goals))
        }
        None => Answer::impossible(flood::obstacle(level)?.unwrap_or(Reason::Cap)),
    })
}

/// `None` if the level is impossible, and finding out why would take another search.
pub(super) fn answer_without_reason(
    level: &Level,
    options: &Options,
    detail: Detail,
) -> Result<Option<Answer>, Error> {
    match pick::solver(level) {
        Solver::Sweep => sweep::solve(level, options, detail != Detail::Nothing),
        Solver::Spares => {
            with_space!(level, space => answer_by_spares(level, space, options, detail))
        }
        Solver::Items if pick::folds(level) => {
            let folded = items::fold(level)?;
            let solve = if folded.has_items() { answer_by_items } else { answer };
            solve(&folded, options, detail).map(Some)
        }
        Solver::Items => answer_by_items(level, options, detail).map(Some),
    }
}

fn answer_by_items(level: &Level, options: &Options, detail: Detail) -> Result<Answer, Error> {
    if let Some(reason) = flood::obstacle(level)? {
        return Ok(Answer::impossible(reason));
    }
    let mut search = items::Search::new(level, options)?;
    while let Some(simpler) = search.next_simpler_level()? {
        search.learn(best_plan(&simpler, options))?;
    }
    let board = search.board()?;
    if let Some(board) = &board {
        search.narrow(board, pick::proofs(level, board))?;
    }
    let first = search.finish(board, detail != Detail::Nothing)?;
    // For a verdict on a large level, any route will do.
    let is_worth_it = options.settle.is_empty() || level.grid.cells.len() <= 1 << 14;
    if detail == Detail::PlainRoute && is_worth_it || first.loops {
        plainer(level, first, None, options)
    } else {
        Ok(first)
    }
}

/// `None` if the level is impossible.
fn answer_by_spares(
    level: &Level,
    space: &impl Space,
    options: &Options,
    detail: Detail,
) -> Result<Option<Answer>, Error> {
    let found = pick::spares(level, space, Wanted::Start, options)?;
    let Some(need) = level.rules.health(found.needed_from(level, level.start_node())) else {
        return Ok(None);
    };
    // Only a route can show whether the answer leans on a loop.
    if !found.may_loop && detail == Detail::Nothing {
        return Ok(Some(Answer::exact(need, None)));
    } else if !found.may_loop
        && detail == Detail::PlainRoute
        && let Some(short) = short_answer(level, need, Some(&found.after), options)?
        && !short.loops
    {
        return Ok(Some(short));
    }
    let first = finish::answer(&Judge::new(level)?, plan(level, space, &found, options)?)?;
    let first = first.expect("the spares prove that a route exists");
    if found.may_loop && (detail == Detail::PlainRoute || first.loops) {
        return plainer(level, first, Some(&found.after), options).map(Some);
    }
    Ok(Some(first))
}

/// A plan for the spares of a level that is possible.
fn plan(
    level: &Level,
    space: &impl Space,
    spares: &Spares,
    options: &Options,
) -> Result<Plan, Error> {
    for entries in [Entries::Once, Entries::AFew] {
        if let Some(plan) = path::find(level, space, spares, entries, options)? {
            return Ok(plan);
        }
    }
    rounds::plan(level, space, options)
}

/// For a level without items, the least starting spare and a plan that arrives with it.
fn best_plan(level: &Level, options: &Options) -> Result<Option<(i64, Plan)>, Error> {
    let space = level.any_space()?;
    if pick::solver(level) == Solver::Sweep {
        let Some(Answer { need: Some(need), route: Some(route), .. }) =
            sweep::solve(level, options, true)?
        else {
            return Ok(None);
        };
        let (mut plan, mut node) = (Plan::new(), level.start_node());
        for &step in route.stretches().flat_map(|(moves, _)| moves) {
            let hop = space.hop(node, Step::Move(step)).expect("the sweep's route can be walked");
            node = hop.node as usize;
            memory::push(&mut plan, Part::Hop(hop))?;
        }
        return Ok(Some((need - level.rules.floor, plan)));
    }
    with_space!(level, space => {
        let found = pick::spares(level, space, Wanted::Start, options)?;
        let spare = found.needed_from(level, level.start_node());
        match level.rules.health(spare) {
            Some(_) => {
                // Another level may number its hubs in another way.
                let mut plan = plan(level, space, &found, options)?;
                Judge::new(level)?.drop_hubs(&mut plan);
                Ok(Some((spare, plan)))
            }
            None => Ok(None),
        }
    })
}
