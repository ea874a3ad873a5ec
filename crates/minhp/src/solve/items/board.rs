//! A level laid out for searching, as stops and the legs between them.
//!
//! At first every node is a *stop*, and every move a *leg*. [`contract`](super::contract) leaves
//! only the stops where something can happen. A *pickup* is a potion or a monster.

use rustc_hash::FxHashMap;

use crate::level::gear::Hurt;
use crate::level::items::Item;
use crate::level::rules::NEVER;
use crate::solve::locks::KeyStates;
use crate::space::{AnySpace, Space};
use crate::walk::enter::Entry;
use crate::{Error, Level, memory};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Leg {
    /// What the nodes on the way take.
    pub(super) loss: i64,
    pub(super) to: u32,
    /// The cost of the last move, which acts together with the stop.
    pub(super) cost: i32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stop {
    pub(super) node: u32,
    /// What acts on every entry, with the best gear.
    pub(super) value: i64,
    first_leg: u32,
    first_pickup: u32,
    pub(super) is_goal: bool,
    pub(super) refills: bool,
    /// Whether a key or a door is here, or a formula that may keep the walker out.
    pub(super) has_keys: bool,
    /// Whether a formula acts on every entry.
    pub(super) always_hurts: bool,
    /// Whether some move into it gains, every time.
    pub(super) heals: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Pickup {
    /// The most that a potion heals, or the negative of the most that a monster takes.
    pub(super) value: i64,
    /// What gives its value, if that depends on gear. A formula that may take or give health makes
    /// both a monster and a potion, of which each does only its own part.
    pub(super) formula: Option<usize>,
    /// The most that it saves to go through a dead monster rather than round it.
    pub(super) shortcut: i64,
    /// At how many stops it lies.
    pub(super) size: u32,
}

impl Pickup {
    pub(super) fn is_potion(self) -> bool {
        self.value > 0
    }

    /// What it does, given the damage of each formula.
    #[inline]
    pub(super) fn value_at(self, damages: &[i64]) -> i64 {
        match self.formula {
            None => self.value,
            Some(formula) if self.is_potion() => (-damages[formula]).max(0),
            Some(formula) => (-damages[formula]).min(0),
        }
    }
}

pub(crate) struct Board<'a> {
    pub(super) level: &'a Level,
    pub(super) space: AnySpace<'a>,
    pub(super) headroom: i64,
    /// After the level's own come the entrance, and one to end the lists.
    stops: Vec<Stop>,
    legs: Vec<Leg>,
    lying: Vec<u32>,
    pub(super) pickups: Vec<Pickup>,
    /// The number here of each pickup that the level has a number for, and whether it heals.
    numbers: FxHashMap<(usize, bool), u32>,
    /// What each formula takes with all gear, and with that of the start.
    pub(super) least_damages: Vec<i64>,
    most_damages: Vec<i64>,
    /// For a contracted board, the one it was made of, and which of that one's stops no leg passes.
    pub(super) finer: Option<Box<(Self, Vec<bool>)>>,
}

fn end_of<T>(list: &[T]) -> Result<u32, Error> {
    let cause = "one-time rooms and doors serve up to 2^32 moves; use a smaller level";
    list.len().try_into().map_err(|_| Error::TooLarge(cause.into()))
}

impl<'a> Board<'a> {
    /// With a stop for each node, of the same number.
    pub(super) fn of_nodes(level: &'a Level) -> Result<Self, Error> {
        let (mut board, mut hops, mut legs) = (Self::empty(level)?, Vec::new(), Vec::new());
        let mut is_goal = memory::filled(false, board.space.node_count())?;
        level.goal_nodes(&board.space).into_iter().for_each(|goal| is_goal[goal] = true);
        for (node, is_goal) in is_goal.into_iter().enumerate() {
            legs.clear();
            if !is_goal && level.grid.value(board.space.room(node)).is_some() {
                let onward = board.space.hops_from(node, &mut hops).iter();
                legs.extend(onward.map(|hop| Leg { loss: 0, to: hop.node, cost: hop.cost }));
            }
            board.add_stop(node as u32, is_goal, &legs)?;
        }
        board.add_entrance(level.start_node() as u32)
    }

    pub(super) fn empty(level: &'a Level) -> Result<Self, Error> {
        Ok(Self {
            level,
            space: level.any_space()?,
            headroom: level.rules.headroom(),
            stops: Vec::new(),
            legs: Vec::new(),
            lying: Vec::new(),
            pickups: Vec::new(),
            numbers: FxHashMap::default(),
            least_damages: level.least_damages(),
            most_damages: level.most_damages(),
            finer: None,
        })
    }

    pub(super) fn add_stop(&mut self, node: u32, is_goal: bool, legs: &[Leg]) -> Result<(), Error> {
        let (level, room) = (self.level, self.space.room(node as usize));
        let is_a_lock = |(_, item)| matches!(item, Item::Key(..) | Item::Door(..));
        let stop = Stop {
            node,
            value: self.value(room, &self.least_damages),
            always_hurts: level.hurts(room).any(|hurt| !hurt.1.is_once),
            is_goal,
            refills: level.refills(room),
            has_keys: level.items.keys_matter() && level.items.in_room(room).any(is_a_lock)
                || level.is_barred(room, &self.most_damages),
            ..Stop::default()
        };
        self.push(stop, legs)?;
        for (item, value) in level.pickups(room) {
            self.add_pickup(item, value, None)?;
        }
        for (item, Hurt { formula, .. }) in level.hurts(room).filter(|hurt| hurt.1.is_once) {
            let (harm, healing) =
                (self.most_damages[formula].max(0), -self.least_damages[formula].min(0));
            for value in [-harm, healing].into_iter().filter(|&value| value != 0) {
                self.add_pickup(item, value, Some(formula))?;
            }
        }
        Ok(())
    }

    fn value(&self, room: usize, damages: &[i64]) -> i64 {
        i64::from(self.level.split(room).0)
            - self.level.lasting_damage(room, |formula| damages[formula])
    }

    fn push(&mut self, stop: Stop, legs: &[Leg]) -> Result<(), Error> {
        let (first_leg, first_pickup) = (end_of(&self.legs)?, end_of(&self.lying)?);
        memory::push(&mut self.stops, Stop { first_leg, first_pickup, ..stop })?;
        memory::reserve(&mut self.legs, legs.len())?;
        self.legs.extend(legs);
        Ok(())
    }

    fn add_pickup(&mut self, item: usize, value: i64, formula: Option<usize>) -> Result<(), Error> {
        let bytes = 16 * self.numbers.len();
        self.numbers.try_reserve(1).map_err(|_| Error::OutOfMemory { bytes })?;
        let number = *self.numbers.entry((item, value > 0)).or_insert(self.pickups.len() as u32);
        if number as usize == self.pickups.len() {
            memory::push(
                &mut self.pickups,
                Pickup { value, formula, shortcut: value.abs(), size: 0 },
            )?;
        }
        self.pickups[number as usize].size += 1;
        memory::push(&mut self.lying, number)
    }

    /// Completes a board that has all its other stops.
    pub(super) fn add_entrance(mut self, start: u32) -> Result<Self, Error> {
        for leg in &self.legs {
            let stop = &mut self.stops[leg.to as usize];
            stop.heals |= stop.value > leg.cost.into();
        }
        self.push(Stop::default(), &[Leg { loss: 0, to: start, cost: 0 }])?;
        self.push(Stop::default(), &[])?;
        self.numbers = FxHashMap::default();
        Ok(self)
    }

    /// The stop where every walk begins. Its one leg enters the start, and none leads back.
    pub(super) fn entrance(&self) -> u32 {
        self.stops.len() as u32 - 2
    }

    pub(super) fn first_leg(&self) -> Leg {
        self.legs(self.entrance())[0]
    }

    /// How many stops there are, with the entrance.
    pub(super) fn stop_count(&self) -> usize {
        self.stops.len() - 1
    }

    /// The stops but for the entrance.
    pub(super) fn stops(&self) -> std::ops::Range<u32> {
        0..self.entrance()
    }

    #[inline]
    pub(super) fn stop(&self, stop: u32) -> &Stop {
        &self.stops[stop as usize]
    }

    pub(super) fn room(&self, stop: u32) -> usize {
        self.space.room(self.stop(stop).node as usize)
    }

    pub(super) fn leg_count(&self) -> usize {
        self.legs.len()
    }

    /// The legs that leave a stop, by rising loss. A goal has none.
    #[inline]
    pub(super) fn legs(&self, stop: u32) -> &[Leg] {
        &self.legs[self.stop(stop).first_leg as usize..self.stop(stop + 1).first_leg as usize]
    }

    /// The numbers of the pickups at a stop.
    #[inline]
    pub(super) fn lying_at(&self, stop: u32) -> &[u32] {
        &self.lying
            [self.stop(stop).first_pickup as usize..self.stop(stop + 1).first_pickup as usize]
    }

    #[inline]
    pub(super) fn is_potion(&self, pickup: u32) -> bool {
        self.pickups[pickup as usize].is_potion()
    }

    pub(super) fn has_potion(&self, stop: u32) -> bool {
        self.lying_at(stop).iter().any(|&pickup| self.is_potion(pickup))
    }

    /// Whether entering a stop only ever takes the same health.
    pub(super) fn is_plain(&self, stop: u32) -> bool {
        self.holds_only_pickups(stop) && self.lying_at(stop).is_empty()
    }

    pub(super) fn holds_only_keys(&self, stop: u32) -> bool {
        let Stop { is_goal, refills, heals, .. } = *self.stop(stop);
        let mut items = self.level.items.in_room(self.room(stop));
        !(is_goal || refills || heals)
            && self.lying_at(stop).is_empty()
            && items.all(|(_, item)| matches!(item, Item::Key(..)))
    }

    pub(super) fn holds_only_pickups(&self, stop: u32) -> bool {
        let Stop { is_goal, refills, has_keys, always_hurts, heals, .. } = *self.stop(stop);
        !(is_goal || refills || has_keys || always_hurts || heals)
    }

    /// For each stop, the spare with which entering it wins: 0 at a goal, and else [`NEVER`].
    pub(super) fn goals(&self) -> Result<Vec<i64>, Error> {
        memory::collect(self.stops.iter().map(|stop| if stop.is_goal { 0 } else { NEVER }))
    }

    /// What the end of a leg does to health, given the damage of each formula. `use_up` says of each
    /// pickup whether it was still there.
    #[inline]
    pub(super) fn enter(
        &self,
        leg: Leg,
        damages: &[i64],
        use_up: impl FnMut(u32, i64) -> bool,
    ) -> Entry {
        let stop = self.stop(leg.to);
        let value =
            if stop.always_hurts { self.value(self.room(leg.to), damages) } else { stop.value };
        let with_value = |&pickup: &u32| (pickup, self.pickups[pickup as usize].value_at(damages));
        let entry = Entry { change: value - i64::from(leg.cost), refills: stop.refills };
        entry.with_pickups(self.lying_at(leg.to).iter().map(with_value), use_up)
    }

    /// The key state after entering a stop; `None` if a door stays shut.
    #[inline]
    pub(super) fn use_keys(&self, states: &mut KeyStates<'_>, keys: u32, stop: u32) -> Option<u32> {
        if self.stop(stop).has_keys { states.enter(keys, self.room(stop)) } else { Some(keys) }
    }

    pub(crate) fn potion_count(&self) -> usize {
        self.pickups.iter().filter(|pickup| pickup.is_potion()).count()
    }

    pub(crate) fn pickup_count(&self) -> usize {
        self.pickups.len()
    }

    /// Whether something heals more than once.
    pub(crate) fn heals_for_ever(&self) -> bool {
        self.stops.iter().any(|stop| stop.heals || stop.refills)
    }
}
