//! Heights: GeoTIFF, ESRI ASCII and any number grid.

mod esri;
mod floats;
mod geotiff;
mod raster;
mod zstd;

pub(crate) use esri::is_esri;
pub(crate) use geotiff::is_tiff;
pub(crate) use raster::Raster;

use crate::error::Error;
use crate::read::job::Job;
use crate::rules::choices::Format;

pub(crate) fn read(job: &mut Job<'_>, format: Format) -> Result<Vec<Raster>, Error> {
    if format != Format::Raster {
        let grids = floats::read_floats(job, format)?.into_iter();
        return Ok(grids.map(|(heights, cols)| Raster { heights, cols, position: None }).collect());
    }
    let is_tiff = is_tiff(&job.source.slice(0..4)?);
    Ok(vec![if is_tiff { geotiff::read(job) } else { esri::read(job) }?])
}
