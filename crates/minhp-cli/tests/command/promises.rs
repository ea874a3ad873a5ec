//! What each release wrote and printed still opens, and is still printed.
//! The files in `tests/release-*` came from those releases. Never write them anew.

use serde_json::{Value, json};

use crate::Shell;

/// A shell among the files of a release.
fn shell(release: &str) -> Shell {
    let shell = Shell::new();
    shell.out(&format!("cp -r '{}/tests/release-{release}'/* .", env!("CARGO_MANIFEST_DIR")));
    shell
}

/// Whether `new` has all that `old` has. Fields may be added.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

/// Releases left the arrival at a refill out of the lowest point. This puts the right one in.
fn correct_the_lowest_point(run: &mut Value) {
    let args = run["args"].as_str().unwrap();
    let corrections = [
        ("grid.csv --rules grid.toml", json!({"row": 0, "col": 4, "health": 2})),
        ("fort.tmx --rules fort.toml", json!({"row": 0, "col": 5, "health": 1})),
        ("roads.csv --rules roads.toml", json!({"node": "Old Mill", "health": 0.0})),
    ];
    if let Some((_, lowest)) = corrections.into_iter().find(|(level, _)| args.contains(level))
        && run["printed"][0]["lowest"].is_object()
    {
        run["printed"][0]["lowest"] = lowest;
    }
}

fn repeat_the_runs_of(release: &str) {
    let shell = shell(release);
    let runs = shell.out("cat runs.jsonl");
    assert!(runs.lines().count() > 20);
    for mut run in runs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        correct_the_lowest_point(&mut run);
        let ran = shell.run(&format!("minhp {} --json", run["args"].as_str().unwrap()));
        let printed = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert!(
            run["status"] == ran.status && keeps(&printed.collect(), &run["printed"]),
            "{run}: {ran:?}"
        );
    }
}

#[test]
fn commands_give_the_json_and_the_status_that_they_gave() {
    repeat_the_runs_of("0.1");
    repeat_the_runs_of("0.2");
}

#[test]
fn tables_and_seeded_grids_are_written_as_they_were() {
    let shell = shell("0.1");
    for ending in ["csv", "json", "npy"] {
        shell.out(&format!(
            "minhp table maze.csv --moves 4 -o t.{ending} && cmp {{t,table}}.{ending}"
        ));
    }
    shell.out("minhp gen maze --rows 7 --cols 9 --seed 1 | cmp - maze.csv");
    shell.out("minhp gen dungeon --rows 16 --cols 40 --seed 3 | cmp - dungeon.txt");
}

#[test]
fn tables_of_every_layout_are_written_as_they_were() {
    let shell = shell("0.2");
    let mut compared = 0;
    for line in shell.out("cat tables.txt").lines() {
        let (name, args) = line.split_once(' ').unwrap();
        for file in shell.out(&format!("cd tables && ls {name}.*")).lines() {
            let output = if file.ends_with(".txt") { ">" } else { "-o" };
            shell.out(&format!("minhp {args} {output} new-{file} && cmp new-{file} tables/{file}"));
            compared += 1;
        }
    }
    assert_eq!(compared, 31);
    shell.out("minhp gen dungeon --rows 16 --cols 40 --seed 3 --spent-keys 2 | cmp - spent.txt");
}
