//! Rows of numbers between commas, semicolons, tabs, spaces or Markdown bars.

use std::ops::Range;

use super::doubts::about_skipped;
use super::labels::Sample;
use super::records::{Dialect, Records, find_end};
use super::rooms::{Doubt, Rooms};
use super::scan::Syntax;
use super::table::{SAMPLE_ROWS, Table};
use crate::error::{Error, Fault, fault};
use crate::read::job::Job;
use crate::read::tables::cell::Mark;
use crate::read::tables::fields::{Delimiter, content, fields, sniff};
use crate::source::Source;
use crate::source::prepare::HEAD;
use crate::source::text::{self, FaultAt, span_in};

pub(super) struct Delimited {
    delimiter: Delimiter,
    table: Table,
    /// Where a blank line would lie between two blocks of rows.
    between_rows: Range<u64>,
}

/// A line that has content.
struct Line {
    /// Where it is in the source.
    span: Range<u64>,
    /// Folded, and without its comment.
    content: String,
}

fn odd_line_end() -> Fault {
    fault(
        "this holds a line end that only some programs know, such as U+2028",
        "save the file with ordinary line ends",
    )
}

fn first_lines(source: &Source) -> Result<Vec<Line>, Error> {
    let (mut found, mut offset) = (Vec::new(), 0);
    // Titles are short, so a few long lines are sure to reach the rooms.
    let is_enough = |rows: usize, bytes: u64| {
        rows >= SAMPLE_ROWS || rows >= 4 && bytes > HEAD || rows >= 2 && bytes > 1 << 24
    };
    while offset < source.len() && !is_enough(found.len(), offset) {
        let end = find_end(source, offset + HEAD / 8, Delimited::ENDS)?;
        for (start, bytes) in text::lines(&source.slice(offset..end)?) {
            let (line, start) = (text::fold(bytes), offset + start as u64);
            if line.contains('\n') {
                return Err(source.error_at(start..start, odd_line_end()));
            } else if found.len() < SAMPLE_ROWS && has_cells(content(&line)) {
                found.push(Line {
                    span: start..start + bytes.len() as u64,
                    content: content(&line).to_owned(),
                });
            }
        }
        offset = end + 1;
    }
    Ok(found)
}

fn has_cells(content: &str) -> bool {
    content.bytes().any(|byte| !b",;|\"' \t\x0b\x0c".contains(&byte))
}

/// Where the last line with content starts, or nearly so if it is very long.
fn last_row_start(source: &Source) -> Result<u64, Error> {
    let from = source.len().saturating_sub(HEAD);
    let tail = source.slice(from..u64::MAX)?;
    let rows = text::lines(&tail).filter(|(_, line)| has_cells(content(&text::fold(line))));
    Ok(from + rows.last().map_or(0, |last| last.0) as u64)
}

pub(super) fn open(job: &mut Job<'_>) -> Result<Records<Delimited>, Error> {
    let (source, lines) = (job.source.clone(), first_lines(&job.source)?);
    let delimiter = sniff(lines.iter().map(|line| &*line.content));
    let has_empty_end =
        |line: &Line| line.content.trim_end_matches(' ').ends_with([',', ';', '\t']);
    let samples: Vec<_> = lines
        .iter()
        .map(|line| Sample::new(fields(&line.content, delimiter), has_empty_end(line)))
        .collect();
    let usual_mark = match delimiter {
        Delimiter::Byte(b',') => Mark::Point,
        Delimiter::Byte(b';') => Mark::Unknown,
        _ => Mark::LikelyPoint,
    };
    let table = Table::new(job, &samples, usual_mark).map_err(|fault| source.error(fault))?;
    let (headings, rows) = lines.split_at(table.layout.headings);
    // What stands between a title and the rows only sets them apart.
    let start = match headings.last() {
        Some(_) if !table.layout.has_header => rows[0].span.start,
        header => header.map_or(0, |header| header.span.end),
    };
    // Some programs write a blank line after every row.
    let is_spaced_out = rows.len() > 2
        && rows.windows(2).take(8).all(|pair| {
            source
                .slice(pair[0].span.end..pair[1].span.start)
                .is_ok_and(|gap| gap.len() > 1 && *gap != *b"\r\n")
        });
    let is_crlf_twice = *source.slice(rows[0].span.end..rows[0].span.end + 3)? == *b"\r\r\n";
    let between_rows = rows[0].span.start..if is_spaced_out || is_crlf_twice {
        0
    } else {
        last_row_start(&source)?
    };
    let (cols, row_bytes) =
        (table.layout.cols, rows[0].content.len().max(rows[rows.len() - 1].content.len()));
    Ok(Records::new(
        job,
        Delimited { delimiter, table, between_rows },
        start..source.len(),
        cols,
        row_bytes,
    ))
}

impl Dialect for Delimited {
    const ENDS: [u8; 2] = *b"\n\r";

    fn plain_part(&self, record: &[u8], rooms: &mut Rooms) -> Option<(Range<usize>, Syntax)> {
        let (layout, mut start) = (&self.table.layout, 0);
        let separator = match self.delimiter {
            _ if record.is_empty() => return None,
            Delimiter::Byte(byte) => Some(byte),
            Delimiter::Blanks => None,
        };
        for nth in 1..=layout.margin {
            let field = &record[start..][..memchr::memchr(separator?, &record[start..])?];
            let is_label = layout.has_labels && nth == layout.margin;
            let is_plain = |byte: &u8| is_label && (byte.is_ascii_alphanumeric() || *byte == b'_');
            if !field.iter().all(is_plain) {
                return None;
            }
            Table::check_label(field, rooms);
            start += field.len() + 1;
        }
        let is_trailing = |byte: &&u8| **byte == b' ' || Some(**byte) == separator;
        let end = record.len() - record[start..].iter().rev().take_while(is_trailing).count();
        let point = match self.table.mark {
            Mark::Point | Mark::LikelyPoint => Some(b'.'),
            Mark::Comma if separator != Some(b',') => Some(b','),
            Mark::Comma | Mark::Unknown => None,
        };
        Some((
            start..end,
            Syntax { separator, spans_lines: false, point, scale: self.table.numbers.scale() },
        ))
    }

    fn is_row(&self, record: &[u8]) -> bool {
        matches!(record, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
            || has_cells(content(&text::fold(record)))
    }

    fn note_blank_line(&self, offset: u64, rooms: &mut Rooms) {
        if self.between_rows.contains(&offset) {
            rooms.doubt(Doubt::Blocks, String::new);
        }
    }

    fn read(&self, record: &[u8], cols: usize, rooms: &mut Rooms) -> Result<(), Option<FaultAt>> {
        let line = text::fold(record);
        if let Some(at) = line.find('\n') {
            return Err(Some(FaultAt(at..at + 1, odd_line_end())));
        }
        let (content, delimiter) = (content(&line), self.delimiter);
        let is_cut = content.len() < line.len() || !has_cells(content);
        if is_cut && let Some(doubt) = about_skipped(fields(&line, delimiter), cols) {
            rooms.doubt(doubt, || line.to_string());
        }
        if !has_cells(content) {
            return Ok(());
        }
        self.table.read_row(fields(content, delimiter), rooms).map_err(|(nth, fault)| {
            let end = content.trim_ascii_end().len();
            let field = nth.and_then(|nth| fields(content, delimiter).nth(nth));
            Some(FaultAt(field.map_or(end..end, |field| span_in(&line, field)), fault))
        })
    }
}
