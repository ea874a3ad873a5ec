//! Tiled maps, as TMX and as JSON.

mod classes;
mod layer_data;
mod map;
pub(super) mod model;
mod parse;
mod tilesets;
mod xml;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use super::canvas::Canvas;
use super::legend::{Effect, Legend, Thing};
use super::shape::Frame;
use super::survey::{Count, Survey};
use crate::error::{Error, Fault, fault, quoted};
use crate::job::Job;
use crate::settings::Settings;
use layer_data::each_tile;
use map::{Map, Object, TileLayer};

fn origin_note(frame: Frame) -> Option<String> {
    let (x, y) = (frame.left, frame.top);
    (x != 0 || y != 0).then(|| {
        format!("row 0, column 0 of this infinite map is the editor's tile x = {x}, y = {y}")
    })
}

struct Painter<'j, 'r, 'a> {
    job: &'j mut Job<'r>,
    map: &'j Map,
    legend: &'a Legend,
    frame: Frame,
    canvas: Canvas<'a>,
    /// The tileset in which each id was first met that an entry names alone.
    tileset_of_id: HashMap<u32, String>,
}

pub(crate) fn paint<'a>(
    job: &mut Job<'_>,
    legend: &'a Legend,
    settings: &Settings,
) -> Result<Canvas<'a>, Error> {
    let (map, source) = (Map::load(job)?, job.source.clone());
    let mut paint_all = || {
        let frame = map.frame(job.reading)?;
        let canvas = Canvas::new(job.reading, frame.rows, frame.cols)?;
        let mut painter =
            Painter { job, map: &map, legend, frame, canvas, tileset_of_id: HashMap::new() };
        map.tile_layers.iter().try_for_each(|layer| painter.paint_tiles(layer))?;
        map.objects.iter().try_for_each(|object| painter.paint_object(object, settings))?;
        let canvas = painter.canvas;
        origin_note(frame).into_iter().for_each(|note| job.warn(note));
        if !canvas.has_walls() {
            job.warn("the map has no wall at all; say what a wall is with `wall = true` in the rules file, which `minhp legend` starts");
        }
        Ok(canvas)
    };
    paint_all().map_err(|fault: Fault| source.error(fault))
}

impl<'a> Painter<'_, '_, 'a> {
    fn effect(&mut self, thing: &Thing) -> Result<Option<Effect<'a>>, Fault> {
        if let Some((tileset, id)) = &thing.tile
            && let Some(line) = self.legend.line_with_only_id(*id)
            && self.tileset_of_id.entry(*id).or_insert_with(|| tileset.clone()) != tileset
        {
            let cause = format!(
                "several tilesets have a tile {id}, so the entry on line {line} of the rules is unclear"
            );
            return Err(fault(
                cause,
                format!("add `tileset = \"{tileset}\"` to it, or another tileset's name"),
            ));
        }
        self.legend.effect(thing, self.job.reading.scale)
    }

    fn paint_tiles(&mut self, layer: &TileLayer) -> Result<(), Fault> {
        let mut effects = HashMap::new();
        each_tile(&layer.file, self.job.reading, |x, y, gid| {
            let outside = || {
                fault(format!("the tile at x = {x}, y = {y} lies outside the map"), model::RESAVE)
            };
            let pos = self.frame.pos(x, y).ok_or_else(outside)?;
            let effect = match effects.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let effect =
                        self.map.tile(gid, &layer.setting).and_then(|thing| self.effect(&thing));
                    new.insert(effect.map_err(|fault| fault.within(format!("the tile at {pos}")))?)
                }
            };
            effect.as_ref().map_or(Ok(()), |effect| self.canvas.paint(&[pos], effect))
        })?;
        if layer.is_shifted && effects.values().any(Option::is_some) {
            let name = quoted(&layer.file.name);
            self.job.warn(format!(
                "the layer {name} is drawn with an offset, but its tiles count in their own rooms"
            ));
        }
        Ok(())
    }

    fn paint_object(&mut self, object: &Object, settings: &Settings) -> Result<(), Fault> {
        let title = || {
            format!(
                "object {} on layer {}",
                object.id,
                quoted(object.thing.layers.last().map_or("", |name| name))
            )
        };
        let effect = self
            .legend
            .effect(&object.thing, self.job.reading.scale)
            .map_err(|fault| fault.within(title()))?;
        let Some(effect) = effect else { return Ok(()) };
        let rooms = object.shape.rooms(self.frame);
        let is_an_end =
            effect.start && settings.start.is_none() || effect.goal && settings.goals.is_empty();
        if rooms.is_empty() && is_an_end {
            return Err(fault(
                format!("{} is the start or a goal, but lies outside the map", title()),
                "move it into a room",
            ));
        } else if rooms.is_empty() {
            self.job.warn(format!("{} lies outside the map and does nothing", title()));
        }
        self.canvas.paint(&rooms, &effect)
    }
}

pub(crate) fn survey(job: &mut Job<'_>, survey: &mut Survey) -> Result<(), Error> {
    let map = Map::load(job)?;
    let mut add_all = || {
        origin_note(map.frame(job.reading)?)
            .inspect(|note| survey.add_note(&format!("{}: {note}.", job.source.name())));
        for layer in &map.tile_layers {
            let mut counts = BTreeMap::new();
            each_tile(&layer.file, job.reading, |_, _, gid| {
                *counts.entry(gid).or_default() += 1;
                Ok(())
            })?;
            for (gid, tiles) in counts {
                survey.add(&map.tile(gid, &layer.setting)?, Count { tiles, objects: 0 });
            }
        }
        map.objects
            .iter()
            .for_each(|object| survey.add(&object.thing, Count { tiles: 0, objects: 1 }));
        Ok(())
    };
    add_all().map_err(|fault: Fault| job.source.error(fault))
}
