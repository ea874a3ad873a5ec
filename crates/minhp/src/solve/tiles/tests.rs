//! Tiles against the queue, on every instruction set and at sizes that are no multiple of a tile.

use fastrand::Rng;

use super::Tuning;
use crate::level::rules::NEVER;
use crate::solve::labels::{Found, Labels};
use crate::solve::rounds;
use crate::solve::spares::Wanted;
use crate::solve::tests::{assert_same, assert_same_spares, by_queue, pick, rounds_of};
use crate::solve::vectors::tests::instruction_sets;
use crate::{
    Grid, Layout, Level, Move, Moves, Options, Outcome, Pos, Resolution, Rules, Terrain, Vehicle,
};

const SIDES: [usize; 12] = [1, 2, 7, 30, 61, 62, 63, 64, 65, 124, 125, 150];

fn terrain(rng: &mut Rng, rows: usize, cols: usize) -> Terrain {
    let (roughness, is_round) = (pick(rng, &[0.0, 1.0, 30.0]), rng.bool());
    let height = |room: usize| {
        let hills = 40.0 * ((room / cols) as f64 / 9.0).sin() * ((room % cols) as f64 / 13.0).cos();
        let height = hills + roughness * rng.f64();
        if is_round { height.round() } else { height }
    };
    let heights = (0..rows * cols).map(height).collect();
    let vehicle = Vehicle {
        flat: pick(rng, &[0.0, 0.006, 0.1, 900.0]),
        climb: pick(rng, &[0.3, 1.0, 1.0, 2000.0]),
        recover: pick(rng, &[0.0, 0.5, 1.0]),
        max_grade: pick(rng, &[None, None, Some(0.2)]),
    };
    let terrain = Terrain::new(heights, cols, (10.0, pick(rng, &[10.0, 17.3])), vehicle).unwrap();
    match pick(rng, &[0.0, 0.0, 0.3, 3.0]) {
        0.0 => terrain,
        most => {
            terrain.with_friction((0..rows * cols).map(|_| most * rng.f64()).collect()).unwrap()
        }
    }
}

fn values(rng: &mut Rng, count: usize) -> Vec<i32> {
    let kind = rng.u8(..7);
    let value = |_| match kind {
        0 => 0,
        1 => rng.i32(-1000..300),
        2 if rng.u8(..) == 0 => 20,
        3 => rng.i32(-30_000_000..0),
        4 if rng.usize(..count) < 2 => pick(rng, &[i32::MIN + 1, i32::MAX, -(1 << 25), 1 << 24]),
        _ => rng.i32(-8..=0),
    };
    (0..count).map(value).collect()
}

fn add_passages(rng: &mut Rng, level: &mut Level, open: &[Pos]) {
    let least_cost = pick(rng, &[0, 0, -20]);
    for _ in 0..rng.u8(..12) {
        let cost = if rng.u8(..20) == 0 { i32::MAX } else { rng.i32(least_cost..50) };
        level.add_link(pick(rng, open), pick(rng, open), cost).unwrap();
    }
    for _ in 0..open.len() / pick(rng, &[5, 50, usize::MAX]) {
        level
            .limit_exits(pick(rng, open), &[pick(rng, &Move::ALL[..4]), pick(rng, &Move::ALL)])
            .unwrap();
    }
    if rng.u8(..4) == 0 {
        let portals = Vec::from_iter((0..pick(rng, &[30, 3000])).map(|_| (pick(rng, open), 3)));
        let landings = Vec::from_iter((0..30).map(|_| pick(rng, open)));
        level.add_portals(&portals, &landings).unwrap();
    }
}

fn random_level(rng: &mut Rng, rows: usize, cols: usize) -> Level {
    let layout =
        if rng.bool() { Layout::Terrain(terrain(rng, rows, cols).into()) } else { Layout::Grid };
    let has_values = layout == Layout::Grid || rng.u8(..4) == 0;
    let values = if has_values { values(rng, rows * cols) } else { vec![0; rows * cols] };
    let mut grid = Grid::new(values, cols).unwrap();
    for _ in 0..rows * cols * pick(rng, &[0, 0, 1, 3]) / 10 {
        grid.set(Pos::new(rng.usize(..rows), rng.usize(..cols)), None);
    }
    let open = Vec::from_iter(grid.rooms().filter(|&pos| grid.get(pos).is_some()));
    let cap = pick(rng, &[None, None, Some(60), Some(5000), Some(60_000), Some(1 << 31)]);
    let refills = if cap.is_some() { pick(rng, &[0, 2, 40]) } else { 0 };
    let rules = Rules {
        moves: pick(rng, &[Moves::Four, Moves::Four, Moves::Eight, Moves::Eight, Moves::RightDown]),
        start: Some(pick(rng, &open)),
        goals: (0..rng.u8(1..3)).map(|_| pick(rng, &open)).collect(),
        cap,
        step_cost: pick(rng, &[0, 0, 2]),
        diagonal_cost: pick(rng, &[None, Some(3)]),
        refills: (0..refills).map(|_| pick(rng, &open)).collect(),
        ..Rules::default()
    };
    let mut level = Level::on(layout, grid, rules, Some(Resolution::THOUSANDTH)).unwrap();
    if rng.u8(..3) == 0 {
        add_passages(rng, &mut level, &open);
    }
    level
}

/// A tuning for each instruction set. Most go on for long, and some give up early.
fn tunings(rng: &mut Rng) -> Vec<Tuning> {
    let tuning = |vectors| Tuning {
        vectors,
        threads: rng.usize(1..4),
        first_credit: pick(rng, &[0, 3000, 300_000, 300_000, 300_000]),
        queue_work: 0,
        visit_work: 100,
    };
    instruction_sets().into_iter().map(tuning).collect()
}

/// Shows `check` many levels, and wants to hear how often the tiles did not give up.
fn on_many_levels(seed: u64, mut check: impl FnMut(&mut Rng, &Level) -> usize) {
    let (mut rng, mut settled) = (Rng::with_seed(seed), 0);
    for _ in 0..rounds_of(250) {
        let (rows, cols) = (pick(&mut rng, &SIDES), pick(&mut rng, &SIDES));
        let level = random_level(&mut rng, rows, cols);
        assert!(super::can_hold(&level).unwrap());
        settled += check(&mut rng, &level);
    }
    assert!(settled > 150, "{settled}");
}

#[test]
fn spares_agree_with_the_queue() {
    on_many_levels(1, |rng, level| {
        let (right, mut settled) = (by_queue(level, Wanted::Table, None), 0);
        for tuning in tunings(rng) {
            let wanted = pick(rng, &[Wanted::Start, Wanted::Table, Wanted::Table]);
            let found = super::backwards(level, wanted, tuning, &Options::default()).unwrap();
            settled += usize::from(matches!(found, Found::Labels(_)));
            assert_same_spares(level, wanted, found, &right);
        }
        settled
    });
}

#[test]
fn arrivals_agree_with_the_queue() {
    on_many_levels(2, |rng, level| {
        let (space, options, headroom) =
            (level.any_space().unwrap(), Options::default(), level.rules.headroom());
        let Some(spare) = level.spare_in_the_start(pick(rng, &[40, 3000, 900_000]).min(headroom))
        else {
            return 0;
        };
        let Some(highest) = super::highest_spare(level, spare).unwrap() else { return 0 };
        let by_queue =
            |begun| Labels::Array(rounds::forwards(level, &space, begun, false, &options).unwrap());
        let (right, mut settled) = (by_queue(rounds::at_the_start(level, Some(spare)).unwrap()), 0);
        for tuning in tunings(rng) {
            match super::forwards(level, spare, highest, &tuning, &options).unwrap() {
                Found::Begun(begun) => assert_same(level, &by_queue(begun), 0, &right),
                Found::Labels(labels) => {
                    assert_same(level, &labels, headroom - highest, &right);
                    settled += 1;
                }
            }
        }
        settled
    });
}

#[test]
fn every_question_agrees_with_the_table_of_the_queue() {
    let (mut rng, mut routes) = (Rng::with_seed(3), 0);
    let (options, mut by_tiles) = (Options::default(), Options::default());
    by_tiles.first_moves = false;
    for _ in 0..rounds_of(100) {
        let (rows, cols) = (rng.usize(125..200), rng.usize(125..200));
        let level = random_level(&mut rng, rows, cols);
        assert!(super::are_worth_it(&level));
        let table = crate::table(&level, &options).unwrap();
        let (need, answer) = (table.get(level.start), crate::route(&level, &options).unwrap());
        assert_eq!(crate::table(&level, &by_tiles).unwrap().into_needs(), table.into_needs());
        assert_eq!((answer.need(), crate::solve(&level, &options).unwrap().need()), (need, need));
        let (Some(need), Some(route)) = (need, answer.route()) else { continue };
        assert_eq!(
            crate::replay(&level, need, route, &options).unwrap().outcome(),
            Outcome::Arrived
        );
        for health in [need - 1, need] {
            // A healing loop without a cap has no range.
            let Ok(reach) = crate::reach(&level, health, &options) else { continue };
            assert_eq!(
                level.goals.iter().any(|&goal| reach.health(goal).is_some()),
                health == need
            );
        }
        routes += 1;
    }
    assert!(routes > 40, "{routes}");
}

#[test]
fn a_short_trip_touches_few_tiles_though_chargers_lie_elsewhere() {
    let vehicle = Vehicle { flat: 1.0, climb: 1.0, ..Vehicle::default() };
    let terrain = Terrain::new(vec![0.0; 900 * 900], 900, (1.0, 1.0), vehicle).unwrap();
    let mut level = Level::of_terrain(terrain, Resolution::THOUSANDTH).unwrap();
    level.set_start(Pos::new(400, 400)).unwrap();
    level.set_goals(&[Pos::new(400, 440)]).unwrap();
    level.set_cap(5000.0).unwrap();
    level.set_refills(&[Pos::new(400, 370), Pos::new(0, 0), Pos::new(800, 800)]).unwrap();
    let options = Options::default();
    let found = super::backwards(&level, Wanted::Start, Tuning::new(&level, &options), &options);
    let Ok(Found::Labels(labels)) = found else { panic!("the tiles gave up") };
    assert!(matches!(&labels, Labels::Tiled(it) if it.tiles.iter().flatten().count() < 40));
    assert_eq!((labels.get(level.start_node()), labels.get(0)), (30_000, NEVER));
}

fn field(side: usize, moves: Moves, value: impl Fn(usize, usize) -> Option<i32>) -> Level {
    let cells = (0..side * side).map(|room| value(room / side, room % side).unwrap_or(i32::MIN));
    let grid = Grid::with_walls(cells.collect(), side).unwrap();
    let rules = Rules { moves, start: Some(Pos::new(1, 59)), ..Rules::default() };
    Level::on(Layout::Grid, grid, rules, None).unwrap()
}

#[test]
fn a_refill_at_the_end_of_a_long_stair_counts() {
    // The stair takes a visit more turns than it has, on the way back from the refill.
    for steps in 30..58 {
        let is_a_step =
            |row, col| (1..=steps).contains(&row) && [row + 61, row + 62].contains(&col);
        let mut level = field(130, Moves::Four, |row, col| match (row, col) {
            (1, 57) => Some(-100),
            (1, 59) => Some(0),
            (1, 58 | 60 | 61) => Some(-1),
            _ => is_a_step(row, col).then_some(0),
        });
        level.set_goals(&[Pos::new(1, 57)]).unwrap();
        level.set_cap(200.0).unwrap();
        level.set_refills(&[Pos::new(steps, steps + 62)]).unwrap();
        assert_eq!(crate::solve(&level, &Options::default()).unwrap().need(), Some(3), "{steps}");
    }
}

#[test]
fn a_route_over_level_ground_is_the_shortest_and_the_same_on_any_threads() {
    let mut level = field(900, Moves::Eight, |_, _| Some(0));
    level.set_start(Pos::new(300, 400)).unwrap();
    level.set_goals(&[Pos::new(800, 500)]).unwrap();
    let routes = [1, 2, 3].map(|threads| {
        let mut options = Options::default();
        options.threads = std::num::NonZero::new(threads);
        crate::route(&level, &options).unwrap().route().unwrap().clone()
    });
    assert!(routes.iter().all(|route| route.len() == 500 && *route == routes[0]));
}

#[test]
fn a_slope_across_a_whole_tile_is_not_taken_for_one_move() {
    let vehicle = Vehicle { flat: 0.01, climb: 1000.0, ..Vehicle::default() };
    let heights = (0..200 * 200).map(|room| f64::from(room % 200) * 3.0).collect();
    let terrain = Terrain::new(heights, 200, (1.0, 1.0), vehicle).unwrap();
    let mut level = Level::of_terrain(terrain, Resolution::THOUSANDTH).unwrap();
    level.set_goals(&[Pos::new(0, 0)]).unwrap();
    let options = Options::default();
    let found = super::backwards(&level, Wanted::Table, Tuning::new(&level, &options), &options);
    assert!(matches!(found, Ok(Found::Labels(_))));
}
