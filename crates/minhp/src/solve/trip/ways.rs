//! The moves of a level, each with its weight.

use super::limit::Limit;
use super::weights::Weights;
use crate::level::passages::Index;
use crate::space::{Hop, Space, Staged};
use crate::{Error, Level, Move};

pub(super) struct Ways<'a, S> {
    pub(super) level: &'a Level,
    pub(super) space: Staged<'a, S>,
    pub(super) weights: &'a Weights<'a>,
    pub(super) limit: Limit<'a>,
    /// `None` without links.
    index: Option<&'a Index>,
}

/// Runs `$work` with `$ways` bound to a level's ways, compiled once for terrain, once for graphs, and
/// once for the rest.
macro_rules! with_ways {
    ($level:expr, $weights:expr, $limit:expr, $ways:ident => $work:expr) => {{
        use $crate::solve::trip::ways::Ways;
        use $crate::space::{Graph, Ground, Linked, Slopes};
        let level: &$crate::Level = $level;
        level.check_searchable()?;
        let is_open = level.passages.is_empty() && level.rules.moves == $crate::Moves::Eight;
        if let (Some(terrain), true) = (level.terrain(), is_open) {
            let $ways = &Ways::new(level, Slopes::<8>::new(level, terrain), $weights, $limit)?;
            $work
        } else if level.is_a_plain_graph() {
            let $ways = &Ways::new(level, Graph::new(level)?, $weights, $limit)?;
            $work
        } else {
            let $ways =
                &Ways::new(level, Linked::new(level, Ground::new(level))?, $weights, $limit)?;
            $work
        }
    }};
}
pub(super) use with_ways;

impl<'a, S: Space> Ways<'a, S> {
    pub(super) fn new(
        level: &'a Level,
        space: S,
        weights: &'a Weights<'a>,
        limit: Limit<'a>,
    ) -> Result<Self, Error> {
        let passages = &level.passages;
        let index = passages.has_links().then(|| passages.index(&level.grid)).transpose()?;
        Ok(Self { level, space: Staged::new(level, space)?, weights, limit, index })
    }

    /// Where the links that leave a node begin in the level's lists.
    #[inline(always)]
    pub(super) fn first_place(&self, node: usize) -> usize {
        self.index.map_or(0, |index| index.leaving.span(self.space.room(node)).start as usize)
    }

    /// A way through hubs is one link, which counts as it enters a room.
    #[inline(always)]
    fn weight_of(&self, step: Move, to: usize) -> f64 {
        if self.space.is_hub(to) { 0.0 } else { self.weights.of_moves[step as usize] }
    }

    /// Puts the moves that leave a node in `ways`.
    #[inline(always)]
    pub(super) fn leaving(&self, node: usize, ways: &mut Vec<(Hop, f64)>) {
        ways.clear();
        self.space.leaving(
            node,
            #[inline(always)]
            |hop| ways.push((hop, self.weight_of(hop.step, hop.node as usize))),
        );
        // Only a graph has columns, and all its moves are links, in the order of the lists.
        if let Some(column) = self.weights.of_links {
            for (way, &weight) in ways.iter_mut().zip(&column.leaving[self.first_place(node)..]) {
                way.1 = weight;
            }
        }
    }

    /// Shows `visit` the moves that enter a node. Some may come from walls.
    #[inline(always)]
    pub(super) fn entering(&self, node: usize, mut visit: impl FnMut(Hop, f64)) {
        let (Some(column), Some(index)) = (self.weights.of_links, self.index) else {
            return self.space.entering(
                node,
                #[inline(always)]
                |hop| visit(hop, self.weight_of(hop.step, node)),
            );
        };
        let (stage, inner) = self.space.split(node);
        for place in index.entering.span(self.space.inner.room(inner)) {
            let ((from, cost), weight) =
                (index.entering.all()[place as usize], column.entering[place as usize]);
            self.space.each_copy(stage, from as usize, |node| {
                visit(Hop { node: node as u32, cost, step: Move::Link }, weight);
            });
        }
    }
}
