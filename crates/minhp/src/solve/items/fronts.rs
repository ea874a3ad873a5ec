//! The states that a search has met at each stop, and which new ones they beat.
//!
//! A state is a spare and a row of *lacks*, a bit each: a potion drunk, a monster alive, a key not
//! taken, a door paid for. It beats a state that has no more spare and all of its lacks. Where the
//! cap cannot get in the way, more spare makes up for a lack, at a price.
//!
//! Each *front* is a binary tree whose leaves are states. A fork splits them by one lack, and is
//! itself a state as good as the best of all below it. So most of a tree is never looked at.

use crate::{Error, memory};

const NONE: u32 = u32::MAX;

/// What is kept of a state beside its lacks.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) spare: i64,
    /// The part of the spare with which it can make up for lacks.
    pub(super) to_pay_with: i64,
    /// The most that a walk from it gains.
    pub(super) gain: i64,
}

impl Record {
    fn best_of(self, other: Self) -> Self {
        Self {
            spare: self.spare.max(other.spare),
            to_pay_with: self.to_pay_with.max(other.to_pay_with),
            gain: self.gain.max(other.gain),
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    record: Record,
    /// In a fork, the lack that it splits by. In a leaf, [`NONE`].
    bit: u32,
    /// The node below for those without that lack. The one for those with it comes next.
    below: u32,
}

/// A state that beats another, and what it pays to do so.
pub(super) struct Rival<'f> {
    pub(super) record: Record,
    pub(super) lacks: &'f [u64],
    pub(super) price: i64,
}

pub(super) struct Fronts {
    width: usize,
    /// What makes up for each lack. Empty if nothing does.
    prices: Vec<i64>,
    roots: Vec<u32>,
    nodes: Vec<Node>,
    rows: Vec<u64>,
    todo: Vec<u32>,
    /// How many nodes were looked at, until the owner takes the count.
    pub(super) work: usize,
}

impl Fronts {
    /// For rows of so many words.
    pub(super) fn new(width: usize, prices: Vec<i64>) -> Self {
        let (roots, nodes, rows, todo) = Default::default();
        Self { width, prices, roots, nodes, rows, todo, work: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.capacity() * (size_of::<Node>() + 8 * self.width) + 4 * self.roots.capacity()
    }

    #[inline]
    fn row(&self, node: u32) -> &[u64] {
        &self.rows[node as usize * self.width..][..self.width]
    }

    /// What a node pays to beat a state; `None` if it cannot.
    #[inline]
    fn price(&self, node: u32, spare: i64, lacks: &[u64]) -> Option<i64> {
        let (record, mut price) = (&self.nodes[node as usize].record, 0);
        if record.spare < spare {
            return None;
        }
        let most = record.to_pay_with - spare;
        for (word, (own, shared)) in self.row(node).iter().zip(lacks).enumerate() {
            let mut unshared = own & !shared;
            while unshared != 0 {
                if most <= 0 {
                    return None;
                }
                price += self.prices[64 * word + unshared.trailing_zeros() as usize];
                if price > most {
                    return None;
                }
                unshared &= unshared - 1;
            }
        }
        Some(price)
    }

    /// A state of a front that beats this one. Those with fewer lacks tend to come first.
    #[inline]
    pub(super) fn rival(&mut self, front: usize, spare: i64, lacks: &[u64]) -> Option<Rival<'_>> {
        let mut next = *self.roots.get(front).filter(|&&root| root != NONE)?;
        self.todo.clear();
        loop {
            self.work += 1;
            let Node { record, bit, below } = self.nodes[next as usize];
            next = match self.price(next, spare, lacks) {
                None => self.todo.pop()?,
                Some(price) if bit == NONE => {
                    return Some(Rival { record, lacks: self.row(next), price });
                }
                Some(_) => {
                    self.todo.push(below + 1);
                    below
                }
            };
        }
    }

    /// Adds a state. One with the very same lacks becomes the best of both.
    pub(super) fn add(&mut self, front: usize, record: Record, lacks: &[u64]) -> Result<(), Error> {
        let missing = (front + 1).saturating_sub(self.roots.len());
        memory::reserve(&mut self.roots, missing)?;
        self.roots.extend(std::iter::repeat_n(NONE, missing));
        memory::reserve(&mut self.nodes, 2)?;
        memory::reserve(&mut self.rows, 2 * self.width)?;
        let mut node = self.roots[front];
        if node == NONE {
            self.roots[front] = self.nodes.len() as u32;
            self.push_leaf(record, lacks);
            return Ok(());
        }
        loop {
            self.work += 1;
            if self.nodes[node as usize].bit == NONE {
                self.split(node, record, lacks);
                self.widen(node, record, lacks);
                return Ok(());
            }
            self.widen(node, record, lacks);
            let Node { bit, below, .. } = self.nodes[node as usize];
            node = below + u32::from(has(lacks, bit));
        }
    }

    fn push_leaf(&mut self, record: Record, lacks: &[u64]) {
        self.nodes.push(Node { record, bit: NONE, below: NONE });
        self.rows.extend_from_slice(lacks);
    }

    /// Makes a fork of a leaf, over itself and a new one, unless their lacks are the same.
    fn split(&mut self, leaf: u32, record: Record, lacks: &[u64]) {
        let differences = self.row(leaf).iter().zip(lacks).map(|(own, new)| own ^ new);
        let Some((word, difference)) = differences.enumerate().find(|found| found.1 != 0) else {
            return;
        };
        let (bit, below) =
            (64 * word as u32 + difference.trailing_zeros(), self.nodes.len() as u32);
        let (old, first) = (self.nodes[leaf as usize], leaf as usize * self.width);
        for with_the_lack in [false, true] {
            if has(lacks, bit) == with_the_lack {
                self.push_leaf(record, lacks);
            } else {
                self.nodes.push(old);
                self.rows.extend_from_within(first..first + self.width);
            }
        }
        self.nodes[leaf as usize] = Node { bit, below, ..old };
    }

    /// Makes a node as good as a state.
    fn widen(&mut self, node: u32, record: Record, lacks: &[u64]) {
        let own = &mut self.nodes[node as usize].record;
        *own = own.best_of(record);
        for (own, new) in self.rows[node as usize * self.width..].iter_mut().zip(lacks) {
            *own &= new;
        }
    }
}

#[inline]
pub(super) fn has(row: &[u64], bit: u32) -> bool {
    row[bit as usize / 64] >> (bit % 64) & 1 == 1
}

/// Sets or clears a bit, and returns whether that changed it.
#[inline]
pub(super) fn put(row: &mut [u64], bit: u32, is_set: bool) -> bool {
    let changes = has(row, bit) != is_set;
    row[bit as usize / 64] ^= u64::from(changes) << (bit % 64);
    changes
}
