//! How far apart the cells of a raster are on the ground.

use super::Position;
use super::system::System;
use crate::error::{Fault, fault};
use crate::remedy::{advice, option};

/// A spacing may be off by this share without a word, and by the next at most.
const TOLERATED: f64 = 0.005;
const MOST_ERROR: f64 = 0.1;

/// From a cell to the next row, the next column, and its two lower corners.
const STEPS: [(f64, f64); 4] = [(1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, -1.0)];

pub(crate) fn unplaced(why: &str) -> Fault {
    let help = advice![
        "project it to metres, or give the distances with ",
        option("spacing").set("DY,DX")
    ];
    fault(format!("the distance between its cells is not known: {why}"), help)
}

pub(crate) struct Spacing {
    /// Between rows, and between columns.
    pub(crate) metres: (f64, f64),
    /// Whether those are what the file's own units say.
    pub(crate) is_own: bool,
    /// The share by which they are off at worst, if that is worth a word.
    pub(crate) error: Option<f64>,
}

impl Position {
    /// The system of a raster. One that names none is in degrees of WGS 84 if it looks so.
    pub(crate) fn system_of_cells(
        &self,
        rows: usize,
        cols: usize,
    ) -> Result<Option<System>, Fault> {
        if let Some(system) = self.system()? {
            return Ok(Some(system));
        }
        let ((x, y), (right, bottom)) = (self.corner, self.point_at(rows as f64, cols as f64));
        let fits_the_globe =
            x.abs().max(right.abs()) <= 360.01 && y.abs().max(bottom.abs()) <= 90.51;
        let is_local = x == 0.0 && (y == 0.0 || bottom.abs() < 1e-9);
        let size = self.cell.0.hypot(self.turn.1);
        // No survey in metres has cells of a few centimetres and lies so near the origin.
        if fits_the_globe && !is_local && size < 0.05 {
            Ok(Some(System::wgs_84()))
        } else if !fits_the_globe || is_local && size >= 0.05 || size >= 1.0 && right - x < 359.0 {
            Ok(None)
        } else {
            Err(fault("it does not say whether it is in degrees or in metres", "give it a `.prj`"))
        }
    }

    /// The length of a step by so many rows and columns, in the file's own unit.
    fn own_length(&self, (rows, cols): (f64, f64)) -> f64 {
        let (x, y) = self.point_at(rows, cols);
        (x - self.corner.0).hypot(y - self.corner.1)
    }

    /// The metres of each of the [`STEPS`] across the cell at a row and a column.
    fn lengths_at(&self, system: Option<&System>, row: f64, col: f64) -> Result<[f64; 4], Fault> {
        let mut lengths =
            STEPS.map(|step| self.own_length(step) * system.and_then(|it| it.unit).unwrap_or(1.0));
        let Some(globe) = system.and_then(|system| system.globe.as_ref()) else {
            return Ok(lengths);
        };
        for (length, (rows, cols)) in lengths.iter_mut().zip(STEPS) {
            // A cell at a pole may jut out over it.
            let [one, other] =
                [-0.25, 0.25].map(|half| self.point_at(row + half * rows, col + half * cols));
            *length = 2.0
                * globe
                    .metres_between(one, other)
                    .ok_or_else(|| unplaced("it lies off the globe"))?;
        }
        Ok(lengths)
    }

    pub(crate) fn spacing(
        &self,
        system: Option<&System>,
        rows: usize,
        cols: usize,
    ) -> Result<Spacing, Fault> {
        let places = |count: usize| [0.5, count as f64 / 2.0, count as f64 - 0.5];
        let [down, across, ..] = self.lengths_at(system, places(rows)[1], places(cols)[1])?;
        if !(down > 0.0 && across > 0.0 && (down + across).is_finite()) {
            return Err(unplaced("its cells have no size"));
        }
        let unit = system.map_or(Some(1.0), |system| system.unit);
        let own =
            unit.map(|unit| (unit * self.own_length(STEPS[0]), unit * self.own_length(STEPS[1])));
        let own = own.filter(|own| {
            (own.0 / down - 1.0).abs().max((own.1 / across - 1.0).abs()) <= TOLERATED
        });
        let (metres, mut error) = (own.unwrap_or((down, across)), 0.0_f64);
        for (row, col) in
            places(rows).into_iter().flat_map(|row| places(cols).map(|col| (row, col)))
        {
            for (length, step) in self.lengths_at(system, row, col)?.into_iter().zip(STEPS) {
                error =
                    error.max((length / (step.0 * metres.0).hypot(step.1 * metres.1) - 1.0).abs());
            }
        }
        if error > MOST_ERROR {
            let why = format!(
                "its cells differ or lean so much that one spacing is {:.0}% off",
                100.0 * error
            );
            return Err(unplaced(&why));
        }
        Ok(Spacing { metres, is_own: own.is_some(), error: (error > TOLERATED).then_some(error) })
    }
}
