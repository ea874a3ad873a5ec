//! What each move adds to the total of a trip.

use std::fmt;
use std::str::FromStr;

use crate::level::passages::{ListedColumn, scale_of};
use crate::walk::mileage::rounded;
use crate::{Error, Layout, Level, Move, Walk};

/// What a [`trip`](crate::trip) has as little of as it can. Parses from `moves`, `length`, `stops`,
/// or the name of a column.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Each move and each link counts 1.
    Moves,
    /// The horizontal distance on terrain, or a graph's column `length`. A portal has none.
    Length,
    /// The refills that are taken.
    Stops,
    /// A [column](Level::add_column) of a graph's edges.
    Column(String),
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match &*text.trim().to_ascii_lowercase() {
            "" => return Err("write moves, length, stops, or a column of the edges".into()),
            "moves" => Self::Moves,
            "length" => Self::Length,
            "stops" => Self::Stops,
            _ => Self::Column(text.trim().to_owned()),
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Moves => "moves",
            Self::Length => "length",
            Self::Stops => "stops",
            Self::Column(name) => name,
        })
    }
}

/// Each *weight* is an amount of the measure times the scale, which makes it whole.
pub(crate) struct Weights<'a> {
    /// For each kind of move; the last is for a link that has no column.
    pub(super) of_moves: [f64; 9],
    pub(super) of_links: Option<&'a ListedColumn>,
    /// What a stop adds. With 0, every refill is taken.
    pub(super) stop: f64,
    /// Of a usual move, or else of a stop.
    pub(super) usual: f64,
    pub(super) scale: f64,
    /// The number of the column, if it is one.
    column: Option<usize>,
    measure: Measure,
    stop_cost: f64,
}

impl Level {
    /// What a plain route keeps low.
    pub(crate) fn usual_measure(&self) -> Measure {
        if self.has_lengths() { Measure::Length } else { Measure::Moves }
    }

    /// The same for a trip, which must not pass over a column of lengths that is faulty.
    pub(crate) fn usual_measure_or_its_fault(&self) -> Measure {
        self.passages.edge_data.find("length").map_or(self.usual_measure(), |_| Measure::Length)
    }
}

fn unknown(level: &Level, name: &str) -> Error {
    const LISTED: usize = 12;
    let columns = level.passages.edge_data.columns.iter().take(LISTED);
    let known = Vec::from_iter(columns.map(|column| format!("{:.40?}", column.0))).join(", ");
    Error::Invalid(match level.layout {
        Layout::Graph(_) if known.is_empty() => {
            format!("the edges have no column {name:.40?}; minimize moves or stops")
        }
        Layout::Graph(_) => format!(
            "the edges have no column {name:.40?}; minimize moves, stops, or one of {known}"
        ),
        Layout::Terrain(_) => {
            format!("terrain has no column {name:.40?}; minimize length, moves or stops")
        }
        _ => format!("the moves of this level have no {name:.40?}; minimize moves or stops"),
    })
}

impl<'a> Weights<'a> {
    pub(crate) fn new(level: &'a Level, measure: Measure, stop_cost: f64) -> Result<Self, Error> {
        let (mut of_moves, mut column) = ([0.0; 9], None);
        match (&measure, level.terrain()) {
            (Measure::Moves, _) => of_moves = [1.0; 9],
            (Measure::Stops, _) => {}
            (Measure::Length, Some(terrain)) => {
                for step in Move::ALL {
                    of_moves[step as usize] = terrain.distance(step.offset());
                }
            }
            _ => {
                let name = measure.to_string();
                let found = level.passages.edge_data.find(&name);
                column = Some(found.ok_or_else(|| unknown(level, &name))?);
            }
        }
        let of_links = column.map(|column| listed(level, column)).transpose()?;
        let scale = of_links.map_or(scale_of(&of_moves), |listed| listed.scale);
        let of_moves = of_moves.map(|amount| (amount * scale).round());
        let stop = rounded((stop_cost + f64::from(measure == Measure::Stops)) * scale);
        let usual = of_links.map_or(of_moves[0], |listed| listed.usual);
        let usual = if usual > 0.0 { usual } else { stop.max(1.0) };
        Ok(Self { of_moves, of_links, stop, usual, scale, column, measure, stop_cost })
    }

    /// Whether only stops count.
    pub(super) fn are_free(&self) -> bool {
        self.measure == Measure::Stops
    }

    /// The total of a walk, in the measure's own units.
    pub(crate) fn total_of(&self, walk: &Walk) -> f64 {
        let stops = walk.stop_count() as f64;
        let amount = match (&self.measure, self.column) {
            (_, Some(column)) => walk.mileage.columns[column],
            (Measure::Moves, _) => walk.last().step as f64,
            (Measure::Stops, _) => stops,
            _ => walk.mileage.length.unwrap_or(0.0),
        };
        rounded(amount + self.stop_cost * stops)
    }

    /// A sum of weights in those units.
    pub(super) fn amount(&self, weight: f64) -> f64 {
        rounded(weight / self.scale)
    }
}

fn listed(level: &Level, column: usize) -> Result<&ListedColumn, Error> {
    let (name, amounts) = &level.passages.edge_data.columns[column];
    let amounts = amounts.as_deref().map_err(|why| {
        Error::Invalid(format!("the column {name:.40?} cannot be minimized: {why}"))
    })?;
    level.passages.index(&level.grid)?.listed_column(level, column, amounts)
}
