//! Which rooms an object covers.

use minhp::Pos;

use super::tiled::model::{Loose, Object, Tile, Tileset};

pub(super) type Point = (f64, f64);

/// The editor's tiles that are rooms of the level.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) rows: usize,
    pub(super) cols: usize,
}

impl Frame {
    pub(super) fn pos(self, x: i64, y: i64) -> Option<Pos> {
        let within = |at: i64, start, count| {
            usize::try_from(at.checked_sub(start)?).ok().filter(|&at| at < count)
        };
        Some(Pos::new(within(y, self.top, self.rows)?, within(x, self.left, self.cols)?))
    }
}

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
    /// `offset` is that of its layers, on the screen. A tile object has a `tile`.
    pub(super) fn new(
        object: &Object,
        tile: Option<(&Tileset, &Tile)>,
        projection: Projection,
        offset: Point,
    ) -> Self {
        let number = |number: Option<Loose<f64>>| number.map_or(0.0, |number| number.0);
        let is_set = |switch: Option<Loose<u8>>| switch.is_some_and(|switch| switch.0 != 0);
        let size = (number(object.width), number(object.height));
        let points = object.polygon.iter().chain(&object.polyline).flatten();
        let points: Vec<Point> = points.map(|point| (point.x.0, point.y.0)).collect();
        let ((low, high), outline) = match (tile, points.split_first()) {
            (Some((tileset, tile)), _) => image(tileset, tile, size, projection),
            (_, Some((&first, rest))) => {
                let corners = bounding_box(first, rest);
                (
                    corners,
                    if object.polygon.is_some() { Outline::Polygon(points) } else { Outline::None },
                )
            }
            _ if is_set(object.point) => (Default::default(), Outline::None),
            _ if is_set(object.ellipse) => (bounding_box((0.0, 0.0), &[size]), Outline::Ellipse),
            _ if is_set(object.capsule) => (bounding_box((0.0, 0.0), &[size]), Outline::Capsule),
            _ => (bounding_box((0.0, 0.0), &[size]), Outline::Rectangle),
        };
        let (offset, turn) =
            (projection.on_map(offset), number(object.rotation).to_radians().sin_cos());
        Self {
            projection,
            anchor: (object.x.0 + offset.0, object.y.0 + offset.1),
            turn,
            low,
            high,
            outline,
        }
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

/// The box of a tile object of this size, from its anchor.
fn image(
    tileset: &Tileset,
    tile: &Tile,
    size: Point,
    projection: Projection,
) -> ((Point, Point), Outline) {
    let own = (
        tile.width.or(tile.imagewidth).unwrap_or(tileset.tilewidth).0,
        tile.height.or(tile.imageheight).unwrap_or(tileset.tileheight).0,
    );
    let alignment = match &*tileset.objectalignment {
        "" | "unspecified" if projection.is_isometric => "bottom",
        "" | "unspecified" => "bottomleft",
        other => other,
    };
    // Without a size it has its tile's. The tileset's offset stretches with it.
    let span = |size: f64, own: f64, offset: f64, first: &str, last: &str| {
        let (size, stretch) =
            if size == 0.0 { (own, 1.0) } else { (size, if own > 0.0 { size / own } else { 1.0 }) };
        let share = if alignment.contains(first) {
            0.0
        } else if alignment.contains(last) {
            1.0
        } else {
            0.5
        };
        let start = offset * stretch - size * share;
        (start.min(start + size), start.max(start + size))
    };
    let (left, right) = span(size.0, own.0, tileset.tileoffset.x.0, "left", "right");
    let (top, bottom) = span(size.1, own.1, tileset.tileoffset.y.0, "top", "bottom");
    if !projection.is_isometric {
        return (((left, top), (right, bottom)), Outline::Rectangle);
    }
    // The image stands upright, and only its foot is on the ground.
    let foot = projection
        .on_map((left.midpoint(right), bottom - (bottom - top).min(projection.tile.1) / 2.0));
    ((foot, foot), Outline::None)
}

fn bounding_box(first: Point, rest: &[Point]) -> (Point, Point) {
    rest.iter().fold((first, first), |(low, high), &(x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    })
}
