//! The one place that picks a solver from the rules.

use crate::{
    Answer, Error, Level, Method, Moves, Options, Reason, Rules, forward, free, memory, once,
    reach, sweep, textbook,
};

impl Level {
    /// The least starting health with which some walk ends at a goal.
    ///
    /// The answer is exact, except that a level with one-time rooms or doors may
    /// end at the time limit with proven bounds.
    ///
    /// # Errors
    /// If a textbook [`Method`] is asked for more than the classic game or passes
    /// its bound, or if free movement meets over 2^32 rooms.
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let (values, cols) = (&self.grid.cells, self.grid.cols());
        let room_for = |needs| memory::check(needs, size_of::<i64>());
        let need = match options.method {
            Method::Fast => return self.answer(options, false),
            _ if !self.is_classic() => {
                return Err(Error::Unsupported(
                    "the textbook methods know only the classic game, with no walls and the \
                     default rules; use the fast method"
                        .into(),
                ));
            }
            Method::Table => room_for(values.len() + cols + 6 * self.grid.rows())
                .map(|()| Some(textbook::table(values, cols)))?,
            Method::TwoPass => {
                room_for(values.len()).map(|()| Some(textbook::two_pass(values, cols)))?
            }
            Method::Forward => forward::need(self)?,
        };
        Ok(need.map_or(Answer::impossible(Reason::Walls), |need| Answer::exact(need, None)))
    }

    /// The need as [`solve`](Self::solve) finds it, and a route that arrives
    /// with it. Going right and down, right comes first on a tie.
    ///
    /// # Errors
    /// If free movement meets over 2^32 rooms.
    pub fn route(&self, options: &Options) -> Result<Answer, Error> {
        self.answer(options, true)
    }

    /// For each room, row by row, whether the walker gets there alive with as
    /// much health as the cap allows. Shows how far an impossible level goes.
    ///
    /// Among one-time rooms the search is bounded: every room marked can be
    /// reached, and a few more may be.
    ///
    /// # Errors
    /// If the level has over 2^32 rooms.
    pub fn reach(&self, options: &Options) -> Result<Vec<bool>, Error> {
        match self.rules.cap {
            None if !self.has_doors => Ok(reach::flood(self, true).rooms),
            _ => once::reach(self, options),
        }
    }

    fn answer(&self, options: &Options, with_route: bool) -> Result<Answer, Error> {
        let mut answer = if self.has_memory() {
            once::solve(self, options)?
        } else if self.rules.moves == Moves::RightDown {
            sweep::solve(self, options, with_route)
        } else {
            free::solve(self, with_route)?
        };
        if !with_route {
            answer.route = None;
        }
        Ok(answer)
    }

    fn is_classic(&self) -> bool {
        let (rules, grid) = (&self.rules, &self.grid);
        let classic = Rules::default();
        (rules.moves, rules.floor, rules.cap, rules.step_cost)
            == (classic.moves, classic.floor, classic.cap, classic.step_cost)
            && classic.ends(grid.rows(), grid.cols()) == Ok((self.start, self.goals.clone()))
            && !self.has_memory()
            && (!grid.walls.any || (0..grid.cells.len()).all(|index| grid.value(index).is_some()))
    }
}
