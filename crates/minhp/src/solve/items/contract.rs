//! Contracts a board to the stops where something can happen. Every other node only takes health,
//! so the best way through such nodes is one leg.

use rustc_hash::FxHashSet;

use super::board::{Board, Leg};
use super::effort::both;
use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::solve::queue::Queue;
use crate::{Error, memory};

/// In the open, where all stops see each other, a board is better left as it is. These bound the
/// nodes that are looked at, and the legs that are made beyond four for each move.
const MOST_VISITS: usize = 32 << 20;
const MOST_EXTRA_LEGS: usize = 1 << 16;

/// Whether monsters that no walk needs to kill are left out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Monsters {
    All,
    InTheWay,
}

/// Dijkstra's method from one node of a fine board, up to the next stops.
pub(super) struct Scout<'s, 'a> {
    fine: &'s Board<'a>,
    is_stop: &'s [bool],
    queue: Queue,
    losses: Vec<i64>,
    /// For each node that was met, the node before it and the cost of the move.
    came_by: Vec<(u32, i32)>,
    met: Vec<u32>,
    /// The ways into stops by rising loss, each with the node before the stop.
    found: Vec<(Leg, u32)>,
}

impl<'s, 'a> Scout<'s, 'a> {
    pub(super) fn new(fine: &'s Board<'a>, is_stop: &'s [bool]) -> Result<Self, Error> {
        Ok(Self {
            fine,
            is_stop,
            queue: Queue::new(),
            losses: memory::filled(NEVER, is_stop.len())?,
            came_by: memory::filled((0, 0), is_stop.len())?,
            met: Vec::new(),
            found: Vec::new(),
        })
    }

    fn explore(&mut self, source: u32, most_loss: i64) -> Result<(), Error> {
        self.met.drain(..).for_each(|node| self.losses[node as usize] = NEVER);
        self.found.clear();
        self.queue.rewind();
        self.queue.push(0, source as usize)?;
        let mut next = [(0, 0)];
        while self.queue.pop(&mut next).is_some() {
            let (loss, from) = (next[0].0.cast_signed(), next[0].1);
            if loss > self.losses[from as usize] {
                continue;
            }
            for &step in self.fine.legs(from) {
                let to = step.to as usize;
                let onward = loss + i64::from(step.cost) - self.fine.stop(step.to).value;
                if self.is_stop[to] {
                    memory::push(&mut self.found, (Leg { loss, ..step }, from))?;
                } else if onward < self.losses[to] && onward <= most_loss {
                    memory::push(&mut self.met, step.to)?;
                    (self.losses[to], self.came_by[to]) = (onward, (from, step.cost));
                    self.queue.push(onward.cast_unsigned(), to)?;
                }
            }
        }
        Ok(())
    }

    /// The legs from a node, sorted by the node at their end.
    fn legs(&mut self, source: u32) -> Result<Vec<Leg>, Error> {
        self.explore(source, self.fine.headroom)?;
        let mut legs = memory::collect(self.found.iter().map(|found| found.0))?;
        legs.sort_by_key(|leg| leg.to);
        legs.dedup_by(|later, first| later.to == first.to && total(*later) >= total(*first));
        // Coming straight back helps only where a stop heals. A refill would give the same again.
        legs.retain(|leg| leg.to != source || self.fine.stop(source).heals);
        legs.shrink_to_fit();
        Ok(legs)
    }

    /// The moves of a leg, as the nodes that they enter and their costs.
    pub(super) fn moves(&mut self, source: u32, leg: Leg) -> Result<Vec<(u32, i32)>, Error> {
        self.explore(source, leg.loss)?;
        let found = self.found.iter().find(|found| found.0 == leg);
        let (mut node, mut moves) = (found.expect("it was found so").1, vec![(leg.to, leg.cost)]);
        while node != source {
            let (before, cost) = self.came_by[node as usize];
            memory::push(&mut moves, (node, cost))?;
            node = before;
        }
        moves.reverse();
        Ok(moves)
    }
}

fn total(leg: Leg) -> i64 {
    leg.loss + i64::from(leg.cost)
}

/// Gives the same board back if contracting it would take too long or make too many legs.
pub(super) fn contract<'a>(
    fine: Board<'a>,
    monsters: Monsters,
    threads: usize,
    deadline: Deadline,
) -> Result<Board<'a>, Error> {
    let start = fine.first_leg().to;
    let is_stop = memory::collect(fine.stops().map(|node| node == start || !fine.is_plain(node)))?;
    let nodes = Vec::from_iter(fine.stops().filter(|&node| is_stop[node as usize]));
    if 2 * nodes.len() > is_stop.len().max(64) {
        return Ok(fine);
    }
    let (first, second) = nodes.split_at(nodes.len() / 2);
    let find = |nodes| find_legs(&fine, &is_stop, nodes, deadline);
    let threads = if nodes.len() * is_stop.len() < 1 << 20 { 1 } else { threads };
    let (first, second) = both(threads, || find(first), || find(second));
    let (Some(mut legs), Some(more)) = (first?, second?) else { return Ok(fine) };
    legs.extend(more);
    let mut rough = Rough { nodes, legs, shortcuts: Vec::new() };
    rough.number_stops(|node| node);
    rough.find_shortcuts(&fine, start);
    // A monster may be needed only on the way to others that are not.
    while monsters == Monsters::InTheWay && rough.shortcuts.contains(&Some(0)) {
        rough.drop_needless();
        rough.find_shortcuts(&fine, start);
    }
    rough.go_by_keys(&fine);
    let mut board = rough.into_board(&fine, start)?;
    board.finer = Some(Box::new((fine, is_stop)));
    Ok(board)
}

/// The legs of half of the stops; `None` as soon as those so far suggest too much.
fn find_legs(
    fine: &Board<'_>,
    is_stop: &[bool],
    nodes: &[u32],
    deadline: Deadline,
) -> Result<Option<Vec<Vec<Leg>>>, Error> {
    let (mut scout, mut all) = (Scout::new(fine, is_stop)?, Vec::new());
    let (mut visits, mut count) = (0, 0);
    for &node in nodes {
        let legs = scout.legs(node)?;
        (visits, count) = (visits + scout.met.len(), count + legs.len());
        memory::push(&mut all, legs)?;
        let of_both_halves = |so_far: usize| (2 * so_far / all.len()).saturating_mul(nodes.len());
        if of_both_halves(visits) > MOST_VISITS
            || of_both_halves(count) > 4 * fine.leg_count() + MOST_EXTRA_LEGS
            || deadline.has_passed()
        {
            return Ok(None);
        }
    }
    Ok(Some(all))
}

/// The stops of a board to be.
struct Rough {
    nodes: Vec<u32>,
    legs: Vec<Vec<Leg>>,
    /// For a stop with nothing but monsters of its own, the most that going through it saves.
    shortcuts: Vec<Option<i64>>,
}

impl Rough {
    /// Has each leg end at the place in `nodes` of the node that `node_of` gives, or drops it.
    fn number_stops(&mut self, node_of: impl Fn(u32) -> u32) {
        for legs in &mut self.legs {
            legs.retain_mut(|leg| {
                let stop = self.nodes.binary_search(&node_of(leg.to));
                stop.map(|stop| leg.to = stop as u32).is_ok()
            });
        }
    }

    fn find_shortcuts(&mut self, fine: &Board<'_>, start: u32) {
        let is_a_monster = |pickup: &u32| {
            let pickup = fine.pickups[*pickup as usize];
            !pickup.is_potion() && pickup.size == 1
        };
        let may_go = |&node: &u32| {
            node != start
                && fine.holds_only_pickups(node)
                && fine.lying_at(node).iter().all(is_a_monster)
        };
        self.shortcuts = self.nodes.iter().map(|node| may_go(node).then_some(0)).collect();
        let mut direct = vec![None; self.nodes.len()];
        for (from, legs) in self.legs.iter().enumerate() {
            legs.iter().for_each(|&leg| direct[leg.to as usize] = Some(leg));
            let stop = fine.stop(self.nodes[from]);
            for &leg in legs {
                let Some(shortcut) = &mut self.shortcuts[leg.to as usize] else { continue };
                let so_far = total(leg) - fine.stop(self.nodes[leg.to as usize]).value;
                for &onward in &self.legs[leg.to as usize] {
                    let through = Leg { loss: so_far + onward.loss, ..onward };
                    let is_idle = onward.to as usize == from && !stop.heals;
                    if through.loss <= fine.headroom && !is_idle {
                        *shortcut = saving(through, direct[onward.to as usize]).max(*shortcut);
                    }
                }
            }
            legs.iter().for_each(|leg| direct[leg.to as usize] = None);
        }
    }

    fn drop_needless(&mut self) {
        let before = self.nodes.clone();
        let stays = || self.shortcuts.iter().map(|&shortcut| shortcut != Some(0));
        let (mut nodes_stay, mut legs_stay) = (stays(), stays());
        self.nodes.retain(|_| nodes_stay.next() == Some(true));
        self.legs.retain(|_| legs_stay.next() == Some(true));
        self.number_stops(|stop| before[stop as usize]);
    }

    /// A key never hurts. So a leg is needless if the way past a key is no worse. Both legs of
    /// that way must lose less, or two legs could each go for the sake of the other.
    fn go_by_keys(&mut self, fine: &Board<'_>) {
        let mut direct = vec![None; self.nodes.len()];
        for from in 0..self.nodes.len() {
            self.legs[from].iter().for_each(|&leg| direct[leg.to as usize] = Some(leg));
            let mut needless = FxHashSet::default();
            for &leg in &self.legs[from] {
                let node = self.nodes[leg.to as usize];
                let so_far = total(leg) - fine.stop(node).value;
                if so_far > 0 && fine.holds_only_keys(node) {
                    let onward = self.legs[leg.to as usize].iter().filter(|it| it.to != leg.to);
                    for through in onward.map(|&it| Leg { loss: so_far + it.loss, ..it }) {
                        let is_no_better =
                            |&other: &Leg| saving(other, Some(through)) <= 0 && other.loss > so_far;
                        needless.extend(direct[through.to as usize].filter(is_no_better));
                    }
                }
            }
            self.legs[from].iter().for_each(|leg| direct[leg.to as usize] = None);
            self.legs[from].retain(|leg| !needless.contains(leg));
        }
    }

    fn into_board<'a>(mut self, fine: &Board<'a>, start: u32) -> Result<Board<'a>, Error> {
        let mut board = Board::empty(fine.level)?;
        for (&node, legs) in self.nodes.iter().zip(&mut self.legs) {
            legs.sort_by_key(|leg| leg.loss);
            board.add_stop(node, fine.stop(node).is_goal, legs)?;
        }
        let start = self.nodes.binary_search(&start).expect("the start stays");
        let mut board = board.add_entrance(start as u32)?;
        for (stop, shortcut) in board.stops().zip(self.shortcuts) {
            for pickup in board.lying_at(stop).to_vec() {
                let pickup = &mut board.pickups[pickup as usize];
                pickup.shortcut = pickup.shortcut.min(shortcut.unwrap_or(NEVER));
            }
        }
        Ok(board)
    }
}

/// The most that one leg can be better than another to the same stop.
fn saving(leg: Leg, other: Option<Leg>) -> i64 {
    other.map_or(NEVER, |other| (other.loss - leg.loss).max(total(other) - total(leg)))
}
