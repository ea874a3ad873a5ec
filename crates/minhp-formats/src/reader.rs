//! From a source to levels or answers.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use minhp::{Answer, Grid, Level, Method, Moves, Options, Visit};

use crate::detect::detect;
use crate::error::{Error, Fault, fault, printable};
use crate::maps::{self, Legend, Survey};
use crate::numbers::{self, Scale};
use crate::prepare::to_utf8;
use crate::source::{Source, Spool};
use crate::{Format, Settings, rules_file};

type ReadGrids = fn(&mut Job<'_>, Format) -> Result<Vec<Grid>, Error>;
type Watcher = Arc<dyn Fn(u64, Option<u64>) + Send + Sync>;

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
    /// A workbook's sheet, by name or counted from 1. `None` is the first.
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

/// The answer for one grid.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The need, and the route if one was asked for.
    pub answer: Answer,
    /// Health along that route, starting with the need.
    pub journey: Option<Journey>,
}

/// Health along a route.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Journey {
    /// The arrival.
    pub last: Visit,
    /// The first room where health is least.
    pub lowest: Visit,
    /// Every visit; `None` above a million.
    pub path: Option<Vec<Visit>>,
}

impl Journey {
    /// Replays an answer's route, if it has one.
    pub(crate) fn of(level: &Level, answer: &Answer) -> Result<Option<Self>, minhp::Error> {
        let Some((need, route)) = answer.need().zip(answer.route()) else { return Ok(None) };
        let walk = level.replay(need, route)?;
        Ok(Some(Self {
            last: walk.last(),
            lowest: walk.lowest(),
            path: walk.path().map(<[_]>::to_vec),
        }))
    }
}

/// One reading of one source.
pub(crate) struct Job<'a> {
    pub(crate) reader: &'a Reader,
    pub(crate) source: Source,
    pub(crate) warnings: Vec<String>,
}

impl Job<'_> {
    pub(crate) fn warn(&mut self, warning: impl AsRef<str>) {
        self.warnings.push(printable(&format!("{}: {}", self.source.name(), warning.as_ref())));
    }

    fn finish<T>(self, cases: Vec<T>) -> Loaded<T> {
        Loaded { cases, warnings: self.warnings }
    }
}

impl Reader {
    /// Takes the legend from a rules file, and the settings that are not given yet.
    ///
    /// # Errors
    /// If the file is not a rules file.
    pub fn add_rules(&mut self, source: &Source) -> Result<(), Error> {
        let (settings, legend) = rules_file::parse(source.name(), &self.text(source)?)?;
        self.settings = std::mem::take(&mut self.settings).or(settings);
        self.legend = legend;
        Ok(())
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
        self.spooling(|spool| Source::open(path.as_ref(), spool))
    }

    /// Takes in a stream. Past a megabyte it goes to a temporary file, which is
    /// gone however the process ends.
    ///
    /// # Errors
    /// If it cannot be read, or is longer than [`max_spool`](Self::max_spool).
    pub fn open_stream(&self, name: &str, stream: impl Read) -> Result<Source, Error> {
        self.spooling(|spool| spool.drain(name, stream, "read it"))
    }

    /// All of a source as text, whatever its encoding.
    ///
    /// # Errors
    /// If it is no text.
    pub fn text(&self, source: &Source) -> Result<String, Error> {
        let source = self.spooling(|spool| to_utf8(source, spool))?;
        Ok(String::from_utf8_lossy(&source.all()?).into_owned())
    }

    /// Reads the levels of a source into memory.
    ///
    /// # Errors
    /// If the content is malformed, passes a limit, or does not fit the settings.
    pub fn read(&self, source: &Source) -> Result<Loaded<Level>, Error> {
        let (mut job, format) = self.begin(source, self.legend.has_chars())?;
        let levels = Self::levels(&mut job, format, numbers::read)?;
        Ok(job.finish(levels))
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
        let (job, format) = self.begin(source, true)?;
        maps::survey(&job, format, survey)
    }

    fn begin(&self, source: &Source, expects_map: bool) -> Result<(Job<'_>, Format), Error> {
        let (source, format) =
            self.spooling(|spool| detect(source, self.format, expects_map, spool))?;
        Ok((Job { reader: self, source, warnings: Vec::new() }, format))
    }

    fn levels(
        job: &mut Job<'_>,
        format: Format,
        read_grids: ReadGrids,
    ) -> Result<Vec<Level>, Error> {
        if matches!(format, Format::Map | Format::Tiled) {
            return Ok(vec![maps::read(job, format)?]);
        }
        let grids = read_grids(job, format)?;
        let (rules, is_one) = (job.reader.settings.rules(), grids.len() == 1);
        let level = |(grid, case)| {
            let fault = |error| {
                if is_one {
                    Fault::from(error)
                } else {
                    Fault::from(error).within(format!("case {case}"))
                }
            };
            Level::new(grid, rules.clone()).map_err(|error| job.source.error(fault(error)))
        };
        grids.into_iter().zip(1..).map(level).collect()
    }

    fn answer(
        &self,
        source: &Source,
        options: &Options,
        with_route: bool,
    ) -> Result<Loaded<Solution>, Error> {
        let (mut job, format) = self.begin(source, self.legend.has_chars())?;
        let mut read_grids: ReadGrids = numbers::read;
        if self.settings.moves.unwrap_or_default() == Moves::RightDown
            && options.method == Method::Fast
        {
            if let Some(solution) = numbers::stream(&mut job, format, with_route)? {
                return Ok(job.finish(vec![solution]));
            }
            read_grids = numbers::read_whole;
        }
        let solve = |level: Level| {
            let answer = if with_route { level.route(options) } else { level.solve(options) }?;
            Ok(Solution { journey: Journey::of(&level, &answer)?, answer })
        };
        let solutions: Result<_, minhp::Error> =
            Self::levels(&mut job, format, read_grids)?.into_iter().map(solve).collect();
        let solutions = solutions.map_err(|error| job.source.error(error))?;
        Ok(job.finish(solutions))
    }

    pub(crate) fn spooling<T>(&self, work: impl FnOnce(Spool<'_>) -> T) -> T {
        work(Spool { max_bytes: self.max_spool, on_progress: &|done| self.report(done, None) })
    }

    pub(crate) fn report(&self, done: u64, total: Option<u64>) {
        self.watcher.iter().for_each(|watcher| watcher(done, total));
    }

    pub(crate) fn thread_count(&self) -> usize {
        let mut options = Options::default();
        options.threads = self.threads;
        options.thread_count()
    }

    /// The rooms of a grid of this size, if memory may hold them.
    pub(crate) fn check_size(&self, rows: usize, cols: usize) -> Result<usize, Fault> {
        rows.checked_mul(cols).filter(|&rooms| rooms <= self.max_cells).ok_or_else(|| {
            let cause = format!(
                "{rows} × {cols} rooms are more than the {} that may be held in memory",
                self.max_cells
            );
            fault(cause, "raise --max-cells if there is memory for it")
        })
    }
}
