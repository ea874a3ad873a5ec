//! Tiled maps, as TMX and as JSON.

mod document;
mod layer_data;
mod map;
mod node;
mod shape;
mod tilesets;
mod xml;

use std::collections::{BTreeMap, HashMap};

use minhp::Pos;

use super::Survey;
use super::paint::Canvas;
use super::survey::Count;
use crate::error::{Error, Fault, fault, quoted};
use crate::reader::Job;
use map::{Frame, Map};

fn origin_note(frame: Frame) -> Option<String> {
    let (x, y) = (frame.left, frame.top);
    (x != 0 || y != 0).then(|| {
        format!("row 0, column 0 of this infinite map is the editor's tile x = {x}, y = {y}")
    })
}

pub(super) fn paint<'a>(job: &mut Job<'a>) -> Result<Canvas<'a>, Error> {
    let document = document::parse(&job.source)?;
    let map = Map::load(job, &document)?;
    paint_map(job, &map).map_err(|fault| job.source.error(fault))
}

fn paint_map<'a>(job: &mut Job<'a>, map: &Map<'_>) -> Result<Canvas<'a>, Fault> {
    let (reader, frame) = (job.reader, map.frame(job.reader)?);
    let mut canvas = Canvas::new(reader, frame.rows, frame.cols)?;
    let mut tileset_of_id = HashMap::new();
    for layer in &map.tile_layers {
        let mut effects = HashMap::new();
        layer.each_tile(reader, |x, y, gid| {
            let outside = || fault(format!("the tile at x = {x}, y = {y} lies outside the map"), document::RESAVE);
            let pos: Pos = frame.pos(x, y).ok_or_else(outside)?;
            let effect = match effects.get(&gid) {
                Some(&effect) => effect,
                None => {
                    let mut look_up = || {
                        let thing = map.tilesets.thing(gid, &layer.layers)?;
                        let (tileset, id) = thing.tile.clone().unwrap_or_default();
                        if let Some((line, _)) = reader.legend.bare_ids().find(|bare| bare.1 == id)
                            && *tileset_of_id.entry(id).or_insert_with(|| tileset.clone()) != tileset
                        {
                            let cause = format!("several tilesets have a tile {id}, so the entry on line {line} of the rules is unclear");
                            return Err(fault(cause, format!("add `tileset = \"{tileset}\"` to it, or another tileset's name")));
                        }
                        reader.legend.effect(&thing, reader.scale)
                    };
                    *effects.entry(gid).or_insert(look_up().map_err(|fault| fault.within(format!("the tile at {pos}")))?)
                }
            };
            effect.map_or(Ok(()), |effect| canvas.paint(&[pos], &effect))
        })?;
        if layer.is_shifted && effects.values().any(Option::is_some) {
            job.warn(format!(
                "{} is drawn with an offset, but its tiles count in their own rooms",
                layer.title()
            ));
        }
    }
    for object in &map.objects {
        let title = || {
            format!(
                "object {} on layer {}",
                object.id,
                quoted(object.thing.layers.last().map_or("", |name| name))
            )
        };
        let effect = reader
            .legend
            .effect(&object.thing, reader.scale)
            .map_err(|fault| fault.within(title()))?;
        let Some(effect) = effect else { continue };
        let rooms = object.shape.rooms(frame);
        let settings = &reader.settings;
        let is_an_end =
            effect.start && settings.start.is_none() || effect.goal && settings.goals.is_empty();
        if rooms.is_empty() && is_an_end {
            return Err(fault(
                format!("{} is the start or a goal, but lies outside the map", title()),
                "move it into a room",
            ));
        } else if rooms.is_empty() {
            job.warn(format!("{} lies outside the map and does nothing", title()));
        }
        canvas.paint(&rooms, &effect)?;
    }
    origin_note(frame).inspect(|note| job.warn(note));
    if !canvas.has_walls() {
        job.warn("the map has no wall at all; say what a wall is with `wall = true` in the rules file, which `minhp legend` starts");
    }
    Ok(canvas)
}

pub(super) fn survey(job: &Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let document = document::parse(&job.source)?;
    let map = Map::load(job, &document)?;
    let mut add_all = || {
        origin_note(map.frame(job.reader)?)
            .inspect(|note| survey.add_note(&format!("{}: {note}.", job.source.name())));
        for layer in &map.tile_layers {
            let mut counts = BTreeMap::new();
            layer.each_tile(job.reader, |_, _, gid| {
                *counts.entry(gid).or_default() += 1;
                Ok(())
            })?;
            for (gid, tiles) in counts {
                survey.add(&map.tilesets.thing(gid, &layer.layers)?, Count { tiles, objects: 0 });
            }
        }
        map.objects
            .iter()
            .for_each(|object| survey.add(&object.thing, Count { tiles: 0, objects: 1 }));
        Ok(())
    };
    add_all().map_err(|fault: Fault| job.source.error(fault))
}
