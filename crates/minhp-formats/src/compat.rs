//! Released names that have a better one now. They stay for the programs that use them, as thin
//! wrappers that the docs hide.
//!
//! These gave only complete levels, with a stand-in for what the reader's `needs_` fields let go.

use std::borrow::Cow;

use minhp::{Grid, Layout, Level, MAX_HEALTH, Rules};

use crate::build::case::Content;
use crate::{Case, Error, Explainer, Graph, Loaded, Reader, Settings, Source, Want};

#[doc(hidden)]
impl Settings {
    pub fn rules(&self) -> Rules {
        self.rules_over(Rules::default())
    }

    pub fn rules_over(&self, mut rules: Rules) -> Rules {
        rules.start = self.start.or(rules.start);
        for (given, rooms) in [
            (&self.goals, &mut rules.goals),
            (&self.via, &mut rules.via),
            (&self.refills, &mut rules.refills),
        ] {
            if !given.is_empty() {
                rooms.clone_from(given);
            }
        }
        rules.floor = self.floor.unwrap_or(rules.floor);
        rules.cap = self.cap.or(rules.cap);
        rules.step_cost = self.step_cost.unwrap_or(rules.step_cost);
        rules.diagonal_cost = self.diagonal_cost.or(rules.diagonal_cost);
        self.choose(rules)
    }
}

#[doc(hidden)]
impl Reader {
    pub fn read(&self, source: &Source) -> Result<Loaded<Level>, Error> {
        self.load(std::slice::from_ref(source), Want::Level)?.all(Case::into_level)
    }

    pub fn load(&self, sources: &[Source], want: Want) -> Result<Loaded<Case>, Error> {
        let needs_all = self.needs_start && self.needs_goal && self.needs_cap;
        let mut loaded =
            self.without_idle_cap().cases(sources, if needs_all { want } else { Want::Level })?;
        for case in &mut loaded.cases {
            let Ok(Content::Held(level)) = &mut case.content else { continue };
            let Err(error) = self.complete(level) else { continue };
            let error = case.explainer.explain(error);
            if case.name.is_none() && !matches!(level.layout(), Layout::Maps(_)) {
                return Err(error);
            }
            case.content = Err(error);
        }
        Ok(loaded)
    }

    pub fn level_of_grid(&self, name: &str, grid: Grid) -> Result<Level, Error> {
        Ok(self.one_level(self.without_idle_cap().case_of_grid(name, grid)?)?.cases.remove(0))
    }

    pub fn level_of_heights(
        &self,
        name: &str,
        heights: Vec<f64>,
        cols: usize,
    ) -> Result<Loaded<Level>, Error> {
        self.one_level(self.without_idle_cap().case_of_heights(name, heights, cols)?)
    }

    pub fn level_of_graph(&self, name: &str, graph: Graph) -> Result<Loaded<Level>, Error> {
        self.one_level(self.without_idle_cap().case_of_graph(name, graph)?)
    }

    pub fn rules_for(&self, name: &str, level: &Level) -> Result<Rules, Error> {
        let rules = self.without_idle_cap().settings.applied_to(name, level)?;
        let rules = self.with_stand_ins(rules, level);
        let missing = match level.layout() {
            Layout::Graph(_) if rules.start.is_none() && self.needs_start => minhp::Error::NoStart,
            Layout::Graph(_) if rules.goals.is_empty() => minhp::Error::NoGoal,
            _ => return Ok(rules),
        };
        Err(Explainer::new(name, level.layout()).explain(missing))
    }
}

impl Reader {
    /// A cap that was not needed was not read either.
    fn without_idle_cap(&self) -> Cow<'_, Self> {
        if self.needs_cap {
            return Cow::Borrowed(self);
        }
        let mut reader = self.clone();
        reader.settings.cap = Some(0);
        reader.sections.iter_mut().for_each(|section| section.settings.cap = Some(0));
        Cow::Owned(reader)
    }

    fn one_level(&self, mut case: Case) -> Result<Loaded<Level>, Error> {
        if let Ok(Content::Held(level)) = &mut case.content {
            self.complete(level).map_err(|error| case.explainer.explain(error))?;
        }
        Loaded { cases: vec![case], warnings: Vec::new(), notes: Vec::new() }.all(Case::into_level)
    }

    fn complete(&self, level: &mut Level) -> Result<(), minhp::Error> {
        if self.makes_drafts && matches!(level.layout(), Layout::Terrain(_) | Layout::Graph(_)) {
            return Ok(());
        }
        level.set_rules(self.with_stand_ins(level.rules().clone(), level))?;
        level.check_complete()
    }

    fn with_stand_ins(&self, mut rules: Rules, level: &Level) -> Rules {
        let grid = level.grid();
        let first_open_room = || grid.rooms().find(|&pos| grid.get(pos).is_some());
        if !self.needs_cap {
            rules.cap = Some(MAX_HEALTH);
        }
        if !self.needs_start && rules.start.is_none() {
            if !self.needs_goal {
                rules.start = first_open_room();
            } else if level.has_start() {
                rules = rules.with_any_start(grid);
            } else {
                // Without goals any room will do, so that the error is about the goal.
                rules.start = rules.goals.first().copied().or_else(first_open_room);
            }
        }
        if !self.needs_goal {
            rules.goals = vec![rules.start.unwrap_or_default()];
        }
        rules
    }
}
