//! What is proven so far.

use std::ops::Range;
use std::sync::Arc;

use super::board::Board;
use super::tour::{self, Tour};
use crate::Level;
use crate::level::rules::NEVER;
use crate::walk::plan::Plan;

/// A real walk, in the form in which it was found.
pub(super) enum Found {
    Plan(Plan),
    Tour(Tour),
}

#[derive(Clone)]
pub(super) struct Bounds {
    /// No smaller spare is enough.
    pub(super) at_least: i64,
    /// The best walk so far, and its spare.
    pub(super) best: Option<(i64, Arc<Found>)>,
    headroom: i64,
    /// The spares that the caller asked about.
    asked: Vec<i64>,
    /// Where the widest beam got with too little, as [`Claim`](super::blame::Claim) has it.
    pub(super) reached: Arc<[u32]>,
}

impl Bounds {
    pub(super) fn new(level: &Level, healths: &[i64]) -> Self {
        let asked = healths.iter().map(|health| health.saturating_sub(level.rules.floor)).collect();
        let (headroom, reached) = (level.rules.headroom(), Arc::default());
        Self { at_least: 0, best: None, headroom, asked, reached }
    }

    /// The spares of which it is not known whether they are enough.
    pub(super) fn open(&self) -> Range<i64> {
        self.at_least..self.best.as_ref().map_or(self.headroom + 1, |best| best.0)
    }

    pub(super) fn is_impossible(&self) -> bool {
        self.at_least > self.headroom
    }

    /// The open spares that the caller asked about.
    pub(super) fn questions(&self) -> impl Iterator<Item = i64> {
        self.asked.iter().copied().filter(|spare| self.open().contains(spare))
    }

    /// Whether the caller asked about some spares, and now has its answers and a route.
    pub(super) fn has_answered(&self) -> bool {
        !self.asked.is_empty() && self.best.is_some() && self.questions().next().is_none()
    }

    /// Empty if the best walk is no tour.
    pub(super) fn best_tour(&self) -> Tour {
        match self.best.as_ref().map(|best| &*best.1) {
            Some(Found::Tour(tour)) => tour.clone(),
            _ => Tour::new(),
        }
    }

    pub(super) fn raise(&mut self, at_least: i64) {
        self.at_least = self.at_least.max(at_least);
        self.assert_uncrossed();
    }

    /// Keeps a walk that needs this spare, if it is the best so far.
    pub(super) fn offer(&mut self, spare: i64, found: impl FnOnce() -> Arc<Found>) {
        if spare < self.best.as_ref().map_or(NEVER, |best| best.0) {
            self.best = Some((spare, found()));
        }
        self.assert_uncrossed();
    }

    fn assert_uncrossed(&self) {
        let is_refuted = |best: &(i64, _)| best.0 < self.at_least;
        debug_assert!(!self.best.as_ref().is_some_and(is_refuted), "a walk refutes a proof");
    }

    /// The same for a tour, which need not be real. Returns the spare that it really needs.
    pub(super) fn offer_tour(&mut self, board: &Board<'_>, tour: &Tour) -> i64 {
        let spare = tour::least_spare(board, tour);
        self.offer(spare, || Arc::new(Found::Tour(tour.clone())));
        spare
    }

    /// Takes in what a copy has found out.
    pub(super) fn merge(&mut self, other: Self) {
        self.raise(other.at_least);
        self.reached = other.reached;
        if let Some((spare, found)) = other.best {
            self.offer(spare, || found);
        }
    }
}
