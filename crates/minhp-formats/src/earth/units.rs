//! Units of length, each as its metres.

use crate::error::{Fault, fault};

pub(crate) const FOOT: f64 = 0.3048;
const US_FOOT: f64 = 1200.0 / 3937.0;

/// The EPSG's vertical systems that are no heights in metres. The table of codes lacks them.
const HEIGHTS_IN_FEET: [u16; 6] = [5754, 6130, 6131, 6132, 8050, 8228];
const HEIGHTS_IN_US_FEET: [u16; 3] = [5702, 6360, 8052];
const DEPTHS: [u16; 37] = [
    5336, 5612, 5614, 5706, 5715, 5734, 5739, 5789, 5831, 5861, 5862, 5863, 5864, 5865, 5866, 5867,
    5873, 6357, 6358, 6359, 7976, 8051, 8053, 8358, 8378, 8897, 9287, 9288, 9672, 10150, 10151,
    10349, 10364, 10547, 10649, 10650, 10678,
];

/// Any of the feet that surveys use.
pub(crate) fn is_a_foot(metres: f64) -> bool {
    (metres - FOOT).abs() < 1e-4
}

pub(super) fn of_code(code: u16) -> Option<f64> {
    let known = [(9001, 1.0), (9002, FOOT), (9003, US_FOOT), (9030, 1852.0), (9036, 1000.0)];
    known.into_iter().find(|unit| unit.0 == code).map(|unit| unit.1)
}

pub(super) fn depths() -> Fault {
    let help = "turn them into heights with `gdal_calc --calc=-A`, in a system of heights";
    fault("its numbers are depths, which count downwards", help)
}

pub(super) fn of_vertical_system(code: u16) -> Result<f64, Fault> {
    Ok(match code {
        10370..=10379 | 10548..=10552 => return Err(depths()),
        _ if DEPTHS.contains(&code) => return Err(depths()),
        _ if HEIGHTS_IN_FEET.contains(&code) => FOOT,
        _ if HEIGHTS_IN_US_FEET.contains(&code) => US_FOOT,
        _ => 1.0,
    })
}

/// The unit that a text such as `US survey foot` or `metres above sea level` names.
pub(crate) fn metres_in(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let words = || text.split(|c: char| !c.is_alphabetic());
    let is_american = words().any(|word| ["us", "ftus", "survey"].contains(&word));
    words().find_map(|word| match word.replace("meter", "metre").trim_end_matches('s') {
        "ft" | "ftu" | "foot" | "feet" => Some(if is_american { US_FOOT } else { FOOT }),
        "m" | "metre" => Some(1.0),
        "km" | "kilometre" => Some(1000.0),
        "dm" | "decimetre" => Some(0.1),
        "cm" | "centimetre" => Some(0.01),
        "mm" | "millimetre" => Some(0.001),
        _ => None,
    })
}
