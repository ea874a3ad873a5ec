//! What the characters, tiles and objects of a map do.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::effect::{Effect, Thing};
use super::entry::{AnyOf, Entry};
use crate::error::{Fault, printable};
use crate::rules::patterns::Name;
use crate::rules::scale::Scale;
use crate::rules::written::find_in;
use crate::source::text::fold;

/// The entries of a rules file. It remembers which of them have matched.
#[derive(Debug, Clone, Default)]
pub struct Legend {
    file: String,
    /// Each with its line.
    entries: Arc<[(Entry, usize, AtomicBool)]>,
    /// Each `[[room]]`: where it is, what it does, and its line.
    rooms: Arc<[(Vec<String>, Entry, usize)]>,
    /// Each entry in words.
    origins: Arc<[Arc<str>]>,
    may_refer: bool,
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

/// Whether a value is neither false nor missing, as editors, pandas, R and databases write those.
fn is_set(value: &str) -> bool {
    const UNSET: [&str; 14] = [
        "", "false", "no", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "nat", "none", "null",
        "nil", "\\n",
    ];
    let value = fold(value.as_bytes());
    let is_zero = same_value(&value.replacen(",0", ".0", 1), "0");
    !is_zero && !UNSET.iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

fn holds<T>(matcher: &Option<AnyOf<T>>, test: impl FnMut(&T) -> bool) -> bool {
    matcher.as_ref().is_none_or(|values| values.0.iter().any(test))
}

/// The values of the properties that an entry names.
fn values<'a>(entry: &'a Entry, thing: &'a Thing) -> impl Iterator<Item = &'a String> {
    let named =
        thing.properties.iter().filter(|own| holds(&entry.property, |name| name.fits(own.0)));
    named.flat_map(|(_, property)| &property.texts)
}

/// A thing once for each value that fits an entry's `matches`, with those groups as properties.
fn with_groups(entry: &Entry, thing: &Thing) -> Vec<Thing> {
    let Some(AnyOf(patterns)) = &entry.matches else { return Vec::new() };
    let changed = |value: &String| {
        let (groups, mut changed) =
            (patterns.iter().find_map(|pattern| pattern.groups(value))?, thing.clone());
        changed.properties.extend(groups.into_iter().map(|(name, text)| (name, text.into())));
        Some(changed)
    };
    values(entry, thing).filter_map(changed).collect()
}

fn matches(entry: &Entry, thing: &Thing) -> bool {
    let fits = |value: &String| match (&entry.equals, &entry.matches) {
        (Some(_), _) => holds(&entry.equals, |wanted| same_value(value, wanted)),
        (_, Some(_)) => holds(&entry.matches, |pattern| pattern.0.is_match(value)),
        _ => is_set(value),
    };
    let tile = thing.tile.as_ref();
    holds(&entry.char, |glyph| same_glyph(&glyph.0, &thing.glyph))
        && (entry.property.is_none() || values(entry, thing).any(fits))
        && holds(&entry.class, |class| class.fits(&thing.class))
        && holds(&entry.name, |name| name.fits(&thing.name))
        && holds(&entry.layer, |layer| thing.layers.iter().any(|own| layer.fits(own)))
        && holds(&entry.id, |ids| tile.is_some_and(|tile| ids.0.contains(&tile.1)))
        && !(thing.needs_tileset
            && entry.id.is_some()
            && entry.tileset.is_none()
            && entry.layer.is_none())
        && entry.collides.is_none_or(|collides| tile.is_some() && collides == thing.collides)
        && holds(&entry.tileset, |name| tile.is_some_and(|tile| tile.0 == *name))
        && holds(&entry.image, |glob| !thing.image.is_empty() && glob.fits(&thing.image))
}

impl Legend {
    pub(crate) fn new(
        file: &str,
        entries: Vec<(Entry, usize)>,
        rooms: Vec<(Vec<String>, Entry, usize)>,
    ) -> Self {
        let may_refer =
            entries.iter().any(|entry| entry.0.roles().iter().any(|role| role.2.is_some()));
        let origin = |(entry, line): &(Entry, usize)| {
            format!("{file}:{line}, with {:.80}", entry.matchers().join(", ")).into()
        };
        let origins = entries.iter().map(origin).collect();
        let entries =
            entries.into_iter().map(|(entry, line)| (entry, line, AtomicBool::new(false)));
        Self {
            file: file.to_owned(),
            entries: entries.collect(),
            rooms: rooms.into(),
            origins,
            may_refer,
        }
    }

    /// A warning about the entries that have matched nothing in any level read so far, if any.
    pub fn unused(&self) -> Vec<String> {
        const LISTED: usize = 8;
        let unused = self.entries.iter().filter(|(.., is_used)| !is_used.load(Ordering::Relaxed));
        let unused: Vec<_> = unused.collect();
        let Some((entry, line, _)) = unused.first() else { return Vec::new() };
        let (file, matchers) = (&self.file, entry.matchers().join(", "));
        let lines = unused[1..].iter().take(LISTED).map(|found| found.1.to_string());
        let lines =
            Vec::from_iter(lines.chain(unused.get(LISTED + 1).map(|_| "…".to_owned()))).join(", ");
        let more = match unused.len() - 1 {
            0 => String::new(),
            1 => format!("; so does the one on line {lines}"),
            count => format!("; so do {count} more, on lines {lines}"),
        };
        vec![printable(&format!(
            "{file}:{line}: the entry with {matchers} matches nothing, or nothing that an earlier entry leaves{more}"
        ))]
    }

    /// Whether an entry takes a name from a property, which may refer to objects.
    pub(crate) fn may_refer(&self) -> bool {
        self.may_refer
    }

    /// Whether entries match a property whatever its value, and none compares it with a value.
    pub(crate) fn is_a_switch(&self, property: &str) -> bool {
        let is_named =
            |name: &Name| name.fits(property) || name.text.eq_ignore_ascii_case(property);
        let mut is_matched = false;
        for (entry, ..) in self.entries.iter() {
            if entry.property.is_some() && holds(&entry.property, is_named) {
                if entry.equals.is_some() || entry.matches.is_some() {
                    return false;
                }
                is_matched = true;
            }
        }
        is_matched
    }

    /// The properties that entries take a number from, or compare with one.
    pub(crate) fn number_properties(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (entry, ..) in self.entries.iter() {
            let mut wanted = entry.equals.iter().flat_map(|any| &any.0);
            if wanted.any(|value| value.parse::<f64>().is_ok()) {
                names.extend(entry.property.iter().flat_map(|any| &any.0).map(|name| &name.text));
            }
            names.extend(entry.numbers());
        }
        names.into_iter().map(String::as_str).collect()
    }

    /// Every property that an entry names.
    pub(crate) fn properties(&self) -> Vec<&String> {
        let mut names = Vec::new();
        for (entry, ..) in self.entries.iter() {
            names.extend(entry.property.iter().flat_map(|any| &any.0).map(|name| &name.text));
            names.extend(entry.numbers());
            names.extend(entry.roles().into_iter().filter_map(|role| role.2));
            names.extend(entry.to.iter().flat_map(|to| to.get_ref().names()));
        }
        names
    }

    /// The names of the keys that entries give, in whatever level.
    pub(crate) fn key_names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|(entry, ..)| Some(&*entry.key.as_ref()?.0))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn has_rooms(&self) -> bool {
        !self.rooms.is_empty()
    }

    /// Has the files that give rooms count from a folder.
    pub(crate) fn find_files_in(&mut self, folder: &Path) {
        let places = Arc::make_mut(&mut self.rooms).iter_mut().flat_map(|room| &mut room.0);
        places.for_each(|text| find_in(folder, text));
    }

    /// Each `[[room]]` with its rooms, what it does, and where it is written.
    pub(crate) fn rooms(
        &self,
        scale: Option<Scale>,
    ) -> impl Iterator<Item = (&[String], Result<Effect, Fault>, String)> {
        self.rooms.iter().map(move |(at, entry, line)| {
            let place = |line| format!("for the room at {}:{line}", self.file);
            let origin = Some(format!("{}:{line}, a [[room]]", self.file).into());
            let effect = Effect::of((entry, *line), &Thing::default(), scale, place);
            (&at[..], effect.map(|effect| Effect { origin, ..effect }), place(*line))
        })
    }

    /// The places of all `[[room]]` entries, as they are written.
    pub(crate) fn places(&self) -> impl Iterator<Item = &String> {
        self.rooms.iter().flat_map(|room| &room.0)
    }

    pub(crate) fn has_chars(&self) -> bool {
        self.entries.iter().any(|(entry, ..)| entry.char.is_some())
    }

    /// Whether an entry names tiles by their ids, in whatever tileset.
    pub(crate) fn has_bare_ids(&self) -> bool {
        self.entries.iter().any(|(entry, ..)| entry.id.is_some() && entry.tileset.is_none())
    }

    /// The line of an entry that names a tile by this id alone.
    pub(crate) fn line_with_only_id(&self, id: u32) -> Option<usize> {
        let has_only_id = |entry: &Entry| {
            entry.id.is_some()
                && holds(&entry.id, |ids| ids.0.contains(&id))
                && entry.matchers().len() == 1
        };
        self.entries.iter().find(|(entry, ..)| has_only_id(entry)).map(|found| found.1)
    }

    /// What the first entry that matches does.
    pub(crate) fn effect(
        &self,
        thing: &Thing,
        scale: Option<Scale>,
    ) -> Result<Option<Rc<Effect>>, Fault> {
        let Some(nth) = self.entries.iter().position(|(entry, ..)| matches(entry, thing)) else {
            return Ok(None);
        };
        let (entry, line, is_used) = &self.entries[nth];
        is_used.store(true, Ordering::Relaxed);
        let place = |line| format!("for the entry at {}:{line}", self.file);
        let of = |thing| Effect::of((entry, *line), thing, scale, place);
        let readings = with_groups(entry, thing);
        let mut effect = of(readings.first().unwrap_or(thing))?;
        for reading in readings.iter().skip(1) {
            effect.add(of(reading)?).map_err(|fault| fault.within(place(*line)))?;
        }
        Ok(Some(Effect { origin: Some(self.origins[nth].clone()), ..effect }.into()))
    }
}
