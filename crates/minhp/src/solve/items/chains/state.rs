//! A state is the set of places that were reached, and what follows from it.

use rustc_hash::FxHashMap;

use super::map::Map;
use crate::level::gear::BARRED;
use crate::solve::items::board::{Board, Leg};
use crate::solve::items::fronts::{has, put};
use crate::walk::enter::{Inventory, KeyChange, use_keys};
use crate::{KeyUse, Level};

#[derive(Clone)]
pub(super) struct State {
    /// Below 0 the walker has died.
    pub(super) spare: i64,
    /// Its place among the damages that the [`Rules`] know.
    gear: usize,
    /// Bits for the places that are reached, for those that are seen from there, for the pickups
    /// and for the other items that are used up. Then the keys in hand, by name.
    words: Vec<u64>,
    /// The blockers of the move that led here.
    pub(super) chain: Vec<u32>,
}

impl State {
    /// Takes on all but the chain.
    pub(super) fn copy(&mut self, other: &Self) {
        (self.spare, self.gear) = (other.spare, other.gear);
        self.words.copy_from_slice(&other.words);
    }

    pub(super) fn is_reached(&self, place: u32) -> bool {
        has(&self.words, place)
    }
}

/// The keys of a state, while a room is entered.
struct Pockets<'p> {
    used: &'p mut [u64],
    held: &'p mut [u64],
    damages: &'p [i64],
    has_taken: bool,
    has_spent: bool,
}

impl Inventory for Pockets<'_> {
    fn held(&self, name: usize) -> u64 {
        self.held[name]
    }

    fn is_used(&self, item: usize) -> bool {
        has(self.used, item as u32)
    }

    fn damage(&self, _: &Level, formula: usize) -> i64 {
        self.damages[formula]
    }

    fn use_up(&mut self, item: usize, keys: Option<KeyChange>) {
        put(self.used, item as u32, true);
        if let Some(KeyChange { name, kind, held, .. }) = keys {
            self.held[name] = held;
            self.has_taken |= kind == KeyUse::Taken;
            self.has_spent |= kind == KeyUse::Spent;
        }
    }
}

/// How states change.
pub(super) struct Rules<'s, 'a> {
    board: &'s Board<'a>,
    pub(super) map: Map,
    /// Where the parts of a state's words begin.
    seen: usize,
    pickups: usize,
    items: usize,
    held: usize,
    /// The names that are gear, and for each hand of it that was met, the damage of each formula.
    gear_names: Vec<usize>,
    gear_numbers: FxHashMap<Vec<u64>, usize>,
    damages: Vec<Vec<i64>>,
}

impl<'s, 'a> Rules<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>, map: Map) -> Self {
        let seen = map.places.len().div_ceil(64);
        let items = 2 * seen + board.pickups.len().div_ceil(64);
        let held = items + board.level.items.all.len().div_ceil(64);
        let mut gear_names =
            Vec::from_iter(board.level.items.gear.iter().flat_map(|it| it.names.clone()));
        gear_names.sort_unstable();
        gear_names.dedup();
        let (gear_numbers, damages) = (FxHashMap::default(), vec![board.level.most_damages()]);
        Self { board, map, seen, pickups: 2 * seen, items, held, gear_names, gear_numbers, damages }
    }

    /// What one state takes.
    pub(super) fn state_bytes(&self) -> usize {
        128 + 8 * (self.held + self.board.level.items.key_names.len())
    }

    pub(super) fn bytes(&self) -> usize {
        self.damages.len() * (100 + 8 * (self.gear_names.len() + self.damages[0].len()))
    }

    pub(super) fn first(&mut self, spare: i64) -> State {
        let words = [vec![0; self.held], self.board.level.starting_keys()].concat();
        let mut state = State { spare, gear: 0, words, chain: Vec::new() };
        self.reach(&mut state, 0, &mut Vec::new());
        state
    }

    /// The bits of the places that are reached.
    pub(super) fn set<'t>(&self, state: &'t State) -> &'t [u64] {
        &state.words[..self.seen]
    }

    pub(super) fn held<'t>(&self, state: &'t State) -> &'t [u64] {
        &state.words[self.held..]
    }

    /// What it would take to fight once by each formula.
    pub(super) fn weakness(&self, state: &State) -> i64 {
        self.damages[state.gear].iter().filter(|&&damage| damage != BARRED).sum()
    }

    pub(super) fn stop_of(&self, blocker: u32) -> u32 {
        self.map.places[blocker as usize].blocker.expect("regions are taken in at once")
    }

    /// The blockers that lie next to what is reached.
    pub(super) fn frontier(&self, state: &State) -> Vec<u32> {
        let mut blockers = Vec::new();
        for word in 0..self.seen {
            let mut bits = state.words[self.seen + word] & !state.words[word];
            while bits != 0 {
                blockers.push(64 * word as u32 + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        blockers
    }

    /// `None` if the walker is kept out, and else whether that spent keys.
    pub(super) fn enter(&mut self, state: &mut State, stop: u32) -> Option<bool> {
        let (board, damages) = (self.board, &self.damages[state.gear]);
        let (pickups, rest) = state.words[self.pickups..].split_at_mut(self.items - self.pickups);
        let (used, held) = rest.split_at_mut(self.held - self.items);
        let mut pockets = Pockets { used, held, damages, has_taken: false, has_spent: false };
        if board.stop(stop).has_keys {
            use_keys(board.level, board.room(stop), &mut pockets).ok()?;
        }
        let entry = board
            .enter(Leg { loss: 0, to: stop, cost: 0 }, damages, |it, _| put(pickups, it, true));
        state.spare = state.spare.saturating_add(entry.change);
        let (has_taken, has_spent) = (pockets.has_taken, pockets.has_spent);
        let held = &state.words[self.held..];
        if has_taken && !self.gear_names.is_empty() {
            let gear = self.gear_names.iter().map(|&name| held[name]).collect();
            state.gear = *self.gear_numbers.entry(gear).or_insert_with(|| {
                self.damages.push(board.level.damages(held));
                self.damages.len() - 1
            });
        }
        Some(has_spent)
    }

    /// Takes in a place, and the regions beside it with all that they hold. Notes the blockers that
    /// this uncovers, and returns whether there was a prize.
    pub(super) fn reach(
        &mut self,
        state: &mut State,
        place: u32,
        uncovered: &mut Vec<u32>,
    ) -> bool {
        let at = place as usize;
        put(&mut state.words, place, true);
        put(&mut state.words[self.seen..], place, true);
        let mut has_a_prize = !self.map.places[at].prizes.is_empty();
        if self.map.places[at].blocker.is_none() {
            for nth in 0..self.map.places[at].prizes.len() {
                self.enter(state, self.map.places[at].prizes[nth]);
            }
        }
        for nth in 0..self.map.places[at].beside.len() {
            let next = self.map.places[at].beside[nth];
            if !put(&mut state.words[self.seen..], next, true) {
                continue;
            } else if self.map.places[next as usize].blocker.is_some() {
                uncovered.push(next);
            } else {
                has_a_prize |= self.reach(state, next, uncovered);
            }
        }
        has_a_prize
    }

    /// Clears the blockers that take neither health nor keys, since that cannot be a mistake.
    pub(super) fn clear_for_free(&mut self, state: &mut State) {
        let (board, mut todo, mut trial) = (self.board, self.frontier(state), state.clone());
        while let Some(blocker) = todo.pop() {
            let (stop, damages) = (self.stop_of(blocker), &self.damages[state.gear]);
            let is_left = |pickup: u32| !has(&state.words[self.pickups..], pickup);
            let hurts = |&it: &u32| is_left(it) && board.pickups[it as usize].value_at(damages) < 0;
            if board.stop(stop).is_goal || board.lying_at(stop).iter().any(hurts) {
                continue;
            }
            trial.copy(state);
            if self.enter(&mut trial, stop) == Some(false) {
                state.copy(&trial);
                state.chain.push(blocker);
                // New keys may have made others free.
                if self.reach(state, blocker, &mut todo) {
                    todo = self.frontier(state);
                }
            }
        }
    }
}
