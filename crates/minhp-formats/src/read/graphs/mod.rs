//! Graphs: lists of edges, and GraphML.

mod edges;
mod graph;
mod graphml;

pub(crate) use edges::is_edge_list;
pub use graph::Graph;

use crate::error::{Error, fault, quoted};
use crate::read::job::Job;
use crate::rules::choices::Format;
use crate::rules::settings::Settings;
use crate::source::Source;
use crate::source::prepare::{to_utf8, unzip};

pub(crate) fn read(job: &mut Job<'_>, format: Format, settings: &Settings) -> Result<Graph, Error> {
    let read = if format == Format::Edges { edges::read } else { graphml::read };
    let mut graph = read(job, settings)?;
    if let Some(path) = &settings.nodes {
        let reading = job.reading;
        let nodes = match reading.provided.is_empty() {
            true => reading
                .spooling(|spool| to_utf8(&unzip(&Source::open(path, spool)?, spool)?, spool))
                .map(Some)?,
            false => reading.open_text(path)?,
        };
        let missing = || {
            fault(
                format!("its nodes {} are not found", quoted(&path.to_string_lossy())),
                "give that file too",
            )
        };
        edges::add_nodes(job, &nodes.ok_or_else(|| job.source.error(missing()))?, &mut graph)?;
    }
    Ok(graph)
}
