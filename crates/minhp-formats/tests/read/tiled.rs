use base64::Engine;
use minhp::{Level, Options, Pos};
use minhp_formats::{Reader, Survey};

use crate::{assert_refused, gzip, read_with, rows_of, third_party, with_rules};

const RULES: &str = r#"
start = [0, 0]
goal = [0, 0]
tile = [
  { class = "wall", wall = true },
  { property = "solid", wall = true },
  { property = "kind", equals = 2, value = 20 },
  { property = "hurt", damage-from = "hurt" },
  { name = "zone", value = 1 },
  { name = "potion", value = 9, once = true },
  { layer = "mud", value = -100 },
]"#;

const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="10" tileheight="10">
 <tile id="0" type="wall"/>
 <tile id="1"><properties><property name="hurt" value="3"/><property name="solid" value="false"/></properties></tile>
 <tile id="2"><properties><property name="kind" type="float" value="2.0"/></properties></tile>
</tileset>"#;

fn tmx(attributes: &str, layers: &str) -> String {
    format!(r#"<map {attributes} tilewidth="10" tileheight="10">{TILESET}{layers}</map>"#)
}

fn square(side: usize, layers: &str) -> String {
    tmx(&format!(r#"orientation="orthogonal" width="{side}" height="{side}""#), layers)
}

fn level(map: &str) -> Level {
    read_with(&with_rules(RULES), map).unwrap().0.remove(0)
}

/// The rooms as text: `#` for a wall, else the value.
fn picture(map: &str) -> String {
    let room = |room: &Option<i32>| room.map_or("#".to_owned(), |value| value.to_string());
    rows_of(level(map).grid())
        .iter()
        .map(|row| row.iter().map(room).collect::<String>())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn every_encoding_gives_the_same_rooms() {
    let flipped = [0, 0x8000_0001, 0xf000_0002, 3_u32];
    let bytes = flipped.map(u32::to_le_bytes).concat();
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut zlib, &bytes).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = [
        ("", bytes.clone()),
        ("gzip", gzip(&bytes)),
        ("zlib", zlib.finish().unwrap()),
        ("zstd", zstd),
    ];
    let packed = packed.map(|(name, bytes)| {
        format!(
            "<data encoding=\"base64\" compression=\"{name}\">\n {}\n</data>",
            base64::prelude::BASE64_STANDARD.encode(bytes)
        )
    });
    let csv =
        format!("<data encoding=\"csv\">{}</data>", flipped.map(|gid| gid.to_string()).join(",\n"));
    let xml = "<data><tile/><tile gid=\"1\"/><tile gid=\"2\"/><tile gid=\"3\"/></data>".to_owned();
    for data in packed.into_iter().chain([csv, xml]) {
        assert_eq!(
            picture(&square(2, &format!(r#"<layer name="a" width="2" height="2">{data}</layer>"#))),
            "0# -320"
        );
    }
    let json = r#"{"orientation":"orthogonal","width":2,"height":2,"tilewidth":10,"tileheight":10,
        "tilesets":[{"firstgid":1,"tiles":[{"id":0,"class":"wall"},{"id":1,"properties":[{"name":"hurt","type":"int","value":3}]},
        {"id":2,"properties":[{"name":"kind","value":"2"}]}]}],
        "layers":[{"type":"tilelayer","width":2,"height":2,"data":[0,2147483649,2,3]}]}"#;
    assert_eq!(picture(json), "0# -320");
}

#[test]
fn layers_add_up_through_groups_even_when_hidden() {
    let layer = |name, csv| {
        format!(
            r#"<layer name="{name}" visible="0" width="2" height="2"><data encoding="csv">{csv}</data></layer>"#
        )
    };
    let layers =
        format!(r#"{}<group name="mud">{}</group>"#, layer("a", "0,2,2,1"), layer("b", "0,2,9,9"));
    assert_eq!(picture(&square(2, &layers)), "0-6 -103#");
}

#[test]
fn objects_cover_the_rooms_whose_centres_they_contain() {
    let cases = [
        (r#"x="10" y="0" width="20" height="14"/>"#, "0110 0000 0000 0000"),
        (r#"x="11" y="21" width="2" height="2"/>"#, "0000 0000 0100 0000"),
        (r#"x="30" y="30"><point/></object>"#, "0000 0000 0000 0001"),
        (r#"x="0" y="0" width="40" height="40"><ellipse/></object>"#, "0110 1111 1111 0110"),
        (r#"x="0" y="0"><polygon points="0,0 38,0 0,38"/></object>"#, "1110 1100 1000 0000"),
        (r#"x="0" y="0"><polyline points="0,0 30,10"/></object>"#, "0100 0000 0000 0000"),
        (r#"x="20" y="10" width="30" height="10" rotation="90"/>"#, "0000 0100 0100 0100"),
        // A tile object hangs from its bottom left corner.
        (r#"gid="9" x="10" y="20" width="10" height="10"/>"#, "0000 0100 0000 0000"),
    ];
    for (object, expected) in cases {
        assert_eq!(
            picture(&square(
                4,
                &format!(r#"<objectgroup><object name="zone" {object}</objectgroup>"#)
            )),
            expected,
            "{object}"
        );
    }
    let shifted = r#"<group offsetx="10"><objectgroup offsety="10"><object name="zone" x="1" y="1"/></objectgroup></group>"#;
    assert_eq!(picture(&square(2, shifted)), "00 01");
    // On an isometric map both coordinates count in tile heights.
    let isometric =
        r#"<map orientation="isometric" width="3" height="2" tilewidth="20" tileheight="10">"#
            .to_owned()
            + TILESET
            + r#"<objectgroup><object name="zone" x="20" y="0" width="10" height="10"/>
            <object name="zone" gid="9" x="20" y="20" width="20" height="10"/></objectgroup></map>"#;
    assert_eq!(picture(&isometric), "001 010");
}

#[test]
fn a_one_time_object_is_used_up_as_a_whole() {
    let level = level(&square(
        3,
        r#"<objectgroup><object name="potion" x="10" y="0" width="20" height="10"/></objectgroup>"#,
    ));
    let mut rules = level.rules().clone();
    rules.goals = vec![Pos::new(2, 2)];
    let walk = level.with_rules(rules).unwrap().replay(1, &"RRDD".parse().unwrap()).unwrap();
    assert_eq!(walk.last().health, 10);
}

#[test]
fn an_infinite_map_starts_at_its_top_left_tile() {
    let chunk = |x, y, csv| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">{csv}</chunk>"#);
    let layer = format!(
        r#"<layer><data encoding="csv">{}{}</data></layer>"#,
        chunk(-4, 6, "0,0,0,2"),
        chunk(-2, 8, "0,1,0,0")
    );
    let map = tmx(r#"orientation="orthogonal" infinite="1" width="9" height="9""#, &layer);
    assert_eq!(picture(&map), "-300 00#");
    assert!(read_with(&with_rules(RULES), map).unwrap().1.contains("x = -3, y = 7"));
}

#[test]
fn bad_maps_are_refused_before_memory_is_taken() {
    let bomb = base64::prelude::BASE64_STANDARD.encode(gzip(&vec![0; 1 << 24]));
    let layer =
        |data: &str| square(2, &format!(r#"<layer name="a" width="2" height="2">{data}</layer>"#));
    let cases = [
        (tmx(r#"orientation="spiral" width="2" height="2""#, ""), "spiral"),
        (square(4_000_000_000, ""), "--max-cells"),
        (
            square(
                30_000,
                r#"<layer width="30000" height="30000"><data encoding="csv">1</data></layer>"#,
            ),
            "holds 1 tile",
        ),
        (
            layer(&format!(r#"<data encoding="base64" compression="gzip">{bomb}</data>"#)),
            "holds more",
        ),
        (layer(r#"<data encoding="csv">1,x,1,1</data>"#), "the layer `a`: its data is damaged"),
        (
            square(2, r#"<objectgroup name="o"><object id="7" template="no.tx"/></objectgroup>"#),
            "`no.tx` is not found",
        ),
        (
            square(
                2,
                r#"<objectgroup><object id="7"><properties><property name="hurt" value="lots"/></properties></object></objectgroup>"#,
            ),
            "object 7",
        ),
        (square(2, &"<group>".repeat(100_000)), "nest"),
        (square(2, "<layer"), "no whole Tiled file"),
        (TILESET.to_owned(), "not a Tiled map"),
    ];
    for (map, words) in cases {
        assert_refused(&with_rules(RULES), map, words);
    }
    assert!(read_with(&with_rules(RULES), square(2, "")).unwrap().1.contains("no wall at all"));
}

#[test]
fn external_files_are_followed_but_not_in_a_circle() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let objects = r#"<objectgroup><object template="sub/t.tj" x="10" y="10"/><object template="sub/t.tj" x="0" y="20">
        <properties><property name="hurt" value="8"/></properties></object></objectgroup>"#;
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    write("map.tmx", &square(2, objects));
    write(
        "sub/t.tj",
        r#"{"type":"template","tileset":{"firstgid":5,"source":"../set.tsx"},"object":{"gid":6,"width":10,"height":10}}"#,
    );
    write("set.tsx", TILESET);
    let reader = with_rules(RULES);
    let read = || reader.levels(&reader.open(folder.path().join("map.tmx")).unwrap());
    assert_eq!(
        rows_of(read().unwrap().cases[0].grid()),
        [[Some(0), Some(-3)], [Some(-8), Some(0)]]
    );
    write("set.tsx", r#"<tileset source="set.tsx"/>"#);
    assert!(read().unwrap_err().to_string().contains("in a circle"));
    write("sub/t.tj", r#"{"object":{"template":"t.tj"}}"#);
    assert!(read().unwrap_err().to_string().contains("in a circle"));
}

#[test]
fn tile_objects_lie_where_tiled_draws_them() {
    let tileset = |height, offset| {
        format!(
            r#"<tileset firstgid="9" name="b" tilewidth="10" tileheight="{height}">{offset}</tileset>"#
        )
    };
    let object =
        |place| format!(r#"<objectgroup><object name="zone" gid="9" {place}/></objectgroup>"#);
    let shifted = tileset(10, r#"<tileoffset x="10" y="10"/>"#);
    for (tileset, place, expected) in [
        (&shifted, r#"x="0" y="10" width="10" height="10""#, "000 010 000"),
        (&tileset(20, ""), r#"x="10" y="20""#, "010 010 000"),
        (&tileset(10, ""), r#"x="20" y="10" width="-10" height="-10""#, "000 010 000"),
    ] {
        assert_eq!(
            picture(&square(3, &format!("{tileset}{}", object(place)))),
            expected,
            "{place}"
        );
    }
    let tall = tileset(40, "") + &object(r#"x="30" y="30" width="10" height="40""#);
    let isometric = tmx(r#"orientation="isometric" width="3" height="3""#, &tall);
    assert_eq!(picture(&isometric), "000 000 001");
}

#[test]
fn a_property_comes_from_the_object_its_class_or_else_its_layer() {
    let folder = tempfile::tempdir().unwrap();
    let project = r#"{"propertyTypes": [{"name": "Spike", "type": "class",
        "members": [{"name": "hurt", "type": "int", "value": 2}]}]}"#;
    let hurt =
        |value| format!(r#"<properties><property name="hurt" value="{value}"/></properties>"#);
    let objects = format!(
        r#"<objectgroup>{}<object type="Spike" x="5" y="15">{}</object>
        <object type="Spike" x="15" y="5"/><object x="15" y="15"/></objectgroup>"#,
        hurt(3),
        hurt(1)
    );
    let map = folder.path().join("maps/a.tmx");
    std::fs::create_dir(map.parent().unwrap()).unwrap();
    std::fs::write(folder.path().join("game.tiled-project"), project).unwrap();
    std::fs::write(&map, square(2, &objects)).unwrap();
    let reader = with_rules(RULES);
    let loaded = reader.levels(&reader.open(map).unwrap()).unwrap();
    assert_eq!(rows_of(loaded.cases[0].grid()), crate::rooms(&[[0, -2], [-1, -3]]));
}

#[test]
fn a_potion_in_a_wall_is_warned_of() {
    let objects = r#"<objectgroup><object type="wall" x="15" y="5"/>
        <object name="potion" x="15" y="5"/></objectgroup>"#;
    let warnings = read_with(&with_rules(RULES), square(2, objects)).unwrap().1;
    assert!(warnings.contains("in a wall"), "{warnings}");
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn other_projects_maps_load_and_their_twins_agree() {
    let load = |path: &std::path::Path| {
        // A different value for every class, name, property and tile that is found.
        let (plain, mut survey) = (Reader::default(), Survey::default());
        plain.survey(&plain.open(path)?, &mut survey)?;
        let survey = survey.to_string();
        let entries = survey.split("# [[tile]]").skip(1).map(|entry| {
            let matchers = entry
                .lines()
                .skip(1)
                .map_while(|line| line.strip_prefix("# "))
                .filter(|line| !line.contains("-from ="));
            let matchers = matchers.collect::<Vec<_>>().join("\n");
            format!(
                "[[tile]]\n{matchers}\nvalue = {}\n",
                matchers.bytes().map(u32::from).sum::<u32>()
            )
        });
        let reader =
            with_rules(&format!("start = [0, 0]\ngoal = [0, 0]\n{}", entries.collect::<String>()));
        reader.read(&reader.open(path)?).map(|loaded| loaded.cases)
    };
    let (mut maps, mut twins) = (0, 0);
    for path in third_party("tiled").iter().filter(|path| path.extension().unwrap() == "tmx") {
        let twin = ["tmj", "json"]
            .map(|ending| path.with_extension(ending))
            .into_iter()
            .find(|twin| twin.exists());
        let level = load(path).map_err(|error| error.to_string());
        maps += usize::from(level.is_ok());
        let refusals = ["the map is empty"];
        assert!(
            level.as_ref().err().is_none_or(|error| refusals.iter().any(|why| error.contains(why))),
            "{level:?}"
        );
        if let (Some(twin), Ok(level)) = (twin, level) {
            assert!(load(&twin).unwrap() == level, "{twin:?}");
            twins += 1;
        }
    }
    assert!(maps > 45 && twins > 18, "{maps} {twins}");
}

#[test]
#[ignore = "reads third-party files from MINHP_TEST_DATA"]
fn a_real_level_gives_its_known_answers() {
    let folder = std::env::var("MINHP_TEST_DATA").unwrap();
    for (goal, cap, need) in [
        (Pos::new(60, 17), 300, Some(176)),
        (Pos::new(19, 40), 400, Some(199)),
        (Pos::new(19, 40), 150, None),
    ] {
        let mut reader = Reader::default();
        (reader.settings.goals, reader.settings.cap) = (vec![goal], Some(cap));
        reader
            .add_rules(&reader.open(format!("{folder}/levels/dungeonracer.toml")).unwrap())
            .unwrap();
        let source = reader.open(format!("{folder}/levels/dungeonracer/dungeon1.tmx")).unwrap();
        let solution = reader.route(&source, &Options::default()).unwrap().cases.remove(0);
        assert_eq!((solution.answer.need(), solution.answer.is_exact()), (need, true));
        assert_eq!(
            solution.journey.map(|journey| (journey.last.pos, journey.lowest.health)),
            need.map(|_| (goal, 1))
        );
    }
}
