//! The rooms, gathered into as many patches as a medium can show.

use minhp::Pos;

use crate::{ColorBy, Scene};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Patch {
    Wall,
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
    /// The least and the greatest amount.
    pub(crate) range: (f64, f64),
}

impl Patches {
    pub(crate) fn new(scene: &Scene, max_rows: usize, max_cols: usize) -> Self {
        /// A thin grid is squeezed along its length only, to stay this thick.
        const THINNEST: usize = 24;
        let (room_rows, room_cols) = scene.size();
        let even = room_rows.div_ceil(max_rows).max(room_cols.div_ceil(max_cols));
        let span_of = |rooms: usize, most: usize| even.min(rooms.div_ceil(THINNEST.min(most)));
        let span = (span_of(room_rows, max_rows), span_of(room_cols, max_cols));
        let (rows, cols) = (room_rows.div_ceil(span.0), room_cols.div_ceil(span.1));

        // The rooms, the walls, the rooms with an amount, and the sum of those.
        let mut tallies = vec![(0_u32, 0_u32, 0_u32, 0.0); rows * cols];
        for row in 0..room_rows {
            for (patch, tally) in tallies[row / span.0 * cols..][..cols].iter_mut().enumerate() {
                for col in patch * span.1..((patch + 1) * span.1).min(room_cols) {
                    let pos = Pos::new(row, col);
                    let value = scene.value(pos);
                    let amount =
                        if scene.color_by == ColorBy::Need { scene.need(pos) } else { value };
                    let amount = amount.filter(|_| {
                        scene.found.reach.as_ref().is_none_or(|reach| {
                            reach[row * room_cols + col] || scene.color_by == ColorBy::Need
                        })
                    });
                    tally.0 += 1;
                    tally.1 += u32::from(value.is_none());
                    tally.2 += u32::from(amount.is_some());
                    tally.3 += amount.unwrap_or(0) as f64;
                }
            }
        }
        let patch = |(rooms, walls, counted, sum): (u32, u32, u32, f64)| match counted {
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
        Self { rows, cols, span, all, range: range.unwrap_or_default() }
    }

    /// The row and column of the patch that holds a room.
    pub(crate) fn of(&self, pos: Pos) -> (usize, usize) {
        (pos.row / self.span.0, pos.col / self.span.1)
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
        let label =
            if scene.color_by == ColorBy::Need { "no health is enough" } else { "out of reach" };
        self.all.contains(&Patch::Beyond).then_some(label)
    }
}
