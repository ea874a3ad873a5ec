//! Dijkstra's method from the goals backwards, where no move gains.
//!
//! The key of a node is its spare less its room's value, plus the space's potential. It
//! cannot fall along a move. A refill that gets a label is as good as a goal, so the queue goes
//! back to its low key. That waits until as many nodes were settled as it takes to refile.

use super::labels::{Begun, Labels};
use super::queue::Queue;
use super::spares::{Spares, Wanted, no_labels};
use crate::prefetch::prefetch;
use crate::space::{Hop, Space};
use crate::{Error, Level, Move, Options, memory};

/// So many nodes are settled together, so that they need not wait for each other's
/// memory. The first is final. If another is lowered after all, it is queued again.
const BATCH: usize = 16;
const MAX_OFFERS: usize = 256;

/// A spare, the node that may take it, and that node's move.
type Offer = (i64, u32, Move);

struct Search<'a, S> {
    space: &'a S,
    values: &'a [i32],
    labels: Vec<i64>,
    /// Empty unless they are wanted.
    first_moves: Vec<Option<Move>>,
    queue: Queue,
    level: &'a Level,
    /// The nodes that have a key below the queue's, and are not queued yet: mostly refills.
    opened: Vec<usize>,
}

impl<'a, S: Space> Search<'a, S> {
    /// With the open nodes in the queue, or else the goals.
    fn new(
        level: &'a Level,
        space: &'a S,
        wanted: Wanted,
        begun: Option<Begun>,
    ) -> Result<Self, Error> {
        let (grid, nodes) = (&level.grid, space.node_count());
        let (mut labels, mut open) = (no_labels(level, nodes)?, Vec::new());
        if let Some(begun) = begun {
            begun.each_known(level, |node, label| labels[node] = label);
            open = begun.open;
        }
        for goal in level.goal_nodes(space) {
            if std::mem::replace(&mut labels[goal], 0) != 0 {
                memory::push(&mut open, goal)?;
            }
        }
        let first_moves =
            memory::filled(None, if wanted == Wanted::FirstMoves { nodes } else { 0 })?;
        let (values, queue) = (&grid.cells, Queue::new());
        let mut search = Self { space, values, labels, first_moves, queue, level, opened: open };
        search.refile()?;
        Ok(search)
    }

    /// A hub's is 0.
    #[inline(always)]
    fn value(&self, node: usize) -> i32 {
        self.values.get(self.space.room(node)).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn key(&self, node: usize) -> u64 {
        let value = self.value(node);
        let key = self.labels[node].wrapping_add((1 << 31) - i64::from(value));
        key.cast_unsigned().wrapping_add(self.space.potential(node))
    }

    #[inline(always)]
    fn prefetch(&self, node: usize) {
        prefetch(&self.labels, node);
        prefetch(self.values, node);
        self.space.prefetch(node);
    }

    /// Files the queue anew from its lowest key on, with the nodes that were opened.
    fn refile(&mut self) -> Result<(), Error> {
        let mut batch = [(0, 0); BATCH];
        while let Some(popped) = self.queue.pop(&mut batch) {
            for &(key, node) in &batch[..popped] {
                if self.key(node as usize) <= key {
                    memory::push(&mut self.opened, node as usize)?;
                }
            }
        }
        self.queue.rewind();
        for node in std::mem::take(&mut self.opened) {
            self.queue.push(self.key(node), node)?;
        }
        Ok(())
    }

    /// Whether a node's spare can fall no further, once the queue has come to a key.
    #[inline(always)]
    fn is_final(&self, node: usize, least_key: u64) -> bool {
        if self.level.rules.refills.is_empty() {
            self.key(node) <= least_key && self.opened.is_empty()
        } else {
            self.labels[node] == 0
        }
    }

    /// Offers the spares of some nodes to those whose moves enter them.
    #[inline(always)]
    fn settle(
        &mut self,
        batch: &[(u64, u32)],
        offers: &mut [Offer; MAX_OFFERS],
    ) -> Result<(), Error> {
        let (spares, headroom) = (&self.labels[..], self.level.rules.headroom());
        let (mut count, mut overflow) = (0, Vec::new());
        for &(key, node) in batch {
            let node = node as usize;
            // A node that was lowered since is in the queue again.
            if self.key(node) < key {
                continue;
            }
            let before = spares[node] - i64::from(self.value(node));
            self.space.entering(
                node,
                #[inline(always)]
                |Hop { node: from, cost, step }| {
                    // Which offers are lower is a coin toss, so there is no branch on it.
                    let after = (before + i64::from(cost)).max(0);
                    let is_lower = (after <= headroom) & (after < spares[from as usize]);
                    if let Some(offer) = offers.get_mut(count) {
                        *offer = (after, from, step);
                        count += usize::from(is_lower);
                    } else if is_lower {
                        overflow.push((after, from, step));
                    }
                },
            );
        }
        for offers in [&offers[..count], &overflow] {
            self.accept(offers, batch[0].0)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn accept(&mut self, offers: &[Offer], least_key: u64) -> Result<(), Error> {
        for &(after, node, step) in offers {
            let node = node as usize;
            for near in self.space.nearby(node) {
                self.prefetch(near);
            }
            if after >= self.labels[node] {
                continue;
            }
            self.labels[node] = after;
            if let Some(first) = self.first_moves.get_mut(node) {
                *first = Some(step);
            }
            let key = self.key(node);
            if self.level.refills(self.space.room(node)) {
                self.labels[node] = 0;
                memory::push(&mut self.opened, node)?;
            } else if key < least_key {
                // A potential that is rounded may be one off, and the queue cannot go back.
                memory::push(&mut self.opened, node)?;
            } else {
                self.queue.push(key, node)?;
            }
        }
        Ok(())
    }
}

pub(crate) fn search<S: Space>(
    level: &Level,
    space: &S,
    wanted: Wanted,
    begun: Option<Begun>,
    options: &Options,
) -> Result<Spares, Error> {
    // What another search left depends on its threads. So go on until all that a route may use is final.
    let beyond = if begun.is_some() { 1 + level.grid.best_value().max(0) as u64 } else { 0 };
    let mut search = Search::new(level, space, wanted, begun)?;
    let (start, is_scattered) = (level.start_node(), level.passages.has_links());
    let (mut batch, mut offers) = ([(0, 0); BATCH], [(0, 0, Move::Right); MAX_OFFERS]);
    let (mut settled, mut ticks) = (0, 0);
    loop {
        if !search.opened.is_empty()
            && (8 * settled >= search.queue.width() || search.queue.is_empty())
        {
            search.refile()?;
            settled = 0;
        }
        let Some(popped) = search.queue.pop(&mut batch) else { break };
        if wanted == Wanted::Start && search.is_final(start, batch[0].0.saturating_sub(beyond)) {
            break;
        }
        options.tick(&mut ticks)?;
        // Links spread the search so wide that what was fetched on queueing is gone again.
        if is_scattered {
            for &(_, node) in &batch[..popped] {
                let [above, below] = space.nearby(node as usize);
                [node as usize, above, below].into_iter().for_each(|near| search.prefetch(near));
            }
        }
        search.settle(&batch[..popped], &mut offers)?;
        settled += popped;
    }
    let (after, first_moves) = (Labels::Array(search.labels), search.first_moves);
    Ok(Spares { after, first_moves, may_loop: level.may_heal_twice_on_a_detour() })
}
