//! Nodes whose only moves are links.

use super::{Hop, Obstacle, Space};
use crate::level::passages::Index;
use crate::prefetch::prefetch;
use crate::{Error, Level, Move, Step};

/// Does what [`Linked`](super::Linked) does for a graph without forced rooms, with less to look at.
pub(crate) struct Graph<'a> {
    level: &'a Level,
    index: &'a Index,
    /// Empty if there is none.
    potentials: &'a [u64],
    /// Whether no link costs less than the rise of the potential.
    do_potentials_hold: bool,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(level: &'a Level) -> Result<Self, Error> {
        let index = level.passages.index(&level.grid)?;
        let gains = index.gains()?;
        let do_potentials_hold = !gains.potentials.is_empty() && gains.gaining_loop.is_empty();
        Ok(Self { level, index, potentials: &gains.potentials, do_potentials_hold })
    }

    #[inline(always)]
    pub(crate) fn prefetch_potential(&self, node: usize) {
        prefetch(self.potentials, node);
    }
}

impl Space for Graph<'_> {
    fn node_count(&self) -> usize {
        self.level.grid.cells.len() + self.index.hub_count
    }

    #[inline(always)]
    fn first_hub(&self) -> usize {
        self.level.grid.cells.len()
    }

    #[inline(always)]
    fn leaving(&self, node: usize, mut visit: impl FnMut(Hop)) {
        self.index
            .leaving
            .of(node)
            .iter()
            .for_each(|&(node, cost)| visit(Hop { node, cost, step: Move::Link }));
    }

    #[inline(always)]
    fn entering(&self, node: usize, mut visit: impl FnMut(Hop)) {
        for &(node, cost) in self.index.entering.of(node) {
            visit(Hop { node, cost, step: Move::Link });
        }
    }

    fn hop(&self, node: usize, step: Step) -> Result<Hop, Obstacle> {
        let Step::Link(to) = step else { return Err(Obstacle::NotAllowed) };
        super::linked::link(self.level, Some(self.index), node, to)
    }

    #[inline(always)]
    fn can_undo(&self, _: usize, _: Move, _: usize) -> bool {
        false
    }

    fn only_goes_onwards(&self) -> bool {
        false
    }

    fn least_cost(&self) -> i64 {
        if self.do_potentials_hold { 0 } else { self.index.least_cost }
    }

    #[inline(always)]
    fn potential(&self, node: usize) -> u64 {
        self.potentials.get(node).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn prefetch(&self, node: usize) {
        self.index.entering.prefetch(node);
    }
}
