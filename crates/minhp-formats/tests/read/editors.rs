//! Maps whose rooms must lie just where Tiled and LDtk draw them.

use minhp::{Level, Options, Pos};
use minhp_formats::{Loaded, Source};
use serde_json::{Value, json};

use crate::with_rules;

const LEGEND: &str = r#"step-cost = 1
tile = [{class="Player", start=true}, {class="Exit", goal=true}, {class="Lever", key-from="wire.target"},
    {id=1, wall=true}, {id=2, exits="D"}]"#;

/// The first of some files, which are each a name and JSON.
fn read(rules: &str, files: &[(&str, Value)]) -> Loaded<Level> {
    let mut reader = with_rules(&format!("{rules}\n{LEGEND}"));
    let sources =
        Vec::from_iter(files.iter().map(|(name, json)| Source::from_bytes(name, json.to_string())));
    sources.iter().for_each(|source| reader.provide(source.clone()));
    reader.levels(&sources[0]).unwrap()
}

fn need(loaded: &Loaded<Level>) -> Option<i64> {
    minhp::solve(&loaded.cases[0], &Options::default()).unwrap().need()
}

/// An infinite map with one chunk, and a point for each object.
fn map(fields: Value, chunk: Value, objects: &[(&str, i32, i32)]) -> Value {
    let point = |(&(class, x, y), id): (_, u32)| json!({"id": id, "type": class, "x": x, "y": y, "point": true});
    let mut map = json!({
        "type": "map", "orientation": "orthogonal", "infinite": true, "tilewidth": 32, "tileheight": 32,
        "tilesets": [{"firstgid": 1, "name": "tiles"}],
        "layers": [
            {"type": "tilelayer", "name": "ground", "chunks": [chunk]},
            {"type": "objectgroup", "objects": Vec::from_iter(objects.iter().zip(1..).map(point))},
        ],
    });
    map.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    map
}

#[test]
fn a_map_that_begins_on_an_odd_line_gains_no_rooms() {
    for line in [-3, 0, 1, 2] {
        let (along, across) = (16 + 16 * (line & 1), 16 + 24 * line);
        let hexagons =
            |axis| json!({"orientation": "hexagonal", "hexsidelength": 16, "staggeraxis": axis});
        let row = json!({"x": 0, "y": line, "width": 3, "height": 1, "data": [1, 2, 1]});
        let column = json!({"x": line, "y": 0, "width": 1, "height": 3, "data": [1, 2, 1]});
        for map in [
            map(hexagons("y"), row, &[("Player", along, across), ("Exit", along + 64, across)]),
            map(hexagons("x"), column, &[("Player", across, along), ("Exit", across, along + 64)]),
        ] {
            assert_eq!(need(&read("", &[("a.tmj", map)])), None, "{line}");
        }
    }
}

#[test]
fn hexagons_of_an_odd_height_lie_as_tiled_draws_them() {
    // Rows are (33 - 17) / 2 + 17 pixels apart.
    let hexagons = json!({"orientation": "hexagonal", "tileheight": 33, "hexsidelength": 17});
    let chunk = json!({"x": 0, "y": 0, "width": 1, "height": 1, "data": [1]});
    let map = map(hexagons, chunk, &[("Player", 16, 16), ("Exit", 16, 16 + 40 * 25)]);
    assert_eq!(read("", &[("a.tmj", map)]).cases[0].goals(), [Pos::new(40, 0)]);
}

#[test]
fn an_infinite_isometric_map_lies_in_its_world_by_the_height_that_it_declares() {
    let part = |height: u32, class| {
        let fields = json!({"orientation": "isometric", "tileheight": 16, "height": height});
        map(
            fields,
            json!({"x": 0, "y": 0, "width": 2, "height": 1, "data": [1, 1]}),
            &[(class, 8, 8)],
        )
    };
    let world = json!({"maps": [{"fileName": "a.tmj"}, {"fileName": "b.tmj", "x": -128, "y": 16}]});
    let files = [("w.world", world), ("a.tmj", part(10, "Player")), ("b.tmj", part(20, "Exit"))];
    assert_eq!(need(&read("join = 'world'", &files)), Some(3));
}

#[test]
fn a_member_of_a_class_may_refer_to_an_object() {
    let chunk = json!({"x": 0, "y": 0, "width": 1, "height": 1, "data": [1]});
    let objects = [("Player", 80, 16), ("Exit", 144, 16), ("Gate", 112, 16), ("Lever", 16, 16)];
    let mut map = map(json!({}), chunk, &objects);
    map["layers"][1]["objects"][3]["properties"] =
        json!([{"name": "wire", "type": "class", "propertytype": "Wire", "value": {"target": 3}}]);
    let members = json!([{"name": "target", "type": "object", "value": 0}]);
    let project = json!({"propertyTypes": [{"name": "Wire", "members": members}]});
    assert_eq!(need(&read("", &[("a.tmj", map), ("p.tiled-project", project)])), Some(7));

    let xml = r#"<map orientation="orthogonal" width="5" height="1" tilewidth="32" tileheight="32"><objectgroup>
        <object id="1" type="Player" x="80" y="16"/><object id="2" type="Exit" x="144" y="16"/>
        <object id="3" x="112" y="16"/><object id="4" type="Lever" x="16" y="16"><properties>
        <property name="wire" type="class"><properties><property name="target" type="object" value="3"/>
        </properties></property></properties></object></objectgroup></map>"#;
    assert_eq!(
        need(&with_rules(LEGEND).levels(&Source::from_bytes("a.tmx", xml)).unwrap()),
        Some(7)
    );
}

#[test]
fn a_tall_start_may_stand_on_the_bottom_edge() {
    let player = json!({"__identifier": "Player", "px": [8, 48], "__pivot": [0.5, 1], "width": 16, "height": 32});
    let layer = json!({"__identifier": "All", "__type": "Entities", "__cWid": 4, "__cHei": 3,
        "__gridSize": 16, "entityInstances": [player]});
    let level = json!({"identifier": "L", "pxWid": 64, "pxHei": 48, "layerInstances": [layer]});
    let project = json!({"jsonVersion": "1.5.3", "defs": {}, "levels": [level]});
    assert_eq!(read("", &[("a.ldtk", project)]).cases[0].start(), Pos::new(2, 0));
}

#[test]
fn a_one_way_tile_that_is_turned_is_a_warning() {
    for (flips, is_turned) in [(0_u32, false), (4, false), (2, true), (5, true)] {
        let chunk = json!({"x": 0, "y": 0, "width": 2, "height": 1, "data": [2, flips << 29 | 3]});
        let warnings = read("", &[("a.tmj", map(json!({}), chunk, &[]))]).warnings;
        assert_eq!(warnings.concat().contains("drawn flipped or turned"), is_turned, "{flips}");
    }
}

#[test]
fn a_point_on_the_bottom_or_right_edge_may_be_a_start_or_a_goal() {
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
        <objectgroup><object id="1" type="S" x="8" y="16"><point/></object>
        <object id="2" type="G" x="48" y="16"><point/></object></objectgroup></map>"#;
    let reader = crate::with_rules(r#"tile = [{class="S", start=true}, {class="G", goal=true}]"#);
    let level = &reader.levels(&Source::from_bytes("a.tmx", map)).unwrap().cases[0];
    assert_eq!((level.start(), level.goals()), (Pos::new(0, 0), &[Pos::new(0, 2)][..]));
}
