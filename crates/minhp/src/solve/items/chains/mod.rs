//! A proof for boards on which walking is free, leaving the cap aside.
//!
//! A state is the set of [places](map) that were reached. Without a cap, a fight that is put off
//! never gets dearer. So every walk can be put in an order where nothing is fought but on the way to
//! the next prize. A *move* is such a chain of blockers, each newly uncovered by the one before.
//! The search goes depth first, and remembers the most spare with which each state has failed.

mod map;
mod outlook;
mod walker;

use rustc_hash::FxHashMap;

use super::blame::Claim;
use super::board::{Board, Leg};
use super::effort::{Effort, Halt, MAX_BYTES};
use super::fronts::{has, put};
use super::prover::{Prover, Question};
use super::tour::{Stage, Tour};
use crate::Error;
use crate::solve::locks::KeyStates;
use map::Map;
use outlook::Outlook;

/// A field of monsters side by side has too many chains. The search gives up at so many steps.
const MOST_STEPS: usize = 1 << 14;
/// The outlook is worth its time only once so many states have failed.
const FIRST_OUTLOOK: usize = if cfg!(test) { 0 } else { 200 };

#[derive(Clone)]
struct State {
    spare: i64,
    keys: u32,
    /// A bit for each place that is reached, for each that lies next to one, and for each pickup
    /// that is used up.
    bits: Vec<u64>,
    /// The blockers of the move that led here.
    chain: Vec<u32>,
}

pub(super) struct Chains<'s, 'a> {
    board: &'s Board<'a>,
    map: Map,
    /// How many words the bits of places take.
    words: usize,
    key_states: KeyStates<'a>,
    outlook: Option<Outlook>,
    failed: FxHashMap<Box<[u64]>, i64>,
    /// The starting spare of the search that is under way.
    spare: Option<i64>,
    /// The states on the way that it is on, each with the moves that are still to be tried.
    frames: Vec<(State, Vec<State>)>,
    waiting: usize,
}

impl<'s, 'a> Chains<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        let (map, key_states) = (Map::new(board)?, KeyStates::new(board.level, 0));
        let (words, failed) = (map.places.len().div_ceil(64), FxHashMap::default());
        let (outlook, spare, frames) = (None, None, Vec::new());
        Ok(Self { board, map, words, key_states, outlook, failed, spare, frames, waiting: 0 })
    }

    fn bytes(&self) -> usize {
        let state = 128 + 16 * self.words + self.board.pickups.len() / 8;
        self.failed.capacity() * (48 + 8 * self.words)
            + self.waiting * state
            + self.key_states.bytes()
    }

    fn first_state(&mut self, spare: i64) -> State {
        let bits = vec![0; 2 * self.words + self.board.pickups.len().div_ceil(64)];
        let mut state = State { spare, keys: KeyStates::FIRST, bits, chain: Vec::new() };
        self.reach(&mut state, 0, &mut Vec::new());
        state
    }

    /// Returns false if a door stays shut or the walker dies.
    fn enter(&mut self, state: &mut State, stop: u32) -> bool {
        let used = &mut state.bits[2 * self.words..];
        let entry =
            self.board.enter(Leg { loss: 0, to: stop, cost: 0 }, |it, _| put(used, it, true));
        state.spare = state.spare.saturating_add(entry.change);
        let keys = self.board.use_keys(&mut self.key_states, state.keys, stop);
        state.keys = keys.unwrap_or(state.keys);
        state.spare >= 0 && keys.is_some()
    }

    /// Takes in a place, and the regions beside it with all that they hold. Notes the blockers that
    /// this uncovers, and returns whether there was a prize.
    fn reach(&mut self, state: &mut State, place: u32, uncovered: &mut Vec<u32>) -> bool {
        let at = place as usize;
        put(&mut state.bits, place, true);
        put(&mut state.bits[self.words..], place, true);
        let mut has_a_prize = !self.map.places[at].prizes.is_empty();
        if self.map.places[at].blocker.is_none() {
            for nth in 0..self.map.places[at].prizes.len() {
                self.enter(state, self.map.places[at].prizes[nth]);
            }
        }
        for nth in 0..self.map.places[at].beside.len() {
            let next = self.map.places[at].beside[nth];
            if !put(&mut state.bits[self.words..], next, true) {
                continue;
            } else if self.map.places[next as usize].blocker.is_some() {
                uncovered.push(next);
            } else {
                has_a_prize |= self.reach(state, next, uncovered);
            }
        }
        has_a_prize
    }

    /// The states that the moves of one lead to. `Err` holds one that has entered a goal.
    fn moves(
        &mut self,
        state: &State,
        effort: &mut Effort,
    ) -> Result<Result<Vec<State>, State>, Halt> {
        let is_next =
            |&place: &u32| has(&state.bits[self.words..], place) && !has(&state.bits, place);
        let first = Vec::from_iter((0..self.map.places.len() as u32).filter(is_next));
        let mut todo = vec![(State { chain: Vec::new(), ..state.clone() }, first)];
        let (mut moves, mut steps) = (Vec::new(), 0);
        while let Some((before, blockers)) = todo.pop() {
            steps += blockers.len();
            if steps > MOST_STEPS || steps * 8 * state.bits.len() > MAX_BYTES / 8 {
                return Err(Halt::GaveUp);
            }
            for blocker in blockers {
                let (mut next, mut uncovered) = (before.clone(), Vec::new());
                let stop = self.map.places[blocker as usize].blocker.expect("regions are taken in");
                if !self.enter(&mut next, stop) {
                    continue;
                }
                next.chain.push(blocker);
                if self.board.stop(stop).is_goal {
                    return Ok(Err(next));
                } else if self.reach(&mut next, blocker, &mut uncovered) {
                    moves.push(next);
                } else {
                    todo.push((next, uncovered));
                }
            }
        }
        effort.spend(self.map.places.len() / 4 + steps * (20 + state.bits.len()));
        Ok(Ok(moves))
    }

    fn has_failed(&self, state: &State) -> bool {
        self.failed.get(&state.bits[..self.words]).is_some_and(|&most| state.spare <= most)
    }

    fn fail(&mut self, state: &State, most: i64) -> Result<(), Halt> {
        self.failed.try_reserve(1).map_err(|_| Halt::GaveUp)?;
        self.failed.insert(state.bits[..self.words].into(), most);
        Ok(())
    }

    /// The most spare that is sure to be too little in a state, by the outlook.
    fn too_little(&mut self, state: &State, effort: &mut Effort) -> i64 {
        if self.outlook.is_none() && self.failed.len() + 1 > FIRST_OUTLOOK {
            let (mut outlook, first) = (Outlook::new(self.board, &self.map), self.first_state(0));
            outlook.tune(|place| has(&first.bits, place), self.key_states.held(first.keys));
            self.outlook = Some(outlook);
        }
        let Some(outlook) = &mut self.outlook else { return -1 };
        let gain =
            outlook.most_gain(|place| has(&state.bits, place), self.key_states.held(state.keys));
        effort.spend(std::mem::take(&mut outlook.work));
        -gain - 1
    }

    /// Goes down to a state, unless it is hopeless or a move from it wins.
    fn descend(&mut self, state: State, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        let too_little = self.too_little(&state, effort);
        if state.spare <= too_little {
            return self.fail(&state, too_little).map(|()| None);
        }
        let mut moves = match self.moves(&state, effort)? {
            Ok(moves) => moves,
            Err(last) => return Ok(Some(self.tour(&[state, last])?)),
        };
        // The richest is last, and so is tried first.
        let worth =
            |keys| self.outlook.as_ref().map_or(0, |it| it.worth(self.key_states.held(keys)));
        moves.sort_by_cached_key(|next| next.spare.saturating_add(worth(next.keys)));
        self.waiting += moves.len();
        self.frames.push((state, moves));
        Ok(None)
    }

    /// The tour through all frames and then the last states. It ends the search.
    fn tour(&mut self, last: &[State]) -> Result<Tour, Error> {
        let states = self.frames.iter().map(|frame| &frame.0).chain(last);
        let blockers = Vec::from_iter(states.flat_map(|state| &state.chain).copied());
        self.spare = None;
        walker::tour(self.board, &self.map, &blockers)
    }
}

impl Prover for Chains<'_, '_> {
    fn find(&mut self, question: Question<'_>, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        let spare = question.spare;
        if self.spare != Some(spare) {
            let first = self.first_state(spare);
            (self.spare, self.waiting) = (Some(spare), 1);
            self.frames = vec![(State { spare: -1, ..first.clone() }, vec![first])];
        }
        loop {
            effort.check(self.bytes())?;
            effort.spend(8);
            let Some(frame) = self.frames.last_mut() else { return Ok(None) };
            let Some(next) = frame.1.pop() else {
                let (state, _) = self.frames.pop().expect("it was just there");
                if !self.frames.is_empty() {
                    self.fail(&state, state.spare)?;
                }
                continue;
            };
            self.waiting -= 1;
            if !self.has_failed(&next)
                && let Some(tour) = self.descend(next, effort)?
            {
                return Ok(Some(tour));
            }
        }
    }

    /// Only the cap can have been in the way.
    fn learn(&mut self, _: &[Stage], _: Claim<'_>) -> bool {
        false
    }
}
