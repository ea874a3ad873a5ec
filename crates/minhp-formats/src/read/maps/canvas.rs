//! Adds up what lies in each room of a map.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use minhp::{Atlas, Grid, Move, Pos, Tiling};

use crate::error::{Fault, fault};
use crate::read::job::{Reading, too_many};
use crate::rules::effect::Effect;
use crate::rules::entry::Role;
use crate::source::{reserve, resize};

/// No page shows single rooms of a larger level.
const MOST_ROOMS_WITH_ORIGINS: usize = 250_000;

#[derive(Default)]
pub(crate) struct Canvas {
    /// The length of its longest row.
    pub(crate) cols: usize,
    /// For joined maps, where each row begins, and then where the last ends. Otherwise empty,
    /// and all rows have one length.
    row_starts: Vec<usize>,
    pub(crate) values: Vec<i32>,
    pub(crate) walls: Vec<bool>,
    /// The rooms that are no walls, whatever else lies there.
    pub(crate) bridges: Vec<Pos>,
    pub(crate) starts: BTreeSet<Pos>,
    pub(crate) goals: Vec<Pos>,
    /// The things that do more than that, each with its part of `rooms`.
    pub(crate) things: Vec<(Range<usize>, Rc<Effect>)>,
    rooms: Vec<Pos>,
    pub(crate) fences: Vec<(Pos, Move)>,
    /// The rooms of the objects that others may refer to, by their ids.
    pub(crate) objects: HashMap<String, Vec<Pos>>,
    pub(crate) tiling: Tiling,
    /// Whether its corners are its start and its goal, unless others are given.
    pub(crate) is_number_grid: bool,
    /// Which entries have acted on which rooms; `None` unless that is wanted.
    pub(crate) origins: Option<Vec<(Pos, Arc<str>)>>,
}

impl Canvas {
    pub(crate) fn new(reading: &Reading, rows: usize, cols: usize) -> Result<Self, Fault> {
        reading.check_interrupt()?;
        let count = reading.check_size(rows, cols)?;
        if count == 0 {
            return Err(fault("the map is empty", "draw at least one room"));
        }
        let origins = (reading.keeps_origins && count <= MOST_ROOMS_WITH_ORIGINS).then(Vec::new);
        let mut canvas = Self { cols, origins, ..Self::default() };
        resize(&mut canvas.values, count)?;
        resize(&mut canvas.walls, count)?;
        Ok(canvas)
    }

    /// Room for the maps of an atlas, without padding.
    pub(crate) fn of_maps(reading: &Reading, atlas: &Atlas) -> Result<Self, Fault> {
        let (mut row_starts, mut count) = (Vec::new(), 0_usize);
        for map in atlas.maps() {
            // A row between two maps has no rooms.
            row_starts.resize(map.in_level(Pos::default()).row, count);
            row_starts.extend((0..map.rows).map(|row| count + row * map.cols));
            count += map.rows * map.cols;
        }
        row_starts.push(count);
        if count > reading.max_cells {
            return Err(too_many(
                format!("the {count} rooms of the maps are more"),
                reading.max_cells,
            ));
        }
        let cols = atlas.size().unwrap_or_default().1;
        Ok(Self { cols, row_starts, ..Self::new(reading, 1, count)? })
    }

    pub(crate) fn of_values(reading: &Reading, grid: &Grid) -> Result<Self, Fault> {
        let mut canvas = Self::new(reading, grid.rows(), grid.cols())?;
        for (room, pos) in grid.rooms().enumerate() {
            let value = grid.get(pos);
            (canvas.values[room], canvas.walls[room]) = (value.unwrap_or(0), value.is_none());
        }
        Ok(Self { is_number_grid: true, ..canvas })
    }

    pub(crate) fn rows(&self) -> usize {
        if self.row_starts.is_empty() {
            self.walls.len() / self.cols
        } else {
            self.row_starts.len() - 1
        }
    }

    #[inline]
    fn row_start(&self, row: usize) -> usize {
        self.row_starts.get(row).copied().unwrap_or(row * self.cols)
    }

    #[inline]
    fn index(&self, pos: Pos) -> usize {
        self.row_start(pos.row) + pos.col
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.walls.contains(&true) || !self.fences.is_empty()
    }

    pub(crate) fn is_open(&self, pos: Pos) -> bool {
        !self.walls[self.index(pos)]
    }

    /// Lays one thing over some rooms.
    #[inline]
    pub(crate) fn paint(&mut self, rooms: &[Pos], effect: &Rc<Effect>) -> Result<(), Fault> {
        if effect.is_a_thing() && !rooms.is_empty() {
            self.add_thing(rooms.iter().copied(), effect.clone())?;
        }
        if let (Some(origins), Some(origin)) = (&mut self.origins, &effect.origin) {
            origins.extend(rooms.iter().map(|&pos| (pos, origin.clone())));
        }
        for &pos in rooms {
            let room = self.index(pos);
            let sum = self.values[room].checked_add(if effect.once { 0 } else { effect.value });
            let too_much = || {
                fault(
                    format!("the values at {pos} add up to more than a room can hold"),
                    "keep the sum within ±2147483647",
                )
            };
            self.values[room] = sum.ok_or_else(too_much)?;
            self.walls[room] |= effect.wall;
            if effect.start {
                self.starts.insert(pos);
            }
            self.goals.extend(effect.goal.then_some(pos));
            self.bridges.extend(effect.open.then_some(pos));
        }
        Ok(())
    }

    pub(crate) fn add_thing(
        &mut self,
        rooms: impl ExactSizeIterator<Item = Pos>,
        effect: Rc<Effect>,
    ) -> Result<(), Fault> {
        reserve(&mut self.things, 1)?;
        reserve(&mut self.rooms, rooms.len())?;
        self.things.push((self.rooms.len()..self.rooms.len() + rooms.len(), effect));
        self.rooms.extend(rooms);
        Ok(())
    }

    pub(crate) fn things(&self) -> impl Iterator<Item = (&[Pos], &Rc<Effect>)> {
        self.things.iter().map(|(rooms, effect)| (&self.rooms[rooms.clone()], effect))
    }

    /// Each thing in a role, with its rooms and its name.
    pub(crate) fn in_role(&self, role: Role) -> impl Iterator<Item = (&[Pos], &str, &Effect)> {
        self.things().flat_map(move |(rooms, effect)| {
            effect.names(role).map(move |name| (rooms, name, &**effect))
        })
    }

    /// Gives its things up, so that they can be changed and added again.
    pub(crate) fn take_things(&mut self) -> Vec<(Vec<Pos>, Rc<Effect>)> {
        let things =
            self.things().map(|(rooms, effect)| (rooms.to_vec(), effect.clone())).collect();
        (self.things, self.rooms) = (Vec::new(), Vec::new());
        things
    }

    /// Gives its values up, as the grid of a level with this atlas.
    pub(crate) fn take_grid(&mut self, atlas: &Atlas) -> Result<Grid, Fault> {
        for &pos in &self.bridges {
            let room = self.index(pos);
            self.walls[room] = false;
        }
        let mut values = std::mem::take(&mut self.values);
        let mut grid = match self.row_starts[..] {
            [] => Grid::new(std::mem::take(&mut values), self.cols)?,
            _ => atlas.grid()?,
        };
        for row in 0..self.rows() {
            for (col, room) in (self.row_start(row)..self.row_start(row + 1)).enumerate() {
                if self.walls[room] {
                    grid.set(Pos::new(row, col), None);
                } else if let Some(&value) = values.get(room) {
                    grid.set(Pos::new(row, col), Some(value));
                }
            }
        }
        Ok(grid)
    }

    /// Takes in another canvas, but for its start and goals.
    pub(crate) fn paste(&mut self, other: &Self, place: impl Fn(Pos) -> Pos) -> Result<(), Fault> {
        for (row, first) in (0..other.walls.len()).step_by(other.cols).enumerate() {
            let at = self.index(place(Pos::new(row, 0)));
            self.values[at..][..other.cols].copy_from_slice(&other.values[first..][..other.cols]);
            self.walls[at..][..other.cols].copy_from_slice(&other.walls[first..][..other.cols]);
        }
        self.bridges.extend(other.bridges.iter().copied().map(&place));
        self.fences.extend(other.fences.iter().map(|&(pos, step)| (place(pos), step)));
        if let (Some(own), Some(more)) = (&mut self.origins, &other.origins) {
            own.extend(more.iter().map(|(pos, origin)| (place(*pos), origin.clone())));
        }
        other.things().try_for_each(|(rooms, effect)| {
            self.add_thing(rooms.iter().copied().map(&place), effect.clone())
        })
    }
}
