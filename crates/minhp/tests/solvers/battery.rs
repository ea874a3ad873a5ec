//! Terrain, graphs, the reach and the least cap, against the exhaustive twin.

use std::collections::HashMap;

use fastrand::Rng;
use minhp::{
    Atlas, Grid, Level, Moves, Notation, Options, Outcome, Pos, Reason, Resolution, Terrain,
    Vehicle,
};

use crate::exhaustive::{item_game, tangle};
use crate::twin::{Game, State};
use crate::{replay, rounds};

/// Makes links the only moves of a game.
fn shut(game: &mut Game) {
    game.exits = game.rooms().map(|pos| (pos, Vec::new())).collect();
}

/// Random hills, and the same as a list of edges whose costs are worked out in integers.
fn hills(rng: &mut Rng) -> (Level, Game) {
    let mut game = Game::random(rng, 5);
    game.values.iter_mut().flatten().flatten().for_each(|value| *value = 0);
    (game.rules.step_cost, game.rules.diagonal_cost) = (0, None);
    game.rules.cap = rng.bool().then(|| rng.i64(10..60));
    let refills = (0..rng.u8(..4)).map(|_| game.any_room(rng));
    game.rules.refills = refills
        .filter(|pos| game.rules.cap.is_some() && game.values[pos.row][pos.col].is_some())
        .collect();
    let heights: HashMap<Pos, i32> = game.rooms().map(|pos| (pos, rng.i32(0..9))).collect();
    // In tenths, with rows 3 and columns 4 apart.
    let (flat, climb, recover, grade) =
        (rng.i32(0..3), rng.i32(0..6), rng.i32(0..=10), rng.i32(5..30));
    let mut vehicle = Vehicle::default();
    [vehicle.flat, vehicle.climb, vehicle.recover] =
        [flat, climb, recover].map(|tenths| f64::from(tenths) / 10.0);
    vehicle.max_grade = Some(f64::from(grade) / 10.0);
    let cells = game
        .rooms()
        .map(|pos| game.values[pos.row][pos.col].map_or(f64::NAN, |_| heights[&pos].into()));
    let mut terrain =
        Terrain::new(cells.collect(), game.values[0].len(), (3.0, 4.0), vehicle).unwrap();
    // Even factors have a whole mean.
    let mut friction: HashMap<Pos, i32> = game.rooms().map(|pos| (pos, 1)).collect();
    if rng.u8(..3) == 0 {
        friction = game.rooms().map(|pos| (pos, 2 * rng.i32(0..3))).collect();
        terrain =
            terrain.with_friction(game.rooms().map(|pos| friction[&pos].into()).collect()).unwrap();
    }
    let notation = Notation::new(Atlas::default(), "0.1".parse::<Resolution>().ok());
    let level = Level::named(terrain.grid().unwrap(), game.rules.clone(), notation).unwrap();
    let mut links = Vec::new();
    for from in game.rooms() {
        let mut there = game.clone();
        (there.rules.start, there.rules.goals) = (Some(from), Vec::new());
        for (_, State { pos: to, .. }, _) in
            there.first().map(|first| there.steps(first.0)).unwrap_or_default()
        {
            let distance = [0, 3, 4, 5][from.row.abs_diff(to.row) + 2 * from.col.abs_diff(to.col)];
            let rise = heights[&to] - heights[&from];
            let work = flat * distance * (friction[&from] + friction[&to]) / 2 + climb * rise;
            let cost = if work >= 0 { work } else { -(-work * recover / 10) };
            links.extend((10 * rise.abs() <= grade * distance).then_some((from, to, cost)));
        }
    }
    game.links = links;
    shut(&mut game);
    (level.on_terrain(terrain).unwrap(), game)
}

/// A graph, whose cycles may gain or not.
fn roads(rng: &mut Rng) -> (Level, Game) {
    let nodes = rng.usize(2..9);
    let mut game = Game {
        values: (0..nodes).map(|_| vec![Some(rng.i32(-2..=0))]).collect(),
        ..Game::default()
    };
    (game.rules.start, game.rules.goals) = (Some(Pos::default()), vec![Pos::new(nodes - 1, 0)]);
    game.rules.cap = rng.bool().then(|| rng.i64(5..40));
    game.rules.refills.extend(game.rules.cap.map(|_| game.any_room(rng)));
    let (heights, least) =
        (Vec::from_iter((0..nodes).map(|_| rng.i32(0..15))), rng.choice([0, 0, -4]).unwrap());
    for _ in 0..3 * nodes {
        let (from, to) = (game.any_room(rng), game.any_room(rng));
        game.links.push((from, to, heights[to.row] - heights[from.row] + rng.i32(least..9)));
    }
    let names =
        Atlas::of_nodes((0..nodes).map(|node| format!("(node {node})")).collect(), Vec::new());
    let grid = Grid::new(game.values.iter().map(|row| row[0].unwrap()).collect(), 1).unwrap();
    let mut level = Level::named(grid, game.rules.clone(), Notation::new(names, None)).unwrap();
    if rng.u8(..4) == 0 {
        game = Game { forced: Vec::new(), ..game.with_portals(rng) };
    }
    game.link(&mut level, &|pos| pos);
    shut(&mut game);
    (level, game)
}

/// Of any layout, and now and then with waypoints.
pub(crate) fn any_level(rng: &mut Rng) -> (Level, Game) {
    let (mut level, mut game) = any_layout(rng);
    if rng.u8(..4) == 0 {
        game = game.with_waypoints(rng);
        level.set_rules(game.rules.clone()).unwrap();
    }
    (level, game)
}

fn any_layout(rng: &mut Rng) -> (Level, Game) {
    let game = match rng.u8(..6) {
        0 => return hills(rng),
        1 => return roads(rng),
        2 => tangle(rng, 8),
        3 => item_game(rng).with_passages(rng),
        4 => Game::random(rng, 5).with_passages(rng).with_shapes(rng),
        _ => Game::random(rng, 5),
    };
    (game.level(), game)
}

#[test]
fn needs_routes_and_tables_on_terrain_and_graphs_agree() {
    let (mut rng, mut too_steep) = (Rng::with_seed(30), 0);
    for round in 0..rounds(6000) {
        let (level, mut game) = if round % 2 == 0 { hills(&mut rng) } else { roads(&mut rng) };
        let (answer, table) = (
            minhp::route(&level, &Options::default()).unwrap(),
            minhp::table(&level, &Options::default()).unwrap(),
        );
        game.check_need(answer.need());
        too_steep += usize::from(answer.reason() == Some(&Reason::Grade));
        if let Some((need, route)) = answer.need().zip(answer.route()) {
            let route =
                level.notation().parse_route(&level.notation().route(route).to_string()).unwrap();
            assert_eq!(replay(&level, need, &route).outcome(), Outcome::Arrived, "{game:?}");
        }
        for pos in game.rooms() {
            game.rules.start = Some(pos);
            game.check_need(table.get(pos));
        }
    }
    assert!(too_steep > 5);
}

#[test]
fn the_reach_is_the_most_health_in_each_room() {
    let (mut rng, mut endless) = (Rng::with_seed(31), 0);
    for _ in 0..rounds(1500) {
        let (level, mut game) = any_level(&mut rng);
        let (health, options) =
            (rng.i64(game.rules.floor..=game.rules.cap.unwrap_or(30)), Options::default());
        game.rules.goals.clear();
        if game.rooms().count() > 9 && level.has_items() {
            continue;
        }
        let first = game.begin(health);
        let best = game.spread(first);
        if best.values().any(|&health| health > 300) {
            endless += 1;
            assert!(
                minhp::reach(&level, health, &options)
                    .unwrap_err()
                    .to_string()
                    .contains("healing loop")
            );
            continue;
        }
        let reaches = [
            minhp::reach(&level, health, &options).unwrap(),
            minhp::reach_and_back(&level, health, &options).unwrap(),
        ];
        assert!(reaches.iter().all(minhp::Reach::is_exact), "{game:?}");
        for pos in game.rooms() {
            let here = best.iter().filter(|found| found.0.pos == pos);
            let gets_home = |&(&state, &health): &(&State, &i64)| {
                game.spread(Some((state, health))).keys().any(|state| state.pos == level.start())
            };
            let most = [
                here.clone().map(|found| *found.1).max(),
                here.filter(gets_home).map(|found| *found.1).max(),
            ];
            assert_eq!(
                [reaches[0].health(pos), reaches[1].health(pos)],
                most,
                "{health} at {pos}: {game:?}"
            );
        }
    }
    assert!(endless > 20);
}

#[test]
fn the_least_cap_arrives_and_one_less_does_not() {
    let mut rng = Rng::with_seed(32);
    for _ in 0..rounds(8000) {
        let (level, mut game) = any_level(&mut rng);
        let answer = minhp::least_cap(&level, &Options::default()).unwrap();
        let mut arrives = |cap: i64| {
            game.rules.cap = Some(cap);
            cap >= game.rules.floor && game.is_enough(cap)
        };
        assert!(
            answer.is_exact() && !arrives(answer.cap().map_or(300, |cap| cap - 1)),
            "{answer} {level:?}"
        );
        let Some((cap, route)) = answer.cap().zip(answer.route()) else { continue };
        assert!(arrives(cap), "{cap} {level:?}");
        let mut rules = level.rules().clone();
        rules.cap = Some(cap);
        assert_eq!(
            replay(&level.with_rules(rules).unwrap(), cap, route).outcome(),
            Outcome::Arrived
        );
    }
}

#[test]
fn a_height_that_stands_for_no_data_is_named() {
    let mut vehicle = Vehicle::default();
    vehicle.climb = 1.0;
    let terrain = Terrain::new(vec![5.0, -3.4e38], 2, (1.0, 1.0), vehicle).unwrap();
    let mut rules = minhp::Rules::default();
    rules.moves = Moves::Eight;
    let error =
        Level::new(terrain.grid().unwrap(), rules).unwrap().on_terrain(terrain).unwrap_err();
    assert!(error.to_string().contains("row 0, column 0 to -3.4e38"), "{error}");
}

#[test]
fn a_walk_is_hopeless_once_no_way_on_arrives() {
    let (mut rng, mut hopeless) = (Rng::with_seed(33), 0);
    for _ in 0..rounds(1500) {
        let (level, game) = any_level(&mut rng);
        let health = rng.i64(game.rules.floor..=game.rules.cap.unwrap_or(20));
        let mut now = game.begin(health);
        let mut steps = Vec::new();
        while let Some((state, left)) = now.filter(|_| steps.len() < 4 && game.rooms().count() <= 9)
        {
            let walk = replay(&level, health, &steps.iter().copied().collect());
            let arrives = game.spread(now).keys().any(|&state| game.has_arrived(state));
            let is_hopeless = minhp::is_hopeless(&level, &walk, &Options::default()).unwrap();
            // Among items, a forced room is judged in the walker's favour.
            assert!(
                is_hopeless != arrives || !is_hopeless && game.forced.contains(&state.pos),
                "{health} {steps:?} {game:?}"
            );
            hopeless += usize::from(is_hopeless);
            let Some(step) = rng.choice(game.steps(state)).map(|way| way.0) else { break };
            let (_, next, change) = game
                .steps(state)
                .into_iter()
                .filter(|way| way.0 == step)
                .max_by_key(|way| way.2)
                .unwrap();
            now = game.health_in(next.pos, left + change).map(|health| (next, health));
            // The twin has a link for each move over terrain.
            let mut moves = level.moves().iter().map(|&way| minhp::Step::Move(way));
            let on_terrain = moves.find(|&way| {
                level.terrain().is_some() && level.destination(state.pos, way) == Some(next.pos)
            });
            steps.push(on_terrain.unwrap_or(step));
        }
    }
    assert!(hopeless > 100);
}
