//! A first rules file, from what some maps hold.

use std::collections::BTreeMap;
use std::fmt;

use super::legend::Thing;
use super::marks::built_in;
use crate::error::{counted, printable};

/// More values of one property than this are amounts, not kinds.
const MAX_VALUES: usize = 100;

/// What some maps hold. It displays as a commented rules file, ready to fill in.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    notes: Vec<String>,
    glyphs: BTreeMap<String, usize>,
    classes: BTreeMap<String, Count>,
    names: BTreeMap<String, Count>,
    properties: BTreeMap<String, BTreeMap<String, Count>>,
    bare_tiles: BTreeMap<(String, u32), Count>,
    layers: BTreeMap<String, Count>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) tiles: usize,
    pub(super) objects: usize,
}

impl Count {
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
        let layers = thing.layers.iter().map(|layer| (layer, 0));
        for (name, kind) in
            layers.chain([(&thing.class, 1), (&thing.name, 2)]).filter(|(name, _)| !name.is_empty())
        {
            [&mut self.layers, &mut self.classes, &mut self.names][kind]
                .entry(name.clone())
                .or_default()
                .add(count);
        }
        for (name, value) in &thing.properties {
            self.properties
                .entry(name.clone())
                .or_default()
                .entry(value.clone())
                .or_default()
                .add(count);
        }
        if let Some(tile) =
            thing.tile.clone().filter(|_| thing.class.is_empty() && thing.properties.is_empty())
        {
            self.bare_tiles.entry(tile).or_default().add(count);
        }
    }

    fn write_glyphs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = self
            .glyphs
            .iter()
            .filter_map(|(glyph, count)| Some((glyph, count, built_in(glyph)?.1)));
        for (nth, (glyph, &count, meaning)) in known.enumerate() {
            f.write_str(if nth == 0 { "\n# Known without an entry. If one means something else here, as an E may be an\n# enemy, give it an entry:\n" } else { "" })?;
            writeln!(f, "#   {} is {meaning} ({})", literal(glyph), counted(count, "room"))?;
        }
        for (glyph, &count) in self.glyphs.iter().filter(|(glyph, _)| built_in(glyph).is_none()) {
            writeln!(
                f,
                "\n[[tile]]  # {}\nchar = {}\nvalue = 0",
                counted(count, "room"),
                literal(glyph)
            )?;
        }
        Ok(())
    }

    /// The matchers of each kind of thing in Tiled maps, under their headings.
    fn sections(&self) -> Vec<(String, Vec<(String, Count)>)> {
        let by = |key: &str, counts: &BTreeMap<String, Count>| {
            counts
                .iter()
                .map(|(name, &count)| (format!("{key} = {}", literal(name)), count))
                .collect()
        };
        let mut sections = vec![
            ("Classes".into(), by("class", &self.classes)),
            ("Objects by name".into(), by("name", &self.names)),
        ];
        for (name, values) in &self.properties {
            let (property, mut all) = (format!("property = {}", literal(name)), Count::default());
            values.values().for_each(|&count| all.add(count));
            let matchers = if values.keys().all(|value| value.parse::<f64>().is_ok()) {
                vec![(
                    format!(
                        "{property}\n# value-from = {0}  # or damage-from = {0}",
                        literal(name)
                    ),
                    all,
                )]
            } else if values.len() > MAX_VALUES {
                vec![(property, all)]
            } else {
                values
                    .iter()
                    .map(|(value, &count)| {
                        (format!("{property}\n# equals = {}", literal(value)), count)
                    })
                    .collect()
            };
            sections.push((format!("The property {}", literal(name)), matchers));
        }
        let tile = |((tileset, id), &count): (&(String, u32), _)| {
            (format!("tileset = {}\n# id = {id}", literal(tileset)), count)
        };
        sections.push((
            "Tiles with no class or property".into(),
            self.bare_tiles.iter().map(tile).collect(),
        ));
        sections.push(("Layers".into(), by("layer", &self.layers)));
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

# Each character, tile or object takes the first entry that matches it.
# An entry can do any of these:
#   value = -3     hurt or heal
#   once = true    ...on the first entry only
#   wall = true    start = true    goal = true
#   key = \"red\"    door = \"red\"    count = 1    spends = true
#   refill = true  exits = \"D R\"
#   portal = \"up\"  landing = \"up\"  link-cost = 0  forced = true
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
