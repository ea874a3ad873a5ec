//! Reads the user's work as the command would read the same files.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::Path;

use minhp_formats::{Case, Format, Loaded, Reader, Source, Survey, Want, ends_in, is_no_level};
use serde::{Deserialize, Serialize};

use crate::{Outcome, wording};

/// A browser's tab has far less memory than the command.
const MAX_CELLS: usize = 4_000_000;

/// As in `page/types.d.ts`, without the files.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Work {
    name: String,
    pub(crate) text: String,
    pub(crate) rules: String,
    case: usize,
    #[serde(default)]
    is_whole: bool,
    #[serde(default)]
    reading: BTreeMap<String, String>,
}

/// What became of the files. It is told even if the level has an error.
#[derive(Serialize, Default)]
pub(crate) struct Listing {
    /// The files that are levels.
    pub(crate) levels: Vec<String>,
    /// The paths by which those refer to others.
    references: BTreeSet<String>,
    /// A name for each level that can be chosen.
    pub(crate) cases: Vec<String>,
    chosen: Option<Chosen>,
    notes: Vec<String>,
}

/// Where a case comes from.
#[derive(Serialize)]
struct Chosen {
    /// Its file, if there are other files with levels of their own.
    file: Option<String>,
    references: BTreeSet<String>,
    /// Its number in that file from 0, and how many that holds.
    case: usize,
    count: usize,
}

impl Listing {
    pub(crate) fn note(&mut self, messages: &[String]) {
        self.notes.extend(messages.iter().map(|message| wording::of_message(message)));
    }
}

pub(crate) struct Reading {
    reader: Reader,
    levels: Vec<Source>,
    case: usize,
}

impl Reading {
    pub(crate) fn new(work: &Work, mut files: BTreeMap<String, Vec<u8>>) -> Outcome<Self> {
        let mut reader = reader(work)?;
        let names = match files.contains_key(&work.name) && work.is_whole {
            true => level_names(&files, &reader),
            false => Vec::new(),
        };
        files.entry(work.name.clone()).or_insert_with(|| work.text.clone().into());
        let source =
            |(name, bytes): (String, Vec<u8>)| (name.clone(), Source::from_bytes(&name, bytes));
        let sources = BTreeMap::from_iter(files.into_iter().map(source));
        let names = if names.is_empty() { vec![work.name.clone()] } else { names };
        let levels = names.iter().map(|name| sources[name].clone()).collect();
        sources.into_values().for_each(|source| reader.provide(source));
        Ok(Self { reader, levels, case: work.case })
    }

    /// A first rules file.
    pub(crate) fn draft(&self) -> Outcome<String> {
        let mut survey = Survey::default();
        for source in &self.levels {
            self.reader.survey(source, &mut survey)?;
        }
        Ok(survey.to_string().replacen(" Give this file with --rules.", "", 1))
    }

    /// Reads the files one by one, or all together if they are joined.
    fn groups(&self) -> Vec<Group<'_>> {
        let together = if self.reader.settings.join.is_some() { self.levels.len() } else { 1 };
        let mut groups = Vec::new();
        for sources in self.levels.chunks(together) {
            let loaded = self.reader.cases(sources, Want::Level);
            let paths = self.reader.take_references();
            let references = paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
            groups.push(Group { sources, loaded, references });
        }
        // What a level refers to is no level by itself.
        let all = Vec::from_iter(groups.iter().flat_map(|group| group.references.clone()));
        let is_own = |group: &Group<'_>| {
            !all.iter().any(|path| Path::new(path).ends_with(group.sources[0].name()))
        };
        if groups.iter().any(is_own) {
            groups.retain(is_own);
        }
        groups
    }

    /// The case that is chosen.
    pub(crate) fn case(&self, listing: &mut Listing) -> Outcome<Case> {
        let groups = self.groups();
        let (has_several_files, mut cases) = (groups.len() > 1, Vec::new());
        for Group { sources, loaded, references } in groups {
            listing.levels.extend(sources.iter().map(|source| source.name().to_owned()));
            listing.references.extend(references.clone());
            let file = has_several_files.then(|| sources[0].name());
            let loaded = match loaded {
                Ok(loaded) => loaded,
                Err(error) => {
                    listing.cases.push(sources[0].name().to_owned());
                    cases.push(Err(error));
                    continue;
                }
            };
            let (notes, count) = ([loaded.warnings, loaded.notes].concat(), loaded.cases.len());
            for (nth, case) in loaded.cases.into_iter().enumerate() {
                listing.cases.push(case_name(file, case.name.as_deref(), nth + 1, count));
                let (file, references) = (file.map(str::to_owned), references.clone());
                let chosen = Chosen { file, references, case: nth, count };
                cases.push(Ok((case, chosen, notes.clone())));
            }
        }
        // Other rules may leave fewer cases.
        let (case, chosen, notes) =
            cases.swap_remove(if self.case < cases.len() { self.case } else { 0 })?;
        listing.chosen = Some(chosen);
        listing.note(&[notes, case.warnings.clone()].concat());
        if case.notation().is_some() {
            listing.note(&self.reader.legend.unused());
        }
        Ok(case)
    }
}

/// Files that were read together.
struct Group<'a> {
    sources: &'a [Source],
    loaded: Result<Loaded<Case>, minhp_formats::Error>,
    references: BTreeSet<String>,
}

fn case_name(file: Option<&str>, own: Option<&str>, number: usize, count: usize) -> String {
    let own = own.map(str::to_owned).or((count > 1).then(|| format!("Case {number}")));
    Vec::from_iter(file.into_iter().chain(own.as_deref())).join(": ")
}

fn reader(work: &Work) -> Outcome<Reader> {
    let mut reader = Reader::default();
    (reader.max_cells, reader.keeps_origins) = (MAX_CELLS, true);
    (reader.threads, reader.wording) = (Some(NonZeroUsize::MIN), wording::of_remedy);
    for (name, value) in work.reading.iter().filter(|(_, value)| !value.is_empty()) {
        match &**name {
            "format" => reader.format = value.parse::<Format>()?,
            "header" => reader.header = Some(value == "yes"),
            "row-labels" => reader.row_labels = Some(value == "yes"),
            "scale" => reader.scale = Some(value.parse().map_err(|why| format!("“Scale”: {why}"))?),
            "sheet" => reader.sheet = Some(value.clone()),
            _ => {}
        }
    }
    reader.add_rules(&Source::from_bytes("rules.toml", work.rules.clone()))?;
    Ok(reader)
}

/// Those of some files that are levels, in the order that the command joins them.
fn level_names(files: &BTreeMap<String, Vec<u8>>, reader: &Reader) -> Vec<String> {
    let named = reader.named_files();
    let is_a_level = |(name, bytes): &(&String, &Vec<u8>)| {
        !is_no_level(Path::new(name), || Some(&bytes[..]))
            && !named.iter().any(|path| path.ends_with(name))
            && !reader.excludes(name)
    };
    let mut names = Vec::from_iter(files.iter().filter(is_a_level).map(|(name, _)| name.clone()));
    // A world or a project reads its own maps, and text beside an editor's maps is no level.
    for kinds in [&["world", "ldtk"][..], &["tmx", "tmj", "json"]] {
        if names.iter().any(|name| ends_in(Path::new(name), &kinds[..2])) {
            names.retain(|name| ends_in(Path::new(name), kinds));
        }
    }
    names.sort_by(|one, other| natord::compare(one, other));
    names
}
