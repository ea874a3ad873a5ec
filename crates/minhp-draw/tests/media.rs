//! What each medium shows. The page's behaviour is tested in a browser, from Python.

use minhp::{Grid, Level, Moves, Options, Pos, Rules};
use minhp_draw::{ColorBy, Scene};
use unicode_width::UnicodeWidthStr;

const ROUTE_COLOR: [u8; 3] = [196, 30, 98];

fn scene(title: &str, values: Vec<i32>, cols: usize, change: impl FnOnce(&mut Rules)) -> Scene {
    let mut rules = Rules::default();
    change(&mut rules);
    Scene::new(
        title,
        Level::new(Grid::with_walls(values, cols).unwrap(), rules).unwrap(),
        &Options::default(),
        None,
    )
    .unwrap()
}

fn noise(rows: usize, cols: usize) -> Scene {
    scene(
        "noise",
        (0..rows * cols).map(|room| -1 - (room * 7919 % 1009) as i32).collect(),
        cols,
        |_| {},
    )
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| Some(node.text()?.to_owned()))
        .collect()
}

#[test]
fn a_title_stays_text_in_every_medium() {
    let scene = scene("<b>&\"%%data%%\x1b[2J", vec![-2, 1], 2, |_| {});
    assert_eq!(texts(&scene.svg())[0], "<b>&\"%%data%%\u{fffd}[2J needs 3");
    assert!(
        scene.html().contains("\">&lt;b&gt;&amp;&quot;%%data%%") && !scene.html().contains("<b>")
    );
    assert!(!scene.terminal(80, false).contains('\x1b'));
}

#[test]
fn every_shape_fits_the_terminal_and_keeps_its_route_in_a_png() {
    for (rows, cols) in [(1, 1), (3, 3), (1, 5000), (5000, 1), (30, 70), (200, 200), (1100, 1300)] {
        let scene = noise(rows, cols);
        for width in [8, 40, 100] {
            let text = scene.terminal(width, false);
            assert!(text.lines().all(|line| line.width() <= width) && text.contains('S'), "{text}");
        }
        assert_eq!(texts(&scene.svg()).concat().contains("Reduced"), rows.max(cols) > 1000);
        assert_eq!(scene.html().contains("Reduced"), rows * cols > 250_000);
        let mut decoder = png::Decoder::new(std::io::Cursor::new(scene.png())).read_info().unwrap();
        let mut pixels = vec![0; decoder.output_buffer_size().unwrap()];
        let width = decoder.next_frame(&mut pixels).unwrap().width as usize;
        let lines = pixels.as_chunks::<3>().0.chunks(width);
        let on_the_map = lines
            .flat_map(|line| &line[..width - 2 * 380])
            .filter(|&&pixel| pixel == ROUTE_COLOR)
            .count();
        assert!(
            on_the_map > if rows * cols > 9 { 2000 } else { 100 },
            "{rows}x{cols}: {on_the_map}"
        );
    }
}

#[test]
fn an_impossible_level_shows_how_far_the_walker_gets() {
    let scene = scene("cut", vec![0, -3, -3, 5, 0], 5, |rules| rules.cap = Some(5));
    let text = scene.terminal(80, false);
    assert!(text.contains("the cap is too low") && text.contains("/ out of reach"), "{text}");
    assert_eq!(
        text.lines().nth(2).unwrap().split_whitespace().collect::<Vec<_>>().join(" "),
        "S 0 ⊘ -3 -3 / 5 / G 0 /"
    );
}

#[test]
fn one_time_rooms_are_coloured_by_value_and_marked() {
    let mut rules = Rules::default();
    rules.moves = Moves::Four;
    let mut level = Level::new(Grid::new(vec![0; 6], 6).unwrap(), rules).unwrap();
    level.add_pickup(&[Pos::new(0, 1)], 4).unwrap();
    level.add_key(Pos::new(0, 2), "a").unwrap();
    level.add_door(Pos::new(0, 3), "a").unwrap();
    level.add_pickup(&[Pos::new(0, 4)], -9).unwrap();
    let scene = Scene::new("keyed", level, &Options::default(), Some(ColorBy::Need)).unwrap();
    assert_eq!(scene.color_by(), ColorBy::Value);
    let texts = texts(&scene.svg());
    for word in [
        "keyed needs 6",
        "potion",
        "monster",
        "key “a”",
        "door “a”",
        "start",
        "goal",
        "tightest room",
        "floor 1",
    ] {
        assert!(texts.iter().any(|text| text == word), "{word}");
    }
}

#[test]
fn a_route_of_billions_of_laps_is_drawn() {
    let scene =
        scene("loop", vec![0, 1, 0, -2_000_000_000, 0], 5, |rules| rules.moves = Moves::Four);
    assert!(texts(&scene.svg()).contains(&"move 4000000002".to_owned()));
    assert!(scene.terminal(80, true).contains("healing loop") && scene.html().len() < 100_000);
}
