//! The rules file: options and a legend, as TOML.

use std::time::Duration;

use minhp::Pos;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use unicode_segmentation::UnicodeSegmentation;

use crate::error::{Error, fault, quoted};
use crate::maps::{Amount, Entry, Legend};
use crate::source::Source;
use crate::text::Spotted;
use crate::{Settings, parse_moves, parse_once};

const OPTIONS: [&str; 10] = [
    "moves",
    "start",
    "goal",
    "floor",
    "cap",
    "step-cost",
    "diagonal-cost",
    "once",
    "time-limit",
    "tile",
];
const ENTRY_KEYS: [&str; 17] = [
    "char",
    "property",
    "equals",
    "class",
    "name",
    "layer",
    "id",
    "tileset",
    "value",
    "value-from",
    "damage-from",
    "once",
    "wall",
    "start",
    "goal",
    "key",
    "door",
];

type Value<'a> = Spanned<DeValue<'a>>;

fn expected(value: &Value<'_>, what: &str) -> Spotted {
    Spotted(value.span(), fault("this value does not fit its key", format!("write {what}")))
}

fn integer<T: TryFrom<i64>>(value: &Value<'_>, what: &str) -> Result<T, Spotted> {
    let number =
        value.get_ref().as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| expected(value, what))
}

fn string(value: &Value<'_>) -> Result<String, Spotted> {
    value.get_ref().as_str().map(str::to_owned).ok_or_else(|| expected(value, "a string in quotes"))
}

fn switch(value: &Value<'_>) -> Result<bool, Spotted> {
    value.get_ref().as_bool().ok_or_else(|| expected(value, "true or false, without quotes"))
}

/// A string, number or boolean as text.
fn scalar(value: &Value<'_>) -> Result<String, Spotted> {
    match value.get_ref() {
        DeValue::Integer(_) => {
            integer::<i64>(value, "a smaller number").map(|number| number.to_string())
        }
        DeValue::Float(number) => Ok(number.as_str().to_owned()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        _ => string(value),
    }
}

fn position(value: &Value<'_>) -> Result<Pos, Spotted> {
    const WHAT: &str = "[row, column], counted from 0";
    match value.get_ref().as_array().map(|array| &array[..]) {
        Some([row, col]) => Ok(Pos::new(integer(row, WHAT)?, integer(col, WHAT)?)),
        _ => Err(expected(value, WHAT)),
    }
}

fn unknown_key(
    key: &Spanned<impl AsRef<str>>,
    known: &[&str],
    elsewhere: (&[&str], &str),
) -> Spotted {
    let name = key.get_ref().as_ref();
    let likeness =
        |known: &&&str| (1000.0 * strsim::jaro_winkler(&name.to_lowercase(), known)) as u32;
    let help = match known.iter().rev().max_by_key(likeness).filter(|near| likeness(near) > 780) {
        _ if elsewhere.0.contains(&name) => elsewhere.1.to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys here are {}", known.join(", ")),
    };
    Spotted(key.span(), fault(format!("the key {} is unknown here", quoted(name)), help))
}

fn entry(table: &Value<'_>, text: &str) -> Result<Entry, Spotted> {
    let keys =
        table.get_ref().as_table().ok_or_else(|| expected(table, "each entry under `[[tile]]`"))?;
    let mut entry =
        Entry { line: text[..table.span().start].matches('\n').count() + 1, ..Entry::default() };
    let mut amounts = Vec::new();
    for (key, value) in keys {
        match &**key.get_ref() {
            "char" => {
                let glyph = Some(scalar(value)?).filter(|glyph| glyph.graphemes(true).count() == 1);
                entry.glyph = Some(
                    glyph
                        .ok_or_else(|| expected(value, "one character, with an entry for each"))?,
                );
            }
            "property" => entry.property = Some(string(value)?),
            "equals" => entry.equals = Some(scalar(value)?),
            "class" => entry.class = Some(string(value)?),
            "name" => entry.name = Some(string(value)?),
            "layer" => entry.layer = Some(string(value)?),
            "id" => entry.id = Some(integer(value, "the tile's id in its tileset")?),
            "tileset" => entry.tileset = Some(string(value)?),
            "value" if value.get_ref().is_float() => amounts.push(Amount::Fixed(scalar(value)?)),
            "value" => {
                amounts.push(Amount::Fixed(integer::<i64>(value, "a whole number")?.to_string()))
            }
            "value-from" => amounts.push(Amount::From(string(value)?)),
            "damage-from" => amounts.push(Amount::DamageFrom(string(value)?)),
            "once" if value.get_ref().is_str() => {
                return Err(expected(
                    value,
                    "true or false; the option `once` goes above the first `[[tile]]`",
                ));
            }
            "once" => entry.once = switch(value)?,
            "wall" => entry.wall = switch(value)?,
            "start" => entry.start = switch(value)?,
            "goal" => entry.goal = switch(value)?,
            "key" => entry.key = Some(scalar(value)?),
            "door" => entry.door = Some(scalar(value)?),
            _ => {
                return Err(unknown_key(
                    key,
                    &ENTRY_KEYS,
                    (&OPTIONS, "options go above the first `[[tile]]`"),
                ));
            }
        }
    }
    entry.amount = amounts.pop();
    let (cause, help) = match () {
        () if !amounts.is_empty() => {
            ("this entry has more than one value", "keep one of value, value-from and damage-from")
        }
        () if entry.equals.is_some() && entry.property.is_none() => {
            ("`equals` has nothing to compare", "add `property = \"NAME\"`")
        }
        () if entry.matchers().next().is_none() => {
            ("this entry matches nothing", "add char, property, class, name, layer or id")
        }
        () if entry.once && entry.amount.is_none() => {
            ("`once` has no value to act on", "add value, value-from or damage-from")
        }
        () => return Ok(entry),
    };
    Err(Spotted(table.span(), fault(cause, help)))
}

fn read(text: &str) -> Result<(Settings, Vec<Entry>), Spotted> {
    let table = DeTable::parse(text).map_err(|error| {
        Spotted(
            error.span().unwrap_or(0..0),
            fault(
                error.message().trim(),
                "the rules file is TOML, as in `cap = 100` and `char = \"^\"`",
            ),
        )
    })?;
    let (mut settings, mut entries) = (Settings::default(), Vec::new());
    for (key, value) in table.get_ref() {
        let choice =
            |help: String| Spotted(value.span(), fault("this is not one of the choices", help));
        let amount = || integer(value, "a whole number").map(Some);
        let list = |what| value.get_ref().as_array().ok_or_else(|| expected(value, what));
        match &**key.get_ref() {
            "moves" => settings.moves = Some(parse_moves(&scalar(value)?).map_err(choice)?),
            "once" => settings.once = Some(parse_once(&scalar(value)?).map_err(choice)?),
            "start" => settings.start = Some(position(value)?),
            "goal" if position(value).is_ok() => settings.goals = vec![position(value)?],
            "goal" => {
                settings.goals =
                    list("[[row, column], …]")?.iter().map(position).collect::<Result<_, _>>()?
            }
            "floor" => settings.floor = amount()?,
            "cap" => settings.cap = amount()?,
            "step-cost" => settings.step_cost = amount()?,
            "diagonal-cost" => settings.diagonal_cost = amount()?,
            "time-limit" => {
                let limit = scalar(value)?
                    .parse()
                    .ok()
                    .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                settings.time_limit =
                    Some(limit.ok_or_else(|| expected(value, "a number of seconds"))?);
            }
            "tile" => {
                let tables = list("`[[tile]]`, with double brackets")?.iter();
                entries = tables.map(|table| entry(table, text)).collect::<Result<_, _>>()?;
            }
            _ => {
                return Err(unknown_key(
                    key,
                    &OPTIONS,
                    (&ENTRY_KEYS, "put it in an entry, under `[[tile]]`"),
                ));
            }
        }
    }
    Ok((settings, entries))
}

pub(crate) fn parse(name: &str, text: &str) -> Result<(Settings, Legend), Error> {
    let locate = |fault: Spotted| fault.locate_unfolded(&Source::from_bytes(name, text));
    let (settings, entries) = read(text).map_err(locate)?;
    Ok((settings, Legend::new(name, entries)))
}
