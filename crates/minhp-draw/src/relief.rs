//! Light and shade on heights, as from a sun in the north-west.

use minhp::{Pos, Terrain};

/// For each room, a brightness around 1. Slopes are exaggerated alike, so that gentle land
/// has relief too. `reach` is how many rows and columns away the neighbours are.
pub(crate) fn shades(
    terrain: &Terrain,
    rooms: impl Iterator<Item = Pos>,
    reach: (usize, usize),
) -> Vec<f32> {
    let (dy, dx) = terrain.spacing();
    let facing = |pos: Pos| {
        let Some(here) = terrain.height(pos) else { return 0.0 };
        let at = |row, col| terrain.height(Pos::new(row, col)).unwrap_or(here);
        let southwards = (at(pos.row + reach.0, pos.col)
            - at(pos.row.wrapping_sub(reach.0), pos.col))
            / (dy * reach.0 as f64);
        let eastwards = (at(pos.row, pos.col + reach.1)
            - at(pos.row, pos.col.wrapping_sub(reach.1)))
            / (dx * reach.1 as f64);
        (southwards + eastwards) as f32
    };
    let facings: Vec<f32> = rooms.map(facing).collect();
    let usual =
        (facings.iter().map(|facing| facing * facing).sum::<f32>() / facings.len() as f32).sqrt();
    facings
        .into_iter()
        .map(|facing| 0.92 + 0.26 * (facing / (2.0 * usual).max(f32::MIN_POSITIVE)).tanh())
        .collect()
}
