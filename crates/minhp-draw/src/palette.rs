//! Colours that stay apart for colour-blind readers: one ramp that darkens with
//! the need, and orange against blue for values.

use crate::ColorBy;
use crate::patches::{Patch, Patches};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Color(pub(crate) [u8; 3]);

pub(crate) const PAPER: Color = Color([255, 255, 255]);
pub(crate) const INK: Color = Color([24, 28, 36]);
pub(crate) const FAINT_INK: Color = Color([84, 92, 104]);
pub(crate) const WALL: Color = Color([58, 62, 72]);
pub(crate) const BEYOND: Color = Color([176, 178, 184]);
pub(crate) const RULE: Color = Color([214, 217, 222]);
pub(crate) const ROUTE: Color = Color([196, 30, 98]);
pub(crate) const HURT: Color = Color([190, 80, 0]);
pub(crate) const HEAL: Color = Color([0, 100, 170]);
pub(crate) const GOLD: Color = Color([250, 214, 70]);
const NEUTRAL: Color = Color([246, 245, 241]);

pub(crate) struct Palette {
    color_by: ColorBy,
    pub(crate) range: (f64, f64),
    /// How far along a ramp to go. Less keeps dark text readable.
    depth: f64,
}

impl Palette {
    pub(crate) fn new(color_by: ColorBy, patches: &Patches<'_>, is_under_text: bool) -> Self {
        Self { color_by, range: patches.range, depth: if is_under_text { 0.55 } else { 0.78 } }
    }

    /// From -1 for the worst loss, or from 0 for the least need, to 1.
    pub(crate) fn strength(&self, amount: f64) -> f64 {
        let (low, high) = self.range;
        match self.color_by {
            ColorBy::Need if high > low => (amount - low) / (high - low),
            // The root keeps a small loss visible beside a large one.
            ColorBy::Value if amount != 0.0 => {
                (amount.abs() / high.max(-low)).sqrt().copysign(amount)
            }
            _ => 0.0,
        }
    }

    /// With its shade, on terrain.
    pub(crate) fn color_of(&self, patches: &Patches<'_>, nth: usize) -> Color {
        let (Color(channels), shade) =
            (self.color(patches.all[nth]), patches.shades.get(nth).unwrap_or(&1.0));
        Color(channels.map(|channel| (f32::from(channel) * shade) as u8))
    }

    pub(crate) fn color(&self, patch: Patch) -> Color {
        let strength = match patch {
            Patch::Wall => return WALL,
            Patch::Outside => return PAPER,
            Patch::Beyond => return BEYOND,
            Patch::Amount(amount) => self.strength(amount),
        };
        let (ramp, from) = match self.color_by {
            ColorBy::Need => (colorous::YELLOW_GREEN_BLUE, 0.0),
            _ if strength == 0.0 => return NEUTRAL,
            _ if strength < 0.0 => (colorous::ORANGES, 0.08),
            _ => (colorous::BLUES, 0.12),
        };
        Color(ramp.eval_continuous(from + strength.abs() * (self.depth - from)).as_array())
    }
}
