//! Levels of heights and of graphs.

use minhp::{Level, Moves, Notation, Pos, Resolution, Terrain, Vehicle};

use crate::build::painted::Builder;
use crate::build::reader::{Loaded, Reader};
use crate::error::{Error, Fault, fault, printable};
use crate::read::graphs::Graph;
use crate::read::job::Reading;
use crate::read::maps::{self, Canvas};
use crate::remedy::{advice, option};
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;

impl Settings {
    /// `None` without `climb`.
    pub(crate) fn vehicle(&self) -> Result<Option<Vehicle>, Fault> {
        let number = |amount: &Option<crate::Amount>| amount.as_ref().map(|amount| amount.to_f64());
        let others =
            [("flat", &self.flat), ("recover", &self.recover), ("max-grade", &self.max_grade)];
        let other = others
            .iter()
            .find(|other| other.1.is_some())
            .map(|other| other.0)
            .or(self.spacing.as_ref().map(|_| "spacing"));
        match (number(&self.climb), other) {
            (None, None) => Ok(None),
            (None, Some(name)) => Err(fault(
                format!("`{name}` belongs to heights"),
                advice!["give ", option("climb"), " too"],
            )),
            (Some(climb), _) => {
                let mut vehicle = Vehicle::default();
                (vehicle.climb, vehicle.max_grade) = (climb, number(&self.max_grade));
                [vehicle.flat, vehicle.recover] =
                    [&self.flat, &self.recover].map(|amount| number(amount).unwrap_or(0.0));
                Ok(vehicle.check().map(|()| Some(vehicle))?)
            }
        }
    }
}

fn one_case(
    name: &str,
    level: Result<Level, Fault>,
    warnings: &[String],
) -> Result<Loaded<Level>, Error> {
    let warnings =
        warnings.iter().map(|warning| printable(&format!("{name}: {warning}"))).collect();
    Ok(Loaded {
        cases: vec![level.map_err(|fault| Error::new(name, None, fault))?],
        warnings,
        notes: Vec::new(),
    })
}

impl Reader {
    /// The level of some heights, row by row with NaN where there is no data, under these
    /// settings. Messages call it `name`.
    ///
    /// # Errors
    /// If the settings have no `climb`, or do not fit the heights.
    pub fn level_of_heights(
        &self,
        name: &str,
        heights: Vec<f64>,
        cols: usize,
    ) -> Result<Loaded<Level>, Error> {
        self.on_heights(name, heights, cols, (1.0, 1.0))
    }

    /// `spacing` counts unless the settings give one.
    pub(crate) fn on_heights(
        &self,
        name: &str,
        heights: Vec<f64>,
        cols: usize,
        spacing: (f64, f64),
    ) -> Result<Loaded<Level>, Error> {
        let (settings, mut warnings) = (self.settings_for(name), Vec::new());
        let build = || {
            let vehicle = self.vehicle(settings)?.ok_or_else(|| {
                fault(
                    "this is a raster of heights, not a grid of rooms",
                    advice![
                        "say what climbing costs with ",
                        option("climb"),
                        ", and level ground with ",
                        option("flat")
                    ],
                )
            })?;
            let spacing = settings
                .spacing
                .as_ref()
                .map_or(spacing, |given| (given.0.to_f64(), given.1.to_f64()));
            let terrain = Terrain::new(heights, cols, spacing, vehicle)?;
            let resolution = settings.resolution.unwrap_or(Resolution::THOUSANDTH);
            let (notation, grid) =
                (Notation::new(Default::default(), Some(resolution)), terrain.grid()?);
            let mut base = Settings::classic(&notation)?;
            (base.moves, base.floor) = (Moves::Eight, 0);
            let level = if self.legend.has_rooms() {
                let reading = Reading { scale: Some(Scale::per(resolution)), ..self.reading() };
                let canvas = Canvas::of_values(&reading, &grid)?.under(&base);
                self.build(
                    Builder { canvas, notation, warnings: &mut warnings },
                    settings,
                    reading.scale,
                )?
            } else if self.makes_drafts {
                Level::draft(grid, settings.rules_in(base, &notation, self.needs())?, notation)?
            } else {
                let rules =
                    self.needs().stand_in(settings.rules_in(base, &notation, self.needs())?, &grid);
                Level::named(grid, rules, notation)?
            };
            Ok(level.on_terrain(terrain)?)
        };
        one_case(name, build(), &warnings)
    }

    /// The level of a graph, under these settings and this legend. Messages call it `name`.
    ///
    /// # Errors
    /// If a cost is no number or out of range, or the settings do not fit the graph.
    pub fn level_of_graph(&self, name: &str, graph: Graph) -> Result<Loaded<Level>, Error> {
        let (settings, mut warnings) = (self.settings_for(name), Vec::new());
        let build = || {
            let vehicle = self.vehicle(settings)?;
            let has_fractions =
                self.scale.is_none() && (vehicle.is_some() || graph.has_fractions());
            let resolution =
                settings.resolution.or(has_fractions.then_some(Resolution::THOUSANDTH));
            let reading =
                Reading { scale: self.scale.or(resolution.map(Scale::per)), ..self.reading() };
            let links = graph.links(
                (reading.scale, resolution),
                vehicle,
                settings.undirected == Some(true),
            )?;
            let canvas =
                maps::paint_nodes(&reading, &self.legend, &graph.nodes, &graph.properties)?;
            let notation = Notation::new(graph.into_atlas(), resolution);
            let mut level = self.build(
                Builder { canvas, notation, warnings: &mut warnings },
                settings,
                reading.scale,
            )?;
            let pos = |node: u32| Pos::new(node as usize, 0);
            links
                .into_iter()
                .try_for_each(|(from, to, cost)| level.add_link(pos(from), pos(to), cost))?;
            Ok(level)
        };
        one_case(name, build(), &warnings)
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
