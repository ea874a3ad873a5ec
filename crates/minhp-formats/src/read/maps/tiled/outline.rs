//! The shapes of Tiled's objects.

use minhp::Tiling;

use super::model::{Loose, Object, Tile, Tileset};
use crate::read::maps::projection::{Point, Projection};
use crate::read::maps::shape::{Outline, Shape, bounding_box};

/// `offset` is that of its layers, on the screen. A tile object has a `tile`.
pub(super) fn shape(
    object: &Object,
    tile: Option<(&Tileset, &Tile)>,
    projection: Projection,
    offset: Point,
) -> Shape {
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
                if object.polygon.is_some() {
                    Outline::Polygon(points)
                } else {
                    Outline::Line(points)
                },
            )
        }
        _ if is_set(object.point) => (Default::default(), Outline::None),
        _ if is_set(object.ellipse) => (bounding_box((0.0, 0.0), &[size]), Outline::Ellipse),
        _ if is_set(object.capsule) => (bounding_box((0.0, 0.0), &[size]), Outline::Capsule),
        _ => (bounding_box((0.0, 0.0), &[size]), Outline::Rectangle),
    };
    let (offset, turn) =
        (projection.on_map(offset), number(object.rotation).to_radians().sin_cos());
    Shape {
        projection,
        anchor: (object.x.0 + offset.0, object.y.0 + offset.1),
        turn,
        low,
        high,
        outline,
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
    if !projection.is_isometric && projection.tiling == Tiling::Squares {
        return (((left, top), (right, bottom)), Outline::Rectangle);
    }
    // The image stands upright, and only its foot is on the ground.
    let foot = projection
        .on_map((left.midpoint(right), bottom - (bottom - top).min(projection.tile.1) / 2.0));
    ((foot, foot), Outline::None)
}
