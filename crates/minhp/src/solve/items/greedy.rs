//! Finds routes quickly, and proves nothing.
//!
//! The search keeps a few labels for each node, goes on from the best first, and has
//! each label remember what its own walk has used up. It starts afresh whenever the
//! keys change. Every route is real, but the labels kept may be the wrong ones, so
//! later attempts rate labels by other settings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Board;
use super::bounds::{Bounds, MAX_BYTES, Stopped};
use super::sets::Sets;
use crate::solve::locks::KeyStates;
use crate::space::Hop;
use crate::walk::Lap;
use crate::walk::plan::{Part, Plan};
use crate::{Error, memory};

/// Labels share a slot by their last potion, and by how many they took modulo this.
const COUNTS: u32 = 8;
const NONE: u32 = u32::MAX;

/// How one attempt differs from the others.
#[derive(Clone, Copy)]
pub(super) struct BeamSettings {
    /// 0 rates labels by their spare alone. Any other number also counts what they
    /// leave for later, by random shares.
    pub(super) seed: u64,
    /// How many key states of a size are followed.
    pub(super) width: usize,
    /// How many labels a node keeps; a power of two.
    pub(super) slots: usize,
}

impl BeamSettings {
    pub(super) const PLAIN: Self = Self { seed: 0, width: 1, slots: 1 };

    /// What using up a pickup takes from a label's rating.
    #[inline]
    fn regret(self, pickup: u32, value: i64) -> i64 {
        let mix = |number: u64| (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56).cast_signed();
        let share = mix(self.seed)
            * (128
                + mix((self.seed << 32 ^ u64::from(pickup)).wrapping_mul(self.seed | 0x5555_5555))
                    / 2);
        (value * share) >> 16
    }
}

#[derive(Clone, Copy)]
struct Label {
    spare: i64,
    regret: i64,
    used: u32,
    /// How many potions it has drunk, and above those bits, which was the last.
    kind: u32,
    previous: u32,
    hop: Hop,
}

impl Label {
    fn rating(&self) -> i64 {
        self.spare - self.regret
    }
}

#[derive(Clone, Copy)]
struct Best {
    rating: i64,
    /// How often the search has gone on from the node.
    turns: u32,
}

const UNSEEN: Best = Best { rating: i64::MIN, turns: 0 };
/// Labels can creep upwards for ever round a loop, so a node has only so many turns.
const MAX_TURNS: u32 = 48;

/// The moves of a plan, without its loops.
fn hops(plan: &[Part]) -> impl Iterator<Item = Hop> {
    plan.iter().filter_map(Part::hop)
}

pub(super) struct Greedy<'s, 'a> {
    board: &'s Board<'a>,
    key_states: KeyStates<'a>,
    beam: BeamSettings,
    labels: Vec<Label>,
    sets: Sets,
    best: Vec<Best>,
    touched: Vec<usize>,
    /// The first labels of the key states to come, by their progress.
    seeds: BTreeMap<u32, BTreeMap<u32, Vec<u32>>>,
    /// Where the best plan so far can be joined, by node and key state: how many of its parts
    /// are done there, and the spare that the rest needs.
    joins: FxHashMap<(u32, u32), (usize, i64)>,
    /// The spare of the attempts that `reached` is about.
    spare: i64,
    /// For each node that they entered, one more than the most progress they had there.
    pub(super) reached: Vec<u32>,
}

impl<'s, 'a> Greedy<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>) -> Result<Self, Error> {
        Ok(Self {
            board,
            key_states: KeyStates::new(board.level, 0),
            beam: BeamSettings::PLAIN,
            labels: Vec::new(),
            sets: Sets::new(0),
            best: memory::filled(UNSEEN, board.node_count())?,
            touched: Vec::new(),
            seeds: BTreeMap::new(),
            joins: FxHashMap::default(),
            spare: -1,
            reached: memory::filled(0, board.node_count())?,
        })
    }

    /// Looks for a plan that arrives with this spare, and offers it to the bounds.
    pub(super) fn attempt(
        &mut self,
        spare: i64,
        beam: BeamSettings,
        bounds: &mut Bounds<'_>,
    ) -> Result<(), Stopped> {
        self.beam = beam;
        self.begin(&[], spare, bounds)?;
        self.spread(true, bounds)
    }

    /// The same, but also from every point of a plan as far as it can really be walked.
    pub(super) fn attempt_after(
        &mut self,
        lead: &[Part],
        spare: i64,
        bounds: &mut Bounds<'_>,
    ) -> Result<(), Stopped> {
        self.beam = BeamSettings { seed: self.beam.seed + 1, ..BeamSettings::PLAIN };
        self.begin(lead, spare, bounds)?;
        self.spread(true, bounds)
    }

    /// Only notes what can be `reached` with the cap.
    pub(super) fn survey(
        &mut self,
        beam: BeamSettings,
        bounds: &mut Bounds<'_>,
    ) -> Result<(), Stopped> {
        self.beam = beam;
        self.begin(&[], self.board.headroom, bounds)?;
        self.spread(false, bounds)
    }

    fn begin(&mut self, lead: &[Part], spare: i64, bounds: &mut Bounds<'_>) -> Result<(), Error> {
        (self.sets, self.key_states) =
            (Sets::new(self.board.values.len()), KeyStates::new(self.board.level, 0));
        self.labels.clear();
        let more = (self.board.node_count() * self.beam.slots).saturating_sub(self.best.len());
        memory::reserve(&mut self.best, more)?;
        self.best.extend(std::iter::repeat_n(UNSEEN, more));
        self.seeds.clear();
        if std::mem::replace(&mut self.spare, spare) > spare {
            self.reached.fill(0);
        }
        self.find_joins(bounds.best_plan());
        bounds.work += bounds.best_plan().len();
        let first = self.board.first_hop();
        let mut label =
            Label { spare, regret: 0, used: Sets::EMPTY, kind: 0, previous: NONE, hop: first };
        let (mut number, mut keys) = (NONE, KeyStates::FIRST);
        for hop in [first].into_iter().chain(hops(lead)) {
            let Some((next, after)) = self.enter(&label, number, keys, hop) else { break };
            (number, keys) = (self.keep(next)?, after);
            label = self.labels[number as usize];
            self.add_seed(keys, number);
        }
        Ok(())
    }

    fn add_seed(&mut self, keys: u32, label: u32) {
        self.seeds
            .entry(self.key_states.progress(keys))
            .or_default()
            .entry(keys)
            .or_default()
            .push(label);
    }

    /// A walk may join the best plan at its potions, and need not find the rest again.
    fn find_joins(&mut self, plan: &[Part]) {
        let board = self.board;
        self.joins.clear();
        if board.heals || plan.is_empty() {
            return;
        }
        let (mut entries, mut keys, mut used) =
            (Vec::new(), KeyStates::FIRST, FxHashSet::default());
        for hop in [board.first_hop()].into_iter().chain(hops(plan)) {
            let Some(after) = board.use_keys(&mut self.key_states, keys, hop.node) else { break };
            keys = after;
            entries.push((hop.node, keys, board.enter(hop, |pickup, _| used.insert(pickup))));
        }
        let mut needed = 0;
        for (done, &(node, keys, entry)) in entries.iter().enumerate().rev() {
            if board.has_potion(node) {
                self.joins.entry((node, keys)).or_insert((done, needed));
            }
            needed = entry.spare_before(needed, board.headroom);
        }
    }

    /// The rest of the best plan, if a label can join it here. It may have drunk some of its potions.
    fn rest_of<'p>(&self, plan: &'p [Part], label: &Label, keys: u32) -> Option<&'p [Part]> {
        let (board, node) = (self.board, label.hop.node);
        if !board.has_potion(node) {
            return None;
        }
        let &(done, needed) = self.joins.get(&(node, keys))?;
        if label.spare < needed {
            return None;
        }
        let (mut spare, mut used) = (label.spare, FxHashSet::default());
        for hop in hops(&plan[done..]) {
            let is_left =
                |pickup, _| !self.sets.contains(label.used, pickup) && used.insert(pickup);
            spare = board.enter(hop, is_left).survive(spare, board.headroom)?;
        }
        Some(&plan[done..])
    }

    fn spread(&mut self, ends_at_a_goal: bool, bounds: &mut Bounds<'_>) -> Result<(), Stopped> {
        while let Some((_, key_states)) = self.seeds.pop_first() {
            let mut key_states = Vec::from_iter(key_states);
            let rating =
                |seeds: &[u32]| seeds.iter().map(|&seed| self.labels[seed as usize].rating()).max();
            key_states.sort_by_cached_key(|(keys, seeds)| {
                Reverse((self.key_states.held(*keys).iter().sum::<u64>(), rating(seeds)))
            });
            for (keys, seeds) in key_states.into_iter().take(self.beam.width) {
                if let Some(plan) = self.flood(keys, &seeds, ends_at_a_goal, bounds)? {
                    bounds.offer(plan);
                    return bounds.check();
                } else if self.is_full() {
                    return bounds.check();
                }
            }
        }
        bounds.check()
    }

    fn is_full(&self) -> bool {
        self.labels.capacity() * size_of::<Label>() + self.sets.bytes() + self.key_states.bytes()
            > MAX_BYTES
    }

    /// Spreads the labels of one key state. Returns the first plan that arrives.
    fn flood(
        &mut self,
        keys: u32,
        seeds: &[u32],
        ends_at_a_goal: bool,
        bounds: &mut Bounds<'_>,
    ) -> Result<Option<Plan>, Stopped> {
        self.touched.drain(..).for_each(|slot| self.best[slot] = UNSEEN);
        let (board, mut queue) = (self.board, BinaryHeap::new());
        for &seed in seeds {
            let label = self.labels[seed as usize];
            if self.improves(&label)? {
                queue.push((label.rating(), Reverse(seed)));
            }
        }
        while let Some((rating, Reverse(number))) = queue.pop() {
            let label = self.labels[number as usize];
            let (node, slot) = (label.hop.node, self.slot(&label));
            let best = &mut self.best[slot];
            if rating < best.rating {
                continue;
            }
            best.turns += 1;
            let reached = &mut self.reached[node as usize];
            *reached = (self.key_states.progress(keys) + 1).max(*reached);
            if board.site(node).is_goal && ends_at_a_goal {
                return Ok(Some(self.plan(number)?));
            } else if let Some(rest) = self.rest_of(bounds.best_plan(), &label, keys) {
                return Ok(Some([&self.plan(number)?, rest].concat()));
            } else if self.is_full() {
                break;
            }
            bounds.spend(4)?;
            queue.try_reserve(board.hops(node).len()).map_err(|_| Stopped(None))?;
            for &hop in board.hops(node) {
                let Some((next, after)) = self.enter(&label, number, keys, hop) else { continue };
                if after != keys {
                    let seed = self.keep(next)?;
                    self.add_seed(after, seed);
                } else if self.improves(&next)? {
                    // A goal need not wait its turn.
                    let rating =
                        if board.site(hop.node).is_goal { i64::MAX } else { next.rating() };
                    queue.push((rating, Reverse(self.keep(next)?)));
                }
            }
        }
        Ok(None)
    }

    /// The label and the key state after a hop. What it uses up is added when it is kept.
    #[inline]
    fn enter(&mut self, from: &Label, previous: u32, keys: u32, hop: Hop) -> Option<(Label, u32)> {
        let (board, mut kind, mut regret) = (self.board, from.kind, from.regret);
        let entry = board.enter(hop, |pickup, value| {
            if self.sets.contains(from.used, pickup) {
                return false;
            }
            regret += self.beam.regret(pickup, value);
            if value > 0 {
                kind = (kind + 1) % COUNTS + pickup.wrapping_mul(0x9e37_79b9) / 0x1_0000 * COUNTS;
            }
            true
        });
        let mut spare = entry.survive(from.spare, board.headroom)?;
        if board.heals && previous != NONE {
            let lap = Lap::back_and_forth(board.level, &board.space, from.hop.node as usize, hop);
            spare = lap.map_or(spare, |lap| lap.heal(spare));
        }
        let keys = board.use_keys(&mut self.key_states, keys, hop.node)?;
        Some((Label { spare, regret, used: from.used, kind, previous, hop }, keys))
    }

    #[inline]
    fn slot(&self, label: &Label) -> usize {
        label.hop.node as usize * self.beam.slots + (label.kind as usize & (self.beam.slots - 1))
    }

    /// Whether a label is the best at its node, which is then noted.
    #[inline]
    fn improves(&mut self, label: &Label) -> Result<bool, Error> {
        let slot = self.slot(label);
        let best = &mut self.best[slot];
        if label.rating() <= best.rating || best.turns >= MAX_TURNS {
            return Ok(false);
        } else if std::mem::replace(&mut best.rating, label.rating()) == UNSEEN.rating {
            memory::push(&mut self.touched, slot)?;
        }
        Ok(true)
    }

    #[inline]
    fn keep(&mut self, mut label: Label) -> Result<u32, Error> {
        for (pickup, _) in self.board.pickups(label.hop.node) {
            if !self.sets.contains(label.used, pickup) {
                label.used = self.sets.with(label.used, pickup)?;
            }
        }
        memory::push(&mut self.labels, label).map(|()| self.labels.len() as u32 - 1)
    }

    fn plan(&self, mut number: u32) -> Result<Plan, Error> {
        let mut plan = Plan::new();
        while let label = &self.labels[number as usize]
            && label.previous != NONE
        {
            memory::push(&mut plan, Part::Hop(label.hop))?;
            number = label.previous;
        }
        plan.reverse();
        Ok(plan)
    }
}
