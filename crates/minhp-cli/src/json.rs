//! The objects of `--json`. Fields may be added, but never removed or changed.

use std::io::{self, Write};

use minhp::{Answer, KeyEvent, Reason, Trap, Visit};
use serde::Serialize;

use crate::case::Case;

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

/// A key that is taken, or a door that is opened.
#[derive(Serialize)]
pub(crate) struct Key<'a> {
    step: u64,
    row: usize,
    col: usize,
    key: &'a str,
    event: &'static str,
    count: u32,
    held: u64,
}

impl<'a> From<&'a KeyEvent> for Key<'a> {
    fn from(KeyEvent { step, pos, key, kind, count, held, .. }: &'a KeyEvent) -> Self {
        Self {
            step: *step,
            row: pos.row,
            col: pos.col,
            key,
            event: kind.name(),
            count: *count,
            held: *held,
        }
    }
}

/// A walk that gets stuck.
#[derive(Serialize)]
pub(crate) struct Stuck {
    moves: String,
    row: usize,
    col: usize,
    cause: String,
}

impl From<&Trap> for Stuck {
    fn from(trap: &Trap) -> Self {
        Self {
            moves: trap.route.to_string(),
            row: trap.pos.row,
            col: trap.pos.col,
            cause: trap.to_string(),
        }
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
