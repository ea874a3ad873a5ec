//! Trips, waypoints and itineraries.

use serde_json::{Value, json};

use crate::Shell;

/// Two edges from a to b, a quick and a thrifty one, and then a charger on the way to d.
const ROADS: &str =
    "from,to,cost,length,Travel time\na,b,8,100,1.5\na,b,3,120,4\nb,c,2,50,1\nc,d,4,70,1";
const RIDE: &str = "minhp route e.csv --start a --goal d --cap 20 --refill c";

fn with_edges(table: &str) -> Shell {
    let shell = Shell::new();
    shell.out(&format!("echo '{table}' > e.csv"));
    shell
}

fn json_of(shell: &Shell, command: &str) -> Value {
    serde_json::from_str(&shell.run(&format!("{command} --json")).out).unwrap()
}

#[test]
fn a_trip_takes_the_parallel_edge_that_its_health_allows() {
    let shell = with_edges(ROADS);
    for (health, total, edge, length) in [(10, json!(3.5), 0, 220), (9, json!(6), 1, 240)] {
        let trip = json_of(&shell, &format!("{RIDE} --health {health} --minimize travel_time"));
        assert_eq!((&trip["total"], &trip["total_at_least"]), (&total, &total));
        assert_eq!((&trip["path"][1]["edge"], &trip["length"]), (&json!(edge), &json!(length)));
        assert_eq!(trip["need"], 5);
    }
}

#[test]
fn a_refill_is_passed_only_if_stops_count() {
    let shell = with_edges(ROADS);
    let stop = json!([{"node": "c", "health": 20, "before_refill": 4}]);
    for (options, total, stops, end) in [
        ("--health 14", 220, stop, 16),
        ("--health 14 --stop-cost 5", 220, json!([]), 0),
        ("--health 14 --minimize stops", 0, json!([]), 5),
        ("--health 13 --stop-cost 30", 240, json!([]), 4),
    ] {
        let trip = json_of(&shell, &format!("{RIDE} {options}"));
        let found = (&trip["total"], &trip["stops"], &trip["end_health"]);
        assert_eq!(found, (&json!(total), &stops, &json!(end)), "{options}");
    }
}

#[test]
fn too_little_health_fails_and_names_the_need() {
    let shell = with_edges(ROADS);
    let ran = shell.run(&format!("{RIDE} --health 4"));
    assert_eq!((ran.status, &*ran.out), (1, "need      5\ntoo little: no route survives on 4\n"));
    let trip = json_of(&shell, &format!("{RIDE} --health 4"));
    assert_eq!(
        (&trip["need"], &trip["total"], &trip["moves"]),
        (&json!(5), &json!(null), &json!(null))
    );
}

#[test]
fn what_cannot_be_minimized_is_named() {
    let shell = with_edges("from,to,cost,toll,name,gap\na,c,1,2,Elm,1\nc,d,1,-3,Oak,");
    for (options, words) in [
        ("--minimize tol", "no column \"tol\""),
        ("--minimize toll", "line 3"),
        ("--minimize toll", "`toll` has -3 there; none may be negative"),
        ("--minimize name", "Elm"),
        ("--minimize gap", "no number"),
        ("--minimize length", "length"),
        ("--stop-cost -1", "the stop cost is -1"),
        ("--stop-cost nan", "write a number"),
        ("--health 21", "cap"),
    ] {
        shell.refuses(&format!("{RIDE} {options}"), words);
    }
    assert_eq!(json_of(&shell, &format!("{RIDE} --minimize cost"))["total"], 2);
    shell.refuses("minhp route examples/princess.json --minimize length", "have no \"length\"");
}

#[test]
fn the_way_back_has_its_own_column_or_the_same() {
    let shell = with_edges("from,to,cost,reverse_cost,time,reverse_time,toll\na,b,1,2,10,20,7");
    for (column, total) in [("time", 30), ("toll", 14), ("cost", 3)] {
        let command = format!("minhp route e.csv --start a --goal a --via b --minimize {column}");
        assert_eq!(json_of(&shell, &command)["total"], total, "{column}");
    }
}

#[test]
fn an_edge_that_is_made_undirected_has_its_reverse_column() {
    let shell = with_edges("from,to,cost,time,reverse_time\na,b,1,5,50");
    let command = "minhp route e.csv --undirected --start b --goal a --minimize time";
    assert_eq!(json_of(&shell, command)["total"], 50);
}

#[test]
fn the_text_of_a_trip_says_which_edge_it_takes_and_what_its_total_counts() {
    let text = with_edges(ROADS).out(&format!("{RIDE} --health 9 --stop-cost 2"));
    for words in ["240 (length, and 2 a stop; starting health 9)", "move 1, to node b: edge 1 of"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn stops_that_cannot_be_made_get_a_warning() {
    let command = "minhp route e.csv --start a --goal d --stop-cost 5 --strict";
    with_edges(ROADS).refuses(command, "no room refills");
    let shell = with_edges("from,to,cost,stops\na,c,1,2\nc,d,1,3");
    shell.refuses(&format!("{RIDE} --minimize stops --strict"), "rename it");
}

#[test]
fn graphml_has_columns_with_defaults() {
    let shell = Shell::new();
    shell.out(
        r#"echo '<graphml><key id="c" for="edge" attr.name="cost"/>
        <key id="t" for="edge" attr.name="time"><default>2</default></key>
        <graph edgedefault="undirected"><node id="a"/><node id="b"/><node id="c"/>
        <edge source="b" target="a"><data key="c">1</data></edge>
        <edge source="b" target="c"><data key="c">1</data><data key="t">0.5</data></edge>
        <edge source="a" target="c"><data key="c">1</data><data key="t">3</data></edge>
        </graph></graphml>' > g.graphml"#,
    );
    let trip =
        json_of(&shell, "minhp route g.graphml --start a --goal c --health 2 --minimize time");
    assert_eq!((&trip["total"], &trip["moves"]), (&json!(2.5), &json!("@b @c")));
}

#[test]
fn every_question_goes_by_the_waypoints() {
    let (shell, level) = (Shell::new(), "--grid '[[0,-2,-3]]' --moves 4 --goal 0,0 --via 0,2");
    for (command, status, words) in [
        ("solve", 0, "8\n"),
        ("route", 0, "R R L L"),
        ("least-cap", 0, "8\n"),
        ("check --health 7", 1, "too hard"),
        ("replay --health 8 --route RRLL", 0, "waypoint 1"),
        ("replay --health 8 --route RL", 1, "stopped short of the waypoint"),
    ] {
        let ran = shell.run(&format!("minhp {command} {level}"));
        assert!(ran.status == status && ran.out.contains(words), "{command}: {ran:?}");
    }
}

#[test]
fn a_waypoint_that_is_out_of_reach_is_named() {
    let shell = with_edges(ROADS);
    let trip = json_of(&shell, &format!("{RIDE} --via c --via b"));
    assert_eq!((&trip["need"], &trip["waypoint"]), (&json!(null), &json!("b")));
    shell.refuses(&format!("{RIDE} --via e"), "waypoint `e`");
    shell.refuses("minhp solve --grid '[[0,X],[0,0]]' --via 0,1", "wall");
}

#[test]
fn one_of_some_joined_maps_cannot_have_waypoints_of_its_own() {
    let shell = Shell::new();
    shell.out("echo 0,-50,0 > a.csv && echo 0,0 > b.csv");
    shell.out(r#"printf '[[level]]\nfile = "a.csv"\nvia = ["a:0,1"]' > r.toml"#);
    shell.refuses("minhp solve a.csv b.csv --join sequence --rules r.toml", "top of the rules");
}

#[test]
fn a_long_route_is_an_itinerary_with_its_length_and_ascent() {
    let shell = Shell::new();
    let level = "h.csv --flat 0.1 --climb 1 --spacing 10 --start 0,0 --goal 0,59 --cap 80";
    shell.out("seq -s, 0 59 > h.csv");
    let text = shell.out(&format!("minhp route {level} --refill 0,30 --via 0,45"));
    let lines =
        Vec::from_iter(text.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")));
    for line in [
        "route 59 moves, length 590, ascent 59, 1 stop",
        "30 0 row 0, column 30 refills to 80",
        "45 50 row 0, column 45 waypoint 1",
        "59 22 row 0, column 59 arrives",
    ] {
        assert!(lines.contains(&line.to_owned()), "{line}: {text}");
    }
}

#[test]
fn a_plain_route_leaves_out_a_charger_that_it_does_not_need() {
    let shell = with_edges("from,to,cost,length\na,b,5,1\nb,d,0,1\nb,c,0,5\nc,d,0,5");
    assert_eq!(json_of(&shell, RIDE)["moves"], "@b @d");
}

#[test]
fn a_picture_shows_the_trip() {
    let (shell, level) = (Shell::new(), "--grid '[[0,-5,0],[0,0,0]]' --moves 4 --goal 0,2");
    for (health, status, words) in [(6, 0, "2 moves"), (5, 0, "4 moves"), (0, 1, "The need is 1")] {
        let ran = shell.run(&format!("minhp show {level} --health {health} --minimize moves"));
        assert!(ran.status == status && ran.out.contains(words), "{ran:?}");
    }
}
