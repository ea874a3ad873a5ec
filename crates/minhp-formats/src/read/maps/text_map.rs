//! Maps with a character a room, as roguelikes keep them.

use std::collections::HashMap;
use std::rc::Rc;

use minhp::Pos;
use unicode_segmentation::UnicodeSegmentation;

use super::canvas::Canvas;
use super::marks::built_in;
use super::survey::Survey;
use crate::error::{Error, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::fields::has_number_row;
use crate::remedy::{advice, option};
use crate::rules::effect::{Effect, Thing};
use crate::rules::legend::Legend;
use crate::source::Source;
use crate::source::text::{FaultAt, span_in};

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

/// Whether a text begins as the maps of the Moving AI benchmarks do.
pub(crate) fn is_moving_ai(head: &str) -> bool {
    let mut words = head.split_whitespace();
    ["type", "octile"]
        .iter()
        .all(|wanted| words.next().is_some_and(|word| word.eq_ignore_ascii_case(wanted)))
}

/// Whether a text is drawn, and is neither prose nor data.
pub(crate) fn could_be_a_map(head: &str) -> bool {
    let is_word = |word: &&str| {
        let letters = word.trim_matches(|c: char| c.is_ascii_punctuation()).as_bytes();
        letters.len() > 1 && letters.iter().all(u8::is_ascii_alphanumeric)
    };
    let is_text = |line: &&str| line.split([' ', ',', ';', '\t', '=']).filter(is_word).count() > 1;
    let lines = || head.lines().filter(|line| !line.trim().is_empty());
    let is_data = head.trim_start().starts_with(['{', '[', '<'])
        || has_number_row(head) && head.contains([',', ';', ' ', '\t']);
    !is_data && lines().count() > 1 && 3 * lines().filter(is_text).count() < lines().count()
}

/// The rows under a Moving AI header, which must be as many and as long as it says.
fn under_header(text: &str) -> Result<&str, FaultAt> {
    let help = "begin with the lines `type octile`, `height N`, `width N` and `map`";
    let (mut words, mut size) = (text.split_whitespace().skip(2), [None::<usize>; 2]);
    let last = loop {
        let word = words.next().unwrap_or(&text[text.len()..]);
        match ["height", "width", "map"].iter().position(|known| word.eq_ignore_ascii_case(known)) {
            Some(nth @ ..2) => size[nth] = words.next().and_then(|count| count.parse().ok()),
            Some(_) if !size.contains(&None) => break word,
            _ => {
                return Err(FaultAt(
                    span_in(text, word),
                    fault("the Moving AI header is damaged", help),
                ));
            }
        }
    };
    let body = text[span_in(text, last).end..].trim();
    let [height, width] = size.map(Option::unwrap_or_default);
    let help = "mend the header, or get the whole file";
    if let Some(row) = rows(body).find(|row| glyphs(row.trim_end()).count() != width) {
        let cause =
            format!("this row has {} rooms where the header says {width}", glyphs(row).count());
        return Err(FaultAt(span_in(text, row), fault(cause, help)));
    } else if rows(body).count() != height {
        let cause =
            format!("the map has {} rows where its header says {height}", rows(body).count());
        return Err(FaultAt(span_in(text, last), fault(cause, help)));
    }
    Ok(body)
}

/// The rows of a map's text, and whether it is of Moving AI.
fn body<'a>(source: &Source, text: &'a str) -> Result<(Vec<&'a str>, bool), Error> {
    if !is_moving_ai(text) {
        return Ok((rows(text).collect(), false));
    }
    let body = under_header(text).map_err(|fault| fault.locate_unfolded(source))?;
    Ok((rows(body).map(str::trim_end).collect(), true))
}

pub(super) fn paint(job: &Job<'_>, legend: &Legend) -> Result<Canvas, Error> {
    let (source, reading) = (&job.source, job.reading);
    let text = source.text()?;
    let (rows, is_moving_ai) = body(source, &text)?;
    let cols = rows.iter().map(|row| glyphs(row).count()).max().unwrap_or(0);
    let mut canvas = Canvas::new(reading, rows.len(), cols).map_err(|fault| source.error(fault))?;
    let look_up = |glyph: &str| {
        let effect =
            legend.effect(&Thing { glyph: glyph.to_owned(), ..Thing::default() }, reading.scale)?;
        effect.or_else(|| built_in(glyph, is_moving_ai).map(|known| Rc::new(known.0))).ok_or_else(
            || {
                let help = advice![
                    "`minhp legend` starts a rules file that lists every character; give it with ",
                    option("rules")
                ];
                fault(format!("the map's character {} is not in the legend", quoted(glyph)), help)
            },
        )
    };
    let (mut ascii, mut others) = ([const { None }; 128], HashMap::new());
    let wall = Rc::new(Effect { wall: true, ..Effect::default() });
    for (row, line) in rows.into_iter().enumerate() {
        let mut glyphs = glyphs(line).fuse();
        for col in 0..cols {
            let effect = match glyphs.next() {
                None => &wall,
                Some(glyph) => {
                    let known = match glyph.as_bytes() {
                        &[byte] => &mut ascii[usize::from(byte)],
                        _ => others.entry(glyph).or_default(),
                    };
                    let placed =
                        |fault| FaultAt(span_in(&text, glyph), fault).locate_unfolded(source);
                    match known {
                        Some(effect) => effect,
                        None => known.insert(look_up(glyph).map_err(placed)?),
                    }
                }
            };
            canvas.paint(&[Pos::new(row, col)], effect).map_err(|fault| source.error(fault))?;
        }
    }
    Ok(canvas)
}

pub(super) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let text = job.source.text()?;
    let (rows, is_moving_ai) = body(&job.source, &text)?;
    survey.is_moving_ai |= is_moving_ai;
    rows.into_iter().flat_map(glyphs).for_each(|glyph| survey.add_glyph(glyph));
    Ok(())
}
