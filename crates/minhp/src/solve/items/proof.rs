//! The methods that prove something, by name.

use super::board::Board;
use super::chains::Chains;
use super::depth::Depth;
use super::prover::Prover;
use super::zones::Zones;
use crate::Error;

/// A method that can prove a spare to be too little.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Proof {
    /// Needs a board on which [walking is free](Board::is_free_to_walk). Leaves the cap aside.
    Chains,
    /// Needs a board on which nothing [heals for ever](Board::heals_for_ever).
    Depth,
    /// Serves every board.
    Zones,
}

/// The methods for each side of the bounds. Each takes over if the one before it gives up.
pub(crate) struct Proofs {
    pub(crate) from_above: Vec<Proof>,
    pub(crate) from_below: Vec<Proof>,
}

impl Proof {
    pub(super) fn start<'s>(self, board: &'s Board<'_>) -> Result<Box<dyn Prover + 's>, Error> {
        Ok(match self {
            Self::Chains => Box::new(Chains::new(board)?),
            Self::Depth => Box::new(Depth::new(board)?),
            Self::Zones => Box::new(Zones::of(board)?),
        })
    }
}

/// Methods that take over from each other.
pub(super) struct Provers<'s> {
    waiting: std::vec::IntoIter<Proof>,
    current: Option<Box<dyn Prover + 's>>,
    /// The last that was started.
    pub(super) proof: Option<Proof>,
}

impl<'s> Provers<'s> {
    pub(super) fn new(proofs: Vec<Proof>) -> Self {
        Self { waiting: proofs.into_iter(), current: None, proof: None }
    }

    /// `None` if all have given up.
    pub(super) fn current(&mut self, board: &'s Board<'_>) -> Option<&mut (dyn Prover + 's)> {
        while self.current.is_none() {
            self.proof = self.waiting.next();
            self.current = self.proof?.start(board).ok();
        }
        self.current.as_deref_mut()
    }

    pub(super) fn give_up(&mut self) {
        self.current = None;
    }
}
