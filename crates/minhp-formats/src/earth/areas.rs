//! The rooms that lie in polygons. A cell counts by its centre.

use super::Point;
use super::site::{Rooms, Site};
use super::system::longitude_near;
use crate::error::{Fault, fault};
use crate::source::reserve;

/// A side is straight in degrees, and so bent in a projection. It is cut into pieces of this size.
const PIECE: f64 = 0.02;
const MOST_PIECES: f64 = 64.0;

type Side = [Point; 2];

/// Lays polygons of longitudes and latitudes on a level.
pub(crate) struct Stencil<'a> {
    site: &'a Site<'a>,
    /// The corners of a box of degrees around the level: south west, and north east.
    around: [Point; 2],
    /// For each room, whether it lies in one of them.
    pub(crate) marks: Vec<bool>,
}

/// The x at which a side meets a y.
fn crossing([from, to]: Side, y: f64) -> f64 {
    from.0 + (to.0 - from.0) * (y - from.1) / (to.1 - from.1)
}

/// The least and the greatest y of a side.
fn span([from, to]: Side) -> (f64, f64) {
    (from.1.min(to.1), from.1.max(to.1))
}

fn sides_of(ring: &[Point]) -> impl Iterator<Item = Side> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The part of a ring where `depth` is not negative.
fn cut(ring: &[Point], depth: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut part = Vec::new();
    for [from, to] in sides_of(ring) {
        let (here, there) = (depth(from), depth(to));
        part.extend((here >= 0.0).then_some(from));
        if (here >= 0.0) != (there >= 0.0) {
            let share = here / (here - there);
            part.push((from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1)));
        }
    }
    part
}

/// The least and the greatest x and y.
fn corners_of(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([(f64::MAX, f64::MAX), (f64::MIN, f64::MIN)], |[low, high], (x, y)| {
        [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))]
    })
}

impl Site<'_> {
    /// A box of degrees that holds every room, with some to spare.
    fn box_around(&self) -> Result<[Point; 2], Fault> {
        let middle = self.degrees_of(self.middle())?[0];
        let (points, [low, high]) = match self.rooms {
            Rooms::Nodes(points) => (true, corners_of(points.iter().copied())),
            Rooms::Cells(rows, cols) => (false, [(0.0, 0.0), (rows as f64, cols as f64)]),
        };
        let lattice = (0..17 * 17).filter_map(|nth| {
            let (one, other) = (f64::from(nth / 17) / 16.0, f64::from(nth % 17) / 16.0);
            let at = (low.0 + one * (high.0 - low.0), low.1 + other * (high.1 - low.1));
            let [x, y] = self
                .degrees_of(if points { at } else { self.position.point_at(at.0, at.1) })
                .ok()?;
            Some((longitude_near(x, middle), y))
        });
        let [low, high] = corners_of(lattice);
        let spare = (0.1 * (high.0 - low.0) + 0.001, 0.1 * (high.1 - low.1) + 0.001);
        let (west, east) =
            ((low.0 - spare.0).max(middle - 180.0), (high.0 + spare.0).min(middle + 180.0));
        Ok([(west, (low.1 - spare.1).max(-90.0)), (east, (high.1 + spare.1).min(90.0))])
    }
}

impl<'a> Stencil<'a> {
    pub(crate) fn new(site: &'a Site<'a>, rooms: usize) -> Result<Self, Fault> {
        Ok(Self { site, around: site.box_around()?, marks: vec![false; rooms] })
    }

    /// The sides, in x and y, of what lies near the level of some rings that are moved east by `shift`.
    fn sides(&self, rings: &[Vec<Point>], shift: f64) -> Result<Vec<Side>, Fault> {
        let ([(west, south), (east, north)], mut sides) = (self.around, Vec::new());
        let beyond = || fault("it reaches beyond the level's projection", "cut it to the level");
        for ring in rings {
            let ring = Vec::from_iter(ring.iter().map(|&(x, y)| (x + shift, y)));
            let ring = cut(&cut(&ring, |(x, _)| x - west), |(x, _)| east - x);
            let mut corners = Vec::new();
            for [from, to] in sides_of(&cut(&cut(&ring, |(_, y)| y - south), |(_, y)| north - y)) {
                let (dx, dy) = (to.0 - from.0, to.1 - from.1);
                let pieces = (dx.hypot(dy) / PIECE).ceil().clamp(1.0, MOST_PIECES);
                reserve(&mut corners, pieces as usize)?;
                for share in (0..pieces as usize).map(|piece| piece as f64 / pieces) {
                    let degrees = (from.0 + share * dx, from.1 + share * dy);
                    corners.push(self.site.point_of(degrees).ok_or_else(beyond)?);
                }
            }
            reserve(&mut sides, corners.len())?;
            sides.extend(sides_of(&corners));
        }
        Ok(sides)
    }

    /// Marks the rooms in a polygon, whose first ring is its outline and whose others are holes.
    /// Returns whether it is a strip so narrow that it may pass between cells.
    pub(crate) fn lay(&mut self, rings: &[Vec<Point>]) -> Result<bool, Fault> {
        let mut is_narrow = false;
        for shift in [0.0, -360.0, 360.0] {
            let mut sides = self.sides(rings, shift)?;
            match self.site.rooms {
                Rooms::Cells(rows, cols) => {
                    for point in sides.as_flattened_mut() {
                        (point.1, point.0) = self.site.position.row_and_col(*point);
                    }
                    let marked = self.mark_cells(&sides, rows, cols)?;
                    is_narrow |= marked + 1.0 < length_within(&sides, rows, cols) / 3.0;
                }
                Rooms::Nodes(points) => self.mark_nodes(&sides, points)?,
            }
        }
        Ok(is_narrow)
    }

    /// `sides` are in columns and rows. Returns how many cells lie within them.
    fn mark_cells(&mut self, sides: &[Side], rows: usize, cols: usize) -> Result<f64, Fault> {
        // The first of so many cells whose centre is not before a place.
        let first = |at: f64, count: usize| ((at - 0.5).ceil() as usize).min(count);
        let (mut crossings, mut count) = (Vec::new(), 0);
        for &side in sides {
            let met = first(span(side).0, rows)..first(span(side).1, rows);
            reserve(&mut crossings, met.len())?;
            crossings
                .extend(met.map(|row| row * cols + first(crossing(side, row as f64 + 0.5), cols)));
        }
        crossings.sort_unstable();
        for &[first, end] in crossings.as_chunks().0 {
            self.marks[first..end].fill(true);
            count += end - first;
        }
        Ok(count as f64)
    }

    /// A node is inside if an odd number of sides lie east of it.
    fn mark_nodes(&mut self, sides: &[Side], points: &[Point]) -> Result<(), Fault> {
        let west = sides.iter().map(|side| side[0].0).fold(f64::MAX, f64::min);
        let mut met = Vec::new();
        for &side in sides {
            let nodes = self.site.nodes_between(points, span(side).0, span(side).1);
            let is_west = |&&node: &&u32| {
                let (x, y) = points[node as usize];
                (west..crossing(side, y)).contains(&x)
            };
            reserve(&mut met, nodes.len())?;
            met.extend(nodes.iter().filter(is_west));
        }
        met.sort_unstable();
        for times in met.chunk_by(u32::eq).filter(|times| times.len() % 2 == 1) {
            self.marks[times[0] as usize] = true;
        }
        Ok(())
    }
}

/// How many cells long the sides are that have their middle on a raster.
fn length_within(sides: &[Side], rows: usize, cols: usize) -> f64 {
    let is_within = |[from, to]: &&Side| {
        (0.0..cols as f64).contains(&from.0.midpoint(to.0))
            && (0.0..rows as f64).contains(&from.1.midpoint(to.1))
    };
    sides.iter().filter(is_within).map(|[from, to]| (to.0 - from.0).hypot(to.1 - from.1)).sum()
}
