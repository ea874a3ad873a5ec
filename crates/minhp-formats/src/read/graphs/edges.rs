//! Delimited text with a row for each edge.

use std::collections::HashMap;

use super::columns::Origin;
use super::graph::{Graph, amount_among, check_unique, find};
use super::ways::{Back, Ways};
use crate::error::{Error, Fault, fault};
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

fn ways_in(names: &Row<'_>, ends: [usize; 2], settings: &Settings) -> Result<Ways, Fault> {
    let amount = amount_among(names, "column", settings)?;
    for column in [ends[0], ends[1], amount] {
        check_unique(names, column, settings.cost.as_deref())?;
    }
    Ways::new(names, amount)
}

/// Adds the way back of the edges of these numbers, where the table has none.
fn add_unlisted_ways_back(graph: &mut Graph, two_way: &[usize]) -> Result<(), Fault> {
    if two_way.is_empty() {
        return Ok(());
    }
    let mut listed = Vec::from_iter(graph.edges.iter().map(|&(from, to, _)| (from, to)));
    listed.sort_unstable();
    for &nth in two_way {
        let (from, to, amount) = graph.edges[nth];
        if listed.binary_search(&(to, from)).is_ok() {
            continue;
        } else if amount < 0.0 {
            let cause = "it goes both ways, and cannot gain on both";
            return Err(graph.at_edge(nth, fault(cause, "give the way back a row of its own")));
        }
        graph.add_edge((to, from, amount), Origin { is_back: true, ..graph.origins[nth] });
    }
    Ok(())
}

pub(super) fn read(job: &Job<'_>, settings: &Settings) -> Result<Graph, Error> {
    let (source, text) = (&job.source, job.source.text()?);
    let Some((table, ends)) = edge_table(&text) else {
        let help = "begin with a line such as `source,target,cost`";
        return Err(source.error(fault("no header names the two ends of an edge", help)));
    };
    let ways = ways_in(&table.names, ends, settings).map_err(|fault| source.error(fault))?;
    let (mut graph, mut numbers, mut two_way) = (Graph::default(), HashMap::new(), Vec::new());
    graph.begin_columns(job.reading, &table.names, |column| ways.column_back(&table.names, column));
    ends.into_iter().for_each(|end| graph.drop_column(end));
    let (mut steps, mut rows) = (0, 0..);
    let read = table.each_row(&mut |row, line| {
        let origin = Origin { line, row: rows.next().unwrap_or(0), is_back: false };
        let [there, mut back] = ways.costs(&table, row)?;
        let from = graph.number_of(table.filled(row, ends[0])?, &mut numbers);
        let to = graph.number_of(table.filled(row, ends[1])?, &mut numbers);
        match ways.back(&table.names, row)? {
            Back::Never => {}
            Back::UnlessListed => two_way.push(graph.edges.len()),
            Back::Always => back = there,
        }
        if let Some(amount) = there {
            graph.add_edge((from, to, amount), origin);
        }
        if let Some(amount) = back {
            graph.add_edge((to, from, amount), Origin { is_back: true, ..origin });
        }
        graph.add_amounts(line, |column| {
            let field = row.get(column).filter(|field| !field.is_empty());
            field.map(|field| table.number(field, column)).transpose()
        })?;
        graph.check_growth(job.reading, &mut steps)
    });
    read.map_err(|fault| fault.locate_unfolded(source))?;
    add_unlisted_ways_back(&mut graph, &two_way).map_err(|fault| source.error(fault))?;
    Ok(graph)
}
