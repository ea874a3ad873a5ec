//! A program written against the libraries of release 0.1. It must build and pass
//! unchanged in every later release.

use std::ops::ControlFlow;
use std::time::Duration;

use minhp::{
    Answer, Grid, Level, Method, Move, Moves, Once, Options, Outcome, Pos, Reason, Route, Rules,
    Sweep, min_health, min_health_with,
};
use minhp_draw::{ColorBy, Medium, Scene};
use minhp_formats::{
    Format, GridFormat, Reader, Settings, Source, Survey, parse_moves, parse_once, printable,
    write_table,
};

const PRINCESS: [i32; 9] = [-2, -3, 3, -5, -10, 1, 10, 30, -5];

fn princess(rules: Rules) -> Level {
    Level::new(Grid::new(PRINCESS.to_vec(), 3).unwrap(), rules).unwrap()
}

#[test]
fn the_classic_game() {
    let mut options = Options::default();
    assert_eq!(min_health(&PRINCESS[..], 3), Ok(7));
    assert_eq!(min_health_with(&[-4_i16, 9][..], 2, &options), Ok(5));
    let level = princess(Rules::default());
    let answer: Answer = level.route(&options).unwrap();
    let route: &Route = answer.route().unwrap();
    assert_eq!((answer.need(), answer.at_least(), answer.is_exact()), (Some(7), Some(7), true));
    let moves: Vec<(&[Move], u64)> = route.stretches().collect();
    assert_eq!(moves, [(&[Move::Right, Move::Right, Move::Down, Move::Down][..], 1)]);
    let walk = level.replay(7, &"RRDD".parse().unwrap()).unwrap();
    assert_eq!((walk.outcome(), walk.last().health, walk.lowest().step), (Outcome::Arrived, 1, 4));
    assert_eq!(walk.path().unwrap()[1].pos, Move::Right.apply(Pos::new(0, 0)).unwrap());
    let table = level.table().unwrap();
    assert_eq!(table.first_move(Pos { row: 0, col: 0 }), Some(Move::Right));
    assert_eq!(table.into_needs(), [7, 5, 2, 6, 11, 5, 1, 1, 6]);
    assert_eq!(level.tradeoff().unwrap().last().map(|best| best.end_health), Some(36));
    let mut sweep = Sweep::new(level.rules(), Some(3), 3).unwrap().with_route();
    sweep.push(level.grid()).unwrap();
    assert_eq!(sweep.finish().unwrap().route(), Some(route));
    options.method = Method::TwoPass;
    assert_eq!(level.solve(&options).unwrap().need(), Some(7));
}

#[test]
fn rules_and_items() {
    let mut rules = Rules::default();
    (rules.moves, rules.once, rules.start) = (Moves::Four, Once::None, Some(Pos::new(0, 1)));
    (rules.floor, rules.cap, rules.step_cost, rules.diagonal_cost) = (0, Some(50), 1, None);
    rules.goals = vec![Pos::new(0, 3)];
    rules.check().unwrap();
    let mut level = Level::new(Grid::new(vec![0; 4], 4).unwrap(), rules).unwrap();
    let mut options = Options::default();
    (options.time_limit, options.settle) = (Duration::from_secs(60), Vec::new());
    options.watch(|_| ControlFlow::Continue(()));
    level.add_door(Pos::new(0, 2), "red").unwrap();
    let shut = level.solve(&options).unwrap();
    assert!(matches!(shut.reason(), Some(Reason::Key(name)) if name == "red"));
    level.add_key(Pos::new(0, 0), "red").unwrap();
    level.add_pickup(&[Pos::new(0, 0)], 2).unwrap();
    let room = level.room(Pos::new(0, 0)).unwrap();
    assert_eq!((room.value, room.once, room.keys, room.doors), (0, 2, vec!["red"], vec![]));
    assert_eq!(level.solve(&options).unwrap().need(), Some(2));
    assert_eq!(level.reach(&options).unwrap(), [true; 4]);
}

#[test]
fn files_and_pictures() {
    let (mut reader, mut settings) = (Reader::default(), Settings::default());
    (settings.moves, settings.once) = (parse_moves("4").ok(), parse_once("none").ok());
    (reader.settings, reader.format, reader.max_cells) = (settings, Format::Auto, 99);
    reader.add_rules(&Source::from_bytes("rules", "[[tile]]\nchar = 'x'\nvalue = -3")).unwrap();
    let (source, options) = (Source::from_bytes("map", "SxE"), Options::default());
    let solution = reader.route(&source, &options).unwrap().cases.remove(0);
    assert_eq!((solution.answer.need(), solution.journey.unwrap().last.health), (Some(4), 1));
    let mut survey = Survey::default();
    reader.survey(&source, &mut survey).unwrap();
    assert!(survey.to_string().contains("char = \"x\"") && reader.legend.unused().is_empty());
    let (level, mut csv) = (reader.read(&source).unwrap().cases.remove(0), Vec::new());
    let format = GridFormat::of_path("t.csv".as_ref()).unwrap();
    write_table(&mut csv, format, &level.table().unwrap()).unwrap();
    assert_eq!(csv, b"4,4,1\n");
    let missing = reader.open("no such file").err().unwrap();
    assert_eq!(missing.io_kind(), Some(std::io::ErrorKind::NotFound));
    assert!(!printable("\x1b").contains('\x1b'));
    let scene = Scene::new("Map", level, &options, Some(ColorBy::Need)).unwrap();
    assert!(scene.terminal(80, false).starts_with("Map needs 4"));
    assert_eq!(Medium::of_path("a.svg".as_ref()).unwrap().render(&scene), scene.svg().into_bytes());
}
