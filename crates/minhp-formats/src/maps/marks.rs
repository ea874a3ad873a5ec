//! The characters that a text map knows without a legend.

use super::legend::Effect;

/// What a character means without a legend, with the word for it.
pub(super) fn built_in(glyph: &str) -> Option<(Effect<'static>, &'static str)> {
    let plain = Effect::default();
    Some(match glyph {
        "#" | " " => (Effect { wall: true, ..plain }, "a wall"),
        "." => (plain, "a room of value 0"),
        "S" | "@" => (Effect { start: true, ..plain }, "the start"),
        "E" | ">" => (Effect { goal: true, ..plain }, "a goal"),
        _ => return None,
    })
}
