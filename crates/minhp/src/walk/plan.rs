//! A *plan* is a route whose laps are not written in yet. Searches treat a healing loop as one
//! move that heals all it can.

use crate::space::Hop;

#[derive(Debug, Clone)]
pub(crate) enum Part {
    /// A move. The walker may also take it back and make it again, if that gains.
    Hop(Hop),
    /// Moves that lead back to where they begin, made as often as helps.
    Loop(Box<[Hop]>),
}

impl Part {
    pub(crate) fn hop(&self) -> Option<Hop> {
        if let Self::Hop(hop) = self { Some(*hop) } else { None }
    }

    /// The loop that makes the hops among some parts again.
    pub(crate) fn loop_of(parts: &[Self]) -> Self {
        Self::Loop(parts.iter().filter_map(Self::hop).collect())
    }
}

pub(crate) type Plan = Vec<Part>;
