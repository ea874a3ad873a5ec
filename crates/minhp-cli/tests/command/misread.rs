//! Files that once got a quiet wrong answer, and causes that must be named rightly.

use serde_json::Value;

use crate::{Ran, Shell};

#[test]
fn other_kinds_of_file_are_refused_by_name() {
    let shell = Shell::new();
    for (text, words) in [
        (r#"{"slime":{"hp":35,"drops":[1,2]}}"#, "an object of data"),
        (r#"{"name":"cave","spawns":[[1,2],[3,4]]}"#, "an object of data"),
        ("From;To;Cost\n1;2;30\n2;3;-10", "the graph has no start"),
        ("a 0 2 3\na 2 1 -4", "DIMACS"),
        (r#"{"__header__":{},"layerInstances":[{"intGridCsv":[0,1,0]}]}"#, "LDtk"),
        ("[1] -4 -1 -3", "what R prints"),
        ("NCOLS 2\nNROWS 1\ncellsize 1\nNODATA_value -9999\n5 -9999", "a raster of heights"),
        (r#"{"nodes":[1,2],"links":[[1,2,5]]}"#, "a graph"),
    ] {
        shell.refuses(&format!("echo '{text}' > file; minhp check file --health 99999"), words);
    }
}

#[test]
fn a_dropped_row_is_a_warning_wherever_it_stands_and_strict_refuses_it() {
    let shell = Shell::new();
    for (row, words) in [("#,-500,-500", "wall"), (",,", "empty cells")] {
        for above in [2, 50, 400_000] {
            shell.out(&format!("(yes 0,0,0 | head -{above}; echo '{row}'; echo 0,0,-1) > a.csv"));
            let ran = shell.run("minhp solve a.csv");
            assert!(ran.out == "2\n" && ran.err.contains(words), "{above}: {ran:?}");
            shell.refuses("minhp check a.csv --health 9 --strict", words);
        }
    }
}

#[test]
fn a_table_of_tile_ids_is_a_map() {
    let script = "echo 'tile = [{id = 1, wall = true}, {id = 2, value = -7}]' > r.toml
        printf '0,1,0\\n0,2,0\\n' | minhp solve --rules r.toml --start 0,0 --goal 0,2 --moves 4";
    assert_eq!(Shell::new().out(script), "8\n");
}

#[test]
fn the_cause_that_decides_is_named() {
    let shell = Shell::new();
    shell.out(r#"echo 'tile = [{char = "A", door = "amber"}, {char = "B", door = "blue"}]' > r"#);
    for (command, words) in [
        ("route --grid A.S.BE --rules r", "the key \"blue\""),
        ("route --grid '[[0],[0]]' --start 1,0 --goal 0,0", "right and down"),
        (
            "replay --grid '[[0,0],[0,0]]' --moves 4 --health 1 --route SE",
            "not among the allowed moves",
        ),
        ("check --grid '..E' --format map --health 1", "no start"),
    ] {
        let ran = shell.run(&format!("minhp {command}"));
        assert!(ran.status > 0 && ran.out.contains(words), "{command}: {ran:?}");
    }
    assert_eq!(
        shell.out("minhp table --grid '[[X,-1],[-2,0]]' -o t.csv; cat t.csv"),
        "-1,2\n3,1\n"
    );
}

/// A line of a file of cases says what a command must give.
fn gives_its_result(case: &Value, ran: &Ran) -> bool {
    if case["or_refused"].as_str().is_some_and(|word| ran.status == 2 && ran.err.contains(word)) {
        return true;
    }
    let is_near =
        |about: f64| ran.out.trim().parse().is_ok_and(|got: f64| (got / about - 1.0).abs() < 0.005);
    let json: Value = serde_json::from_str(&ran.out).unwrap_or_default();
    let has_near = |(field, about): (&String, &Value)| {
        json[field].as_f64().is_some_and(|got| (got - about.as_f64().unwrap()).abs() < 0.011)
    };
    case["status"] == ran.status
        && case["stdout"].as_str().is_none_or(|out| out == ran.out.trim())
        && case["about"].as_f64().is_none_or(is_near)
        && case["about"].as_object().into_iter().flatten().all(has_near)
        && case["stderr"].as_str().is_none_or(|words| ran.err.contains(words))
        && case["json"]
            .as_object()
            .into_iter()
            .flatten()
            .all(|(field, value)| json[field] == *value)
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn the_collected_cases_give_their_results() {
    let (shell, data) = (Shell::new(), std::env::var("MINHP_TEST_DATA").unwrap());
    for file in ["expected", "verdicts", "readers", "trips", "places", "games"] {
        let cases = std::fs::read_to_string(format!("{data}/cases/{file}.jsonl")).unwrap();
        assert!(cases.lines().count() > 5);
        for line in cases.lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let ran = shell.run(&format!("cd '{data}'; minhp {}", case["args"].as_str().unwrap()));
            assert!(gives_its_result(&case, &ran), "{case}: {ran:?}");
        }
    }
}
