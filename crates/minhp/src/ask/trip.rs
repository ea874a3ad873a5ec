//! The best route for the health that the walker has.

use super::need::{self, Detail};
use super::pick;
use crate::level::passages::EdgeData;
use crate::solve::clock::Deadline;
use crate::solve::labels::Labels;
use crate::solve::spares::Wanted;
use crate::solve::trip::{self, Best, Bounds, Weights};
use crate::space::with_space;
use crate::{Answer, Error, Level, MAX_HEALTH, Measure, Options, Route, Walk};

/// What a [`trip`] is asked for. Change the fields that differ from the default.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Wishes {
    /// The starting health. `None` is the level's need.
    pub health: Option<i64>,
    /// `None` is the length where moves have one, and else the moves.
    pub minimize: Option<Measure>,
    /// What each stop adds to the total. With more than 0, or for [`Measure::Stops`], the walker
    /// may pass a refill without stopping.
    pub stop_cost: f64,
}

impl Wishes {
    /// A warning if they ask for something that does nothing on a level, or may be mistaken there.
    pub fn idle_on(&self, level: &Level) -> Option<String> {
        let counts_stops = self.stop_cost > 0.0 || self.minimize == Some(Measure::Stops);
        if let Some(measure @ (Measure::Moves | Measure::Stops)) = &self.minimize
            && level.passages.edge_data.find(&measure.to_string()).is_some()
        {
            return Some(format!("the column \"{measure}\" is not what is counted; rename it"));
        }
        (counts_stops && level.rules.refills.is_empty())
            .then(|| "stops are counted, but no room refills; give a `refill`".to_owned())
    }
}

/// The best route for a health: exact, or with a proven bound on its total.
#[derive(Debug, Clone, PartialEq)]
pub struct Trip {
    answer: Answer,
    health: Option<i64>,
    measure: Measure,
    stop_cost: f64,
    best: Option<Best>,
    at_least: Option<f64>,
}

impl Trip {
    /// The level's need, without a route. Among items it may be bounds, though the trip is exact.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    /// The starting health. `None` if the need was to serve, and none is known.
    pub fn health(&self) -> Option<i64> {
        self.health
    }

    /// What its total counts, beside the cost of its stops.
    pub fn measure(&self) -> &Measure {
        &self.measure
    }

    /// What each stop adds to its total.
    pub fn stop_cost(&self) -> f64 {
        self.stop_cost
    }

    /// `None` if the health is too little, or no route was found in time.
    pub fn route(&self) -> Option<&Route> {
        self.best.as_ref().map(|best| &best.route)
    }

    /// What happens on that route.
    pub fn walk(&self) -> Option<&Walk> {
        self.best.as_ref().map(|best| &best.walk)
    }

    /// The total of that route, to twelve digits.
    pub fn total(&self) -> Option<f64> {
        self.best.as_ref().map(|best| best.total)
    }

    /// No route that survives has a lower total. `None` if it is proven that none survives.
    pub fn total_at_least(&self) -> Option<f64> {
        self.at_least
    }

    /// Whether the two meet. They do if the health is proven to be too little.
    pub fn is_exact(&self) -> bool {
        self.total() == self.at_least
    }
}

/// Of the routes that survive on a health, one with the least total. On a tie it is one that
/// arrives with the most health, unless a loop heals without end at no cost.
///
/// If time or memory runs out, it is the best that was found, with a proven lower bound.
///
/// ```
/// use minhp::{Level, Measure, Options, Resolution, Wishes};
///
/// let edges = [("home", "work", 9.0), ("home", "park", 2.0), ("park", "work", 3.0)];
/// let mut roads = Level::of_graph(&edges, Resolution::ONE)?;
/// roads.add_column("minutes", &[10.0, 8.0, 7.0])?;
/// roads.set_start(roads.find("home")?)?;
/// roads.set_goals(&[roads.find("work")?])?;
///
/// let mut wishes = Wishes::default();
/// wishes.minimize = Some(Measure::Column("minutes".into()));
/// for (health, minutes) in [(9, 10.0), (8, 15.0)] {
///     wishes.health = Some(health);
///     assert_eq!(minhp::trip(&roads, &wishes, &Options::default())?.total(), Some(minutes));
/// }
/// # Ok::<(), minhp::Error>(())
/// ```
///
/// # Errors
/// As for [`route`](crate::route). Also if the health is negative or above the cap, the level has
/// no such measure, or the stop cost is not from 0 to 10^18.
pub fn trip(level: &Level, wishes: &Wishes, options: &Options) -> Result<Trip, Error> {
    level.check_complete()?;
    wishes.health.map_or(Ok(()), |health| level.check_health(health, MAX_HEALTH))?;
    if !EdgeData::allows(wishes.stop_cost) {
        let cost = wishes.stop_cost;
        return Err(Error::Invalid(format!("the stop cost is {cost:?}; give one from 0 to 1e18")));
    }
    let measure = wishes.minimize.clone().unwrap_or_else(|| level.usual_measure_or_its_fault());
    let (deadline, stop_cost) = (Deadline::new(options), wishes.stop_cost);
    let weights = match Weights::new(level, measure.clone(), stop_cost) {
        Err(Error::Invalid(why)) if wishes.minimize.is_none() => {
            return Err(Error::Invalid(format!("{why}, or say what else to minimize")));
        }
        weights => weights?,
    };
    let (mut answer, needs) = need_and_needs(level, wishes.health, options)?;
    let (health, plain) = (wishes.health.or(answer.need), answer.route.take());
    let (mut best, mut at_least) = (None, answer.at_least.map(|_| 0.0));
    if let (Some(health), Some(least)) = (health, answer.at_least) {
        let mut bounds = Bounds::new(level, &weights, health);
        if health >= least {
            search(&mut bounds, plain, needs, deadline, options)?;
        }
        if health < least || bounds.at_least.is_infinite() {
            (answer.at_least, at_least) = (Some(least.max(health + 1)), None);
        } else {
            (best, at_least) = (bounds.best, Some(bounds.at_least));
        }
    }
    if let Some(best) = &mut best {
        best.route.name_rooms_by(&level.notation.atlas);
    }
    Ok(Trip {
        answer: answer.written_in(&level.notation),
        health,
        measure,
        stop_cost,
        best,
        at_least,
    })
}

/// Without items, the plain route serves if time runs out before any other is found.
fn search(
    bounds: &mut Bounds<'_>,
    plain: Option<Route>,
    needs: Option<Labels>,
    deadline: Deadline,
    options: &Options,
) -> Result<(), Error> {
    if let Some(route) = plain {
        bounds.offer(route)?;
    }
    let first = bounds.best.clone().filter(|_| bounds.level.rules.cap.is_none());
    trip::narrow(bounds, needs.as_ref(), deadline, options)?;
    // Where laps are free and there is no cap, no route arrives with the most health.
    if let (Some(first), Some(best)) = (first, &mut bounds.best)
        && first.total == best.total
        && first.route.len() < best.route.len()
        && best.route.stretches().any(|(_, laps)| laps > 1)
    {
        *best = first;
    }
    if bounds.best.is_none() && needs.is_some() {
        drop(needs);
        let answer = need::answer(bounds.level, options, Detail::PlainRoute)?;
        bounds.offer(answer.route.unwrap_or_default())?;
    }
    Ok(())
}

/// The level's answer, with a route unless a trip is easier to find. Without items, also the spare
/// that it takes to go on from each node.
fn need_and_needs(
    level: &Level,
    health: Option<i64>,
    options: &Options,
) -> Result<(Answer, Option<Labels>), Error> {
    if level.has_items() {
        return Ok((need_among_items(level, health, options)?, None));
    }
    let spares = with_space!(level, space => pick::spares(level, space, Wanted::Table, options))?;
    let answer = match level.rules.health(spares.needed_from(level, level.start_node())) {
        Some(need) if !spares.may_loop => Answer::exact(need, None),
        _ => need::answer(level, options, Detail::PlainRoute)?,
    };
    Ok((answer, Some(spares.after)))
}

/// The need has half the time. If a health is given it has a tenth, unless that finds no route for it.
fn need_among_items(
    level: &Level,
    health: Option<i64>,
    options: &Options,
) -> Result<Answer, Error> {
    let (whole, mut options) = (options.time_limit, options.clone());
    (options.settle, options.time_limit) =
        (Vec::new(), whole / if health.is_some() { 10 } else { 2 });
    let first = need::answer(level, &options, Detail::PlainRoute)?;
    let Some(health) = health else { return Ok(first) };
    if first.is_exact() || first.need.is_some_and(|need| need <= health) {
        return Ok(first);
    }
    (options.settle, options.time_limit) = (vec![health], whole / 2);
    let second = need::answer(level, &options, Detail::PlainRoute)?;
    let at_least = second.at_least.and(second.at_least.max(first.at_least));
    let is_better =
        second.is_exact() || second.need.is_some_and(|need| first.need.is_none_or(|it| need < it));
    Ok(Answer { at_least, ..if is_better { second } else { first } })
}
