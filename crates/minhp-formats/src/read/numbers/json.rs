//! One JSON grid, row by row. What is not that plain goes to the literal reader.

use std::ops::Range;

use super::literal;
use super::records::{Dialect, Records, find_end};
use super::rooms::{Rooms, check_cols, ragged};
use super::scan::Syntax;
use crate::error::Error;
use crate::read::job::Job;
use crate::read::tables::cell::Numbers;
use crate::source::prepare::HEAD;
use crate::source::text::{self, FaultAt};

/// A larger file is not read whole just to word an error better.
const SMALL: u64 = 1 << 24;

pub(super) struct Json {
    numbers: Numbers,
    is_small: bool,
}

pub(super) fn open(job: &Job<'_>) -> Result<Option<Records<Json>>, Error> {
    let source = &job.source;
    let head = source.slice(0..HEAD)?;
    let Some(inner) = head.trim_ascii_start().strip_prefix(b"[") else { return Ok(None) };
    let start = (head.len() - inner.len()) as u64;
    if !inner.trim_ascii_start().starts_with(b"[") {
        return Ok(None);
    }
    let (tail_start, is_small) = (source.len().saturating_sub(HEAD), source.len() < SMALL);
    let tail = source.slice(tail_start..u64::MAX)?;
    let tail = tail.trim_ascii_end();
    let Some(rows) =
        tail.strip_suffix(b"]").map(<[u8]>::trim_ascii_end).filter(|rows| rows.ends_with(b"]"))
    else {
        if !is_small && tail.last().is_some_and(|byte| b"0123456789-,[".contains(byte)) {
            let end = tail_start + tail.len() as u64;
            return Err(source.error_at(end..end, literal::cut_short()));
        }
        return Ok(None);
    };
    let first = source.slice(start..find_end(source, start, Json::ENDS)?)?;
    let cols = memchr::memchr_iter(b',', &first).count() + 1;
    if Json::cells(&first).is_none() {
        return Ok(None);
    }
    check_cols(cols).map_err(|fault| source.error(fault))?;
    let dialect = Json { numbers: job.numbers, is_small };
    Ok(Some(Records::new(job, dialect, start..tail_start + rows.len() as u64, cols, first.len())))
}

impl Json {
    /// Where the cells are in a record such as `, [1, 2`.
    fn cells(record: &[u8]) -> Option<Range<usize>> {
        let row = record.trim_ascii_start();
        let cells = row.strip_prefix(b",").unwrap_or(row).trim_ascii_start().strip_prefix(b"[")?;
        let start = record.len() - cells.len();
        (!cells.trim_ascii_start().starts_with(b"["))
            .then(|| start..start + cells.trim_ascii_end().len())
    }
}

impl Dialect for Json {
    const ENDS: [u8; 2] = *b"]]";

    fn plain_part(&self, record: &[u8], _: &mut Rooms) -> Option<(Range<usize>, Syntax)> {
        let (separator, point) = (Some(b','), Some(b'.'));
        Some((
            Self::cells(record)?,
            Syntax { separator, spans_lines: true, point, scale: self.numbers.scale() },
        ))
    }

    fn is_row(&self, _: &[u8]) -> bool {
        true
    }

    fn read(&self, record: &[u8], cols: usize, rooms: &mut Rooms) -> Result<(), Option<FaultAt>> {
        let cells = Self::cells(record).ok_or(None)?;
        let row = &record[cells.clone()];
        if !row.is_ascii() || row.iter().any(|byte| b"[{(})/#;".contains(byte)) {
            return Err(None);
        }
        let (text, first) = (text::fold(row), rooms.len());
        let result = literal::read_row(&text, self.numbers, rooms).and_then(|()| {
            match rooms.len() - first {
                count if count == cols => Ok(()),
                count => Err(FaultAt(text.len()..text.len(), ragged(count, cols))),
            }
        });
        // Rows without commas were miscounted, and are no JSON.
        let is_final = !self.is_small && cols > 1;
        result.map_err(|FaultAt(at, fault)| {
            is_final.then_some(FaultAt(cells.start + at.start..cells.start + at.end, fault))
        })
    }
}
