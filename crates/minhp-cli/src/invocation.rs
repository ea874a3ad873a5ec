//! One run of a command: its flags resolved, its inputs read, and its results,
//! warnings and status gathered.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use minhp::{Level, Options};
use minhp_formats::{Reader, Want, in_order};

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::inputs::{Input, check_output, expand_folders, way_to_exclude};
use crate::loading::{Doubted, Found, Loader};
use crate::outcome::{Failure, Refusal, Status, say};
use crate::output::results;
use crate::progress::Progress;

pub(crate) struct Invocation {
    pub(crate) reader: Reader,
    pub(crate) options: Options,
    /// What is read together: each input by itself, or all of them if they are joined.
    groups: Vec<Vec<Input>>,
    progress: Progress,
    /// The number or the name of the only grid of each file that is wanted.
    case: Option<String>,
    /// What no output may replace.
    protected: Vec<PathBuf>,
    /// The files that were not named, but found in folders.
    found: HashSet<PathBuf>,
    is_strict: bool,
    /// Whether folders were given, so that every `[[level]]` should find its map.
    is_whole_game: bool,
    /// Whether the result goes to a file, which holds one grid.
    has_output_file: bool,
}

impl Invocation {
    /// `report` is a file that the call writes.
    pub(crate) fn of_folders(
        files: &[PathBuf],
        args: &LevelArgs,
        report: Option<&Path>,
    ) -> Result<Self, Failure> {
        let invocation = Self::of(files, args, true, report)?;
        if let Some(report) = report {
            invocation.check_output(report)?;
        }
        Ok(invocation)
    }

    /// Folders count only where maps are joined.
    pub(crate) fn of_one_level(file: &FileArgs, args: &LevelArgs) -> Result<Self, Failure> {
        let mut invocation = Self::of(&file.files, args, false, None)?;
        if invocation.groups.len() > 1 {
            return Err(Failure::usage("this command takes one file; give several with --join"));
        }
        invocation.pick(file);
        Ok(invocation)
    }

    /// Keeps to the case that is wanted.
    pub(crate) fn pick(&mut self, file: &FileArgs) {
        self.case.clone_from(&file.case);
    }

    fn of(
        files: &[PathBuf],
        args: &LevelArgs,
        takes_folders: bool,
        report: Option<&Path>,
    ) -> Result<Self, Failure> {
        let (reader, mut options) = (args.reader()?, Options::default());
        options.threads = reader.threads;
        options.time_limit = reader.settings.time_limit.unwrap_or(options.time_limit);
        let is_joined = reader.settings.join.is_some();
        let is_whole_game = takes_folders && files.iter().any(|path| path.is_dir());
        let named: HashSet<&PathBuf> = files.iter().collect();
        let files = if takes_folders || is_joined {
            expand_folders(files, &reader, report)?
        } else {
            files.to_vec()
        };
        let found = files.iter().filter(|file| !named.contains(file)).cloned().collect();
        let inputs = Input::list(&files, args.read.grid.as_deref())?;
        let groups = if is_joined {
            vec![inputs]
        } else {
            inputs.into_iter().map(|input| vec![input]).collect()
        };
        let others = args.rules.rules.clone().into_iter().chain(reader.named_files());
        let protected = files.into_iter().chain(others).chain(["-".into()]).collect();
        Ok(Self {
            reader,
            options,
            groups,
            progress: Progress::start(),
            case: None,
            protected,
            found,
            is_strict: args.read.strict,
            is_whole_game,
            has_output_file: false,
        })
    }

    /// Has the reader keep the lines that a graph's edges follow.
    pub(crate) fn keep_shapes(&mut self) {
        self.reader.edge_columns.get_or_insert_default().push("geometry".to_owned());
    }

    pub(crate) fn has_several_files(&self) -> bool {
        self.groups.len() > 1 || !self.found.is_empty() && self.reader.settings.join.is_none()
    }

    /// Tells how to leave out a file of a folder that cannot be read.
    fn advise<T>(&self, mut found: Found<T>) -> Found<T> {
        if let Err(Refusal { message, place: Some((file, _)), .. }) = &mut found.result
            && self.found.contains(Path::new(file))
        {
            message.extend(way_to_exclude(Path::new(file), &self.reader));
        }
        found
    }

    /// Takes note of the file that the result goes to. `kind_of` tells its kind by its name.
    pub(crate) fn output<'a, K>(
        &mut self,
        path: Option<&'a Path>,
        kind_of: fn(&Path) -> Result<K, &'static str>,
    ) -> Result<Option<(&'a Path, K)>, Failure> {
        let Some(path) = path else { return Ok(None) };
        self.check_output(path)?;
        self.has_output_file = true;
        let kind = kind_of(path).map_err(|help| Failure::in_file(&path.to_string_lossy(), help))?;
        Ok(Some((path, kind)))
    }

    fn check_output(&self, output: &Path) -> Result<(), Failure> {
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
        let notation = minhp::Notation::new(Default::default(), self.reader.settings.resolution);
        self.options.watch(move |bounds| {
            let share = began.elapsed().div_duration_f64(limit).min(1.0);
            progress.set(|| format!("searching, need {}", notation.answer(bounds)), Some(share));
            ControlFlow::Continue(())
        });
    }

    /// Says a warning, and returns what it does to the status.
    pub(crate) fn warn(&self, warning: impl std::fmt::Display) -> Status {
        say(if self.is_strict { "error" } else { "warning" }, warning);
        if self.is_strict { Status::BadInput } else { Status::Answered }
    }

    /// Gives one input all the threads, or several inputs a share each. Returns how
    /// many are worked on at once.
    fn share_threads(&mut self) -> usize {
        if self.groups.len() == 1 {
            self.watch();
            return 1;
        }
        let workers = self.options.thread_count().min(self.groups.len());
        self.options.threads = NonZeroUsize::new(self.options.thread_count() / workers);
        self.reader.threads = self.options.threads;
        workers
    }

    fn loader(&self) -> Loader<'_> {
        Loader { reader: &self.reader, case: self.case.as_deref(), is_strict: self.is_strict }
    }

    /// Has `work` compute on every case of every input, several inputs at a time, and `print`
    /// show each in order. One that fails is shown as an `Err`, after its error.
    pub(crate) fn each_case<T: Send + Doubted>(
        &mut self,
        want: Want,
        work: impl Fn(minhp_formats::Case, &Options) -> Result<T, Refusal> + Sync,
        mut print: impl FnMut(&mut dyn Write, &Case, Result<T, &Refusal>) -> Result<Status, Failure>
        + Send,
    ) -> Result<Status, Failure> {
        let (workers, count) = (self.share_threads(), self.groups.len());
        let is_watched = io::stdout().is_terminal();
        let (mut out, mut status) = (results(), Status::default());
        let produce = |nth: usize| {
            let mut cases = Vec::new();
            for found in self.loader().load(&self.groups[nth], want, false) {
                let mut found = self.advise(found.and_then(|read| {
                    let options = read.options(&self.options);
                    work(read, &options)
                }));
                self.loader().add_warnings_of_answer(&mut found);
                cases.push(found);
            }
            cases
        };
        in_order(count, workers, count, produce, |nth, cases| {
            if count > 1 {
                let share = (nth + 1) as f64 / count as f64;
                self.progress.set(|| format!("{} of {count} files", nth + 1), Some(share));
            }
            self.progress.aside(|| {
                for found in cases {
                    status = status.max(print_in_turn(&mut out, found, &mut print)?);
                }
                if is_watched || nth + 1 == count {
                    out.flush()?;
                }
                Ok::<_, Failure>(())
            })
        })?;
        self.progress.finish();
        // An entry may have been meant for a level that could not be read.
        Ok(if status == Status::BadInput { status } else { status.max(self.warn_of_unused()) })
    }

    /// Warnings about the parts of the rules file that no level has used.
    pub(crate) fn unused(&self) -> Vec<String> {
        let mut unused = self.reader.legend.unused();
        if self.is_whole_game {
            unused.extend(self.reader.unused_sections());
        }
        unused
    }

    fn warn_of_unused(&self) -> Status {
        let statuses = self.unused().into_iter().map(|warning| self.warn(warning));
        statuses.fold(Status::Answered, Status::max)
    }

    /// Reads the one input into memory, has `work` compute on each grid, and
    /// `print` show the result.
    pub(crate) fn each_level<T>(
        &mut self,
        mut work: impl FnMut(&Case, Level, &Options) -> Result<T, Failure>,
        mut print: impl FnMut(&Self, &mut dyn Write, &Case, T) -> Result<Status, Failure>,
    ) -> Result<Status, Failure> {
        self.watch();
        let (mut out, mut status) = (results(), Status::default());
        for mut found in self.loader().load(&self.groups[0], Want::Level, true) {
            self.progress.aside(|| found.say_messages());
            if let Ok(read) = &mut found.result {
                found.case.map = std::mem::take(&mut read.map);
                found.case.given_health.clone_from(&read.settings.health);
            }
            let Found { case, result, .. } = self.advise(
                found.and_then(|read| Ok((read.options(&self.options), read.into_level()?))),
            );
            let worked = match result {
                Ok(_) if self.has_output_file && case.has_siblings => Err(case.is_not_alone()),
                Ok((options, level)) => work(&case, level, &options),
                Err(refusal) => Err(Failure::OfOneCase(refusal.message)),
            };
            status = status.max(self.progress.aside(|| match worked {
                Ok(item) => {
                    let status = print(self, &mut out, &case, item)?;
                    out.flush()?;
                    Ok(status)
                }
                Err(failure @ Failure::OfOneCase(_)) => Ok(failure.report()),
                Err(failure) => Err(failure),
            })?);
        }
        Ok(status)
    }
}

/// Says a case's messages in their place among the results, and has `print` show it.
fn print_in_turn<T>(
    out: &mut dyn Write,
    mut found: Found<T>,
    print: &mut impl FnMut(&mut dyn Write, &Case, Result<T, &Refusal>) -> Result<Status, Failure>,
) -> Result<Status, Failure> {
    if found.result.is_err() || !found.messages.is_empty() {
        out.flush()?;
    }
    found.say_messages();
    found.case.messages = found.messages;
    match found.result {
        Ok(item) => print(out, &found.case, Ok(item)),
        Err(refusal) => {
            say("error", &refusal.message);
            print(out, &found.case, Err(&refusal))?;
            Ok(Status::BadInput)
        }
    }
}

impl Drop for Invocation {
    fn drop(&mut self) {
        self.progress.finish();
    }
}
