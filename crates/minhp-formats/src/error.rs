//! Errors that name the file, the place, the cause and the way out.

use std::{fmt, io};

use unicode_width::UnicodeWidthStr;

use crate::remedy::{Advice, Remedy, Wording};

/// Why a file could not be read or written. Its text is safe for a terminal.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    file: String,
    excerpt: Option<Excerpt>,
    cause: String,
    help: Advice,
    io: Option<io::ErrorKind>,
}

/// A spot in a text, with a short stretch of its line.
#[derive(Debug)]
pub(crate) struct Excerpt {
    pub(crate) line: u64,
    pub(crate) column: u64,
    pub(crate) before: String,
    pub(crate) marked: String,
    pub(crate) after: String,
}

/// What is wrong, before it is known where.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fault {
    pub(crate) cause: String,
    pub(crate) help: Advice,
    pub(crate) io: Option<io::ErrorKind>,
    /// The room that it is about, which among joined maps tells the file.
    pub(crate) room: Option<Box<minhp::Pos>>,
}

pub(crate) fn fault(cause: impl Into<String>, help: impl Into<Advice>) -> Fault {
    Fault { cause: cause.into(), help: help.into(), io: None, room: None }
}

impl Fault {
    /// The cause and the way out in one line, for one who cannot word options.
    pub(crate) fn into_text(self) -> String {
        let help = self.help.worded(|remedy| remedy.to_string());
        if help.is_empty() { self.cause } else { format!("{}; {help}", self.cause) }
    }

    pub(crate) fn at(self, room: minhp::Pos) -> Self {
        Self { room: Some(room.into()), ..self }
    }

    /// Puts the place, in words, before the cause.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }
}

impl From<minhp::Error> for Fault {
    fn from(error: minhp::Error) -> Self {
        let io = match error {
            minhp::Error::OutOfMemory { .. } => Some(io::ErrorKind::OutOfMemory),
            _ => None,
        };
        Self { io, ..fault(error.to_string(), "") }
    }
}

impl Error {
    pub(crate) fn new(file: &str, excerpt: Option<Excerpt>, fault: Fault) -> Self {
        let Fault { cause, help, io, .. } = fault;
        Self(Box::new(Details { file: file.to_owned(), excerpt, cause, help, io }))
    }

    pub(crate) fn io(file: &str, doing: &str, error: &io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::NotFound => "check the path",
            io::ErrorKind::PermissionDenied => "check its permissions",
            io::ErrorKind::IsADirectory => "name a file in that folder",
            io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => {
                "free some space; temporary files go where TMPDIR points"
            }
            _ => "",
        };
        Self::new(
            file,
            None,
            Fault { io: Some(error.kind()), ..fault(format!("cannot {doing}: {error}"), help) },
        )
    }

    /// What the system reported, if the fault is not in the content.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io
    }

    /// The file at fault, which may be one that the given file refers to.
    pub fn file(&self) -> &str {
        &self.0.file
    }

    /// The line at fault, counted from 1, if it is known.
    pub fn line(&self) -> Option<u64> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// What is wrong, without the file, the place and the way out.
    pub fn cause(&self) -> String {
        printable(&self.0.cause)
    }

    /// The options that the way out names.
    pub fn remedies(&self) -> impl Iterator<Item = Remedy> {
        self.0.help.remedies.iter().map(|found| found.1)
    }

    /// The whole message, with those options in the caller's words.
    pub fn worded(&self, wording: Wording) -> String {
        let mut text = String::new();
        self.write(&mut text, wording).map_or_else(|_| self.cause(), |()| text)
    }

    fn write(&self, f: &mut dyn fmt::Write, wording: Wording) -> fmt::Result {
        let Details { file, excerpt, cause, help, .. } = &*self.0;
        let (file, cause) = (printable(file), printable(cause));
        match excerpt {
            None => write!(f, "{file}: {cause}")?,
            Some(Excerpt { line, column, before, marked, after }) => {
                let [before, marked, after] =
                    [before, marked, after].map(|t| printable(&t.replace('\t', " ")));
                let gutter = " ".repeat(line.to_string().len());
                let (indent, carets) =
                    (" ".repeat(before.width()), "^".repeat(marked.width().max(1)));
                writeln!(f, "{file}:{line}:{column}: {cause}")?;
                writeln!(f, "  {line} | {}", format!("{before}{marked}{after}").trim_end())?;
                write!(f, "  {gutter} | {indent}{carets}")?;
            }
        }
        let help = help.worded(wording);
        if help.is_empty() { Ok(()) } else { write!(f, "\n  help: {}", printable(&help)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |remedy| remedy.to_string())
    }
}

impl std::error::Error for Error {}

/// Text with its control and direction characters written as escapes, so that a
/// terminal shows it and does not obey it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// A user's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

pub(crate) const SAVE_AS_UTF8: &str = "save the file as UTF-8";

/// `1 room` or `2 rooms`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names, for a message.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known = Vec::from_iter(names.into_iter().take(12).map(|name| quoted(name.as_ref())));
    if known.is_empty() { "none".to_owned() } else { known.join(", ") }
}
