//! Delimited text with a row for each edge.

use std::collections::HashMap;

use super::graph::{Graph, amount_among, find};
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::read::tables::named::{NamedColumns, Row};
use crate::rules::settings::Settings;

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
        let from = graph.number_of(filled(row, from, names)?, &mut numbers);
        let to = graph.number_of(filled(row, to, names)?, &mut numbers);
        graph.edges.push((from, to, amount));
        graph.lines.push(line);
        job.reading.check_size(graph.nodes.len(), 1).map(drop)
    });
    read.map_err(|fault| fault.locate_unfolded(source))?;
    Ok(graph)
}
