//! The options of the game. Each is declared here once, and reaches the command's
//! flags, the rules file and Python from here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minhp::{Moves, Once, Pos, Resolution, Stagger};

use crate::rules::amount::Amount;
use crate::rules::choices::{Join, parse_moves, parse_once, parse_stagger};
use crate::rules::written::{Written, coordinates, find_in, is_a_file, parse_pos};

/// One option, for a front to offer.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, such as `step-cost`.
    pub name: &'static str,
    /// Its name in the rules file, which differs only for `keys`.
    pub toml_name: &'static str,
    /// The form of its value, such as `N` or `ROW,COL`. It is empty for a switch, whose value is `true`.
    pub form: &'static str,
    /// Whether it may be given several times.
    pub repeats: bool,
    /// Whether it is for reading a file, so that a level cannot change it afterwards.
    pub is_for_reading: bool,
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

    /// Whether a text is a place or an amount, to which a level gives its meaning.
    fn is_for_the_level(text: &str) -> bool {
        Self::FORM == "N" && text.parse::<Amount>().is_ok()
            || Self::FORM == "ROW,COL" && !text.is_empty()
    }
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
value!(i64, "N", |text| text.parse().map_err(|_| "write a number".into()));
value!(Amount, "X", |text| text.parse());
value!(String, "NAME", |text| Ok(text.to_owned()));
value!(PathBuf, "FILE", |text| Ok(text.into()));
value!(bool, "", |text| text.to_lowercase().parse().map_err(|_| "write true or false".into()));
value!((Amount, Amount), "DY[,DX]", |text| {
    let (rows, cols) = text.split_once(',').unwrap_or((text, text));
    let spacing = rows.trim().parse().ok().zip(cols.trim().parse().ok());
    spacing.ok_or_else(|| {
        "write the distance between rows, and between columns, as in 92.5,70.9".into()
    })
});
value!(Resolution, "X", |text| text.parse());
value!(Stagger, "odd-r|even-r|odd-q|even-q", |text| parse_stagger(text));
value!(Join, "world|sequence|floors|portals", |text| text.parse());
value!(Duration, "SECONDS", |text| {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds >= 0.0);
    let limit =
        seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
    limit.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".into())
});
value!(Pos, "ROW,COL", |text| {
    parse_pos(text).ok_or_else(|| "write the row and the column, counted from 0, as in 3,4".into())
});

/// A field of the settings, which may be given or not.
trait Field: Default + PartialEq {
    const FORM: &str;
    const REPEATS: bool = true;

    fn add(&mut self, text: &str) -> Result<(), String>;

    fn is_for_the_level(_text: &str) -> bool {
        false
    }

    /// Takes from `other` what this does not give.
    fn fill_from(&mut self, other: Self);
}

impl<T: Value + PartialEq> Field for Option<T> {
    const FORM: &str = T::FORM;
    const REPEATS: bool = false;

    fn is_for_the_level(text: &str) -> bool {
        T::is_for_the_level(text)
    }

    fn add(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn fill_from(&mut self, other: Self) {
        *self = self.take().or(other);
    }
}

impl<T: Value + PartialEq> Field for Vec<T> {
    const FORM: &str = T::FORM;

    fn is_for_the_level(text: &str) -> bool {
        T::is_for_the_level(text)
    }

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
        let (false, Ok(count)) = (name.is_empty(), count.trim().parse::<u32>()) else {
            return Err("write a key's name and how many, from 0 to 4294967295, as in red=2".into());
        };
        let held = self.entry(name.trim_end().to_owned()).or_default();
        *held = held.saturating_add(count);
        Ok(())
    }

    fn fill_from(&mut self, mut other: Self) {
        other.append(self);
        *self = other;
    }
}

impl Field for BTreeMap<String, String> {
    const FORM: &str = "ROLE=NAME";

    fn add(&mut self, text: &str) -> Result<(), String> {
        const ROLES: [&str; 7] = ["from", "to", "length", "node", "x", "y", "elevation"];
        let (role, name) = text.split_once('=').unwrap_or_default();
        let role = role.trim().to_lowercase();
        if !ROLES.contains(&&*role) || name.is_empty() {
            return Err(format!(
                "write a role and its column, as in from=origin; the roles are {}",
                ROLES.join(", ")
            ));
        }
        self.insert(role, name.trim().to_owned());
        Ok(())
    }

    fn fill_from(&mut self, mut other: Self) {
        other.append(self);
        *self = other;
    }
}

fn add<F: Field>(
    field: &mut F,
    written: &mut Written,
    name: &'static str,
    text: &str,
) -> Result<(), String> {
    if !F::REPEATS {
        written.forget(name);
        *field = F::default();
    }
    let added = field.add(text);
    if !F::is_for_the_level(text) {
        return added;
    }
    written.0.push((name, text.to_owned()));
    Ok(())
}

macro_rules! settings {
    ($($(#[doc = $list_help:literal])* $list:ident {
        $(#[doc = $help:literal] $name:literal $(in $toml:literal)? $(for $is_for_reading:ident)? => $field:ident: $type:ty,)*
    })*) => {
        /// Options of the game, each given or left to the level's default. Most become
        /// the field of [`Rules`](minhp::Rules) that has their name. Amounts are in the user's units.
        #[derive(Debug, Clone, Default)]
        #[non_exhaustive]
        #[allow(rustdoc::broken_intra_doc_links)]
        pub struct Settings {
            $($(#[doc = $help] pub $field: $type,)*)*
            pub(super) written: Written,
        }

        impl PartialEq for Settings {
            fn eq(&self, other: &Self) -> bool {
                $($(self.$field == other.$field &&)*)* self.for_the_level() == other.for_the_level()
            }
        }

        impl Eq for Settings {}

        impl Settings {
            $($(#[doc = $list_help])*
            pub const $list: &[Setting] = &[$(Setting {
                name: $name,
                toml_name: [$($toml,)? $name][0],
                form: <$type as Field>::FORM,
                repeats: <$type as Field>::REPEATS,
                is_for_reading: !concat!($(stringify!($is_for_reading))?).is_empty(),
                help: $help.trim_ascii(),
                set: |settings, text| add(&mut settings.$field, &mut settings.written, $name, text),
            },)*];)*

            /// These settings, with those of `other` where these give none.
            #[must_use]
            pub fn or(mut self, other: Self) -> Self {
                let given = self.for_the_level();
                $($(if !given.has($name) {
                    self.$field.fill_from(other.$field);
                    self.written.replace($name, &other.written);
                })*)*
                self
            }
        }
    };
}

settings! {
/// Every option that all commands take.
ALL {
    /// Where the walker may go [default: right-down for number grids, 4 for maps, 8 for heights]
    "moves" => moves: Option<Moves>,
    /// The first room, counted from 0; or MAP:ROW,COL, a node, geo:LAT,LON or xy:X,Y [default: top left, or the map's mark; none for a graph]
    "start" => start: Option<Pos>,
    /// A room that ends the walk, or a GeoJSON file of points; repeat for more [default: bottom right, or the map's marks]
    "goal" => goals: Vec<Pos>,
    /// A room to enter before a goal ends the walk; repeat for more, in order
    "via" => via: Vec<Pos>,
    /// The walker dies below this; 0 suits a battery [default: 1, or 0 for heights and graphs]
    "floor" => floor: Option<i64>,
    /// Healing above this is lost [default: none]
    "cap" => cap: Option<i64>,
    /// What each move takes [default: 0]
    "step-cost" => step_cost: Option<i64>,
    /// What a diagonal move takes [default: the step cost]
    "diagonal-cost" => diagonal_cost: Option<i64>,
    /// Which values act only on first entry [default: none]
    "once" => once: Option<Once>,
    /// A room that sets health to the cap, or a GeoJSON file of points; repeat for more [default: none, or the map's marks]
    "refill" => refills: Vec<Pos>,
    /// Keys held at the start; repeat for more names
    "key" in "keys" => keys: BTreeMap<String, u32>,
    /// How long to search for a trip, or among one-time rooms or doors [default: 10]
    "time-limit" => time_limit: Option<Duration>,
    /// Rooms are hexagons: odd or even rows are shifted right, or columns down [default: the map's own]
    "hex" => hex: Option<Stagger>,
    /// Speak of charge in this unit, such as Wh, and not of health
    "unit" => unit: Option<String>,
    /// Make one level of all the maps; health and keys carry over
    "join" for reading => join: Option<Join>,
    /// Amounts are decimals, worked in whole multiples of this [default: 0.001 for terrain and for graphs with fractions]
    "resolution" for reading => resolution: Option<Resolution>,
    /// The grid holds heights, and this is the cost for each unit of height; in a graph, of the nodes' `elevation`
    "climb" for reading => climb: Option<Amount>,
    /// The cost for each unit of horizontal distance [default: 0]
    "flat" for reading => flat: Option<Amount>,
    /// The share of a surplus that is won back downhill, from 0 to 1 [default: 0]
    "recover" for reading => recover: Option<Amount>,
    /// Steeper moves than this are not allowed, as rise over distance [default: none]
    "max-grade" for reading => max_grade: Option<Amount>,
    /// The distance between rows of heights, and between columns [default: the file's, else 1]
    "spacing" for reading => spacing: Option<(Amount, Amount)>,
    /// A raster of factors for `flat`, of the same shape as the heights; no data is a wall
    "friction" for reading => friction: Option<PathBuf>,
    /// Close the rooms in a GeoJSON file's polygons, or where a raster or grid is not 0
    "walls" for reading => walls: Option<PathBuf>,
    /// The column or attribute that holds an edge's cost [default: cost or weight]
    "cost" for reading => cost: Option<String>,
    /// Properties of a graph's nodes: a row for each, with its name first
    "nodes" for reading => nodes: Option<PathBuf>,
    /// Another name for the column from, to, length, node, x, y or elevation; repeat for more
    "column" for reading => columns: BTreeMap<String, String>,
    /// Add the reverse of each edge
    "undirected" for reading => undirected: Option<bool>,
}
/// What a rules file may say about checks.
FOR_CHECKS {
    /// The health that the player starts with
    "health" => health: Option<Amount>,
    /// A level that needs less than this is too easy
    "at-least" => at_least: Option<Amount>,
}
}

/// The options to which a level gives their meaning.
#[derive(PartialEq)]
pub(crate) struct ForTheLevel {
    pub(crate) start: Option<String>,
    pub(crate) goals: Vec<String>,
    pub(crate) via: Vec<String>,
    pub(crate) refills: Vec<String>,
    pub(crate) floor: Option<Amount>,
    pub(crate) cap: Option<Amount>,
    pub(crate) step_cost: Option<Amount>,
    pub(crate) diagonal_cost: Option<Amount>,
}

impl ForTheLevel {
    /// Whether the option of this name is among them, and given.
    pub(crate) fn has(&self, name: &str) -> bool {
        match name {
            "start" => self.start.is_some(),
            "goal" => !self.goals.is_empty(),
            "via" => !self.via.is_empty(),
            "refill" => !self.refills.is_empty(),
            "floor" => self.floor.is_some(),
            "cap" => self.cap.is_some(),
            "step-cost" => self.step_cost.is_some(),
            "diagonal-cost" => self.diagonal_cost.is_some(),
            _ => false,
        }
    }
}

impl Settings {
    pub(crate) fn for_the_level(&self) -> ForTheLevel {
        let written = &self.written;
        ForTheLevel {
            start: written.places("start", self.start.as_slice()).into_iter().next(),
            goals: written.places("goal", &self.goals),
            via: written.places("via", &self.via),
            refills: written.places("refill", &self.refills),
            floor: written.amount("floor", self.floor),
            cap: written.amount("cap", self.cap),
            step_cost: written.amount("step-cost", self.step_cost),
            diagonal_cost: written.amount("diagonal-cost", self.diagonal_cost),
        }
    }

    /// Whether these change more than rooms, keys, and what is checked.
    pub(crate) fn changes_the_game_from(&self, usual: &Self) -> bool {
        let game = |mut settings: Self| {
            settings.forget_bare_rooms();
            settings.keys.clear();
            Self { unit: None, time_limit: None, health: None, at_least: None, ..settings }
        };
        game(self.clone().or(usual.clone())) != game(usual.clone())
    }

    /// Whether a place is given as coordinates, or as a file of them.
    pub(crate) fn has_coordinates(&self) -> bool {
        self.written.0.iter().any(|(_, text)| is_a_file(text) || coordinates(text).is_some())
    }

    /// The files that they name.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let places =
            self.written.0.iter().filter(|(_, text)| is_a_file(text)).map(|(_, text)| text.into());
        [&self.nodes, &self.friction, &self.walls]
            .into_iter()
            .flatten()
            .cloned()
            .chain(places)
            .collect()
    }

    /// Has the names of files count from a folder.
    pub(crate) fn find_files_in(&mut self, folder: &Path) {
        for path in [&mut self.nodes, &mut self.friction, &mut self.walls].into_iter().flatten() {
            *path = folder.join(&path);
        }
        self.written.0.iter_mut().for_each(|(_, text)| find_in(folder, text));
    }

    /// Keeps only the places that are written with a name.
    pub(crate) fn forget_bare_rooms(&mut self) {
        self.start = None;
        self.goals.clear();
        self.refills.clear();
    }
}
