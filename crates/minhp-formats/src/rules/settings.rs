//! The options of the game. Each is declared here once, and reaches the command's
//! flags, the rules file and Python from here.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use minhp::{Grid, MAX_HEALTH, Moves, Notation, Once, Pos, Resolution, Rules, Stagger, Tiling};

use crate::error::{Fault, fault, quoted};
use crate::rules::amount::{Amount, Round};
use crate::rules::choices::{Join, parse_moves, parse_once, parse_stagger};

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

    /// Whether a text that does not parse may yet mean something in a level: a fraction in
    /// its units, or the name of one of its rooms.
    fn may_wait(text: &str) -> bool {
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
value!(Join, "world|sequence|floors", |text| text.parse());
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
trait Field: Default + PartialEq {
    const FORM: &str;
    const REPEATS: bool = true;

    fn add(&mut self, text: &str) -> Result<(), String>;

    fn may_wait(_text: &str) -> bool {
        false
    }

    /// Takes from `other` what this does not give.
    fn fill_from(&mut self, other: Self);
}

impl<T: Value + PartialEq> Field for Option<T> {
    const FORM: &str = T::FORM;
    const REPEATS: bool = false;

    fn may_wait(text: &str) -> bool {
        T::may_wait(text)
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

    fn may_wait(text: &str) -> bool {
        T::may_wait(text)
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

/// Values whose meaning depends on the level, by the name of their option.
type Waiting = BTreeMap<&'static str, Vec<String>>;

fn add<F: Field>(
    field: &mut F,
    waiting: &mut Waiting,
    name: &'static str,
    text: &str,
) -> Result<(), String> {
    if !F::REPEATS {
        waiting.remove(name);
        *field = F::default();
    }
    match field.add(text) {
        Err(_) if F::may_wait(text) => waiting.entry(name).or_default().push(text.to_owned()),
        added => added?,
    }
    Ok(())
}

fn fill<F: Field>(
    field: &mut F,
    waiting: &mut Waiting,
    name: &'static str,
    other: (F, Option<Vec<String>>),
) {
    if !waiting.contains_key(name) {
        waiting.extend(other.1.filter(|_| *field == F::default()).map(|texts| (name, texts)));
        field.fill_from(other.0);
    }
}

macro_rules! settings {
    ($($(#[doc = $list_help:literal])* $list:ident {
        $(#[doc = $help:literal] $name:literal $(in $toml:literal)? $(for $is_for_reading:ident)? => $field:ident: $type:ty,)*
    })*) => {
        /// Options of the game, each given or left to the level's default. Most become
        /// the field of [`Rules`] that has their name. Amounts are in the user's units.
        #[derive(Debug, Clone, Default, PartialEq, Eq)]
        #[non_exhaustive]
        #[allow(rustdoc::broken_intra_doc_links)]
        pub struct Settings {
            $($(#[doc = $help] pub $field: $type,)*)*
            waiting: Waiting,
        }

        impl Settings {
            $($(#[doc = $list_help])*
            pub const $list: &[Setting] = &[$(Setting {
                name: $name,
                toml_name: [$($toml,)? $name][0],
                form: <$type as Field>::FORM,
                repeats: <$type as Field>::REPEATS,
                is_for_reading: !concat!($(stringify!($is_for_reading))?).is_empty(),
                help: $help.trim_ascii(),
                set: |settings, text| add(&mut settings.$field, &mut settings.waiting, $name, text),
            },)*];)*

            /// These settings, with those of `other` where these give none.
            #[must_use]
            pub fn or(mut self, mut other: Self) -> Self {
                $($(fill(&mut self.$field, &mut self.waiting, $name, (other.$field, other.waiting.remove($name)));)*)*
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
    /// The first room, counted from 0; or MAP:ROW,COL, or a node [default: top left, or the map's mark]
    "start" => start: Option<Pos>,
    /// A room that ends the walk; repeat for more [default: bottom right, or the map's marks]
    "goal" => goals: Vec<Pos>,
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
    /// A room that sets health to the cap; repeat for more [default: none, or the map's marks]
    "refill" => refills: Vec<Pos>,
    /// Keys held at the start; repeat for more names
    "key" in "keys" => keys: BTreeMap<String, u32>,
    /// How long to search each level with one-time rooms or doors [default: 10]
    "time-limit" => time_limit: Option<Duration>,
    /// Rooms are hexagons: odd or even rows are shifted right, or columns down [default: the map's own]
    "hex" => hex: Option<Stagger>,
    /// Make one level of all the maps; health and keys carry over
    "join" for reading => join: Option<Join>,
    /// Amounts are decimals, worked in whole multiples of this [default: 0.001 for terrain and for graphs with fractions]
    "resolution" for reading => resolution: Option<Resolution>,
    /// The grid holds heights, and this is the cost for each unit of height; in a graph, of the nodes' `elevation`
    "climb" for reading => climb: Option<Amount>,
    /// The cost for each unit of level distance [default: 0]
    "flat" for reading => flat: Option<Amount>,
    /// The share of a surplus that is won back downhill, from 0 to 1 [default: 0]
    "recover" for reading => recover: Option<Amount>,
    /// Steeper moves than this are not allowed, as rise over distance [default: none]
    "max-grade" for reading => max_grade: Option<Amount>,
    /// The distance between rows of heights, and between columns [default: the file's, else 1]
    "spacing" for reading => spacing: Option<(Amount, Amount)>,
    /// The column or attribute that holds an edge's cost [default: cost or weight]
    "cost" for reading => cost: Option<String>,
    /// Properties of a graph's nodes: a row for each, with its name first
    "nodes" for reading => nodes: Option<PathBuf>,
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

/// What a question needs of a level. Something stands in for the rest.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub(crate) start: bool,
    pub(crate) goal: bool,
    pub(crate) cap: bool,
    /// Then heights and graphs need nothing yet.
    pub(crate) is_draft: bool,
}

impl Needs {
    pub(crate) fn stand_in(self, mut rules: Rules, grid: &Grid) -> Rules {
        if !self.goal {
            rules.goals = vec![rules.start.unwrap_or_default()];
        }
        if !self.start && !self.goal && rules.start.is_none() {
            let mut rooms = (0..grid.rows())
                .flat_map(|row| (0..grid.cols()).map(move |col| Pos::new(row, col)));
            rules.start = rooms.find(|&pos| grid.get(pos).is_some());
            rules.goals = Vec::from_iter(rules.start);
        }
        if self.start { rules } else { rules.with_any_start(grid) }
    }
}

impl Settings {
    /// The rules of a level that has no marks: those of the classic game, in a notation's units.
    pub(crate) fn classic(notation: &Notation) -> Result<Rules, Fault> {
        let mut rules = Rules::default();
        rules.floor =
            Amount::from(rules.floor).units("the floor", notation.resolution, Round::Up)?;
        Ok(rules)
    }

    /// The rules for a number grid.
    pub fn rules(&self) -> Rules {
        self.rules_over(Rules::default())
    }

    /// Other rules, changed where these settings give something. This leaves out fractions
    /// and the names of rooms, which a [`Reader`](crate::Reader) puts in.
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
        rules.tiling = self.hex.map_or(rules.tiling, Tiling::Hexagons);
        rules
    }

    pub(crate) fn has_start(&self) -> bool {
        self.start.is_some() || self.waiting.contains_key("start")
    }

    pub(crate) fn has_goal(&self) -> bool {
        !self.goals.is_empty() || self.waiting.contains_key("goal")
    }

    /// Whether these change more than rooms, keys, and what is checked.
    pub(crate) fn changes_the_game_from(&self, usual: &Self) -> bool {
        let game = |settings: Self| {
            let (start, goals, refills, keys, time_limit, health, at_least) = Default::default();
            Self { start, goals, refills, keys, time_limit, health, at_least, ..settings }
        };
        game(self.clone().or(usual.clone())) != game(usual.clone())
    }

    /// Other rules, changed by all of these settings as a level with this notation means them.
    pub(crate) fn rules_in(
        &self,
        base: Rules,
        notation: &Notation,
        needs: Needs,
    ) -> Result<Rules, Fault> {
        let mut rules = self.rules_over(base);
        let waiting = |name| self.waiting.get(name).into_iter().flatten();
        let amount = |name: &'static str, whole: Option<i64>, round| {
            let given = whole.map(Amount::from).or_else(|| waiting(name).next()?.parse().ok());
            let what = || format!("the {}", name.replace('-', " "));
            given.map(|amount| amount.units(&what(), notation.resolution, round)).transpose()
        };
        rules.floor = amount("floor", self.floor, Round::Up)?.unwrap_or(rules.floor);
        rules.step_cost =
            amount("step-cost", self.step_cost, Round::Up)?.unwrap_or(rules.step_cost);
        rules.diagonal_cost =
            amount("diagonal-cost", self.diagonal_cost, Round::Up)?.or(rules.diagonal_cost);
        rules.cap = if needs.cap {
            amount("cap", self.cap, Round::Down)?.or(rules.cap)
        } else {
            Some(MAX_HEALTH)
        };
        let rooms = |name: &'static str, plain: &[Pos]| {
            let texts = plain
                .iter()
                .map(|Pos { row, col }| format!("{row},{col}"))
                .chain(waiting(name).cloned());
            let find = |text: String| {
                notation.atlas.find(&text).map_err(|why| {
                    let (cause, help) = why.split_once("; ").unwrap_or((&why, ""));
                    fault(format!("the {name} {} {cause}", quoted(&text)), help)
                })
            };
            let rooms = texts.map(find).collect::<Result<Vec<_>, _>>();
            rooms.map(|rooms| Some(rooms).filter(|rooms| !rooms.is_empty()))
        };
        rules.start = rooms("start", self.start.as_slice())?.map(|rooms| rooms[0]).or(rules.start);
        rules.goals = rooms("goal", &self.goals)?.unwrap_or(rules.goals);
        rules.refills = rooms("refill", &self.refills)?.unwrap_or(rules.refills);
        Ok(rules)
    }
}
