//! The parts of a rules file that name files: `[[level]]` and `exclude`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glob::{MatchOptions, Pattern};

use crate::error::{Fault, fault, quoted};
use crate::rules::settings::Settings;

/// A name with `*`, `?`, `**` and `[a-z]` as wildcards.
#[derive(Debug, Clone)]
pub(crate) struct Glob(Pattern);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern =
            Pattern::new(text.replace('\\', "/").trim_start_matches("./").trim_end_matches('/'));
        pattern.map(Self).map_err(|error| format!("{} is no pattern: {}", quoted(&text), error.msg))
    }
}

impl Glob {
    pub(crate) fn new(text: &str) -> Result<Self, Fault> {
        text.to_owned().try_into().map_err(|cause| fault(cause, "write one such as \"**/old/*\""))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether it fits all of a path, or its end after any separator.
    pub(crate) fn fits(&self, path: &str) -> bool {
        let path = path.replace('\\', "/");
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let mut ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]).chain([&*path]);
        ends.any(|end| end == self.as_str() || self.0.matches_with(end, options))
    }

    /// Whether it fits a path, or a folder that the path lies in.
    pub(crate) fn covers(&self, path: &str) -> bool {
        self.fits(path) || path.match_indices(['/', '\\']).any(|(at, _)| self.fits(&path[..at]))
    }
}

/// A `[[level]]`: options for some maps.
#[derive(Clone)]
pub(crate) struct Section {
    pub(crate) file: Glob,
    pub(crate) line: usize,
    pub(crate) own: Settings,
    /// With the flags over them, and the top of the file under them.
    pub(crate) settings: Settings,
    pub(crate) is_used: Arc<AtomicBool>,
}

/// Which settings each map has.
#[derive(Clone, Copy)]
pub(crate) struct Sections<'a> {
    pub(crate) usual: &'a Settings,
    pub(crate) all: &'a [Section],
    pub(crate) excluded: &'a [Glob],
}

impl<'a> Sections<'a> {
    /// A map has a `name` if its file holds several.
    pub(crate) fn find(self, file: &str, name: Option<&str>) -> Option<&'a Section> {
        let is_for =
            |section: &&Section| name.into_iter().chain([file]).any(|n| section.file.fits(n));
        self.all
            .iter()
            .find(is_for)
            .inspect(|section| section.is_used.store(true, Ordering::Relaxed))
    }

    pub(crate) fn settings(self, file: &str, name: Option<&str>) -> &'a Settings {
        self.find(file, name).map_or(self.usual, |section| &section.settings)
    }

    pub(crate) fn excludes(self, path: &str) -> bool {
        self.excluded.iter().any(|glob| glob.covers(path))
    }
}
