//! Which tiles wait for a visit, and the offers that they have not seen yet.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::Task;
use super::plane::Area;
use crate::level::rules::NEVER;
use crate::solve::labels::{CELLS, NONE, Tile, Tiled, widened};
use crate::space::Space;
use crate::{Error, Pos, memory};

const NOT_QUEUED: u64 = u64::MAX;
const OFTEN: u8 = 3;

/// All that is known of a tile. A thread takes it away for a visit.
#[derive(Default)]
pub(super) struct Contents {
    /// `None` until the first visit.
    pub(super) labels: Option<Tile>,
    /// Offers to its cells.
    inbox: Vec<(u16, i32)>,
    /// The cells that have fallen, and have offers to make.
    pub(super) fallen: Area,
    /// For each of its rooms with links, the label that was last offered along them.
    pub(super) offered: Vec<i32>,
    visits: u8,
    /// How many cells had a label after the last visit.
    pub(super) labelled: usize,
}

impl Contents {
    /// Takes the offers that lower a label, and returns the labels.
    pub(super) fn open_inbox(&mut self) -> Result<&mut Tile, Error> {
        let labels = match self.labels.take() {
            Some(labels) => labels,
            None => memory::filled(NONE, CELLS)?.into(),
        };
        let labels = self.labels.insert(labels);
        for (cell, label) in std::mem::take(&mut self.inbox) {
            if label < labels[usize::from(cell)] {
                labels[usize::from(cell)] = label;
                self.fallen.add_cell(cell.into());
            }
        }
        Ok(labels)
    }
}

pub(super) struct Agenda<'a> {
    task: &'a Task<'a>,
    tiles: Vec<Contents>,
    hubs: Vec<i64>,
    /// For each tile, the least key among the cells that it has to deal with.
    keys: Vec<u64>,
    /// An entry counts only while it has its tile's key.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// The key and the number of each tile that a thread has taken.
    taken: Vec<(u64, usize)>,
    /// Whether a link made an offer that is too large for a tile.
    pub(super) has_overflowed: bool,
}

impl<'a> Agenda<'a> {
    pub(super) fn new(task: &'a Task<'a>) -> Result<Self, Error> {
        let count = task.cover.tile_count();
        Ok(Self {
            task,
            tiles: memory::collect((0..count).map(|_| Contents::default()))?,
            hubs: memory::filled(NEVER, task.space.node_count() - task.space.first_hub())?,
            keys: memory::filled(NOT_QUEUED, count)?,
            queue: BinaryHeap::new(),
            taken: Vec::new(),
            has_overflowed: false,
        })
    }

    /// A label that is enough for a room. It may have a lower one already.
    pub(super) fn label(&self, pos: Pos) -> i64 {
        let (tile, cell) = self.task.cover.owner(pos);
        self.tiles[tile].labels.as_ref().map_or(NEVER, |labels| widened(labels[cell]))
    }

    pub(super) fn offer(&mut self, pos: Pos, label: i32) -> Result<(), Error> {
        let old = self.label(pos);
        if i64::from(label) < old {
            let (tile, cell) = self.task.cover.owner(pos);
            memory::push(&mut self.tiles[tile].inbox, (cell as u16, label))?;
            // A hub may make the same rooms one offer after another.
            if self.tiles[tile].inbox.len() >= CELLS / 2 && !self.is_taken(tile) {
                self.tiles[tile].open_inbox()?;
            }
            // Where moves gain, each room that is reached might lower all the others anew. So in a
            // tile that was visited often, a room that has a label waits for those that have none.
            let waits = self.task.has_gains && old != NEVER && self.tiles[tile].visits >= OFTEN;
            self.enqueue(tile, self.task.key(pos, label.into()) | u64::from(waits) << 60);
        }
        Ok(())
    }

    /// Makes the offers of some rooms along their links, and on through any hubs. Returns how many.
    pub(super) fn offer_along_links(&mut self, givers: &[(usize, i32)]) -> Result<usize, Error> {
        // A hub passes on only the lowest of its offers.
        let (mut lowered_hubs, mut count) = (BTreeSet::new(), 0);
        for &(room, label) in givers {
            count += self.offer_from(room, label.into(), &mut lowered_hubs)?;
        }
        while let Some(hub) = lowered_hubs.pop_first() {
            let label = self.hubs[hub - self.task.space.first_hub()];
            count += self.offer_from(hub, label, &mut lowered_hubs)?;
        }
        Ok(count)
    }

    fn offer_from(
        &mut self,
        giver: usize,
        label: i64,
        lowered_hubs: &mut BTreeSet<usize>,
    ) -> Result<usize, Error> {
        let (task, grid) = (self.task, &self.task.level.grid);
        for &(taker, cost) in task.links_of(giver) {
            let taker = taker as usize;
            let value = grid.cell(if task.is_forwards { taker } else { giver });
            let offer = (label + i64::from(cost) - i64::from(value)).max(0);
            if offer > task.headroom.into() {
                self.has_overflowed |= task.may_overflow;
            } else if !task.space.is_hub(taker) {
                self.offer(grid.pos(taker), offer as i32)?;
            } else if offer < self.hubs[taker - grid.cells.len()] {
                self.hubs[taker - grid.cells.len()] = offer;
                lowered_hubs.insert(taker);
            }
        }
        Ok(task.links_of(giver).len())
    }

    fn is_taken(&self, tile: usize) -> bool {
        self.taken.iter().any(|taken| taken.1 == tile)
    }

    fn enqueue(&mut self, tile: usize, key: u64) {
        if key < self.keys[tile] {
            self.keys[tile] = key;
            if !self.is_taken(tile) {
                self.queue.push(Reverse((key, tile)));
            }
        }
    }

    /// The key and the number of the tile whose turn it is.
    fn first(&mut self) -> Option<(u64, usize)> {
        while let Some(&Reverse((key, tile))) = self.queue.peek() {
            if self.keys[tile] == key && !self.is_taken(tile) {
                return Some((key, tile));
            }
            self.queue.pop();
        }
        None
    }

    /// No offer that is still to be made has a lower key. `None` if all are made.
    pub(super) fn least_key(&mut self) -> Option<u64> {
        let first = self.first().map(|(key, _)| key);
        self.taken.iter().map(|&(key, tile)| key.min(self.keys[tile])).chain(first).min()
    }

    /// Hands out the next tile, with its number.
    pub(super) fn take(&mut self) -> Option<(usize, Contents)> {
        let (key, tile) = self.first()?;
        self.queue.pop();
        self.keys[tile] = NOT_QUEUED;
        self.taken.push((key, tile));
        Some((tile, std::mem::take(&mut self.tiles[tile])))
    }

    pub(super) fn give_back(&mut self, tile: usize, contents: Contents) {
        let nth = self.taken.iter().position(|taken| taken.1 == tile).expect("it was taken");
        let mut key = std::mem::replace(&mut self.keys[tile], NOT_QUEUED);
        self.taken.swap_remove(nth);
        // Nobody knows the keys in a tile that is half settled. A refill may have made them low.
        if !contents.fallen.is_empty() {
            key = 0;
        }
        let inbox = std::mem::take(&mut self.tiles[tile].inbox);
        self.tiles[tile] =
            Contents { inbox, visits: contents.visits.saturating_add(1), ..contents };
        self.enqueue(tile, key);
    }

    /// The labels, and the tiles in which offers are left to make.
    pub(super) fn finish(mut self) -> Result<(Tiled, Vec<usize>), Error> {
        let mut unsettled = Vec::new();
        for (tile, contents) in self.tiles.iter_mut().enumerate() {
            if self.keys[tile] != NOT_QUEUED {
                contents.open_inbox()?;
                memory::push(&mut unsettled, tile)?;
            }
        }
        let tiles = memory::collect(self.tiles.into_iter().map(|contents| contents.labels))?;
        Ok((Tiled { cover: self.task.cover, tiles, hubs: self.hubs }, unsettled))
    }
}
