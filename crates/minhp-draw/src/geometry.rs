//! Where each patch lies in a drawing, and its shape.

use minhp::{Layout, Level, Stagger, Tiling};

use crate::drawing::Point;
use crate::network::Network;
use crate::patches::Patches;

/// Room around the rooms, for marks at the edge.
pub(crate) const BORDER: f32 = 14.0;
const LARGEST_ROOM: f32 = 120.0;
/// With more patches than this, their shape cannot be seen.
const MAX_SHAPED: usize = 20_000;

/// Corners from the centre, in columns and rows.
const HEXAGON: [Point; 6] =
    [(0.0, -0.667), (0.5, -0.333), (0.5, 0.333), (0.0, 0.667), (-0.5, 0.333), (-0.5, -0.333)];
const DIAMOND: [Point; 4] = [(0.0, -1.0), (0.5, 0.0), (0.0, 1.0), (-0.5, 0.0)];

pub(crate) enum Placing {
    Tiles(Tiling),
    Nodes(Network),
}

pub(crate) struct Geometry {
    pub(crate) placing: Placing,
    /// How far apart columns and rows of patches are, or how large a node is.
    pub(crate) patch: Point,
    /// What all patches take, without the border.
    pub(crate) extent: Point,
}

/// How far apart columns and rows are for their true shape, and what shifted ones jut out.
fn proportions(level: &Level, tiling: Tiling) -> (Point, Point) {
    if let Some(terrain) = level.terrain() {
        let (dy, dx) = terrain.spacing();
        return (
            ((dx / dy).clamp(0.25, 1.0) as f32, (dy / dx).clamp(0.25, 1.0) as f32),
            (0.0, 0.0),
        );
    }
    match tiling {
        Tiling::Hexagons(stagger) if stagger.is_by_row() => ((1.0, 0.866), (0.5, 0.334)),
        Tiling::Hexagons(_) => ((0.866, 1.0), (0.334, 0.5)),
        Tiling::Diamonds(stagger) if stagger.is_by_row() => ((1.0, 0.5), (0.5, 1.0)),
        Tiling::Diamonds(_) => ((0.5, 1.0), (1.0, 0.5)),
        _ => ((1.0, 1.0), (0.0, 0.0)),
    }
}

impl Geometry {
    /// Fits the patches into a box of this size.
    pub(crate) fn new(level: &Level, patches: &Patches<'_>, size: Point) -> Self {
        let Layout::Graph(_) = level.layout() else {
            return Self::of_tiles(level, patches, size);
        };
        let (network, side) =
            (Network::new(level, size), (300.0 / (patches.rows as f32).sqrt()).clamp(3.0, 13.0));
        Self { extent: network.size, placing: Placing::Nodes(network), patch: (side, side) }
    }

    fn of_tiles(level: &Level, patches: &Patches<'_>, (width, height): Point) -> Self {
        let shows_shape = patches.all.len() <= MAX_SHAPED && !patches.is_reduced();
        let tiling = if shows_shape { level.rules().tiling } else { Tiling::Squares };
        let (rows, cols) = (patches.rows as f32, patches.cols as f32);
        let (ratio, extra) = proportions(level, tiling);
        let side = (width / ratio.0 / (cols + extra.0))
            .min(height / ratio.1 / (rows + extra.1))
            .min(LARGEST_ROOM)
            .floor()
            .max(1.0);
        // A thin grid is drawn thicker than it is.
        let patch = (
            (side * ratio.0).max((24.0 / cols).ceil()),
            (side * ratio.1).max((24.0 / rows).ceil()),
        );
        let extent = (patch.0 * (cols + extra.0), patch.1 * (rows + extra.1));
        Self { placing: Placing::Tiles(tiling), patch, extent }
    }

    /// The shorter side of a patch.
    pub(crate) fn side(&self) -> f32 {
        self.patch.0.min(self.patch.1)
    }

    pub(crate) fn centre(&self, (row, col): (usize, usize)) -> Point {
        let tiling = match &self.placing {
            Placing::Nodes(Network { nodes, .. }) => {
                return (BORDER + nodes[row].0, BORDER + nodes[row].1);
            }
            Placing::Tiles(tiling) => tiling,
        };
        let across = if matches!(tiling, Tiling::Diamonds(_)) { 1.0 } else { 0.667 };
        let along =
            |line: usize, stagger: Stagger| if stagger.shifts(line as i64) { 1.0 } else { 0.5 };
        let (x, y) = match tiling.stagger() {
            Some(stagger) if stagger.is_by_row() => (along(row, stagger), across),
            Some(stagger) => (across, along(col, stagger)),
            None => (0.5, 0.5),
        };
        (BORDER + (col as f32 + x) * self.patch.0, BORDER + (row as f32 + y) * self.patch.1)
    }

    /// The corners of a patch that is no square, from its centre.
    pub(crate) fn corners(&self) -> Option<Vec<Point>> {
        let (corners, is_by_row) = match self.placing {
            Placing::Tiles(Tiling::Hexagons(stagger)) => (&HEXAGON[..], stagger.is_by_row()),
            Placing::Tiles(Tiling::Diamonds(stagger)) => (&DIAMOND[..], stagger.is_by_row()),
            _ => return None,
        };
        let corners = corners.iter().map(|&(x, y)| if is_by_row { (x, y) } else { (y, x) });
        Some(corners.map(|(x, y)| (0.96 * x * self.patch.0, 0.96 * y * self.patch.1)).collect())
    }
}
