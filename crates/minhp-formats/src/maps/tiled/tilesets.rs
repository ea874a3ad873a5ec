//! From a global tile id to what the tile is.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::document::{Origin, RESAVE};
use super::node::{add_properties, class, list, number, text, whole};
use crate::error::{Error, Fault, fault};
use crate::maps::legend::Thing;

/// What is left of an id without its four flags for flips and turns.
pub(super) const GID_MASK: u32 = u32::MAX >> 4;

pub(super) struct Tileset {
    first_gid: u32,
    name: String,
    /// Which point of a tile object its position names.
    pub(super) alignment: String,
    pub(super) tile_size: (f64, f64),
    /// The tiles that have a class or properties.
    tiles: HashMap<u32, Thing>,
}

/// By rising first id.
pub(super) struct Tilesets(Vec<Tileset>);

fn read(node: &Value, first_gid: u32) -> Result<Tileset, Fault> {
    let mut tiles: HashMap<u32, Thing> = HashMap::new();
    for tile in list(node, "tiles") {
        let thing = tiles.entry(whole(tile, "id")?).or_default();
        thing.class = class(tile).unwrap_or("").to_owned();
        add_properties(&tile["properties"], &mut thing.properties);
    }
    // Before Tiled 1.2, JSON kept these in objects keyed by id.
    let by_id = |key: &str| {
        node[key]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(id, tile)| Some((id.parse().ok()?, tile)))
    };
    by_id("tiles").for_each(|(id, tile)| {
        tiles.entry(id).or_default().class = class(tile).unwrap_or("").to_owned()
    });
    by_id("tileproperties").for_each(|(id, listed)| {
        add_properties(listed, &mut tiles.entry(id).or_default().properties)
    });
    let (name, alignment) =
        (text(node, "name").to_owned(), text(node, "objectalignment").to_owned());
    Ok(Tileset {
        first_gid,
        name,
        alignment,
        tile_size: (number(node, "tilewidth")?, number(node, "tileheight")?),
        tiles,
    })
}

fn load(origin: &Origin<'_>, node: &Value, first_gid: u32) -> Result<Tileset, Error> {
    let Some(reference) = node["source"].as_str() else {
        return read(node, first_gid)
            .map_err(|fault| origin.source.error(fault.within("a tileset")));
    };
    let (origin, document) = origin.follow("tileset", reference)?;
    if !document.is_object() || !matches!(text(&document, "type"), "tileset" | "") {
        return Err(origin
            .source
            .error(fault("a map uses this as a tileset, but it is none", RESAVE)));
    }
    load(&origin, &document, first_gid)
}

impl Tilesets {
    pub(super) fn load(origin: &Origin<'_>, nodes: &[Value]) -> Result<Self, Error> {
        let load = |node| {
            load(origin, node, whole(node, "firstgid").map_err(|fault| origin.source.error(fault))?)
        };
        let mut tilesets = nodes.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        tilesets.sort_by_key(|tileset| tileset.first_gid);
        Ok(Self(tilesets))
    }

    pub(super) fn of(&self, gid: u32) -> Result<&Tileset, Fault> {
        let found = self.0.iter().rfind(|tileset| tileset.first_gid <= gid);
        found.ok_or_else(|| fault(format!("the tile id {gid} is in none of the tilesets"), RESAVE))
    }

    pub(super) fn thing(&self, gid: u32, layers: &Arc<[String]>) -> Result<Thing, Fault> {
        let tileset = self.of(gid)?;
        let id = gid - tileset.first_gid;
        let known = tileset.tiles.get(&id).cloned().unwrap_or_default();
        Ok(Thing { tile: Some((tileset.name.clone(), id)), layers: layers.clone(), ..known })
    }
}
