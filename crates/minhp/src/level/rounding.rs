//! What rounding adds to the moves of a terrain or a graph, and the same level with less of it.

use std::sync::Arc;

use crate::level::terrain::NOISE;
use crate::{Error, Grid, Level, MAX_HEALTH, Pos, Resolution, Rules, Terrain, memory};

/// So many rooms of a terrain stand for all.
const SAMPLE: usize = 2039;

/// The costs of some moves in multiples of the resolution, before rounding.
fn sample_costs(level: &Level, terrain: &Terrain, resolution: Resolution) -> Vec<f64> {
    let (rooms, mut costs) = (level.grid.cells.len(), Vec::new());
    let count = rooms.min(SAMPLE) as u64;
    for room in (0..count).map(|nth| (nth * rooms as u64 / count) as usize) {
        let from = level.grid.pos(room);
        for step in level.moves() {
            let to = step.apply(from).and_then(|to| terrain.height(to));
            let Some((here, there)) = terrain.height(from).zip(to) else { continue };
            let distance = terrain.distance(step.offset());
            costs.extend(terrain.vehicle.exact_cost(distance, there - here, resolution));
        }
    }
    costs
}

impl Level {
    /// As [`add_link`](Self::add_link), for a cost that was rounded up from `exact`, which is in
    /// the level's own units. That lets [`doubts`](crate::doubts) tell what rounding adds.
    ///
    /// # Errors
    /// As for [`add_link`](Self::add_link).
    pub fn add_rounded_link(
        &mut self,
        from: Pos,
        to: Pos,
        cost: i32,
        exact: f64,
    ) -> Result<(), Error> {
        let nth = self.passages.links.len();
        self.add_link(from, to, cost)?;
        let Some(resolution) = self.notation.resolution else { return Ok(()) };
        let excess = f64::from(cost) - exact / resolution.to_f64(1);
        if excess > 10.0 * NOISE && self.passages.links.len() > nth {
            let excesses = &mut Arc::make_mut(&mut self.passages).excesses;
            memory::reserve(excesses, nth + 1 - excesses.len())?;
            excesses.resize(nth, 0.0);
            excesses.push(excess.min(1.0) as f32);
        }
        Ok(())
    }

    /// What rounding adds to all moves, as a share of what they take or give.
    pub(crate) fn rounding_share(&self) -> f64 {
        let (mut added, mut size) = (0.0, 0.0);
        if let Some((terrain, resolution)) = self.terrain().zip(self.notation.resolution) {
            for cost in sample_costs(self, terrain, resolution) {
                let excess = (cost - NOISE).ceil() - cost;
                added += if excess > NOISE { excess } else { 0.0 };
                size += cost.abs() + self.rules.step_cost as f64;
            }
        } else if !self.passages.excesses.is_empty() {
            for (nth, &(.., cost)) in self.passages.links.iter().enumerate() {
                added += self.passages.excess(nth);
                size += (f64::from(cost) - self.passages.excess(nth)).abs();
            }
        }
        if added > 0.0 { added / size } else { 0.0 }
    }

    /// The same level without its items, at a resolution that is up to a thousand times finer.
    /// `None` if its numbers would not fit.
    pub(crate) fn finer(&self) -> Result<Option<Self>, Error> {
        let values = (0..self.grid.cells.len()).filter_map(|room| self.grid.value(room));
        let costs = self.passages.links.iter().map(|&(.., cost)| cost);
        let largest = values.chain(costs).map(i32::unsigned_abs).max().unwrap_or(0);
        for digits in [3, 2, 1] {
            let (times, Rules { floor, cap, .. }) = (10_i64.pow(digits), &self.rules);
            let fits = (i64::from(largest) + 1) * times < i32::MAX.into()
                && cap.unwrap_or(*floor) <= MAX_HEALTH / times
                && self.portals().is_empty();
            let resolution = self.notation.resolution.and_then(|it| it.finer(digits));
            let (true, Some(resolution)) = (fits, resolution) else { continue };
            match self.scaled(times, resolution) {
                // A slope or a step would cost too much.
                Err(Error::Invalid(_)) => {}
                other => return other.map(Some),
            }
        }
        Ok(None)
    }

    fn scaled(&self, times: i64, resolution: Resolution) -> Result<Self, Error> {
        let scale = |room| self.grid.value(room).map_or(i32::MIN, |value| value * times as i32);
        let cells = memory::collect((0..self.grid.cells.len()).map(scale))?;
        let mut rules = self.rules.clone();
        rules.floor *= times;
        rules.step_cost *= times;
        rules.cap = rules.cap.map(|cap| cap * times);
        rules.diagonal_cost = rules.diagonal_cost.map(|cost| cost * times);
        let grid = Grid::with_walls(cells, self.grid.cols())?;
        let level = Self::on(self.layout.clone(), grid, rules, Some(resolution))?;
        Ok(Self { passages: Arc::new(self.passages.scaled(times as i32)?), ..level })
    }
}
