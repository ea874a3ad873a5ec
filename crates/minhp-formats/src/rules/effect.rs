//! What an entry of the legend makes of a character, a tile or an object.

use std::collections::BTreeMap;
use std::sync::Arc;

use minhp::{Formula, Lock, Move};

use super::entry::{Count, Damage, Entry, Role, Text};
use crate::error::{Fault, fault, listed, quoted};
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

impl Thing {
    fn property(&self, name: &String) -> Result<&Property, Fault> {
        let cause = || format!("it has no property {}", quoted(name));
        let missing = || {
            let own = listed(self.properties.keys());
            fault(
                cause(),
                format!(
                    "check the spelling (it has {own}), set that property, or narrow the entry"
                ),
            )
        };
        self.properties.get(name).ok_or_else(missing)
    }

    fn text(&self, name: &String) -> Result<String, Fault> {
        Ok(self.property(name)?.texts.join(", ").trim().to_owned())
    }
}

/// A thing's damage. Which of its names are those of keys is known only once the level is.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Hurt {
    pub(crate) formula: Formula,
    /// The thing's properties of those names.
    pub(crate) properties: BTreeMap<String, String>,
    /// Where the formula is written, in words.
    pub(crate) place: String,
}

/// What a thing does to the rooms it covers.
#[derive(Debug, Clone, Default, PartialEq)]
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
    /// The places that it is a portal to, as they are written.
    pub(crate) to: Vec<String>,
    /// Whether its door takes every key of its name.
    pub(crate) takes_all: bool,
    /// Whether it is one object with its like in the next room.
    pub(crate) group: bool,
    /// Whether its keys are given in the rooms next to it.
    pub(crate) beside: bool,
    /// The entry that it comes from, in words.
    pub(crate) origin: Option<Arc<str>>,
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
    /// The entry is on a `line`, and `place` puts a line in words.
    pub(crate) fn of(
        (entry, line): (&Entry, usize),
        thing: &Thing,
        scale: Option<Scale>,
        place: impl Fn(usize) -> String,
    ) -> Result<Self, Fault> {
        let mut effect =
            Self::without_damage(entry, thing, scale).map_err(|fault| fault.within(place(line)))?;
        if let Some(Damage(formula)) = &entry.damage {
            let text =
                |name: &String| Some((name.clone(), thing.properties.get(name)?.texts.join(", ")));
            let properties = formula.names().iter().filter_map(text).collect();
            effect.hurt = Some(Hurt { formula: formula.clone(), properties, place: place(line) });
        }
        if let Some(to) = &entry.to {
            let filled = to.get_ref().fill(|name| thing.text(name));
            effect.to.push(filled.map_err(|fault| fault.within(place(entry.line_of_to)))?);
        }
        let is_a_door =
            entry.door.is_some() || entry.door_from.is_some() || !effect.references.is_empty();
        match entry.count {
            Some(Count::Just(count)) if is_a_door => effect.lock.count = count,
            Some(Count::Just(count)) => effect.key_count = Some(count),
            Some(Count::All) => effect.takes_all = true,
            None => {}
        }
        Ok(effect)
    }

    fn without_damage(entry: &Entry, thing: &Thing, scale: Option<Scale>) -> Result<Self, Fault> {
        let (property, number) = (|name| thing.property(name), |name| thing.text(name));
        let value = match (&entry.value, &entry.value_from, &entry.damage_from) {
            (Some(Text(value)), ..) => parse_value(value, scale)?,
            (_, Some(name), _) => parse_value(&number(name)?, scale)?,
            (.., Some(name)) => parse_loss(&number(name)?, scale)?,
            _ => 0,
        };
        let link_cost =
            entry.link_cost.as_ref().map_or(Ok(0), |cost| parse_loss(&cost.0, scale))?;
        let too_much = || fault("the link-cost is out of range", "keep it within ±2147483647");
        let Entry { once, wall, open, start, goal, refill, forced, group, beside, .. } = *entry;
        let mut effect = Self {
            link_cost: link_cost.checked_neg().ok_or_else(too_much)?,
            exits: entry.exits.as_ref().map(|exits| exits.0.clone()),
            fences: entry.fence.as_ref().map(|sides| sides.0.clone()).unwrap_or_default(),
            ..Self {
                value,
                once,
                wall,
                open,
                start,
                goal,
                refill,
                forced,
                group,
                beside,
                ..Self::default()
            }
        };
        effect.lock.spends = entry.spends;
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

    /// Takes in what the same entry makes of another of the thing's values.
    pub(crate) fn add(&mut self, other: Self) -> Result<(), Fault> {
        if (self.value, &self.hurt) != (other.value, &other.hurt) {
            let cause = "several of its properties fit `matches`, and give different amounts";
            return Err(fault(cause, "narrow `property` or `matches`"));
        }
        for place in other.to {
            self.to.extend((!self.to.contains(&place)).then_some(place));
        }
        for role in other.roles {
            self.roles.extend((!self.roles.contains(&role)).then_some(role));
        }
        Ok(())
    }

    /// Whether it does more than adding up in each room.
    #[inline]
    pub(crate) fn is_a_thing(&self) -> bool {
        !(self.roles.is_empty() && self.references.is_empty() && self.fences.is_empty())
            || self.once
            || !self.to.is_empty()
            || self.hurt.is_some()
            || self.refill
            || self.exits.is_some()
    }

    pub(crate) fn is_a_portal(&self) -> bool {
        !self.to.is_empty() || self.names(Role::Portal).next().is_some()
    }

    pub(crate) fn names(&self, role: Role) -> impl Iterator<Item = &str> {
        self.roles.iter().filter(move |found| found.0 == role).map(|found| &*found.1)
    }
}
