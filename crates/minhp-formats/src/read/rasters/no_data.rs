//! The numbers that stand for no data.

/// What the usual tools write for no data.
const USUAL: [f64; 14] = [
    -999.0,
    -8888.0,
    -9999.0,
    -9999.9,
    -9999.9_f32 as f64,
    -32766.0,
    -32767.0,
    -32768.0,
    -99999.0,
    -999_999.0,
    -2_147_483_647.0,
    -2_147_483_648.0,
    32767.0,
    65535.0,
];

/// Others write about the least or the greatest `f32`.
fn is_usual(height: f64) -> bool {
    USUAL.contains(&height) || (1e30..1e39).contains(&height.abs())
}

/// Whether a cell holds the number that a file declares. One of the two may have been rounded.
pub(super) fn is_declared(cell: f64, none: f64) -> bool {
    let tolerance = match none.abs() {
        size if size > 1e30 => size * 1e-3,
        size if size > 999.0 && size.fract() != 0.0 => 1.0,
        size => size * f64::from(f32::EPSILON),
    };
    cell == none || none.is_finite() && (cell - none).abs() < tolerance
}

/// Makes NaN of the usual numbers for no data, where no other height comes half way to them.
/// Returns a warning if there were any.
pub(crate) fn blank_undeclared(heights: &mut [f64]) -> Option<String> {
    // This takes no branch, and is all that most rasters need.
    if !heights.iter().fold(false, |is_far, &it| is_far | (it <= -999.0) | (it >= 32767.0)) {
        return None;
    }
    let real = heights.iter().filter(|&&height| !is_usual(height));
    let (low, high) = real.fold((0.0_f64, 0.0_f64), |(low, high), &it| (low.min(it), high.max(it)));
    let (mut first, mut count) = (None, 0);
    for height in heights {
        if is_usual(*height) && !(low..=high).contains(&(*height / 2.0)) {
            first.get_or_insert(std::mem::replace(height, f64::NAN));
            count += 1;
        }
    }
    Some(format!(
        "{} is no likely height, so it is taken for no data ({} of them); declare it as the no-data value, or write NaN",
        first?, count
    ))
}
