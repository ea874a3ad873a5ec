//! A level, and what can be asked of it.

use std::sync::Arc;

use minhp::{Options, Pos, Route, Step};
use minhp_draw::Scene;
use minhp_formats::{Amount, Settings};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::build::{Array, Built, Files, Network, Room};
use crate::convert::{
    AnswerFields, Given, StuckFields, WalkFields, answer_fields, choice, file_error, game_error,
    interruptible, stuck_fields, walk_fields,
};
use crate::picture::Picture;
use crate::stored::Stored;

#[pyclass(frozen, module = "minhp._native")]
pub(crate) struct Level {
    level: Arc<minhp::Level>,
    options: Options,
    warnings: Vec<String>,
    notes: Vec<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Pickled {
    bytes: Vec<u8>,
}

type Healths<'py> = Bound<'py, PyArray1<i64>>;

impl Level {
    fn new(Built { level, settings, warnings, notes }: Built, given: &Given) -> Self {
        let mut options = Options::default();
        (options.threads, options.time_limit) =
            (given.threads, settings.time_limit.unwrap_or(options.time_limit));
        Self { level: level.into(), options, warnings, notes }
    }

    fn health(&self, text: &str) -> PyResult<i64> {
        let amount: Amount = text
            .parse()
            .map_err(|help| PyValueError::new_err(format!("health is {text}; {help}")))?;
        amount.as_health("health", self.level.notation().resolution).map_err(file_error)
    }

    fn text(&self, route: &Route) -> String {
        self.level.notation().route(route).to_string()
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&minhp::Level, &Options) -> Result<T, minhp::Error> + Send,
    ) -> PyResult<T> {
        interruptible(py, self.options.clone(), |options| work(&self.level, options))
    }
}

#[pymethods]
impl Level {
    #[staticmethod]
    fn from_array(array: Array<'_>, given: Given) -> PyResult<Self> {
        Ok(Self::new(array.build(given.reader()?)?, &given))
    }

    #[staticmethod]
    fn from_graph(network: Network<'_>, given: Given) -> PyResult<Self> {
        Ok(Self::new(network.build(given.draft_reader()?)?, &given))
    }

    #[staticmethod]
    fn load(py: Python<'_>, files: Files, given: Given) -> PyResult<Self> {
        let reader = given.draft_reader()?;
        Ok(Self::new(py.detach(|| files.build(reader))?, &given))
    }

    #[staticmethod]
    fn from_bytes(pickled: Pickled, given: Given) -> PyResult<Self> {
        let damaged = |error| {
            PyValueError::new_err(format!("this pickle holds no level that minhp knows: {error}"))
        };
        let (stored, mut settings): (Stored, _) =
            (serde_json::from_slice(&pickled.bytes).map_err(damaged)?, Settings::default());
        settings.time_limit = Some(stored.time_limit);
        Ok(Self::new(Built::plain(stored.into_level().map_err(game_error)?, settings), &given))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        serde_json::to_vec(&Stored::of(&self.level, self.options.time_limit))
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn with_rules(&self, py: Python<'_>, given: Given) -> PyResult<Self> {
        let (reader, mut options) = (given.reader()?, self.options.clone());
        let mut rules = reader.rules_for("level", &self.level).map_err(file_error)?;
        rules.cap = rules.cap.filter(|_| !given.lifts_cap || !reader.needs_cap);
        let level = match rules == *self.level.rules() && !self.level.is_a_draft() {
            true => Arc::clone(&self.level),
            false => {
                py.detach(|| self.level.try_clone()?.with_rules(rules)).map_err(game_error)?.into()
            }
        };
        options.threads = given.threads.or(options.threads);
        options.time_limit = reader.settings.time_limit.unwrap_or(options.time_limit);
        Ok(Self { level, options, warnings: Vec::new(), notes: Vec::new() })
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn shape(&self) -> (usize, usize) {
        (self.level.grid().rows(), self.level.grid().cols())
    }

    fn nodes(&self) -> Option<Vec<String>> {
        let atlas = &self.level.notation().atlas;
        atlas.is_graph().then(|| atlas.nodes().to_vec())
    }

    /// Each with its name, its first row, and its size.
    fn maps(&self) -> Vec<(String, usize, usize, usize)> {
        let maps = self.level.notation().atlas.maps().iter();
        maps.map(|map| (map.name.clone(), map.in_level(Pos::default()).row, map.rows, map.cols))
            .collect()
    }

    /// The resolution, as a fraction.
    fn unit(&self) -> Option<(f64, f64)> {
        let (numerator, decimals) = self.level.notation().resolution?.as_fraction();
        Some((numerator as f64, 10_u64.pow(decimals) as f64))
    }

    /// The start and the goals. A graph has none unless they are given.
    fn ends(&self) -> (Option<Room>, Vec<Room>) {
        let (level, is_graph) = (&self.level, self.level.notation().atlas.is_graph());
        let (start, goals) = if is_graph {
            (level.rules().start, &level.rules().goals[..])
        } else {
            (Some(level.start()), level.goals())
        };
        (start.map(|pos| (pos.row, pos.col)), goals.iter().map(|pos| (pos.row, pos.col)).collect())
    }

    fn find(&self, text: &str) -> PyResult<Room> {
        self.level
            .notation()
            .atlas
            .find(text)
            .map(|pos| (pos.row, pos.col))
            .map_err(PyValueError::new_err)
    }

    /// The moves of a path. Where no ordinary move leads to the next room, a link is meant.
    fn moves_along(&self, path: Vec<Room>) -> PyResult<String> {
        let (level, path) =
            (&self.level, Vec::from_iter(path.into_iter().map(|(row, col)| Pos::new(row, col))));
        if path.first() != Some(&level.start()) {
            let start = level.notation().place(level.start());
            return Err(PyValueError::new_err(format!(
                "the path does not begin at the start, {start}; give start= too"
            )));
        }
        let step = |pair: &[Pos]| {
            let mut moves = level.moves().iter().map(|&step| Step::Move(step));
            moves
                .find(|&step| level.destination(pair[0], step) == Some(pair[1]))
                .unwrap_or(Step::Link(pair[1]))
        };
        Ok(self.text(&path.windows(2).map(step).collect()))
    }

    /// What each room does on first entry, with the least `int64` for a wall.
    fn values<'py>(&self, py: Python<'py>) -> Healths<'py> {
        let (rows, cols) = self.shape();
        let room = |room| self.level.room(Pos::new(room / cols, room % cols));
        let value = |index| room(index).map_or(i64::MIN, |room| i64::from(room.value) + room.once);
        py.detach(|| (0..rows * cols).map(value).collect::<Vec<_>>()).into_pyarray(py)
    }

    fn solve(&self, py: Python<'_>) -> PyResult<AnswerFields> {
        self.ask(py, minhp::Level::solve).map(|answer| answer_fields(&answer))
    }

    fn route<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(AnswerFields, Option<(String, WalkFields<'py>)>)> {
        let (answer, walk) = self.ask(py, |level, options| {
            let answer = level.route(options)?;
            let walk = answer
                .need()
                .zip(answer.route())
                .map(|(need, route)| Ok((self.text(route), level.replay(need, route)?)));
            Ok((answer, walk.transpose()?))
        })?;
        Ok((
            answer_fields(&answer),
            walk.map(|(moves, walk)| (moves, walk_fields(py, &self.level, &walk))),
        ))
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Healths<'py>> {
        Ok(self.ask(py, minhp::Level::table_with)?.into_needs().into_pyarray(py))
    }

    fn reach<'py>(&self, py: Python<'py>, health: &str, and_back: bool) -> PyResult<Healths<'py>> {
        let (health, range) = (
            self.health(health)?,
            if and_back { minhp::Level::range_and_back } else { minhp::Level::range },
        );
        Ok(self
            .ask(py, |level, options| range(level, health, options))?
            .into_needs()
            .into_pyarray(py))
    }

    fn least_cap(&self, py: Python<'_>) -> PyResult<(AnswerFields, Option<String>)> {
        let answer = self.ask(py, minhp::Level::least_cap)?;
        Ok((answer_fields(&answer), answer.route().map(|route| self.text(route))))
    }

    fn replay<'py>(&self, py: Python<'py>, health: &str, route: &str) -> PyResult<WalkFields<'py>> {
        let health = self.health(health)?;
        let walk =
            self.ask(py, |level, _| level.replay(health, &level.notation().parse_route(route)?))?;
        Ok(walk_fields(py, &self.level, &walk))
    }

    fn tradeoff(&self, py: Python<'_>) -> PyResult<Vec<(i64, i64, String)>> {
        let points = self.ask(py, |level, _| level.tradeoff())?.into_iter();
        Ok(points.map(|point| (point.health, point.end_health, point.route.to_string())).collect())
    }

    fn stuck(&self, py: Python<'_>) -> PyResult<StuckFields> {
        self.ask(py, minhp::Level::stuck).map(|stuck| stuck_fields(&self.level, stuck))
    }

    fn picture(
        &self,
        py: Python<'_>,
        title: &str,
        color_by: Option<&str>,
        stuck: bool,
        reach: Option<(String, bool)>,
    ) -> PyResult<Picture> {
        let color_by = choice("color_by", color_by, str::parse)?;
        let reach = reach
            .map(|(health, and_back)| self.health(&health).map(|health| (health, and_back)))
            .transpose()?;
        let scene = self.ask(py, |level, options| match reach {
            Some((health, and_back)) => {
                Scene::with_range(title, level.try_clone()?, options, health, and_back)
            }
            None if stuck => Scene::with_trap(title, level.try_clone()?, options, color_by),
            None => Scene::new(title, level.try_clone()?, options, color_by),
        });
        scene.map(Picture)
    }
}
