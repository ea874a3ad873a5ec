//! The rooms, gathered into as many patches as a medium can show.

use minhp::Pos;

use crate::layout::{Block, Layout};
use crate::{ColorBy, Scene, relief};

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

pub(crate) struct Patches {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    /// How many rows and columns of rooms make a patch.
    pub(crate) span: (usize, usize),
    pub(crate) all: Vec<Patch>,
    /// The brightness of each, on terrain; else empty.
    pub(crate) shades: Vec<f32>,
    pub(crate) layout: Layout,
    /// The least and the greatest amount.
    pub(crate) range: (f64, f64),
}

impl Patches {
    pub(crate) fn new(scene: &Scene, max_rows: usize, max_cols: usize) -> Self {
        /// A thin grid is squeezed along its length only, to stay this thick.
        const THINNEST: usize = 24;
        let (layout, grid_cols) = (scene.layout(), scene.size().1);
        let (room_rows, room_cols) = layout.size;
        // A node is a patch of its own, wherever it is drawn.
        let max_rows = if scene.is_graph() { usize::MAX } else { max_rows };
        let even = room_rows.div_ceil(max_rows).max(room_cols.div_ceil(max_cols));
        let span_of = |rooms: usize, most: usize| even.min(rooms.div_ceil(THINNEST.min(most)));
        let span = (span_of(room_rows, max_rows), span_of(room_cols, max_cols));
        let (rows, cols) = (room_rows.div_ceil(span.0), room_cols.div_ceil(span.1));

        // The rooms, the walls, the rooms with an amount, and the sum of those.
        let mut tallies = vec![(0_u32, 0_u32, 0_u32, 0.0); rows * cols];
        for Block { first_row, size, at, .. } in &layout.blocks {
            for row in 0..size.0 {
                let tallies = &mut tallies[(at.0 + row) / span.0 * cols..][..cols];
                for (patch, tally) in tallies
                    .iter_mut()
                    .enumerate()
                    .take((at.1 + size.1).div_ceil(span.1))
                    .skip(at.1 / span.1)
                {
                    for col in (patch * span.1).saturating_sub(at.1)
                        ..((patch + 1) * span.1 - at.1).min(size.1)
                    {
                        let pos = Pos::new(first_row + row, col);
                        let value = scene.value(pos);
                        let is_reached = |reach: &Vec<bool>| reach[pos.row * grid_cols + col];
                        let amount = match scene.color_by {
                            ColorBy::Need => scene.need(pos),
                            _ => {
                                value.filter(|_| scene.found.reach.as_ref().is_none_or(is_reached))
                            }
                        };
                        tally.0 += 1;
                        tally.1 += u32::from(value.is_none());
                        tally.2 += u32::from(amount.is_some());
                        tally.3 += amount.unwrap_or(0) as f64;
                    }
                }
            }
        }
        let patch = |(rooms, walls, counted, sum): (u32, u32, u32, f64)| match counted {
            _ if rooms == 0 => Patch::Outside,
            _ if walls > rooms - rooms / 4 - 1 => Patch::Wall,
            0 => Patch::Beyond,
            _ => Patch::Amount(sum / f64::from(counted)),
        };
        let all: Vec<Patch> = tallies.into_iter().map(patch).collect();
        let amounts = all.iter().filter_map(|patch| {
            if let Patch::Amount(amount) = patch { Some(*amount) } else { None }
        });
        let range =
            amounts.map(|amount| (amount, amount)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let corners =
            (0..all.len()).map(|patch| Pos::new(patch / cols * span.0, patch % cols * span.1));
        let shades = scene
            .level
            .terrain()
            .map_or(Vec::new(), |terrain| relief::shades(terrain, corners, span));
        Self { rows, cols, span, all, shades, layout, range: range.unwrap_or_default() }
    }

    /// The row and column of the patch that holds a room.
    pub(crate) fn of(&self, pos: Pos) -> (usize, usize) {
        let (row, col) = self.layout.cell(pos);
        (row / self.span.0, col / self.span.1)
    }

    pub(crate) fn is_reduced(&self) -> bool {
        self.span != (1, 1)
    }

    pub(crate) fn reduction_note(&self) -> Option<String> {
        self.is_reduced().then(|| {
            format!("Reduced: each patch is the mean of {} × {} rooms.", self.span.0, self.span.1)
        })
    }

    pub(crate) fn beyond_label(&self, scene: &Scene) -> Option<&'static str> {
        self.all.contains(&Patch::Beyond).then(|| scene.color_words().1)
    }
}
