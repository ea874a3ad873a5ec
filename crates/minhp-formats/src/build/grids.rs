//! Levels of number grids, held in memory or streamed.

use minhp::{Grid, Layout, Level, Notation, Rules};

use crate::build::case::{Built, Case, Content, Want};
use crate::build::ground::Ground;
use crate::build::reader::Reader;
use crate::build::solution;
use crate::error::{Error, Fault};
use crate::read::job::Job;
use crate::read::numbers;
use crate::rules::choices::Format;
use crate::rules::resolve::Located;
use crate::rules::settings::Settings;

/// A larger grid that is streamed is not read again to find its blocker.
const MOST_ROOMS_TO_EXPLAIN: usize = 10_000_000;

/// What messages call the nth of some grids, from 0.
pub(super) fn part_of(nth: usize, count: usize) -> Option<String> {
    (count > 1).then(|| format!("case {}", nth + 1))
}

fn with_walls(job: &mut Job<'_>, settings: &Settings, mut grid: Grid) -> Result<Grid, Error> {
    let Some(path) = &settings.walls else { return Ok(grid) };
    let ground =
        Ground { size: (grid.rows(), grid.cols()), position: None, site: None, is_a_graph: false };
    for (pos, _) in grid.rooms().zip(ground.walls(job, path)?).filter(|(_, is_closed)| *is_closed) {
        grid.set(pos, None);
    }
    Ok(grid)
}

impl Reader {
    /// The case of a grid of values under these settings. Messages call it `name`.
    ///
    /// # Errors
    /// If the settings do not fit it.
    pub fn case_of_grid(&self, name: &str, grid: Grid) -> Result<Case, Error> {
        self.case_without_a_file(name, |job| {
            let settings = self.settings_for(name);
            let level = self.build_grid(settings, with_walls(job, settings, grid)?);
            let built =
                level.map(|level| Built { warnings: settings.idle_on(&level), ..level.into() });
            Case::of(name, None, settings, built)
        })
    }

    pub(super) fn grid_cases(
        &self,
        job: &mut Job<'_>,
        format: Format,
        want: Want,
    ) -> Result<Vec<Case>, Error> {
        let source = job.source.clone();
        let (file, settings) = (source.name(), self.settings_for(source.name()));
        // A fault in the rules is said after any fault in the file.
        let rules = self.grid_rules(settings).ok();
        let grids = match &rules {
            Some(rules)
                if !want.takes_level_under(rules)
                    && rules.can_stream()
                    && settings.walls.is_none()
                    && rules.check().is_ok() =>
            {
                let warned = job.warnings.len();
                let streamed = numbers::with_rows(job, format, |job, rows| {
                    let (solution, rooms, doubts) = solution::stream(
                        job,
                        rows,
                        rules,
                        self.notation(settings),
                        want != Want::Need,
                    )?;
                    let has_a_blocker = want == Want::Margin && solution.answer.reason().is_some();
                    Ok((
                        (!has_a_blocker || rooms > MOST_ROOMS_TO_EXPLAIN.min(self.max_cells))
                            .then_some(solution),
                        rooms,
                        doubts,
                    ))
                })?;
                if let Some(None) = streamed {
                    job.warnings.truncate(warned);
                    return self.grid_cases(job, format, Want::Level);
                } else if let Some(Some(solution)) = streamed {
                    self.warn_of_idle(job, settings, rules);
                    let content = Content::Streamed(solution, rules.cap);
                    return Ok(vec![Case::new(file, settings, Ok(content))]);
                }
                let cells = numbers::read_whole(job, format)?;
                numbers::grids_of(job, cells)?
            }
            _ => numbers::read(job, format)?,
        };
        if let Some(rules) = &rules {
            self.warn_of_idle(job, settings, rules);
        }
        let (count, mut cases) = (grids.len(), Vec::new());
        for (nth, grid) in grids.into_iter().enumerate() {
            let built =
                self.build_grid(settings, with_walls(job, settings, grid)?).and_then(|level| {
                    // Answers come one a line, so a file gives all of them or none.
                    if want != Want::Level {
                        level.check_complete()?;
                    }
                    Ok(level.into())
                });
            cases.push(Case::of(file, part_of(nth, count), settings, built)?);
        }
        Ok(cases)
    }

    fn notation(&self, settings: &Settings) -> Notation {
        let mut notation = Notation::new(Layout::Grid.atlas(), self.settings.resolution);
        notation.unit = settings.unit_to_show();
        notation
    }

    fn grid_rules(&self, settings: &Settings) -> Result<Rules, Fault> {
        self.check_units()?;
        settings.vehicle()?;
        settings.resolve(
            Layout::Grid.rules(self.settings.resolution),
            &self.notation(settings),
            &Located::new(),
        )
    }

    fn build_grid(&self, settings: &Settings, grid: Grid) -> Result<Level, Fault> {
        Ok(Level::on(Layout::Grid, grid, self.grid_rules(settings)?, self.settings.resolution)?)
    }

    /// Once for a file, however many grids it holds.
    fn warn_of_idle(&self, job: &mut Job<'_>, settings: &Settings, rules: &Rules) {
        self.warn_of_idle_legend(job);
        for warning in settings.idle(&Layout::Grid, rules, None) {
            job.warn(warning);
        }
    }

    pub(super) fn warn_of_idle_legend(&self, job: &mut Job<'_>) {
        if !self.legend.is_empty() {
            job.warn("this is read as a grid of values, and the legend plays no part; if its numbers are tile ids, give `id` entries without a `tileset`");
        }
    }
}
