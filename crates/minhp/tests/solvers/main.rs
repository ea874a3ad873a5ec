//! The solvers through the public interface, against twins that share no code with them.

mod battery;
mod blockers;
mod classic;
mod exhaustive;
mod gear;
mod layouts;
mod margin;
mod portals;
mod reachable;
mod replay;
mod rules;
mod stuck;
mod trips;
mod twin;

use minhp::{Grid, Level, Options, Route, Rules, Walk};

fn rounds(usual: usize) -> usize {
    usual * std::env::var("MINHP_TEST_ROUNDS").map_or(1, |times| times.parse().unwrap())
}

fn replay(level: &Level, health: i64, route: &Route) -> Walk {
    minhp::replay(level, health, route, &Options::default()).unwrap()
}

/// A level from rows of text such as `"-2 X 3"`.
fn level(rows: &[&str], change: impl FnOnce(&mut Rules)) -> Level {
    let cells = rows.iter().flat_map(|row| row.split_whitespace());
    let values: Vec<i32> = cells.map(|cell| cell.parse().unwrap_or(i32::MIN)).collect();
    let cols = values.len() / rows.len();
    let mut rules = Rules::default();
    change(&mut rules);
    Level::new(Grid::with_walls(values, cols).unwrap(), rules).unwrap()
}
