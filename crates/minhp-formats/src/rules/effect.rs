//! What an entry of the legend makes of a character, a tile or an object.

use std::collections::BTreeMap;
use std::sync::Arc;

use minhp::{Formula, Lock, Move};

use super::entry::{Damage, Entry, Role, Text};
use crate::error::{Fault, fault, quoted};
use crate::rules::scale::Scale;
use crate::rules::value::parse_value;

/// A value as text, whatever its type. A list has a text for each item.
#[derive(Debug, Clone, Default)]
pub(crate) struct Property {
    pub(crate) texts: Vec<String>,
    /// Whether those are the ids of objects.
    pub(crate) refers: bool,
}

impl From<String> for Property {
    fn from(text: String) -> Self {
        Self { texts: vec![text], refers: false }
    }
}

pub(crate) type Properties = BTreeMap<String, Property>;

/// A character, a tile or an object, as entries see it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Thing {
    pub(crate) glyph: String,
    /// The groups it lies in, then its layer.
    pub(crate) layers: Arc<[String]>,
    pub(crate) class: String,
    pub(crate) name: String,
    /// Its tileset's name and its id there.
    pub(crate) tile: Option<(String, u32)>,
    /// Whether `id` fits it only together with `tileset`.
    pub(crate) needs_tileset: bool,
    /// The file name of its tile's own image.
    pub(crate) image: String,
    pub(crate) collides: bool,
    pub(crate) properties: Properties,
}

/// A thing's damage. Which of its names are those of keys is known only once the level is.
#[derive(Debug, Clone)]
pub(crate) struct Hurt {
    pub(crate) formula: Formula,
    /// The thing's properties of those names.
    pub(crate) properties: BTreeMap<String, String>,
    /// Where the formula is written, in words.
    pub(crate) place: String,
}

/// What a thing does to the rooms it covers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Effect {
    pub(crate) value: i32,
    pub(crate) hurt: Option<Hurt>,
    pub(crate) once: bool,
    pub(crate) wall: bool,
    pub(crate) open: bool,
    pub(crate) start: bool,
    pub(crate) goal: bool,
    pub(crate) refill: bool,
    pub(crate) roles: Vec<(Role, String)>,
    /// Roles whose counterparts are the objects of these ids.
    pub(crate) references: Vec<(Role, Vec<String>)>,
    /// What names the pairs that those make.
    pub(crate) label: String,
    pub(crate) lock: Lock,
    /// How many keys it gives, if not one.
    pub(crate) key_count: Option<u32>,
    pub(crate) link_cost: i32,
    pub(crate) exits: Option<Vec<Move>>,
    pub(crate) fences: Vec<Move>,
    pub(crate) forced: bool,
}

/// The value of a loss. It is negated first, so that scaling rounds towards more loss.
pub(crate) fn parse_loss(text: &str, scale: Option<Scale>) -> Result<i32, Fault> {
    parse_value(text, Some(Scale::ONE))?;
    let value = text
        .strip_prefix('-')
        .map_or_else(|| format!("-{}", text.trim_start_matches('+')), str::to_owned);
    parse_value(&value, scale)
}

impl Effect {
    /// `place` says where the entry is written.
    pub(crate) fn of(
        entry: &Entry,
        thing: &Thing,
        scale: Option<Scale>,
        place: impl Fn() -> String,
    ) -> Result<Self, Fault> {
        let mut effect =
            Self::without_damage(entry, thing, scale).map_err(|fault| fault.within(place()))?;
        if let Some(Damage(formula)) = &entry.damage {
            let text =
                |name: &String| Some((name.clone(), thing.properties.get(name)?.texts.join(", ")));
            let properties = formula.names().iter().filter_map(text).collect();
            effect.hurt = Some(Hurt { formula: formula.clone(), properties, place: place() });
        }
        if entry.door.is_none() && entry.door_from.is_none() && effect.references.is_empty() {
            effect.key_count = entry.count.map(u32::from);
        }
        Ok(effect)
    }

    fn without_damage(entry: &Entry, thing: &Thing, scale: Option<Scale>) -> Result<Self, Fault> {
        let property = |name: &String| {
            let cause = || format!("it has no property {}", quoted(name));
            let missing = || fault(cause(), "set that property, or narrow the entry");
            thing.properties.get(name).ok_or_else(missing)
        };
        let number = |name| property(name).map(|found| found.texts.join(", ").trim().to_owned());
        let value = match (&entry.value, &entry.value_from, &entry.damage_from) {
            (Some(Text(value)), ..) => parse_value(value, scale)?,
            (_, Some(name), _) => parse_value(&number(name)?, scale)?,
            (.., Some(name)) => parse_loss(&number(name)?, scale)?,
            _ => 0,
        };
        let link_cost =
            entry.link_cost.as_ref().map_or(Ok(0), |cost| parse_loss(&cost.0, scale))?;
        let too_much = || fault("the link-cost is out of range", "keep it within ±2147483647");
        let Entry { once, wall, open, start, goal, refill, forced, .. } = *entry;
        let mut effect = Self {
            link_cost: link_cost.checked_neg().ok_or_else(too_much)?,
            exits: entry.exits.as_ref().map(|exits| exits.0.clone()),
            fences: entry.fence.as_ref().map(|sides| sides.0.clone()).unwrap_or_default(),
            ..Self { value, once, wall, open, start, goal, refill, forced, ..Self::default() }
        };
        (effect.lock.count, effect.lock.spends) = (entry.count.map_or(1, u32::from), entry.spends);
        for (role, name, from) in entry.roles() {
            effect.roles.extend(name.map(|name| (role, name.0.clone())));
            let Some(Property { texts, refers }) = from.map(property).transpose()? else {
                continue;
            };
            let texts = texts.iter().filter(|text| !text.is_empty()).cloned();
            if *refers {
                effect.references.push((role, texts.collect()));
                effect.label.clone_from(if thing.name.is_empty() {
                    &thing.class
                } else {
                    &thing.name
                });
            } else {
                effect.roles.extend(texts.map(|name| (role, name)));
            }
        }
        Ok(effect)
    }

    /// Whether it does more than adding up in each room.
    #[inline]
    pub(crate) fn is_a_thing(&self) -> bool {
        !(self.roles.is_empty() && self.references.is_empty() && self.fences.is_empty())
            || self.once
            || self.hurt.is_some()
            || self.refill
            || self.exits.is_some()
    }

    pub(crate) fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        self.roles.iter().filter(move |found| found.0 == role).map(|found| &*found.1)
    }
}
