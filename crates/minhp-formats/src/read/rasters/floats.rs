//! Number grids as floats, for heights.
//!
//! The readers give 32 bits a cell. So a grid with fractions is read twice, for the high
//! and for the low half of each float.

use minhp::{Grid, Pos};

use crate::error::Error;
use crate::read::job::{Job, Reading};
use crate::read::numbers::read;
use crate::rules::choices::Format;
use crate::rules::scale::Scale;
use crate::source::reserve;

fn cells(grid: &Grid) -> impl Iterator<Item = Option<i32>> {
    (0..grid.rows())
        .flat_map(move |row| (0..grid.cols()).map(move |col| grid.get(Pos::new(row, col))))
}

/// Each grid's numbers, with NaN for a wall, and its columns.
pub(super) fn read_floats(
    job: &mut Job<'_>,
    format: Format,
) -> Result<Vec<(Vec<f64>, usize)>, Error> {
    let mut read_as = |scale| {
        let reading = Reading { scale, ..job.reading.clone() };
        let mut own = Job::new(&reading, job.source.clone());
        let grids = read(&mut own, format)?;
        // Cells without data are usual among heights.
        job.warnings =
            own.warnings.into_iter().filter(|warning| !warning.contains("None or NaN")).collect();
        Ok::<_, Error>(grids)
    };
    let (grids, lows) = match read_as(None) {
        Ok(grids) => (grids, Vec::new()),
        Err(_) => (read_as(Some(Scale::float_bits(32)))?, read_as(Some(Scale::float_bits(0)))?),
    };
    let convert = |(nth, grid): (usize, &Grid)| {
        let mut floats = Vec::new();
        reserve(&mut floats, grid.rows() * grid.cols()).map_err(|fault| job.source.error(fault))?;
        let join = |(high, low): (i32, i32)| {
            f64::from_bits(u64::from(high.cast_unsigned()) << 32 | u64::from(low.cast_unsigned()))
        };
        match lows.get(nth) {
            Some(lows) => floats.extend(
                cells(grid)
                    .zip(cells(lows))
                    .map(|(high, low)| high.zip(low).map_or(f64::NAN, join)),
            ),
            None => floats.extend(cells(grid).map(|cell| cell.map_or(f64::NAN, f64::from))),
        }
        Ok((floats, grid.cols()))
    };
    grids.iter().enumerate().map(convert).collect()
}
