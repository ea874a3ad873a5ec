//! A number for each node: in one array, or in the tiles that a search has touched.

use crate::level::rules::NEVER;
use crate::prefetch::prefetch;
use crate::{Level, Pos};

/// The side of a tile.
pub(crate) const SIDE: usize = 64;
/// A tile *owns* all its cells but the outermost, which are its *rim*. So tiles overlap.
pub(crate) const OWNED: usize = SIDE - 2;
pub(crate) const CELLS: usize = SIDE * SIDE;
/// Stands for [`NEVER`] in a tile. Twice this fits an `i32`.
pub(crate) const NONE: i32 = (1 << 30) - 1;

/// The labels of a tile, row by row.
pub(crate) type Tile = Box<[i32]>;

/// How tiles cover a grid. They are numbered in reading order.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cover {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    across: usize,
}

impl Cover {
    pub(crate) fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols, across: cols.div_ceil(OWNED) }
    }

    pub(crate) fn tile_count(self) -> usize {
        self.rows.div_ceil(OWNED) * self.across
    }

    /// The tile that owns a room, and the room's cell in it.
    #[inline]
    pub(crate) fn owner(self, pos: Pos) -> (usize, usize) {
        let tile = pos.row / OWNED * self.across + pos.col / OWNED;
        (tile, (pos.row % OWNED + 1) * SIDE + pos.col % OWNED + 1)
    }

    /// Dividing in 32 bits is quicker, and a search has no more rooms.
    #[inline]
    fn pos(self, room: usize) -> Pos {
        let (room, cols) = (room as u32, self.cols as u32);
        Pos::new((room / cols) as usize, (room % cols) as usize)
    }

    /// The first room that a tile owns.
    #[inline]
    pub(crate) fn corner(self, tile: usize) -> Pos {
        Pos::new(tile / self.across * OWNED, tile % self.across * OWNED)
    }

    /// For each row of rooms that a tile owns: the first room, its cell, and how many they are.
    pub(crate) fn owned_rows(self, tile: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let corner = self.corner(tile);
        let count = OWNED.min(self.cols - corner.col);
        (0..OWNED.min(self.rows - corner.row)).map(move |row| {
            ((corner.row + row) * self.cols + corner.col, (row + 1) * SIDE + 1, count)
        })
    }
}

#[inline]
pub(crate) fn widened(label: i32) -> i64 {
    if label == NONE { NEVER } else { label.into() }
}

#[derive(Debug, Clone)]
pub(crate) struct Tiled {
    pub(crate) cover: Cover,
    /// `None` where no room has a label.
    pub(crate) tiles: Vec<Option<Tile>>,
    /// The labels of the nodes past the last room.
    pub(crate) hubs: Vec<i64>,
}

impl Tiled {
    #[inline]
    fn at(&self, pos: Pos) -> i64 {
        let (tile, cell) = self.cover.owner(pos);
        self.tiles[tile].as_ref().map_or(NEVER, |labels| widened(labels[cell]))
    }

    /// What `convert` makes of each room's label, in reading order.
    fn converted(&self, convert: impl Fn(i64) -> i64) -> Vec<i64> {
        let Cover { rows, cols, .. } = self.cover;
        let mut all = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            for col in (0..cols).step_by(OWNED) {
                let ((tile, cell), count) =
                    (self.cover.owner(Pos::new(row, col)), OWNED.min(cols - col));
                match &self.tiles[tile] {
                    Some(labels) => {
                        all.extend(labels[cell..][..count].iter().map(|&it| convert(widened(it))))
                    }
                    None => all.resize(all.len() + count, convert(NEVER)),
                }
            }
        }
        all
    }

    /// Takes each room's value off its label. One that is then above `highest` has none.
    pub(crate) fn enter_rooms(&mut self, values: &[i32], highest: i64) {
        let highest = highest.min((NONE - 1).into()) as i32;
        for (tile, labels) in self.tiles.iter_mut().enumerate() {
            let Some(labels) = labels else { continue };
            for (first, cell, count) in self.cover.owned_rows(tile) {
                for (label, value) in labels[cell..][..count].iter_mut().zip(&values[first..]) {
                    let before = label.wrapping_sub(*value).max(0);
                    *label = if (*label == NONE) | (before > highest) { NONE } else { before };
                }
            }
        }
    }
}

/// [`NEVER`] where a node has none.
#[derive(Debug, Clone)]
pub(crate) enum Labels {
    Array(Vec<i64>),
    Tiled(Tiled),
}

impl Labels {
    #[inline]
    pub(crate) fn get(&self, node: usize) -> i64 {
        match self {
            Self::Array(all) => all[node],
            Self::Tiled(tiled) => {
                let Cover { rows, cols, .. } = tiled.cover;
                if node >= rows * cols {
                    return tiled.hubs[node - rows * cols];
                }
                tiled.at(tiled.cover.pos(node))
            }
        }
    }

    /// Asks the cache for the label of a room. Any number will do.
    #[inline]
    pub(crate) fn prefetch(&self, room: usize) {
        match self {
            Self::Array(all) => prefetch(all, room),
            Self::Tiled(Tiled { cover, tiles, .. }) => {
                let (tile, cell) = cover.owner(cover.pos(room));
                if let Some(Some(labels)) = tiles.get(tile) {
                    prefetch(labels, cell);
                }
            }
        }
    }

    /// As [`get`](Self::get) for a room whose place is known, which saves a division.
    #[inline]
    pub(crate) fn at(&self, room: usize, pos: Pos) -> i64 {
        match self {
            Self::Array(all) => all[room],
            Self::Tiled(tiled) => tiled.at(pos),
        }
    }

    /// Shows `visit` each node that has a label, with that.
    pub(crate) fn each_known(&self, mut visit: impl FnMut(usize, i64)) {
        let (first, rest) = match self {
            Self::Array(all) => (0, all),
            Self::Tiled(Tiled { cover, tiles, hubs }) => {
                for (tile, labels) in tiles.iter().enumerate() {
                    let Some(labels) = labels else { continue };
                    for (first, cell, count) in cover.owned_rows(tile) {
                        let row = (first..).zip(&labels[cell..][..count]);
                        row.filter(|it| *it.1 != NONE).for_each(|it| visit(it.0, (*it.1).into()));
                    }
                }
                (cover.rows * cover.cols, hubs)
            }
        };
        (first..).zip(rest).filter(|it| *it.1 != NEVER).for_each(|it| visit(it.0, *it.1));
    }

    /// Replaces the labels of the first `nodes` nodes, which include all rooms, and drops the others.
    /// [`NEVER`] must stay, and in tiles any other new label must be below [`NONE`].
    #[inline]
    pub(crate) fn update(&mut self, nodes: usize, mut new: impl FnMut(usize, i64) -> i64) {
        match self {
            Self::Array(all) => {
                all.truncate(nodes);
                for (node, label) in all.iter_mut().enumerate() {
                    *label = new(node, *label);
                }
            }
            Self::Tiled(Tiled { cover, tiles, .. }) => {
                for (tile, labels) in tiles.iter_mut().enumerate() {
                    let Some(labels) = labels else { continue };
                    for (first, cell, count) in cover.owned_rows(tile) {
                        for (room, label) in (first..).zip(&mut labels[cell..][..count]) {
                            *label = new(room, widened(*label)).min(NONE.into()) as i32;
                        }
                    }
                }
            }
        }
    }

    /// What `convert` makes of each room's label, in reading order.
    pub(crate) fn into_converted(self, convert: impl Fn(i64) -> i64) -> Vec<i64> {
        match self {
            Self::Array(all) => all.into_iter().map(convert).collect(),
            Self::Tiled(tiled) => tiled.converted(convert),
        }
    }
}

/// What a search has found so far, for another to go on from.
pub(crate) struct Begun {
    /// Labels that are enough once they are raised by `more`. The last nodes may be left out.
    pub(crate) labels: Labels,
    pub(crate) more: i64,
    /// The nodes that may have offers left to make.
    pub(crate) open: Vec<usize>,
}

impl Begun {
    /// Shows `visit` each node that has a label, with that.
    pub(crate) fn each_known(&self, level: &Level, mut visit: impl FnMut(usize, i64)) {
        // A refill may have got its label too late to be lowered.
        self.labels.each_known(|node, label| {
            visit(node, if level.refills(node) { label.min(0) } else { label + self.more });
        });
    }
}

/// What a search that may give up has come to.
pub(crate) enum Found {
    Labels(Labels),
    Begun(Begun),
}
