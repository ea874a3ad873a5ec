//! Whole games, rasters and graphs, from the files in `tests/game`.

use crate::Shell;

fn shell() -> Shell {
    let shell = Shell::new();
    shell.out(concat!("cp '", env!("CARGO_MANIFEST_DIR"), "'/tests/game/* ."));
    shell
}

#[test]
fn an_ldtk_world_is_one_level_with_its_references() {
    let shell = shell();
    // A step back to the lever, five on, and two rooms of lava.
    assert_eq!(shell.out("minhp solve caves.ldtk --rules ldtk.toml"), "27\n");
    let route = shell.out("minhp route caves.ldtk --rules ldtk.toml --json");
    assert!(
        route.contains(r#""moves":"L R R R R R""#) && route.contains(r#""map":"East""#),
        "{route}"
    );
}

#[test]
fn a_faulty_ldtk_file_is_refused_with_its_cause() {
    let changes = [
        ("s/1.5.3/2.0.0/", "2.0.0"),
        (r#"s/"entityIid": "gate"/"entityIid": "gone"/"#, "gone"),
        (r"s/\[0, 0, 1\]/[0, 1]/", "Ground"),
        (r#"s/"worldX": 24/"worldX": 8/"#, "overlap"),
        ("s/.....$//", "bad.ldtk"),
    ];
    for (change, words) in changes {
        shell().refuses(
            &format!(
                "sed '{change}' caves.ldtk > bad.ldtk; minhp solve bad.ldtk --rules ldtk.toml"
            ),
            words,
        );
    }
}

#[test]
fn a_world_names_its_missing_map() {
    let world = r#"{"type":"world","maps":[{"fileName":"gone.tmx","x":0,"y":0}]}"#;
    shell().refuses(&format!("echo '{world}' > a.world; minhp solve a.world"), "gone.tmx");
}

#[test]
fn floors_have_a_way_back_and_a_sequence_has_none() {
    let shell = shell();
    shell.out(r"printf '#####\n#SED#\n' > 1.txt; printf '#####\n#SkE#\n' > 2.txt");
    shell.out(r#"printf '[[tile]]\nchar="k"\nkey="a"\n[[tile]]\nchar="D"\ndoor="a"\n' > r.toml"#);
    let solve = "minhp solve 1.txt 2.txt --rules r.toml --step-cost 1 --goal 1:1,3 --join";
    assert_eq!(shell.out(&format!("{solve} floors")), "5\n");
    assert_eq!(shell.run(&format!("{solve} sequence")).out, "impossible\n");
}

#[test]
fn a_moving_ai_header_is_no_row() {
    let map = r"printf 'type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n' > a.map";
    assert_eq!(
        shell().out(&format!("{map}; minhp solve a.map --start 0,0 --goal 0,2 --step-cost 1")),
        "5\n"
    );
}

#[test]
fn names_stay_text_in_reports() {
    let shell = shell();
    let ran = shell.run(
        "echo -9 > '<a>&,%.csv'; minhp check '<a>&,%.csv' --health 5 --github --junit report.xml",
    );
    assert!(ran.status == 1 && ran.out.contains("::error file=<a>&%2C%25.csv"), "{ran:?}");
    let report = shell.out("cat report.xml");
    assert!(
        report.contains("&lt;a&gt;&amp;,%.csv")
            && report.contains("<failure")
            && !report.contains("<a>"),
        "{report}"
    );
}

#[test]
fn a_graph_reads_alike_from_edges_and_graphml() {
    let shell = shell();
    for file in ["roads.csv", "roads.graphml"] {
        assert_eq!(shell.out(&format!("minhp solve {file} --start a --goal b")), "5\n");
        shell.refuses(&format!("minhp solve {file} --start a --goal z"), "`z`");
        shell.refuses(&format!("minhp solve {file} --start a --goal b --cost price"), "price");
    }
    shell.refuses(
        "echo a,b,dear >> roads.csv; minhp solve roads.csv --start a --goal b",
        "roads.csv:6",
    );
}

#[test]
fn a_raster_gives_its_spacing_and_keeps_its_position() {
    let shell = shell();
    shell.out("minhp table hill.asc --climb 0.3 --flat 0.01 --moves 4 --goal 0,2 -o needs.asc");
    let needs = shell.out("tr -s ' ' < needs.asc");
    assert!(needs.contains("xllcorner 500000") && needs.contains("\n4 0 0\n"), "{needs}");
    shell
        .refuses("head -7 hill.asc > cut.asc; minhp table cut.asc --climb 1 --goal 0,0", "cut.asc");
}

#[test]
fn a_descent_that_wins_back_exactly_the_climb_loses_no_route() {
    // In floats 0.3 / 0.1 is just under 3. The best way tops out 2 above the start.
    let heights = "--grid '[[4,3,6],[7,X,2],[2,0,5],[X,6,7],[2,8,6]]' --climb 0.3 --recover 1";
    let rules = "--resolution 0.1 --moves 4 --start 0,0 --goal 3,1";
    assert_eq!(shell().out(&format!("minhp solve {heights} {rules}")), "0.6\n");
}

#[test]
fn ldtk_levels_may_lie_apart_or_in_worlds() {
    let shell = shell();
    let text = shell.out("cat caves.ldtk");
    let mut project: serde_json::Value = serde_json::from_str(&text).unwrap();
    let save = |name: &str, json: &serde_json::Value| shell.out(&format!("echo '{json}' > {name}"));
    save("East.ldtkl", &project["levels"][1]);
    project["levels"][1]["layerInstances"] = ().into();
    project["levels"][1]["externalRelPath"] = "East.ldtkl".into();
    let levels = std::mem::replace(&mut project["levels"], serde_json::json!([]));
    project["worlds"] =
        serde_json::json!([{ "identifier": "Deep", "worldLayout": "Free", "levels": levels }]);
    save("apart.ldtk", &project);
    let solve = "minhp solve apart.ldtk --rules ldtk.toml";
    assert_eq!(shell.out(solve), "27\n");
    shell.refuses(&format!("cp apart.ldtk East.ldtkl; {solve}"), "East.ldtkl");
    shell.refuses(&format!("rm East.ldtkl; {solve}"), "East.ldtkl");
}

#[test]
fn a_tile_with_a_collision_shape_is_a_wall_until_a_bridge_opens_it() {
    let shell = shell();
    let solve = "minhp solve river.tmx --rules r.toml --start 0,0 --goal 0,2";
    shell.out(r"printf '[[tile]]\ncollides = true\nwall = true\n' > r.toml");
    assert_eq!(shell.run(solve).out, "impossible\n");
    shell.out(r#"printf '[[tile]]\nclass = "bridge"\nopen = true\n' >> r.toml"#);
    assert_eq!(shell.run(solve).out, "1\n");
}

#[test]
fn one_rules_file_excludes_levels_and_gives_others_their_own_health() {
    let shell = shell();
    shell.out("mkdir all; echo -3 > all/a.csv; echo -30 > all/boss.csv; echo '?' > all/wip.csv");
    shell.out(r#"printf 'health = 5\nexclude = ["wip*"]\n[[level]]\nfile = "boss*"\nhealth = 31\n' > r.toml"#);
    assert!(shell.out("minhp check all --rules r.toml").ends_with("2 levels: 2 ok\n"));
}
