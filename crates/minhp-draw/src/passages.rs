//! Links and one-way rooms, as arrows.

use std::collections::BTreeSet;

use minhp::{Layout, Level, Link, Move, Pos, Step};

use crate::drawing::{Drawing, Point, Shape};
use crate::palette::{Color, PAPER};
use crate::patches::Patches;

/// More arrows than these would hide the level.
const MAX_LINKS: usize = 300;
/// Portals of one name can stand for far more links than there is time to look at.
const MAX_LINKS_LOOKED_AT: usize = 1_000_000;
/// More arrows than these between maps would hide the maps, so only their ends are marked.
const MAX_LINKS_ACROSS: usize = 16;
const MAX_ONE_WAY_ROOMS: usize = 20_000;
pub(crate) const LINK: Color = Color([110, 50, 170]);

#[derive(Default)]
pub(crate) struct Passages {
    /// The first so many links, between patches.
    pub(crate) links: Vec<(Pos, Pos)>,
    pub(crate) links_left_out: usize,
    /// The rooms that links to other maps leave, if those are too many to draw.
    pub(crate) stubs: Vec<Pos>,
    /// The rooms that not every allowed move leaves, with those that do.
    pub(crate) exits: Vec<(Pos, Vec<Move>)>,
    /// The rooms on either side of each.
    pub(crate) fences: Vec<(Pos, Pos)>,
}

impl Passages {
    /// A graph has none: its links are drawn as edges.
    pub(crate) fn find(level: &Level, patches: &Patches<'_>) -> Self {
        let mut passages = Self::default();
        if level.has_only_values() || matches!(level.layout(), Layout::Graph(_)) {
            return passages;
        }
        passages.add_links(level, patches);
        if !patches.is_reduced() {
            level.grid().rooms().for_each(|pos| passages.add_ways_out(level, pos));
        }
        passages
    }

    fn add_links(&mut self, level: &Level, patches: &Patches<'_>) {
        let links = || level.links().take(MAX_LINKS_LOOKED_AT);
        let is_across = |link: &Link| is_across(level, link.from, link.to);
        let has_stubs = links().filter(is_across).nth(MAX_LINKS_ACROSS).is_some();
        let (mut drawn, mut marked, mut stubbed) = (BTreeSet::new(), BTreeSet::new(), 0);
        for link in links() {
            if has_stubs && is_across(&link) {
                self.stubs.extend(marked.insert(patches.of(link.from)).then_some(link.from));
                stubbed += 1;
            } else if drawn.len() < MAX_LINKS
                && drawn.insert((patches.of(link.from), patches.of(link.to)))
            {
                self.links.push((link.from, link.to));
            }
        }
        self.links_left_out = level.links().len() - self.links.len() - stubbed;
    }

    fn add_ways_out(&mut self, level: &Level, pos: Pos) {
        let Some(room) = level.room(pos) else { return };
        for step in room.fences {
            if self.fences.len() < MAX_ONE_WAY_ROOMS
                && level.rules().tiling.corners(step).is_none()
                && let Some(to) = level.destination(pos, Step::Move(step))
                && pos < to
            {
                self.fences.push((pos, to));
            }
        }
        if let Some(mut exits) = room.exits
            && self.exits.len() < MAX_ONE_WAY_ROOMS
        {
            exits.retain(|step| level.moves().contains(step));
            self.exits.push((pos, exits));
        }
    }
}

/// Whether two rooms lie on different maps.
pub(crate) fn is_across(level: &Level, one: Pos, other: Pos) -> bool {
    let atlas = &level.notation().atlas;
    atlas.map_of(one) != atlas.map_of(other)
}

/// The end of a link that is not drawn.
pub(crate) fn stub(drawing: &mut Drawing, (x, y): Point, size: f32, color: Color) {
    drawing.polygon(vec![(x, y - size), (x + size, y), (x, y + size), (x - size, y)], color);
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
