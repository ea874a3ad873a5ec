//! Where the maps of a level lie in a picture, as cells of one grid.

use std::collections::BTreeMap;

use minhp::{Atlas, Level, Map, Pos};

/// Cells between maps that do not touch, and above each plane for its name. An even number
/// keeps the stagger.
const GAP: usize = 2;

/// One map in the picture.
pub(crate) struct Block {
    /// Empty for a level's only map.
    pub(crate) name: String,
    /// The row of the level's grid that it begins at.
    pub(crate) first_row: usize,
    /// Its rows and columns, and the cell of its top left room.
    pub(crate) size: (usize, usize),
    pub(crate) at: (usize, usize),
}

pub(crate) struct Layout {
    pub(crate) size: (usize, usize),
    pub(crate) blocks: Vec<Block>,
    atlas: Atlas,
}

/// Where some stretches begin once the gaps between them are closed to about [`GAP`].
fn close_gaps(stretches: &[(i64, usize)]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..stretches.len()).collect();
    order.sort_by_key(|&nth| stretches[nth].0);
    let (mut starts, mut removed) = (vec![0; stretches.len()], stretches[order[0]].0 & !1);
    let mut end = removed;
    for nth in order {
        let (start, length) = stretches[nth];
        removed += (start - end - GAP as i64).max(0) & !1;
        (starts[nth], end) = ((start - removed) as usize, end.max(start + length as i64));
    }
    starts
}

/// The maps of one plane, from its own corner.
fn plane(maps: &[(usize, &Map)]) -> Vec<(usize, Block)> {
    let rows = close_gaps(&Vec::from_iter(maps.iter().map(|(_, map)| (map.origin.0, map.rows))));
    let cols = close_gaps(&Vec::from_iter(maps.iter().map(|(_, map)| (map.origin.1, map.cols))));
    let block = |(&(nth, map), at): (&(usize, &Map), _)| {
        (
            nth,
            Block {
                name: map.name.clone(),
                first_row: map.in_level(Pos::default()).row,
                size: (map.rows, map.cols),
                at,
            },
        )
    };
    maps.iter().zip(rows.into_iter().zip(cols)).map(block).collect()
}

fn extent<'a>(blocks: impl Iterator<Item = &'a Block>) -> (usize, usize) {
    blocks.fold((0, 0), |size, block| {
        (size.0.max(block.at.0 + block.size.0), size.1.max(block.at.1 + block.size.1))
    })
}

impl Layout {
    pub(crate) fn of(level: &Level) -> Self {
        let (atlas, mut planes) = (level.notation().atlas.clone(), BTreeMap::<_, Vec<_>>::new());
        atlas
            .maps()
            .iter()
            .enumerate()
            .for_each(|found| planes.entry(found.1.plane).or_default().push(found));
        let area: usize = atlas.maps().iter().map(|map| (map.rows + GAP) * (map.cols + GAP)).sum();
        // Planes stand side by side on shelves, which make about a square.
        let (mut placed, mut corner, mut bottom) = (BTreeMap::new(), (GAP, 0), 0);
        for blocks in planes.values().map(|maps| plane(maps)) {
            let size = extent(blocks.iter().map(|block| &block.1));
            if corner.1 > 0 && corner.1 + size.1 > (area + area / 2).isqrt() {
                corner = (bottom + GAP, 0);
            }
            for (nth, block) in blocks {
                placed.insert(
                    nth,
                    Block { at: (corner.0 + block.at.0, corner.1 + block.at.1), ..block },
                );
            }
            bottom = bottom.max((corner.0 + size.0).next_multiple_of(2));
            corner.1 = (corner.1 + size.1 + 1).next_multiple_of(2);
        }
        let whole = Block {
            name: String::new(),
            first_row: 0,
            size: (level.grid().rows(), level.grid().cols()),
            at: (0, 0),
        };
        let blocks = if placed.is_empty() { vec![whole] } else { placed.into_values().collect() };
        Self { size: extent(blocks.iter()), blocks, atlas }
    }

    /// The row and column of a room's cell.
    pub(crate) fn cell(&self, pos: Pos) -> (usize, usize) {
        let (nth, pos) = self.atlas.locate(pos).unwrap_or((0, pos));
        (self.blocks[nth].at.0 + pos.row, self.blocks[nth].at.1 + pos.col)
    }
}
