//! What release 0.1 wrote and printed still opens, and is still printed.
//! The files in `tests/release-0.1` came from that release. Never write them anew.

use serde_json::Value;

use crate::Shell;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release-0.1");

fn shell() -> Shell {
    let shell = Shell::new();
    shell.out(&format!("cp '{STORED}'/* ."));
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

#[test]
fn commands_give_the_json_and_the_status_that_they_gave() {
    let (shell, runs) = (shell(), std::fs::read_to_string(format!("{STORED}/runs.jsonl")).unwrap());
    assert!(runs.lines().count() > 20);
    for run in runs.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let ran = shell.run(&format!("minhp {} --json", run["args"].as_str().unwrap()));
        let printed = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        assert!(
            run["status"] == ran.status && keeps(&printed.collect(), &run["printed"]),
            "{run}: {ran:?}"
        );
    }
}

#[test]
fn tables_and_seeded_grids_are_written_as_they_were() {
    let shell = shell();
    for ending in ["csv", "json", "npy"] {
        shell.out(&format!(
            "minhp table maze.csv --moves 4 -o t.{ending} && cmp {{t,table}}.{ending}"
        ));
    }
    shell.out("minhp gen maze --rows 7 --cols 9 --seed 1 | cmp - maze.csv");
    shell.out("minhp gen dungeon --rows 16 --cols 40 --seed 3 | cmp - dungeon.txt");
}
