//! When the start's label can fall no further, so that the rest of the grid may be left alone.
//!
//! Where no move gains, keys never fall along a search, except at a refill. So the label is final
//! once the keys have passed the start's, and each refill is either reached or too far from the start.
//! By then the labels that a route may use are final too, so it is short and the same on every run.

use super::Task;
use super::agenda::Agenda;
use crate::level::rules::NEVER;
use crate::level::terrain::NOISE;
use crate::{Error, Level, Pos, Resolution, memory};

pub(super) struct EarlyEnd {
    /// The refills without a label, each with the least that the way there takes; the nearest last.
    refills: Vec<(i64, Pos)>,
}

/// No walk from the start to a room takes less in all.
fn least_total(level: &Level, to: Pos) -> i64 {
    if level.passages.has_links() {
        return 0;
    }
    let from = level.start;
    let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    let cheapest = level.moves().iter().map(|&step| level.rules.cost(step)).min().unwrap_or(0);
    let mut total = rows.max(cols) as i64 * (cheapest - i64::from(level.grid.best_value()));
    if let Some(terrain) = level.terrain() {
        let rise = terrain.height(to).unwrap_or(0.0) - terrain.height(from).unwrap_or(0.0);
        let distance = terrain.distance((rows as isize, cols as isize));
        let vehicle = terrain.vehicle_on(terrain.friction_range.0);
        let work = vehicle.flat * distance + vehicle.climb * rise;
        let work = work / level.notation.resolution.unwrap_or(Resolution::ONE).to_f64(1);
        let error = 1.0 + NOISE * level.grid.cells.len() as f64 + 1e-9 * work.abs();
        total = total.saturating_add((work - error) as i64);
    }
    total
}

impl EarlyEnd {
    pub(super) fn new(level: &Level) -> Result<Self, Error> {
        let refills = level.rules.refills.iter().map(|&pos| (least_total(level, pos), pos));
        let mut refills = memory::collect(refills)?;
        refills.sort_unstable_by(|one, other| other.cmp(one));
        Ok(Self { refills })
    }

    pub(super) fn has_come(
        &mut self,
        task: &Task<'_>,
        agenda: &Agenda<'_>,
        least_key: u64,
    ) -> bool {
        let label = agenda.label(task.level.start);
        while self.refills.last().is_some_and(|&(_, pos)| agenda.label(pos) == 0) {
            self.refills.pop();
        }
        if label == NEVER {
            return false;
        }
        // A start that heals leaves the walker more than its label, and so more rooms to go through.
        let spare = label.max(task.level.grid.cells[task.level.start_node()].into());
        // A potential that is rounded may be one off, so an equal key is not enough.
        task.key(task.level.start, spare) < least_key
            && (label == 0 || self.refills.last().is_none_or(|&(total, _)| total >= label))
    }
}
