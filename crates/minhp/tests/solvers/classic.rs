use fastrand::Rng;
use minhp::{Error, Grid, Level, Method, Options, Outcome, Pos, Rules, min_health};

use crate::{level, replay};

const PRINCESS: [&str; 3] = ["-2 -3 3", "-5 -10 1", "10 30 -5"];

fn by_every_method(values: &[i32], cols: usize) -> i64 {
    let need = min_health(values, cols).unwrap();
    let level = Level::new(Grid::new(values.to_vec(), cols).unwrap(), Rules::default()).unwrap();
    let mut options = Options::default();
    for method in [Method::Fast, Method::Table, Method::TwoPass, Method::Forward] {
        options.method = method;
        assert_eq!(
            minhp::solve(&level, &options).unwrap().need(),
            Some(need),
            "{method:?} {values:?}"
        );
    }
    let answer = minhp::route(&level, &options).unwrap();
    assert_eq!(replay(&level, need, answer.route().unwrap()).outcome(), Outcome::Arrived);
    need
}

/// Every route from `pos` as (need, total change, moves), right before down.
fn all_routes(grid: &Grid, pos: Pos, cost: i64) -> Vec<(i64, i64, String)> {
    let Some(value) = grid.get(pos).map(i64::from) else { return Vec::new() };
    let value = if pos == Pos::default() { value } else { value - cost };
    if pos == Pos::new(grid.rows() - 1, grid.cols() - 1) {
        return vec![((1 - value).max(1), value, String::new())];
    }
    let ways = [("R", Pos::new(pos.row, pos.col + 1)), ("D", Pos::new(pos.row + 1, pos.col))];
    let onward = ways.into_iter().flat_map(|(name, to)| {
        all_routes(grid, to, cost).into_iter().map(move |(need, total, moves)| {
            ((need - value).max(1), total + value, format!("{name} {moves}"))
        })
    });
    onward.collect()
}

#[test]
fn the_princess_needs_seven() {
    let level = level(&PRINCESS, |_| {});
    let answer = minhp::route(&level, &Options::default()).unwrap();
    assert_eq!((answer.need(), answer.route().unwrap().to_string()), (Some(7), "R R D D".into()));
    assert_eq!(
        minhp::table(&level, &Options::default()).unwrap().into_needs(),
        [7, 5, 2, 6, 11, 5, 1, 1, 6]
    );
    let points = minhp::tradeoff(&level, &Options::default()).unwrap();
    assert_eq!(
        points.iter().map(|p| (p.health, p.end_health)).collect::<Vec<_>>(),
        [(7, 1), (8, 36)]
    );
}

#[test]
fn right_comes_before_down_on_a_tie() {
    let answer =
        minhp::route(&level(&["0 0 0", "0 0 0", "0 0 0"], |_| {}), &Options::default()).unwrap();
    assert_eq!(answer.route().unwrap().to_string(), "R R D D");
}

#[test]
fn every_method_agrees_with_trying_all_routes() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1500 {
        let (rows, cols) = (rng.usize(1..6), rng.usize(1..6));
        let extreme = rng.u8(..4) == 0;
        let value = |_| match extreme {
            true => rng.choice([i32::MIN, i32::MAX, 0, -1]).unwrap(),
            false => rng.i32(-9..7),
        };
        let values: Vec<i32> = (0..rows * cols).map(value).collect();
        let routes = all_routes(&Grid::new(values.clone(), cols).unwrap(), Pos::default(), 0);
        assert_eq!(Some(by_every_method(&values, cols)), routes.iter().map(|route| route.0).min());
    }
}

#[test]
fn the_tradeoff_is_every_unbeaten_route() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..1000 {
        let (rows, cols) = (rng.usize(2..6), rng.usize(2..6));
        let mut grid =
            Grid::new((0..rows * cols).map(|_| rng.i32(-20..20)).collect(), cols).unwrap();
        grid.set(Pos::new(rng.usize(1..rows), rng.usize(..cols - 1)), None);
        let mut rules = Rules::default();
        rules.step_cost = rng.i64(0..3);
        let routes = all_routes(&grid, Pos::default(), rules.step_cost);
        let pairs: Vec<_> = routes.iter().map(|route| (route.0, route.1)).collect();
        let is_beaten = |a: &(i64, i64)| pairs.iter().any(|b| b != a && b.0 <= a.0 && b.1 >= a.1);
        let mut best: Vec<_> =
            pairs.iter().filter(|p| !is_beaten(p)).map(|p| (p.0, p.0 + p.1)).collect();
        best.sort_unstable();
        best.dedup();
        let level = Level::new(grid, rules).unwrap();
        let points = minhp::tradeoff(&level, &Options::default()).unwrap();
        assert_eq!(points.iter().map(|p| (p.health, p.end_health)).collect::<Vec<_>>(), best);
        for point in points {
            let walk = replay(&level, point.health, &point.route);
            assert_eq!((walk.outcome(), walk.last().health), (Outcome::Arrived, point.end_health));
        }
    }
}

#[test]
fn the_forward_method_stops_at_its_bound() {
    // The deeper a route dips in the first rooms, the more it gains back.
    let side = 500;
    let value = |index: i32| match (index / side, index % side) {
        (0, _) => -1,
        (1, col) if col % 2 == 0 => 3 * col,
        (1, _) => i32::MIN,
        _ => 0,
    };
    let values: Vec<i32> = (0..side * side).map(value).collect();
    let grid = Grid::with_walls(values, side as usize).unwrap();
    let error = minhp::tradeoff(&Level::new(grid, Rules::default()).unwrap(), &Options::default())
        .unwrap_err();
    assert!(error.to_string().contains("20000000 kept pairs"), "{error}");
}

#[test]
fn a_large_grid_gives_one_answer_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(6);
    let values: Vec<i32> = (0..2100 * 2100).map(|_| rng.i32(-1000..300)).collect();
    let level = Level::new(Grid::new(values, 2100).unwrap(), Rules::default()).unwrap();
    let mut options = Options::default();
    let answers = [1, 2, 4].map(|threads| {
        options.threads = std::num::NonZero::new(threads);
        minhp::route(&level, &options).unwrap()
    });
    assert_eq!(
        answers[0].need(),
        minhp::table(&level, &Options::default()).unwrap().get(Pos::default())
    );
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

#[test]
fn bad_cells_are_refused() {
    assert_eq!(min_health::<i32>(&[], 3), Err(Error::Empty));
    assert!(matches!(min_health(&[1, 2, 3], 2), Err(Error::Ragged { cells: 3, cols: 2, .. })));
    assert!(matches!(min_health(&[1], 0), Err(Error::Ragged { .. })));
    let error = min_health(&[0_i64, 0, 1 << 31], 1).unwrap_err();
    assert!(error.to_string().contains("2147483648 at row 2, column 0"), "{error}");
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn published_answers_hold() {
    let folder = std::env::var("MINHP_TEST_DATA").unwrap();
    let lines = std::fs::read_to_string(format!("{folder}/classic.jsonl")).unwrap();
    assert!(lines.lines().count() > 20);
    for line in lines.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let rows: Vec<Vec<i32>> = serde_json::from_value(case["grid"].clone()).unwrap();
        assert_eq!(by_every_method(&rows.concat(), rows[0].len()), case["answer"], "{line}");
    }
}
