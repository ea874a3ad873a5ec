//! The rooms, the route and the marks, as a drawing.

use std::collections::HashSet;

use minhp::{KeyUse, Pos, Step};

use crate::Scene;
use crate::drawing::{Align, Drawing, Point, Shape, Text, text_width};
use crate::marks::{Mark, Marks};
use crate::palette::{INK, PAPER, Palette, ROUTE};
use crate::passages::{LINK, Passages, arrowhead, link};
use crate::patches::{Patch, Patches};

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
    /// The width and the height of a patch.
    pub(crate) patch: Point,
    /// `None` if numbers do not fit the rooms.
    text_size: Option<f32>,
}

impl<'a> Map<'a> {
    pub(crate) fn new(scene: &'a Scene, (width, height): Point) -> Self {
        let patches = Patches::new(scene, height as usize, width as usize);
        let (rows, cols) = (patches.rows as f32, patches.cols as f32);
        let side = (width / cols).min(height / rows).min(LARGEST_ROOM).floor().max(1.0);
        // A thin grid is drawn thicker than it is.
        let patch = (side.max((24.0 / cols).ceil()), side.max((24.0 / rows).ceil()));
        let longest = || {
            let numbers =
                scene.rooms().flat_map(|pos| [scene.value(pos), scene.need(pos)]).flatten();
            numbers.map(|number| number.to_string().len()).max().unwrap_or(1)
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
        Self { scene, marks, passages, patches, palette, patch, text_size }
    }

    pub(crate) fn size(&self) -> Point {
        (
            self.patch.0 * self.patches.cols as f32 + 2.0 * BORDER,
            self.patch.1 * self.patches.rows as f32 + 2.0 * BORDER,
        )
    }

    pub(crate) fn has_numbers(&self) -> bool {
        self.text_size.is_some()
    }

    fn centre(&self, (row, col): (usize, usize)) -> Point {
        (BORDER + (col as f32 + 0.5) * self.patch.0, BORDER + (row as f32 + 0.5) * self.patch.1)
    }

    /// The coloured rooms.
    pub(crate) fn floor(&self) -> Drawing {
        let (mut drawing, (width, height)) = (Drawing::new(self.size()), self.patch);
        let colors = self.patches.all.iter().map(|&patch| self.palette.color(patch));
        if width.min(height) < 14.0 {
            let size = (drawing.size.0 - 2.0 * BORDER, drawing.size.1 - 2.0 * BORDER);
            drawing.shapes.push(Shape::Pixels {
                at: (BORDER, BORDER),
                size,
                cols: self.patches.cols,
                colors: colors.collect(),
            });
            return drawing;
        }
        for (nth, color) in colors.enumerate() {
            let (x, y) = self.centre((nth / self.patches.cols, nth % self.patches.cols));
            let gap =
                if self.patches.all[nth] == Patch::Wall { 0.0 } else { (width / 50.0).ceil() };
            drawing.rect((x - width / 2.0, y - height / 2.0), (width - gap, height - gap), color);
            if self.patches.all[nth] == Patch::Beyond {
                drawing.line(
                    vec![(x - width * 0.4, y + height * 0.4), (x + width * 0.4, y - height * 0.4)],
                    PAPER,
                    1.0,
                );
            }
        }
        drawing
    }

    /// The route, the numbers and the marks, which go over the floor.
    pub(crate) fn overlay(&self) -> Drawing {
        let mut drawing = Drawing::new(self.size());
        self.draw_passages(&mut drawing);
        drawing.place("route", (0.0, 0.0), self.route());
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
        let (x, y) = self.centre((pos.row, pos.col));
        let Some(value) = self.scene.value(pos) else { return };
        let room = pos.row * self.patches.cols + pos.col;
        let mut write = |words: String, shift: f32, size: f32, need_of| {
            let y = y + shift * self.patch.1;
            if is_on_route {
                // The route passes behind the number.
                let mut gap = Drawing::default();
                gap.rect(
                    (x - 4.0, y - size * 0.5),
                    (8.0, size),
                    self.palette.color(self.patches.all[room]),
                );
                drawing.place("gap", (0.0, 0.0), gap);
            }
            let at = (x, y + size * 0.36);
            drawing.shapes.push(Shape::Text(Text {
                words,
                at,
                size,
                color: INK,
                align: Align::Centre,
                need_of,
            }));
        };
        if value != 0 || self.scene.found.table.is_some() {
            write(
                if value > 0 { format!("+{value}") } else { value.to_string().replace('-', "−") },
                -0.3,
                size,
                None,
            );
        }
        match self.scene.need(pos) {
            Some(need @ ..10_000) if self.patch.0 >= 80.0 => {
                write(format!("needs {need}"), 0.3, size * 0.62, Some(room))
            }
            Some(need) => write(need.to_string(), 0.3, size * 0.9, Some(room)),
            None => {}
        }
    }

    fn route(&self) -> Drawing {
        let (mut drawing, mut stretch) = (Drawing::default(), Vec::new());
        for (pos, step) in self.scene.steps() {
            stretch.push(self.patches.of(pos));
            if !matches!(step, Some(Step::Move(_))) {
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
