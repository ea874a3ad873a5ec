//! How a map's pixels relate to its rooms and to the screen.

use minhp::{Pos, Tiling};

pub(super) type Point = (f64, f64);

/// The editor's tiles that are rooms of the level.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// How many of its first rows and columns are no part of the map. They keep its stagger.
    pub(super) padding: Pos,
}

impl Frame {
    /// That of a map that begins at the editor's origin.
    pub(super) fn sized(rows: usize, cols: usize) -> Self {
        Self { left: 0, top: 0, rows, cols, padding: Pos::default() }
    }

    pub(super) fn padding_rooms(self) -> Vec<Pos> {
        let row = (0..self.cols * self.padding.row).map(|col| Pos::new(0, col));
        row.chain((0..self.rows * self.padding.col).map(|row| Pos::new(row, 0))).collect()
    }

    pub(super) fn pos(self, x: i64, y: i64) -> Option<Pos> {
        let within = |at: i64, start, count| {
            usize::try_from(at.checked_sub(start)?).ok().filter(|&at| at < count)
        };
        let pos = Pos::new(within(y, self.top, self.rows)?, within(x, self.left, self.cols)?);
        (pos.row >= self.padding.row && pos.col >= self.padding.col).then_some(pos)
    }

    /// The editor's x and y of its rooms between two corners, and one beyond them all round.
    pub(super) fn around(
        self,
        low: (i64, i64),
        high: (i64, i64),
    ) -> impl Iterator<Item = (i64, i64)> {
        let span = |from: i64, to: i64, start: i64, count: usize| {
            (from - 1).max(start)..=(to + 1).min(start + count as i64 - 1)
        };
        let columns = span(low.0, high.0, self.left, self.cols);
        span(low.1, high.1, self.top, self.rows)
            .flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Projection {
    pub(super) tile: Point,
    /// Then an object's x and y run along the rooms' edges, both in tile heights.
    pub(super) is_isometric: bool,
    pub(super) tiling: Tiling,
    /// The length of those sides of a hexagon that run across its shifted lines.
    pub(super) side: f64,
}

impl Projection {
    pub(super) fn square(tile: Point) -> Self {
        Self { tile, is_isometric: false, tiling: Tiling::Squares, side: 0.0 }
    }

    pub(super) fn on_screen(self, (x, y): Point) -> Point {
        if self.is_isometric {
            ((x - y) * self.tile.0 / self.tile.1 / 2.0, (x + y) / 2.0)
        } else {
            (x, y)
        }
    }

    pub(super) fn on_map(self, (x, y): Point) -> Point {
        let across = x * self.tile.1 / self.tile.0;
        if self.is_isometric { (y + across, y - across) } else { (x, y) }
    }

    /// The pixels from one column to the next, and from one row to the next.
    pub(super) fn pitch(self) -> Point {
        // Tiled works in whole pixels, so each slanted side spans a whole number of them.
        let even = |length: f64| ((length / 2.0).floor() * 2.0).max(2.0);
        let tight = |length: f64| (((length - self.side) / 2.0).trunc() + self.side).max(1.0);
        match self.tiling.stagger() {
            Some(stagger) if stagger.is_by_row() => (even(self.tile.0), tight(self.tile.1)),
            Some(_) => (tight(self.tile.0), even(self.tile.1)),
            None => (if self.is_isometric { self.tile.1 } else { self.tile.0 }, self.tile.1),
        }
    }

    /// The centre of the room at the editor's x and y.
    pub(super) fn centre(self, (x, y): (i64, i64)) -> Point {
        let (pitch, tile) = (self.pitch(), self.tile);
        let Some(stagger) = self.tiling.stagger() else {
            return ((x as f64 + 0.5) * pitch.0, (y as f64 + 0.5) * pitch.1);
        };
        let shift = |line, counts| if counts && stagger.shifts(line) { 0.5 } else { 0.0 };
        (
            (x as f64 + shift(y, stagger.is_by_row())) * pitch.0 + tile.0 / 2.0,
            (y as f64 + shift(x, !stagger.is_by_row())) * pitch.1 + tile.1 / 2.0,
        )
    }

    /// The editor's x and y of the room that a point lies in.
    pub(super) fn room_at(self, point: Point) -> (i64, i64) {
        let (pitch, whole) = (self.pitch(), |at: f64| at.floor().clamp(-1e15, 1e15) as i64);
        let (x, y) = (whole(point.0 / pitch.0), whole(point.1 / pitch.1));
        let distance = |room| {
            let (dx, dy) = (self.centre(room).0 - point.0, self.centre(room).1 - point.1);
            match self.tiling {
                Tiling::Diamonds(_) => dx.abs() / self.tile.0 + dy.abs() / self.tile.1,
                _ => dx.hypot(dy),
            }
        };
        let near = [(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)].into_iter();
        let near = near.take(if self.tiling == Tiling::Squares { 1 } else { 4 });
        near.min_by(|&one, &other| distance(one).total_cmp(&distance(other))).unwrap_or((x, y))
    }
}
