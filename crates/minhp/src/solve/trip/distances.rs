//! The least sum from each node to a goal, with health left aside. Dijkstra's method goes backwards,
//! and only as far as it is asked.

use std::cmp::Reverse;

use super::agenda::{Agenda, HasKey};
use super::limit::Limit;
use super::ways::Ways;
use crate::space::Space;
use crate::{Error, memory};

/// What a move counts: so many times its weight, and so many times the health that it takes.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    pub(super) weight: f64,
    /// Must be 0 where a move may gain.
    pub(super) health: f64,
}

/// A key and a node. The bits of doubles that are not negative have their order.
type Waiting = Reverse<(u64, u32)>;

impl HasKey for Waiting {
    #[inline(always)]
    fn key(&self) -> f64 {
        f64::from_bits(self.0.0)
    }
}

pub(super) struct Distances {
    pub(super) prices: Prices,
    /// The bits of each node's key, inverted, so that memory which was never written to stands for
    /// none. A key is the sum, plus the price of the node's potential.
    keys: Vec<u64>,
    agenda: Agenda<Waiting>,
    /// Keys up to this are final.
    settled_to: u64,
    /// How many nodes were settled.
    work: usize,
    offers: Vec<(usize, f64)>,
}

impl Distances {
    /// A usual move counts about `usual`.
    pub(super) fn new<S: Space>(
        ways: &Ways<'_, S>,
        prices: Prices,
        usual: f64,
    ) -> Result<Self, Error> {
        let (keys, agenda) = (memory::zeros(ways.space.node_count())?, Agenda::new(usual / 2.0));
        let mut distances =
            Self { prices, keys, agenda, settled_to: 0, work: 0, offers: Vec::new() };
        for goal in ways.level.goal_nodes(&ways.space) {
            distances.offer(goal, distances.potential(ways, goal))?;
        }
        Ok(distances)
    }

    #[inline(always)]
    fn potential<S: Space>(&self, ways: &Ways<'_, S>, node: usize) -> f64 {
        if self.prices.health == 0.0 {
            return 0.0;
        }
        self.prices.health * ways.space.potential(node) as f64
    }

    #[inline(always)]
    fn offer(&mut self, node: usize, key: f64) -> Result<(), Error> {
        if !key.to_bits() > self.keys[node] {
            self.keys[node] = !key.to_bits();
            self.agenda.push(Reverse((key.to_bits(), node as u32)))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn is_open(&self, node: usize) -> bool {
        (!self.keys[node]).min(f64::INFINITY.to_bits()) > self.settled_to
    }

    /// No sum is taken to be below what `least` says of its node. So with a price on health, it
    /// counts the need of a way, and not what the way takes in all.
    ///
    /// Infinite if no goal can be reached. Once the limit is reached, it may be less than the sum.
    #[inline(always)]
    pub(super) fn get<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        node: usize,
        mut least: impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<f64, Error> {
        if self.is_open(node) {
            self.settle_up_to(ways, node, &mut least)?;
        }
        Ok(f64::from_bits(self.settled_to.min(!self.keys[node])) - self.potential(ways, node))
    }

    /// The nodes of a bucket go in any order. One that is lowered after all goes again, in order.
    #[inline(never)]
    fn settle_up_to<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        wanted: usize,
        least: &mut impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<(), Error> {
        while self.is_open(wanted) && !ways.limit.is_reached() {
            let (mut bucket, mut highest) = (Vec::new().into_iter(), self.settled_to);
            if self.agenda.len() == 0 {
                highest = f64::INFINITY.to_bits();
            } else if !self.agenda.has_urgent() {
                bucket = self.agenda.next_bucket()?.into_iter();
            }
            while let Some(Reverse((key, node))) =
                bucket.next().or_else(|| self.agenda.pop_urgent())
            {
                highest = highest.max(key);
                if !key == self.keys[node as usize] {
                    self.settle(ways, node as usize, least)?;
                }
            }
            self.settled_to = highest;
        }
        Ok(())
    }

    #[inline(always)]
    fn settle<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        node: usize,
        least: &mut impl FnMut(usize) -> Result<f64, Error>,
    ) -> Result<(), Error> {
        let Some(value) = ways.level.grid.value(ways.space.room(node)) else { return Ok(()) };
        self.work += 1;
        if self.work.is_multiple_of(Limit::STEP) {
            ways.limit.count_step()?;
        }
        let (key, prices) = (f64::from_bits(!self.keys[node]), self.prices);
        let here = prices.health * f64::from(value) + self.potential(ways, node);
        let mut offers = std::mem::take(&mut self.offers);
        ways.entering(
            node,
            #[inline(always)]
            |hop, weight| {
                let from = hop.node as usize;
                let taken = prices.health * f64::from(hop.cost) + self.potential(ways, from) - here;
                // Only the rounding of a potential can make that negative.
                let offer = key + prices.weight * weight + if taken > 0.0 { taken } else { 0.0 };
                if !offer.to_bits() > self.keys[from] {
                    offers.push((from, offer));
                }
            },
        );
        for (from, offer) in offers.drain(..) {
            self.offer(from, offer.max(least(from)? + self.potential(ways, from)))?;
        }
        self.offers = offers;
        Ok(())
    }
}
