//! From a source to levels or answers.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use minhp::{Grid, Level, Method, Options};

use crate::choices::Format;
use crate::detect::detect;
use crate::error::{Error, Fault, fault};
use crate::job::{Job, Reading, Watcher};
use crate::maps::{self, Canvas, Legend, Survey};
use crate::prepare::to_utf8;
use crate::remedy::Wording;
use crate::rules_file::{RulesFile, Section};
use crate::scale::Scale;
use crate::settings::Settings;
use crate::solution::{self, Solution};
use crate::source::Source;
use crate::{numbers, rules_file};

/// Reads levels. Change the fields that differ from the default.
#[derive(Clone)]
#[non_exhaustive]
pub struct Reader {
    /// The kind of file.
    pub format: Format,
    /// Whether delimited text has a header row. `None` decides by the content.
    pub header: Option<bool>,
    /// Whether its first column holds labels. `None` decides by the content.
    pub row_labels: Option<bool>,
    /// Multiplies every value and rounds down. Without it a fraction is an error.
    pub scale: Option<Scale>,
    /// A workbook's sheet, by name or counted from 1. `None` is the first that is visible.
    pub sheet: Option<String>,
    /// The most rooms held in memory; 10^9 by default.
    pub max_cells: usize,
    /// The most bytes of a temporary file for a pipe or gzip; 32 GiB by default.
    pub max_spool: u64,
    /// The most threads to read with. `None` is the cores the process may use.
    pub threads: Option<NonZeroUsize>,
    /// The rules of the levels that are read.
    pub settings: Settings,
    /// What the characters, tiles and objects of a map do.
    pub legend: Legend,
    /// Whether a level without a start is an error; true by default. If not, as for a
    /// table, a goal stands in for a start that is neither given nor there.
    pub needs_start: bool,
    /// How warnings word the options that they name. By default as flags.
    pub wording: Wording,
    /// Each with all the settings of its files.
    pub(crate) sections: Vec<Section>,
    pub(crate) watcher: Option<Watcher>,
    /// How much text a thread takes at a time; only tests change it.
    pub(crate) chunk_bytes: Option<usize>,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            format: Format::Auto,
            header: None,
            row_labels: None,
            scale: None,
            sheet: None,
            max_cells: 1_000_000_000,
            max_spool: 32 << 30,
            threads: None,
            settings: Settings::default(),
            legend: Legend::default(),
            needs_start: true,
            wording: |remedy| remedy.to_string(),
            sections: Vec::new(),
            watcher: None,
            chunk_bytes: None,
        }
    }
}

/// What a source gave.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// One for each grid in the source; never empty.
    pub cases: Vec<T>,
    /// What the user should know about how it was read. Each names the file.
    pub warnings: Vec<String>,
}

impl Reader {
    /// Takes the legend from a rules file, and the settings that are not given yet.
    /// The settings of the files that a `[[level]]` names are fixed by this call.
    ///
    /// # Errors
    /// If the file is not a rules file.
    pub fn add_rules(&mut self, source: &Source) -> Result<(), Error> {
        let RulesFile { settings, mut sections, legend } =
            rules_file::parse(source.name(), &self.text(source)?)?;
        for section in &mut sections {
            let own = std::mem::take(&mut section.settings);
            section.settings = self.settings.clone().or(own).or(settings.clone());
        }
        self.sections = sections;
        self.settings = std::mem::take(&mut self.settings).or(settings);
        self.legend = legend;
        Ok(())
    }

    /// The settings for a file: those of the first `[[level]]` that names it, or else
    /// [`settings`](Self::settings).
    pub fn settings_for(&self, file: &str) -> &Settings {
        let section = self.sections.iter().find(|section| section.is_for(file));
        section.map_or(&self.settings, |section| &section.settings)
    }

    /// Tells `watcher` how many bytes were read so far, and of how many if that is known.
    pub fn watch(&mut self, watcher: impl Fn(u64, Option<u64>) + Send + Sync + 'static) {
        self.watcher = Some(Arc::new(watcher));
    }

    /// Opens a file.
    ///
    /// # Errors
    /// If it cannot be read.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Source, Error> {
        self.reading().spooling(|spool| Source::open(path.as_ref(), spool))
    }

    /// Takes in a stream. Past a megabyte it goes to a temporary file, which is
    /// gone however the process ends.
    ///
    /// # Errors
    /// If it cannot be read, or is longer than [`max_spool`](Self::max_spool).
    pub fn open_stream(&self, name: &str, stream: impl Read) -> Result<Source, Error> {
        self.reading().spooling(|spool| spool.drain(name, stream, "read it"))
    }

    /// All of a source as text, whatever its encoding.
    ///
    /// # Errors
    /// If it is no text.
    pub fn text(&self, source: &Source) -> Result<String, Error> {
        let source = self.reading().spooling(|spool| to_utf8(source, spool))?;
        source.if_unchanged(source.text())
    }

    /// Reads the levels of a source into memory.
    ///
    /// # Errors
    /// If the content is malformed, passes a limit, or does not fit the settings.
    pub fn read(&self, source: &Source) -> Result<Loaded<Level>, Error> {
        self.with_job(source, self.legend.has_chars(), |job, format| self.levels(job, format))
    }

    /// Solves the levels of a source. With right-down moves, delimited text, JSON
    /// and NPY are streamed: memory does not grow with the rows.
    ///
    /// # Errors
    /// As for [`read`](Self::read) and [`Level::solve`].
    pub fn solve(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        self.answer(source, options, false)
    }

    /// As [`solve`](Self::solve), with routes. Streaming then takes one bit a room.
    ///
    /// # Errors
    /// As for [`read`](Self::read) and [`Level::route`].
    pub fn route(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        self.answer(source, options, true)
    }

    /// Adds the characters, tiles and objects of a map to a survey.
    ///
    /// # Errors
    /// If the source is no map.
    pub fn survey(&self, source: &Source, survey: &mut Survey) -> Result<(), Error> {
        let mut add = |job: &mut Job<'_>, format| match format {
            Format::Tiled => maps::survey_tiled(job, survey),
            Format::Map => maps::survey_text(job, survey),
            _ => Err(job.source.error(fault(
                "this is a number grid, which needs no legend",
                "give a text map or a Tiled map",
            ))),
        };
        self.with_job(source, true, |job, format| add(job, format).map(|()| vec![()])).map(drop)
    }

    fn reading(&self) -> Reading {
        let Self {
            header,
            row_labels,
            scale,
            max_cells,
            max_spool,
            threads,
            wording,
            chunk_bytes,
            ..
        } = *self;
        let (is_format_given, has_legend) = (self.format != Format::Auto, !self.legend.is_empty());
        let (sheet, watcher) = (self.sheet.clone(), self.watcher.clone());
        Reading {
            is_format_given,
            has_legend,
            header,
            row_labels,
            scale,
            sheet,
            max_cells,
            max_spool,
            threads,
            wording,
            watcher,
            chunk_bytes,
        }
    }

    /// Finds out a source's format, and has `work` read it.
    fn with_job<T>(
        &self,
        source: &Source,
        expects_map: bool,
        work: impl FnOnce(&mut Job<'_>, Format) -> Result<Vec<T>, Error>,
    ) -> Result<Loaded<T>, Error> {
        let reading = self.reading();
        source.if_unchanged(
            reading.spooling(|spool| detect(source, self.format, expects_map, spool)).and_then(
                |(source, format)| {
                    let mut job = Job { reading: &reading, source, warnings: Vec::new() };
                    Ok(Loaded { cases: work(&mut job, format)?, warnings: job.warnings })
                },
            ),
        )
    }

    fn levels(&self, job: &mut Job<'_>, format: Format) -> Result<Vec<Level>, Error> {
        let settings = self.settings_for(job.source.name());
        let canvas = match format {
            Format::Map => maps::paint_text(job, &self.legend)?,
            Format::Tiled => maps::paint_tiled(job, &self.legend, settings)?,
            _ if self.legend.has_bare_ids() => return self.levels_of_ids(job, format),
            _ => {
                return numbers::read(job, format)
                    .and_then(|grids| self.levels_of_values(job, grids));
            }
        };
        Ok(vec![self.level_of(job, canvas).map_err(|fault| job.source.error(fault))?])
    }

    fn level_of(&self, job: &mut Job<'_>, canvas: Canvas<'_>) -> Result<Level, Fault> {
        let settings = self.settings_for(job.source.name());
        canvas.into_level(job, settings, self.needs_start)
    }

    fn levels_of_ids(&self, job: &mut Job<'_>, format: Format) -> Result<Vec<Level>, Error> {
        // The scale is for the legend's values, not for ids.
        let unscaled = Reading { scale: None, ..job.reading.clone() };
        let mut ids = Job { reading: &unscaled, source: job.source.clone(), warnings: Vec::new() };
        let grids = numbers::read(&mut ids, format)?;
        job.warnings = ids.warnings;
        let source = job.source.clone();
        each_case(&source, grids, |grid| {
            let canvas = maps::paint_ids(job.reading, &grid, &self.legend)?;
            self.level_of(job, canvas)
        })
    }

    fn levels_of_values(&self, job: &mut Job<'_>, grids: Vec<Grid>) -> Result<Vec<Level>, Error> {
        self.warn_of_idle_legend(job);
        each_case(&job.source, grids, |grid| {
            let rules = self.settings_for(job.source.name()).rules();
            let rules = if self.needs_start { rules } else { rules.with_any_start(&grid) };
            Ok(Level::new(grid, rules)?)
        })
    }

    fn warn_of_idle_legend(&self, job: &mut Job<'_>) {
        if !self.legend.is_empty() {
            job.warn("this is read as a grid of values, and the legend plays no part; if its numbers are tile ids, give `id` entries without a `tileset`");
        }
    }

    fn answer(
        &self,
        source: &Source,
        options: &Options,
        with_route: bool,
    ) -> Result<Loaded<Solution>, Error> {
        let rules = self.settings_for(source.name()).rules();
        let may_stream = rules.can_stream()
            && options.method == Method::Fast
            && self.needs_start
            && !self.legend.has_bare_ids();
        // A search may take long, and the file may change in peace meanwhile.
        enum Read {
            Solved(Solution),
            Held(Level),
        }
        let Loaded { cases, warnings } =
            self.with_job(source, self.legend.has_chars(), |job, format| {
                let levels = if may_stream && !matches!(format, Format::Map | Format::Tiled) {
                    if let Some(solution) = numbers::with_rows(job, format, |job, rows| {
                        solution::stream(job, rows, &rules, with_route)
                    })? {
                        self.warn_of_idle_legend(job);
                        return Ok(vec![Read::Solved(solution)]);
                    }
                    numbers::read_whole(job, format)
                        .and_then(|grids| self.levels_of_values(job, grids))
                } else {
                    self.levels(job, format)
                };
                Ok(levels?.into_iter().map(Read::Held).collect())
            })?;
        let cases = each_case(source, cases, |read| match read {
            Read::Solved(solution) => Ok(solution),
            Read::Held(level) => Ok(Solution::of(&level, options, with_route)?),
        })?;
        Ok(Loaded { cases, warnings })
    }
}

/// Converts each case, and says which one a fault is in if there are several.
fn each_case<T, U>(
    source: &Source,
    cases: Vec<T>,
    mut convert: impl FnMut(T) -> Result<U, Fault>,
) -> Result<Vec<U>, Error> {
    let is_one = cases.len() == 1;
    let placed = |fault: Fault, case: usize| {
        source.error(if is_one { fault } else { fault.within(format!("case {case}")) })
    };
    cases
        .into_iter()
        .zip(1..)
        .map(|(item, case)| convert(item).map_err(|fault| placed(fault, case)))
        .collect()
}
