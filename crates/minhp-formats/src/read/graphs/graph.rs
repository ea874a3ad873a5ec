//! A graph as it was read, and the links that it makes.

use std::collections::HashMap;

use minhp::{Atlas, EdgeData, Resolution, Vehicle};

use super::columns::{Column, Origin};
use super::roles::Roles;
use crate::error::{Fault, fault, listed, quoted};
use crate::read::job::Reading;
use crate::read::numbers::values_of_floats;
use crate::read::rasters::blank_undeclared;
use crate::remedy::{advice, option};
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;
use crate::source::{check_memory, reserve};

/// What the properties that place a node are called.
pub(super) const ELEVATION: [&str; 1] = ["elevation"];
pub(super) const EASTINGS: [&str; 4] = ["x", "lon", "lng", "longitude"];
pub(super) const NORTHINGS: [&str; 3] = ["y", "lat", "latitude"];

/// Nodes and edges, for [`Reader::case_of_graph`](crate::Reader::case_of_graph).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Graph {
    /// Their names, all different.
    pub nodes: Vec<String>,
    /// The names and values that the legend sees, for each node or for the first few.
    pub properties: Vec<Vec<(String, String)>>,
    /// The numbers of the nodes that each leaves and enters, and its cost. With
    /// [`climb`](Settings::climb), its length stands in place of the cost.
    pub edges: Vec<(u32, u32, f64)>,
    /// The system of the nodes' x and y: a code such as `EPSG:32613`, WKT, or PROJ's text. Without
    /// one they are taken for degrees if they look so.
    pub crs: Option<String>,
    /// Of each edge, in a file.
    pub(super) origins: Vec<Origin>,
    pub(super) columns: Vec<Column>,
    /// For each row of edges, and the first text that gave none.
    pub(super) shapes: Vec<Vec<(f64, f64)>>,
    pub(super) faulty_shape: Option<String>,
    /// The properties that stand for `x`, `y` and `elevation`.
    pub(super) roles: Roles,
    /// About what the properties that were read take.
    pub(super) property_bytes: usize,
}

/// The number of the first of some names that one of `columns` [is called](EdgeData::is_called).
pub(super) fn find(columns: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    let exact = |name: &&str| columns.iter().position(|column| column.as_ref() == *name);
    let loose =
        |name: &&str| columns.iter().position(|column| EdgeData::is_called(column.as_ref(), name));
    names.iter().find_map(|name| exact(name).or_else(|| loose(name)))
}

/// Refuses a column that has a namesake, in whatever case, unless just one is spelled as `given`.
pub(super) fn check_unique(
    columns: &[impl AsRef<str>],
    column: usize,
    given: Option<&str>,
) -> Result<(), Fault> {
    let name = columns[column].as_ref();
    let is_namesake = |other: &str| {
        if given == Some(name) { other == name } else { other.eq_ignore_ascii_case(name) }
    };
    if !name.is_empty() && columns.iter().filter(|other| is_namesake(other.as_ref())).count() > 1 {
        return Err(fault(
            format!("two columns are called {}", quoted(name)),
            "rename or delete one",
        ));
    }
    Ok(())
}

/// Which of an edge's columns or attributes holds its cost or its length.
pub(super) fn amount_among(
    columns: &[impl AsRef<str>],
    what: &str,
    settings: &Settings,
) -> Result<usize, Fault> {
    let names = match (&settings.climb, &settings.cost) {
        (Some(_), _) => vec!["length"],
        (_, Some(name)) if settings.columns.get("length") == Some(name) => vec!["length"],
        (_, Some(name)) => vec![&**name],
        _ => vec!["cost", "weight"],
    };
    if let Some(found) = find(columns, &names) {
        return Ok(found);
    }
    let wanted = Vec::from_iter(names.into_iter().map(quoted)).join(" or ");
    let known = listed(columns);
    let help = match settings.climb {
        Some(_) => advice![
            "name their horizontal distance with ",
            option("column").set("length=NAME"),
            ", or leave ",
            option("climb"),
            " out"
        ],
        None => advice!["say which holds the cost with ", option("cost").set("NAME")],
    };
    Err(fault(format!("the edges have no {what} {wanted}; they have {known}"), help))
}

/// The edge that a link is made of.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub(super) edge: u32,
    /// Whether [`undirected`](Settings::undirected) has added it.
    pub(super) is_reversed: bool,
}

/// The nodes that a link leaves and enters, its cost, and that in the user's units before rounding.
pub(crate) type Link = (u32, u32, i32, f64, Way);

impl Graph {
    /// The number of a node, which is added if it is new. `numbers` has those of the others.
    pub(super) fn number_of(&mut self, name: &str, numbers: &mut HashMap<String, u32>) -> u32 {
        if let Some(&number) = numbers.get(name) {
            return number;
        }
        numbers.insert(name.to_owned(), self.nodes.len() as u32);
        self.nodes.push(name.to_owned());
        self.nodes.len() as u32 - 1
    }

    pub(super) fn add_edge(&mut self, edge: (u32, u32, f64), origin: Origin) {
        self.edges.push(edge);
        self.origins.push(origin);
    }

    pub(super) fn add_property(&mut self, node: usize, name: &str, value: String) {
        self.property_bytes += 150 + name.len() + value.len();
        self.properties[node].push((name.to_owned(), value));
    }

    /// Is called for each row, element or property that is read. Now and then it checks that the graph could
    /// grow as large again, since its many small parts are not asked for one by one.
    pub(super) fn check_growth(&self, reading: &Reading, steps: &mut usize) -> Result<(), Fault> {
        reading.check_size(self.nodes.len(), 1)?;
        *steps += 1;
        if !steps.is_multiple_of(1024) {
            return Ok(());
        }
        reading.check_interrupt()?;
        let parts = 56 * self.edges.len() + 200 * self.nodes.len() + self.property_bytes;
        check_memory((4 << 20) + parts)
    }

    fn number(&self, node: usize, names: &[&str]) -> Option<f64> {
        let (properties, given) =
            (self.properties.get(node)?, self.roles.get(names[0]).map(|name| [&**name]));
        let names = given.as_ref().map_or(names, |given| given);
        let found = names
            .iter()
            .find_map(|name| properties.iter().find(|found| found.0.eq_ignore_ascii_case(name)))?;
        found.1.trim().replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn at_edge(&self, nth: usize, fault: Fault) -> Fault {
        let [from, to] =
            [self.edges[nth].0, self.edges[nth].1].map(|node| quoted(&self.nodes[node as usize]));
        let line = self.origins.get(nth).map_or(String::new(), |it| format!("line {}, ", it.line));
        fault.within(format!("{line}the edge from {from} to {to}"))
    }

    pub(crate) fn has_fractions(&self) -> bool {
        self.edges.iter().any(|edge| edge.2.is_finite() && edge.2.fract() != 0.0)
    }

    /// `are_lengths` says that the amounts cannot be negative.
    fn check_edges(&self, are_lengths: bool) -> Result<(), Fault> {
        if self.edges.iter().any(|edge| edge.0.max(edge.1) as usize >= self.nodes.len()) {
            return Err(fault("an edge has the number of no node", "count nodes from 0"));
        }
        for (nth, &(_, _, amount)) in self.edges.iter().enumerate() {
            if !amount.is_finite() || are_lengths && amount < 0.0 {
                let cause =
                    format!("its {} is {amount}", if are_lengths { "length" } else { "cost" });
                return Err(self.at_edge(nth, fault(cause, "give a number, or leave the edge out")));
            }
        }
        Ok(())
    }

    fn too_costly(&self, nth: usize, resolution: Resolution) -> Fault {
        let most = resolution.show(i32::MAX.into());
        let help =
            advice![format!("keep it within ±{most}, or give a coarser "), option("resolution")];
        self.at_edge(nth, fault("its cost is out of range", help))
    }

    /// An empty list that holds them all, with memory left for the work on them.
    fn room_for_links(&self, is_undirected: bool) -> Result<Vec<Link>, Fault> {
        let mut links = Vec::new();
        reserve(&mut links, self.edges.len() * if is_undirected { 2 } else { 1 })?;
        check_memory(16 * self.edges.len() + 200 * self.nodes.len())?;
        Ok(links)
    }

    /// Each edge as a link, its cost rounded up.
    pub(crate) fn links_by_cost(
        &self,
        scale: Option<Scale>,
        resolution: Resolution,
        is_undirected: bool,
    ) -> Result<Vec<Link>, Fault> {
        self.check_edges(false)?;
        let mut links = self.room_for_links(is_undirected)?;
        let gains = Vec::from_iter(self.edges.iter().map(|edge| -edge.2));
        let gains =
            values_of_floats(&gains, scale).map_err(|nth| self.too_costly(nth, resolution))?;
        for (nth, (&(from, to, exact), gain)) in self.edges.iter().zip(gains).enumerate() {
            let cost = gain.checked_neg().ok_or_else(|| self.too_costly(nth, resolution))?;
            let way = Way { edge: nth as u32, is_reversed: false };
            links.push((from, to, cost, exact, way));
            if is_undirected {
                links.push((to, from, cost, exact, Way { is_reversed: true, ..way }));
            }
        }
        Ok(links)
    }

    pub(super) fn elevations(&self) -> Result<Vec<f64>, Fault> {
        let elevation = |node| self.number(node, &ELEVATION).unwrap_or(f64::NAN);
        let mut heights = Vec::from_iter((0..self.nodes.len()).map(elevation));
        blank_undeclared(&mut heights);
        let Some(node) = heights.iter().position(|height| height.is_nan()) else {
            return Ok(heights);
        };
        let (name, given) = (quoted(&self.nodes[node]), elevation(node));
        let cause = if given.is_nan() {
            format!("the node {name} has no `elevation` that is a number")
        } else {
            format!("the `elevation` of the node {name} is {given}, which stands for no data")
        };
        Err(fault(
            cause,
            advice![
                "give every node one, in the graph or with ",
                option("nodes"),
                "; ",
                option("column").set("elevation=NAME"),
                " picks another column"
            ],
        ))
    }

    /// Each edge that is not too steep as a link, at what its length and its rise cost.
    pub(crate) fn links_by_height(
        &self,
        vehicle: Vehicle,
        resolution: Resolution,
        is_undirected: bool,
    ) -> Result<Vec<Link>, Fault> {
        self.check_edges(true)?;
        let (mut links, heights) = (self.room_for_links(is_undirected)?, self.elevations()?);
        for (nth, &(from, to, length)) in self.edges.iter().enumerate() {
            let ways = [(from, to, false), (to, from, true)];
            for &(from, to, is_reversed) in &ways[..if is_undirected { 2 } else { 1 }] {
                let rise = heights[to as usize] - heights[from as usize];
                let exact = vehicle.exact_cost(length, rise, resolution);
                let Some((cost, exact)) = vehicle.cost(length, rise, resolution).zip(exact) else {
                    continue;
                };
                if cost.abs() > i32::MAX.into() {
                    return Err(self.too_costly(nth, resolution));
                }
                let way = Way { edge: nth as u32, is_reversed };
                links.push((from, to, cost as i32, exact * resolution.to_f64(1), way));
            }
        }
        Ok(links)
    }

    /// For edges that hold their lengths in place of their costs.
    pub(crate) fn keep_lengths(&mut self) {
        if self.origins.is_empty() && !self.has_column("length") {
            self.add_column("length", self.edges.iter().map(|edge| edge.2).collect());
        }
    }

    pub(crate) fn atlas(&self) -> Atlas {
        let point = |node| self.number(node, &EASTINGS).zip(self.number(node, &NORTHINGS));
        let points = (0..self.properties.len()).map_while(point).collect();
        Atlas::of_nodes(self.nodes.clone(), points)
    }
}
