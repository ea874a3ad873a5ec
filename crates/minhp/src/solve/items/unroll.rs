//! A level with items as a graph without: a node for each room and all that may be used up there.

use rustc_hash::FxHashMap;

use super::board::Board;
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

/// The graph, which starts at its first node and ignores the goals, and the room of each node.
pub(crate) fn unroll(level: &Level, options: &Options) -> Result<(Level, Vec<u32>), Error> {
    let level = Level { goals: Vec::new(), ..level.try_clone()? };
    let (board, mut key_states) = (Board::new(&level)?, KeyStates::new(&level, 0));
    // A node, a key state, and a bit for each pickup that is used up. The first state lies before the start.
    let first = board.first_hop();
    let (mut states, mut numbers) =
        (vec![(first.node, KeyStates::FIRST, 0_u128)], FxHashMap::default());
    let (mut bits, mut links, mut ticks) = (FxHashMap::default(), Vec::new(), 0);
    for from in 0.. {
        let Some(&(node, keys, used)) = states.get(from) else { break };
        options.tick(&mut ticks)?;
        for &Hop { node, cost, .. } in
            if from == 0 { std::slice::from_ref(&first) } else { board.hops(node) }
        {
            let room = board.space.room(node as usize);
            let keys =
                if board.site(node).has_lock { key_states.enter(keys, room) } else { Some(keys) };
            let (Some(keys), mut used, mut cost) = (keys, used, i64::from(cost)) else {
                continue;
            };
            for (pickup, value) in board.pickups(node) {
                let next = bits.len();
                let bit = Some(*bits.entry(pickup).or_insert(next))
                    .filter(|&bit| bit < MAX_PICKUPS)
                    .ok_or_else(too_many)?;
                cost -= if used >> bit & 1 == 0 { value } else { 0 };
                used |= 1 << bit;
            }
            let to = *numbers.entry((node, keys, used)).or_insert(states.len());
            if to == states.len() {
                memory::push(&mut states, (node, keys, used))?;
            }
            let too_much = |_| {
                Error::TooLarge(
                    "a room's one-time values add up to over 2^31; make them smaller".into(),
                )
            };
            memory::push(
                &mut links,
                (from as u32, to as u32, i32::try_from(cost).map_err(too_much)?),
            )?;
        }
        if states.len() > MAX_STATES {
            return Err(too_many());
        }
    }
    let mut values = memory::collect(states.iter().map(|state| board.site(state.0).value))?;
    values[0] = 0;
    let refills = (1..states.len()).filter(|&state| board.site(states[state].0).refills);
    let refills = refills.map(|state| Pos::new(state, 0)).collect();
    let rules =
        Rules { start: None, goals: Vec::new(), once: Once::None, refills, ..level.rules.clone() };
    let mut graph = Level::new(Grid::new(values, 1)?, rules)?;
    graph.layout = Layout::Graph(Atlas::of_nodes(Vec::new(), Vec::new()));
    graph.notation = Notation::new(graph.layout.atlas(), level.notation.resolution);
    std::sync::Arc::make_mut(&mut graph.passages).links = links;
    Ok((
        graph,
        memory::collect(states.iter().map(|state| board.space.room(state.0 as usize) as u32))?,
    ))
}
