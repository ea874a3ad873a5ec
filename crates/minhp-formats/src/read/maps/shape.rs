//! Which rooms an object covers, and which moves cross it.

use std::collections::HashSet;
use std::f64::consts::TAU;

use minhp::{Move, Moves, Pos};

use super::projection::{Frame, Point, Projection};

pub(super) enum Outline {
    /// A point, or an image that stands on a map that is seen from the side.
    None,
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<Point>),
    Line(Vec<Point>),
}

pub(super) struct Shape {
    pub(super) projection: Projection,
    /// What it turns about, in the map's pixels.
    pub(super) anchor: Point,
    /// The sine and cosine of its turn.
    pub(super) turn: (f64, f64),
    /// The corners of its box before turning, from the anchor.
    pub(super) low: Point,
    pub(super) high: Point,
    pub(super) outline: Outline,
}

/// Whether two stretches of line cross.
fn cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    let is_left = |from: Point, to: Point, of: Point| {
        (to.0 - from.0) * (of.1 - from.1) > (to.1 - from.1) * (of.0 - from.0)
    };
    is_left(a, b, c) != is_left(a, b, d) && is_left(c, d, a) != is_left(c, d, b)
}

impl Shape {
    pub(super) fn rectangle(projection: Projection, anchor: Point, size: Point) -> Self {
        let (low, high) = bounding_box((0.0, 0.0), &[size]);
        Self { projection, anchor, turn: (0.0, 1.0), low, high, outline: Outline::Rectangle }
    }

    /// Turns clockwise on the screen, or back if `direction` is -1.
    fn turned(&self, point: Point, direction: f64) -> Point {
        let ((x, y), (sin, cos)) = (self.projection.on_screen(point), self.turn);
        let (x, y) =
            self.projection.on_map((x * cos - y * sin * direction, x * sin * direction + y * cos));
        // A right angle must not leave a point a hair outside its room.
        ((x * 1e6).round() / 1e6, (y * 1e6).round() / 1e6)
    }

    /// A point of the shape, in the map's pixels.
    fn placed(&self, point: Point) -> Point {
        let (x, y) = self.turned(point, 1.0);
        (self.anchor.0 + x, self.anchor.1 + y)
    }

    /// Its centre, in the map's pixels.
    fn middle(&self) -> Point {
        self.placed((self.low.0.midpoint(self.high.0), self.low.1.midpoint(self.high.1)))
    }

    /// The editor's x and y of the room at its centre.
    pub(super) fn centre(&self) -> (i64, i64) {
        self.projection.room_at(self.middle())
    }

    /// The room that its centre touches, if that lies on the bottom or right edge of the map.
    pub(super) fn room_on_the_edge(&self, frame: Frame) -> Option<Pos> {
        const HAIR: f64 = 1e-3;
        let (x, y) = self.middle();
        [(x, y - HAIR), (x - HAIR, y), (x - HAIR, y - HAIR)].into_iter().find_map(|point| {
            let (col, row) = self.projection.room_at(point);
            frame.pos(col, row)
        })
    }

    fn contains(&self, (x, y): Point) -> bool {
        let radius = ((self.high.0 - self.low.0) / 2.0, (self.high.1 - self.low.1) / 2.0);
        let from_centre = ((x - self.low.0 - radius.0).abs(), (y - self.low.1 - radius.1).abs());
        match &self.outline {
            Outline::None | Outline::Line(_) => false,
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

    /// The rooms whose centres it contains, in reading order.
    pub(super) fn rooms(&self, frame: Frame) -> Vec<Pos> {
        let Self { low, high, anchor, projection, .. } = *self;
        let corners = [(low.0, high.1), (high.0, low.1), high].map(|corner| self.placed(corner));
        let (first, last) = bounding_box(self.placed(low), &corners);
        let is_covered = |&room: &(i64, i64)| {
            let (x, y) = projection.centre(room);
            self.contains(self.turned((x - anchor.0, y - anchor.1), -1.0))
        };
        let rooms = frame.around(projection.room_at(first), projection.room_at(last));
        rooms.filter(is_covered).filter_map(|(x, y)| frame.pos(x, y)).collect()
    }

    /// Its outline as a line through points, in the map's pixels.
    fn border(&self) -> Vec<Point> {
        const CORNERS: u8 = 64;
        let Self { low, high, .. } = *self;
        let radius = ((high.0 - low.0) / 2.0, (high.1 - low.1) / 2.0);
        let rounded = |round: Point| {
            let corner = |nth: u8| {
                let (sin, cos) = (TAU * (f64::from(nth) + 0.5) / f64::from(CORNERS)).sin_cos();
                (
                    low.0 + radius.0 + (radius.0 - round.0).copysign(cos) + round.0 * cos,
                    low.1 + radius.1 + (radius.1 - round.1).copysign(sin) + round.1 * sin,
                )
            };
            (0..=CORNERS).map(|nth| corner(nth % CORNERS)).collect()
        };
        let points = match &self.outline {
            Outline::None => Vec::new(),
            Outline::Rectangle => vec![low, (high.0, low.1), high, (low.0, high.1), low],
            Outline::Ellipse => rounded(radius),
            Outline::Capsule => rounded((radius.0.min(radius.1), radius.0.min(radius.1))),
            Outline::Polygon(points) => points.iter().chain(points.first()).copied().collect(),
            Outline::Line(points) => points.clone(),
        };
        points.into_iter().map(|point| self.placed(point)).collect()
    }

    /// The rooms from which a move may cross a stretch of line, which may be far longer than the map.
    fn rooms_along(&self, frame: Frame, (from, to): (Point, Point)) -> HashSet<(i64, i64)> {
        let (mut rooms, mut parts) = (HashSet::new(), vec![(from, to)]);
        while let Some((from, to)) = parts.pop() {
            let (low, high) = bounding_box(from, &[to]);
            let (low, high) = (self.projection.room_at(low), self.projection.room_at(high));
            let mut near = frame.around((low.0 - 1, low.1 - 1), (high.0 + 1, high.1 + 1));
            let misses = |low: i64, high: i64, start: i64, count: usize| {
                high < start - 2 || low > start + count as i64 + 1
            };
            if misses(low.0, high.0, frame.left, frame.cols)
                || misses(low.1, high.1, frame.top, frame.rows)
            {
                continue;
            } else if (high.0 - low.0).min(high.1 - low.1) <= 2 {
                rooms.extend(&mut near);
            } else {
                let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
                parts.extend([(from, middle), (middle, to)]);
            }
        }
        rooms
    }

    /// The moves whose line from centre to centre crosses it, but for those that the rooms it
    /// `covers` block anyway. Those are open again under a bridge.
    pub(super) fn crossings(&self, frame: Frame, covers: &[Pos]) -> Vec<(Pos, Move)> {
        let (tiling, mut found) = (self.projection.tiling, Vec::new());
        let beside = |(x, y), step| tiling.beside((y, x), step).map(|(y, x)| (x, y));
        let is_covered =
            |(x, y)| frame.pos(x, y).is_some_and(|pos| covers.binary_search(&pos).is_ok());
        for edge in self.border().windows(2).map(|pair| (pair[0], pair[1])) {
            for from in self.rooms_along(frame, edge) {
                let Some(pos) = frame.pos(from.0, from.1) else { continue };
                for &step in tiling.moves(Moves::Eight) {
                    let Some(to) = beside(from, step) else { continue };
                    let corners = tiling.corners(step);
                    let sides = corners.into_iter().flatten().filter_map(|side| beside(from, side));
                    if sides.chain([from, to]).any(is_covered) {
                        continue;
                    }
                    // A hair aside, so that nothing slips between two fences that meet on the line.
                    let crosses = |hair| cross(self.line(from, to, hair), edge);
                    if crosses(1e-3) || corners.is_some() && crosses(-1e-3) {
                        found.push((pos, step));
                    }
                }
            }
        }
        found
    }

    /// From the centre of a room to that of another, and some pixels aside.
    fn line(&self, from: (i64, i64), to: (i64, i64), aside: f64) -> (Point, Point) {
        let shifted = |(x, y): Point| (x + aside, y + 1.7 * aside);
        (shifted(self.projection.centre(from)), shifted(self.projection.centre(to)))
    }
}

pub(super) fn bounding_box(first: Point, rest: &[Point]) -> (Point, Point) {
    rest.iter().fold((first, first), |(low, high), &(x, y)| {
        ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
    })
}
