//! A coordinate system: its units, and its points as latitudes and longitudes.

use geographiclib_rs::{Geodesic, InverseGeodesic};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::Point;
use super::definition::{Definition, WGS_84, unknown};
use crate::error::Fault;

const EARTH_RADIUS: f64 = 6_378_137.0;

pub(crate) struct System {
    /// `None` for a plane that lies nowhere in particular.
    pub(crate) globe: Option<Globe>,
    /// The metres in a unit of x and y; `None` for degrees.
    pub(crate) unit: Option<f64>,
}

/// How a system lies on its planet.
pub(crate) struct Globe {
    own: Proj,
    /// Angles without a datum, so that none is shifted.
    unshifted: Proj,
    wgs_84: Proj,
    ground: Geodesic,
    /// Whether its datum lies off WGS 84 by a shift that is not known.
    is_rough: bool,
}

fn projection(text: &str) -> Result<Proj, Fault> {
    // These name grids of corrections, which are not at hand.
    let is_kept = |word: &&str| !word.contains("grids=") || word.ends_with("@null");
    let words = Vec::from_iter(text.split_whitespace().filter(is_kept));
    match Proj::from_proj_string(&words.join(" ").replace("+datum=NAD27", "+ellps=clrk66")) {
        Ok(proj) if proj.has_inverse() && !proj.is_geocent() => Ok(proj),
        Ok(_) => Err(unknown("its system is no map")),
        Err(error) => {
            Err(unknown(format!("its projection is not served: {:.100}", error.to_string())))
        }
    }
}

impl System {
    /// Of an EPSG code such as `EPSG:4326`, of WKT, or of PROJ's text.
    pub(crate) fn of_text(text: &str) -> Result<Self, Fault> {
        let definition = Definition::of_text(text)?;
        if definition.proj.is_empty() {
            return Ok(Self { globe: None, unit: Some(definition.local_unit()) });
        }
        // Older tables leave out that these axes point south and west.
        let is_turned_krovak =
            definition.proj.contains("krovak") && definition.wkt.contains("SOUTH]");
        let own = projection(
            &(definition.proj.clone() + if is_turned_krovak { " +axis=swu" } else { "" }),
        )?;
        if own.is_latlong() && definition.is_in_grads() {
            return Err(unknown("its angles are not in degrees"));
        }
        let unit = (!own.is_latlong()).then(|| own.to_meter());
        Ok(Self { globe: Some(Globe::new(own, &definition)?), unit })
    }

    pub(crate) fn wgs_84() -> Self {
        Self::of_text(WGS_84).expect("WGS 84 is known")
    }
}

fn convert(from: &Proj, to: &Proj, (mut x, mut y): Point) -> Option<Point> {
    if from.is_latlong() {
        (x, y) = (x.to_radians(), (y.abs() <= 90.0).then_some(y)?.to_radians());
    }
    let (x, y) = transform_xy(from, to, x, y).ok().filter(|(x, y)| (x + y).is_finite())?;
    Some(if to.is_latlong() { (x.to_degrees(), y.to_degrees()) } else { (x, y) })
}

/// A longitude, give or take whole turns, that lies within half a turn of another.
pub(super) fn longitude_near(longitude: f64, other: f64) -> f64 {
    longitude - 360.0 * ((longitude - other) / 360.0).round_ties_even()
}

impl Globe {
    fn new(own: Proj, definition: &Definition) -> Result<Self, Fault> {
        let (radius, polar_radius) = own.ellipse_parameters();
        // WKT may give the radius in feet.
        let flattening = match definition.ellipsoid() {
            Some((_, flattening)) => flattening,
            None if definition.proj.contains("@null") => 1.0 / 298.257_223_563,
            None => 1.0 - polar_radius / radius,
        };
        let has_shift = definition.proj.contains("+towgs84")
            || definition.proj.contains("+datum") && !definition.proj.contains("NAD27");
        let is_an_old_earth =
            (1.0..50_000.0).contains(&(radius - EARTH_RADIUS).abs()) && flattening > 0.0;
        Ok(Self {
            own,
            unshifted: projection(&format!("+proj=longlat +a={radius} +b={polar_radius}"))?,
            wgs_84: projection(WGS_84)?,
            ground: Geodesic::new(radius, flattening),
            is_rough: is_an_old_earth && !has_shift,
        })
    }

    pub(crate) fn is_in_degrees(&self) -> bool {
        self.own.is_latlong()
    }

    /// A warning if latitudes and longitudes are not quite those of WGS 84.
    pub(crate) fn doubt(&self) -> Option<&'static str> {
        self.is_rough.then_some(
            "how its datum lies to WGS 84 is not known, so places may be some hundred metres off; convert it to WGS 84",
        )
    }

    /// The longitude and latitude of a point in WGS 84, or on another planet in that one's own.
    pub(crate) fn degrees_of(&self, point: Point) -> Option<Point> {
        let (longitude, latitude) = convert(&self.own, &self.wgs_84, point)?;
        Some((longitude_near(longitude, 0.0), latitude))
    }

    /// The reverse of that. `None` where the projection does not reach.
    pub(crate) fn point_of(&self, degrees: Point) -> Option<Point> {
        let point = convert(&self.wgs_84, &self.own, degrees)?;
        // Far from its home, a projection may give any number.
        let back = self.degrees_of(point)?;
        let across = (longitude_near(back.0, degrees.0) - degrees.0) * degrees.1.to_radians().cos();
        (across.hypot(back.1 - degrees.1) < 0.01).then_some(point)
    }

    /// The distance on the ground. `None` if a point lies off the globe.
    pub(crate) fn metres_between(&self, one: Point, other: Point) -> Option<f64> {
        let [one, other] = [one, other].map(|point| convert(&self.own, &self.unshifted, point));
        let (one, other) = one.zip(other)?;
        let metres: f64 = self.ground.inverse(one.1, one.0, other.1, other.0);
        metres.is_finite().then_some(metres)
    }

    /// The metres in a unit of x and in one of y, near a point.
    pub(crate) fn metres_at(&self, (x, y): Point) -> Option<(f64, f64)> {
        let step = if self.is_in_degrees() { 1e-4_f64.copysign(-y) } else { 1.0 };
        let along = |to| Some(self.metres_between((x, y), to)? / step.abs());
        along((x + step, y)).zip(along((x, y + step)))
    }
}
