//! What questions need of a level. Each asks only for its own part.

use crate::level::rules::on_a_wall;
use crate::{Error, Level};

impl Level {
    /// Checks that the level has a start, a goal, and a cap if rooms refill.
    ///
    /// # Errors
    /// If one is missing or not allowed.
    pub fn check_complete(&self) -> Result<(), Error> {
        self.check_start()?;
        self.check_goals()?;
        self.check_cap()
    }

    pub(crate) fn check_start(&self) -> Result<(), Error> {
        match self.grid.get(self.start) {
            Some(_) => Ok(()),
            None => Err(on_a_wall("start", self.notation.place(self.start))),
        }
    }

    pub(crate) fn check_goals(&self) -> Result<(), Error> {
        match self.goals.iter().find(|&&goal| self.grid.get(goal).is_none()) {
            Some(&goal) => Err(on_a_wall("goal", self.notation.place(goal))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_cap(&self) -> Result<(), Error> {
        self.rules.check_in(&self.notation)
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
