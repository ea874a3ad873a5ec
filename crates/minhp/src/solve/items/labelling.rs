//! Whether one starting spare is enough, as far as a [`Tracking`] can tell.
//!
//! Labels spread from stop to stop, and each stop keeps all that no other there beats.
//! Nothing else is dropped, so if none arrives, no real walk does.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::agenda::Agenda;
use super::board::Board;
use super::bounds::{Bounds, MAX_BYTES, Stopped};
use super::estimate::Estimate;
use super::front::Front;
use super::stops::{Leg, Stops};
use super::tracking::Tracking;
use crate::level::rules::UNCAPPED;
use crate::solve::locks::{KeyStates, has, set};
use crate::space::Hop;
use crate::walk::enter::Entry;
use crate::{Error, memory};

const NONE: u32 = u32::MAX;

pub(super) enum Finding {
    /// The stages of a walk that arrives, from the start on.
    Walk(Vec<Stage>),
    /// No walk arrives.
    Nothing,
    /// The work allowed or the memory ran out.
    Unsure,
}

/// How a walk got to one of its stops.
pub(super) struct Stage {
    pub(super) node: u32,
    pub(super) spare: i64,
    pub(super) progress: u32,
    pub(super) hops: Vec<Hop>,
    /// The potions that healed at the stop.
    pub(super) potions: Vec<u32>,
    /// Set if it only repeats the stages after that one, as often as helps.
    pub(super) repeats_after: Option<usize>,
}

#[derive(Clone, Copy)]
enum Origin {
    Start,
    /// The `nth` leg from the label before, and what it did to health.
    Leg {
        nth: u32,
        change: i64,
    },
    /// Endless laps, each like the walk since this label.
    Laps(u32),
}

#[derive(Clone, Copy)]
struct Label {
    /// Its spare's rise since the start, and a bonus for the monsters it has killed.
    merit: i64,
    /// How many potions it has drunk.
    potions: u32,
    /// The cost of the way to a goal from its last stop that has an estimate.
    to_goal: i64,
    origin: Origin,
    previous: u32,
    stop: u32,
    keys: u32,
    is_beaten: bool,
}

/// What entering a stop does.
struct Effect {
    /// Of all that is not tracked, without the cost of the move.
    entry: Entry,
    /// The tracked pickups as (bit, value).
    pickups: Vec<(usize, i64)>,
    /// The potions that are back in their places.
    forgotten: Box<[u64]>,
}

/// The estimate for one stop and key state, with each potion as (cost through it, bit, healing).
type WayOn = (i64, Vec<(i64, Option<usize>, i64)>);

/// What a labelling works with. It may only change between labellings.
#[derive(Clone)]
pub(super) struct Model<'s, 'a> {
    pub(super) board: &'s Board<'a>,
    pub(super) stops: Stops<'s, 'a>,
    pub(super) tracking: Tracking,
    pub(super) estimate: Option<Rc<Estimate>>,
    /// The level's, or none at all.
    pub(super) headroom: i64,
}

pub(super) struct Labelling<'s, 'a> {
    pub(super) model: Model<'s, 'a>,
    key_states: KeyStates<'a>,
    /// A row is a spare, so many words of keys, and then the words of pickups.
    key_words: usize,
    width: usize,
    prices: Option<Vec<i64>>,
    labels: Vec<Label>,
    rows: Vec<u64>,
    /// The best label so far for a stop, a key state and assets, by their hash.
    bests: FxHashMap<u64, u32>,
    /// The labels that have gone on, by stop and paid doors.
    fronts: FxHashMap<(u32, u32), Front>,
    effects: Vec<Option<Effect>>,
    ways_on: FxHashMap<(u32, u32), Option<WayOn>>,
    queue: Agenda,
    arrived: Option<u32>,
    scratch: Vec<usize>,
    work: usize,
}

impl<'s, 'a> Labelling<'s, 'a> {
    pub(super) fn new(model: Model<'s, 'a>) -> Self {
        let key_states = KeyStates::new(model.board.level, 0);
        Self {
            model,
            key_words: key_states.taken(KeyStates::FIRST).len(),
            key_states,
            width: 0,
            prices: None,
            labels: Vec::new(),
            rows: Vec::new(),
            bests: FxHashMap::default(),
            fronts: FxHashMap::default(),
            effects: Vec::new(),
            ways_on: FxHashMap::default(),
            queue: Agenda::default(),
            arrived: None,
            scratch: Vec::new(),
            work: 0,
        }
    }

    /// Drops all labels, and puts one at the start.
    pub(super) fn start_again(&mut self, spare: i64) -> Result<(), Error> {
        let (model, tracked) = (&self.model, &self.model.tracking.all);
        self.labels = Vec::new();
        self.rows = Vec::new();
        self.bests = FxHashMap::default();
        self.fronts = FxHashMap::default();
        self.ways_on = FxHashMap::default();
        self.queue = Agenda::default();
        self.arrived = None;
        self.key_states = KeyStates::new(model.board.level, 0);
        self.effects = memory::collect((0..model.stops.count()).map(|_| None))?;
        self.width = 1 + self.key_words + tracked.len().div_ceil(64);
        self.prices = (model.headroom == UNCAPPED).then(|| {
            let pickups = tracked.iter().map(|pickup| pickup.value.abs());
            std::iter::repeat_n(i64::MAX, 64 * self.key_words).chain(pickups).collect()
        });
        let mut row = vec![0; self.width];
        row[0] = spare.cast_unsigned();
        for (bit, _) in tracked.iter().enumerate().filter(|(_, pickup)| pickup.value > 0) {
            set(&mut row[1 + self.key_words..], bit);
        }
        let start = Label {
            merit: 0,
            potions: 0,
            to_goal: 0,
            origin: Origin::Start,
            previous: NONE,
            stop: Stops::START,
            keys: KeyStates::FIRST,
            is_beaten: false,
        };
        self.enter(start, &mut row, 0, 0)
    }

    /// Pauses once the work of `bounds` has reached `until`.
    pub(super) fn run(
        &mut self,
        until: usize,
        bounds: &mut Bounds<'_>,
    ) -> Result<Finding, Stopped> {
        let (mut from, mut row) = (vec![0; self.width], vec![0; self.width]);
        while self.arrived.is_none() && !self.queue.is_empty() {
            bounds.spend(std::mem::take(&mut self.work))?;
            if bounds.work > until || self.bytes() > MAX_BYTES {
                return Ok(Finding::Unsure);
            }
            let Some(number) = self.queue.pop() else { break };
            let label = self.labels[number as usize];
            from.copy_from_slice(self.row(number));
            if label.is_beaten || !self.joins_front(label, &from)? {
                continue;
            }
            let legs = self.model.stops.legs(label.stop, &mut self.work)?;
            let free_prize = self.find_free_prize(label, &from, &legs)?;
            let open =
                legs.iter().zip(0..).take_while(|(leg, _)| leg.loss <= from[0].cast_signed());
            for (leg, nth) in
                open.filter(|&(_, nth)| free_prize.is_none_or(|free_prize| free_prize == nth))
            {
                row.copy_from_slice(&from);
                let next = Label {
                    origin: Origin::Leg { nth, change: 0 },
                    previous: number,
                    stop: leg.to,
                    ..label
                };
                self.enter(next, &mut row, leg.loss, leg.last.cost)?;
            }
        }
        let stages = self.arrived.map(|last| self.stages(last)).transpose()?;
        bounds.work += std::mem::take(&mut self.work);
        Ok(stages.map_or(Finding::Nothing, Finding::Walk))
    }

    /// A leg to a key or a potion that can be fetched for nothing. Without a cap it is never
    /// wrong to do that first, so no other leg need be tried.
    fn find_free_prize(
        &mut self,
        label: Label,
        row: &[u64],
        legs: &[Leg],
    ) -> Result<Option<u32>, Error> {
        let (board, here) = (self.model.board, self.model.stops.node(label.stop));
        let is_free = |leg: &Leg| leg.loss == 0 && leg.last.cost == 0;
        if self.prices.is_none() || board.site(here).value != 0 {
            return Ok(None);
        }
        let near = legs.iter().zip(0..).take_while(|(leg, _)| leg.loss == 0);
        for (leg, nth) in near.filter(|(leg, _)| is_free(leg)) {
            let there = self.model.stops.node(leg.to);
            let site = board.site(there);
            if site.value != 0 || site.is_goal || board.pickups(there).any(|pickup| pickup.1 < 0) {
                continue;
            }
            let mut enter = |keys, node| board.use_keys(&mut self.key_states, keys, node);
            let is_left = |bit| has(&row[1 + self.key_words..], bit);
            let heals = board.pickups(there).any(|(pickup, value)| {
                value > 0 && self.model.tracking.bit(pickup).is_some_and(is_left)
            });
            let after = enter(label.keys, there).filter(|&keys| heals || keys != label.keys);
            let Some(keys) = after.filter(|&keys| enter(keys, here) == Some(keys)) else {
                continue;
            };
            if self.key_states.doors(keys) == self.key_states.doors(label.keys) {
                let back = self.model.stops.legs(leg.to, &mut self.work)?;
                if back.iter().any(|leg| leg.to == label.stop && is_free(leg)) {
                    return Ok(Some(nth));
                }
            }
        }
        Ok(None)
    }

    fn bytes(&self) -> usize {
        let label = size_of::<Label>() + 3 * 8 * self.width + 48;
        self.labels.capacity() * label
            + 128 * self.fronts.len()
            + 1024 * self.ways_on.len()
            + self.key_states.bytes()
            + self.model.stops.bytes
    }

    fn row(&self, label: u32) -> &[u64] {
        &self.rows[label as usize * self.width..][..self.width]
    }

    /// Has a label's stop act on its row, and keeps it unless it dies or is beaten.
    #[inline]
    fn enter(
        &mut self,
        mut label: Label,
        row: &mut [u64],
        loss: i64,
        cost: i32,
    ) -> Result<(), Error> {
        let (board, tracking, node) =
            (self.model.board, &self.model.tracking, self.model.stops.node(label.stop));
        self.work += 4;
        let Some(keys) = board.use_keys(&mut self.key_states, label.keys, node) else {
            return Ok(());
        };
        label.keys = keys;
        let (spare, rest) = row.split_at_mut(1);
        let (taken, pickups) = rest.split_at_mut(self.key_words);
        taken.copy_from_slice(self.key_states.taken(label.keys));
        let effect = self.effects[label.stop as usize]
            .get_or_insert_with(|| Effect::at(board, tracking, node));
        let (entry, used) = effect.act_on(pickups, cost);
        let before = spare[0].cast_signed();
        let Some(after) = entry.survive(before - loss, self.model.headroom) else { return Ok(()) };
        spare[0] = after.cast_unsigned();
        if let Origin::Leg { nth, .. } = label.origin {
            label.origin = Origin::Leg { nth, change: entry.change - loss };
        }
        // Under a cap, what was walked or wasted orders labels so that few are beaten later.
        // What is likely to beat others goes first: a high spare, and monsters killed.
        let kill_worth = match (&self.prices, tracking.has_zones) {
            (Some(_), _) => 0,
            (None, true) => 1000,
            (None, false) => 2,
        };
        let kills = (-used).max(0) * kill_worth;
        label.merit = label.merit.saturating_add(after - before + kills);
        label.potions += u32::from(used > 0);
        if board.site(node).is_goal {
            self.arrived = Some(self.store(label, row)?);
        } else {
            self.queue_up(label, row)?;
        }
        Ok(())
    }

    /// The cost of the way to a goal, and the least spare that may arrive with the
    /// potions that are left.
    fn estimate(&mut self, label: Label, row: &[u64]) -> (i64, i64) {
        let Some(estimate) = &self.model.estimate else { return (label.to_goal, 0) };
        let way_on = self.ways_on.entry((label.stop, label.keys)).or_insert_with(|| {
            let held = (0..estimate.names)
                .map(|name| usize::from(self.key_states.has_had(label.keys, name)) << name);
            let (to_goal, potions) = estimate.at(label.stop, held.sum())?;
            let potion = |&(cost, pickup): &(i64, u32)| {
                (
                    cost,
                    self.model.tracking.bit(pickup),
                    self.model.board.values[pickup as usize].into(),
                )
            };
            Some((to_goal, potions.iter().map(potion).collect()))
        });
        let Some((to_goal, potions)) = way_on else { return (label.to_goal, 0) };
        let (pickups, mut least, mut healed) = (&row[1 + self.key_words..], *to_goal, 0);
        for &(cost, bit, healing) in &*potions {
            if bit.is_none_or(|bit| has(pickups, bit)) {
                healed += healing;
            }
            least = least.min(cost - healed);
        }
        self.work += potions.len() / 4;
        (*to_goal, least)
    }

    /// Queues a label, unless one with the same assets has as much spare. That is
    /// the usual way to be beaten, and is found out at once.
    fn queue_up(&mut self, mut label: Label, row: &mut [u64]) -> Result<(), Error> {
        let hash = FxBuildHasher.hash_one((label.stop, label.keys, &row[1..]));
        let rival = self.bests.get(&hash).copied().filter(|&rival| {
            let Label { stop, keys, .. } = self.labels[rival as usize];
            (stop, keys) == (label.stop, label.keys) && self.row(rival)[1..] == row[1..]
        });
        if rival.is_some_and(|rival| self.row(rival)[0] >= row[0]) {
            return Ok(());
        }
        let least_spare;
        (label.to_goal, least_spare) = self.estimate(label, row);
        if row[0].cast_signed() < least_spare {
            return Ok(());
        }
        let mut number = self.store(label, row)?;
        if let Some(rival) = rival {
            self.labels[rival as usize].is_beaten = true;
            if let Some((since, limit)) = self.find_loop(number) {
                row[0] = limit.cast_unsigned();
                number = self
                    .store(Label { origin: Origin::Laps(since), previous: number, ..label }, row)?;
            }
        }
        if self.bests.try_reserve(1).is_err() {
            return Err(Error::OutOfMemory { bytes: self.bytes() / 2 });
        }
        self.bests.insert(hash, number);
        // Of equals, the richest comes first, which beats the others soonest.
        let held = self.key_states.held(label.keys).iter().sum::<u64>().min(0xffff);
        let has_layers = !self.model.tracking.has_zones
            && (self.prices.is_none() || self.model.estimate.is_some());
        let layer =
            if has_layers { label.potions + self.key_states.progress(label.keys) } else { 0 };
        self.work += 8;
        self.queue.push(
            layer as usize,
            (label.merit.saturating_sub(label.to_goal), row[0].min(1 << 47) << 16 | held),
            number,
        )
    }

    /// Adds a label to the front at its stop, unless one there beats it.
    fn joins_front(&mut self, label: Label, row: &[u64]) -> Result<bool, Error> {
        let front = self.fronts.entry((label.stop, self.key_states.doors(label.keys))).or_default();
        match &self.prices {
            Some(prices) => front.admit_at_prices(row, prices, &mut self.work),
            None => front.admit(row, self.model.headroom, &mut self.scratch, &mut self.work),
        }
    }

    fn store(&mut self, label: Label, row: &[u64]) -> Result<u32, Error> {
        memory::reserve(&mut self.rows, row.len())?;
        self.rows.extend_from_slice(row);
        memory::push(&mut self.labels, label).map(|()| self.labels.len() as u32 - 1)
    }

    /// If a label's walk was at its stop before with the same assets and less spare:
    /// that earlier label, and the spare that endless laps give.
    fn find_loop(&mut self, last: u32) -> Option<(u32, i64)> {
        // Where only forgotten potions make loops, those are short, and cost a cap's worth at most.
        let most_legs = if self.model.board.heals { usize::MAX } else { 64 };
        let (Label { stop, keys, .. }, mut number) = (self.labels[last as usize], last);
        // Going backwards, a lap ends with at most the cap and the least of these sums.
        let (mut sum, mut least) = (0, 0);
        for _ in 0..most_legs {
            let label = &self.labels[number as usize];
            let Origin::Leg { change, .. } = label.origin else { return None };
            if label.keys != keys
                || self.model.board.site(self.model.stops.node(label.stop)).refills
            {
                return None;
            }
            (least, sum, number) = (least.min(sum), sum + change, label.previous);
            self.work += 1;
            let earlier = &self.labels[number as usize];
            if (earlier.stop, earlier.keys) == (stop, keys)
                && self.row(number)[1..] == self.row(last)[1..]
            {
                let limit = self.model.headroom + least;
                return (sum > 0 && limit > self.row(last)[0].cast_signed())
                    .then_some((number, limit));
            }
        }
        None
    }

    /// The potions that healed a label at its stop.
    fn potions_drunk(&self, label: Label, node: u32) -> Vec<u32> {
        let was_there = |potion| match self.model.tracking.bit(potion) {
            Some(bit) if label.previous != NONE => {
                has(&self.row(label.previous)[1 + self.key_words..], bit)
            }
            _ => true,
        };
        let pickups = self.model.board.pickups(node);
        pickups
            .filter(|&(pickup, value)| value > 0 && was_there(pickup))
            .map(|(potion, _)| potion)
            .collect()
    }

    fn stages(&mut self, last: u32) -> Result<Vec<Stage>, Error> {
        let earlier = |&number: &u32| {
            Some(self.labels[number as usize].previous).filter(|&previous| previous != NONE)
        };
        let mut numbers: Vec<u32> = std::iter::successors(Some(last), earlier).collect();
        numbers.reverse();
        let mut stages = Vec::new();
        for &number in &numbers {
            let label = self.labels[number as usize];
            let (node, spare) =
                (self.model.stops.node(label.stop), self.row(number)[0].cast_signed());
            let potions = self.potions_drunk(label, node);
            let progress = self.key_states.progress(label.keys);
            let mut stage =
                Stage { node, spare, progress, hops: Vec::new(), potions, repeats_after: None };
            match label.origin {
                Origin::Start => stage.hops.push(self.model.board.first_hop()),
                Origin::Laps(since) => {
                    (stage.potions, stage.repeats_after) =
                        (Vec::new(), numbers.binary_search(&since).ok())
                }
                Origin::Leg { nth, .. } => {
                    let from = self.labels[label.previous as usize].stop;
                    let leg: Leg = self.model.stops.legs(from, &mut self.work)?[nth as usize];
                    stage.hops = self.model.stops.hops(from, leg, &mut self.work)?;
                }
            }
            memory::push(&mut stages, stage)?;
        }
        Ok(stages)
    }
}

impl Effect {
    fn at(board: &Board<'_>, tracking: &Tracking, node: u32) -> Self {
        let mut forgotten = vec![0; tracking.all.len().div_ceil(64)];
        tracking.forgotten_at(board, node).for_each(|bit| set(&mut forgotten, bit));
        let mut pickups = Vec::new();
        // A potion that is not tracked always heals, and such a monster does no harm.
        let entry = board.enter(Hop { node, ..board.first_hop() }, |pickup, value| {
            let Some(bit) = tracking.bit(pickup) else { return value > 0 };
            pickups.push((bit, value));
            false
        });
        Self { entry, pickups, forgotten: forgotten.into() }
    }

    /// Changes a label's bits of pickups. Returns the entry, and the sum of what it used up.
    #[inline]
    fn act_on(&self, words: &mut [u64], cost: i32) -> (Entry, i64) {
        let bare = Entry { change: self.entry.change - i64::from(cost), ..self.entry };
        let entry = bare.with_pickups(self.pickups.iter().copied(), |bit, value| {
            // A potion's bit is set while it is there, and a monster's once it is gone.
            let is_left = has(words, bit) == (value > 0);
            words[bit / 64] ^= u64::from(is_left) << (bit % 64);
            is_left
        });
        for (word, back) in words.iter_mut().zip(&self.forgotten) {
            *word |= back;
        }
        (entry, entry.change - bare.change)
    }
}
