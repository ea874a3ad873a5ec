//! Which rooms an object covers.

use minhp::Pos;
use serde_json::Value;

use super::map::Frame;
use super::node::{is_set, list, number};
use super::tilesets::Tileset;
use crate::error::Fault;

pub(super) type Point = (f64, f64);

/// How a map's pixels relate to its rooms and to the screen.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) tile: Point,
    /// Then an object's x and y run along the rooms' edges, both in tile heights.
    pub(super) is_isometric: bool,
}

impl Projection {
    fn on_screen(self, (x, y): Point) -> Point {
        if self.is_isometric {
            ((x - y) * self.tile.0 / self.tile.1 / 2.0, (x + y) / 2.0)
        } else {
            (x, y)
        }
    }

    fn on_map(self, (x, y): Point) -> Point {
        let across = x * self.tile.1 / self.tile.0;
        if self.is_isometric { (y + across, y - across) } else { (x, y) }
    }

    fn room_size(self) -> Point {
        (if self.is_isometric { self.tile.1 } else { self.tile.0 }, self.tile.1)
    }
}

enum Outline {
    /// A point, a line, or an image that stands on an isometric map.
    None,
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
}

pub(super) struct Shape {
    projection: Projection,
    /// What it turns about, in the map's pixels.
    anchor: Point,
    /// The sine and cosine of its turn.
    turn: (f64, f64),
    /// The corners of its box before turning, from the anchor.
    low: Point,
    high: Point,
    outline: Outline,
}

impl Shape {
    /// `offset` is that of its layers, on the screen. A tile object has a `tileset`.
    pub(super) fn new(
        object: &Value,
        tileset: Option<&Tileset>,
        projection: Projection,
        offset: Point,
    ) -> Result<Self, Fault> {
        let point = |node: &Value| Ok((number(node, "x")?, number(node, "y")?));
        let points =
            |key| list(object, key).iter().map(point).collect::<Result<Vec<Point>, Fault>>();
        let ((x, y), offset) = (point(object)?, projection.on_map(offset));
        let (mut low, mut high) =
            ((0.0, 0.0), (number(object, "width")?, number(object, "height")?));
        let (polygon, polyline) = (points("polygon")?, points("polyline")?);
        let outline = if let Some(tileset) = tileset {
            let (width, height) = if high == (0.0, 0.0) { tileset.tile_size } else { high };
            let alignment = match &*tileset.alignment {
                "" | "unspecified" if projection.is_isometric => "bottom",
                "" | "unspecified" => "bottomleft",
                other => other,
            };
            let share = |first, last| {
                if alignment.contains(first) {
                    0.0
                } else if alignment.contains(last) {
                    1.0
                } else {
                    0.5
                }
            };
            let corner = (-width * share("left", "right"), -height * share("top", "bottom"));
            (low, high) = (
                projection.on_map(corner),
                projection.on_map((corner.0 + width, corner.1 + height)),
            );
            if projection.is_isometric { Outline::None } else { Outline::Rectangle }
        } else if let Some((&first, rest)) =
            if polygon.is_empty() { &polyline } else { &polygon }.split_first()
        {
            (low, high) = bounding_box(first, rest);
            if polygon.is_empty() { Outline::None } else { Outline::Polygon(polygon) }
        } else if is_set(object, "point") {
            high = low;
            Outline::None
        } else if is_set(object, "ellipse") {
            Outline::Ellipse
        } else if is_set(object, "capsule") {
            Outline::Capsule
        } else {
            Outline::Rectangle
        };
        let turn = number(object, "rotation")?.to_radians().sin_cos();
        Ok(Self { projection, anchor: (x + offset.0, y + offset.1), turn, low, high, outline })
    }

    /// Turns clockwise on the screen, or back if `direction` is -1.
    fn turned(&self, point: Point, direction: f64) -> Point {
        let ((x, y), (sin, cos)) = (self.projection.on_screen(point), self.turn);
        let (x, y) =
            self.projection.on_map((x * cos - y * sin * direction, x * sin * direction + y * cos));
        // A right angle must not leave a point a hair outside its room.
        ((x * 1e6).round() / 1e6, (y * 1e6).round() / 1e6)
    }

    /// A point of the shape, in rooms from the editor's origin.
    fn in_rooms(&self, point: Point) -> Point {
        let ((x, y), room) = (self.turned(point, 1.0), self.projection.room_size());
        ((self.anchor.0 + x) / room.0, (self.anchor.1 + y) / room.1)
    }

    /// The editor's x and y of the room at its centre.
    pub(super) fn centre(&self) -> (i64, i64) {
        let (x, y) =
            self.in_rooms((self.low.0.midpoint(self.high.0), self.low.1.midpoint(self.high.1)));
        (x.floor() as i64, y.floor() as i64)
    }

    fn contains(&self, (x, y): Point) -> bool {
        let radius = ((self.high.0 - self.low.0) / 2.0, (self.high.1 - self.low.1) / 2.0);
        let from_centre = ((x - self.low.0 - radius.0).abs(), (y - self.low.1 - radius.1).abs());
        match &self.outline {
            Outline::None => false,
            Outline::Rectangle => {
                (self.low.0..self.high.0).contains(&x) && (self.low.1..self.high.1).contains(&y)
            }
            Outline::Ellipse => (from_centre.0 / radius.0).hypot(from_centre.1 / radius.1) <= 1.0,
            Outline::Capsule => {
                let round = radius.0.min(radius.1);
                (from_centre.0 - radius.0 + round)
                    .max(0.0)
                    .hypot((from_centre.1 - radius.1 + round).max(0.0))
                    <= round
            }
            Outline::Polygon(points) => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let crossed = edges.filter(|(a, b)| {
                    (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0)
                });
                crossed.count() % 2 == 1
            }
        }
    }

    /// The rooms whose centres it contains, or else the room at its own centre.
    pub(super) fn rooms(&self, frame: Frame) -> Vec<Pos> {
        let (&Self { low, high, anchor, .. }, room) = (self, self.projection.room_size());
        let corners = [(low.0, high.1), (high.0, low.1), high].map(|corner| self.in_rooms(corner));
        let (first, last) = bounding_box(self.in_rooms(low), &corners);
        let span = |from: f64, to: f64, start: i64, count: usize| {
            (from.floor() as i64).max(start)..=(to.floor() as i64).min(start + count as i64 - 1)
        };
        let mut rooms = Vec::new();
        for y in span(first.1, last.1, frame.top, frame.rows) {
            for x in span(first.0, last.0, frame.left, frame.cols) {
                let centre =
                    ((x as f64 + 0.5) * room.0 - anchor.0, (y as f64 + 0.5) * room.1 - anchor.1);
                rooms.extend(frame.pos(x, y).filter(|_| self.contains(self.turned(centre, -1.0))));
            }
        }
        if rooms.is_empty() {
            let (x, y) = self.centre();
            rooms.extend(frame.pos(x, y));
        }
        rooms
    }
}

fn bounding_box(first: Point, rest: &[Point]) -> (Point, Point) {
    rest.iter().fold((first, first), |(low, high), &(x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    })
}
