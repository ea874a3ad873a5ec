//! All that a picture takes from the solvers. The media only draw it.

use std::collections::HashMap;

use minhp::{
    Answer, Error, LeastCap, Level, Options, Pos, Reason, Stuck, Survivable, Table, Tradeoff, Trap,
    Walk,
};

/// The most rooms of a level that can be explored on a page.
pub(crate) const EXPLORABLE_ROOMS: usize = 250_000;
/// The same for its trade-offs, which can take far longer than its need.
pub(crate) const TRADEOFF_ROOMS: usize = 40_000;

#[derive(Debug, Clone)]
pub(crate) struct Findings {
    pub(crate) answer: Answer,
    /// The answer's route, replayed; `None` if it has none or a trap is shown instead.
    pub(crate) walk: Option<Walk>,
    /// The same, starting with the cap if there is one.
    pub(crate) full_walk: Option<Walk>,
    /// Kept, since the level may look at every room to tell.
    /// What the first fight in each room costs on the route.
    pub(crate) first_fights: HashMap<Pos, i64>,
    pub(crate) has_items: bool,
    /// For a level that is impossible for its cap.
    pub(crate) least_cap: Option<LeastCap>,
    /// Set if the table is the range with this health, and whether that includes the way back.
    pub(crate) range: Option<(i64, bool)>,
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
            walk: None,
            full_walk: None,
            first_fights: HashMap::new(),
            has_items: level.has_items(),
            least_cap: None,
            range: None,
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
        if let (Some(need), Some(route)) = (found.answer.need(), found.answer.route())
            && found.trap().is_none()
        {
            let walk = found.walk.insert(minhp::replay(level, need, route, options)?);
            found.first_fights = walk.fights().iter().rev().map(|it| (it.pos, it.damage)).collect();
            if let Some(cap) = level.rules().cap {
                found.full_walk = Some(minhp::replay(level, cap, route, options)?);
            }
        }
        found.doubt = minhp::doubt_of_rounding(level, &found.answer, options)?;
        if found.answer.reason().map(Reason::cause) == Some(&Reason::Cap) {
            found.least_cap = Some(minhp::least_cap(level, options)?);
        }
        if !found.has_items {
            found.table = Some(minhp::table(level, options)?);
        }
        if found.answer.reason().is_some() {
            found.survivable = Some(minhp::survivable(level, options)?);
        }
        if level.grid().rows() * level.grid().cols() <= tradeoff_rooms {
            found.tradeoffs = minhp::tradeoff(level, options).unwrap_or_default();
        }
        Ok(found)
    }

    pub(crate) fn of_range(
        level: &Level,
        options: &Options,
        health: i64,
        and_back: bool,
    ) -> Result<Self, Error> {
        let reach = if and_back { minhp::reach_and_back } else { minhp::reach };
        // The two questions share the time.
        let (mut for_the_need, mut for_the_range) = (options.clone(), options.clone());
        for_the_need.time_limit /= 4;
        for_the_range.time_limit -= for_the_need.time_limit;
        let reach = reach(level, health, &for_the_range)?;
        let (range, may_reach_further) = (Some((health, and_back)), !reach.is_exact());
        let table = Some(reach.into_table());
        Ok(Self {
            table,
            range,
            may_reach_further,
            ..Self::bare(level, level.solve(&for_the_need)?)
        })
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }
}
