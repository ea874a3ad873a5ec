//! What a walk along links can gain, by the method of Bellman and Ford.

use std::collections::VecDeque;

use super::lists::{Edge, LinkLists};
use crate::{Error, memory};

/// What a walker can win back from a node is below this, or no potential is used.
pub(crate) const MAX_POTENTIAL: u64 = 1 << 52;

const NONE: u32 = u32::MAX;

/// Both are empty if no link gains, or if finding them took too long.
#[derive(Debug, Clone, Default)]
pub(crate) struct Gains {
    /// For each node, the most that a walk from there gains. Empty if a loop gains.
    pub(crate) potentials: Vec<u64>,
    /// The links of such a loop, in order.
    pub(crate) gaining_loop: Vec<Edge>,
}

impl Gains {
    pub(super) fn of(entering: &LinkLists) -> Result<Self, Error> {
        let nodes = entering.node_count();
        let mut potentials = memory::filled(0_u64, nodes)?;
        // For each node, the other end and the cost of the link that gave its potential.
        let mut onward = memory::filled((NONE, 0), nodes)?;
        let mut is_queued = memory::filled(true, nodes)?;
        let mut queue = VecDeque::from(memory::collect(0..nodes as u32)?);
        let (mut allowed, mut turns) = (256 * (entering.link_count() + 16), 0_usize);
        while let Some(to) = queue.pop_front() {
            let (links, potential) = (entering.of(to as usize), potentials[to as usize]);
            is_queued[to as usize] = false;
            allowed = allowed.saturating_sub(links.len());
            turns += 1;
            let gives_up = allowed == 0 || potential >= MAX_POTENTIAL;
            if gives_up || turns % (4 * nodes) == 0 {
                let gaining_loop = loop_among(&onward)?;
                if gives_up || !gaining_loop.is_empty() {
                    return Ok(Self { potentials: Vec::new(), gaining_loop });
                }
            }
            for &(from, cost) in links {
                let gain = potential.saturating_add_signed(-i64::from(cost));
                if gain > potentials[from as usize] {
                    (potentials[from as usize], onward[from as usize]) = (gain, (to, cost));
                    if !std::mem::replace(&mut is_queued[from as usize], true) {
                        queue.push_back(from);
                    }
                }
            }
        }
        Ok(Self { potentials, gaining_loop: Vec::new() })
    }
}

/// A loop of the links that gave potentials, if there is one. Potentials only rise, so it gains.
fn loop_among(onward: &[(u32, i32)]) -> Result<Vec<Edge>, Error> {
    let (mut met_from, mut links) = (memory::filled(NONE, onward.len())?, Vec::new());
    for first in 0..onward.len() as u32 {
        let mut node = first;
        while node != NONE && met_from[node as usize] == NONE {
            met_from[node as usize] = first;
            node = onward[node as usize].0;
        }
        if node == NONE || met_from[node as usize] != first {
            continue;
        }
        let mut from = node;
        while links.is_empty() || from != node {
            let (to, cost) = onward[from as usize];
            memory::push(&mut links, (from, to, cost))?;
            from = to;
        }
        break;
    }
    Ok(links)
}
