//! What a walk along links can gain, by the method of Bellman and Ford.
//!
//! When a node's potential rises, those that came from it will too, so they are left alone until
//! then, after Tarjan. That also shows a loop that gains as soon as it closes.

use std::collections::VecDeque;

use super::lists::{Edge, LinkLists};
use crate::{Error, memory};

/// What a walker can win back from a node is below this, or no potential is used.
pub(crate) const MAX_POTENTIAL: u64 = 1 << 52;

const NONE: u32 = u32::MAX;
/// The search gives up after so much work.
const STEPS_A_LINK: usize = 128;

/// Both are empty if no link gains.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gains {
    /// For each node, the most that a walk from there gains. If a loop gains, they are only a guide.
    /// Empty if finding them took too long.
    pub(crate) potentials: Vec<u64>,
    /// The links of a loop that gains, in order.
    pub(crate) gaining_loop: Vec<Edge>,
}

/// A node in the tree of the links that gave potentials.
#[derive(Clone, Copy)]
struct Twig {
    /// The other end and the cost of its own link.
    onward: (u32, i32),
    /// Its neighbours in a ring, in which each node comes just before its descendants.
    previous: u32,
    next: u32,
    /// The root's is 0. A node that is cut off has [`NONE`], until its potential rises again.
    depth: u32,
}

/// The root comes last, and at first all nodes are its children.
struct Tree(Vec<Twig>);

impl Tree {
    fn new(nodes: u32) -> Result<Self, Error> {
        let twig = |node: u32| Twig {
            onward: (NONE, 0),
            previous: node.checked_sub(1).unwrap_or(nodes),
            next: if node == nodes { 0 } else { node + 1 },
            depth: u32::from(node < nodes),
        };
        memory::collect((0..nodes + 1).map(twig)).map(Self)
    }

    fn at(&mut self, node: u32) -> &mut Twig {
        &mut self.0[node as usize]
    }

    /// The node after a node's last descendant; `None` if `other` is among them. Counts its steps.
    fn end_of_family(&self, node: u32, other: u32, steps: &mut usize) -> Option<u32> {
        let Twig { depth, mut next, .. } = self.0[node as usize];
        while self.0[next as usize].depth > depth && next != other {
            next = self.0[next as usize].next;
            *steps += 1;
        }
        (self.0[next as usize].depth <= depth && node != other).then_some(next)
    }

    /// Cuts off a node's descendants, and makes it a child of the other end of a link. Does
    /// nothing and returns false if that closes a loop.
    fn hang(&mut self, (node, parent, cost): Edge, steps: &mut usize) -> bool {
        let Twig { previous, mut next, depth, .. } = *self.at(node);
        if depth != NONE {
            let Some(end) = self.end_of_family(node, parent, steps) else { return false };
            while next != end {
                self.at(next).depth = NONE;
                next = self.at(next).next;
            }
            (self.at(previous).next, self.at(end).previous) = (end, previous);
        }
        let Twig { next, depth, .. } = *self.at(parent);
        *self.at(node) = Twig { onward: (parent, cost), previous: parent, next, depth: depth + 1 };
        (self.at(parent).next, self.at(next).previous) = (node, node);
        true
    }

    /// The loop that a link closes.
    fn loop_of(&self, link: Edge) -> Result<Vec<Edge>, Error> {
        let (mut links, mut from) = (vec![link], link.1);
        while from != link.0 {
            let (to, cost) = self.0[from as usize].onward;
            memory::push(&mut links, (from, to, cost))?;
            from = to;
        }
        // It reads best from its first node.
        let first = (0..links.len()).min_by_key(|&nth| links[nth].0).unwrap_or(0);
        links.rotate_left(first);
        Ok(links)
    }
}

impl Gains {
    pub(super) fn of(entering: &LinkLists) -> Result<Self, Error> {
        let nodes = entering.node_count();
        let (mut potentials, mut tree) = (memory::filled(0_u64, nodes)?, Tree::new(nodes as u32)?);
        let mut is_queued = memory::filled(true, nodes)?;
        let mut queue = VecDeque::from(memory::collect(0..nodes as u32)?);
        let (mut gaining_loop, mut steps) = (Vec::new(), 0);
        let most_steps = STEPS_A_LINK * (entering.link_count() + 16);
        while let Some(to) = queue.pop_front() {
            is_queued[to as usize] = false;
            if tree.at(to).depth == NONE {
                continue;
            }
            let (links, potential) = (entering.of(to as usize), potentials[to as usize]);
            steps += links.len();
            for &(from, cost) in links {
                if steps > most_steps || potential >= MAX_POTENTIAL {
                    return Ok(Self { potentials: Vec::new(), gaining_loop });
                }
                let gain = potential.saturating_add_signed(-i64::from(cost));
                if gain <= potentials[from as usize] {
                    continue;
                } else if tree.hang((from, to, cost), &mut steps) {
                    potentials[from as usize] = gain;
                    if !std::mem::replace(&mut is_queued[from as usize], true) {
                        queue.push_back(from);
                    }
                } else if gaining_loop.is_empty() {
                    gaining_loop = tree.loop_of((from, to, cost))?;
                }
            }
        }
        Ok(Self { potentials, gaining_loop })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::{Edge, Gains, LinkLists};

    /// `None` if a loop gains.
    fn by_rounds(nodes: usize, links: &[Edge]) -> Option<Vec<u64>> {
        let mut potentials = vec![0_u64; nodes];
        for _ in 0..=nodes {
            let before = potentials.clone();
            for &(from, to, cost) in links {
                let gain = potentials[to as usize].saturating_add_signed(-i64::from(cost));
                potentials[from as usize] = gain.max(potentials[from as usize]);
            }
            if potentials == before {
                return Some(potentials);
            }
        }
        None
    }

    #[test]
    fn potentials_and_loops_agree_with_plain_rounds() {
        let (mut rng, mut loops) = (Rng::with_seed(5), 0);
        for _ in 0..5000 {
            let (nodes, least) = (rng.u32(1..25), -rng.i32(1..9));
            let count = rng.u32(..3 * nodes);
            let link = |_| (rng.u32(..nodes), rng.u32(..nodes), rng.i32(least..12));
            let links = Vec::from_iter((0..count).map(link));
            let reversed = links.iter().map(|&(from, to, cost)| (to, from, cost));
            let gains = Gains::of(&LinkLists::new(nodes as usize, reversed).unwrap()).unwrap();
            let lap = &gains.gaining_loop;
            if let Some(potentials) = by_rounds(nodes as usize, &links) {
                assert_eq!((&gains.potentials, lap.len()), (&potentials, 0), "{links:?}");
                continue;
            }
            assert!(lap.iter().map(|link| link.2).sum::<i32>() < 0, "{links:?}");
            for (link, next) in lap.iter().zip(lap.iter().cycle().skip(1)) {
                assert!(links.contains(link) && link.1 == next.0, "{links:?}");
            }
            loops += 1;
        }
        assert!((500..4500).contains(&loops), "{loops}");
    }
}
