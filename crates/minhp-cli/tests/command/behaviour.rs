use serde_json::{Value, json};

use crate::Shell;

const PRINCESS: &str = "examples/princess.json";

fn object(line: &str) -> Value {
    serde_json::from_str(line).unwrap()
}

#[test]
fn every_saved_form_gives_its_result() {
    let (shell, forms) = (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/forms"));
    for case in
        std::fs::read_to_string(format!("{forms}/expected.jsonl")).unwrap().lines().map(object)
    {
        let args: Vec<&str> =
            case["args"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        let (file, args) = (format!("'{forms}'/{}", case["file"]), args.join(" "));
        for script in
            [format!("minhp solve {file} {args}"), format!("cat {file} | minhp solve {args}")]
        {
            let ran = shell.run(&script);
            assert_eq!(
                (json!(ran.status), json!(ran.out.trim())),
                (case["status"].clone(), case["stdout"].clone()),
                "{script}"
            );
            assert!(
                case["stderr_has"]
                    .as_str()
                    .map_or(ran.err.is_empty(), |words| ran.err.contains(words)),
                "{script}: {ran:?}"
            );
        }
    }
}

#[test]
fn json_has_the_promised_fields() {
    let shell = Shell::new();
    let run = |command: &str| object(&shell.run(&format!("minhp {command} --json")).out);
    let solved = json!({"file": "--grid", "case": 1, "need": 3, "at_least": 3, "exact": true, "reason": null, "leans_on_loop": false});
    let with = |more: Value| {
        Value::Object(
            solved
                .as_object()
                .unwrap()
                .clone()
                .into_iter()
                .chain(more.as_object().unwrap().clone())
                .collect(),
        )
    };
    let (first, last) =
        (json!({"row": 0, "col": 0, "health": 1}), json!({"row": 0, "col": 1, "health": 5}));
    assert_eq!(run("solve --grid -2,4"), solved);
    assert_eq!(
        run("solve --grid -2,4 --cap 2"),
        with(json!({"need": null, "at_least": null, "reason": "cap"}))
    );
    assert_eq!(
        run("route --grid -2,4"),
        with(json!({"moves": "R", "end_health": 5, "lowest": first, "path": [first, last]}))
    );
    assert_eq!(
        run("check --grid -2,4 --health 2"),
        with(
            json!({"verdict": "too_hard", "blocker": {"what": "damage", "row": 0, "col": 0}, "blocker_file": "--grid", "margin": -1, "lowest": first})
        )
    );
    assert_eq!(run("table --grid [[-2,X],[1,4]]")["table"], json!([[3, null], [1, 1]]));
    assert_eq!(
        run("tradeoff --grid -2,4")["points"],
        json!([{"health": 3, "end_health": 5, "moves": "R"}])
    );
    let replayed = json!({"file": "--grid", "case": 1, "outcome": "stopped_short", "steps": 0, "row": 0, "col": 0, "health": 7});
    assert_eq!(run("replay --grid -2,4 --health 9 --route ''"), replayed);
    assert_eq!(run("route --grid 0,1,0,-2000000000,0 --moves 4")["path"], Value::Null);
}

#[test]
fn bad_input_outranks_impossible_which_outranks_bounds() {
    let shell = Shell::new();
    shell.out("minhp gen dungeon -o open.txt; minhp gen --legend -o rules.toml; echo 'S#E' > shut.txt; echo 'S?E' > bad.txt");
    let solve =
        |files| shell.run(&format!("minhp solve {files} --rules rules.toml --time-limit 0"));
    assert_eq!(
        ["open.txt", "open.txt shut.txt", "bad.txt shut.txt open.txt"]
            .map(|files| solve(files).status),
        [3, 1, 2]
    );
    assert!(solve("bad.txt shut.txt open.txt").out.starts_with("shut.txt: impossible\nopen.txt: "));
    let check = shell.run("minhp check open.txt --rules rules.toml --time-limit 0 --health 100");
    assert!(check.status == 3 && check.out.starts_with("undecided"), "{check:?}");
}

#[test]
fn many_files_are_answered_in_the_order_given() {
    let shell = Shell::new();
    let out = shell.out(
        "for n in $(seq 1500); do echo -$n > $n; done; minhp solve --threads 3 $(seq 1500 -1 1)",
    );
    assert!(out.lines().eq((1..=1500).rev().map(|n| format!("{n}: {}", n + 1))));
}

#[test]
fn check_takes_folders_and_goes_on_after_an_error() {
    let shell = Shell::new();
    shell.out("(cat examples/crypt.toml; tail -n +4 examples/keep.toml) > both.toml; cd examples/levels; mkdir deep; echo 'S.E' > deep/easy.lvl; echo 'S.' > broken.txt; touch art.png; echo '{\"type\":\"tileset\"}' > set.json");
    let ran = shell
        .run("minhp check examples/levels --rules both.toml --health 100 --at-least 10 --json");
    let verdicts: Vec<Value> =
        ran.out.lines().map(|line| object(line)["verdict"].clone()).collect();
    assert_eq!((ran.status, json!(verdicts)), (2, json!(["error", "ok", "too_easy", "ok"])));
    shell.refuses("mkdir none; minhp check none --health 1", "holds no levels");
}

#[test]
fn margins_count_from_the_cap_and_needs_may_pass_the_limit_on_given_health() {
    let shell = Shell::new();
    assert!(
        shell.out("minhp check --grid -10 --health 100 --cap 20").contains("need 11, margin 9")
    );
    assert!(
        shell
            .out("minhp route --grid -5 --floor 1152921504606846976")
            .contains("1152921504606846981 →")
    );
    shell.refuses("minhp replay --grid 0 --route '' --health 1152921504606846977", "the health is");
}

#[test]
fn a_printed_route_replays() {
    let level = "examples/levels/crypt.txt --rules examples/crypt.toml";
    let shell = Shell::new();
    let found = object(&shell.out(&format!("minhp route {level} --json")));
    let replay = |health| {
        shell
            .run(&format!(
                "echo {} > moves; minhp replay {level} --route-file moves --health {health}",
                found["moves"]
            ))
            .status
    };
    let need = found["need"].as_i64().unwrap();
    assert_eq!((replay(need), replay(need - 1)), (0, 1));
}

#[test]
fn output_files_appear_whole_and_never_replace_the_input() {
    let shell = Shell::new();
    assert_eq!(
        shell.out(&format!("minhp table {PRINCESS} -o t.csv && cat t.csv")),
        "7,5,2\n6,11,5\n1,1,6\n"
    );
    shell.refuses("ln t.csv same.csv; minhp table t.csv -o ./same.csv", "overwrite its input");
    shell.refuses("minhp table -o t.csv < t.csv", "overwrite its input");
    shell.refuses("minhp table t.csv -o t.xlsx", ".csv, .json or .npy");
    shell.refuses("minhp table --grid '[[1]] [[2]]' -o two.csv", "--case");
    shell.refuses(
        "minhp gen --rows 300 -o big.csv; ulimit -f 8; minhp table big.csv -o t.csv",
        "cannot write",
    );
    assert_eq!(shell.out("head -1 t.csv; ls -A"), "7,5,2\nbig.csv\nexamples\nsame.csv\nt.csv\n");
}

#[test]
fn a_pipe_is_spooled_without_a_trace() {
    let shell = Shell::new();
    let direct = shell.out("mkdir spool; minhp gen --rows 900 -o big.csv; minhp solve big.csv");
    assert_eq!(shell.out("gzip -1 < big.csv | TMPDIR=spool minhp solve; ls -A spool"), direct);
    shell.refuses("ulimit -f 100; minhp solve < big.csv", "temporary file");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for command in ["gen --rows 3000", "table big.csv", "route big.csv --json"] {
        let ran = Shell::new().run(&format!(
            "minhp gen --rows 2 --cols 99999 -o big.csv; minhp {command} | head -c 1"
        ));
        assert_eq!((ran.status, &*ran.err), (0, ""), "{command}");
    }
}

#[test]
fn usage_errors_say_the_way_out() {
    let shell = Shell::new();
    for (args, words) in [
        ("solve missing.csv", "missing.csv: cannot read it"),
        ("solve --grid 1 --moves 6", "right-down, 4, 8"),
        ("solve --grid 1 --cap 0", "below the floor"),
        ("solve --grid 1 --step-cost -1", "the step cost is -1"),
        ("solve --grid 1,2 --goal 0,2", "off the grid"),
        ("solve --grid 1,2 --cap 9 --method table", "only the classic game"),
        ("tradeoff --grid 1,2 --cap 9", "a cap"),
        ("table --grid 1,2 --moves 4 --once gains", "one-time rooms"),
        (
            "replay --grid 1,2 --health 1 --route RX",
            "--route: cannot read the route at character 2",
        ),
        ("check --grid 1 --health 1 --at-least 2", "no level could pass"),
        ("gen --min 5 --max 1", "--min"),
    ] {
        shell.refuses(&format!("minhp {args}"), words);
    }
}

#[test]
fn show_honours_the_width_and_no_color() {
    let shell = Shell::new();
    let show = |settings| shell.out(&format!("minhp gen --rows 200 | {settings} minhp show"));
    assert!(show("COLUMNS=50").lines().all(|line| line.chars().count() <= 50));
    assert_eq!(
        ["", "CLICOLOR_FORCE=1", "NO_COLOR=1 CLICOLOR_FORCE=1"]
            .map(|settings| show(settings).contains('\x1b')),
        [false, true, false]
    );
}

#[test]
fn help_completions_and_the_man_page_cover_every_command() {
    let shell = Shell::new();
    let (completions, manual) = (shell.out("minhp completions bash"), shell.out("minhp man"));
    for command in
        ["solve", "route", "table", "replay", "tradeoff", "check", "legend", "show", "gen"]
    {
        assert!(
            shell
                .out(&format!("minhp {command} --help"))
                .contains(&format!("Examples:\n  minhp {command}"))
        );
        assert!(completions.contains(&format!("minhp,{command})")), "{command}");
        assert!(manual.contains(&format!("minhp\\-{command}")), "{command}");
    }
}
