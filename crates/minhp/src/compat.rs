//! Released names that have a better one now. They stay for the programs that use them, as thin
//! wrappers that the docs hide.

use crate::{
    Answer, Atlas, Error, Level, Notation, Options, Route, Stuck, Table, Tradeoff, Walk, ask,
};

/// These methods gave answers that display multiples of the resolution, and rows and columns.
fn unnamed(answer: Answer) -> Answer {
    answer.written_in(&Notation::default())
}

#[doc(hidden)]
impl Level {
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
        Ok(ask::reach(self, health, options)?.into_table())
    }

    pub fn range_and_back(&self, health: i64, options: &Options) -> Result<Table, Error> {
        Ok(ask::reach_and_back(self, health, options)?.into_table())
    }

    pub fn reach(&self, options: &Options) -> Result<Vec<bool>, Error> {
        Ok(ask::survivable(self, options)?.rooms)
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
