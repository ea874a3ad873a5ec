//! Where a level lies on the Earth, or on another planet.

mod areas;
mod definition;
mod geokeys;
mod position;
mod site;
mod spacing;
mod system;
mod units;

pub(crate) use areas::Stencil;
pub(crate) use geokeys::{MODEL, RASTER_TYPE};
pub use position::Position;
pub(crate) use site::{Rooms, Site};
pub(crate) use spacing::unplaced;
pub(crate) use system::{Globe, System};
pub(crate) use units::{FOOT, is_a_foot, metres_in};

/// An x and a y, or a longitude and a latitude in degrees.
pub(crate) type Point = (f64, f64);

/// Whether an x and a y are small enough to be a longitude and a latitude.
pub(crate) fn may_be_degrees(&(x, y): &Point) -> bool {
    x.abs() <= 360.0 && y.abs() <= 90.0
}
