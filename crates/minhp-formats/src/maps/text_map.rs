//! Maps with a character a room, as roguelikes keep them.

use std::collections::HashMap;

use minhp::Pos;
use unicode_segmentation::UnicodeSegmentation;

use super::Survey;
use super::legend::{Effect, Thing};
use super::paint::Canvas;
use crate::error::{Error, fault, quoted};
use crate::reader::Job;
use crate::text::{Spotted, span_in};

/// What a character means without a legend, with the word for it.
pub(super) fn built_in(glyph: &str) -> Option<(Effect<'static>, &'static str)> {
    let plain = Effect::default();
    Some(match glyph {
        "#" | " " => (Effect { wall: true, ..plain }, "a wall"),
        "." => (plain, "a room of value 0"),
        "S" | "@" => (Effect { start: true, ..plain }, "the start"),
        "E" | ">" => (Effect { goal: true, ..plain }, "a goal"),
        _ => return None,
    })
}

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

pub(super) fn paint<'a>(job: &Job<'a>) -> Result<Canvas<'a>, Error> {
    let (source, reader) = (&job.source, job.reader);
    let bytes = source.all()?;
    let text = String::from_utf8_lossy(&bytes);
    let cols = rows(&text).map(|row| glyphs(row).count()).max().unwrap_or(0);
    let mut canvas =
        Canvas::new(reader, rows(&text).count(), cols).map_err(|fault| source.error(fault))?;
    let look_up = |glyph: &str| {
        let effect = reader
            .legend
            .effect(&Thing { glyph: glyph.to_owned(), ..Thing::default() }, reader.scale)?;
        effect.or(built_in(glyph).map(|known| known.0)).ok_or_else(|| {
            let help = "`minhp legend` starts a rules file that lists every character; give it with --rules";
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

pub(super) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let bytes = job.source.all()?;
    rows(&String::from_utf8_lossy(&bytes))
        .flat_map(glyphs)
        .for_each(|glyph| survey.add_glyph(glyph));
    Ok(())
}
