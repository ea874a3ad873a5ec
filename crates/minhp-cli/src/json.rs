//! The objects of `--json`. Fields may be added, but never removed or changed.

use std::io::{self, Write};

use minhp::{Answer, Reason, Visit};
use serde::Serialize;

use crate::invocation::Case;

#[derive(Serialize)]
pub(crate) struct Solved {
    need: Option<i64>,
    at_least: Option<i64>,
    exact: bool,
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    leans_on_loop: bool,
}

impl Solved {
    /// `None` for a level that could not be read.
    pub(crate) fn new(answer: Option<&Answer>) -> Self {
        let reason = answer.and_then(Answer::reason);
        let key = if let Some(Reason::Key(name)) = reason { Some(name.clone()) } else { None };
        Self {
            need: answer.and_then(Answer::need),
            at_least: answer.and_then(Answer::at_least),
            exact: answer.is_some_and(Answer::is_exact),
            reason: reason.map(Reason::name),
            key,
            leans_on_loop: answer.is_some_and(Answer::leans_on_loop),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Room {
    row: usize,
    col: usize,
    health: i64,
}

impl From<Visit> for Room {
    fn from(visit: Visit) -> Self {
        Self { row: visit.pos.row, col: visit.pos.col, health: visit.health }
    }
}

/// Writes a line with `file`, `case` and then the `fields`.
pub(crate) fn line(out: &mut dyn Write, case: &Case<'_>, fields: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: &'a str,
        case: usize,
        #[serde(flatten)]
        fields: T,
    }
    serde_json::to_writer(&mut *out, &Line { file: case.file, case: case.number, fields })?;
    writeln!(out)
}
