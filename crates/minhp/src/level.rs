//! A grid under rules, with what lies in its rooms.

use std::collections::BTreeMap;

use crate::rules::{check_on_grid, named_ends, on_a_wall};
use crate::{Error, Grid, Move, Moves, Once, Pos, Rules};

/// What lies in one room. Pickups and key names are given by their numbers.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Items {
    pub(crate) pickups: Vec<usize>,
    pub(crate) keys: Vec<usize>,
    pub(crate) doors: Vec<usize>,
}

static NO_ITEMS: Items = Items { pickups: Vec::new(), keys: Vec::new(), doors: Vec::new() };

/// A [`Grid`] under [`Rules`], with its pickups, keys and doors.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Level {
    pub(crate) grid: Grid,
    pub(crate) rules: Rules,
    pub(crate) start: Pos,
    pub(crate) goals: Vec<Pos>,
    pub(crate) items: BTreeMap<usize, Items>,
    /// The value of each pickup.
    pub(crate) pickups: Vec<i32>,
    pub(crate) key_names: Vec<String>,
    pub(crate) has_doors: bool,
}

/// Everything about a room that is not a wall.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room<'a> {
    /// What acts on every entry.
    pub value: i32,
    /// What acts on the first entry only.
    pub once: i64,
    /// The keys that lie here.
    pub keys: Vec<&'a str>,
    /// The keys it takes to enter.
    pub doors: Vec<&'a str>,
}

impl Level {
    /// Puts a grid under rules.
    ///
    /// # Errors
    /// If a rule is out of range, or the start or a goal is a wall or off the grid.
    pub fn new(grid: Grid, rules: Rules) -> Result<Self, Error> {
        rules.check()?;
        let (start, goals) = rules.ends(grid.rows(), grid.cols())?;
        if let Some((what, pos)) = named_ends(start, &goals).find(|end| grid.get(end.1).is_none()) {
            return Err(on_a_wall(what, pos));
        }
        let (items, pickups, key_names) = Default::default();
        Ok(Self { grid, rules, start, goals, items, pickups, key_names, has_doors: false })
    }

    /// The same rooms, pickups, keys and doors under other rules.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_rules(self, rules: Rules) -> Result<Self, Error> {
        let Self { grid, items, pickups, key_names, has_doors, .. } = self;
        Ok(Self { items, pickups, key_names, has_doors, ..Self::new(grid, rules)? })
    }

    /// Adds a potion or a monster. Entering any of its rooms uses up all of it.
    ///
    /// # Errors
    /// If a room is off the grid.
    pub fn add_pickup(&mut self, rooms: &[Pos], value: i32) -> Result<(), Error> {
        for &pos in rooms {
            check_on_grid("pickup", pos, self.grid.rows(), self.grid.cols())?;
        }
        if value != 0 {
            let pickup = self.pickups.len();
            self.pickups.push(value);
            for &pos in rooms {
                self.place(pos, pickup, |items| &mut items.pickups);
            }
        }
        Ok(())
    }

    /// Puts a key in a room. Entering the room gives the key for good.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn add_key(&mut self, pos: Pos, name: &str) -> Result<(), Error> {
        check_on_grid("key", pos, self.grid.rows(), self.grid.cols())?;
        let key = self.key_number(name);
        self.place(pos, key, |items| &mut items.keys);
        Ok(())
    }

    /// Makes a room a door, which only the key of that name opens.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn add_door(&mut self, pos: Pos, name: &str) -> Result<(), Error> {
        check_on_grid("door", pos, self.grid.rows(), self.grid.cols())?;
        let key = self.key_number(name);
        self.place(pos, key, |items| &mut items.doors);
        self.has_doors |= self.grid.get(pos).is_some();
        Ok(())
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The rules, as they were given.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The room entered first.
    pub fn start(&self) -> Pos {
        self.start
    }

    /// The rooms that end the walk, in reading order.
    pub fn goals(&self) -> &[Pos] {
        &self.goals
    }

    /// What a room holds; `None` for a wall or a place off the grid.
    #[inline]
    pub fn room(&self, pos: Pos) -> Option<Room<'_>> {
        self.grid.get(pos)?;
        let index = self.grid.index(pos);
        let (value, once) = self.split(index);
        let items = self.items(index);
        let pickups: i64 = items.pickups.iter().map(|&p| i64::from(self.pickups[p])).sum();
        let names = |keys: &[usize]| keys.iter().map(|&key| &*self.key_names[key]).collect();
        let (keys, doors) = (names(&items.keys), names(&items.doors));
        Some(Room { value, once: i64::from(once) + pickups, keys, doors })
    }

    fn key_number(&mut self, name: &str) -> usize {
        self.key_names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.key_names.push(name.to_owned());
            self.key_names.len() - 1
        })
    }

    fn place(&mut self, pos: Pos, item: usize, list: fn(&mut Items) -> &mut Vec<usize>) {
        if self.grid.get(pos).is_some() {
            let list = list(self.items.entry(self.grid.index(pos)).or_default());
            if !list.contains(&item) {
                list.push(item);
            }
        }
    }

    #[inline]
    pub(crate) fn items(&self, index: usize) -> &Items {
        self.items.get(&index).unwrap_or(&NO_ITEMS)
    }

    /// A room's cell as (what acts on every entry, what acts once).
    #[inline]
    pub(crate) fn split(&self, index: usize) -> (i32, i32) {
        let value = self.grid.value(index).unwrap_or(0);
        match self.rules.once {
            Once::Gains if value > 0 => (0, value),
            Once::All => (0, value),
            _ => (value, 0),
        }
    }

    /// Whether what a room does can depend on the walk so far.
    pub(crate) fn has_memory(&self) -> bool {
        let revisits = self.rules.moves != Moves::RightDown && self.rules.once != Once::None;
        self.has_doors
            || !self.pickups.is_empty()
            || revisits && (0..self.grid.cells.len()).any(|index| self.split(index).1 != 0)
    }

    #[inline]
    pub(crate) fn is_goal(&self, pos: Pos) -> bool {
        self.goals.binary_search(&pos).is_ok()
    }

    #[inline]
    pub(crate) fn is_door(&self, pos: Pos) -> bool {
        self.has_doors && !self.items(self.grid.index(pos)).doors.is_empty()
    }

    /// Where a move leads, unless a wall, the border or a corner is in the way.
    /// Whether a door there opens is the caller's question.
    #[inline]
    pub(crate) fn neighbour(&self, from: Pos, step: Move) -> Option<Pos> {
        let to = step.apply(from)?;
        self.grid.get(to)?;
        let is_clear = |pos| self.grid.get(pos).is_some() && !self.is_door(pos);
        let cuts_a_corner = step.is_diagonal()
            && !(is_clear(Pos::new(from.row, to.col)) && is_clear(Pos::new(to.row, from.col)));
        (!cuts_a_corner).then_some(to)
    }

    /// Every allowed move from a room, with where it leads.
    #[inline]
    pub(crate) fn neighbours(&self, from: Pos) -> impl Iterator<Item = (Move, Pos)> {
        let moves = self.rules.moves.list().iter();
        moves.filter_map(move |&step| Some((step, self.neighbour(from, step)?)))
    }
}
