//! The one place that picks a solver.

use crate::solve::path::Entries;
use crate::solve::spares::{Spares, Wanted};
use crate::solve::{
    Table, Tradeoff, arrivals, dijkstra, flood, forward, items, path, rounds, sweep, textbook,
};
use crate::space::{Shape, Space, with_space};
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::walk::plan::{Part, Plan};
use crate::{
    Answer, Error, Level, Method, Moves, Once, Options, Pos, Reason, Rules, Step, Tiling, memory,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Solver {
    /// No room is entered twice.
    Sweep,
    /// The spare that a room needs does not depend on the walk so far.
    Spares,
    /// It does.
    Items,
}

impl Rules {
    /// Whether a [`Sweep`](crate::Sweep) can solve a grid under these rules.
    pub fn can_stream(&self) -> bool {
        (self.moves, self.tiling) == (Moves::RightDown, Tiling::Squares) && self.refills.is_empty()
    }
}

impl Level {
    fn solver(&self) -> Solver {
        let is_swept = self.shape() == Shape::Sweepable && self.rules.can_stream();
        let acts_once = |room| self.split(room).1 != 0;
        if self.items.has_doors
            || self.items.has_pickups
            || !is_swept
                && self.rules.once != Once::None
                && (0..self.grid.cells.len()).any(acts_once)
        {
            Solver::Items
        } else if is_swept {
            Solver::Sweep
        } else {
            Solver::Spares
        }
    }

    /// Whether what a room does can depend on the walk so far, because of one-time
    /// rooms or doors. Such a level has no [`table`](crate::table).
    pub fn has_items(&self) -> bool {
        self.solver() == Solver::Items
    }
}

/// The need alone, by the method that `options` name.
pub(crate) fn need(level: &Level, options: &Options) -> Result<Answer, Error> {
    let (values, rows, cols) = (&level.grid.cells, level.grid.rows(), level.grid.cols());
    let need = match options.method {
        Method::Fast => return Ok(Answer { route: None, ..answer(level, options, false)? }),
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
    level.solver() == Solver::Sweep
        && level.rules.is_classic(grid.rows(), grid.cols())
        && (!grid.walls.any || (0..grid.cells.len()).all(|room| grid.value(room).is_some()))
}

pub(crate) fn table(level: &Level, options: &Options) -> Result<Table, Error> {
    match level.solver() {
        Solver::Sweep => Table::by_sweeping(level),
        Solver::Spares => {
            with_space!(level, space => Ok(Table::of(level, spares(level, space, Wanted::Table, options)?)))
        }
        Solver::Items => Err(Error::Unsupported(
            "`table` cannot serve a level with one-time rooms or doors: the need from a room \
                 depends on what is used up by then, and each room would take a search of its \
                 own; solve the level with its start at the room you care about"
                .into(),
        )),
    }
}

pub(crate) fn tradeoff(level: &Level) -> Result<Vec<Tradeoff>, Error> {
    let obstacle = match (level.shape(), level.solver()) {
        (Shape::Reversible, _) => {
            "free movement, where a healing loop can make the end health endless"
        }
        (Shape::Any, _) => {
            "links, fences, one-way rooms, heights, or anything but one grid of square rooms"
        }
        _ if level.rules.cap.is_some() => {
            "a cap, under which a route's gain depends on the starting health"
        }
        (_, Solver::Sweep) => return forward::tradeoff(level),
        _ => "one-time pickups or doors",
    };
    Err(Error::Unsupported(format!(
        "`tradeoff` cannot serve a level with {obstacle}; `route` gives the safest route"
    )))
}

pub(crate) fn survivable(level: &Level, options: &Options) -> Result<Vec<bool>, Error> {
    // Going right and down, the one-time values of the grid act like any other.
    match level.solver() {
        _ if level.rules.cap.is_none() && !level.items.has_doors => flood::rooms(level),
        Solver::Items => items::reach(level, options),
        Solver::Sweep | Solver::Spares => rounds::reach(level, options),
    }
}

pub(crate) fn answer(level: &Level, options: &Options, with_route: bool) -> Result<Answer, Error> {
    let found = match level.solver() {
        Solver::Sweep => sweep::solve(level, options, with_route)?,
        Solver::Spares => {
            with_space!(level, space => answer_by_spares(level, space, options, with_route)?)
        }
        Solver::Items => {
            let folded =
                (level.shape() == Shape::Sweepable).then(|| items::fold(level)).transpose()?;
            return match folded.as_ref().unwrap_or(level) {
                level if level.has_items() => items::solve(level, options, with_route, best_plan),
                level => answer(level, options, with_route),
            };
        }
    };
    let reason = || match level.rules.cap {
        None if level.solver() == Solver::Sweep => {
            Ok(flood::why_no_way(&level.rules, level.start, &level.goals))
        }
        _ => flood::obstacle(level).map(|reason| reason.unwrap_or(Reason::Cap)),
    };
    found.map_or_else(|| reason().map(Answer::impossible), Ok)
}

fn spares(
    level: &Level,
    space: &impl Space,
    wanted: Wanted,
    options: &Options,
) -> Result<Spares, Error> {
    let best_value = level.grid.cells.iter().copied().max().unwrap_or(0);
    if i64::from(best_value) <= space.least_cost() {
        dijkstra::search(level, space, wanted, options)
    } else {
        rounds::search(level, space, wanted, options)
    }
}

/// `None` if the level is impossible.
fn answer_by_spares(
    level: &Level,
    space: &impl Space,
    options: &Options,
    with_route: bool,
) -> Result<Option<Answer>, Error> {
    let found = spares(level, space, Wanted::Start, options)?;
    let Some(need) = level.rules.health(found.needed_from(level, level.start_node())) else {
        return Ok(None);
    };
    // Only a route can show whether the answer leans on a loop.
    if !with_route && !found.may_loop {
        return Ok(Some(Answer::exact(need, None)));
    }
    let answer = finish::answer(&Judge::new(level)?, plan(level, space, found, options)?)?;
    Ok(Some(answer.expect("the spares prove that a route exists")))
}

/// The plainest plan that can be found for the spares of a level that is possible.
fn plan(
    level: &Level,
    space: &impl Space,
    spares: Spares,
    options: &Options,
) -> Result<Plan, Error> {
    for entries in [Entries::Once, Entries::AFew] {
        if let Some(plan) = path::find(level, space, &spares, entries, options)? {
            return Ok(plan);
        }
    }
    drop(spares);
    rounds::plan(level, options)
}

/// For a level without items, the least starting spare and a plan that arrives with it.
fn best_plan(level: &Level, options: &Options) -> Result<Option<(i64, Plan)>, Error> {
    let space = level.any_space()?;
    if level.solver() == Solver::Sweep {
        let Some(Answer { need: Some(need), route: Some(route), .. }) =
            sweep::solve(level, options, true)?
        else {
            return Ok(None);
        };
        let steps = route.stretches().flat_map(|(moves, _)| moves);
        let hops = steps.scan(level.start_node(), |node, &step| {
            space.hop(*node, Step::Move(step)).ok().inspect(|hop| *node = hop.node as usize)
        });
        return Ok(Some((need - level.rules.floor, hops.map(Part::Hop).collect())));
    }
    with_space!(level, space => {
        let found = spares(level, space, Wanted::Start, options)?;
        let spare = found.needed_from(level, level.start_node());
        level.rules.health(spare).map(|_| Ok((spare, plan(level, space, found, options)?))).transpose()
    })
}

/// For each node of a level without items, the health above the floor that it takes to go on.
pub(crate) fn needed_onwards(level: &Level, options: &Options) -> Result<Vec<i64>, Error> {
    with_space!(level, space => Ok(spares(level, space, Wanted::Table, options)?.after))
}

/// For each room, the most health with which it can be entered, or -1.
pub(crate) fn most_healths(
    level: &Level,
    health: i64,
    and_back: bool,
    options: &Options,
) -> Result<Vec<i64>, Error> {
    let folded;
    let mut level = level;
    if level.has_items() && level.shape() == Shape::Sweepable {
        folded = items::fold(level)?;
        level = &folded;
    }
    if !level.has_items() {
        let homes = if and_back { vec![level.start] } else { Vec::new() };
        return most_healths_without_items(level, health, homes, options);
    }
    // Each state of the walker becomes a node of a graph. The first lies before the start.
    let (states, rooms) = items::unroll(level, options)?;
    let is_home = |state: &usize| and_back && rooms[*state] as usize == level.start_node();
    let homes = (0..rooms.len()).filter(is_home).map(|state| Pos::new(state, 0)).collect();
    let by_state = match most_healths_without_items(&states, health, homes, options) {
        Err(Error::Unsupported(_)) => return Err(arrivals::endless(None)),
        other => other?,
    };
    let mut healths = memory::filled(-1, level.grid.cells.len())?;
    for (&room, health) in rooms.iter().zip(by_state).skip(1) {
        // A hub lies past the last room.
        if let Some(most) = healths.get_mut(room as usize) {
            *most = health.max(*most);
        }
    }
    Ok(healths)
}

/// Unless `homes` is empty, a room counts only if one of them can be reached from it.
fn most_healths_without_items(
    level: &Level,
    health: i64,
    homes: Vec<Pos>,
    options: &Options,
) -> Result<Vec<i64>, Error> {
    let mut way_back = Vec::new();
    if !homes.is_empty() {
        way_back = needed_onwards(&Level { goals: homes, ..level.try_clone()? }, options)?;
    }
    arrivals::most_healths(level, health, &way_back, options)
}
