//! Says why a question cannot be asked of a level, in the terms of its file.

use std::collections::BTreeSet;
use std::sync::Arc;

use minhp::{Atlas, Layout, Notation, Pos};

use crate::error::{Error, Fault, fault};
use crate::remedy::{advice, option};

/// How a level's places are written, for the help of a message.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Form {
    #[default]
    Room,
    InMap,
    Node,
}

impl Form {
    pub(crate) fn of(layout: &Layout) -> Self {
        match layout {
            Layout::Graph(_) => Self::Node,
            Layout::Maps(atlas) if !atlas.maps().is_empty() => Self::InMap,
            _ => Self::Room,
        }
    }

    fn text(self) -> &'static str {
        ["ROW,COL", "MAP:ROW,COL", "NODE"][self as usize]
    }

    pub(crate) fn no_start(self) -> Fault {
        self.missing("start", "S or @")
    }

    pub(crate) fn no_goal(self) -> Fault {
        self.missing("goal", "E or >")
    }

    fn missing(self, end: &'static str, marks: &str) -> Fault {
        let give = option(end).set(self.text());
        if let Self::Node = self {
            let help = advice!["give ", give, format!(", or an entry with `{end} = true`")];
            return fault(format!("the graph has no {end}"), help);
        }
        let mark =
            format!("mark one ({marks} in a text map, or an entry with `{end} = true`), or give ");
        fault(format!("the map has no {end}"), advice![mark, give])
    }

    /// The one start among some marks.
    pub(crate) fn only_start(
        self,
        starts: &BTreeSet<Pos>,
        notation: &Notation,
    ) -> Result<Pos, Fault> {
        match (starts.first(), starts.len()) {
            (Some(&start), 1) => Ok(start),
            (None, _) => Err(self.no_start()),
            _ => Err(fault(
                several_starts(starts, notation),
                advice!["keep one, or give ", option("start").set(self.text())],
            )),
        }
    }
}

pub(crate) fn several_starts(starts: &BTreeSet<Pos>, notation: &Notation) -> String {
    const LISTED: usize = 6;
    let listed = starts.iter().take(LISTED).map(|&pos| notation.place(pos).to_string());
    let more = if starts.len() > LISTED { "; …" } else { "" };
    format!("the map has {} starts: {}{more}", starts.len(), Vec::from_iter(listed).join("; "))
}

/// Words the error of a question with the level's file, and with the options that mend it.
#[derive(Debug, Clone, Default)]
pub struct Explainer {
    file: String,
    /// Which part of the file the level is.
    pub(crate) part: Option<String>,
    form: Form,
    /// Why its marks gave no start.
    pub(crate) no_start: Option<Fault>,
    /// Its start or a goal, if that is a wall.
    pub(crate) walled_end: Option<Pos>,
    atlas: Atlas,
    /// The file of each map that is joined.
    pub(crate) files: Arc<[String]>,
}

impl Explainer {
    /// For a level that messages call `file`.
    pub fn new(file: &str, layout: &Layout) -> Self {
        Self {
            file: file.to_owned(),
            form: Form::of(layout),
            atlas: layout.atlas(),
            ..Self::default()
        }
    }

    /// The file in which a room lies.
    pub fn file_of(&self, pos: Pos) -> &str {
        self.atlas.map_of(pos).and_then(|nth| self.files.get(nth)).unwrap_or(&self.file)
    }

    /// The error that a question gave.
    pub fn explain(&self, error: minhp::Error) -> Error {
        self.error(match error {
            minhp::Error::NoStart => self.no_start.clone().unwrap_or_else(|| self.form.no_start()),
            minhp::Error::NoGoal => self.form.no_goal(),
            other => Fault { room: self.walled_end.map(Box::new), ..other.into() },
        })
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        let file = fault.room.as_deref().map_or(&*self.file, |&pos| self.file_of(pos));
        let fault = match &self.part {
            Some(part) => fault.within(part),
            None => fault,
        };
        Error::new(file, None, fault)
    }
}
