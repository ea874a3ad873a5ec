//! Levels of graphs.

use minhp::{Atlas, Layout, Level, Pos, Resolution};

use crate::build::batteries::with_doubts;
use crate::build::case::Case;
use crate::build::ground::Ground;
use crate::build::painted::Builder;
use crate::build::places::Locator;
use crate::build::reader::Reader;
use crate::earth::{Rooms, Site};
use crate::error::{Error, Fault};
use crate::read::graphs::{self, Graph, Link};
use crate::read::job::{Job, Reading};
use crate::read::maps::{self, Canvas};
use crate::rules::choices::Format;
use crate::rules::resolve::Located;
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;
use crate::source::Source;

/// A graph's links, and how its amounts become whole.
struct Costs {
    links: Vec<Link>,
    resolution: Option<Resolution>,
    scale: Option<Scale>,
}

/// Adds the links between open nodes, and what the graph says of their edges.
fn add_links(
    level: &mut Level,
    graph: Graph,
    mut links: Vec<Link>,
    metres: Option<(f64, f64)>,
) -> Result<(), Fault> {
    let node = |number: u32| Pos::new(number as usize, 0);
    let is_open = |number| level.grid().get(node(number)).is_some();
    links.retain(|&(from, to, ..)| is_open(from) && is_open(to));
    // The legend's portals come first, and are no edges.
    let mut edges = vec![None; level.single_links().count()];
    for (from, to, cost, exact, edge) in links {
        level.add_rounded_link(node(from), node(to), cost, exact)?;
        edges.push(Some(edge));
    }
    let mut data = graph.edge_data(&edges)?;
    (data.shapes, data.metres) = (graph.into_shapes(), metres);
    Ok(level.set_edge_data(data)?)
}

impl Reader {
    /// The case of a graph, under these settings and this legend. Messages call it `name`.
    ///
    /// # Errors
    /// If a cost is no number or out of range, or the settings do not fit the graph.
    pub fn case_of_graph(&self, name: &str, graph: Graph) -> Result<Case, Error> {
        self.case_without_a_file(name, |job| self.graph_case(job, graph))
    }

    /// The same for a table of edges in UTF-8, with the system of its nodes. This is for Python, and
    /// may change.
    #[doc(hidden)]
    pub fn case_of_edges(&self, table: &Source, crs: Option<String>) -> Result<Case, Error> {
        self.case_without_a_file(table.name(), |job| {
            job.source = table.clone();
            let mut graph = graphs::read(job, Format::Edges, self.settings_for(table.name()))?;
            graph.crs = crs;
            self.graph_case(job, graph)
        })
    }

    pub(super) fn graph_case(&self, job: &mut Job<'_>, mut graph: Graph) -> Result<Case, Error> {
        let source = job.source.clone();
        let (settings, refuse) =
            (self.settings_for(source.name()), |fault: Fault| source.error(fault));
        graphs::add_nodes(job, settings, &self.legend, &mut graph)?;
        graph.give_roles(&settings.columns).map_err(refuse)?;
        let Costs { links, resolution, scale } =
            self.costs_of(settings, &mut graph).map_err(refuse)?;
        let reading = Reading { scale, ..self.reading() };
        let canvas = maps::paint_nodes(&reading, &self.legend, &graph.nodes, &graph.properties);
        let (mut canvas, atlas) = (canvas.map_err(refuse)?, graph.atlas());
        let position = graph.position(&atlas);
        if let Some(doubt) = graph.check_shapes(atlas.points()) {
            job.warn(doubt);
        }
        let site =
            position.as_ref().map(|position| Site::new(position, Rooms::Nodes(atlas.points())));
        let located = self.place_nodes(job, &atlas, site.as_ref(), &mut canvas)?;
        let site = site.filter(|_| graph.is_surely_a_map(atlas.points()));
        let metres = site.and_then(|site| site.metres_at(site.middle()));
        let lengths = metres.filter(|_| settings.climb.is_some());
        if let Some(doubt) =
            lengths.and_then(|metres| graph.doubt_of_lengths(atlas.points(), metres))
        {
            job.warn(doubt);
        }
        let mut builder = Builder::new(canvas, Layout::Graph(atlas), resolution);
        builder.located = located;
        let built = builder.build(&self.legend, settings, scale).and_then(|mut built| {
            add_links(&mut built.level, graph, links, metres)?;
            with_doubts(built)
        });
        Ok(Case { position, ..Case::of(source.name(), None, settings, built)? })
    }

    fn costs_of(&self, settings: &Settings, graph: &mut Graph) -> Result<Costs, Fault> {
        let vehicle = self.vehicle(settings)?;
        let has_fractions = self.scale.is_none() && (vehicle.is_some() || graph.has_fractions());
        let resolution = settings.resolution.or(has_fractions.then_some(Resolution::THOUSANDTH));
        let scale = self.scale.or(resolution.map(Scale::per));
        let (unit, is_undirected) =
            (resolution.unwrap_or(Resolution::ONE), settings.undirected == Some(true));
        let links = match vehicle {
            Some(vehicle) => {
                graph.keep_lengths();
                graph.links_by_height(vehicle, unit, is_undirected)?
            }
            None => graph.links_by_cost(scale, unit, is_undirected)?,
        };
        Ok(Costs { links, resolution, scale })
    }

    /// Closes the nodes that are walls, and finds those that are given by coordinates.
    fn place_nodes(
        &self,
        job: &mut Job<'_>,
        atlas: &Atlas,
        site: Option<&Site<'_>>,
        canvas: &mut Canvas,
    ) -> Result<Located, Error> {
        let settings = self.settings_for(job.source.name());
        if let Some(path) = &settings.walls {
            let ground =
                Ground { size: (atlas.nodes().len(), 1), position: None, site, is_a_graph: true };
            let marks = ground.walls(job, path)?;
            canvas.bridges.retain(|pos| !marks[pos.row]);
            canvas.walls.iter_mut().zip(marks).for_each(|(wall, is_closed)| *wall |= is_closed);
        }
        let Some(site) = site else { return Ok(Located::new()) };
        Locator { site, atlas, is_open: &|pos| canvas.is_open(pos) }.locate(
            job,
            settings,
            &self.legend,
        )
    }
}
