//! A route on the globe, as GeoJSON and as GPX.

use std::io::{self, Write};
use std::path::Path;

use minhp::{Event, Level, Notation, Place, Pos, Visit};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::build::solution::{Journey, Solution};
use crate::earth::{FOOT, Position, Rooms, Site};
use crate::error::{Error, Fault, fault, printable};
use crate::write::tables::json_amount;

/// How a [`Track`] is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrackFormat {
    /// A collection of features: the line, and then the points.
    GeoJson,
    /// Waypoints and a track, in GPX 1.1.
    Gpx,
}

impl TrackFormat {
    /// The format that a path's extension names.
    ///
    /// # Errors
    /// A message that lists the extensions.
    pub fn of_path(path: &Path) -> Result<Self, &'static str> {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "geojson" => Ok(Self::GeoJson),
            "gpx" => Ok(Self::Gpx),
            _ => Err("a route is written as .geojson or .gpx; end the name so"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Spot {
    /// The longitude and the latitude.
    degrees: [f64; 2],
    metres_up: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Mark {
    spot: Spot,
    /// What a GPS unit shows.
    name: String,
    words: String,
    properties: Map<String, Value>,
}

/// A route in WGS 84, with its stops, its waypoints and its tightest point.
// Pickled routes hold these fields, so later versions must read them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Track {
    name: String,
    line: Vec<Spot>,
    marks: Vec<Mark>,
    properties: Map<String, Value>,
    doubt: Option<String>,
}

pub(super) fn feature(kind: &str, coordinates: Value, properties: &Map<String, Value>) -> Value {
    json!({ "type": "Feature", "geometry": { "type": kind, "coordinates": coordinates }, "properties": properties })
}

/// One a line, so that none has to wait in memory.
pub(super) fn write_features(
    out: &mut dyn Write,
    features: impl Iterator<Item = io::Result<Value>>,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","features":["#)?;
    for (nth, feature) in features.enumerate() {
        write!(out, "{}\n{}", if nth > 0 { "," } else { "" }, feature?)?;
    }
    writeln!(out, "\n]}}")
}

pub(super) fn lies_nowhere() -> Fault {
    fault(
        "the level does not say where it lies",
        "give a GeoTIFF or an ESRI grid, or nodes with an `x` and a `y`",
    )
}

fn without_nulls(object: Value) -> Map<String, Value> {
    let Value::Object(mut object) = object else { return Map::new() };
    object.retain(|_, value| !value.is_null());
    object
}

struct Surveyor<'a> {
    level: &'a Level,
    site: Site<'a>,
}

impl Surveyor<'_> {
    fn spot(&self, pos: Pos) -> Result<Spot, Fault> {
        let height = self.level.height(pos);
        let unit =
            if self.level.notation().length_unit.as_deref() == Some("ft") { FOOT } else { 1.0 };
        let metres_up = height.map(|height| (height * unit * 100.0).round() / 100.0);
        Ok(Spot { degrees: self.site.degrees_of(self.site.point_of_room(pos))?, metres_up })
    }

    fn line(&self, path: &[Visit]) -> Result<Vec<Spot>, Fault> {
        let mut spots = vec![self.spot(path[0].pos)?];
        for (visit, line) in path[1..].iter().zip(self.level.lines_along(path)) {
            for &point in line.get(1..line.len().saturating_sub(1)).unwrap_or_default() {
                spots.push(Spot { degrees: self.site.degrees_of(point)?, metres_up: None });
            }
            spots.push(self.spot(visit.pos)?);
        }
        // A line has two ends, even if the start is the goal.
        spots.resize(spots.len().max(2), spots[0].clone());
        Ok(spots)
    }

    fn mark(&self, kind: &str, name: String, visit: Visit) -> Result<Mark, Fault> {
        let (notation, place) = (self.level.notation(), self.level.notation().place(visit.pos));
        let mut properties = match place {
            Place::Node(node) => json!({ "node": node }),
            _ => json!({ "row": visit.pos.row, "col": visit.pos.col }),
        };
        (properties["kind"], properties["step"]) = (kind.into(), visit.step.into());
        properties["health"] = json_amount(notation, visit.health);
        properties["before_refill"] =
            visit.before_refill.map_or(Value::Null, |it| json_amount(notation, it));
        let words =
            format!("{place}, reached with {}", notation.quantity(visit.on_arrival().health));
        Ok(Mark { spot: self.spot(visit.pos)?, name, words, properties: without_nulls(properties) })
    }

    fn marks(&self, journey: &Journey) -> Result<Vec<Mark>, Fault> {
        let (mut marks, mut stops) = (Vec::new(), 1..);
        for &(visit, ref event) in &journey.itinerary {
            let (kind, number) = match event {
                Event::Stop => ("stop", stops.next().unwrap_or(0)),
                Event::Waypoint(nth) => ("waypoint", *nth),
                _ => continue,
            };
            marks.push(self.mark(kind, format!("{kind} {number}"), visit)?);
        }
        marks.push(self.mark("tightest", "tightest".to_owned(), journey.lowest)?);
        Ok(marks)
    }
}

fn properties_of(
    solution: &Solution,
    journey: &Journey,
    notation: &Notation,
) -> Map<String, Value> {
    let amount = |units: Option<i64>| units.map(|units| json_amount(notation, units));
    without_nulls(json!({
        "kind": "route",
        "need": amount(solution.answer.need()),
        "health": amount(solution.route().map(|(health, _)| health)),
        "end_health": amount(Some(journey.last.health)),
        "unit": notation.unit,
        "length": journey.length,
        "ascent": journey.ascent,
        "length_unit": notation.length_unit,
        "total": solution.trip.as_ref().and_then(minhp::Trip::total),
    }))
}

/// XML has no way to write most control characters.
fn for_xml(text: &str) -> Option<String> {
    Some(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

impl Spot {
    fn waypoint(&self) -> gpx::Waypoint {
        let mut waypoint = gpx::Waypoint::new(geo_types::Point::from(self.degrees));
        waypoint.elevation = self.metres_up;
        waypoint
    }
}

impl Track {
    /// The route of a level's solution; `None` if that has none. Messages and GPX call it `name`.
    ///
    /// # Errors
    /// If it is not known where the level lies on the globe, or the route has over a million moves.
    pub fn of(
        name: &str,
        level: &Level,
        position: Option<&Position>,
        solution: &Solution,
    ) -> Result<Option<Self>, Error> {
        let attempt = || {
            let site = Site::new(position.ok_or_else(lies_nowhere)?, Rooms::of(level));
            let doubt = site.globe().map(|_| site.doubt().map(str::to_owned))?;
            let Some(journey) = &solution.journey else { return Ok(None) };
            let too_long = || {
                fault("the route has over a million moves", "check the level for a loop that gains")
            };
            let (path, surveyor) =
                (journey.path.as_ref().ok_or_else(too_long)?, Surveyor { level, site });
            let (line, marks) = (surveyor.line(path)?, surveyor.marks(journey)?);
            let properties = properties_of(solution, journey, level.notation());
            let name =
                Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Some(Self { name, line, marks, properties, doubt }))
        };
        attempt().map_err(|fault| Error::new(name, None, fault))
    }

    /// A warning if its places are only roughly in WGS 84.
    pub fn doubt(&self) -> Option<&str> {
        self.doubt.as_deref()
    }

    /// Its line as a feature of GeoJSON.
    pub fn line(&self) -> Value {
        let coordinates = self.line.iter().map(|spot| json!(spot.degrees));
        feature("LineString", coordinates.collect(), &self.properties)
    }

    fn gpx(&self) -> gpx::Gpx {
        let mut file = gpx::Gpx {
            version: gpx::GpxVersion::Gpx11,
            creator: Some("minhp".into()),
            ..Default::default()
        };
        for mark in &self.marks {
            let mut waypoint = mark.spot.waypoint();
            (waypoint.name, waypoint.description) = (for_xml(&mark.name), for_xml(&mark.words));
            file.waypoints.push(waypoint);
        }
        let segments =
            vec![gpx::TrackSegment { points: self.line.iter().map(Spot::waypoint).collect() }];
        file.tracks.push(gpx::Track { name: for_xml(&self.name), segments, ..Default::default() });
        file
    }

    /// Writes it.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: &mut dyn Write, format: TrackFormat) -> io::Result<()> {
        if format == TrackFormat::Gpx {
            gpx::write(&self.gpx(), &mut *out).map_err(io::Error::other)?;
            return writeln!(out);
        }
        let points = self
            .marks
            .iter()
            .map(|mark| feature("Point", json!(mark.spot.degrees), &mark.properties));
        write_features(out, std::iter::once(self.line()).chain(points).map(Ok))
    }
}
