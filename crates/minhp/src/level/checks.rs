//! What questions need of a level. Each asks only for its own part.

use crate::level::rules::{check_on_grid, on_a_wall};
use crate::{Error, Level};

impl Level {
    /// Checks that the level has a start, a goal, and a cap if rooms refill, and that more gear
    /// never hurts.
    ///
    /// # Errors
    /// If one is missing or not allowed.
    pub fn check_complete(&self) -> Result<(), Error> {
        self.check_start()?;
        self.check_goals()?;
        self.check_cap()
    }

    /// Also checks the gear, which every walk from the start meets.
    pub(crate) fn check_start(&self) -> Result<(), Error> {
        if !self.has_start() {
            return Err(Error::NoStart);
        }
        match self.grid.get(self.start) {
            Some(_) => self.check_gear(),
            None => Err(on_a_wall("start", self.notation.place(self.start))),
        }
    }

    pub(crate) fn check_goals(&self) -> Result<(), Error> {
        for &goal in self.rules.goals.iter().chain(&self.goals) {
            check_on_grid("goal", goal, self.grid.rows(), self.grid.cols())?;
            self.grid.get(goal).ok_or_else(|| on_a_wall("goal", self.notation.place(goal)))?;
        }
        if self.goals.is_empty() { Err(Error::NoGoal) } else { Ok(()) }
    }

    pub(crate) fn check_cap(&self) -> Result<(), Error> {
        self.rules.check_cap(&self.notation)
    }

    /// Refuses a starting health that is negative, or above the cap or else `most`.
    pub(crate) fn check_health(&self, health: i64, most: i64) -> Result<(), Error> {
        let what = match self.rules.cap {
            Some(_) => "the starting health, which may not be above the cap,",
            None => "the starting health",
        };
        self.notation.check_range(what, health, 0, self.rules.cap.unwrap_or(most))
    }
}
