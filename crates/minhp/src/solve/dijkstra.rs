//! Dijkstra's method from the goals backwards, where no move gains.
//!
//! The key of a node is its spare less its room's value, plus the space's potential. It
//! cannot fall along a move. A refill that gets a label is as good as a goal, so the queue goes
//! back to its low key. That waits until as many nodes were settled as it takes to refile.

use super::queue::Queue;
use super::spares::{Spares, WALL, Wanted};
use crate::level::rules::NEVER;
use crate::prefetch::prefetch;
use crate::space::{Hop, Space};
use crate::{Error, Level, Move, Options, memory};

/// So many nodes are settled together, so that they need not wait for each other's
/// memory. The first is final. If another is lowered after all, it is queued again.
const BATCH: usize = 16;
const MAX_OFFERS: usize = 256;

struct Search<'a, S> {
    space: &'a S,
    values: &'a [i32],
    spares: Spares,
    queue: Queue,
    level: &'a Level,
    /// The nodes that have a key below the queue's, and are not queued yet: mostly refills.
    opened: Vec<usize>,
}

impl<S: Space> Search<'_, S> {
    /// A hub's is 0.
    #[inline(always)]
    fn value(&self, node: usize) -> i32 {
        self.values.get(self.space.room(node)).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn key(&self, node: usize) -> u64 {
        let value = self.value(node);
        let key = self.spares.after[node].wrapping_add((1 << 31) - i64::from(value));
        key.cast_unsigned().wrapping_add(self.space.potential(node))
    }

    fn queue_refills(&mut self) -> Result<(), Error> {
        let mut batch = [(0, 0); BATCH];
        while let Some(popped) = self.queue.pop(&mut batch) {
            for &(key, node) in &batch[..popped] {
                if self.key(node as usize) <= key {
                    memory::push(&mut self.opened, node as usize)?;
                }
            }
        }
        self.queue.rewind();
        std::mem::take(&mut self.opened)
            .into_iter()
            .try_for_each(|node| self.queue.push(self.key(node), node))
    }

    #[inline(always)]
    fn accept(&mut self, offers: &[(i64, u32, Move)], least_key: u64) -> Result<(), Error> {
        for &(after, node, step) in offers {
            let node = node as usize;
            for near in self.space.nearby(node) {
                prefetch(&self.spares.after, near);
                prefetch(self.values, near);
                self.space.prefetch(near);
            }
            if after < self.spares.after[node] {
                self.spares.after[node] = after;
                if let Some(first) = self.spares.first_moves.get_mut(node) {
                    *first = Some(step);
                }
                if self.level.refills(self.space.room(node)) {
                    self.spares.after[node] = 0;
                    memory::push(&mut self.opened, node)?;
                } else if self.key(node) < least_key {
                    // A potential that is rounded may be one off, and the queue cannot go back.
                    memory::push(&mut self.opened, node)?;
                } else {
                    self.queue.push(self.key(node), node)?;
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn search<S: Space>(
    level: &Level,
    space: &S,
    wanted: Wanted,
    options: &Options,
) -> Result<Spares, Error> {
    let (grid, headroom, nodes) = (&level.grid, level.rules.headroom(), space.node_count());
    let mut after = memory::filled(NEVER, nodes)?;
    for (room, after) in
        after[..grid.cells.len()].iter_mut().enumerate().take_while(|_| grid.walls.any)
    {
        *after = grid.value(room).map_or(WALL, |_| NEVER);
    }
    let first_moves = memory::filled(None, if wanted == Wanted::Table { nodes } else { 0 })?;
    // A way to a refill and back may enter a healing room twice.
    let has_refills = !level.rules.refills.is_empty();
    let may_loop = has_refills && grid.cells.iter().any(|&value| value > 0);
    let spares = Spares { after, first_moves, may_loop };
    let mut search = Search {
        space,
        values: &grid.cells,
        spares,
        queue: Queue::new(),
        level,
        opened: Vec::new(),
    };
    for goal in level.goal_nodes(space) {
        search.spares.after[goal] = 0;
        search.queue.push(search.key(goal), goal)?;
    }
    let (start, is_scattered, mut ticks) = (level.start_node(), level.passages.has_links(), 0);
    let (mut batch, mut offers) = ([(0, 0); BATCH], [(0, 0, Move::Right); MAX_OFFERS]);
    let mut settled = 0;
    loop {
        if !search.opened.is_empty() && 8 * settled >= search.queue.width() {
            search.queue_refills()?;
            settled = 0;
        }
        let Some(popped) = search.queue.pop(&mut batch) else {
            if search.opened.is_empty() {
                break;
            }
            search.queue_refills()?;
            continue;
        };
        settled += popped;
        let is_final = if has_refills {
            search.spares.after[start] == 0
        } else {
            search.key(start) <= batch[0].0 && search.opened.is_empty()
        };
        if wanted == Wanted::Start && is_final {
            break;
        }
        options.tick(&mut ticks)?;
        // Links spread the search so wide that what was fetched on queueing is gone again.
        for &(_, node) in batch[..popped].iter().take_while(|_| is_scattered) {
            let [above, below] = space.nearby(node as usize);
            for near in [node as usize, above, below] {
                prefetch(&search.spares.after, near);
                prefetch(search.values, near);
                space.prefetch(near);
            }
        }
        let (mut count, mut overflow) = (0, Vec::new());
        for &(key, node) in &batch[..popped] {
            let node = node as usize;
            // A node that was lowered since is in the queue again.
            if search.key(node) < key {
                continue;
            }
            let before = search.spares.after[node] - i64::from(search.value(node));
            let spares = &search.spares.after[..];
            space.entering(
                node,
                #[inline(always)]
                |Hop { node: from, cost, step }| {
                    // Which offers are lower is a coin toss, so there is no branch on it.
                    let after = (before + i64::from(cost)).max(0);
                    let is_lower = (after <= headroom) & (after < spares[from as usize]);
                    match offers.get_mut(count) {
                        Some(offer) => {
                            (*offer, count) = ((after, from, step), count + usize::from(is_lower))
                        }
                        None => overflow.extend(is_lower.then_some((after, from, step))),
                    }
                },
            );
        }
        search.accept(&offers[..count], batch[0].0)?;
        search.accept(&overflow, batch[0].0)?;
    }
    Ok(search.spares)
}
