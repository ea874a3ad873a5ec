//! The four layouts: their defaults, what each question needs of them, and how maps are stored.

use fastrand::Rng;
use minhp::{
    Atlas, Error, Grid, Layout, Level, Map, Moves, Options, Outcome, Pos, Resolution, Terrain,
    Vehicle,
};

fn roads() -> Level {
    let edges = [("01,2", "1,2", 0.29), ("1,2", "lake", 1.001), ("lake", "01,2", -0.119)];
    Level::of_graph(&edges, "0.01".parse().unwrap()).unwrap()
}

#[test]
fn a_graph_rounds_costs_up_and_takes_floats_for_their_decimals() {
    let level = roads();
    assert_eq!(Vec::from_iter(level.links().map(|link| link.cost)), [29, 101, -11]);
    assert_eq!([0.29, 0.299, -0.001].map(|health| level.units(health).unwrap()), [29, 29, -1]);
    assert!(level.units(f64::NAN).is_err() && level.units(1e300).is_err());
    for cost in [f64::NAN, f64::INFINITY, 3e9, -3e9] {
        assert!(Level::of_graph(&[("a", "b", cost)], Resolution::ONE).is_err(), "{cost}");
    }
    assert_eq!(Level::of_graph(&[], Resolution::ONE), Err(Error::Empty));
}

#[test]
fn each_question_asks_only_for_what_it_needs() {
    let (mut level, options) = (roads(), Options::default());
    assert_eq!(minhp::solve(&level, &options), Err(Error::NoStart));
    assert_eq!(minhp::reach(&level, 0, &options), Err(Error::NoStart));
    assert_eq!(minhp::table(&level, &options), Err(Error::NoGoal));

    let [start, middle, lake] = ["01,2", "1,2", "lake"].map(|node| level.find(node).unwrap());
    let mut only_a_goal = level.clone();
    only_a_goal.set_goals(&[lake]).unwrap();
    assert_eq!(minhp::table(&only_a_goal, &options).unwrap().get(start), Some(130));

    level.set_start(start).unwrap();
    assert_eq!(minhp::solve(&level, &options), Err(Error::NoGoal));
    assert_eq!(minhp::reach(&level, 50, &options).unwrap().health(middle), Some(21));

    level.set_goals(&[lake]).unwrap();
    level.set_refills(&[middle]).unwrap();
    assert!(minhp::solve(&level, &options).unwrap_err().to_string().contains("there is no cap"));
    assert_eq!(minhp::least_cap(&level, &options).unwrap().to_string(), "1.01");
    level.set_cap(1.019).unwrap();
    assert_eq!(minhp::solve(&level, &options).unwrap().to_string(), "0.29");
}

#[test]
fn a_goal_off_the_grid_troubles_only_questions_about_goals() {
    let grid = Grid::new(vec![-1, -2], 2).unwrap();
    let mut level = Level::on(Layout::Grid, grid, Layout::Grid.rules(None), None).unwrap();
    level.set_goals(&[Pos::new(0, 1), Pos::new(9, 9)]).unwrap();
    let options = Options::default();
    assert_eq!(minhp::reach(&level, 5, &options).unwrap().health(Pos::new(0, 1)), Some(2));
    assert!(minhp::table(&level, &options).unwrap_err().to_string().contains("off the grid"));
}

#[test]
fn each_layout_has_its_own_defaults() {
    let hill = Terrain::new(vec![0.0, 1.0], 2, (1.0, 1.0), Vehicle::default()).unwrap();
    let layouts = [
        (Layout::Grid, Moves::RightDown, 4),
        (Layout::Maps(Atlas::default()), Moves::Four, 4),
        (Layout::Terrain(hill.into()), Moves::Eight, 0),
    ];
    for (layout, moves, floor) in layouts {
        let rules = layout.rules("0.3".parse().ok());
        assert_eq!((rules.moves, rules.floor), (moves, floor));
    }
    assert_eq!((roads().rules().floor, roads().moves()), (0, &[][..]));
}

#[test]
fn a_layout_refuses_what_does_not_fit_it() {
    let nodes = Atlas::of_nodes(vec!["a".into(), "b".into()], Vec::new());
    let hill = Terrain::new(vec![0.0; 3], 3, (1.0, 1.0), Vehicle::default()).unwrap();
    for layout in
        [Layout::Graph(Atlas::default()), Layout::Maps(nodes), Layout::Terrain(hill.into())]
    {
        let (grid, rules) = (Grid::new(vec![0; 2], 1).unwrap(), layout.rules(None));
        assert!(matches!(Level::on(layout, grid, rules, None), Err(Error::Invalid(_))));
    }
}

/// A wide map with a tall one below its end, and the same with all the padding stored.
fn ragged_and_padded(rng: &mut Rng) -> [Level; 2] {
    let (wide, tall) = (rng.usize(6..10), rng.usize(6..10));
    let mut grid =
        |rooms, cols| Grid::new(Vec::from_iter((0..rooms).map(|_| rng.i32(-6..3))), cols).unwrap();
    let mut shaft = Map::new("shaft", tall, 1, 0);
    shaft.origin = (1, wide as i64 - 1);
    let maps = vec![(Map::new("hall", 1, wide, 0), grid(wide, wide)), (shaft, grid(tall, 1))];
    let ragged = Level::of_maps(maps).unwrap();
    let whole = Grid::with_walls(ragged.grid().clone().into_values(), wide).unwrap();
    assert_eq!(ragged.grid().rooms().count(), wide + tall);
    assert_eq!(whole.rooms().count(), wide * (tall + 2));
    let padded = Level::on(ragged.layout().clone(), whole, ragged.rules().clone(), None).unwrap();
    [ragged, padded]
}

#[test]
fn maps_without_their_padding_give_the_same_answers() {
    let (mut rng, options) = (Rng::with_seed(20), Options::default());
    for _ in 0..200 {
        let mut levels = ragged_and_padded(&mut rng);
        let rooms = Vec::from_iter(levels[0].grid().rooms());
        let [start, goal, from, to, potion] = [(); 5].map(|()| rng.choice(&rooms).unwrap());
        let (cap, has_potion) = (rng.u8(5..40), rng.bool());
        for level in &mut levels {
            level.set_start(*start).unwrap();
            level.set_goals(&[*goal]).unwrap();
            level.set_cap(cap.into()).unwrap();
            level.add_link(*from, *to, 1).unwrap();
            level.add_link(*from, Pos::new(1, 3), 0).unwrap();
            level.add_pickup(&[*potion], if has_potion { 9 } else { 0 }).unwrap();
        }
        assert_eq!(levels[0].grid(), levels[1].grid());
        let [ragged, padded] = levels.each_ref().map(|level| {
            let answer = minhp::route(level, &options).unwrap();
            if let Some((need, route)) = answer.need().zip(answer.route()) {
                let walk = minhp::replay(level, need, route, &options).unwrap();
                assert_eq!(walk.outcome(), Outcome::Arrived);
            }
            let table = minhp::table(level, &options).map(minhp::Table::into_needs);
            let reach = minhp::reach(level, 5, &options).unwrap().into_table().into_needs();
            (answer.need(), table, reach, minhp::stuck(level, &options).unwrap())
        });
        assert_eq!(ragged, padded);
    }
}

#[test]
fn the_grid_of_ragged_maps_serves_as_any_other() {
    let [ragged, padded] = ragged_and_padded(&mut Rng::with_seed(1));
    let mut grids = [ragged.grid().clone(), padded.grid().clone()];
    let mut rules = Layout::Grid.rules(None);
    rules.goals = vec![Pos::new(0, 5)];
    let needs = grids.clone().map(|grid| {
        minhp::table(&Level::new(grid, rules.clone()).unwrap(), &Options::default()).unwrap()
    });
    assert_eq!(needs[0], needs[1]);
    for grid in &mut grids {
        grid.set(Pos::new(4, 4), Some(7));
    }
    assert_eq!((&grids[0], grids[0].get(Pos::new(4, 4))), (&grids[1], Some(7)));
}
