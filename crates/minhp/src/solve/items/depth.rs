//! A depth-first search that remembers why each state failed.
//!
//! A *move* goes to the next stop where something is used up. Nothing heals for ever, so the best
//! way there is a shortest path, and no state comes twice. A state that fails is kept with only
//! those lacks that some move below it ran into. It then stands for all states that differ
//! elsewhere, in every later search.
//!
//! With few potions, a [`Forecast`] says which states are hopeless, and which move to try first.
//!
//! At first the game is easier: monsters are dead, and keys that doors spend are all in hand. What
//! fails there fails in every harder game, so nothing is forgotten when they are brought back.

use std::collections::BinaryHeap;

use super::blame::{self, Cheat, Claim};
use super::board::{Board, Leg};
use super::effort::{Effort, Halt};
use super::forecast::Forecast;
use super::fronts::{Fronts, Record, has, put};
use super::prover::{Prover, Question};
use super::tour::{Stage, Tour};
use crate::level::rules::NEVER;
use crate::solve::locks::KeyStates;
use crate::{Error, memory};

/// More than any surplus, and safe to add.
const PRICELESS: i64 = 1 << 62;

/// A search that takes more work than this is worth a forecast.
const PATIENCE: isize = if cfg!(test) { 30 } else { 1 << 19 };

/// The walker at a stop. Its lacks are kept apart.
#[derive(Clone, Copy)]
struct State {
    stop: u32,
    keys: u32,
    /// Not cut down to the cap yet.
    spare: i64,
    /// Its row in the forecast, and what it needs by that. Without one they are 0.
    row: u32,
    need: i64,
}

/// A state on the way that the search is on.
struct Frame {
    state: State,
    /// Where its moves begin among all that are still to be tried.
    first_move: usize,
    /// The most that a walk from it gains, as far as its moves were tried.
    gain: i64,
}

/// The best way to a stop so far, in the search for moves.
#[derive(Clone, Copy)]
struct Way {
    /// The spare that it leaves, and the negative of the monsters that it took for dead. Of equal
    /// ways, the one with fewer is likelier to be real.
    rank: (i64, i32),
    from: u32,
    leg: Leg,
}

const NO_WAY: Way = Way { rank: (-1, i32::MAX), from: 0, leg: Leg { loss: 0, to: 0, cost: 0 } };

pub(super) struct Depth<'s, 'a> {
    board: &'s Board<'a>,
    key_states: KeyStates<'a>,
    /// A row has so many words for keys, and then a bit for each pickup.
    key_words: usize,
    first_keys: u32,
    first_lacks: Vec<u64>,
    failed: Fronts,
    forecast: Option<Forecast>,
    /// The lacks that a forecast goes by.
    foreseen: Vec<u64>,
    /// Those that a formula may go by.
    gear: Vec<u64>,
    /// The work that is left until one is made; `None` after that.
    patience: Option<isize>,
    /// The starting spare of the search that is under way.
    spare: Option<i64>,
    frames: Vec<Frame>,
    /// For each frame its lacks, and then those of them that have mattered.
    rows: Vec<u64>,
    moves: Vec<State>,
    ways: Vec<Way>,
    met: Vec<u32>,
    queue: BinaryHeap<((i64, i32), u32)>,
}

impl<'s, 'a> Depth<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        let mut key_states = KeyStates::new(board.level);
        let first_keys = key_states.with_all_that_run_out();
        let mut first_lacks = key_states.lacks(first_keys).to_vec();
        let key_words = first_lacks.len();
        first_lacks.resize(key_words + board.pickups.len().div_ceil(64), 0);
        let mut prices = vec![PRICELESS; 64 * key_words];
        prices.extend(board.pickups.iter().map(|pickup| pickup.value.abs()));
        let potions = (0..board.pickups.len() as u32).filter(|&pickup| board.is_potion(pickup));
        let potions = potions.map(|potion| 64 * key_words as u32 + potion);
        Ok(Self {
            board,
            forecast: None,
            foreseen: row_of(first_lacks.len(), potions.chain(key_states.lasting())),
            gear: row_of(key_words, key_states.gear()),
            patience: Some(PATIENCE),
            key_states,
            key_words,
            first_keys,
            failed: Fronts::new(first_lacks.len(), prices),
            first_lacks,
            spare: None,
            frames: Vec::new(),
            rows: Vec::new(),
            moves: Vec::new(),
            ways: memory::filled(NO_WAY, board.stop_count())?,
            met: Vec::new(),
            queue: BinaryHeap::new(),
        })
    }

    fn bit(&self, pickup: u32) -> u32 {
        64 * self.key_words as u32 + pickup
    }

    fn bytes(&self) -> usize {
        let stacks = 8 * self.rows.capacity() + size_of::<State>() * self.moves.capacity();
        self.failed.bytes()
            + self.key_states.bytes()
            + stacks
            + self.forecast.as_ref().map_or(0, Forecast::bytes)
    }

    /// Makes the forecast when it is time, if the goals are all that is wanted, and has the search start again with it.
    fn see_ahead(&mut self, wanted: &[i64], effort: &mut Effort) -> Result<(), Halt> {
        if self.patience.take_if(|patience| *patience <= 0).is_some()
            && self.board.goals()? == wanted
        {
            self.forecast = Forecast::new(self.board)?;
            self.spare = self.spare.filter(|_| self.forecast.is_none());
        }
        self.forecast.as_mut().map_or(Ok(()), |forecast| forecast.fill(effort))
    }

    /// Finds the moves of a state and the best ways to all stops before them, and notes the lacks
    /// that `matter` to that. Ends early at a stop that it enters with what is wanted there.
    fn spread(
        &mut self,
        state: State,
        (lacks, matter): (&[u64], &mut [u64]),
        wanted: &[i64],
        effort: &mut Effort,
    ) -> Option<u32> {
        let board = self.board;
        self.met.drain(..).for_each(|stop| self.ways[stop as usize] = NO_WAY);
        self.queue.clear();
        self.queue.push(((state.spare.min(board.headroom), 0), state.stop));
        let first_move = self.moves.len();
        while let Some((rank, from)) = self.queue.pop() {
            if from != state.stop && rank < self.ways[from as usize].rank {
                continue;
            }
            effort.spend(3 + board.legs(from).len());
            for &leg in board.legs(from).iter().take_while(|leg| leg.loss <= rank.0) {
                let Some(step) = self.step(state, leg, lacks, matter) else { continue };
                let most = if step.uses_up { NEVER } else { board.headroom };
                let rank = ((rank.0 - leg.loss + step.change).min(most), rank.1 - step.ghosts);
                let way = &mut self.ways[leg.to as usize];
                if rank <= way.rank || leg.to == state.stop {
                    continue;
                }
                let is_new = std::mem::replace(way, Way { rank, from, leg }).rank == NO_WAY.rank;
                self.met.extend(is_new.then_some(leg.to));
                if rank.0.min(board.headroom) >= wanted[leg.to as usize] {
                    self.moves.truncate(first_move);
                    return Some(leg.to);
                } else if !step.uses_up {
                    self.queue.push((rank, leg.to));
                } else if is_new {
                    self.moves.push(State { stop: leg.to, keys: step.keys, ..state });
                }
            }
        }
        let moves = &mut self.moves[first_move..];
        for next in moves.iter_mut() {
            next.spare = self.ways[next.stop as usize].rank.0;
            if let Some(forecast) = &self.forecast {
                next.row = forecast.after(state.row, next.stop);
                next.need = forecast.need(next.row, next.stop);
            }
        }
        // The last is tried first.
        moves.sort_by_key(|next| next.spare.min(board.headroom).saturating_sub(next.need));
        None
    }

    /// What the end of a leg does; `None` if a door stays shut.
    #[inline]
    fn step(&mut self, state: State, leg: Leg, lacks: &[u64], matter: &mut [u64]) -> Option<Step> {
        let board = self.board;
        let Some(keys) = board.use_keys(&mut self.key_states, state.keys, leg.to) else {
            for bit in self.key_states.deciding(board.room(leg.to)) {
                put(matter, bit, has(lacks, bit));
            }
            note_shared(matter, lacks, &self.gear);
            return None;
        };
        let (mut uses_up, mut ghosts) = (keys != state.keys, 0);
        let mut goes_by_gear = board.stop(leg.to).always_hurts;
        let entry = board.enter(leg, self.key_states.damages(state.keys), |pickup, _| {
            let (bit, is_potion) = (self.bit(pickup), board.is_potion(pickup));
            let (is_lacking, is_there) = (has(lacks, bit), has(lacks, bit) != is_potion);
            put(matter, bit, is_lacking);
            ghosts += i32::from(!is_potion && !has(&self.first_lacks, bit));
            uses_up |= is_there;
            goes_by_gear |= is_there && board.pickups[pickup as usize].formula.is_some();
            is_there
        });
        if goes_by_gear {
            note_shared(matter, lacks, &self.gear);
        }
        Some(Step { change: entry.change, keys, uses_up, ghosts })
    }

    /// The lacks after a move from the last frame.
    fn lacks_after(&self, next: State, lacks: &mut [u64]) {
        lacks.copy_from_slice(&self.rows[self.rows.len() - 2 * lacks.len()..][..lacks.len()]);
        lacks[..self.key_words].copy_from_slice(self.key_states.lacks(next.keys));
        for &pickup in self.board.lying_at(next.stop) {
            put(lacks, self.bit(pickup), self.board.is_potion(pickup));
        }
    }

    /// Goes down to a state, unless a move from it wins.
    fn descend(
        &mut self,
        state: State,
        lacks: &[u64],
        wanted: &[i64],
        effort: &mut Effort,
    ) -> Result<Option<Tour>, Error> {
        let (first_move, mut matter) = (self.moves.len(), vec![0; lacks.len()]);
        if let Some(end) = self.spread(state, (lacks, &mut matter), wanted, effort) {
            return Ok(Some(self.tour(state, end, wanted.len(), effort)));
        }
        memory::push(&mut self.frames, Frame { state, first_move, gain: 0 })?;
        memory::reserve(&mut self.rows, 2 * lacks.len())?;
        self.rows.extend(lacks.iter().chain(&matter));
        Ok(None)
    }

    /// Notes in the last frame that its last move fails, for these reasons.
    fn drop_move(&mut self, gain: i64, reasons: &[u64]) {
        let (Some(frame), Some(next)) = (self.frames.last_mut(), self.moves.pop()) else { return };
        let rise = next.spare - frame.state.spare.min(self.board.headroom);
        frame.gain = frame.gain.max(rise + gain);
        let first = self.rows.len() - 2 * reasons.len();
        let (lacks, matter) = self.rows[first..].split_at_mut(reasons.len());
        note_shared(matter, lacks, reasons);
    }

    /// Leaves the last frame, all of whose moves have failed.
    fn ascend(&mut self, reasons: &mut [u64]) -> Result<(), Error> {
        let Some(Frame { state, gain, .. }) = self.frames.pop() else { return Ok(()) };
        reasons.copy_from_slice(&self.rows[self.rows.len() - reasons.len()..]);
        self.rows.truncate(self.rows.len() - 2 * reasons.len());
        // A surplus lasts only if it is never lost at the cap.
        let spare = state.spare.min(self.board.headroom);
        let record = Record { spare, to_pay_with: spare.min(self.board.headroom - gain), gain };
        self.failed.add(state.stop as usize, record, reasons)?;
        self.drop_move(gain, reasons);
        Ok(())
    }

    fn search(
        &mut self,
        spare: i64,
        wanted: &[i64],
        effort: &mut Effort,
    ) -> Result<Option<Tour>, Halt> {
        let (mut lacks, mut reasons) = (self.first_lacks.clone(), self.first_lacks.clone());
        if self.spare != Some(spare) {
            (self.frames, self.rows, self.moves) = Default::default();
            let first = State {
                stop: self.board.entrance(),
                keys: self.first_keys,
                spare,
                row: Forecast::FIRST,
                need: 0,
            };
            if let Some(tour) = self.descend(first, &lacks, wanted, effort)? {
                self.spare = None;
                return Ok(Some(tour));
            }
            self.spare = Some(spare);
        }
        while let Some(frame) = self.frames.last() {
            effort.spend(std::mem::take(&mut self.failed.work) + 2 * lacks.len());
            effort.check(self.bytes())?;
            let Some(&next) = self.moves[frame.first_move..].last() else {
                self.ascend(&mut reasons)?;
                continue;
            };
            self.lacks_after(next, &mut lacks);
            let spare = next.spare.min(self.board.headroom);
            if let Some(forecast) = self.forecast.as_ref().filter(|_| spare < next.need) {
                reasons.copy_from_slice(&self.foreseen);
                self.drop_move(forecast.healing_left(next.row), &reasons);
            } else if let Some(rival) = self.failed.rival(next.stop as usize, spare, &lacks) {
                let gain = rival.record.gain + rival.price;
                // The lacks that it paid for have played no part.
                for ((reason, own), shared) in reasons.iter_mut().zip(rival.lacks).zip(&lacks) {
                    *reason = own & shared;
                }
                self.drop_move(gain, &reasons);
            } else if let Some(tour) = self.descend(next, &lacks, wanted, effort)? {
                return Ok(Some(tour));
            }
        }
        Ok(None)
    }

    /// The tour through all frames and on to `last`, from which the ways just found lead to `end`.
    fn tour(&mut self, last: State, end: u32, stops: usize, effort: &mut Effort) -> Tour {
        let (mut tour, width, nothing) =
            (Tour::new(), self.first_lacks.len(), vec![PRICELESS; stops]);
        self.trace(last, end, &mut tour);
        let (mut end, moves) = (last.stop, self.moves.len());
        for nth in (0..self.frames.len()).rev() {
            let (state, lacks) =
                (self.frames[nth].state, self.rows[2 * nth * width..][..width].to_vec());
            self.spread(state, (&lacks, &mut vec![0; width]), &nothing, effort);
            self.moves.truncate(moves);
            self.trace(state, end, &mut tour);
            end = state.stop;
        }
        tour.reverse();
        tour
    }

    /// Adds the way from a state to a stop, backwards.
    fn trace(&self, state: State, mut stop: u32, tour: &mut Tour) {
        while stop != state.stop {
            let Way { rank, from, leg } = self.ways[stop as usize];
            let spare = rank.0.min(self.board.headroom);
            tour.push(Stage { leg, spare, progress: 0, repeats_after: None });
            stop = from;
        }
    }
}

/// Notes that those lacks matter which are among some others.
fn note_shared(matter: &mut [u64], lacks: &[u64], others: &[u64]) {
    for ((matter, lacks), others) in matter.iter_mut().zip(lacks).zip(others) {
        *matter |= lacks & others;
    }
}

fn row_of(words: usize, bits: impl Iterator<Item = u32>) -> Vec<u64> {
    let mut row = vec![0; words];
    for bit in bits {
        put(&mut row, bit, true);
    }
    row
}

struct Step {
    change: i64,
    keys: u32,
    uses_up: bool,
    /// How many monsters here are dead only in the easier game.
    ghosts: i32,
}

impl Prover for Depth<'_, '_> {
    fn find(&mut self, question: Question<'_>, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        self.see_ahead(question.wanted, effort)?;
        let before = effort.0;
        let found = self.search(question.spare, question.wanted, effort);
        self.patience = self.patience.map(|patience| patience - (before - effort.0));
        found
    }

    fn learn(&mut self, tour: &[Stage], claim: Claim<'_>) -> bool {
        let is_allowed = |cheat: &Cheat| match cheat {
            Cheat::Monster(monster) => !has(&self.first_lacks, self.bit(*monster)),
            Cheat::Keys | Cheat::Potion(..) => false,
        };
        let cheats = blame::cheats(self.board, tour, Claim { reached: &[], ..claim }, is_allowed);
        for cheat in &cheats {
            if let Cheat::Monster(monster) = cheat {
                let bit = self.bit(*monster);
                put(&mut self.first_lacks, bit, true);
            } else {
                self.first_keys = KeyStates::FIRST;
                self.first_lacks[..self.key_words]
                    .copy_from_slice(self.key_states.lacks(self.first_keys));
            }
        }
        self.spare = None;
        !cheats.is_empty()
    }
}
