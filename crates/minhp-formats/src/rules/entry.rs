//! An entry of the legend, as the rules file has it.

use std::ops::RangeInclusive;

use minhp::{Formula, Move};
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde::{Deserialize, de};
use toml::Spanned;
use unicode_segmentation::UnicodeSegmentation;

use crate::error::{Fault, fault};
use crate::rules::patterns::{Name, Pattern, Template};
use crate::rules::sections::Glob;

/// A string, a number or a boolean, as text.
#[derive(Debug, Clone)]
pub(crate) struct Text(pub(crate) String);

/// One value, or a list of which one must hold.
#[derive(Debug, Clone)]
pub(crate) struct AnyOf<T>(pub(crate) Vec<T>);

struct Texts;

impl<'de> Visitor<'de> for Texts {
    type Value = Vec<String>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a string in quotes, or a number")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![text.to_owned()])
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Self::Value, E> {
        Ok(vec![truth.to_string()])
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(vec![number.to_string()])
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(vec![format!("{number:?}")])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        let texts = Vec::<Text>::deserialize(de::value::SeqAccessDeserializer::new(list))?;
        if texts.is_empty() {
            Err(Error::custom("this list is empty"))
        } else {
            Ok(texts.into_iter().map(|text| text.0).collect())
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let [text] = from
            .deserialize_any(Texts)?
            .try_into()
            .map_err(|_| Error::custom("this takes one value, not a list"))?;
        Ok(Self(text))
    }
}

impl<'de, T: TryFrom<String, Error: std::fmt::Display>> Deserialize<'de> for AnyOf<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Texts)?
            .into_iter()
            .map(|text| T::try_from(text).map_err(Error::custom))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// What a reader sees as one character.
#[derive(Debug, Clone)]
pub(crate) struct Glyph(pub(crate) String);

impl TryFrom<String> for Glyph {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        (text.graphemes(true).count() == 1)
            .then_some(Self(text))
            .ok_or("this is not one character; for several, write a list")
    }
}

/// A tile's id, or a range of them such as `10-19`.
#[derive(Debug, Clone)]
pub(crate) struct Ids(pub(crate) RangeInclusive<u32>);

impl TryFrom<String> for Ids {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let ids =
            first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|ids| ids.0 <= ids.1);
        ids.map(|(first, last)| Self(first..=last))
            .ok_or("this is no tile's id in its tileset, nor a range such as \"10-19\"")
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Exits(pub(crate) Vec<Move>);

impl TryFrom<String> for Exits {
    type Error = minhp::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Move::parse_exits(&text).map(Self)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Text")]
pub(crate) struct Damage(pub(crate) Formula);

impl TryFrom<Text> for Damage {
    type Error = minhp::Error;

    fn try_from(text: Text) -> Result<Self, Self::Error> {
        text.0.parse().map(Self)
    }
}

/// How many keys a door takes, or a key gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Text")]
pub(crate) enum Count {
    Just(u32),
    All,
}

impl TryFrom<Text> for Count {
    type Error = &'static str;

    fn try_from(Text(text): Text) -> Result<Self, Self::Error> {
        match text.parse() {
            Ok(count @ 1..) => Ok(Self::Just(count)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err("a count is a whole number from 1 to 4294967295, or \"all\""),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "an entry under `[[tile]]`"
)]
pub(crate) struct Entry {
    pub(crate) char: Option<AnyOf<Glyph>>,
    pub(crate) property: Option<AnyOf<Name>>,
    pub(crate) equals: Option<AnyOf<String>>,
    pub(crate) matches: Option<AnyOf<Pattern>>,
    pub(crate) class: Option<AnyOf<Name>>,
    pub(crate) name: Option<AnyOf<Name>>,
    pub(crate) layer: Option<AnyOf<Name>>,
    pub(crate) id: Option<AnyOf<Ids>>,
    pub(crate) tileset: Option<AnyOf<String>>,
    pub(crate) image: Option<AnyOf<Glob>>,
    pub(crate) collides: Option<bool>,

    /// Amounts stay decimal text, since they may be scaled.
    pub(crate) value: Option<Text>,
    pub(crate) value_from: Option<String>,
    pub(crate) damage_from: Option<String>,
    pub(crate) damage: Option<Damage>,
    pub(crate) once: bool,
    pub(crate) wall: bool,
    pub(crate) open: bool,
    pub(crate) fence: Option<Exits>,
    pub(crate) start: bool,
    pub(crate) goal: bool,
    pub(crate) refill: bool,
    pub(crate) key: Option<Text>,
    pub(crate) door: Option<Text>,
    pub(crate) count: Option<Count>,
    pub(crate) spends: bool,
    pub(crate) exits: Option<Exits>,
    pub(crate) landing: Option<Text>,
    pub(crate) portal: Option<Text>,
    pub(crate) to: Option<Spanned<Template>>,
    key_from: Option<String>,
    pub(crate) door_from: Option<String>,
    portal_from: Option<String>,
    landing_from: Option<String>,
    pub(crate) link_cost: Option<Text>,
    pub(crate) forced: bool,
    pub(crate) group: bool,
    pub(crate) beside: bool,

    /// The line of `to` in the rules file.
    #[serde(skip)]
    pub(crate) line_of_to: usize,
}

/// What is paired by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Key,
    Door,
    Portal,
    Landing,
}

impl Role {
    pub(crate) fn word(self) -> &'static str {
        ["key", "door", "portal", "landing"][self as usize]
    }

    pub(crate) fn counterpart(self) -> Self {
        [Self::Door, Self::Key, Self::Landing, Self::Portal][self as usize]
    }
}

impl Entry {
    /// Each role with its name, and the property that gives one.
    pub(crate) fn roles(&self) -> [(Role, Option<&Text>, Option<&String>); 4] {
        [
            (Role::Key, self.key.as_ref(), self.key_from.as_ref()),
            (Role::Door, self.door.as_ref(), self.door_from.as_ref()),
            (Role::Portal, self.portal.as_ref(), self.portal_from.as_ref()),
            (Role::Landing, self.landing.as_ref(), self.landing_from.as_ref()),
        ]
    }

    /// The properties that it takes a number from, or may.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &String> {
        let in_the_formula = self.damage.iter().flat_map(|damage| damage.0.names());
        self.value_from.iter().chain(&self.damage_from).chain(in_the_formula)
    }

    /// The matchers that are given, as the rules file would write them.
    pub(crate) fn matchers(&self) -> Vec<String> {
        fn show<T>(
            key: &str,
            values: &Option<AnyOf<T>>,
            one: impl Fn(&T) -> String,
        ) -> Option<String> {
            let values: Vec<String> = values.as_ref()?.0.iter().map(one).collect();
            Some(if let [value] = &values[..] {
                format!("{key} = {value}")
            } else {
                format!("{key} = [{}]", values.join(", "))
            })
        }
        let quote = |text: &String| format!("\"{text}\"");
        let ids = |Ids(ids): &Ids| {
            if ids.start() == ids.end() {
                ids.start().to_string()
            } else {
                format!("\"{}-{}\"", ids.start(), ids.end())
            }
        };
        let name = |name: &Name| quote(&name.text);
        let pattern = |Pattern(pattern): &Pattern| format!("'{pattern}'");
        [
            show("char", &self.char, |glyph| quote(&glyph.0)),
            show("property", &self.property, name),
            show("equals", &self.equals, quote),
            show("matches", &self.matches, pattern),
            show("class", &self.class, name),
            show("name", &self.name, name),
            show("layer", &self.layer, name),
            show("tileset", &self.tileset, quote),
            show("id", &self.id, ids),
            show("image", &self.image, |glob| quote(&glob.as_str().into())),
        ]
        .into_iter()
        .chain([self.collides.map(|collides| format!("collides = {collides}"))])
        .flatten()
        .collect()
    }

    /// Refuses keys that make no sense together.
    pub(crate) fn check(&self, is_placed: bool) -> Result<(), Fault> {
        let amounts = [self.value.is_some(), self.value_from.is_some(), self.damage_from.is_some()];
        let amounts = amounts.into_iter().filter(|&is_given| is_given).count();
        let is_no_number = |text: &Text| !text.0.parse().is_ok_and(f64::is_finite);
        let has_matchers = !self.matchers().is_empty();
        let may_be_a_door =
            self.door.is_some() || self.door_from.is_some() || self.key_from.is_some();
        let may_be_a_portal = self.portal.is_some()
            || self.portal_from.is_some()
            || self.landing_from.is_some()
            || self.to.is_some();
        let may_be_a_key =
            self.key.is_some() || self.key_from.is_some() || self.door_from.is_some();
        let (cause, help) = if is_placed && has_matchers {
            ("a `[[room]]` is placed by `at`, and matches nothing", "make it a `[[tile]]`")
        } else if self.wall && self.open {
            ("this entry is both a wall and open", "keep one")
        } else if amounts > 1 {
            ("this entry has more than one value", "keep one of value, value-from and damage-from")
        } else if self.value.iter().chain(&self.link_cost).any(is_no_number) {
            ("this entry's value or link-cost is no number", "write a whole number")
        } else if self.equals.is_some() && self.property.is_none() {
            ("`equals` has nothing to compare", "add `property = \"NAME\"`")
        } else if self.matches.is_some() && self.property.is_none() {
            ("`matches` has nothing to compare", "add `property = \"NAME\"`")
        } else if self.matches.is_some() && self.equals.is_some() {
            ("this entry has both `equals` and `matches`", "keep one")
        } else if !is_placed && !has_matchers {
            (
                "this entry matches nothing",
                "add char, property, class, name, layer, id, image or collides; or make it a `[[room]]` with `at`",
            )
        } else if self.once && amounts == 0 && self.damage.is_none() {
            ("`once` has no value to act on", "add value, value-from, damage or damage-from")
        } else if self.spends && !may_be_a_door {
            ("`spends` belongs to a door", "add `door = \"NAME\"`")
        } else if self.count.is_some() && !may_be_a_door && self.key.is_none() {
            ("`count` belongs to a key or a door", "add `key = \"NAME\"` or `door = \"NAME\"`")
        } else if self.count == Some(Count::All) && !may_be_a_door {
            ("`count = \"all\"` belongs to a door", "add `door = \"NAME\"`, or give a number")
        } else if self.beside && !may_be_a_key {
            ("`beside` belongs to a key", "add `key = \"NAME\"`")
        } else if (self.link_cost.is_some() || self.forced) && !may_be_a_portal {
            ("`link-cost` and `forced` belong to a portal", "add `portal = \"NAME\"`")
        } else {
            return Ok(());
        };
        Err(fault(cause, help))
    }
}
