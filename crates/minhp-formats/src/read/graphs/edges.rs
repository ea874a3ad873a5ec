//! Delimited text with a row for each edge.

use std::collections::HashMap;

use super::columns::Origin;
use super::graph::{Graph, amount_among, check_unique, find};
use super::roles::{Roles, given_column, name_lengths};
use super::shapes::column_of_shapes;
use super::ways::{Back, Ways};
use crate::error::{Error, Fault, fault};
use crate::read::job::Job;
use crate::read::tables::named::{NamedColumns, Row};
use crate::remedy::{advice, option};
use crate::rules::settings::Settings;

const ENDS: [[&str; 2]; 3] = [["source", "target"], ["from", "to"], ["u", "v"]];

/// The columns that name the two ends of an edge.
fn ends(names: &Row<'_>, roles: &Roles) -> Option<[usize; 2]> {
    let [from, to] = ["from", "to"].map(|role| roles.get(role).map(|name| &**name));
    // A long run of letters names the columns of a grid.
    if from.or(to).is_none()
        && ["s", "t", "u", "v", "w"].iter().all(|letter| find(names, &[letter]).is_some())
    {
        return None;
    }
    ENDS.iter().find_map(|usual| {
        Some([find(names, &[from.unwrap_or(usual[0])])?, find(names, &[to.unwrap_or(usual[1])])?])
    })
}

fn edge_table<'a>(text: &'a str, roles: &Roles) -> Option<(NamedColumns<'a>, [usize; 2])> {
    let table = NamedColumns::find(text, |names, _| ends(names, roles).is_some())?;
    let ends = ends(&table.names, roles)?;
    Some((table, ends))
}

/// Why no header was found.
fn no_header(text: &str, roles: &Roles) -> Fault {
    let first =
        NamedColumns::find(text, |names, below| names.len() > 1 && names.len() == below.len());
    let misnamed = |role| given_column(&first.as_ref()?.names, roles, role).err();
    misnamed("from").or_else(|| misnamed("to")).unwrap_or_else(|| {
        let help = advice![
            "begin with a line such as `source,target,cost`, or name them with ",
            option("column").set("from=NAME")
        ];
        fault("no header names the two ends of an edge", help)
    })
}

pub(crate) fn is_edge_list(head: &str) -> bool {
    !head.trim_start().starts_with(['{', '[']) && edge_table(head, &Roles::new()).is_some()
}

fn ways_in(names: &Row<'_>, ends: [usize; 2], settings: &Settings) -> Result<Ways, Fault> {
    if ends[0] == ends[1] {
        return Err(fault(
            "one column names both ends of the edges",
            "give `from` and `to` one each",
        ));
    }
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
    let Some((mut table, ends)) = edge_table(&text, &settings.columns) else {
        return Err(source.error(no_header(&text, &settings.columns)));
    };
    name_lengths(&mut table.names, &settings.columns).map_err(|fault| source.error(fault))?;
    let shapes = column_of_shapes(job.reading, &table.names);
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
        if let Some(column) = shapes {
            graph.add_shape(row.get(column).map_or("", |field| field));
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
