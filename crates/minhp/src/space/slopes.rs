//! Square rooms with heights. Costs are worked out as moves are made.

use super::{Hop, MAX_POTENTIAL, Obstacle, Space, Square};
use crate::level::terrain::NOISE;
use crate::prefetch::prefetch;
use crate::{Level, Move, Resolution, Step, Terrain};

pub(crate) struct Slopes<'a, const MOVES: usize> {
    square: Square<'a, MOVES>,
    heights: &'a [f64],
    /// For each move, its cost on level ground and the most that it may rise or fall.
    moves: [(f64, f64); 8],
    climb: f64,
    recover: f64,
    lowest: f64,
    has_potential: bool,
}

impl<'a, const MOVES: usize> Slopes<'a, MOVES> {
    pub(crate) fn new(level: &'a Level, terrain: &'a Terrain) -> Self {
        let (unit, vehicle) =
            (level.notation.resolution.unwrap_or(Resolution::ONE).to_f64(1), terrain.vehicle);
        let distances = Move::ALL.map(|step| terrain.distance(step.offset()));
        let (climb, (lowest, highest)) = (vehicle.climb / unit, terrain.range);
        Self {
            square: Square::new(level),
            heights: &terrain.heights,
            moves: distances
                .map(|distance| (vehicle.flat * distance / unit, vehicle.most_rise(distance))),
            climb,
            recover: vehicle.recover,
            lowest,
            has_potential: vehicle.recover * climb * (highest - lowest) < MAX_POTENTIAL as f64,
        }
    }

    /// A hop with what its rise costs; `None` if it is too steep, or has no height at one end.
    #[inline(always)]
    fn over(&self, hop: Hop, rise: f64) -> Option<Hop> {
        let (flat, most_rise) = self.moves[hop.step as usize % 8];
        let work = flat + self.climb * rise;
        let cost = if work > self.recover * work { work } else { self.recover * work };
        // Adding this leaves the nearest whole number in the low bits, without a call to `ceil`.
        let cost = (cost + (0.5 - NOISE) + 6_755_399_441_055_744.0).to_bits() as i32;
        (rise.abs() <= most_rise).then_some(Hop { cost: cost.wrapping_add(hop.cost), ..hop })
    }
}

impl<const MOVES: usize> Space for Slopes<'_, MOVES> {
    fn node_count(&self) -> usize {
        self.heights.len()
    }

    #[inline(always)]
    fn leaving(&self, room: usize, mut visit: impl FnMut(Hop)) {
        let here = self.heights[room];
        self.square.leaving(
            room,
            #[inline(always)]
            |hop| {
                if let Some(hop) = self.over(hop, self.heights[hop.node as usize] - here) {
                    visit(hop);
                }
            },
        );
    }

    #[inline(always)]
    fn entering(&self, room: usize, mut visit: impl FnMut(Hop)) {
        let here = self.heights[room];
        self.square.entering(
            room,
            #[inline(always)]
            |hop| {
                if let Some(hop) = self.over(hop, here - self.heights[hop.node as usize]) {
                    visit(hop);
                }
            },
        );
    }

    fn hop(&self, room: usize, step: Step) -> Result<Hop, Obstacle> {
        let hop = self.square.hop(room, step)?;
        self.over(hop, self.heights[hop.node as usize] - self.heights[room]).ok_or(Obstacle::Steep)
    }

    #[inline(always)]
    fn can_undo(&self, _: usize, _: Move, _: usize) -> bool {
        false
    }

    fn only_goes_onwards(&self) -> bool {
        self.square.only_goes_onwards()
    }

    fn least_cost(&self) -> i64 {
        if self.has_potential { self.square.least_cost() } else { i32::MIN.into() }
    }

    /// No move costs less than what coming down again would win back.
    #[inline(always)]
    fn potential(&self, room: usize) -> u64 {
        let potential = self.recover * self.climb * (self.heights[room] - self.lowest);
        // Round heights give whole or half potentials, give or take the error of floats. This
        // offset keeps those far from where rounding down could go either way.
        let potential = potential + 0.381_966;
        if self.has_potential { (potential as i64).cast_unsigned() } else { 0 }
    }

    #[inline(always)]
    fn nearby(&self, room: usize) -> [usize; 2] {
        self.square.nearby(room)
    }

    #[inline(always)]
    fn prefetch(&self, room: usize) {
        prefetch(self.heights, room);
    }
}
