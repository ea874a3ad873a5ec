//! A graph, drawn by its nodes' `x` and `y`.

use minhp::{Atlas, Level};

use crate::drawing::Point;

/// More edges than these would be a smear, and a large file.
const MAX_EDGES: usize = 40_000;

/// Each node's place within a box, and how much of the box that takes. There are none if the
/// graph has no `x` and `y`.
pub(crate) fn place(atlas: &Atlas, (width, height): Point) -> (Vec<Point>, Point) {
    let points = atlas.points();
    let bounds = |of: fn(&(f64, f64)) -> f64| {
        points
            .iter()
            .map(of)
            .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
    };
    let ((left, right), (bottom, top)) = (bounds(|point| point.0), bounds(|point| point.1));
    // A degree of longitude is shorter than one of latitude.
    let is_in_degrees = left >= -180.0
        && right <= 180.0
        && bottom >= -85.0
        && top <= 85.0
        && (right - left).max(top - bottom) < 1.0;
    let squeeze = if is_in_degrees { bottom.midpoint(top).to_radians().cos() } else { 1.0 };
    let zoom =
        (f64::from(width) / ((right - left) * squeeze)).min(f64::from(height) / (top - bottom));
    let zoom = if zoom.is_finite() { zoom } else { 0.0 };
    let placed: Vec<Point> = points
        .iter()
        .map(|(x, y)| (((x - left) * squeeze * zoom) as f32, ((top - y) * zoom) as f32))
        .collect();
    let size = placed
        .iter()
        .fold((0.0, 0.0), |size: Point, point| (size.0.max(point.0), size.1.max(point.1)));
    (placed, size)
}

/// The edges to draw, as the numbers of their nodes.
pub(crate) fn edges(level: &Level) -> impl Iterator<Item = (usize, usize)> {
    let stride = level.links().len().div_ceil(MAX_EDGES).max(1);
    level.links().step_by(stride).map(|link| (link.from.row, link.to.row))
}
