//! Graphs: lists of edges, and GraphML.

mod columns;
mod edges;
mod graph;
mod graphml;
mod nodes;
mod ways;

pub(crate) use edges::is_edge_list;
pub use graph::Graph;
pub(crate) use graphml::is_graphml;

use std::path::Path;

use crate::error::{Error, fault, quoted};
use crate::read::job::Job;
use crate::rules::choices::Format;
use crate::rules::legend::Legend;
use crate::rules::settings::Settings;
use crate::source::Source;
use crate::source::prepare::{to_utf8, unzip};

pub(crate) fn read(
    job: &mut Job<'_>,
    format: Format,
    settings: &Settings,
    legend: &Legend,
) -> Result<Graph, Error> {
    let mut graph = match format {
        Format::Edges => edges::read(job, settings)?,
        _ => graphml::read(job, Some(settings))?,
    };
    if let Some(path) = &settings.nodes {
        nodes::add(job, &open_nodes(job, path)?, legend, &mut graph)?;
    }
    Ok(graph)
}

/// The nodes with their properties, for a legend. A table of edges gives its nodes none.
pub(crate) fn read_nodes(job: &Job<'_>, format: Format) -> Result<Graph, Error> {
    if format == Format::Edges { Ok(Graph::default()) } else { graphml::read(job, None) }
}

fn open_nodes(job: &Job<'_>, path: &Path) -> Result<Source, Error> {
    let reading = job.reading;
    if reading.provided.is_empty() {
        return reading
            .spooling(|spool| to_utf8(&unzip(&Source::open(path, spool)?, spool)?, spool));
    }
    reading.open_text(path)?.ok_or_else(|| {
        let cause = format!("its nodes {} are not found", quoted(&path.to_string_lossy()));
        job.source.error(fault(cause, "give that file too"))
    })
}
