//! From sources to levels or answers. Only this knows every reader.

use minhp::{Grid, Level, Method, Notation, Options, Rules};

use crate::build::case::{Case, Content, Want};
use crate::build::join::{self, Joined};
use crate::build::painted::{Builder, missing};
use crate::build::reader::{Loaded, Reader};
use crate::build::solution::{self, Solution};
use crate::error::{Error, Fault, fault, printable};
use crate::read::detect::{Expect, detect};
use crate::read::job::{Job, Reading};
use crate::read::maps::{self, Book, Canvas, Sheet, Survey};
use crate::read::{graphs, numbers, rasters};
use crate::remedy::{advice, option};
use crate::rules::choices::{Format, Join};
use crate::rules::scale::Scale;
use crate::rules::settings::{Needs, Settings};
use crate::source::Source;

impl<T> Loaded<T> {
    fn empty() -> Self {
        Self { cases: Vec::new(), warnings: Vec::new(), notes: Vec::new() }
    }
}

impl Loaded<Case> {
    /// Fails if any case does.
    fn all<T>(mut self, convert: impl Fn(Case) -> Result<T, Error>) -> Result<Loaded<T>, Error> {
        self.cases.iter_mut().for_each(|case| self.warnings.append(&mut case.warnings));
        let cases = self.cases.into_iter().map(convert).collect::<Result<_, _>>()?;
        Ok(Loaded { cases, warnings: self.warnings, notes: self.notes })
    }
}

impl Reader {
    /// Reads the levels of a source into memory.
    ///
    /// # Errors
    /// If the content is malformed, passes a limit, or does not fit the settings.
    pub fn read(&self, source: &Source) -> Result<Loaded<Level>, Error> {
        self.load(std::slice::from_ref(source), Want::Level)?.all(Case::into_level)
    }

    /// Solves the levels of a source. With right-down moves, delimited text, JSON
    /// and NPY are streamed: memory does not grow with the rows.
    ///
    /// # Errors
    /// As for [`read`](Self::read) and [`Level::solve`].
    pub fn solve(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        let want = if options.method == Method::Fast { Want::Need } else { Want::Level };
        self.load(std::slice::from_ref(source), want)?
            .all(|case| case.into_solution(options, false))
    }

    /// As [`solve`](Self::solve), with routes. Streaming then takes one bit a room.
    ///
    /// # Errors
    /// As for [`read`](Self::read) and [`Level::route`].
    pub fn route(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        self.load(std::slice::from_ref(source), Want::Route)?
            .all(|case| case.into_solution(options, true))
    }

    /// The cases of some sources, each of which may have failed by itself. If the settings
    /// [join](Settings::join) maps, they are one case.
    ///
    /// # Errors
    /// If a file as a whole cannot be read, there are no cases, or maps cannot be joined.
    pub fn load(&self, sources: &[Source], want: Want) -> Result<Loaded<Case>, Error> {
        let (reading, mut loaded, mut sheets) = (self.reading(), Loaded::empty(), Vec::new());
        let first = sources.first().map_or("the call", Source::name);
        self.check_units().map_err(|fault| Error::new(first, None, fault))?;
        let expect = match self.header {
            _ if self.legend.has_chars() => Expect::Map,
            Some(_) if self.settings.cost.is_none() => Expect::Numbers,
            _ => Expect::Anything,
        };
        for source in sources {
            self.with_job(&reading, source, expect, |job, format| {
                match self.settings.join {
                    Some(_) => sheets.extend(self.sheets(job, format)?),
                    None => loaded.cases.extend(self.cases(job, format, want)?),
                }
                loaded.warnings.append(&mut job.warnings);
                loaded.notes.append(&mut job.notes);
                Ok(())
            })?;
        }
        if let Some(join) = self.settings.join.filter(|_| !sheets.is_empty()) {
            loaded.cases.push(self.joined(first, sheets, join, &reading)?);
        }
        if loaded.cases.is_empty() {
            return Err(Error::new(
                first,
                None,
                fault("every level is excluded", "narrow `exclude` in the rules file"),
            ));
        }
        Ok(loaded)
    }

    /// The level of a grid of values under these settings. Messages call it `name`.
    ///
    /// # Errors
    /// If the settings do not fit it.
    pub fn level_of_grid(&self, name: &str, grid: Grid) -> Result<Level, Error> {
        self.of_values(grid, self.settings_for(name)).map_err(|fault| Error::new(name, None, fault))
    }

    /// A level's rules, changed where these settings give something.
    ///
    /// # Errors
    /// If the settings do not fit it. Messages call it `name`.
    pub fn rules_for(&self, name: &str, level: &Level) -> Result<Rules, Error> {
        let rules = self.settings.rules_in(level.rules().clone(), level.notation(), self.needs());
        let (needs, notation) = (self.needs(), level.notation());
        let complete =
            |rules: Rules| match (notation.atlas.is_graph(), rules.start, &rules.goals[..]) {
                (true, None, _) if needs.start => Err(missing("start", "", notation)),
                (true, _, []) if needs.goal => Err(missing("goal", "", notation)),
                _ => Ok(needs.stand_in(rules, level.grid())),
            };
        rules.and_then(complete).map_err(|fault| Error::new(name, None, fault))
    }

    /// Adds the characters, tiles and objects of a map to a survey. A number grid counts as
    /// a table of tile ids if the [format](Self::format) is given.
    ///
    /// # Errors
    /// If the source is no map.
    pub fn survey(&self, source: &Source, survey: &mut Survey) -> Result<(), Error> {
        self.with_job(&self.reading(), source, Expect::LikelyMap, |job, format| {
            if maps::survey(job, format, survey)? {
                return Ok(());
            } else if matches!(format, Format::Edges | Format::Graphml) {
                return graphs::read(job, format, &self.settings)
                    .map(|graph| maps::survey_nodes(&graph.properties, survey));
            } else if self.format == Format::Auto || format == Format::Raster {
                let help = advice![
                    "give a map; ",
                    option("format").set("map"),
                    " takes any text for one, and ",
                    option("format").set("delimited"),
                    " a table of tile ids"
                ];
                return Err(source.error(fault("this is no map, so it needs no legend", help)));
            }
            numbers::read(job, format)
                .map(|grids| grids.iter().for_each(|ids| maps::survey_ids(ids, survey)))
        })
    }

    /// Whether a source looks like a map, as opposed to a number grid or anything else.
    pub fn is_map(&self, source: &Source) -> bool {
        let is_map =
            |_: &mut Job<'_>, format| Ok(Format::is_a_map(format) || format == Format::Graphml);
        self.with_job(&self.reading(), source, Expect::LikelyMap, is_map).unwrap_or(false)
    }

    pub(crate) fn needs(&self) -> Needs {
        Needs {
            start: self.needs_start,
            goal: self.needs_goal,
            cap: self.needs_cap,
            is_draft: self.makes_drafts,
        }
    }

    fn notation(&self) -> Notation {
        Notation::new(Default::default(), self.settings.resolution)
    }

    /// Finds out a source's format, and has `work` read it.
    fn with_job<T>(
        &self,
        reading: &Reading,
        source: &Source,
        expect: Expect,
        work: impl FnOnce(&mut Job<'_>, Format) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let found = reading.spooling(|spool| detect(source, self.format, expect, spool));
        source.if_unchanged(
            found.and_then(|(source, format)| work(&mut Job::new(reading, source), format)),
        )
    }

    fn cases(&self, job: &mut Job<'_>, format: Format, want: Want) -> Result<Vec<Case>, Error> {
        let source = job.source.clone();
        let settings = self.settings_for(source.name());
        if let Some(cases) = self.battery_cases(job, format, settings)? {
            return Ok(cases);
        } else if format.is_a_map() || self.legend.has_bare_ids() || self.legend.has_rooms() {
            return Ok(self
                .sheets(job, format)?
                .into_iter()
                .map(|sheet| self.case_of(sheet))
                .collect());
        }
        let rules = self
            .rules_of_values(settings)
            .ok()
            .filter(|rules| rules.can_stream() && rules.check().is_ok());
        let grids = match rules.filter(|_| want != Want::Level && self.needs_start) {
            None => numbers::read(job, format)?,
            Some(rules) => {
                let streamed = numbers::with_rows(job, format, |job, rows| {
                    solution::stream(job, rows, &rules, self.notation(), want == Want::Route)
                });
                if let Some(solution) = streamed? {
                    self.warn_of_idle_legend(job);
                    return Ok(vec![Case::new(
                        source.name(),
                        settings,
                        Ok(Content::Streamed(solution, rules.cap)),
                    )]);
                }
                numbers::read_whole(job, format)?
            }
        };
        self.warn_of_idle_legend(job);
        let levels = each_case(&source, grids, |grid| self.of_values(grid, settings))?;
        Ok(levels
            .into_iter()
            .map(|level| Case::new(source.name(), settings, Ok(Content::Held(level))))
            .collect())
    }

    /// `None` unless the source is a graph or holds heights.
    fn battery_cases(
        &self,
        job: &mut Job<'_>,
        format: Format,
        settings: &Settings,
    ) -> Result<Option<Vec<Case>>, Error> {
        let source = job.source.clone();
        let case = |mut loaded: Loaded<Level>| Case {
            warnings: std::mem::take(&mut loaded.warnings),
            ..Case::new(source.name(), settings, Ok(Content::Held(loaded.cases.remove(0))))
        };
        let has_heights = settings.vehicle().map_err(|fault| source.error(fault))?.is_some();
        if matches!(format, Format::Edges | Format::Graphml) {
            return Ok(Some(vec![case(
                self.level_of_graph(source.name(), graphs::read(job, format, settings)?)?,
            )]));
        } else if has_heights && format.is_a_map() {
            return Err(source
                .error(fault("a map has no heights", advice!["leave ", option("climb"), " out"])));
        } else if !has_heights && format != Format::Raster {
            return Ok(None);
        }
        let mut cases = Vec::new();
        for raster in rasters::read(job, format)? {
            let is_needed = has_heights && settings.spacing.is_none();
            let spacing = if is_needed { raster.spacing(job, format)? } else { (1.0, 1.0) };
            let loaded = self.on_heights(source.name(), raster.heights, raster.cols, spacing)?;
            cases.push(Case { position: raster.position, ..case(loaded) });
        }
        Ok(Some(cases))
    }

    fn check_units(&self) -> Result<(), Fault> {
        let help = advice!["give either ", option("scale"), " or ", option("resolution")];
        let has_both = self.scale.is_some() && self.settings.resolution.is_some();
        if has_both {
            Err(fault("a scale and a resolution exclude each other", help))
        } else {
            Ok(())
        }
    }

    fn rules_of_values(&self, settings: &Settings) -> Result<Rules, Fault> {
        self.check_units().and_then(|()| settings.vehicle())?;
        let notation = self.notation();
        settings.rules_in(Settings::classic(&notation)?, &notation, self.needs())
    }

    fn of_values(&self, grid: Grid, settings: &Settings) -> Result<Level, Fault> {
        let rules = self.needs().stand_in(self.rules_of_values(settings)?, &grid);
        Ok(Level::named(grid, rules, self.notation())?)
    }

    fn sheets(&self, job: &mut Job<'_>, format: Format) -> Result<Vec<Sheet>, Error> {
        if let Some(sheets) =
            maps::paint(job, format, Book { legend: &self.legend, sections: self.sections() })?
        {
            return Ok(sheets);
        } else if self.settings.climb.is_some()
            || matches!(format, Format::Raster | Format::Edges | Format::Graphml)
        {
            return Err(job.source.error(fault(
                "heights and graphs cannot be joined",
                advice!["leave ", option("join"), " out"],
            )));
        }
        let (source, reading) = (job.source.clone(), job.reading);
        let canvases = if self.legend.has_bare_ids() {
            // The scale is for the legend's values, not for ids.
            let unscaled = Reading { scale: None, ..reading.clone() };
            let mut ids = Job::new(&unscaled, source.clone());
            let grids = numbers::read(&mut ids, format)?;
            job.warnings = ids.warnings;
            each_case(&source, grids, |ids| maps::paint_ids(reading, &ids, &self.legend))?
        } else {
            let grids = numbers::read(job, format)?;
            self.warn_of_idle_legend(job);
            each_case(&source, grids, |grid| Canvas::of_values(reading, &grid))?
        };
        let is_one = canvases.len() == 1;
        let sheet = |(canvas, case)| {
            let mut sheet = Sheet::new(&source, Ok(canvas));
            sheet.name = (!is_one).then(|| format!("{}-{case}", source.stem()));
            sheet
        };
        Ok(canvases.into_iter().zip(1..).map(sheet).collect())
    }

    fn case_of(&self, mut sheet: Sheet) -> Case {
        let settings = self.sections().settings(sheet.source.name(), sheet.name.as_deref());
        let mut warnings = std::mem::take(&mut sheet.warnings);
        let level =
            std::mem::replace(&mut sheet.canvas, Ok(Canvas::default())).and_then(|canvas| {
                let builder =
                    Builder { canvas, notation: self.notation(), warnings: &mut warnings };
                self.build(builder, settings, self.reading().scale)
                    .map_err(|fault| sheet.error(fault))
            });
        let warnings = if level.is_ok() { sheet.worded(&warnings) } else { Vec::new() };
        let case = Case::new(sheet.source.name(), settings, level.map(Content::Held));
        Case { warnings, name: sheet.name, ..case }
    }

    pub(crate) fn build(
        &self,
        mut builder: Builder<'_>,
        settings: &Settings,
        scale: Option<Scale>,
    ) -> Result<Level, Fault> {
        builder.add_rooms(&self.legend, scale)?;
        builder.finish(settings, self.needs())
    }

    fn joined(
        &self,
        file: &str,
        sheets: Vec<Sheet>,
        join: Join,
        reading: &Reading,
    ) -> Result<Case, Error> {
        let Joined { canvas, atlas, mut warnings } =
            join::join(sheets, join, reading, self.sections())?;
        // Rooms without a map's name are in each map's marks by now.
        let mut settings = self.settings.clone();
        (settings.start, settings.goals, settings.refills) = Default::default();
        let (notation, mut more) = (Notation::new(atlas, settings.resolution), Vec::new());
        let level =
            self.build(Builder { canvas, notation, warnings: &mut more }, &settings, reading.scale);
        warnings.extend(more.iter().map(|warning| printable(&format!("{file}: {warning}"))));
        let content = level.map(Content::Held).map_err(|fault| Error::new(file, None, fault));
        Ok(Case { warnings, ..Case::new(file, &settings, content) })
    }

    fn warn_of_idle_legend(&self, job: &mut Job<'_>) {
        if !self.legend.is_empty() {
            job.warn("this is read as a grid of values, and the legend plays no part; if its numbers are tile ids, give `id` entries without a `tileset`");
        }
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
