//! Which rooms of a rectangle are stored, and the number of each.
//!
//! Joined maps lie one below the other, so a wide map beside a tall one would leave most of the
//! rectangle as padding. Such a frame stores only its bands.

use std::sync::Arc;

use crate::Pos;

/// Some rows of a frame, from its left edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Band {
    pub(crate) top: usize,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// The number of its first room.
    pub(crate) first: usize,
}

/// Rooms are numbered in reading order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// From the top down. `None` if the whole rectangle is stored.
    bands: Option<Arc<[Band]>>,
}

impl Frame {
    pub(crate) fn whole(rows: usize, cols: usize) -> Self {
        Self { rows, cols, bands: None }
    }

    pub(crate) fn of_bands(rows: usize, cols: usize, bands: Vec<Band>) -> Self {
        Self { rows, cols, bands: Some(bands.into()) }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.bands.is_none()
    }

    /// The number of a room; `None` if it is not stored.
    #[inline]
    pub(crate) fn find(&self, pos: Pos) -> Option<usize> {
        match &self.bands {
            None if pos.row < self.rows && pos.col < self.cols => {
                Some(pos.row * self.cols + pos.col)
            }
            None => None,
            Some(bands) => find_in(bands, pos),
        }
    }

    /// The number of a room that is stored.
    #[inline]
    pub(crate) fn index(&self, pos: Pos) -> usize {
        match &self.bands {
            None => pos.row * self.cols + pos.col,
            Some(bands) => find_in(bands, pos).expect("the room lies in a band"),
        }
    }

    #[inline]
    pub(crate) fn pos(&self, index: usize) -> Pos {
        match &self.bands {
            None => Pos::new(index / self.cols, index % self.cols),
            Some(bands) => pos_in(bands, index),
        }
    }

    /// The rooms that are stored, in the order of their numbers.
    pub(crate) fn rooms(&self) -> impl Iterator<Item = Pos> + use<> {
        let bands = match &self.bands {
            None => vec![Band { top: 0, rows: self.rows, cols: self.cols, first: 0 }],
            Some(bands) => bands.to_vec(),
        };
        bands.into_iter().flat_map(|Band { top, rows, cols, .. }| {
            (top..top + rows).flat_map(move |row| (0..cols).map(move |col| Pos::new(row, col)))
        })
    }

    /// What is stored for each room, spread over the whole rectangle.
    pub(crate) fn padded<T: Copy>(&self, stored: Vec<T>, padding: T) -> Vec<T> {
        if self.is_whole() {
            return stored;
        }
        let mut all = vec![padding; self.rows * self.cols];
        for (pos, item) in self.rooms().zip(stored) {
            all[pos.row * self.cols + pos.col] = item;
        }
        all
    }
}

fn find_in(bands: &[Band], pos: Pos) -> Option<usize> {
    let band = bands[bands.partition_point(|band| band.top <= pos.row).checked_sub(1)?];
    let row = pos.row - band.top;
    (row < band.rows && pos.col < band.cols).then(|| band.first + row * band.cols + pos.col)
}

fn pos_in(bands: &[Band], index: usize) -> Pos {
    let band = bands[bands.partition_point(|band| band.first <= index) - 1];
    let nth = index - band.first;
    Pos::new(band.top + nth / band.cols, nth % band.cols)
}
