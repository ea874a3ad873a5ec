//! The rooms, the route and the marks, as a drawing.

use std::collections::HashSet;

use minhp::{KeyUse, Pos, Step, Tiling};

use crate::drawing::{Align, Drawing, Point, Shape, text_width};
use crate::marks::{Mark, Marks};
use crate::palette::{BEYOND, FAINT_INK, INK, PAPER, Palette, ROUTE};
use crate::passages::{LINK, Passages, arrowhead, link};
use crate::patches::{Patch, Patches};
use crate::scene::plain_text;
use crate::{Scene, network};

/// Room around the rooms, for marks at the edge.
pub(crate) const BORDER: f32 = 14.0;
const LARGEST_ROOM: f32 = 120.0;
const SMALLEST_TEXT: f32 = 8.0;

pub(crate) struct Map<'a> {
    scene: &'a Scene,
    pub(crate) patches: Patches,
    pub(crate) palette: Palette,
    pub(crate) marks: Marks,
    pub(crate) passages: Passages,
    /// How far apart columns and rows of patches are.
    patch: Point,
    /// Squares where patches are too small to show their shape.
    tiling: Tiling,
    /// Where the nodes of a graph are.
    points: Vec<Point>,
    extent: Point,
    /// `None` if numbers do not fit the rooms.
    text_size: Option<f32>,
}

impl<'a> Map<'a> {
    pub(crate) fn new(scene: &'a Scene, (width, height): Point) -> Self {
        let patches = Patches::new(scene, height as usize, width as usize);
        let (rows, cols) = (patches.rows as f32, patches.cols as f32);
        let tiling = scene.level.rules().tiling;
        let tiling =
            if rows * cols > 20_000.0 || patches.is_reduced() { Tiling::Squares } else { tiling };
        let is_by_row = tiling.stagger().is_some_and(|stagger| stagger.is_by_row());
        // How far apart columns and rows are for their true shape, and what shifted ones jut out.
        let (ratio, extra) = match (
            scene.level.rules().tiling,
            scene.level.terrain().map(|terrain| terrain.spacing()),
        ) {
            (_, Some((dy, dx))) => {
                (((dx / dy).clamp(0.25, 1.0) as f32, (dy / dx).clamp(0.25, 1.0) as f32), (0.0, 0.0))
            }
            _ if tiling == Tiling::Squares => ((1.0, 1.0), (0.0, 0.0)),
            (Tiling::Hexagons(_), _) if is_by_row => ((1.0, 0.866), (0.5, 0.334)),
            (Tiling::Hexagons(_), _) => ((0.866, 1.0), (0.334, 0.5)),
            _ if is_by_row => ((1.0, 0.5), (0.5, 1.0)),
            _ => ((0.5, 1.0), (1.0, 0.5)),
        };
        let side = (width / ratio.0 / (cols + extra.0))
            .min(height / ratio.1 / (rows + extra.1))
            .min(LARGEST_ROOM)
            .floor()
            .max(1.0);
        // A thin grid is drawn thicker than it is.
        let mut patch = (
            (side * ratio.0).max((24.0 / cols).ceil()),
            (side * ratio.1).max((24.0 / rows).ceil()),
        );
        let (points, mut extent) = network::place(&scene.level, (width, height));
        if scene.is_graph() {
            patch = [(300.0 / rows.sqrt()).clamp(3.0, 13.0); 2].into();
        } else {
            extent = (patch.0 * (cols + extra.0), patch.1 * (rows + extra.1));
        }
        let side = patch.0.min(patch.1);
        let longest = || {
            let numbers =
                scene.rooms().flat_map(|pos| [scene.value(pos), scene.need(pos)]).flatten();
            numbers.map(|number| scene.amount(number).len()).max().unwrap_or(1)
        };
        let fitting = || {
            (side * 0.86 / text_width(&"0".repeat(longest()), 1.0))
                .min(side * if side < 60.0 { 0.34 } else { 0.22 })
        };
        let text_size = (side >= 24.0 && !patches.is_reduced())
            .then(fitting)
            .filter(|&size| size >= SMALLEST_TEXT);
        let palette = Palette::new(scene.color_by, &patches, text_size.is_some());
        let (marks, passages) = (Marks::find(scene, &patches), Passages::find(scene, &patches));
        Self { scene, marks, passages, patches, palette, patch, tiling, points, extent, text_size }
    }

    pub(crate) fn size(&self) -> Point {
        (self.extent.0 + 2.0 * BORDER, self.extent.1 + 2.0 * BORDER)
    }

    /// False for a graph without `x` and `y`.
    pub(crate) fn is_drawn(&self) -> bool {
        !self.scene.is_graph() || !self.points.is_empty()
    }

    pub(crate) fn has_numbers(&self) -> bool {
        self.text_size.is_some()
    }

    fn centre(&self, (row, col): (usize, usize)) -> Point {
        if let Some((x, y)) = self.points.get(row) {
            return (BORDER + x, BORDER + y);
        }
        let across = if matches!(self.tiling, Tiling::Diamonds(_)) { 1.0 } else { 0.667 };
        let along = |line: usize, stagger: minhp::Stagger| {
            if stagger.shifts(line as i64) { 1.0 } else { 0.5 }
        };
        let (x, y) = match self.tiling.stagger() {
            Some(stagger) if stagger.is_by_row() => (along(row, stagger), across),
            Some(stagger) => (across, along(col, stagger)),
            None => (0.5, 0.5),
        };
        (BORDER + (col as f32 + x) * self.patch.0, BORDER + (row as f32 + y) * self.patch.1)
    }

    /// The corners of a patch that is no square, from its centre.
    fn corners(&self) -> Option<Vec<Point>> {
        let by_row: &[Point] = match self.tiling {
            _ if self.scene.is_graph() => &[
                (0.0, -0.55),
                (0.48, -0.27),
                (0.48, 0.27),
                (0.0, 0.55),
                (-0.48, 0.27),
                (-0.48, -0.27),
            ],
            Tiling::Hexagons(_) => &[
                (0.0, -0.667),
                (0.5, -0.333),
                (0.5, 0.333),
                (0.0, 0.667),
                (-0.5, 0.333),
                (-0.5, -0.333),
            ],
            Tiling::Diamonds(_) => &[(0.0, -1.0), (0.5, 0.0), (0.0, 1.0), (-0.5, 0.0)],
            _ => return None,
        };
        let is_by_row = self.tiling.stagger().is_none_or(|stagger| stagger.is_by_row());
        let corners = by_row.iter().map(|&(x, y)| if is_by_row { (x, y) } else { (y, x) });
        Some(corners.map(|(x, y)| (0.96 * x * self.patch.0, 0.96 * y * self.patch.1)).collect())
    }

    /// The coloured rooms.
    pub(crate) fn floor(&self) -> Drawing {
        const MAX_SHAPES: usize = 40_000;
        let (mut drawing, (width, height), patches) =
            (Drawing::new(self.size()), self.patch, &self.patches);
        let (colors, corners) =
            ((0..patches.all.len()).map(|nth| self.palette.color_of(patches, nth)), self.corners());
        if width.min(height) < 14.0 && corners.is_none() {
            drawing.shapes.push(Shape::Pixels {
                at: (BORDER, BORDER),
                size: self.extent,
                cols: patches.cols,
                colors: colors.collect(),
            });
            return drawing;
        }
        for (from, to) in network::edges(&self.scene.level).take_while(|_| self.scene.is_graph()) {
            drawing.line(vec![self.centre((from, 0)), self.centre((to, 0))], BEYOND, 0.8);
        }
        for (nth, color) in colors.enumerate().step_by(patches.all.len().div_ceil(MAX_SHAPES)) {
            let ((x, y), patch) =
                (self.centre((nth / patches.cols, nth % patches.cols)), patches.all[nth]);
            let gap = if patch == Patch::Wall { 0.0 } else { (width / 50.0).ceil() };
            let outline = |corners: &[Point], size: f32| {
                corners.iter().map(|corner| (x + size * corner.0, y + size * corner.1)).collect()
            };
            match &corners {
                _ if patch == Patch::Outside => {}
                Some(corners) if self.scene.is_graph() => {
                    drawing.polygon(outline(corners, 1.15), FAINT_INK);
                    drawing.polygon(outline(corners, 1.0), color);
                }
                Some(corners) => drawing.polygon(outline(corners, 1.0), color),
                None => drawing.rect(
                    (x - width / 2.0, y - height / 2.0),
                    (width - gap, height - gap),
                    color,
                ),
            }
            if patch == Patch::Beyond && width >= 14.0 {
                drawing.line(
                    vec![(x - width * 0.3, y + height * 0.3), (x + width * 0.3, y - height * 0.3)],
                    PAPER,
                    1.0,
                );
            }
        }
        drawing
    }

    /// The name of each map, at its top left.
    fn draw_names(&self, drawing: &mut Drawing) {
        for block in
            self.patches.layout.blocks.iter().filter(|block| !block.name.is_empty()).take(200)
        {
            let ((x, y), name) = (
                self.centre(self.patches.of(Pos::new(block.first_row, 0))),
                plain_text(&format!("{:.40}", block.name)),
            );
            let (left, bottom) = (x - self.patch.0 / 2.0, y - self.patch.1 / 2.0);
            drawing.rect((left, bottom - 15.0), (text_width(&name, 12.0) + 4.0, 15.0), PAPER);
            drawing.text(name, (left + 2.0, bottom - 4.0), 12.0, INK, Align::Left);
        }
    }

    /// The route, the numbers and the marks, which go over the floor.
    pub(crate) fn overlay(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size());
        self.draw_names(&mut drawing);
        self.draw_passages(&mut drawing);
        drawing.place((0.0, 0.0), self.route());
        if let Some(size) = self.text_size {
            let route: HashSet<Pos> = self.scene.steps().map(|(pos, _)| pos).collect();
            self.scene
                .rooms()
                .for_each(|pos| self.number(&mut drawing, pos, size, route.contains(&pos)));
        }
        let side = self.patch.0.min(self.patch.1);
        for &(mark, pos) in &self.marks.all {
            let (mut x, y) = self.centre(self.patches.of(pos));
            let radius =
                (side * if self.has_numbers() { 0.13 } else { 0.4 }).max(mark.least_radius());
            if mark == Mark::Tightest
                && self.marks.all.iter().any(|&(other, at)| other != mark && at == pos)
            {
                // Step aside, towards the middle.
                x += 2.2 * radius * if x > drawing.size.0 / 2.0 { -1.0 } else { 1.0 };
            }
            mark.draw(&mut drawing, (x, y), radius);
        }
        self.draw_key_counts(&mut drawing);
        drawing
    }

    fn draw_passages(&self, drawing: &mut Drawing) {
        let (side, centre) =
            (self.patch.0.min(self.patch.1), |pos| self.centre(self.patches.of(pos)));
        for (pos, exits) in self.passages.exits.iter().take_while(|_| side >= 6.0) {
            for (rows, cols) in exits.iter().map(|step| step.offset()) {
                let ((x, y), heading) = (centre(*pos), (cols as f32, rows as f32));
                arrowhead(
                    drawing,
                    (x + heading.0 * side * 0.38, y + heading.1 * side * 0.38),
                    heading,
                    (side * 0.11).clamp(1.8, 8.0),
                    LINK,
                );
            }
        }
        for (from, to) in
            self.passages.fences.iter().map(|fence| (centre(fence.0), centre(fence.1)))
        {
            let (x, y, reach) = (
                from.0.midpoint(to.0),
                from.1.midpoint(to.1),
                if matches!(self.tiling, Tiling::Hexagons(_)) { 0.29 } else { 0.5 },
            );
            let (dx, dy) = ((from.1 - to.1) * reach, (to.0 - from.0) * reach);
            drawing.line(
                vec![(x - dx, y - dy), (x + dx, y + dy)],
                INK,
                (side / 9.0).clamp(1.0, 5.0),
            );
        }
        for &(from, to) in &self.passages.links {
            link(drawing, centre(from), centre(to), (side / 14.0).clamp(1.2, 2.4), LINK);
        }
    }

    /// Writes beside each key and door how it changes the keys in hand.
    fn draw_key_counts(&self, drawing: &mut Drawing) {
        for event in self.scene.keys().iter().take(200) {
            let words = match event.kind {
                KeyUse::Taken => "+1".to_owned(),
                KeyUse::Spent => format!("−{}", event.count),
                _ => continue,
            };
            let ((x, y), size) = (self.centre(self.patches.of(event.pos)), 11.0);
            let (left, top) =
                (x + (self.patch.0 * 0.16).max(6.0), y - (self.patch.1 * 0.16).max(6.0) - size);
            drawing.rect((left, top), (text_width(&words, size) + 3.0, size + 1.0), INK);
            drawing.text(words, (left + 1.5, top + size - 1.5), size, PAPER, Align::Left);
        }
    }

    /// The value above the middle of a room, and the need below it.
    fn number(&self, drawing: &mut Drawing, pos: Pos, size: f32, is_on_route: bool) {
        let Some(value) = self.scene.value(pos) else { return };
        let (row, col) = self.patches.of(pos);
        let (x, y) = self.centre((row, col));
        let mut write = |words: String, shift: f32, size: f32| {
            let y = y + shift * self.patch.1;
            if is_on_route {
                // The route passes behind the number.
                drawing.rect(
                    (x - 4.0, y - size * 0.5),
                    (8.0, size),
                    self.palette.color_of(&self.patches, row * self.patches.cols + col),
                );
            }
            drawing.text(words, (x, y + size * 0.36), size, INK, Align::Centre);
        };
        if value != 0 || self.scene.found.table.is_some() && self.scene.level.terrain().is_none() {
            let text = self.scene.amount(value);
            write(if value > 0 { format!("+{text}") } else { text.replace('-', "−") }, -0.3, size);
        }
        match self.scene.need(pos) {
            Some(need @ ..10_000) if self.patch.0 >= 80.0 && self.scene.found.range.is_none() => {
                write(format!("needs {}", self.scene.amount(need)), 0.3, size * 0.62)
            }
            Some(need) => write(self.scene.amount(need), 0.3, size * 0.9),
            None => {}
        }
    }

    fn route(&self) -> Drawing {
        let (mut drawing, mut stretch) = (Drawing::default(), Vec::new());
        for (pos, step) in self.scene.steps() {
            stretch.push(self.patches.of(pos));
            if self.scene.is_graph() && step.is_some() {
                continue;
            } else if !matches!(step, Some(Step::Move(_))) {
                self.draw_stretch(&mut drawing, std::mem::take(&mut stretch));
            }
            if let Some(Step::Link(to)) = step {
                let [from, to] = [pos, to].map(|pos| self.centre(self.patches.of(pos)));
                link(&mut drawing, from, to, (self.patch.0 / 9.0).clamp(2.0, 3.2), ROUTE);
            }
        }
        drawing
    }

    /// A part of the route that has no links.
    fn draw_stretch(&self, drawing: &mut Drawing, mut patches: Vec<(usize, usize)>) {
        patches.dedup();
        let points: Vec<Point> = patches.iter().map(|&patch| self.centre(patch)).collect();
        let heading = |a: Point, b: Point| (b.0 - a.0, b.1 - a.1);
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
        let width = (self.patch.0 / 7.0).clamp(2.2, 4.0);
        drawing.line(corners.clone(), PAPER, width + 2.2);
        drawing.line(corners, ROUTE, width);
        if self.patch.0 >= 14.0 {
            // An arrow on a leg that is walked both ways would meet its opposite.
            let walked: HashSet<_> = patches.windows(2).collect();
            let legs = points.windows(2).zip(patches.windows(2));
            let one_way = legs.filter(|(_, ends)| !walked.contains(&[ends[1], ends[0]][..]));
            for (leg, _) in one_way.step_by(if self.patch.0 < 60.0 { 3 } else { 1 }) {
                let middle = (leg[0].0.midpoint(leg[1].0), leg[0].1.midpoint(leg[1].1));
                arrowhead(drawing, middle, heading(leg[0], leg[1]), width * 1.8, ROUTE);
            }
        }
    }
}
