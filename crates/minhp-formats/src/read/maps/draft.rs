//! A first rules file, from what some maps hold. The most frequent comes first.

use std::cmp::Reverse;
use std::fmt::{self, Write};

use super::kinds::{self, Kind, id_list, literal, total};
use super::marks::built_in;
use super::survey::Survey;
use crate::error::counted;
use crate::rules::patterns::Name;

/// The rarest entries are left out to stay within this. No character is, since each needs its entry.
const MAX_LINES: usize = 600;
const MAX_NOTES: usize = 12;
/// So many properties have a heading of their own.
const MAX_HEADINGS: usize = 12;

const PREAMBLE: &str = "\
# Rules for minhp. Give this file with --rules.

# moves = \"4\"    # \"right-down\", \"4\" or \"8\"
# floor = 1      # the walker dies below this
# cap = 100      # healing above this is lost
# step-cost = 0  # what each move takes
# health = 100   # what `minhp check` lets the player start with

# Each character, tile or object takes the first entry that matches it.
# In property, class, name and layer, * and ? are wildcards. The named groups of `matches` count as
# properties. An entry can do any of these:
#   value = -3     hurt or heal
#   once = true    ...on the first entry only
#   wall = true    open = true    start = true    goal = true
#   key = \"red\"    door = \"red\"    count = 1 or \"all\"    spends = true
#   group = true   touching tiles are one object    beside = true   the key is had next to it
#   damage = \"max(0, bite - 5 * armour)\"   a formula in properties and keys held
#   refill = true  exits = \"D R\"
#   portal = \"up\"  landing = \"up\"  link-cost = 0  forced = true
#   to = \"{map}:{y},{x}\"   a portal to the room that some properties name; see join = \"portals\"
#   value-from, damage-from, key-from, door-from, portal-from or landing-from = \"PROPERTY\"
";

const UNCOMMENT: &str = "
# Uncomment the entries that matter, and add what each does.
# A tile without an entry is a room of value 0.
";

struct Section {
    heading: String,
    /// The most frequent first.
    kinds: Vec<Kind>,
    shown: usize,
}

impl Section {
    fn new(heading: &str, mut kinds: Vec<Kind>) -> Self {
        kinds.sort_by_key(|kind| Reverse(kind.count.total()));
        Self { heading: heading.to_owned(), shown: kinds.len().min(MAX_LINES), kinds }
    }

    fn lines(&self) -> usize {
        let entries: usize = self.kinds[..self.shown].iter().map(|kind| 2 + kind.lines.len()).sum();
        2 + entries + if self.shown < self.kinds.len() { 2 } else { 0 }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n# --- {} ---", self.heading)?;
        let (shown, rest) = self.kinds.split_at(self.shown);
        for Kind { lines, count } in shown {
            writeln!(f, "\n# [[tile]]  # {count}\n# {}", lines.join("\n# "))?;
        }
        if !rest.is_empty() {
            let (kinds, all) =
                (counted(rest.len(), "rarer kind"), total(rest.iter().map(|it| &it.count)));
            writeln!(f, "\n# --- and {kinds} ({all}); fewer maps at a time show them ---")?;
        }
        Ok(())
    }
}

impl Survey {
    fn write_glyphs(&self, f: &mut dyn Write) -> fmt::Result {
        let mut glyphs = Vec::from_iter(&self.glyphs);
        glyphs.sort_by_key(|&(_, &count)| Reverse(count));
        let meaning = |glyph: &str| built_in(glyph, self.is_moving_ai).map(|known| known.1);
        let mut heading = "\n# Known without an entry. If one means something else here, as an E may be an\n# enemy, give it an entry:\n";
        for &(glyph, &count) in &glyphs {
            if let Some(meaning) = meaning(glyph) {
                f.write_str(std::mem::take(&mut heading))?;
                writeln!(f, "#   {} is {meaning} ({})", literal(glyph), counted(count, "room"))?;
            }
        }
        for (glyph, &count) in glyphs.into_iter().filter(|(glyph, _)| meaning(glyph).is_none()) {
            let (rooms, glyph) = (counted(count, "room"), literal(glyph));
            writeln!(f, "\n[[tile]]  # {rooms}\nchar = {glyph}\nvalue = 0")?;
        }
        Ok(())
    }

    fn property_sections(&self) -> Vec<Section> {
        let mut families = kinds::families(&self.properties);
        families.sort_by_key(|(_, values)| Reverse(total(values.values()).total()));
        let (mut sections, mut others) = (Vec::new(), Vec::new());
        for (name, values) in families {
            let kinds = kinds::of_values(&name, &values);
            if kinds.len() > 1 && sections.len() < MAX_HEADINGS {
                sections.push(Section::new(&format!("The property {name:.60}"), kinds));
            } else {
                others.extend(kinds);
            }
        }
        let heading = if sections.is_empty() { "Properties" } else { "Other properties" };
        sections.push(Section::new(heading, others));
        sections
    }

    fn references(&self) -> Vec<Kind> {
        let kind = |(name, &count): (&String, _)| {
            let (matcher, name) = (literal(&Name::escape(name)), literal(name));
            let lines = [
                format!("property = {matcher}"),
                format!("key-from = {name}  # or portal-from = {name}"),
            ];
            Kind::new(&lines, count)
        };
        self.references.iter().map(kind).collect()
    }

    fn bare_tiles(&self) -> Vec<Kind> {
        let mut kinds = Vec::new();
        for ((layer, tileset), (ids, count)) in &self.bare_tiles {
            let mut lines = Vec::new();
            for (key, name) in [("layer", &Name::escape(layer)), ("tileset", tileset)] {
                lines.extend((!name.is_empty()).then(|| format!("{key} = {}", literal(name))));
            }
            lines.push(format!("id = {}", id_list(ids)));
            kinds.push(Kind { lines, count: *count });
        }
        kinds
    }

    /// The matchers of each kind of thing in an editor's maps, under their headings.
    fn sections(&self) -> Vec<Section> {
        let mut sections = vec![
            Section::new("Classes", kinds::of_names("class", &self.classes)),
            Section::new("Objects by name", kinds::of_names("name", &self.names)),
            Section::new("Tiles by their image", kinds::of_names("image", &self.images)),
        ];
        sections.extend(self.property_sections());
        let colliding = Kind::new(&["collides = true".to_owned()], self.colliding);
        let colliding = Vec::from_iter((self.colliding.total() > 0).then_some(colliding));
        sections.extend([
            Section::new("References to objects", self.references()),
            Section::new("Tiles with a collision shape", colliding),
            Section::new("Tiles with no class or property", self.bare_tiles()),
            Section::new("Layers", kinds::of_names("layer", &self.layers)),
        ]);
        sections.retain(|section| !section.kinds.is_empty());
        sections
    }
}

/// Takes the rarest entry off the longest section, until all fit or each has only one.
fn trim(sections: &mut [Section], lines: usize) {
    while sections.iter().map(Section::lines).sum::<usize>() > lines {
        match sections.iter_mut().max_by_key(|section| section.shown) {
            Some(longest) if longest.shown > 1 => longest.shown -= 1,
            _ => return,
        }
    }
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut head, mut sections) = (PREAMBLE.to_owned(), self.sections());
        self.notes.iter().take(MAX_NOTES).try_for_each(|note| writeln!(head, "\n# {note}"))?;
        if self.notes.len() > MAX_NOTES {
            writeln!(head, "\n# And so on, for {} more maps.", self.notes.len() - MAX_NOTES)?;
        }
        self.write_glyphs(&mut head)?;
        head += if sections.is_empty() { "" } else { UNCOMMENT };
        trim(&mut sections, MAX_LINES.saturating_sub(head.lines().count()));
        f.write_str(&head)?;
        sections.iter().try_for_each(|section| section.fmt(f))
    }
}
