//! One run of a command: its flags resolved, its inputs read, and its results,
//! warnings and status gathered.

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use minhp::{Level, Options};
use minhp_formats::{Error, Reader, Want, in_order, printable};

use crate::args::{FileArgs, LevelArgs};
use crate::case::Case;
use crate::inputs::{Input, check_output, expand_folders};
use crate::outcome::{Failure, Status, say};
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
    is_strict: bool,
    /// Whether folders were given, so that every `[[level]]` should find its map.
    is_whole_game: bool,
}

/// Why a file or one of its cases gave nothing.
pub(crate) struct Refusal {
    pub(crate) message: String,
    /// The same in a few words, without the file.
    pub(crate) cause: String,
    /// The file at fault, and a line of it.
    pub(crate) place: Option<(String, Option<u64>)>,
}

impl Refusal {
    pub(crate) fn new(file: &str, cause: impl std::fmt::Display) -> Self {
        let cause = printable(&cause.to_string());
        Self { message: format!("{}: {cause}", printable(file)), cause, place: None }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self {
            message: error.to_string(),
            cause: error.cause(),
            place: Some((error.file().to_owned(), error.line())),
        }
    }
}

/// What a case gave, with the warnings and notes that go before it.
struct Found<T> {
    case: Case,
    messages: Vec<(&'static str, String)>,
    result: Result<T, Refusal>,
}

impl Invocation {
    /// Folders count only where maps are joined.
    pub(crate) fn new(files: &[PathBuf], args: &LevelArgs) -> Result<Self, Failure> {
        Self::of(files, args, false, None)
    }

    /// `report` is a file that the call writes.
    pub(crate) fn of_folders(
        files: &[PathBuf],
        args: &LevelArgs,
        report: Option<&Path>,
    ) -> Result<Self, Failure> {
        let invocation = Self::of(files, args, true, report)?;
        report.map_or(Ok(()), |report| invocation.check_output(report)).map(|()| invocation)
    }

    pub(crate) fn of_one_level(file: &FileArgs, args: &LevelArgs) -> Result<Self, Failure> {
        let mut invocation = Self::new(&file.files, args)?;
        if invocation.groups.len() > 1 {
            return Err(Failure::usage("this command takes one file; give several with --join"));
        }
        invocation.case.clone_from(&file.case);
        Ok(invocation)
    }

    fn of(
        files: &[PathBuf],
        args: &LevelArgs,
        takes_folders: bool,
        report: Option<&Path>,
    ) -> Result<Self, Failure> {
        let (mut reader, mut options) = (args.read.reader(), Options::default());
        reader.settings = args.rules.flags.0.clone();
        if let Some(path) = &args.rules.rules {
            reader.add_rules(&reader.open(path)?)?;
        }
        options.threads = reader.threads;
        options.time_limit = reader.settings.time_limit.unwrap_or(options.time_limit);
        let is_joined = reader.settings.join.is_some();
        let is_whole_game = takes_folders && files.iter().any(|path| path.is_dir());
        let files = if takes_folders || is_joined {
            expand_folders(files, &reader, report)?
        } else {
            files.to_vec()
        };
        let inputs = Input::list(&files, args.read.grid.as_deref())?;
        let groups = if is_joined {
            vec![inputs]
        } else {
            inputs.into_iter().map(|input| vec![input]).collect()
        };
        let others = [args.rules.rules.clone(), reader.settings.nodes.clone(), Some("-".into())];
        let protected = files.into_iter().chain(others.into_iter().flatten()).collect();
        let (progress, is_strict) = (Progress::start(), args.read.strict);
        Ok(Self {
            reader,
            options,
            groups,
            progress,
            case: None,
            protected,
            is_strict,
            is_whole_game,
        })
    }

    pub(crate) fn has_several_files(&self) -> bool {
        self.groups.len() > 1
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

    /// The cases of a group that are wanted. One that cannot be read at all is one case.
    fn load(
        &self,
        group: &[Input],
        want: Want,
        warns_of_unused: bool,
    ) -> Vec<Found<minhp_formats::Case>> {
        let whole = Case::of_inputs(group);
        let refused = |refusal| {
            vec![Found { case: whole.clone(), messages: Vec::new(), result: Err(refusal) }]
        };
        let sources =
            group.iter().map(|input| input.open(&self.reader)).collect::<Result<Vec<_>, _>>();
        let mut loaded = match sources.and_then(|sources| self.reader.load(&sources, want)) {
            Ok(loaded) => loaded,
            Err(error) => return refused(error.into()),
        };
        let count = loaded.cases.len();
        let is_wanted = |(case, number): &(minhp_formats::Case, usize)| {
            self.case.as_ref().is_none_or(|wanted| {
                wanted.parse() == Ok(*number) || case.name.as_ref() == Some(wanted)
            })
        };
        let cases: Vec<_> =
            std::mem::take(&mut loaded.cases).into_iter().zip(1..).filter(is_wanted).collect();
        if let Some(wanted) = self.case.as_ref().filter(|_| cases.is_empty()) {
            return refused(Refusal::new(
                &whole.file,
                format!("there is no case {wanted}; give --case from 1 to {count}"),
            ));
        } else if warns_of_unused && cases.iter().all(|case| case.0.notation().is_some()) {
            loaded.warnings.extend(self.reader.legend.unused());
        }
        let (has_siblings, is_doubted) = (cases.len() > 1, !loaded.warnings.is_empty());
        let found = |(mut read, number): (minhp_formats::Case, usize)| {
            let case = whole.of_read(&read, number, has_siblings);
            let mut warnings =
                [std::mem::take(&mut loaded.warnings), std::mem::take(&mut read.warnings)].concat();
            let cause = "it has a warning, which --strict makes an error";
            let result = match warnings.pop_if(|_| self.is_strict) {
                Some(message) => Err(Refusal { message, cause: cause.into(), place: None }),
                None if self.is_strict && is_doubted => Err(Refusal::new(&case.label(), cause)),
                None => Ok(read),
            };
            let kind = if self.is_strict { "error" } else { "warning" };
            let notes = loaded.notes.drain(..).map(|note| ("note", note));
            Found {
                case,
                messages: notes
                    .chain(warnings.into_iter().map(|warning| (kind, warning)))
                    .collect(),
                result,
            }
        };
        cases.into_iter().map(found).collect()
    }

    /// Has `work` compute on every case of every input, several inputs at a time, and `print`
    /// show each in order. One that fails is shown as an `Err`, after its error.
    pub(crate) fn each_case<T: Send>(
        &mut self,
        want: Want,
        work: impl Fn(minhp_formats::Case, &Options) -> Result<T, Refusal> + Sync,
        mut print: impl FnMut(&mut dyn Write, &Case, Result<T, &Refusal>) -> Result<Status, Failure>
        + Send,
    ) -> Result<Status, Failure> {
        let (workers, count, is_watched) =
            (self.share_threads(), self.groups.len(), io::stdout().is_terminal());
        let (mut out, mut status) = (results(), Status::default());
        let worked = |Found { case, messages, result }: Found<minhp_formats::Case>| {
            let result = result.and_then(|read| {
                let options = read.options(&self.options);
                work(read, &options)
            });
            Found { case, messages, result }
        };
        let produce = |nth: usize| {
            Vec::from_iter(self.load(&self.groups[nth], want, false).into_iter().map(&worked))
        };
        in_order(count, workers, count, produce, |nth, cases| {
            if count > 1 {
                self.progress.set(
                    || format!("{} of {count} files", nth + 1),
                    Some((nth + 1) as f64 / count as f64),
                );
            }
            self.progress.aside(|| {
                for Found { case, messages, result } in cases {
                    if result.is_err() || !messages.is_empty() {
                        // Keep messages in their place among the results.
                        out.flush()?;
                    }
                    messages.into_iter().for_each(|(kind, message)| say(kind, message));
                    status = status.max(match result {
                        Ok(item) => print(&mut out, &case, Ok(item))?,
                        Err(refusal) => {
                            say("error", &refusal.message);
                            print(&mut out, &case, Err(&refusal)).map(|_| Status::BadInput)?
                        }
                    });
                }
                if is_watched || nth + 1 == count {
                    out.flush().map_err(Failure::Output)
                } else {
                    Ok(())
                }
            })
        })?;
        self.progress.finish();
        // An entry may have been meant for a level that could not be read.
        let sections = self.reader.unused_sections().into_iter().filter(|_| self.is_whole_game);
        let unused = self
            .reader
            .legend
            .unused()
            .into_iter()
            .chain(sections)
            .filter(|_| status != Status::BadInput);
        Ok(unused.map(|warning| self.warn(warning)).fold(status, Status::max))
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
        for Found { case, messages, result } in self.load(&self.groups[0], Want::Level, true) {
            self.progress
                .aside(|| messages.into_iter().for_each(|(kind, message)| say(kind, message)));
            let (options, level) = match result
                .and_then(|read| Ok((read.options(&self.options), read.into_level()?)))
            {
                Ok(found) => found,
                Err(refusal) => {
                    status = self.progress.aside(|| Failure::Refused(refusal.message).report());
                    continue;
                }
            };
            let result = work(&case, level, &options)?;
            status = status.max(self.progress.aside(|| {
                let status = print(self, &mut out, &case, result)?;
                out.flush().map(|()| status).map_err(Failure::Output)
            })?);
        }
        Ok(status)
    }
}

impl Drop for Invocation {
    fn drop(&mut self) {
        self.progress.finish();
    }
}
