//! Right and down, in memory.

use std::hint::black_box;
use std::num::NonZero;
use std::ops::RangeInclusive;

use minhp::{Cell, Grid, Level, Method, Options, Pos, Rules};

use crate::baseline::{self, ONE_ROW_VARIANTS, Rows, VARIANTS, rows_i16, rows_i32, rows_i32_wide};
use crate::timing::{best_of, best_times, show};

const USUAL: RangeInclusive<i32> = -1000..=300;

fn values(rows: usize, cols: usize, range: RangeInclusive<i32>) -> Vec<i32> {
    let mut rng = fastrand::Rng::with_seed(0);
    (0..rows * cols).map(|_| rng.i32(range.clone())).collect()
}

fn on_threads(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = NonZero::new(threads);
    options
}

fn level(values: Vec<i32>, cols: usize, rules: Rules) -> Level {
    Level::new(Grid::new(values, cols).unwrap(), rules).unwrap()
}

const RACE_HEADER: &str =
    "minhp | Fastest scalar | Rolling row | minhp / plain read |\n|---|---|---|---|---|";

/// The time of minhp, how much longer the baselines take, and its time against a plain read.
fn race<T>(cells: &[T], cols: usize, threads: usize, rows: Rows<T>) -> String
where
    T: Cell + Send + std::ops::BitXor<Output = T>,
{
    let (options, mut scratch) = (on_threads(threads), vec![0; cols]);
    let need = baseline::scalar(rows, 0, cells, &mut scratch);
    let [ours, read, scalars @ ..] = best_times::<{ VARIANTS + 2 }>(|rival| match rival {
        0 => assert_eq!(minhp::min_health_with(black_box(cells), cols, &options), Ok(need)),
        1 => baseline::read(black_box(cells), threads),
        _ => assert_eq!(baseline::scalar(rows, rival - 2, black_box(cells), &mut scratch), need),
    });
    let least = |times: &[f64]| times.iter().copied().fold(f64::MAX, f64::min) / ours;
    let (fastest, one_row) = (least(&scalars), least(&scalars[..ONE_ROW_VARIANTS]));
    format!("{} | {fastest:.1}× | {one_row:.1}× | {:.1}", show(ours), ours / read)
}

pub fn squares() {
    println!("| Grid | {RACE_HEADER}");
    for (side, threads) in [(200, 1), (1000, 1), (4000, 1), (10_000, 2)] {
        let cells = values(side, side, USUAL);
        let name = if threads > 1 { format!("{side}², two threads") } else { format!("{side}²") };
        println!("| {name} | {} |", race(&cells, side, threads, rows_i32));
        if threads > 1 {
            let cells: Vec<i16> = cells.iter().map(|&value| value as i16).collect();
            println!("| {name}, `i16` | {} |", race(&cells, side, threads, rows_i16));
        }
    }
    for range in [-2_000_000..=0, i32::MIN..=i32::MAX] {
        let times = race(&values(4000, 4000, range.clone()), 4000, 1, rows_i32_wide);
        println!("| 4000², values {}..{} | {times} |", range.start(), range.end());
    }
}

pub fn shapes() {
    println!("| Grid | {RACE_HEADER}");
    for short in [1, 2, 10] {
        for (rows, cols) in [(short, 1_000_000), (1_000_000, short)] {
            println!("| {rows}×{cols} | {} |", race(&values(rows, cols, USUAL), cols, 1, rows_i32));
        }
    }
}

pub fn routes() {
    println!("| Grid | `route` / `solve` |\n|---|---|");
    for (rows, cols) in [(200, 200), (4000, 4000), (10, 1_000_000), (1_000_000, 10), (1, 1_000_000)]
    {
        let (level, options) =
            (level(values(rows, cols, USUAL), cols, Rules::default()), on_threads(1));
        let [solve, route] =
            best_of([&mut || drop(black_box(minhp::solve(&level, &options))), &mut || {
                drop(black_box(minhp::route(&level, &options)))
            }]);
        println!("| {rows}×{cols} | {:.1} |", route / solve);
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
            move || assert!(minhp::solve(&level, &options).unwrap().need().is_some())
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
        best_of([&mut || drop(black_box(minhp::solve(&level, &options))), &mut || {
            drop(black_box(minhp::tradeoff(&level, &options)))
        }]);
    println!("On 200², `forward` takes {} and `tradeoff` {}.", show(forward), show(tradeoff));
}
