//! The level as stops and the legs between them.
//!
//! A *stop* is a room where something can happen: an end, a potion, a key, a
//! door, a tracked monster, or a room that heals. Every other room only takes
//! health, so a leg through such rooms is one number. Legs are found on demand.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::things;
use crate::plan::Lap;
use crate::rules::NEVER;
use crate::{Level, Move};

/// What the monsters do that a search does not follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Untracked {
    /// A search that fails is a proof.
    NeverHurt,
    /// A plan that is found survives.
    AlwaysHurt,
}

pub(super) struct Stop {
    room: usize,
    /// What acts on every entry.
    pub(super) value: i64,
    /// Potions and keys as (number, healing). Keys keep their own, lowest, numbers.
    pub(super) prizes: Box<[(u32, i64)]>,
    pub(super) doors: Box<[u32]>,
    /// Tracked monsters as (bit, value).
    pub(super) monsters: Box<[(usize, i64)]>,
    pub(super) is_goal: bool,
    /// By rising loss.
    pub(super) legs: Option<Box<[Leg]>>,
    /// The best margin with which a survey got here.
    pub(super) surveyed: i64,
}

#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) to: u32,
    /// What the rooms on the way take.
    pub(super) loss: i64,
    /// The cost of the last move, which acts together with the stop.
    pub(super) cost: i64,
    pub(super) lap: Option<Lap>,
    last_move: Move,
}

/// A room, as the search for legs sees it.
#[derive(Clone, Copy)]
struct Ground {
    value: i64,
    /// The least loss so far from the stop being explored, and the monsters on
    /// that way: of equal ways, the one with fewer is likelier to be real.
    best: (i64, u32),
    came_by: Move,
    has_monster: bool,
    is_stop: bool,
}

pub(super) struct Graph<'a> {
    pub(super) level: &'a Level,
    pub(super) untracked: Untracked,
    /// The start comes first.
    pub(super) stops: Vec<Stop>,
    pub(super) prize_count: usize,
    /// About what the stops and legs take.
    pub(super) bytes: usize,
    bits: FxHashMap<usize, usize>,
    stop_at: FxHashMap<usize, u32>,
    prize_numbers: FxHashMap<usize, u32>,
    ground: Vec<Ground>,
    touched: Vec<usize>,
    moves_to_goal: Vec<u32>,
    /// About what a move is worth.
    usual_loss: i64,
}

const UNSEEN: (i64, u32) = (NEVER, 0);

fn moves_to_goal(level: &Level) -> Vec<u32> {
    let grid = &level.grid;
    let mut moves = vec![u32::MAX; grid.cells.len()];
    level.goals.iter().for_each(|&goal| moves[grid.index(goal)] = 0);
    let mut queue = VecDeque::from(level.goals.clone());
    while let Some(pos) = queue.pop_front() {
        for from in Move::ALL[..4].iter().filter_map(|&step| level.neighbour(pos, step)) {
            if moves[grid.index(from)] == u32::MAX {
                moves[grid.index(from)] = moves[grid.index(pos)] + 1;
                queue.push_back(from);
            }
        }
    }
    moves
}

fn usual_loss(level: &Level) -> i64 {
    let rooms = level.grid.cells.len();
    let sizes = (0..rooms).map(|room| i64::from(level.grid.value(room).unwrap_or(0)).abs());
    (sizes.sum::<i64>() / rooms as i64 + level.rules.step_cost).max(1)
}

impl<'a> Graph<'a> {
    pub(super) fn new(level: &'a Level, tracked: &BTreeSet<usize>, untracked: Untracked) -> Self {
        let bits: FxHashMap<_, _> =
            tracked.iter().zip(0..).map(|(&thing, bit)| (thing, bit)).collect();
        let ground = (0..level.grid.cells.len()).map(|room| {
            let items = level.items(room);
            let mut ground = Ground {
                value: level.split(room).0.into(),
                best: UNSEEN,
                came_by: Move::Right,
                has_monster: false,
                is_stop: !items.keys.is_empty() || !items.doors.is_empty(),
            };
            for (thing, value) in things::in_room(level, room) {
                let is_followed = value > 0 || bits.contains_key(&thing);
                ground.is_stop |= is_followed;
                ground.has_monster |= !is_followed;
                if !is_followed && untracked == Untracked::AlwaysHurt {
                    ground.value += value;
                }
            }
            ground
        });
        let mut graph = Self {
            level,
            untracked,
            stops: Vec::new(),
            prize_count: level.key_names.len(),
            bytes: 0,
            ground: ground.collect(),
            bits,
            stop_at: FxHashMap::default(),
            prize_numbers: FxHashMap::default(),
            touched: Vec::new(),
            moves_to_goal: moves_to_goal(level),
            usual_loss: usual_loss(level),
        };
        graph.mark_ends_and_healing();
        graph.stop_number(level.grid.index(level.start));
        graph
    }

    fn mark_ends_and_healing(&mut self) {
        let (level, grid) = (self.level, &self.level.grid);
        for &end in level.goals.iter().chain([&level.start]) {
            self.ground[grid.index(end)].is_stop = true;
        }
        for room in (0..grid.cells.len()).filter(|&room| self.level.split(room).0 > 0) {
            let (pos, value) = (grid.pos(room), i64::from(level.split(room).0));
            let mut costs = level.rules.moves.list().iter().map(|&step| level.rules.cost(step));
            self.ground[room].is_stop |= costs.any(|cost| value > cost);
            for (step, to) in level.neighbours(pos) {
                let has_lap =
                    Lap::of(level, pos, step, to).or(Lap::of(level, to, step, pos)).is_some();
                self.ground[grid.index(to)].is_stop |= has_lap;
            }
        }
    }

    pub(super) fn tracked_count(&self) -> usize {
        self.bits.len()
    }

    pub(super) fn count_stop_rooms(&self) -> usize {
        self.ground.iter().filter(|ground| ground.is_stop).count()
    }

    /// A rough cost of the way to a goal, to steer a search that has no outlook.
    pub(super) fn guess_cost_to_goal(&self, stop: usize) -> i64 {
        i64::from(self.moves_to_goal[self.stops[stop].room])
            .saturating_mul(self.usual_loss)
            .min(NEVER / 4)
    }

    fn stop_number(&mut self, room: usize) -> u32 {
        if let Some(&stop) = self.stop_at.get(&room) {
            return stop;
        }
        let (level, items) = (self.level, self.level.items(room));
        let mut prizes: Vec<_> = items.keys.iter().map(|&key| (key as u32, 0)).collect();
        let mut monsters = Vec::new();
        for (thing, value) in things::in_room(level, room) {
            if value > 0 {
                let number = *self.prize_numbers.entry(thing).or_insert(self.prize_count as u32);
                self.prize_count = self.prize_count.max(number as usize + 1);
                prizes.push((number, value));
            } else if let Some(&bit) = self.bits.get(&thing) {
                monsters.push((bit, value));
            }
        }
        self.stop_at.insert(room, self.stops.len() as u32);
        self.bytes += 3 * size_of::<Stop>();
        self.stops.push(Stop {
            room,
            value: self.ground[room].value,
            prizes: prizes.into(),
            doors: items.doors.iter().map(|&key| key as u32).collect(),
            monsters: monsters.into(),
            is_goal: level.is_goal(level.grid.pos(room)),
            legs: None,
            surveyed: -1,
        });
        self.stops.len() as u32 - 1
    }

    /// Finds the legs from a stop, if they are not known yet. Returns how many
    /// rooms that took.
    pub(super) fn find_legs(&mut self, stop: usize) -> usize {
        if self.stops[stop].legs.is_some() {
            return 0;
        }
        let (level, source) = (self.level, self.stops[stop].room);
        let mut ends = Vec::new();
        if !self.stops[stop].is_goal {
            self.explore(source, level.rules.headroom(), |from, loss, step, to| {
                ends.push((to, level.rules.cost(step), from, loss, step));
            });
        }
        // Rooms were settled by rising loss, so the first way of each kind is the best.
        ends.sort_by_key(|&(to, cost, ..)| (to, cost));
        ends.dedup_by_key(|&mut (to, cost, ..)| (to, cost));
        let mut legs = Vec::new();
        for (to, cost, from, loss, last_move) in ends.into_iter().filter(|end| end.0 != source) {
            let (from_pos, to_pos) = (level.grid.pos(from), level.grid.pos(to));
            let lap = Lap::of(level, from_pos, last_move, to_pos).filter(|_| from == source);
            legs.push(Leg { to: self.stop_number(to), loss, cost, lap, last_move });
        }
        legs.sort_by_key(|leg| leg.loss);
        self.bytes += size_of_val(&legs[..]);
        self.stops[stop].legs = Some(legs.into());
        self.touched.len()
    }

    /// Dijkstra's method from a stop, up to a loss of `most`. Calls `meet` with
    /// (room, loss there, move, stop's room) wherever a move would enter a stop.
    fn explore(&mut self, source: usize, most: i64, mut meet: impl FnMut(usize, i64, Move, usize)) {
        let (level, ground) = (self.level, &mut self.ground);
        self.touched.drain(..).for_each(|room| ground[room].best = UNSEEN);
        self.touched.push(source);
        ground[source].best = (0, 0);
        // The count breaks ties by age, which keeps ways over level ground short.
        let mut count = 0_u32;
        let mut queue = BinaryHeap::from([Reverse((0, 0, count, source as u32))]);
        while let Some(Reverse((loss, monsters, _, room))) = queue.pop() {
            let room = room as usize;
            if (loss, monsters) > ground[room].best {
                continue;
            }
            for (step, pos) in level.neighbours(level.grid.pos(room)) {
                let to = level.grid.index(pos);
                let next = &mut ground[to];
                let way = (
                    loss + level.rules.cost(step) - next.value,
                    monsters + u32::from(next.has_monster),
                );
                if next.is_stop {
                    meet(room, loss, step, to);
                } else if way < next.best && way.0 <= most {
                    if next.best == UNSEEN {
                        self.touched.push(to);
                    }
                    (next.best, next.came_by) = (way, step);
                    count = count.wrapping_add(1);
                    queue.push(Reverse((way.0, way.1, count, to as u32)));
                }
            }
        }
    }

    /// The moves of the `nth` leg from a stop, the last move first.
    pub(super) fn moves_backwards(&mut self, stop: usize, nth: usize, moves: &mut Vec<Move>) {
        let Some(leg) = self.stops[stop].legs.as_ref().map(|legs| legs[nth]) else { return };
        let (grid, source) = (&self.level.grid, self.stops[stop].room);
        let (mut pos, mut step) = (grid.pos(self.stops[leg.to as usize].room), leg.last_move);
        let mut is_explored = false;
        loop {
            moves.push(step);
            pos = step.reversed().apply(pos).unwrap_or(pos);
            if grid.index(pos) == source {
                return;
            } else if !std::mem::replace(&mut is_explored, true) {
                self.explore(source, leg.loss, |_, _, _, _| {});
            }
            step = self.ground[grid.index(pos)].came_by;
        }
    }

    /// The rooms within reach of the stops that a survey got to.
    pub(super) fn reached_rooms(&mut self) -> Vec<bool> {
        let mut reached = vec![false; self.ground.len()];
        for stop in 0..self.stops.len() {
            let Stop { room, surveyed, is_goal, .. } = self.stops[stop];
            reached[room] |= surveyed >= 0;
            if surveyed >= 0 && !is_goal {
                self.explore(room, surveyed, |_, _, _, _| {});
                self.touched.iter().for_each(|&room| reached[room] = true);
            }
        }
        reached
    }
}
