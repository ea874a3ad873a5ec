//! LDtk's files, as far as they matter here. The names are those of its schema.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, fault};
use crate::source::text::{offset_of, tree_bytes};
use crate::source::{Source, check_memory};

pub(super) const RESAVE: &str = "open the project in LDtk and save it again";
/// The last version of the format that is known.
const NEWEST: [u32; 2] = [1, 5];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Header {
    json_version: Option<String>,
    /// Set in a level that is saved apart.
    pub(super) identifier: Option<String>,
    #[serde(rename = "__header__", default)]
    header: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub(super) defs: Definitions,
    pub(super) world_layout: Option<String>,
    #[serde(default)]
    pub(super) levels: Vec<Level>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct World {
    pub(super) identifier: String,
    pub(super) world_layout: Option<String>,
    pub(super) levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
    pub(super) tilesets: Vec<Named>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    #[serde(default)]
    pub(super) int_grid_values: Vec<Named>,
}

/// A tileset, or a value of an IntGrid layer.
#[derive(Deserialize)]
pub(super) struct Named {
    #[serde(alias = "value")]
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    #[serde(default)]
    pub(super) world_x: i32,
    #[serde(default)]
    pub(super) world_y: i32,
    #[serde(default)]
    pub(super) world_depth: i32,
    pub(super) px_wid: u32,
    pub(super) px_hei: u32,
    pub(super) external_rel_path: Option<String>,
    pub(super) layer_instances: Option<Vec<Layer>>,
    #[serde(rename = "__neighbours", default)]
    pub(super) neighbours: Vec<Neighbour>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Neighbour {
    pub(super) level_iid: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(rename = "__cWid")]
    pub(super) cols: usize,
    #[serde(rename = "__cHei")]
    pub(super) rows: usize,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: std::num::NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub(super) offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub(super) offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset: Option<i64>,
    pub(super) layer_def_uid: Option<i64>,
    #[serde(default)]
    pub(super) int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub(super) px: [i32; 2],
    #[serde(rename = "t")]
    pub(super) id: u32,
    /// 1 for across, plus 2 for upside down.
    #[serde(rename = "f", default)]
    pub(super) flips: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default)]
    pub(super) iid: String,
    /// Where its pivot is.
    pub(super) px: [i32; 2],
    /// Where that lies within it, from 0 to 1.
    #[serde(rename = "__pivot")]
    pub(super) pivot: [f32; 2],
    pub(super) width: u32,
    pub(super) height: u32,
    #[serde(default)]
    pub(super) field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__value", default)]
    pub(super) value: Value,
}

pub(super) fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Error> {
    let text = source.text()?;
    check_memory(tree_bytes(&text, &[(b'{', 700), (b',', 10)]))
        .map_err(|fault| source.error(fault))?;
    source.if_unchanged(serde_json::from_str(&text).map_err(|error| {
        let at = offset_of(&text, error.line(), error.column());
        let cause = format!("this is no whole LDtk file: {:.200}", error.to_string());
        source.error_at(at..at, fault(cause, RESAVE))
    }))
}

/// Refuses a version whose fields may mean something else.
pub(super) fn read_header(source: &Source) -> Result<Header, Error> {
    let header: Header = parse(source)?;
    let version =
        header.json_version.as_deref().or(header.header["appVersion"].as_str()).unwrap_or("");
    if version.split('.').take(2).map_while(|part| part.parse::<u32>().ok()).gt(NEWEST) {
        let cause =
            format!("its jsonVersion {version:.20} is newer than 1.5, the last that minhp knows");
        return Err(source.error(fault(cause, "save it with LDtk 1.5, or update minhp")));
    }
    Ok(header)
}
