use minhp::{Moves, Pos};
use minhp_formats::{Reader, Source, Survey};

use crate::{assert_refused, grid_with, read_with, with_rules};

#[test]
fn text_maps_take_any_characters_lines_and_line_ends() {
    let reader = with_rules(
        "[[tile]]\nchar = \"❤\"\nvalue = 5\n[[tile]]\nchar = \"e\\u0301\"\nvalue = -1\n[[tile]]\nchar = \" \"\nvalue = 2",
    );
    for end in ["\n", "\r\n", "\r"] {
        let map = ["@❤\u{fe0f}#", "e\u{301}", ". >", "", ""].join(end);
        let expected =
            [[Some(0), Some(5), None], [Some(-1), None, None], [Some(0), Some(2), Some(0)]];
        assert_eq!(grid_with(&reader, map), expected);
    }
}

#[test]
fn flags_win_over_the_file_and_both_over_marks() {
    let mut reader = Reader::default();
    (reader.settings.cap, reader.settings.start) = (Some(9), Some(Pos::new(0, 1)));
    let rules =
        "cap = 50\nstep-cost = 2\nstart = [0, 2]\ngoal = [[0, 0], [0, 2]]\ntime-limit = 0.5";
    reader.add_rules(&Source::from_bytes("rules.toml", rules)).unwrap();
    let level = read_with(&reader, "S.SE").unwrap().0.remove(0);
    assert_eq!(
        (level.rules().cap, level.rules().step_cost, level.rules().moves),
        (Some(9), 2, Moves::Four)
    );
    assert_eq!(
        (level.start(), level.goals()),
        (Pos::new(0, 1), &[Pos::new(0, 0), Pos::new(0, 2)][..])
    );
}

#[test]
fn mistakes_in_maps_are_caught() {
    let reader = Reader::default();
    assert_refused(&reader, "S.\n@E", "2 starts: row 0, column 0; row 1, column 0");
    assert_refused(&reader, "###\n#.E", "no start");
    assert_refused(&reader, "####\n#P.#\n####", "`P` is not in the legend");
    assert_refused(&reader, "S..", "no goal");
    assert_refused(&reader, "S.\n.?E", "file:2:2: the map's character `?`");
    let reader = with_rules(
        "[[tile]]\nchar = \"D\"\ndoor = \"red\"\n\n[[tile]]\nchar = \"k\"\nkey = \"red\"",
    );
    assert!(read_with(&reader, "SDE").unwrap().1.contains("the key `red`, which is nowhere"));
    assert!(
        reader
            .legend
            .unused()
            .concat()
            .starts_with("rules.toml:5: the entry with char = \"k\" matches nothing")
    );
    assert_eq!((&*read_with(&reader, "SkDE").unwrap().1, reader.legend.unused().len()), ("", 0));
}

#[test]
fn mistakes_in_the_rules_file_are_caught() {
    let cases = [
        ("step_cost = 1", "did you mean `step-cost`?"),
        ("[[tiles]]\nchar = \"a\"", "did you mean `tile`?"),
        ("[[tile]]\nchar = \"a\"\nvalu = 3", "rules.toml:3:1: the key `valu`"),
        ("[[tile]]\nchar = \"a\"\ncap = 3", "above the first"),
        ("[[tile]]\nchar = \"ab\"", "one character"),
        ("[[tile]]\nvalue = 3", "matches nothing"),
        ("[[tile]]\nchar = \"a\"\nvalue = 3\nvalue-from = \"hp\"", "more than one value"),
        ("[[tile]]\nchar = \"a\"\nwall = \"yes\"", "true or false"),
        ("[tile]\nchar = \"a\"", "double brackets"),
        ("moves = 6", "right-down, 4, 8"),
        ("start = [-1, 0]", "counted from 0"),
        ("cap = ", "rules.toml:1:"),
    ];
    for (rules, words) in cases {
        let error = Reader::default()
            .add_rules(&Source::from_bytes("rules.toml", rules))
            .unwrap_err()
            .to_string();
        assert!(error.contains(words), "{rules}: {error}");
    }
}

#[test]
fn a_survey_is_a_rules_file_that_reads_its_maps() {
    let (map, mut survey) = ("S\"\\\u{1b}E\n🐉🐉", Survey::default());
    Reader::default().survey(&Source::from_bytes("map", map), &mut survey).unwrap();
    let rules = survey.to_string();
    assert!(
        rules.contains("[[tile]]  # 2 rooms\nchar = \"🐉\"") && !rules.contains('\u{1b}'),
        "{rules}"
    );
    assert_eq!(grid_with(&with_rules(&rules), map)[0], [Some(0); 5]);
}

#[test]
fn the_rules_file_is_read_as_it_is_written() {
    let reader = with_rules("# not a line end: \u{2028} cap = 1\n[[tile]]\nchar = '−'\nvalue = -3");
    assert_eq!(reader.settings.cap, None);
    let level = read_with(&reader, "S−E").unwrap().0.remove(0);
    assert_eq!(level.grid().get(minhp::Pos::new(0, 1)), Some(-3));
}

#[test]
fn a_survey_lists_the_built_in_marks() {
    let mut survey = minhp_formats::Survey::default();
    let source = minhp_formats::Source::from_bytes("map", "S.E.E>");
    minhp_formats::Reader::default().survey(&source, &mut survey).unwrap();
    assert!(survey.to_string().contains(r#""E" is a goal (2 rooms)"#), "{survey}");
}
