//! The edges of a graph as lines, in the colours of their nodes.

use minhp::Level;

use crate::drawing::{Drawing, Point};
use crate::network::Network;
use crate::palette::{BEYOND, Color, FAINT_INK, Palette};
use crate::patches::{Patch, Patches};

/// A graph with more nodes is a map of roads, on which they would only hide the lines.
const MOST_DOTS: usize = 150;
/// The same where not all edges are drawn.
const MOST_SPECKS: usize = 40_000;

fn dot(drawing: &mut Drawing, (x, y): Point, radius: f32, corners: u8, color: Color) {
    let angles =
        (0..corners).map(|nth| f32::from(nth) / f32::from(corners) * std::f32::consts::TAU);
    drawing.polygon(
        angles.map(|angle| (x + radius * angle.sin(), y + radius * angle.cos())).collect(),
        color,
    );
}

pub(crate) fn draw(
    level: &Level,
    network: &Network,
    patches: &Patches<'_>,
    palette: &Palette,
) -> Drawing {
    let (mut drawing, roads, count) =
        (Drawing::default(), network.roads(level), network.nodes.len());
    let width = (110.0 / (count as f32).sqrt()).clamp(1.0, 3.5);
    // An outline keeps the pale colours in sight.
    for road in roads.iter().filter(|_| width > 1.5) {
        drawing.line(road.line.clone(), BEYOND, width + 1.4);
    }
    for road in roads {
        let (one, other) = (patches.all[road.ends.0].amount(), patches.all[road.ends.1].amount());
        let patch =
            one.zip(other).map_or(Patch::Beyond, |(one, other)| Patch::Amount(one.midpoint(other)));
        drawing.line(road.line, palette.color(patch), width);
    }
    let stride = if Network::is_thinned(level) { count.div_ceil(MOST_SPECKS) } else { 0 };
    for (nth, &centre) in network.nodes.iter().enumerate() {
        let color = palette.color(patches.all[nth]);
        if count <= MOST_DOTS {
            dot(&mut drawing, centre, 7.0, 20, FAINT_INK);
            dot(&mut drawing, centre, 6.0, 20, color);
        } else if stride > 0 && nth % stride == 0 || stride == 0 && patches.all[nth] == Patch::Wall
        {
            dot(&mut drawing, centre, width + 0.5, 4, color);
        }
    }
    drawing
}
