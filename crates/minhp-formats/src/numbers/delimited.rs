//! Rows of numbers between commas, semicolons, tabs, spaces or Markdown bars.

use std::ops::Range;

use super::cell::{self, Mark};
use super::chunks::check_cols;
use super::decimal::Scale;
use super::doubts;
use super::fields::{Delimiter, SAMPLE, content, fields, sniff};
use super::labels::{Sample, lay_out};
use super::records::{Dialect, Records, find_end};
use super::rooms::{Rooms, no_rooms, ragged};
use super::scan::Syntax;
use crate::error::{Error, Fault, fault, quoted};
use crate::prepare::HEAD;
use crate::reader::Job;
use crate::text::{self, Spotted, span_in};

/// How many rows decide the layout, if they fit the head of the file.
const SAMPLE_ROWS: usize = 40;

pub(super) struct Delimited {
    delimiter: Delimiter,
    /// How many fields come before the rooms, and whether the last is a label.
    margin: usize,
    has_labels: bool,
    mark: Mark,
    scale: Option<Scale>,
    /// Whether places are named as in a spreadsheet.
    is_sheet: bool,
}

/// The first lines that have content, folded, each with where it starts.
fn first_lines(job: &Job<'_>) -> Result<Vec<(u64, String)>, Error> {
    let (source, mut found, mut offset) = (&job.source, Vec::new(), 0);
    // Titles are short, so a few long lines are sure to reach the rooms.
    let is_enough = |rows: usize, bytes: u64| {
        rows >= SAMPLE_ROWS || rows >= 4 && bytes > HEAD || rows >= 2 && bytes > 1 << 24
    };
    while offset < source.len() && !is_enough(found.len(), offset) {
        let end = find_end(source, offset + HEAD / 8, Delimited::ENDS)?;
        for (start, line) in text::lines(&source.slice(offset..end)?) {
            let line = text::fold(line);
            if found.len() < SAMPLE_ROWS && has_cells(content(&line)) {
                found.push((offset + start as u64, content(&line).to_owned()));
            }
        }
        offset = end + 1;
    }
    Ok(found)
}

fn has_cells(content: &str) -> bool {
    content.bytes().any(|byte| !b",;|\"' \t\x0b\x0c".contains(&byte))
}

/// Opens delimited text. A workbook's sheet comes with its `delimiter`.
pub(super) fn open(
    job: &mut Job<'_>,
    delimiter: Option<Delimiter>,
) -> Result<Records<Delimited>, Error> {
    let (reader, lines, is_sheet) = (job.reader, first_lines(job)?, delimiter.is_some());
    let delimiter = delimiter.unwrap_or_else(|| sniff(lines.iter().map(|line| &*line.1)));
    let samples: Vec<_> = lines
        .iter()
        .map(|(_, line)| {
            let filled = fields(line, delimiter).zip(1..).filter(|(field, _)| !field.is_empty());
            let width = filled.last().map_or(0, |last| last.1);
            let has_empty_end = line.trim_end_matches(' ').ends_with([',', ';', '\t']);
            Sample {
                fields: fields(line, delimiter).take(SAMPLE.min(width)).collect(),
                width,
                has_empty_end,
            }
        })
        .collect();
    let layout = lay_out(&samples, reader.header, reader.row_labels);
    let Some((start, first_row)) = lines.get(layout.headings).filter(|_| layout.cols > 0) else {
        return Err(job.source.error(no_rooms()));
    };
    check_cols(layout.cols).map_err(|fault| job.source.error(fault))?;
    let last_start = lines.last().map_or(*start, |last| last.0);
    let between = text::fold(&job.source.slice(*start..last_start.min(start + HEAD))?).into_owned();
    let skipped =
        between.split(['\n', '\r']).filter(|line| content(line) != *line || !has_cells(line));
    let skipped = { skipped }.find_map(|line| doubts::about_skipped(line, delimiter, layout.cols));
    doubts::about_labels(&samples, &layout, reader)
        .into_iter()
        .chain(skipped)
        .for_each(|doubt| job.warn(doubt));
    let mark = layout.mark.filter(|_| !is_sheet).unwrap_or(match delimiter {
        Delimiter::Byte(b',') => Mark::Point,
        Delimiter::Byte(b';') => Mark::Unknown,
        _ => Mark::LikelyPoint,
    });
    let (margin, has_labels, scale) = (layout.margin, layout.has_labels, reader.scale);
    let dialect = Delimited { delimiter, margin, has_labels, mark, scale, is_sheet };
    let row_bytes = lines.last().map_or(0, |last| last.1.len()).max(first_row.len());
    Ok(Records::new(job, dialect, *start..job.source.len(), layout.cols, row_bytes))
}

impl Delimited {
    fn in_column(&self, fault: Fault, field: usize) -> Fault {
        if !self.is_sheet {
            return fault;
        }
        let places = std::iter::successors(Some(field), |&rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        let fault = Fault { help: fault.help + "; --sheet picks another sheet", ..fault };
        fault.within(format!("column {}", letters.iter().rev().collect::<String>()))
    }
}

impl Dialect for Delimited {
    const ENDS: [u8; 2] = *b"\n\r";

    fn plain_part(&self, record: &[u8]) -> Option<(Range<usize>, Syntax)> {
        let separator = match self.delimiter {
            _ if record.is_empty() => return None,
            Delimiter::Byte(byte) => Some(byte),
            Delimiter::Blanks => None,
        };
        let mut start = 0;
        for nth in 1..=self.margin {
            let length = memchr::memchr(separator?, &record[start..])?;
            let is_label = self.has_labels && nth == self.margin;
            let is_plain = |byte: &u8| is_label && (byte.is_ascii_alphanumeric() || *byte == b'_');
            record[start..start + length].iter().all(is_plain).then_some(())?;
            start += length + 1;
        }
        let is_trailing = |byte: &&u8| **byte == b' ' || Some(**byte) == separator;
        let end = record.len() - record[start..].iter().rev().take_while(is_trailing).count();
        let point = match self.mark {
            Mark::Point | Mark::LikelyPoint => Some(b'.'),
            Mark::Comma if separator != Some(b',') => Some(b','),
            Mark::Comma | Mark::Unknown => None,
        };
        Some((start..end, Syntax { separator, spans_lines: false, point, scale: self.scale }))
    }

    fn is_row(&self, record: &[u8]) -> bool {
        matches!(record, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
            || has_cells(content(&text::fold(record)))
    }

    fn read(&self, record: &[u8], cols: usize, rooms: &mut Rooms) -> Result<(), Option<Spotted>> {
        let line = text::fold(record);
        let content = content(&line);
        if !has_cells(content) {
            return Ok(());
        }
        let mut count = 0;
        for (nth, field) in fields(content, self.delimiter).enumerate() {
            let spot = |fault| Some(Spotted(span_in(&line, field), self.in_column(fault, nth)));
            if nth < self.margin {
                let is_label = self.has_labels && nth + 1 == self.margin;
                if !is_label && !field.is_empty() {
                    let cause = format!("{} stands left of the grid", quoted(field));
                    return Err(spot(fault(cause, "fill that column in every row, or in none")));
                }
            } else if count < cols {
                rooms.push(cell::parse(field, self.mark, self.scale).map_err(|mut fault| {
                    if field.is_empty() || field.contains(char::is_alphabetic) {
                        fault.help += "; for labels see --header and --row-labels, and # starts a comment line";
                    }
                    spot(fault)
                })?);
                count += 1;
            } else if !field.is_empty() {
                let more =
                    fields(content, self.delimiter).skip(nth).filter(|field| !field.is_empty());
                return Err(spot(ragged(cols + more.count(), cols)));
            }
        }
        let end = content.trim_ascii_end().len();
        if count == cols { Ok(()) } else { Err(Some(Spotted(end..end, ragged(count, cols)))) }
    }
}
