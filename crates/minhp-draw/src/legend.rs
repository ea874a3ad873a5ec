//! What the colours and marks of a map mean.

use crate::Scene;
use crate::drawing::{Align, Drawing, Point, Shape, text_width};
use crate::map::Map;
use crate::palette::{BEYOND, FAINT_INK, INK, PAPER, Palette, ROUTE, WALL};
use crate::passages::{LINK, arrowhead, link, stub};
use crate::patches::Patch;

const TEXT: f32 = 13.0;
const LINE: f32 = 26.0;

/// Labels side by side, in lines as wide as the legend.
struct Legend {
    drawing: Drawing,
    width: f32,
    next: Point,
}

impl Legend {
    /// Writes some words, and gives the place of the sign before them.
    fn label(&mut self, words: &str) -> Point {
        let needed = 26.0 + text_width(words, TEXT);
        let is_full = self.next.0 + needed > self.width;
        let (x, y) = if is_full { (0.0, self.next.1 + LINE) } else { self.next };
        self.drawing.text(words, (x + 26.0, y + 4.5), TEXT, INK, Align::Left);
        self.next = (x + needed + 16.0, y);
        (x + 10.0, y)
    }

    fn add_ramp(&mut self, scene: &Scene, palette: &Palette) {
        let ((low, high), bar) = (palette.range, self.width.min(300.0));
        let color = |nth| palette.color(Patch::Amount(low + (high - low) * f64::from(nth) / 100.0));
        let (colors, drawing) = ((0..=100).map(color).collect(), &mut self.drawing);
        drawing.text(scene.color_words().0, (0.0, TEXT), TEXT, INK, Align::Left);
        drawing.shapes.push(Shape::Pixels {
            at: (0.0, 21.0),
            size: (bar, 12.0),
            cols: 101,
            colors,
        });
        drawing.text(scene.rough_amount(low), (0.0, 48.0), TEXT, FAINT_INK, Align::Left);
        drawing.text(scene.rough_amount(high), (bar, 48.0), TEXT, FAINT_INK, Align::Right);
    }

    fn add_signs(&mut self, scene: &Scene, map: &Map<'_>) {
        for (mark, name) in map.marks.kinds() {
            let at = self.label(&name);
            mark.draw(&mut self.drawing, at, 7.5);
        }
        if !map.passages.links.is_empty() {
            let (x, y) = self.label("link");
            link(&mut self.drawing, (x - 10.0, y + 2.0), (x + 12.0, y + 2.0), 1.5, LINK);
        }
        if !map.passages.stubs.is_empty() {
            let at = self.label("link to another map");
            stub(&mut self.drawing, at, 5.0, LINK);
        }
        if !map.passages.exits.is_empty() {
            let at = self.label("exit of a one-way room");
            arrowhead(&mut self.drawing, at, (1.0, 0.0), 5.0, LINK);
        }
        if !map.passages.fences.is_empty() {
            let (x, y) = self.label("fence");
            self.drawing.line(vec![(x, y - 7.0), (x, y + 7.0)], INK, 3.0);
        }
        if scene.route().is_some() {
            let (x, y) = self.label("route");
            self.drawing.line(vec![(x - 8.0, y), (x + 8.0, y)], ROUTE, 3.0);
        }
        if map.patches.all.contains(&Patch::Wall) {
            let (x, y) = self.label("wall");
            self.drawing.rect((x - 8.0, y - 8.0), (16.0, 16.0), WALL);
        }
        if let Some(words) = map.patches.beyond_label(scene) {
            let (x, y) = self.label(&words);
            self.drawing.rect((x - 8.0, y - 8.0), (16.0, 16.0), BEYOND);
            self.drawing.line(vec![(x - 6.0, y + 6.0), (x + 6.0, y - 6.0)], PAPER, 1.0);
        }
    }
}

fn notes(scene: &Scene, map: &Map<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    if map.has_numbers() && scene.found.table.is_some() {
        let below = if scene.found.range.is_some() {
            format!("the {} there", scene.health_word())
        } else {
            "its need".into()
        };
        notes.push(format!("In a room: its value above, {below} below."));
    }
    notes.extend(map.patches.reduction_note());
    if map.passages.links_left_out > 0 {
        notes.push(format!("{} more links are not drawn.", map.passages.links_left_out));
    }
    notes
}

pub(crate) fn draw(scene: &Scene, map: &Map<'_>, width: f32) -> Drawing {
    let mut legend = Legend { drawing: Drawing::default(), width, next: (0.0, 72.0) };
    // One colour needs no scale.
    if map.patches.range.0 < map.patches.range.1 || scene.found.eventful_walk().is_some() {
        legend.add_ramp(scene, &map.palette);
    } else {
        legend.next.1 = 12.0;
    }
    legend.add_signs(scene, map);
    let (mut drawing, mut bottom) = (legend.drawing, legend.next.1 + 12.0);
    for note in notes(scene, map) {
        bottom += 20.0;
        drawing.text(note, (0.0, bottom - 4.0), 12.0, FAINT_INK, Align::Left);
    }
    Drawing { size: (width, bottom), ..drawing }
}
