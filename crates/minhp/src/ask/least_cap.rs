//! The smallest battery, by bisection: a higher cap is never worse.

use std::fmt;
use std::time::Duration;

use super::need::{self, Detail};
use crate::solve::clock::Deadline;
use crate::{Answer, Error, Level, MAX_HEALTH, Options, Outcome, Reason, Route};

/// A level's least cap: exact, impossible, or between proven bounds.
///
/// It displays as `13`, `impossible`, `12..15` or `12..?`, in the level's own units.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LeastCap(pub(crate) Answer);

impl LeastCap {
    /// A cap that is proven to be enough. `None` if no route is known.
    pub fn cap(&self) -> Option<i64> {
        self.0.need()
    }

    /// A lower cap than this is proven not to be enough. `None` if no cap is enough.
    pub fn at_least(&self) -> Option<i64> {
        self.0.at_least()
    }

    /// Whether the bounds meet. They do if no cap is enough.
    pub fn is_exact(&self) -> bool {
        self.0.is_exact()
    }

    /// Why no cap is enough; `None` unless that is proven.
    pub fn reason(&self) -> Option<&Reason> {
        self.0.reason()
    }

    /// A route that arrives under [`cap`](Self::cap), starting full.
    pub fn route(&self) -> Option<&Route> {
        self.0.route()
    }
}

impl fmt::Display for LeastCap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The least cap with which a walker who starts full arrives, with a route that proves it. The
/// level's own cap plays no part.
///
/// Among one-time rooms or doors it may end with bounds, as [`solve`](crate::solve) does.
///
/// # Errors
/// If the level has no start or no goal, a search meets over 2^32 rooms, or memory runs out.
pub fn least_cap(level: &Level, options: &Options) -> Result<LeastCap, Error> {
    level.check_start()?;
    level.check_goals()?;
    let mut trials = Trials {
        level: level.try_clone()?,
        options: options.clone(),
        deadline: Deadline::new(options),
    };
    trials.options.watcher = None;
    Ok(LeastCap(trials.bisect()?.written_in(&level.notation)))
}

/// Tries caps on a copy of the level.
struct Trials {
    level: Level,
    options: Options,
    deadline: Deadline,
}

impl Trials {
    /// The bounds on the cap, in the place of an answer's bounds on the need.
    fn bisect(&mut self) -> Result<Answer, Error> {
        let mut best = self.try_cap(MAX_HEALTH, self.deadline.left())?;
        let (Some(at_least), Some(route)) = (best.at_least, &best.route) else {
            return Ok(best);
        };
        best.need = Some(self.cap_for(route, at_least, MAX_HEALTH)?);
        // A cap that is hard to settle is passed over, and gets more time in the next round.
        let time = self.deadline.left();
        for share in [32, 8, 1] {
            self.narrow(&mut best, time / share)?;
        }
        Ok(best)
    }

    fn is_out_of_time(&self) -> bool {
        self.level.has_items() && self.deadline.has_passed()
    }

    /// One round of trials, each of which takes at most so long.
    fn narrow(&mut self, best: &mut Answer, patience: Duration) -> Result<(), Error> {
        let (Some(mut at_least), Some(mut enough)) = (best.at_least, best.need) else {
            return Ok(());
        };
        let mut untried = at_least;
        // The last route is often the best already, so every other trial tries to prove that.
        let mut tries_to_prove = false;
        while untried < enough && !self.is_out_of_time() {
            let halfway = untried.midpoint(enough - 1).min(untried.saturating_mul(4).max(4));
            let cap = if tries_to_prove { enough - 1 } else { halfway };
            let answer = self.try_cap(cap, patience)?;
            tries_to_prove = !tries_to_prove && answer.route.is_some();
            if let Some(route) = &answer.route {
                enough = self.cap_for(route, at_least, cap)?;
                *best = answer;
            } else {
                untried = cap + 1;
                if answer.is_exact() {
                    at_least = untried;
                }
            }
        }
        (best.at_least, best.need) = (Some(at_least), Some(enough));
        Ok(())
    }

    fn try_cap(&mut self, cap: i64, patience: Duration) -> Result<Answer, Error> {
        self.level.rules.cap = Some(cap);
        self.options.settle = vec![cap];
        self.options.time_limit = self.deadline.left().min(patience);
        if cap == MAX_HEALTH {
            return need::answer(&self.level, &self.options, Detail::AnyRoute);
        }
        // There is a way, so nothing but the cap can be the reason.
        let found = need::answer_without_reason(&self.level, &self.options, Detail::AnyRoute)?;
        Ok(found.unwrap_or(Answer::impossible(Reason::Cap)))
    }

    /// The least cap from `least` on with which a route arrives, given that `enough` is enough.
    fn cap_for(&mut self, route: &Route, mut least: i64, mut enough: i64) -> Result<i64, Error> {
        while least < enough {
            let cap = least.midpoint(enough).min(least.saturating_mul(2));
            self.level.rules.cap = Some(cap);
            match self.level.walk_route(cap, route)?.outcome() {
                Outcome::Arrived => enough = cap,
                _ => least = cap + 1,
            }
        }
        Ok(enough)
    }
}
