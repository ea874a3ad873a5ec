//! The objects of `--json`. Fields may be added, but never removed or changed.

use std::io::{self, Write};

use minhp::{Answer, KeyEvent, Pos, Reason, Trap};
use serde::Serialize;

use crate::case::Case;

/// Whole, or a decimal if the level has a resolution.
pub(crate) type Number = serde_json::Value;

/// A total or a length, without a fraction if it is whole.
pub(crate) fn measured(amount: f64) -> Number {
    let is_whole = amount.fract() == 0.0 && amount < 2_f64.powi(53);
    if is_whole { (amount as u64).into() } else { amount.into() }
}

#[derive(Serialize)]
pub(crate) struct Solved {
    need: Option<Number>,
    at_least: Option<Number>,
    exact: bool,
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoint: Option<String>,
    leans_on_loop: bool,
}

impl Solved {
    /// `None` for a level that could not be read.
    pub(crate) fn new(case: &Case, answer: Option<&Answer>) -> Self {
        let reason = answer.and_then(Answer::reason);
        Self {
            need: answer.and_then(Answer::need).map(|need| case.number(need)),
            at_least: answer.and_then(Answer::at_least).map(|least| case.number(least)),
            exact: answer.is_some_and(Answer::is_exact),
            reason: reason.map(Reason::name),
            key: reason.and_then(Reason::key).map(str::to_owned),
            waypoint: reason.and_then(Reason::waypoint).map(str::to_owned),
            leans_on_loop: answer.is_some_and(Answer::leans_on_loop),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Place<'a> {
    Node {
        node: &'a str,
    },
    Room {
        #[serde(skip_serializing_if = "Option::is_none")]
        map: Option<&'a str>,
        row: usize,
        col: usize,
    },
}

impl<'a> Place<'a> {
    pub(crate) fn new(case: &'a Case, pos: Pos) -> Self {
        match case.notation.place(pos) {
            minhp::Place::Node(node) => Self::Node { node },
            minhp::Place::InMap(map, Pos { row, col }) => Self::Room { map: Some(map), row, col },
            _ => Self::Room { map: None, row: pos.row, col: pos.col },
        }
    }
}

#[derive(Serialize)]
pub(crate) struct Visit<'a> {
    #[serde(flatten)]
    place: Place<'a>,
    health: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_refill: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edge: Option<u32>,
}

impl<'a> Visit<'a> {
    pub(crate) fn new(case: &'a Case, visit: minhp::Visit) -> Self {
        Self {
            place: Place::new(case, visit.pos),
            health: case.number(visit.health),
            before_refill: visit.before_refill.map(|health| case.number(health)),
            edge: visit.edge,
        }
    }
}

/// A key that is taken, or a door that is opened.
#[derive(Serialize)]
pub(crate) struct Key<'a> {
    step: u64,
    #[serde(flatten)]
    place: Place<'a>,
    key: &'a str,
    event: &'static str,
    count: u32,
    held: u64,
}

impl<'a> Key<'a> {
    pub(crate) fn new(case: &'a Case, event: &'a KeyEvent) -> Self {
        let KeyEvent { step, pos, ref key, kind, count, held, .. } = *event;
        Self { step, place: Place::new(case, pos), key, event: kind.name(), count, held }
    }
}

/// A damage that depends on gear, as it was taken.
#[derive(Serialize)]
pub(crate) struct Fight<'a> {
    step: u64,
    #[serde(flatten)]
    place: Place<'a>,
    damage: Number,
}

impl<'a> Fight<'a> {
    pub(crate) fn new(case: &'a Case, fight: &minhp::Fight) -> Self {
        Self {
            step: fight.step,
            place: Place::new(case, fight.pos),
            damage: case.number(fight.damage),
        }
    }
}

/// A blocker, or what cannot be reached.
#[derive(Serialize)]
pub(crate) struct Thing<'a> {
    what: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
}

impl<'a> Thing<'a> {
    pub(crate) fn new(case: &'a Case, what: &'static str, pos: Pos) -> Self {
        Self { what, place: Place::new(case, pos) }
    }
}

/// A walk that gets stuck.
#[derive(Serialize)]
pub(crate) struct Stuck<'a> {
    moves: String,
    #[serde(flatten)]
    place: Place<'a>,
    cause: String,
}

impl<'a> Stuck<'a> {
    pub(crate) fn new(case: &'a Case, trap: &Trap) -> Self {
        let moves = case.notation.route(&trap.route).to_string();
        Self { moves, place: Place::new(case, trap.pos), cause: trap.to_string() }
    }
}

/// Writes a line with `file`, `case`, its `name` if it has one, and then the `fields`.
pub(crate) fn line(out: &mut dyn Write, case: &Case, fields: impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: &'a str,
        case: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<&'a str>,
        #[serde(flatten)]
        fields: T,
    }
    let line = Line { file: &case.file, case: case.ordinal, name: case.name.as_deref(), fields };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
