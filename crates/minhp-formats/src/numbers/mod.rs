//! Number grids.

mod array;
mod cell;
mod chunks;
mod decimal;
mod delimited;
mod doubts;
mod fields;
mod json;
mod judge;
mod labels;
mod literal;
mod npy;
mod records;
mod rooms;
mod scan;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod xlsx;

pub use array::grid_from_array;
pub(crate) use cell::parse_value;
pub use decimal::Scale;
pub(crate) use fields::has_number_row;
pub(crate) use npy::MAGIC as NPY_MAGIC;
pub(crate) use tokens::first_array;

use minhp::Grid;

use crate::reader::Job;
use crate::{Error, Format, Solution};
use chunks::{Failure, Rows};

/// Opens a source as rows that can be read in any order, if it is of such a kind.
fn open(job: &mut Job<'_>, format: Format) -> Result<Option<Box<dyn Rows>>, Error> {
    Ok(match format {
        Format::Npy => Some(Box::new(npy::open(job)?)),
        Format::Xlsx => Some(Box::new(xlsx::open(job)?)),
        Format::Delimited | Format::Auto => Some(Box::new(delimited::open(job, None)?)),
        Format::Literal => json::open(job)?.map(|rows| Box::new(rows) as _),
        _ => None,
    })
}

/// Runs `work` on the source's rows. `None` if it takes another reader.
fn with_rows<T>(
    job: &mut Job<'_>,
    format: Format,
    work: impl FnOnce(&mut Job<'_>, &dyn Rows) -> Result<(T, usize), Failure>,
) -> Result<Option<T>, Error> {
    let attempt = open(job, format).map_err(Failure::Content).and_then(|rows| {
        let rows = rows.ok_or(Failure::OtherReader)?;
        work(job, &*rows)
    });
    match attempt {
        Ok((result, rooms)) => {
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
    match with_rows(job, format, chunks::load)? {
        Some(grid) => Ok(vec![grid]),
        None => read_whole(job, format),
    }
}

/// Reads a source that was found not to be plain rows.
pub(crate) fn read_whole(job: &mut Job<'_>, format: Format) -> Result<Vec<Grid>, Error> {
    // Those were about the reading that was given up.
    job.warnings.clear();
    if format == Format::Literal { literal::read(job) } else { judge::read(job) }
}

/// Solves a right-down level without holding it. `None` if it takes [`read_whole`].
pub(crate) fn stream(
    job: &mut Job<'_>,
    format: Format,
    with_route: bool,
) -> Result<Option<Solution>, Error> {
    with_rows(job, format, |job, rows| chunks::stream(job, rows, with_route))
}
