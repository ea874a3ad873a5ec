//! Trips and plain routes against the exhaustive twin.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use minhp::{Layout, Level, Measure, Move, Options, Outcome, Pos, Step, Trip, Visit, Wishes};

use crate::battery::any_level;
use crate::twin::{Game, State};
use crate::{replay, rounds};

/// A game with what its trips count, in halves.
#[derive(Debug)]
struct Task {
    game: Game,
    measure: Measure,
    /// For each of the game's single links. Portals count 0.
    column: Vec<i64>,
    stop_cost: i64,
    health: i64,
}

/// Where a step leads, what it adds to the total, the health that it leaves, and whether it stops.
type Way = (State, i64, i64, bool);

impl Task {
    fn random(rng: &mut Rng) -> (Level, Self) {
        let (mut level, mut game) = any_level(rng);
        // The twin's health has an end, so a loop must not gain for ever.
        game.rules.cap.get_or_insert(60);
        level.set_rules(game.rules.clone()).unwrap();
        let mut measure = rng.choice([Measure::Moves, Measure::Moves, Measure::Stops]).unwrap();
        let mut column = Vec::new();
        if level.terrain().is_some() && rng.u8(..4) > 0 {
            let length = |from: Pos, to: Pos| {
                [0, 6, 8, 10][from.row.abs_diff(to.row) + 2 * from.col.abs_diff(to.col)]
            };
            column = game.links.iter().map(|&(from, to, _)| length(from, to)).collect();
            measure = Measure::Length;
        } else if matches!(level.layout(), Layout::Graph(_)) && rng.u8(..6) > 0 {
            column = game.links.iter().map(|_| rng.i64(0..12)).collect();
            measure = rng.choice([Measure::Length, Measure::Column("time".into())]).unwrap();
            let amounts = Vec::from_iter(column.iter().map(|&halves| halves as f64 / 2.0));
            level.add_column(&measure.to_string(), &amounts).unwrap();
        }
        let (stop_cost, health) =
            (rng.choice([0, 0, 1, 9]).unwrap(), rng.i64(0..=game.rules.cap.unwrap()));
        (level, Self { game, measure, column, stop_cost, health })
    }

    fn wishes(&self) -> Wishes {
        let mut wishes = Wishes::default();
        (wishes.health, wishes.minimize) = (Some(self.health), Some(self.measure.clone()));
        wishes.stop_cost = self.stop_cost as f64 / 2.0;
        wishes
    }

    fn enter(&self, state: State, amount: i64, health: i64) -> Vec<Way> {
        let (rules, cap) = (&self.game.rules, self.game.rules.cap.unwrap());
        let stop = self.stop_cost + if self.measure == Measure::Stops { 2 } else { 0 };
        let passing = (state, amount, health.min(cap), false);
        match rules.refills.contains(&state.pos) {
            _ if health < rules.floor => Vec::new(),
            false => vec![passing],
            true if stop == 0 => vec![(state, amount, cap, true)],
            true => vec![passing, (state, amount + stop, cap, true)],
        }
    }

    fn first_ways(&self) -> Vec<Way> {
        let first = self.game.first().filter(|_| self.health >= self.game.rules.floor);
        first.map_or(Vec::new(), |(state, change)| self.enter(state, 0, self.health + change))
    }

    /// Each with the number of its link, if it has one.
    fn ways(&self, state: State, health: i64) -> Vec<(Way, Option<usize>)> {
        let (mut ways, links) = (Vec::new(), self.game.all_links());
        let mut numbers = (0..links.len()).filter(|&nth| links[nth].0 == state.pos);
        for (step, next, change) in self.game.steps(state) {
            let link = match step {
                Step::Link(to) => numbers.find(|&nth| links[nth].1 == to),
                _ => None,
            };
            let amount = match self.measure {
                Measure::Moves => 2,
                _ => link.and_then(|nth| self.column.get(nth)).copied().unwrap_or(0),
            };
            ways.extend(self.enter(next, amount, health + change).into_iter().map(|it| (it, link)));
        }
        ways
    }

    /// The least total, and with that the most health on arrival.
    fn best(&self) -> Option<(i64, i64)> {
        let first = self.first_ways().into_iter();
        let mut todo = BinaryHeap::from_iter(first.map(|way| (Reverse(way.1), way.2, way.0)));
        let (mut seen, mut best) = (HashSet::new(), None::<(i64, i64)>);
        while let Some((Reverse(total), health, state)) = todo.pop() {
            if best.is_some_and(|best| best.0 < total) {
                break;
            } else if self.game.has_arrived(state) {
                best = best.max(Some((total, health)));
            } else if seen.insert((state, health)) {
                let ways = self.ways(state, health).into_iter();
                todo.extend(ways.map(|(way, _)| (Reverse(total + way.1), way.2, way.0)));
            }
        }
        best
    }

    /// The totals with which the twin can walk a path, with the same healths, stops and edges.
    fn totals_along(&self, path: &[Visit]) -> HashSet<i64> {
        let fits = |way: &Way, visit: &Visit| {
            (way.0.pos, way.2, way.3) == (visit.pos, visit.health, visit.before_refill.is_some())
        };
        let first = self.first_ways().into_iter().filter(|way| fits(way, &path[0]));
        let mut walkers = HashSet::<_>::from_iter(first.map(|way| (way.0, way.1)));
        for (before, visit) in path.iter().zip(&path[1..]) {
            let mut next = HashSet::new();
            for (state, total) in walkers {
                for (way, link) in self.ways(state, before.health) {
                    if fits(&way, visit) && visit.edge.is_none_or(|it| link == Some(it as usize)) {
                        next.insert((way.0, total + way.1));
                    }
                }
            }
            walkers = next;
        }
        walkers.into_iter().filter(|it| self.game.has_arrived(it.0)).map(|it| it.1).collect()
    }

    fn check_route(&self, level: &Level, trip: &Trip) {
        let (Some(route), Some(walk)) = (trip.route(), trip.walk()) else { return };
        assert_eq!(&replay(level, self.health, route), walk);
        let halves = (trip.total().unwrap() * 2.0) as i64;
        assert!(self.totals_along(walk.path().unwrap()).contains(&halves), "{route} {self:?}");
        let text = level.notation().parse_route(&route.to_string()).unwrap();
        let plain = replay(level, self.health, &text);
        assert_eq!((plain.outcome(), plain.last().step), (Outcome::Arrived, route.len()));
        assert!(plain.last().health >= walk.last().health);
    }
}

#[test]
fn a_trip_has_the_least_total_and_then_the_most_health() {
    let mut rng = Rng::with_seed(70);
    let (mut too_little, mut passes, mut dearer_edges, mut laps) = (0, 0, 0, 0);
    for _ in 0..rounds(12_000) {
        let (level, task) = Task::random(&mut rng);
        let trip = minhp::trip(&level, &task.wishes(), &Options::default()).unwrap();
        let found = trip.total().zip(trip.walk());
        let found = found.map(|(total, walk)| ((total * 2.0) as i64, walk.last().health));
        assert!(trip.is_exact() && trip.answer().is_exact(), "{trip:?} {task:?}");
        assert_eq!(found, task.best(), "{task:?}");
        task.game.check_need(trip.answer().need());
        task.check_route(&level, &trip);
        too_little += usize::from(found.is_none() && trip.answer().need().is_some());
        let (Some(route), Some(walk)) = (trip.route(), trip.walk()) else { continue };
        let plain = replay(&level, task.health, &route.steps().flat_map(|it| it.0).collect());
        let is_passed =
            |it: &Visit| it.before_refill.is_none() && task.game.rules.refills.contains(&it.pos);
        passes += usize::from(walk.outline().iter().any(is_passed));
        dearer_edges += usize::from(plain.last().total > walk.last().total);
        laps += usize::from(route.stretches().any(|(_, laps)| laps > 1));
    }
    let counts = [too_little, passes, dearer_edges, laps];
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn a_trip_that_is_stopped_keeps_a_route_and_a_true_bound() {
    let (mut rng, mut options, mut open) = (Rng::with_seed(71), Options::default(), 0);
    options.time_limit = Duration::ZERO;
    for _ in 0..rounds(150) {
        let game = Game::crowded(&mut rng).with_waypoints(&mut rng);
        let health = rng.i64(1..=game.rules.cap.unwrap());
        let task = Task { game, measure: Measure::Moves, column: Vec::new(), stop_cost: 0, health };
        let level = task.game.level();
        let trip = minhp::trip(&level, &task.wishes(), &options).unwrap();
        let or_never = |total: Option<f64>| total.unwrap_or(f64::INFINITY);
        let truth = or_never(task.best().map(|best| best.0 as f64 / 2.0));
        assert!((or_never(trip.total_at_least())..=or_never(trip.total())).contains(&truth));
        task.check_route(&level, &trip);
        open += usize::from(!trip.is_exact());
    }
    assert!(open > 5, "{open}");
}

#[test]
fn a_plain_route_is_hardly_ever_longer_than_it_must_be() {
    let (mut rng, mut routes, mut longer) = (Rng::with_seed(72), 0, 0);
    for _ in 0..rounds(6000) {
        let (level, mut task) = Task::random(&mut rng);
        let answer = minhp::route(&level, &Options::default()).unwrap();
        let Some((need, route)) = answer.need().zip(answer.route()) else { continue };
        let walk = replay(&level, need, route);
        if walk.length().is_some() != (task.measure == Measure::Length) {
            continue;
        } else if walk.length().is_none() {
            task.measure = Measure::Moves;
        }
        (task.health, task.stop_cost) = (need, 0);
        let halves = 2.0 * walk.length().unwrap_or(route.len() as f64);
        longer += usize::from(halves > 1.1 * task.best().unwrap().0 as f64);
        routes += 1;
    }
    assert!(routes > 2000 && longer * 20 < routes, "{longer} of {routes}");
}

#[test]
fn an_answer_leans_on_a_loop_only_if_the_need_does() {
    let (mut rng, mut leaning, mut needless) = (Rng::with_seed(73), 0, 0);
    for round in 0..rounds(6000) {
        let mut game = Game::random(&mut rng, 4);
        if round % 2 == 0 {
            game = game.with_locks(&mut rng, 2);
        }
        let answer = minhp::route(&game.level(), &Options::default()).unwrap();
        if answer.leans_on_loop() {
            game.rules.once = minhp::Once::Gains;
            leaning += 1;
            needless += usize::from(game.is_enough(answer.need().unwrap()));
        }
    }
    assert!(leaning > 100 && needless * 100 < leaning, "{needless} of {leaning}");
}

#[test]
fn a_loop_of_a_billion_laps_ends_with_bounds() {
    let level = crate::level(&["0 1 -1000000000"], |rules| rules.moves = minhp::Moves::Four);
    let mut options = Options::default();
    options.time_limit = Duration::from_millis(20);
    let trip = minhp::trip(&level, &Wishes::default(), &options).unwrap();
    assert_eq!((trip.total(), trip.is_exact()), (Some(2e9), false));
    let mut wishes = Wishes::default();
    (wishes.minimize, wishes.health) = (Some(Measure::Stops), Some(2_000_000_000));
    let trip = minhp::trip(&level, &wishes, &Options::default()).unwrap();
    assert_eq!((trip.total(), trip.is_exact()), (Some(0.0), true));
    assert_eq!(trip.route().unwrap().stretches().next().unwrap().0[0], Move::Right);
}

#[test]
fn what_cannot_be_minimized_is_named() {
    let edges = [("a", "b", 1.0), ("b", "c", 1.0)];
    let mut roads = Level::of_graph(&edges, minhp::Resolution::ONE).unwrap();
    roads.set_start(Pos::new(0, 0)).unwrap();
    roads.set_goals(&[Pos::new(2, 0)]).unwrap();
    roads.add_column("Travel time", &[0.1, 0.2]).unwrap();
    for (amounts, words) in [(&[1.0][..], "1 amounts for 2 links"), (&[1.0, -2.0], "-2 for link 1")]
    {
        let error = roads.add_column("toll", amounts).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let total = |name: &str| {
        let mut wishes = Wishes::default();
        wishes.minimize = name.parse().ok();
        minhp::trip(&roads, &wishes, &Options::default()).map(|trip| trip.total())
    };
    assert_eq!(total("travel_time"), Ok(Some(0.3)));
    let error = total("toll").unwrap_err().to_string();
    assert!(error.contains("no column \"toll\"") && error.contains("Travel time"), "{error}");
}

#[test]
fn a_loop_that_costs_nothing_is_not_walked_for_ever() {
    let level = crate::level(&["0 1 0"], |rules| rules.moves = minhp::Moves::Four);
    let mut wishes = Wishes::default();
    wishes.minimize = Some(Measure::Stops);
    let trip = minhp::trip(&level, &wishes, &Options::default()).unwrap();
    assert_eq!(trip.route().unwrap().to_string(), "R R");
}
