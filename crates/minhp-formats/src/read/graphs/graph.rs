//! A graph as it was read, and the links that it makes.

use minhp::{Atlas, Resolution, Vehicle};

use crate::error::{Fault, fault, quoted};
use crate::read::numbers::values_of_floats;
use crate::remedy::{advice, option};
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;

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
    /// The line of each edge, in a file.
    pub(super) lines: Vec<u32>,
}

/// The number of the first of some names that is among `columns`, in whatever case.
pub(super) fn find(columns: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    let exact = |name: &&str| columns.iter().position(|column| column.as_ref() == *name);
    let loose =
        |name: &&str| columns.iter().position(|column| column.as_ref().eq_ignore_ascii_case(name));
    names.iter().find_map(|name| exact(name).or_else(|| loose(name)))
}

/// Which of an edge's columns or attributes holds its cost or its length.
pub(super) fn amount_among(
    columns: &[impl AsRef<str>],
    what: &str,
    settings: &Settings,
) -> Result<usize, Fault> {
    let names = match (&settings.climb, &settings.cost) {
        (Some(_), _) => vec!["length"],
        (_, Some(name)) => vec![&**name],
        _ => vec!["cost", "weight"],
    };
    find(columns, &names).ok_or_else(|| {
        let list = |names: &mut dyn Iterator<Item = &str>, between| {
            Vec::from_iter(names.take(12).map(quoted)).join(between)
        };
        let (wanted, known) = (
            list(&mut names.iter().copied(), " or "),
            list(&mut columns.iter().map(AsRef::as_ref), ", "),
        );
        let help = match settings.climb {
            Some(_) => {
                advice!["add each edge's level distance, or leave ", option("climb"), " out"]
            }
            None => advice!["say which holds the cost with ", option("cost").set("NAME")],
        };
        fault(
            format!(
                "the edges have no {what} {wanted}; they have {}",
                if known.is_empty() { "none" } else { &known }
            ),
            help,
        )
    })
}

impl Graph {
    fn number(&self, node: usize, names: &[&str]) -> Option<f64> {
        let properties = self.properties.get(node)?;
        let found = names
            .iter()
            .find_map(|name| properties.iter().find(|found| found.0.eq_ignore_ascii_case(name)))?;
        found.1.trim().replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn at_edge(&self, nth: usize, fault: Fault) -> Fault {
        let [from, to] =
            [self.edges[nth].0, self.edges[nth].1].map(|node| quoted(&self.nodes[node as usize]));
        let line = self.lines.get(nth).map_or(String::new(), |line| format!("line {line}, "));
        fault.within(format!("{line}the edge from {from} to {to}"))
    }

    pub(crate) fn has_fractions(&self) -> bool {
        self.edges.iter().any(|edge| edge.2.is_finite() && edge.2.fract() != 0.0)
    }

    /// Each edge as a link, its cost rounded up.
    pub(crate) fn links(
        &self,
        (scale, resolution): (Option<Scale>, Option<Resolution>),
        vehicle: Option<Vehicle>,
        is_undirected: bool,
    ) -> Result<Vec<(u32, u32, i32)>, Fault> {
        if self.edges.iter().any(|edge| edge.0.max(edge.1) as usize >= self.nodes.len()) {
            return Err(fault("an edge has the number of no node", "count nodes from 0"));
        } else if let Some(nth) = self
            .edges
            .iter()
            .position(|edge| !edge.2.is_finite() || vehicle.is_some() && edge.2 < 0.0)
        {
            let what = if vehicle.is_some() { "length" } else { "cost" };
            let cause = format!("its {what} is {}", self.edges[nth].2);
            return Err(self.at_edge(nth, fault(cause, "give a number, or leave the edge out")));
        }
        let too_much = |nth| {
            let most = resolution.unwrap_or(Resolution::ONE).show(i32::MAX.into());
            let help = advice![
                format!("keep it within ±{most}, or give a coarser "),
                option("resolution")
            ];
            self.at_edge(nth, fault("its cost is out of range", help))
        };
        let mut links = Vec::new();
        let Some(vehicle) = vehicle else {
            let gains =
                values_of_floats(&Vec::from_iter(self.edges.iter().map(|edge| -edge.2)), scale)
                    .map_err(too_much)?;
            for (nth, (&(from, to, _), gain)) in self.edges.iter().zip(gains).enumerate() {
                let cost = gain.checked_neg().ok_or_else(|| too_much(nth))?;
                links.extend(
                    [(from, to, cost)].into_iter().chain(is_undirected.then_some((to, from, cost))),
                );
            }
            return Ok(links);
        };
        let height = |node: usize| {
            let cause = || {
                format!(
                    "the node {} has no `elevation` that is a number",
                    quoted(&self.nodes[node])
                )
            };
            self.number(node, &["elevation"]).ok_or_else(|| {
                fault(
                    cause(),
                    advice!["give every node one, in the graph or with ", option("nodes")],
                )
            })
        };
        let heights = (0..self.nodes.len()).map(height).collect::<Result<Vec<_>, _>>()?;
        for (nth, &(from, to, length)) in self.edges.iter().enumerate() {
            for (from, to) in [(from, to)].into_iter().chain(is_undirected.then_some((to, from))) {
                let rise = heights[to as usize] - heights[from as usize];
                let Some(cost) = vehicle.cost(length, rise, resolution.unwrap_or(Resolution::ONE))
                else {
                    continue;
                };
                links.push((
                    from,
                    to,
                    (cost.abs() <= i32::MAX.into())
                        .then_some(cost as i32)
                        .ok_or_else(|| too_much(nth))?,
                ));
            }
        }
        Ok(links)
    }

    pub(crate) fn into_atlas(self) -> Atlas {
        let point = |node| {
            self.number(node, &["x", "lon", "longitude"])
                .zip(self.number(node, &["y", "lat", "latitude"]))
        };
        let points = (0..self.properties.len()).map_while(point).collect();
        Atlas::of_nodes(self.nodes, points)
    }
}
