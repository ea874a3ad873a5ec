//! Seeded levels. What a seed gives must never change.

mod dice;
mod dungeon;
mod maze;
mod suite;

pub(crate) use dice::Dice;
pub(crate) use dungeon::{Dungeon, Stock, dungeon_rules};
pub(crate) use maze::maze;
pub(crate) use suite::suite;
