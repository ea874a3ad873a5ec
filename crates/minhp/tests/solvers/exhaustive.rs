//! Needs, routes, tables and reasons against the exhaustive twin.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use minhp::{Answer, Level, Moves, Once, Options, Outcome, Pos, Reason, Route, Step, Sweep};

use crate::twin::{Game, PLENTY};
use crate::{replay, rounds};

impl Game {
    pub(crate) fn check_need(&self, need: Option<i64>) {
        let too_little = need.map_or(self.rules.cap.unwrap_or(PLENTY), |need| need - 1);
        assert!(
            too_little < self.rules.floor || !self.is_enough(too_little),
            "{need:?} is too much: {self:?}"
        );
        assert!(need.is_none_or(|need| self.is_enough(need)), "{need:?} is too little: {self:?}");
    }

    fn check_reason(&self, reason: &Reason) {
        let up_to = |nth: usize| {
            let mut game = self.clone();
            game.rules.goals = game.rules.via.split_off(nth)[..1].to_vec();
            game
        };
        let is_lost = |game: &Game| !game.is_enough(game.rules.cap.unwrap_or(PLENTY));
        let lost = (0..self.rules.via.len()).map(up_to).find(is_lost);
        let place = lost.as_ref().map(|game| game.rules.goals[0]);
        let place = place.map(|pos| format!("{},{}", pos.row, pos.col));
        assert_eq!(reason.waypoint(), place.as_deref(), "{self:?}");
        lost.as_ref().unwrap_or(self).check_cause(reason.cause());
    }

    /// Eases the level step by step. The cause is the first step that lets the walker through.
    fn check_cause(&self, reason: &Reason) {
        let mut eased = self.harmless();
        let arrives = |game: &Game| game.is_enough(game.rules.floor);
        // Such a door keeps its corners, but takes no key.
        let open = |game: &mut Game, names: &[usize]| {
            game.doors
                .iter_mut()
                .filter(|door| names.contains(&door.1))
                .for_each(|door| door.2.count = 0);
        };
        assert_eq!(*reason == Reason::Cap, arrives(&eased), "{reason:?}: {self:?}");
        if let (Reason::Key(name), false) = (reason, self.damages.is_empty()) {
            // Formulas have several names, so only the kind of reason is checked.
            assert!(["0", "1", "sword", "boots"].contains(&&**name));
        } else if let Reason::Key(name) = reason {
            // Opening its doors must make the difference, with or without the other name's.
            let blamed: usize = name.parse().unwrap();
            let is_the_difference = |others: &[usize]| {
                let mut game = eased.clone();
                open(&mut game, others);
                let before = arrives(&game);
                open(&mut game, &[blamed]);
                !before && arrives(&game)
            };
            assert!(
                is_the_difference(&[]) || is_the_difference(&[1 - blamed]),
                "{reason:?}: {self:?}"
            );
        }
        open(&mut eased, &[0, 1]);
        eased.damages.clear();
        assert_eq!(
            matches!(reason, Reason::Cap | Reason::Key(_)),
            arrives(&eased),
            "{reason:?}: {self:?}"
        );
        (eased.exits, eased.forced) = (Vec::new(), Vec::new());
        assert_eq!(
            matches!(reason, Reason::Walls | Reason::Moves),
            !arrives(&eased),
            "{reason:?}: {self:?}"
        );
        if *reason == Reason::Moves {
            eased.values.iter_mut().flatten().for_each(|room| *room = Some(0));
            // Those that led into walls must not come to life.
            (eased.links, eased.groups) = (Vec::new(), Vec::new());
            assert!(!arrives(&eased), "{self:?}");
        }
    }

    /// Walks the steps as the twin understands them, and returns the health on arrival.
    fn end_health(&self, health: i64, steps: &[Step]) -> Option<i64> {
        let (mut state, change) = self.first()?;
        let mut health = self.health_in(state.pos, health + change)?;
        for &step in steps {
            let ways = self.steps(state).into_iter().filter(|way| way.0 == step);
            let (_, next, change) = ways.max_by_key(|way| way.2)?;
            (state, health) = (next, self.health_in(next.pos, health + change)?);
        }
        self.has_arrived(state).then_some(health)
    }
}

fn check_route(game: &Game, level: &Level, answer: &Answer) {
    assert_eq!(answer.need().is_some(), answer.route().is_some());
    let (Some(need), Some(route)) = (answer.need(), answer.route()) else { return };
    let arrives =
        |health, route: &Route| replay(level, health, route).outcome() == Outcome::Arrived;
    let walk = replay(level, need, route);
    assert_eq!(
        (walk.outcome(), walk.last().step),
        (Outcome::Arrived, route.len()),
        "{route} {level:?}"
    );
    assert!(need == 0 || !arrives(need - 1, route), "{route} {level:?}");
    assert!(answer.leans_on_loop() || route.stretches().all(|(_, laps)| laps == 1));

    // No round trip can be left out.
    let moves: Vec<Step> = route
        .steps()
        .flat_map(|(steps, laps)| Vec::from_iter(steps).repeat(laps as usize))
        .collect();
    assert_eq!(game.end_health(need, &moves), Some(walk.last().health), "{route} {game:?}");
    assert_eq!(route.to_string().parse().as_ref(), Ok(route));
    // That is not promised beside the laps of a one-way cycle, or laps through a waypoint.
    let is_one_way =
        !(game.all_links().is_empty() && game.exits.is_empty() && game.forced.is_empty());
    let has_a_cycle = (is_one_way || !game.rules.via.is_empty()) && answer.leans_on_loop();
    let path = walk.path().unwrap();
    let checked = if has_a_cycle { 0 } else { path.len() };
    for (from, to) in (0..checked.min(40)).flat_map(|to| (0..to).map(move |from| (from, to))) {
        if path[from].pos == path[to].pos && !game.forced.contains(&path[to].pos) {
            let shorter = moves[..from].iter().chain(&moves[to..]).copied().collect();
            assert!(!arrives(need, &shorter), "{route} idles in {from}..{to}: {level:?}");
        }
    }
}

fn check_exact(game: &Game) -> Answer {
    let level = game.level();
    let answer = minhp::route(&level, &Options::default()).unwrap();
    assert!(answer.is_exact(), "{game:?}");
    game.check_need(answer.need());
    check_route(game, &level, &answer);
    answer.reason().inspect(|reason| game.check_reason(reason));
    let solved = minhp::solve(&level, &Options::default()).unwrap();
    assert_eq!((solved.need(), solved.leans_on_loop()), (answer.need(), answer.leans_on_loop()));
    answer
}

pub(crate) fn item_game(rng: &mut Rng) -> Game {
    let game = Game::random(rng, 4).with_pickups(rng).with_locks(rng, 3);
    if rng.u8(..3) == 0 { game.with_gear(rng) } else { game }
}

/// Checks many games, and that each of the reasons turned up.
fn check_many(seed: u64, reasons: &[&str], mut game: impl FnMut(&mut Rng) -> Game) -> Vec<Answer> {
    let mut rng = Rng::with_seed(seed);
    let answers: Vec<_> = (0..rounds(5000)).map(|_| check_exact(&game(&mut rng))).collect();
    for &name in reasons {
        let count =
            answers.iter().filter(|answer| answer.reason().map(Reason::name) == Some(name)).count();
        assert!(count > 10, "{name}");
    }
    answers
}

#[test]
fn levels_without_items_agree() {
    let answers = check_many(7, &["cap", "walls"], |rng| Game::random(rng, 6));
    assert!(answers.iter().filter(|answer| answer.leans_on_loop()).count() > 100);
}

#[test]
fn levels_with_one_way_moves_agree() {
    check_many(15, &["cap", "walls", "one_way"], |rng| Game::random(rng, 6).with_passages(rng));
}

/// Few moves, most of them links, and a heavy loss at the goal: long cycles must pay for it.
pub(crate) fn tangle(rng: &mut Rng, rooms: usize) -> Game {
    let mut game = Game {
        values: vec![(0..rooms).map(|_| Some(rng.i32(-6..6))).collect()],
        ..Game::default()
    };
    game.values[0][rooms - 1] = Some(rng.i32(-60..0));
    (game.rules.start, game.rules.goals) = (Some(Pos::default()), vec![Pos::new(0, rooms - 1)]);
    game.rules.cap = rng.bool().then(|| rng.i64(5..70));
    game.links = (0..rng.usize(1..rooms))
        .map(|_| (game.any_room(rng), game.any_room(rng), rng.i32(-2..5)))
        .collect();
    if rng.u8(..4) == 0 { game.with_portals(rng) } else { game }
}

#[test]
fn cycles_of_any_length_agree() {
    let plain = check_many(16, &["cap"], |rng| tangle(rng, 12));
    let with_items =
        check_many(17, &["cap"], |rng| tangle(rng, 8).with_pickups(rng).with_locks(rng, 2));
    for answers in [plain, with_items] {
        let has_long_loop =
            |route: &&Route| route.stretches().any(|(moves, laps)| moves.len() > 2 && laps > 1);
        assert!(answers.iter().filter_map(Answer::route).filter(has_long_loop).count() > 30);
    }
}

#[test]
fn levels_with_one_time_rooms_and_keys_agree() {
    check_many(8, &["cap", "key"], item_game);
}

#[test]
fn levels_with_gear_agree() {
    check_many(24, &["cap", "key"], |rng| Game::random(rng, 4).with_gear(rng));
    check_many(25, &["cap", "key"], |rng| tangle(rng, 8).with_gear(rng));
}

#[test]
fn levels_with_every_rule_agree() {
    check_many(18, &["cap", "key", "one_way"], |rng| item_game(rng).with_passages(rng));
}

#[test]
fn levels_with_waypoints_agree() {
    check_many(26, &["cap", "walls", "moves"], |rng| Game::random(rng, 5).with_waypoints(rng));
    check_many(27, &["one_way"], |rng| Game::random(rng, 5).with_passages(rng).with_waypoints(rng));
    check_many(28, &["cap"], |rng| tangle(rng, 8).with_waypoints(rng));
}

#[test]
fn levels_with_waypoints_and_items_agree() {
    check_many(29, &["cap", "key"], |rng| item_game(rng).with_waypoints(rng));
    check_many(30, &["cap", "key"], |rng| item_game(rng).with_passages(rng).with_waypoints(rng));
}

#[test]
fn hexagons_diamonds_and_fences_agree() {
    check_many(20, &["cap", "walls"], |rng| Game::random(rng, 6).with_shapes(rng));
    check_many(21, &["key", "one_way"], |rng| item_game(rng).with_passages(rng).with_shapes(rng));
}

#[test]
fn a_level_that_is_cut_into_maps_stays_the_same() {
    let mut rng = Rng::with_seed(22);
    for _ in 0..rounds(3000) {
        let mut game = item_game(&mut rng).with_passages(&mut rng).with_shapes(&mut rng);
        game.rules.once = Once::None;
        let (world, place) = game.as_world(&mut rng);
        let (answer, notation) =
            (minhp::route(&world, &Options::default()).unwrap(), world.notation());
        game.check_need(answer.need());
        let (Some(need), Some(route)) = (answer.need(), answer.route()) else { continue };
        let text = notation.route(route).to_string();
        let walk = replay(&world, need, &notation.parse_route(&text).unwrap());
        assert_eq!(walk.outcome(), Outcome::Arrived, "{text}");
        assert!(game.rules.goals.iter().any(|&goal| place(goal) == walk.last().pos));
    }
}

#[test]
fn a_goal_behind_the_start_is_not_blamed_on_walls() {
    let mut game = Game { values: vec![vec![Some(0); 2]; 2], ..Game::default() };
    (game.rules.start, game.rules.goals) = (Some(Pos::new(1, 0)), vec![Pos::new(0, 1)]);
    for cap in [None, Some(5)] {
        game.rules.cap = cap;
        assert_eq!(check_exact(&game).reason(), Some(&Reason::Moves));
    }
}

#[test]
fn rows_of_over_a_hundred_monsters_agree() {
    // The twin knows the rooms of a row that are used up as the two ends of their span.
    let mut rng = Rng::with_seed(19);
    for _ in 0..rounds(40) {
        let values: Vec<i32> = (0..150)
            .map(|_| if rng.u8(..12) == 0 { rng.i32(5..30) } else { rng.i32(-3..0) })
            .collect();
        let (start, cap, cost) =
            (rng.usize(..40), rng.choice([None, Some(150)]).unwrap(), rng.i64(0..2));
        let is_enough = |health: i64| {
            let mut best = std::collections::HashMap::new();
            let enter = |health: i64, change: i64| (health + change).min(cap.unwrap_or(i64::MAX));
            let mut todo = std::collections::BinaryHeap::from([(
                enter(health, values[start].into()),
                start,
                start,
                start,
            )]);
            while let Some((health, at, left, right)) = todo.pop().filter(|state| state.0 >= 1) {
                if at == 149 {
                    return true;
                } else if *best.entry((at, left, right)).or_insert(0) < health {
                    best.insert((at, left, right), health);
                    for to in [at.saturating_sub(1), at + 1].into_iter().filter(|&to| to != at) {
                        let value =
                            if (left..=right).contains(&to) { 0 } else { values[to].into() };
                        todo.push((enter(health, value - cost), to, left.min(to), right.max(to)));
                    }
                }
            }
            false
        };
        let mut rules = minhp::Rules::default();
        (rules.moves, rules.once, rules.start) = (Moves::Four, Once::All, Some(Pos::new(0, start)));
        (rules.cap, rules.step_cost) = (cap, cost);
        let level = Level::new(minhp::Grid::new(values.clone(), 150).unwrap(), rules).unwrap();
        let answer = minhp::route(&level, &Options::default()).unwrap();
        let need = answer.need().unwrap_or(151);
        assert!(answer.is_exact() && (need == 1 || !is_enough(need - 1)), "{answer} {level:?}");
        let walk = answer.route().map(|route| replay(&level, need, route));
        assert!(walk.is_none_or(|walk| walk.outcome() == Outcome::Arrived));
    }
}

#[test]
fn the_table_is_the_need_from_each_room() {
    let mut rng = Rng::with_seed(9);
    for round in 0..rounds(900) {
        let mut game = match round % 4 {
            0 => Game::random(&mut rng, 6),
            3 => Game::random(&mut rng, 4).with_passages(&mut rng).with_waypoints(&mut rng),
            1 => Game::random(&mut rng, 6).with_passages(&mut rng),
            _ => tangle(&mut rng, 12),
        };
        let table = minhp::table(&game.level(), &Options::default()).unwrap();
        for pos in
            (0..table.rows()).flat_map(|row| (0..table.cols()).map(move |col| Pos::new(row, col)))
        {
            game.rules.start = Some(pos);
            game.check_need(table.get(pos));
        }
    }
}

#[test]
fn levels_crowded_with_pickups_agree() {
    let mut rng = Rng::with_seed(14);
    (0..rounds(1000)).for_each(|_| drop(check_exact(&Game::crowded(&mut rng))));
}

#[test]
fn levels_in_which_walking_is_free_agree() {
    let mut rng = Rng::with_seed(23);
    (0..rounds(500))
        .for_each(|_| drop(check_exact(&Game::tower(&mut rng).with_locks(&mut rng, 3))));
}

#[test]
fn bounds_hold_however_early_the_search_stops() {
    let mut rng = Rng::with_seed(10);
    let mut open = 0;
    for round in 0..rounds(3000) {
        let game = if round % 2 == 0 {
            item_game(&mut rng).with_passages(&mut rng)
        } else {
            Game::crowded(&mut rng)
        };
        let level = game.level();
        let truth = minhp::solve(&level, &Options::default()).unwrap().need();
        let mut options = Options::default();
        if rng.bool() {
            options.time_limit = Duration::from_micros(rng.u64(..400));
        } else {
            options.watch(|_| ControlFlow::Break(()));
        }
        let answer = minhp::route(&level, &options).unwrap();
        let or_never = |health: Option<i64>| health.unwrap_or(i64::MAX);
        assert!((or_never(answer.at_least())..=or_never(answer.need())).contains(&or_never(truth)));
        check_route(&game, &level, &answer);
        open += usize::from(!answer.is_exact());
    }
    assert!(open > 100);
}

#[test]
fn survivable_marks_the_rooms_that_can_be_entered() {
    let mut rng = Rng::with_seed(11);
    let (mut found, mut reachable) = (0, 0);
    for round in 0..rounds(2000) {
        let game = match round % 4 {
            0 => item_game(&mut rng).with_passages(&mut rng),
            1 => Game::random(&mut rng, 6).with_passages(&mut rng),
            2 => tangle(&mut rng, 12),
            _ => Game::random(&mut rng, 6),
        };
        let level = game.level();
        let survivable = minhp::survivable(&level, &Options::default()).unwrap();
        let marked = game.rooms().filter(|&pos| survivable.contains(pos));
        let (marked, truth) =
            (marked.collect::<HashSet<_>>(), game.explore(game.rules.cap.unwrap_or(PLENTY)));
        if level.has_items() {
            assert!(marked.is_subset(&truth), "{game:?}");
            (found, reachable) = (found + marked.len(), reachable + truth.len());
        } else {
            assert_eq!(marked, truth, "{game:?}");
        }
    }
    // Among items the search is bounded, but misses next to nothing on levels this small.
    assert!(reachable > 500 && found * 100 >= reachable * 99, "{found} of {reachable}");
}

#[test]
fn a_streamed_level_gives_the_same_answer() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..rounds(3000) {
        let mut game = Game::random(&mut rng, 6);
        game.rules.moves = Moves::RightDown;
        let (mut rows, cols) = (game.values.len(), game.values[0].len());
        let is_told = rng.bool() || game.values[0][0].is_none();
        if !is_told {
            (game.rules.start, game.rules.goals) = (None, Vec::new());
        }
        let mut sweep =
            Sweep::new(&game.rules, is_told.then_some(rows), cols).unwrap().with_route();
        while rows > 0 {
            let first = rng.usize(..rows);
            sweep.push(&game.grid(first..rows)).unwrap();
            rows = first;
        }
        assert_eq!(sweep.finish(), minhp::route(&game.level(), &Options::default()), "{game:?}");
    }
}
