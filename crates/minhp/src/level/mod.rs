//! What a level is: a layout, what lies in its rooms and leads out of them, and rules.

pub(crate) mod atlas;
mod checks;
pub(crate) mod frame;
pub(crate) mod grid;
pub(crate) mod items;
pub(crate) mod layout;
mod make;
pub(crate) mod moves;
pub(crate) mod notation;
pub(crate) mod passages;
pub(crate) mod resolution;
pub(crate) mod rules;
pub(crate) mod terrain;
pub(crate) mod tiling;

use std::sync::Arc;

use crate::level::items::{Item, Items};
use crate::level::passages::{Exits, Passages};
use crate::level::rules::check_on_grid;
use crate::{
    Error, Grid, Layout, Link, Lock, Move, Notation, Object, Once, Pos, Resolution, Rules, Step,
    Terrain, Tiling, memory,
};

/// Rooms in a [`Layout`] and under [`Rules`], with their pickups, keys, doors and links.
///
/// A level may lack a start, a goal or a cap. Each question checks for what it needs.
#[derive(Debug, Clone)]
pub struct Level {
    pub(crate) layout: Layout,
    pub(crate) grid: Grid,
    pub(crate) rules: Rules,
    pub(crate) notation: Notation,
    pub(crate) start: Pos,
    /// Those that lie on the grid, sorted.
    pub(crate) goals: Vec<Pos>,
    /// A bit for each room that refills; empty if none does.
    pub(crate) refills: Vec<u64>,
    pub(crate) items: Items,
    /// Shared with the simpler levels that a search derives.
    pub(crate) passages: Arc<Passages>,
}

/// A grid and one map that play alike are the same level.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        (&self.grid, &self.rules, &self.notation) == (&other.grid, &other.rules, &other.notation)
            && (self.has_start(), &self.goals) == (other.has_start(), &other.goals)
            && (&self.items, &self.passages) == (&other.items, &other.passages)
            && self.terrain() == other.terrain()
    }
}

impl Eq for Level {}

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
    /// The lock of each of those doors.
    pub locks: Vec<Lock>,
    /// Whether it sets health to the cap.
    pub refills: bool,
    /// The only moves that leave it; `None` if the rules alone decide.
    pub exits: Option<Vec<Move>>,
    /// Whether only a link leaves it, once an ordinary move has entered it.
    pub is_forced: bool,
    /// The moves that a fence blocks.
    pub fences: Vec<Move>,
}

impl Level {
    /// How its rooms lie.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The heights of its rooms, if they have any.
    pub fn terrain(&self) -> Option<&Terrain> {
        match &self.layout {
            Layout::Terrain(terrain) => Some(terrain),
            _ => None,
        }
    }

    /// The room that is written `3,4`, `cellar:3,4` or `depot`.
    ///
    /// # Errors
    /// If the text names no room.
    pub fn find(&self, text: &str) -> Result<Pos, Error> {
        let pos = self.notation.atlas.find(text);
        let pos = pos.map_err(|why| Error::Invalid(format!("{text:?} {why}")))?;
        check_on_grid("room", pos, self.grid.rows(), self.grid.cols())?;
        Ok(pos)
    }

    /// A health in the level's own units, as whole multiples of its resolution, rounded down.
    /// [`Notation::amount`] is the way back.
    ///
    /// # Errors
    /// If it is no number, or over 2^53 multiples either way.
    pub fn units(&self, health: f64) -> Result<i64, Error> {
        let units = self.notation.resolution.unwrap_or(Resolution::ONE).units(health);
        units.ok_or_else(|| Error::Invalid(format!("{health} is out of range; give less")))
    }

    /// A copy, or an error where [`clone`](Clone::clone) would abort.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn try_clone(&self) -> Result<Self, Error> {
        memory::check(self.grid.cells.len() + 32 * self.items.by_room.len(), size_of::<i32>())?;
        Ok(self.clone())
    }

    /// Adds a potion or a monster. Entering any of its rooms uses up all of it.
    ///
    /// # Errors
    /// If a room is off the grid.
    pub fn add_pickup(&mut self, rooms: &[Pos], value: i32) -> Result<(), Error> {
        let rooms = self.open_rooms("pickup", rooms)?;
        if value != 0 {
            self.items.add(Item::Pickup(value), rooms.into_iter());
        }
        Ok(())
    }

    /// Puts a key in a room. The first entry gives it.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn add_key(&mut self, pos: Pos, name: &str) -> Result<(), Error> {
        self.add_key_over(&[pos], name)
    }

    /// Adds one key that covers several rooms.
    ///
    /// # Errors
    /// If a room is off the grid.
    pub fn add_key_over(&mut self, rooms: &[Pos], name: &str) -> Result<(), Error> {
        let (rooms, name) = (self.open_rooms("key", rooms)?, self.items.name_number(name));
        self.items.add(Item::Key(name), rooms.into_iter());
        Ok(())
    }

    /// Makes a room a door, which only a key of that name opens. The key is kept.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn add_door(&mut self, pos: Pos, name: &str) -> Result<(), Error> {
        self.add_door_over(&[pos], name, Lock::default())
    }

    /// Adds one door that covers some rooms, and may take several keys or spend them.
    ///
    /// # Errors
    /// If a room is off the grid, or the lock takes no key.
    pub fn add_door_over(&mut self, rooms: &[Pos], name: &str, lock: Lock) -> Result<(), Error> {
        let most = u32::MAX.into();
        Notation::default().check_range("a door's count of keys", lock.count.into(), 1, most)?;
        let (rooms, name) = (self.open_rooms("door", rooms)?, self.items.name_number(name));
        self.items.add(Item::Door(name, lock), rooms.into_iter());
        Ok(())
    }

    /// Adds a one-way move from one room to any other. A cost below 0 heals. A link
    /// to or from a wall does nothing.
    ///
    /// # Errors
    /// If a room is off the grid, the cost is `i32::MIN`, or there are 10^8 links already.
    pub fn add_link(&mut self, from: Pos, to: Pos, cost: i32) -> Result<(), Error> {
        self.check_link_cost(cost)?;
        match (self.open_room("link", from)?, self.open_room("link", to)?) {
            (Some(from), Some(to)) => Arc::make_mut(&mut self.passages).add_link(from, to, cost),
            _ => Ok(()),
        }
    }

    fn check_link_cost(&self, cost: i32) -> Result<(), Error> {
        self.notation.check_range("a link's cost", cost.into(), (-i32::MAX).into(), i32::MAX.into())
    }

    /// Lets no other ordinary moves than these leave a room.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn limit_exits(&mut self, pos: Pos, moves: &[Move]) -> Result<(), Error> {
        self.restrict(pos, Exits::only(moves))
    }

    /// Lets only a link leave a room, once an ordinary move has entered it.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn force(&mut self, pos: Pos) -> Result<(), Error> {
        self.restrict(pos, Exits::FORCED)
    }

    /// Blocks the move from a room in a direction, and the move back.
    ///
    /// # Errors
    /// If the room is off the grid.
    pub fn add_fence(&mut self, pos: Pos, step: Move) -> Result<(), Error> {
        let Some(from) = self.open_room("fence", pos)? else { return Ok(()) };
        let to = self.beside(pos, step).filter(|&to| self.grid.get(to).is_some());
        let Some(to) = to.map(|to| self.grid.index(to)) else { return Ok(()) };
        let (passages, rooms) = (Arc::make_mut(&mut self.passages), self.grid.cells.len());
        passages.add_fence(from, rooms, step)?;
        passages.add_fence(to, rooms, step.reversed())
    }

    /// How its rooms and amounts are written.
    pub fn notation(&self) -> &Notation {
        &self.notation
    }

    /// The ordinary moves that the rules allow. A graph has none.
    pub fn moves(&self) -> &'static [Move] {
        match self.layout {
            Layout::Graph(_) => &[],
            _ => self.rules.tiling.moves(self.rules.moves),
        }
    }

    /// Where a step leads, on rooms of any shape and from map to map, whether or not it can
    /// be made. `None` if no room lies there.
    pub fn destination(&self, from: Pos, step: Step) -> Option<Pos> {
        match step {
            Step::Move(step) => self.beside(from, step),
            Step::Link(to) => Some(to),
        }
    }

    pub(crate) fn beside(&self, from: Pos, step: Move) -> Option<Pos> {
        if let Layout::Graph(_) = self.layout {
            return None;
        } else if let Some((at, find)) = self.notation.atlas.around(from) {
            return find(self.rules.tiling.beside(at, step)?);
        }
        let (row, col) = self.rules.tiling.beside((from.row as i64, from.col as i64), step)?;
        let to = Pos::new(row.try_into().ok()?, col.try_into().ok()?);
        self.grid.contains(to).then_some(to)
    }

    pub(crate) fn is_one_square_grid(&self) -> bool {
        self.rules.tiling == Tiling::Squares && self.notation.atlas.size().is_none()
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The rules, as they were given.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether it has a start. Maps and graphs have none until they are given one.
    pub fn has_start(&self) -> bool {
        self.rules.start.is_some() || self.layout.ends_in_corners()
    }

    /// The room entered first; the top left if it [has](Self::has_start) none.
    pub fn start(&self) -> Pos {
        self.start
    }

    /// The rooms that end the walk, in reading order.
    pub fn goals(&self) -> &[Pos] {
        &self.goals
    }

    /// The links from [`add_link`](Self::add_link), in the order they were added.
    pub fn single_links(&self) -> impl Iterator<Item = Link> {
        self.links().take(self.passages.links.len())
    }

    /// The [single links](Self::single_links), and then those of the [`portals`](Self::portals).
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link> {
        self.passages.all_links(&self.grid)
    }

    /// Each potion, monster, key and door in the order they were added, with its rooms.
    pub fn objects(&self) -> Vec<(Object<'_>, Vec<Pos>)> {
        let object = |item: &Item| match *item {
            Item::Pickup(value) => Object::Pickup(value),
            Item::Key(name) => Object::Key(&self.items.key_names[name]),
            Item::Door(name, lock) => Object::Door(&self.items.key_names[name], lock),
        };
        let mut objects =
            Vec::from_iter(self.items.all.iter().map(|item| (object(item), Vec::new())));
        for (&room, numbers) in &self.items.by_room {
            numbers.iter().for_each(|&number| objects[number].1.push(self.grid.pos(room)));
        }
        objects.iter_mut().for_each(|object| object.1.sort_unstable());
        objects.retain(|object| !object.1.is_empty());
        objects
    }

    /// Whether there are no links, and no room holds an item, refills or limits its exits.
    pub fn has_only_values(&self) -> bool {
        self.items.by_room.is_empty()
            && self.rules.once == Once::None
            && self.refills.is_empty()
            && self.passages.is_empty()
    }

    /// What a room holds; `None` for a wall or a place off the grid.
    #[inline]
    pub fn room(&self, pos: Pos) -> Option<Room<'_>> {
        self.grid.get(pos)?;
        let index = self.grid.index(pos);
        let ((value, once), exits) = (self.split(index), self.passages.exits(index));
        let (keys, doors, locks) = Default::default();
        let is_fenced = |&step: &Move| !exits.allows(step) && self.passages.is_fenced(index, step);
        let is_an_exit = |step: &Move| exits.allows(*step) || is_fenced(step);
        let is_limited = !Move::ALL.iter().all(is_an_exit);
        let mut room = Room {
            value,
            once: once.into(),
            keys,
            doors,
            locks,
            refills: self.refills(index),
            exits: is_limited.then(|| Move::ALL.into_iter().filter(is_an_exit).collect()),
            fences: Move::ALL.into_iter().filter(is_fenced).collect(),
            is_forced: exits.is_forced(),
        };
        for (_, item) in self.items.in_room(index) {
            match item {
                Item::Pickup(value) => room.once += i64::from(value),
                Item::Key(name) => room.keys.push(&self.items.key_names[name]),
                Item::Door(name, lock) => {
                    room.doors.push(&self.items.key_names[name]);
                    room.locks.push(lock);
                }
            }
        }
        Some(room)
    }

    /// A room's number; `None` for a wall.
    fn open_room(&self, what: &str, pos: Pos) -> Result<Option<usize>, Error> {
        check_on_grid(what, pos, self.grid.rows(), self.grid.cols())?;
        Ok(self.grid.get(pos).map(|_| self.grid.index(pos)))
    }

    fn open_rooms(&self, what: &str, rooms: &[Pos]) -> Result<Vec<usize>, Error> {
        rooms.iter().filter_map(|&pos| self.open_room(what, pos).transpose()).collect()
    }

    fn restrict(&mut self, pos: Pos, exits: Exits) -> Result<(), Error> {
        let Some(room) = self.open_room("one-way room", pos)? else { return Ok(()) };
        Arc::make_mut(&mut self.passages).restrict(room, self.grid.cells.len(), exits)
    }

    /// A room's cell as (what acts on every entry, what acts once).
    #[inline]
    pub(crate) fn split(&self, room: usize) -> (i32, i32) {
        let value = self.grid.value(room).unwrap_or(0);
        match self.rules.once {
            Once::Gains if value > 0 => (0, value),
            Once::All => (0, value),
            _ => (value, 0),
        }
    }

    #[inline]
    pub(crate) fn refills(&self, room: usize) -> bool {
        self.refills.get(room / 64).is_some_and(|word| word >> (room % 64) & 1 == 1)
    }

    #[inline]
    pub(crate) fn is_goal(&self, pos: Pos) -> bool {
        self.goals.binary_search(&pos).is_ok()
    }

    /// How many keys of each name the walker starts with.
    pub(crate) fn starting_keys(&self) -> Vec<u64> {
        let count = |name| self.rules.keys.get(name).map_or(0, |&count| count.into());
        self.items.key_names.iter().map(count).collect()
    }
}
