//! What a reader of one format knows: a source, how to read it, and where warnings go.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::error::{Fault, fault, printable};
use crate::read::tables::cell::Numbers;
use crate::remedy::{Advice, Wording, advice, option};
use crate::rules::scale::Scale;
use crate::source::{Source, Spool};

pub(crate) type Interrupt = Arc<dyn Fn() -> bool + Send + Sync>;
pub(crate) type Watcher = Arc<dyn Fn(u64, Option<u64>) + Send + Sync>;

/// The fields of a `Reader` that formats need, which are explained there.
#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) is_format_given: bool,
    pub(crate) has_legend: bool,
    pub(crate) header: Option<bool>,
    pub(crate) row_labels: Option<bool>,
    pub(crate) scale: Option<Scale>,
    pub(crate) sheet: Option<String>,
    pub(crate) edge_columns: Option<Vec<String>>,
    pub(crate) keeps_origins: bool,
    pub(crate) max_cells: usize,
    pub(crate) max_spool: u64,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) wording: Wording,
    pub(crate) watcher: Option<Watcher>,
    pub(crate) interrupt: Option<Interrupt>,
    pub(crate) provided: Arc<BTreeMap<String, Source>>,
    pub(crate) asked_for: Arc<Mutex<BTreeSet<PathBuf>>>,
    pub(crate) attached: Arc<BTreeMap<String, Source>>,
    pub(crate) chunk_bytes: Option<usize>,
    /// What was made of the files that several maps refer to.
    pub(crate) shared: Arc<Mutex<BTreeMap<PathBuf, Arc<dyn Any + Send + Sync>>>>,
}

impl Reading {
    pub(crate) fn spooling<T>(&self, work: impl FnOnce(Spool<'_>) -> T) -> T {
        work(Spool { max_bytes: self.max_spool, on_progress: &|done| self.report(done, None) })
    }

    /// Tells the watcher how far reading has come, and fails if it is called off.
    pub(crate) fn report(&self, done: u64, total: Option<u64>) -> Result<(), Fault> {
        self.watcher.iter().for_each(|watcher| watcher(done, total));
        self.check_interrupt()
    }

    pub(crate) fn check_interrupt(&self) -> Result<(), Fault> {
        match &self.interrupt {
            Some(is_called_off) if is_called_off() => Err(minhp::Error::Interrupted.into()),
            _ => Ok(()),
        }
    }

    pub(crate) fn thread_count(&self) -> usize {
        let mut options = minhp::Options::default();
        options.threads = self.threads;
        options.thread_count()
    }

    /// The rooms of a grid of this size, if memory may hold them.
    pub(crate) fn check_size(&self, rows: usize, cols: usize) -> Result<usize, Fault> {
        let rooms = rows.checked_mul(cols).filter(|&rooms| rooms <= self.max_cells);
        rooms.ok_or_else(|| too_many(format!("{rows} × {cols} rooms are more"), self.max_cells))
    }
}

pub(crate) fn too_many(what_is_more: impl std::fmt::Display, max_cells: usize) -> Fault {
    let cause = format!("{what_is_more} than the {max_cells} that may be held in memory");
    fault(cause, advice!["raise ", option("max-cells"), " if there is memory for it"])
}

/// One reading of one source.
pub(crate) struct Job<'a> {
    pub(crate) reading: &'a Reading,
    pub(crate) source: Source,
    pub(crate) numbers: Numbers,
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(reading: &'a Reading, source: Source) -> Self {
        let numbers = Numbers::Values(reading.scale);
        Self { reading, source, numbers, warnings: Vec::new(), notes: Vec::new() }
    }

    pub(crate) fn note(&mut self, note: impl std::fmt::Display) {
        self.notes.push(printable(&format!("{}: {note}", self.source.name())));
    }

    pub(crate) fn warn(&mut self, warning: impl Into<Advice>) {
        let warning = warning.into().worded(self.reading.wording);
        self.warnings.push(printable(&format!("{}: {warning}", self.source.name())));
    }
}
