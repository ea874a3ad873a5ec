//! Heights, and what it costs to move over them.

use crate::{Error, Grid, Pos, Resolution, memory};

/// What a move costs for its horizontal distance `d` and its rise `z`, in the user's own units:
/// `w = flat * d + climb * z`, or `recover * w` if that is below 0.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Vehicle {
    /// The cost for each unit of distance. Not negative.
    pub flat: f64,
    /// The cost for each unit of height. Not negative.
    pub climb: f64,
    /// The share of a surplus that is won back, from 0 to 1.
    pub recover: f64,
    /// Moves that rise or fall by more than this times their distance are not allowed.
    pub max_grade: Option<f64>,
}

/// A product that is this little above a whole number is that number, but for the error of floats.
pub(crate) const NOISE: f64 = 1e-7;

impl Vehicle {
    /// Checks that each number is in its range.
    ///
    /// # Errors
    /// If one is not.
    pub fn check(&self) -> Result<(), Error> {
        let grade = self.max_grade.unwrap_or(0.0);
        let amounts = [("flat", self.flat), ("climb", self.climb), ("max-grade", grade)];
        let cause = match amounts.iter().find(|amount| !(0.0..=f64::MAX).contains(&amount.1)) {
            Some((name, amount)) => {
                format!("{name} is {amount}; give a number that is not negative")
            }
            None if (0.0..=1.0).contains(&self.recover) => return Ok(()),
            None => format!("recover is {}; give a share from 0 to 1", self.recover),
        };
        Err(Error::Invalid(cause))
    }

    /// The cost of a move in multiples of a resolution, rounded up. `None` if it is too steep.
    pub fn cost(&self, distance: f64, rise: f64, resolution: Resolution) -> Option<f64> {
        self.exact_cost(distance, rise, resolution).map(|cost| (cost - NOISE).ceil())
    }

    /// The same before rounding.
    #[doc(hidden)]
    pub fn exact_cost(&self, distance: f64, rise: f64, resolution: Resolution) -> Option<f64> {
        let work = (self.flat * distance + self.climb * rise) / resolution.to_f64(1);
        (rise.abs() <= self.most_rise(distance)).then(|| work.max(self.recover * work))
    }

    pub(crate) fn most_rise(&self, distance: f64) -> f64 {
        self.max_grade.map_or(f64::MAX, |grade| grade * distance * (1.0 + 1e-12))
    }
}

/// A grid of heights, and the vehicle that moves over it. Takes eight bytes a room, and as many
/// again with friction.
///
/// ```
/// use minhp::{Level, Options, Resolution, Terrain, Vehicle};
///
/// let mut bike = Vehicle::default();
/// (bike.flat, bike.climb, bike.recover) = (0.01, 0.25, 0.5);
/// let hill = Terrain::new(vec![0.0, 10.0, 0.0], 3, (100.0, 100.0), bike)?;
/// let level = Level::of_terrain(hill, Resolution::THOUSANDTH)?;
/// assert_eq!(minhp::solve(&level, &Options::default())?.to_string(), "3.5");
/// # Ok::<(), minhp::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Terrain {
    pub(crate) heights: Vec<f64>,
    cols: usize,
    spacing: (f64, f64),
    pub(crate) vehicle: Vehicle,
    /// The least and the greatest height.
    pub(crate) range: (f64, f64),
    has_gaps: bool,
    /// A factor for each room; empty if all are 1.
    pub(crate) friction: Vec<f64>,
    /// The least and the greatest of those.
    pub(crate) friction_range: (f64, f64),
}

impl Terrain {
    /// `heights` go row by row, with NaN where there is no data. `spacing` is the distance
    /// between rows, and between columns.
    ///
    /// # Errors
    /// If the heights fill no rows, one is infinite, or a number is out of range.
    pub fn new(
        heights: Vec<f64>,
        cols: usize,
        spacing: (f64, f64),
        vehicle: Vehicle,
    ) -> Result<Self, Error> {
        crate::level::grid::count_rows(heights.len(), cols)?;
        vehicle.check()?;
        if !(spacing.0 > 0.0 && spacing.1 > 0.0 && spacing.0.hypot(spacing.1).is_finite()) {
            let (rows, cols) = spacing;
            return Err(Error::Invalid(format!(
                "the spacing is {rows},{cols}; give distances above 0"
            )));
        }
        let (mut low, mut high, mut has_gaps) = (f64::MAX, f64::MIN, false);
        for &height in &heights {
            (low, high) = (
                if height < low { height } else { low },
                if height > high { height } else { high },
            );
            has_gaps |= height.is_nan();
        }
        if (low.is_infinite() || high.is_infinite())
            && let Some(room) = heights.iter().position(|height| height.is_infinite())
        {
            let pos = Pos::new(room / cols, room % cols);
            return Err(Error::Invalid(format!(
                "the height at {pos} is infinite; make it NaN if it is not known"
            )));
        }
        let (range, friction, friction_range) = ((low.min(high), high), Vec::new(), (1.0, 1.0));
        Ok(Self { heights, cols, spacing, vehicle, range, has_gaps, friction, friction_range })
    }

    /// Gives each room a factor, row by row. A move's [`flat`](Vehicle::flat) is multiplied by the
    /// mean of its two rooms. A room with NaN is a wall.
    ///
    /// # Errors
    /// If there is not one for each room, or one is negative or infinite.
    pub fn with_friction(mut self, mut factors: Vec<f64>) -> Result<Self, Error> {
        if factors.len() != self.heights.len() {
            let (found, rooms) = (factors.len(), self.heights.len());
            let cause = format!("the friction has {found} factors for {rooms} rooms");
            return Err(Error::Invalid(format!("{cause}; give one for each")));
        }
        let (mut low, mut high) = (f64::MAX, 0.0);
        for (room, factor) in factors.iter_mut().enumerate() {
            if (0.0..=f64::MAX).contains(factor) {
                low = if *factor < low { *factor } else { low };
                high = if *factor > high { *factor } else { high };
            } else if factor.is_nan() {
                (self.heights[room], self.has_gaps, *factor) = (f64::NAN, true, 0.0);
            } else {
                let pos = Pos::new(room / self.cols, room % self.cols);
                return Err(Error::Invalid(format!(
                    "the friction at {pos} is {factor}; give a factor that is not negative"
                )));
            }
        }
        Ok(Self { friction: factors, friction_range: (low.min(high), high), ..self })
    }

    /// The factors of [`with_friction`](Self::with_friction); empty if it has none.
    pub fn friction(&self) -> &[f64] {
        &self.friction
    }

    /// The vehicle as it is on ground of this friction.
    pub(crate) fn vehicle_on(&self, friction: f64) -> Vehicle {
        Vehicle { flat: self.vehicle.flat * friction, ..self.vehicle }
    }

    /// The vehicle as it is on a move between two rooms.
    pub(crate) fn vehicle_between(&self, one: Pos, other: Pos) -> Vehicle {
        let factor = |pos: Pos| self.friction.get(pos.row * self.cols + pos.col).unwrap_or(&1.0);
        self.vehicle_on(factor(one).midpoint(*factor(other)))
    }

    /// Its rooms: all of value 0, and walls where there is no data.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn grid(&self) -> Result<Grid, Error> {
        let mut cells = memory::zeros(self.heights.len())?;
        if !self.has_gaps {
            return Ok(Grid::new(cells, self.cols)?.known_to_be_blank());
        }
        for (cell, height) in cells.iter_mut().zip(&self.heights) {
            if height.is_nan() {
                *cell = i32::MIN;
            }
        }
        Ok(Grid::with_walls(cells, self.cols)?.known_to_be_blank())
    }

    /// A room's height; `None` where there is no data.
    pub fn height(&self, pos: Pos) -> Option<f64> {
        if pos.col >= self.cols {
            return None;
        }
        let room = pos.row.checked_mul(self.cols)?.checked_add(pos.col)?;
        self.heights.get(room).copied().filter(|height| !height.is_nan())
    }

    /// The distance between rows, and between columns.
    pub fn spacing(&self) -> (f64, f64) {
        self.spacing
    }

    /// What moves cost.
    pub fn vehicle(&self) -> Vehicle {
        self.vehicle
    }

    /// The horizontal distance of a move by so many rows and columns.
    pub(crate) fn distance(&self, (rows, cols): (isize, isize)) -> f64 {
        (rows as f64 * self.spacing.0).hypot(cols as f64 * self.spacing.1)
    }

    /// Refuses a grid of another size, or with a room where there is no height.
    pub(crate) fn check_fits(&self, grid: &Grid) -> Result<(), Error> {
        let is_covered = |room: usize| !self.heights[room].is_nan() || grid.value(room).is_none();
        if (grid.cells.len(), grid.cols()) != (self.heights.len(), self.cols)
            || self.has_gaps && !(0..self.heights.len()).all(is_covered)
        {
            return Err(Error::Invalid(
                "the heights do not fit the grid; use the terrain's own".into(),
            ));
        }
        Ok(())
    }

    /// Refuses a terrain on which a move would cost too much.
    pub(crate) fn check_costs(&self, extra_cost: i64, resolution: Resolution) -> Result<(), Error> {
        let most = (i64::from(i32::MAX) - 1 - extra_cost) as f64;
        let fits = |vehicle: Vehicle, offset, rise: f64| {
            vehicle.cost(self.distance(offset), rise, resolution).is_none_or(|cost| cost <= most)
        };
        let span = self.range.1 - self.range.0;
        let rise = span.min(self.vehicle.most_rise(self.distance((1, 1))));
        if fits(self.vehicle_on(self.friction_range.1), (1, 1), rise) {
            return Ok(());
        }
        for pos in (0..self.heights.len()).map(|room| Pos::new(room / self.cols, room % self.cols))
        {
            for offset in [(0_isize, 1_isize), (1, -1), (1, 0), (1, 1)] {
                let beside =
                    Pos::new(pos.row + offset.0 as usize, pos.col.wrapping_add_signed(offset.1));
                if let Some((one, other)) = self.height(pos).zip(self.height(beside))
                    && !fits(self.vehicle_between(pos, beside), offset, (one - other).abs())
                {
                    return Err(Error::Invalid(format!(
                        "the move from the height {one:e} at {pos} to {other:e} beside it costs over {}; \
                         mark cells without data as such, or give a coarser resolution",
                        resolution.show(most as i64)
                    )));
                }
            }
        }
        Ok(())
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        let bits = |height: &f64| height.to_bits();
        (self.cols, self.spacing, self.vehicle) == (other.cols, other.spacing, other.vehicle)
            && self.heights.iter().map(bits).eq(other.heights.iter().map(bits))
            && self.friction == other.friction
    }
}

impl Eq for Terrain {}
