//! Arguments, results and errors between Python and Rust.

use std::num::NonZeroUsize;

use minhp::{Answer, LeastCap, Level, Pos, Reason, Stuck, Visit, Walk};
use minhp_formats::{Reader, Remedy, Settings, Source};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pub(crate) type RowCol = (usize, usize);

pub(crate) fn pos_of((row, col): RowCol) -> Pos {
    Pos::new(row, col)
}

pub(crate) fn row_col(pos: Pos) -> RowCol {
    (pos.row, pos.col)
}

/// An option as a keyword argument.
pub(crate) fn keyword(Remedy { option, value, .. }: Remedy) -> String {
    let value = match value.unwrap_or("") {
        "yes" => "True".to_owned(),
        "no" => "False".to_owned(),
        "ROW,COL" => "(row, col)".to_owned(),
        "MAP:ROW,COL" => "(map, row, col)".to_owned(),
        pair if option == "column" => format!("{{\"{}\"}}", pair.replace('=', "\": \"")),
        "DY,DX" => "(dy, dx)".to_owned(),
        word if word.starts_with(char::is_alphabetic) => format!("{word:?}"),
        number => number.to_owned(),
    };
    format!("{}={value}", option.replace('-', "_"))
}

pub(crate) fn game_error(error: minhp::Error) -> PyErr {
    match error {
        minhp::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn file_error(error: minhp_formats::Error) -> PyErr {
    match (error.io_kind(), error.worded(keyword)) {
        (None, message) => PyValueError::new_err(message),
        (Some(std::io::ErrorKind::OutOfMemory), message) => PyMemoryError::new_err(message),
        (Some(kind), message) => std::io::Error::new(kind, message).into(),
    }
}

/// Parses a word that was given for the argument `name`.
pub(crate) fn choice<T>(
    name: &str,
    word: Option<&str>,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> PyResult<Option<T>> {
    word.map(|word| {
        parse(word).map_err(|help| PyValueError::new_err(format!("{name} is {word:?}; {help}")))
    })
    .transpose()
}

/// The keyword arguments.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Given {
    /// Each setting by its keyword, with a value as the command takes it.
    settings: Vec<(String, String)>,
    #[pyo3(default)]
    scale: Option<String>,
    #[pyo3(default)]
    pub(crate) threads: Option<NonZeroUsize>,
    /// The rules that are given as an infinite cap or an empty list, and so end those of a level.
    #[pyo3(default)]
    pub(crate) lifted: Vec<String>,
    /// Arrays, tables and shapes that stand in for files, each with the name that a setting has.
    #[pyo3(default)]
    attached: Vec<(String, Vec<u8>)>,
}

/// The keyword of each setting, with the form of its value, its help, and whether it is for reading.
pub(crate) fn keywords() -> impl Iterator<Item = (String, &'static str, &'static str, bool)> {
    Settings::ALL.iter().map(|setting| {
        (setting.toml_name.replace('-', "_"), setting.form, setting.help, setting.is_for_reading)
    })
}

impl Given {
    pub(crate) fn reader(&self) -> PyResult<Reader> {
        let mut reader = Reader::default();
        for (name, text) in &self.settings {
            let name_in_toml = name.replace('_', "-");
            for setting in Settings::ALL.iter().filter(|setting| setting.toml_name == name_in_toml)
            {
                choice(name, Some(text), |text| setting.set(&mut reader.settings, text))?;
            }
        }
        reader.scale = choice("scale", self.scale.as_deref(), str::parse)?;
        reader.threads = self.threads;
        for (name, bytes) in &self.attached {
            reader.attach(Source::from_bytes(name, bytes.clone()));
        }
        reader.wording = keyword;
        Ok(reader)
    }
}

/// The fields of `minhp.Stuck`.
pub(crate) type StuckFields =
    (Option<bool>, Option<String>, Option<usize>, Option<usize>, Option<String>);

pub(crate) fn stuck_fields(stuck: Stuck) -> StuckFields {
    match stuck {
        Stuck::Possible(trap) => (
            Some(true),
            Some(trap.route.to_string()),
            Some(trap.pos.row),
            Some(trap.pos.col),
            Some(trap.to_string()),
        ),
        other => ((other == Stuck::Never).then_some(false), None, None, None, None),
    }
}

/// The fields of `minhp.Answer`.
pub(crate) type AnswerFields =
    (Option<i64>, Option<i64>, bool, Option<&'static str>, Option<String>, bool, Option<String>);

fn waypoint_of(reason: Option<&Reason>) -> Option<String> {
    reason?.waypoint().map(str::to_owned)
}

pub(crate) fn answer_fields(answer: &Answer) -> AnswerFields {
    let key = answer.reason().and_then(Reason::key).map(str::to_owned);
    (
        answer.need(),
        answer.at_least(),
        answer.is_exact(),
        answer.reason().map(Reason::name),
        key,
        answer.leans_on_loop(),
        waypoint_of(answer.reason()),
    )
}

/// The fields of `minhp.LeastCap`.
pub(crate) type LeastCapFields =
    (Option<i64>, Option<i64>, bool, Option<&'static str>, Option<String>, Option<String>);

pub(crate) fn least_cap_fields(least: &LeastCap) -> LeastCapFields {
    let (reason, moves) =
        (least.reason().map(Reason::name), least.route().map(|it| it.to_string()));
    (least.cap(), least.at_least(), least.is_exact(), reason, moves, waypoint_of(least.reason()))
}

/// The fields of `minhp.Visit`.
type VisitFields = (usize, usize, i64);

/// The outcome, the moves made, the last and the tightest room, the path as a flat
/// array of those with the health on arrival, what happened to keys, the fights, its mileage, and
/// what blocked the walk.
pub(crate) type WalkFields<'py> = (
    &'static str,
    u64,
    VisitFields,
    VisitFields,
    Option<Bound<'py, PyArray1<i64>>>,
    Vec<KeyFields>,
    Vec<FightFields>,
    MileageFields,
    Option<String>,
);

/// The length, the ascent, the fields of each `minhp.Stop`, and each parallel edge after its step.
type MileageFields =
    (Option<f64>, Option<f64>, Vec<(u64, usize, usize, i64, i64)>, Vec<(u64, u32)>);

fn mileage_fields(walk: &Walk) -> MileageFields {
    let stop = |it: Visit| (it.step, it.pos.row, it.pos.col, it.health, it.on_arrival().health);
    let edges = walk.outline().iter().filter_map(|visit| Some((visit.step, visit.edge?)));
    (walk.length(), walk.ascent(), walk.stops().map(stop).collect(), edges.collect())
}

/// The fields of `minhp.Fight`.
type FightFields = (u64, usize, usize, i64);

/// The fields of `minhp.KeyEvent`.
type KeyFields = (u64, usize, usize, String, &'static str, u32, u64);

pub(crate) fn walk_fields<'py>(py: Python<'py>, level: &Level, walk: &Walk) -> WalkFields<'py> {
    let room = |visit: Visit| (visit.pos.row, visit.pos.col, visit.health);
    let path = walk.path().map(|path| {
        let rows = path.iter().flat_map(|visit| {
            [visit.pos.row as i64, visit.pos.col as i64, visit.health, visit.on_arrival().health]
        });
        rows.collect::<Vec<_>>().into_pyarray(py)
    });
    let keys = walk.keys().iter().map(|event| {
        (
            event.step,
            event.pos.row,
            event.pos.col,
            event.key.clone(),
            event.kind.name(),
            event.count,
            event.held,
        )
    });
    let obstacle = walk.obstacle().map(|(step, obstacle)| {
        format!(
            "{} {obstacle}",
            step.map_or("the start".to_owned(), |step| level.notation().step(step))
        )
    });
    (
        walk.outcome().name(),
        walk.last().step,
        room(walk.last()),
        room(walk.lowest()),
        path,
        keys.collect(),
        walk.fights().iter().map(|it| (it.step, it.pos.row, it.pos.col, it.damage)).collect(),
        mileage_fields(walk),
        obstacle,
    )
}
