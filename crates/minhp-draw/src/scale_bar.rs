//! Lengths on the ground, in words and as a bar.

use crate::drawing::{Align, Drawing};
use crate::palette::INK;

pub(crate) const HEIGHT: f32 = 26.0;

/// A length or a height, to a tenth or to three digits. This is for the command, and may change.
pub fn rough(amount: f64) -> String {
    let text = if amount < 100.0 { format!("{amount:.2e}") } else { format!("{amount:.1}") };
    text.parse().unwrap_or(amount).to_string()
}

/// A length such as `2.5 km`.
pub(crate) fn length_text(length: f64, unit: Option<&str>) -> String {
    match unit {
        Some("m") if length >= 1000.0 => format!("{} km", rough(length / 1000.0)),
        Some(unit) => format!("{} {unit}", rough(length)),
        None => rough(length),
    }
}

/// A bar of a round length, for a map of this width whose pixels are each so long.
pub(crate) fn draw(width: f32, pixel: f64, unit: Option<&str>) -> Drawing {
    let most = f64::from(width.max(120.0)) / 4.0 * pixel;
    let power = 10_f64.powf(most.log10().floor());
    let length = power * [5.0, 2.0].into_iter().find(|times| times * power <= most).unwrap_or(1.0);
    let (right, mut drawing) = ((length / pixel) as f32, Drawing::new((width, HEIGHT)));
    drawing.line(vec![(0.0, 10.0), (0.0, 16.0), (right, 16.0), (right, 10.0)], INK, 1.5);
    drawing.text(length_text(length, unit), (right + 8.0, 18.0), 13.0, INK, Align::Left);
    drawing
}
