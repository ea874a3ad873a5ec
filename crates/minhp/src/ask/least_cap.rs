//! The smallest battery, by bisection: a higher cap is never worse.

use crate::solve::clock::Deadline;
use crate::{Answer, Error, Level, MAX_HEALTH, Method, Options, Outcome, Route};

impl Level {
    /// The least cap with which a walker who starts full arrives, as an answer's need, with a
    /// route that proves it. The level's own cap plays no part.
    ///
    /// Among one-time rooms or doors it may end with bounds, as [`solve`](Self::solve) does.
    ///
    /// # Errors
    /// As for [`route`](Self::route).
    pub fn least_cap(&self, options: &Options) -> Result<Answer, Error> {
        let (mut level, deadline) = (self.try_clone()?, Deadline::new(options));
        let mut options = options.clone();
        (options.method, options.watcher) = (Method::Fast, None);
        let mut attempt = |level: &mut Self, cap: i64| {
            (level.rules.cap, options.settle) = (Some(cap), vec![cap]);
            options.time_limit = deadline.left() / 3;
            level.route(&options)
        };
        let mut best = attempt(&mut level, MAX_HEALTH)?;
        let Some(mut at_least) = best.at_least else { return Ok(best) };
        let Some(mut enough) = best
            .route
            .as_ref()
            .map(|route| level.cap_for(route, at_least, MAX_HEALTH))
            .transpose()?
        else {
            return Ok(best);
        };
        // The last route is often the best already, so every other attempt tries to prove that.
        let (mut untried, mut is_hopeful) = (at_least, false);
        while untried < enough && !(self.has_items() && deadline.has_passed()) {
            let halfway = untried.midpoint(enough - 1).min(untried.saturating_mul(4).max(4));
            let cap = if is_hopeful { enough - 1 } else { halfway };
            let answer = attempt(&mut level, cap)?;
            is_hopeful = !is_hopeful && answer.route.is_some();
            match &answer.route {
                Some(route) => (enough, best) = (level.cap_for(route, at_least, cap)?, answer),
                None if answer.is_exact() => (at_least, untried) = (cap + 1, cap + 1),
                None => untried = cap + 1,
            }
        }
        Ok(Answer { need: Some(enough), at_least: Some(at_least), ..best })
    }

    /// The least cap from `least` on with which a route arrives, given that `enough` is enough.
    fn cap_for(&mut self, route: &Route, mut least: i64, mut enough: i64) -> Result<i64, Error> {
        while least < enough {
            let cap = least.midpoint(enough).min(least.saturating_mul(2));
            self.rules.cap = Some(cap);
            match self.replay(cap, route)?.outcome() {
                Outcome::Arrived => enough = cap,
                _ => least = cap + 1,
            }
        }
        Ok(enough)
    }
}
