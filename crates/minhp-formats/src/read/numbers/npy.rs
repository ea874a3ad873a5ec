//! NumPy's `.npy`, versions 1 to 3.

use std::borrow::Cow;
use std::ops::Range;

use super::array::{Dtype, at_room};
use super::chunks::{Buffers, Estimate, Failure, Rows};
use super::rooms::{check_cols, no_rooms};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::cell::Numbers;
use crate::source::{Source, resize};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// A grid's header takes about 128 bytes.
const MAX_HEADER: u64 = 1 << 16;

pub(super) struct Npy {
    source: Source,
    header: Header,
    numbers: Numbers,
    chunk_rows: usize,
}

struct Header {
    dtype: Dtype,
    is_by_column: bool,
    rows: usize,
    cols: usize,
    data_start: u64,
}

fn damaged(cause: &str) -> Fault {
    fault(cause, "save the array again with `numpy.save`")
}

/// The text after `'key':` in the header's dictionary.
fn entry<'a>(header: &'a str, key: &str) -> Result<&'a str, Fault> {
    let after_key =
        ['\'', '"'].iter().find_map(|quote| header.split_once(&format!("{quote}{key}{quote}")));
    let value = after_key.and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
    value.map(str::trim_start).ok_or_else(|| damaged(&format!("the NPY header has no `{key}`")))
}

/// The header's dictionary, and where the numbers begin.
fn dictionary(head: &[u8]) -> Result<(Cow<'_, str>, usize), Fault> {
    let (len, start) = match head.strip_prefix(MAGIC) {
        None => return Err(damaged("this is no NPY file")),
        Some(&[1, _, a, b, ..]) => (u32::from_le_bytes([a, b, 0, 0]), 10),
        Some(&[2 | 3, _, a, b, c, d, ..]) => (u32::from_le_bytes([a, b, c, d]), 12),
        Some(&[version @ (0 | 4..), ..]) => {
            return Err(damaged(&format!("NPY version {version} is not known")));
        }
        Some(_) => (0, usize::MAX),
    };
    match head.get(start..).and_then(|rest| rest.get(..len as usize)) {
        Some(bytes) => Ok((String::from_utf8_lossy(bytes), start + bytes.len())),
        None => Err(damaged("the NPY header is cut short or too long")),
    }
}

/// The rows and columns of a shape such as `(3, 4)`.
fn parse_shape(shape: &str) -> Result<(usize, usize), Fault> {
    let sizes =
        shape.trim_matches(['(', ')']).split(',').map(str::trim).filter(|size| !size.is_empty());
    // Python 2 wrote sizes as `3L`.
    let sizes: Result<Vec<usize>, _> =
        sizes.map(|size| size.trim_end_matches('L').parse()).collect();
    match sizes.as_deref() {
        Ok(&[cols]) => Ok((1, cols)),
        Ok(&[rows, cols]) => Ok((rows, cols)),
        _ => Err(fault(
            format!(
                "the array has the shape {}, and a grid has one or two dimensions",
                quoted(shape)
            ),
            "save one grid, such as `array[0]` or `array.reshape(rows, -1)`",
        )),
    }
}

fn parse_header(head: &[u8], file_len: u64) -> Result<Header, Fault> {
    let (header, data_start) = dictionary(head)?;
    let descr = entry(&header, "descr")?;
    let in_quotes = descr.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let dtype = Dtype::parse(in_quotes.unwrap_or(descr))?;
    let is_by_column = match entry(&header, "fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(damaged("the NPY header's `fortran_order` is neither True nor False")),
    };
    let shape = entry(&header, "shape")?.split_inclusive(')').next().unwrap_or("");
    let ((rows, cols), data_start) = (parse_shape(shape)?, data_start as u64);
    let claimed = (rows as u128 * cols as u128).saturating_mul(dtype.size as u128);
    let held = u128::from(file_len - data_start);
    if claimed == 0 {
        return Err(no_rooms());
    } else if claimed != held {
        let verdict =
            if claimed > held { "it is cut short" } else { "it holds more than one array" };
        return Err(damaged(&format!(
            "the shape {shape} takes {claimed} bytes and the file has {held}, so {verdict}"
        )));
    }
    check_cols(cols)?;
    Ok(Header { dtype, is_by_column: is_by_column && rows > 1 && cols > 1, rows, cols, data_start })
}

pub(super) fn open(job: &Job<'_>) -> Result<Npy, Error> {
    let source = job.source.clone();
    let header = parse_header(&source.slice(0..MAX_HEADER)?, source.len())
        .map_err(|fault| source.error(fault))?;
    let row_bytes = header.cols * header.dtype.size.max(4);
    let chunk_rows = match job.reading.chunk_bytes {
        Some(bytes) => bytes / row_bytes,
        // By column, a chunk takes a read for each column, so it should be tall.
        None if header.is_by_column => (6 << 20) / row_bytes,
        None => ((1 << 18) / row_bytes).max(1).next_multiple_of(32).min((4 << 20) / row_bytes),
    };
    Ok(Npy { source, header, numbers: job.numbers, chunk_rows: chunk_rows.max(1) })
}

impl Npy {
    fn rows_of(&self, chunk: usize) -> Range<usize> {
        chunk * self.chunk_rows..((chunk + 1) * self.chunk_rows).min(self.header.rows)
    }

    /// Fills `bytes` with some rows, row by row.
    fn read_bytes(&self, rows: Range<usize>, bytes: &mut [u8]) -> Result<(), Error> {
        let Header { dtype: Dtype { size, .. }, cols, data_start, .. } = self.header;
        if !self.header.is_by_column {
            return self.source.read_at(data_start + (rows.start * cols * size) as u64, bytes);
        }
        // A few columns at a time, so that each row gets whole cache lines.
        const COLUMNS: usize = 16;
        let height = rows.len() * size;
        let mut columns = vec![0; COLUMNS.min(cols) * height];
        for first in (0..cols).step_by(COLUMNS) {
            let columns = &mut columns[..COLUMNS.min(cols - first) * height];
            for (column, col) in columns.chunks_mut(height).zip(first..) {
                self.source.read_at(
                    data_start + ((col * self.header.rows + rows.start) * size) as u64,
                    column,
                )?;
            }
            let place = match size {
                1 => place_columns::<1>,
                2 => place_columns::<2>,
                4 => place_columns::<4>,
                _ => place_columns::<8>,
            };
            place(columns, &mut bytes[first * size..], rows.len(), cols);
        }
        Ok(())
    }
}

fn place_columns<const SIZE: usize>(columns: &[u8], rows: &mut [u8], height: usize, cols: usize) {
    let columns = columns.as_chunks::<SIZE>().0;
    for (row, cells) in rows.as_chunks_mut::<SIZE>().0.chunks_mut(cols).enumerate() {
        cells
            .iter_mut()
            .zip(columns[row..].iter().step_by(height))
            .for_each(|(cell, number)| *cell = *number);
    }
}

impl Rows for Npy {
    fn cols(&self) -> usize {
        self.header.cols
    }

    fn chunk_count(&self) -> usize {
        self.header.rows.div_ceil(self.chunk_rows)
    }

    fn chunk_memory(&self) -> usize {
        self.chunk_rows * self.header.cols * (self.header.dtype.size + 4)
    }

    fn row_estimate(&self) -> Estimate {
        Estimate { likely: self.header.rows, at_most: self.header.rows }
    }

    fn read(&self, chunk: usize, Buffers { bytes, rooms }: &mut Buffers) -> Result<(), Failure> {
        let (rows, Header { dtype, cols, .. }) = (self.rows_of(chunk), &self.header);
        let refuse = |fault| Failure::Level(self.source.error(fault));
        if dtype.is_i32() && self.numbers.scale().is_none() {
            rooms.doubts = Default::default();
            resize(&mut rooms.values, rows.len() * cols).map_err(refuse)?;
            return Ok(self.read_bytes(rows, bytemuck::cast_slice_mut(&mut rooms.values))?);
        }
        resize(bytes, rows.len() * cols * dtype.size).map_err(refuse)?;
        self.read_bytes(rows.clone(), bytes)?;
        rooms.clear();
        let converted = dtype.convert(bytes, self.numbers, rooms);
        Ok(converted.map_err(|(room, fault)| {
            self.source.error(at_room(fault, rows.start * cols + room, *cols))
        })?)
    }

    fn count(&self, chunk: usize, _: &mut Buffers) -> Result<usize, Failure> {
        Ok(self.rows_of(chunk).len())
    }
}
