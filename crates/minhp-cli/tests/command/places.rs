//! Coordinates, closed areas, friction and other columns. `python/tests/test_places.py` compares
//! projections and written files with other libraries.

use serde_json::{Value, json};

use crate::Shell;

const RIDE: &str = "e.csv --nodes n.csv --cap 10";
const HILL: &str = "h.asc --climb 1 --flat 0.001 --moves 4";

/// Two roads from a to d: a short one by b, and a long one by c. And nine cells of 0.001 degrees.
fn town() -> Shell {
    let shell = Shell::new();
    shell.out(
        r#"printf 'node,x,y\na,8,47\nb,8.01,47\nc,8.01,47.01\nd,8.02,47\n' > n.csv
        printf 'from,to,cost,geometry\na,b,3,"LINESTRING (8.01 47, 8.005 46.999, 8 47)"\nb,d,3,\na,c,8,\nc,d,8,\n' > e.csv
        printf 'ncols 3\nnrows 3\nxllcorner 8\nyllcorner 47\ncellsize 0.001\n0 0 0 0 0 0 0 0 0' > h.asc"#,
    );
    shell
}

fn save(shell: &Shell, name: &str, geometries: &[Value]) {
    let feature = |geometry| json!({"type": "Feature", "properties": {}, "geometry": geometry});
    let features = Vec::from_iter(geometries.iter().map(feature));
    shell.out(&format!(
        "echo '{}' > {name}",
        json!({"type": "FeatureCollection", "features": features})
    ));
}

fn point(x: f64, y: f64) -> Value {
    json!({"type": "Point", "coordinates": [x, y]})
}

fn square(x: f64, y: f64, half: f64) -> Value {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    json!({"type": "Polygon", "coordinates": [corners.map(|(dx, dy)| [x + dx * half, y + dy * half])]})
}

#[test]
fn coordinates_mean_the_nearest_node_or_the_cell_and_a_note_says_which() {
    let shell = town();
    let ran = shell.run(&format!("minhp solve {RIDE} --start geo:47.001,8 --goal xy:8.02,47"));
    assert!(ran.out == "6\n" && ran.err.contains("is node a, 111 m away"), "{ran:?}");
    let ran = shell.run(&format!(
        "minhp route {HILL} --start geo:47.0025,8.0015 --goal 'GEO:47.0015, 8.0015;u=5'"
    ));
    assert!(ran.out.contains("moves     D\n") && ran.err.contains("is row 0, column 1"), "{ran:?}");
}

#[test]
fn a_place_that_is_not_on_the_level_is_refused_with_its_cause() {
    let shell = town();
    for (level, place, words) in [
        (RIDE, "geo:8,47", "write geo:47,8"),
        (HILL, "geo:8.001,47.001", "the wrong way round"),
        (RIDE, "geo:46.99,8", "over 1 km"),
        (HILL, "xy:8.004,47.001", "off the raster"),
        (RIDE, "xy:47,8", "x and y the wrong way round"),
        (RIDE, "xy:8,100", "off the globe"),
        (RIDE, "47.0,8.0", "write geo:47.0,8.0"),
        (HILL, "geo:47", "two numbers"),
        (HILL, "geo:nan,8", "two numbers"),
        ("e.csv", "geo:47,8", "an `x` and a `y`"),
        ("--grid 0,0 --climb 1", "geo:47,8", "where they lie"),
    ] {
        shell.refuses(&format!("minhp table {level} --goal {place}"), words);
    }
}

#[test]
fn chargers_and_closed_areas_come_from_geojson() {
    let shell = town();
    save(&shell, "chargers.geojson", &[point(8.0101, 47.01), point(9.0, 47.0)]);
    save(&shell, "closed.geojson", &[square(8.01, 47.0, 0.001)]);
    let solve = format!("minhp solve {RIDE} --start a --goal d --walls closed.geojson");
    assert_eq!(shell.run(&solve).out, "impossible\n");
    let ran = shell.run(&format!("{solve} --refill chargers.geojson"));
    assert!(ran.out == "8\n" && ran.err.contains("feature 2 is over 1 km"), "{ran:?}");
    shell.out(r#"mkdir r; mv c*.geojson r; printf 'refill = "chargers.geojson"\nwalls = "closed.geojson"' > r/r.toml"#);
    assert_eq!(
        shell.run(&format!("minhp solve {RIDE} --start a --goal d --rules r/r.toml")).out,
        "8\n"
    );
}

#[test]
fn faulty_geojson_is_refused_by_its_name() {
    let shell = town();
    let line = json!({"type": "LineString", "coordinates": [[8, 47], [9, 47]]});
    for (option, geometries, words) in [
        (
            "refill",
            vec![point(47.0, 8.0)],
            "f.geojson: latitude and longitude seem to be the wrong way",
        ),
        ("walls", vec![square(47.0, 8.01, 0.001)], "the wrong way round"),
        ("refill", vec![point(5e5, 5e6)], "no degrees"),
        ("refill", vec![point(0.0, 0.0)], "none of its points"),
        ("refill", vec![], "no points"),
        ("goal", vec![point(8.0, 47.0), Value::Null], "feature 2 has no geometry"),
        ("walls", vec![line], "feature 1 is a LineString"),
    ] {
        save(&shell, "f.geojson", &geometries);
        shell
            .refuses(&format!("minhp solve {RIDE} --start a --goal d --{option} f.geojson"), words);
    }
    for (make, words) in [
        ("head -c 70 f.geojson", "g.geojson:1:"),
        ("yes [ | head -100000", "no whole GeoJSON"),
        ("cat f.geojson; truncate -s 300M g.geojson", "g.geojson"),
    ] {
        shell.refuses(&format!("({make}) > g.geojson; minhp table {RIDE} --goal g.geojson"), words);
    }
}

#[test]
fn a_second_raster_must_line_up() {
    let shell = town();
    for (make, words) in [
        ("echo 1,1,1", "m.asc: it does not line up: it has 1 × 3 cells, and h.asc has 3 × 3"),
        ("sed 's/xllcorner 8/xllcorner 8.0005/' h.asc", "up to 0.5 cells"),
        ("sed 's/0 0$/0 -2/' h.asc", "row 2, column 2 is -2"),
    ] {
        shell.refuses(&format!("{make} > m.asc; minhp solve {HILL} --friction m.asc"), words);
    }
}

#[test]
fn walls_close_what_is_not_0_even_if_0_stands_for_no_data() {
    let shell = town();
    shell.out("(head -5 h.asc; echo 'NODATA_value 0'; echo 0 7 0 0 1 0 0 0 0) > w.asc; echo 0,1,0 > w.csv");
    let ran = shell.run(&format!("minhp route {HILL} --goal 0,2 --walls w.asc"));
    assert!(ran.out.contains("D D R R U U"), "{ran:?}");
    assert_eq!(shell.run("minhp solve --grid 0,0,0 --walls w.csv").out, "impossible\n");
    shell.refuses("minhp solve --grid S.E --walls w.csv", "`walls` serves");
}

#[test]
fn a_route_is_written_along_its_roads_with_its_stops() {
    let shell = town();
    shell.out(&format!("minhp route {RIDE} --start a --goal d --refill b -o r.geojson"));
    let file: Value = serde_json::from_str(&shell.out("cat r.geojson")).unwrap();
    let line = json!([[8.0, 47.0], [8.005, 46.999], [8.01, 47.0], [8.02, 47.0]]);
    assert_eq!(file["features"][0]["geometry"]["coordinates"], line);
    let stop = json!({"kind": "stop", "node": "b", "step": 1, "health": 10, "before_refill": 0});
    assert_eq!(file["features"][1]["properties"], stop);
    let ran = shell.run(&format!("minhp route {RIDE} --start d --goal a -o none.gpx; ls"));
    assert!(!ran.out.contains("none.gpx") && ran.err.contains("no route"), "{ran:?}");
    shell.refuses("minhp route e.csv --start a --goal d -o r.gpx", "where it lies");
    shell.refuses(
        &format!("minhp route {RIDE} --start a --goal r.geojson -o r.geojson"),
        "r.geojson",
    );
}

#[test]
fn columns_may_have_other_names() {
    let shell = Shell::new();
    shell.out("printf 'Origin;Dest;length;Dist m\na;b;1;100,5\n' > e.csv; printf 'nr;stop;alt\n1;a;0\n2;b;2,5\n' > n.csv");
    let roles = "--column from=origin --column to=Dest --column node=stop --column elevation=alt";
    let solve =
        format!("minhp solve e.csv --nodes n.csv --climb 1 --flat 1 --start a --goal b {roles}");
    assert_eq!(shell.out(&solve), "3.5\n");
    shell.out(r#"echo 'column = { length = "dist_m" }' > r.toml"#);
    assert_eq!(shell.out(&format!("{solve} --rules r.toml")), "103\n");
    assert!(
        shell
            .out(&format!("{} --rules r.toml --minimize dist_m", solve.replace("solve", "route")))
            .contains("100.5")
    );
    for role in ["from", "length", "node", "x"] {
        shell.refuses(
            &format!("{solve} --column {role}=nope"),
            &format!("no column `nope` for `{role}`"),
        );
    }
}

#[test]
fn a_unit_makes_text_and_pictures_speak_of_charge() {
    let (shell, level) = (town(), format!("{RIDE} --start a --goal d --unit Wh"));
    for command in [
        "route",
        "route --health 9",
        "replay --health 9 --route '@b @d'",
        "show",
        "show --health 9",
    ] {
        let text = shell.out(&format!("minhp {command} {level}"));
        assert!(text.contains(" Wh") && !text.to_lowercase().contains("health"), "{text}");
    }
    assert_eq!(shell.out(&format!("minhp solve {level}")), "6\n");
    assert!(shell.out(&format!("minhp route {level} --json")).contains(r#""end_health":0"#));
}

#[test]
fn a_need_map_takes_no_start_and_has_a_scale_bar() {
    let shell = town();
    for (level, goal, words) in [(RIDE, "d", "200 m"), (HILL, "1,1", "50 m")] {
        let picture =
            shell.run(&format!("minhp show {level} --goal {goal} -o p.svg && cat p.svg")).out;
        assert!(picture.contains("the need from each") && picture.contains(words), "{picture}");
        assert!(!picture.contains(">start<"));
    }
}

#[test]
fn no_output_spoils_another_file() {
    let shell = town();
    save(&shell, "c.geojson", &[point(8.01, 47.0)]);
    shell.out(r#"printf '[[level]]\nfile = "e.csv"\nrefill = "c.geojson"' > r.toml; touch t.prj"#);
    shell.refuses(
        &format!("minhp route {RIDE} --start a --goal d --rules r.toml -o c.geojson"),
        "overwrite",
    );
    shell.refuses("minhp table --grid 0,0 --climb 1 -o t.asc", "t.prj");
}
