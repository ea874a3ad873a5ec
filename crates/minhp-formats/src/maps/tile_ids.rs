//! A number grid whose numbers are the ids of tiles, as editors export a layer.

use std::collections::HashMap;

use minhp::{Grid, Pos};

use super::canvas::Canvas;
use super::legend::{Effect, Legend, Thing};
use crate::error::Fault;
use crate::job::Reading;

/// What is left of an id without Tiled's four flags for flips and turns.
pub(super) const ID_MASK: u32 = u32::MAX >> 4;

pub(crate) fn paint<'a>(
    reading: &Reading,
    ids: &Grid,
    legend: &'a Legend,
) -> Result<Canvas<'a>, Fault> {
    let (mut canvas, mut effects) = (Canvas::new(reading, ids.rows(), ids.cols())?, HashMap::new());
    effects.insert(None, Effect { wall: true, ..Effect::default() });
    // Tiled writes -1 for no tile.
    effects.insert(Some(-1), Effect::default());
    for pos in (0..ids.rows()).flat_map(|row| (0..ids.cols()).map(move |col| Pos::new(row, col))) {
        let id = ids.get(pos);
        if let (Some(id), None) = (id, effects.get(&id)) {
            let thing = Thing {
                tile: Some((String::new(), id.cast_unsigned() & ID_MASK)),
                ..Thing::default()
            };
            effects.insert(
                Some(id),
                legend
                    .effect(&thing, reading.scale)
                    .map_err(|fault| fault.within(pos))?
                    .unwrap_or_default(),
            );
        }
        canvas.paint(&[pos], &effects[&id])?;
    }
    Ok(canvas)
}
