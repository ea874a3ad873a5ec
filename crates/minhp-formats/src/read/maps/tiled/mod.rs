//! Tiled maps, as TMX and as JSON, and worlds of them.

mod classes;
mod layer_data;
mod map;
mod model;
mod outline;
mod parse;
mod tilesets;
mod world;
mod xml;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::painter::{Flip, Painter};
use super::projection::{Frame, Point};
use super::sheet::{Book, Placement, Sheet, pair_references};
use super::survey::{Count, Survey};
use super::tile_ids::ID_MASK;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::job::Job;
use crate::read::references::{Origin, identity};
use layer_data::each_tile;
use map::{Map, TileLayer};
pub(crate) use world::is_world;

fn origin_note(frame: Frame) -> Option<String> {
    let (x, y) = (frame.left, frame.top);
    (x != 0 || y != 0).then(|| {
        format!("row 0, column 0 of this infinite map is the editor's tile x = {x}, y = {y}")
    })
}

/// A map, or the maps of a world.
pub(super) fn paint(job: &Job<'_>, book: Book<'_>) -> Result<Vec<Sheet>, Error> {
    let origin = Origin::new(job.reading, job.source.clone());
    let Some(maps) = world::maps(&origin)? else {
        return Ok(vec![paint_map(&origin, book, None)?]);
    };
    let plane = identity(&job.source).to_string_lossy().into_owned();
    let maps = maps.iter().filter(|(map, _)| !book.sections.excludes(map.source.name()));
    let sheets = maps.map(|(map, at)| {
        let sheet = paint_map(map, book, Some((&plane, *at)));
        let sheet = sheet.unwrap_or_else(|error| Sheet::new(&map.source, Err(error)));
        Sheet { name: Some(map.source.stem()), ..sheet }
    });
    Ok(sheets.collect())
}

fn paint_map(
    origin: &Origin<'_>,
    book: Book<'_>,
    world: Option<(&str, Point)>,
) -> Result<Sheet, Error> {
    let (source, mut warnings) = (&origin.source, Vec::new());
    let map = Map::load(origin, &mut warnings)?;
    let paint_all = || {
        let (frame, settings) =
            (map.frame(origin.reading)?, book.sections.settings(source.name(), None));
        let mut painter = Painter::new(origin.reading, book.legend, settings, frame)?;
        (painter.canvas.tiling, painter.warnings) = (map.projection.tiling, warnings);
        map.tile_layers
            .iter()
            .try_for_each(|layer| paint_tiles(&mut painter, origin, &map, layer))?;
        let ids: HashSet<&str> = map.objects.iter().map(|object| &*object.id).collect();
        map.objects
            .iter()
            .try_for_each(|object| painter.paint_object(object, |id| ids.contains(id)))?;
        painter.warnings.extend(origin_note(frame));
        let placement = world.map(|(plane, at)| {
            let (pitch, at) = (map.projection.pitch(), map.corner(at));
            let at = (at.0 + frame.left as f64 * pitch.0, at.1 + frame.top as f64 * pitch.1);
            Placement { plane: plane.to_owned(), at, pitch }
        });
        let (canvas, warnings) = painter.finish();
        let mut sheet = Sheet { warnings, placement, ..Sheet::new(source, Ok(canvas)) };
        pair_references(std::slice::from_mut(&mut sheet)).map(|()| sheet)
    };
    paint_all().map_err(|fault: Fault| source.error(fault))
}

fn paint_tiles(
    painter: &mut Painter<'_>,
    origin: &Origin<'_>,
    map: &Map,
    layer: &TileLayer,
) -> Result<(), Fault> {
    let mut effects = HashMap::new();
    each_tile(&layer.file, origin.reading, |x, y, gid| {
        let outside =
            || fault(format!("the tile at x = {x}, y = {y} lies outside the map"), model::RESAVE);
        let pos = painter.frame.pos(x, y).ok_or_else(outside)?;
        let effect = match effects.entry(gid) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let effect =
                    map.tile(gid, &layer.inherited).and_then(|thing| painter.tile_effect(&thing));
                let effect = effect.map_err(|fault| fault.within(format!("the tile at {pos}")))?;
                if let Some(effect) = &effect {
                    let [across, upside_down, diagonally] =
                        [31, 30, 29].map(|bit| gid >> bit & 1 == 1);
                    painter.check_flip(effect, Flip { diagonally, across, upside_down });
                }
                new.insert(effect)
            }
        };
        effect.as_ref().map_or(Ok(()), |effect| painter.canvas.paint(&[pos], effect))
    })?;
    if layer.is_shifted && effects.values().any(Option::is_some) {
        let name = quoted(&layer.file.name);
        painter.warnings.push(format!(
            "the layer {name} is drawn with an offset, but its tiles count in their own rooms"
        ));
    }
    Ok(())
}

pub(super) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let origin = Origin::new(job.reading, job.source.clone());
    let maps = world::maps(&origin)?.unwrap_or_else(|| vec![(origin, Point::default())]);
    maps.iter().try_for_each(|(origin, _)| survey_map(origin, survey))
}

fn survey_map(origin: &Origin<'_>, survey: &mut Survey) -> Result<(), Error> {
    let map = Map::load(origin, &mut Vec::new())?;
    let mut add_all = || {
        if let Some(note) = origin_note(map.frame(origin.reading)?) {
            survey.add_note(&format!("{}: {note}.", origin.source.name()));
        }
        for layer in &map.tile_layers {
            let mut counts = BTreeMap::new();
            each_tile(&layer.file, origin.reading, |_, _, gid| {
                *counts.entry(gid & ID_MASK).or_default() += 1;
                Ok(())
            })?;
            for (gid, tiles) in counts {
                survey.add(&map.tile(gid, &layer.inherited)?, Count { tiles, objects: 0 });
            }
        }
        map.objects.iter().for_each(|object| survey.add(&object.thing, Count::OBJECT));
        Ok(())
    };
    add_all().map_err(|fault: Fault| origin.source.error(fault))
}
