//! LDtk projects, and their levels that are saved apart.

mod model;
mod project;

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::painter::{Flip, Object, Painter};
use super::projection::{Frame, Point, Projection};
use super::shape::Shape;
use super::sheet::{Book, Placement, Sheet, pair_references};
use super::survey::{Count, Survey};
use crate::error::{Error, Fault, counted, fault, quoted};
use crate::read::job::Job;
use crate::read::references::Origin;
use crate::rules::effect::{Property, Thing};
use crate::source::reserve;
use model::{Definitions, Entity, Layer, Named, RESAVE};
use project::{Level, Project};

fn property(value: &Value) -> Property {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let text = |item: &Value| match item.get("entityIid").unwrap_or(item) {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let refers = items.iter().any(|item| item.get("entityIid").is_some());
    Property { texts: items.iter().map(text).collect(), refers }
}

fn offset(layer: &Layer, [x, y]: [f64; 2]) -> Point {
    (x + f64::from(layer.offset_x), y + f64::from(layer.offset_y))
}

fn object(entity: &Entity, layer: &Layer, projection: Projection) -> Object {
    let (at, size) =
        (offset(layer, entity.px.map(f64::from)), (entity.width.into(), entity.height.into()));
    let [across, down] = entity.pivot.map(f64::from);
    let shape = Shape::rectangle(projection, (at.0 - across * size.0, at.1 - down * size.1), size);
    let fields = entity.field_instances.iter();
    let thing = Thing {
        layers: [layer.name.clone()].into(),
        class: entity.identifier.clone(),
        name: entity.identifier.clone(),
        properties: fields.map(|field| (field.name.clone(), property(&field.value))).collect(),
        ..Thing::default()
    };
    let [x, y] = entity.px;
    let title = format!("the entity {} at x = {x}, y = {y}", quoted(&entity.identifier));
    Object { id: entity.iid.clone(), title, thing, shape, foot: Some(projection.room_at(at)) }
}

/// The top left corners of the cells with each id.
fn corners(layer: &Layer) -> Result<BTreeMap<u32, Vec<Point>>, Fault> {
    let mut corners = BTreeMap::<u32, Vec<Point>>::new();
    if layer.kind == "Tiles" {
        for tile in &layer.grid_tiles {
            corners.entry(tile.id).or_default().push(offset(layer, tile.px.map(f64::from)));
        }
    } else if layer.kind == "IntGrid" {
        let Layer { rows, cols, int_grid_csv: ids, .. } = layer;
        if Some(ids.len()) != rows.checked_mul(*cols) {
            let (name, found) = (quoted(&layer.name), counted(ids.len(), "cell"));
            let cause =
                format!("the layer {name} declares {cols} × {rows} cells, but holds {found}");
            return Err(fault(cause, RESAVE));
        }
        let side = f64::from(layer.grid_size.get());
        for (cell, &id) in ids.iter().enumerate().filter(|(_, id)| **id != 0) {
            let corner = [cell % cols, cell / cols].map(|at| at as f64 * side);
            let alike = corners.entry(id).or_default();
            reserve(alike, 1)?;
            alike.push(offset(layer, corner));
        }
    }
    Ok(corners)
}

fn name_of(named: &[Named], uid: Option<i64>) -> Option<String> {
    named.iter().find(|named| Some(named.uid) == uid)?.identifier.clone()
}

fn tile(layer: &Layer, defs: &Definitions, id: u32) -> Thing {
    let mut thing = Thing { layers: [layer.name.clone()].into(), ..Thing::default() };
    let mut tileset = layer.name.clone();
    if layer.kind != "IntGrid" {
        tileset = name_of(&defs.tilesets, layer.tileset).unwrap_or(tileset);
        thing.needs_tileset = true;
    } else if let Some(own) = defs.layers.iter().find(|own| Some(own.uid) == layer.layer_def_uid) {
        thing.class = name_of(&own.int_grid_values, Some(id.into())).unwrap_or_default();
    }
    Thing { tile: Some((tileset, id)), ..thing }
}

fn paint_layer(
    painter: &mut Painter<'_>,
    layer: &Layer,
    defs: &Definitions,
    projection: Projection,
    exists: &dyn Fn(&str) -> bool,
) -> Result<(), Fault> {
    let side = f64::from(layer.grid_size.get());
    for (id, corners) in corners(layer)? {
        let in_layer = |fault: Fault| fault.within(format!("the layer {}", quoted(&layer.name)));
        let Some(effect) = painter.tile_effect(&tile(layer, defs, id)).map_err(in_layer)? else {
            continue;
        };
        if effect.exits.is_some() || !effect.fences.is_empty() {
            for tile in layer.grid_tiles.iter().filter(|tile| tile.id == id) {
                let (across, upside_down) = (tile.flips & 1 != 0, tile.flips & 2 != 0);
                painter.check_flip(&effect, Flip { diagonally: false, across, upside_down });
            }
        }
        for corner in corners {
            let shape = Shape::rectangle(projection, corner, (side, side));
            let mut rooms = shape.rooms(painter.frame);
            if rooms.is_empty() {
                let (x, y) = shape.centre();
                rooms.extend(painter.frame.pos(x, y));
            }
            painter.canvas.paint(&rooms, &effect)?;
        }
    }
    for entity in &layer.entity_instances {
        painter.paint_object(&object(entity, layer, projection), exists)?;
    }
    Ok(())
}

pub(super) fn paint(job: &mut Job<'_>, book: Book<'_>) -> Result<Vec<Sheet>, Error> {
    let (reading, mut warnings) = (job.reading, Vec::new());
    let project = Project::load(&Origin::new(reading, job.source.clone()), &mut warnings)?;
    let (side, layers) =
        (project.room_size(), || project.levels.iter().flat_map(|level| &level.layers));
    if layers().any(|layer| layer.kind == "IntGrid" && layer.grid_size.get() != side) {
        warnings.push(format!("its IntGrid layers have cells of several sizes, so a room is the smallest, of {side} pixels"));
    }
    warnings.into_iter().for_each(|warning| job.warn(warning));
    let projection = Projection::square((side.into(), side.into()));
    let ids: HashSet<&str> =
        layers().flat_map(|layer| &layer.entity_instances).map(|entity| &*entity.iid).collect();
    let exists = |id: &str| !project.is_whole || ids.contains(id);
    let sheet = |level: &Level| {
        let [cols, rows] =
            [level.size.0, level.size.1].map(|pixels| pixels.div_ceil(side) as usize);
        let settings = book.sections.settings(level.source.name(), Some(&level.name));
        let painted = Painter::new(reading, book.legend, settings, Frame::sized(rows, cols))
            .and_then(|mut painter| {
                level.layers.iter().try_for_each(|layer| {
                    paint_layer(&mut painter, layer, &project.defs, projection, &exists)
                })?;
                Ok(painter.finish())
            });
        let mut sheet = Sheet::new(&level.source, Ok(Default::default()));
        sheet.name = Some(level.name.clone());
        sheet.placement =
            Some(Placement { plane: level.plane.clone(), at: level.at, pitch: projection.tile });
        match painted {
            Ok((canvas, warnings)) => (sheet.canvas, sheet.warnings) = (Ok(canvas), warnings),
            Err(fault) => sheet.canvas = Err(sheet.error(fault)),
        }
        sheet
    };
    let is_wanted = |level: &&Level| {
        ![&level.name, level.source.name()].iter().any(|name| book.sections.excludes(name))
    };
    let mut sheets: Vec<Sheet> = project.levels.iter().filter(is_wanted).map(sheet).collect();
    pair_references(&mut sheets).map_err(|fault| job.source.error(fault))?;
    Ok(sheets)
}

pub(super) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let project = Project::load(&Origin::new(job.reading, job.source.clone()), &mut Vec::new())?;
    for layer in project.levels.iter().flat_map(|level| &level.layers) {
        for (id, corners) in corners(layer).map_err(|fault| job.source.error(fault))? {
            survey.add(&tile(layer, &project.defs, id), Count { tiles: corners.len(), objects: 0 });
        }
        for entity in &layer.entity_instances {
            survey.add(&object(entity, layer, Projection::square((1.0, 1.0))).thing, Count::OBJECT);
        }
    }
    Ok(())
}
