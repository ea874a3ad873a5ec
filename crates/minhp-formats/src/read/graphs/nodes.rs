//! Delimited text with a row for each node.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use minhp::EdgeData;

use super::graph::{EASTINGS, ELEVATION, Graph, NORTHINGS, check_unique, find};
use super::roles::{Roles, given_column};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::fields::Delimiter;
use crate::read::tables::named::{NamedColumns, Row};
use crate::remedy::{advice, option};
use crate::rules::legend::Legend;
use crate::rules::settings::Settings;
use crate::source::{Source, check_memory};

/// What the column of names is called, the surest first.
const NAMES: [&str; 5] = ["node", "node_id", "osmid", "id", "name"];
/// So many of those count whatever the first column holds.
const SURE_NAMES: usize = 2;
/// What pandas and GIS programs call the row numbers, which sorting may have shuffled.
const INDEXES: [&str; 5] = ["", "unnamed: 0", "index", "fid", "objectid"];
/// Among so many columns the names are looked for.
const MOST_LOOKED_AT: usize = 40;

/// Whether a line names a property beside the column of the nodes' names, and is no title above that.
fn is_header(names: &Row<'_>, below: &Row<'_>) -> bool {
    let filled = |row: &Row<'_>| row.iter().filter(|field| !field.is_empty()).count();
    let is_a_title = find(names, &NAMES).is_none()
        && (find(&below[..below.len().min(1)], &NAMES).is_some()
            || find(below, &NAMES).is_some() && filled(names) + 1 < filled(below));
    below.len() > 1 && names.iter().skip(1).any(|name| !name.is_empty()) && !is_a_title
}

/// For each of the first rows, the node of the graph that a column names there.
struct Contents(Vec<Option<u32>>);

impl Contents {
    fn of(table: &NamedColumns<'_>, column: usize, numbers: &HashMap<String, u32>) -> Self {
        const SAMPLE: usize = 10_000;
        let node = |row: Vec<Cow<'_, str>>| numbers.get(&**row.get(column)?).copied();
        Self(table.rows().take(SAMPLE).map(node).collect())
    }

    /// How many different nodes it names.
    fn known(&self) -> usize {
        self.0.iter().flatten().collect::<HashSet<_>>().len()
    }

    /// Whether most rows name a node, and no two the same.
    fn is_like_names(&self) -> bool {
        let known = self.known();
        2 * known > self.0.len() && known == self.0.iter().flatten().count()
    }
}

fn unclear(name: &str) -> Fault {
    fault(
        format!(
            "the names of the nodes may be in the column {}, and not in the first",
            quoted(name)
        ),
        advice![
            "call the column that has them `node`, or name it with ",
            option("column").set("node=NAME")
        ],
    )
}

/// The column with the nodes' names. That is the first, unless another is called as such columns
/// are and has a better claim.
fn name_column(table: &NamedColumns<'_>, numbers: &HashMap<String, u32>) -> Result<usize, Fault> {
    let (names, contents) = (&table.names, |column| Contents::of(table, column, numbers));
    // A row of Markdown begins with a bar.
    let first = usize::from(table.delimiter == Delimiter::Byte(b'|') && names[0].is_empty());
    let (own, is_an_index) = (contents(first), find(&names[first..=first], &INDEXES).is_some());
    for (rank, word) in NAMES.into_iter().enumerate() {
        let Some(column) = find(names, &[word]) else { continue };
        let other = contents(column);
        if other.known() == 0 {
            continue;
        } else if rank < SURE_NAMES || is_an_index || other.known() > own.known() {
            return Ok(column);
        } else if other.known() == own.known() && other.0 != own.0 && word != "name" {
            return Err(unclear(&names[column]));
        }
        return Ok(first);
    }
    if own.known() > 0 && !is_an_index {
        return Ok(first);
    }
    let could_be = |&column: &usize| {
        let other = contents(column);
        other.is_like_names() && other.known() >= own.known() && other.0 != own.0
    };
    match (first + 1..names.len().min(MOST_LOOKED_AT)).find(could_be) {
        None => Ok(first),
        Some(other) => Err(unclear(&names[other])),
    }
}

/// Returns the column with the nodes' names.
fn check_header(
    table: &NamedColumns<'_>,
    numbers: &HashMap<String, u32>,
    roles: &Roles,
) -> Result<usize, Fault> {
    let column = match given_column(&table.names, roles, "node")? {
        Some(column) => column,
        None => name_column(table, numbers)?,
    };
    if numbers.contains_key(&*table.names[column]) {
        let cause = "the first row is a node, so the columns have no names";
        return Err(fault(cause, "put a header above it"));
    }
    for (other, name) in table.names.iter().enumerate() {
        check_unique(&table.names, other, Some(name))?;
    }
    Ok(column)
}

/// For each column, whether anything takes it for a number. The others keep their text.
fn columns_of_numbers(names: &Row<'_>, roles: &Roles, legend: &Legend) -> Vec<bool> {
    let mut wanted = [&ELEVATION[..], &EASTINGS, &NORTHINGS].concat();
    wanted.extend(legend.number_properties());
    wanted.extend(
        ["x", "y", "elevation"].into_iter().filter_map(|role| roles.get(role)).map(|name| &**name),
    );
    names.iter().map(|name| wanted.iter().any(|it| EdgeData::is_called(it, name))).collect()
}

/// Gives the nodes of a graph the properties in their rows.
pub(super) fn add(
    job: &mut Job<'_>,
    source: &Source,
    settings: &Settings,
    legend: &Legend,
    graph: &mut Graph,
) -> Result<(), Error> {
    let text = source.text()?;
    let Some(table) = NamedColumns::find(&text, is_header) else {
        let help = "begin with a line such as `node,elevation`, and give a row for each";
        return Err(source.error(fault("this is no table of nodes", help)));
    };
    check_memory(200 * graph.nodes.len()).map_err(|fault| source.error(fault))?;
    let mut numbers: HashMap<String, u32> = graph.nodes.iter().cloned().zip(0..).collect();
    let names =
        check_header(&table, &numbers, &settings.columns).map_err(|fault| source.error(fault))?;
    let (known, mut is_listed) = (graph.nodes.len(), vec![false; graph.nodes.len()]);
    let (holds_numbers, mut steps) =
        (columns_of_numbers(&table.names, &settings.columns, legend), 0);
    let read = table.each_row(&mut |row, _| {
        let name = row.get(names).map_or("", |name| name);
        let node = graph.number_of(name, &mut numbers) as usize;
        graph.properties.resize(graph.nodes.len(), Vec::new());
        is_listed.resize(graph.nodes.len(), false);
        if std::mem::replace(&mut is_listed[node], true) {
            return Err(fault(format!("the node {} has a second row", quoted(name)), "keep one"));
        }
        for (column, (name, value)) in table.names.iter().zip(row).enumerate() {
            if column != names && !value.is_empty() {
                // The table wins over what the graph's own file says.
                graph.properties[node].retain(|(other, _)| other != name);
                let value = match holds_numbers[column] {
                    true => table.plain(value, column)?,
                    false => value.to_string(),
                };
                graph.add_property(node, name, value);
                graph.check_growth(job.reading, &mut steps)?;
            }
        }
        graph.check_growth(job.reading, &mut steps)
    });
    read.map_err(|fault| fault.locate_unfolded(source))?;
    if graph.nodes.len() > known && is_listed.contains(&false) {
        job.warn(format!(
            "no edge meets {} of {}, such as {}; check that both files spell them alike",
            counted(graph.nodes.len() - known, "node"),
            source.name(),
            quoted(&graph.nodes[known])
        ));
    }
    Ok(())
}
