//! Right and down, in memory.

use std::hint::black_box;
use std::num::NonZero;
use std::ops::RangeInclusive;

use minhp::{Cell, Grid, Level, Method, Options, Pos, Rules};

use crate::baseline::{self, ROW_I16, ROW_I32, ROW_I32_WIDE, Row};
use crate::timing::{best_of, show};

const USUAL: RangeInclusive<i32> = -1000..=300;

/// A grid from `minhp gen`.
fn values(rows: usize, cols: usize, range: RangeInclusive<i32>) -> Vec<i32> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grid.npy");
    let command = format!(
        "minhp gen --rows {rows} --cols {cols} --min {} --max {} -o",
        range.start(),
        range.end()
    );
    assert_eq!(minhp_cli::run(command.split(' ').map(Into::into).chain([path.clone().into()])), 0);
    let reader = minhp_formats::Reader::default();
    reader.read(&reader.open(path).unwrap()).unwrap().cases[0].grid().clone().into_values()
}

fn on_threads(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = NonZero::new(threads);
    options
}

fn level(values: Vec<i32>, cols: usize, rules: Rules) -> Level {
    Level::new(Grid::new(values, cols).unwrap(), rules).unwrap()
}

/// The times of minhp, the C row and a plain read.
fn race<T>(cells: &[T], cols: usize, threads: usize, row: Row<T>) -> [f64; 3]
where
    T: Cell + Send + std::ops::BitXor<Output = T>,
{
    let options = on_threads(threads);
    let need = baseline::rolling_row(row, cells, cols);
    best_of([
        &mut || assert_eq!(minhp::min_health_with(black_box(cells), cols, &options), Ok(need)),
        &mut || assert_eq!(baseline::rolling_row(row, black_box(cells), cols), need),
        &mut || baseline::read(black_box(cells), threads),
    ])
}

pub fn squares() {
    println!("| Grid | Threads | minhp | C row | Ratio | Target | Plain read | Full table |");
    println!("|---|---|---|---|---|---|---|---|");
    let cases = [
        (200, 32, 1, 3.0),
        (1000, 32, 1, 3.5),
        (4000, 32, 1, 3.5),
        (10_000, 32, 2, 6.0),
        (10_000, 16, 2, 7.0),
    ];
    for (side, bits, threads, target) in cases {
        let cells = values(side, side, USUAL);
        let [ours, row, read] = match bits {
            16 => {
                race(&cells.iter().map(|&v| v as i16).collect::<Vec<_>>(), side, threads, ROW_I16)
            }
            _ => race(&cells, side, threads, ROW_I32),
        };
        let (level, mut options) = (level(cells, side, Rules::default()), Options::default());
        options.method = Method::Table;
        let [table] = best_of([&mut || drop(black_box(level.solve(&options)))]);
        let [ours_text, row_text, read, table] = [ours, row, read, table].map(show);
        let ratio = row / ours;
        println!(
            "| {side}², `i{bits}` | {threads} | {ours_text} | {row_text} | {ratio:.1}× | {target}× | {read} | {table} |"
        );
    }
}

pub fn shapes() {
    println!(
        "| Grid | Values | minhp | C row | Ratio | `route` / `solve` |\n|---|---|---|---|---|---|"
    );
    let shapes = [
        (1, 1_000_000),
        (1_000_000, 1),
        (2, 1_000_000),
        (1_000_000, 2),
        (10, 1_000_000),
        (1_000_000, 10),
    ];
    let squares = [
        (200, 200, USUAL),
        (4000, 4000, USUAL),
        (4000, 4000, i32::MIN..=i32::MAX),
        (4000, 4000, -2_000_000..=0),
    ];
    for (rows, cols, range) in
        shapes.map(|(rows, cols)| (rows, cols, USUAL)).into_iter().chain(squares)
    {
        let cells = values(rows, cols, range.clone());
        let [ours, row, _] =
            race(&cells, cols, 1, if range == USUAL { ROW_I32 } else { ROW_I32_WIDE });
        let (level, options) = (level(cells, cols, Rules::default()), on_threads(1));
        let [solve, route] = best_of([&mut || drop(black_box(level.solve(&options))), &mut || {
            drop(black_box(level.route(&options)))
        }]);
        let (low, high) = range.into_inner();
        println!(
            "| {rows}×{cols} | {low}..{high} | {} | {} | {:.1}× | {:.1}× |",
            show(ours),
            show(row),
            row / ours,
            route / solve
        );
    }
}

pub fn rules() {
    println!(
        "| Grid | Walls | Cap | Step cost and floor | Other ends | All of them |\n|---|---|---|---|---|---|"
    );
    for side in [1000, 4000] {
        let with = |walls: bool, cap: bool, cost: bool, ends: bool| {
            let mut rules = Rules::default();
            rules.cap = cap.then_some(100_000_000);
            (rules.step_cost, rules.floor) = if cost { (3, 1 << 40) } else { (0, 1) };
            rules.cap = rules.cap.map(|cap| cap + rules.floor);
            if ends {
                rules.start = Some(Pos::new(1, 1));
                rules.goals = vec![Pos::new(side - 2, side - 2), Pos::new(side / 2, side - 1)];
            }
            let mut grid = Grid::new(values(side, side, USUAL), side).unwrap();
            let mut rng = fastrand::Rng::with_seed(2);
            for _ in 0..usize::from(walls) * side * side / 10 {
                grid.set(Pos::new(rng.usize(2..side - 2), rng.usize(2..side - 2)), None);
            }
            let (level, options) = (Level::new(grid, rules).unwrap(), on_threads(1));
            move || assert!(level.solve(&options).unwrap().need().is_some())
        };
        let [classic, others @ ..] = best_of([
            &mut with(false, false, false, false),
            &mut with(true, false, false, false),
            &mut with(false, true, false, false),
            &mut with(false, false, true, false),
            &mut with(false, false, false, true),
            &mut with(true, true, true, true),
        ]);
        println!(
            "| {side}² | {} |",
            others.map(|time| format!("{:.2}×", time / classic)).join(" | ")
        );
    }
}

pub fn forward() {
    let (level, mut options) =
        (level(values(200, 200, USUAL), 200, Rules::default()), Options::default());
    options.method = Method::Forward;
    let [forward, tradeoff] =
        best_of([&mut || drop(black_box(level.solve(&options))), &mut || {
            drop(black_box(level.tradeoff()))
        }]);
    println!("On 200², `forward` takes {} and `tradeoff` {}.", show(forward), show(tradeoff));
}
