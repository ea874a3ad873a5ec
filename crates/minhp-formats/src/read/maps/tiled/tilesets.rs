//! From a global tile id to what the tile is.

use std::collections::HashMap;

use super::model::{self, RESAVE, Tile};
use super::parse::parse;
use crate::error::{Error, Fault, fault};
use crate::read::references::Origin;

pub(super) struct Tileset {
    first_gid: u32,
    pub(super) file: model::Tileset,
    /// The tiles that have anything of their own.
    tiles: HashMap<u32, Tile>,
}

/// By rising first id.
pub(super) struct Tilesets(Vec<Tileset>);

fn load(origin: &Origin<'_>, mut file: model::Tileset, first_gid: u32) -> Result<Tileset, Error> {
    if let Some(reference) = &file.source {
        let origin = origin.follow("tileset", reference)?;
        let file: model::Tileset = parse(&origin.source)?;
        if !matches!(&*file.r#type, "tileset" | "") {
            return Err(origin
                .source
                .error(fault("a map uses this as a tileset, but it is none", RESAVE)));
        }
        return load(&origin, file, first_gid);
    }
    let mut tiles: HashMap<u32, Tile> =
        file.tiles.0.drain(..).map(|tile| (tile.id.0, tile)).collect();
    for (id, properties) in std::mem::take(&mut file.tileproperties) {
        let id = id.parse().map_err(|_| {
            origin.source.error(fault("a tileset has properties for no tile", RESAVE))
        })?;
        tiles.entry(id).or_default().properties = properties;
    }
    Ok(Tileset { first_gid, file, tiles })
}

impl Tilesets {
    pub(super) fn load(
        origin: &Origin<'_>,
        listed: impl IntoIterator<Item = model::Tileset>,
    ) -> Result<Self, Error> {
        let tilesets = listed.into_iter().map(|file| {
            let first_gid = file.firstgid.0;
            load(origin, file, first_gid)
        });
        let mut tilesets = tilesets.collect::<Result<Vec<_>, _>>()?;
        tilesets.sort_by_key(|tileset| tileset.first_gid);
        Ok(Self(tilesets))
    }

    /// A tile's tileset, its id there, and what it has of its own.
    pub(super) fn find(&self, gid: u32) -> Result<(&model::Tileset, u32, Option<&Tile>), Fault> {
        let found = self.0.iter().rfind(|tileset| tileset.first_gid <= gid);
        let tileset = found.ok_or_else(|| {
            fault(format!("the tile id {gid} is in none of the tilesets"), RESAVE)
        })?;
        let id = gid - tileset.first_gid;
        Ok((&tileset.file, id, tileset.tiles.get(&id)))
    }
}
