//! A level, and what can be asked of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use minhp::{Options, Pos, Rules};
use minhp_draw::Scene;
use minhp_formats::{Reader, grid_from_array};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::convert::{
    AnswerFields, Given, StuckFields, WalkFields, answer_fields, choice, file_error, game_error,
    interruptible, keyword, stuck_fields, walk_fields,
};
use crate::picture::Picture;

#[pyclass(frozen, module = "minhp._native")]
pub(crate) struct Level {
    level: Arc<minhp::Level>,
    options: Options,
}

/// How `minhp.load` reads a file.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    rules: Option<PathBuf>,
    format: String,
    header: Option<bool>,
    row_labels: Option<bool>,
    sheet: Option<String>,
    max_cells: Option<usize>,
}

impl Level {
    fn new(
        level: Arc<minhp::Level>,
        given: &Given,
        time_limit: Option<Duration>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.threads = given.threads;
        options.time_limit =
            given.settings()?.time_limit.or(time_limit).unwrap_or(options.time_limit);
        Ok(Self { level, options })
    }
}

type Room = (usize, usize);

/// A mask as bytes, of which any but 0 is true. A `bool` may hold only 0 and 1, and
/// NumPy does not see to that.
type Mask<'py> = Option<PyReadonlyArray1<'py, u8>>;

fn marked(mask: &[u8], cols: usize) -> impl Iterator<Item = Pos> {
    (0..mask.len())
        .filter(|&room| mask[room] != 0)
        .map(move |room| Pos::new(room / cols, room % cols))
}

/// What an array's level has besides its values.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Layout<'py> {
    walls: Mask<'py>,
    once: Mask<'py>,
    forced: Mask<'py>,
    links: Vec<(Room, Room, i32)>,
    exits: Vec<(Room, String)>,
    any_start: bool,
}

fn add_passages(
    level: &mut minhp::Level,
    links: &[(Room, Room, i32)],
    exits: &[(Room, String)],
) -> Result<(), minhp::Error> {
    let pos = |&(row, col): &Room| Pos::new(row, col);
    links.iter().try_for_each(|(from, to, cost)| level.add_link(pos(from), pos(to), *cost))?;
    exits
        .iter()
        .try_for_each(|(room, text)| level.limit_exits(pos(room), &minhp::Move::parse_exits(text)?))
}

#[pymethods]
impl Level {
    /// `cells` are the bytes of an array in C order, and the masks are as long as it is.
    #[staticmethod]
    fn from_array(
        cells: PyReadonlyArray1<'_, u8>,
        descr: &str,
        cols: usize,
        layout: Layout<'_>,
        given: Given,
    ) -> PyResult<Self> {
        let (bytes, scale, rules) =
            (cells.as_slice()?, given.scale()?, given.rules_over(Rules::default())?);
        let [walls, once, forced] = [&layout.walls, &layout.once, &layout.forced]
            .map(|mask| mask.as_ref().map_or(Ok(&[][..]), |mask| mask.as_slice()));
        let (walls, once, forced, links, exits) =
            (walls?, once?, forced?, &layout.links, &layout.exits);
        let any_start = layout.any_start;
        let level = cells.py().detach(|| {
            let mut grid =
                grid_from_array("grid", descr, bytes, cols, scale).map_err(file_error)?;
            marked(walls, cols).for_each(|pos| grid.set(pos, None));
            let pickups: Vec<_> =
                marked(once, cols).filter_map(|pos| Some((pos, grid.get(pos)?))).collect();
            pickups.iter().for_each(|&(pos, _)| grid.set(pos, Some(0)));
            let rules = if any_start { rules.with_any_start(&grid) } else { rules };
            let built = minhp::Level::new(grid, rules).and_then(|mut level| {
                pickups.iter().try_for_each(|&(pos, value)| level.add_pickup(&[pos], value))?;
                marked(forced, cols).try_for_each(|pos| level.force(pos))?;
                add_passages(&mut level, links, exits).map(|()| level)
            });
            built.map_err(game_error)
        })?;
        Self::new(level.into(), &given, None)
    }

    /// The levels of a file, and the warnings about it.
    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        reading: Reading,
        given: Given,
    ) -> PyResult<(Vec<Self>, Vec<String>)> {
        let mut reader = Reader::default();
        (reader.settings, reader.scale, reader.threads) =
            (given.settings()?, given.scale()?, given.threads);
        reader.format = choice("format", Some(&reading.format), str::parse)?.unwrap_or_default();
        (reader.header, reader.row_labels, reader.sheet) =
            (reading.header, reading.row_labels, reading.sheet);
        reader.wording = keyword;
        reader.max_cells = reading.max_cells.unwrap_or(reader.max_cells);
        let loaded = py.detach(|| {
            reading.rules.map_or(Ok(()), |rules| reader.add_rules(&reader.open(rules)?))?;
            reader.read(&reader.open(path)?)
        });
        let loaded = loaded.map_err(file_error)?;
        let warnings = loaded.warnings.into_iter().chain(reader.legend.unused()).collect();
        let levels = loaded
            .cases
            .into_iter()
            .map(|level| Self::new(level.into(), &given, reader.settings.time_limit));
        Ok((levels.collect::<PyResult<_>>()?, warnings))
    }

    fn with_rules(&self, py: Python<'_>, given: Given) -> PyResult<Self> {
        let rules = given.rules_over(self.level.rules().clone())?;
        let level = match rules == *self.level.rules() {
            true => Arc::clone(&self.level),
            false => {
                py.detach(|| self.level.try_clone()?.with_rules(rules)).map_err(game_error)?.into()
            }
        };
        let mut level = Self::new(level, &given, Some(self.options.time_limit))?;
        level.options.threads = level.options.threads.or(self.options.threads);
        Ok(level)
    }

    fn shape(&self) -> (usize, usize) {
        (self.level.grid().rows(), self.level.grid().cols())
    }

    /// The start, then the goals.
    fn ends(&self) -> Vec<(usize, usize)> {
        [self.level.start()]
            .iter()
            .chain(self.level.goals())
            .map(|pos| (pos.row, pos.col))
            .collect()
    }

    /// What each room does on first entry, with the least `int64` for a wall.
    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        let (rows, cols) = self.shape();
        let room = |room| self.level.room(Pos::new(room / cols, room % cols));
        let value = |index| room(index).map_or(i64::MIN, |room| i64::from(room.value) + room.once);
        py.detach(|| (0..rows * cols).map(value).collect::<Vec<_>>()).into_pyarray(py)
    }

    fn solve(&self, py: Python<'_>) -> PyResult<AnswerFields> {
        interruptible(py, self.options.clone(), |options| self.level.solve(options))
            .map(|answer| answer_fields(&answer))
    }

    fn route<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(AnswerFields, Option<(String, WalkFields<'py>)>)> {
        let (answer, walk) = interruptible(py, self.options.clone(), |options| {
            let answer = self.level.route(options)?;
            let walk = answer
                .need()
                .zip(answer.route())
                .map(|(need, route)| Ok((route.to_string(), self.level.replay(need, route)?)));
            Ok((answer, walk.transpose()?))
        })?;
        Ok((answer_fields(&answer), walk.map(|(moves, walk)| (moves, walk_fields(py, &walk)))))
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(interruptible(py, self.options.clone(), |options| self.level.table_with(options))?
            .into_needs()
            .into_pyarray(py))
    }

    fn replay<'py>(&self, py: Python<'py>, health: i64, route: &str) -> PyResult<WalkFields<'py>> {
        Ok(walk_fields(
            py,
            &py.detach(|| self.level.replay(health, &route.parse()?)).map_err(game_error)?,
        ))
    }

    fn tradeoff(&self, py: Python<'_>) -> PyResult<Vec<(i64, i64, String)>> {
        let points = py.detach(|| self.level.tradeoff()).map_err(game_error)?;
        Ok(points
            .into_iter()
            .map(|point| (point.health, point.end_health, point.route.to_string()))
            .collect())
    }

    fn stuck(&self, py: Python<'_>) -> PyResult<StuckFields> {
        interruptible(py, self.options.clone(), |options| self.level.stuck(options))
            .map(stuck_fields)
    }

    fn picture(
        &self,
        py: Python<'_>,
        title: &str,
        color_by: Option<&str>,
        stuck: bool,
    ) -> PyResult<Picture> {
        let color_by = choice("color_by", color_by, str::parse)?;
        let scene = |options: &Options| {
            (if stuck { Scene::with_trap } else { Scene::new })(
                title,
                self.level.try_clone()?,
                options,
                color_by,
            )
        };
        interruptible(py, self.options.clone(), scene).map(Picture)
    }
}
