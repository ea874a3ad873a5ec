//! Adds waypoints to another space, with a copy of its nodes for each *stage* of the walk.
//!
//! A node's stage is how many waypoints the walker had passed before it entered that node. So the
//! start is always in stage 0, whose nodes keep their numbers, and the moves that leave a waypoint
//! lead on to the next stage. Every solver then knows of waypoints without looking for them.

use super::{Hop, Obstacle, Space};
use crate::{Error, Level, Move, Step};

pub(crate) struct Staged<'a, S> {
    level: &'a Level,
    pub(crate) inner: S,
    /// The room of each waypoint.
    waypoints: Vec<usize>,
    /// How many nodes of a stage are in rooms, and how many are hubs.
    in_rooms: usize,
    hubs: usize,
    first_hub: usize,
}

impl<'a, S: Space> Staged<'a, S> {
    pub(crate) fn new(level: &'a Level, inner: S) -> Result<Self, Error> {
        let waypoints = Vec::from_iter(level.rules.via.iter().map(|&pos| level.grid.index(pos)));
        let (in_rooms, stages) = (inner.first_hub(), waypoints.len() + 1);
        if inner.node_count().saturating_mul(stages) >= u32::MAX as usize {
            let cause = "the rooms times the waypoints are over 2^32; give fewer waypoints";
            return Err(Error::TooLarge(cause.into()));
        }
        let (hubs, first_hub) = (inner.node_count() - in_rooms, stages * in_rooms);
        Ok(Self { level, inner, waypoints, in_rooms, hubs, first_hub })
    }

    /// A node's stage, and its number in the inner space.
    #[inline(always)]
    pub(crate) fn split(&self, node: usize) -> (usize, usize) {
        if node < self.in_rooms {
            (0, node)
        } else if node < self.first_hub {
            (node / self.in_rooms, node % self.in_rooms)
        } else {
            let hub = node - self.first_hub;
            (hub / self.hubs, self.in_rooms + hub % self.hubs)
        }
    }

    #[inline(always)]
    pub(crate) fn join(&self, stage: usize, inner: usize) -> usize {
        if inner < self.in_rooms {
            stage * self.in_rooms + inner
        } else {
            self.first_hub + stage * self.hubs + (inner - self.in_rooms)
        }
    }

    /// How many waypoints a walker has passed who is in a node.
    #[inline(always)]
    pub(crate) fn passed(&self, node: usize) -> usize {
        let (mut stage, inner) = self.split(node);
        while self.is_waypoint(stage, inner) {
            stage += 1;
        }
        stage
    }

    #[inline(always)]
    fn is_waypoint(&self, nth: usize, inner: usize) -> bool {
        self.waypoints.get(nth).is_some_and(|&room| room == self.inner.room(inner))
    }

    /// Shows `visit` each copy of an inner node in which the walker has passed so many waypoints.
    #[inline(always)]
    pub(crate) fn each_copy(&self, passed: usize, inner: usize, mut visit: impl FnMut(usize)) {
        if self.is_waypoint(passed, inner) {
            return;
        }
        let mut stage = passed;
        loop {
            visit(self.join(stage, inner));
            if stage == 0 || !self.is_waypoint(stage - 1, inner) {
                return;
            }
            stage -= 1;
        }
    }

    #[inline(always)]
    fn in_stage(&self, stage: usize, hop: Hop) -> Hop {
        Hop { node: self.join(stage, hop.node as usize) as u32, ..hop }
    }
}

impl<S: Space> Space for Staged<'_, S> {
    fn node_count(&self) -> usize {
        (self.waypoints.len() + 1) * (self.in_rooms + self.hubs)
    }

    #[inline(always)]
    fn room(&self, node: usize) -> usize {
        self.inner.room(self.split(node).1)
    }

    #[inline(always)]
    fn forced_node(&self, room: usize) -> Option<usize> {
        self.inner.forced_node(room)
    }

    #[inline(always)]
    fn first_hub(&self) -> usize {
        self.first_hub
    }

    #[inline(always)]
    fn is_past_the_waypoints(&self, node: usize) -> bool {
        self.passed(node) == self.waypoints.len()
    }

    fn copies_past_the_waypoints(&self, node: usize, visit: impl FnMut(usize)) {
        self.each_copy(self.waypoints.len(), node, visit);
    }

    #[inline(always)]
    fn leaving(&self, node: usize, mut visit: impl FnMut(Hop)) {
        let passed = self.passed(node);
        self.inner.leaving(
            self.split(node).1,
            #[inline(always)]
            |hop| visit(self.in_stage(passed, hop)),
        );
    }

    #[inline(always)]
    fn entering(&self, node: usize, mut visit: impl FnMut(Hop)) {
        let (stage, inner) = self.split(node);
        self.inner.entering(
            inner,
            #[inline(always)]
            |hop| {
                let from = hop.node as usize;
                // Solvers mark the walls of stage 0 only.
                if stage == 0 || self.level.grid.value(self.inner.room(from)).is_some() {
                    self.each_copy(
                        stage,
                        from,
                        #[inline(always)]
                        |node| visit(Hop { node: node as u32, ..hop }),
                    );
                }
            },
        );
    }

    fn hop(&self, node: usize, step: Step) -> Result<Hop, Obstacle> {
        Ok(self.in_stage(self.passed(node), self.inner.hop(self.split(node).1, step)?))
    }

    #[inline(always)]
    fn can_undo(&self, from: usize, step: Move, to: usize) -> bool {
        let (stage, inner) = self.split(from);
        (self.passed(to) == stage) & self.inner.can_undo(inner, step, self.split(to).1)
    }

    fn only_goes_onwards(&self) -> bool {
        self.waypoints.is_empty() && self.inner.only_goes_onwards()
    }

    fn least_cost(&self) -> i64 {
        self.inner.least_cost()
    }

    #[inline(always)]
    fn potential(&self, node: usize) -> u64 {
        self.inner.potential(self.split(node).1)
    }

    #[inline(always)]
    fn nearby(&self, node: usize) -> [usize; 2] {
        self.inner.nearby(node)
    }

    #[inline(always)]
    fn prefetch(&self, node: usize) {
        self.inner.prefetch(node);
    }
}
