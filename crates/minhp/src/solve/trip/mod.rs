//! The least total with which a given health arrives. `docs/solvers.md` explains the methods.
//!
//! One [`search`] serves them all. It is exact unless its manner is coarse, and a [`guide`] leads it
//! to the goal. [`best`] lets such searches take turns, and [`short`] runs a coarse one for plain routes.

mod agenda;
mod best;
mod bounds;
mod distances;
mod found;
mod fronts;
mod guide;
mod inventories;
mod keyed;
mod label;
mod limit;
mod search;
mod short;
mod straight;
#[cfg(test)]
mod tests;
mod ways;
mod weights;

pub(crate) use best::narrow;
pub(crate) use bounds::{Best, Bounds};
pub(crate) use short::short_plan;
pub use weights::Measure;
pub(crate) use weights::Weights;
