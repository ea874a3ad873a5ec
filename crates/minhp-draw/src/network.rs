//! A graph, drawn by its nodes' `x` and `y`.

use std::collections::HashSet;

use minhp::{Level, Walk};

use crate::drawing::Point;

/// More edges than these would be a smear, and a large file.
const MAX_ROADS: usize = 40_000;

/// An edge as it is drawn, for both its ways.
pub(crate) struct Road {
    /// The numbers of its nodes.
    pub(crate) ends: (usize, usize),
    pub(crate) line: Vec<Point>,
}

/// A graph that is fitted into a box.
pub(crate) struct Network {
    /// The x and y at the top left, and the size of a unit of each in the box.
    corner: (f64, f64),
    zoom: (f64, f64),
    /// Empty if they have no `x` and `y`.
    pub(crate) nodes: Vec<Point>,
    /// How much of the box it takes.
    pub(crate) size: Point,
    /// The metres in a unit of the box, if that is known.
    pub(crate) metres: Option<f64>,
}

impl Network {
    pub(crate) fn new(level: &Level, (width, height): Point) -> Self {
        let (points, data) = (level.notation().atlas.points(), level.edge_data());
        let bounds = |of: fn(&(f64, f64)) -> f64| {
            let all = points.iter().chain(data.shapes.iter().flatten()).map(of);
            all.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
        };
        let ((left, right), (bottom, top)) = (bounds(|point| point.0), bounds(|point| point.1));
        // A degree of longitude is shorter than one of latitude.
        let squeeze = data.metres.map_or(1.0, |(across, up)| across / up);
        let zoom =
            (f64::from(width) / ((right - left) * squeeze)).min(f64::from(height) / (top - bottom));
        let zoom = if zoom.is_finite() && zoom > 0.0 { zoom } else { 0.0 };
        let metres = data.metres.filter(|_| zoom > 0.0).map(|(_, up)| up / zoom);
        let mut network = Self {
            corner: (left, top),
            zoom: (zoom * squeeze, zoom),
            nodes: Vec::new(),
            size: (0.0, 0.0),
            metres,
        };
        if !points.is_empty() {
            (network.nodes, network.size) = (network.line(points), network.place((right, bottom)));
        }
        network
    }

    fn place(&self, (x, y): (f64, f64)) -> Point {
        (((x - self.corner.0) * self.zoom.0) as f32, ((self.corner.1 - y) * self.zoom.1) as f32)
    }

    fn line(&self, points: &[(f64, f64)]) -> Vec<Point> {
        points.iter().map(|&point| self.place(point)).collect()
    }

    /// Whether there are too many edges for all to be drawn.
    pub(crate) fn is_thinned(level: &Level) -> bool {
        level.single_links().count() > 2 * MAX_ROADS
    }

    pub(crate) fn roads(&self, level: &Level) -> Vec<Road> {
        let (mut roads, mut drawn) = (Vec::new(), HashSet::new());
        let stride = level.links().len().div_ceil(2 * MAX_ROADS).max(1);
        let singles = level.single_links().count();
        for (nth, link) in
            level.links().enumerate().step_by(stride).filter(|_| !self.nodes.is_empty())
        {
            let line =
                self.line(&level.line_of_link(link.from, link.to, (nth < singles).then_some(nth)));
            let ends = (link.from.row, link.to.row);
            // The way back has the same points, in the other order.
            let sum = line.iter().map(|(x, y)| (x + y) as i64).sum::<i64>();
            if drawn.insert((ends.0.min(ends.1), ends.0.max(ends.1), sum)) {
                roads.push(Road { ends, line });
            }
        }
        roads
    }

    /// The line of a walk.
    pub(crate) fn trail(&self, level: &Level, walk: &Walk) -> Vec<Point> {
        const MOST_VISITS: usize = 100_000;
        let visits = &walk.outline()[..walk.outline().len().min(MOST_VISITS)];
        let mut trail = self.line(&level.lines_along(visits).concat());
        trail.dedup();
        trail
    }
}
