//! Levels of heights and of graphs.

use minhp::{Layout, Level, Notation, Pos, Resolution, Terrain, Vehicle};

use crate::build::case::{Built, Case};
use crate::build::painted::Builder;
use crate::build::reader::Reader;
use crate::error::{Error, Fault, fault};
use crate::read::graphs::Graph;
use crate::read::job::{Job, Reading};
use crate::read::maps::{self, Canvas};
use crate::read::rasters;
use crate::remedy::{advice, option};
use crate::rules::amount::Amount;
use crate::rules::choices::Format;
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;

impl Settings {
    /// `None` without `climb`.
    pub(crate) fn vehicle(&self) -> Result<Option<Vehicle>, Fault> {
        let number = |amount: &Option<Amount>| amount.as_ref().map(Amount::to_f64);
        let Some(climb) = number(&self.climb) else {
            let others = [
                ("flat", self.flat.is_some()),
                ("recover", self.recover.is_some()),
                ("max-grade", self.max_grade.is_some()),
                ("spacing", self.spacing.is_some()),
            ];
            let Some((name, _)) = others.iter().find(|other| other.1) else { return Ok(None) };
            let help = advice!["give ", option("climb"), " too"];
            return Err(fault(format!("`{name}` belongs to heights"), help));
        };
        let mut vehicle = Vehicle::default();
        vehicle.climb = climb;
        vehicle.flat = number(&self.flat).unwrap_or(0.0);
        vehicle.recover = number(&self.recover).unwrap_or(0.0);
        vehicle.max_grade = number(&self.max_grade);
        vehicle.check()?;
        Ok(Some(vehicle))
    }
}

fn with_doubts(mut built: Built) -> Result<Built, Fault> {
    built.warnings.extend(minhp::doubts(&built.level)?);
    Ok(built)
}

impl Reader {
    /// The case of some heights, row by row with NaN where there is no data, under these
    /// settings. Messages call it `name`.
    ///
    /// # Errors
    /// If the settings have no `climb`, or do not fit the heights.
    pub fn case_of_heights(
        &self,
        name: &str,
        heights: Vec<f64>,
        cols: usize,
    ) -> Result<Case, Error> {
        let settings = self.settings_for(name);
        Case::of(name, None, settings, self.build_terrain(settings, heights, cols, (1.0, 1.0)))
    }

    /// The case of a graph, under these settings and this legend. Messages call it `name`.
    ///
    /// # Errors
    /// If a cost is no number or out of range, or the settings do not fit the graph.
    pub fn case_of_graph(&self, name: &str, graph: Graph) -> Result<Case, Error> {
        let settings = self.settings_for(name);
        Case::of(name, None, settings, self.build_graph(settings, graph))
    }

    pub(super) fn terrain_cases(
        &self,
        job: &mut Job<'_>,
        format: Format,
    ) -> Result<Vec<Case>, Error> {
        let source = job.source.clone();
        let (settings, mut cases) = (self.settings_for(source.name()), Vec::new());
        for raster in rasters::read(job, format)? {
            let is_needed = settings.climb.is_some() && settings.spacing.is_none();
            let spacing = if is_needed { raster.spacing(job, format)? } else { (1.0, 1.0) };
            let built = self.build_terrain(settings, raster.heights, raster.cols, spacing);
            let case = Case::of(source.name(), None, settings, built)?;
            cases.push(Case { position: raster.position, ..case });
        }
        Ok(cases)
    }

    /// `spacing` counts unless the settings give one.
    fn build_terrain(
        &self,
        settings: &Settings,
        mut heights: Vec<f64>,
        cols: usize,
        mut spacing: (f64, f64),
    ) -> Result<Built, Fault> {
        let Some(vehicle) = self.vehicle(settings)? else {
            let (climb, flat) = (option("climb"), option("flat"));
            let help =
                advice!["say what climbing costs with ", climb, ", and level ground with ", flat];
            return Err(fault("this is a raster of heights, not a grid of rooms", help));
        };
        if let Some((rows, cols)) = &settings.spacing {
            spacing = (rows.to_f64(), cols.to_f64());
        }
        let blanked = rasters::blank_undeclared(&mut heights);
        let terrain = Terrain::new(heights, cols, spacing, vehicle)?;
        let (grid, layout) = (terrain.grid()?, Layout::Terrain(terrain.into()));
        let resolution = settings.resolution.or(Some(Resolution::THOUSANDTH));
        let mut built = if self.legend.has_rooms() {
            let builder =
                Builder::new(Canvas::of_values(&self.reading(), &grid)?, layout, resolution);
            builder.build(&self.legend, settings, resolution.map(Scale::per))?
        } else {
            let notation = Notation::new(layout.atlas(), resolution);
            let rules = settings.resolve(layout.rules(resolution), &notation)?;
            let level = Level::on(layout, grid, rules, resolution)?;
            Built { warnings: settings.idle_on(&level), ..level.into() }
        };
        built.warnings.extend(blanked);
        with_doubts(built)
    }

    fn build_graph(&self, settings: &Settings, mut graph: Graph) -> Result<Built, Fault> {
        let vehicle = self.vehicle(settings)?;
        let has_fractions = self.scale.is_none() && (vehicle.is_some() || graph.has_fractions());
        let resolution = settings.resolution.or(has_fractions.then_some(Resolution::THOUSANDTH));
        let scale = self.scale.or(resolution.map(Scale::per));
        let (unit, is_undirected) =
            (resolution.unwrap_or(Resolution::ONE), settings.undirected == Some(true));
        let mut links = match vehicle {
            Some(vehicle) => {
                graph.keep_lengths();
                graph.links_by_height(vehicle, unit, is_undirected)?
            }
            None => graph.links_by_cost(scale, unit, is_undirected)?,
        };
        let reading = Reading { scale, ..self.reading() };
        let canvas = maps::paint_nodes(&reading, &self.legend, &graph.nodes, &graph.properties)?;
        let builder = Builder::new(canvas, Layout::Graph(graph.atlas()), resolution);
        let mut built = builder.build(&self.legend, settings, scale)?;
        let (level, node) = (&mut built.level, |number: u32| Pos::new(number as usize, 0));
        let is_open = |number| level.grid().get(node(number)).is_some();
        links.retain(|&(from, to, ..)| is_open(from) && is_open(to));
        // The legend's portals come first, and are no edges.
        let mut edges = vec![None; level.single_links().count()];
        for (from, to, cost, exact, edge) in links {
            level.add_rounded_link(node(from), node(to), cost, exact)?;
            edges.push(Some(edge));
        }
        level.set_edge_data(graph.edge_data(&edges)?)?;
        with_doubts(built)
    }

    fn vehicle(&self, settings: &Settings) -> Result<Option<Vehicle>, Fault> {
        match settings.vehicle()? {
            Some(_) if self.scale.is_some() => Err(fault(
                "heights are worked in a resolution, which excludes a scale",
                advice!["leave ", option("scale"), " out"],
            )),
            Some(_) if settings.cost.is_some() => Err(fault(
                "a cost is either given or worked out from heights",
                advice!["give ", option("cost"), " or ", option("climb")],
            )),
            vehicle => Ok(vehicle),
        }
    }
}
