//! Heights: GeoTIFF, ESRI ASCII and any number grid.

mod band;
mod chunks;
mod esri;
mod geotiff;
mod no_data;
mod raster;

pub(crate) use esri::is_esri;
pub(crate) use geotiff::is_tiff;
pub(crate) use no_data::blank_undeclared;
pub(crate) use raster::Raster;

use crate::error::Error;
use crate::read::job::Job;
use crate::read::numbers;
use crate::read::tables::cell::Numbers;
use crate::rules::choices::Format;

pub(crate) fn read(job: &mut Job<'_>, format: Format) -> Result<Vec<Raster>, Error> {
    if format == Format::Raster {
        let is_tiff = is_tiff(&job.source.slice(0..4)?);
        let (mut raster, band) = if is_tiff { geotiff::read(job) } else { esri::read(job) }?;
        band.apply(job, &mut raster.heights);
        return Ok(vec![raster]);
    }
    job.numbers = Numbers::Heights;
    let mut rasters = Vec::new();
    for cells in numbers::read_cells(job, format)? {
        let cols = cells.cols;
        let heights = cells.into_heights().map_err(|fault| job.source.error(fault))?;
        rasters.push(Raster { heights, cols, position: None });
    }
    Ok(rasters)
}
