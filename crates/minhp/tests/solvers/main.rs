//! The solvers through the public interface, against twins that share no code with them.

mod classic;
mod exhaustive;
mod replay;
mod rules;

use minhp::{Grid, Level, Rules};

/// A level from rows of text such as `"-2 X 3"`.
fn level(rows: &[&str], change: impl FnOnce(&mut Rules)) -> Level {
    let cells = rows.iter().flat_map(|row| row.split_whitespace());
    let values: Vec<i32> = cells.map(|cell| cell.parse().unwrap_or(i32::MIN)).collect();
    let cols = values.len() / rows.len();
    let mut rules = Rules::default();
    change(&mut rules);
    Level::new(Grid::with_walls(values, cols).unwrap(), rules).unwrap()
}
