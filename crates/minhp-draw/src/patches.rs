//! The rooms, gathered into as many patches as a medium can show.

use minhp::{Layout, Pos};

use crate::arrangement::{Arrangement, Block};
use crate::{Scene, relief};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Patch {
    Wall,
    /// Between the maps of a level.
    Outside,
    /// The walker cannot get there, or no health is enough from there.
    Beyond,
    /// The mean need or value.
    Amount(f64),
}

impl Patch {
    pub(crate) fn amount(self) -> Option<f64> {
        if let Self::Amount(amount) = self { Some(amount) } else { None }
    }
}

/// The rooms of one patch, counted.
#[derive(Clone, Copy, Default)]
struct Tally {
    rooms: u32,
    walls: u32,
    /// The rooms with an amount, and the sum of those.
    colored: u32,
    sum: f64,
}

impl Tally {
    #[inline]
    fn add(&mut self, scene: &Scene, pos: Pos) {
        self.rooms += 1;
        self.walls += u32::from(scene.level.grid().get(pos).is_none());
        if let Some(amount) = scene.colored_amount(pos) {
            self.colored += 1;
            self.sum += amount as f64;
        }
    }

    fn patch(self) -> Patch {
        match self.colored {
            _ if self.rooms == 0 => Patch::Outside,
            _ if self.walls > self.rooms - self.rooms / 4 - 1 => Patch::Wall,
            0 => Patch::Beyond,
            colored => Patch::Amount(self.sum / f64::from(colored)),
        }
    }
}

pub(crate) struct Patches<'a> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// How many rows and columns of rooms make a patch.
    pub(crate) span: (usize, usize),
    pub(crate) all: Vec<Patch>,
    /// The brightness of each, on terrain; else empty.
    pub(crate) shades: Vec<f32>,
    arrangement: &'a Arrangement,
    /// The least and the greatest amount.
    pub(crate) range: (f64, f64),
}

impl<'a> Patches<'a> {
    /// Where the patches lie, without what they hold.
    pub(crate) fn empty(scene: &'a Scene, max_rows: usize, max_cols: usize) -> Self {
        /// A thin grid is squeezed along its length only, to stay this thick.
        const THINNEST: usize = 24;
        let arrangement = &scene.arrangement;
        let (rows, cols) = arrangement.size;
        let even = rows.div_ceil(max_rows).max(cols.div_ceil(max_cols));
        let span_of = |rooms: usize, most: usize| even.min(rooms.div_ceil(THINNEST.min(most)));
        let span = match scene.level.layout() {
            // A node is a patch of its own, wherever it is drawn.
            Layout::Graph(_) => (1, 1),
            _ => (span_of(rows, max_rows), span_of(cols, max_cols)),
        };
        let (rows, cols) = (rows.div_ceil(span.0), cols.div_ceil(span.1));
        Self {
            rows,
            cols,
            span,
            all: Vec::new(),
            shades: Vec::new(),
            arrangement,
            range: (0.0, 0.0),
        }
    }

    pub(crate) fn new(scene: &'a Scene, max_rows: usize, max_cols: usize) -> Self {
        let mut patches = Self::empty(scene, max_rows, max_cols);
        let Self { rows, cols, span, .. } = patches;
        let mut tallies = vec![Tally::default(); rows * cols];
        for block in &scene.arrangement.blocks {
            patches.count(scene, block, &mut tallies);
        }
        patches.all = tallies.into_iter().map(Tally::patch).collect();
        let amounts = || patches.all.iter().filter_map(|patch| patch.amount());
        patches.range =
            amounts().reduce(f64::min).zip(amounts().reduce(f64::max)).unwrap_or_default();
        if let Some(terrain) = scene.level.terrain() {
            let corner = |patch| Pos::new(patch / cols * span.0, patch % cols * span.1);
            patches.shades = relief::shades(terrain, (0..rows * cols).map(corner), span);
        }
        patches
    }

    /// Goes patch by patch along each row, to spare a division for each room.
    fn count(&self, scene: &Scene, block: &Block, tallies: &mut [Tally]) {
        let (&Block { first_row, size, at, .. }, span) = (block, self.span);
        for row in 0..size.0 {
            let first = (at.0 + row) / span.0 * self.cols;
            for patch in at.1 / span.1..(at.1 + size.1).div_ceil(span.1) {
                let tally = &mut tallies[first + patch];
                let end = ((patch + 1) * span.1 - at.1).min(size.1);
                for col in (patch * span.1).saturating_sub(at.1)..end {
                    tally.add(scene, Pos::new(first_row + row, col));
                }
            }
        }
    }

    /// The row and column of the patch that holds a room.
    pub(crate) fn of(&self, pos: Pos) -> (usize, usize) {
        let (row, col) = self.arrangement.cell(pos);
        (row / self.span.0, col / self.span.1)
    }

    /// Its number in reading order.
    pub(crate) fn number_of(&self, pos: Pos) -> usize {
        let (row, col) = self.of(pos);
        row * self.cols + col
    }

    pub(crate) fn is_reduced(&self) -> bool {
        self.span != (1, 1)
    }

    pub(crate) fn reduction_note(&self) -> Option<String> {
        self.is_reduced().then(|| {
            format!("Reduced: each patch is the mean of {} × {} rooms.", self.span.0, self.span.1)
        })
    }

    pub(crate) fn beyond_label(&self, scene: &Scene) -> Option<String> {
        self.all.contains(&Patch::Beyond).then(|| scene.color_words().1)
    }
}
