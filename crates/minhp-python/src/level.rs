//! A level, and what can be asked of it.

use std::ffi::CString;
use std::path::PathBuf;
use std::sync::Arc;

use minhp::{Answer, Error, Layout, Options, Pos, Route, Step, Table, Trip, Walk, Wishes};
use minhp_draw::Scene;
use minhp_formats::{Amount, Explainer, NamedTable, Position, Solution, TableFormat, Track};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::{PyMemoryError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::build::{Array, Built, Files, Network};
use crate::convert::{
    AnswerFields, Given, LeastCapFields, RowCol, StuckFields, WalkFields, answer_fields, choice,
    file_error, game_error, least_cap_fields, pos_of, row_col, stuck_fields, walk_fields,
};
use crate::picture::Picture;
use crate::signals::{interruptible, interruptible_reading};
use crate::stored::Stored;

/// What messages call a level that is built already.
const NAME: &str = "level";

#[pyclass(frozen, module = "minhp._native")]
pub(crate) struct Level {
    level: Arc<minhp::Level>,
    position: Option<Position>,
    explainer: Explainer,
    options: Options,
    warnings: Vec<String>,
    notes: Vec<String>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Pickled {
    bytes: Vec<u8>,
}

/// The health, what to minimize, and the cost of a stop.
type GivenWishes = (Option<String>, Option<String>, Option<f64>);

/// The moves of a route, what happens on it, and its track as JSON or why it has none.
type RouteFields<'py> = Option<(String, WalkFields<'py>, (Option<String>, String))>;

type Healths<'py> = Bound<'py, PyArray1<i64>>;

/// Warns at the user's line.
fn warn_of(py: Python<'_>, doubt: Option<String>) -> PyResult<()> {
    let Some(doubt) = doubt else { return Ok(()) };
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(doubt)?, 2)
}

impl Level {
    fn new(built: Built, given: &Given) -> Self {
        let Built { level, position, explainer, time_limit, warnings, notes } = built;
        let mut options = Options::default();
        options.threads = given.threads;
        options.time_limit = time_limit.unwrap_or(options.time_limit);
        Self { level: level.into(), position, explainer, options, warnings, notes }
    }

    fn health(&self, text: &str) -> PyResult<i64> {
        let amount: Amount = text
            .parse()
            .map_err(|help| PyValueError::new_err(format!("health is {text}; {help}")))?;
        amount.as_health("health", self.level.notation().resolution).map_err(file_error)
    }

    fn wishes(&self, (health, minimize, stop_cost): GivenWishes) -> PyResult<Wishes> {
        let mut wishes = Wishes::default();
        wishes.health = health.map(|text| self.health(&text)).transpose()?;
        wishes.minimize = choice("minimize", minimize.as_deref(), str::parse)?;
        wishes.stop_cost = stop_cost.unwrap_or(0.0);
        Ok(wishes)
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&minhp::Level, &Options) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let answer = interruptible(py, self.options.clone(), |it| question(&self.level, it))?;
        answer.map_err(|error| match error {
            Error::NoStart | Error::NoGoal => file_error(self.explainer.explain(error)),
            _ => game_error(error),
        })
    }

    /// Asks for the need, and warns at the user's line if rounding makes it much worse.
    fn answer(
        &self,
        py: Python<'_>,
        question: fn(&minhp::Level, &Options) -> Result<Answer, Error>,
    ) -> PyResult<Answer> {
        let (answer, doubt) = self.ask(py, |level, options| {
            let answer = question(level, options)?;
            let doubt = minhp::doubt_of_rounding(level, &answer, options)?;
            Ok((answer, doubt))
        })?;
        warn_of(py, doubt)?;
        Ok(answer)
    }

    fn route_fields<'py>(
        &self,
        py: Python<'py>,
        route: &Route,
        walk: &Walk,
        answer: &Answer,
        trip: Option<&Trip>,
    ) -> RouteFields<'py> {
        let track = match self.position {
            Some(_) => {
                let solution = Solution::of_walk(&self.level, answer, trip, walk);
                Track::of("route", &self.level, self.position.as_ref(), &solution)
            }
            None => Ok(None),
        };
        let track = match track {
            Ok(Some(track)) => {
                (serde_json::to_string(&track).ok(), track.doubt().unwrap_or_default().to_owned())
            }
            Ok(None) => (None, "its level does not say where it lies".to_owned()),
            Err(error) => (None, error.cause()),
        };
        Some((route.to_string(), walk_fields(py, &self.level, walk), track))
    }

    fn array_of<'py>(&self, py: Python<'py>, table: minhp::Table) -> PyResult<Healths<'py>> {
        // A table in tiles is copied.
        self.empty_array()?;
        Ok(table.into_needs().into_pyarray(py))
    }

    /// Room for an array of the level's shape. Around joined maps that may be far more than the level.
    fn empty_array(&self) -> PyResult<Vec<i64>> {
        let ((rows, cols), mut array) = (self.shape(), Vec::new());
        array.try_reserve_exact(rows.saturating_mul(cols)).map_err(|_| {
            PyMemoryError::new_err(format!("there is no memory for an array of {rows} by {cols}"))
        })?;
        Ok(array)
    }
}

#[pymethods]
impl Level {
    #[staticmethod]
    fn from_array(array: Array<'_>, given: Given) -> PyResult<Self> {
        Ok(Self::new(array.build(&given.reader()?)?, &given))
    }

    #[staticmethod]
    fn from_graph(network: Network<'_>, given: Given) -> PyResult<Self> {
        Ok(Self::new(network.build(given.reader()?)?, &given))
    }

    #[staticmethod]
    fn load(py: Python<'_>, files: Files, given: Given) -> PyResult<Self> {
        let built = interruptible_reading(py, given.reader()?, move |reader| files.build(reader))?;
        Ok(Self::new(built, &given))
    }

    #[staticmethod]
    fn from_bytes(pickled: Pickled, given: Given) -> PyResult<Self> {
        let damaged = |error| {
            PyValueError::new_err(format!("this pickle holds no level that minhp knows: {error}"))
        };
        let stored: Stored = serde_json::from_slice(&pickled.bytes).map_err(damaged)?;
        let (time_limit, position) = (Some(stored.time_limit), stored.position.clone());
        let level = stored.into_level().map_err(game_error)?;
        let explainer = Explainer::new(NAME, level.layout());
        let built = Built {
            level,
            position,
            explainer,
            time_limit,
            warnings: Vec::new(),
            notes: Vec::new(),
        };
        Ok(Self::new(built, &given))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        serde_json::to_vec(&Stored::of(&self.level, self.position.clone(), self.options.time_limit))
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn with_rules(&self, py: Python<'_>, given: Given) -> PyResult<Self> {
        let reader = given.reader()?;
        let mut found =
            reader.rules_on(NAME, &self.level, self.position.as_ref()).map_err(file_error)?;
        let (settings, mut rules, notation) =
            (reader.settings, found.cases.remove(0), self.level.notation());
        let unit = settings.unit_to_show().or(notation.unit.clone());
        for name in &given.lifted {
            match name.as_str() {
                "cap" => rules.cap = None,
                "refill" => rules.refills.clear(),
                "via" => rules.via.clear(),
                _ => {}
            }
        }
        let mut level = Arc::clone(&self.level);
        if rules != *level.rules() || unit != notation.unit {
            let mut copy = py.detach(|| level.try_clone()).map_err(game_error)?;
            copy.set_rules(rules).map_err(game_error)?;
            copy.set_units(unit, notation.length_unit.clone());
            level = copy.into();
        }
        let mut options = self.options.clone();
        options.threads = given.threads.or(options.threads);
        options.time_limit = settings.time_limit.unwrap_or(options.time_limit);
        let warnings = [found.warnings, settings.idle_on(&level)].concat();
        let (position, explainer) = (self.position.clone(), self.explainer.clone());
        Ok(Self { level, position, explainer, options, warnings, notes: found.notes })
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
        match self.level.layout() {
            Layout::Graph(atlas) => Some(atlas.nodes().to_vec()),
            _ => None,
        }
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

    /// The start and the goals. Maps and graphs have none unless they are given.
    fn ends(&self) -> (Option<RowCol>, Vec<RowCol>) {
        let start = self.level.has_start().then_some(self.level.start());
        (start.map(row_col), self.level.goals().iter().copied().map(row_col).collect())
    }

    fn find(&self, text: &str) -> PyResult<RowCol> {
        self.level.find(text).map(row_col).map_err(game_error)
    }

    /// The moves of a path. Where no ordinary move leads to the next room, a link is meant.
    fn moves_along(&self, py: Python<'_>, path: Vec<RowCol>) -> PyResult<String> {
        self.ask(py, |level, _| level.check_complete())?;
        let (level, path) = (&self.level, Vec::from_iter(path.into_iter().map(pos_of)));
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
        let route: Route = path.windows(2).map(step).collect();
        Ok(level.notation().route(&route).to_string())
    }

    /// What each room does on first entry, with the least `int64` for a wall.
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Healths<'py>> {
        let ((rows, cols), mut values) = (self.shape(), self.empty_array()?);
        py.detach(|| {
            values.resize(rows * cols, i64::MIN);
            for pos in self.level.grid().rooms() {
                if let Some(room) = self.level.room(pos) {
                    values[pos.row * cols + pos.col] =
                        i64::from(room.value) + room.once - room.starting_damage.unwrap_or(0);
                }
            }
        });
        Ok(values.into_pyarray(py))
    }

    fn solve(&self, py: Python<'_>) -> PyResult<AnswerFields> {
        Ok(answer_fields(&self.answer(py, minhp::solve)?))
    }

    fn route<'py>(&self, py: Python<'py>) -> PyResult<(AnswerFields, RouteFields<'py>)> {
        let answer = self.answer(py, minhp::route)?;
        let (Some(need), Some(route)) = (answer.need(), answer.route()) else {
            return Ok((answer_fields(&answer), None));
        };
        let walk = self.ask(py, |level, options| minhp::replay(level, need, route, options))?;
        Ok((answer_fields(&answer), self.route_fields(py, route, &walk, &answer, None)))
    }

    /// Also the total, and the least that it can be.
    fn trip<'py>(
        &self,
        py: Python<'py>,
        wishes: GivenWishes,
    ) -> PyResult<(AnswerFields, RouteFields<'py>, Option<f64>, Option<f64>)> {
        let wishes = self.wishes(wishes)?;
        let (doubt, trip) = self.ask(py, |level, options| {
            let trip = minhp::trip(level, &wishes, options)?;
            Ok((minhp::doubt_of_rounding(level, trip.answer(), options)?, trip))
        })?;
        warn_of(py, doubt)?;
        warn_of(py, wishes.idle_on(&self.level))?;
        let found = trip.route().zip(trip.walk());
        let found = found.and_then(|(route, walk)| {
            self.route_fields(py, route, walk, trip.answer(), Some(&trip))
        });
        Ok((answer_fields(trip.answer()), found, trip.total(), trip.total_at_least()))
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Healths<'py>> {
        self.empty_array()?;
        let table = self.ask(py, |level, options| {
            let mut options = options.clone();
            options.first_moves = false;
            minhp::table(level, &options)
        })?;
        self.array_of(py, table)
    }

    fn reach<'py>(&self, py: Python<'py>, health: &str, and_back: bool) -> PyResult<Healths<'py>> {
        self.empty_array()?;
        let health = self.health(health)?;
        let question = if and_back { minhp::reach_and_back } else { minhp::reach };
        let reach = self.ask(py, |level, options| question(level, health, options))?;
        let stopped = "the search was stopped: these healths can be had, but more may be; \
                       a higher `time_limit` may settle that";
        warn_of(py, (!reach.is_exact()).then(|| stopped.to_owned()))?;
        self.array_of(py, reach.into_table())
    }

    /// `cells` are in multiples of the resolution, with -1 for none.
    fn save_table(
        &self,
        py: Python<'_>,
        path: PathBuf,
        cells: PyReadonlyArray1<'_, i64>,
        is_range: bool,
    ) -> PyResult<()> {
        let refuse = |why: &str| PyValueError::new_err(format!("{}: {why}", path.display()));
        let (format, table) = (
            TableFormat::of_path(&path).map_err(refuse)?,
            Table::from_needs(&self.level, cells.as_slice()?.to_vec()),
        );
        let table = table.ok_or_else(|| {
            refuse("the maps of this level make no one table; save each with NumPy")
        })?;
        let mut table = NamedTable::new(table, self.level.notation().clone());
        (table.is_range, table.position) = (is_range, self.position.clone());
        py.detach(|| table.save(&path, format)).map_err(file_error)
    }

    fn least_cap(&self, py: Python<'_>) -> PyResult<LeastCapFields> {
        let (least, doubt) = self.ask(py, |level, options| {
            let least = minhp::least_cap(level, options)?;
            let doubt = least.doubt_of_rounding(level, options)?;
            Ok((least, doubt))
        })?;
        warn_of(py, doubt)?;
        Ok(least_cap_fields(&least))
    }

    /// The walk, and how many moves the route has.
    fn replay<'py>(
        &self,
        py: Python<'py>,
        health: &str,
        route: &str,
    ) -> PyResult<(WalkFields<'py>, u64)> {
        let health = self.health(health)?;
        let route = self.level.notation().parse_route(route).map_err(game_error)?;
        let walk = self.ask(py, |level, options| minhp::replay(level, health, &route, options))?;
        Ok((walk_fields(py, &self.level, &walk), route.len()))
    }

    fn tradeoff(&self, py: Python<'_>) -> PyResult<Vec<(i64, i64, String)>> {
        let points = self.ask(py, minhp::tradeoff)?.into_iter();
        Ok(points.map(|point| (point.health, point.end_health, point.route.to_string())).collect())
    }

    fn stuck(&self, py: Python<'_>) -> PyResult<StuckFields> {
        Ok(stuck_fields(self.ask(py, minhp::stuck)?))
    }

    fn picture(
        &self,
        py: Python<'_>,
        title: &str,
        color_by: Option<&str>,
        stuck: bool,
        and_back: bool,
        wishes: GivenWishes,
    ) -> PyResult<Picture> {
        let is_a_trip = wishes.1.is_some() || wishes.2.is_some();
        let (color_by, wishes) = (choice("color_by", color_by, str::parse)?, self.wishes(wishes)?);
        let scene = self.ask(py, |level, options| match wishes.health {
            _ if is_a_trip => {
                Scene::with_trip(title, level.try_clone()?, options, &wishes, and_back, color_by)
            }
            Some(health) => Scene::with_range(title, level.try_clone()?, options, health, and_back),
            None if stuck => Scene::with_trap(title, level.try_clone()?, options, color_by),
            None if Scene::lacks_a_start(level) => {
                Scene::of_needs(title, level.try_clone()?, options)
            }
            None => Scene::new(title, level.try_clone()?, options, color_by),
        });
        scene.map(Picture)
    }
}
