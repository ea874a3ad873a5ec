//! Rooms, amounts and routes as a level's users write them.

use std::fmt::{self, Display};

use crate::{Answer, Atlas, Error, Place, Pos, Resolution, Route, Step};

/// How a level's rooms and amounts are written. The default is rows, columns and whole numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notation {
    /// The names of its rooms.
    pub atlas: Atlas,
    /// What one unit of health stands for; `None` if amounts are whole numbers.
    pub resolution: Option<Resolution>,
}

struct RouteText<'a>(&'a Notation, &'a Route);

impl Display for RouteText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1.write(f, |f, to| f.write_str(&self.0.step(Step::Link(to))))
    }
}

impl Notation {
    /// Puts the two together.
    pub fn new(atlas: Atlas, resolution: Option<Resolution>) -> Self {
        Self { atlas, resolution }
    }

    /// A room.
    pub fn place(&self, pos: Pos) -> Place<'_> {
        self.atlas.place(pos)
    }

    /// A health, a value or a cost.
    pub fn amount(&self, units: i64) -> impl Display + use<> {
        self.resolution.unwrap_or(Resolution::ONE).show(units)
    }

    /// `7`, `impossible`, `12..15` or `12..?`.
    pub fn answer(&self, answer: &Answer) -> String {
        match (answer.at_least(), answer.need()) {
            (None, _) => "impossible".to_owned(),
            (Some(low), None) => format!("{}..?", self.amount(low)),
            (Some(low), Some(high)) if low < high => {
                format!("{}..{}", self.amount(low), self.amount(high))
            }
            (_, Some(need)) => self.amount(need).to_string(),
        }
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

    /// A route.
    pub fn route<'a>(&'a self, route: &'a Route) -> impl Display {
        RouteText(self, route)
    }

    /// Reads a route.
    ///
    /// # Errors
    /// If the text is no route, or a link names no room.
    pub fn parse_route(&self, text: &str) -> Result<Route, Error> {
        Route::parse(text, &self.atlas)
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
