//! Puts items in a level's rooms, and links and limits on its moves.

use std::sync::Arc;

use crate::level::gear::{Gear, Hurt};
use crate::level::items::Item;
use crate::level::passages::Exits;
use crate::level::rules::check_on_grid;
use crate::{Error, Formula, Level, Lock, Move, Notation, Pos, memory};

impl Level {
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
        self.add_keys_over(rooms, name, 1)
    }

    /// Adds one thing that gives several keys of a name, such as a sword that is worth 10 `attack`.
    ///
    /// # Errors
    /// If a room is off the grid, or the count is 0.
    pub fn add_keys_over(&mut self, rooms: &[Pos], name: &str, count: u32) -> Result<(), Error> {
        Notation::default().check_range("a count of keys", count.into(), 1, u32::MAX.into())?;
        let (rooms, name) = (self.open_rooms("key", rooms)?, self.items.name_number(name));
        self.items.add(Item::Key(name, count), rooms.into_iter());
        Ok(())
    }

    /// Has some rooms take a damage on every entry. Its names are those of keys, and stand for how
    /// many are held before the entry. It is in the level's own units, and is rounded up. Where it
    /// is no finite number, the room cannot be entered.
    ///
    /// ```
    /// use minhp::{Grid, Level, Moves, Options, Pos, Rules};
    ///
    /// // Boots on the left, and lava on the right.
    /// let mut rules = Rules::default();
    /// (rules.moves, rules.start) = (Moves::Four, Some(Pos::new(0, 1)));
    /// let mut level = Level::new(Grid::new(vec![-2, 0, 0, 0], 4)?, rules)?;
    /// level.add_key(Pos::new(0, 0), "boots")?;
    /// level.add_damage(&[Pos::new(0, 2)], &"20 - 15 * boots".parse()?)?;
    ///
    /// assert_eq!(minhp::solve(&level, &Options::default())?.need(), Some(8));
    /// # Ok::<(), minhp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a room is off the grid. Also if the formula names no key or one that a door spends, or
    /// rises with a key over the counts that the level allows. Every question checks that again,
    /// for the keys and rules that came later.
    pub fn add_damage(&mut self, rooms: &[Pos], formula: &Formula) -> Result<(), Error> {
        self.add_hurt(rooms, formula, false)
    }

    /// As [`add_damage`](Self::add_damage), but only the first entry of any of the rooms takes it.
    ///
    /// # Errors
    /// As for that.
    pub fn add_monster(&mut self, rooms: &[Pos], formula: &Formula) -> Result<(), Error> {
        self.add_hurt(rooms, formula, true)
    }

    fn add_hurt(&mut self, rooms: &[Pos], formula: &Formula, is_once: bool) -> Result<(), Error> {
        let (rooms, text) = (self.open_rooms("damage", rooms)?, formula.to_string());
        if formula.names().is_empty() {
            let cause =
                format!("the formula {text:?} names no key; give a fixed damage as a number");
            return Err(Error::Invalid(cause));
        } else if rooms.is_empty() {
            return Ok(());
        } else if !self.items.formula_numbers.contains_key(&text) {
            let names: Vec<_> =
                formula.names().iter().map(|name| self.items.name_number(name)).collect();
            let gear = Gear { formula: formula.clone(), checked_with: self.stamp(&names), names };
            self.check_formula(&gear)?;
            self.items.formula_numbers.insert(text.clone(), self.items.gear.len());
            self.items.gear.push(gear);
        }
        let hurt = Hurt { formula: self.items.formula_numbers[&text], is_once };
        self.items.add(Item::Hurt(hurt), rooms.into_iter());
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
            _ if !self.grid.contains(from) || !self.grid.contains(to) => Ok(()),
            _ => {
                let ends = (self.grid.index(from), self.grid.index(to));
                memory::push(&mut Arc::make_mut(&mut self.passages).walled_links, ends)
            }
        }
    }

    pub(super) fn check_link_cost(&self, cost: i32) -> Result<(), Error> {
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

    /// A room's number; `None` for a wall.
    pub(super) fn open_room(&self, what: &str, pos: Pos) -> Result<Option<usize>, Error> {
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
}
