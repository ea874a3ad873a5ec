//! The names of choices.

use std::str::FromStr;

use minhp::{Moves, Once, Stagger};

fn choose<T: Copy>(word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        format!("choose one of {}", names.join(", "))
    })
}

/// Reads `right-down`, `4` or `8`.
///
/// # Errors
/// A message that lists the choices.
pub fn parse_moves(word: &str) -> Result<Moves, String> {
    choose(word, &[("right-down", Moves::RightDown), ("4", Moves::Four), ("8", Moves::Eight)])
}

/// Reads `none`, `gains` or `all`.
///
/// # Errors
/// A message that lists the choices.
pub fn parse_once(word: &str) -> Result<Once, String> {
    choose(word, &[("none", Once::None), ("gains", Once::Gains), ("all", Once::All)])
}

pub(crate) fn parse_stagger(word: &str) -> Result<Stagger, String> {
    let all = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
    choose(word, &all.map(|stagger| (stagger.name(), stagger)))
}

/// How several maps make one level. Parses from its name in lower case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Join {
    /// They lie where their world puts them, and touching edges are walked across.
    World,
    /// Each map's goals link to the next map's start.
    Sequence,
    /// The same, with links back.
    Floors,
    /// They meet by portals alone.
    Portals,
}

impl FromStr for Join {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        choose(
            word,
            &[
                ("world", Self::World),
                ("sequence", Self::Sequence),
                ("floors", Self::Floors),
                ("portals", Self::Portals),
            ],
        )
    }
}

/// A kind of file. Parses from its name in lower case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Decided by the content.
    #[default]
    Auto,
    /// JSON, or an array pasted from source code.
    Literal,
    /// Rows of numbers between commas, semicolons, tabs, spaces or bars.
    Delimited,
    /// `R C` and then the numbers, with an optional count of cases first.
    Judge,
    /// NumPy's `.npy`.
    Npy,
    /// An Excel workbook.
    Xlsx,
    /// A text map, one character a room.
    Map,
    /// A Tiled map, as TMX or JSON, or a world of them.
    Tiled,
    /// An LDtk project, or one of its levels.
    Ldtk,
    /// Heights as GeoTIFF or ESRI ASCII.
    Raster,
    /// Delimited text with a row for each edge of a graph.
    Edges,
    /// GraphML.
    Graphml,
}

impl Format {
    pub(crate) fn is_a_map(self) -> bool {
        matches!(self, Self::Map | Self::Tiled | Self::Ldtk)
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let formats = [
            ("auto", Self::Auto),
            ("literal", Self::Literal),
            ("delimited", Self::Delimited),
            ("judge", Self::Judge),
            ("npy", Self::Npy),
            ("xlsx", Self::Xlsx),
            ("map", Self::Map),
            ("tiled", Self::Tiled),
            ("ldtk", Self::Ldtk),
            ("raster", Self::Raster),
            ("edges", Self::Edges),
            ("graphml", Self::Graphml),
        ];
        choose(word, &formats)
    }
}
