//! The whole picture: a headline, the map, and beside it the legend and the chart.

use crate::drawing::{Align, Drawing, text_width};
use crate::geometry::BORDER;
use crate::map::Map;
use crate::palette::{FAINT_INK, INK, PAPER};
use crate::{Scene, chart, legend};

const MARGIN: f32 = 24.0;
const SIDE: f32 = 340.0;

/// Words in lines that `fit`.
pub(crate) fn wrap(text: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| fits(&format!("{line} {word}"))) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(shorten(word, &fits)),
        }
    }
    lines
}

/// The end of a text, which for a path says the most.
pub(crate) fn shorten(text: &str, fits: impl Fn(&str) -> bool) -> String {
    let far_back = text.floor_char_boundary(text.len().saturating_sub(1000));
    let ends =
        text[far_back..].char_indices().map(|(at, _)| format!("…{}", &text[far_back + at..]));
    std::iter::once(text.to_owned()).chain(ends).find(|text| fits(text)).unwrap_or_default()
}

pub(crate) fn compose(scene: &Scene) -> Drawing {
    // Many maps get more room.
    let larger = (scene.arrangement.blocks.len() as f32 / 16.0).sqrt().clamp(1.0, 2.2);
    let map = Map::new(scene, (880.0 * larger, 800.0 * larger));
    let (map_size, top) = (map.size(), 66.0);
    let (side_left, mut side) = (map_size.0 + 2.0 * MARGIN - BORDER, Drawing::default());
    let mut bottom = 0.0;
    let fits = |line: &str| text_width(line, 14.0) <= SIDE;
    for line in scene.paragraphs().iter().flat_map(|paragraph| wrap(paragraph, fits)) {
        side.text(line, (0.0, bottom + 13.0), 14.0, FAINT_INK, Align::Left);
        bottom += 20.0;
    }
    let chart = chart::draw(scene, (SIDE, if map_size.1 > 500.0 { 240.0 } else { 150.0 }));
    for part in chart.into_iter().chain(map.is_drawn().then(|| legend::draw(scene, &map, SIDE))) {
        let offset = (0.0, bottom + 16.0);
        bottom = offset.1 + part.size.1;
        side.place(offset, part);
    }

    let bar = map.scale_bar();
    let map_height = map_size.1 - 2.0 * BORDER + bar.as_ref().map_or(0.0, |bar| bar.size.1);
    let size = (side_left + SIDE + MARGIN, top + bottom.max(map_height) + MARGIN);
    let mut figure = Drawing::new((size.0.ceil(), size.1.ceil()));
    figure.rect((0.0, 0.0), figure.size, PAPER);
    let headline =
        shorten(&scene.headline(), |text| text_width(text, 22.0) <= size.0 - 2.0 * MARGIN);
    figure.text(headline, (MARGIN, 42.0), 22.0, INK, Align::Left);
    if map.is_drawn() {
        figure.place((MARGIN - BORDER, top - BORDER), map.floor());
        figure.place((MARGIN - BORDER, top - BORDER), map.overlay());
    }
    if let Some(bar) = bar {
        figure.place((MARGIN, top + map_size.1 - 1.5 * BORDER), bar);
    }
    figure.place((side_left, top), side);
    figure
}
