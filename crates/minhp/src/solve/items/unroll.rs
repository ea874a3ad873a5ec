//! A level with items as a graph without: a node for each room and all that may be used up there.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::{Board, Leg};
use super::fronts::put;
use crate::level::passages::Edge;
use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::solve::locks::KeyStates;
use crate::space::Space;
use crate::{Atlas, Error, Grid, Layout, Level, Notation, Once, Options, Pos, Rules, memory};

const MAX_STATES: usize = if cfg!(test) { 200 } else { 2_000_000 };
const MAX_BYTES: usize = 64 << 20;

/// A node, a key state, the number of the set of pickups that are used up, and the state's value.
type State = (u32, u32, u32, i32);

pub(crate) struct Unrolled {
    /// It starts at its first node, which lies before the level's start.
    pub(crate) graph: Level,
    /// The room of each node. A hub lies past the last room.
    pub(crate) rooms: Vec<u32>,
}

/// What keeps the graph small.
#[derive(Clone, Copy)]
pub(crate) struct Limits<'l> {
    /// So many pickups and rooms with keys or doors count, the first that are met. Other potions are
    /// gone, other monsters hurt on every entry, and other such rooms are shut.
    pub(crate) things: usize,
    /// For each room, a spare that no walk has more than there, or [`NEVER`] if none gets there.
    /// May be empty.
    pub(crate) spares: &'l [i64],
    pub(crate) deadline: Deadline,
}

struct Unrolling<'s, 'a> {
    board: &'s Board<'a>,
    limits: Limits<'s>,
    key_states: KeyStates<'a>,
    states: Vec<State>,
    numbers: FxHashMap<State, u32>,
    /// The bit of each pickup that counts.
    bits: FxHashMap<u32, u32>,
    /// The rooms with keys or doors that count.
    locks: FxHashSet<u32>,
    sets: Vec<Arc<[u64]>>,
    set_numbers: FxHashMap<Arc<[u64]>, u32>,
    links: Vec<Edge>,
}

impl Unrolling<'_, '_> {
    fn most_spare(&self, node: u32) -> i64 {
        let most = self.limits.spares.get(self.board.room(node));
        most.filter(|_| !self.board.space.is_hub(node as usize))
            .map_or(self.board.headroom, |&most| most)
    }

    fn is_full(&self) -> bool {
        self.bits.len() + self.locks.len() >= self.limits.things
    }

    /// Uses up a pickup, and returns whether it acts.
    fn use_up(&mut self, pickup: u32, used: &mut u32) -> bool {
        let next = self.bits.len();
        if self.is_full() && !self.bits.contains_key(&pickup) {
            return !self.board.is_potion(pickup);
        }
        let bit = *self.bits.entry(pickup).or_insert(next as u32);
        let mut set = self.sets[*used as usize].to_vec();
        set.resize(set.len().max(bit as usize / 64 + 1), 0);
        let is_left = put(&mut set, bit, true);
        *used = *self.set_numbers.entry(set.into()).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() as u32 - 1
        });
        is_left
    }

    fn follow(&mut self, from: usize, leg: Leg) -> Result<(), Error> {
        let (board, (node, before, mut used, _)) = (self.board, self.states[from]);
        let Some(keys) = board.use_keys(&mut self.key_states, before, leg.to) else {
            return Ok(());
        };
        if keys != before && !self.locks.contains(&leg.to) {
            if self.is_full() {
                return Ok(());
            }
            self.locks.insert(leg.to);
        }
        let damages = self.key_states.damages(before).to_vec();
        let entry = board.enter(leg, &damages, |pickup, _| self.use_up(pickup, &mut used));
        if self.most_spare(leg.to) == NEVER || from > 0 && self.most_spare(node) < -entry.change {
            return Ok(());
        }
        // The link takes all but the room's own value, or as much of that as a cost can be.
        let most = i64::from(i32::MAX);
        let cost = (board.stop(leg.to).value - entry.change).clamp(-most, most);
        let Ok(value) = i32::try_from(entry.change + cost) else {
            let cause = "a room's one-time values add up to over 2^32; make them smaller";
            return Err(Error::TooLarge(cause.into()));
        };
        let state = (leg.to, keys, used, value);
        let to = *self.numbers.entry(state).or_insert(self.states.len() as u32);
        if to as usize == self.states.len() {
            memory::push(&mut self.states, state)?;
        }
        memory::push(&mut self.links, (from as u32, to, cost as i32))
    }

    fn is_too_large(&self) -> bool {
        let bytes = self.key_states.bytes() + self.sets.len() * (64 + self.bits.len() / 8);
        self.states.len() > MAX_STATES || bytes > MAX_BYTES
    }

    fn into_graph(self) -> Result<Unrolled, Error> {
        let Self { board, states, links, .. } = self;
        let values = memory::collect(states.iter().map(|state| state.3))?;
        let refills = (1..states.len()).filter(|&state| board.stop(states[state].0).refills);
        let refills = refills.map(|state| Pos::new(state, 0)).collect();
        let rules = board.level.rules.clone();
        let rules = Rules { start: None, goals: Vec::new(), once: Once::None, refills, ..rules };
        let mut graph = Level::new(Grid::new(values, 1)?, rules)?;
        graph.layout = Layout::Graph(Atlas::of_nodes(Vec::new(), Vec::new()));
        graph.notation = Notation::new(graph.layout.atlas(), board.level.notation.resolution);
        Arc::make_mut(&mut graph.passages).links = links;
        let rooms = memory::collect(states.iter().map(|state| board.room(state.0) as u32))?;
        Ok(Unrolled { graph, rooms })
    }
}

/// `None` if that takes too many states, or too long.
pub(crate) fn unroll(
    level: &Level,
    limits: Limits<'_>,
    options: &Options,
) -> Result<Option<Unrolled>, Error> {
    let (board, empty) = (Board::of_nodes(level)?, Arc::<[u64]>::default());
    let mut unrolling = Unrolling {
        board: &board,
        limits,
        key_states: KeyStates::new(level),
        states: vec![(board.first_leg().to, KeyStates::FIRST, 0, 0)],
        numbers: FxHashMap::default(),
        bits: FxHashMap::default(),
        locks: FxHashSet::default(),
        sets: vec![empty.clone()],
        set_numbers: FxHashMap::from_iter([(empty, 0)]),
        links: Vec::new(),
    };
    unrolling.follow(0, board.first_leg())?;
    let mut from = 1;
    while let Some(&(node, ..)) = unrolling.states.get(from) {
        if unrolling.is_too_large() || from % 4096 == 0 && limits.deadline.has_passed() {
            return Ok(None);
        } else if from % 4096 == 0 {
            options.check_interrupt()?;
        }
        for &leg in board.legs(node) {
            unrolling.follow(from, leg)?;
        }
        from += 1;
    }
    unrolling.into_graph().map(Some)
}
