//! The rules file: options and a legend, as TOML.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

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
    Names(BTreeMap<String, String>),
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
            Self::Names(names) if form == "ROLE=NAME" => {
                names.iter().map(|(role, name)| format!("{role}={name}")).collect()
            }
            Self::Names(_) => vec![String::new()],
        }
    }
}

fn options() -> impl Iterator<Item = &'static Setting> {
    Settings::ALL.iter().chain(Settings::FOR_CHECKS)
}

/// Where the line feeds of a text are.
struct Lines(Vec<usize>);

impl Lines {
    fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    /// The line on which a value begins, from 1.
    fn of<T>(&self, value: &Spanned<T>) -> usize {
        self.0.partition_point(|&feed| feed < value.span().start) + 1
    }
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

/// What is wrong with an entry, given serde's message.
fn entry_fault(message: &str) -> Fault {
    const OPTIONS_GO_ABOVE: &str = "options go above the first `[[tile]]`";
    // Serde names the unknown key and then the known ones, each in backticks.
    if let Some(rest) = message.strip_prefix("unknown field `")
        && let Some((name, known)) = rest.rsplit_once("`, expected")
    {
        let is_an_option = option_names().any(|option| option == name);
        let known = known.split('`').skip(1).step_by(2);
        unknown_key(name, known, is_an_option.then_some(OPTIONS_GO_ABOVE))
    } else if message.ends_with("a boolean") {
        fault(message, format!("write true or false, without quotes; {OPTIONS_GO_ABOVE}"))
    } else if message.contains("is no regular expression") {
        fault(message, r"write one such as '(?<map>\S+) (?<x>\d+)', in single quotes")
    } else if message.ends_with("brace") {
        fault(message, "write a place such as \"{map}:{y},{x}\"")
    } else {
        fault(message, "")
    }
}

/// Each with its line.
fn entries(
    tables: Spanned<DeValue<'_>>,
    lines: &Lines,
    is_placed: bool,
) -> Result<Vec<(Entry, usize)>, FaultAt> {
    let whole = tables.span();
    if !tables.get_ref().is_array() {
        let help = "write `[[tile]]`, with double brackets";
        return Err(FaultAt(whole, fault("this value does not fit its key", help)));
    }
    let read = Vec::<Spanned<Entry>>::deserialize(tables.into_deserializer()).map_err(|error| {
        FaultAt(error.span().unwrap_or(whole), entry_fault(error.message().trim()))
    })?;
    let mut entries = Vec::new();
    for entry in read {
        entry.get_ref().check(is_placed).map_err(|fault| FaultAt(entry.span(), fault))?;
        let line = lines.of(&entry);
        let mut entry = entry.into_inner();
        entry.line_of_to = entry.to.as_ref().map_or(line, |to| lines.of(to));
        entries.push((entry, line));
    }
    Ok(entries)
}

/// Each `[[room]]` with the rooms that its `at` names.
fn placed_entries(
    mut tables: Spanned<DeValue<'_>>,
    lines: &Lines,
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
        .zip(entries(tables, lines, true)?)
        .map(|(at, (entry, line))| (at, entry, line))
        .collect())
}

fn section(table: Spanned<DeValue<'_>>, lines: &Lines) -> Result<Section, FaultAt> {
    let help = "write `[[level]]`, and below it `file = \"NAME\"` and the options for that file";
    let no_file = FaultAt(table.span(), fault("this names no file", help));
    let line = lines.of(&table);
    let DeValue::Table(table) = table.into_inner() else { return Err(no_file) };
    let (mut file, mut settings) = (None, Settings::default());
    // These belong to the call, not to a level.
    let known = || options().filter(|setting| !["join", "resolution"].contains(&setting.name));
    for (key, value) in table {
        let name = &**key.get_ref();
        match known().find(|setting| setting.toml_name == name) {
            Some(setting) => set(setting, &mut settings, value)?,
            None if name == "file" && value.get_ref().is_str() => file = globs(&value)?.pop(),
            None if name == "file" => return Err(no_file),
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

fn all_sections(value: Spanned<DeValue<'_>>, lines: &Lines) -> Result<Vec<Section>, FaultAt> {
    let tables = value.get_ref().as_array().map_or(std::slice::from_ref(&value), |tables| tables);
    tables.iter().map(|table| section(table.clone(), lines)).collect()
}

/// The fault of a key that does not belong at the top of the file.
fn stray_key(key: Spanned<DeString<'_>>, value: Spanned<DeValue<'_>>) -> FaultAt {
    let name = &**key.get_ref();
    let alone =
        Spanned::new(key.span(), DeValue::Table(DeTable::from_iter([(key.clone(), value)])));
    let fits_an_entry = name != "key" && Entry::deserialize(alone.into_deserializer()).is_ok();
    let elsewhere = fits_an_entry.then_some("put it in an entry, under `[[tile]]`");
    let known = option_names().chain(["exclude", "level", "room", "tile"]);
    FaultAt(key.span(), unknown_key(name, known, elsewhere))
}

fn read(file_name: &str, text: &str) -> Result<RulesFile, FaultAt> {
    let table = DeTable::parse(text).map_err(|error| {
        let help = match error.message().contains("escape") {
            true => r"write a text with a backslash in single quotes, as in '\d+'",
            false => "the rules file is TOML, as in `cap = 100` and `char = \"^\"`",
        };
        FaultAt(error.span().unwrap_or(0..0), fault(error.message().trim(), help))
    })?;
    let (mut settings, mut sections, mut legend) = (Settings::default(), Vec::new(), Vec::new());
    let (mut excluded, mut rooms, lines) = (Vec::new(), Vec::new(), Lines::new(text));
    for (key, value) in table.into_inner() {
        let name = &**key.get_ref();
        match options().find(|setting| setting.toml_name == name) {
            Some(setting) => set(setting, &mut settings, value)?,
            None if name == "exclude" => excluded = globs(&value)?,
            None if name == "tile" => legend = entries(value, &lines, false)?,
            None if name == "room" => rooms = placed_entries(value, &lines)?,
            None if name == "level" => sections = all_sections(value, &lines)?,
            None => return Err(stray_key(key, value)),
        }
    }
    Ok(RulesFile { settings, sections, excluded, legend: Legend::new(file_name, legend, rooms) })
}

pub(crate) fn parse(name: &str, text: &str) -> Result<RulesFile, Error> {
    let locate = |fault: FaultAt| fault.locate_unfolded(&Source::from_bytes(name, text));
    read(name, text).map_err(locate)
}
