//! Seeded levels. What a seed gives must never change.

mod dungeon;
mod maze;
mod rng;
mod suite;

pub(crate) use dungeon::{Dungeon, Stock, dungeon_rules};
pub(crate) use maze::maze;
pub(crate) use rng::Rng;
pub(crate) use suite::suite;
