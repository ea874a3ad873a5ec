//! The options that flags and a rules file both give, and the names of choices.

use std::str::FromStr;
use std::time::Duration;

use minhp::{Moves, Once, Pos, Rules};

/// Options of the game, each given or left to the level's default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// See [`Rules::moves`]. The default is right-down for number grids, and 4 for maps.
    pub moves: Option<Moves>,
    /// See [`Rules::start`]. Wins over a map's mark.
    pub start: Option<Pos>,
    /// See [`Rules::goals`]. Wins over a map's marks.
    pub goals: Vec<Pos>,
    /// See [`Rules::floor`].
    pub floor: Option<i64>,
    /// See [`Rules::cap`].
    pub cap: Option<i64>,
    /// See [`Rules::step_cost`].
    pub step_cost: Option<i64>,
    /// See [`Rules::diagonal_cost`].
    pub diagonal_cost: Option<i64>,
    /// See [`Rules::once`].
    pub once: Option<Once>,
    /// See [`minhp::Options::time_limit`].
    pub time_limit: Option<Duration>,
}

impl Settings {
    /// These settings, with those of `other` where these give none.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            moves: self.moves.or(other.moves),
            start: self.start.or(other.start),
            goals: if self.goals.is_empty() { other.goals } else { self.goals },
            floor: self.floor.or(other.floor),
            cap: self.cap.or(other.cap),
            step_cost: self.step_cost.or(other.step_cost),
            diagonal_cost: self.diagonal_cost.or(other.diagonal_cost),
            once: self.once.or(other.once),
            time_limit: self.time_limit.or(other.time_limit),
        }
    }

    /// The rules for a number grid.
    pub fn rules(&self) -> Rules {
        self.rules_over(Rules::default())
    }

    /// Other rules, changed where these settings give something.
    pub fn rules_over(&self, mut rules: Rules) -> Rules {
        rules.moves = self.moves.unwrap_or(rules.moves);
        rules.start = self.start.or(rules.start);
        if !self.goals.is_empty() {
            rules.goals.clone_from(&self.goals);
        }
        rules.floor = self.floor.unwrap_or(rules.floor);
        rules.cap = self.cap.or(rules.cap);
        rules.step_cost = self.step_cost.unwrap_or(rules.step_cost);
        rules.diagonal_cost = self.diagonal_cost.or(rules.diagonal_cost);
        rules.once = self.once.unwrap_or(rules.once);
        rules
    }
}

fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        format!("choose one of {}", names.join(", "))
    })
}

/// Reads `right-down`, `4` or `8`.
///
/// # Errors
/// A message that lists the choices.
pub fn parse_moves(word: &str) -> Result<Moves, String> {
    choose(word, &[("right-down", Moves::RightDown), ("4", Moves::Four), ("8", Moves::Eight)])
}

/// Reads `none`, `gains` or `all`.
///
/// # Errors
/// A message that lists the choices.
pub fn parse_once(word: &str) -> Result<Once, String> {
    choose(word, &[("none", Once::None), ("gains", Once::Gains), ("all", Once::All)])
}

/// A kind of file. Parses from its name in lower case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Decided by the content.
    #[default]
    Auto,
    /// JSON, or an array pasted from source code.
    Literal,
    /// Rows of numbers between commas, semicolons, tabs, spaces or bars.
    Delimited,
    /// `R C` and then the numbers, with an optional count of cases first.
    Judge,
    /// NumPy's `.npy`.
    Npy,
    /// An Excel workbook.
    Xlsx,
    /// A text map, one character a room.
    Map,
    /// A Tiled map, as TMX or JSON.
    Tiled,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let formats = [
            ("auto", Self::Auto),
            ("literal", Self::Literal),
            ("delimited", Self::Delimited),
            ("judge", Self::Judge),
            ("npy", Self::Npy),
            ("xlsx", Self::Xlsx),
            ("map", Self::Map),
            ("tiled", Self::Tiled),
        ];
        choose(word, &formats)
    }
}
