//! From coordinates to the rooms of a level, and back.

use std::cell::OnceCell;

use minhp::{Level, Pos};

use super::system::{Globe, System, longitude_near};
use super::{Point, Position, may_be_degrees};
use crate::error::{Fault, fault};
use crate::remedy::{advice, option};

/// A place means no node that is more metres away.
const REACH: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) enum Rooms<'a> {
    /// The rows and columns of a raster.
    Cells(usize, usize),
    /// The x and y of each node; at least one.
    Nodes(&'a [Point]),
}

impl<'a> Rooms<'a> {
    pub(crate) fn of(level: &'a Level) -> Self {
        match level.notation().atlas.points() {
            [] => Self::Cells(level.grid().rows(), level.grid().cols()),
            points => Self::Nodes(points),
        }
    }
}

/// A level in its place.
pub(crate) struct Site<'a> {
    pub(super) position: &'a Position,
    pub(super) rooms: Rooms<'a>,
    globe: Result<Globe, Fault>,
    /// The numbers of the nodes, from south to north.
    by_y: OnceCell<Vec<u32>>,
}

fn globe_of(position: &Position, rooms: Rooms<'_>) -> Result<Globe, Fault> {
    let (system, unknown) = match rooms {
        Rooms::Cells(rows, cols) => (
            position.system_of_cells(rows, cols)?,
            fault("it names no coordinate system", "give it one, as with a `.prj` beside it"),
        ),
        Rooms::Nodes(points) => {
            let are_degrees = points.iter().all(may_be_degrees);
            let help = advice![
                "check that x is the longitude, put a `.prj` beside the table of nodes, or pick other columns with ",
                option("column").set("x=NAME")
            ];
            (
                position.system()?.or_else(|| are_degrees.then(System::wgs_84)),
                fault("the x and y of its nodes are no degrees, and it has no `crs`", help),
            )
        }
    };
    system.and_then(|system| system.globe).ok_or(unknown)
}

impl<'a> Site<'a> {
    pub(crate) fn new(position: &'a Position, rooms: Rooms<'a>) -> Self {
        Self { position, rooms, globe: globe_of(position, rooms), by_y: OnceCell::new() }
    }

    pub(crate) fn globe(&self) -> Result<&Globe, Fault> {
        self.globe
            .as_ref()
            .map_err(|fault| fault.clone().within("where the level lies on the globe is not known"))
    }

    /// A warning if its latitudes and longitudes may be wrong.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        let is_a_guess = matches!(self.rooms, Rooms::Nodes(_)) && self.position.prj().is_none();
        let guess = "its x and y are taken for degrees; if they are, call them `lon` and `lat`";
        self.globe.as_ref().ok()?.doubt().or(is_a_guess.then_some(guess))
    }

    /// The x and y of a room.
    pub(crate) fn point_of_room(&self, pos: Pos) -> Point {
        match self.rooms {
            Rooms::Cells(..) => self.position.point_at(pos.row as f64 + 0.5, pos.col as f64 + 0.5),
            Rooms::Nodes(points) => points[pos.row],
        }
    }

    pub(crate) fn middle(&self) -> Point {
        match self.rooms {
            Rooms::Cells(rows, cols) => {
                self.position.point_at(rows as f64 / 2.0, cols as f64 / 2.0)
            }
            Rooms::Nodes(points) => points[points.len() / 2],
        }
    }

    /// The x and y of a longitude and latitude. `None` if the level's system does not reach there.
    pub(crate) fn point_of(&self, degrees: Point) -> Option<Point> {
        let globe = self.globe.as_ref().ok()?;
        let (x, y) = globe.point_of(degrees)?;
        Some((if globe.is_in_degrees() { longitude_near(x, self.middle().0) } else { x }, y))
    }

    /// The longitude and latitude of an x and y, to a centimetre.
    pub(crate) fn degrees_of(&self, point: Point) -> Result<[f64; 2], Fault> {
        let off = || {
            fault(
                format!("{},{} lies off the globe", point.0, point.1),
                "check its coordinate system",
            )
        };
        let degrees: [f64; 2] = self.globe()?.degrees_of(point).ok_or_else(off)?.into();
        Ok(degrees.map(|angle| (angle * 1e7).round() / 1e7))
    }

    /// The metres in a unit of x and in one of y near a point; `None` if the level names no system.
    pub(crate) fn metres_at(&self, point: Point) -> Option<(f64, f64)> {
        self.position.prj()?;
        self.globe.as_ref().ok()?.metres_at(point)
    }

    /// The nodes whose y is at least `low` and below `high`.
    pub(super) fn nodes_between(&self, points: &[Point], low: f64, high: f64) -> &[u32] {
        let y = |node: &u32| points[*node as usize].1;
        let order = self.by_y.get_or_init(|| {
            let mut order = Vec::from_iter(0..points.len() as u32);
            order.sort_unstable_by(|one, other| y(one).total_cmp(&y(other)));
            order
        });
        let [first, end] = [low, high].map(|bound| order.partition_point(|node| y(node) < bound));
        &order[first..end.max(first)]
    }

    /// The cell at a point, or the nearest node with the metres to it. `is_one_of_many` makes
    /// later calls quicker. The error says why there is none.
    fn room_by_scale(
        &self,
        point: Point,
        scale: (f64, f64),
        is_one_of_many: bool,
    ) -> Result<(Pos, Option<f64>), String> {
        let points = match self.rooms {
            Rooms::Nodes(points) => points,
            Rooms::Cells(rows, cols) => {
                let (row, col) = self.position.row_and_col(point);
                let within = |at: f64, count: usize| {
                    (0.0..=count as f64).contains(&at).then(|| (at as usize).min(count - 1))
                };
                let (row, col) =
                    within(row, rows).zip(within(col, cols)).ok_or("lies off the raster")?;
                return Ok((Pos::new(row, col), None));
            }
        };
        let apart = |node: u32| {
            let (x, y) = points[node as usize];
            (((x - point.0) * scale.0).powi(2) + ((y - point.1) * scale.1).powi(2), node)
        };
        let order = |one: &(f64, u32), other: &(f64, u32)| {
            one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
        };
        let nearest = if is_one_of_many {
            let nodes =
                self.nodes_between(points, point.1 - REACH / scale.1, point.1 + REACH / scale.1);
            nodes.iter().copied().map(apart).min_by(order)
        } else {
            (0..points.len() as u32).map(apart).min_by(order)
        };
        match nearest {
            Some((square, node)) if square <= REACH * REACH => {
                Ok((Pos::new(node as usize, 0), Some(square.sqrt())))
            }
            _ => Err("is over 1 km from every node".to_owned()),
        }
    }

    /// The room at an x and y. Without a system, a unit of those counts as a metre.
    pub(crate) fn room_at(&self, point: Point) -> Result<(Pos, Option<f64>), String> {
        if self.metres_at(self.middle()).is_none() {
            return self.room_by_scale(point, (1.0, 1.0), false).map(|(pos, _)| (pos, None));
        }
        self.room_by_scale(point, self.metres_at(point).ok_or("lies off the globe")?, false)
    }

    /// The same for a longitude and latitude.
    pub(crate) fn room_at_degrees(
        &self,
        degrees: Point,
        is_one_of_many: bool,
    ) -> Result<(Pos, Option<f64>), String> {
        let far = || "lies far from the level".to_owned();
        let point = self.point_of(degrees).ok_or_else(far)?;
        let scale = match (self.rooms, &self.globe) {
            (Rooms::Nodes(_), Ok(globe)) => globe.metres_at(point).ok_or_else(far)?,
            _ => (1.0, 1.0),
        };
        self.room_by_scale(point, scale, is_one_of_many)
    }
}
