//! What a level is: a layout, what lies in its rooms and leads out of them, and rules.

mod add;
pub(crate) mod atlas;
mod checks;
pub(crate) mod contents;
pub(crate) mod formula;
pub(crate) mod frame;
pub(crate) mod gear;
mod gear_check;
pub(crate) mod grid;
pub(crate) mod items;
pub(crate) mod layout;
mod make;
pub(crate) mod moves;
pub(crate) mod notation;
pub(crate) mod passages;
pub(crate) mod resolution;
mod rounding;
pub(crate) mod rules;
pub(crate) mod terrain;
pub(crate) mod tiling;

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use crate::level::items::Items;
use crate::level::passages::Passages;
use crate::level::rules::check_on_grid;
use crate::{
    Error, Grid, Layout, Move, Notation, Once, Pos, Resolution, Rules, Step, Terrain, Tiling,
    memory,
};

/// Rooms in a [`Layout`] and under [`Rules`], with their pickups, keys, doors and links.
///
/// A level may lack a start, a goal or a cap. Each question checks for what it needs.
#[derive(Debug, Clone)]
pub struct Level {
    pub(crate) layout: Layout,
    pub(crate) grid: Grid,
    pub(crate) rules: Rules,
    pub(crate) notation: Notation,
    pub(crate) start: Pos,
    /// Those that lie on the grid, sorted.
    pub(crate) goals: Vec<Pos>,
    /// A bit for each room that refills; empty if none does.
    pub(crate) refills: FixedBitSet,
    pub(crate) items: Items,
    /// Shared with the simpler levels that a search derives.
    pub(crate) passages: Arc<Passages>,
}

/// A grid and one map that play alike are the same level.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        (&self.grid, &self.rules, &self.notation) == (&other.grid, &other.rules, &other.notation)
            && (self.has_start(), &self.goals) == (other.has_start(), &other.goals)
            && (&self.items, &self.passages) == (&other.items, &other.passages)
            && self.terrain() == other.terrain()
    }
}

impl Eq for Level {}

impl Level {
    /// How its rooms lie.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The heights of its rooms, if they have any.
    pub fn terrain(&self) -> Option<&Terrain> {
        match &self.layout {
            Layout::Terrain(terrain) => Some(terrain),
            _ => None,
        }
    }

    /// The room that is written `3,4`, `cellar:3,4` or `depot`.
    ///
    /// # Errors
    /// If the text names no room.
    pub fn find(&self, text: &str) -> Result<Pos, Error> {
        let pos = self.notation.atlas.find(text);
        let pos = pos.map_err(|why| Error::Invalid(format!("{text:?} {why}")))?;
        check_on_grid("room", pos, self.grid.rows(), self.grid.cols())?;
        Ok(pos)
    }

    /// A health in the level's own units, as whole multiples of its resolution, rounded down.
    /// [`Notation::amount`] is the way back.
    ///
    /// # Errors
    /// If it is no number, or over 2^53 multiples either way.
    pub fn units(&self, health: f64) -> Result<i64, Error> {
        let units = self.notation.resolution.unwrap_or(Resolution::ONE).units(health);
        units.ok_or_else(|| Error::Invalid(format!("{health} is out of range; give less")))
    }

    /// A copy, or an error where [`clone`](Clone::clone) would abort.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn try_clone(&self) -> Result<Self, Error> {
        memory::check(self.grid.cells.len() + 32 * self.items.by_room.len(), size_of::<i32>())?;
        Ok(self.clone())
    }

    /// How its rooms and amounts are written.
    pub fn notation(&self) -> &Notation {
        &self.notation
    }

    /// The ordinary moves that the rules allow. A graph has none.
    pub fn moves(&self) -> &'static [Move] {
        match self.layout {
            Layout::Graph(_) => &[],
            _ => self.rules.tiling.moves(self.rules.moves),
        }
    }

    /// Where a step leads, on rooms of any shape and from map to map, whether or not it can
    /// be made. `None` if no room lies there.
    pub fn destination(&self, from: Pos, step: Step) -> Option<Pos> {
        match step {
            Step::Move(step) => self.beside(from, step),
            Step::Link(to) => Some(to),
        }
    }

    pub(crate) fn beside(&self, from: Pos, step: Move) -> Option<Pos> {
        if let Layout::Graph(_) = self.layout {
            return None;
        } else if let Some((at, find)) = self.notation.atlas.around(from) {
            return find(self.rules.tiling.beside(at, step)?);
        }
        let (row, col) = self.rules.tiling.beside((from.row as i64, from.col as i64), step)?;
        let to = Pos::new(row.try_into().ok()?, col.try_into().ok()?);
        self.grid.contains(to).then_some(to)
    }

    pub(crate) fn is_one_square_grid(&self) -> bool {
        self.rules.tiling == Tiling::Squares && self.notation.atlas.size().is_none()
    }

    /// The grid.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The rules, as they were given.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether it has a start. Maps and graphs have none until they are given one.
    pub fn has_start(&self) -> bool {
        self.rules.start.is_some() || self.layout.ends_in_corners()
    }

    /// The room entered first; the top left if it [has](Self::has_start) none.
    pub fn start(&self) -> Pos {
        self.start
    }

    /// The rooms that end the walk, in reading order.
    pub fn goals(&self) -> &[Pos] {
        &self.goals
    }

    /// A room's cell as (what acts on every entry, what acts once).
    #[inline]
    pub(crate) fn split(&self, room: usize) -> (i32, i32) {
        let value = self.grid.value(room).unwrap_or(0);
        match self.rules.once {
            Once::Gains if value > 0 => (0, value),
            Once::All => (0, value),
            _ => (value, 0),
        }
    }

    #[inline]
    pub(crate) fn refills(&self, room: usize) -> bool {
        self.refills.contains(room)
    }

    /// Whether a way to a refill or a waypoint and back may enter a healing room twice.
    pub(crate) fn may_heal_twice_on_a_detour(&self) -> bool {
        !(self.rules.refills.is_empty() && self.rules.via.is_empty()) && self.grid.best_value() > 0
    }

    #[inline]
    pub(crate) fn is_goal(&self, pos: Pos) -> bool {
        self.goals.binary_search(&pos).is_ok()
    }

    /// How many keys of each name the walker starts with.
    pub(crate) fn starting_keys(&self) -> Vec<u64> {
        (0..self.items.key_names.len()).map(|name| self.starting_keys_of(name)).collect()
    }

    pub(crate) fn starting_keys_of(&self, name: usize) -> u64 {
        self.rules.keys.get(&self.items.key_names[name]).map_or(0, |&count| count.into())
    }
}
