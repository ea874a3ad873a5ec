//! Getting stuck and getting about, on the rare level where an entry kills or not by what is used up.
//!
//! Regions do not serve there, so this follows every move. A state is a node, a key state, and a
//! bit for each of the [deciding](Passable::deciding) pickups that is used up. Those may be very
//! many, so a rough search comes first, which leaves the bits out.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::entered::Entered;
use super::key_states::KeyStates;
use super::passable::Passable;
use super::regions::Lists;
use super::states::{MAX_BYTES, PATIENCE};
use super::trap::{Stuck, Trap};
use super::way::Way;
use crate::solve::clock::Deadline;
use crate::space::{Hop, Space};
use crate::walk::enter::Entry;
use crate::{Error, Level, Options, memory};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    node: u32,
    keys: u32,
    used: u64,
}

/// What a search makes of an entry that kills or not by what is used up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    /// The walker may go wherever that might be survived, and must get out by moves that always
    /// are. If that never gets stuck, no walk does.
    Rough,
    /// The walker makes only the entries that are always survived.
    Wary,
    Exact,
}

struct Search<'a> {
    level: &'a Level,
    moves: &'a Passable<'a>,
    doubt: Doubt,
    key_states: KeyStates<'a>,
    /// In the order they were met, each with the hop there and the state that it left.
    states: Vec<(State, Hop, u32)>,
    numbers: FxHashMap<State, u32>,
    /// Each move between states, from its end to its beginning.
    back: Vec<(u32, u32)>,
}

pub(super) fn stuck(
    level: &Level,
    moves: &Passable<'_>,
    options: &Options,
) -> Result<Stuck, Error> {
    let deadline = Deadline::new(options);
    for doubt in [Doubt::Rough, Doubt::Exact] {
        let Some(mut search) = Search::new(level, moves, doubt)? else { break };
        if search.states.is_empty() {
            return Ok(Stuck::Possible(Trap::at_end_of(level, &moves.space, Way::default())));
        }
        let explored = search.explore(options, deadline)?;
        match search.first_dead_end(explored)? {
            None if explored == search.states.len() => return Ok(Stuck::Never),
            Some(end) if doubt == Doubt::Exact => {
                return Ok(Stuck::Possible(Trap::at_end_of(
                    level,
                    &moves.space,
                    search.way_to(end),
                )));
            }
            _ => {}
        }
    }
    Ok(Stuck::Undecided)
}

/// Narrows what is known, until it is known of each thing whether one of its rooms is entered.
pub(super) fn enter(
    level: &Level,
    moves: &Passable<'_>,
    things: &[Vec<usize>],
    entered: &mut Entered,
    options: &Options,
) -> Result<(), Error> {
    let deadline = Deadline::new(options);
    for (doubt, deadline) in [(Doubt::Wary, deadline.share(2)), (Doubt::Exact, deadline)] {
        let Some(mut search) = Search::new(level, moves, doubt)? else { break };
        if search.roam(things, entered, options, deadline)? && doubt == Doubt::Exact {
            entered.maybe.clone_from(&entered.surely);
        }
    }
    Ok(())
}

impl<'a> Search<'a> {
    /// `None` if an exact state would have too many bits.
    fn new(level: &'a Level, moves: &'a Passable<'a>, doubt: Doubt) -> Result<Option<Self>, Error> {
        if doubt == Doubt::Exact && moves.deciding.len() > u64::BITS as usize {
            return Ok(None);
        }
        let (key_states, numbers) = (KeyStates::new(level), FxHashMap::default());
        let (states, back) = (Vec::new(), Vec::new());
        let mut search = Self { level, moves, doubt, key_states, states, numbers, back };
        if let Some(hop) = moves.first_hop(level) {
            search.make(hop, State { node: hop.node, keys: KeyStates::FIRST, used: 0 }, 0)?;
        }
        Ok(Some(search))
    }

    fn is_out_of_means(&self, options: &Options, deadline: Deadline) -> Result<bool, Error> {
        options.check_interrupt()?;
        let bytes = self.key_states.bytes() + 128 * self.states.len();
        Ok(deadline.has_passed() || bytes > MAX_BYTES || memory::check(bytes, 1).is_err())
    }

    /// Enters rooms, with the most keys first. Returns whether it ran out of states.
    fn roam(
        &mut self,
        things: &[Vec<usize>],
        entered: &mut Entered,
        options: &Options,
        deadline: Deadline,
    ) -> Result<bool, Error> {
        let (mut queue, mut queued, mut hops) = (BinaryHeap::new(), 0, Vec::new());
        let mut open = Vec::from_iter(things);
        for turn in 0_usize.. {
            for (state, ..) in &self.states[queued..] {
                queue.push((self.key_states.progress(state.keys), queued));
                queued += 1;
            }
            if turn % 4096 == 0 {
                open.retain(|rooms| entered.any_of(rooms).is_none());
                if open.is_empty() || turn > 0 && self.is_out_of_means(options, deadline)? {
                    return Ok(false);
                }
            }
            let Some((_, number)) = queue.pop() else { break };
            let (state, space) = (self.states[number].0, &self.moves.space);
            if !space.is_hub(state.node as usize) {
                entered.surely[space.room(state.node as usize)] = true;
            }
            for &hop in self.moves.hops_from(state.node as usize, &mut hops) {
                self.make(hop, state, number as u32)?;
            }
        }
        Ok(true)
    }

    fn is_goal(&self, state: State) -> bool {
        self.level.is_goal_node(&self.moves.space, state.node as usize)
    }

    /// Returns how many of the states had their moves made.
    fn explore(&mut self, options: &Options, deadline: Deadline) -> Result<usize, Error> {
        let (mut hops, mut explored) = (Vec::new(), 0_usize);
        while let Some(&(state, ..)) = self.states.get(explored) {
            if explored % 4096 == 4095 && self.is_out_of_means(options, deadline)? {
                break;
            }
            let looks = explored >= PATIENCE && explored.is_power_of_two();
            if looks && self.first_dead_end(explored)?.is_some() {
                break;
            }
            if !self.is_goal(state) {
                for &hop in self.moves.hops_from(state.node as usize, &mut hops) {
                    self.make(hop, state, explored as u32)?;
                }
            }
            explored += 1;
        }
        Ok(explored)
    }

    /// Makes a move from the state of this number, unless a door stays shut or the entry kills.
    fn make(&mut self, hop: Hop, from: State, number: u32) -> Result<(), Error> {
        let (level, room) = (self.level, self.moves.space.room(hop.node as usize));
        let mut to = State { node: hop.node, ..from };
        // The start is entered with nothing used up.
        let is_the_start = self.states.is_empty();
        let is_rough = self.doubt == Doubt::Rough && !is_the_start;
        let counts = |pickup, value: i64| {
            if self.doubt != Doubt::Exact {
                return is_the_start || value < 0;
            }
            // Where any other lies, it makes no difference to the moves that are passable.
            let Ok(bit) = self.moves.deciding.binary_search(&pickup) else { return true };
            to.used |= 1 << bit;
            from.used >> bit & 1 == 0
        };
        let damages = self.key_states.damages(from.keys);
        let lasting = level.lasting_damage(room, |formula| damages[formula]);
        let entry = Entry::without_pickups(level, room, hop.cost).less(lasting);
        let entry = entry.with_pickups(level.pickups_at(room, damages), counts);
        let is_survived = entry.change >= -level.rules.headroom();
        if !is_survived && !is_rough {
            return Ok(());
        }
        if level.items.keys_matter() && level.items.in_room(room).next().is_some() {
            let Some(keys) = self.key_states.enter(from.keys, room) else { return Ok(()) };
            to.keys = keys;
        }
        let next = *self.numbers.entry(to).or_insert(self.states.len() as u32);
        if next as usize == self.states.len() {
            memory::push(&mut self.states, (to, hop, number))?;
        }
        if is_survived { memory::push(&mut self.back, (next, number)) } else { Ok(()) }
    }

    fn first_dead_end(&self, explored: usize) -> Result<Option<usize>, Error> {
        let count = self.states.len();
        let is_open = |nth: usize| nth >= explored || self.is_goal(self.states[nth].0);
        let mut may_arrive = memory::collect((0..count).map(is_open))?;
        Lists::new(count, memory::collect(self.back.iter().copied())?)?.spread(&mut may_arrive)?;
        let is_in_a_room = |nth: usize| !self.moves.space.is_hub(self.states[nth].0.node as usize);
        Ok((0..count).find(|&nth| !may_arrive[nth] && is_in_a_room(nth)))
    }

    fn way_to(&self, end: usize) -> Way {
        let (last, _, before) = self.states[end];
        let spent = self.key_states.spent(self.states[before as usize].0.keys, last.keys);
        let (mut hops, mut number) = (Vec::new(), end);
        while number > 0 {
            let (_, hop, before) = self.states[number];
            if !self.moves.space.is_hub(hop.node as usize) {
                hops.push(hop);
            }
            number = before as usize;
        }
        hops.reverse();
        Way { hops, spent }
    }
}
