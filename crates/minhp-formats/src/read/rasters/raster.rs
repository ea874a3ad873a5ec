//! The cells of a raster as they are read, and where they lie.

use super::no_data::blank_undeclared;
use crate::earth::{Position, System, is_a_foot, metres_in, unplaced};
use crate::error::{Fault, quoted};
use crate::read::job::Job;

#[derive(Default)]
pub(crate) struct Raster {
    /// Row by row, with NaN where there is no data.
    pub(crate) cells: Vec<f64>,
    pub(crate) cols: usize,
    pub(crate) position: Option<Position>,
    /// What the file calls the unit of its cells.
    pub(crate) unit: Option<String>,
    /// Whether it has scattered points of reference in place of a position.
    pub(crate) is_warped: bool,
}

/// What lengths a raster of heights has.
pub(crate) struct Lengths {
    /// The distance between rows, and between columns.
    pub(crate) spacing: (f64, f64),
    /// `m` or `ft`, if that is known.
    pub(crate) unit: Option<&'static str>,
}

impl Raster {
    pub(crate) fn rows(&self) -> usize {
        self.cells.len() / self.cols.max(1)
    }

    /// The metres in a unit of its heights, if it says.
    fn height_unit(&self, job: &mut Job<'_>) -> Result<Option<f64>, Fault> {
        let of_system = self.position.as_ref().map_or(Ok(None), Position::height_unit)?;
        let Some(text) = self.unit.as_ref().filter(|text| !text.trim().is_empty()) else {
            return Ok(of_system);
        };
        let unit = metres_in(text).or(of_system);
        if unit.is_none() {
            job.warn(format!(
                "its heights are in {}, which is no known length, so they stay as they are",
                quoted(text)
            ));
        }
        Ok(unit)
    }

    /// Puts its heights in metres, unless they and its cells are in feet. Returns the metres in the
    /// unit that they have then.
    fn convert_heights(
        &mut self,
        job: &mut Job<'_>,
        system: Option<&System>,
    ) -> Result<f64, Fault> {
        let (cells, heights) = (system.and_then(|system| system.unit), self.height_unit(job)?);
        if let Some(foot) = cells.filter(|&unit| is_a_foot(unit) && heights.is_none_or(is_a_foot)) {
            job.note("its distances and heights are in feet and stay so, which makes `flat` and `climb` count for a foot");
            return Ok(foot);
        }
        if let Some(unit) = heights.filter(|&unit| unit != 1.0) {
            job.note(format!("its heights are multiplied by {} to be metres", unit as f32));
            self.cells.iter_mut().for_each(|height| *height *= unit);
        }
        Ok(1.0)
    }

    /// Makes heights of its cells, in the unit of their distances. `given` is a spacing that wins
    /// over its own.
    pub(crate) fn measure(
        &mut self,
        job: &mut Job<'_>,
        given: Option<(f64, f64)>,
    ) -> Result<Lengths, Fault> {
        if let Some(warning) = blank_undeclared(&mut self.cells) {
            job.warn(warning);
        }
        let system =
            match self.position.as_ref().map(|it| it.system_of_cells(self.rows(), self.cols)) {
                Some(Err(fault)) if given.is_none() => return Err(unplaced(&fault.cause)),
                None if self.is_warped && given.is_none() => return Err(unplaced("it is warped")),
                found => found.and_then(Result::ok).flatten(),
            };
        let metres = self.convert_heights(job, system.as_ref())?;
        let unit = system.as_ref().map(|_| if metres == 1.0 { "m" } else { "ft" });
        let (None, Some(position)) = (given, &self.position) else {
            return Ok(Lengths { spacing: given.unwrap_or((1.0, 1.0)), unit });
        };
        let found = position.spacing(system.as_ref(), self.rows(), self.cols)?;
        let spacing = (found.metres.0 / metres, found.metres.1 / metres);
        let is_converted = system.is_some_and(|system| system.unit != Some(metres));
        if !found.is_own || is_converted || found.error.is_some() {
            let off = found.error.map_or(String::new(), |error| {
                format!(", give or take {:.1}% at its edges", 100.0 * error)
            });
            let unit = if metres == 1.0 { "metres" } else { "feet" };
            job.note(format!(
                "on the ground, its rows are {:.2} {unit} apart and its columns {:.2}{off}",
                spacing.0, spacing.1
            ));
        }
        Ok(Lengths { spacing, unit })
    }
}
