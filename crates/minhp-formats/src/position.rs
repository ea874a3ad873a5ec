//! Where a raster lies on the earth, and how far apart that puts its cells.

use crate::error::{Fault, fault};
use crate::remedy::{advice, option};

/// The keys of GeoTIFF that matter here.
pub(crate) const MODEL: u16 = 1024;
pub(crate) const RASTER_TYPE: u16 = 1025;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTION: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;

/// Where a raster lies, so that a table can be written to the same place.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Position {
    /// The x and y of the outer corner of the first cell.
    pub(crate) corner: (f64, f64),
    /// How x grows with each column, and y falls with each row.
    pub(crate) cell: (f64, f64),
    /// GeoTIFF's account of the coordinate system: its keys, their numbers and their texts.
    pub(crate) keys: Vec<u16>,
    pub(crate) numbers: Vec<f64>,
    pub(crate) texts: String,
    /// The same as text, from a `.prj` or an `.aux.xml`.
    pub(crate) prj: Option<String>,
}

enum Unit {
    Degrees,
    /// Metres at the equator only.
    WebMercator,
    Length,
}

/// The metres in a degree of latitude and of longitude, on the WGS 84 ellipsoid.
fn metres_a_degree(latitude: f64) -> (f64, f64) {
    const FLATTENING: f64 = 1.0 / 298.257_223_563;
    let (eccentricity, (sin, cos)) =
        (FLATTENING * (2.0 - FLATTENING), latitude.to_radians().sin_cos());
    let squeeze = 1.0 - eccentricity * sin * sin;
    let across = (6_378_137.0 / squeeze.sqrt()).to_radians();
    (across * (1.0 - eccentricity) / squeeze, across * cos)
}

pub(crate) fn unplaced(why: &str) -> Fault {
    let help = advice![
        "project it to metres, or give the distances with ",
        option("spacing").set("DY,DX")
    ];
    fault(format!("the distance between its cells is not known: {why}"), help)
}

impl Position {
    /// The text of the `.prj` file that goes with an `.asc`, if the input had one.
    pub fn prj(&self) -> Option<&str> {
        self.prj.as_deref()
    }

    pub(crate) fn key(&self, id: u16) -> Option<u16> {
        let mut keys = self.keys.as_chunks::<4>().0.iter().skip(1);
        keys.find(|key| key[..2] == [id, 0]).map(|key| key[3])
    }

    /// A key, unless a file beside the raster gives another system.
    fn key_in_force(&self, id: u16) -> Option<u16> {
        self.key(id).filter(|_| self.prj.is_none())
    }

    fn unit(&self, rows: usize, cols: usize) -> Result<Unit, Fault> {
        let prj = self.prj.as_deref().unwrap_or("").trim_start().to_uppercase();
        let (x, y) = self.corner;
        let (right, bottom) = (x + self.cell.0 * cols as f64, y - self.cell.1 * rows as f64);
        let fits_the_globe =
            x.abs().max(right.abs()) <= 360.01 && y.abs().max(bottom.abs()) <= 90.51;
        let is_local = x == 0.0 && (y == 0.0 || bottom.abs() < 1e-9);
        Ok(match self.key_in_force(MODEL) {
            _ if self.key_in_force(PROJECTION) == Some(3857)
                || prj.contains("MERCATOR_AUXILIARY")
                || prj.contains("PSEUDO-MERCATOR") =>
            {
                Unit::WebMercator
            }
            Some(1) => Unit::Length,
            _ if prj.starts_with("PROJC") || prj.starts_with("LOCAL_CS") => Unit::Length,
            Some(2)
                if self
                    .key_in_force(ANGULAR_UNIT)
                    .is_some_and(|unit| ![9102, 9122].contains(&unit)) =>
            {
                return Err(unplaced("its angles are not in degrees"));
            }
            model if model == Some(2) || prj.starts_with("GEOGC") => fits_the_globe
                .then_some(Unit::Degrees)
                .ok_or_else(|| unplaced("it is in degrees, but lies off the globe"))?,
            // No survey in metres has cells of a few centimetres and lies so near the origin.
            _ if fits_the_globe && !is_local && self.cell.0.abs() < 0.05 => Unit::Degrees,
            _ if !fits_the_globe || is_local && self.cell.0.abs() >= 0.05 => Unit::Length,
            _ if self.cell.0.abs() >= 1.0 && right - x < 359.0 => Unit::Length,
            _ => return Err(unplaced("it does not say whether it is in degrees or in metres")),
        })
    }

    /// The distance between rows and between columns, with a note on how it was found.
    pub(crate) fn spacing(
        &self,
        rows: usize,
        cols: usize,
    ) -> Result<((f64, f64), Option<String>), Fault> {
        let (own, middle) = (
            (self.cell.1.abs(), self.cell.0.abs()),
            self.corner.1 - self.cell.1 * rows as f64 / 2.0,
        );
        let is_in_feet = matches!(self.key_in_force(LINEAR_UNIT), Some(9002 | 9003))
            || self.prj().is_some_and(|prj| prj.to_lowercase().contains("foot"));
        let (unit, latitude, edge, factors) = match self.unit(rows, cols)? {
            Unit::Length => {
                return Ok((
                    own,
                    is_in_feet.then(|| "its distances are in feet, and stay so".to_owned()),
                ));
            }
            Unit::Degrees => (
                "degrees",
                middle,
                middle.abs() + own.0 * rows as f64 / 2.0,
                metres_a_degree(middle),
            ),
            Unit::WebMercator => {
                let latitude = |y: f64| (y / 6_378_137.0).sinh().atan().to_degrees();
                let shrink = latitude(middle).to_radians().cos();
                (
                    "Web Mercator",
                    latitude(middle),
                    latitude(middle.abs() + own.0 * rows as f64 / 2.0),
                    (shrink, shrink),
                )
            }
        };
        let error = 1.0 - edge.to_radians().cos() / latitude.to_radians().cos();
        if error > 0.1 {
            return Err(unplaced(&format!(
                "it is in {unit}, and spans so many latitudes that no one spacing fits"
            )));
        }
        let spacing = (own.0 * factors.0, own.1 * factors.1);
        let off = if error > 0.005 {
            format!(", give or take {:.1}% at its edges", 100.0 * error)
        } else {
            String::new()
        };
        let note = format!(
            "it is in {unit}; at latitude {latitude:.2}, its rows are {:.2} metres apart and its columns {:.2}{off}",
            spacing.0, spacing.1
        );
        Ok((spacing, Some(note)))
    }
}
