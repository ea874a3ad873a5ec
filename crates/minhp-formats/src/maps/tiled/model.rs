//! Tiled's files, as far as they matter here. The names are those of its JSON.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub(crate) const RESAVE: &str = "open the map in Tiled and save it again";

/// A number or a switch, which XML and some exporters write as a string.
#[derive(Clone, Copy, Default)]
pub(crate) struct Loose<T>(pub(crate) T);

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
pub(crate) struct List<T>(pub(crate) Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

pub(crate) trait Keyed: DeserializeOwned {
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
pub(crate) struct Property {
    pub(crate) name: String,
    /// The name of its custom type.
    #[serde(alias = "propertyType")]
    pub(crate) propertytype: String,
    pub(crate) value: Value,
}

impl Keyed for Property {
    fn as_item(name: String, value: Value) -> Value {
        serde_json::json!({ "name": name, "value": value })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Map {
    pub(crate) r#type: String,
    pub(crate) orientation: String,
    pub(crate) width: Loose<usize>,
    pub(crate) height: Loose<usize>,
    pub(crate) tilewidth: Loose<f64>,
    pub(crate) tileheight: Loose<f64>,
    pub(crate) infinite: Loose<u8>,
    pub(crate) tilesets: Vec<Tileset>,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Layer {
    pub(crate) r#type: String,
    pub(crate) name: String,
    pub(crate) class: String,
    pub(crate) offsetx: Loose<f64>,
    pub(crate) offsety: Loose<f64>,
    pub(crate) properties: List<Property>,
    pub(crate) encoding: String,
    pub(crate) compression: String,
    /// The tiles of a finite layer, and of an infinite one.
    #[serde(flatten)]
    pub(crate) whole: Chunk,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) objects: Vec<Object>,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Chunk {
    pub(crate) x: Loose<i32>,
    pub(crate) y: Loose<i32>,
    pub(crate) width: Loose<usize>,
    pub(crate) height: Loose<usize>,
    pub(crate) data: Option<Data>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "its data is damaged: it is no list of tile ids")]
pub(crate) enum Data {
    Text(String),
    Ids(Vec<u32>),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Point {
    pub(crate) x: Loose<f64>,
    pub(crate) y: Loose<f64>,
}

/// What an object leaves out, it has from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Object {
    pub(crate) id: Loose<u64>,
    pub(crate) template: Option<String>,
    pub(crate) name: Option<String>,
    /// Tiled 1.9 calls it `class`, and other versions `type`.
    pub(crate) class: String,
    pub(crate) r#type: String,
    pub(crate) gid: Option<Loose<u32>>,
    pub(crate) x: Loose<f64>,
    pub(crate) y: Loose<f64>,
    pub(crate) width: Option<Loose<f64>>,
    pub(crate) height: Option<Loose<f64>>,
    pub(crate) rotation: Option<Loose<f64>>,
    pub(crate) point: Option<Loose<u8>>,
    pub(crate) ellipse: Option<Loose<u8>>,
    pub(crate) capsule: Option<Loose<u8>>,
    pub(crate) polygon: Option<Vec<Point>>,
    pub(crate) polyline: Option<Vec<Point>>,
    pub(crate) properties: List<Property>,
}

impl Object {
    pub(crate) fn class(&self) -> &str {
        if self.class.is_empty() { &self.r#type } else { &self.class }
    }

    pub(crate) fn or(self, template: Self) -> Self {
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
pub(crate) struct Template {
    pub(crate) object: Object,
    pub(crate) tileset: Option<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tileset {
    pub(crate) r#type: String,
    pub(crate) firstgid: Loose<u32>,
    pub(crate) source: Option<String>,
    pub(crate) name: String,
    pub(crate) objectalignment: String,
    pub(crate) tilewidth: Loose<f64>,
    pub(crate) tileheight: Loose<f64>,
    pub(crate) tileoffset: Point,
    pub(crate) tiles: List<Tile>,
    /// Where properties were before Tiled 1.2.
    pub(crate) tileproperties: BTreeMap<String, List<Property>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Tile {
    pub(crate) id: Loose<u32>,
    pub(crate) class: String,
    pub(crate) r#type: String,
    pub(crate) image: String,
    pub(crate) imagewidth: Option<Loose<f64>>,
    pub(crate) imageheight: Option<Loose<f64>>,
    /// The part of the image that it shows.
    pub(crate) width: Option<Loose<f64>>,
    pub(crate) height: Option<Loose<f64>>,
    pub(crate) properties: List<Property>,
}

impl Keyed for Tile {
    fn as_item(id: String, mut tile: Value) -> Value {
        tile.as_object_mut().map(|fields| fields.insert("id".into(), id.into()));
        tile
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Project {
    pub(crate) property_types: Vec<CustomType>,
    pub(crate) object_types_file: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct CustomType {
    pub(crate) name: String,
    pub(crate) members: List<Property>,
}
