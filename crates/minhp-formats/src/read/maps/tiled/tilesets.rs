//! From a global tile id to what the tile is.

use std::collections::HashMap;
use std::sync::Arc;

use super::model::{self, RESAVE, Tile};
use super::parse::parse;
use crate::error::{Error, Fault, fault};
use crate::read::references::Origin;

struct Tileset {
    file: model::Tileset,
    /// The tiles that have anything of their own.
    tiles: HashMap<u32, Tile>,
}

/// Each after its first id, which rises.
pub(super) struct Tilesets(Vec<(u32, Arc<Tileset>)>);

fn load(origin: &Origin<'_>, mut file: model::Tileset) -> Result<Arc<Tileset>, Error> {
    if let Some(reference) = &file.source {
        let origin = origin.follow("tileset", reference)?;
        return origin.once(|| {
            let file: model::Tileset = parse(&origin.source)?;
            if !matches!(&*file.r#type, "tileset" | "") {
                let cause = "a map uses this as a tileset, but it is none";
                return Err(origin.source.error(fault(cause, RESAVE)));
            }
            load(&origin, file)
        });
    }
    let mut tiles: HashMap<u32, Tile> =
        file.tiles.0.drain(..).map(|tile| (tile.id.0, tile)).collect();
    for (id, properties) in std::mem::take(&mut file.tileproperties) {
        let id = id.parse().map_err(|_| {
            origin.source.error(fault("a tileset has properties for no tile", RESAVE))
        })?;
        tiles.entry(id).or_default().properties = properties;
    }
    Ok(Arc::new(Tileset { file, tiles }))
}

impl Tilesets {
    pub(super) fn load(
        origin: &Origin<'_>,
        listed: impl IntoIterator<Item = model::Tileset>,
    ) -> Result<Self, Error> {
        let tilesets = listed.into_iter().map(|file| {
            let first_gid = file.firstgid.0;
            Ok((first_gid, load(origin, file)?))
        });
        let mut tilesets = tilesets.collect::<Result<Vec<_>, Error>>()?;
        tilesets.sort_by_key(|tileset| tileset.0);
        Ok(Self(tilesets))
    }

    /// A tile's tileset, its id there, and what it has of its own.
    pub(super) fn find(&self, gid: u32) -> Result<(&model::Tileset, u32, Option<&Tile>), Fault> {
        let found = self.0.iter().rfind(|tileset| tileset.0 <= gid);
        let (first_gid, tileset) = found.ok_or_else(|| {
            fault(format!("the tile id {gid} is in none of the tilesets"), RESAVE)
        })?;
        let id = gid - first_gid;
        Ok((&tileset.file, id, tileset.tiles.get(&id)))
    }
}
