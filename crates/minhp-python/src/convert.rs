//! Arguments, results and errors between Python and Rust.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use minhp::{Answer, Options, Pos, Reason, Rules, Walk};
use minhp_formats::{Scale, Settings, parse_moves, parse_once};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A message of the command, with its flags named as Python's arguments.
pub(crate) fn reword(message: impl Display) -> String {
    let flags = [
        ("--scale 100", "scale=100"),
        ("--scale 0.001", "scale=0.001"),
        ("--start ROW,COL", "start=(row, col)"),
        ("--goal ROW,COL", "goal=(row, col)"),
        ("--header yes", "header=True"),
        ("--header no", "header=False"),
        ("--row-labels yes", "row_labels=True"),
        ("--row-labels no", "row_labels=False"),
        ("--format judge", "format=\"judge\""),
        ("--format delimited", "format=\"delimited\""),
        ("--header", "header="),
        ("--row-labels", "row_labels="),
        ("--max-cells", "max_cells="),
        ("--sheet", "sheet="),
        ("--rules", "rules="),
    ];
    flags
        .iter()
        .fold(message.to_string(), |message, (flag, argument)| message.replace(flag, argument))
}

pub(crate) fn value_error(message: impl Display) -> PyErr {
    PyValueError::new_err(reword(message))
}

pub(crate) fn file_error(error: minhp_formats::Error) -> PyErr {
    error.io_kind().map_or_else(
        || value_error(&error),
        |kind| std::io::Error::new(kind, error.to_string()).into(),
    )
}

/// Parses a word that was given for the argument `name`.
pub(crate) fn choice<T>(
    name: &str,
    word: Option<&str>,
    parse: impl Fn(&str) -> Result<T, String>,
) -> PyResult<Option<T>> {
    word.map(|word| parse(word).map_err(|help| value_error(format!("{name} is {word:?}; {help}"))))
        .transpose()
}

/// The keyword arguments, each of the right type or `None`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Given {
    moves: Option<String>,
    start: Option<(usize, usize)>,
    goal: Option<Vec<(usize, usize)>>,
    floor: Option<i64>,
    cap: Option<i64>,
    step_cost: Option<i64>,
    diagonal_cost: Option<i64>,
    once: Option<String>,
    time_limit: Option<f64>,
    scale: Option<String>,
    pub(crate) threads: Option<NonZeroUsize>,
}

impl Given {
    pub(crate) fn settings(&self) -> PyResult<Settings> {
        let pos = |&(row, col): &(usize, usize)| Pos::new(row, col);
        let mut settings = Settings::default();
        settings.moves = choice("moves", self.moves.as_deref(), parse_moves)?;
        settings.once = choice("once", self.once.as_deref(), parse_once)?;
        settings.start = self.start.as_ref().map(pos);
        settings.goals = self.goal.iter().flatten().map(pos).collect();
        (settings.floor, settings.cap) = (self.floor, self.cap);
        (settings.step_cost, settings.diagonal_cost) = (self.step_cost, self.diagonal_cost);
        settings.time_limit = self
            .time_limit
            .map(|limit| Duration::try_from_secs_f64(limit).unwrap_or(Duration::MAX));
        Ok(settings)
    }

    pub(crate) fn rules_over(&self, rules: Rules) -> PyResult<Rules> {
        Ok(self.settings()?.rules_over(rules))
    }

    pub(crate) fn scale(&self) -> PyResult<Option<Scale>> {
        choice("scale", self.scale.as_deref(), str::parse)
    }
}

/// Runs a search without the GIL, and lets Ctrl-C end it.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    mut options: Options,
    work: impl FnOnce(&Options) -> Result<T, minhp::Error> + Send,
) -> PyResult<T> {
    let interrupt = Arc::new(OnceLock::new());
    let raised = Arc::clone(&interrupt);
    options.watch(move |_| {
        let _ = Python::attach(|py| py.check_signals()).map_err(|error| raised.set(error));
        if raised.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let result = py.detach(|| work(&options));
    interrupt
        .get()
        .map_or_else(|| result.map_err(value_error), |error: &PyErr| Err(error.clone_ref(py)))
}

/// The fields of `minhp.Answer`.
pub(crate) type AnswerFields =
    (Option<i64>, Option<i64>, bool, Option<&'static str>, Option<String>, bool);

pub(crate) fn answer_fields(answer: &Answer) -> AnswerFields {
    let key = if let Some(Reason::Key(name)) = answer.reason() { Some(name.clone()) } else { None };
    (
        answer.need(),
        answer.at_least(),
        answer.is_exact(),
        answer.reason().map(Reason::name),
        key,
        answer.leans_on_loop(),
    )
}

/// A row, a column and a health.
type Room = (usize, usize, i64);

/// The outcome, the moves made, the last and the tightest room, and the path as
/// a flat array of such triples.
pub(crate) type WalkFields<'py> =
    (&'static str, u64, Room, Room, Option<Bound<'py, PyArray1<i64>>>);

pub(crate) fn walk_fields<'py>(py: Python<'py>, walk: &Walk) -> WalkFields<'py> {
    let room = |visit: minhp::Visit| (visit.pos.row, visit.pos.col, visit.health);
    let path = walk.path().map(|path| {
        let triples = path
            .iter()
            .flat_map(|visit| [visit.pos.row as i64, visit.pos.col as i64, visit.health]);
        triples.collect::<Vec<_>>().into_pyarray(py)
    });
    (walk.outcome().name(), walk.last().step, room(walk.last()), room(walk.lowest()), path)
}
