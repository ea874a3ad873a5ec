//! A proof by labels, in a game that keeps track of little. All that it leaves out works in the
//! walker's favour: a monster that is not tracked does no harm, and a potion is back in its place
//! once the walker comes to another outside its *zone*. So labels differ only by what is near.

use rustc_hash::FxHashSet;

use super::blame::{self, Cheat, Claim};
use super::board::{Board, Leg};
use super::effort::{Effort, Halt};
use super::fronts::put;
use super::labelling::{Game, Keys, Labelling};
use super::nearby::Nearby;
use super::prover::{Prover, Question};
use super::tour::{Stage, Tour};
use crate::walk::enter::Entry;
use crate::{Error, memory};

const MAX_TRACKED: usize = 4096;
/// Up to so many potions are all tracked from the start. Others heal every time, until they are.
const FEW_POTIONS: usize = if cfg!(test) { 2 } else { 512 };
/// A zone begins with so many other potions.
const NEAREST: usize = if cfg!(test) { 1 } else { 3 };
/// A tour is looked at once it is so many stops beyond where real walks are known to get.
const HORIZON: u32 = if cfg!(test) { 2 } else { 12 };

pub(super) type Zones<'s, 'a> = Labelling<'s, 'a, Easier<'s, 'a>>;

pub(super) struct Easier<'s, 'a> {
    board: &'s Board<'a>,
    nearby: Nearby<'s, 'a>,
    /// The tracked pickups, and for each of the board's its place among them.
    tracked: Vec<u32>,
    places: Vec<Option<u32>>,
    /// Each potion with each stop of its zone.
    zones: FxHashSet<(u32, u32)>,
    /// For each potion, how many others its zone holds.
    sizes: Vec<usize>,
    /// A row has so many words for keys, and then a bit for each tracked pickup.
    key_words: usize,
    /// For each stop with a potion that was met, the lacks that outlast it.
    kept: Vec<Option<Box<[u64]>>>,
}

impl<'s, 'a> Zones<'s, 'a> {
    pub(super) fn of(board: &'s Board<'a>) -> Result<Self, Error> {
        let mut game = Easier {
            board,
            nearby: Nearby::new(board)?,
            tracked: Vec::new(),
            places: memory::filled(None, board.pickups.len())?,
            zones: FxHashSet::default(),
            sizes: memory::filled(0, board.pickups.len())?,
            key_words: 0,
            kept: memory::filled(None, board.stop_count())?,
        };
        if board.potion_count() <= FEW_POTIONS {
            for stop in board.stops() {
                for &potion in board.lying_at(stop).iter().filter(|&&it| board.is_potion(it)) {
                    game.remember(potion, &[stop]);
                }
            }
        }
        let mut zones = Self::new(board, game);
        zones.horizon = HORIZON;
        Ok(zones)
    }
}

impl Easier<'_, '_> {
    fn bit(&self, pickup: u32) -> Option<u32> {
        Some(64 * self.key_words as u32 + self.places[pickup as usize]?)
    }

    fn track(&mut self, pickup: u32) {
        if self.places[pickup as usize].is_none() {
            self.places[pickup as usize] = Some(self.tracked.len() as u32);
            self.tracked.push(pickup);
        }
    }

    /// Widens a potion's zone from the first of these stops outwards, until it holds them all
    /// and has at least doubled.
    fn remember(&mut self, potion: u32, stops: &[u32]) {
        let board = self.board;
        self.track(potion);
        let mut missing =
            FxHashSet::from_iter(stops.iter().copied().filter(|&it| board.has_potion(it)));
        let least = (2 * self.sizes[potion as usize]).max(NEAREST);
        let others = self.nearby.around(stops[0]).filter(|&stop| board.has_potion(stop));
        for (nth, stop) in others.enumerate() {
            self.zones.insert((potion, stop));
            missing.remove(&stop);
            if missing.is_empty() && nth >= least {
                self.sizes[potion as usize] = nth;
                break;
            }
        }
    }

    fn allows(&self, cheat: &Cheat) -> bool {
        match cheat {
            Cheat::Keys => false,
            Cheat::Monster(monster) => self.bit(*monster).is_none(),
            Cheat::Potion(potion, stops) => {
                let forgets = |&stop: &u32| {
                    self.board.has_potion(stop) && !self.zones.contains(&(*potion, stop))
                };
                stops.iter().any(forgets)
            }
        }
    }

    /// Has the potions come back in whose zones a stop does not lie.
    fn forget(&mut self, stop: u32, lacks: &mut [u64]) {
        let kept = self.kept[stop as usize].get_or_insert_with(|| {
            let mut kept = vec![u64::MAX; lacks.len()];
            for (&pickup, place) in self.tracked.iter().zip(0..) {
                let stays = !self.board.is_potion(pickup) || self.zones.contains(&(pickup, stop));
                put(&mut kept[self.key_words..], place, stays);
            }
            self.nearby.work += self.tracked.len();
            kept.into()
        });
        lacks.iter_mut().zip(&**kept).for_each(|(lacks, kept)| *lacks &= kept);
    }
}

impl Game for Easier<'_, '_> {
    fn start(&mut self, key_lacks: &[u64]) -> Vec<u64> {
        self.key_words = key_lacks.len();
        let mut lacks = key_lacks.to_vec();
        lacks.resize(self.key_words + self.tracked.len().div_ceil(64), 0);
        for (&pickup, place) in self.tracked.iter().zip(0..) {
            put(&mut lacks[self.key_words..], place, !self.board.is_potion(pickup));
        }
        lacks
    }

    #[inline]
    fn enter(&mut self, leg: Leg, _: u32, keys: Keys<'_>, lacks: &mut [u64]) -> Entry {
        let (board, mut has_potion) = (self.board, false);
        if board.stop(leg.to).has_keys {
            lacks[..self.key_words].copy_from_slice(keys.lacks_after);
        }
        let entry = board.enter(leg, keys.damages_before, |pickup, _| {
            let is_potion = board.is_potion(pickup);
            has_potion |= is_potion;
            self.bit(pickup).map_or(is_potion, |bit| put(lacks, bit, is_potion))
        });
        if has_potion {
            self.forget(leg.to, lacks);
        }
        entry
    }

    fn costs(&mut self) -> (usize, usize) {
        (16 * self.zones.capacity(), std::mem::take(&mut self.nearby.work))
    }
}

impl Prover for Zones<'_, '_> {
    fn find(&mut self, question: Question<'_>, effort: &mut Effort) -> Result<Option<Tour>, Halt> {
        while let Some(tour) = Labelling::find(self, question, effort)? {
            let last = tour[tour.len() - 1];
            if last.spare >= question.wanted[last.leg.to as usize] {
                return Ok(Some(tour));
            }
            // It need not get to the goal to show how it cheats.
            effort.spend(64 * tour.len());
            let claim =
                Claim { first_spare: question.spare, last_spare: 0, reached: question.reached };
            if !self.learn(&tour, claim) {
                self.horizon = self.horizon.saturating_mul(2);
            }
        }
        Ok(None)
    }

    fn learn(&mut self, tour: &[Stage], claim: Claim<'_>) -> bool {
        let game = &mut self.game;
        let cheats = blame::cheats(game.board, tour, claim, |cheat| game.allows(cheat));
        if game.tracked.len() + cheats.len() > MAX_TRACKED {
            return false;
        }
        for cheat in &cheats {
            match cheat {
                Cheat::Keys => {}
                Cheat::Monster(monster) => game.track(*monster),
                Cheat::Potion(potion, stops) => game.remember(*potion, stops),
            }
        }
        if !cheats.is_empty() {
            game.kept.fill(None);
            self.reset();
        }
        !cheats.is_empty()
    }
}
