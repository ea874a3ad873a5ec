//! Delimited text with a row for each node.

use std::collections::{HashMap, HashSet};

use super::graph::{Graph, check_unique, find};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::fields::Delimiter;
use crate::read::tables::named::{NamedColumns, Row};
use crate::source::{Source, check_memory};

/// What the column of names is called, the surest first.
const NAMES: [&str; 5] = ["node", "node_id", "osmid", "id", "name"];

/// Whether a line names a property beside the column of the nodes' names, and is no title above that.
fn is_header(names: &Row<'_>, below: &Row<'_>) -> bool {
    let is_a_title = find(names, &NAMES).is_none() && find(below, &NAMES).is_some();
    below.len() > 1 && names.iter().skip(1).any(|name| !name.is_empty()) && !is_a_title
}

/// What a column holds.
#[derive(Default, Clone)]
struct Contents {
    /// The graph's nodes that it names.
    known: HashSet<u32>,
    repeats_a_node: bool,
    /// How many of its fields are the number of their row, from 0 and from 1.
    counts: [usize; 2],
}

/// The contents of each column, and how many rows there are.
fn survey(table: &NamedColumns<'_>, numbers: &HashMap<String, u32>) -> (Vec<Contents>, usize) {
    const SAMPLE: usize = 10_000;
    let (mut columns, mut rows) = (vec![Contents::default(); table.names.len()], 0);
    for row in table.rows().take(SAMPLE) {
        for (column, field) in columns.iter_mut().zip(&row) {
            if let Some(&node) = numbers.get(&**field) {
                column.repeats_a_node |= !column.known.insert(node);
            }
            for first in [0, 1] {
                column.counts[first] += usize::from(field.parse() == Ok(first + rows));
            }
        }
        rows += 1;
    }
    (columns, rows)
}

/// The column with the nodes' names. That is the first, unless another is called `node`, or the
/// first numbers the rows or names no node.
fn name_column(table: &NamedColumns<'_>, numbers: &HashMap<String, u32>) -> Result<usize, Fault> {
    let (names, (columns, rows)) = (&table.names, survey(table, numbers));
    // A row of Markdown begins with a bar.
    let first = usize::from(table.delimiter == Delimiter::Byte(b'|') && names[0].is_empty());
    let has_nodes = |&column: &usize| !columns[column].known.is_empty();
    let called =
        |words: &[&str]| words.iter().find_map(|word| find(names, &[word]).filter(has_nodes));
    if let Some(column) = called(&NAMES[..2]) {
        return Ok(column);
    }
    let is_unnamed =
        ["", "unnamed: 0", "index", "fid", "objectid"].contains(&&*names[first].to_lowercase());
    let numbers_the_rows = is_unnamed && columns[first].counts.contains(&rows);
    if has_nodes(&first) && !numbers_the_rows {
        return Ok(first);
    } else if let Some(column) = called(&NAMES) {
        return Ok(column);
    }
    let could_be = |column: &usize| {
        let Contents { known, repeats_a_node, .. } = &columns[*column];
        2 * known.len() > rows && !repeats_a_node && known.len() >= columns[first].known.len()
    };
    match (first + 1..names.len()).find(could_be) {
        None => Ok(first),
        Some(other) => Err(fault(
            format!(
                "the names of the nodes may be in the column {}, and not in the first",
                quoted(&names[other])
            ),
            "call the column that has them `node`",
        )),
    }
}

/// Returns the column with the nodes' names.
fn check_header(table: &NamedColumns<'_>, numbers: &HashMap<String, u32>) -> Result<usize, Fault> {
    let column = name_column(table, numbers)?;
    if numbers.contains_key(&*table.names[column]) {
        let cause = "the first row is a node, so the columns have no names";
        return Err(fault(cause, "put a header above it"));
    }
    for (other, name) in table.names.iter().enumerate() {
        check_unique(&table.names, other, Some(name))?;
    }
    Ok(column)
}

/// Gives the nodes of a graph the properties in their rows.
pub(super) fn add(job: &mut Job<'_>, source: &Source, graph: &mut Graph) -> Result<(), Error> {
    let text = source.text()?;
    let Some(table) = NamedColumns::find(&text, is_header) else {
        let help = "begin with a line such as `node,elevation`, and give a row for each";
        return Err(source.error(fault("this is no table of nodes", help)));
    };
    check_memory(200 * graph.nodes.len()).map_err(|fault| source.error(fault))?;
    let mut numbers: HashMap<String, u32> = graph.nodes.iter().cloned().zip(0..).collect();
    let names = check_header(&table, &numbers).map_err(|fault| source.error(fault))?;
    let (known, mut is_listed) = (graph.nodes.len(), vec![false; graph.nodes.len()]);
    let mut steps = 0;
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
                graph.properties[node].push((name.to_string(), table.plain(value, column)?));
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
