//! Links, one-way rooms, refills and counted keys, from a rules file to every command.

use serde_json::{Value, json};

use crate::Shell;

const RULES: &str = r#"tile = [
  { char = "k", key = "yellow" },
  { char = "D", door = "yellow", spends = true },
  { char = "c", key = "coin" },
  { char = "C", door = "coin", count = 2 },
  { char = "v", exits = "R" },
  { char = "o", portal = "cellar", link-cost = 3 },
  { char = "f", portal = "cellar", forced = true },
  { char = "O", landing = "cellar" },
  { char = "+", refill = true },
  { char = "^", value = -5 },
]"#;

fn run(command: &str, map: &str) -> (i32, Value) {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("rules.toml"), RULES).unwrap();
    let ran = shell.run(&format!("minhp {command} --grid '{map}' --rules rules.toml --json"));
    (ran.status, serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{map}: {ran:?}")))
}

#[test]
fn each_rule_changes_the_need() {
    for (map, flags, need) in [
        ("So#OE", "", json!(4)),
        ("O^^Sf.E", "", json!(null)),
        ("Sf.E^O", "", json!(6)),
        ("E.vS", "", json!(null)),
        ("S^+^^E", "--cap 11", json!(6)),
        ("S^^+E", "--cap 10", json!(null)),
        ("S^.^^E", "--cap 11 --refill 0,2", json!(6)),
        ("SkDDE", "", json!(null)),
        ("SkDDE", "--key yellow", json!(1)),
        ("k^SkDDE", "", json!(11)),
        ("c^ScCCE", "", json!(11)),
        ("c^ScCCE", "--key coin=2", json!(1)),
    ] {
        let found = run(&format!("route {flags}"), map).1;
        assert_eq!(found["need"], need, "{map} {flags}");
        if let Some(need) = need.as_i64() {
            let replay = format!("replay {flags} --health {need} --route {}", found["moves"]);
            assert_eq!(run(&replay, map).1["outcome"], "arrived", "{map} {flags}");
        }
    }
    assert_eq!(run("route", "So#OE").1["moves"], "R @0,3 R");
    assert_eq!(run("table", "So#OE").1["table"], json!([[4, 4, null, 1, 1]]));
}

#[test]
fn check_finds_the_step_that_gets_the_player_stuck() {
    let (status, found) = run("check --stuck", "DkS.DE");
    assert_eq!((status, &found["verdict"]), (1, &json!("can_get_stuck")));
    let cause = "opening the door at 0,0 spends the last yellow key";
    assert_eq!(found["stuck"], json!({"moves": "L L", "row": 0, "col": 0, "cause": cause}));
    assert_eq!(run("check --stuck", "E.Sv.").1["stuck"]["moves"], "R");
    let (status, found) = run("check --stuck --key yellow", "DkS.DE");
    assert_eq!((status, &found["verdict"], &found["stuck"]), (0, &json!("ok"), &json!(null)));
}

#[test]
fn pictures_show_links_keys_and_the_stuck_walk() {
    let shell = Shell::new();
    std::fs::write(shell.0.path().join("r"), RULES).unwrap();
    let stuck = shell.out("minhp show --stuck --grid DkS.DE --rules r -o a.svg; cat a.svg");
    assert!(stuck.contains("at 0,0 spends") && stuck.contains(">stuck<"), "{stuck}");
    let svg = shell.out("minhp show --grid Svo#OE --rules r -o a.svg; cat a.svg");
    assert!(svg.contains(">link<") && svg.contains("one-way"), "{svg}");
}

#[test]
fn a_level_section_lies_between_the_flags_and_the_other_options() {
    let shell = Shell::new();
    shell.out(
        "mkdir boss; for f in a boss1 boss/b; do echo SDE > $f.txt; done
        printf '%s\\n' 'step-cost = 1' 'tile = [{char = \"D\", door = \"red\"}]' \\
          'level = [{file = \"boss*\", keys = {red = 1}, step-cost = 5, cap = 12}]' > r.toml",
    );
    let out = |args| shell.run(&format!("minhp {args} --rules r.toml")).out;
    let solved = "a.txt: impossible\n./boss1.txt: 11\nboss/b.txt: impossible\n";
    assert_eq!(out("solve a.txt ./boss1.txt boss/b.txt"), solved);
    assert_eq!(out("solve boss1.txt --step-cost 2"), "5\n");
    assert!(out("check boss1.txt --health 99").contains("need 11, margin 1\n"));
    shell.refuses("echo 'level = [{cap = 1}]' > r; minhp solve a.txt --rules r", "names no file");
}
