//! Makes levels of arrays, graphs and files.

use std::collections::HashSet;
use std::path::PathBuf;

use minhp::{Formula, Level, Lock, Move, Object, Pos};
use minhp_formats::{
    Amount, Case, Explainer, Graph, Position, Reader, Source, Want, grid_from_array,
};
use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{RowCol, choice, file_error, game_error, pos_of};

/// A level, and what there is to say about it.
pub(crate) struct Built {
    pub(crate) level: Level,
    pub(crate) position: Option<Position>,
    pub(crate) explainer: Explainer,
    pub(crate) time_limit: Option<std::time::Duration>,
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl Built {
    fn of(case: Case) -> PyResult<Self> {
        Ok(Self {
            explainer: case.explainer.clone(),
            time_limit: case.settings.time_limit,
            warnings: case.warnings.clone(),
            notes: case.notes.clone(),
            position: case.position.clone(),
            level: case.into_level().map_err(file_error)?,
        })
    }
}

/// A mask as bytes, of which any but 0 is true. A `bool` may hold only 0 and 1, and
/// NumPy does not see to that.
type Mask<'py> = Option<PyReadonlyArray1<'py, u8>>;

fn bytes_of<'a>(mask: &'a Mask<'_>) -> PyResult<&'a [u8]> {
    match mask {
        Some(mask) => Ok(mask.as_slice()?),
        None => Ok(&[]),
    }
}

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
    links: Vec<(RowCol, RowCol, String)>,
    exits: Vec<(RowCol, String)>,
    /// Of a labelled array of heights: GDAL's six numbers, its system, and the unit of its cells.
    #[pyo3(default)]
    transform: Option<[f64; 6]>,
    #[pyo3(default)]
    crs: Option<String>,
    #[pyo3(default)]
    unit: Option<String>,
}

impl Array<'_> {
    pub(crate) fn build(&self, reader: &Reader) -> PyResult<Built> {
        let mut built = match reader.settings.climb {
            Some(_) => self.of_heights(reader)?,
            None => self.of_values(reader)?,
        };
        self.add_passages(&mut built.level)?;
        Ok(built)
    }

    fn of_heights(&self, reader: &Reader) -> PyResult<Built> {
        let (bytes, cols) = (self.cells.as_slice()?, self.cols);
        let position =
            self.transform.map(|numbers| Position::of_raster(numbers, self.crs.as_deref()));
        let unit = self.unit.as_deref();
        self.cells.py().detach(|| {
            let heights = bytes.as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes));
            let case = reader.case_of_raster("heights", heights.collect(), cols, position, unit);
            Built::of(case.map_err(file_error)?)
        })
    }

    fn of_values(&self, reader: &Reader) -> PyResult<Built> {
        let (bytes, descr, cols) = (self.cells.as_slice()?, &self.descr, self.cols);
        let (walls, once) = (bytes_of(&self.walls)?, bytes_of(&self.once)?);
        self.cells.py().detach(|| {
            let mut grid = grid_from_array("grid", descr, bytes, cols, reader.value_scale())
                .map_err(file_error)?;
            for pos in marked(walls, cols) {
                grid.set(pos, None);
            }
            let mut pickups = Vec::new();
            for pos in marked(once, cols) {
                if let Some(value) = grid.get(pos) {
                    pickups.push((pos, value));
                    grid.set(pos, Some(0));
                }
            }
            let mut built = Built::of(reader.case_of_grid("grid", grid).map_err(file_error)?)?;
            for (pos, value) in pickups {
                built.level.add_pickup(&[pos], value).map_err(game_error)?;
            }
            Ok(built)
        })
    }

    fn add_passages(&self, level: &mut Level) -> PyResult<()> {
        for (from, to, cost) in &self.links {
            let loss = cost.strip_prefix('-').map_or_else(|| format!("-{cost}"), str::to_owned);
            let cost = gain(level, "a link's cost", &loss)?.wrapping_neg();
            level.add_link(pos_of(*from), pos_of(*to), cost).map_err(game_error)?;
        }
        for pos in marked(bytes_of(&self.forced)?, self.cols) {
            level.force(pos).map_err(game_error)?;
        }
        for (room, text) in &self.exits {
            let moves = Move::parse_exits(text).map_err(game_error)?;
            level.limit_exits(pos_of(*room), &moves).map_err(game_error)?;
        }
        Ok(())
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
    #[pyo3(default)]
    columns: Vec<(String, PyReadonlyArray1<'py, f64>)>,
    /// The system of the nodes' x and y, and the WKT of each edge.
    #[pyo3(default)]
    crs: Option<String>,
    #[pyo3(default)]
    shapes: Vec<String>,
    /// A data frame as CSV, which stands in for the nodes, the edges and their columns.
    #[pyo3(default)]
    table: Option<Vec<u8>>,
    rules: Option<PathBuf>,
    /// Each with its node.
    potions: Vec<(String, String)>,
    keys: Vec<(String, String, u32)>,
    doors: Vec<(String, String)>,
    /// Also with whether it is taken once.
    damages: Vec<(String, String, bool)>,
    spends: bool,
}

fn add_rules(reader: &mut Reader, path: Option<&PathBuf>) -> PyResult<()> {
    let Some(path) = path else { return Ok(()) };
    let rules = reader.open(path).map_err(file_error)?;
    reader.add_rules(&rules).map_err(file_error)
}

impl Network<'_> {
    pub(crate) fn build(mut self, mut reader: Reader) -> PyResult<Built> {
        add_rules(&mut reader, self.rules.as_ref())?;
        let (py, crs) = (self.costs.py(), self.crs.take());
        let case = if let Some(table) = self.table.take() {
            py.detach(|| reader.case_of_edges(&Source::from_bytes("edges", table), crs))
        } else {
            let mut graph = self.graph()?;
            graph.crs = crs;
            py.detach(|| reader.case_of_graph("graph", graph))
        };
        let mut built = Built::of(case.map_err(file_error)?)?;
        self.add_items(&mut built.level)?;
        built.warnings.extend(reader.legend.unused());
        Ok(built)
    }

    fn graph(&mut self) -> PyResult<Graph> {
        let mut graph = Graph::default();
        let ends = self.sources.as_slice()?.iter().zip(self.targets.as_slice()?);
        let edges = ends.zip(self.costs.as_slice()?);
        graph.edges = edges.map(|((&from, &to), &cost)| (from, to, cost)).collect();
        for (name, amounts) in &self.columns {
            graph.add_column(name, amounts.as_slice()?.to_vec());
        }
        graph.nodes = std::mem::take(&mut self.nodes);
        graph.properties = std::mem::take(&mut self.properties);
        self.shapes.iter().for_each(|wkt| graph.add_shape(wkt));
        Ok(graph)
    }

    fn add_items(&self, level: &mut Level) -> PyResult<()> {
        let atlas = level.notation().atlas.clone();
        let find = |node: &str| atlas.find(node).map_err(PyValueError::new_err);
        let mut lock = Lock::default();
        lock.spends = self.spends;
        for (node, value) in &self.potions {
            let value = gain(level, "a potion", value)?;
            level.add_pickup(&[find(node)?], value).map_err(game_error)?;
        }
        for (node, name, count) in &self.keys {
            level.add_keys_over(&[find(node)?], name, *count).map_err(game_error)?;
        }
        for (node, name) in &self.doors {
            level.add_door_over(&[find(node)?], name, lock).map_err(game_error)?;
        }
        let keys = key_names(level);
        for (node, text, is_once) in &self.damages {
            let add = if *is_once { Level::add_monster } else { Level::add_damage };
            let pos = find(node)?;
            let added =
                formula_of_keys(text, &keys).and_then(|formula| add(level, &[pos], &formula));
            added
                .map_err(|error| PyValueError::new_err(format!("at the node {node:?}: {error}")))?;
        }
        Ok(())
    }
}

/// Refuses a name that no key has, for that is likelier a slip than gear that is nowhere.
fn formula_of_keys(text: &str, keys: &HashSet<String>) -> Result<Formula, minhp::Error> {
    let formula: Formula = text.parse()?;
    match formula.names().iter().find(|&name| !keys.contains(name)) {
        Some(name) => {
            Err(formula.refuse_name(name, "this is no key; name it in `keys_at` or `keys`"))
        }
        None => Ok(formula),
    }
}

fn key_names(level: &Level) -> HashSet<String> {
    let lying = level.objects().into_iter().filter_map(|(object, _)| match object {
        Object::Key(name) | Object::Keys(name, _) => Some(name.to_owned()),
        _ => None,
    });
    lying.chain(level.rules().keys.keys().cloned()).collect()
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
    pub(crate) fn build(&self, mut reader: Reader) -> PyResult<Built> {
        reader.format = choice("format", Some(&self.format), str::parse)?.unwrap_or_default();
        reader.header = self.header;
        reader.row_labels = self.row_labels;
        reader.sheet.clone_from(&self.sheet);
        reader.max_cells = self.max_cells.unwrap_or(reader.max_cells);
        add_rules(&mut reader, self.rules.as_ref())?;
        if self.paths.is_empty() || self.paths.len() > 1 && reader.settings.join.is_none() {
            return Err(PyValueError::new_err("give one path, or several with join="));
        }
        let sources = self.paths.iter().map(|path| reader.open(path));
        let sources = sources.collect::<Result<Vec<_>, _>>().map_err(file_error)?;
        let loaded = reader.cases(&sources, Want::Level).map_err(file_error)?;
        let built = Built::of(self.wanted(loaded.cases)?)?;
        let warnings = [loaded.warnings, built.warnings, reader.legend.unused()].concat();
        Ok(Built { warnings, notes: loaded.notes, ..built })
    }

    fn wanted(&self, cases: Vec<Case>) -> PyResult<Case> {
        let count = cases.len();
        for (case, number) in cases.into_iter().zip(1_usize..) {
            let is_wanted = match &self.case {
                Some(wanted) => wanted.parse() == Ok(number) || case.name.as_ref() == Some(wanted),
                None => count == 1,
            };
            if is_wanted {
                return Ok(case);
            }
        }
        let file = self.paths[0].display();
        Err(PyValueError::new_err(format!("{file}: pick a grid with case=, from 1 to {count}")))
    }
}
