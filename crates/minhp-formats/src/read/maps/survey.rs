//! A first rules file, from what some maps hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::marks::built_in;
use crate::error::{counted, printable};
use crate::rules::effect::Thing;

/// More values of one property than this are amounts or names, not kinds.
const MAX_VALUES: usize = 30;

/// What some maps hold. It displays as a commented rules file, ready to fill in.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    notes: Vec<String>,
    glyphs: BTreeMap<String, usize>,
    classes: BTreeMap<String, Count>,
    names: BTreeMap<String, Count>,
    properties: BTreeMap<String, BTreeMap<String, Count>>,
    /// The properties that refer to objects.
    references: BTreeMap<String, Count>,
    images: BTreeMap<String, Count>,
    colliding: Count,
    /// The ids of the tiles that nothing else tells apart, by layer and tileset.
    bare_tiles: BTreeMap<(String, String), (BTreeSet<u32>, Count)>,
    pub(super) is_moving_ai: bool,
    layers: BTreeMap<String, Count>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) tiles: usize,
    pub(super) objects: usize,
}

impl Count {
    pub(super) const OBJECT: Self = Self { tiles: 0, objects: 1 };

    fn add(&mut self, other: Self) {
        (self.tiles, self.objects) = (self.tiles + other.tiles, self.objects + other.objects);
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts =
            [(self.tiles, "tile"), (self.objects, "object")].into_iter().filter(|part| part.0 > 0);
        f.write_str(&parts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(", "))
    }
}

/// A TOML string that is safe in a comment and on a terminal.
fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if printable(c.encode_utf8(&mut [0; 4])).starts_with('\\') => {
            format!("\\u{:04X}", c as u32)
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Sorted ids as a TOML list, with ranges.
fn id_list(ids: &BTreeSet<u32>) -> String {
    let ids = Vec::from_iter(ids.iter().copied());
    let runs = ids.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("\"{first}-{last}\""),
        _ => run[0].to_string(),
    });
    format!("[{}]", runs.collect::<Vec<_>>().join(", "))
}

/// One matcher for names that differ only in a number at their end, such as `bat1` and `bat2`.
fn alike(key: &str, counts: &BTreeMap<String, Count>) -> Vec<(String, Count)> {
    let mut groups: BTreeMap<&str, (Vec<String>, Count)> = BTreeMap::new();
    for (name, &count) in counts {
        let bare = match name.rsplit_once('.') {
            Some((stem, _)) if key == "image" => stem,
            _ => name,
        };
        // A number that is part of an image's name tells kinds apart. One that is set off counts frames.
        let stem = bare.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = !stem.is_empty() && (key != "image" || stem.ends_with(['_', '-', ' ']));
        let group = groups.entry(if is_numbered { stem } else { bare }).or_default();
        group.0.push(literal(name));
        group.1.add(count);
    }
    let matcher = |(names, count): (Vec<String>, Count)| match &names[..] {
        [name] => (format!("{key} = {name}"), count),
        _ => (format!("{key} = [{}]", names.join(", ")), count),
    };
    groups.into_values().map(matcher).collect()
}

/// The matchers of a property: one for each of its values, if those are kinds.
fn by_value(name: &str, values: &BTreeMap<String, Count>) -> Vec<(String, Count)> {
    let (name, mut all) = (literal(name), Count::default());
    values.values().for_each(|&count| all.add(count));
    if values.keys().all(|value| value.parse::<f64>().is_ok()) {
        let matcher =
            format!("property = {name}\n# value-from = {name}  # or damage-from = {name}");
        return vec![(matcher, all)];
    } else if values.len() > MAX_VALUES {
        return vec![(format!("property = {name}"), all)];
    }
    let matcher = |value| format!("property = {name}\n# equals = {}", literal(value));
    values.iter().map(|(value, &count)| (matcher(value), count)).collect()
}

impl Survey {
    pub(super) fn add_note(&mut self, note: &str) {
        self.notes.push(printable(note));
    }

    pub(super) fn add_glyph(&mut self, glyph: &str) {
        match self.glyphs.get_mut(glyph) {
            Some(count) => *count += 1,
            None => drop(self.glyphs.insert(glyph.to_owned(), 1)),
        }
    }

    pub(super) fn add(&mut self, thing: &Thing, count: Count) {
        let tally = |counts: &mut BTreeMap<String, Count>, name: &String| {
            if !name.is_empty() {
                counts.entry(name.clone()).or_default().add(count);
            }
        };
        for layer in thing.layers.iter() {
            tally(&mut self.layers, layer);
        }
        tally(&mut self.classes, &thing.class);
        tally(&mut self.images, &thing.image);
        if thing.name != thing.class {
            tally(&mut self.names, &thing.name);
        }
        for (name, property) in &thing.properties {
            if property.refers {
                self.references.entry(name.clone()).or_default().add(count);
                continue;
            }
            for value in property.texts.iter().filter(|value| !value.is_empty()) {
                tally(self.properties.entry(name.clone()).or_default(), value);
            }
        }
        let is_bare =
            thing.class.is_empty() && thing.properties.is_empty() && thing.image.is_empty();
        if thing.collides {
            self.colliding.add(count);
        } else if is_bare && let Some((tileset, id)) = thing.tile.clone() {
            let layer = thing.layers.last().cloned().unwrap_or_default();
            let tiles = self.bare_tiles.entry((layer, tileset)).or_default();
            tiles.0.insert(id);
            tiles.1.add(count);
        }
    }

    fn write_glyphs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = self.glyphs.iter().filter_map(|(glyph, count)| {
            Some((glyph, count, built_in(glyph, self.is_moving_ai)?.1))
        });
        for (nth, (glyph, &count, meaning)) in known.enumerate() {
            f.write_str(if nth == 0 { "\n# Known without an entry. If one means something else here, as an E may be an\n# enemy, give it an entry:\n" } else { "" })?;
            writeln!(f, "#   {} is {meaning} ({})", literal(glyph), counted(count, "room"))?;
        }
        for (glyph, &count) in
            self.glyphs.iter().filter(|(glyph, _)| built_in(glyph, self.is_moving_ai).is_none())
        {
            writeln!(
                f,
                "\n[[tile]]  # {}\nchar = {}\nvalue = 0",
                counted(count, "room"),
                literal(glyph)
            )?;
        }
        Ok(())
    }

    /// The matchers of each kind of thing in an editor's maps, under their headings.
    fn sections(&self) -> Vec<(String, Vec<(String, Count)>)> {
        let mut sections = vec![
            ("Classes".into(), alike("class", &self.classes)),
            ("Objects by name".into(), alike("name", &self.names)),
            ("Tiles by their image".into(), alike("image", &self.images)),
        ];
        for (name, values) in &self.properties {
            sections.push((format!("The property {}", literal(name)), by_value(name, values)));
        }
        let refers = |(name, &count): (&String, _)| {
            (
                format!("property = {0}\n# key-from = {0}  # or portal-from = {0}", literal(name)),
                count,
            )
        };
        sections
            .push(("References to objects".into(), self.references.iter().map(refers).collect()));
        let colliding = Some(self.colliding).filter(|count| count.tiles + count.objects > 0);
        let colliding = colliding.map(|count| ("collides = true".to_owned(), count));
        sections.push(("Tiles with a collision shape".into(), colliding.into_iter().collect()));
        let tile = |((layer, tileset), (ids, count)): (&(String, String), &(_, Count))| {
            let named = [("layer", layer), ("tileset", tileset)]
                .into_iter()
                .filter(|named| !named.1.is_empty());
            let named: String =
                named.map(|(key, name)| format!("{key} = {}\n# ", literal(name))).collect();
            (format!("{named}id = {}", id_list(ids)), *count)
        };
        sections.push((
            "Tiles with no class or property".into(),
            self.bare_tiles.iter().map(tile).collect(),
        ));
        sections.push(("Layers".into(), alike("layer", &self.layers)));
        sections.retain(|section| !section.1.is_empty());
        sections
    }
}

const PREAMBLE: &str = "\
# Rules for minhp. Give this file with --rules.

# moves = \"4\"    # \"right-down\", \"4\" or \"8\"
# floor = 1      # the walker dies below this
# cap = 100      # healing above this is lost
# step-cost = 0  # what each move takes
# health = 100   # what `minhp check` lets the player start with

# Each character, tile or object takes the first entry that matches it.
# An entry can do any of these:
#   value = -3     hurt or heal
#   once = true    ...on the first entry only
#   wall = true    open = true    start = true    goal = true
#   key = \"red\"    door = \"red\"    count = 1    spends = true
#   damage = \"max(0, bite - 5 * armour)\"   a formula in properties and keys held
#   refill = true  exits = \"D R\"
#   portal = \"up\"  landing = \"up\"  link-cost = 0  forced = true
#   value-from, damage-from, key-from, door-from, portal-from or landing-from = \"PROPERTY\"
";

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(PREAMBLE)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "\n# {note}"))?;
        self.write_glyphs(f)?;
        for (nth, (heading, matchers)) in self.sections().iter().enumerate() {
            if nth == 0 {
                writeln!(f, "\n# Uncomment the entries that matter, and add what each does.")?;
                writeln!(f, "# A tile without an entry is a room of value 0.")?;
            }
            writeln!(f, "\n# --- {heading} ---")?;
            matchers.iter().try_for_each(|(matcher, count)| {
                writeln!(f, "\n# [[tile]]  # {count}\n# {matcher}")
            })?;
        }
        Ok(())
    }
}
