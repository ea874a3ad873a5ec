//! Makes levels of arrays, graphs and files.

use std::path::PathBuf;

use minhp::{Level, Lock, Move, Pos};
use minhp_formats::{Amount, Graph, Reader, Settings, Want, grid_from_array};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{choice, file_error, game_error};

/// A level, and what there is to say about it.
pub(crate) struct Built {
    pub(crate) level: Level,
    pub(crate) settings: Settings,
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl Built {
    pub(crate) fn plain(level: Level, settings: Settings) -> Self {
        Self { level, settings, warnings: Vec::new(), notes: Vec::new() }
    }
}

pub(crate) type Room = (usize, usize);

/// A mask as bytes, of which any but 0 is true. A `bool` may hold only 0 and 1, and
/// NumPy does not see to that.
type Mask<'py> = Option<PyReadonlyArray1<'py, u8>>;

fn marked(mask: &[u8], cols: usize) -> impl Iterator<Item = Pos> {
    (0..mask.len())
        .filter(|&room| mask[room] != 0)
        .map(move |room| Pos::new(room / cols, room % cols))
}

/// What an amount does to health in a level's units, rounded down.
fn gain(level: &Level, what: &str, text: &str) -> PyResult<i32> {
    let amount = text
        .parse::<Amount>()
        .map_err(|help| PyValueError::new_err(format!("{what} is {text}; {help}")))?;
    amount.as_value(what, level.notation().resolution).map_err(file_error)
}

/// `cells` are the bytes of an array in C order, and the masks are as long as it is.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Array<'py> {
    cells: PyReadonlyArray1<'py, u8>,
    descr: String,
    cols: usize,
    walls: Mask<'py>,
    once: Mask<'py>,
    forced: Mask<'py>,
    links: Vec<(Room, Room, String)>,
    exits: Vec<(Room, String)>,
}

impl Array<'_> {
    pub(crate) fn build(&self, reader: Reader) -> PyResult<Built> {
        let [walls, once, forced] = [&self.walls, &self.once, &self.forced]
            .map(|mask| mask.as_ref().map_or(Ok(&[][..]), |mask| mask.as_slice()));
        let (bytes, walls, once, forced) = (self.cells.as_slice()?, walls?, once?, forced?);
        let (&Self { cols, .. }, Self { descr, links, exits, .. }) = (self, self);
        self.cells.py().detach(|| {
            let mut pickups = Vec::new();
            let mut level = if reader.settings.climb.is_some() {
                let heights = bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes));
                reader
                    .level_of_heights("heights", heights.collect(), cols)
                    .map_err(file_error)?
                    .cases
                    .remove(0)
            } else {
                let mut grid = grid_from_array("grid", descr, bytes, cols, reader.value_scale())
                    .map_err(file_error)?;
                marked(walls, cols).for_each(|pos| grid.set(pos, None));
                pickups.extend(marked(once, cols).filter_map(|pos| Some((pos, grid.get(pos)?))));
                pickups.iter().for_each(|&(pos, _)| grid.set(pos, Some(0)));
                reader.level_of_grid("grid", grid).map_err(file_error)?
            };
            let pos = |&(row, col): &Room| Pos::new(row, col);
            for (from, to, cost) in links {
                let loss = cost.strip_prefix('-').map_or_else(|| format!("-{cost}"), str::to_owned);
                let cost = gain(&level, "a link's cost", &loss)?.wrapping_neg();
                level.add_link(pos(from), pos(to), cost).map_err(game_error)?;
            }
            let mut add_the_rest = || {
                pickups.iter().try_for_each(|&(pos, value)| level.add_pickup(&[pos], value))?;
                marked(forced, cols).try_for_each(|pos| level.force(pos))?;
                exits.iter().try_for_each(|(room, text)| {
                    level.limit_exits(pos(room), &Move::parse_exits(text)?)
                })
            };
            add_the_rest().map_err(game_error)?;
            Ok(Built::plain(level, reader.settings))
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Network<'py> {
    nodes: Vec<String>,
    properties: Vec<Vec<(String, String)>>,
    sources: PyReadonlyArray1<'py, u32>,
    targets: PyReadonlyArray1<'py, u32>,
    costs: PyReadonlyArray1<'py, f64>,
    rules: Option<PathBuf>,
    /// Each with its node.
    potions: Vec<(String, String)>,
    keys: Vec<(String, String)>,
    doors: Vec<(String, String)>,
    spends: bool,
}

fn add_rules(reader: &mut Reader, rules: Option<PathBuf>) -> PyResult<()> {
    rules.map_or(Ok(()), |rules| reader.add_rules(&reader.open(rules)?)).map_err(file_error)
}

impl Network<'_> {
    pub(crate) fn build(self, mut reader: Reader) -> PyResult<Built> {
        let (ends, mut graph) =
            (self.sources.as_slice()?.iter().zip(self.targets.as_slice()?), Graph::default());
        graph.edges = ends
            .zip(self.costs.as_slice()?)
            .map(|((&from, &to), &cost)| (from, to, cost))
            .collect();
        (graph.nodes, graph.properties) = (self.nodes, self.properties);
        add_rules(&mut reader, self.rules)?;
        let mut loaded =
            self.costs.py().detach(|| reader.level_of_graph("graph", graph)).map_err(file_error)?;
        let (mut level, mut lock) = (loaded.cases.remove(0), Lock::default());
        let atlas = level.notation().atlas.clone();
        let find = |node: &str| atlas.find(node).map(|pos| [pos]).map_err(PyValueError::new_err);
        lock.spends = self.spends;
        for (node, value) in &self.potions {
            level.add_pickup(&find(node)?, gain(&level, "a potion", value)?).map_err(game_error)?;
        }
        self.keys.iter().try_for_each(|(node, name)| {
            level.add_key_over(&find(node)?, name).map_err(game_error)
        })?;
        self.doors.iter().try_for_each(|(node, name)| {
            level.add_door_over(&find(node)?, name, lock).map_err(game_error)
        })?;
        let warnings = [loaded.warnings, reader.legend.unused()].concat();
        Ok(Built { warnings, ..Built::plain(level, reader.settings) })
    }
}

/// How `minhp.load` reads files.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Files {
    paths: Vec<PathBuf>,
    case: Option<String>,
    rules: Option<PathBuf>,
    format: String,
    header: Option<bool>,
    row_labels: Option<bool>,
    sheet: Option<String>,
    max_cells: Option<usize>,
}

impl Files {
    pub(crate) fn build(self, mut reader: Reader) -> PyResult<Built> {
        reader.format = choice("format", Some(&self.format), str::parse)?.unwrap_or_default();
        (reader.header, reader.row_labels, reader.sheet) =
            (self.header, self.row_labels, self.sheet);
        reader.max_cells = self.max_cells.unwrap_or(reader.max_cells);
        add_rules(&mut reader, self.rules)?;
        if self.paths.is_empty() || self.paths.len() > 1 && reader.settings.join.is_none() {
            return Err(PyValueError::new_err("give one path, or several with join="));
        }
        let sources =
            self.paths.iter().map(|path| reader.open(path)).collect::<Result<Vec<_>, _>>();
        let mut loaded =
            sources.and_then(|sources| reader.load(&sources, Want::Level)).map_err(file_error)?;
        let count = loaded.cases.len();
        let is_wanted = |(case, number): &(minhp_formats::Case, usize)| match &self.case {
            Some(wanted) => wanted.parse() == Ok(*number) || case.name.as_ref() == Some(wanted),
            None => count == 1,
        };
        let Some((mut case, _)) = loaded.cases.into_iter().zip(1..).find(is_wanted) else {
            let file = self.paths[0].display();
            return Err(PyValueError::new_err(format!(
                "{file}: pick a grid with case=, from 1 to {count}"
            )));
        };
        loaded.warnings.append(&mut case.warnings);
        let (settings, warnings) =
            (case.settings.clone(), [loaded.warnings, reader.legend.unused()].concat());
        Ok(Built {
            level: case.into_level().map_err(file_error)?,
            settings,
            warnings,
            notes: loaded.notes,
        })
    }
}
