//! All that a picture takes from the solvers. The media only draw it.

use minhp::{Answer, Error, Level, Options, Reason, Stuck, Table, Tradeoff, Trap, Walk};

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
    pub(crate) has_items: bool,
    /// For a level that is impossible for its cap.
    pub(crate) least_cap: Option<Answer>,
    /// Set if the table is the range with this health, and whether that includes the way back.
    pub(crate) range: Option<(i64, bool)>,
    /// The needs, or the range; `None` for the needs of a level with one-time rooms or doors.
    pub(crate) table: Option<Table>,
    /// For an impossible level, the rooms that the walker can get to.
    pub(crate) reach: Option<Vec<bool>>,
    /// Empty where the level is too large, or not served.
    pub(crate) tradeoffs: Vec<Tradeoff>,
    /// `None` unless it was asked for.
    pub(crate) stuck: Option<Stuck>,
}

impl Findings {
    pub(crate) fn of(
        level: &Level,
        options: &Options,
        stuck: Option<Stuck>,
        tradeoff_rooms: usize,
    ) -> Result<Self, Error> {
        let answer = level.route(options)?;
        let shows_route = !matches!(stuck, Some(Stuck::Possible(_)));
        let walk = answer
            .need()
            .zip(answer.route())
            .filter(|_| shows_route)
            .map(|(need, route)| level.replay(need, route))
            .transpose()?;
        let full = level.rules().cap.zip(answer.route()).filter(|_| shows_route);
        let full_walk = full.map(|(cap, route)| level.replay(cap, route)).transpose()?;
        let least_cap = (answer.reason() == Some(&Reason::Cap))
            .then(|| level.least_cap(options))
            .transpose()?;
        let has_items = level.has_items();
        let table = (!has_items).then(|| level.table_with(options)).transpose()?;
        let reach = answer.reason().map(|_| level.reach(options)).transpose()?;
        let is_small = level.grid().rows() * level.grid().cols() <= tradeoff_rooms;
        let tradeoffs = is_small.then(|| level.tradeoff().ok()).flatten().unwrap_or_default();
        Ok(Self {
            answer,
            walk,
            full_walk,
            has_items,
            least_cap,
            range: None,
            table,
            reach,
            tradeoffs,
            stuck,
        })
    }

    pub(crate) fn of_range(
        level: &Level,
        options: &Options,
        health: i64,
        and_back: bool,
    ) -> Result<Self, Error> {
        let table = Some(if and_back {
            level.range_and_back(health, options)
        } else {
            level.range(health, options)
        }?);
        let (walk, full_walk, least_cap, reach, tradeoffs, stuck) = Default::default();
        let (answer, has_items, range) =
            (level.solve(options)?, level.has_items(), Some((health, and_back)));
        Ok(Self {
            answer,
            walk,
            full_walk,
            has_items,
            least_cap,
            range,
            table,
            reach,
            tradeoffs,
            stuck,
        })
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }
}
