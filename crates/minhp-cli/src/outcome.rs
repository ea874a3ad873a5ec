//! Exit statuses, errors and warnings.

use std::fmt::Display;
use std::io::{self, Write};

use minhp::{Answer, Trip};
use minhp_formats::{Error, printable};

/// Over several grids, the greatest wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Answered,
    OnlyBounds,
    Failed,
    BadInput,
}

impl Status {
    pub(crate) fn of(answer: &Answer) -> Self {
        Self::of_search(answer.is_exact(), answer.need())
    }

    pub(crate) fn of_trip(trip: &Trip) -> Self {
        Self::of_search(trip.is_exact(), trip.total())
    }

    pub(crate) fn of_search<T>(is_exact: bool, found: Option<T>) -> Self {
        match (is_exact, found) {
            (true, Some(_)) => Self::Answered,
            (true, None) => Self::Failed,
            (false, _) => Self::OnlyBounds,
        }
    }

    pub(crate) fn failed_unless(has_passed: bool) -> Self {
        if has_passed { Self::Answered } else { Self::Failed }
    }

    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::Failed => 1,
            Self::BadInput => 2,
            Self::OnlyBounds => 3,
        }
    }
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
    pub(crate) fn new(file: &str, cause: impl Display) -> Self {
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

/// What ends a command early.
#[derive(Debug)]
pub(crate) enum Failure {
    Refused(String),
    /// The other cases of the file go on.
    OfOneCase(String),
    /// Standard output cannot be written.
    Output(io::Error),
}

impl Failure {
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::Refused(printable(&message.to_string()))
    }

    pub(crate) fn in_file(file: &str, message: impl Display) -> Self {
        Self::usage(format!("{file}: {message}"))
    }

    pub(crate) fn report(self) -> Status {
        match self {
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Status::Answered;
            }
            Self::Output(error) => say("error", format!("cannot write the output: {error}")),
            Self::Refused(message) | Self::OfOneCase(message) => say("error", message),
        }
        Status::BadInput
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Writes an error, a warning or a note to standard error.
pub(crate) fn say(kind: &str, message: impl Display) {
    let color = match kind {
        "error" => 31,
        "warning" => 33,
        _ => 36,
    };
    // With standard error gone there is nobody to tell.
    let _ = anstream::stderr()
        .write_all(format!("\x1b[1;{color}m{kind}:\x1b[0m {message}\n").as_bytes());
}
