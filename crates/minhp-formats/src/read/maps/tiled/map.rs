//! A Tiled map: its tile layers and objects, with groups, templates and classes resolved.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use minhp::{Pos, Stagger, Tiling};

use super::classes::Classes;
use super::layer_data::each_tile;
use super::model::{self, Data, RESAVE};
use super::outline::shape;
use super::parse::parse;
use super::tilesets::Tilesets;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Reading;
use crate::read::maps::painter::Object;
use crate::read::maps::projection::{Frame, Point, Projection};
use crate::read::maps::tile_ids::ID_MASK;
use crate::read::references::Origin;
use crate::rules::effect::{Properties, Thing};

pub(super) struct Map {
    /// `None` for an infinite map.
    size: Option<(usize, usize)>,
    /// Even an infinite map declares some, and Tiled places an isometric one by them.
    declared_rows: usize,
    pub(super) projection: Projection,
    classes: Classes,
    tilesets: Rc<Tilesets>,
    pub(super) tile_layers: Vec<TileLayer>,
    pub(super) objects: Vec<Object>,
    templates: HashMap<String, Resolved>,
}

/// What a layer and its groups give to all that lies on it.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    names: Arc<[String]>,
    properties: Properties,
    offset: Point,
}

pub(super) struct TileLayer {
    pub(super) file: model::Layer,
    pub(super) inherited: Inherited,
    /// Whether it is drawn half a tile or more away from its rooms.
    pub(super) is_shifted: bool,
}

/// An object with its template's fields filled in, and where its `gid` is looked up.
type Resolved = (model::Object, Rc<Tilesets>);

/// Refuses a newer format, and Tiled's other kinds of file.
fn check_kind(file: &model::Map) -> Result<(), Fault> {
    let version = file.version.to_string();
    let major = version.trim_matches('"').split('.').next().and_then(|major| major.parse().ok());
    if major > Some(1_u32) {
        let cause = format!("the map is of format {version:.20}, which is newer than minhp knows");
        return Err(fault(cause, "save it in format 1, or update minhp"));
    }
    let (article, help) = match &*file.r#type {
        "map" | "" => return Ok(()),
        "tileset" | "template" => ("a ", "give the map that uses it"),
        _ => ("", "give a number grid, a text map or a Tiled map"),
    };
    Err(fault(format!("this is {article}{}, not a Tiled map", quoted(&file.r#type)), help))
}

fn stagger(file: &model::Map) -> Result<Stagger, Fault> {
    match (&*file.staggeraxis, &*file.staggerindex) {
        ("y" | "", "odd" | "") => Ok(Stagger::OddRows),
        ("y" | "", "even") => Ok(Stagger::EvenRows),
        ("x", "odd" | "") => Ok(Stagger::OddColumns),
        ("x", "even") => Ok(Stagger::EvenColumns),
        _ => {
            Err(fault("the map's stagger axis is not x or y, or its index not odd or even", RESAVE))
        }
    }
}

fn projection(file: &model::Map) -> Result<Projection, Fault> {
    check_kind(file)?;
    let tile = (file.tilewidth.0, file.tileheight.0);
    let square = Projection::square(tile);
    match &*file.orientation {
        "" => {
            let cause = "this is no Tiled map: it has no orientation";
            Err(fault(cause, "give a .tmx, .tmj or .json map"))
        }
        _ if tile.0.min(tile.1) < 1.0 => {
            Err(fault("the map's tiles have no width or no height", RESAVE))
        }
        "orthogonal" | "oblique" => Ok(square),
        "isometric" => Ok(Projection { is_isometric: true, ..square }),
        "staggered" => Ok(Projection { tiling: Tiling::Diamonds(stagger(file)?), ..square }),
        "hexagonal" => {
            let side = file.hexsidelength.0.clamp(0.0, tile.0.max(tile.1));
            Ok(Projection { tiling: Tiling::Hexagons(stagger(file)?), side, ..square })
        }
        other => Err(fault(
            format!("the map's orientation {} is not known", quoted(other)),
            "minhp reads orthogonal, isometric, oblique, staggered and hexagonal maps",
        )),
    }
}

impl Map {
    pub(super) fn load(origin: &Origin<'_>, warnings: &mut Vec<String>) -> Result<Self, Error> {
        let (source, reading) = (&origin.source, origin.reading);
        let file: model::Map = parse(source)?;
        let size = (file.infinite.0 == 0).then_some((file.height.0, file.width.0));
        let projection = projection(&file).map_err(|fault| source.error(fault))?;
        size.map_or(Ok(0), |(rows, cols)| reading.check_size(rows, cols))
            .map_err(|fault| source.error(fault))?;
        let classes = Classes::load(reading, source, warnings)?;
        let tilesets = Rc::new(Tilesets::load(origin, file.tilesets)?);
        let (tile_layers, objects, templates) = (Vec::new(), Vec::new(), HashMap::new());
        let mut map = Self {
            size,
            declared_rows: file.height.0,
            projection,
            classes,
            tilesets,
            tile_layers,
            objects,
            templates,
        };
        map.add_layers(origin, file.layers, &Inherited::default())?;
        Ok(map)
    }

    fn add_layers(
        &mut self,
        origin: &Origin<'_>,
        layers: Vec<model::Layer>,
        group: &Inherited,
    ) -> Result<(), Error> {
        for layer in layers {
            let names = [&group.names[..], std::slice::from_ref(&layer.name)].concat().into();
            let offset = (group.offset.0 + layer.offsetx.0, group.offset.1 + layer.offsety.0);
            let mut inherited = Inherited { names, properties: group.properties.clone(), offset };
            self.classes.add(&layer.class, &[&layer.properties.0], &mut inherited.properties);
            match &*layer.r#type {
                "group" => self.add_layers(origin, layer.layers, &inherited)?,
                // An infinite layer with no chunks has no tiles.
                "tilelayer"
                    if self.size.is_none()
                        && layer.chunks.is_empty()
                        && is_blank(&layer.whole.data) => {}
                "tilelayer" => {
                    let tile = self.projection.tile;
                    let is_shifted =
                        offset.0.abs() >= tile.0 / 2.0 || offset.1.abs() >= tile.1 / 2.0;
                    self.tile_layers.push(TileLayer { file: layer, inherited, is_shifted });
                }
                _ => {
                    let refuse = |fault: Fault| {
                        origin
                            .source
                            .error(fault.within(format!("the layer {}", quoted(&layer.name))))
                    };
                    for object in layer.objects {
                        let resolved =
                            resolve(origin, object, &self.tilesets, &mut self.templates)?;
                        self.objects.push(self.object(&resolved, &inherited).map_err(refuse)?);
                    }
                }
            }
        }
        Ok(())
    }

    /// Where the corner of its first tile is, in the map's pixels, if a world puts it `at`.
    pub(super) fn corner(&self, at: Point) -> Point {
        // The tip of an isometric map lies as far right as its rows reach left.
        let rows = if self.projection.is_isometric { self.declared_rows } else { 0 };
        self.projection.on_map((at.0 + rows as f64 * self.projection.tile.0 / 2.0, at.1))
    }

    /// A tile on a layer.
    pub(super) fn tile(&self, gid: u32, inherited: &Inherited) -> Result<Thing, Fault> {
        let object = model::Object { gid: Some(model::Loose(gid)), ..model::Object::default() };
        self.object(&(object, self.tilesets.clone()), inherited).map(|object| object.thing)
    }

    fn object(
        &self,
        (object, tilesets): &Resolved,
        inherited: &Inherited,
    ) -> Result<Object, Fault> {
        let gid = object.gid.map(|gid| gid.0 & ID_MASK).filter(|&gid| gid != 0);
        let found = gid.map(|gid| tilesets.find(gid)).transpose()?;
        let plain = model::Tile::default();
        let tile = found.and_then(|found| found.2).unwrap_or(&plain);
        let class = [object.class(), &tile.class, &tile.r#type]
            .into_iter()
            .find(|class| !class.is_empty())
            .unwrap_or("");
        let mut properties = inherited.properties.clone();
        self.classes.add(class, &[&tile.properties.0, &object.properties.0], &mut properties);
        let thing = Thing {
            layers: inherited.names.clone(),
            class: class.to_owned(),
            name: object.name.clone().unwrap_or_default(),
            tile: found.map(|(tileset, id, _)| (tileset.name.clone(), id)),
            image: tile.image.rsplit(['/', '\\']).next().unwrap_or("").to_owned(),
            collides: tile.objectgroup.as_ref().is_some_and(|shapes| !shapes.objects.is_empty()),
            properties,
            ..Thing::default()
        };
        let shape =
            shape(object, found.map(|found| (found.0, tile)), self.projection, inherited.offset);
        let (id, layer) =
            (object.id.0.to_string(), quoted(inherited.names.last().map_or("", |name| name)));
        Ok(Object { title: format!("object {id} on layer {layer}"), id, thing, shape, foot: None })
    }

    /// A finite map's rectangle, or the smallest around an infinite map's tiles
    /// and its objects' centres. Checks every layer's data on the way.
    pub(super) fn frame(&self, reading: &Reading) -> Result<Frame, Fault> {
        let (mut low, mut high) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN));
        let mut include = |x: i64, y: i64| {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)))
        };
        for layer in &self.tile_layers {
            each_tile(&layer.file, reading, |x, y, _| {
                include(x, y);
                Ok(())
            })?;
        }
        if let Some((rows, cols)) = self.size {
            return Ok(Frame::sized(rows, cols));
        }
        self.objects.iter().map(|object| object.shape.centre()).for_each(|(x, y)| include(x, y));
        if low > high {
            return Ok(Frame::sized(0, 0));
        }
        // An even origin keeps the stagger as the editor has it.
        let padding = match self.projection.tiling.stagger() {
            Some(stagger) if stagger.is_by_row() => Pos::new((low.1 & 1) as usize, 0),
            Some(_) => Pos::new(0, (low.0 & 1) as usize),
            None => Pos::default(),
        };
        let (left, top) = (low.0 - padding.col as i64, low.1 - padding.row as i64);
        let count = |low: i64, high: i64| usize::try_from(high - low + 1).unwrap_or(usize::MAX);
        Ok(Frame { left, top, rows: count(top, high.1), cols: count(left, high.0), padding })
    }
}

fn is_blank(data: &Option<Data>) -> bool {
    match data {
        Some(Data::Text(text)) => text.trim().is_empty(),
        Some(Data::Ids(ids)) => ids.is_empty(),
        None => true,
    }
}

fn resolve(
    origin: &Origin<'_>,
    object: model::Object,
    tilesets: &Rc<Tilesets>,
    templates: &mut HashMap<String, Resolved>,
) -> Result<Resolved, Error> {
    let Some(reference) = object.template.clone() else { return Ok((object, tilesets.clone())) };
    if !templates.contains_key(&reference) {
        let origin = origin.follow("template", &reference)?;
        let file: model::Template = parse(&origin.source)?;
        let tilesets = Rc::new(Tilesets::load(&origin, file.tileset)?);
        templates.insert(
            reference.clone(),
            resolve(&origin, file.object, &tilesets, &mut HashMap::new())?,
        );
    }
    let (template, its_tilesets) = templates[&reference].clone();
    let tilesets = if object.gid.is_some() { tilesets.clone() } else { its_tilesets };
    Ok((object.or(template), tilesets))
}
