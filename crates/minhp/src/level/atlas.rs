//! What a level's rooms are called: by row and column, within a map, or as nodes.

use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::level::frame::{Band, Frame};
use crate::level::grid::WALL;
use crate::{Error, Grid, Pos, memory};

/// A row and a column of the plane that maps lie in.
type InPlane = (i64, i64);

/// One of several maps that make a level.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// What routes and messages call it.
    pub name: String,
    /// The number of its rows.
    pub rows: usize,
    /// The number of its columns.
    pub cols: usize,
    /// Ordinary moves cross between maps of one plane, where their edges touch.
    pub plane: usize,
    /// The row and column of its top left room in that plane.
    pub origin: (i64, i64),
    top: usize,
}

impl Map {
    /// A map at the origin of a plane.
    pub fn new(name: &str, rows: usize, cols: usize, plane: usize) -> Self {
        Self { name: name.to_owned(), rows, cols, plane, origin: (0, 0), top: 0 }
    }

    /// Where one of its rooms is in the level's grid, once the map is in an [`Atlas`].
    pub fn in_level(&self, pos: Pos) -> Pos {
        Pos::new(self.top + pos.row, pos.col)
    }

    /// The room of the level at a row and column of the plane, if this map has it.
    fn room_at(&self, (row, col): (i64, i64)) -> Option<Pos> {
        let within = |at: i64, count| usize::try_from(at).ok().filter(|&at| at < count);
        let row = within(row - self.origin.0, self.rows)?;
        Some(self.in_level(Pos::new(row, within(col - self.origin.1, self.cols)?)))
    }

    /// Whether two maps of a plane would share a room if one were `slack` larger on every side.
    fn meets(&self, other: &Self, slack: i64) -> bool {
        let meet = |a: i64, length: usize, b: i64, other: usize| {
            a - slack < b + other as i64 && b < a + length as i64 + slack
        };
        meet(self.origin.0, self.rows, other.origin.0, other.rows)
            && meet(self.origin.1, self.cols, other.origin.1, other.cols)
    }
}

/// A room, as users know it.
///
/// It displays as `row 3, column 4`, `cellar, row 3, column 4` or `node depot`. With `{:#}`
/// it is as options take it: `3,4`, `cellar:3,4` or `depot`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place<'a> {
    /// On a level's only map.
    Room(Pos),
    /// On the map of this name.
    InMap(&'a str, Pos),
    /// In a graph.
    Node(&'a str),
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (*self, f.alternate()) {
            (Self::Room(pos), false) => write!(f, "{pos}"),
            (Self::Room(Pos { row, col }), true) => write!(f, "{row},{col}"),
            (Self::InMap(map, pos), false) => write!(f, "{map}, {pos}"),
            (Self::InMap(map, Pos { row, col }), true) => write!(f, "{map}:{row},{col}"),
            (Self::Node(name), false) => write!(f, "node {name}"),
            (Self::Node(name), true) => f.write_str(name),
        }
    }
}

#[derive(Debug, Default)]
struct Contents {
    maps: Vec<Map>,
    /// For each map, those that a move from it can enter.
    nearby: Vec<Vec<usize>>,
    /// The map of each row of the grid, as far as that is worth keeping.
    map_of_row: Vec<u32>,
    /// The most columns of any map.
    widest: usize,
    is_graph: bool,
    nodes: Vec<String>,
    points: Vec<(f64, f64)>,
    /// The maps or the nodes by name, made for the first look.
    numbers: OnceLock<FxHashMap<String, usize>>,
}

/// How a level's grid is made up. By default it is one map. Cheap to clone.
///
/// Several maps lie one below the other in the grid, wherever they are in their world. A
/// graph's grid has one column, with a row for each node.
#[derive(Debug, Clone, Default)]
pub struct Atlas(Option<Arc<Contents>>);

/// Two numbers with a comma between.
fn parse_pos(text: &str) -> Option<Pos> {
    let (row, col) = text.split_once(',')?;
    Some(Pos::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
}

/// For each map, those that a move from it can enter.
fn nearby_maps(maps: &[Map]) -> Result<Vec<Vec<usize>>, Error> {
    let mut nearby = vec![Vec::new(); maps.len()];
    let mut planes: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (nth, map) in maps.iter().enumerate() {
        let plane = planes.entry(map.plane).or_default();
        for &earlier in plane.iter() {
            if map.meets(&maps[earlier], 0) {
                let (one, other) = (&maps[earlier].name, &map.name);
                return Err(Error::Invalid(format!(
                    "the maps {one:?} and {other:?} overlap in their world; move one"
                )));
            } else if map.meets(&maps[earlier], 2) {
                nearby[nth].push(earlier);
                nearby[earlier].push(nth);
            }
        }
        plane.push(nth);
    }
    Ok(nearby)
}

impl Atlas {
    /// Several maps. The level's grid must have [`size`](Self::size), and walls outside them.
    ///
    /// # Errors
    /// If two have one name, or overlap in their plane, or one lies over 2^40 rooms out.
    pub fn of_maps(mut maps: Vec<Map>) -> Result<Self, Error> {
        let (mut top, mut names) = (0_usize, FxHashSet::default());
        for map in &mut maps {
            let spans = [map.origin.0.unsigned_abs(), map.origin.1.unsigned_abs()];
            if spans.into_iter().chain([map.rows as u64, map.cols as u64]).any(|at| at > 1 << 40) {
                let cause = format!("the map {:?} reaches too far out; move it nearer", map.name);
                return Err(Error::Invalid(cause));
            } else if !names.insert(map.name.clone()) {
                let cause = format!("two maps are called {:?}; rename one", map.name);
                return Err(Error::Invalid(cause));
            }
            // An even row keeps each map's stagger.
            (map.top, top) = (top, top.saturating_add(map.rows.next_multiple_of(2)));
        }
        let nearby = nearby_maps(&maps)?;
        let widest = maps.iter().map(|map| map.cols).max().unwrap_or(1);
        let mut map_of_row = Vec::new();
        for (map, nth) in maps.iter().zip(0..) {
            map_of_row.resize((map.top + map.rows.next_multiple_of(2)).min(1 << 20), nth);
        }
        Ok(Self(Some(Arc::new(Contents {
            maps,
            nearby,
            map_of_row,
            widest,
            ..Contents::default()
        }))))
    }

    /// The nodes of a graph, whose only moves are links. `points` says where each is drawn, as
    /// x and y with north up, and is ignored unless every node has one.
    pub fn of_nodes(nodes: Vec<String>, mut points: Vec<(f64, f64)>) -> Self {
        if points.len() != nodes.len() || !points.iter().all(|(x, y)| (x + y).is_finite()) {
            points.clear();
        }
        Self(Some(Arc::new(Contents { is_graph: true, nodes, points, ..Contents::default() })))
    }

    /// The maps; empty for one map or a graph.
    pub fn maps(&self) -> &[Map] {
        self.0.as_ref().map_or(&[], |contents| &contents.maps)
    }

    /// Whether the rooms are the nodes of a graph.
    pub fn is_graph(&self) -> bool {
        self.0.as_ref().is_some_and(|contents| contents.is_graph)
    }

    /// The names of a graph's nodes.
    pub fn nodes(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |contents| &contents.nodes)
    }

    /// Where they are drawn; empty if that is not known.
    pub fn points(&self) -> &[(f64, f64)] {
        self.0.as_ref().map_or(&[], |contents| &contents.points)
    }

    /// The rows and columns of the level's grid; `None` for one map, which may have any.
    pub fn size(&self) -> Option<(usize, usize)> {
        let contents = self.0.as_ref()?;
        match contents.maps.last() {
            Some(map) => Some((map.top + map.rows, contents.widest)),
            None => Some((contents.nodes.len(), 1)),
        }
    }

    /// A grid of its [`size`](Self::size), whose rooms have the value 0. What lies outside its
    /// maps is wall. It takes at most eight bytes for each room of theirs.
    ///
    /// # Errors
    /// If it has no size, a map has no rooms, or there is no memory for them.
    pub fn grid(&self) -> Result<Grid, Error> {
        let (rows, cols) = self.size().ok_or(Error::Empty)?;
        if self.maps().is_empty() {
            return Grid::new(memory::filled(0, rows)?, cols);
        }
        let (mut bands, mut count) = (Vec::new(), 0_usize);
        for map in self.maps() {
            bands.push(Band { top: map.top, rows: map.rows, cols: map.cols, first: count });
            count = count.saturating_add(map.rows.saturating_mul(map.cols));
        }
        if bands.iter().any(|band| band.rows == 0 || band.cols == 0) {
            return Err(Error::Empty);
        } else if rows.saturating_mul(cols) > count.saturating_mul(2) {
            return Ok(Grid::framed(memory::filled(0, count)?, Frame::of_bands(rows, cols, bands)));
        }
        // Rooms are found more quickly in a whole rectangle.
        let mut cells = memory::filled(WALL, rows.saturating_mul(cols))?;
        for map in self.maps() {
            for row in map.top..map.top + map.rows {
                cells[row * cols..][..map.cols].fill(0);
            }
        }
        Grid::with_walls(cells, cols)
    }

    /// The number of the map in which a room lies, and where it is there.
    #[inline]
    pub fn locate(&self, pos: Pos) -> Option<(usize, Pos)> {
        let nth = match self.0.as_ref()?.map_of_row.get(pos.row) {
            Some(&nth) => nth as usize,
            None => self.maps().partition_point(|map| map.top <= pos.row).checked_sub(1)?,
        };
        Some((nth, Pos::new(pos.row - self.maps()[nth].top, pos.col)))
    }

    /// Only that number. This is for the readers, the pictures and the command, and may change.
    #[doc(hidden)]
    pub fn map_of(&self, pos: Pos) -> Option<usize> {
        self.locate(pos).map(|(nth, _)| nth)
    }

    /// What users call a room.
    pub fn place(&self, pos: Pos) -> Place<'_> {
        match (self.locate(pos), self.nodes().get(pos.row)) {
            (Some((nth, pos)), _) => Place::InMap(&self.maps()[nth].name, pos),
            (_, Some(name)) => Place::Node(name),
            _ => Place::Room(pos),
        }
    }

    /// The room that is written `3,4`, `cellar:3,4` or `depot`.
    ///
    /// # Errors
    /// The rest of a sentence that begins with the text: what is wrong, and what to write.
    pub fn find(&self, text: &str) -> Result<Pos, String> {
        let Some(contents) = &self.0 else {
            let help = "is no room; write the row and the column, counted from 0, as in 3,4";
            return parse_pos(text).ok_or_else(|| help.to_owned());
        };
        let names = || contents.nodes.iter().chain(contents.maps.iter().map(|map| &map.name));
        let numbers = contents.numbers.get_or_init(|| names().cloned().zip(0..).collect());
        let some = || Vec::from_iter(names().take(3).map(|name| format!("{name:.40?}"))).join(", ");
        if contents.is_graph {
            let unknown = || format!("is no node of the graph; give one such as {}", some());
            return numbers.get(text).map(|&node| Pos::new(node, 0)).ok_or_else(unknown);
        }
        let found = text
            .rsplit_once(':')
            .and_then(|(name, pos)| Some((&contents.maps[*numbers.get(name)?], parse_pos(pos)?)));
        match found {
            Some((map, pos)) if pos.row < map.rows && pos.col < map.cols => Ok(map.in_level(pos)),
            Some((Map { rows, cols, .. }, _)) => {
                Err(format!("is off its map, which has {rows} rows and {cols} columns, from 0"))
            }
            None => Err(format!("is no room; write MAP:ROW,COL, with a map such as {}", some())),
        }
    }

    /// Whether a grid stores every room that the level will have.
    pub(crate) fn is_stored_in(&self, grid: &Grid) -> bool {
        let holds = |map: &Map| {
            let last = map.cols.saturating_sub(1);
            (0..map.rows).all(|row| grid.contains(map.in_level(Pos::new(row, last))))
        };
        grid.frame.is_whole() || !self.maps().is_empty() && self.maps().iter().all(holds)
    }

    /// Where a room is in its plane, and what finds the room at other rows and columns near it.
    pub(crate) fn around(&self, pos: Pos) -> Option<(InPlane, impl Fn(InPlane) -> Option<Pos>)> {
        let (contents, (nth, pos)) = (self.0.as_deref()?, self.locate(pos)?);
        let map = &contents.maps[nth];
        let find = move |at| {
            let others = || contents.nearby[nth].iter().find_map(|&n| contents.maps[n].room_at(at));
            map.room_at(at).or_else(others)
        };
        Some(((map.origin.0 + pos.row as i64, map.origin.1 + pos.col as i64), find))
    }
}

impl PartialEq for Atlas {
    fn eq(&self, other: &Self) -> bool {
        (self.maps(), self.nodes()) == (other.maps(), other.nodes())
    }
}

impl Eq for Atlas {}
