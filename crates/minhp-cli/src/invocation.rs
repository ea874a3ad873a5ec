//! One run of a command: its flags resolved, its inputs read, and its results,
//! warnings and status gathered.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use minhp::{Answer, Level, Options};
use minhp_formats::{Error, Loaded, Reader, Source, printable};

use crate::args::{FileArgs, LevelArgs};
use crate::inputs::{Input, check_output};
use crate::outcome::{Failure, Status, say};
use crate::parallel::map_in_order;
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
}

/// One grid of one file.
pub(crate) struct Case<'a> {
    pub(crate) file: &'a str,
    /// From 1.
    pub(crate) number: usize,
    pub(crate) has_siblings: bool,
}

impl Case<'_> {
    pub(crate) fn label(&self) -> String {
        let file = printable(if self.file == "-" { "standard input" } else { self.file });
        if self.has_siblings { format!("{file} (case {})", self.number) } else { file }
    }

    pub(crate) fn refuse(&self, message: impl std::fmt::Display) -> Failure {
        Failure::in_file(&self.label(), message)
    }

    /// An output file holds one grid.
    pub(crate) fn check_is_alone(&self) -> Result<(), Failure> {
        let several = || {
            Failure::in_file(
                self.file,
                "it holds several grids and the output holds one; pick it with --case N",
            )
        };
        (!self.has_siblings).then_some(()).ok_or_else(several)
    }

    /// A line above the results of one of several grids.
    pub(crate) fn heading(&self, out: &mut dyn Write) -> io::Result<()> {
        match (self.has_siblings, self.number) {
            (false, _) => Ok(()),
            (true, 1) => writeln!(out, "case 1"),
            (true, number) => writeln!(out, "\ncase {number}"),
        }
    }

    /// Says what must not go unsaid about an answer.
    pub(crate) fn remark_on(&self, answer: &Answer) {
        if answer.leans_on_loop() {
            let advice =
                "if those rooms are potions, give --once gains (or `once = true` in the legend)";
            say("note", format!("{}: the answer leans on a healing loop; {advice}", self.label()));
        }
    }
}

pub(crate) fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

impl Invocation {
    pub(crate) fn new(files: &[PathBuf], args: &LevelArgs) -> Result<Self, Failure> {
        let (mut reader, mut options) = (args.read.reader(), Options::default());
        reader.settings = args.rules.settings();
        if let Some(path) = &args.rules.rules {
            reader.add_rules(&reader.open(path)?)?;
        }
        reader.settings.rules().check().map_err(Failure::usage)?;
        options.threads = reader.threads;
        options.time_limit = reader.settings.time_limit.unwrap_or(options.time_limit);
        let inputs = Input::list(files, args.read.grid.as_deref())?;
        let protected =
            files.iter().chain(&args.rules.rules).cloned().chain([PathBuf::from("-")]).collect();
        Ok(Self { reader, options, inputs, progress: Progress::start(), case: None, protected })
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

    /// Loads every input, several at a time, and has `print` show each grid in
    /// order. An input that cannot be loaded is shown as an `Err`, after its error.
    pub(crate) fn each_case<T: Send>(
        &mut self,
        load: impl Fn(&Reader, &Source, &Options) -> Result<Loaded<T>, Error> + Sync,
        mut print: impl FnMut(&mut dyn Write, &Case<'_>, Result<T, &str>) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        let count = self.inputs.len();
        let workers = if count > 1 { self.options.thread_count().min(count) } else { 1 };
        if count > 1 {
            self.options.threads = NonZeroUsize::new(self.options.thread_count() / workers);
            self.reader.threads = self.options.threads;
        } else {
            self.watch();
        }
        let Self { reader, options, progress, .. } = &*self;
        let (mut out, mut status, mut done) = (stdout(), Status::default(), 0);
        let is_watched = io::stdout().is_terminal();
        let work = |input: &Input| load(reader, &input.open(reader)?, options);
        let deliver = |input: &Input, loaded: Result<Loaded<T>, Error>| {
            done += 1;
            if count > 1 {
                progress
                    .set(|| format!("{done} of {count} files"), Some(done as f64 / count as f64));
            }
            progress.aside(|| {
                let file = &*input.name();
                let loaded = loaded
                    .map_err(|error| error.to_string())
                    .and_then(|loaded| self.pick(file, loaded));
                if !loaded.as_ref().is_ok_and(|loaded| loaded.warnings.is_empty()) {
                    // Keep messages in their place among the results.
                    out.flush()?;
                }
                match loaded {
                    Ok(Loaded { cases, warnings, .. }) => {
                        warnings.iter().for_each(|warning| say("warning", warning));
                        for (case, item) in self.number(file, cases) {
                            status = status.max(print(&mut out, &case, Ok(item))?);
                        }
                    }
                    Err(message) => {
                        say("error", &message);
                        status = Status::BadInput;
                        print(
                            &mut out,
                            &Case { file, number: 1, has_siblings: false },
                            Err(&message),
                        )?;
                    }
                }
                if is_watched || done == count { Ok(out.flush()?) } else { Ok(()) }
            })
        };
        let delivered = map_in_order(&self.inputs, workers, work, deliver);
        progress.finish();
        match delivered {
            // An entry may have been meant for the level that could not be read.
            Ok(()) if status == Status::BadInput => {}
            Ok(()) => reader.legend.unused().iter().for_each(|warning| say("warning", warning)),
            Err(failure) => status = status.max(Failure::report(failure)),
        }
        Ok(status)
    }

    fn pick<T>(&self, file: &str, mut loaded: Loaded<T>) -> Result<Loaded<T>, String> {
        if let Some(case) = self.case.map(usize::from) {
            let count = loaded.cases.len();
            if case > count {
                return Err(printable(&format!(
                    "{file}: there is no case {case}; give --case from 1 to {count}"
                )));
            }
            loaded.cases = vec![loaded.cases.swap_remove(case - 1)];
        }
        Ok(loaded)
    }

    /// Reads the one input into memory, has `work` compute on each grid, and
    /// `print` show the result.
    pub(crate) fn each_level<T>(
        &mut self,
        mut work: impl FnMut(&Case<'_>, Level, &Options) -> Result<T, Failure>,
        mut print: impl FnMut(&mut dyn Write, &Case<'_>, T) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        self.watch();
        let (input, mut out, mut status) = (&self.inputs[0], stdout(), Status::default());
        let file = &*input.name();
        let loaded = self.reader.read(&input.open(&self.reader)?)?;
        let Loaded { cases, warnings, .. } = self.pick(file, loaded).map_err(Failure::Refused)?;
        let warnings = warnings.into_iter().chain(self.reader.legend.unused());
        self.progress.aside(|| warnings.for_each(|warning| say("warning", warning)));
        for (case, level) in self.number(file, cases) {
            let result = work(&case, level, &self.options)?;
            status = status.max(self.progress.aside(|| {
                let status = print(&mut out, &case, result)?;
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
