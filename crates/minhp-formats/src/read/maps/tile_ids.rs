//! A number grid whose numbers are the ids of tiles, as editors export a layer.

use std::collections::HashMap;
use std::rc::Rc;

use minhp::{Grid, Pos};

use super::canvas::Canvas;
use super::survey::{Count, Survey};
use crate::error::Fault;
use crate::read::job::Reading;
use crate::rules::effect::{Effect, Thing};
use crate::rules::legend::Legend;

/// What is left of an id without Tiled's four flags for flips and turns.
pub(super) const ID_MASK: u32 = u32::MAX >> 4;

fn tile(id: i32) -> Thing {
    Thing { tile: Some((String::new(), id.cast_unsigned() & ID_MASK)), ..Thing::default() }
}

fn cells(ids: &Grid) -> impl Iterator<Item = (Pos, Option<i32>)> {
    let rooms = (0..ids.rows()).flat_map(|row| (0..ids.cols()).map(move |col| Pos::new(row, col)));
    rooms.map(|pos| (pos, ids.get(pos)))
}

pub(crate) fn paint(reading: &Reading, ids: &Grid, legend: &Legend) -> Result<Canvas, Fault> {
    let (mut canvas, mut effects) = (Canvas::new(reading, ids.rows(), ids.cols())?, HashMap::new());
    effects.insert(None, Rc::new(Effect { wall: true, ..Effect::default() }));
    // Tiled writes -1 for no tile.
    effects.insert(Some(-1), Rc::default());
    for (pos, id) in cells(ids) {
        if let (Some(id), None) = (id, effects.get(&id)) {
            let effect =
                legend.effect(&tile(id), reading.scale).map_err(|fault| fault.within(pos))?;
            effects.insert(Some(id), effect.unwrap_or_default());
        }
        canvas.paint(&[pos], &effects[&id])?;
    }
    Ok(canvas)
}

pub(crate) fn survey(ids: &Grid, survey: &mut Survey) {
    let mut counts = HashMap::new();
    cells(ids)
        .filter_map(|cell| cell.1)
        .filter(|&id| id != -1)
        .for_each(|id| *counts.entry(id).or_default() += 1);
    counts.into_iter().for_each(|(id, tiles)| survey.add(&tile(id), Count { tiles, objects: 0 }));
}
