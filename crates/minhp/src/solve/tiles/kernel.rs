//! Lowers the labels of one tile on vectors, written once over their width.
//!
//! A *sweep* goes down or up the rows, and each row takes the offers of the one before it:
//!
//! ```text
//!   a b c      offer = max(0, min(a + cost, b + cost, c + cost))
//!   . x .      x     = min(x, offer, least), if the offer is within the cap
//! ```
//!
//! Sweeps to the right and the left are the same on a copy of the tile that lies on its side.
//! Only rows that have changed make offers, so late sweeps are short.

use fearless_simd::{Level, i32x4, i32x8, prelude::*};

use super::Task;
use super::costs::{Costs, Rooms};
use super::plane::{Area, Plane, flip};
use crate::solve::labels::{NONE, SIDE};
use crate::solve::sweep::Blocks;
use crate::solve::vectors::on_vectors;
use crate::{Move, Pos};

/// For a sweep down and a sweep up, the directions in which `a`, `b` and `c` lie.
const UPRIGHT: [[Move; 3]; 2] =
    [[Move::NorthWest, Move::Up, Move::NorthEast], [Move::SouthWest, Move::Down, Move::SouthEast]];
const FLIPPED: [[Move; 3]; 2] = [
    [Move::NorthWest, Move::Left, Move::SouthWest],
    [Move::NorthEast, Move::Right, Move::SouthEast],
];
/// A visit ends after so many turns of the tile, since a loop that gains might keep it for ever.
const MAX_TURNS: usize = 128;

/// The tile as it stands, or on its side.
struct View {
    labels: Box<Plane>,
    costs: Costs,
    directions: [[Move; 3]; 2],
}

/// What a visit to a tile came to.
#[derive(Default)]
pub(super) struct Visit {
    /// The cells that still have offers to make.
    pub(super) unsettled: Area,
    /// How many rows were swept or turned.
    pub(super) rows_done: usize,
    /// How many cells have a label, and the highest of those.
    pub(super) labelled: usize,
    pub(super) highest: i32,
}

/// One thread's buffers.
pub(super) struct Kernel {
    rooms: Rooms,
    views: [View; 2],
}

impl Kernel {
    pub(super) fn new() -> Self {
        let view =
            |directions| View { labels: Plane::boxed(NONE), costs: Costs::new(), directions };
        Self { rooms: Rooms::new(), views: [view(UPRIGHT), view(FLIPPED)] }
    }

    /// Makes the offers of the cells in `fallen`, and all that follow within the tile. `None` if a
    /// cost is too large for the lanes.
    pub(super) fn visit(
        &mut self,
        vectors: Level,
        task: &Task<'_>,
        corner: Pos,
        labels: &mut [i32],
        fallen: Area,
    ) -> Option<Visit> {
        self.views[0].labels.cells_mut().copy_from_slice(labels);
        let visit = on_vectors!(vectors, simd => self.visit_with(simd, task, corner, fallen))?;
        labels.copy_from_slice(self.views[0].labels.cells());
        Some(visit)
    }

    #[inline(always)]
    fn visit_with<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        corner: Pos,
        fallen: Area,
    ) -> Option<Visit> {
        let upright = &mut self.views[0];
        if !self.rooms.fill(task, corner, &mut upright.costs) {
            return None;
        }
        if upright.costs.has_least {
            for (label, &least) in
                upright.labels.cells_mut().iter_mut().zip(upright.costs.least.cells())
            {
                *label = if *label == NONE { NONE } else { least.min(*label) };
            }
        }
        let mut visit = if const { S::i32s::LEN >= 8 } {
            self.settle::<S, i32x8<S>>(simd, task, fallen)
        } else {
            self.settle::<S, i32x4<S>>(simd, task, fallen)
        };
        let mut labelled = 0_u32;
        for &label in self.views[0].labels.cells() {
            labelled += u32::from(label != NONE);
            visit.highest = visit.highest.max(if label == NONE { 0 } else { label });
        }
        Some(Visit { labelled: labelled as usize, ..visit })
    }

    #[inline(always)]
    fn settle<S: Simd, V: Blocks<S>>(&mut self, simd: S, task: &Task<'_>, fallen: Area) -> Visit {
        let has_diagonals = task.level.moves().len() == 8;
        let [here, other] = &mut self.views;
        let (mut here, mut other) = (here, other);
        other.flip_costs_of::<S, V>(simd, here, has_diagonals);
        let only_loses = !task.has_gains && !here.costs.has_least && task.level.terrain().is_none();
        let sweep = match (has_diagonals, only_loses) {
            (true, _) => View::sweep::<S, V, true, false>,
            (false, true) => View::sweep::<S, V, false, true>,
            (false, false) => View::sweep::<S, V, false, false>,
        };
        // The rows of this view that have not offered down and up yet, and those of the other.
        let (mut givers, mut other_givers) = ([fallen.rows; 2], [fallen.cols; 2]);
        let (mut stale, mut visit) = (Area::ALL, Visit::default());
        for _ in 0..MAX_TURNS {
            for way in 0..2 {
                let (changed, rows) =
                    sweep(here, simd, way, std::mem::take(&mut givers[way]), task.headroom);
                givers[1 - way] |= changed.rows;
                other_givers = other_givers.map(|rows| rows | changed.cols);
                stale.add(changed);
                visit.rows_done += rows;
            }
            flip::<S, V>(simd, &here.labels, &mut other.labels, stale);
            visit.rows_done += std::mem::take(&mut stale).rows.count_ones() as usize;
            if givers == [0; 2] && other_givers == [0; 2] {
                return visit;
            }
            std::mem::swap(&mut here, &mut other);
            std::mem::swap(&mut givers, &mut other_givers);
        }
        Visit { unsettled: Area::ALL, ..visit }
    }
}

impl View {
    #[inline(always)]
    fn flip_costs_of<S: Simd, V: Blocks<S>>(
        &mut self,
        simd: S,
        upright: &Self,
        has_diagonals: bool,
    ) {
        let (from, to) = (&upright.costs, &mut self.costs);
        for &direction in self.directions.as_flattened() {
            if has_diagonals || !direction.is_diagonal() {
                let nth = direction as usize;
                flip::<S, V>(simd, &from.towards[nth], &mut to.towards[nth], Area::ALL);
            }
        }
        if from.has_least || to.has_least {
            flip::<S, V>(simd, &from.least, &mut to.least, Area::ALL);
        }
        to.has_least = from.has_least;
    }

    /// Sweeps down if `way` is 0, and else up. Returns what changed, and how many rows it swept.
    #[inline(never)]
    fn sweep<S: Simd, V: Blocks<S>, const HAS_DIAGONALS: bool, const ONLY_LOSES: bool>(
        &mut self,
        simd: S,
        way: usize,
        givers: u64,
        headroom: i32,
    ) -> (Area, usize) {
        // Bits count the rows in the order of the sweep. The last has no row to offer to.
        let givers = if way == 0 { givers } else { givers.reverse_bits() };
        simd.vectorize(
            #[inline(always)]
            move || {
                let (mut changed, mut rows) = (Area::default(), 0);
                let mut nth = givers.trailing_zeros() as usize;
                while nth < SIDE - 1 {
                    let (from, to) =
                        if way == 0 { (nth, nth + 1) } else { (SIDE - 1 - nth, SIDE - 2 - nth) };
                    let cols = self.take_offers::<S, V, HAS_DIAGONALS, ONLY_LOSES>(
                        simd, way, from, to, headroom,
                    );
                    changed.add(Area { rows: u64::from(cols != 0) << to, cols });
                    rows += 1;
                    // A branch that is foreseen lets the next row begin before this one is known.
                    // So short gaps between givers are swept too.
                    nth += 1;
                    if cols | ((givers >> nth) & 0xff) == 0 {
                        nth = (givers & u64::MAX << nth).trailing_zeros() as usize;
                    }
                }
                (changed, rows)
            },
        )
    }

    /// Lowers a row by the offers of the row beside it. Returns a bit for each cell that fell.
    #[inline(always)]
    fn take_offers<S: Simd, V: Blocks<S>, const HAS_DIAGONALS: bool, const ONLY_LOSES: bool>(
        &mut self,
        simd: S,
        way: usize,
        from: usize,
        to: usize,
        headroom: i32,
    ) -> u64 {
        let [a, b, c] = self.directions[way];
        let costs = |direction: Move| self.costs.towards[direction as usize % 8].row(to, 0);
        let (a, b, c, least) = (costs(a), costs(b), costs(c), self.costs.least.row(to, 0));
        let (zero, too_much, mut fallen) = (V::splat(simd, 0), V::splat(simd, headroom + 1), 0);
        for col in (0..SIDE / V::LEN).map(|nth| nth * V::LEN) {
            let load = |row: &[i32; SIDE]| V::from_slice(simd, &row[col..][..V::LEN]);
            let mut offer = load(self.labels.row(from, 0)) + load(b);
            if HAS_DIAGONALS {
                offer = offer.min(load(self.labels.row(from, -1)) + load(a));
                offer = offer.min(load(self.labels.row(from, 1)) + load(c));
            }
            let old = load(self.labels.row(to, 0));
            let (new, falls) = if ONLY_LOSES {
                (offer, offer.simd_lt(old.min(too_much)))
            } else {
                let new = offer.min(load(least)).max(zero);
                (new, offer.simd_lt(too_much) & new.simd_lt(old))
            };
            falls.select(new, old).store_slice(&mut self.labels.row_mut(to, 0)[col..][..V::LEN]);
            fallen |= falls.to_bitmask() << col;
        }
        fallen
    }
}
