//! Links and one-way rooms, as arrows.

use std::collections::BTreeSet;

use minhp::{Move, Pos, Step};

use crate::drawing::{Drawing, Point, Shape};
use crate::palette::{Color, PAPER};
use crate::patches::Patches;
use crate::scene::Scene;

/// More arrows than these would hide the level.
const MAX_LINKS: usize = 300;
const MAX_ONE_WAY_ROOMS: usize = 20_000;
pub(crate) const LINK: Color = Color([110, 50, 170]);

pub(crate) struct Passages {
    /// The first so many links, between patches.
    pub(crate) links: Vec<(Pos, Pos)>,
    pub(crate) links_left_out: usize,
    /// The rooms that not every allowed move leaves, with those that do.
    pub(crate) exits: Vec<(Pos, Vec<Move>)>,
    /// The rooms on either side of each.
    pub(crate) fences: Vec<(Pos, Pos)>,
}

impl Passages {
    pub(crate) fn find(scene: &Scene, patches: &Patches) -> Self {
        let (level, mut drawn) = (&scene.level, BTreeSet::new());
        let links = level.links().take_while(|_| !scene.is_graph()).filter(|link| {
            drawn.len() < MAX_LINKS && drawn.insert((patches.of(link.from), patches.of(link.to)))
        });
        let links: Vec<_> = links.map(|link| (link.from, link.to)).collect();
        let is_allowed = |step: &Move| level.moves().contains(step);
        let rooms = || {
            scene.rooms().take_while(|_| {
                !level.has_only_values() && !patches.is_reduced() && !scene.is_graph()
            })
        };
        let fences = rooms().flat_map(|pos| {
            let steps = level.room(pos).map(|room| room.fences).unwrap_or_default().into_iter();
            let sides = steps.filter(|&step| level.rules().tiling.corners(step).is_none());
            sides.filter_map(move |step| {
                Some((pos, level.destination(pos, Step::Move(step)).filter(|&to| pos < to)?))
            })
        });
        let exits = rooms().filter_map(|pos| {
            Some((pos, level.room(pos)?.exits?.into_iter().filter(is_allowed).collect()))
        });
        Self {
            links_left_out: if scene.is_graph() { 0 } else { level.links().len() - links.len() },
            fences: fences.take(MAX_ONE_WAY_ROOMS).collect(),
            links,
            exits: exits.take(MAX_ONE_WAY_ROOMS).collect(),
        }
    }
}

/// A triangle whose tip is `size` from `at`, in the direction of `heading`.
pub(crate) fn arrowhead(
    drawing: &mut Drawing,
    (x, y): Point,
    heading: Point,
    size: f32,
    color: Color,
) {
    let length = heading.0.hypot(heading.1).max(f32::MIN_POSITIVE);
    let (dx, dy) = (heading.0 / length * size, heading.1 / length * size);
    drawing.polygon(
        vec![(x + dx, y + dy), (x - dx - dy, y - dy + dx), (x - dx + dy, y - dy - dx)],
        color,
    );
}

/// A dashed arrow. It bends to its left, clear of one that leads back.
pub(crate) fn link(drawing: &mut Drawing, from: Point, to: Point, width: f32, color: Color) {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let bend = (12.0 / dx.hypot(dy).max(1.0)).min(0.3);
    let along = |share: f32| {
        let aside = 4.0 * share * (1.0 - share) * bend;
        (from.0 + dx * share + dy * aside, from.1 + dy * share - dx * aside)
    };
    let points: Vec<Point> = (0..=12).map(|nth| along(nth as f32 / 12.0)).collect();
    drawing.line(points.clone(), PAPER, width + 1.6);
    drawing.shapes.push(Shape::Line { points, color, width, is_dashed: true });
    let tip = along(1.0 - (5.0 * width / dx.hypot(dy).max(1.0)).min(0.4));
    arrowhead(drawing, tip, (to.0 - tip.0, to.1 - tip.1), 1.5 * width + 2.5, color);
}
