//! Damage that depends on gear, and searches among items that run out of time.

use serde_json::Value;

use crate::Shell;

/// A sword of 3 lies to the left of the start. A troll and lava lie on the way to the goal.
fn armoury(troll: &str) -> Shell {
    let shell = Shell::new();
    let entries = format!(
        r#"{{char="/", key="sword", count=3}},\n{{char="T", damage="{troll}", once=true}},\n{{char="~", damage="2.5 - boots"}}"#
    );
    shell.out(&format!(
        r"echo '/ST~E' > m.txt; printf 'keys = {{boots = 0}}\ntile = [\n{entries}]' > r.toml"
    ));
    shell
}

#[test]
fn every_question_knows_gear() {
    let shell = armoury("ceil(10 / sword) * 2");
    let ask = |question: &str| shell.out(&format!("minhp {question} m.txt --rules r.toml"));
    assert_eq!(ask("solve"), "12\n");
    assert_eq!(ask("solve --key boots=2"), "10\n");
    assert_eq!(ask("solve --scale 10"), "106\n");
    assert_eq!(ask("solve --resolution 0.5"), "11.5\n");
    assert_eq!(ask("least-cap"), "12\n");
    assert_eq!(ask("reach --health 20"), "20 20 12  9  9\n");
    assert_eq!(ask("reach --health 12 --and-back"), "12 12  4  1  -\n");
    assert!(ask("check --stuck --health 12").contains("ok"));

    let route = ask("route");
    assert!(route.contains(r#"takes 3 "sword" (3 in hand)"#), "{route}");
    assert!(route.contains("fights    move 3, row 0, column 2: costs 8\n"), "{route}");
    let json: Value = serde_json::from_str(&ask("route --json")).unwrap();
    assert_eq!(json["fights"][1].to_string(), r#"{"col":3,"damage":3,"row":0,"step":4}"#);
    assert!(ask("replay --health 12 --route LRRRR").contains("  costs 8\n"));
    assert!(ask("show").contains("Fights cost 8 at 0,2; 3 at 0,3."));
    ask("show -o m.svg");
    assert!(shell.out("cat m.svg").contains(">−8<"));
}

#[test]
fn scaling_adds_nothing_to_a_round_damage() {
    let shell = armoury("0.07 + 0 / sword");
    assert_eq!(shell.out("minhp solve m.txt --rules r.toml --scale 100"), "258\n");
}

#[test]
fn a_name_is_a_key_or_else_a_property() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,0\nb,c,0\n' > g.csv; printf 'id,Bite\nb,7.5\n' > n.csv");
    let solve = |formula: &str, more: &str| {
        shell.out(&format!(r#"echo 'tile = [{{name="b", damage="{formula}"}}]' > r.toml"#));
        format!("minhp solve g.csv --nodes n.csv --rules r.toml --start a --goal c {more}")
    };
    assert_eq!(shell.out(&solve("bite / (1 + mail)", "--key mail=2")), "3\n");
    assert_eq!(shell.out(&solve("bite / (1 + mail)", "--key mail=2 --resolution 0.1")), "2.5\n");
    assert_eq!(shell.out(&solve("bite * 2", "--key bite=1")), "2\n");
    shell.refuses(&solve("bite - mial", ""), r#""bite - ▶mial", this is no key, and no property"#);
    // Without keys in it, a damage is a value like any other.
    assert!(shell.out(&solve("bite * 2", "").replace("solve", "table")).contains("15"));
}

#[test]
fn a_bad_formula_is_found_in_the_rules() {
    for (formula, words) in [
        ("3 * (2 - sword", ["r.toml:4:", "(2 - sword▶"]),
        ("1 + sword", ["r.toml:4", "1 with sword 0, but 4 with sword 3"]),
        ("9 - shield", ["r.toml:4", "9 - ▶shield"]),
    ] {
        let shell = armoury(formula);
        words.iter().for_each(|words| shell.refuses("minhp solve m.txt --rules r.toml", words));
    }
}

#[test]
fn the_reach_serves_many_items_and_says_when_it_was_stopped() {
    let shell = Shell::new();
    shell.out("minhp gen dungeon --seed 1 -o d.txt; minhp gen --legend -o r.toml");
    let reach = "minhp reach d.txt --rules r.toml --json --health";
    assert!(!shell.out(&format!("{reach} 2")).contains("exact"));
    let stopped = shell.out(&format!("{reach} 100 --time-limit 0.001 2>&1; echo $?"));
    assert!(stopped.contains(r#""exact":false"#) && stopped.ends_with("\n3\n"), "{stopped}");

    let row = format!("--grid '[[{}]]' --moves 4 --once all --health 131", ["-1"; 130].join(","));
    for and_back in ["", "--and-back"] {
        assert!(shell.out(&format!("minhp reach {row} {and_back}")).ends_with("  2   1\n"));
    }
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn the_floors_of_a_real_game_give_their_needs() {
    let (shell, data) = (Shell::new(), std::env::var("MINHP_TEST_DATA").unwrap());
    let tower = format!("{data}/levels/magictower");
    for line in std::fs::read_to_string(format!("{tower}.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let gear = if line.contains("attack") { "-gear" } else { "" };
        let mut command = format!("minhp route --join floors --json --rules {tower}{gear}.toml");
        for floor in case["floors"][0].as_u64().unwrap()..=case["floors"][1].as_u64().unwrap() {
            command += &format!(" {tower}/{floor}.tmx");
        }
        for (name, count) in case["keys"].as_object().unwrap() {
            command += &format!(" --key {name}={count}");
        }
        let found = shell.out(&format!("{command} --time-limit 60 2>/dev/null || true"));
        let found: Value = serde_json::from_str(&found).unwrap();
        assert_eq!(
            (&found["need"], &found["exact"]),
            (&case["need"], &Value::Bool(true)),
            "{line}"
        );
    }
}
