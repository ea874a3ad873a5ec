//! A bound on the health with which a walker can still arrive.
//!
//! Each prize is worth its healing, less what it pays towards the blockers between itself and the
//! walker. It pays in rings around itself, every way in alike, and no way into a blocker is paid
//! for beyond its harm. A walk that fetches the prize enters each of its rings, so it loses at
//! least what was paid. The goals pay in full. This is Wong's dual ascent for Steiner trees.
//!
//! Keys that doors spend have a *rate* in health. No walk ends with fewer than none, so the bound
//! holds at any rates, and the best are looked for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::map::Map;
use crate::level::gear::BARRED;
use crate::level::items::Item;
use crate::solve::items::board::Board;

/// More than all prizes together, and safe to add.
const ENDLESS: i64 = 1 << 61;

/// The search for rates takes about this much work at most.
const MOST_TUNING: usize = 1 << 21;

/// What a place takes or gives: health, and keys by name.
#[derive(Default)]
struct Amount {
    health: i64,
    keys: Vec<(usize, i64)>,
}

impl Amount {
    fn at(&self, rates: &[i64]) -> i64 {
        let keys = self.keys.iter().map(|&(name, count)| rates[name] * count);
        self.health + keys.sum::<i64>()
    }
}

pub(super) struct Outlook {
    tolls: Vec<Amount>,
    /// The places that give something, the farthest first.
    prizes: Vec<(u32, Amount)>,
    goals: Vec<u32>,
    /// The names of keys that doors spend.
    spent: Vec<usize>,
    rates: Vec<i64>,
    /// For each place, the ways into it: where from, and what is still to be paid.
    ways_in: Vec<Vec<(u32, i64)>>,
    distances: Vec<i64>,
    ring: Vec<u32>,
    met: Vec<u32>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    /// How many ways were looked at, until the owner takes the count.
    pub(super) work: usize,
}

impl Outlook {
    pub(super) fn new(board: &Board<'_>, map: &Map) -> Self {
        let (count, sizes) = (map.places.len(), board.level.items.sizes());
        let mut ways_in = vec![Vec::new(); count];
        let (mut tolls, mut prizes, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for (place, number) in map.places.iter().zip(0..) {
            place.beside.iter().for_each(|&to| ways_in[to as usize].push((number, 0)));
            tolls.push(place.blocker.map_or(Amount::default(), |stop| toll(board, stop, &sizes)));
            prizes
                .extend((!place.prizes.is_empty()).then(|| (number, prize(board, &place.prizes))));
            goals.extend(place.blocker.filter(|&stop| board.stop(stop).is_goal).map(|_| number));
        }
        prizes.reverse();
        let mut spent = Vec::from_iter(tolls.iter().flat_map(|toll| &toll.keys).map(|key| key.0));
        spent.sort_unstable();
        spent.dedup();
        let (rates, distances) = (vec![0; board.level.items.key_names.len()], vec![ENDLESS; count]);
        let (ring, met, queue) = Default::default();
        Self { tolls, prizes, goals, spent, rates, ways_in, distances, ring, met, queue, work: 0 }
    }

    /// What the keys in hand are worth.
    pub(super) fn worth(&self, held: &[u64]) -> i64 {
        self.spent.iter().map(|&name| self.rates[name] * held[name].cast_signed()).sum()
    }

    /// The most that a walker with these keys gains on the way to a goal.
    pub(super) fn most_gain(&mut self, is_reached: impl Fn(u32) -> bool, held: &[u64]) -> i64 {
        for (ways, toll) in self.ways_in.iter_mut().zip(&self.tolls) {
            let toll = toll.at(&self.rates);
            ways.iter_mut().for_each(|way| way.1 = toll);
        }
        self.work += self.tolls.len();
        let goals = std::mem::take(&mut self.goals);
        let mut gain = self.worth(held) - self.pay(&goals, ENDLESS, &is_reached);
        self.goals = goals;
        for nth in 0..self.prizes.len() {
            let (place, prize) = (self.prizes[nth].0, self.prizes[nth].1.at(&self.rates));
            if !is_reached(place) && prize > 0 {
                gain += prize - self.pay(&[place], prize, &is_reached);
            }
        }
        gain
    }

    /// Pays for the ways towards some places, outwards, until the walker is met or all is spent.
    /// Returns what was paid.
    fn pay(&mut self, places: &[u32], most: i64, is_reached: &impl Fn(u32) -> bool) -> i64 {
        let mut paid = most;
        places.iter().for_each(|&place| self.meet(place, 0));
        while let Some(Reverse((distance, place))) = self.queue.pop().filter(|next| next.0.0 < paid)
        {
            if distance > self.distances[place as usize] {
                continue;
            }
            self.ring.push(place);
            for nth in 0..self.ways_in[place as usize].len() {
                let (from, unpaid) = self.ways_in[place as usize][nth];
                if is_reached(from) {
                    paid = paid.min(distance + unpaid);
                } else {
                    self.meet(from, distance + unpaid);
                }
            }
        }
        self.work += 4 * self.met.len();
        for place in self.ring.drain(..) {
            let inner = self.distances[place as usize];
            for (from, unpaid) in &mut self.ways_in[place as usize] {
                *unpaid -= (self.distances[*from as usize].min(paid) - inner).max(0);
            }
        }
        self.met.drain(..).for_each(|place| self.distances[place as usize] = ENDLESS);
        self.queue.clear();
        paid
    }

    fn meet(&mut self, place: u32, distance: i64) {
        if distance < self.distances[place as usize] {
            self.distances[place as usize] = distance;
            self.met.push(place);
            self.queue.push(Reverse((distance, place)));
        }
    }

    /// Moves each rate up or down for as long as that lowers the bound, in ever smaller steps.
    pub(super) fn tune(&mut self, is_reached: impl Fn(u32) -> bool, held: &[u64]) {
        let mut best = self.most_gain(&is_reached, held);
        let harms = self.tolls.iter().map(|toll| toll.health).filter(|&harm| harm < BARRED);
        let (mut step, highest) = (harms.max().unwrap_or(0) + 1, self.highest_rate(held));
        while step > 0 {
            for name in self.spent.clone() {
                for change in [step, -step, step, -step] {
                    let before = self.rates[name];
                    if self.work > MOST_TUNING {
                        return;
                    }
                    self.rates[name] = (before + change).clamp(0, highest);
                    let gain = self.most_gain(&is_reached, held);
                    if gain < best { best = gain } else { self.rates[name] = before }
                }
            }
            step /= 2;
        }
    }

    /// At this rate, all keys and doors together are still far from [`ENDLESS`].
    fn highest_rate(&self, held: &[u64]) -> i64 {
        let amounts = self.tolls.iter().chain(self.prizes.iter().map(|prize| &prize.1));
        let counts = amounts.flat_map(|amount| &amount.keys).map(|key| key.1);
        let all =
            counts.chain(held.iter().map(|held| held.cast_signed())).fold(1, i64::saturating_add);
        (ENDLESS >> 4) / all
    }
}

/// What entering a blocker takes for certain. What also lies elsewhere may be gone by then.
fn toll(board: &Board<'_>, stop: u32, sizes: &[usize]) -> Amount {
    let pickups = board.lying_at(stop).iter().map(|&pickup| board.pickups[pickup as usize]);
    let monsters = pickups.filter(|pickup| !pickup.is_potion() && pickup.size == 1);
    let mut toll = Amount {
        health: monsters.map(|monster| -monster.value_at(&board.least_damages)).sum(),
        keys: Vec::new(),
    };
    for (number, item) in board.level.items.in_room(board.room(stop)) {
        if let Item::Door(name, lock) = item
            && lock.spends
            && sizes[number] == 1
        {
            toll.keys.push((name, lock.count.into()));
        }
    }
    toll
}

/// What some stops give at most.
fn prize(board: &Board<'_>, stops: &[u32]) -> Amount {
    let mut prize = Amount::default();
    for &stop in stops {
        let pickups = board.lying_at(stop).iter().map(|&pickup| board.pickups[pickup as usize]);
        prize.health += pickups.map(|pickup| pickup.value.max(0)).sum::<i64>();
        for (_, item) in board.level.items.in_room(board.room(stop)) {
            if let Item::Key(name, count) = item {
                prize.keys.push((name, count.into()));
            }
        }
    }
    prize
}
