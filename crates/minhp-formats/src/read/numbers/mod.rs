//! Number grids.

mod array;
mod chunks;
mod delimited;
mod doubts;
mod foreign;
mod json;
mod judge;
mod labels;
mod literal;
mod npy;
mod pasted;
mod records;
mod rooms;
mod scan;
#[cfg(test)]
mod scan_tests;
mod table;
mod tokens;
mod words;
mod xlsx;

pub use array::grid_from_array;
pub(crate) use array::values_of_floats;
pub(crate) use chunks::{Failure, Order, Rows, count_rows, each_grid, refuse};
pub(crate) use foreign::check_text;
pub(crate) use npy::MAGIC as NPY_MAGIC;
pub(crate) use rooms::{Cells, Doubts};
pub(crate) use tokens::first_array;

use minhp::Grid;

use crate::error::Error;
use crate::read::job::Job;
use crate::rules::choices::Format;

/// Opens a source as rows that can be read in any order, if it is of such a kind.
fn open(job: &mut Job<'_>, format: Format) -> Result<Option<Box<dyn Rows>>, Error> {
    Ok(match format {
        Format::Npy => Some(Box::new(npy::open(job)?)),
        Format::Delimited | Format::Auto => Some(Box::new(delimited::open(job)?)),
        Format::Literal => json::open(job)?.map(|rows| Box::new(rows) as _),
        _ => None,
    })
}

/// Runs `work` on the source's rows. It returns its result, how many rooms there are, and
/// what is doubtful about them. `None` if the source takes [`read_whole`].
pub(crate) fn with_rows<T>(
    job: &mut Job<'_>,
    format: Format,
    work: impl FnOnce(&Job<'_>, &dyn Rows) -> Result<(T, usize, Doubts), Failure>,
) -> Result<Option<T>, Error> {
    let attempt = open(job, format)
        .map_err(Failure::Content)
        .and_then(|rows| work(job, &*rows.ok_or(Failure::OtherReader)?));
    match attempt {
        Ok((result, rooms, doubts)) => {
            doubts.warn(job);
            if format == Format::Auto {
                judge::warn_if_it_fits(job, rooms)?;
            }
            Ok(Some(result))
        }
        Err(Failure::Content(_)) if format == Format::Auto && judge::is_likely(job)? => Ok(None),
        Err(Failure::OtherReader) => Ok(None),
        Err(Failure::Content(error) | Failure::Level(error)) => Err(error),
    }
}

/// Reads the grids of a source into memory.
pub(crate) fn read(job: &mut Job<'_>, format: Format) -> Result<Vec<Grid>, Error> {
    let cells = read_cells(job, format)?;
    grids_of(job, cells)
}

pub(crate) fn grids_of(job: &Job<'_>, all: Vec<Cells>) -> Result<Vec<Grid>, Error> {
    all.into_iter()
        .map(|cells| cells.into_grid().map_err(|fault| job.source.error(fault)))
        .collect()
}

/// The same as [`read`], for whatever the job's numbers are.
pub(crate) fn read_cells(job: &mut Job<'_>, format: Format) -> Result<Vec<Cells>, Error> {
    match with_rows(job, format, chunks::load)? {
        Some(cells) => Ok(vec![cells]),
        None => read_whole(job, format),
    }
}

/// Reads a source that was found not to be plain rows.
pub(crate) fn read_whole(job: &mut Job<'_>, format: Format) -> Result<Vec<Cells>, Error> {
    // Those were about the reading that was given up.
    job.warnings.clear();
    match format {
        Format::Literal => pasted::read(job),
        Format::Xlsx => Ok(vec![xlsx::read(job)?]),
        _ => judge::read(job),
    }
}
