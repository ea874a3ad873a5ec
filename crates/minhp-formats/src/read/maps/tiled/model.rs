//! Tiled's files, as far as they matter here. The names are those of its JSON.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(super) const RESAVE: &str = "open the map in Tiled and save it again";

/// A number or a switch, which XML and some exporters write as a string.
#[derive(Clone, Copy, Default)]
pub(super) struct Loose<T>(pub(super) T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let given = Value::deserialize(from)?;
        let number = match &given {
            Value::Bool(truth) => Some(f64::from(*truth)),
            Value::String(text) => {
                text.trim().parse().or_else(|_| text.parse::<bool>().map(f64::from)).ok()
            }
            other => other.as_f64(),
        };
        let number = number.filter(|number| number.abs() < 1e15);
        let exact = number.map(|number| {
            if number.fract() == 0.0 { Value::from(number as i64) } else { number.into() }
        });
        let misfit = || Error::custom(format!("{:.40} is no number in range", given.to_string()));
        exact.and_then(|exact| T::deserialize(exact).ok()).map(Self).ok_or_else(misfit)
    }
}

/// A list, which before Tiled 1.2 was an object with a name or an id for each item.
#[derive(Clone)]
pub(super) struct List<T>(pub(super) Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

pub(super) trait Keyed: DeserializeOwned {
    fn as_item(key: String, value: Value) -> Value;
}

impl<'de, T: Keyed> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(from)? {
            Value::Object(items) => {
                items.into_iter().map(|(key, value)| T::as_item(key, value)).collect()
            }
            Value::Null => Value::Array(Vec::new()),
            items => items,
        };
        serde_json::from_value(items).map(Self).map_err(Error::custom)
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub(super) name: String,
    /// The name of its custom type.
    #[serde(alias = "propertyType")]
    pub(super) propertytype: String,
    pub(super) r#type: String,
    pub(super) value: Value,
    /// In XML, which gives them their types, the members of a class stand here and not in `value`.
    pub(super) members: Vec<Property>,
}

impl Keyed for Property {
    fn as_item(name: String, value: Value) -> Value {
        serde_json::json!({ "name": name, "value": value })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub(super) r#type: String,
    pub(super) version: Value,
    pub(super) orientation: String,
    pub(super) staggeraxis: String,
    pub(super) staggerindex: String,
    pub(super) hexsidelength: Loose<f64>,
    pub(super) width: Loose<usize>,
    pub(super) height: Loose<usize>,
    pub(super) tilewidth: Loose<f64>,
    pub(super) tileheight: Loose<f64>,
    pub(super) infinite: Loose<u8>,
    pub(super) tilesets: Vec<Tileset>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) r#type: String,
    pub(super) name: String,
    pub(super) class: String,
    pub(super) offsetx: Loose<f64>,
    pub(super) offsety: Loose<f64>,
    pub(super) properties: List<Property>,
    pub(super) encoding: String,
    pub(super) compression: String,
    /// The tiles of a finite layer, and of an infinite one.
    #[serde(flatten)]
    pub(super) whole: Chunk,
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub(super) x: Loose<i32>,
    pub(super) y: Loose<i32>,
    pub(super) width: Loose<usize>,
    pub(super) height: Loose<usize>,
    pub(super) data: Option<Data>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "its data is damaged: it is no list of tile ids")]
pub(super) enum Data {
    Text(String),
    Ids(Vec<u32>),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Point {
    pub(super) x: Loose<f64>,
    pub(super) y: Loose<f64>,
}

/// What an object leaves out, it has from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: Loose<u64>,
    pub(super) template: Option<String>,
    pub(super) name: Option<String>,
    /// Tiled 1.9 calls it `class`, and other versions `type`.
    pub(super) class: String,
    pub(super) r#type: String,
    pub(super) gid: Option<Loose<u32>>,
    pub(super) x: Loose<f64>,
    pub(super) y: Loose<f64>,
    pub(super) width: Option<Loose<f64>>,
    pub(super) height: Option<Loose<f64>>,
    pub(super) rotation: Option<Loose<f64>>,
    pub(super) point: Option<Loose<u8>>,
    pub(super) ellipse: Option<Loose<u8>>,
    pub(super) capsule: Option<Loose<u8>>,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) properties: List<Property>,
}

impl Object {
    pub(super) fn class(&self) -> &str {
        if self.class.is_empty() { &self.r#type } else { &self.class }
    }

    pub(super) fn or(self, template: Self) -> Self {
        let has_outline = self.polygon.is_some()
            || self.polyline.is_some()
            || self.point.or(self.ellipse).or(self.capsule).is_some();
        let outlined = if has_outline { self.clone() } else { template.clone() };
        Self {
            class: if self.class().is_empty() { template.class() } else { self.class() }.to_owned(),
            name: self.name.or(template.name),
            gid: self.gid.or(template.gid),
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            properties: List([template.properties.0, self.properties.0].concat()),
            id: self.id,
            x: self.x,
            y: self.y,
            ..outlined
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) object: Object,
    pub(super) tileset: Option<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) r#type: String,
    pub(super) firstgid: Loose<u32>,
    pub(super) source: Option<String>,
    pub(super) name: String,
    pub(super) objectalignment: String,
    pub(super) tilewidth: Loose<f64>,
    pub(super) tileheight: Loose<f64>,
    pub(super) tileoffset: Point,
    pub(super) tiles: List<Tile>,
    /// Where properties were before Tiled 1.2.
    pub(super) tileproperties: BTreeMap<String, List<Property>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: Loose<u32>,
    pub(super) class: String,
    pub(super) r#type: String,
    pub(super) image: String,
    pub(super) imagewidth: Option<Loose<f64>>,
    pub(super) imageheight: Option<Loose<f64>>,
    /// The part of the image that it shows.
    pub(super) width: Option<Loose<f64>>,
    pub(super) height: Option<Loose<f64>>,
    pub(super) properties: List<Property>,
    pub(super) objectgroup: Option<Collision>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Collision {
    pub(super) objects: Vec<serde::de::IgnoredAny>,
}

impl Keyed for Tile {
    fn as_item(id: String, mut tile: Value) -> Value {
        tile.as_object_mut().map(|fields| fields.insert("id".into(), id.into()));
        tile
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    pub(super) property_types: Vec<CustomType>,
    pub(super) object_types_file: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CustomType {
    pub(super) name: String,
    pub(super) members: List<Property>,
}
