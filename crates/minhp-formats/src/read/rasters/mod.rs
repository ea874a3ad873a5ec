//! Heights and other rasters: GeoTIFF, ESRI ASCII and any number grid.

mod band;
mod chunks;
mod esri;
mod geotiff;
mod no_data;
mod raster;

pub(crate) use esri::is_esri;
pub(crate) use geotiff::is_tiff;
pub(crate) use no_data::blank_undeclared;
pub(crate) use raster::{Lengths, Raster};

use crate::error::Error;
use crate::read::job::Job;
use crate::read::numbers;
use crate::read::tables::cell::Numbers;
use crate::rules::choices::Format;

/// `keeps_zeros` is for a mask, in which 0 means something even if it stands for no data.
pub(crate) fn read(
    job: &mut Job<'_>,
    format: Format,
    keeps_zeros: bool,
) -> Result<Vec<Raster>, Error> {
    if format == Format::Raster {
        let is_tiff = is_tiff(&job.source.slice(0..4)?);
        let (mut raster, mut band) = if is_tiff { geotiff::read(job) } else { esri::read(job) }?;
        band.no_data.retain(|&none| none != 0.0 || !keeps_zeros);
        band.apply(job, &mut raster.cells);
        return Ok(vec![Raster { unit: band.unit, ..raster }]);
    }
    job.numbers = Numbers::Heights;
    let mut rasters = Vec::new();
    for read in numbers::read_cells(job, format)? {
        let cols = read.cols;
        let cells = read.into_heights().map_err(|fault| job.source.error(fault))?;
        rasters.push(Raster { cells, cols, ..Raster::default() });
    }
    Ok(rasters)
}
