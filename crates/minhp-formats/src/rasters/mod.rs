//! Heights: GeoTIFF, ESRI ASCII and any number grid.

mod esri;
mod geotiff;
mod position;

pub(crate) use esri::{is_esri, write as write_esri};
pub(crate) use geotiff::{is_tiff, write as write_geotiff};
pub use position::Position;

use crate::choices::Format;
use crate::error::Error;
use crate::job::Job;
use crate::numbers;

pub(crate) struct Raster {
    /// Row by row, with NaN where there is no data.
    pub(crate) heights: Vec<f64>,
    pub(crate) cols: usize,
    pub(crate) position: Option<Position>,
}

pub(crate) fn read(job: &mut Job<'_>, format: Format) -> Result<Vec<Raster>, Error> {
    if format != Format::Raster {
        let grids = numbers::read_floats(job, format)?.into_iter();
        return Ok(grids.map(|(heights, cols)| Raster { heights, cols, position: None }).collect());
    }
    let is_tiff = is_tiff(&job.source.slice(0..4)?);
    Ok(vec![if is_tiff { geotiff::read(job) } else { esri::read(job) }?])
}

impl Raster {
    /// The distance between rows and between columns, as the file has it.
    pub(crate) fn spacing(&self, job: &mut Job<'_>, format: Format) -> Result<(f64, f64), Error> {
        let Some(position) = &self.position else {
            if format == Format::Raster {
                job.warn("it does not say where it lies, so its cells are taken to be 1 apart");
            }
            return Ok((1.0, 1.0));
        };
        let found = position.spacing(self.heights.len() / self.cols, self.cols);
        let (spacing, note) = found.map_err(|fault| job.source.error(fault))?;
        job.notes.extend(
            note.map(|note| crate::error::printable(&format!("{}: {note}", job.source.name()))),
        );
        Ok(spacing)
    }
}
