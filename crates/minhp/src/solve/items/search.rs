//! Whether one starting margin is enough.
//!
//! A *group* is all states that have taken the same potions and keys. Taking one
//! only leads to larger groups, so they are searched by size, each in one go. In
//! a group a state is a stop, a margin and the tracked monsters killed. It is
//! dropped if another at its stop beats it, in this group or in one that has a
//! potion more left.

use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Stopped};
use super::front::{Front, Link, State};
use super::graph::Graph;
use super::outlook::Outlook;
use crate::Move;

pub(super) const MAX_TRACKED: usize = 64 * 16;
/// A search gives up when its states and legs take about this much.
const MAX_BYTES: usize = 256 << 20;
/// How much work is done between looks at the clock.
const CHECK_EVERY: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Go on when the width drops states: a plan may still turn up.
    Route,
    /// Give up when the width drops a state.
    Proof,
    /// Pay no heed to goals, and note the best margin at each stop.
    Survey,
}

pub(super) enum Finding {
    Plan(Vec<Move>),
    /// No plan exists in this graph.
    Nothing,
    /// None was found, but the width or the memory was too small to be sure.
    Unsure,
}

/// Follows at most `width` groups of a size, and that many states a stop.
pub(super) fn run(
    graph: &mut Graph<'_>,
    outlook: Option<&Outlook>,
    margin: i64,
    (width, aim): (usize, Aim),
    bounds: &mut Bounds<'_>,
) -> Result<Finding, Stopped> {
    if graph.tracked_count() <= 64 {
        Search::<1>::new(graph, outlook, width, aim).run(margin, bounds)
    } else {
        Search::<{ MAX_TRACKED / 64 }>::new(graph, outlook, width, aim).run(margin, bounds)
    }
}

/// The numbers of the prizes taken, sorted.
type Taken = Box<[u32]>;
type Groups<const WORDS: usize> = FxHashMap<Taken, Vec<State<WORDS>>>;

/// What the current group knows of a stop.
#[derive(Default)]
struct Local<const WORDS: usize> {
    /// The states that were settled here; or, at a stop with a prize left, that took it.
    front: Front<WORDS>,
    /// The change on entering, monsters aside; `None` behind a locked door.
    change: Option<i64>,
    has_prize: bool,
    least_margin: i64,
    is_known: bool,
}

struct Search<'s, 'a, const WORDS: usize> {
    graph: &'s mut Graph<'a>,
    outlook: Option<&'s Outlook>,
    width: usize,
    aim: Aim,
    has_dropped: bool,
    /// The stop and the link of every settled state.
    trail: Vec<(u32, Link)>,
    /// How many states the current group has put in its fronts.
    states_held: usize,
    /// The entry states of the groups to come, by size.
    pending: BTreeMap<usize, Groups<WORDS>>,
    is_taken: Vec<bool>,
    locals: Vec<Local<WORDS>>,
    known_stops: Vec<u32>,
    queue: BinaryHeap<State<WORDS>>,
    /// What `pending` and the settled groups take.
    bytes: usize,
    work: usize,
}

fn group_bytes<const WORDS: usize>(taken: &[u32], states: &Vec<State<WORDS>>) -> usize {
    128 + size_of_val(taken) + states.capacity() * size_of::<State<WORDS>>()
}

fn total_bytes<const WORDS: usize>(groups: &Groups<WORDS>) -> usize {
    groups.iter().map(|(taken, states)| group_bytes(taken, states)).sum()
}

impl<'s, 'a, const WORDS: usize> Search<'s, 'a, WORDS> {
    fn new(graph: &'s mut Graph<'a>, outlook: Option<&'s Outlook>, width: usize, aim: Aim) -> Self {
        let (trail, pending, is_taken, locals, known_stops, queue) = Default::default();
        let (has_dropped, states_held, bytes, work) = Default::default();
        Self {
            graph,
            outlook,
            width,
            aim,
            has_dropped,
            trail,
            states_held,
            pending,
            is_taken,
            locals,
            known_stops,
            queue,
            bytes,
            work,
        }
    }

    fn run(mut self, margin: i64, bounds: &mut Bounds<'_>) -> Result<Finding, Stopped> {
        self.grow();
        let came_by = Link { from: u32::MAX, leg: 0 };
        let Some(first) = self.enter(State { margin, killed: [0; WORDS], stop: 0, came_by }, 0)
        else {
            return Ok(Finding::Nothing);
        };
        self.hand_on(&[], 0, vec![first]);
        self.forget_group();
        let mut smaller = Groups::default();
        while let Some((_, groups)) = self.pending.pop_first() {
            let entry_bytes = total_bytes(&groups);
            let mut settled = Groups::default();
            for (taken, entries) in self.most_promising(groups) {
                if self.has_dropped && self.aim == Aim::Proof {
                    return Ok(Finding::Unsure);
                }
                self.mark(&taken, true);
                self.gather_rivals(&taken, &smaller);
                if let Some(arrived) = self.settle(entries, bounds)? {
                    return Ok(Finding::Plan(self.plan(arrived)));
                }
                let states = self.close_group(&taken);
                self.mark(&taken, false);
                self.bytes += group_bytes(&taken, &states);
                settled.insert(taken, states);
            }
            self.bytes = self.bytes.saturating_sub(entry_bytes + total_bytes(&smaller));
            smaller = settled;
        }
        Ok(if self.has_dropped { Finding::Unsure } else { Finding::Nothing })
    }

    /// Makes room for the stops and prizes that the graph has found.
    fn grow(&mut self) {
        self.locals.resize_with(self.graph.stops.len(), Local::default);
        self.is_taken.resize(self.graph.prize_count, false);
    }

    fn mark(&mut self, taken: &[u32], is_taken: bool) {
        self.work += taken.len();
        taken.iter().for_each(|&prize| self.is_taken[prize as usize] = is_taken);
    }

    /// The groups that the width allows, the best first.
    fn most_promising(&mut self, groups: Groups<WORDS>) -> Vec<(Taken, Vec<State<WORDS>>)> {
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_cached_key(|(taken, entries)| {
            self.mark(taken, true);
            let to_go = |stop: u32| match self.outlook {
                Some(outlook) => outlook.cost_to_goal(stop as usize, &self.is_taken),
                None => self.graph.guess_cost_to_goal(stop as usize),
            };
            let shortfall = entries.iter().map(|state| to_go(state.stop) - state.margin).min();
            self.mark(taken, false);
            shortfall
        });
        self.has_dropped |= groups.len() > self.width;
        groups.truncate(self.width);
        groups
    }

    fn gather_rivals(&mut self, taken: &[u32], smaller: &Groups<WORDS>) {
        // Among very many potions the look-ups would cost more than they save.
        const MOST_POTIONS: usize = 64;
        let key_count = self.graph.level.key_names.len() as u32;
        let mut without = Vec::new();
        for nth in
            (0..taken.len()).filter(|&nth| taken[nth] >= key_count && taken.len() <= MOST_POTIONS)
        {
            without.clear();
            without.extend(taken[..nth].iter().chain(&taken[nth + 1..]));
            for state in smaller.get(&without[..]).into_iter().flatten() {
                self.local(state.stop).front.add_rival(state);
                self.work += 1;
            }
        }
    }

    #[inline]
    fn local(&mut self, stop: u32) -> &mut Local<WORDS> {
        let local = &mut self.locals[stop as usize];
        if !local.is_known {
            let is_taken = &self.is_taken;
            let place = &self.graph.stops[stop as usize];
            let left = || place.prizes.iter().filter(|prize| !is_taken[prize.0 as usize]);
            let is_open = place.doors.iter().all(|&key| is_taken[key as usize]);
            local.change = is_open.then(|| place.value + left().map(|prize| prize.1).sum::<i64>());
            local.has_prize = left().next().is_some();
            let outlook = self.outlook.filter(|_| !local.has_prize);
            local.least_margin =
                outlook.map_or(0, |o| o.least_margin(stop as usize, is_taken).max(0));
            local.is_known = true;
            self.known_stops.push(stop);
        }
        local
    }

    /// The state after its stop has acted, if it can still arrive.
    #[inline]
    fn enter(&mut self, mut state: State<WORDS>, cost: i64) -> Option<State<WORDS>> {
        let local = self.local(state.stop);
        let least_margin = local.least_margin;
        state.margin += local.change? - cost;
        for &(bit, value) in &self.graph.stops[state.stop as usize].monsters {
            let word = &mut state.killed[bit / 64 % WORDS];
            state.margin += if *word >> (bit % 64) & 1 == 0 { value } else { 0 };
            *word |= 1 << (bit % 64);
        }
        state.margin = state.margin.min(self.graph.level.rules.headroom());
        (state.margin >= least_margin).then_some(state)
    }

    /// Searches one group. Returns a state at a goal, if it finds one.
    fn settle(
        &mut self,
        entries: Vec<State<WORDS>>,
        bounds: &mut Bounds<'_>,
    ) -> Result<Option<State<WORDS>>, Stopped> {
        self.states_held = 0;
        self.queue.extend(entries);
        while let Some(state) = self.queue.pop() {
            let (stop, width) = (state.stop as usize, self.width);
            let local = self.local(state.stop);
            let is_crowded = local.front.states.len() >= width && !local.front.beats(&state);
            if is_crowded && local.front.states.iter().any(|other| other.margin >= state.margin) {
                self.has_dropped = true;
                continue;
            } else if state.margin < local.least_margin || !local.front.admit(state) {
                continue;
            }
            self.work += local.front.states.len();
            self.states_held += 1;
            let place = &mut self.graph.stops[stop];
            if self.aim == Aim::Survey {
                place.surveyed = place.surveyed.max(state.margin);
            } else if place.is_goal {
                return Ok(Some(state));
            }
            self.work += self.graph.find_legs(stop);
            self.grow();
            if let Some(arrived) = self.go_on(state) {
                return Ok(Some(arrived));
            }
            if self.work >= CHECK_EVERY {
                bounds.check(std::mem::take(&mut self.work))?;
                if self.is_out_of_memory() {
                    (self.has_dropped, self.aim) = (true, Aim::Proof);
                    self.queue.clear();
                    self.forget_group();
                }
            }
        }
        Ok(None)
    }

    /// Takes every leg that a state can afford. Returns a state at a goal.
    fn go_on(&mut self, state: State<WORDS>) -> Option<State<WORDS>> {
        let from = self.trail.len() as u32;
        self.trail.push((state.stop, state.came_by));
        for nth in 0.. {
            let legs = self.graph.stops[state.stop as usize].legs.as_deref()?;
            let leg = *legs.get(nth).filter(|leg| leg.loss <= state.margin)?;
            self.work += 1;
            let came_by = Link { from, leg: nth as u32 };
            let before = State { margin: state.margin - leg.loss, stop: leg.to, came_by, ..state };
            let Some(mut next) = self.enter(before, leg.cost) else { continue };
            next.margin = leg.lap.map_or(next.margin, |lap| lap.heal(next.margin));
            let local = &mut self.locals[leg.to as usize];
            if self.graph.stops[leg.to as usize].is_goal && self.aim != Aim::Survey {
                return Some(next);
            } else if local.has_prize {
                local.front.states.push(next);
                self.states_held += 1;
            } else if !local.front.beats(&next) {
                self.queue.push(next);
            }
        }
        None
    }

    /// Hands on the states that took a prize, and returns the others.
    fn close_group(&mut self, taken: &[u32]) -> Vec<State<WORDS>> {
        let mut settled = Vec::new();
        for nth in 0..self.known_stops.len() {
            let stop = self.known_stops[nth];
            let local = &mut self.locals[stop as usize];
            if !local.has_prize {
                settled.append(&mut local.front.states);
            } else if !local.front.states.is_empty() {
                let states = local.front.take_unbeaten();
                self.hand_on(taken, stop, states);
            }
        }
        self.forget_group();
        settled.shrink_to_fit();
        settled
    }

    fn hand_on(&mut self, taken: &[u32], stop: u32, states: Vec<State<WORDS>>) {
        let mut larger = taken.to_vec();
        for &(prize, _) in &self.graph.stops[stop as usize].prizes {
            if let Err(at) = larger.binary_search(&prize) {
                larger.insert(at, prize);
            }
        }
        let (size, empty_bytes) = (larger.len(), group_bytes::<WORDS>(&larger, &Vec::new()));
        let entries = self.pending.entry(size).or_default().entry(larger.into()).or_default();
        let before = entries.capacity();
        entries.extend(states);
        self.bytes += (entries.capacity() - before) * size_of::<State<WORDS>>();
        self.bytes += if before == 0 { empty_bytes } else { 0 };
        self.work += size;
    }

    fn forget_group(&mut self) {
        for stop in self.known_stops.drain(..) {
            let local = &mut self.locals[stop as usize];
            local.front.clear();
            local.is_known = false;
        }
    }

    fn is_out_of_memory(&self) -> bool {
        // Growing lists hold up to twice their length, and a state is copied when handed on.
        let states = self.queue.capacity() + 3 * self.states_held;
        let own = 2 * size_of_val(&self.trail[..]) + states * size_of::<State<WORDS>>();
        self.bytes + self.graph.bytes + own > MAX_BYTES
    }

    fn plan(&mut self, arrived: State<WORDS>) -> Vec<Move> {
        let (mut link, mut moves) = (arrived.came_by, Vec::new());
        while let Some(&(stop, earlier)) = self.trail.get(link.from as usize) {
            self.graph.moves_backwards(stop as usize, link.leg as usize, &mut moves);
            link = earlier;
        }
        moves.reverse();
        moves
    }
}
