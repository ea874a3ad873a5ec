//! Square rooms with heights. Costs are worked out as moves are made.

use super::{Hop, MAX_POTENTIAL, Obstacle, Space, Square};
use crate::level::terrain::NOISE;
use crate::prefetch::prefetch;
use crate::{Level, Move, Resolution, Step, Terrain};

/// What a rise costs on the moves of one direction, in multiples of the resolution.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slope {
    /// The cost on level ground.
    flat: f64,
    climb: f64,
    recover: f64,
    most_rise: f64,
}

impl Slope {
    pub(crate) fn new(level: &Level, terrain: &Terrain, step: Move) -> Self {
        let unit = level.notation.resolution.unwrap_or(Resolution::ONE).to_f64(1);
        let (vehicle, distance) = (terrain.vehicle, terrain.distance(step.offset()));
        Self {
            flat: vehicle.flat * distance / unit,
            climb: vehicle.climb / unit,
            recover: vehicle.recover,
            most_rise: vehicle.most_rise(distance),
        }
    }

    /// The same between two rooms of this friction.
    #[inline(always)]
    pub(crate) fn with_friction(self, one: f64, other: f64) -> Self {
        Self { flat: 0.5 * self.flat * (one + other), ..self }
    }

    /// False if it is too steep, or has no height at one end.
    #[inline(always)]
    pub(crate) fn allows(self, rise: f64) -> bool {
        rise.abs() <= self.most_rise
    }

    /// The cost of a rise that it allows, rounded up.
    #[inline(always)]
    pub(crate) fn cost(self, rise: f64) -> i32 {
        let work = self.flat + self.climb * rise;
        let cost = if work > self.recover * work { work } else { self.recover * work };
        // Adding this leaves the nearest whole number in the low bits, without a call to `ceil`.
        (cost + (0.5 - NOISE) + 6_755_399_441_055_744.0).to_bits() as i32
    }
}

pub(crate) struct Slopes<'a, const MOVES: usize> {
    square: Square<'a, MOVES>,
    heights: &'a [f64],
    friction: &'a [f64],
    /// One for each move.
    slopes: [Slope; 8],
    /// The most that coming down wins back, for each unit of height.
    recovered: f64,
    lowest: f64,
    has_potential: bool,
}

impl<'a, const MOVES: usize> Slopes<'a, MOVES> {
    pub(crate) fn new(level: &'a Level, terrain: &'a Terrain) -> Self {
        let slopes = Move::ALL.map(|step| Slope::new(level, terrain, step));
        let (recovered, (lowest, highest)) = (slopes[0].recover * slopes[0].climb, terrain.range);
        Self {
            square: Square::new(level),
            heights: &terrain.heights,
            friction: &terrain.friction,
            slopes,
            recovered,
            lowest,
            has_potential: recovered * (highest - lowest) < MAX_POTENTIAL as f64,
        }
    }

    /// A hop from or to a room, with what its rise costs, if that is allowed.
    #[inline(always)]
    fn over(&self, room: usize, hop: Hop, rise: f64) -> Option<Hop> {
        let mut slope = self.slopes[hop.step as usize % 8];
        if let Some(&here) = self.friction.get(room) {
            slope = slope.with_friction(here, self.friction[hop.node as usize]);
        }
        slope.allows(rise).then_some(Hop { cost: slope.cost(rise).wrapping_add(hop.cost), ..hop })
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
                if let Some(hop) = self.over(room, hop, self.heights[hop.node as usize] - here) {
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
                if let Some(hop) = self.over(room, hop, here - self.heights[hop.node as usize]) {
                    visit(hop);
                }
            },
        );
    }

    fn hop(&self, room: usize, step: Step) -> Result<Hop, Obstacle> {
        let hop = self.square.hop(room, step)?;
        self.over(room, hop, self.heights[hop.node as usize] - self.heights[room])
            .ok_or(Obstacle::Steep)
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
        let potential = self.recovered * (self.heights[room] - self.lowest);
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
