//! The level as stops and the legs between them.
//!
//! A *stop* is a node where something can happen: an end, a potion, a key, a door, a
//! tracked monster, or a gain. Every other node only takes health, so a leg through
//! such nodes is one number. Monsters that are not tracked do no harm. Legs are found
//! on demand.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::board::Board;
use crate::level::rules::NEVER;
use crate::space::Hop;
use crate::{Error, memory};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Leg {
    /// What the nodes on the way take.
    pub(super) loss: i64,
    pub(super) to: u32,
    /// The node before the stop, and the hop from there, whose cost acts together with the stop.
    from: u32,
    pub(super) last: Hop,
}

#[derive(Clone)]
struct Stop {
    node: u32,
    /// By rising loss.
    legs: Option<Rc<[Leg]>>,
    /// The nodes with monsters that the search for its legs met, sorted.
    monsters_met: Box<[u32]>,
}

/// A node, as the search for legs sees it.
#[derive(Clone, Copy)]
struct Ground {
    /// The least loss so far, and the monsters on that way: of equal ways, the one
    /// with fewer is likelier to be real.
    best: (i64, u32),
    came_by: (u32, u32),
    stop: u32,
    has_monster: bool,
}

const UNSEEN: (i64, u32) = (NEVER, 0);

#[derive(Clone)]
pub(super) struct Stops<'s, 'a> {
    board: &'s Board<'a>,
    all: Vec<Stop>,
    ground: Vec<Ground>,
    touched: Vec<u32>,
    /// About what the legs take.
    pub(super) bytes: usize,
}

impl<'s, 'a> Stops<'s, 'a> {
    pub(super) const START: u32 = 0;

    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        let nodes = 0..board.node_count() as u32;
        let ground = |node| Ground {
            best: UNSEEN,
            came_by: (0, 0),
            stop: NONE,
            has_monster: board.pickups(node).next().is_some(),
        };
        let mut stops = Self {
            board,
            all: Vec::new(),
            ground: memory::collect(nodes.clone().map(ground))?,
            touched: Vec::new(),
            bytes: 0,
        };
        stops.add(board.first_hop().node)?;
        for node in nodes {
            let site = board.site(node);
            if site.is_goal || site.has_lock || site.refills || site.heals || board.has_potion(node)
            {
                stops.add(node)?;
            }
        }
        Ok(stops)
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    pub(super) fn node(&self, stop: u32) -> u32 {
        self.all[stop as usize].node
    }

    fn add(&mut self, node: u32) -> Result<(), Error> {
        if self.ground[node as usize].stop == NONE {
            self.ground[node as usize].stop = self.all.len() as u32;
            memory::push(&mut self.all, Stop { node, legs: None, monsters_met: Box::default() })?;
        }
        Ok(())
    }

    /// Makes stops of the nodes where these monsters lie, and forgets the legs that this changes.
    pub(super) fn add_monsters(&mut self, is_new: impl Fn(u32) -> bool) -> Result<(), Error> {
        let (board, known) = (self.board, self.all.len());
        for node in (0..board.node_count() as u32)
            .filter(|&node| board.pickups(node).any(|pickup| is_new(pickup.0)))
        {
            self.add(node)?;
        }
        let (old, new) = self.all.split_at_mut(known);
        for stop in old
            .iter_mut()
            .filter(|stop| new.iter().any(|new| stop.monsters_met.binary_search(&new.node).is_ok()))
        {
            self.bytes -= stop.legs.take().map_or(0, |legs| size_of_val(&*legs))
                + size_of_val(&*std::mem::take(&mut stop.monsters_met));
        }
        Ok(())
    }

    /// The legs from a stop. Adds what it took to find them to `work`.
    pub(super) fn legs(&mut self, stop: u32, work: &mut usize) -> Result<Rc<[Leg]>, Error> {
        if let Some(legs) = &self.all[stop as usize].legs {
            return Ok(legs.clone());
        }
        let mut legs = self.explore(self.node(stop), self.board.headroom, NONE)?;
        // Nodes were settled by rising loss, so the first leg of each kind is the best.
        legs.sort_by_key(|leg| (leg.to, leg.last.cost));
        legs.dedup_by_key(|leg| (leg.to, leg.last.cost));
        legs.sort_by_key(|leg| leg.loss);
        let mut monsters_met: Box<[u32]> = self.touched[1..]
            .iter()
            .copied()
            .filter(|&node| self.ground[node as usize].has_monster)
            .collect();
        monsters_met.sort_unstable();
        self.bytes += size_of_val(&legs[..]) + size_of_val(&*monsters_met);
        *work += 4 * self.touched.len();
        let stop = &mut self.all[stop as usize];
        stop.monsters_met = monsters_met;
        Ok(stop.legs.insert(legs.into()).clone())
    }

    /// Dijkstra's method from a node, up to a loss of `most` or until the node `until`
    /// is settled. Returns every way into a stop.
    fn explore(&mut self, source: u32, most: i64, until: u32) -> Result<Vec<Leg>, Error> {
        let (board, ground, mut legs) = (self.board, &mut self.ground, Vec::new());
        self.touched.drain(..).for_each(|node| ground[node as usize].best = UNSEEN);
        self.touched.push(source);
        ground[source as usize].best = (0, 0);
        // The count breaks ties by age, which keeps ways over level ground short.
        let (mut queue, mut count) = (BinaryHeap::from([Reverse((0, 0, source))]), 0_u32);
        while let Some(Reverse((loss, tie, from))) = queue.pop().filter(|next| next.0.2 != until) {
            let monsters = (tie >> 32) as u32;
            if (loss, monsters) > ground[from as usize].best {
                continue;
            }
            queue
                .try_reserve(board.hops(from).len())
                .map_err(|_| Error::OutOfMemory { bytes: 24 * queue.len() })?;
            for (&hop, nth) in board.hops(from).iter().zip(0..) {
                let next = &mut ground[hop.node as usize];
                let way = (
                    loss + i64::from(hop.cost) - i64::from(board.site(hop.node).value),
                    monsters + u32::from(next.has_monster),
                );
                if next.stop != NONE {
                    memory::push(&mut legs, Leg { loss, to: next.stop, from, last: hop })?;
                } else if way < next.best && way.0 <= most {
                    if next.best == UNSEEN {
                        memory::push(&mut self.touched, hop.node)?;
                    }
                    (next.best, next.came_by, count) = (way, (from, nth), count.wrapping_add(1));
                    queue.push(Reverse((
                        way.0,
                        u64::from(way.1) << 32 | u64::from(count),
                        hop.node,
                    )));
                }
            }
        }
        Ok(legs)
    }

    /// The hops of a leg from a stop. Adds what it took to find them to `work`.
    pub(super) fn hops(
        &mut self,
        stop: u32,
        leg: Leg,
        work: &mut usize,
    ) -> Result<Vec<Hop>, Error> {
        let (source, mut node, mut hops) = (self.node(stop), leg.from, vec![leg.last]);
        self.explore(source, leg.loss, leg.from)?;
        *work += 4 * self.touched.len();
        while node != source {
            let nth;
            (node, nth) = self.ground[node as usize].came_by;
            memory::push(&mut hops, self.board.hops(node)[nth as usize])?;
        }
        hops.reverse();
        Ok(hops)
    }
}
