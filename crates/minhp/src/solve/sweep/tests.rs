//! Every instruction set, thread count and cell type against a plain table.

use fastrand::Rng;

use super::band::{Course, Swept, TILE_COLS};
use super::tile::Block;
use super::{Cell, whole};
use crate::level::grid::Walls;
use crate::solve::textbook;
use crate::solve::vectors::tests::instruction_sets;
use crate::{Grid, Level, Options, Outcome, Pos, Route, Rules};

/// Sizes around the lanes, the strips and the relay.
const SIDES: [usize; 18] = [1, 2, 3, 4, 7, 8, 9, 11, 12, 15, 16, 17, 31, 32, 33, 63, 65, 130];

fn shapes() -> impl Iterator<Item = (usize, usize)> {
    let long = [
        (35, TILE_COLS - 1),
        (5, TILE_COLS + 1),
        (130, TILE_COLS + 13),
        (2100, 5),
        (2100, 20),
        (300, 45),
    ];
    SIDES.into_iter().flat_map(|rows| SIDES.map(|cols| (rows, cols))).chain(long)
}

fn values(rng: &mut Rng, count: usize) -> Vec<i32> {
    let kind = rng.u8(..7);
    let value = |_| match kind {
        0 => rng.i32(-1..=1),
        1 => rng.i32(..),
        2 => rng.choice([i32::MIN, i32::MAX, i32::MIN + 1, 0, -1]).unwrap(),
        // Spares cross the lanes' limit part of the way through.
        3 => rng.i32(-40_000_000..0),
        4 if rng.usize(..count) < 2 => rng.choice([i32::MIN, i32::MAX, -(1 << 30)]).unwrap(),
        _ => rng.i32(-1000..300),
    };
    (0..count).map(value).collect()
}

/// The sweep on each instruction set, alone and on several threads.
fn every_way<T: Cell>(block: &Block<'_, T>, mut course: Course, check: impl Fn(&Course, Swept)) {
    for vectors in instruction_sets() {
        course.vectors = vectors;
        check(&course, whole::sweep(block, &course, &Options::default()));
        for threads in [2, 3] {
            check(&course, whole::relay(block, &course, threads).unwrap_or(Swept::NOTHING));
        }
    }
}

fn check_classic<T: Cell>(cells: &[T], cols: usize) {
    let values: Vec<i32> = cells.iter().map(|&cell| cell.into() as i32).collect();
    let need = textbook::table(&values, cols);
    let goal = Pos::new(cells.len() / cols - 1, cols - 1);
    let course = Course::new(&Rules::default(), Pos::default(), vec![goal], false);
    every_way(
        &Block { cells, cols, first_row: 0, walls: &Walls::NONE },
        course,
        |course, swept| {
            assert_eq!(swept.spare + 1, need, "to {goal} on {:?}", course.vectors);
            assert!(!swept.out_of_range);
        },
    );
}

#[test]
fn every_cell_type_agrees_with_the_table() {
    let mut rng = Rng::with_seed(1);
    for (rows, cols) in shapes() {
        let values = values(&mut rng, rows * cols);
        check_classic(&values, cols);
        check_classic(&values.iter().map(|&v| v as i8).collect::<Vec<_>>(), cols);
        check_classic(&values.iter().map(|&v| v as i16).collect::<Vec<_>>(), cols);
        check_classic(&values.iter().map(|&v| i64::from(v)).collect::<Vec<_>>(), cols);
    }
}

#[test]
fn a_wide_cell_out_of_range_is_found_wherever_it_is() {
    let mut rng = Rng::with_seed(2);
    for (rows, cols) in shapes() {
        let mut cells = vec![-1_i64; rows * cols];
        let bad = [1 << 31, -(1 << 31) - 1, i64::MIN, i64::MAX, 1 << 32];
        cells[rng.usize(..rows * cols)] = rng.choice(bad).unwrap();
        let goal = Pos::new(rows - 1, cols - 1);
        let course = Course::new(&Rules::default(), Pos::default(), vec![goal], false);
        let block = Block { cells: &cells, cols, first_row: 0, walls: &Walls::NONE };
        every_way(&block, course, |_, swept| assert!(swept.out_of_range));
    }
}

fn random_level(rng: &mut Rng, rows: usize, cols: usize) -> Level {
    let mut grid = Grid::new(values(rng, rows * cols), cols).unwrap();
    let mut rules = Rules::default();
    if rng.u8(..4) > 0 {
        rules.floor = rng.choice([0, 1, 7, 1 << 59]).unwrap();
        rules.step_cost = rng.choice([0, 0, 3, 1 << 29, i32::MAX.into()]).unwrap();
        let headroom =
            rng.choice([None, None, Some(5), Some(30_000), Some(1 << 30), Some(1 << 40)]);
        rules.cap = headroom.unwrap().map(|headroom| rules.floor + headroom);
        rules.start = rng.bool().then(|| Pos::new(rng.usize(..=rows / 3), rng.usize(..=cols / 3)));
        rules.goals =
            (0..rng.u8(..4)).map(|_| Pos::new(rng.usize(..rows), rng.usize(..cols))).collect();
        let (start, goals) = rules.ends(rows, cols).unwrap();
        for _ in 0..rows * cols * rng.usize(..3) / 16 {
            let pos = Pos::new(rng.usize(..rows), rng.usize(..cols));
            if pos != start && !goals.contains(&pos) {
                grid.set(pos, None);
            }
        }
    }
    Level::new(grid, rules).unwrap()
}

#[test]
fn needs_and_routes_agree_with_the_table_under_all_rules() {
    let mut rng = Rng::with_seed(3);
    let mut routes = 0;
    for (rows, cols) in shapes().chain(shapes()) {
        let level = random_level(&mut rng, rows, cols);
        let table = crate::table(&level, &Options::default()).unwrap();
        let need = table.get(level.start);
        let mut pos = level.start;
        let next = || table.first_move(pos).inspect(|step| pos = step.apply(pos).unwrap());
        let route: Route = std::iter::from_fn(next).collect();
        if let Some(need) = need {
            assert_eq!(
                crate::replay(&level, need, &route, &Options::default()).unwrap().outcome(),
                Outcome::Arrived
            );
            routes += 1;
        }
        for with_route in [false, true] {
            let course = Course::new(&level.rules, level.start, level.goals.clone(), with_route);
            every_way(&Block::of(&level.grid, 0), course, |course, swept| {
                let answer = course.answer(&level.rules, &swept).unwrap();
                let context = format!("{rows}x{cols} {:?} on {:?}", level.rules, course.vectors);
                assert_eq!(answer.as_ref().and_then(|answer| answer.need), need, "{context}");
                let found = answer.and_then(|answer| answer.route);
                assert_eq!(
                    found.as_ref(),
                    (with_route && need.is_some()).then_some(&route),
                    "{context}"
                );
            });
        }
    }
    assert!(routes > 300);
}
