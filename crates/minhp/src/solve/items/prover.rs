//! What the methods that prove something have in common.

use super::blame::Claim;
use super::effort::{Effort, Halt};
use super::tour::{Stage, Tour};

/// Is there a walk that starts with `spare`, and enters some stop with what is `wanted` there?
#[derive(Clone, Copy)]
pub(super) struct Question<'q> {
    pub(super) spare: i64,
    /// From one question to the next, this may only rise.
    pub(super) wanted: &'q [i64],
    /// A hint, as in a [`Claim`].
    pub(super) reached: &'q [u32],
}

/// Searches the whole of a game that is nowhere harder than the real one.
pub(super) trait Prover: Send {
    /// A tour of its game that answers the question. `None` proves that no real walk does. Asked
    /// about the same spare again, it goes on where it was.
    fn find(&mut self, question: Question<'_>, effort: &mut Effort) -> Result<Option<Tour>, Halt>;

    /// Makes its game harder, given a tour of it that is not real. Returns false if it cannot.
    fn learn(&mut self, tour: &[Stage], claim: Claim<'_>) -> bool;
}
