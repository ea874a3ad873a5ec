//! The characters that a text map knows without a legend.

use crate::rules::effect::Effect;

/// What a character means without a legend, with the word for it.
pub(super) fn built_in(glyph: &str, is_moving_ai: bool) -> Option<(Effect, &'static str)> {
    let plain = Effect::default();
    Some(match (glyph, is_moving_ai) {
        ("#" | " ", false) | ("@" | "O" | "T" | "W", true) => {
            (Effect { wall: true, ..plain }, "a wall")
        }
        (".", _) | ("G" | "S", true) => (plain, "a room of value 0"),
        ("S" | "@", false) => (Effect { start: true, ..plain }, "the start"),
        ("E" | ">", false) => (Effect { goal: true, ..plain }, "a goal"),
        _ => return None,
    })
}
