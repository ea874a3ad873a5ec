//! The points or the polygons of a GeoJSON file, as longitudes and latitudes.

use geojson::{GeoJson, GeometryValue, JsonObject};

use crate::earth::{Globe, Point, System, may_be_degrees};
use crate::error::{Error, Fault, fault};
use crate::source::text::{offset_of, tree_bytes};
use crate::source::{Source, check_memory};

const MOST_BYTES: u64 = 256 << 20;

/// Things, each with the number of its feature from 1.
pub(crate) type Numbered<T> = Vec<(usize, T)>;
/// An outline, and then its holes.
pub(crate) type Polygon = Vec<Vec<Point>>;

pub(crate) fn is_geojson(source: &Source) -> Result<bool, Error> {
    let head = source.slice(0..4096)?;
    let words = [&b"\"Feature"[..], b"\"features\"", b"\"coordinates\"", b"\"geometry\""];
    let has_a_word = words.iter().any(|word| memchr::memmem::find(&head, word).is_some());
    Ok(source.name().to_lowercase().ends_with(".geojson") || has_a_word && head.contains(&b'{'))
}

fn parse(source: &Source) -> Result<GeoJson, Error> {
    if source.len() > MOST_BYTES {
        let help = "keep only what lies on the level, as with `ogr2ogr -spat`";
        return Err(source.error(fault("it is over 256 MiB, the limit for GeoJSON", help)));
    }
    let text = source.text()?;
    check_memory(tree_bytes(&text, &[(b'{', 900), (b'[', 80), (b',', 60)]))
        .map_err(|fault| source.error(fault))?;
    serde_json::from_str(&text).map_err(|error| {
        let (at, words) = (offset_of(&text, error.line(), error.column()), error.to_string());
        let cause = words.split(" at line ").next().unwrap_or_default();
        source.error_at(
            at..at,
            fault(format!("this is no whole GeoJSON: {cause:.200}"), "export it again"),
        )
    })
}

/// GeoJSON is in WGS 84, but GIS programs still write other systems and name them.
fn own_globe(members: Option<&JsonObject>) -> Result<Option<Globe>, Fault> {
    let Some(crs) = members.and_then(|it| it.get("crs")).filter(|crs| !crs.is_null()) else {
        return Ok(None);
    };
    let system = System::of_text(crs["properties"]["name"].as_str().unwrap_or("without a name"))?;
    system
        .globe
        .map(Some)
        .ok_or_else(|| fault("its system lies nowhere on the globe", "export it in WGS 84"))
}

/// The geometries of a file, without the collections around them.
struct Contents {
    shapes: Numbered<GeometryValue>,
    globe: Option<Globe>,
}

impl Contents {
    fn of(whole: GeoJson) -> Result<Self, Fault> {
        let (members, geometries) = match whole {
            GeoJson::FeatureCollection(all) => {
                (all.foreign_members, all.features.into_iter().map(|it| it.geometry).collect())
            }
            GeoJson::Feature(feature) => (feature.foreign_members, vec![feature.geometry]),
            GeoJson::Geometry(mut geometry) => {
                (geometry.foreign_members.take(), vec![Some(geometry)])
            }
        };
        let mut shapes = Vec::new();
        for (geometry, number) in geometries.into_iter().zip(1..) {
            let nowhere =
                || fault(format!("feature {number} has no geometry"), "give it one, or delete it");
            let mut unopened = vec![geometry.ok_or_else(nowhere)?];
            while let Some(geometry) = unopened.pop() {
                match geometry.value {
                    GeometryValue::GeometryCollection { geometries } => {
                        unopened.extend(geometries.into_iter().rev())
                    }
                    shape => shapes.push((number, shape)),
                }
            }
        }
        Ok(Self { shapes, globe: own_globe(members.as_ref())? })
    }

    fn degrees(&self, number: usize, position: &geojson::Position) -> Result<Point, Fault> {
        let &[x, y, ..] = position.as_slice() else {
            return Err(fault(
                format!("feature {number} has a position without two numbers"),
                "export it again",
            ));
        };
        let degrees = self.globe.as_ref().map_or(Some((x, y)), |globe| globe.degrees_of((x, y)));
        degrees.filter(may_be_degrees).ok_or_else(|| match may_be_degrees(&(y, x)) {
            true => the_wrong_way_round().within(format!("feature {number} is at {x},{y}")),
            false => fault(
                format!("feature {number} is at {x},{y}, which are no degrees"),
                "export it in WGS 84",
            ),
        })
    }

    fn points(&self) -> Result<Numbered<Point>, Fault> {
        let mut points = Vec::new();
        for (number, shape) in &self.shapes {
            let positions = match shape {
                GeometryValue::Point { coordinates } => std::slice::from_ref(coordinates),
                GeometryValue::MultiPoint { coordinates } => coordinates,
                _ => return Err(misfit(*number, shape, "give points, such as its centre")),
            };
            for position in positions {
                points.push((*number, self.degrees(*number, position)?));
            }
        }
        Ok(points)
    }

    fn polygons(&self) -> Result<Numbered<Polygon>, Fault> {
        let mut polygons = Vec::new();
        for (number, shape) in &self.shapes {
            let parts = match shape {
                GeometryValue::Polygon { coordinates } => std::slice::from_ref(coordinates),
                GeometryValue::MultiPolygon { coordinates } => coordinates,
                _ => {
                    return Err(misfit(
                        *number,
                        shape,
                        "give polygons, such as a buffer that is two cells wide",
                    ));
                }
            };
            for rings in parts {
                if rings.iter().any(|ring| ring.len() < 3) {
                    return Err(fault(
                        format!("feature {number} has a ring without three corners"),
                        "export it again",
                    ));
                }
                let ring =
                    |ring: &Vec<_>| ring.iter().map(|it| self.degrees(*number, it)).collect();
                polygons.push((*number, rings.iter().map(ring).collect::<Result<_, _>>()?));
            }
        }
        Ok(polygons)
    }
}

fn misfit(number: usize, shape: &GeometryValue, help: &str) -> Fault {
    fault(format!("feature {number} is a {}", shape.type_name()), help)
}

pub(crate) fn the_wrong_way_round() -> Fault {
    fault(
        "latitude and longitude seem to be the wrong way round",
        "GeoJSON has the longitude first, and a graph has it as x; check both",
    )
}

pub(crate) fn points(source: &Source) -> Result<Numbered<Point>, Error> {
    Contents::of(parse(source)?).and_then(|it| it.points()).map_err(|fault| source.error(fault))
}

pub(crate) fn polygons(source: &Source) -> Result<Numbered<Polygon>, Error> {
    Contents::of(parse(source)?).and_then(|it| it.polygons()).map_err(|fault| source.error(fault))
}
