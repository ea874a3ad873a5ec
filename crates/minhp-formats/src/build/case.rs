//! One level of a file, which may have failed where the others did not.

use minhp::{Level, Notation, Options};

use crate::build::solution::Solution;
use crate::error::{Error, fault};
use crate::position::Position;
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
}

#[derive(Debug)]
pub(crate) enum Content {
    Held(Level),
    /// With its cap.
    Streamed(Solution, Option<i64>),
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
    /// Where it lies, if it is a raster that says so.
    pub position: Option<Position>,
    pub(crate) content: Result<Content, Error>,
}

impl Case {
    pub(crate) fn new(file: &str, settings: &Settings, content: Result<Content, Error>) -> Self {
        let (file, settings) = (file.to_owned(), settings.clone());
        Self { file, name: None, settings, warnings: Vec::new(), position: None, content }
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
    /// If it could not be read, and as for [`Level::solve`].
    pub fn into_solution(self, options: &Options, with_route: bool) -> Result<Solution, Error> {
        match self.content? {
            Content::Held(level) => Solution::of(&level, options, with_route)
                .map_err(|error| Error::new(&self.file, None, error.into())),
            Content::Streamed(solution, _) => Ok(solution),
        }
    }
}
