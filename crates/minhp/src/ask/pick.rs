//! The one place that picks a solver.

use crate::solve::path::Entries;
use crate::solve::spares::{Spares, Wanted};
use crate::solve::{
    Table, Tradeoff, dijkstra, flood, forward, items, path, rounds, sweep, textbook,
};
use crate::space::{Shape, Space, with_space};
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::walk::plan::{Part, Plan};
use crate::{
    Answer, Error, Level, Method, Moves, Once, Options, Reason, Rules, Step, Tiling, memory,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Solver {
    /// No room is entered twice.
    Sweep,
    /// The spare that a room needs does not depend on the walk so far.
    Spares,
    /// It does.
    Items,
}

impl Rules {
    /// Whether a [`Sweep`](crate::Sweep) can solve a grid under these rules.
    pub fn can_stream(&self) -> bool {
        (self.moves, self.tiling) == (Moves::RightDown, Tiling::Squares) && self.refills.is_empty()
    }
}

impl Level {
    fn solver(&self) -> Solver {
        let is_swept = self.shape() == Shape::Sweepable && self.rules.can_stream();
        let acts_once = |room| self.split(room).1 != 0;
        if self.items.has_doors
            || self.items.has_pickups
            || !is_swept
                && self.rules.once != Once::None
                && (0..self.grid.cells.len()).any(acts_once)
        {
            Solver::Items
        } else if is_swept {
            Solver::Sweep
        } else {
            Solver::Spares
        }
    }

    /// Whether what a room does can depend on the walk so far, because of one-time
    /// rooms or doors. Such a level has no [`table`](Self::table).
    pub fn has_items(&self) -> bool {
        self.solver() == Solver::Items
    }

    /// The least starting health with which some walk ends at a goal.
    ///
    /// The answer is exact, except that a level with one-time rooms or doors may
    /// end with proven bounds when time or memory runs out.
    ///
    /// # Errors
    /// If a textbook [`Method`] is asked for more than the classic game or passes
    /// its bound, if a search meets over 2^32 rooms, or if memory runs out.
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let (values, rows, cols) = (&self.grid.cells, self.grid.rows(), self.grid.cols());
        let room_for = |needs| memory::check(needs, size_of::<i64>());
        let is_classic = || {
            self.solver() == Solver::Sweep
                && self.rules.is_classic(rows, cols)
                && (!self.grid.walls.any
                    || (0..values.len()).all(|room| self.grid.value(room).is_some()))
        };
        let need = match options.method {
            Method::Fast => return Ok(Answer { route: None, ..self.answer(options, false)? }),
            _ if !is_classic() => {
                return Err(Error::Unsupported(
                    "the textbook methods know only the classic game, with no walls and the \
                     default rules; use the fast method"
                        .into(),
                ));
            }
            Method::Table => room_for(values.len() + cols + 6 * rows)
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
    /// If a search meets over 2^32 rooms, or memory runs out.
    pub fn route(&self, options: &Options) -> Result<Answer, Error> {
        self.answer(options, true)
    }

    /// For each room, the need if the walk started there.
    ///
    /// # Errors
    /// If the level has one-time rooms or doors, or memory runs out.
    pub fn table(&self) -> Result<Table, Error> {
        self.table_with(&Options::default())
    }

    /// [`table`](Self::table), which `options` can [interrupt](Options::interrupt_if).
    ///
    /// # Errors
    /// As for [`table`](Self::table).
    pub fn table_with(&self, options: &Options) -> Result<Table, Error> {
        match self.solver() {
            Solver::Sweep => Table::by_sweeping(self),
            Solver::Spares => {
                with_space!(self, space => Ok(Table::of(self, self.spares(space, Wanted::Table, options)?)))
            }
            Solver::Items => Err(Error::Unsupported(
                "`table` cannot serve a level with one-time rooms or doors: the need from a room \
                 depends on what is used up by then, and each room would take a search of its \
                 own; solve the level with its start at the room you care about"
                    .into(),
            )),
        }
    }

    /// Every route worth taking when health on arrival counts too, by rising
    /// starting health. Empty if the level is impossible.
    ///
    /// # Errors
    /// Unless moves go right and down, with no cap, links, exits, pickups or doors;
    /// and when the rooms together would keep over 20 million pairs.
    pub fn tradeoff(&self) -> Result<Vec<Tradeoff>, Error> {
        let obstacle = match (self.shape(), self.solver()) {
            (Shape::Reversible, _) => {
                "free movement, where a healing loop can make the end health endless"
            }
            (Shape::Any, _) => {
                "links, fences, one-way rooms, heights, or anything but one grid of square rooms"
            }
            _ if self.rules.cap.is_some() => {
                "a cap, under which a route's gain depends on the starting health"
            }
            (_, Solver::Sweep) => return forward::tradeoff(self),
            _ => "one-time pickups or doors",
        };
        Err(Error::Unsupported(format!(
            "`tradeoff` cannot serve a level with {obstacle}; `route` gives the safest route"
        )))
    }

    /// For each room, row by row, whether the walker gets there alive with as
    /// much health as the cap allows. Shows how far an impossible level goes.
    ///
    /// Among one-time rooms the search is bounded: every room marked can be
    /// reached, and a few more may be.
    ///
    /// # Errors
    /// If the level has over 2^32 rooms, or memory runs out.
    pub fn reach(&self, options: &Options) -> Result<Vec<bool>, Error> {
        // Going right and down, the one-time values of the grid act like any other.
        match self.solver() {
            _ if self.rules.cap.is_none() && !self.items.has_doors => flood::rooms(self),
            Solver::Items => items::reach(self, options),
            Solver::Sweep | Solver::Spares => rounds::reach(self, options),
        }
    }

    fn answer(&self, options: &Options, with_route: bool) -> Result<Answer, Error> {
        let found = match self.solver() {
            Solver::Sweep => sweep::solve(self, options, with_route)?,
            Solver::Spares => {
                with_space!(self, space => self.answer_by_spares(space, options, with_route)?)
            }
            Solver::Items => {
                let folded =
                    (self.shape() == Shape::Sweepable).then(|| items::fold(self)).transpose()?;
                return match folded.as_ref().unwrap_or(self) {
                    level if level.has_items() => {
                        items::solve(level, options, with_route, Self::best_plan)
                    }
                    level => level.answer(options, with_route),
                };
            }
        };
        let reason = || match self.rules.cap {
            None if self.solver() == Solver::Sweep => {
                Ok(flood::why_no_way(&self.rules, self.start, &self.goals))
            }
            _ => flood::obstacle(self).map(|reason| reason.unwrap_or(Reason::Cap)),
        };
        found.map_or_else(|| reason().map(Answer::impossible), Ok)
    }

    pub(super) fn spares(
        &self,
        space: &impl Space,
        wanted: Wanted,
        options: &Options,
    ) -> Result<Spares, Error> {
        let best_value = self.grid.cells.iter().copied().max().unwrap_or(0);
        if i64::from(best_value) <= space.least_cost() {
            dijkstra::search(self, space, wanted, options)
        } else {
            rounds::search(self, space, wanted, options)
        }
    }

    /// `None` if the level is impossible.
    fn answer_by_spares(
        &self,
        space: &impl Space,
        options: &Options,
        with_route: bool,
    ) -> Result<Option<Answer>, Error> {
        let spares = self.spares(space, Wanted::Start, options)?;
        let Some(need) = self.rules.health(spares.needed_from(self, self.start_node())) else {
            return Ok(None);
        };
        // Only a route can show whether the answer leans on a loop.
        if !with_route && !spares.may_loop {
            return Ok(Some(Answer::exact(need, None)));
        }
        let answer = finish::answer(&Judge::new(self)?, self.plan(space, spares, options)?)?;
        Ok(Some(answer.expect("the spares prove that a route exists")))
    }

    /// The plainest plan that can be found for the spares of a level that is possible.
    fn plan(&self, space: &impl Space, spares: Spares, options: &Options) -> Result<Plan, Error> {
        for entries in [Entries::Once, Entries::AFew] {
            if let Some(plan) = path::find(self, space, &spares, entries, options)? {
                return Ok(plan);
            }
        }
        drop(spares);
        rounds::plan(self, options)
    }

    /// For a level without items, the least starting spare and a plan that arrives with it.
    fn best_plan(&self, options: &Options) -> Result<Option<(i64, Plan)>, Error> {
        let space = self.any_space()?;
        if self.solver() == Solver::Sweep {
            let Some(Answer { need: Some(need), route: Some(route), .. }) =
                sweep::solve(self, options, true)?
            else {
                return Ok(None);
            };
            let steps = route.stretches().flat_map(|(moves, _)| moves);
            let hops = steps.scan(self.start_node(), |node, &step| {
                space.hop(*node, Step::Move(step)).ok().inspect(|hop| *node = hop.node as usize)
            });
            return Ok(Some((need - self.rules.floor, hops.map(Part::Hop).collect())));
        }
        with_space!(self, space => {
            let spares = self.spares(space, Wanted::Start, options)?;
            let spare = spares.needed_from(self, self.start_node());
            self.rules.health(spare).map(|_| Ok((spare, self.plan(space, spares, options)?))).transpose()
        })
    }
}
