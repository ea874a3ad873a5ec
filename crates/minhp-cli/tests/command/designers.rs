//! Games that link themselves, and what `check` says is wrong with them.

use serde_json::{Value, json};

use crate::Shell;

fn with(files: &[(&str, &str)]) -> Shell {
    let shell = Shell::new();
    shell.write(files);
    shell
}

fn json_of(shell: &Shell, command: &str) -> Value {
    let ran = shell.run(&format!("minhp {command} --json"));
    serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{command}: {ran:?}"))
}

/// One row of five rooms, with a wall below it. An object is a column, a class and properties.
fn tiled(objects: &[(u32, &str, Value)]) -> String {
    let object = |(col, class, properties): &(u32, &str, Value)| {
        let properties = properties.as_object().unwrap().iter();
        let properties =
            Vec::from_iter(properties.map(|(name, value)| json!({ "name": name, "value": value })));
        json!({ "id": col + 1, "type": class, "x": 16 * col, "y": 0, "width": 16, "height": 16, "properties": properties })
    };
    let wall = json!({ "id": 99, "type": "wall_low", "x": 0, "y": 16, "width": 80, "height": 16 });
    let objects = Vec::from_iter(objects.iter().map(object).chain([wall]));
    let layers = [json!({ "type": "objectgroup", "name": "things", "objects": objects })];
    json!({
        "type": "map", "orientation": "orthogonal", "width": 5, "height": 2, "tilewidth": 16, "tileheight": 16,
        "tilesets": [], "layers": layers,
    })
    .to_string()
}

const LINKED: &str = r#"join = "portals"
step-cost = 1
[[tile]]
class = "wall*"
wall = true
[[tile]]
class = "start"
start = true
[[tile]]
class = "exit"
goal = true
[[tile]]
property = "act?"
matches = '^warp (?<map>[^,]+),(?<x>\d+),(?<y>\d+)'
to = "{map}:{y},{x}"
[[tile]]
class = "door"
to = "{map}:{row},{col}"
"#;

fn linked_game(door: Value) -> Shell {
    let warp = json!({ "act1": "say hello", "act2": "warp ../maps/cave.json,1,0" });
    with(&[
        ("rules.toml", LINKED),
        ("maps/town.json", &tiled(&[(0, "start", json!({})), (2, "", warp)])),
        ("maps/cave.json", &tiled(&[(3, "door", door)])),
        ("maps/keep.json", &tiled(&[(4, "exit", json!({}))])),
    ])
}

#[test]
fn doors_that_name_their_targets_link_a_game() {
    let shell = linked_game(json!({ "map": "keep", "row": 0, "col": 2.0 }));
    let route = json_of(&shell, "route maps --rules rules.toml --strict");
    assert_eq!(route["moves"], "R R @cave:0,1 R R @keep:0,2 R R");
    let on = |map, entering, leaving| json!({ "map": map, "visits": 1, "entering": entering, "lowest": leaving, "leaving": leaving });
    assert_eq!(route["maps"], json!([on("town", 7, 5), on("cave", 5, 3), on("keep", 3, 1)]));
    let text = shell.out("minhp route maps --rules rules.toml");
    assert!(text.contains("\ncave         5         3         3\n"), "{text}");
    shell.out("minhp check maps --rules rules.toml --reachable --stuck --strict");
    let page = shell.out("minhp show maps --rules rules.toml -o a.html && cat a.html");
    assert!(page.contains(r#"rules.toml:16, with class = \"door\""#));
}

#[test]
fn a_portal_that_leads_nowhere_is_named_with_its_file() {
    for (map, row, col, why) in [
        ("kep", 0, 2, "`kep:0,2` is on no map"),
        ("keep.2", 0, 2, "`keep.2:0,2` is on no map"),
        ("keep", 1, 2, "`keep:1,2` is a wall"),
        ("keep", 0, 5, "`keep:0,5` is off its map"),
        ("keep", -1, 2, "`keep:-1,2` is no row and column"),
        ("cave", 0, 3, "`cave:0,3` is its own room"),
    ] {
        let shell = linked_game(json!({ "map": map, "row": row, "col": col }));
        let ran = shell.run("minhp check maps --rules rules.toml --reachable --strict --github");
        let warning = format!(
            "maps/cave.json: the portal at cave, row 0, column 3 leads nowhere, since {why}"
        );
        assert!(
            ran.err.contains(&warning) && ran.out.contains("::error file=maps/cave.json"),
            "{ran:?}"
        );
        let found = json_of(&shell, "check maps --rules rules.toml --reachable");
        assert_eq!(found["dead_links"], json!([{ "map": "cave", "row": 0, "col": 3 }]));
        let lost = |what, col| json!({ "what": what, "map": "keep", "row": 0, "col": col });
        assert_eq!(found["unreachable"], json!([lost("map", 0), lost("goal", 4)]));
    }
}

#[test]
fn each_file_with_a_fault_is_annotated() {
    let shell = linked_game(json!({ "map": "old/town.json", "row": 0, "col": 0 }));
    let out = shell.run("minhp check maps --rules rules.toml --reachable --github").out;
    let warning = "::warning file=maps/cave.json,title=warning::maps/cave.json: the portal at cave, row 0, column 3 names `old/town";
    assert!(out.contains(warning) && out.contains("::error file=maps/keep.json"), "{out}");
}

#[test]
fn each_property_that_fits_is_a_link() {
    let shell = linked_game(json!({ "map": "town", "row": 0, "col": 0 }));
    let warps = json!({ "act1": "warp cave,1,0", "act2": "warp keep,1,0" });
    shell.write(&[("maps/town.json", &tiled(&[(0, "start", json!({})), (2, "", warps)]))]);
    shell.out("minhp check maps --rules rules.toml --reachable --strict");
}

#[test]
fn a_bad_entry_is_refused_at_its_line() {
    let shell = linked_game(json!({ "map": "keep", "row": 0 }));
    shell.refuses("minhp solve maps --rules rules.toml", "rules.toml:18: it has no property `col`");
    for (keys, words) in [
        ("property = 'a'\nmatches = '(a'", "r.toml:3:11: `(a` is no regular expression"),
        ("class = 'a'\nto = '{map:1,2'", "r.toml:3:6: `{map:1,2` has a stray or an empty brace"),
        ("class = 'a'\nmatches = 'a'", "`matches` has nothing to compare"),
        ("class = 'a'\nkey = 'a'\ncount = 'all'", "belongs to a door"),
        ("class = 'a'\ndoor = 'a'\ncount = 0", "r.toml:4:9: a count is a whole number"),
        ("class = 'a'\nbeside = true", "`beside` belongs to a key"),
    ] {
        shell.write(&[("r.toml", &format!("[[tile]]\n{keys}\n"))]);
        shell.refuses("minhp solve maps --rules r.toml", words);
    }
}

#[test]
fn a_backslash_keeps_a_wildcard_from_matching_others() {
    let map = tiled(&[(0, "S", json!({})), (2, "x", json!({})), (4, "E", json!({}))]);
    for (class, need) in [("?", "6\n"), (r"\?", "1\n"), ("[x]", "1\n")] {
        let rules = format!(
            "tile = [{{class='S', start=true}}, {{class='E', goal=true}}, {{class='wall*', wall=true}}, {{class='{class}', value=-5}}]"
        );
        assert_eq!(
            with(&[("m.json", &map), ("r.toml", &rules)]).out("minhp solve m.json --rules r.toml"),
            need
        );
    }
}

const RULES: &str = r#"tile = [
  { char = "k", key = "iron" },
  { char = "D", door = "iron", spends = true, group = true },
  { char = "b", key = "iron", wall = true, beside = true },
  { char = "c", key = "coin" },
  { char = "$", key = "coin", count = 2 },
  { char = "C", door = "coin", count = "all" },
  { char = "g", value = -4, once = true, group = true },
  { char = "+", value = 5, once = true },
  { char = "v", exits = "R" },
  { char = "^", value = -5 },
  { char = "%", value = -20 },
]"#;

fn on_map(command: &str, map: &str) -> Value {
    let shell = with(&[("rules.toml", RULES), ("map.txt", map)]);
    json_of(&shell, &format!("{command} map.txt --rules rules.toml"))
}

#[test]
fn groups_buttons_and_all_keys_change_the_need() {
    for (map, flags, need) in [
        ("SkDDE", "", json!(1)),
        ("SkD.DE", "", json!(null)),
        ("SkD#\n##DE", "", json!(1)),
        ("SkD.\n###DE", "", json!(null)),
        ("Sggg.gE", "", json!(9)),
        ("b###\n^SDE", "", json!(6)),
        ("b###\n#SDE", "--moves 8", json!(null)),
        ("b###\n#SDE", "--hex even-r", json!(1)),
        ("SbDE", "", json!(null)),
        ("$^cSCE", "", json!(11)),
        ("$^cSCE", "--key coin=9", json!(11)),
        ("c#SCE", "", json!(null)),
        ("SCE", "", json!(1)),
    ] {
        assert_eq!(on_map(&format!("solve {flags}"), map)["need"], need, "{map} {flags}");
    }
}

#[test]
fn every_failed_verdict_names_its_blocker() {
    for (map, flags, verdict, blocker) in [
        ("S^%^E", "--health 20", "too_hard", Some(("damage", 2))),
        ("S^%^E", "--health 20 --cap 25", "impossible", Some(("damage", 2))),
        ("SkD.#E", "--health 9", "impossible", Some(("wall", 4))),
        ("SkD.DE", "--health 9", "impossible", Some(("door", 4))),
        ("SkD.D.#E", "--health 9", "impossible", Some(("door", 4))),
        ("SkD.D.#+", "--reachable", "unreachable", Some(("door", 4))),
        ("S%E#k", "--reachable --health 9", "unreachable", Some(("wall", 3))),
        ("E.v.S", "--health 9", "impossible", Some(("one_way", 2))),
        ("E.Sv.", "--stuck", "can_get_stuck", Some(("one_way", 3))),
        ("ES%+", "--reachable --cap 9", "unreachable", Some(("damage", 2))),
        ("S.#k", "--reachable", "unreachable", Some(("wall", 2))),
        ("S^E", "--health 9", "ok", None),
    ] {
        let found = on_map(&format!("check {flags}"), map);
        let blocker = blocker.map(|(what, col)| json!({ "what": what, "row": 0, "col": col }));
        assert_eq!(
            (&found["verdict"], &found["blocker"]),
            (&json!(verdict), &json!(blocker)),
            "{map} {flags}"
        );
    }
    assert_eq!(on_map("check --health 20 --cap 25", "S^%^E")["least_cap"], 31);
}

#[test]
fn a_grid_that_is_streamed_has_its_blocker_too() {
    let shell = with(&[("hard.csv", "0,-3\n-9,-7\n"), ("shut.csv", "0,X\nX,0\n")]);
    let blocker = |file| json_of(&shell, &format!("check {file} --health 2"))["blocker"].clone();
    assert_eq!(blocker("hard.csv"), json!({ "what": "damage", "row": 1, "col": 1 }));
    assert_eq!(blocker("shut.csv"), json!({ "what": "wall", "row": 0, "col": 1 }));
}

#[test]
fn reachable_looks_past_goals_and_needs_none() {
    let lost = |map| on_map("check --reachable", map)["unreachable"].clone();
    assert_eq!(lost("SE+k"), json!([]));
    assert_eq!(lost("+D.SkD+"), json!([]));
    assert_eq!(lost("S.b"), json!([]));
    assert_eq!(lost("SkD.D+"), json!([{ "what": "potion", "row": 0, "col": 5 }]));
    assert_eq!(lost("S#b"), json!([{ "what": "key", "row": 0, "col": 2 }]));
    let shell = with(&[("map.txt", "S..\n")]);
    shell.refuses(
        "minhp check map.txt --reachable --stuck --strict",
        "it has no goal, so getting stuck is not",
    );
}

#[test]
fn messages_and_pictures_point_at_the_floor_that_fails() {
    let shell = with(&[("g/1.txt", "S.E"), ("g/2.txt", "S#E"), ("g/3.txt", "S.E")]);
    let ran = shell.run("minhp check g --join floors --health 1 --github --junit r.xml; cat r.xml");
    for words in [
        "blocker at 2, row 0, column 1 (g/2.txt): a wall",
        "::error file=g/2.txt,",
        "file=\"g/2.txt\"",
    ] {
        assert!(ran.out.contains(words), "{ran:?}");
    }
    for flags in ["", "--reachable"] {
        let ran = shell.run(&format!("minhp show g --join floors {flags}"));
        assert!(ran.status == 1 && ran.out.contains("⊘ blocker"), "{ran:?}");
    }
    shell.refuses(
        "minhp solve g --join floors --goal 2:0,1",
        "g/2.txt: the goal at 2, row 0, column 1 is a wall",
    );
}

#[test]
fn the_ways_out_of_an_error_among_floors_work() {
    let shell = with(&[("g/1.txt", "S.."), ("g/2.txt", "..E")]);
    let solve = "minhp solve g --join floors --format map --step-cost 1";
    shell.refuses(solve, "--goal MAP:ROW,COL");
    shell.refuses(&format!("{solve} --goal 1:0,2"), "`at = \"2:ROW,COL\"` and `start = true`");
    shell.write(&[("r.toml", "room = [{ at = '2:0,1', start = true }]")]);
    assert_eq!(shell.out(&format!("{solve} --goal 1:0,2 --rules r.toml")), "4\n");
    assert_eq!(shell.out(&format!("{solve} --goal 1:0,1 --goal 2:0,1 --rules r.toml")), "2\n");
}

#[test]
fn folders_are_solved_and_strays_can_be_excluded() {
    let shell = with(&[
        ("g/a.csv", "-1,-2"),
        ("g/notes.yaml", "to do: more\n"),
        ("r.toml", "exclude = [\"*.yaml\"]"),
    ]);
    for command in ["solve", "least-cap", "check --health 9"] {
        shell.refuses(&format!("minhp {command} g"), "put `exclude = [\"*.yaml\"]` at the top");
        assert!(shell.out(&format!("minhp {command} g --rules r.toml")).contains("g/a.csv: "));
    }
}

#[test]
fn a_legend_groups_what_differs_in_its_values_and_stays_short() {
    let event = |nth: u32| {
        let action = if nth < 500 {
            format!("warp map{nth},1,2")
        } else {
            format!("verb{}x {nth}", nth % 300)
        };
        (0, "", json!({ format!("act{}", nth % 9): action, format!("own{nth}x"): "yes" }))
    };
    let shell = with(&[("m.json", &tiled(&Vec::from_iter((0..1400).map(event))))]);
    let legend = shell.out("minhp legend m.json");
    assert!(legend.lines().count() <= 600 && legend.contains("rarer kinds"), "{legend}");
    let first =
        "\"act*\" ---\n\n# [[tile]]  # 500 objects\n# property = \"act*\"\n# matches = \"^warp \"";
    assert!(legend.contains(first), "{legend}");
    shell.write(&[(
        "r.toml",
        &first.replace("# ", "").replace("500 objects", "").replacen("\"act*\" ---", "", 1),
    )]);
    let ran = shell.run("minhp solve m.json --rules r.toml --start 0,0 --goal 0,1");
    assert!(ran.status == 0 && !ran.err.contains("matches nothing"), "{ran:?}");
}

#[test]
fn a_game_without_damage_has_no_chart() {
    let shell = with(&[("map.txt", "S..E")]);
    for command in ["show map.txt", "show map.txt -o a.svg && cat a.svg"] {
        let picture = shell.out(&format!("minhp {command}"));
        assert!(!picture.contains("along the route") && !picture.contains("tightest"), "{picture}");
    }
}
