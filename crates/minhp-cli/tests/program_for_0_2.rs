//! A program that uses all that release 0.2 added to the libraries. It must build and pass
//! unchanged in every later release.

use std::fmt::Display;
use std::path::Path;
use std::time::Duration;

use minhp::{
    Atlas, Error, Grid, KeyEvent, KeyUse, Level, Link, Lock, MAX_HEALTH, Map, Move, Moves,
    Notation, Object, Obstacle, Options, Place, Pos, Reason, Resolution, Route, Rules, Stagger,
    Step, Stuck, Terrain, Tiling, Trap, TrapCause, Vehicle, Walk,
};
use minhp_draw::{ColorBy, Scene};
use minhp_formats::{
    Amount, Case, Format, Graph, Join, Journey, Loaded, NamedTable, Position, Reader, Remedy,
    Setting, Settings, Solution, Source, TableFormat, Want, Wording, grid_from_array, in_order,
    json_amount, write_file,
};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release-0.2");

fn col(col: usize) -> Pos {
    Pos::new(0, col)
}

fn node(row: usize) -> Pos {
    Pos::new(row, 0)
}

fn rules(change: impl FnOnce(&mut Rules)) -> Rules {
    let mut rules = Rules::default();
    change(&mut rules);
    rules
}

fn zeros(rows: usize, cols: usize) -> Grid {
    Grid::new(vec![0; rows * cols], cols).unwrap()
}

/// One row of rooms, with four moves.
fn corridor(values: &[i32], start: usize) -> Level {
    let rules = rules(|it| (it.moves, it.start) = (Moves::Four, Some(col(start))));
    Level::new(Grid::new(values.to_vec(), values.len()).unwrap(), rules).unwrap()
}

fn walk(level: &Level, health: i64, route: &str) -> Walk {
    level.replay(health, &level.notation().parse_route(route).unwrap()).unwrap()
}

/// The need and the route as they display, and as the level's notation writes them.
fn printed(level: &Level) -> [String; 2] {
    let answer = level.route(&Options::default()).unwrap();
    let (route, notation) = (answer.route().unwrap(), level.notation());
    [
        format!("{answer} by {route}"),
        format!("{} by {}", notation.answer(&answer), notation.route(route)),
    ]
}

#[track_caller]
fn refused<T, E: Display>(result: Result<T, E>, words: &str) -> E {
    let error = result.err().expect("an error");
    assert!(error.to_string().contains(words), "{error}");
    error
}

/// A reader with options as the command takes them.
fn reader(options: &[(&str, &str)]) -> Reader {
    let mut reader = Reader::default();
    for (name, text) in options {
        let mut all = Settings::ALL.iter().chain(Settings::FOR_CHECKS);
        all.find(|it| it.name == *name).unwrap().set(&mut reader.settings, text).unwrap();
    }
    reader
}

fn stored(name: &str) -> Source {
    Reader::default().open(Path::new(STORED).join(name)).unwrap()
}

fn text(text: &str) -> Source {
    Source::from_bytes("text", text)
}

#[test]
fn links_exits_and_fences() {
    let mut level = corridor(&[0, 0, -9, 0, 0], 0);
    assert!(level.has_only_values() && !level.has_items());
    level.add_link(col(1), col(3), 2).unwrap();
    level.add_link(col(3), col(0), -1).unwrap();
    level.force(col(1)).unwrap();
    level.limit_exits(col(3), &Move::parse_exits("R").unwrap()).unwrap();
    level.add_fence(col(2), Move::Right).unwrap();
    let links = Vec::from_iter(level.links().map(|Link { from, to, cost, .. }| (from, to, cost)));
    assert_eq!((links, level.links().len()), (vec![(col(1), col(3), 2), (col(3), col(0), -1)], 2));
    assert_eq!(printed(&level), ["3 by R @0,3 R"; 2]);
    assert_eq!(level.try_clone().as_ref(), Ok(&level));
    assert!(level.room(col(1)).unwrap().is_forced && !level.has_only_values());
    assert_eq!(level.room(col(2)).unwrap().fences, [Move::Right]);
    assert_eq!(level.room(col(3)).unwrap().exits.unwrap(), [Move::Right, Move::Left]);
    assert_eq!(level.moves(), [Move::Right, Move::Down, Move::Left, Move::Up]);
    let steps = [Step::Move(Move::Right), Step::Link(col(3))];
    let route = Route::from_iter(steps);
    assert!(route.steps().flat_map(|(steps, _laps)| steps).eq(steps));
    assert_eq!(steps.map(|step| step.apply(col(1))), [Some(col(2)), Some(col(3))]);
    assert_eq!(steps.map(|step| level.destination(col(4), step)), [None, Some(col(3))]);
    assert_eq!(format!("{} {} {}", steps[0], steps[1], Move::Link), "R @0,3 @");
    let last = level.replay(9, &route).unwrap().last();
    assert_eq!((last.entered_by, last.total), (Some(Move::Link), -2));
    for (route, obstacle, words) in [
        ("SE", Obstacle::NotAllowed, "is not among the allowed moves"),
        ("L", Obstacle::Wall, "leads into a wall or off the grid"),
        ("R R", Obstacle::Forced, "is no link, and only a link leaves this room"),
        ("R @0,3 L", Obstacle::Fence, "crosses a fence"),
        ("@0,4", Obstacle::NoLink, "is no link of this room"),
    ] {
        let walk = walk(&level, 9, route);
        let (step, found) = walk.obstacle().unwrap();
        assert_eq!((found, found.to_string()), (&obstacle, words.into()));
        assert!(route.ends_with(&step.unwrap().to_string()));
    }
    level.limit_exits(col(0), &[]).unwrap();
    assert_eq!(walk(&level, 9, "R").obstacle().unwrap().1, &Obstacle::NoExit);
    assert!(matches!(refused(level.add_link(col(0), col(5), 0), "link"), Error::Invalid(_)));
    refused(level.add_link(col(0), col(1), i32::MIN), "a link's cost");
    let hexagons = rules(|it| it.tiling = Tiling::Hexagons(Stagger::OddRows));
    assert!(matches!(refused(level.with_rules(hexagons), "fences"), Error::Unsupported(_)));
}

#[test]
fn keys_and_getting_stuck() {
    let (options, mut lock) = (Options::default(), Lock::default());
    (lock.count, lock.spends) = (2, true);
    let mut level = corridor(&[0; 5], 2);
    level.add_key_over(&[col(1), col(2)], "red").unwrap();
    level.add_door_over(&[col(0)], "red", lock).unwrap();
    level.add_door_over(&[col(3)], "red", lock).unwrap();
    level.add_pickup(&[col(4)], -3).unwrap();
    let objects = Vec::from_iter(level.objects().into_iter().map(|(it, rooms)| (it, rooms.len())));
    let door = (Object::Door("red", lock), 1);
    assert_eq!(objects, [(Object::Key("red"), 2), door, door, (Object::Pickup(-3), 1)]);
    assert_eq!(level.room(col(0)).unwrap().locks, [lock]);
    let shut = walk(&level, 9, "R");
    let Some((_, Obstacle::Door { key, count: 2, held: 1, .. })) = shut.obstacle() else {
        panic!()
    };
    assert_eq!(key, "red");
    assert!(
        matches!(level.stuck(&options), Ok(Stuck::Possible(it)) if it.cause == TrapCause::Start)
    );

    let mut rules = level.rules().clone();
    rules.keys.insert("red".into(), 1);
    let level = level.with_rules(rules).unwrap();
    let event = |KeyEvent { step, pos, key, kind, count, held, .. }: &KeyEvent| {
        format!("{step} {pos}: {} {count} {key}, {held}", kind.name())
    };
    assert_eq!(
        Vec::from_iter(walk(&level, 4, "RR").keys().iter().map(event)),
        ["0 row 0, column 2: taken 1 red, 2", "1 row 0, column 3: spent 2 red, 0"]
    );
    let uses = [KeyUse::Taken, KeyUse::Shown, KeyUse::Spent];
    assert_eq!(uses.map(KeyUse::name), ["taken", "shown", "spent"]);
    let Ok(Stuck::Possible(trap)) = level.stuck(&options) else { panic!() };
    let Trap { route, pos, cause, .. } = &trap;
    assert_eq!((route.to_string(), *pos), ("L L".into(), col(0)));
    assert!(matches!(cause, TrapCause::Spent { key, count: 2, held: 0, .. } if key == "red"));
    assert_eq!(trap.to_string(), "opening the door at 0,0 spends the last 2 red keys");
    let walks = [(4, "L"), (3, "L"), (4, "LL"), (4, "RR")];
    let lost =
        walks.map(|(health, route)| level.is_hopeless(&walk(&level, health, route), &options));
    assert_eq!(lost, [false, true, true, false].map(Ok));

    let mut level = corridor(&[0; 3], 1);
    assert_eq!(level.stuck(&options), Ok(Stuck::Never));
    level.limit_exits(col(0), &[]).unwrap();
    let scene = Scene::with_trap("Pit", level, &options, Some(ColorBy::Value)).unwrap();
    assert_ne!(scene.stuck(), Some(&Stuck::Undecided));
    let Some(Stuck::Possible(trap)) = scene.stuck() else { panic!() };
    let TrapCause::OneWay { from, step, .. } = trap.cause else { panic!() };
    assert_eq!((from, step, scene.level().start()), (col(1), Step::Move(Move::Left), col(1)));
    assert_eq!(scene.level().reach(&options).unwrap(), [true; 3]);
}

#[test]
fn refills_range_and_least_cap() {
    let (level, mut options) = (corridor(&[0, -4, -9, -2], 0), Options::default());
    let mut rules = level.rules().clone();
    rules.refills = vec![col(1)];
    refused(level.clone().with_rules(rules.clone()), "cap");
    rules.cap = Some(10);
    let level = level.with_rules(rules).unwrap();
    assert!(level.room(col(1)).unwrap().refills);
    assert_eq!(level.solve(&options).unwrap().reason(), Some(&Reason::Cap));
    assert_eq!(level.reach(&options).unwrap(), [true, true, true, false]);
    let least = level.least_cap(&options).unwrap();
    assert_eq!((least.need(), least.at_least(), least.is_exact()), (Some(12), Some(12), true));
    assert_eq!(format!("{least} by {}", least.route().unwrap()), "12 by R R R");
    let healths = |table: minhp::Table| [0, 1, 2, 3].map(|nth| table.get(col(nth)));
    assert_eq!(healths(level.range(5, &options).unwrap()), [Some(10), Some(10), Some(1), None]);
    assert_eq!(
        healths(level.range_and_back(5, &options).unwrap()),
        [Some(10), Some(10), None, None]
    );
    assert_eq!(healths(level.table_with(&options).unwrap()), [None, None, None, Some(3)]);
    assert!(matches!(refused(level.range(11, &options), "cap"), Error::Invalid(_)));
    let endless = corridor(&[1, 0], 0).range(1, &options);
    assert!(matches!(refused(endless, "healing loop"), Error::Unsupported(_)));
    let scene = Scene::with_range("Cave", level.clone(), &options, 5, true).unwrap();
    assert_eq!((scene.answer().need(), scene.level().goals()), (Some(1), &[col(0)][..]));
    options.threads = 3.try_into().ok();
    assert_eq!(options.thread_count(), 3);
    options.interrupt_if(|| true);
    let large = Level::new(zeros(2000, 2000), self::rules(|it| it.moves = Moves::Four)).unwrap();
    assert_eq!(large.table_with(&options).err(), Some(Error::Interrupted));
}

#[test]
fn hexagons_and_walls() {
    let all = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    assert_eq!(
        all.map(|it| (it.name(), it.is_by_row(), it.shifts(1))),
        [
            ("odd-r", true, true),
            ("even-r", true, false),
            ("odd-q", false, true),
            ("even-q", false, false)
        ]
    );
    let (hexagons, diamonds) = (Tiling::Hexagons(all[0]), Tiling::Diamonds(all[0]));
    assert_eq!((Tiling::Squares.stagger(), hexagons.stagger()), (None, Some(all[0])));
    assert_eq!([hexagons, diamonds].map(|it| it.moves(Moves::Four).len()), [6, 4]);
    assert_eq!(hexagons.beside((1, 0), Move::SouthEast), Some((2, 1)));
    assert_eq!(diamonds.corners(Move::Right), Some([Move::NorthEast, Move::SouthEast]));
    let level = Level::new(zeros(3, 2), rules(|it| (it.tiling, it.step_cost) = (hexagons, 1)));
    assert_eq!(printed(&level.unwrap()), ["3 by SE SE"; 2]);

    let grid = Grid::with_walls(vec![i32::MIN, 0, 0, 0], 2).unwrap();
    let eight = rules(|it| it.moves = Moves::Eight);
    assert!(Rules::default().is_classic(2, 2) && !eight.is_classic(2, 2));
    let error = refused(Level::new(grid.clone(), eight.clone()), "start");
    assert!(matches!(error, Error::Invalid(_)));
    assert_eq!(eight.clone().with_any_start(&grid).start, Some(Pos::new(1, 1)));
    let level = Level::new(grid, rules(|it| (it.moves, it.start) = (eight.moves, Some(col(1)))));
    assert_eq!(walk(&level.unwrap(), 1, "SW").obstacle().unwrap().1, &Obstacle::Corner);
    let reasons = [Reason::Moves, Reason::OneWay, Reason::Grade];
    assert_eq!(reasons.each_ref().map(Reason::name), ["moves", "one_way", "grade"]);
    let cells = [-1.5_f64, f64::NAN].map(f64::to_le_bytes).concat();
    let grid = grid_from_array("array", "<f8", &cells, 2, "2".parse().ok()).unwrap();
    assert_eq!((grid.get(col(0)), grid.get(col(1))), (Some(-3), None));
}

#[test]
fn joined_maps() {
    let mut yard = Map::new("the yard", 2, 3, 0);
    yard.origin = (0, 2);
    let atlas = Atlas::of_maps(vec![Map::new("hall", 1, 2, 0), yard.clone()]).unwrap();
    let Map { name, rows: 2, cols: 3, plane: 0, origin: (0, 2), .. } = &atlas.maps()[1] else {
        panic!()
    };
    let goal = atlas.maps()[1].in_level(Pos::new(0, 2));
    assert_eq!((goal, atlas.size(), atlas.is_graph()), (Pos::new(2, 2), Some((4, 3)), false));
    assert_eq!((atlas.locate(goal), atlas.find("the yard:0,2")), (Some((1, col(2))), Ok(goal)));
    let place = atlas.place(goal);
    assert_eq!(place, Place::InMap(name, col(2)));
    assert_eq!(format!("{place}; {place:#}"), "the yard, row 0, column 2; the yard:0,2");
    assert_eq!(Atlas::default().place(goal), Place::Room(goal));
    refused(atlas.find("hall:0,2"), "is off its map");
    refused(Atlas::of_maps(vec![yard.clone(), yard.clone()]), "two maps are called");
    refused(Atlas::of_maps(vec![yard, Map::new("hall", 1, 3, 0)]), "overlap");

    let rules = rules(|it| (it.moves, it.step_cost, it.goals) = (Moves::Four, 1, vec![goal]));
    let notation = Notation::new(atlas, None);
    refused(Level::named(zeros(3, 3), rules.clone(), notation.clone()), "does not fit the atlas");
    const X: i32 = i32::MIN;
    let grid = Grid::with_walls(vec![0, -1, X, X, X, X, 0, -5, 0, 0, 0, 0], 3).unwrap();
    let mut level = Level::named(grid.clone(), rules, notation).unwrap();
    assert_eq!((level.grid(), level.grid().rows(), level.grid().cols()), (&grid, 4, 3));
    assert_eq!(level.grid().clone().into_values(), grid.into_values());
    assert_eq!(level.destination(col(1), Step::Move(Move::Right)), Some(Pos::new(2, 0)));
    assert_eq!(printed(&level), ["8 by R R D R R U"; 2]);
    level.add_link(col(1), goal, 3).unwrap();
    assert_eq!(printed(&level), ["6 by R @2,2", r#"6 by R @"the yard:0,2""#]);
    let table = level.table().unwrap();
    assert_eq!((table.rows(), table.cols(), table.get(col(2))), (4, 3, None));
    assert_eq!([0, 1, 7, 11].map(|nth| table.clone().into_needs()[nth]), [6, 5, 7, 2]);
    let reach = level.reach(&Options::default()).unwrap();
    assert_eq!(
        String::from_iter(reach.iter().map(|&it| if it { '.' } else { '#' })),
        "..####......"
    );
}

#[test]
fn terrain() {
    let mut bike = Vehicle::default();
    (bike.flat, bike.climb, bike.recover, bike.max_grade) = (0.01, 0.3, 0.5, Some(0.2));
    assert_eq!(bike.check(), Ok(()));
    assert_eq!(
        [-10.0, 30.0].map(|rise| bike.cost(100.0, rise, Resolution::ONE)),
        [Some(-1.0), None]
    );
    let heights = vec![0.0, 10.5, 0.0, 90.0, f64::NAN, 1.0];
    refused(Terrain::new(heights.clone(), 3, (0.0, 1.0), bike), "the spacing is 0,1");
    let hill = Terrain::new(heights, 3, (50.0, 100.0), bike).unwrap();
    assert_eq!((hill.spacing(), hill.vehicle()), ((50.0, 100.0), bike));
    assert_eq!((hill.height(col(1)), hill.grid().unwrap().get(Pos::new(1, 1))), (Some(10.5), None));
    let rules = rules(|it| (it.moves, it.floor) = (Moves::Eight, 0));
    let notation = Notation::new(Atlas::default(), Some(Resolution::THOUSANDTH));
    let level = Level::named(hill.grid().unwrap(), rules.clone(), notation).unwrap();
    let level = level.on_terrain(hill.clone()).unwrap().with_rules(rules).unwrap();
    assert_eq!(level.terrain(), Some(&hill));
    assert_eq!(printed(&level), ["4150 by R R D", "4.15 by R R D"]);
    assert_eq!(walk(&level, 0, "D").obstacle().unwrap().1, &Obstacle::Steep);
    assert_eq!(level.least_cap(&Options::default()).unwrap().to_string(), "4150");
    assert!(matches!(refused(level.tradeoff(), "heights"), Error::Unsupported(_)));
    let shared = std::sync::Arc::new(hill);
    assert!(matches!(corridor(&[0], 0).on_terrain(shared), Err(Error::Invalid(_))));

    let quarter: Resolution = "0.25".parse().unwrap();
    assert_eq!((quarter.as_fraction(), quarter.to_f64(3)), ((25, 2), 0.75));
    assert_eq!(format!("{} {}", quarter.show(-6), level.notation().amount(1500)), "-1.5 1.5");
    assert_eq!(json_amount(level.notation(), 1500), 1.5);
    refused("0".parse::<Resolution>(), "give a number");
}

#[test]
fn graphs() {
    let names = ["home", "Old Mill", "lake"].map(String::from);
    let atlas = Atlas::of_nodes(names.to_vec(), vec![(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)]);
    assert_eq!(
        (atlas.is_graph(), atlas.nodes(), atlas.points()[1]),
        (true, &names[..], (1.0, 1.0))
    );
    assert_eq!((atlas.size(), atlas.find("lake")), (Some((3, 1)), Ok(node(2))));
    refused(atlas.find("sea"), "is no node of the graph");
    let mut notation = Notation::default();
    (notation.atlas, notation.resolution) = (atlas, "0.5".parse().ok());
    assert_eq!(notation.place(node(2)), Place::Node("lake"));
    assert_eq!(format!("{0}; {0:#}", notation.place(node(2))), "node lake; lake");
    assert_eq!(notation.step(Step::Link(node(1))), r#"@"Old Mill""#);
    assert!(matches!(notation.parse_route("@sea"), Err(Error::Route { at: 0, .. })));
    // Without ends in the rules, the first node is the start and the last the goal.
    let mut level = Level::named(zeros(3, 1), Rules::default(), notation).unwrap();
    for (from, to, cost) in [(0, 1, 25), (1, 2, -8), (0, 2, 28)] {
        level.add_link(node(from), node(to), cost).unwrap();
    }
    assert_eq!((level.start(), level.goals(), level.moves()), (node(0), &[node(2)][..], &[][..]));
    assert_eq!(printed(&level), ["26 by @1,0 @2,0", r#"13 by @"Old Mill" @lake"#]);
    assert_eq!(level.table().unwrap().into_needs(), [26, 1, 1]);
    assert_eq!(level.range(26, &Options::default()).unwrap().get(node(2)), Some(9));
    assert_eq!(level.is_hopeless(&walk(&level, 25, ""), &Options::default()), Ok(true));
    let scene = Scene::new("Roads", level.clone(), &Options::default(), None).unwrap();
    assert!(scene.svg().contains("Roads needs 13"));
    let flat = Terrain::new(vec![0.0; 3], 1, (1.0, 1.0), Vehicle::default()).unwrap();
    assert!(matches!(refused(level.on_terrain(flat), "one grid of square"), Error::Unsupported(_)));
}

#[test]
fn settings() {
    let amount = |text: &str| text.parse::<Amount>().ok();
    let given = reader(&[
        ("start", "0,1"),
        ("goal", "0,2"),
        ("goal", "0,3"),
        ("cap", "9"),
        ("refill", "0,2"),
        ("key", "red=2"),
        ("hex", "odd-q"),
        ("join", "floors"),
        ("resolution", "0.001"),
        ("climb", "0.3"),
        ("flat", "1"),
        ("recover", "0.5"),
        ("max-grade", "2"),
        ("spacing", "3,4"),
        ("cost", "energy"),
        ("nodes", "n.csv"),
        ("undirected", "true"),
        ("health", "7.5"),
        ("at-least", "2"),
    ]);
    let mut it = Settings::default();
    (it.start, it.goals, it.cap) = (Some(col(1)), vec![col(2), col(3)], Some(9));
    (it.refills, it.keys, it.hex) =
        (vec![col(2)], [("red".into(), 2)].into(), Some(Stagger::OddColumns));
    (it.join, it.resolution) = (Some(Join::Floors), Some(Resolution::THOUSANDTH));
    (it.climb, it.flat, it.recover) = (amount("0.3"), Some(Amount::from(1)), amount("0.5"));
    (it.max_grade, it.spacing) = (amount("2"), amount("3").zip(amount("4")));
    (it.cost, it.nodes, it.undirected) = (Some("energy".into()), Some("n.csv".into()), Some(true));
    (it.health, it.at_least) = (amount("7.5"), amount("2"));
    assert_eq!(given.settings, it);
    let scaled = grid_from_array("a", "<f8", &1.5_f64.to_le_bytes(), 1, given.value_scale());
    assert_eq!(scaled.unwrap().get(col(0)), Some(1500));
    let over = it.rules_over(rules(|it| (it.floor, it.cap) = (3, Some(5))));
    assert_eq!((over.floor, over.cap, over.refills), (3, Some(9), vec![col(2)]));
    let key: &Setting = Settings::ALL.iter().find(|it| it.name == "key").unwrap();
    assert_eq!((key.toml_name, key.form), ("keys", "NAME[=N]"));
    assert!(key.repeats && !key.is_for_reading && key.help.starts_with("Keys"));
    refused(key.set(&mut it, "red=x"), "red=2");

    let (half, whole) = (amount("7.5").unwrap(), Some(Resolution::ONE));
    assert_eq!((half.to_f64(), half.to_string()), (7.5, "7.5".into()));
    assert_eq!(
        (half.as_health("a", whole).unwrap(), half.as_least_need("a", whole).unwrap()),
        (7, 8)
    );
    assert_eq!(half.as_value("a", it.resolution).unwrap(), 7500);
    let error = refused(half.as_health("a.csv", None), "--resolution 0.001");
    assert_eq!((error.file(), error.line()), ("a.csv", None));
    assert_eq!(error.cause(), "the health is 7.5, but this level counts in whole numbers");
    let Remedy { option, value, .. } = error.remedies().next().unwrap();
    assert_eq!((option, value), ("resolution", Some("0.001")));
    let keyword: Wording = |remedy| format!("{}=", remedy.option);
    assert!(error.worded(keyword).ends_with("or give resolution="));
    let mut reader = Reader::default();
    reader.wording = keyword;
    assert!(reader.read(&text("2 2\n-4 -9\n-6 1")).unwrap().warnings[0].contains("format="));
    assert_eq!(["world", "sequence"].map(str::parse), [Join::World, Join::Sequence].map(Ok));
    let formats = [Format::Ldtk, Format::Raster, Format::Edges, Format::Graphml];
    assert_eq!(["ldtk", "raster", "edges", "graphml"].map(str::parse), formats.map(Ok));
}

#[test]
fn levels_without_a_start_a_goal_or_a_cap() {
    let mut graph = Graph::default();
    (graph.nodes, graph.edges) = (vec!["a".into(), "b".into()], vec![(0, 1, 2.5)]);
    graph.properties = vec![vec![("charger".into(), "true".into())]];
    let build = |reader: &Reader| {
        reader.level_of_graph("g", graph.clone()).map(|mut it| it.cases.remove(0))
    };
    let (mut to_b, mut from_b) = (reader(&[("goal", "b")]), reader(&[("start", "b")]));
    refused(build(&to_b), "g: the graph has no start");
    refused(build(&from_b), "g: the graph has no goal");
    (to_b.needs_start, from_b.needs_goal) = (false, false);
    for level in [build(&to_b).unwrap(), build(&from_b).unwrap()] {
        assert_eq!((level.start(), level.goals()), (node(1), &[node(1)][..]));
        assert_eq!(level.table().unwrap().into_needs(), [2500, 0]);
    }
    let level = build(&to_b).unwrap();
    let rules = reader(&[("start", "a"), ("floor", "0.5")]).rules_for("g", &level).unwrap();
    assert_eq!((rules.start, rules.floor), (Some(node(0)), 500));
    refused(reader(&[("start", "c")]).rules_for("g", &level), "is no node");
    assert_eq!(printed(&level.with_rules(rules).unwrap()), ["3000 by @1,0", "3 by @b"]);
    to_b.add_rules(&text("tile = [{ property = 'charger', refill = true }]")).unwrap();
    refused(build(&to_b), "cap");
    to_b.needs_cap = false;
    let rules = build(&to_b).unwrap().rules().clone();
    assert_eq!((rules.cap, rules.refills), (Some(MAX_HEALTH), vec![node(0)]));

    let (mut bike, heights) = (reader(&[("climb", "0.5")]), vec![f64::NAN, 0.0, 3.0]);
    refused(Reader::default().level_of_heights("h", heights.clone(), 3), "--climb");
    refused(bike.level_of_heights("h", heights.clone(), 3), "start");
    bike.needs_start = false;
    let level = bike.level_of_heights("h", heights, 3).unwrap().cases.remove(0);
    assert_eq!((level.start(), level.table().unwrap().get(col(1))), (col(2), Some(1500)));
    assert_eq!((level.rules().moves, level.rules().floor), (Moves::Eight, 0));
    let mut plain = reader(&[("step-cost", "2")]);
    assert_eq!(printed(&plain.level_of_grid("z", zeros(1, 2)).unwrap()), ["3 by R"; 2]);
    refused(plain.read(&text("#S.#")), "no goal");
    plain.needs_goal = false;
    assert_eq!(plain.read(&text("#S.#")).unwrap().cases[0].goals(), [col(1)]);
}

#[test]
fn a_draft_is_completed_by_other_rules() {
    let grid = Grid::with_walls(vec![i32::MIN, 0, -4, -9], 4).unwrap();
    let mut rules = rules(|it| it.refills = vec![col(2)]);
    let draft = Level::draft(grid, rules.clone(), Notation::default()).unwrap();
    (rules.start, rules.cap) = (Some(col(1)), Some(10));
    assert_eq!(printed(&draft.with_rules(rules).unwrap()), ["5 by R R"; 2]);
}

#[test]
fn a_scene_in_every_medium() {
    let level = corridor(&[0, 1, -9], 0);
    assert!(level.route(&Options::default()).unwrap().leans_on_loop());
    assert!(!level.rules().can_stream());
    assert_eq!(walk(&level, 9, "RR").outline().len(), 3);
    assert_eq!([Move::SouthWest, Move::Link].map(Move::offset), [(1, -1), (0, 0)]);
    let scene = Scene::new("Well", level, &Options::default(), None).unwrap();
    assert_eq!(scene.color_by(), ColorBy::Need);
    for text in [scene.terminal(80, false), scene.svg(), scene.html()] {
        assert!(text.contains("Well needs 1"));
    }
    assert!(scene.png().starts_with(b"\x89PNG"));
}

#[test]
fn cases() {
    let (mut reader, options) = (reader(&[("cap", "50"), ("time-limit", "7")]), Options::default());
    let mut grids = reader.load(&[text("-1,-2"), text("-3")], Want::Need).unwrap().cases;
    assert_eq!((grids[1].cap(), grids[1].notation()), (Some(50), Some(&Notation::default())));
    let piped = reader.open_stream("pipe", &b"-1,-2"[..]).unwrap();
    assert_eq!(reader.solve(&piped, &options).unwrap().cases[0].answer.need(), Some(4));
    assert_eq!(grids[1].options(&options).time_limit, Duration::from_secs(7));
    assert_eq!(grids.remove(1).into_solution(&options, false).unwrap().answer.need(), Some(4));
    reader.add_rules(&stored("tower.toml")).unwrap();
    assert!(reader.excludes("tower/test-1.txt") && !reader.excludes("tower/1-hall.txt"));
    assert_eq!(reader.unused_sections().len(), 1);
    assert_eq!(reader.settings_for("2-roof.txt").health, Some(5.into()));
    reader.settings.join = Some(Join::Floors);
    let floors = [stored("tower/1-hall.txt"), stored("tower/2-roof top.txt")];
    assert!(reader.is_map(&floors[0]) && !Reader::default().is_map(&text("1,2")));
    let tower = reader.load(&floors, Want::Route).unwrap().cases.remove(0);
    let Solution { answer, journey, notation, .. } = tower.into_solution(&options, true).unwrap();
    let Some(Journey { keys, .. }) = journey else { panic!() };
    let door = &keys[1];
    assert_eq!(format!("{answer} {:#}", notation.place(door.pos)), "19 2-roof top:1,1");

    let mut reader = self::reader(&[("start", "0,0"), ("goal", "0,2")]);
    let caves = reader.load(&[stored("caves.ldtk")], Want::Level).unwrap().cases;
    let Case { file, name, settings, warnings, position: None, .. } = &caves[1] else { panic!() };
    assert!(file.ends_with("caves.ldtk") && warnings[0].contains("no wall"));
    assert_eq!((name.as_deref(), settings), (Some("East"), &reader.settings));
    reader
        .provide(Source::from_bytes("a.tmx", std::fs::read(format!("{STORED}/fort.tmx")).unwrap()));
    let world = text(r#"{"type": "world", "maps": [{"fileName": "a.tmx", "x": 0, "y": 0}]}"#);
    let level = reader.read(&world).unwrap().cases.remove(0);
    assert_eq!(Solution::of(&level, &options, true).unwrap().journey.unwrap().last.pos, col(2));
}

#[test]
fn tables_to_files() {
    let mut reader = Reader::default();
    reader.add_rules(&stored("hill.toml")).unwrap();
    let mut loaded: Loaded<Case> = reader.load(&[stored("hill.asc")], Want::Level).unwrap();
    assert_eq!(loaded.notes, [""; 0]);
    let case = loaded.cases.remove(0);
    let position: Position = case.position.clone().unwrap();
    assert_eq!(position.prj(), None);
    let level = case.into_level().unwrap();
    let mut named = NamedTable::new(level.table().unwrap(), level.notation().clone());
    assert_eq!(serde_json::to_value(&named).unwrap()[0][0], 10.6);
    named.table = level.range(800, &Options::default()).unwrap();
    (named.is_range, named.position) = (true, Some(position));
    assert_eq!(&named.notation, level.notation());
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [
        ("range.txt", TableFormat::Text),
        ("range.csv", TableFormat::Csv),
        ("range.json", TableFormat::Json),
        ("range.npy", TableFormat::Npy),
        ("range.asc", TableFormat::Asc),
        ("range.tif", TableFormat::Tif),
    ] {
        let path = folder.path().join(name);
        assert_eq!(TableFormat::of_path(&path).unwrap_or(TableFormat::Text), format);
        write_file(&path, |out| named.write(out, format)).unwrap();
        let released = std::fs::read(format!("{STORED}/tables/{name}")).unwrap();
        assert_eq!(std::fs::read(path).unwrap(), released, "{name}");
    }
    let mut squares = Vec::new();
    let keep = |nth, square| {
        squares.push(square);
        if nth < 3 { Ok(()) } else { Err("enough") }
    };
    assert_eq!(in_order(9, 2, 4, |nth| nth * nth, keep), Err("enough"));
    assert_eq!(squares, [0, 1, 4, 9]);
}
