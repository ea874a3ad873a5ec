//! A level with items as a graph without: a node for each room and all that may be used up there.

use rustc_hash::FxHashMap;

use super::board::Board;
use crate::level::passages::Edge;
use crate::solve::locks::KeyStates;
use crate::space::{Hop, Space};
use crate::{Atlas, Error, Grid, Layout, Level, Notation, Once, Options, Pos, Rules, memory};

const MAX_STATES: usize = 4_000_000;
const MAX_PICKUPS: usize = 128;

fn too_many() -> Error {
    Error::TooLarge(format!(
        "the range depends on which one-time rooms and doors are used up, and this level has over \
         {MAX_STATES} such states; solve it with its goal at the room you care about"
    ))
}

/// A node, a key state, a bit for each pickup that is used up, and the state's value.
type State = (u32, u32, u128, i32);

struct Unrolling<'s, 'a> {
    board: &'s Board<'a>,
    key_states: KeyStates<'a>,
    /// The first lies before the start.
    states: Vec<State>,
    numbers: FxHashMap<State, usize>,
    /// The bit of each pickup that was met.
    bits: FxHashMap<u32, usize>,
    links: Vec<Edge>,
}

impl Unrolling<'_, '_> {
    fn follow(&mut self, from: usize, hop: Hop) -> Result<(), Error> {
        let (board, (_, keys, mut used, _)) = (self.board, self.states[from]);
        let Some(keys) = board.use_keys(&mut self.key_states, keys, hop.node) else {
            return Ok(());
        };
        let entry = board.enter(hop, |pickup, _| {
            let next = self.bits.len();
            let bit = 1 << (*self.bits.entry(pickup).or_insert(next) % MAX_PICKUPS);
            let is_left = used & bit == 0;
            used |= bit;
            is_left
        });
        // The link takes all but the room's own value, or as much of that as a cost can be.
        let most = i64::from(i32::MAX);
        let cost = (i64::from(board.site(hop.node).value) - entry.change).clamp(-most, most);
        let Ok(value) = i32::try_from(entry.change + cost) else {
            let cause = "a room's one-time values add up to over 2^32; make them smaller";
            return Err(Error::TooLarge(cause.into()));
        };
        let state = (hop.node, keys, used, value);
        let to = *self.numbers.entry(state).or_insert(self.states.len());
        if to == self.states.len() {
            memory::push(&mut self.states, state)?;
        }
        if self.states.len() > MAX_STATES || self.bits.len() > MAX_PICKUPS {
            return Err(too_many());
        }
        memory::push(&mut self.links, (from as u32, to as u32, cost as i32))
    }

    fn into_graph(self) -> Result<(Level, Vec<u32>), Error> {
        let Self { board, states, links, .. } = self;
        let values = memory::collect(states.iter().map(|state| state.3))?;
        let refills = (1..states.len()).filter(|&state| board.site(states[state].0).refills);
        let refills = refills.map(|state| Pos::new(state, 0)).collect();
        let rules = board.level.rules.clone();
        let rules = Rules { start: None, goals: Vec::new(), once: Once::None, refills, ..rules };
        let mut graph = Level::new(Grid::new(values, 1)?, rules)?;
        graph.layout = Layout::Graph(Atlas::of_nodes(Vec::new(), Vec::new()));
        graph.notation = Notation::new(graph.layout.atlas(), board.level.notation.resolution);
        std::sync::Arc::make_mut(&mut graph.passages).links = links;
        let rooms = states.iter().map(|state| board.space.room(state.0 as usize) as u32);
        Ok((graph, memory::collect(rooms)?))
    }
}

/// The graph, which starts at its first node and ignores the goals, and the room of each node.
pub(crate) fn unroll(level: &Level, options: &Options) -> Result<(Level, Vec<u32>), Error> {
    let level = Level { goals: Vec::new(), ..level.try_clone()? };
    let board = Board::new(&level)?;
    let mut unrolling = Unrolling {
        board: &board,
        key_states: KeyStates::new(&level, 0),
        states: vec![(board.first_hop().node, KeyStates::FIRST, 0, 0)],
        numbers: FxHashMap::default(),
        bits: FxHashMap::default(),
        links: Vec::new(),
    };
    unrolling.follow(0, board.first_hop())?;
    let (mut from, mut ticks) = (1, 0);
    while let Some(&(node, ..)) = unrolling.states.get(from) {
        options.tick(&mut ticks)?;
        for &hop in board.hops(node) {
            unrolling.follow(from, hop)?;
        }
        from += 1;
    }
    unrolling.into_graph()
}
