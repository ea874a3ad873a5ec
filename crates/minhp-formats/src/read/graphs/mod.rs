//! Graphs: lists of edges, and GraphML.

mod columns;
mod edges;
mod graph;
mod graphml;
mod nodes;
mod roles;
mod shapes;
mod ways;

pub(crate) use edges::is_edge_list;
pub use graph::Graph;
pub(crate) use graph::Link;
pub(crate) use graphml::is_graphml;

use crate::error::Error;
use crate::read::job::Job;
use crate::rules::choices::Format;
use crate::rules::legend::Legend;
use crate::rules::settings::Settings;

pub(crate) fn read(job: &Job<'_>, format: Format, settings: &Settings) -> Result<Graph, Error> {
    match format {
        Format::Edges => edges::read(job, settings),
        _ => graphml::read(job, Some(settings)),
    }
}

/// Gives the nodes the properties in the table that the settings name, if they name one.
pub(crate) fn add_nodes(
    job: &mut Job<'_>,
    settings: &Settings,
    legend: &Legend,
    graph: &mut Graph,
) -> Result<(), Error> {
    let Some(path) = &settings.nodes else { return Ok(()) };
    let source = job.reading.as_text(&job.reading.open_named(path)?)?;
    if let Some(prj) = job.reading.open_text(&path.with_extension("prj"))? {
        graph.crs = Some(prj.text()?);
    }
    nodes::add(job, &source, settings, legend, graph)
}

/// The nodes with their properties, for a legend. A table of edges gives its nodes none.
pub(crate) fn read_nodes(job: &Job<'_>, format: Format) -> Result<Graph, Error> {
    if format == Format::Edges { Ok(Graph::default()) } else { graphml::read(job, None) }
}
