//! Levels of heights, and what they share with graphs.

use minhp::{Atlas, Layout, Level, Notation, Resolution, Terrain, Vehicle};

use crate::build::case::{Built, Case};
use crate::build::ground::Ground;
use crate::build::painted::Builder;
use crate::build::places::Locator;
use crate::build::reader::Reader;
use crate::earth::{Position, Rooms, Site};
use crate::error::{Error, Fault, fault};
use crate::read::job::Job;
use crate::read::maps::Canvas;
use crate::read::rasters::{self, Lengths, Raster};
use crate::remedy::{advice, option};
use crate::rules::amount::Amount;
use crate::rules::choices::Format;
use crate::rules::resolve::Located;
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;
use crate::source::Source;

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
                ("friction", self.friction.is_some()),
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

pub(super) fn with_doubts(mut built: Built) -> Result<Built, Fault> {
    built.warnings.extend(minhp::doubts(&built.level)?);
    Ok(built)
}

/// The heights with their friction, and without what is closed.
fn terrain_of(
    job: &mut Job<'_>,
    settings: &Settings,
    ground: Ground<'_>,
    mut heights: Vec<f64>,
    spacing: (f64, f64),
    vehicle: Vehicle,
) -> Result<Terrain, Error> {
    if let Some(path) = &settings.walls {
        for (height, is_closed) in heights.iter_mut().zip(ground.walls(job, path)?) {
            *height = if is_closed { f64::NAN } else { *height };
        }
    }
    let mut terrain = Terrain::new(heights, ground.size.1, spacing, vehicle);
    if let Some(path) = &settings.friction {
        let factors = ground.friction(job, path)?;
        terrain = terrain.and_then(|terrain| terrain.with_friction(factors));
    }
    terrain.map_err(|error| job.source.error(error))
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
        self.case_of_raster(name, heights, cols, None, None)
    }

    /// The same for heights that may say where they lie, and so how far apart, and what their unit
    /// is called, such as `ft`.
    ///
    /// # Errors
    /// As for [`case_of_heights`](Self::case_of_heights), and if the position gives no spacing.
    pub fn case_of_raster(
        &self,
        name: &str,
        heights: Vec<f64>,
        cols: usize,
        position: Option<Position>,
        unit: Option<&str>,
    ) -> Result<Case, Error> {
        let raster = Raster {
            cells: heights,
            cols,
            position,
            unit: unit.map(str::to_owned),
            is_warped: false,
        };
        self.case_without_a_file(name, |job| self.terrain_case(job, raster))
    }

    /// Gives a case what is said while `build` makes it.
    pub(super) fn case_without_a_file(
        &self,
        name: &str,
        build: impl FnOnce(&mut Job<'_>) -> Result<Case, Error>,
    ) -> Result<Case, Error> {
        let reading = self.reading();
        let mut job = Job::new(&reading, Source::from_bytes(name, []));
        let mut case = build(&mut job)?;
        case.warnings.append(&mut job.warnings);
        Ok(Case { notes: job.notes, ..case })
    }

    pub(super) fn terrain_cases(
        &self,
        job: &mut Job<'_>,
        format: Format,
    ) -> Result<Vec<Case>, Error> {
        let (settings, mut cases) = (self.settings_for(job.source.name()), Vec::new());
        for raster in rasters::read(job, format, false)? {
            if format == Format::Raster
                && raster.position.is_none()
                && settings.spacing.is_none()
                && !raster.is_warped
            {
                job.warn("it does not say where it lies, so its cells are taken to be 1 apart");
            }
            cases.push(self.terrain_case(job, raster)?);
        }
        Ok(cases)
    }

    fn terrain_case(&self, job: &mut Job<'_>, mut raster: Raster) -> Result<Case, Error> {
        let source = job.source.clone();
        let settings = self.settings_for(source.name());
        let Some(vehicle) = self.vehicle(settings).map_err(|fault| source.error(fault))? else {
            let (climb, flat) = (option("climb"), option("flat"));
            let help =
                advice!["say what climbing costs with ", climb, ", and level ground with ", flat];
            return Err(
                source.error(fault("this is a raster of heights, not a grid of rooms", help))
            );
        };
        let given = settings.spacing.as_ref().map(|(rows, cols)| (rows.to_f64(), cols.to_f64()));
        let Lengths { spacing, unit } =
            raster.measure(job, given).map_err(|fault| source.error(fault))?;
        let (size, position) = ((raster.rows(), raster.cols), raster.position.as_ref());
        let site = position.map(|position| Site::new(position, Rooms::Cells(size.0, size.1)));
        let ground = Ground { size, position, site: site.as_ref(), is_a_graph: false };
        let terrain = terrain_of(job, settings, ground, raster.cells, spacing, vehicle)?;
        let mut located = Located::new();
        if let Some(site) = &site {
            let locator = Locator {
                site,
                atlas: &Atlas::default(),
                is_open: &|pos| terrain.height(pos).is_some(),
            };
            located = locator.locate(job, settings, &self.legend)?;
        }
        let mut built = self.build_terrain(settings, terrain, located);
        if let Ok(built) = &mut built {
            built.level.set_units(None, unit.map(str::to_owned));
        }
        Ok(Case { position: raster.position, ..Case::of(source.name(), None, settings, built)? })
    }

    fn build_terrain(
        &self,
        settings: &Settings,
        terrain: Terrain,
        located: Located,
    ) -> Result<Built, Fault> {
        let (grid, layout) = (terrain.grid()?, Layout::Terrain(terrain.into()));
        let resolution = settings.resolution.or(Some(Resolution::THOUSANDTH));
        with_doubts(if self.legend.has_rooms() {
            let mut builder =
                Builder::new(Canvas::of_values(&self.reading(), &grid)?, layout, resolution);
            builder.located = located;
            builder.build(&self.legend, settings, resolution.map(Scale::per))?
        } else {
            let notation = Notation::new(layout.atlas(), resolution);
            let rules = settings.resolve(layout.rules(resolution), &notation, &located)?;
            let level = Level::on(layout, grid, rules, resolution)?;
            Built { warnings: settings.idle_on(&level), ..level.into() }
        })
    }

    pub(super) fn vehicle(&self, settings: &Settings) -> Result<Option<Vehicle>, Fault> {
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
