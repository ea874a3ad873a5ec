//! Text in which a row ends at a known byte, so that it can be cut anywhere.

use std::ops::Range;

use super::chunks::{Buffers, Estimate, Failure, Rows};
use super::rooms::Rooms;
use super::scan::{PADDING, Scanner, Syntax};
use crate::error::{Error, fault};
use crate::read::job::Job;
use crate::source::text::FaultAt;
use crate::source::{Source, reserve, resize};

/// Enough for the most columns that are allowed.
const MAX_RECORD_BYTES: u64 = 1300 << 20;

/// How the records of a format are read.
pub(super) trait Dialect: Sync {
    /// The bytes that end a record.
    const ENDS: [u8; 2];

    /// Where a record's cells are and how they are separated, if the fast path may try it.
    fn plain_part(&self, record: &[u8], rooms: &mut Rooms) -> Option<(Range<usize>, Syntax)>;

    /// Whether the careful reader would find rooms in a record.
    fn is_row(&self, record: &[u8]) -> bool;

    /// Is told of each line that has nothing in it, with where it is in the source.
    fn note_blank_line(&self, _offset: u64, _rooms: &mut Rooms) {}

    /// The careful reader. `Err(None)` hands the whole file to another one.
    fn read(&self, record: &[u8], cols: usize, rooms: &mut Rooms) -> Result<(), Option<FaultAt>>;
}

pub(super) struct Records<D> {
    source: Source,
    dialect: D,
    body: Range<u64>,
    cols: usize,
    record_bytes: usize,
    chunk_bytes: usize,
}

/// The first of `ends` from `from` on, or the end of the source.
pub(super) fn find_end(source: &Source, from: u64, ends: [u8; 2]) -> Result<u64, Error> {
    let (mut at, mut stride) = (from, 1 << 12);
    while at < source.len() {
        if let Some(found) = memchr::memchr2(ends[0], ends[1], &source.slice(at..at + stride)?) {
            return Ok(at + found as u64);
        }
        (at, stride) = (at + stride, (stride * 2).min(1 << 20));
        if at - from > MAX_RECORD_BYTES {
            return Err(
                source.error(fault("a row is over 1,300 MB long", "break the grid into rows"))
            );
        }
    }
    Ok(source.len())
}

impl<D: Dialect> Records<D> {
    /// The records in `body`, which are about `record_bytes` long.
    pub(super) fn new(
        job: &Job<'_>,
        dialect: D,
        body: Range<u64>,
        cols: usize,
        record_bytes: usize,
    ) -> Self {
        // Just under two strips of the kernel.
        let chunk_bytes = (62 * record_bytes).clamp(1 << 18, 3 << 20).max(record_bytes);
        let chunk_bytes = job.reading.chunk_bytes.unwrap_or(chunk_bytes);
        Self { source: job.source.clone(), dialect, body, cols, record_bytes, chunk_bytes }
    }

    /// Shows `visit` each record that starts in a chunk: the buffer, the record's
    /// place in it, and its place in the source.
    fn each_record(
        &self,
        chunk: usize,
        bytes: &mut Vec<u8>,
        mut visit: impl FnMut(&[u8], Range<usize>, u64) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let mut from = self.body.start + chunk as u64 * self.chunk_bytes as u64;
        let limit = (from + self.chunk_bytes as u64).min(self.body.end);
        if chunk > 0 {
            let own =
                self.source.slice(from - 1..(from + 2 * self.record_bytes as u64).min(limit))?;
            let found = memchr::memchr2(D::ENDS[0], D::ENDS[1], &own).map(|at| from + at as u64);
            from = found
                .map_or_else(|| find_end(&self.source, from, D::ENDS).map(|end| end + 1), Ok)?;
        }
        if from >= limit {
            return Ok(());
        }
        let len = (find_end(&self.source, limit - 1, D::ENDS)?.min(self.body.end) - from) as usize;
        if bytes.len() < len + 2 * PADDING {
            resize(bytes, len + 2 * PADDING)
                .map_err(|fault| Failure::Level(self.source.error(fault)))?;
        }
        // With the ends of the records before and after, which tell a blank line from CRLF.
        let (before, after) =
            (usize::from(from > 0), usize::from(from + (len as u64) < self.source.len()));
        self.source
            .read_at(from - before as u64, &mut bytes[PADDING - before..PADDING + len + after])?;
        let mut start = 0;
        for end in memchr::memchr2_iter(D::ENDS[0], D::ENDS[1], &bytes[PADDING..PADDING + len])
            .chain([len])
        {
            visit(bytes, PADDING + start..PADDING + end, from + start as u64)?;
            start = end + 1;
        }
        Ok(())
    }
}

impl<D: Dialect> Rows for Records<D> {
    fn cols(&self) -> usize {
        self.cols
    }

    fn chunk_count(&self) -> usize {
        (self.body.end - self.body.start).div_ceil(self.chunk_bytes as u64) as usize
    }

    fn chunk_memory(&self) -> usize {
        // A room takes 4 bytes, and its text at least 2.
        3 * (self.chunk_bytes + self.record_bytes)
    }

    fn row_estimate(&self) -> Estimate {
        let bytes = (self.body.end - self.body.start) as usize;
        let likely = bytes / (self.record_bytes + 1);
        Estimate { likely: likely + likely / 8 + 1, at_most: (bytes + 1) / (2 * self.cols) + 1 }
    }

    fn read(&self, chunk: usize, Buffers { bytes, rooms }: &mut Buffers) -> Result<(), Failure> {
        let mut scanner = Scanner::new(fearless_simd::Level::new());
        rooms.clear();
        self.each_record(chunk, bytes, |bytes, place, offset| {
            let record = &bytes[place.clone()];
            if record.trim_ascii().is_empty() && bytes[place.start - 1..=place.end] != *b"\r\n" {
                self.dialect.note_blank_line(offset, rooms);
            }
            // The scanner writes up to a vector past the row.
            reserve(&mut rooms.values, record.len() / 2 + 17)
                .map_err(|fault| Failure::Level(self.source.error(fault)))?;
            if let Some((cells, syntax)) = self.dialect.plain_part(record, rooms) {
                let cells = place.start + cells.start..place.start + cells.end;
                if scanner.scan(bytes, cells, syntax, self.cols, rooms) {
                    return Ok(());
                }
            }
            self.dialect.read(record, self.cols, rooms).map_err(|fault| match fault {
                Some(fault) => fault.locate(&self.source, offset, record).into(),
                None => Failure::OtherReader,
            })
        })
    }

    fn count(&self, chunk: usize, buffers: &mut Buffers) -> Result<usize, Failure> {
        let mut rows = 0;
        self.each_record(chunk, &mut buffers.bytes, |bytes, place, _| {
            rows += usize::from(self.dialect.is_row(&bytes[place]));
            Ok(())
        })?;
        Ok(rows)
    }
}
