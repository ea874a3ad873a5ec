//! Rooms, amounts and routes as a level's users write them.

use std::fmt::Display;

use crate::{Atlas, Error, Place, Pos, Reason, Resolution, Step};

/// How a level's rooms and amounts are written. The default is rows, columns and whole numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notation {
    /// The names of its rooms.
    pub atlas: Atlas,
    /// What one unit of health stands for; `None` if amounts are whole numbers.
    pub resolution: Option<Resolution>,
    /// With one, such as `Wh`, sentences speak of charge and not of health.
    pub unit: Option<String>,
    /// What the spacing of a terrain is in, if that is known: `m` or `ft`. This is for readers, writers
    /// and pictures, and may change.
    #[doc(hidden)]
    pub length_unit: Option<String>,
}

impl Notation {
    /// Puts the two together.
    pub fn new(atlas: Atlas, resolution: Option<Resolution>) -> Self {
        Self { atlas, resolution, unit: None, length_unit: None }
    }

    /// A room.
    pub fn place(&self, pos: Pos) -> Place<'_> {
        self.atlas.place(pos)
    }

    /// A health, a value or a cost.
    pub fn amount(&self, units: i64) -> impl Display + use<> {
        self.resolution.unwrap_or(Resolution::ONE).show(units)
    }

    /// The same with its [`unit`](Self::unit), as in `17 Wh`.
    pub fn quantity(&self, units: i64) -> String {
        self.with_unit(self.amount(units))
    }

    /// A number that is written already, with the [`unit`](Self::unit).
    pub fn with_unit(&self, number: impl Display) -> String {
        self.unit.as_ref().map_or_else(|| number.to_string(), |unit| format!("{number} {unit}"))
    }

    /// `health`, or with a [`unit`](Self::unit) `charge`.
    pub fn health_word(&self) -> &'static str {
        if self.unit.is_some() { "charge" } else { "health" }
    }

    /// Why a level is impossible, with its [word for health](Self::health_word).
    pub fn reason(&self, reason: &Reason) -> String {
        reason
            .to_string()
            .replace("takes more health", &format!("takes more {}", self.health_word()))
    }

    /// A move, or a link such as `@cellar:3,4`.
    pub fn step(&self, step: Step) -> String {
        let Step::Link(to) = step else { return step.to_string() };
        let name = format!("{:#}", self.place(to));
        let is_odd =
            |c: char| c.is_whitespace() || "()[]{}\"'".contains(c) || c.escape_debug().len() > 1;
        if !name.is_empty() && !name.contains(is_odd) {
            return format!("@{name}");
        }
        // What a terminal would obey is written as an escape too.
        let json = serde_json::Value::from(name).to_string();
        let escaped = json.chars().map(|c| match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                format!("\\u{:04x}", c as u32)
            }
            _ => c.to_string(),
        });
        format!("@{}", escaped.collect::<String>())
    }

    /// Refuses an amount outside a range.
    pub(crate) fn check_range(
        &self,
        what: &str,
        value: i64,
        least: i64,
        most: i64,
    ) -> Result<(), Error> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        let [value, least, most] = [value, least, most].map(|units| self.amount(units));
        Err(Error::Invalid(format!("{what} is {value}; give one from {least} to {most}")))
    }
}
