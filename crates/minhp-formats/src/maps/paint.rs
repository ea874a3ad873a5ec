//! Adds up what lies in each room of a map, and makes the level.

use std::collections::BTreeSet;

use minhp::{Grid, Level, Moves, Pos};

use super::legend::Effect;
use crate::error::{Fault, fault, quoted};
use crate::reader::{Job, Reader};
use crate::source::resize;

pub(super) struct Canvas<'a> {
    cols: usize,
    values: Vec<i32>,
    walls: Vec<bool>,
    starts: BTreeSet<Pos>,
    goals: Vec<Pos>,
    pickups: Vec<(Vec<Pos>, i32)>,
    keys: Vec<(Pos, &'a str)>,
    doors: Vec<(Pos, &'a str)>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(reader: &Reader, rows: usize, cols: usize) -> Result<Self, Fault> {
        let rooms = reader.check_size(rows, cols)?;
        if rooms == 0 {
            return Err(fault("the map is empty", "draw at least one room"));
        }
        let (mut values, mut walls, starts, goals, pickups, keys, doors) = Default::default();
        resize(&mut values, rooms)?;
        resize(&mut walls, rooms)?;
        Ok(Self { cols, values, walls, starts, goals, pickups, keys, doors })
    }

    pub(super) fn has_walls(&self) -> bool {
        self.walls.contains(&true)
    }

    /// Lays one thing over some rooms.
    #[inline]
    pub(super) fn paint(&mut self, rooms: &[Pos], effect: &Effect<'a>) -> Result<(), Fault> {
        if effect.once {
            self.pickups.push((rooms.to_vec(), effect.value));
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
            self.keys.extend(effect.key.map(|key| (pos, key)));
            self.doors.extend(effect.door.map(|key| (pos, key)));
        }
        Ok(())
    }

    fn start(&self) -> Result<Pos, Fault> {
        let places: Vec<String> = self.starts.iter().take(6).map(Pos::to_string).collect();
        match (self.starts.first(), self.starts.len()) {
            (Some(&start), 1) => Ok(start),
            (None, _) => Err(fault(
                "the map has no start",
                "mark one (S or @ in a text map, or an entry with `start = true`), or give --start ROW,COL",
            )),
            (_, count) => Err(fault(
                format!(
                    "the map has {count} starts: {}{}",
                    places.join("; "),
                    if count > 6 { "; …" } else { "" }
                ),
                "keep one, or give --start ROW,COL",
            )),
        }
    }

    pub(super) fn into_level(self, job: &mut Job<'_>) -> Result<Level, Fault> {
        let settings = &job.reader.settings;
        let mut rules = settings.rules();
        rules.moves = settings.moves.unwrap_or(Moves::Four);
        rules.start = Some(settings.start.map_or_else(|| self.start(), Ok)?);
        if rules.goals.is_empty() {
            rules.goals = self.goals;
        }
        if rules.goals.is_empty() {
            let help = "mark one (E or > in a text map, or an entry with `goal = true`), or give --goal ROW,COL";
            return Err(fault("the map has no goal", help));
        }
        let mut grid = Grid::new(self.values, self.cols)?;
        for (row, walls) in self.walls.chunks(self.cols).enumerate() {
            (0..self.cols)
                .filter(|&col| walls[col])
                .for_each(|col| grid.set(Pos::new(row, col), None));
        }
        let mut level = Level::new(grid, rules)?;
        self.pickups.iter().try_for_each(|(rooms, value)| level.add_pickup(rooms, *value))?;
        self.keys.iter().try_for_each(|&(pos, key)| level.add_key(pos, key))?;
        let mut known: BTreeSet<&str> = self.keys.iter().map(|key| key.1).collect();
        for &(pos, key) in &self.doors {
            level.add_door(pos, key)?;
            if known.insert(key) {
                job.warn(format!(
                    "the door at {pos} needs the key {}, which is nowhere in the level",
                    quoted(key)
                ));
            }
        }
        Ok(level)
    }
}
