//! A Tiled map: its tile layers and objects, with groups and templates resolved.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use minhp::Pos;
use serde_json::Value;

use super::document::{Origin, RESAVE};
use super::layer_data::TileLayer;
use super::node::{add_properties, class, is_set, list, number, text, whole};
use super::shape::{Point, Projection, Shape};
use super::tilesets::{GID_MASK, Tilesets};
use crate::error::{Error, Fault, fault, quoted};
use crate::maps::legend::Thing;
use crate::reader::{Job, Reader};

pub(super) struct Map<'a> {
    /// `None` for an infinite map.
    size: Option<(usize, usize)>,
    projection: Projection,
    pub(super) tilesets: Rc<Tilesets>,
    pub(super) tile_layers: Vec<TileLayer<'a>>,
    pub(super) objects: Vec<Object>,
    templates: HashMap<String, Rc<Resolved>>,
}

pub(super) struct Object {
    pub(super) id: u64,
    pub(super) thing: Thing,
    pub(super) shape: Shape,
}

/// An object with its template's fields filled in.
struct Resolved {
    node: Value,
    /// Where its `gid` is looked up.
    tilesets: Rc<Tilesets>,
    /// The template's list of properties, then its own.
    properties: Vec<Value>,
}

/// The editor's tiles that are rooms of the level.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) rows: usize,
    pub(super) cols: usize,
}

impl Frame {
    pub(super) fn pos(self, x: i64, y: i64) -> Option<Pos> {
        let within = |at: i64, start, count| {
            usize::try_from(at.checked_sub(start)?).ok().filter(|&at| at < count)
        };
        Some(Pos::new(within(y, self.top, self.rows)?, within(x, self.left, self.cols)?))
    }
}

fn read_header(
    node: &Value,
    reader: &Reader,
) -> Result<(Option<(usize, usize)>, Projection), Fault> {
    let orientation = text(node, "orientation");
    match (text(node, "type"), orientation) {
        ("map" | "", "orthogonal" | "isometric" | "oblique") => {}
        ("map" | "", "") => {
            return Err(fault(
                "this is no Tiled map: it has no orientation",
                "give a .tmx, .tmj or .json map",
            ));
        }
        ("map" | "", _) => {
            let cause = format!(
                "the map is {}, so its tiles do not form rows and columns of rooms",
                quoted(orientation)
            );
            return Err(fault(cause, "minhp reads orthogonal, isometric and oblique maps"));
        }
        (other, _) => {
            return Err(fault(
                format!("this is a {}, not a Tiled map", quoted(other)),
                "give the map that uses it",
            ));
        }
    }
    let tile = (number(node, "tilewidth")?, number(node, "tileheight")?);
    if tile.0 < 1.0 || tile.1 < 1.0 {
        return Err(fault("the map's tiles have no width or no height", RESAVE));
    }
    let size =
        (!is_set(node, "infinite")).then_some((whole(node, "height")?, whole(node, "width")?));
    size.map(|(rows, cols)| reader.check_size(rows, cols)).transpose()?;
    Ok((size, Projection { tile, is_isometric: orientation == "isometric" }))
}

impl<'a> Map<'a> {
    pub(super) fn load(job: &Job<'_>, document: &'a Value) -> Result<Self, Error> {
        let origin = Origin::new(job.reader, job.source.clone());
        let (size, projection) =
            read_header(document, job.reader).map_err(|fault| job.source.error(fault))?;
        let tilesets = Rc::new(Tilesets::load(&origin, list(document, "tilesets"))?);
        let (tile_layers, objects, templates) = Default::default();
        let mut map = Self { size, projection, tilesets, tile_layers, objects, templates };
        map.add_layers(&origin, document, &[], (0.0, 0.0))?;
        Ok(map)
    }

    fn add_layers(
        &mut self,
        origin: &Origin<'_>,
        group: &'a Value,
        groups: &[String],
        offset: Point,
    ) -> Result<(), Error> {
        for node in list(group, "layers") {
            let layers: Arc<[String]> = [groups, &[text(node, "name").to_owned()]].concat().into();
            let refuse = |fault: Fault| {
                origin
                    .source
                    .error(fault.within(format!("the layer {}", quoted(text(node, "name")))))
            };
            let offset = (
                offset.0 + number(node, "offsetx").map_err(refuse)?,
                offset.1 + number(node, "offsety").map_err(refuse)?,
            );
            match text(node, "type") {
                "group" => self.add_layers(origin, node, &layers, offset)?,
                // An infinite layer with no chunks has no tiles.
                "tilelayer"
                    if self.size.is_none()
                        && list(node, "chunks").is_empty()
                        && is_blank(&node["data"]) => {}
                "tilelayer" => {
                    let tile = self.projection.tile;
                    let is_shifted =
                        offset.0.abs() >= tile.0 / 2.0 || offset.1.abs() >= tile.1 / 2.0;
                    self.tile_layers.push(TileLayer { node, layers, is_shifted });
                }
                _ => {
                    for object in list(node, "objects") {
                        let resolved =
                            resolve(origin, object, &self.tilesets, &mut self.templates)?;
                        self.objects.push(self.object(&resolved, &layers, offset).map_err(refuse)?);
                    }
                }
            }
        }
        Ok(())
    }

    fn object(
        &self,
        resolved: &Resolved,
        layers: &Arc<[String]>,
        offset: Point,
    ) -> Result<Object, Fault> {
        let Resolved { node, tilesets, properties } = resolved;
        let gid = Some(whole::<u32>(node, "gid")? & GID_MASK).filter(|&gid| gid != 0);
        let plain = || Ok(Thing { layers: layers.clone(), ..Thing::default() });
        // A tile object has its tile's class and properties, unless it has its own.
        let mut thing = gid.map_or_else(plain, |gid| tilesets.thing(gid, layers))?;
        thing.name = text(node, "name").to_owned();
        thing.class = class(node).map_or(thing.class, str::to_owned);
        properties.iter().for_each(|listed| add_properties(listed, &mut thing.properties));
        let tileset = gid.map(|gid| tilesets.of(gid)).transpose()?;
        Ok(Object {
            id: whole(node, "id")?,
            thing,
            shape: Shape::new(node, tileset, self.projection, offset)?,
        })
    }

    /// A finite map's rectangle, or the smallest around an infinite map's tiles
    /// and its objects' centres. Checks every layer's data on the way.
    pub(super) fn frame(&self, reader: &Reader) -> Result<Frame, Fault> {
        let (mut low, mut high) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
        let mut include = |x: i64, y: i64| {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
        };
        for layer in &self.tile_layers {
            layer.each_tile(reader, |x, y, _| {
                include(x, y);
                Ok(())
            })?;
        }
        if let Some((rows, cols)) = self.size {
            return Ok(Frame { left: 0, top: 0, rows, cols });
        }
        self.objects.iter().map(|object| object.shape.centre()).for_each(|(x, y)| include(x, y));
        let count = |low: i64, high: i64| {
            usize::try_from(high.saturating_sub(low).saturating_add(1)).unwrap_or(0)
        };
        let (rows, cols) = (count(low.1, high.1), count(low.0, high.0));
        Ok(if rows == 0 {
            Frame { left: 0, top: 0, rows, cols }
        } else {
            Frame { left: low.0, top: low.1, rows, cols }
        })
    }
}

fn is_blank(data: &Value) -> bool {
    data.as_str().map_or(data.as_array().is_none_or(Vec::is_empty), |text| text.trim().is_empty())
}

fn resolve(
    origin: &Origin<'_>,
    object: &Value,
    tilesets: &Rc<Tilesets>,
    templates: &mut HashMap<String, Rc<Resolved>>,
) -> Result<Resolved, Error> {
    let own = Resolved {
        node: object.clone(),
        tilesets: tilesets.clone(),
        properties: vec![object["properties"].clone()],
    };
    let Some((reference, fields)) = object["template"].as_str().zip(object.as_object()) else {
        return Ok(own);
    };
    if !templates.contains_key(reference) {
        let (origin, document) = origin.follow("template", reference)?;
        if !document["object"].is_object() {
            return Err(origin
                .source
                .error(fault("a map uses this as a template, but it holds no object", RESAVE)));
        }
        let listed = document.get("tileset").map_or(&[][..], std::slice::from_ref);
        let tilesets = Rc::new(Tilesets::load(&origin, listed)?);
        let template = resolve(&origin, &document["object"], &tilesets, &mut HashMap::new())?;
        templates.insert(reference.to_owned(), Rc::new(template));
    }
    let template = &templates[reference];
    let mut node = template.node.clone();
    node["class"] = class(object).or(class(&template.node)).into();
    fields
        .iter()
        .filter(|(key, _)| *key != "class")
        .for_each(|(key, value)| node[key] = value.clone());
    let tilesets =
        if fields.contains_key("gid") { own.tilesets } else { template.tilesets.clone() };
    Ok(Resolved {
        node,
        tilesets,
        properties: [&template.properties[..], &own.properties].concat(),
    })
}
