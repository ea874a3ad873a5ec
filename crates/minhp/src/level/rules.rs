//! The rules of the game.

use std::collections::BTreeMap;

use crate::{Error, Move, Notation, Pos, Tiling};

/// The most that a floor, a cap or a given health may be: 2^60.
pub const MAX_HEALTH: i64 = 1 << 60;

/// Solvers count health from the floor up, as a *spare*. This spare means
/// that no health is enough.
pub(crate) const NEVER: i64 = i64::MAX;

/// The highest spare in a level without a cap. No route through 10^9 rooms
/// needs as much.
pub(crate) const UNCAPPED: i64 = (1 << 62) - (1 << 34);

/// Where the walker may go from a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Moves {
    /// Right or down, as in the classic game.
    #[default]
    RightDown,
    /// Up, down, left or right.
    Four,
    /// Those and the diagonals. A diagonal needs both rooms beside it to be
    /// neither wall nor door.
    Eight,
}

impl Moves {
    /// `right-down`, `4` or `8`.
    pub fn name(self) -> &'static str {
        ["right-down", "4", "8"][self as usize]
    }

    /// The allowed moves, in the order that breaks ties.
    pub(crate) fn list(self) -> &'static [Move] {
        match self {
            Self::RightDown => &Move::ALL[..2],
            Self::Four => &Move::ALL[..4],
            Self::Eight => &Move::ALL,
        }
    }
}

/// Which values of the grid act only on a room's first entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Once {
    /// Every value acts on every entry.
    #[default]
    None,
    /// Values above 0 are potions.
    Gains,
    /// Values above 0 are potions, and those below are monsters.
    All,
}

impl Once {
    /// `none`, `gains` or `all`.
    pub fn name(self) -> &'static str {
        ["none", "gains", "all"][self as usize]
    }
}

/// The rules of a level. The default is the classic Dungeon Game; change the
/// fields that differ.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rules {
    /// Where the walker may go.
    pub moves: Moves,
    /// The shape of the rooms.
    pub tiling: Tiling,
    /// The room entered first. On a grid or terrain, `None` is the top left.
    pub start: Option<Pos>,
    /// The walk ends on entering any of these. On a grid or terrain, empty is the bottom right.
    pub goals: Vec<Pos>,
    /// The walker dies below this. From 0 to 2^60; 1 by default.
    pub floor: i64,
    /// Healing above this is lost. From the floor to 2^60.
    pub cap: Option<i64>,
    /// What a straight move costs. From 0 to 2^31 - 1.
    pub step_cost: i64,
    /// What a diagonal move costs. `None` is the step cost.
    pub diagonal_cost: Option<i64>,
    /// Which values of the grid act only on first entry.
    pub once: Once,
    /// Rooms that set health to the cap, once the walker has survived entering them.
    pub refills: Vec<Pos>,
    /// How many keys of each name the walker starts with.
    pub keys: BTreeMap<String, u32>,
    /// The *waypoints*: rooms to enter, in this order, before a goal ends the walk. Entering the
    /// start counts. With the start as the goal, they make a round trip.
    pub via: Vec<Pos>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            moves: Moves::RightDown,
            tiling: Tiling::Squares,
            start: None,
            goals: Vec::new(),
            floor: 1,
            cap: None,
            step_cost: 0,
            diagonal_cost: None,
            once: Once::None,
            refills: Vec::new(),
            keys: BTreeMap::new(),
            via: Vec::new(),
        }
    }
}

impl Rules {
    /// Checks what can be checked without a grid.
    ///
    /// # Errors
    /// If the floor, the cap or a cost is out of its range, or rooms refill without a cap.
    pub fn check(&self) -> Result<(), Error> {
        self.check_floor_and_costs(&Notation::default())?;
        self.check_cap(&Notation::default())
    }

    pub(crate) fn check_floor_and_costs(&self, notation: &Notation) -> Result<(), Error> {
        let max_cost = i32::MAX.into();
        notation.check_range("the floor", self.floor, 0, MAX_HEALTH)?;
        notation.check_range("the step cost", self.step_cost, 0, max_cost)?;
        notation.check_range("the diagonal cost", self.diagonal_cost.unwrap_or(0), 0, max_cost)
    }

    pub(crate) fn check_cap(&self, notation: &Notation) -> Result<(), Error> {
        match (self.cap, self.refills.first()) {
            (Some(cap), _) => {
                let what = "the cap, which may not be below the floor,";
                notation.check_range(what, cap, self.floor, MAX_HEALTH)
            }
            (None, Some(&pos)) => Err(Error::Invalid(format!(
                "the room at {} refills, which sets health to the cap, but there is no cap; give one",
                notation.place(pos)
            ))),
            (None, None) => Ok(()),
        }
    }

    /// Whether these rules make the classic game of a grid of this size.
    pub fn is_classic(&self, rows: usize, cols: usize) -> bool {
        let classic = Self::default();
        (self.moves, self.floor, self.cap, self.step_cost)
            == (classic.moves, classic.floor, classic.cap, classic.step_cost)
            && self.tiling == Tiling::Squares
            && self.refills.is_empty()
            && self.via.is_empty()
            && self.ends(rows, cols) == classic.ends(rows, cols)
    }

    /// The start and the sorted goals on a grid of this size.
    pub(crate) fn ends(&self, rows: usize, cols: usize) -> Result<(Pos, Vec<Pos>), Error> {
        let start = self.start.unwrap_or_default();
        let mut goals = self.goals.clone();
        if goals.is_empty() {
            goals.push(Pos::new(rows.saturating_sub(1), cols.saturating_sub(1)));
        }
        goals.sort_unstable();
        goals.dedup();
        for (what, pos) in named_ends(start, &goals) {
            check_on_grid(what, pos, rows, cols)?;
        }
        Ok((start, goals))
    }

    #[inline]
    pub(crate) fn cost(&self, step: Move) -> i64 {
        match self.diagonal_cost {
            Some(cost) if self.tiling.corners(step).is_some() => cost,
            _ => self.step_cost,
        }
    }

    /// The cap as a spare.
    #[inline]
    pub(crate) fn headroom(&self) -> i64 {
        self.cap.map_or(UNCAPPED, |cap| cap - self.floor)
    }

    /// The health that a spare stands for, if the cap allows it.
    #[inline]
    pub(crate) fn health(&self, spare: i64) -> Option<i64> {
        (spare <= self.headroom()).then(|| spare + self.floor)
    }
}

pub(crate) fn named_ends(start: Pos, goals: &[Pos]) -> impl Iterator<Item = (&str, Pos)> {
    std::iter::once(("start", start)).chain(goals.iter().map(|&goal| ("goal", goal)))
}

pub(crate) fn check_on_grid(what: &str, pos: Pos, rows: usize, cols: usize) -> Result<(), Error> {
    if pos.row < rows && pos.col < cols {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the {what} at {pos} is off the grid; rows go from 0 to {} and columns from 0 to {}",
        rows.saturating_sub(1),
        cols.saturating_sub(1)
    )))
}

pub(crate) fn on_a_wall(what: &str, pos: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the {what} at {pos} is a wall; move the {what} or open that room"))
}
