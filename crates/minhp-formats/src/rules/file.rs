//! The rules file: options and a legend, as TOML.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Fault, fault, quoted};
use crate::rules::entry::Entry;
use crate::rules::legend::Legend;
use crate::rules::sections::{Glob, Section};
use crate::rules::settings::{Setting, Settings};
use crate::source::Source;
use crate::source::text::FaultAt;

pub(crate) struct RulesFile {
    pub(crate) settings: Settings,
    pub(crate) sections: Vec<Section>,
    pub(crate) excluded: Vec<Glob>,
    pub(crate) legend: Legend,
}

/// The value of an option.
#[derive(Deserialize)]
#[serde(untagged, expecting = "this value does not fit its key")]
enum Given {
    Whole(i64),
    Fraction(f64),
    Switch(bool),
    Word(String),
    Room([u64; 2]),
    Pair([f64; 2]),
    List(Vec<Given>),
    Counts(BTreeMap<String, i64>),
}

impl Given {
    /// As the command takes it, once for each time that the flag would be given.
    fn texts(self, form: &str) -> Vec<String> {
        match self {
            Self::Whole(number) => vec![number.to_string()],
            Self::Fraction(number) => vec![format!("{number:?}")],
            Self::Word(word) => vec![word],
            Self::Switch(truth) => vec![truth.to_string()],
            Self::Room([row, col]) => vec![format!("{row},{col}")],
            Self::Pair([one, other]) if form != "ROW,COL" => vec![format!("{one:?},{other:?}")],
            Self::Pair(_) => vec![String::new()],
            Self::List(items) => items.into_iter().flat_map(|item| item.texts(form)).collect(),
            Self::Counts(counts) => {
                counts.iter().map(|(name, count)| format!("{name}={count}")).collect()
            }
        }
    }
}

fn options() -> impl Iterator<Item = &'static Setting> {
    Settings::ALL.iter().chain(Settings::FOR_CHECKS)
}

fn line_of(text: &str, at: usize) -> usize {
    text[..at].matches('\n').count() + 1
}

fn globs(value: &Spanned<DeValue<'_>>) -> Result<Vec<Glob>, FaultAt> {
    let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items);
    let glob = |item: &Spanned<DeValue<'_>>| {
        let text = item
            .get_ref()
            .as_str()
            .ok_or_else(|| fault("this is no pattern", "write it in quotes"));
        text.and_then(Glob::new).map_err(|fault| FaultAt(item.span(), fault))
    };
    items.iter().map(glob).collect()
}

fn option_names() -> impl Iterator<Item = &'static str> {
    options().map(|setting| setting.toml_name)
}

fn unknown_key<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    elsewhere: Option<&str>,
) -> Fault {
    let known: Vec<&str> = known.collect();
    let likeness =
        |known: &&&str| (1000.0 * strsim::jaro_winkler(&name.to_lowercase(), known)) as u32;
    let help = match (
        elsewhere,
        known.iter().rev().max_by_key(likeness).filter(|near| likeness(near) > 780),
    ) {
        (Some(help), _) => help.to_owned(),
        (_, Some(near)) => format!("did you mean `{near}`?"),
        _ => format!("the keys here are {}", known.join(", ")),
    };
    fault(format!("the key {} is unknown here", quoted(name)), help)
}

fn set(
    setting: &Setting,
    settings: &mut Settings,
    value: Spanned<DeValue<'_>>,
) -> Result<(), FaultAt> {
    let span = value.span();
    let misfit = |help: String| {
        let help = match setting.form {
            "ROW,COL" if setting.repeats => "write [[row, column], …], counted from 0".into(),
            "ROW,COL" => "write [row, column], counted from 0".into(),
            "NAME[=N]" => "write names and how many of each, as in { red = 2 }".into(),
            _ => help,
        };
        FaultAt(span.clone(), fault("this value does not fit its key", help))
    };
    let texts = Given::deserialize(value.into_deserializer())
        .map_or_else(|_| vec![String::new()], |given| given.texts(setting.form));
    if texts.len() != 1 && !setting.repeats {
        return Err(misfit("write one value".into()));
    }
    texts.iter().try_for_each(|text| setting.set(settings, text).map_err(misfit))
}

fn entries(
    tables: Spanned<DeValue<'_>>,
    text: &str,
    is_placed: bool,
) -> Result<Vec<(Entry, usize)>, FaultAt> {
    let whole = tables.span();
    if !tables.get_ref().is_array() {
        return Err(FaultAt(
            whole,
            fault("this value does not fit its key", "write `[[tile]]`, with double brackets"),
        ));
    }
    let entries =
        Vec::<Spanned<Entry>>::deserialize(tables.into_deserializer()).map_err(|error| {
            let (message, span) = (error.message().trim(), error.span().unwrap_or(whole));
            const OPTIONS_GO_ABOVE: &str = "options go above the first `[[tile]]`";
            // Serde names the unknown key and then the known ones, each in backticks.
            let fault = match message
                .strip_prefix("unknown field `")
                .and_then(|rest| rest.rsplit_once("`, expected"))
            {
                Some((name, known)) => {
                    let is_an_option = option_names().any(|option| option == name);
                    unknown_key(
                        name,
                        known.split('`').skip(1).step_by(2),
                        is_an_option.then_some(OPTIONS_GO_ABOVE),
                    )
                }
                None if message.ends_with("a boolean") => fault(
                    message,
                    format!("write true or false, without quotes; {OPTIONS_GO_ABOVE}"),
                ),
                None => fault(message, ""),
            };
            FaultAt(span, fault)
        })?;
    let checked = |entry: Spanned<Entry>| {
        entry.get_ref().check(is_placed).map_err(|fault| FaultAt(entry.span(), fault))?;
        let line = line_of(text, entry.span().start);
        Ok((entry.into_inner(), line))
    };
    entries.into_iter().map(checked).collect()
}

/// Each `[[room]]` with the rooms that its `at` names.
fn placed_entries(
    mut tables: Spanned<DeValue<'_>>,
    text: &str,
) -> Result<Vec<(Vec<String>, Entry, usize)>, FaultAt> {
    let help = "write `[[room]]`, and below it `at = [row, column]` and what lies there";
    let unplaced = |span| FaultAt(span, fault("this names no room", help));
    let (whole, mut places) = (tables.span(), Vec::new());
    let DeValue::Array(items) = tables.get_mut() else { return Err(unplaced(whole)) };
    for item in items.iter_mut() {
        let span = item.span();
        let at = if let DeValue::Table(table) = item.get_mut() { table.remove("at") } else { None };
        let at = at.and_then(|at| Given::deserialize(at.into_deserializer()).ok());
        places.push(at.map(|at| at.texts("ROW,COL")).ok_or_else(|| unplaced(span))?);
    }
    Ok(places
        .into_iter()
        .zip(entries(tables, text, true)?)
        .map(|(at, (entry, line))| (at, entry, line))
        .collect())
}

fn section(table: Spanned<DeValue<'_>>, text: &str) -> Result<Section, FaultAt> {
    let help = "write `[[level]]`, and below it `file = \"NAME\"` and the options for that file";
    let no_file = FaultAt(table.span(), fault("this names no file", help));
    let line = line_of(text, table.span().start);
    let DeValue::Table(table) = table.into_inner() else { return Err(no_file) };
    let (mut file, mut settings) = (None, Settings::default());
    // These belong to the call, not to a level.
    let known = || options().filter(|setting| !["join", "resolution"].contains(&setting.name));
    for (key, value) in table {
        let name = &**key.get_ref();
        match known().find(|setting| setting.toml_name == name) {
            Some(setting) => set(setting, &mut settings, value)?,
            None if name == "file" => {
                file = globs(&value)?.pop().filter(|_| value.get_ref().is_str())
            }
            None => {
                let names = known().map(|setting| setting.toml_name).chain(["file"]);
                return Err(FaultAt(key.span(), unknown_key(name, names, None)));
            }
        }
    }
    Ok(Section {
        file: file.ok_or(no_file)?,
        line,
        own: settings.clone(),
        settings,
        is_used: Default::default(),
    })
}

fn read(file_name: &str, text: &str) -> Result<RulesFile, FaultAt> {
    let table = DeTable::parse(text).map_err(|error| {
        let help = "the rules file is TOML, as in `cap = 100` and `char = \"^\"`";
        FaultAt(error.span().unwrap_or(0..0), fault(error.message().trim(), help))
    })?;
    let (mut settings, mut sections, mut legend) = (Settings::default(), Vec::new(), Vec::new());
    let (mut excluded, mut rooms) = (Vec::new(), Vec::new());
    for (key, value) in table.into_inner() {
        let name = &**key.get_ref();
        match options().find(|setting| setting.toml_name == name) {
            Some(setting) => set(setting, &mut settings, value)?,
            None if name == "exclude" => excluded = globs(&value)?,
            None if name == "tile" => legend = entries(value, text, false)?,
            None if name == "room" => rooms = placed_entries(value, text)?,
            None if name == "level" => {
                let tables = value.get_ref().as_array().map(|tables| tables.to_vec());
                let tables = tables.unwrap_or_else(|| vec![value]);
                sections = tables
                    .into_iter()
                    .map(|table| section(table, text))
                    .collect::<Result<_, _>>()?;
            }
            None => {
                let alone = DeValue::Table(DeTable::from_iter([(key.clone(), value)]));
                let fits_an_entry =
                    Entry::deserialize(Spanned::new(key.span(), alone).into_deserializer()).is_ok();
                let elsewhere = (fits_an_entry && name != "key")
                    .then_some("put it in an entry, under `[[tile]]`");
                return Err(FaultAt(
                    key.span(),
                    unknown_key(
                        name,
                        option_names().chain(["exclude", "level", "room", "tile"]),
                        elsewhere,
                    ),
                ));
            }
        }
    }
    Ok(RulesFile { settings, sections, excluded, legend: Legend::new(file_name, legend, rooms) })
}

pub(crate) fn parse(name: &str, text: &str) -> Result<RulesFile, Error> {
    let locate = |fault: FaultAt| fault.locate_unfolded(&Source::from_bytes(name, text));
    read(name, text).map_err(locate)
}
