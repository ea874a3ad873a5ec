//! Label correction in rounds, for levels where moves gain. `docs/solvers.md` has
//! the proofs.
//!
//! A round is Dijkstra's method on the key `2 * label - value`, and settles each node
//! at most once. A node that is lowered after that waits for the next round. Labels
//! would fall for ever round a cycle that gains, so those are cut short:
//!
//! - A move that gains when it is taken back and made again offers just what
//!   survives it. Where all moves can be taken back, no other cycles matter.
//! - Elsewhere, [`Cycles`] looks for longer ones between rounds.
//!
//! Where ordinary moves go only right and down, a round takes the rooms in their own
//! order instead, so that only links can make another.
//!
//! The same search runs forwards for the most health in each room. A label is then
//! how far health is below the cap.

use super::cycles::Cycles;
use super::labels::{Begun, Labels};
use super::queue::Queue;
use super::spares::{Spares, WALL, Wanted};
use super::trail::Trail;
use crate::level::passages::MAX_POTENTIAL;
use crate::level::rules::NEVER;
use crate::prefetch::prefetch;
use crate::space::{Hop, Shape, Space};
use crate::walk::plan::Plan;
use crate::{Error, Level, Move, Options, memory};

#[derive(Clone, Copy)]
struct Node {
    label: i64,
    value: i32,
    /// The last round that settled it. A wrap-around only costs an extra round.
    round: u16,
    /// The move that gave the label.
    step: Option<Move>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    Refill,
    Goal,
}

#[derive(Clone, Copy)]
struct Offer {
    label: i64,
    hop: Hop,
    /// Whether it would be lower if the label that it came from were.
    follows: bool,
}

struct Search<'a, S, const FORWARDS: bool> {
    level: &'a Level,
    space: &'a S,
    nodes: Vec<Node>,
    queue: Queue,
    waiting: Vec<usize>,
    round: u16,
    cycles: Option<Cycles>,
    trail: Option<Trail>,
    met_a_loop: bool,
    goes_by_room: bool,
}

impl<'a, S: Space, const FORWARDS: bool> Search<'a, S, FORWARDS> {
    fn new(level: &'a Level, space: &'a S, has_goals: bool) -> Result<Self, Error> {
        let (grid, count) = (&level.grid, space.node_count());
        let mut nodes = memory::collect((0..count).map(|node| {
            let room = space.room(node);
            let label = grid.value(room).map_or(WALL, |_| NEVER);
            let kind = if level.refills(room) { Kind::Refill } else { Kind::Plain };
            Node { label, value: grid.cell(room), round: 0, step: None, kind }
        }))?;
        if has_goals {
            for goal in level.goal_nodes(space) {
                nodes[goal].kind = Kind::Goal;
            }
        }
        let cycles = (level.shape() == Shape::Any).then(|| Cycles::new(count)).transpose()?;
        let (queue, waiting) = (Queue::new(), Vec::new());
        Ok(Self {
            level,
            space,
            nodes,
            queue,
            waiting,
            round: 0,
            cycles,
            trail: None,
            met_a_loop: false,
            goes_by_room: space.only_goes_onwards(),
        })
    }

    fn run_from_goals(mut self, options: &Options) -> Result<Self, Error> {
        self.waiting = self.level.goal_nodes(self.space);
        self.waiting.iter().for_each(|&goal| self.nodes[goal].label = 0);
        self.run(options).map(|()| self)
    }

    fn go_on_from(mut self, begun: Begun, options: &Options) -> Result<Self, Error> {
        begun.each_known(self.level, |node, label| self.nodes[node].label = label);
        drop(begun.labels);
        // Nobody knows what the first search met.
        (self.waiting, self.met_a_loop) = (begun.open, true);
        self.run(options).map(|()| self)
    }

    fn run(&mut self, options: &Options) -> Result<(), Error> {
        let (mut offers, mut ticks) = (Vec::new(), 0);
        while !self.waiting.is_empty() {
            self.round = self.round.wrapping_add(1);
            self.queue.rewind();
            for node in std::mem::take(&mut self.waiting) {
                self.queue.push(self.key(node), node)?;
            }
            let (mut popped, mut settled) = ([(0, 0)], 0);
            while self.queue.pop(&mut popped).is_some() {
                let node = popped[0].1 as usize;
                if std::mem::replace(&mut self.nodes[node].round, self.round) != self.round {
                    options.tick(&mut ticks)?;
                    let count = self.make_offers(node, &mut offers);
                    offers[..count].iter().try_for_each(|&offer| self.accept(node, offer))?;
                    settled += 1;
                }
            }
            self.cut_cycles_short(settled)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, node: usize) -> u64 {
        if self.goes_by_room {
            let room = self.space.room(node);
            return if FORWARDS { room } else { self.nodes.len() - room } as u64;
        }
        let potential = self.space.potential(node);
        let potential = if FORWARDS { MAX_POTENTIAL - potential } else { potential };
        let node = &self.nodes[node];
        let value = if FORWARDS { -i64::from(node.value) } else { node.value.into() };
        (2 * node.label - value + (1 << 31)).unsigned_abs() + 2 * potential
    }

    /// Puts the offers that lower a label first, and returns how many they are.
    #[inline(always)]
    fn make_offers(&mut self, node: usize, offers: &mut Vec<Offer>) -> usize {
        let (space, nodes, headroom) = (self.space, &self.nodes[..], self.level.rules.headroom());
        let (here, mut count, mut met_a_loop) = (nodes[node], 0, false);
        let offer = std::convert::identity(
            #[inline(always)]
            |hop: Hop| {
                let (other, cost) = (hop.node as usize, i64::from(hop.cost));
                let there = &nodes[other];
                let (entered, from, to) =
                    if FORWARDS { (there, node, other) } else { (&here, other, node) };
                let change = i64::from(entered.value) - cost;
                let gains = i64::from(here.value) + i64::from(there.value) > 2 * cost;
                let is_loop =
                    gains & (entered.kind == Kind::Plain) & space.can_undo(from, hop.step, to);
                let refills = entered.kind == Kind::Refill;
                let survives =
                    (if refills && !FORWARDS { 0 } else { here.label }) - change <= headroom;
                let label = match FORWARDS && refills {
                    true => 0,
                    false => ((if is_loop | refills { 0 } else { here.label }) - change).max(0),
                };
                // Which offers are lower is a coin toss, so there is no branch on it.
                let is_lower = survives & (label < there.label);
                let offer = Offer { label, hop, follows: !(is_loop | refills) & (label > 0) };
                match offers.get_mut(count) {
                    Some(slot) => *slot = offer,
                    None => offers.push(offer),
                }
                count += usize::from(is_lower);
                met_a_loop |= is_loop & is_lower;
            },
        );
        if !FORWARDS {
            space.entering(node, offer);
        } else if here.kind != Kind::Goal {
            space.leaving(node, offer);
        }
        self.met_a_loop |= met_a_loop;
        count
    }

    #[inline(always)]
    fn accept(&mut self, giver: usize, Offer { label, hop, follows }: Offer) -> Result<(), Error> {
        let taker = hop.node as usize;
        self.space.nearby(taker).into_iter().for_each(|near| prefetch(&self.nodes, near));
        let node = &mut self.nodes[taker];
        if label >= node.label {
            return Ok(());
        }
        (node.label, node.step) = (label, Some(hop.step));
        let given = Hop { node: giver as u32, ..hop };
        if let Some(cycles) = &mut self.cycles {
            cycles.set_parent(taker, follows.then_some(given));
        }
        if let Some(trail) = &mut self.trail {
            trail.add_hop(taker, given)?;
        }
        if node.round == self.round || self.goes_by_room && self.key(taker) <= self.key(giver) {
            memory::push(&mut self.waiting, taker)
        } else {
            self.queue.push(self.key(taker), taker)
        }
    }

    /// Sets to 0 one label of each cycle that gains, as endless laps would.
    fn cut_cycles_short(&mut self, settled: usize) -> Result<(), Error> {
        let Some(cycles) = &mut self.cycles else { return Ok(()) };
        for mut cycle in cycles.find(&self.waiting, settled)? {
            // Hop `nth` offers a label to the node before it. Go round twice from 0.
            let taker = |nth: usize| cycle[(nth + cycle.len() - 1) % cycle.len()].node as usize;
            let (mut label, mut lowest) = (0, 0);
            for nth in (0..cycle.len()).rev().chain((0..cycle.len()).rev()) {
                let entered = if FORWARDS { taker(nth) } else { cycle[nth].node as usize };
                label = (label + i64::from(cycle[nth].cost) - i64::from(self.nodes[entered].value))
                    .max(0);
                // A loop begins in a room. Where a hub's label is 0, so is its portal's.
                if label == 0 && !self.space.is_hub(taker(nth)) {
                    lowest = nth;
                }
            }
            let node = taker(lowest);
            (self.nodes[node].label, self.met_a_loop) = (0, true);
            cycles.set_parent(node, None);
            memory::push(&mut self.waiting, node)?;
            if let Some(trail) = &mut self.trail {
                cycle.rotate_left(lowest);
                trail.add_loop(node, &cycle)?;
            }
        }
        Ok(())
    }

    fn into_labels(self) -> Vec<i64> {
        let mut labels: Vec<i64> = self.nodes.into_iter().map(|node| node.label).collect();
        labels.shrink_to_fit();
        labels
    }
}

pub(crate) fn search(
    level: &Level,
    space: &impl Space,
    wanted: Wanted,
    begun: Option<Begun>,
    options: &Options,
) -> Result<Spares, Error> {
    let search = Search::<_, false>::new(level, space, true)?;
    let search = match begun {
        Some(begun) => search.go_on_from(begun, options)?,
        None => search.run_from_goals(options)?,
    };
    let with_moves =
        &search.nodes[..if wanted == Wanted::FirstMoves { search.nodes.len() } else { 0 }];
    let first_moves = memory::collect(with_moves.iter().map(|node| node.step))?;
    // One lap of a cycle may be enough, or a way to a refill and back.
    let may_loop = search.met_a_loop || search.cycles.is_some() || !level.rules.refills.is_empty();
    Ok(Spares { first_moves, may_loop, after: Labels::Array(search.into_labels()) })
}

/// A plan that arrives with the least spare, if any does.
pub(crate) fn plan(level: &Level, space: &impl Space, options: &Options) -> Result<Plan, Error> {
    let trail = Some(Trail::new(space.node_count())?);
    let search =
        Search::<_, false> { trail, ..Search::new(level, space, true)? }.run_from_goals(options)?;
    search.trail.map_or(Ok(Plan::new()), |trail| trail.plan_from(level.start_node()))
}

/// A search forwards that has only the start, where the walker has this spare once it is entered.
pub(crate) fn at_the_start(level: &Level, spare: Option<i64>) -> Result<Begun, Error> {
    let (start, mut open) = (level.start_node(), Vec::new());
    let mut labels = memory::filled(NEVER, start + 1)?;
    if let Some(spare) = spare {
        labels[start] = level.rules.headroom() - spare;
        open.push(start);
    }
    Ok(Begun { labels: Labels::Array(labels), more: 0, open })
}

/// For each node, how far below the cap the walker is at best after entering it.
pub(crate) fn forwards(
    level: &Level,
    space: &impl Space,
    begun: Begun,
    has_goals: bool,
    options: &Options,
) -> Result<Vec<i64>, Error> {
    let search = Search::<_, true>::new(level, space, has_goals)?;
    Ok(search.go_on_from(begun, options)?.into_labels())
}

/// For each room, whether a walker who starts with the cap can enter it alive.
pub(crate) fn survivable(level: &Level, options: &Options) -> Result<Vec<bool>, Error> {
    let (space, mut rooms) = (level.any_space()?, memory::filled(false, level.grid.cells.len())?);
    let spare = level.spare_in_the_start(level.rules.headroom());
    let labels = forwards(level, &space, at_the_start(level, spare)?, true, options)?;
    for node in 0..space.first_hub() {
        rooms[space.room(node)] |= (0..NEVER).contains(&labels[node]);
    }
    Ok(rooms)
}
