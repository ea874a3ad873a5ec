//! How files are read, and under which rules.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use crate::error::{Error, Fault, fault, printable, quoted};
use crate::read::job::{Interrupt, Reading, Watcher};
use crate::remedy::{Wording, advice, option};
use crate::rules::choices::Format;
use crate::rules::file::{self, RulesFile};
use crate::rules::legend::Legend;
use crate::rules::scale::Scale;
use crate::rules::sections::{Glob, Section, Sections};
use crate::rules::settings::Settings;
use crate::rules::written::is_a_file;
use crate::source::Source;
use crate::source::prepare::to_utf8;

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
    /// The columns of a graph's edges that are kept for trips. `None` keeps all. This is for the
    /// command, and may change.
    #[doc(hidden)]
    pub edge_columns: Option<Vec<String>>,
    /// Whether cases have their origins. This is for pages, and may change.
    #[doc(hidden)]
    pub keeps_origins: bool,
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
    // These four serve `compat.rs` alone.
    #[doc(hidden)]
    pub needs_start: bool,
    #[doc(hidden)]
    pub needs_goal: bool,
    #[doc(hidden)]
    pub needs_cap: bool,
    #[doc(hidden)]
    pub makes_drafts: bool,
    /// How warnings word the options that they name. By default as flags.
    pub wording: Wording,
    /// Each with all the settings of its files.
    pub(crate) sections: Vec<Section>,
    pub(crate) excluded: Vec<Glob>,
    pub(crate) rules_name: String,
    pub(crate) provided: Arc<BTreeMap<String, Source>>,
    /// The paths by which those were asked for.
    pub(crate) asked_for: Arc<Mutex<BTreeSet<PathBuf>>>,
    pub(crate) attached: Arc<BTreeMap<String, Source>>,
    pub(crate) watcher: Option<Watcher>,
    pub(crate) interrupt: Option<Interrupt>,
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
            edge_columns: None,
            keeps_origins: false,
            max_cells: 1_000_000_000,
            max_spool: 32 << 30,
            threads: None,
            settings: Settings::default(),
            legend: Legend::default(),
            needs_start: true,
            needs_goal: true,
            needs_cap: true,
            makes_drafts: false,
            wording: |remedy| remedy.to_string(),
            sections: Vec::new(),
            excluded: Vec::new(),
            rules_name: String::new(),
            provided: Arc::default(),
            asked_for: Arc::default(),
            attached: Arc::default(),
            watcher: None,
            interrupt: None,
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
    /// What was worked out for the user, and is not in doubt.
    pub notes: Vec<String>,
}

impl Reader {
    /// Takes the legend from a rules file, and the settings that are not given yet.
    /// The settings of the files that a `[[level]]` names are fixed by this call.
    ///
    /// # Errors
    /// If the file is not a rules file.
    pub fn add_rules(&mut self, source: &Source) -> Result<(), Error> {
        let RulesFile { mut settings, mut sections, excluded, mut legend } =
            file::parse(source.name(), &self.text(source)?)?;
        let folder = source.path().and_then(Path::parent).unwrap_or(Path::new(""));
        for settings in
            sections.iter_mut().map(|section| &mut section.settings).chain([&mut settings])
        {
            settings.find_files_in(folder);
        }
        for section in &mut sections {
            let own = std::mem::take(&mut section.settings);
            section.settings = self.settings.clone().or(own).or(settings.clone());
        }
        (self.sections, self.excluded, self.rules_name) =
            (sections, excluded, source.name().into());
        self.settings = std::mem::take(&mut self.settings).or(settings);
        legend.find_files_in(folder);
        self.legend = legend;
        Ok(())
    }

    /// The settings for a file: those of the first `[[level]]` that names it, or else
    /// [`settings`](Self::settings).
    pub fn settings_for(&self, file: &str) -> &Settings {
        self.sections().settings(file, None)
    }

    /// The files that the settings and the rules file name, such as those of nodes and of walls.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let settings =
            self.sections.iter().map(|section| &section.settings).chain([&self.settings]);
        let of_rooms = self.legend.places().filter(|text| is_a_file(text));
        settings.flat_map(Settings::files).chain(of_rooms.map(PathBuf::from)).collect()
    }

    /// Whether the rules file's `exclude` names a file, or a folder that it lies in.
    pub fn excludes(&self, file: &str) -> bool {
        self.sections().excludes(file)
    }

    /// A warning for each `[[level]]` that no level read so far has taken.
    pub fn unused_sections(&self) -> Vec<String> {
        let unused =
            self.sections.iter().filter(|section| !section.is_used.load(Ordering::Relaxed));
        let warning = |Section { file, line, .. }: &Section| {
            let (rules, file) = (&self.rules_name, quoted(file.as_str()));
            printable(&format!(
                "{rules}:{line}: no level is called {file}, or none that an earlier `[[level]]` leaves"
            ))
        };
        unused.map(warning).collect()
    }

    /// Has a file be found by its name when a map refers to it. Once any is provided, no others
    /// are looked for.
    pub fn provide(&mut self, source: Source) {
        Arc::make_mut(&mut self.provided).insert(source.name().to_owned(), source);
    }

    /// The paths by which levels have referred to provided files since the last call. This is for the
    /// playground, and may change.
    #[doc(hidden)]
    pub fn take_references(&self) -> BTreeSet<PathBuf> {
        self.asked_for.lock().map(|mut paths| std::mem::take(&mut *paths)).unwrap_or_default()
    }

    /// Has an option that names a file by a source's name take that source. This is for Python, and
    /// may change.
    #[doc(hidden)]
    pub fn attach(&mut self, source: Source) {
        Arc::make_mut(&mut self.attached).insert(source.name().to_owned(), source);
    }

    /// What the values of a grid are multiplied by, for the scale or for the resolution.
    pub fn value_scale(&self) -> Option<Scale> {
        self.scale.or(self.settings.resolution.map(Scale::per))
    }

    pub(super) fn check_units(&self) -> Result<(), Fault> {
        if self.scale.is_some() && self.settings.resolution.is_some() {
            let help = advice!["give either ", option("scale"), " or ", option("resolution")];
            return Err(fault("a scale and a resolution exclude each other", help));
        }
        Ok(())
    }

    pub(crate) fn sections(&self) -> Sections<'_> {
        Sections { usual: &self.settings, all: &self.sections, excluded: &self.excluded }
    }

    /// Tells `watcher` how many bytes were read so far, and of how many if that is known.
    pub fn watch(&mut self, watcher: impl Fn(u64, Option<u64>) + Send + Sync + 'static) {
        self.watcher = Some(Arc::new(watcher));
    }

    /// Has `is_called_off` asked now and then while a large file is read, from any thread. If it says
    /// so, reading ends with an error. It is not asked while XML or JSON is parsed into a tree.
    pub fn interrupt_if(&mut self, is_called_off: impl Fn() -> bool + Send + Sync + 'static) {
        self.interrupt = Some(Arc::new(is_called_off));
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

    pub(crate) fn reading(&self) -> Reading {
        let Self {
            header, row_labels, max_cells, max_spool, threads, wording, chunk_bytes, ..
        } = *self;
        let (is_format_given, has_legend) = (self.format != Format::Auto, !self.legend.is_empty());
        let (sheet, watcher) = (self.sheet.clone(), self.watcher.clone());
        Reading {
            is_format_given,
            has_legend,
            header,
            row_labels,
            scale: self.value_scale(),
            provided: self.provided.clone(),
            asked_for: self.asked_for.clone(),
            attached: self.attached.clone(),
            sheet,
            edge_columns: self.edge_columns.clone(),
            keeps_origins: self.keeps_origins,
            max_cells,
            max_spool,
            threads,
            wording,
            watcher,
            interrupt: self.interrupt.clone(),
            chunk_bytes,
            shared: Arc::default(),
        }
    }
}
