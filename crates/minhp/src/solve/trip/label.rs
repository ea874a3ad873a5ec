//! A *label* is a walk from the start, with its total and its spare.

use std::cmp::Ordering;

use super::agenda::HasKey;

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The least total that it can end with.
    pub(super) key: f64,
    pub(super) total: f64,
    /// Of labels that are alike so far, the one with the highest rank goes first.
    pub(super) rank: i64,
    pub(super) spare: i64,
    pub(super) node: u32,
    pub(super) inventory: u32,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    /// The number of the label that it came from.
    pub(super) parent: u32,
    /// Twice the number of its move among the parent's, plus one if it passes a refill.
    pub(super) way: u32,
}

impl Label {
    #[inline(always)]
    fn order(&self) -> (u64, u64, i64, Origin) {
        (self.key.to_bits(), self.total.to_bits(), -self.rank, self.origin)
    }
}

impl Ord for Label {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        other.order().cmp(&self.order())
    }
}

impl PartialOrd for Label {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.order() == other.order()
    }
}

impl Eq for Label {}

impl HasKey for Label {
    #[inline(always)]
    fn key(&self) -> f64 {
        self.key
    }
}
