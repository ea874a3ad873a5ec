//! All that a picture takes from the solvers. The media only draw it.

use std::collections::HashMap;

use minhp::{
    Answer, Blocker, Error, Layout, Level, Options, Pos, Reachable, Route, Stuck, Survivable,
    Table, Tradeoff, Trap, Trip, Walk, Wishes,
};

/// The most rooms of a level that can be explored on a page.
pub(crate) const EXPLORABLE_ROOMS: usize = 250_000;
/// The same for its trade-offs, which can take far longer than its need.
pub(crate) const TRADEOFF_ROOMS: usize = 40_000;

#[derive(Debug, Clone)]
pub(crate) struct Findings {
    pub(crate) answer: Answer,
    /// `None` unless it was asked for.
    pub(crate) trip: Option<Trip>,
    /// The route of that or of the answer, replayed; `None` if there is none or a trap is shown instead.
    pub(crate) walk: Option<Walk>,
    /// The same, starting with the cap if there is one.
    pub(crate) full_walk: Option<Walk>,
    /// What the first fight in each room costs on the route.
    pub(crate) first_fights: HashMap<Pos, i64>,
    /// Kept, since the level may look at every room to tell.
    pub(crate) has_items: bool,
    /// For a level that is impossible, or too hard for a health that is `too_little`.
    pub(crate) blocker: Option<Blocker>,
    pub(crate) too_little: Option<i64>,
    /// Set if only this is shown: the rooms that walks enter, and how many things they miss.
    pub(crate) reached: Option<(Reachable, usize)>,
    /// Set if the table is the range with this health, and whether that includes the way back.
    pub(crate) range: Option<(i64, bool)>,
    /// Whether there is only the table. The start is then a goal, and the answer is that of staying there.
    pub(crate) has_no_start: bool,
    /// Whether time ran out before that range was proven.
    pub(crate) may_reach_further: bool,
    /// The needs, or the range; `None` for the needs of a level with one-time rooms or doors.
    pub(crate) table: Option<Table>,
    /// For an impossible level, the rooms that the walker can get to.
    pub(crate) survivable: Option<Survivable>,
    /// Empty where the level is too large, or not served.
    pub(crate) tradeoffs: Vec<Tradeoff>,
    /// `None` unless it was asked for.
    pub(crate) stuck: Option<Stuck>,
    /// Set if rounding makes the answer much worse.
    pub(crate) doubt: Option<String>,
}

impl Findings {
    fn bare(level: &Level, answer: Answer) -> Self {
        Self {
            answer,
            trip: None,
            walk: None,
            full_walk: None,
            first_fights: HashMap::new(),
            has_items: level.has_items(),
            blocker: None,
            too_little: None,
            reached: None,
            range: None,
            has_no_start: false,
            may_reach_further: false,
            table: None,
            survivable: None,
            tradeoffs: Vec::new(),
            stuck: None,
            doubt: None,
        }
    }

    pub(crate) fn of(
        level: &Level,
        options: &Options,
        stuck: Option<Stuck>,
        tradeoff_rooms: usize,
    ) -> Result<Self, Error> {
        // As released, a scene's answer prints plainly, without the level's units and names.
        let mut found = Self { stuck, ..Self::bare(level, level.route(options)?) };
        if let (Some(need), Some(route)) = (found.answer.need(), found.answer.route().cloned())
            && found.trap().is_none()
        {
            found.follow(level, options, need, &route)?;
        }
        found.explain(level, options)?;
        if level.grid().rows() * level.grid().cols() <= tradeoff_rooms {
            found.tradeoffs = minhp::tradeoff(level, options).unwrap_or_default();
        }
        Ok(found)
    }

    fn follow(
        &mut self,
        level: &Level,
        options: &Options,
        health: i64,
        route: &Route,
    ) -> Result<(), Error> {
        let walk = self.walk.insert(minhp::replay(level, health, route, options)?);
        self.first_fights = walk.fights().iter().rev().map(|it| (it.pos, it.damage)).collect();
        if let Some(cap) = level.rules().cap {
            self.full_walk = Some(minhp::replay(level, cap, route, options)?);
        }
        Ok(())
    }

    /// Asks what shows why the answer is what it is.
    fn explain(&mut self, level: &Level, options: &Options) -> Result<(), Error> {
        self.doubt = minhp::doubt_of_rounding(level, &self.answer, options)?;
        if !self.has_items {
            self.table = Some(minhp::table(level, options)?);
        }
        if self.answer.reason().is_some() {
            self.survivable = Some(minhp::survivable(level, options)?);
            self.blocker = minhp::blocker(level, &self.answer, options)?;
        }
        Ok(())
    }

    fn add_range(
        &mut self,
        level: &Level,
        options: &Options,
        health: i64,
        and_back: bool,
    ) -> Result<(), Error> {
        let reach = if and_back { minhp::reach_and_back } else { minhp::reach };
        let reach = reach(level, health, options)?;
        (self.range, self.may_reach_further) = (Some((health, and_back)), !reach.is_exact());
        self.table = Some(reach.into_table());
        Ok(())
    }

    /// With the range, if the wishes give a health.
    pub(crate) fn of_trip(
        level: &Level,
        options: &Options,
        wishes: &Wishes,
        and_back: bool,
    ) -> Result<Self, Error> {
        // The two questions share the time.
        let mut options = options.clone();
        if wishes.health.is_some() && level.has_items() {
            options.time_limit /= 2;
        }
        let trip = minhp::trip(level, wishes, &options)?;
        let mut found = Self::bare(level, trip.answer().clone());
        if let Some((health, route)) = trip.health().zip(trip.route()) {
            found.follow(level, &options, health, route)?;
        }
        match wishes.health {
            Some(health) => found.add_range(level, &options, health, and_back)?,
            None => found.explain(level, &options)?,
        }
        Ok(Self { trip: Some(trip), ..found })
    }

    pub(crate) fn of_range(
        level: &Level,
        options: &Options,
        health: i64,
        and_back: bool,
    ) -> Result<Self, Error> {
        // The two questions share the time.
        let (mut for_the_need, mut for_the_range) = (options.clone(), options.clone());
        for_the_need.time_limit /= 4;
        for_the_range.time_limit -= for_the_need.time_limit;
        let mut found = Self::bare(level, level.solve(&for_the_need)?);
        found.add_range(level, &for_the_range, health, and_back)?;
        Ok(found)
    }

    /// The blocker of a game's level for which a health is proven to be too little.
    pub(crate) fn blocker_for(level: &Level, options: &Options, health: i64) -> Option<Blocker> {
        let mut options = options.clone();
        (options.time_limit, options.settle) = (options.time_limit / 8, vec![health]);
        let answer = matches!(level.layout(), Layout::Maps(_))
            .then(|| minhp::route(level, &options).ok())??;
        answer
            .at_least()
            .is_none_or(|least| least > health)
            .then(|| minhp::blocker(level, &answer, &options).ok())??
    }

    pub(crate) fn of_reached(
        level: &Level,
        options: &Options,
        reached: (Reachable, usize),
    ) -> Result<Self, Error> {
        let mut staying = level.try_clone()?;
        staying.set_goals(&[level.start()])?;
        staying.set_via(&[])?;
        Ok(Self { reached: Some(reached), ..Self::bare(level, staying.solve(options)?) })
    }

    pub(crate) fn of_needs(level: &mut Level, options: &Options) -> Result<Self, Error> {
        let (table, via) = (Some(minhp::table(level, options)?), level.rules().via.clone());
        level.set_start(level.goals()[0])?;
        level.set_via(&[])?;
        let answer = level.solve(options)?;
        level.set_via(&via)?;
        Ok(Self { table, has_no_start: true, ..Self::bare(level, answer) })
    }

    /// They play no part in a range alone.
    pub(crate) fn has_goals(&self) -> bool {
        self.range.is_none() || self.trip.is_some()
    }

    /// The route, replayed, unless health stays the same all along it.
    pub(crate) fn eventful_walk(&self) -> Option<&Walk> {
        self.walk.as_ref().filter(|walk| Self::is_eventful(walk))
    }

    pub(crate) fn is_eventful(walk: &Walk) -> bool {
        walk.outline().iter().any(|visit| visit.total != 0 || visit.before_refill.is_some())
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }
}
