//! Where the maps of a level lie in a picture, as cells of one grid.

use std::collections::BTreeMap;

use minhp::{Atlas, Level, Map, Pos};

/// The least cells between maps that do not touch. An even number keeps the stagger.
const GAP: usize = 2;
const MOST_IN_ORDER: usize = 60;

/// One map in the picture.
#[derive(Debug, Clone)]
pub(crate) struct Block {
    /// Empty for a level's only map.
    pub(crate) name: String,
    /// The row of the level's grid that it begins at.
    pub(crate) first_row: usize,
    /// Its rows and columns, and the cell of its top left room.
    pub(crate) size: (usize, usize),
    pub(crate) at: (usize, usize),
}

#[derive(Debug, Clone)]
pub(crate) struct Arrangement {
    pub(crate) size: (usize, usize),
    pub(crate) blocks: Vec<Block>,
    /// The cells above each plane, for its name.
    pub(crate) gap: usize,
    atlas: Atlas,
}

impl Block {
    /// Its rooms, as the level knows them.
    pub(crate) fn rooms(&self) -> impl Iterator<Item = Pos> {
        let rows = self.first_row..self.first_row + self.size.0;
        rows.flat_map(|row| (0..self.size.1).map(move |col| Pos::new(row, col)))
    }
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

/// Moves the blocks of one plane to where its maps lie, from `(0, 0)` on, and gives its size.
fn arrange_plane(members: &[usize], maps: &[Map], blocks: &mut [Block]) -> (usize, usize) {
    let maps = members.iter().map(|&nth| &maps[nth]);
    let rows = close_gaps(&Vec::from_iter(maps.clone().map(|map| (map.origin.0, map.rows))));
    let cols = close_gaps(&Vec::from_iter(maps.map(|map| (map.origin.1, map.cols))));
    for (&nth, at) in members.iter().zip(rows.into_iter().zip(cols)) {
        blocks[nth].at = at;
    }
    extent(members.iter().map(|&nth| &blocks[nth]))
}

fn extent<'a>(blocks: impl Iterator<Item = &'a Block>) -> (usize, usize) {
    blocks.fold((0, 0), |size, block| {
        (size.0.max(block.at.0 + block.size.0), size.1.max(block.at.1 + block.size.1))
    })
}

/// Planes stand side by side on shelves, which make about a square.
fn arrange(maps: &[Map], gap: usize) -> Vec<Block> {
    let (mut blocks, mut planes) = (Vec::new(), BTreeMap::<usize, Vec<usize>>::new());
    for (nth, map) in maps.iter().enumerate() {
        let (name, first_row) = (map.name.clone(), map.in_level(Pos::default()).row);
        blocks.push(Block { name, first_row, size: (map.rows, map.cols), at: (0, 0) });
        planes.entry(map.plane).or_default().push(nth);
    }
    let area: usize = maps.iter().map(|map| (map.rows + gap) * (map.cols + GAP)).sum();
    let (mut corner, mut bottom) = ((gap, 0), 0);
    let mut planes = Vec::from_iter(planes.into_values());
    if planes.len() > MOST_IN_ORDER {
        // Those of a like height share a shelf, so that little room is lost.
        planes.sort_by_key(|members| std::cmp::Reverse(maps[members[0]].rows));
    }
    for members in &planes {
        let size = arrange_plane(members, maps, &mut blocks);
        if corner.1 > 0 && corner.1 + size.1 > (area + area / 2).isqrt() {
            corner = (bottom + gap, 0);
        }
        for &nth in members {
            blocks[nth].at.0 += corner.0;
            blocks[nth].at.1 += corner.1;
        }
        bottom = bottom.max((corner.0 + size.0).next_multiple_of(2));
        corner.1 = (corner.1 + size.1 + 1).next_multiple_of(2);
    }
    blocks
}

impl Arrangement {
    pub(crate) fn of(level: &Level) -> Self {
        let atlas = level.notation().atlas.clone();
        // The smaller rooms are drawn, the more of them a name is high.
        let rooms: usize = atlas.maps().iter().map(|map| map.rows * map.cols).sum();
        let gap = (rooms.isqrt() / 100).next_multiple_of(2).max(GAP);
        let mut blocks = arrange(atlas.maps(), gap);
        if blocks.is_empty() {
            let size = (level.grid().rows(), level.grid().cols());
            blocks.push(Block { name: String::new(), first_row: 0, size, at: (0, 0) });
        }
        Self { size: extent(blocks.iter()), blocks, gap, atlas }
    }

    /// The row and column of a room's cell.
    pub(crate) fn cell(&self, pos: Pos) -> (usize, usize) {
        let (nth, pos) = self.atlas.locate(pos).unwrap_or((0, pos));
        (self.blocks[nth].at.0 + pos.row, self.blocks[nth].at.1 + pos.col)
    }
}
