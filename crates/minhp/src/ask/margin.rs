//! How much could be taken off both a health and the cap. That is the same as raising the floor.

use super::need::{self, Detail};
use crate::solve::clock::Deadline;
use crate::{Answer, Error, Level, MAX_HEALTH, Options, Reason, Route};

/// The most that could be taken off both a health and the cap, between proven bounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Margin {
    /// With so much taken off, the level can still be won.
    pub at_least: i64,
    /// With more taken off, it cannot.
    pub at_most: i64,
}

/// The margin of a health, given the level's `answer`. `None` unless that proves it enough.
///
/// Without a cap it is the health less the need. With one it may be smaller: a room that takes
/// nearly a full health leaves no margin, however little is needed at the start.
///
/// Among one-time rooms or doors it may end with bounds. The search then first settles whether
/// `health` less the margin is above each of [`Options::settle`].
///
/// # Errors
/// As for [`solve`](crate::solve), and if `health` is above the cap.
pub fn margin(
    level: &Level,
    answer: &Answer,
    health: i64,
    options: &Options,
) -> Result<Option<Margin>, Error> {
    level.check_complete()?;
    let (Some(least), Some(need)) = (answer.at_least(), answer.need()) else { return Ok(None) };
    if need > health {
        return Ok(None);
    }
    level.check_health(health, MAX_HEALTH)?;
    let margin = Margin { at_least: health - need, at_most: health - least };
    if level.rules.cap.is_none() {
        return Ok(Some(margin));
    }
    let mut trials = Trials { level, health, margin: Margin { at_least: 0, ..margin }, options };
    if let Some(route) = answer.route() {
        trials.learn_from(route)?;
    }
    let mut deadline = Deadline::new(options);
    for &settled in &options.settle {
        trials.try_taking(health.saturating_sub(settled), deadline)?;
    }
    if !options.settle.is_empty() {
        // The caller has what it asked for, so only an easy level is worth more time.
        if !answer.is_exact() {
            return Ok(Some(trials.margin));
        }
        deadline = deadline.share(50);
    }
    trials.bisect(deadline)?;
    Ok(Some(trials.margin))
}

struct Trials<'a> {
    level: &'a Level,
    health: i64,
    margin: Margin,
    options: &'a Options,
}

impl Trials<'_> {
    fn bisect(&mut self, deadline: Deadline) -> Result<(), Error> {
        // The last route is often the best already, so every other trial tries to prove that.
        let mut tries_to_prove = true;
        while let Margin { at_least, at_most } = self.margin
            && at_least < at_most
        {
            let halfway = (at_least + 1).midpoint(at_most);
            self.try_taking(if tries_to_prove { at_least + 1 } else { halfway }, deadline)?;
            if self.margin == (Margin { at_least, at_most }) {
                break;
            }
            tries_to_prove = !tries_to_prove;
        }
        Ok(())
    }

    /// Moves one of the bounds past `taken`, unless time runs out.
    fn try_taking(&mut self, taken: i64, deadline: Deadline) -> Result<(), Error> {
        if taken <= self.margin.at_least || taken > self.margin.at_most {
            return Ok(());
        }
        let (mut harder, mut options) = (self.level.try_clone()?, self.options.clone());
        harder.rules.floor += taken;
        options.settle = vec![self.health];
        options.time_limit = deadline.left();
        options.watcher = None;
        let found = need::answer_without_reason(&harder, &options, Detail::AnyRoute)?;
        let answer = found.unwrap_or(Answer::impossible(Reason::Cap));
        if answer.at_least().is_none_or(|least| least > self.health) {
            self.margin.at_most = taken - 1;
        }
        answer.route().map_or(Ok(()), |route| self.learn_from(route))
    }

    /// A route proves a margin of what it has to spare at its tightest.
    fn learn_from(&mut self, route: &Route) -> Result<(), Error> {
        let lowest = self.level.walk_route(self.health, route)?.lowest().health.min(self.health);
        self.margin.at_least = self.margin.at_least.max(lowest - self.level.rules.floor);
        Ok(())
    }
}
