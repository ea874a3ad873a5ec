//! Finds the cycles that gain, among the moves that gave labels.
//!
//! A node's *parent* is the move whose offer it took last, if that offer followed
//! the label at the other end. Labels only fall, so a cycle of parents must gain.

use crate::space::Hop;
use crate::{Error, Move, memory};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Parent {
    hop: Hop,
    /// The last walk that passed the node.
    walk: u32,
}

pub(super) struct Cycles {
    parents: Vec<Parent>,
    walks: u32,
    /// How many nodes must be settled before the next look, which so at most doubles the work.
    debt: usize,
}

impl Cycles {
    pub(super) fn new(nodes: usize) -> Result<Self, Error> {
        let none = Parent { hop: Hop { node: NONE, cost: 0, step: Move::Link }, walk: 0 };
        Ok(Self { parents: memory::filled(none, nodes)?, walks: 0, debt: 0 })
    }

    #[inline(always)]
    pub(super) fn set_parent(&mut self, node: usize, hop: Option<Hop>) {
        self.parents[node].hop = hop.unwrap_or(Hop { node: NONE, cost: 0, step: Move::Link });
    }

    /// The cycles that the parents of `nodes` lead into, each as its hops in order.
    /// `settled` nodes have been settled since the last call.
    pub(super) fn find(&mut self, nodes: &[usize], settled: usize) -> Result<Vec<Vec<Hop>>, Error> {
        let mut cycles = Vec::new();
        self.debt = self.debt.saturating_sub(settled);
        if self.debt > 0 {
            return Ok(cycles);
        } else if self.walks as usize + nodes.len() >= NONE as usize {
            self.parents.iter_mut().for_each(|parent| parent.walk = 0);
            self.walks = 0;
        }
        let earlier = self.walks;
        for mut node in nodes.iter().copied() {
            self.walks = self.walks.saturating_add(1);
            while let Some(parent) =
                self.parents.get_mut(node).filter(|parent| parent.walk <= earlier)
            {
                (parent.walk, node) = (self.walks, parent.hop.node as usize);
                self.debt += 1;
            }
            if self.parents.get(node).is_some_and(|parent| parent.walk == self.walks) {
                let (mut cycle, mut next) = (Vec::new(), node);
                while cycle.is_empty() || next != node {
                    memory::push(&mut cycle, self.parents[next].hop)?;
                    next = self.parents[next].hop.node as usize;
                }
                memory::push(&mut cycles, cycle)?;
            }
        }
        Ok(cycles)
    }
}
