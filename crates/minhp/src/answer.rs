//! What a solver found.

use std::fmt;

use crate::{Atlas, Notation, Resolution, Route};

/// Why a level is impossible.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The allowed moves lead to no goal, even with every door open.
    Walls,
    /// A door bars the way, and too few keys of this name can be had in time.
    Key(String),
    /// There is a way, but the cap allows too little health for it.
    Cap,
    /// Moves go right and down, and every goal lies above the start or left of it.
    Moves,
    /// There would be a way if rooms could be left in every direction.
    OneWay,
    /// There would be a way if no move were too steep.
    Grade,
    /// The walker cannot get to this waypoint, as it is written, and there is another reason why.
    Waypoint(String, Box<Self>),
}

impl Reason {
    /// The same without the waypoint.
    pub fn cause(&self) -> &Self {
        if let Self::Waypoint(_, cause) = self { cause } else { self }
    }

    /// The name of the key that is lacking, if that is the cause.
    pub fn key(&self) -> Option<&str> {
        if let Self::Key(name) = self.cause() { Some(name) } else { None }
    }

    /// The first waypoint that is out of reach, if one is known to be.
    pub fn waypoint(&self) -> Option<&str> {
        if let Self::Waypoint(place, _) = self { Some(place) } else { None }
    }

    /// The name of its [cause](Self::cause): `walls`, `key`, `cap`, `moves`, `one_way` or `grade`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Walls => "walls",
            Self::Key(_) => "key",
            Self::Cap => "cap",
            Self::Moves => "moves",
            Self::OneWay => "one_way",
            Self::Grade => "grade",
            Self::Waypoint(_, cause) => cause.name(),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = match self.waypoint() {
            Some(place) => format!("the waypoint {place}"),
            None => "a goal".to_owned(),
        };
        match (self.cause(), self.waypoint()) {
            (Self::Key(name), waypoint) => {
                write!(f, "the key {name:?} is out of reach, or too few of them can be had")?;
                waypoint.map_or(Ok(()), |_| write!(f, ", on the way to {end}"))
            }
            (Self::Cap, _) => write!(f, "the cap is too low: every way to {end} takes more health"),
            (Self::Moves, None) => {
                f.write_str("moves go only right and down, and no goal lies that way")
            }
            (Self::Moves, Some(_)) => {
                write!(f, "moves go only right and down, and {end} does not lie that way")
            }
            (Self::Grade, _) => write!(f, "every way to {end} is too steep somewhere"),
            (Self::OneWay, _) => write!(f, "one-way rooms bar every way to {end}"),
            _ => write!(f, "the allowed moves find no way through the walls to {end}"),
        }
    }
}

/// A level's need: exact, impossible, or between proven bounds.
///
/// It displays as `7`, `impossible`, `12..15` or `12..?`, in the level's own units. Its numbers
/// are multiples of the level's [`Resolution`], if that has one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub(crate) need: Option<i64>,
    pub(crate) at_least: Option<i64>,
    pub(crate) reason: Option<Reason>,
    pub(crate) route: Option<Route>,
    pub(crate) loops: bool,
    pub(crate) resolution: Option<Resolution>,
}

impl Answer {
    pub(crate) fn exact(need: i64, route: Option<Route>) -> Self {
        Self { need: Some(need), route, ..Self::open(Some(need)) }
    }

    /// Nothing is known but that `at_least` is needed.
    pub(crate) fn open(at_least: Option<i64>) -> Self {
        Self { need: None, at_least, reason: None, route: None, loops: false, resolution: None }
    }

    pub(crate) fn impossible(reason: Reason) -> Self {
        Self { reason: Some(reason), ..Self::open(None) }
    }

    /// The same, to be displayed in these units and with these names of rooms.
    pub(crate) fn written_in(mut self, notation: &Notation) -> Self {
        self.resolution = notation.resolution;
        if let Some(route) = &mut self.route {
            route.name_rooms_by(&notation.atlas);
        }
        self
    }

    /// Health that is proven to be enough, and the least such if the answer
    /// [is exact](Self::is_exact). `None` if no route is known.
    pub fn need(&self) -> Option<i64> {
        self.need
    }

    /// Less health than this is proven not to be enough. `None` if impossible.
    pub fn at_least(&self) -> Option<i64> {
        self.at_least
    }

    /// Whether the bounds meet. An impossible level is exact.
    pub fn is_exact(&self) -> bool {
        self.need == self.at_least
    }

    /// Why the level is impossible; `None` unless it is proven to be.
    pub fn reason(&self) -> Option<&Reason> {
        self.reason.as_ref()
    }

    /// A route that arrives with [`need`](Self::need), if one was asked for.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// Whether the route found enters a healing room again to heal again.
    /// If those rooms were meant as potions, see [`Once::Gains`](crate::Once::Gains).
    pub fn leans_on_loop(&self) -> bool {
        self.loops
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Notation::new(Atlas::default(), self.resolution).answer(self))
    }
}

impl Notation {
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
}
