//! The options of the game. Each is declared here once, and reaches the command's
//! flags, the rules file and Python from here.

use std::collections::BTreeMap;
use std::time::Duration;

use minhp::{Moves, Once, Pos, Rules};

use crate::choices::{parse_moves, parse_once};

/// One option, for a front to offer.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, such as `step-cost`.
    pub name: &'static str,
    /// Its name in the rules file, which differs only for `keys`.
    pub toml_name: &'static str,
    /// The form of its value, such as `N` or `ROW,COL`.
    pub form: &'static str,
    /// Whether it may be given several times.
    pub repeats: bool,
    /// What it does, in a line.
    pub help: &'static str,
    set: fn(&mut Settings, &str) -> Result<(), String>,
}

impl Setting {
    /// Gives the option a value, written as the command takes it.
    ///
    /// # Errors
    /// A message that says what to write instead.
    pub fn set(&self, settings: &mut Settings, text: &str) -> Result<(), String> {
        (self.set)(settings, text.trim())
    }
}

/// A type that an option's value has.
trait Value: Sized {
    const FORM: &str;

    fn parse(text: &str) -> Result<Self, String>;
}

macro_rules! value {
    ($type:ty, $form:literal, |$text:ident| $parse:expr) => {
        impl Value for $type {
            const FORM: &str = $form;

            fn parse($text: &str) -> Result<Self, String> {
                $parse
            }
        }
    };
}

value!(Moves, "right-down|4|8", |text| parse_moves(text));
value!(Once, "none|gains|all", |text| parse_once(text));
value!(i64, "N", |text| text.parse().map_err(|_| "write a whole number".into()));
value!(Duration, "SECONDS", |text| {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let limit =
        seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    limit.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".into())
});
value!(Pos, "ROW,COL", |text| {
    let number = |text: &str| text.trim().parse().ok();
    let pos =
        text.split_once(',').and_then(|(row, col)| Some(Pos::new(number(row)?, number(col)?)));
    pos.ok_or_else(|| "write the row and the column, counted from 0, as in 3,4".into())
});

/// A field of the settings, which may be given or not.
trait Field {
    const FORM: &str;
    const REPEATS: bool = true;

    fn add(&mut self, text: &str) -> Result<(), String>;

    /// Takes from `other` what this does not give.
    fn fill_from(&mut self, other: Self);
}

impl<T: Value> Field for Option<T> {
    const FORM: &str = T::FORM;
    const REPEATS: bool = false;

    fn add(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn fill_from(&mut self, other: Self) {
        *self = self.take().or(other);
    }
}

impl<T: Value> Field for Vec<T> {
    const FORM: &str = T::FORM;

    fn add(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| self.push(value))
    }

    fn fill_from(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        }
    }
}

impl Field for BTreeMap<String, u32> {
    const FORM: &str = "NAME[=N]";

    fn add(&mut self, text: &str) -> Result<(), String> {
        let (name, count) = text.rsplit_once('=').unwrap_or((text, "1"));
        let count: Option<u32> = count.trim().parse().ok().filter(|_| !name.is_empty());
        let count =
            count.ok_or("write a key's name and how many, from 0 to 4294967295, as in red=2")?;
        let held = self.entry(name.trim_end().to_owned()).or_default();
        *held = held.saturating_add(count);
        Ok(())
    }

    fn fill_from(&mut self, mut other: Self) {
        other.append(self);
        *self = other;
    }
}

macro_rules! settings {
    ($(#[doc = $help:literal] $name:literal $(in $toml:literal)? => $field:ident: $type:ty,)*) => {
        /// Options of the game, each given or left to the level's default. Most become
        /// the field of [`Rules`] that has their name.
        #[derive(Debug, Clone, Default, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(rustdoc::broken_intra_doc_links)]
        pub struct Settings {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl Settings {
            /// Every option.
            pub const ALL: &[Setting] = &[$(Setting {
                name: $name,
                toml_name: [$($toml,)? $name][0],
                form: <$type as Field>::FORM,
                repeats: <$type as Field>::REPEATS,
                help: $help.trim_ascii(),
                set: |settings, text| settings.$field.add(text),
            },)*];

            /// These settings, with those of `other` where these give none.
            #[must_use]
            pub fn or(mut self, other: Self) -> Self {
                $(self.$field.fill_from(other.$field);)*
                self
            }
        }
    };
}

settings! {
    /// Where the walker may go [default: right-down for number grids, 4 for maps]
    "moves" => moves: Option<Moves>,
    /// The first room, counted from 0 [default: top left, or the map's mark]
    "start" => start: Option<Pos>,
    /// A room that ends the walk; repeat for more [default: bottom right, or the map's marks]
    "goal" => goals: Vec<Pos>,
    /// The walker dies below this; 0 suits a battery [default: 1]
    "floor" => floor: Option<i64>,
    /// Healing above this is lost [default: none]
    "cap" => cap: Option<i64>,
    /// What each move takes [default: 0]
    "step-cost" => step_cost: Option<i64>,
    /// What a diagonal move takes [default: the step cost]
    "diagonal-cost" => diagonal_cost: Option<i64>,
    /// Which values act only on first entry [default: none]
    "once" => once: Option<Once>,
    /// A room that sets health to the cap; repeat for more [default: none, or the map's marks]
    "refill" => refills: Vec<Pos>,
    /// Keys held at the start; repeat for more names
    "key" in "keys" => keys: BTreeMap<String, u32>,
    /// How long to search each level with one-time rooms or doors [default: 10]
    "time-limit" => time_limit: Option<Duration>,
}

impl Settings {
    /// The rules for a number grid.
    pub fn rules(&self) -> Rules {
        self.rules_over(Rules::default())
    }

    /// Other rules, changed where these settings give something.
    pub fn rules_over(&self, mut rules: Rules) -> Rules {
        macro_rules! give {
            ($($field:ident),*) => {$(
                let other = std::mem::replace(&mut rules.$field, self.$field.clone());
                rules.$field.fill_from(other);
            )*};
        }
        give!(start, goals, cap, diagonal_cost, refills, keys);
        rules.moves = self.moves.unwrap_or(rules.moves);
        rules.floor = self.floor.unwrap_or(rules.floor);
        rules.step_cost = self.step_cost.unwrap_or(rules.step_cost);
        rules.once = self.once.unwrap_or(rules.once);
        rules
    }
}
