//! What the colours and marks of a map mean.

use crate::Scene;
use crate::drawing::{Align, Drawing, Shape, text_width};
use crate::map::Map;
use crate::palette::{BEYOND, FAINT_INK, INK, PAPER, ROUTE, WALL};
use crate::passages::{LINK, arrowhead, link};
use crate::patches::Patch;

const TEXT: f32 = 13.0;
const LINE: f32 = 26.0;

pub(crate) fn draw(scene: &Scene, map: &Map<'_>, width: f32) -> Drawing {
    let mut drawing = Drawing::default();
    let (low, high) = map.palette.range;
    drawing.text(scene.color_words().0, (0.0, TEXT), TEXT, INK, Align::Left);
    let bar = width.min(300.0);
    let colors = (0..=100)
        .map(|nth| map.palette.color(Patch::Amount(low + (high - low) * f64::from(nth) / 100.0)));
    drawing.shapes.push(Shape::Pixels {
        at: (0.0, 21.0),
        size: (bar, 12.0),
        cols: 101,
        colors: colors.collect(),
    });
    drawing.text(scene.rough_amount(low), (0.0, 48.0), TEXT, FAINT_INK, Align::Left);
    drawing.text(scene.rough_amount(high), (bar, 48.0), TEXT, FAINT_INK, Align::Right);

    let mut next = (0.0, 72.0);
    let mut label = |drawing: &mut Drawing, words: &str| {
        let needed = 26.0 + text_width(words, TEXT);
        let (x, y) = if next.0 + needed > width { (0.0, next.1 + LINE) } else { next };
        drawing.text(words, (x + 26.0, y + 4.5), TEXT, INK, Align::Left);
        next = (x + needed + 16.0, y);
        (x + 10.0, y)
    };
    for (mark, name) in map.marks.kinds() {
        let at = label(&mut drawing, &name);
        mark.draw(&mut drawing, at, 7.5);
    }
    if !map.passages.links.is_empty() {
        let (x, y) = label(&mut drawing, "link");
        link(&mut drawing, (x - 10.0, y + 2.0), (x + 12.0, y + 2.0), 1.5, LINK);
    }
    if !map.passages.exits.is_empty() {
        let at = label(&mut drawing, "exit of a one-way room");
        arrowhead(&mut drawing, at, (1.0, 0.0), 5.0, LINK);
    }
    if !map.passages.fences.is_empty() {
        let (x, y) = label(&mut drawing, "fence");
        drawing.line(vec![(x, y - 7.0), (x, y + 7.0)], INK, 3.0);
    }
    if scene.route().is_some() {
        let (x, y) = label(&mut drawing, "route");
        drawing.line(vec![(x - 8.0, y), (x + 8.0, y)], ROUTE, 3.0);
    }
    let wall = map.patches.all.contains(&Patch::Wall).then_some(("wall", WALL));
    for (words, color) in
        wall.into_iter().chain(map.patches.beyond_label(scene).map(|words| (words, BEYOND)))
    {
        let (x, y) = label(&mut drawing, words);
        drawing.rect((x - 8.0, y - 8.0), (16.0, 16.0), color);
        if color == BEYOND {
            drawing.line(vec![(x - 6.0, y + 6.0), (x + 6.0, y - 6.0)], PAPER, 1.0);
        }
    }
    let numbers = (map.has_numbers() && scene.found.table.is_some()).then(|| {
        format!(
            "In a room: its value above, {} below.",
            if scene.found.range.is_some() { "the health there" } else { "its need" }
        )
    });
    let mut bottom = next.1 + 12.0;
    let left_out = Some(map.passages.links_left_out)
        .filter(|&count| count > 0)
        .map(|count| format!("{count} more links are not drawn."));
    for note in numbers.into_iter().chain(map.patches.reduction_note()).chain(left_out) {
        bottom += 20.0;
        drawing.text(note, (0.0, bottom - 4.0), 12.0, FAINT_INK, Align::Left);
    }
    Drawing { size: (width, bottom), ..drawing }
}
