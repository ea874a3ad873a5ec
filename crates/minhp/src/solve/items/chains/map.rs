//! A board as *places*. A monster, a door or a goal is a *blocker*, and a place of its own. The
//! other stops make *regions*, in which everything can be had for nothing.

use rustc_hash::FxHashSet;

use crate::level::items::Item;
use crate::solve::items::board::{Board, Leg};
use crate::solve::locks::KeyStates;
use crate::{Error, memory};

const NONE: u32 = u32::MAX;

impl Board<'_> {
    /// Whether nothing takes or gives health twice, and every step can be taken back. Then it does
    /// not matter where the walker stands.
    pub(crate) fn is_free_to_walk(&self) -> bool {
        let legs =
            || self.stops().flat_map(|from| self.legs(from).iter().map(move |leg| (from, leg)));
        let is_free = |leg: &Leg| (leg.loss, leg.cost, self.stop(leg.to).value) == (0, 0, 0);
        // A potion that heals more with gear would be worth putting off.
        let goes_by_gear = self.stops().any(|stop| self.stop(stop).always_hurts)
            || self.pickups.iter().any(|pickup| pickup.is_potion() && pickup.formula.is_some());
        if self.heals_for_ever()
            || goes_by_gear
            || !legs().all(|(_, leg)| is_free(leg))
            || !is_free(&self.first_leg())
        {
            return false;
        }
        let ways = FxHashSet::from_iter(legs().map(|(from, leg)| (from, leg.to)));
        ways.iter().all(|&(from, to)| self.stop(to).is_goal || ways.contains(&(to, from)))
            && !KeyStates::new(self.level).can_shut_doors()
    }
}

#[derive(Default)]
pub(super) struct Place {
    /// A blocker's own stop.
    pub(super) blocker: Option<u32>,
    /// Its stops with a potion or a key.
    pub(super) prizes: Vec<u32>,
    /// The places that it leads to.
    pub(super) beside: Vec<u32>,
}

pub(super) struct Map {
    /// The first holds the entrance.
    pub(super) places: Vec<Place>,
    pub(super) place_of: Vec<u32>,
}

fn is_a_blocker(board: &Board<'_>, stop: u32) -> bool {
    stop != board.entrance()
        && (board.stop(stop).is_goal
            || board.level.items.is_door(board.room(stop))
            || board.lying_at(stop).iter().any(|&pickup| !board.is_potion(pickup)))
}

fn has_a_prize(board: &Board<'_>, stop: u32) -> bool {
    let mut items = board.level.items.in_room(board.room(stop));
    board.has_potion(stop)
        || board.stop(stop).has_keys && items.any(|it| matches!(it.1, Item::Key(..)))
}

impl Map {
    pub(super) fn new(board: &Board<'_>) -> Result<Self, Error> {
        let mut map =
            Self { places: Vec::new(), place_of: memory::filled(NONE, board.stop_count())? };
        for stop in [board.entrance()].into_iter().chain(board.stops()) {
            if map.place_of[stop as usize] == NONE {
                map.add_place(board, stop)?;
            }
        }
        for (stop, &from) in (0..).zip(&map.place_of) {
            let onward = board.legs(stop).iter().map(|leg| map.place_of[leg.to as usize]);
            map.places[from as usize].beside.extend(onward.filter(|&to| to != from));
        }
        for place in &mut map.places {
            place.beside.sort_unstable();
            place.beside.dedup();
        }
        Ok(map)
    }

    fn add_place(&mut self, board: &Board<'_>, first: u32) -> Result<(), Error> {
        let blocker = is_a_blocker(board, first).then_some(first);
        let (mut place, mut todo) = (Place { blocker, ..Place::default() }, vec![first]);
        self.place_of[first as usize] = self.places.len() as u32;
        while let Some(stop) = todo.pop() {
            place.prizes.extend(has_a_prize(board, stop).then_some(stop));
            for &Leg { to, .. } in board.legs(stop).iter().filter(|_| blocker.is_none()) {
                if self.place_of[to as usize] == NONE && !is_a_blocker(board, to) {
                    self.place_of[to as usize] = self.places.len() as u32;
                    memory::push(&mut todo, to)?;
                }
            }
        }
        memory::push(&mut self.places, place)
    }
}
