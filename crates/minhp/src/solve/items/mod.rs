//! One-time rooms, keys and doors. `docs/solvers.md` explains the methods.
//!
//! Simpler levels give the first bounds on the need. Then the level becomes a [`Board`], on which a
//! [`beam`] looks for routes while two [proofs](Proof) narrow the bounds, one from each side.

mod beam;
mod blame;
mod board;
mod bounds;
mod chains;
mod contract;
mod depth;
mod effort;
mod forecast;
mod fronts;
mod jobs;
mod joining;
mod labelling;
mod nearby;
mod proof;
mod prover;
mod reach;
mod relax;
mod rivals;
mod search;
mod sets;
#[cfg(test)]
mod tests;
mod tour;
mod unroll;
mod zones;

pub(crate) use board::Board;
pub(crate) use forecast::FORESEEN_POTIONS;
pub(crate) use proof::{Proof, Proofs};
pub(crate) use reach::most_spares;
pub(crate) use relax::fold;
pub(crate) use search::Search;
pub(crate) use unroll::{Limits, Unrolled, unroll};
