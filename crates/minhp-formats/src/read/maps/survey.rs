//! Counts what some maps hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::error::{counted, printable};
use crate::rules::effect::Thing;

/// What some maps hold. It displays as a commented rules file, ready to fill in.
#[derive(Debug, Clone, Default)]
pub struct Survey {
    pub(super) notes: Vec<String>,
    pub(super) glyphs: BTreeMap<String, usize>,
    pub(super) classes: BTreeMap<String, Count>,
    pub(super) names: BTreeMap<String, Count>,
    pub(super) properties: BTreeMap<String, BTreeMap<String, Count>>,
    /// The properties that refer to objects.
    pub(super) references: BTreeMap<String, Count>,
    pub(super) images: BTreeMap<String, Count>,
    pub(super) colliding: Count,
    /// The ids of the tiles that nothing else tells apart, by layer and tileset.
    pub(super) bare_tiles: BTreeMap<(String, String), (BTreeSet<u32>, Count)>,
    pub(super) is_moving_ai: bool,
    pub(super) layers: BTreeMap<String, Count>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) tiles: usize,
    pub(super) objects: usize,
}

impl Count {
    pub(super) const OBJECT: Self = Self { tiles: 0, objects: 1 };

    pub(super) fn total(self) -> usize {
        self.tiles + self.objects
    }

    pub(super) fn add(&mut self, other: Self) {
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
}
