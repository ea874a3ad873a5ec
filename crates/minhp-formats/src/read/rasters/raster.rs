//! Heights as they are read, and where they lie.

use crate::error::Error;
use crate::position::Position;
use crate::read::job::Job;
use crate::rules::choices::Format;

pub(crate) struct Raster {
    /// Row by row, with NaN where there is no data.
    pub(crate) heights: Vec<f64>,
    pub(crate) cols: usize,
    pub(crate) position: Option<Position>,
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
