//! Figures that must not flatter.

use serde_json::{Value, json};

use crate::Shell;

fn json_of(shell: &Shell, command: &str) -> Value {
    serde_json::from_str(&shell.run(&format!("minhp {command} --json")).out).unwrap()
}

#[test]
fn the_arrival_at_a_charger_counts() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\nhome,plug,30\nplug,work,60\n' > e.csv");
    let level = "e.csv --start home --goal work --cap 100 --refill plug";
    let route = json_of(&shell, &format!("route {level}"));
    assert_eq!(route["lowest"], json!({"node": "plug", "health": 0}));
    assert_eq!(route["path"][1], json!({"node": "plug", "health": 100, "before_refill": 0}));
    let replay = shell.out(&format!("minhp replay {level} --health 35 --route '@plug @work'"));
    assert!(replay.contains("100  plug  refilled from 5"), "{replay}");
    let picture = shell.out(&format!("minhp show {level}"));
    assert!(
        picture.replace('\n', " ").contains("node plug, with 0") && picture.contains("▄▁█▄"),
        "{picture}"
    );
}

#[test]
fn the_margin_is_what_could_be_taken_off_both_the_health_and_the_cap() {
    let shell = Shell::new();
    for (flags, verdict, margin) in [
        ("--health 40 --cap 40 --at-least 10", "ok", 0),
        ("--health 40 --cap 40 --at-least 10 --once all --moves 4 --stuck", "ok", 0),
        ("--health 40 --cap 70 --at-least 10", "ok", 30),
        ("--health 40 --cap 71 --at-least 10", "too_easy", 31),
        ("--health 40 --at-least 10", "too_easy", 39),
        ("--health 5 --cap 60 --floor 9", "too_hard", -4),
    ] {
        let checked = json_of(&shell, &format!("check --grid '[[0,40,-39]]' {flags}"));
        assert_eq!([&checked["verdict"], &checked["margin"]], [&json!(verdict), &json!(margin)]);
    }
}

#[test]
fn an_entry_that_kills_at_the_cap_is_no_way_out_and_no_way_in() {
    let shell = Shell::new();
    shell.out(
        r#"echo 'tile = [{char="v", exits="R"}, {char="^", value=-999},
            {char="m", value=-999, once=true}]' > r.toml"#,
    );
    for (map, verdict) in [
        (r"S.v.^E\n.####.\n......", "can_get_stuck"),
        (r"S.v.mE\n.####.\n......", "can_get_stuck"),
        (r"S.v..E\n.####.\n......", "ok"),
        (r"E.S^v.", "ok"),
        (r"E.S.v.", "can_get_stuck"),
    ] {
        shell.out(&format!("printf '{map}' > map.txt"));
        let checked = json_of(&shell, "check map.txt --rules r.toml --cap 40 --stuck");
        assert_eq!(checked["verdict"], verdict, "{map}");
    }
}

#[test]
fn a_verdict_comes_though_the_states_are_too_many_to_search() {
    let shell = Shell::new();
    shell
        .out(r#"echo 'tile = [{char="D", door="a", spends=true}, {char="^", value=-9}]' > r.toml"#);
    shell.out(&format!(r"printf 'S{}^DE\n#{}' > map.txt", "..".repeat(30), "D#".repeat(30)));
    let check = "check map.txt --rules r.toml --stuck --time-limit 100000";
    assert_eq!(json_of(&shell, &format!("{check} --key a=15"))["verdict"], "can_get_stuck");
    assert_eq!(json_of(&shell, &format!("{check} --key a=31 --health 5"))["verdict"], "too_hard");
}

#[test]
fn many_monsters_that_only_a_diagonal_makes_deadly_are_no_trouble() {
    let grid = format!("[[{}0],[{}0]]", "0,".repeat(70), "-38,".repeat(70));
    let flags = "--once all --moves 8 --diagonal-cost 3 --cap 40 --health 40 --stuck";
    assert_eq!(json_of(&Shell::new(), &format!("check --grid {grid} {flags}"))["verdict"], "ok");
}

#[test]
fn a_monster_and_the_move_into_it_may_take_over_32_bits() {
    let reach =
        "minhp reach --grid '[[0,-2000000000,0]]' --once all --moves 4 --step-cost 200000000";
    let table = Shell::new().out(&format!("{reach} --health 9000000000"));
    assert_eq!(table, "9000000000 6800000000 6600000000\n");
}

#[test]
fn a_table_says_why_its_status_is_1() {
    let shell = Shell::new();
    let ran = shell.run("minhp table --grid '[[0,-9,0]]' --cap 5");
    assert!(ran.status == 1 && ran.err.contains("the top left is the start unless"), "{ran:?}");
    let ran = shell.run("minhp reach --grid '[[-9,0]]' --health 5");
    assert!(ran.status == 1 && ran.err.contains("even the start at row 0"), "{ran:?}");
}

#[test]
fn a_warning_that_fails_the_job_fails_its_reports() {
    let shell = Shell::new();
    shell.out(r#"echo S.E > map.txt; echo 'tile = [{char="x", value=-1}]' > r.toml"#);
    for (flags, warning) in [("--rules r.toml", "matches nothing"), ("--cap 5", "above the cap")] {
        let check = format!("minhp check map.txt --health 9 --junit report.xml --github {flags}");
        assert!(shell.out(&format!("{check}; cat report.xml")).contains(r#"errors="0""#));
        let (ran, report) = (shell.run(&format!("{check} --strict")), shell.out("cat report.xml"));
        assert!(report.contains(r#"errors="1""#) && report.contains(warning), "{report}");
        assert!(ran.out.contains("::error") && ran.out.ends_with("1 warning fails --strict\n"));
        assert_eq!(ran.status, 2);
    }
}

#[test]
fn a_green_report_does_not_outlast_a_run_that_cannot_begin() {
    let shell = Shell::new();
    shell.out("echo 'cap = ' > bad.toml; minhp check --grid 0 --health 1 --junit r.xml");
    shell.refuses("minhp check --grid 0 --health 1 --junit r.xml --rules bad.toml", "bad.toml");
    assert!(shell.out("cat r.xml").contains(r#"errors="1""#));
}

#[test]
fn every_question_names_a_loop_of_edges_that_gains() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,1\nb,a,-1.1\nb,c,50\n' > e.csv");
    for command in ["solve", "table", "least-cap", "reach --health 2"] {
        let ran = shell.run(&format!("minhp {command} e.csv --start a --goal c --cap 60"));
        assert!(ran.status == 0 && ran.err.contains("a → b → a gains 0.1 on every lap"), "{ran:?}");
    }
    assert_eq!(shell.run("sed s/-1.1/-1/ e.csv | minhp table --goal c").err, "");
}

#[test]
fn the_loop_that_is_named_is_one_that_the_walker_can_live_on() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,1\nb,a,-2\nc,d,1\nd,c,-2\nc,e,30\n' > e.csv");
    shell.out(r#"echo 'tile = [{name = "a", value = -5}]' > r.toml"#);
    for command in ["reach --start c --health 1", "table --goal e --rules r.toml"] {
        shell.refuses(&format!("minhp {command} e.csv --cap 70 --strict"), "c → d → c");
    }
}

#[test]
fn rounding_that_adds_over_a_twentieth_is_a_warning() {
    let shell = Shell::new();
    shell.out(r"printf 'from,to,cost\na,b,0.0002\nb,c,0.0003\n' > tiny.csv");
    shell.out("(cat tiny.csv; echo c,d,500) > most.csv");
    shell.out("(cat most.csv; echo d,e,500; echo e,f,500) > mixed.csv");
    assert!(
        shell.run(r"printf 'u,v,cost\na,c,1e-12' | minhp table --goal c").err.contains("finer")
    );
    shell.out(r"printf 'from,to,cost\na,b,3.3333\nb,x,3.3333\nx,c,3.3333\n' > tight.csv");
    let ends = "--start a --goal c";
    for (command, words) in [
        ("table --grid 0,0 --flat 0.0002 --climb 1".to_owned(), "adds 400% to an ordinary move"),
        (format!("least-cap tiny.csv {ends}"), "adds 300% to an ordinary move"),
        (
            format!("solve mixed.csv {ends}"),
            "answer 0.002; with a `resolution` of 0.000001 it is 0.0005",
        ),
        (format!("table most.csv {ends}"), "to an ordinary move"),
        (format!("least-cap mixed.csv {ends}"), "it is 0.0005"),
        (format!("route tight.csv {ends} --cap 10"), "answer impossible; with a `resolution`"),
        (
            "check --grid 0,0,900 --goal 0,1 --flat 0.0002 --climb 1 --health 1".to_owned(),
            "is 0.0002",
        ),
    ] {
        shell.refuses(&format!("minhp {command} --strict"), words);
        let ran = shell.run(&format!("minhp {command} --resolution 0.00001 --strict"));
        assert_eq!((ran.status, &*ran.err), (0, ""), "{command}");
    }
    assert!(shell.out(&format!("minhp show mixed.csv {ends}")).contains("Warning: rounding"));
}
