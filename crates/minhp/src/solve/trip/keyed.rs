//! The least total to a goal with health left aside, for a walker who has to fetch keys on the way.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use super::limit::Limit;
use super::ways::Ways;
use crate::solve::locks::KeyStates;
use crate::space::Space;
use crate::{Error, memory};

/// A level may have so many states for each node, and so many in all.
const STATES_A_NODE: usize = if cfg!(test) { 2 } else { 32 };
const MOST_STATES: usize = 1 << 20;

/// A node, and the key state after entering it.
type State = (u32, u32);

pub(super) struct Keyed<'a> {
    key_states: KeyStates<'a>,
    numbers: FxHashMap<State, u32>,
    /// For each state by its number.
    sums: Vec<f64>,
}

/// The state that a move enters, the one that it leaves, and its weight.
type Back = (u32, u32, f64);

impl<'a> Keyed<'a> {
    /// Counts all keys, or if that makes too many states, those that never run out. `None` if even
    /// those do. One who `is_hurried` goes straight to the second.
    pub(super) fn new<S: Space>(
        ways: &Ways<'a, S>,
        is_hurried: bool,
    ) -> Result<Option<Self>, Error> {
        if !is_hurried && let Some(all) = Self::of(ways, KeyStates::new(ways.level))? {
            return Ok(Some(all));
        }
        Self::of(ways, KeyStates::of_lasting_keys(ways.level))
    }

    fn of<S: Space>(ways: &Ways<'a, S>, key_states: KeyStates<'a>) -> Result<Option<Self>, Error> {
        let mut keyed = Self { key_states, numbers: FxHashMap::default(), sums: Vec::new() };
        let Some(mut moves) = keyed.explore(ways)? else { return Ok(None) };
        moves.sort_unstable_by_key(|back| back.0);
        keyed.add_up(&moves, ways.weights.usual)?;
        Ok(Some(keyed))
    }

    /// The key state after entering a room. A door that stays shut does so in the real game too.
    pub(super) fn enter(&mut self, keys: u32, room: usize) -> Option<u32> {
        self.key_states.enter(keys, room)
    }

    pub(super) fn get(&self, node: usize, keys: u32) -> f64 {
        self.numbers.get(&(node as u32, keys)).map_or(0.0, |&number| self.sums[number as usize])
    }

    /// Numbers the states that a walk gets to, and lists the moves between them.
    fn explore<S: Space>(&mut self, ways: &Ways<'a, S>) -> Result<Option<Vec<Back>>, Error> {
        let Ways { level, space, limit, .. } = ways;
        let (most, start) =
            (MOST_STATES.min(STATES_A_NODE * space.node_count()), level.start_node());
        let mut states =
            Vec::from_iter(self.enter(KeyStates::FIRST, start).map(|it| (start as u32, it)));
        self.numbers.extend(states.iter().map(|&state| (state, 0)));
        let (mut moves, mut leaving) = (Vec::new(), Vec::new());
        while let Some(&(node, before)) = states.get(self.sums.len()) {
            let (from, is_goal) = (self.sums.len(), level.is_goal_node(space, node as usize));
            memory::push(&mut self.sums, if is_goal { 0.0 } else { f64::INFINITY })?;
            if (from + 1).is_multiple_of(Limit::STEP) {
                limit.count_step()?;
            }
            if states.len() > most || limit.is_reached() {
                return Ok(None);
            } else if is_goal {
                continue;
            }
            ways.leaving(node as usize, &mut leaving);
            for &(hop, weight) in &leaving {
                let room = space.room(hop.node as usize);
                let has_items = level.items.by_room.contains_key(&room);
                let Some(keys) = (if has_items { self.enter(before, room) } else { Some(before) })
                else {
                    continue;
                };
                let to = *self.numbers.entry((hop.node, keys)).or_insert(states.len() as u32);
                if to as usize == states.len() {
                    memory::push(&mut states, (hop.node, keys))?;
                }
                memory::push(&mut moves, (to, from as u32, weight))?;
            }
        }
        Ok(Some(moves))
    }

    /// Dijkstra's method from the goals backwards, along moves that are sorted by their ends.
    fn add_up(&mut self, moves: &[Back], usual: f64) -> Result<(), Error> {
        let mut agenda = Agenda::new(usual / 2.0);
        for goal in (0..self.sums.len()).filter(|&state| self.sums[state] == 0.0) {
            agenda.push(Reverse((0, goal as u32)))?;
        }
        while let Some(Reverse((bits, to))) = agenda.pop()? {
            let sum = f64::from_bits(bits);
            let entering = moves[moves.partition_point(|back| back.0 < to)..].iter();
            for &(_, from, weight) in entering.take_while(|back| back.0 == to) {
                if sum + weight < self.sums[from as usize] {
                    self.sums[from as usize] = sum + weight;
                    agenda.push(Reverse(((sum + weight).to_bits(), from)))?;
                }
            }
        }
        Ok(())
    }
}
