//! The rooms, the route and the marks, as a drawing.

use std::collections::HashSet;

use minhp::{KeyUse, Pos, Step, Tiling};

use crate::drawing::{Align, Drawing, Point, Shape, text_width};
use crate::figure::shorten;
use crate::geometry::{BORDER, Geometry, Placing};
use crate::marks::{Mark, Marks};
use crate::palette::{Color, HURT, INK, PAPER, Palette, ROUTE};
use crate::passages::{LINK, Passages, arrowhead, is_across, link, stub};
use crate::patches::{Patch, Patches};
use crate::scene::plain_text;
use crate::{Scene, roads, scale_bar};

const SMALLEST_TEXT: f32 = 8.0;
const MOST_BADGES: usize = 200;
const MAX_SHAPES: usize = 40_000;

pub(crate) struct Map<'a> {
    scene: &'a Scene,
    pub(crate) patches: Patches<'a>,
    pub(crate) palette: Palette,
    pub(crate) marks: Marks,
    pub(crate) passages: Passages,
    geometry: Geometry,
    /// `None` if numbers do not fit the rooms.
    text_size: Option<f32>,
}

/// The size at which every number fits a room of this side, if it can still be read.
fn text_size(scene: &Scene, side: f32) -> Option<f32> {
    if side < 24.0 {
        return None;
    }
    let numbers = scene.rooms().flat_map(|pos| [scene.value(pos), scene.need(pos)]).flatten();
    let longest = numbers.map(|number| scene.number(number).len()).max().unwrap_or(1);
    let largest = side * if side < 60.0 { 0.34 } else { 0.22 };
    let size = (side * 0.86 / text_width(&"0".repeat(longest), 1.0)).min(largest);
    (size >= SMALLEST_TEXT).then_some(size)
}

fn heading(from: Point, to: Point) -> Point {
    (to.0 - from.0, to.1 - from.1)
}

fn middle(from: Point, to: Point) -> Point {
    (from.0.midpoint(to.0), from.1.midpoint(to.1))
}

impl<'a> Map<'a> {
    pub(crate) fn new(scene: &'a Scene, (width, height): Point) -> Self {
        let patches = Patches::new(scene, height as usize, width as usize);
        let geometry = Geometry::new(&scene.level, &patches, (width, height));
        let text_size = if patches.is_reduced() { None } else { text_size(scene, geometry.side()) };
        let palette = Palette::new(scene.color_by, &patches, text_size.is_some());
        let (marks, passages) =
            (Marks::find(scene, &patches), Passages::find(&scene.level, &patches));
        Self { scene, marks, passages, patches, palette, geometry, text_size }
    }

    pub(crate) fn size(&self) -> Point {
        let (width, height) = self.geometry.extent;
        (width + 2.0 * BORDER, height + 2.0 * BORDER)
    }

    /// False for a graph without `x` and `y`.
    pub(crate) fn is_drawn(&self) -> bool {
        !matches!(&self.geometry.placing, Placing::Nodes(network) if network.nodes.is_empty())
    }

    pub(crate) fn has_numbers(&self) -> bool {
        self.text_size.is_some()
    }

    fn centre(&self, pos: Pos) -> Point {
        self.geometry.centre(self.patches.of(pos))
    }

    /// `None` unless it is known how long its pixels are.
    pub(crate) fn scale_bar(&self) -> Option<Drawing> {
        let level = &self.scene.level;
        let (pixel, unit) = match &self.geometry.placing {
            Placing::Nodes(network) => (network.metres?, Some("m")),
            Placing::Tiles(_) => {
                let patch = level.terrain()?.spacing().1 * self.patches.span.1 as f64;
                (patch / f64::from(self.geometry.patch.0), level.notation().length_unit.as_deref())
            }
        };
        Some(scale_bar::draw(self.geometry.extent.0, pixel, unit))
    }

    /// The coloured rooms.
    pub(crate) fn floor(&self) -> Drawing {
        let (mut drawing, geometry, patches) =
            (Drawing::new(self.size()), &self.geometry, &self.patches);
        let (count, corners) = (patches.all.len(), geometry.corners());
        if let Placing::Nodes(network) = &geometry.placing {
            drawing.place(
                (BORDER, BORDER),
                roads::draw(&self.scene.level, network, patches, &self.palette),
            );
            return drawing;
        } else if geometry.side() < 14.0 && corners.is_none() {
            drawing.shapes.push(Shape::Pixels {
                at: (BORDER, BORDER),
                size: geometry.extent,
                cols: patches.cols,
                colors: (0..count).map(|nth| self.palette.color_of(patches, nth)).collect(),
            });
            return drawing;
        }
        for nth in (0..count).step_by(count.div_ceil(MAX_SHAPES)) {
            if patches.all[nth] != Patch::Outside {
                self.draw_patch(&mut drawing, nth, corners.as_deref());
            }
        }
        drawing
    }

    fn draw_patch(&self, drawing: &mut Drawing, nth: usize, corners: Option<&[Point]>) {
        let (patch, color) = (self.patches.all[nth], self.palette.color_of(&self.patches, nth));
        let (x, y) = self.geometry.centre((nth / self.patches.cols, nth % self.patches.cols));
        let (width, height) = self.geometry.patch;
        if let Some(corners) = corners {
            drawing.polygon(
                corners.iter().map(|corner| (x + corner.0, y + corner.1)).collect(),
                color,
            );
        } else {
            let gap = if patch == Patch::Wall { 0.0 } else { (width / 50.0).ceil() };
            drawing.rect((x - width / 2.0, y - height / 2.0), (width - gap, height - gap), color);
        }
        if patch == Patch::Beyond && width >= 14.0 {
            let (dx, dy) = (width * 0.3, height * 0.3);
            drawing.line(vec![(x - dx, y + dy), (x + dx, y - dy)], PAPER, 1.0);
        }
    }

    /// The route, the numbers and the marks, which go over the floor.
    pub(crate) fn overlay(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size());
        self.draw_names(&mut drawing);
        self.draw_exits(&mut drawing);
        self.draw_fences_and_links(&mut drawing);
        drawing.place((0.0, 0.0), self.route());
        if let Some(size) = self.text_size {
            let route: HashSet<Pos> = self.scene.steps().map(|(pos, _)| pos).collect();
            for pos in self.scene.rooms() {
                self.number(&mut drawing, pos, size, route.contains(&pos));
            }
        }
        self.draw_marks(&mut drawing);
        if !self.is_crowded() {
            self.draw_key_counts(&mut drawing);
        }
        if !self.is_crowded() && self.text_size.is_none() {
            self.draw_fight_costs(&mut drawing);
        }
        drawing
    }

    /// The name of each map at its top left, in the room that the map and the gap above it leave.
    fn draw_names(&self, drawing: &mut Drawing) {
        let (patch, span) = (self.geometry.patch, self.patches.span);
        let size =
            (self.scene.arrangement.gap as f32 * patch.1 / span.0 as f32 - 3.0).clamp(7.0, 12.0);
        for block in self.scene.arrangement.blocks.iter().filter(|block| !block.name.is_empty()) {
            let width = (block.size.1 + 1) as f32 * patch.0 / span.1 as f32 - 2.0;
            let name = shorten(&plain_text(&block.name), |name| text_width(name, size) <= width);
            if name.chars().any(|letter| letter != '…') {
                let (x, y) = self.centre(Pos::new(block.first_row, 0));
                let (left, bottom) = (x - patch.0 / 2.0, y - patch.1 / 2.0);
                drawing.rect(
                    (left, bottom - size - 2.0),
                    (text_width(&name, size) + 2.0, size + 2.0),
                    PAPER,
                );
                drawing.text(name, (left + 1.0, bottom - 3.0), size, INK, Align::Left);
            }
        }
    }

    /// Whether marks at their usual size would hide the rooms.
    fn is_crowded(&self) -> bool {
        let (side, (width, height)) = (self.geometry.side(), self.geometry.extent);
        side < 20.0 && self.marks.all.len() as f32 * 200.0 > width * height / 20.0
    }

    fn draw_marks(&self, drawing: &mut Drawing) {
        let size = self.geometry.side() * if self.has_numbers() { 0.13 } else { 0.4 };
        for &(mark, pos) in &self.marks.all {
            let least =
                if self.is_crowded() && !mark.stands_out() { 1.5 } else { mark.least_radius() };
            let ((mut x, mut y), radius) = (self.centre(pos), size.max(least));
            let is_shared = || self.marks.all.iter().any(|&(other, at)| other != mark && at == pos);
            // Step aside, towards the middle.
            if mark == Mark::Tightest && is_shared() {
                x += 2.2 * radius * if x > drawing.size.0 / 2.0 { -1.0 } else { 1.0 };
            } else if mark == Mark::Blocker
                && self.marks.all.iter().any(|it| it.0 > mark && it.1 == pos)
            {
                y += 2.2 * radius * if y > drawing.size.1 / 2.0 { -1.0 } else { 1.0 };
            }
            mark.draw(drawing, (x, y), radius);
        }
    }

    fn draw_exits(&self, drawing: &mut Drawing) {
        let side = self.geometry.side();
        if side < 6.0 {
            return;
        }
        for (pos, exits) in &self.passages.exits {
            for (rows, cols) in exits.iter().map(|step| step.offset()) {
                let ((x, y), heading) = (self.centre(*pos), (cols as f32, rows as f32));
                let at = (x + heading.0 * side * 0.38, y + heading.1 * side * 0.38);
                arrowhead(drawing, at, heading, (side * 0.11).clamp(1.8, 8.0), LINK);
            }
        }
    }

    fn draw_fences_and_links(&self, drawing: &mut Drawing) {
        let side = self.geometry.side();
        let half_length = match self.geometry.placing {
            Placing::Tiles(Tiling::Hexagons(_)) => 0.29,
            _ => 0.5,
        };
        for &(from, to) in &self.passages.fences {
            let (from, to) = (self.centre(from), self.centre(to));
            let (x, y) = middle(from, to);
            let (dx, dy) = ((from.1 - to.1) * half_length, (to.0 - from.0) * half_length);
            drawing.line(
                vec![(x - dx, y - dy), (x + dx, y + dy)],
                INK,
                (side / 9.0).clamp(1.0, 5.0),
            );
        }
        for &(from, to) in &self.passages.links {
            link(drawing, self.centre(from), self.centre(to), (side / 14.0).clamp(1.2, 2.4), LINK);
        }
        for &pos in &self.passages.stubs {
            stub(drawing, self.centre(pos), (side * 0.5).clamp(1.8, 9.0), LINK);
        }
    }

    /// Writes beside each key and door how it changes the keys in hand.
    fn draw_key_counts(&self, drawing: &mut Drawing) {
        for event in self.scene.keys().iter().take(MOST_BADGES) {
            let words = match event.kind {
                KeyUse::Taken => format!("+{}", event.count),
                KeyUse::Spent => format!("−{}", event.count),
                _ => continue,
            };
            self.draw_badge(drawing, event.pos, words, INK);
        }
    }

    /// Writes beside each room of a fight what that cost the first time, for rooms too small for numbers.
    fn draw_fight_costs(&self, drawing: &mut Drawing) {
        let mut rooms = HashSet::new();
        for fight in self.scene.fights().iter().filter(|it| rooms.insert(it.pos)).take(MOST_BADGES)
        {
            let sign = ["+", "", "−"][(fight.damage.signum() + 1) as usize];
            self.draw_badge(
                drawing,
                fight.pos,
                format!("{sign}{}", self.scene.number(fight.damage.abs())),
                HURT,
            );
        }
    }

    fn draw_badge(&self, drawing: &mut Drawing, pos: Pos, words: String, color: Color) {
        let ((x, y), size) = (self.centre(pos), 11.0);
        let (left, top) = (
            x + (self.geometry.patch.0 * 0.16).max(6.0),
            y - (self.geometry.patch.1 * 0.16).max(6.0) - size,
        );
        drawing.rect((left, top), (text_width(&words, size) + 3.0, size + 1.0), color);
        drawing.text(words, (left + 1.5, top + size - 1.5), size, PAPER, Align::Left);
    }

    /// The value above the middle of a room, and the need below it.
    fn number(&self, drawing: &mut Drawing, pos: Pos, size: f32, is_on_route: bool) {
        let Some(value) = self.scene.value(pos) else { return };
        let (x, y) = self.centre(pos);
        let mut write = |words: String, shift: f32, size: f32| {
            let y = y + shift * self.geometry.patch.1;
            if is_on_route {
                // The route passes behind the number.
                drawing.rect(
                    (x - 4.0, y - size * 0.5),
                    (8.0, size),
                    self.palette.color_of(&self.patches, self.patches.number_of(pos)),
                );
            }
            drawing.text(words, (x, y + size * 0.36), size, INK, Align::Centre);
        };
        if value != 0 || self.scene.found.table.is_some() && self.scene.level.terrain().is_none() {
            let text = self.scene.number(value);
            write(if value > 0 { format!("+{text}") } else { text.replace('-', "−") }, -0.3, size);
        }
        match self.scene.need(pos) {
            Some(need @ ..10_000)
                if self.geometry.patch.0 >= 80.0 && self.scene.found.range.is_none() =>
            {
                write(format!("needs {}", self.scene.number(need)), 0.3, size * 0.62)
            }
            Some(need) => write(self.scene.number(need), 0.3, size * 0.9),
            None => {}
        }
    }

    fn route(&self) -> Drawing {
        let (mut drawing, mut stretch) = (Drawing::default(), Vec::new());
        if let (Placing::Nodes(network), Some(walk)) =
            (&self.geometry.placing, &self.scene.found.walk)
        {
            let trail = network.trail(&self.scene.level, walk).into_iter();
            let trail = Vec::from_iter(trail.map(|(x, y)| (BORDER + x, BORDER + y)));
            drawing.line(trail.clone(), PAPER, 6.0);
            drawing.line(trail, ROUTE, 3.5);
            return drawing;
        }
        for (pos, step) in self.scene.steps() {
            stretch.push(self.patches.of(pos));
            if let (Some(Step::Link(to)), Placing::Tiles(_)) = (step, &self.geometry.placing) {
                self.draw_stretch(&mut drawing, std::mem::take(&mut stretch));
                let width = (self.geometry.patch.0 / 9.0).clamp(2.0, 3.2);
                if self.passages.stubs.is_empty() || !is_across(&self.scene.level, pos, to) {
                    link(&mut drawing, self.centre(pos), self.centre(to), width, ROUTE);
                }
            } else if step.is_none() {
                self.draw_stretch(&mut drawing, std::mem::take(&mut stretch));
            }
        }
        drawing
    }

    /// A part of the route that has no jumps.
    fn draw_stretch(&self, drawing: &mut Drawing, mut patches: Vec<(usize, usize)>) {
        patches.dedup();
        let points: Vec<Point> = patches.iter().map(|&patch| self.geometry.centre(patch)).collect();
        let is_corner = |nth: usize| {
            nth == 0
                || nth + 1 == points.len()
                || heading(points[nth - 1], points[nth]) != heading(points[nth], points[nth + 1])
        };
        // Beyond this many corners a line is a smear anyway, and the file grows.
        let stride = points.len().div_ceil(100_000).max(1);
        let corners: Vec<Point> = (0..points.len())
            .filter(|&nth| is_corner(nth) && (nth % stride == 0 || nth + 1 == points.len()))
            .map(|nth| points[nth])
            .collect();
        let least = if self.is_crowded() { 1.6 } else { 2.2 };
        let width = (self.geometry.patch.0 / 7.0).clamp(least, 4.0);
        drawing.line(corners.clone(), PAPER, width + least);
        drawing.line(corners, ROUTE, width);
        if self.geometry.patch.0 >= 14.0 {
            // An arrow on a leg that is walked both ways would meet its opposite.
            let walked: HashSet<_> = patches.windows(2).collect();
            let legs = points.windows(2).zip(patches.windows(2));
            let one_way = legs.filter(|(_, ends)| !walked.contains(&[ends[1], ends[0]][..]));
            for (leg, _) in one_way.step_by(if self.geometry.patch.0 < 60.0 { 3 } else { 1 }) {
                arrowhead(
                    drawing,
                    middle(leg[0], leg[1]),
                    heading(leg[0], leg[1]),
                    width * 1.8,
                    ROUTE,
                );
            }
        }
    }
}
