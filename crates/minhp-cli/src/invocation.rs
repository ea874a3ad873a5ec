//! One run of a command: its flags resolved, its inputs read, and its results,
//! warnings and status gathered.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use minhp::{Level, Options};
use minhp_formats::{Error, Loaded, Reader, Source, in_order, printable};

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::inputs::{Input, check_output};
use crate::outcome::{Failure, Status, say};
use crate::output::results;
use crate::progress::Progress;

pub(crate) struct Invocation {
    pub(crate) reader: Reader,
    pub(crate) options: Options,
    inputs: Vec<Input>,
    progress: Progress,
    /// Only this grid of each file is wanted.
    case: Option<NonZeroUsize>,
    /// What no output may replace.
    protected: Vec<PathBuf>,
    is_strict: bool,
}

/// What a file gave.
pub(crate) struct Found<T> {
    pub(crate) cases: Vec<T>,
    pub(crate) warnings: Vec<String>,
}

impl<T> From<Loaded<T>> for Found<T> {
    fn from(Loaded { cases, warnings, .. }: Loaded<T>) -> Self {
        Self { cases, warnings }
    }
}

/// Why a file gave nothing.
pub(crate) struct Refusal {
    pub(crate) message: String,
    /// The same in a few words, without the file.
    pub(crate) cause: String,
}

impl Refusal {
    pub(crate) fn new(file: &str, cause: impl std::fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        Self { message: format!("{}: {cause}", printable(file)), cause }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), cause: error.cause() }
    }
}

impl Invocation {
    pub(crate) fn new(files: &[PathBuf], args: &LevelArgs) -> Result<Self, Failure> {
        let (mut reader, mut options) = (args.read.reader(), Options::default());
        reader.settings = args.rules.flags.0.clone();
        if let Some(path) = &args.rules.rules {
            reader.add_rules(&reader.open(path)?)?;
        }
        reader.settings.rules().check().map_err(Failure::usage)?;
        options.threads = reader.threads;
        options.time_limit = reader.settings.time_limit.unwrap_or(options.time_limit);
        let inputs = Input::list(files, args.read.grid.as_deref())?;
        let protected =
            files.iter().chain(&args.rules.rules).cloned().chain([PathBuf::from("-")]).collect();
        Ok(Self {
            reader,
            options,
            inputs,
            progress: Progress::start(),
            case: None,
            protected,
            is_strict: args.read.strict,
        })
    }

    pub(crate) fn of_one_file(file: &FileArgs, args: &LevelArgs) -> Result<Self, Failure> {
        let mut invocation = Self::new(file.file.as_slice(), args)?;
        invocation.case = file.case;
        Ok(invocation)
    }

    pub(crate) fn check_output(&self, output: &Path) -> Result<(), Failure> {
        check_output(output, self.protected.iter().map(PathBuf::as_path))
    }

    /// Has the progress bar follow the reading and the search of a single input.
    fn watch(&mut self) {
        let progress = self.progress.clone();
        self.reader.watch(move |done, total| match total {
            Some(total) if done < total - total / 100 => {
                progress.set(|| "reading".into(), Some(done as f64 / total as f64))
            }
            Some(_) => progress.set(|| "working".into(), None),
            None => progress.set(|| format!("reading {} MB", done / 1_000_000), None),
        });
        let (progress, limit, began) =
            (self.progress.clone(), self.options.time_limit, std::time::Instant::now());
        self.options.watch(move |bounds| {
            progress.set(
                || format!("searching, need {bounds}"),
                Some(began.elapsed().div_duration_f64(limit).min(1.0)),
            );
            ControlFlow::Continue(())
        });
    }

    /// Says a warning, and returns what it does to the status.
    pub(crate) fn warn(&self, warning: impl std::fmt::Display) -> Status {
        say(if self.is_strict { "error" } else { "warning" }, warning);
        if self.is_strict { Status::BadInput } else { Status::Answered }
    }

    fn warn_of_unused_entries(&self) -> Status {
        self.reader
            .legend
            .unused()
            .iter()
            .map(|warning| self.warn(warning))
            .max()
            .unwrap_or_default()
    }

    /// Gives one input all the threads, or several inputs a share each. Returns how
    /// many are worked on at once.
    fn share_threads(&mut self) -> usize {
        if self.inputs.len() == 1 {
            self.watch();
            return 1;
        }
        let workers = self.options.thread_count().min(self.inputs.len());
        self.options.threads = NonZeroUsize::new(self.options.thread_count() / workers);
        self.reader.threads = self.options.threads;
        workers
    }

    /// Loads every input, several at a time, and has `print` show each grid in
    /// order. An input that cannot be loaded is shown as an `Err`, after its error.
    pub(crate) fn each_case<T: Send>(
        &mut self,
        load: impl Fn(&Reader, &Source, &Options) -> Result<Found<T>, Refusal> + Sync,
        mut print: impl FnMut(&mut dyn Write, &Case<'_>, Result<T, &Refusal>) -> Result<Status, Failure>
        + Send,
    ) -> Result<Status, Failure> {
        let (workers, count, is_watched) =
            (self.share_threads(), self.inputs.len(), io::stdout().is_terminal());
        let (mut out, mut status) = (results(), Status::default());
        let work =
            |nth: usize| load(&self.reader, &self.inputs[nth].open(&self.reader)?, &self.options);
        in_order(count, workers, count, work, |nth, found| {
            if count > 1 {
                self.progress.set(
                    || format!("{} of {count} files", nth + 1),
                    Some((nth + 1) as f64 / count as f64),
                );
            }
            self.progress.aside(|| {
                status = status.max(self.deliver(
                    &mut out,
                    &self.inputs[nth].name(),
                    found,
                    &mut print,
                )?);
                if is_watched || nth + 1 == count {
                    out.flush().map_err(Failure::Output)
                } else {
                    Ok(())
                }
            })
        })?;
        self.progress.finish();
        // An entry may have been meant for a level that could not be read.
        Ok(if status == Status::BadInput {
            status
        } else {
            status.max(self.warn_of_unused_entries())
        })
    }

    /// Shows one file's results, or its error.
    fn deliver<T>(
        &self,
        out: &mut dyn Write,
        file: &str,
        found: Result<Found<T>, Refusal>,
        mut print: impl FnMut(&mut dyn Write, &Case<'_>, Result<T, &Refusal>) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        if !found.as_ref().is_ok_and(|found| found.warnings.is_empty()) {
            // Keep messages in their place among the results.
            out.flush()?;
        }
        match found.and_then(|found| self.accept(file, found)) {
            Ok(cases) => {
                self.number(file, cases).try_fold(Status::default(), |status, (case, item)| {
                    Ok(status.max(print(out, &case, Ok(item))?))
                })
            }
            Err(refusal) => {
                say("error", &refusal.message);
                print(out, &Case { file, number: 1, has_siblings: false }, Err(&refusal))
                    .map(|_| Status::BadInput)
            }
        }
    }

    /// Says a file's warnings, and picks the grids that are wanted.
    fn accept<T>(
        &self,
        file: &str,
        Found { mut cases, mut warnings }: Found<T>,
    ) -> Result<Vec<T>, Refusal> {
        let refusal = warnings.pop_if(|_| self.is_strict);
        for warning in &warnings {
            self.warn(warning);
        }
        if let Some(message) = refusal {
            return Err(Refusal {
                message,
                cause: "it has a warning, which --strict makes an error".into(),
            });
        }
        match self.case.map(usize::from) {
            Some(case) if case > cases.len() => Err(Refusal::new(
                file,
                format!("there is no case {case}; give --case from 1 to {}", cases.len()),
            )),
            Some(case) => Ok(vec![cases.swap_remove(case - 1)]),
            None => Ok(cases),
        }
    }

    /// Reads the one input into memory, has `work` compute on each grid, and
    /// `print` show the result.
    pub(crate) fn each_level<T>(
        &mut self,
        mut work: impl FnMut(&Case<'_>, Level, &Options) -> Result<T, Failure>,
        mut print: impl FnMut(&Self, &mut dyn Write, &Case<'_>, T) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        self.watch();
        let (input, mut out, mut status) = (&self.inputs[0], results(), Status::default());
        let file = &*input.name();
        let mut found = Found::from(self.reader.read(&input.open(&self.reader)?)?);
        found.warnings.extend(self.reader.legend.unused());
        let levels = self
            .progress
            .aside(|| self.accept(file, found))
            .map_err(|refusal| Failure::Refused(refusal.message))?;
        for (case, level) in self.number(file, levels) {
            let result = work(&case, level, &self.options)?;
            status = status.max(self.progress.aside(|| {
                let status = print(self, &mut out, &case, result)?;
                out.flush().map(|()| status).map_err(Failure::Output)
            })?);
        }
        Ok(status)
    }

    fn number<'a, T>(&self, file: &'a str, items: Vec<T>) -> impl Iterator<Item = (Case<'a>, T)> {
        let (has_siblings, first) = (items.len() > 1, self.case.map_or(1, usize::from));
        (first..).map(move |number| Case { file, number, has_siblings }).zip(items)
    }
}

impl Drop for Invocation {
    fn drop(&mut self) {
        self.progress.finish();
    }
}
