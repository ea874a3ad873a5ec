//! Links and one-way rooms, against the same grid without them.

use fastrand::Rng;
use minhp::{Grid, Level, Move, Moves, Options, Pos, Rules};

use crate::timing::{best_of, show};

const WAYS: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];

fn plain(side: usize, moves: Moves, cap: Option<i64>, mut value: impl FnMut(Pos) -> i32) -> Level {
    let values = (0..side * side).map(|room| value(Pos::new(room / side, room % side))).collect();
    let mut rules = Rules::default();
    (rules.moves, rules.cap) = (moves, cap);
    Level::new(Grid::new(values, side).unwrap(), rules).unwrap()
}

/// A portal for every thousand rooms, and a tenth of the rooms with one exit.
fn with_portals(mut level: Level) -> Level {
    let (side, mut rng) = (level.grid().cols(), Rng::with_seed(1));
    let room = |rng: &mut Rng| Pos::new(rng.usize(1..side - 1), rng.usize(1..side - 1));
    for _ in 0..side * side / 1000 {
        level.add_link(room(&mut rng), room(&mut rng), 0).unwrap();
    }
    for pos in (0..side * side).map(|room| Pos::new(room / side, room % side)) {
        if rng.u8(..10) == 0 && pos.row.min(pos.col) > 1 {
            level.limit_exits(pos, &[WAYS[rng.usize(..4)]]).unwrap();
        }
    }
    level
}

/// One-way rows that wind to the goal, with a link back to the start from the end of each.
fn with_bends(mut level: Level) -> Level {
    let side = level.grid().cols();
    for (row, col) in (0..side * side).map(|room| (room / side, room % side)) {
        let (onward, end) = if row % 2 == 0 { (Move::Right, side - 1) } else { (Move::Left, 0) };
        let pos = Pos::new(row, col);
        level.limit_exits(pos, &[if col == end { Move::Down } else { onward }]).unwrap();
        if col == end {
            level.add_link(pos, Pos::new(0, 0), 0).unwrap();
        }
    }
    level
}

pub fn links() {
    type Value = fn(&mut Rng, Pos) -> i32;
    type Shape = (&'static str, Moves, Option<i64>, Value, fn(Level) -> Level);
    let losses: Value = |rng, _| rng.i32(-1000..0);
    let mixed: Value = |rng, _| rng.i32(-1000..=300);
    let springs: Value = |rng, _| if rng.u16(..500) == 0 { 20 } else { rng.i32(-8..0) };
    let seesaw: Value = |_, pos| [-2, -2, 5, -2][pos.col % 4];
    let shapes: [Shape; _] = [
        ("Losses, portals", Moves::Four, None, losses, with_portals),
        ("Values up to 300, portals", Moves::Four, None, mixed, with_portals),
        ("Sparse springs, a cap, portals", Moves::Four, Some(60), springs, with_portals),
        ("Right and down, portals", Moves::RightDown, None, mixed, with_portals),
        ("One winding road, up and down", Moves::Four, None, seesaw, with_bends),
    ];
    println!("| Shape | 1,000² | Without links | Ratio | Ten times the rooms |");
    println!("|---|---|---|---|---|");
    for (name, moves, cap, value, add_links) in shapes {
        let grid = |side| {
            let mut rng = Rng::with_seed(0);
            plain(side, moves, cap, |pos| value(&mut rng, pos))
        };
        let levels = [grid(1000), add_links(grid(1000)), add_links(grid(3163))];
        let [mut a, mut b, mut c] = levels
            .each_ref()
            .map(|level| move || drop(minhp::solve(level, &Options::default()).unwrap()));
        let [without, with, large] = best_of([&mut a, &mut b, &mut c]);
        let (ratio, growth) = (with / without, large / with);
        println!("| {name} | {} | {} | {ratio:.1}× | {growth:.1}× |", show(with), show(without));
    }
}
