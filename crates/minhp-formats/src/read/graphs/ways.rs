//! What the columns of a table say about the two ways of an edge.

use minhp::EdgeData;

use super::columns::reverse_of;
use super::graph::{check_unique, find};
use crate::error::{Fault, fault, quoted};
use crate::read::tables::named::{NamedColumns, Row};

/// Whether a row gives the way back too, at the same cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Back {
    Never,
    /// A two-way street may have a row for each way, with a cost of its own.
    UnlessListed,
    Always,
}

/// pgRouting's name, that as a shapefile cuts it, and others in use.
pub(super) const REVERSE_COST: [&str; 5] =
    ["reverse_cost", "reverse_co", "rev_cost", "rcost", "cost_reverse"];

/// The columns of true and false that say so, with what each of those means.
const SWITCHES: [(&str, [Back; 2]); 7] = [
    ("directed", [Back::Never, Back::Always]),
    ("undirected", [Back::Always, Back::Never]),
    ("is_directed", [Back::Never, Back::Always]),
    ("one_way", [Back::Never, Back::UnlessListed]),
    ("bidirectional", [Back::UnlessListed, Back::Never]),
    ("is_one_way", [Back::Never, Back::UnlessListed]),
    ("two_way", [Back::UnlessListed, Back::Never]),
];

fn is_among(field: &str, words: &[&str]) -> bool {
    words.iter().any(|word| field.eq_ignore_ascii_case(word))
}

/// What a field says of the way back, under its column's name.
fn back_of(name: &str, field: &str) -> Result<Back, Fault> {
    let switch = SWITCHES.iter().find(|switch| EdgeData::is_called(name, switch.0));
    let is_direction = is_among(name, &["direction"]);
    Ok(match switch {
        // OSMnx lists the values of the streets that it has joined.
        _ if is_among(field, &["", "nan", "na", "none", "null"]) || field.starts_with('[') => {
            Back::Never
        }
        Some((_, [back, _])) if is_among(field, &["true", "t", "yes", "y", "1", "1.0"]) => *back,
        Some((_, [_, back])) if is_among(field, &["false", "f", "no", "n", "0", "0.0"]) => *back,
        None if is_among(field, &["undirected", "mutual"]) => Back::Always,
        None if is_direction
            && is_among(field, &["both", "bidirectional", "two-way", "twoway"]) =>
        {
            Back::UnlessListed
        }
        None if !is_direction || !is_among(field, &["backward", "backwards", "reverse", "-1"]) => {
            Back::Never
        }
        _ => {
            let cause = format!("{} under {} is not applied", quoted(field), quoted(name));
            return Err(fault(
                cause,
                "give each way that can be taken a row, and delete that column",
            ));
        }
    })
}

pub(super) struct Ways {
    /// The columns with the cost there, and with the cost back.
    there: usize,
    back: Option<usize>,
    /// As pgRouting has them: the columns in which a negative number says that there is no such way.
    gates: Option<[usize; 2]>,
    /// Those that may say that an edge goes both ways.
    directions: Vec<usize>,
}

impl Ways {
    /// `there` is the column with an edge's cost or length.
    pub(super) fn new(names: &Row<'_>, there: usize) -> Result<Self, Fault> {
        let name = names[there].to_lowercase();
        let plain = find(names, &REVERSE_COST);
        let own = if name == "cost" { plain } else { find(names, &[&format!("reverse_{name}")]) };
        let (back, gates) = match (own, plain, find(names, &["cost"])) {
            (Some(own), ..) if name.starts_with("cost") => (Some(own), Some([there, own])),
            (_, None, _) => (own, None),
            (Some(own), Some(plain), cost) => (Some(own), Some([cost.unwrap_or(there), plain])),
            (None, Some(plain), _) if plain == there => (None, Some([there; 2])),
            (None, Some(plain), cost) if name.starts_with("length") => {
                (Some(there), Some([cost.unwrap_or(there), plain]))
            }
            (None, Some(plain), None) if name == "weight" => (Some(plain), Some([there, plain])),
            (None, Some(_), _) => {
                let cause = format!(
                    "`reverse_cost` gives the edges a way back, which has no {}",
                    quoted(&name)
                );
                let help = format!("add a column {}", quoted(&format!("reverse_{name}")));
                return Err(fault(cause, help));
            }
        };
        for column in back.into_iter().chain(gates.into_iter().flatten()) {
            check_unique(names, column, None)?;
        }
        let says_so = |&column: &usize| {
            SWITCHES.iter().any(|switch| EdgeData::is_called(&names[column], switch.0))
                || is_among(&names[column], &["type", "edge_type", "direction"])
        };
        Ok(Self { there, back, gates, directions: (0..names.len()).filter(says_so).collect() })
    }

    /// The column that holds, for the way back, what another holds for the way there.
    pub(super) fn column_back(&self, names: &Row<'_>, column: usize) -> usize {
        let name = names[column].to_lowercase();
        let own = match &*name {
            _ if column == self.there => self.back,
            "cost" => find(names, &REVERSE_COST),
            _ => Some(reverse_of(names, column)),
        };
        own.unwrap_or(column)
    }

    /// The cost of a row's edge and of the edge back, each if the columns give one.
    pub(super) fn costs(
        &self,
        table: &NamedColumns<'_>,
        row: &Row<'_>,
    ) -> Result<[Option<f64>; 2], Fault> {
        let number = |column| table.number(table.filled(row, column)?, column);
        let mut costs = [None; 2];
        for (way, column) in [Some(self.there), self.back].into_iter().enumerate() {
            let is_open = self.gates.map_or(Ok(0.0), |gates| number(gates[way]))? >= 0.0;
            if let (true, Some(column)) = (is_open, column) {
                costs[way] = Some(number(column)?);
            }
        }
        Ok(costs)
    }

    pub(super) fn back(&self, names: &Row<'_>, row: &Row<'_>) -> Result<Back, Fault> {
        // A column of costs says more than one of words.
        if self.back.is_some() {
            return Ok(Back::Never);
        }
        for &column in &self.directions {
            let back = back_of(&names[column], row.get(column).map_or("", |field| field))?;
            if back != Back::Never {
                return Ok(back);
            }
        }
        Ok(Back::Never)
    }
}
