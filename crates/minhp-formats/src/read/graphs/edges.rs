//! Delimited text with a row for each edge, or for each node.

use std::collections::HashMap;

use super::graph::{Graph, amount_among, find};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::fields::Delimiter;
use crate::read::tables::named::{NamedColumns, Row};
use crate::rules::settings::Settings;
use crate::source::Source;

const ENDS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["u", "v"]];

/// The columns that name the two ends of an edge.
fn ends(names: &Row<'_>) -> Option<[usize; 2]> {
    // A long run of letters names the columns of a grid.
    if ["s", "t", "u", "v", "w"].iter().all(|letter| find(names, &[letter]).is_some()) {
        return None;
    }
    ENDS.iter().find_map(|[from, to]| Some([find(names, &[from])?, find(names, &[to])?]))
}

fn edge_table(text: &str) -> Option<(NamedColumns<'_>, [usize; 2])> {
    let table = NamedColumns::find(text, |names, _| ends(names).is_some())?;
    let ends = ends(&table.names)?;
    Some((table, ends))
}

pub(crate) fn is_edge_list(head: &str) -> bool {
    !head.trim_start().starts_with(['{', '[']) && edge_table(head).is_some()
}

/// The number of a node, which is added if it is new.
fn number_of(name: &str, numbers: &mut HashMap<String, u32>, nodes: &mut Vec<String>) -> u32 {
    if let Some(&number) = numbers.get(name) {
        return number;
    }
    numbers.insert(name.to_owned(), nodes.len() as u32);
    nodes.push(name.to_owned());
    nodes.len() as u32 - 1
}

fn filled<'r>(row: &'r Row<'_>, column: usize, names: &Row<'_>) -> Result<&'r str, Fault> {
    match row.get(column) {
        Some(field) if !field.is_empty() => Ok(field),
        _ => {
            let cause = format!("this row has nothing under {}", quoted(&names[column]));
            Err(fault(cause, "fill it in, or delete the row"))
        }
    }
}

pub(super) fn read(job: &Job<'_>, settings: &Settings) -> Result<Graph, Error> {
    let (source, text) = (&job.source, job.source.text()?);
    let Some((table, [from, to])) = edge_table(&text) else {
        let help = "begin with a line such as `source,target,cost`";
        return Err(source.error(fault("no header names the two ends of an edge", help)));
    };
    let names = &table.names;
    let amount = amount_among(names, "column", settings).map_err(|fault| source.error(fault))?;
    let (mut graph, mut numbers) = (Graph::default(), HashMap::new());
    let read = table.each_row(&mut |row, line| {
        let amount = table.number(filled(row, amount, names)?, amount)?;
        let from = number_of(filled(row, from, names)?, &mut numbers, &mut graph.nodes);
        let to = number_of(filled(row, to, names)?, &mut numbers, &mut graph.nodes);
        graph.edges.push((from, to, amount));
        graph.lines.push(line);
        job.reading.check_size(graph.nodes.len(), 1).map(drop)
    });
    read.map_err(|fault| fault.locate_unfolded(source))?;
    Ok(graph)
}

/// Whether a line names a property beside the column of the nodes' names.
fn is_node_header(names: &Row<'_>, below: &Row<'_>) -> bool {
    below.len() > 1 && names.iter().skip(1).any(|name| !name.is_empty())
}

/// Adds the properties of a file that has a row for each node, with its name first.
pub(super) fn add_nodes(
    job: &mut Job<'_>,
    source: &Source,
    graph: &mut Graph,
) -> Result<(), Error> {
    let text = source.text()?;
    let Some(table) = NamedColumns::find(&text, is_node_header) else {
        let help = "begin with a line such as `node,elevation`, and give a row for each";
        return Err(source.error(fault("this is no table of nodes", help)));
    };
    let mut numbers: HashMap<String, u32> = graph.nodes.iter().cloned().zip(0..).collect();
    // A row of Markdown begins with a bar.
    let first = usize::from(table.delimiter == Delimiter::Byte(b'|') && table.names[0].is_empty());
    if numbers.contains_key(&*table.names[first]) {
        let cause = "the first row is a node, so the columns have no names";
        return Err(source.error(fault(cause, "put a header above it")));
    }
    let (known, mut is_listed) = (graph.nodes.len(), vec![false; graph.nodes.len()]);
    let read = table.each_row(&mut |row, _| {
        let name = row.get(first).map_or("", |name| name);
        let node = number_of(name, &mut numbers, &mut graph.nodes) as usize;
        graph.properties.resize(graph.nodes.len(), Vec::new());
        is_listed.resize(graph.nodes.len(), false);
        if std::mem::replace(&mut is_listed[node], true) {
            return Err(fault(format!("the node {} has a second row", quoted(name)), "keep one"));
        }
        for (column, (name, value)) in table.names.iter().zip(row).enumerate().skip(first + 1) {
            if !value.is_empty() {
                graph.properties[node].push((name.to_string(), table.plain(value, column)?));
            }
        }
        Ok(())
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
