//! Adds up what lies in each room of a map.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use minhp::{Grid, Move, Moves, Pos, Rules, Tiling};

use crate::error::{Fault, fault};
use crate::read::job::Reading;
use crate::rules::effect::Effect;
use crate::source::{reserve, resize};

#[derive(Default)]
pub(crate) struct Canvas {
    pub(crate) cols: usize,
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
    pub(crate) moves: Moves,
    /// `None` for the usual one.
    pub(crate) floor: Option<i64>,
    /// Whether its corners are its start and its goal, unless others are given.
    pub(crate) is_number_grid: bool,
}

impl Canvas {
    pub(crate) fn new(reading: &Reading, rows: usize, cols: usize) -> Result<Self, Fault> {
        let count = reading.check_size(rows, cols)?;
        if count == 0 {
            return Err(fault("the map is empty", "draw at least one room"));
        }
        let mut canvas = Self { cols, moves: Moves::Four, ..Self::default() };
        resize(&mut canvas.values, count)?;
        resize(&mut canvas.walls, count)?;
        Ok(canvas)
    }

    pub(crate) fn of_values(reading: &Reading, grid: &Grid) -> Result<Self, Fault> {
        let mut canvas = Self::new(reading, grid.rows(), grid.cols())?;
        for room in 0..canvas.values.len() {
            let value = grid.get(canvas.pos(room));
            (canvas.values[room], canvas.walls[room]) = (value.unwrap_or(0), value.is_none());
        }
        Ok(Self { moves: Moves::RightDown, is_number_grid: true, ..canvas })
    }

    /// With the moves and the floor of some rules, unless others are given.
    pub(crate) fn under(self, rules: &Rules) -> Self {
        Self { moves: rules.moves, floor: Some(rules.floor), ..self }
    }

    pub(crate) fn rows(&self) -> usize {
        self.walls.len() / self.cols
    }

    pub(crate) fn pos(&self, room: usize) -> Pos {
        Pos::new(room / self.cols, room % self.cols)
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.walls.contains(&true) || !self.fences.is_empty()
    }

    pub(crate) fn is_open(&self, pos: Pos) -> bool {
        !self.walls[pos.row * self.cols + pos.col]
    }

    /// Lays one thing over some rooms.
    #[inline]
    pub(crate) fn paint(&mut self, rooms: &[Pos], effect: &Rc<Effect>) -> Result<(), Fault> {
        if effect.is_a_thing() && !rooms.is_empty() {
            self.add_thing(rooms.iter().copied(), effect.clone())?;
        }
        for &pos in rooms {
            let room = pos.row * self.cols + pos.col;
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

    /// Takes in another canvas, but for its start and goals.
    pub(crate) fn paste(&mut self, other: &Self, place: impl Fn(Pos) -> Pos) -> Result<(), Fault> {
        for (row, first) in (0..other.walls.len()).step_by(other.cols).enumerate() {
            let at = place(Pos::new(row, 0)).row * self.cols;
            self.values[at..][..other.cols].copy_from_slice(&other.values[first..][..other.cols]);
            self.walls[at..][..other.cols].copy_from_slice(&other.walls[first..][..other.cols]);
        }
        self.bridges.extend(other.bridges.iter().copied().map(&place));
        self.fences.extend(other.fences.iter().map(|&(pos, step)| (place(pos), step)));
        other.things().try_for_each(|(rooms, effect)| {
            self.add_thing(rooms.iter().copied().map(&place), effect.clone())
        })
    }
}
