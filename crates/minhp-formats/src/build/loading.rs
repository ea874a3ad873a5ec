//! From sources to cases. Only this knows every layout.

use minhp::{Level, Method, Options};

use crate::build::case::{Case, Want};
use crate::build::reader::{Loaded, Reader};
use crate::build::solution::Solution;
use crate::error::{Error, fault};
use crate::read::detect::{Expect, detect};
use crate::read::job::{Job, Reading};
use crate::read::maps::{self, Survey};
use crate::read::{graphs, numbers};
use crate::remedy::{advice, option};
use crate::rules::choices::Format;
use crate::source::Source;

impl Loaded<Case> {
    /// Fails if any case does.
    pub(crate) fn all<T>(
        mut self,
        convert: impl Fn(Case) -> Result<T, Error>,
    ) -> Result<Loaded<T>, Error> {
        self.cases.iter_mut().for_each(|case| self.warnings.append(&mut case.warnings));
        let cases = self.cases.into_iter().map(convert).collect::<Result<_, _>>()?;
        Ok(Loaded { cases, warnings: self.warnings, notes: self.notes })
    }
}

impl Reader {
    /// Reads the levels of a source into memory. They may lack what only some questions need,
    /// such as a start.
    ///
    /// # Errors
    /// If the content is malformed, passes a limit, or does not fit the settings.
    pub fn levels(&self, source: &Source) -> Result<Loaded<Level>, Error> {
        self.cases(std::slice::from_ref(source), Want::Level)?.all(Case::into_level)
    }

    /// Solves the levels of a source. With right-down moves, delimited text, JSON
    /// and NPY are streamed: memory does not grow with the rows.
    ///
    /// # Errors
    /// As for [`levels`](Self::levels) and [`minhp::solve`].
    pub fn solve(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        let want = if options.method == Method::Fast { Want::Need } else { Want::Level };
        self.cases(std::slice::from_ref(source), want)?
            .all(|case| case.into_solution(options, false))
    }

    /// As [`solve`](Self::solve), with routes. Streaming then takes one bit a room.
    ///
    /// # Errors
    /// As for [`levels`](Self::levels) and [`minhp::route`].
    pub fn route(&self, source: &Source, options: &Options) -> Result<Loaded<Solution>, Error> {
        self.cases(std::slice::from_ref(source), Want::Route)?
            .all(|case| case.into_solution(options, true))
    }

    /// The cases of some sources, each of which may have failed by itself. If the settings
    /// [join](crate::Settings::join) maps, they are one case.
    ///
    /// # Errors
    /// If a file as a whole cannot be read, there are no cases, or maps cannot be joined.
    pub fn cases(&self, sources: &[Source], want: Want) -> Result<Loaded<Case>, Error> {
        let mut loaded = Loaded { cases: Vec::new(), warnings: Vec::new(), notes: Vec::new() };
        let (reading, mut sheets) = (self.reading(), Vec::new());
        let first = sources.first().map_or("the call", Source::name);
        self.check_units().map_err(|fault| Error::new(first, None, fault))?;
        for source in sources {
            let settings = self.settings_for(source.name());
            let expect = match self.header {
                _ if ["from", "to"].iter().any(|&end| settings.columns.contains_key(end)) => {
                    Expect::Graph
                }
                _ if self.legend.has_chars() => Expect::Map,
                Some(_) if settings.cost.is_none() => Expect::Numbers,
                _ => Expect::Anything,
            };
            self.with_job(&reading, source, expect, |job, format| {
                match self.settings.join {
                    Some(_) => sheets.extend(self.sheets(job, format)?),
                    None => loaded.cases.extend(self.cases_by_layout(job, format, want)?),
                }
                loaded.warnings.append(&mut job.warnings);
                loaded.notes.append(&mut job.notes);
                Ok(())
            })?;
        }
        if let Some(join) = self.settings.join
            && !sheets.is_empty()
        {
            let label = match sources {
                [_, .., last] => format!("{first} to {}", last.name()),
                _ => first.to_owned(),
            };
            let mut case = self.joined_case(&label, sheets, join, &reading)?;
            loaded.notes.append(&mut case.notes);
            loaded.cases.push(Case { file: first.to_owned(), ..case });
        }
        if loaded.cases.is_empty() {
            let excluded = fault("every level is excluded", "narrow `exclude` in the rules file");
            return Err(Error::new(first, None, excluded));
        }
        Ok(loaded)
    }

    fn cases_by_layout(
        &self,
        job: &mut Job<'_>,
        format: Format,
        want: Want,
    ) -> Result<Vec<Case>, Error> {
        let source = job.source.clone();
        let settings = self.settings_for(source.name());
        let has_heights = settings.vehicle().map_err(|fault| source.error(fault))?.is_some();
        if matches!(format, Format::Edges | Format::Graphml) {
            let graph = graphs::read(job, format, settings)?;
            Ok(vec![self.graph_case(job, graph)?])
        } else if has_heights && format.is_a_map() {
            let help = advice!["leave ", option("climb"), " out"];
            Err(source.error(fault("a map has no heights", help)))
        } else if has_heights || format == Format::Raster {
            self.terrain_cases(job, format)
        } else if format.is_a_map() || self.legend.has_bare_ids() || self.legend.has_rooms() {
            self.map_cases(job, format)
        } else {
            self.grid_cases(job, format, want)
        }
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
                return graphs::read_nodes(job, format)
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
}
