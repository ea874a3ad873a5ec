//! Places and amounts as they were written. They stay text until a level says what they mean:
//! `01,2` is a room on a grid and a name in a graph, and `12.5` needs a resolution.

use std::collections::BTreeMap;

use minhp::Pos;

use crate::rules::amount::Amount;

/// The texts of each option, by its name.
///
/// A public field of the settings holds those that make sense on a plain grid. A program may
/// change that field, and then it wins over the texts that it came from.
#[derive(Debug, Clone, Default)]
pub(super) struct Written(pub(super) BTreeMap<&'static str, Vec<String>>);

/// Two numbers with a comma between.
pub(super) fn parse_pos(text: &str) -> Option<Pos> {
    let (row, col) = text.split_once(',')?;
    Some(Pos::new(row.trim().parse().ok()?, col.trim().parse().ok()?))
}

impl Written {
    fn texts(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn places(&self, name: &str, field: &[Pos]) -> Vec<String> {
        let texts = self.texts(name);
        if texts.iter().filter_map(|text| parse_pos(text)).eq(field.iter().copied()) {
            return texts.to_vec();
        }
        let names = texts.iter().filter(|text| parse_pos(text).is_none()).cloned();
        field.iter().map(|pos| format!("{},{}", pos.row, pos.col)).chain(names).collect()
    }

    pub(super) fn amount(&self, name: &str, field: Option<i64>) -> Option<Amount> {
        let fraction = self.texts(name).iter().find(|text| text.parse::<i64>().is_err());
        field.map(Amount::from).or_else(|| fraction?.parse().ok())
    }
}
