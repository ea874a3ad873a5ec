//! Maps with a character a room, as roguelikes keep them.

use std::collections::HashMap;

use minhp::Pos;
use unicode_segmentation::UnicodeSegmentation;

use super::canvas::Canvas;
use super::legend::{Effect, Legend, Thing};
use super::marks::built_in;
use super::survey::Survey;
use crate::error::{Error, fault, quoted};
use crate::job::Job;
use crate::remedy::{advice, option};
use crate::text::{Spotted, span_in};

/// The rows: the lines up to the last that is not blank.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_end_matches('\u{1a}');
    let last_line = text.trim_end().len();
    let end = text[last_line..].find(['\n', '\r']).map_or(text.len(), |at| last_line + at);
    text[..end].split("\r\n").flat_map(|line| line.split(['\n', '\r']))
}

/// What a reader sees as one character, however many code points it takes.
fn glyphs(row: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    if row.is_ascii() {
        Box::new((0..row.len()).map(|at| &row[at..=at]))
    } else {
        Box::new(row.graphemes(true))
    }
}

pub(crate) fn paint<'a>(job: &Job<'_>, legend: &'a Legend) -> Result<Canvas<'a>, Error> {
    let (source, reading) = (&job.source, job.reading);
    let text = source.text()?;
    let cols = rows(&text).map(|row| glyphs(row).count()).max().unwrap_or(0);
    let mut canvas =
        Canvas::new(reading, rows(&text).count(), cols).map_err(|fault| source.error(fault))?;
    let look_up = |glyph: &str| {
        let effect =
            legend.effect(&Thing { glyph: glyph.to_owned(), ..Thing::default() }, reading.scale)?;
        effect.or(built_in(glyph).map(|known| known.0)).ok_or_else(|| {
            let help = advice![
                "`minhp legend` starts a rules file that lists every character; give it with ",
                option("rules")
            ];
            fault(format!("the map's character {} is not in the legend", quoted(glyph)), help)
        })
    };
    let (mut ascii, mut others) = ([None; 128], HashMap::new());
    let wall = Effect { wall: true, ..Effect::default() };
    for (row, line) in rows(&text).enumerate() {
        let mut glyphs = glyphs(line).fuse();
        for col in 0..cols {
            let effect = glyphs.next().map_or(Ok(wall), |glyph| {
                let known = match glyph.as_bytes() {
                    &[byte] => &mut ascii[usize::from(byte)],
                    _ => others.entry(glyph).or_default(),
                };
                known
                    .map_or_else(|| look_up(glyph).map(|effect| *known.insert(effect)), Ok)
                    .map_err(|fault| Spotted(span_in(&text, glyph), fault).locate_unfolded(source))
            })?;
            canvas.paint(&[Pos::new(row, col)], &effect).map_err(|fault| source.error(fault))?;
        }
    }
    Ok(canvas)
}

pub(crate) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    rows(&job.source.text()?).flat_map(glyphs).for_each(|glyph| survey.add_glyph(glyph));
    Ok(())
}
