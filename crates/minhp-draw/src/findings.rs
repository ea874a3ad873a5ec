//! All that a picture takes from the solvers. The media only draw it.

use minhp::{Answer, Error, Level, Options, Stuck, Table, Tradeoff, Trap, Walk};

/// The most rooms of a level that can be explored on a page.
pub(crate) const EXPLORABLE_ROOMS: usize = 40_000;

#[derive(Debug, Clone)]
pub(crate) struct Findings {
    pub(crate) answer: Answer,
    /// The answer's route, replayed; `None` if it has none or a trap is shown instead.
    pub(crate) walk: Option<Walk>,
    /// `None` for a level with one-time rooms or doors.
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
    ) -> Result<Self, Error> {
        let answer = level.route(options)?;
        let shows_route = !matches!(stuck, Some(Stuck::Possible(_)));
        let walk = answer
            .need()
            .zip(answer.route())
            .filter(|_| shows_route)
            .map(|(need, route)| level.replay(need, route))
            .transpose()?;
        let table = (!level.has_items()).then(|| level.table_with(options)).transpose()?;
        let reach = answer.reason().map(|_| level.reach(options)).transpose()?;
        let is_explorable = level.grid().rows() * level.grid().cols() <= EXPLORABLE_ROOMS;
        let tradeoffs = is_explorable.then(|| level.tradeoff().ok()).flatten().unwrap_or_default();
        Ok(Self { answer, walk, table, reach, tradeoffs, stuck })
    }

    pub(crate) fn trap(&self) -> Option<&Trap> {
        if let Some(Stuck::Possible(trap)) = &self.stuck { Some(trap) } else { None }
    }
}
