//! What the characters, tiles and objects of a map do.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Fault, fault, printable, quoted};
use crate::numbers::{Scale, parse_value};

/// The entries of a rules file. It remembers which of them have matched.
#[derive(Debug, Clone, Default)]
pub struct Legend {
    file: String,
    entries: Arc<[(Entry, AtomicBool)]>,
}

#[derive(Debug, Clone)]
pub(crate) enum Amount {
    /// As decimal text, since it may be scaled.
    Fixed(String),
    From(String),
    DamageFrom(String),
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) glyph: Option<String>,
    pub(crate) property: Option<String>,
    pub(crate) equals: Option<String>,
    pub(crate) class: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) layer: Option<String>,
    pub(crate) id: Option<u32>,
    pub(crate) tileset: Option<String>,
    pub(crate) amount: Option<Amount>,
    pub(crate) once: bool,
    pub(crate) wall: bool,
    pub(crate) start: bool,
    pub(crate) goal: bool,
    pub(crate) key: Option<String>,
    pub(crate) door: Option<String>,
}

/// Values as text, whatever their type.
pub(super) type Properties = BTreeMap<String, String>;

/// A character, a tile or an object, as entries see it.
#[derive(Debug, Clone, Default)]
pub(super) struct Thing {
    pub(super) glyph: String,
    /// The groups it lies in, then its layer.
    pub(super) layers: Arc<[String]>,
    pub(super) class: String,
    pub(super) name: String,
    /// Its tileset's name and its id there.
    pub(super) tile: Option<(String, u32)>,
    pub(super) properties: Properties,
}

/// What a thing does to the rooms it covers.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effect<'a> {
    pub(super) value: i32,
    pub(super) once: bool,
    pub(super) wall: bool,
    pub(super) start: bool,
    pub(super) goal: bool,
    pub(super) key: Option<&'a str>,
    pub(super) door: Option<&'a str>,
}

/// Editors add or drop the mark that asks for an emoji's colours.
fn same_glyph(one: &str, other: &str) -> bool {
    one.trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
        == other.trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
}

/// Compares values that may be typed on one side and written as strings on the other.
fn same_value(one: &str, other: &str) -> bool {
    let as_number = |text: &str| text.trim().parse::<f64>().ok();
    let is_switch = one.eq_ignore_ascii_case("true") || one.eq_ignore_ascii_case("false");
    one == other
        || is_switch && one.eq_ignore_ascii_case(other)
        || as_number(one).is_some_and(|n| Some(n) == as_number(other))
}

impl Entry {
    /// The matchers that are given, as (key, value).
    pub(crate) fn matchers(&self) -> impl Iterator<Item = (&str, String)> {
        let texts = [
            ("char", &self.glyph),
            ("property", &self.property),
            ("equals", &self.equals),
            ("class", &self.class),
            ("name", &self.name),
            ("layer", &self.layer),
            ("tileset", &self.tileset),
        ];
        let texts = texts
            .into_iter()
            .filter_map(|(key, text)| Some((key, format!("\"{}\"", text.as_ref()?))));
        texts.chain(self.id.map(|id| ("id", id.to_string())))
    }

    fn matches(&self, thing: &Thing) -> bool {
        let has_property = |name: &String| {
            thing.properties.get(name).is_some_and(|value| match &self.equals {
                Some(wanted) => same_value(value, wanted),
                None => !["", "false", "0"].iter().any(|no| same_value(value, no)),
            })
        };
        let tile = thing.tile.as_ref();
        self.glyph.as_ref().is_none_or(|glyph| same_glyph(glyph, &thing.glyph))
            && self.property.as_ref().is_none_or(has_property)
            && self.class.as_ref().is_none_or(|class| *class == thing.class)
            && self.name.as_ref().is_none_or(|name| *name == thing.name)
            && self.layer.as_ref().is_none_or(|layer| thing.layers.contains(layer))
            && self.id.is_none_or(|id| tile.is_some_and(|tile| tile.1 == id))
            && self.tileset.as_ref().is_none_or(|name| tile.is_some_and(|tile| tile.0 == *name))
    }

    fn value(&self, thing: &Thing, scale: Option<Scale>) -> Result<i32, Fault> {
        let property = |name: &String| {
            let missing = || {
                fault(
                    format!("it has no property {}", quoted(name)),
                    "set that property, or narrow the entry",
                )
            };
            thing.properties.get(name).map(|value| value.trim()).ok_or_else(missing)
        };
        match &self.amount {
            None => Ok(0),
            Some(Amount::Fixed(text)) => parse_value(text, scale),
            Some(Amount::From(name)) => parse_value(property(name)?, scale),
            Some(Amount::DamageFrom(name)) => {
                // Negated first, so that scaling rounds towards more damage.
                let damage = property(name)?;
                parse_value(damage, Some(Scale::ONE))?;
                let loss = damage
                    .strip_prefix('-')
                    .map_or_else(|| format!("-{}", damage.trim_start_matches('+')), str::to_owned);
                parse_value(&loss, scale)
            }
        }
    }
}

impl Legend {
    pub(crate) fn new(file: &str, entries: Vec<Entry>) -> Self {
        Self {
            file: file.to_owned(),
            entries: entries.into_iter().map(|entry| (entry, AtomicBool::new(false))).collect(),
        }
    }

    /// A warning for each entry that has matched nothing in any level read so far.
    pub fn unused(&self) -> Vec<String> {
        let unused = self.entries.iter().filter(|(_, is_used)| !is_used.load(Ordering::Relaxed));
        let warning = |(entry, _): &(Entry, _)| {
            let matchers: Vec<String> =
                entry.matchers().map(|(key, value)| format!("{key} = {value}")).collect();
            printable(&format!(
                "{}:{}: the entry with {} matches nothing, or nothing that an earlier entry leaves",
                self.file,
                entry.line,
                matchers.join(", ")
            ))
        };
        unused.map(warning).collect()
    }

    pub(crate) fn has_chars(&self) -> bool {
        self.entries.iter().any(|(entry, _)| entry.glyph.is_some())
    }

    /// The entries that name a tile by its id alone, as (line, id).
    pub(super) fn bare_ids(&self) -> impl Iterator<Item = (usize, u32)> {
        let bare = self.entries.iter().filter(|(entry, _)| entry.matchers().count() == 1);
        bare.filter_map(|(entry, _)| Some((entry.line, entry.id?)))
    }

    /// What the first entry that matches does.
    pub(super) fn effect(
        &self,
        thing: &Thing,
        scale: Option<Scale>,
    ) -> Result<Option<Effect<'_>>, Fault> {
        let Some((entry, is_used)) = self.entries.iter().find(|(entry, _)| entry.matches(thing))
        else {
            return Ok(None);
        };
        is_used.store(true, Ordering::Relaxed);
        let place = || format!("for the entry at {}:{}", self.file, entry.line);
        let value = entry.value(thing, scale).map_err(|fault| fault.within(place()))?;
        let Entry { once, wall, start, goal, .. } = *entry;
        Ok(Some(Effect {
            value,
            once,
            wall,
            start,
            goal,
            key: entry.key.as_deref(),
            door: entry.door.as_deref(),
        }))
    }
}
