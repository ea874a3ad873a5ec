//! Released names that have a better one now. They stay for the programs that use them, as thin
//! wrappers that the docs hide.

use std::sync::Arc;

use crate::{
    Answer, Atlas, Error, Grid, Layout, Level, Notation, Options, Pos, Route, Rules, Stuck, Table,
    Terrain, Tradeoff, Walk, ask,
};

/// These methods gave answers that display multiples of the resolution, and rows and columns.
fn unnamed(answer: Answer) -> Answer {
    answer.written_in(&Notation::default())
}

/// Every level began and ended in its corners, unless it was told otherwise.
fn with_corners(mut rules: Rules, layout: &Layout, grid: &Grid) -> Rules {
    if !layout.ends_in_corners() {
        rules.start.get_or_insert_default();
        if rules.goals.is_empty() {
            rules.goals.push(Pos::new(grid.rows() - 1, grid.cols() - 1));
        }
    }
    rules
}

fn layout_of(atlas: Atlas) -> Layout {
    match atlas.size() {
        None => Layout::Grid,
        Some(_) if atlas.is_graph() => Layout::Graph(atlas),
        Some(_) => Layout::Maps(atlas),
    }
}

#[doc(hidden)]
impl Rules {
    #[must_use]
    pub fn with_any_start(mut self, grid: &Grid) -> Self {
        if self.start.is_none() && grid.get(Pos::default()).is_none() {
            let corner = Pos::new(grid.rows() - 1, grid.cols() - 1);
            self.start =
                self.goals.iter().copied().chain([corner]).find(|&pos| grid.get(pos).is_some());
        }
        self
    }
}

#[doc(hidden)]
impl Level {
    pub fn named(grid: Grid, rules: Rules, notation: Notation) -> Result<Self, Error> {
        Self::draft(grid, rules.clone(), notation)?.with_rules(rules)
    }

    pub fn draft(grid: Grid, rules: Rules, notation: Notation) -> Result<Self, Error> {
        Self::on(layout_of(notation.atlas), grid, rules, notation.resolution)
    }

    pub fn is_a_draft(&self) -> bool {
        self.check_complete().is_err()
    }

    pub fn with_rules(mut self, rules: Rules) -> Result<Self, Error> {
        self.set_rules(with_corners(rules, &self.layout, &self.grid))?;
        self.check_complete()?;
        Ok(self)
    }

    pub fn on_terrain(mut self, terrain: impl Into<Arc<Terrain>>) -> Result<Self, Error> {
        if !self.is_one_square_grid() {
            return Err(Error::Unsupported("heights serve one grid of square rooms only".into()));
        }
        self.layout = Layout::Terrain(terrain.into());
        self.layout.check_fits(&self.grid)?;
        self.set_rules(self.rules.clone())?;
        Ok(self)
    }

    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        ask::solve(self, options).map(unnamed)
    }

    pub fn route(&self, options: &Options) -> Result<Answer, Error> {
        ask::route(self, options).map(unnamed)
    }

    pub fn least_cap(&self, options: &Options) -> Result<Answer, Error> {
        Ok(unnamed(ask::least_cap(self, options)?.0))
    }

    pub fn table(&self) -> Result<Table, Error> {
        ask::table(self, &Options::default())
    }

    pub fn table_with(&self, options: &Options) -> Result<Table, Error> {
        ask::table(self, options)
    }

    pub fn tradeoff(&self) -> Result<Vec<Tradeoff>, Error> {
        ask::tradeoff(self, &Options::default())
    }

    pub fn range(&self, health: i64, options: &Options) -> Result<Table, Error> {
        exact_table(ask::reach(self, health, options)?)
    }

    pub fn range_and_back(&self, health: i64, options: &Options) -> Result<Table, Error> {
        exact_table(ask::reach_and_back(self, health, options)?)
    }

    pub fn reach(&self, options: &Options) -> Result<Vec<bool>, Error> {
        let survivable = ask::survivable(self, options)?;
        Ok(survivable.frame.padded(survivable.rooms, false))
    }

    pub fn replay(&self, health: i64, route: &Route) -> Result<Walk, Error> {
        ask::replay(self, health, route, &Options::default())
    }

    pub fn stuck(&self, options: &Options) -> Result<Stuck, Error> {
        let mut stuck = ask::stuck(self, options)?;
        if let Stuck::Possible(trap) = &mut stuck {
            trap.route.name_rooms_by(&Atlas::default());
        }
        Ok(stuck)
    }

    pub fn is_hopeless(&self, walk: &Walk, options: &Options) -> Result<bool, Error> {
        ask::is_hopeless(self, walk, options)
    }
}

/// A table alone cannot say that it is not exact.
fn exact_table(reach: ask::Reach) -> Result<Table, Error> {
    let cause = "the range was not settled within the time limit; `reach` gives what was found";
    if reach.is_exact() { Ok(reach.into_table()) } else { Err(Error::TooLarge(cause.into())) }
}
