//! Reads the cases of an input that are wanted, each with the messages that go before it.

use std::path::Path;

use minhp_formats::{Error, Loaded, Reader, Solution, Want};

use crate::case::Case;
use crate::inputs::Input;
use crate::outcome::{Refusal, say};

const STRICT: &str = "it has a warning, which --strict makes an error";

/// A result that may come with warnings, which do not name its file.
pub(crate) trait Doubted {
    fn warnings(&self) -> &[String];
}

impl Doubted for Solution {
    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The file that a warning begins with.
pub(crate) fn file_named_by(warning: &str) -> Option<String> {
    let mut beginnings = warning.match_indices(':').map(|(at, _)| &warning[..at]);
    beginnings.find(|file| Path::new(file).is_file()).map(str::to_owned)
}

/// What a case gave.
pub(crate) struct Found<T> {
    pub(crate) case: Case,
    /// Warnings and notes, each with its kind.
    pub(crate) messages: Vec<(&'static str, String)>,
    pub(crate) result: Result<T, Refusal>,
}

impl<T> Found<T> {
    fn refused(case: Case, refusal: Refusal) -> Self {
        Self { case, messages: Vec::new(), result: Err(refusal) }
    }

    pub(crate) fn and_then<U>(self, work: impl FnOnce(T) -> Result<U, Refusal>) -> Found<U> {
        Found { case: self.case, messages: self.messages, result: self.result.and_then(work) }
    }

    pub(crate) fn say_messages(&self) {
        for (kind, message) in &self.messages {
            say(kind, message);
        }
    }
}

pub(crate) struct Loader<'a> {
    pub(crate) reader: &'a Reader,
    /// The number or the name of the only case that is wanted.
    pub(crate) case: Option<&'a str>,
    pub(crate) is_strict: bool,
}

impl Loader<'_> {
    /// Inputs that cannot be read at all are one case.
    pub(crate) fn load(
        &self,
        inputs: &[Input],
        want: Want,
        warns_of_unused: bool,
    ) -> Vec<Found<minhp_formats::Case>> {
        let whole = Case::of_inputs(inputs);
        let Loaded { cases, mut warnings, mut notes, .. } = match self.read(inputs, want) {
            Ok(loaded) => loaded,
            Err(error) => return vec![Found::refused(whole, error.into())],
        };
        let count = cases.len();
        let mut cases: Vec<_> = cases.into_iter().zip(1..).collect();
        if let Some(wanted) = self.case {
            cases.retain(|(case, number)| {
                wanted.parse() == Ok(*number) || case.name.as_deref() == Some(wanted)
            });
            if cases.is_empty() {
                let cause = format!("there is no case {wanted}; give --case from 1 to {count}");
                let refusal = Refusal::new(&whole.file, cause);
                return vec![Found::refused(whole, refusal)];
            }
        }
        if warns_of_unused && cases.iter().all(|(case, _)| case.notation().is_some()) {
            warnings.extend(self.reader.legend.unused());
        }
        let (has_siblings, is_doubted) = (cases.len() > 1, !warnings.is_empty());
        let mut all = Vec::new();
        for (mut read, number) in cases {
            // What is said of the whole file goes before its first case.
            warnings.append(&mut read.warnings);
            let mut found = Found {
                case: whole.of_read(&read, number, has_siblings),
                messages: notes.drain(..).map(|note| ("note", note)).collect(),
                result: Ok(read),
            };
            self.add_warnings(&mut found, std::mem::take(&mut warnings), is_doubted);
            all.push(found);
        }
        all
    }

    fn read(&self, inputs: &[Input], want: Want) -> Result<Loaded<minhp_formats::Case>, Error> {
        let sources = inputs.iter().map(|input| input.open(self.reader));
        self.reader.cases(&sources.collect::<Result<Vec<_>, _>>()?, want)
    }

    pub(crate) fn add_warnings_of_answer<T: Doubted>(&self, found: &mut Found<T>) {
        let Ok(result) = &found.result else { return };
        let worded = |warning| format!("{}: {warning}", found.case.label());
        let warnings = result.warnings().iter().map(worded).collect();
        self.add_warnings(found, warnings, false);
    }

    /// With `--strict`, a warning about a case or about its file refuses it.
    fn add_warnings<T>(&self, found: &mut Found<T>, mut warnings: Vec<String>, is_doubted: bool) {
        if self.is_strict {
            if let Some(message) = warnings.pop() {
                let place = file_named_by(&message).map(|file| (file, None));
                found.result = Err(Refusal { message, cause: STRICT.into(), place });
            } else if is_doubted {
                found.result = Err(Refusal::new(&found.case.label(), STRICT));
            }
        }
        let kind = if self.is_strict { "error" } else { "warning" };
        found.messages.extend(warnings.into_iter().map(|warning| (kind, warning)));
    }
}
