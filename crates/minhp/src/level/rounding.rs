//! What rounding adds to the moves of a terrain or a graph, and the same level with less of it.

use std::sync::Arc;

use crate::level::terrain::NOISE;
use crate::{Error, Grid, Level, MAX_HEALTH, Pos, Resolution, Rules, Terrain, memory};

/// A larger share is no more telling.
const MOST_SHARE: f64 = 1e6;

/// Some of so many things, which stand for all.
fn spread_over(all: usize) -> impl Iterator<Item = usize> {
    let count = all.min(1021) as u64;
    (0..count).map(move |nth| (nth * all as u64 / count) as usize)
}

/// The costs of some moves in multiples of the resolution, before rounding.
fn sample_costs(level: &Level, terrain: &Terrain, resolution: Resolution) -> Vec<f64> {
    let mut costs = Vec::new();
    for room in spread_over(level.grid.cells.len()) {
        let from = level.grid.pos(room);
        for step in level.moves() {
            let Some(to) = step.apply(from) else { continue };
            let Some((here, there)) = terrain.height(from).zip(terrain.height(to)) else {
                continue;
            };
            let distance = terrain.distance(step.offset());
            costs.extend(terrain.vehicle_between(from, to).exact_cost(
                distance,
                there - here,
                resolution,
            ));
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
    #[doc(hidden)]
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

    /// What rounding adds to an ordinary move, as a share of what that takes or gives. It is the
    /// share of all moves together, or the median if a few dear moves hide that.
    pub(crate) fn rounding_share(&self) -> f64 {
        let moves = self.sample_of_moves();
        let added: f64 = moves.iter().map(|&(excess, _)| excess).sum();
        if added == 0.0 {
            return 0.0;
        }
        let share = |excess: f64, size: f64| excess / size.max(1.0 / MOST_SHARE);
        let mut shares = Vec::from_iter(moves.iter().map(|&(excess, size)| share(excess, size)));
        let middle = (shares.len() - 1) / 2;
        let median = *shares.select_nth_unstable_by(middle, f64::total_cmp).1;
        let overall = share(added, moves.iter().map(|&(_, size)| size).sum());
        overall.max(median).min(MOST_SHARE)
    }

    /// For some moves, what rounding adds and what they take or give without that.
    fn sample_of_moves(&self) -> Vec<(f64, f64)> {
        let (passages, mut moves) = (&self.passages, Vec::new());
        if let Some((terrain, resolution)) = self.terrain().zip(self.notation.resolution) {
            for cost in sample_costs(self, terrain, resolution) {
                let excess = (cost - NOISE).ceil() - cost;
                let excess = if excess > NOISE { excess } else { 0.0 };
                moves.push((excess, cost.abs() + self.rules.step_cost as f64));
            }
        } else if passages.has_rounded_links() {
            for nth in spread_over(passages.links.len()) {
                let excess = passages.excess(nth);
                moves.push((excess, (f64::from(passages.links[nth].2) - excess).abs()));
            }
        }
        moves
    }

    /// The same level without its items, at a resolution that is up to a thousand times finer.
    /// `None` if its numbers would not fit.
    pub(crate) fn finer(&self) -> Result<Option<Self>, Error> {
        let valued_rooms = if self.grid.is_blank { 0 } else { self.grid.cells.len() };
        let values = (0..valued_rooms).filter_map(|room| self.grid.value(room));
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
        let mut grid = self.grid.clone();
        if !grid.is_blank {
            grid =
                Grid::with_walls(memory::collect((0..grid.cells.len()).map(scale))?, grid.cols())?;
        }
        let mut rules = self.rules.clone();
        rules.floor *= times;
        rules.step_cost *= times;
        rules.cap = rules.cap.map(|cap| cap * times);
        rules.diagonal_cost = rules.diagonal_cost.map(|cost| cost * times);
        let level = Self::on(self.layout.clone(), grid, rules, Some(resolution))?;
        Ok(Self { passages: Arc::new(self.passages.scaled(times as i32)?), ..level })
    }
}
