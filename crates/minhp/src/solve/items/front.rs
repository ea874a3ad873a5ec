//! The states of one group at one stop, and which new ones they make needless.
//!
//! A state beats another if it has as much margin and has killed all the monsters
//! that the other has. Margins mostly come in falling order. Then every earlier
//! state has margin enough, and only the largest sets of monsters need a look.

use std::cmp::Reverse;

/// Ordered by margin, the highest first out of a heap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct State<const WORDS: usize> {
    pub(super) margin: i64,
    pub(super) killed: [u64; WORDS],
    pub(super) stop: u32,
    pub(super) came_by: Link,
}

/// The `leg`-th leg from the state at `from` in the trail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub(super) from: u32,
    pub(super) leg: u32,
}

#[inline]
fn includes<const WORDS: usize>(all: &[u64; WORDS], some: &[u64; WORDS]) -> bool {
    all.iter().zip(some).fold(0, |missing, (all, some)| missing | some & !all) == 0
}

#[derive(Default)]
pub(super) struct Front<const WORDS: usize> {
    pub(super) states: Vec<State<WORDS>>,
    /// States of groups with a potion more left, which beat but are not searched on.
    rivals: Vec<(i64, [u64; WORDS])>,
    are_rivals_sorted: bool,
    /// The largest sets killed by the states and rivals so far, which all have
    /// at least the `lowest` margin.
    largest: Vec<[u64; WORDS]>,
    lowest: i64,
}

impl<const WORDS: usize> Front<WORDS> {
    #[inline]
    pub(super) fn add_rival(&mut self, rival: &State<WORDS>) {
        self.rivals.push((rival.margin, rival.killed));
    }

    #[inline]
    fn covers(&self, killed: &[u64; WORDS]) -> bool {
        self.largest.iter().rev().any(|all| includes(all, killed))
    }

    /// Whether a state so far beats this one.
    #[inline]
    pub(super) fn beats(&self, state: &State<WORDS>) -> bool {
        if state.margin <= self.lowest {
            return self.covers(&state.killed);
        }
        self.states
            .iter()
            .any(|other| other.margin >= state.margin && includes(&other.killed, &state.killed))
    }

    fn note(&mut self, margin: i64, killed: [u64; WORDS]) {
        if !self.covers(&killed) {
            self.lowest = if self.largest.is_empty() { margin } else { self.lowest.min(margin) };
            self.largest.retain(|some| !includes(&killed, some));
            self.largest.push(killed);
        }
    }

    /// Adds a state unless another, or a rival, beats it.
    #[inline]
    pub(super) fn admit(&mut self, state: State<WORDS>) -> bool {
        if !std::mem::replace(&mut self.are_rivals_sorted, true) {
            self.rivals.sort_by_key(|rival| rival.0);
        }
        while let Some((margin, killed)) = self.rivals.pop_if(|rival| rival.0 >= state.margin) {
            self.note(margin, killed);
        }
        if self.beats(&state) {
            return false;
        } else if state.margin > self.lowest {
            self.states.retain(|other| {
                other.margin > state.margin || !includes(&state.killed, &other.killed)
            });
        }
        self.note(state.margin, state.killed);
        self.states.push(state);
        true
    }

    /// Takes the states that were pushed in any order, without the beaten ones.
    pub(super) fn take_unbeaten(&mut self) -> Vec<State<WORDS>> {
        let mut states = self.states.clone();
        self.clear();
        states.sort_unstable_by_key(|&state| Reverse(state));
        states.retain(|&state| self.admit(state));
        states.shrink_to_fit();
        states
    }

    pub(super) fn clear(&mut self) {
        self.states.clear();
        self.rivals.clear();
        self.largest.clear();
        (self.are_rivals_sorted, self.lowest) = (false, 0);
    }
}
