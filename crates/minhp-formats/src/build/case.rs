//! One level of a file, which may have failed where the others did not.

use std::sync::Arc;

use minhp::{Layout, Level, Notation, Options, Pos, Rules};

use crate::build::explainer::Explainer;
use crate::build::landmarks::Landmark;
use crate::build::solution::Solution;
use crate::earth::Position;
use crate::error::{Error, Fault, fault};
use crate::rules::settings::Settings;

/// What is wanted of a level. Less than the level itself lets large grids be streamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Want {
    /// All of it, in memory.
    Level,
    /// Its need.
    Need,
    /// Its need and a route.
    Route,
    /// Those, and the level too if it has a cap, for its [margin](minhp::margin) then takes a search.
    /// So does the [blocker](minhp::blocker) of one that is impossible, if it has up to 10^7 rooms.
    Margin,
}

impl Want {
    pub(crate) fn takes_level_under(self, rules: &Rules) -> bool {
        self == Self::Level || self == Self::Margin && rules.cap.is_some()
    }
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a file has few, and each is large anyway")]
pub(crate) enum Content {
    Held(Level),
    /// With its cap.
    Streamed(Solution, Option<i64>),
}

/// A level, and what there is to say about it.
pub(crate) struct Built {
    pub(crate) level: Level,
    /// Without the file's name.
    pub(crate) warnings: Vec<String>,
    /// The same, each about a room.
    pub(crate) doubts: Vec<Fault>,
    /// Why its marks gave no start.
    pub(crate) no_start: Option<Fault>,
    pub(crate) map: MapNotes,
}

/// What a map tells that its level does not. This is for the command and the pages, and may change.
#[doc(hidden)]
#[derive(Debug, Clone, Default)]
pub struct MapNotes {
    /// Its keys, potions and portals, also those in walls.
    pub landmarks: Vec<Landmark>,
    /// The rooms of the portals that lead nowhere.
    pub dead_links: Vec<Pos>,
    /// Each entry of the rules that acts on a room, in words, if the reader keeps those.
    pub origins: Vec<(Pos, Arc<str>)>,
}

impl From<Level> for Built {
    fn from(level: Level) -> Self {
        Self {
            level,
            warnings: Vec::new(),
            doubts: Vec::new(),
            no_start: None,
            map: MapNotes::default(),
        }
    }
}

/// One grid or map of a file, or several that are joined.
#[derive(Debug)]
#[non_exhaustive]
pub struct Case {
    /// The file that it lies in, which for a map of a world is not the one that was given.
    pub file: String,
    /// Its name in an LDtk project or a Tiled world.
    pub name: Option<String>,
    /// Its settings, with those of its `[[level]]`.
    pub settings: Settings,
    /// What is doubtful about this case alone.
    pub warnings: Vec<String>,
    /// What was worked out for one that was made without a file, and is not in doubt.
    pub notes: Vec<String>,
    /// Where it lies, if it is a raster that says so, or a graph whose nodes have an x and a y.
    pub position: Option<Position>,
    /// Words the errors of the questions that are asked of it.
    pub explainer: Explainer,
    #[doc(hidden)]
    pub map: MapNotes,
    pub(crate) content: Result<Content, Error>,
}

impl Case {
    pub(crate) fn new(file: &str, settings: &Settings, content: Result<Content, Error>) -> Self {
        Self {
            file: file.to_owned(),
            name: None,
            settings: settings.clone(),
            warnings: Vec::new(),
            notes: Vec::new(),
            position: None,
            explainer: Explainer::new(file, &Layout::Grid),
            map: MapNotes::default(),
            content,
        }
    }

    /// `part` says which level of the file it is, if there are several.
    pub(crate) fn of(
        file: &str,
        part: Option<String>,
        settings: &Settings,
        built: Result<Built, Fault>,
    ) -> Result<Self, Error> {
        let layout = built.as_ref().map_or(&Layout::Grid, |built| built.level.layout());
        let mut explainer = Explainer::new(file, layout);
        explainer.part = part;
        Self::explained(file, explainer, settings, built)
    }

    pub(crate) fn explained(
        file: &str,
        mut explainer: Explainer,
        settings: &Settings,
        built: Result<Built, Fault>,
    ) -> Result<Self, Error> {
        let Built { mut level, warnings, doubts, no_start, map } =
            built.map_err(|fault| explainer.error(fault))?;
        level.set_units(settings.unit_to_show(), level.notation().length_unit.clone());
        let mut ends = level.rules().start.iter().chain(level.goals()).copied();
        explainer.walled_end = ends.find(|&pos| level.grid().get(pos).is_none());
        explainer.no_start = no_start;
        let warnings = warnings.into_iter().map(|warning| fault(warning, "")).chain(doubts);
        let warnings = warnings.map(|warning| explainer.error(warning).to_string()).collect();
        Ok(Self { warnings, explainer, map, ..Self::new(file, settings, Ok(Content::Held(level))) })
    }

    /// Whether [`into_level`](Self::into_level) lacks the level for no other reason than that less was wanted.
    #[doc(hidden)]
    pub fn is_streamed(&self) -> bool {
        matches!(self.content, Ok(Content::Streamed(..)))
    }

    /// How its rooms and amounts are written; `None` if it could not be read.
    pub fn notation(&self) -> Option<&Notation> {
        self.content.as_ref().ok().map(|content| match content {
            Content::Held(level) => level.notation(),
            Content::Streamed(solution, _) => &solution.notation,
        })
    }

    /// Its cap in its own units; `None` if it has none, or could not be read.
    pub fn cap(&self) -> Option<i64> {
        match self.content.as_ref().ok()? {
            Content::Held(level) => level.rules().cap,
            Content::Streamed(_, cap) => *cap,
        }
    }

    /// Options with its own time limit, if it has one.
    pub fn options(&self, usual: &Options) -> Options {
        let mut options = usual.clone();
        options.time_limit = self.settings.time_limit.unwrap_or(usual.time_limit);
        options
    }

    /// The level.
    ///
    /// # Errors
    /// If it could not be read, or [less](Want) was wanted and it was streamed.
    pub fn into_level(self) -> Result<Level, Error> {
        match self.content? {
            Content::Held(level) => Ok(level),
            Content::Streamed(..) => Err(Error::new(
                &self.file,
                None,
                fault("the level was streamed", "ask for the level"),
            )),
        }
    }

    /// Its answer. A streamed level has a route if that was [wanted](Want).
    ///
    /// # Errors
    /// If it could not be read, and as for [`minhp::solve`].
    pub fn into_solution(self, options: &Options, with_route: bool) -> Result<Solution, Error> {
        match self.content? {
            Content::Held(level) => Solution::of(&level, options, with_route)
                .map_err(|error| self.explainer.explain(error)),
            Content::Streamed(solution, _) => Ok(solution),
        }
    }
}
