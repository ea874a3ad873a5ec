//! What is known of the best trip.

use super::weights::Weights;
use crate::{Error, Level, Outcome, Route, Walk};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Best {
    pub(crate) route: Route,
    pub(crate) walk: Walk,
    pub(crate) total: f64,
}

pub(crate) struct Bounds<'a> {
    pub(crate) level: &'a Level,
    pub(super) weights: &'a Weights<'a>,
    pub(super) health: i64,
    pub(crate) best: Option<Best>,
    /// Infinite if it is proven that there is no trip.
    pub(crate) at_least: f64,
}

impl<'a> Bounds<'a> {
    pub(crate) fn new(level: &'a Level, weights: &'a Weights<'a>, health: i64) -> Self {
        Self { level, weights, health, best: None, at_least: 0.0 }
    }

    /// Walks a route, and keeps it unless it fails or one before was better.
    pub(crate) fn offer(&mut self, route: Route) -> Result<Walk, Error> {
        let walk = self.level.walk_route(self.health, &route)?;
        let total = self.weights.total_of(&walk);
        let is_better =
            |best: &Best| (best.total, -best.walk.last().health) < (total, -walk.last().health);
        if walk.outcome() == Outcome::Arrived && !self.best.as_ref().is_some_and(is_better) {
            self.best = Some(Best { route, walk: walk.clone(), total });
            self.at_least = self.at_least.min(total);
        }
        Ok(walk)
    }

    fn total(&self) -> f64 {
        self.best.as_ref().map_or(f64::INFINITY, |best| best.total)
    }

    /// No trip whose weights add up to more is worth finding. It allows for their rounding.
    pub(super) fn ceiling(&self) -> f64 {
        self.total() * self.weights.scale * (1.0 + 1e-8)
    }

    /// Notes that no trip is better than the best so far, unless its weights add up to this or more.
    pub(super) fn raise(&mut self, weight: f64) {
        self.at_least = self.weights.amount(weight).clamp(self.at_least, self.total());
    }
}
