//! Where a graph lies, and the lines that its edges follow.

use minhp::{Atlas, EdgeData};
use wkt::Wkt;

use super::graph::{EASTINGS, Graph, find};
use crate::earth::{Point, Position, System, may_be_degrees};
use crate::error::{fault, quoted};
use crate::read::job::Reading;

/// Roads are short. Where most edges span more degrees than this, x and y are something else.
const LONGEST_ROAD: f64 = 0.5;

/// The column with the edges' lines, if there is one and it is wanted.
pub(super) fn column_of_shapes(reading: &Reading, names: &[impl AsRef<str>]) -> Option<usize> {
    let is_it = |wanted: &String| EdgeData::is_called(wanted, "geometry");
    let is_wanted = reading.edge_columns.as_ref().is_none_or(|wanted| wanted.iter().any(is_it));
    find(names, &["geometry", "wkt", "geom", "the_geom"]).filter(|_| is_wanted)
}

fn line_of(text: &str) -> Option<Vec<Point>> {
    // PostGIS may put its system in front.
    let text = text.rsplit(';').next()?.trim();
    // The parser takes stack for each collection.
    let lines =
        match text.get(..1).filter(|first| "LlMm".contains(first)).and(text.parse::<Wkt>().ok())? {
            Wkt::LineString(line) => vec![line],
            Wkt::MultiLineString(lines) => lines.line_strings().to_vec(),
            _ => return None,
        };
    let line = Vec::from_iter(lines.iter().flat_map(|line| line.coords()).map(|it| (it.x, it.y)));
    line.iter().all(|(x, y)| (x + y).is_finite()).then_some(line)
}

fn apart(one: Point, other: Point) -> f64 {
    (one.0 - other.0).hypot(one.1 - other.1)
}

impl Graph {
    /// Gives the next of the [`edges`](Self::edges) the line that it follows, as WKT in the x and y
    /// of the nodes. With an empty text it is straight.
    pub fn add_shape(&mut self, wkt: &str) {
        let is_empty = ["", "nan", "na", "none", "null"]
            .iter()
            .any(|word| wkt.trim().eq_ignore_ascii_case(word));
        let line = if is_empty { Some(Vec::new()) } else { line_of(wkt) };
        if line.is_none() && self.faulty_shape.is_none() {
            self.faulty_shape = Some(quoted(wkt));
        }
        self.property_bytes += 24 + wkt.len();
        self.shapes.push(line.unwrap_or_default());
    }

    pub(crate) fn into_shapes(self) -> Vec<Vec<Point>> {
        self.shapes
    }

    /// Makes the edges straight whose lines do not lead from node to node. Returns a warning if any
    /// line was of no use.
    pub(crate) fn check_shapes(&mut self, points: &[Point]) -> Option<String> {
        if points.is_empty() {
            self.shapes.clear();
            return None;
        }
        let mut astray = None;
        for (nth, &(from, to, _)) in self.edges.iter().enumerate() {
            let row = self.row_of(nth) as usize;
            let Some([first, .., last]) = self.shapes.get(row).map(|line| &line[..]) else {
                continue;
            };
            let (from, to) = (points[from as usize], points[to as usize]);
            let gaps = (apart(from, *first) + apart(to, *last))
                .min(apart(from, *last) + apart(to, *first));
            let length: f64 = self.shapes[row].windows(2).map(|pair| apart(pair[0], pair[1])).sum();
            if gaps > 2.0 * length.min(apart(from, to).max(length / 100.0)) {
                self.shapes[row].clear();
                astray.get_or_insert(nth);
            }
        }
        let of_text = self.faulty_shape.take().map(|text| {
            format!("the geometry {text} is no line in WKT, so such edges are drawn straight")
        });
        let cause = "its geometry does not end at its nodes, so such edges are drawn straight";
        of_text.or_else(|| Some(self.at_edge(astray?, fault(cause, "")).cause))
    }

    /// Some edges, each with how far apart its nodes are in x and in y, and its amount.
    fn sample(&self, points: &[Point]) -> Vec<(Point, f64)> {
        let edges = self.edges.iter().step_by(self.edges.len() / 1000 + 1);
        let ends =
            edges.map(|&(from, to, amount)| (points[from as usize], points[to as usize], amount));
        ends.map(|(from, to, amount)| ((to.0 - from.0, to.1 - from.1), amount)).collect()
    }

    fn has_longitudes(&self) -> bool {
        self.properties[0]
            .iter()
            .any(|it| EASTINGS[1..].iter().any(|name| it.0.eq_ignore_ascii_case(name)))
    }

    /// Whether there is more to say that it is a map than that its x and y could be degrees.
    pub(crate) fn is_surely_a_map(&self, points: &[Point]) -> bool {
        let sample = self.sample(points);
        let short = sample.iter().filter(|((dx, dy), _)| dx.hypot(*dy) < LONGEST_ROAD).count();
        self.crs.is_some() || self.has_longitudes() || 2 * short >= sample.len()
    }

    /// A warning if the edges, which hold their lengths, are far shorter than the `metres` in a unit
    /// of x and of y allow.
    pub(crate) fn doubt_of_lengths(
        &self,
        points: &[Point],
        metres: (f64, f64),
    ) -> Option<&'static str> {
        let sample = self.sample(points);
        let is_short = |((dx, dy), length): &&(Point, f64)| {
            100.0 * length < (dx * metres.0).hypot(dy * metres.1)
        };
        (2 * sample.iter().filter(is_short).count() > sample.len())
            .then_some("its lengths are far below the metres between its nodes; if they are kilometres, `flat` must count for those")
    }

    /// `None` unless every node has an x and a y.
    pub(crate) fn position(&self, atlas: &Atlas) -> Option<Position> {
        let points = Some(atlas.points()).filter(|points| !points.is_empty())?;
        let are_degrees = points.iter().all(may_be_degrees)
            && match &self.crs {
                // No roads lie so near a projection's origin, so these columns were not projected with the rest.
                Some(crs) => {
                    System::of_text(crs).is_ok_and(|it| it.globe.is_some() && it.unit.is_some())
                }
                // Games use whole numbers, and programs that lay a graph out put it around 0,0.
                None => {
                    self.has_longitudes()
                        || points
                            .iter()
                            .any(|(x, y)| x.fract() + y.fract() != 0.0 && x.hypot(*y) > 1.5)
                }
            };
        let prj = are_degrees.then(|| "EPSG:4326".to_owned()).or(self.crs.clone());
        Some(Position { prj, ..Position::default() })
    }
}
