//! The columns of edges that a trip may minimize. What is wrong with one is said only when it is
//! asked for.

use minhp::EdgeData;

use super::graph::{Graph, Way, check_unique, find};
use crate::error::{Fault, fault, quoted};
use crate::read::job::Reading;
use crate::source::reserve;

/// Where an edge comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Origin {
    pub(super) line: u32,
    /// The number of its row or its element among all edges.
    pub(super) row: u32,
    /// Whether it is the way back of that.
    pub(super) is_back: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Column {
    name: String,
    /// For each row, with NaN where it has none.
    amounts: Result<Vec<f64>, Fault>,
    /// The column that has the amounts of the ways back.
    back: usize,
}

/// The column `reverse_NAME` of another, or else that itself.
pub(super) fn reverse_of(names: &[impl AsRef<str>], column: usize) -> usize {
    find(names, &[&format!("reverse_{}", names[column].as_ref())]).unwrap_or(column)
}

impl Graph {
    /// Gives each of the [`edges`](Self::edges) an amount that a trip can minimize, with NaN where it
    /// has none. The way back of an undirected edge has the same, unless there is a `reverse_NAME`.
    pub fn add_column(&mut self, name: &str, amounts: Vec<f64>) {
        self.columns.push(Column { name: name.to_owned(), amounts: Ok(amounts), back: 0 });
        let names = Vec::from_iter(self.columns.iter().map(|column| column.name.clone()));
        for (nth, column) in self.columns.iter_mut().enumerate() {
            column.back = reverse_of(&names, nth);
        }
    }

    /// Makes an empty column for each name. `back_of` gives the number of the one for the way back.
    pub(super) fn begin_columns(
        &mut self,
        reading: &Reading,
        names: &[impl AsRef<str>],
        back_of: impl Fn(usize) -> usize,
    ) {
        let is_wanted = |nth: usize| {
            let is_it = |wanted: &String| EdgeData::is_called(wanted, names[nth].as_ref());
            reading.edge_columns.as_ref().is_none_or(|wanted| wanted.iter().any(is_it))
        };
        for name in names {
            let amounts = Err(fault("it was not read", ""));
            let back = self.columns.len();
            self.columns.push(Column { name: name.as_ref().to_owned(), amounts, back });
        }
        for nth in (0..names.len()).filter(|&nth| is_wanted(nth)) {
            self.columns[nth].back = back_of(nth);
            for column in [nth, back_of(nth)] {
                self.columns[column].amounts =
                    check_unique(names, column, None).map(|()| Vec::new());
            }
        }
    }

    pub(super) fn drop_column(&mut self, nth: usize) {
        self.columns[nth].name.clear();
        self.columns[nth].amounts = Err(fault("it names nodes", ""));
    }

    /// Adds a row. `amount_in` gives `None` where a column is empty.
    pub(super) fn add_amounts(
        &mut self,
        line: u32,
        mut amount_in: impl FnMut(usize) -> Result<Option<f64>, Fault>,
    ) -> Result<(), Fault> {
        for (nth, column) in self.columns.iter_mut().enumerate() {
            let Ok(amounts) = &mut column.amounts else { continue };
            match amount_in(nth) {
                Ok(amount) => {
                    reserve(amounts, 1)?;
                    amounts.push(amount.unwrap_or(f64::NAN));
                }
                Err(fault) => column.amounts = Err(fault.within(format!("line {line}"))),
            }
        }
        Ok(())
    }

    pub(super) fn has_column(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name == name)
    }

    pub(super) fn row_of(&self, edge: usize) -> u32 {
        self.origins.get(edge).map_or(edge as u32, |origin| origin.row)
    }

    fn amount(&self, column: &Column, way: Way) -> Result<f64, Fault> {
        let edge = way.edge as usize;
        let is_back = way.is_reversed != self.origins.get(edge).is_some_and(|it| it.is_back);
        let column = if is_back { &self.columns[column.back] } else { column };
        let amounts = column.amounts.as_ref().map_err(Fault::clone)?;
        let amount = amounts.get(self.row_of(edge) as usize).copied().unwrap_or(f64::NAN);
        if EdgeData::allows(amount) {
            return Ok(amount.abs());
        }
        let name = quoted(&column.name);
        let (cause, help) = match amount {
            _ if amount.is_nan() => (format!("{name} has no number there"), "give every edge one"),
            _ if amount < 0.0 => (format!("{name} has {amount} there"), "none may be negative"),
            _ => (format!("{name} has {amount:e} there"), "keep each at 1e18 or less"),
        };
        Err(self.at_edge(edge, fault(cause, help)))
    }

    /// For links that are made of these ways. `None` is a portal.
    pub(crate) fn edge_data(&self, edges: &[Option<Way>]) -> Result<EdgeData, Fault> {
        let mut data = EdgeData::default();
        for column in self.columns.iter().filter(|column| !column.name.is_empty()) {
            let mut amounts = Vec::new();
            reserve(&mut amounts, if column.amounts.is_ok() { edges.len() } else { 0 })?;
            let all = edges.iter().try_for_each(|&edge| {
                let amount = edge.map_or(Ok(0.0), |way| self.amount(column, way));
                amount.map(|amount| amounts.push(amount))
            });
            data.columns
                .push((column.name.clone(), all.map(|()| amounts).map_err(Fault::into_text)));
        }
        // The lengths keep the name that their file has for them, too.
        let lengths = data.columns.iter().find(|column| column.0 == "length");
        let renamed =
            self.roles.get("length").zip(lengths).map(|(name, it)| (name.clone(), it.1.clone()));
        data.columns.extend(renamed);
        let rows = edges
            .iter()
            .map(|edge| edge.map_or(EdgeData::NO_EDGE, |it| self.row_of(it.edge as usize)));
        if !rows.clone().eq(0..edges.len() as u32) {
            reserve(&mut data.numbers, edges.len())?;
            data.numbers.extend(rows);
        }
        if self.properties.len() == self.nodes.len() {
            data.elevations = self.elevations().unwrap_or_default();
        }
        Ok(data)
    }
}
