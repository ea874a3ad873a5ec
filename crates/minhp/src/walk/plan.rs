//! From the moves that a search found to a route that can be shown.
//!
//! Searches treat a healing loop as one move that heals all it can. A *plan* is
//! such a list of moves. Here it gets its exact need, and has just as many laps
//! written in as it takes.

use rustc_hash::FxHashSet;

use super::inventory::Inventory;
use super::{Lap, tidy};
use crate::level::rules::{NEVER, spare_before};
use crate::space::{AnySpace, Hop, Space};
use crate::{Answer, Error, Level, Route, memory};

#[derive(Debug, Clone)]
pub(crate) enum Part {
    /// A move. The walker may also take it back and make it again, if that gains.
    Hop(Hop),
    /// Moves that lead back to where they begin, made as often as helps.
    Loop(Box<[Hop]>),
}

impl Part {
    pub(crate) fn hop(&self) -> Option<Hop> {
        if let Self::Hop(hop) = self { Some(*hop) } else { None }
    }

    /// The loop that makes the hops among some parts again.
    pub(crate) fn loop_of(parts: &[Self]) -> Self {
        Self::Loop(parts.iter().filter_map(Self::hop).collect())
    }
}

pub(crate) type Plan = Vec<Part>;

/// The start of a plan, or what one of its parts does.
pub(super) struct Entry {
    pub(super) node: u32,
    change: i64,
    refills: bool,
    pub(super) lap: Option<Lap>,
}

/// Judges plans under the rules of one level.
pub(crate) struct Judge<'a> {
    level: &'a Level,
    space: AnySpace<'a>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(level: &'a Level) -> Result<Self, Error> {
        Ok(Self { level, space: level.any_space()? })
    }

    /// The entries from the start to the first goal. `None` if the plan is blocked
    /// or stops short.
    pub(super) fn entries<'p>(
        &self,
        plan: impl IntoIterator<Item = &'p Part>,
    ) -> Option<Vec<Entry>> {
        let (level, space, mut inventory) = (self.level, &self.space, Inventory::new(self.level));
        let mut node = level.start_node();
        let change = inventory.enter(node, |_, _, _, _| {}).ok()?;
        let mut entries =
            vec![Entry { node: node as u32, change, refills: level.refills(node), lap: None }];
        let mut parts = plan.into_iter();
        while !level.is_goal_node(space, node) {
            entries.push(match *parts.next()? {
                Part::Hop(hop) => {
                    let (from, hop) = (node, self.made_here(node, hop)?);
                    node = hop.node as usize;
                    let room = space.room(node);
                    let change = inventory.enter(room, |_, _, _, _| {}).ok()? - i64::from(hop.cost);
                    let lap = Lap::back_and_forth(level, space, from, hop);
                    let lap = lap.filter(|_| {
                        inventory.is_spent(room) && inventory.is_spent(space.room(from))
                    });
                    Entry { node: hop.node, change, refills: level.refills(room), lap }
                }
                Part::Loop(ref hops) => {
                    let lap = self.lap(node, hops, &inventory);
                    Entry { node: node as u32, change: 0, refills: false, lap }
                }
            });
        }
        Some(entries)
    }

    /// A hop as this level has it, for a plan may come from a simpler one.
    fn made_here(&self, node: usize, hop: Hop) -> Option<Hop> {
        self.space.hop(node, self.level.step_of(&self.space, hop)).ok()
    }

    /// A loop counts only if every lap does the same.
    fn lap(&self, first: usize, hops: &[Hop], inventory: &Inventory<'_>) -> Option<Lap> {
        let (mut node, mut changes) = (first, Vec::new());
        for &hop in hops {
            let hop = self.made_here(node, hop)?;
            node = hop.node as usize;
            let room = self.space.room(node);
            if !inventory.is_spent(room)
                || self.level.refills(room)
                || self.level.is_goal_node(&self.space, node)
            {
                return None;
            }
            changes.push(i64::from(self.level.split(room).0) - i64::from(hop.cost));
        }
        Lap::of(changes.into_iter(), self.level.rules.headroom()).filter(|_| node == first)
    }

    /// Works backwards to the spare that the entries need. Shows `leaving` the
    /// spare it takes to go on from each.
    fn work_back(&self, entries: &[Entry], mut leaving: impl FnMut(i64)) -> i64 {
        let headroom = self.level.rules.headroom();
        entries.iter().rev().fold(0, |after, entry| {
            leaving(after);
            let after = match entry.lap {
                _ if entry.refills && after <= headroom => 0,
                Some(lap) if after <= lap.limit => after.min(lap.entry),
                _ => after,
            };
            spare_before(after, entry.change, headroom)
        })
    }

    /// The least starting spare with which a plan arrives, or [`NEVER`].
    pub(crate) fn spare<'p>(&self, plan: impl IntoIterator<Item = &'p Part>) -> i64 {
        let spare = self.entries(plan).map(|entries| self.work_back(&entries, |_| {}));
        spare.filter(|&spare| spare <= self.level.rules.headroom()).unwrap_or(NEVER)
    }

    /// The answer that a plan proves to be enough, taken as exact. `None` if the
    /// plan does not arrive.
    pub(crate) fn answer(&self, mut plan: Plan) -> Result<Option<Answer>, Error> {
        // A list of entries may double as it grows, and there are two at a time.
        memory::check(plan.len(), 4 * size_of::<Entry>())?;
        tidy::cut_detours(self, &mut plan);
        let Some(entries) = self.entries(&plan) else { return Ok(None) };
        let mut leaving = Vec::with_capacity(entries.len());
        let needed = self.work_back(&entries, |spare| leaving.push(spare));
        leaving.reverse();
        let Some(need) = self.level.rules.health(needed) else { return Ok(None) };
        let route = self.write_laps(&plan, &entries, needed, &leaving)?;
        Ok(Some(Answer {
            loops: self.needs_more_without_loops(&plan, entries, needed),
            ..Answer::exact(need, Some(route))
        }))
    }

    fn write_laps(
        &self,
        plan: &Plan,
        entries: &[Entry],
        mut spare: i64,
        leaving: &[i64],
    ) -> Result<Route, Error> {
        let (mut route, headroom) = (Route::default(), self.level.rules.headroom());
        let step = |&hop: &Hop| self.level.step_of(&self.space, hop);
        route.reserve(plan.len())?;
        for ((entry, &wanted), nth) in entries.iter().zip(leaving).zip(0_usize..) {
            spare = if entry.refills { headroom } else { (spare + entry.change).min(headroom) };
            let Some(part) = nth.checked_sub(1).map(|nth| &plan[nth]) else { continue };
            if let Part::Hop(hop) = part {
                route.push(step(hop));
            }
            if let Some(lap) = entry.lap.filter(|_| spare < wanted) {
                let laps = (wanted - spare).unsigned_abs().div_ceil(lap.gain.unsigned_abs());
                match part {
                    Part::Hop(hop) => route.push_laps(
                        [Hop { step: hop.step.reversed(), ..*hop }, *hop].iter().map(step),
                        laps,
                    ),
                    Part::Loop(hops) => route.push_laps(hops.iter().map(step), laps),
                }
                spare = (spare + laps.cast_signed() * lap.gain).min(lap.limit);
            }
        }
        Ok(route)
    }

    /// Whether the plan would need more if each room and each link healed only once.
    fn needs_more_without_loops(&self, plan: &Plan, mut entries: Vec<Entry>, needed: i64) -> bool {
        // Rolling down one hill twice, on the way to a charger and back, is no healing loop.
        let has_laps = entries.iter().any(|entry| entry.lap.is_some())
            || !entries.iter().any(|entry| entry.refills);
        let (mut rooms, mut links, mut from) = (FxHashSet::default(), FxHashSet::default(), 0);
        for (entry, part) in entries.iter_mut().zip([None].into_iter().chain(plan.iter().map(Some)))
        {
            let room = self.space.room(entry.node as usize);
            let value = self.level.split(room).0;
            if value > 0 && !matches!(part, Some(Part::Loop(_))) && !rooms.insert(room) {
                entry.change -= i64::from(value);
            }
            if let Some(Part::Hop(hop)) = part
                && hop.cost < 0
                && has_laps
                && !links.insert((from, room))
            {
                entry.change += i64::from(hop.cost);
            }
            (entry.lap, from) = (None, room);
        }
        self.work_back(&entries, |_| {}) > needed
    }
}
