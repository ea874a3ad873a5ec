//! Places and amounts as they were written. They stay text until a level says what they mean:
//! `01,2` is a room on a grid and a name in a graph, and `12.5` needs a resolution.

use std::path::Path;

use minhp::Pos;

use crate::rules::amount::Amount;

/// Each text with the name of its option.
///
/// A public field of the settings holds those that make sense on a plain grid. A program may
/// change that field, and then it wins over the texts that it came from.
#[derive(Debug, Clone, Default)]
pub(super) struct Written(pub(super) Vec<(&'static str, String)>);

/// Two numbers with a comma between.
pub(super) fn parse_pos(text: &str) -> Option<Pos> {
    let (row, col) = text.split_once(',')?;
    Some(Pos::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
}

/// Whether a place is written as the name of a GeoJSON file.
pub(crate) fn is_a_file(text: &str) -> bool {
    let name = text.to_lowercase();
    [".geojson", ".json"].iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending))
}

/// Has a place that names a file count from a folder.
pub(crate) fn find_in(folder: &Path, text: &mut String) {
    let path = folder.join(&text);
    // A node may be called after a file of JSON, but hardly of GeoJSON.
    if is_a_file(text) && (path.is_file() || text.to_lowercase().contains(".geojson")) {
        *text = path.to_string_lossy().into_owned();
    }
}

/// Whether a place is written as coordinates. If so, this has whether they are degrees, and the rest.
pub(crate) fn coordinates(text: &str) -> Option<(bool, &str)> {
    let (kind, numbers) = text.split_once(':')?;
    let is_geo = kind.eq_ignore_ascii_case("geo");
    (is_geo || kind.eq_ignore_ascii_case("xy")).then_some((is_geo, numbers))
}

impl Written {
    fn texts(&self, name: &str) -> Vec<&str> {
        self.0.iter().filter(|(option, _)| *option == name).map(|(_, text)| &**text).collect()
    }

    pub(super) fn forget(&mut self, name: &str) {
        self.0.retain(|(option, _)| *option != name);
    }

    /// Takes the texts of an option from `other`, in place of its own.
    pub(super) fn replace(&mut self, name: &str, other: &Self) {
        self.forget(name);
        self.0.extend(other.0.iter().filter(|(option, _)| *option == name).cloned());
    }

    pub(super) fn places(&self, name: &str, field: &[Pos]) -> Vec<String> {
        let texts = self.texts(name).into_iter();
        if texts.clone().filter_map(parse_pos).eq(field.iter().copied()) {
            return texts.map(str::to_owned).collect();
        }
        let names = texts.filter(|text| parse_pos(text).is_none()).map(str::to_owned);
        field.iter().map(|pos| format!("{},{}", pos.row, pos.col)).chain(names).collect()
    }

    pub(super) fn amount(&self, name: &str, field: Option<i64>) -> Option<Amount> {
        let fraction = self.texts(name).into_iter().find(|text| text.parse::<i64>().is_err());
        field.map(Amount::from).or_else(|| fraction?.parse().ok())
    }
}
