//! Finds routes quickly, and proves nothing.
//!
//! Each label knows all that its own walk has used up, so every tour is real. But labels compete
//! only by the pickups near their stop, and only a few are kept, which may be the wrong ones.

use rustc_hash::FxHashMap;

use super::board::{Board, Leg};
use super::fronts::put;
use super::labelling::{Game, Keys, Labelling};
use super::nearby::Nearby;
use super::sets::Sets;
use crate::Error;
use crate::solve::locks::KeyStates;
use crate::walk::enter::Entry;

pub(super) type Beam<'s, 'a> = Labelling<'s, 'a, Real<'s, 'a>>;

/// How closely one attempt looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Breadth {
    /// How many of the nearest potions and monsters count.
    potions: usize,
    monsters: usize,
    /// How many labels a stop keeps for each hand of keys.
    labels: u32,
}

impl Breadth {
    pub(super) const NARROWEST: Self = Self { potions: 0, monsters: 0, labels: 1 };

    /// `None` if a row could not tell more pickups apart.
    pub(super) fn wider(self) -> Option<Self> {
        let (potions, labels) = (self.potions + 2, (4 * self.labels).min(1 << 24));
        (potions <= 32).then_some(Self { potions, monsters: potions / 2 - 1, labels })
    }
}

/// The real game. A row of lacks has a word for potions and one for monsters, whose bits they share.
pub(super) struct Real<'s, 'a> {
    board: &'s Board<'a>,
    breadth: Breadth,
    sets: Sets,
    nearby: Nearby<'s, 'a>,
    /// For each stop with a pickup that was met, the bits of the pickups that count there.
    near: Vec<Option<[u64; 2]>>,
    /// A number for each hand of keys, by the hand and by key state.
    hands: FxHashMap<Box<[u64]>, u32>,
    hand_of: Vec<u32>,
    fronts: FxHashMap<(u32, u32), u32>,
}

impl<'s, 'a> Beam<'s, 'a> {
    pub(super) fn of(board: &'s Board<'a>, breadth: Breadth) -> Result<Self, Error> {
        let (hands, hand_of, fronts) = Default::default();
        let (sets, nearby) = (Sets::new(board.pickups.len()), Nearby::new(board)?);
        let near = crate::memory::filled(None, board.stop_count())?;
        Ok(Self::new(board, Real { board, breadth, sets, nearby, near, hands, hand_of, fronts }))
    }
}

impl Real<'_, '_> {
    fn bit(&self, pickup: u32) -> u32 {
        (pickup.wrapping_mul(0x9e37_79b9) >> 26) + if self.board.is_potion(pickup) { 0 } else { 64 }
    }

    fn near(&mut self, stop: u32) -> [u64; 2] {
        const FARTHEST: usize = 1024;
        if let Some(known) = self.near[stop as usize] {
            return known;
        }
        let (mut bits, mut left) = ([0; 2], [self.breadth.potions, self.breadth.monsters]);
        self.nearby.around(stop);
        for _ in 0..FARTHEST {
            if left == [0, 0] {
                break;
            }
            let Some(other) = self.nearby.next() else { break };
            for &pickup in self.board.lying_at(other).iter().filter(|_| other != stop) {
                let bit = self.bit(pickup);
                if let Some(fewer) = left[bit as usize / 64].checked_sub(1) {
                    left[bit as usize / 64] = fewer;
                    put(&mut bits, bit, true);
                }
            }
        }
        if self.breadth.potions > 0 {
            for &own in self.board.lying_at(stop) {
                put(&mut bits, self.bit(own), true);
            }
        }
        *self.near[stop as usize].insert(bits)
    }
}

impl Game for Real<'_, '_> {
    fn start(&mut self, _: &[u64]) -> Vec<u64> {
        self.sets = Sets::new(self.board.pickups.len());
        (self.hands, self.hand_of, self.fronts) = Default::default();
        vec![0, u64::MAX]
    }

    #[inline]
    fn enter(&mut self, leg: Leg, used: u32, keys: Keys<'_>, lacks: &mut [u64]) -> Entry {
        let board = self.board;
        let entry = board.enter(leg, keys.damages_before, |pickup, _| {
            put(lacks, self.bit(pickup), board.is_potion(pickup));
            !self.sets.contains(used, pickup)
        });
        if !board.is_plain(leg.to) {
            let [potions, monsters] = self.near(leg.to);
            (lacks[0], lacks[1]) = (lacks[0] & potions, lacks[1] | !monsters);
        }
        entry
    }

    fn keep(&mut self, stop: u32, mut used: u32) -> Result<u32, Error> {
        for &pickup in self.board.lying_at(stop) {
            if !self.sets.contains(used, pickup) {
                used = self.sets.with(used, pickup)?;
            }
        }
        Ok(used)
    }

    #[inline]
    fn front(&mut self, stop: u32, keys: u32, states: &KeyStates<'_>) -> usize {
        while self.hand_of.len() <= keys as usize {
            let (held, next) = (states.held(self.hand_of.len() as u32), self.hands.len() as u32);
            self.hand_of.push(*self.hands.entry(held.into()).or_insert(next));
        }
        let (hand, stops) = (self.hand_of[keys as usize], self.board.stop_count());
        // The first few hands have a front at every stop, which saves looking it up.
        const FEW: u32 = 4;
        if hand < FEW {
            return hand as usize * stops + stop as usize;
        }
        let next = self.fronts.len() as u32;
        FEW as usize * stops + *self.fronts.entry((stop, hand)).or_insert(next) as usize
    }

    fn width(&self) -> u32 {
        self.breadth.labels
    }

    fn costs(&mut self) -> (usize, usize) {
        (self.sets.bytes() + 16 * self.fronts.capacity(), std::mem::take(&mut self.nearby.work))
    }
}
