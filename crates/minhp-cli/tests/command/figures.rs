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
    assert!(picture.contains("node plug, with 0") && picture.contains("▄▁█▄"), "{picture}");
}
