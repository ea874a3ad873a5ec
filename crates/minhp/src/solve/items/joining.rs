//! The start's health matters most early on. So a better tour often needs only a new beginning,
//! which joins the best one so far.

use super::board::Board;
use super::tour::{self, Stage, Tour};
use crate::Error;

pub(super) struct Joining {
    best: Tour,
    /// For each stop, the spare with which it is worth a try to go on from there as `best` does.
    pub(super) wanted: Vec<i64>,
}

impl Joining {
    pub(super) fn new(board: &Board<'_>, best: Tour) -> Result<Self, Error> {
        let (mut wanted, mut needed) = (board.goals()?, 0);
        for (stage, effect) in best.iter().zip(tour::effects(board, &best)).rev() {
            wanted[stage.leg.to as usize] = needed;
            needed = effect.spare_before(needed, board.headroom);
        }
        Ok(Self { best, wanted })
    }

    /// A beginning with the rest of the best tour. That may count on what is now used up, so the
    /// next try at this stop has to bring more.
    pub(super) fn join(&mut self, mut beginning: Tour) -> Tour {
        let (last, length) = (beginning[beginning.len() - 1], beginning.len());
        let Some(there) = self.best.iter().position(|stage| stage.leg.to == last.leg.to) else {
            return beginning;
        };
        if there + 1 < self.best.len() {
            self.wanted[last.leg.to as usize] = last.spare + 1;
        }
        let rest = &self.best[there + 1..];
        if rest.iter().all(|stage| stage.repeats_after.is_none_or(|since| since >= there)) {
            let moved = |since| since + length - 1 - there;
            beginning.extend(
                rest.iter().map(|&it| Stage { repeats_after: it.repeats_after.map(moved), ..it }),
            );
        }
        beginning
    }
}
