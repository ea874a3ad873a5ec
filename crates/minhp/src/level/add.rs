//! Puts items in a level's rooms, and links and limits on its moves.

use std::sync::Arc;

use crate::level::items::Item;
use crate::level::passages::Exits;
use crate::level::rules::check_on_grid;
use crate::{Error, Level, Lock, Move, Notation, Pos};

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
