//! The four kinds of level, and the defaults of each.

use std::sync::Arc;

use crate::{Atlas, Error, Grid, Moves, Resolution, Rules, Terrain};

/// How a level's rooms lie. That decides what they are called, which moves join them, and
/// which rules hold unless others are given.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A grid of numbers. The walk goes right and down, from corner to corner.
    Grid,
    /// The maps of a game; with the default atlas, one map. The walk goes four ways, and has no
    /// start or goal until it is given one.
    Maps(Atlas),
    /// A grid of heights. The walk goes eight ways from corner to corner, and the floor is 0.
    Terrain(Arc<Terrain>),
    /// Nodes, whose only moves are links. The floor is 0, and the walk has no start or goal
    /// until it is given one.
    Graph(Atlas),
}

impl Layout {
    /// The rules that hold unless others are given, in multiples of a resolution.
    pub fn rules(&self, resolution: Option<Resolution>) -> Rules {
        let (numerator, decimals) = resolution.unwrap_or(Resolution::ONE).as_fraction();
        let one = 10_u64.pow(decimals).div_ceil(numerator) as i64;
        let (moves, floor) = match self {
            Self::Grid => (Moves::RightDown, one),
            Self::Maps(_) => (Moves::Four, one),
            Self::Terrain(_) => (Moves::Eight, 0),
            Self::Graph(_) => (Moves::Four, 0),
        };
        Rules { moves, floor, ..Rules::default() }
    }

    /// The names of its rooms.
    pub fn atlas(&self) -> Atlas {
        match self {
            Self::Grid | Self::Terrain(_) => Atlas::default(),
            Self::Maps(atlas) | Self::Graph(atlas) => atlas.clone(),
        }
    }

    /// Whether the top left is the start and the bottom right the goal, unless others are given.
    pub(crate) fn ends_in_corners(&self) -> bool {
        matches!(self, Self::Grid | Self::Terrain(_))
    }

    /// Refuses a grid that does not hold the rooms of this layout.
    pub(crate) fn check_fits(&self, grid: &Grid) -> Result<(), Error> {
        let atlas = self.atlas();
        let cause = if let Self::Terrain(terrain) = self {
            return terrain.check_fits(grid);
        } else if atlas.is_graph() != matches!(self, Self::Graph(_)) {
            "a graph takes an atlas of nodes, and maps take one of maps; give the other layout"
        } else if atlas.size().is_some_and(|size| size != (grid.rows(), grid.cols())) {
            "the grid does not fit the atlas; give it that size"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(cause.into()))
    }
}
