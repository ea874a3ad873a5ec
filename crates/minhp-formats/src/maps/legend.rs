//! What the characters, tiles and objects of a map do.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minhp::{Lock, Move};
use wildmatch::WildMatch;

use super::entry::{AnyOf, Entry, Text};
use crate::error::{Fault, fault, printable, quoted};
use crate::numbers::parse_value;
use crate::scale::Scale;

/// The entries of a rules file. It remembers which of them have matched.
#[derive(Debug, Clone, Default)]
pub struct Legend {
    file: String,
    /// Each with its line.
    entries: Arc<[(Entry, usize, AtomicBool)]>,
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
    /// The file name of its tile's own image.
    pub(super) image: String,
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
    pub(super) refill: bool,
    pub(super) key: Option<&'a str>,
    pub(super) door: Option<(&'a str, Lock)>,
    pub(super) exits: Option<&'a [Move]>,
    pub(super) landing: Option<&'a str>,
    /// The name of its landings, and the cost of a link.
    pub(super) portal: Option<(&'a str, i32)>,
    pub(super) forced: bool,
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

fn holds<T>(matcher: &Option<AnyOf<T>>, test: impl FnMut(&T) -> bool) -> bool {
    matcher.as_ref().is_none_or(|values| values.0.iter().any(test))
}

fn matches(entry: &Entry, thing: &Thing) -> bool {
    let has_property = |name: &String| {
        thing.properties.get(name).is_some_and(|value| match &entry.equals {
            Some(_) => holds(&entry.equals, |wanted| same_value(value, wanted)),
            None => !["", "false", "0"].iter().any(|no| same_value(value, no)),
        })
    };
    let tile = thing.tile.as_ref();
    holds(&entry.char, |glyph| same_glyph(&glyph.0, &thing.glyph))
        && holds(&entry.property, has_property)
        && holds(&entry.class, |class| *class == thing.class)
        && holds(&entry.name, |name| *name == thing.name)
        && holds(&entry.layer, |layer| thing.layers.contains(layer))
        && holds(&entry.id, |ids| tile.is_some_and(|tile| ids.0.contains(&tile.1)))
        && holds(&entry.tileset, |name| tile.is_some_and(|tile| tile.0 == *name))
        && holds(&entry.image, |glob| {
            !thing.image.is_empty() && WildMatch::new(glob).matches(&thing.image)
        })
}

/// The value of a loss. It is negated first, so that scaling rounds towards more loss.
fn parse_loss(text: &str, scale: Option<Scale>) -> Result<i32, Fault> {
    parse_value(text, Some(Scale::ONE))?;
    let value = text
        .strip_prefix('-')
        .map_or_else(|| format!("-{}", text.trim_start_matches('+')), str::to_owned);
    parse_value(&value, scale)
}

fn effect_of<'a>(
    entry: &'a Entry,
    thing: &Thing,
    scale: Option<Scale>,
) -> Result<Effect<'a>, Fault> {
    let property = |name: &String| {
        let missing = || {
            fault(
                format!("it has no property {}", quoted(name)),
                "set that property, or narrow the entry",
            )
        };
        thing.properties.get(name).map(|value| value.trim()).ok_or_else(missing)
    };
    let value = match (&entry.value, &entry.value_from, &entry.damage_from) {
        (Some(Text(value)), ..) => parse_value(value, scale)?,
        (_, Some(name), _) => parse_value(property(name)?, scale)?,
        (.., Some(name)) => parse_loss(property(name)?, scale)?,
        _ => 0,
    };
    let link_cost =
        entry.link_cost.as_ref().map_or(Ok(0), |cost| parse_loss(&cost.0, scale))?.checked_neg();
    let link_cost = link_cost
        .ok_or_else(|| fault("the link-cost is out of range", "keep it within ±2147483647"))?;
    let mut lock = Lock::default();
    (lock.count, lock.spends) = (entry.count.map_or(1, u32::from), entry.spends);
    let name = |name: &'a Option<Text>| name.as_ref().map(|name| &*name.0);
    let Entry { once, wall, start, goal, refill, forced, .. } = *entry;
    let (key, door) = (name(&entry.key), name(&entry.door).map(|name| (name, lock)));
    let (landing, portal) =
        (name(&entry.landing), name(&entry.portal).map(|name| (name, link_cost)));
    let exits = entry.exits.as_ref().map(|exits| &exits.0[..]);
    Ok(Effect { value, once, wall, start, goal, refill, key, door, exits, landing, portal, forced })
}

impl Legend {
    pub(crate) fn new(file: &str, entries: Vec<(Entry, usize)>) -> Self {
        let entries =
            entries.into_iter().map(|(entry, line)| (entry, line, AtomicBool::new(false)));
        Self { file: file.to_owned(), entries: entries.collect() }
    }

    /// A warning for each entry that has matched nothing in any level read so far.
    pub fn unused(&self) -> Vec<String> {
        let unused = self.entries.iter().filter(|(.., is_used)| !is_used.load(Ordering::Relaxed));
        let warning = |(entry, line, _): &(Entry, usize, _)| {
            let (file, matchers) = (&self.file, entry.matchers().join(", "));
            printable(&format!(
                "{file}:{line}: the entry with {matchers} matches nothing, or nothing that an earlier entry leaves"
            ))
        };
        unused.map(warning).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn has_chars(&self) -> bool {
        self.entries.iter().any(|(entry, ..)| entry.char.is_some())
    }

    /// Whether an entry names tiles by their ids, in whatever tileset.
    pub(crate) fn has_bare_ids(&self) -> bool {
        self.entries.iter().any(|(entry, ..)| entry.id.is_some() && entry.tileset.is_none())
    }

    /// The line of an entry that names a tile by this id alone.
    pub(super) fn line_with_only_id(&self, id: u32) -> Option<usize> {
        let has_only_id = |entry: &Entry| {
            entry.id.is_some()
                && holds(&entry.id, |ids| ids.0.contains(&id))
                && entry.matchers().len() == 1
        };
        self.entries.iter().find(|(entry, ..)| has_only_id(entry)).map(|found| found.1)
    }

    /// What the first entry that matches does.
    pub(super) fn effect(
        &self,
        thing: &Thing,
        scale: Option<Scale>,
    ) -> Result<Option<Effect<'_>>, Fault> {
        let Some((entry, line, is_used)) =
            self.entries.iter().find(|(entry, ..)| matches(entry, thing))
        else {
            return Ok(None);
        };
        is_used.store(true, Ordering::Relaxed);
        effect_of(entry, thing, scale)
            .map(Some)
            .map_err(|fault| fault.within(format!("for the entry at {}:{line}", self.file)))
    }
}
