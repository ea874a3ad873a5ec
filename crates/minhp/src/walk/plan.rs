//! From the moves that a search found to a route that can be shown.
//!
//! Searches treat a healing loop as one move that heals all it can. A *plan* is
//! such a list of moves. Here it gets its exact need, and has just as many laps
//! written in as it takes.

use rustc_hash::FxHashSet;

use super::enter::{Entry, enter};
use super::inventory::FullInventory;
use super::{Lap, tidy};
use crate::level::rules::NEVER;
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

/// What the start of a plan does, or one of its parts.
pub(super) struct Effect {
    pub(super) node: u32,
    pub(super) entry: Entry,
    /// The laps that can follow the entry.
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

    /// The effects from the start to the first goal. `None` if the plan is blocked or stops short.
    pub(super) fn effects<'p>(
        &self,
        plan: impl IntoIterator<Item = &'p Part>,
    ) -> Option<Vec<Effect>> {
        let (level, space) = (self.level, &self.space);
        let mut inventory = FullInventory::new(level);
        let mut node = level.start_node();
        let entry = enter(level, node, 0, &mut inventory).ok()?;
        let mut effects = vec![Effect { node: node as u32, entry, lap: None }];
        let mut parts = plan.into_iter();
        while !level.is_goal_node(space, node) {
            let (entry, lap) = match *parts.next()? {
                Part::Hop(hop) => {
                    let (from, hop) = (node, self.made_here(node, hop)?);
                    node = hop.node as usize;
                    let entry = enter(level, space.room(node), hop.cost, &mut inventory).ok()?;
                    let is_emptied = |node| inventory.has_emptied(level, space.room(node));
                    match Lap::back_and_forth(level, space, from, hop) {
                        Some(lap) if is_emptied(node) && is_emptied(from) => (entry, Some(lap)),
                        _ => (entry, None),
                    }
                }
                Part::Loop(ref hops) => (Entry::new(0, 0, false), self.lap(node, hops, &inventory)),
            };
            effects.push(Effect { node: node as u32, entry, lap });
        }
        Some(effects)
    }

    /// A hop as this level has it, for a plan may come from a simpler one.
    fn made_here(&self, node: usize, hop: Hop) -> Option<Hop> {
        self.space.hop(node, self.level.step_of(&self.space, hop)).ok()
    }

    /// A loop counts only if every lap does the same.
    fn lap(&self, first: usize, hops: &[Hop], inventory: &FullInventory) -> Option<Lap> {
        let (level, mut node) = (self.level, first);
        let mut changes = Vec::new();
        for &hop in hops {
            let hop = self.made_here(node, hop)?;
            node = hop.node as usize;
            let room = self.space.room(node);
            let entry = Entry::without_pickups(level, room, hop.cost);
            if entry.refills
                || !inventory.has_emptied(level, room)
                || level.is_goal_node(&self.space, node)
            {
                return None;
            }
            changes.push(entry.change);
        }
        if node == first { Lap::of(changes.into_iter(), level.rules.headroom()) } else { None }
    }

    /// Works backwards to the spare that the effects need. Shows `leaving` the spare that it
    /// takes to go on from each.
    pub(super) fn work_back(&self, effects: &[Effect], mut leaving: impl FnMut(i64)) -> i64 {
        let headroom = self.level.rules.headroom();
        effects.iter().rfold(0, |after, effect| {
            leaving(after);
            let before_laps = match effect.lap {
                Some(lap) if after <= lap.limit => after.min(lap.need),
                _ => after,
            };
            effect.entry.spare_before(before_laps, headroom)
        })
    }

    /// The least starting spare with which a plan arrives, or [`NEVER`].
    pub(crate) fn spare<'p>(&self, plan: impl IntoIterator<Item = &'p Part>) -> i64 {
        let spare = self.effects(plan).map_or(NEVER, |effects| self.work_back(&effects, |_| {}));
        if spare <= self.level.rules.headroom() { spare } else { NEVER }
    }

    /// The answer that a plan proves to be enough, taken as exact. `None` if the
    /// plan does not arrive.
    pub(crate) fn answer(&self, mut plan: Plan) -> Result<Option<Answer>, Error> {
        // A list of effects may double as it grows, and there are two at a time.
        memory::check(plan.len(), 4 * size_of::<Effect>())?;
        tidy::cut_detours(self, &mut plan);
        let Some(effects) = self.effects(&plan) else { return Ok(None) };
        let mut leaving = Vec::with_capacity(effects.len());
        let needed = self.work_back(&effects, |spare| leaving.push(spare));
        leaving.reverse();
        let Some(need) = self.level.rules.health(needed) else { return Ok(None) };
        let route = self.write_laps(&plan, &effects, needed, &leaving)?;
        Ok(Some(Answer {
            loops: self.needs_more_without_loops(&plan, effects, needed),
            ..Answer::exact(need, Some(route))
        }))
    }

    /// The route of a plan, with just the laps that give the spare wanted on `leaving` each part.
    fn write_laps(
        &self,
        plan: &Plan,
        effects: &[Effect],
        starting_spare: i64,
        leaving: &[i64],
    ) -> Result<Route, Error> {
        let headroom = self.level.rules.headroom();
        let step = |&hop: &Hop| self.level.step_of(&self.space, hop);
        let mut route = Route::default();
        route.reserve(plan.len())?;
        let mut spare = effects[0].entry.spare_after(starting_spare, headroom);
        for ((part, effect), &wanted) in plan.iter().zip(&effects[1..]).zip(&leaving[1..]) {
            spare = effect.entry.spare_after(spare, headroom);
            if let Part::Hop(hop) = part {
                route.push(step(hop));
            }
            if let Some(lap) = effect.lap
                && spare < wanted
            {
                let laps = (wanted - spare).unsigned_abs().div_ceil(lap.gain.unsigned_abs());
                match part {
                    Part::Hop(hop) => {
                        let back = Hop { step: hop.step.reversed(), ..*hop };
                        route.push_laps([step(&back), step(hop)], laps);
                    }
                    Part::Loop(hops) => route.push_laps(hops.iter().map(step), laps),
                }
                spare = (spare + laps.cast_signed() * lap.gain).min(lap.limit);
            }
        }
        Ok(route)
    }

    /// Whether the plan would need more if each room and each link healed only once.
    fn needs_more_without_loops(&self, plan: &Plan, mut effects: Vec<Effect>, needed: i64) -> bool {
        // Rolling down one hill twice, on the way to a charger and back, is no healing loop.
        let links_heal_once = effects.iter().any(|effect| effect.lap.is_some())
            || !effects.iter().any(|effect| effect.entry.refills);
        let mut from = self.level.start_node();
        let mut healing_rooms = FxHashSet::from_iter([from]);
        let mut healing_links = FxHashSet::default();
        for (part, effect) in plan.iter().zip(&mut effects[1..]) {
            effect.lap = None;
            let Part::Hop(hop) = part else { continue };
            let room = self.space.room(effect.node as usize);
            let value = self.level.split(room).0;
            if value > 0 && !healing_rooms.insert(room) {
                effect.entry.change -= i64::from(value);
            }
            if links_heal_once && hop.cost < 0 && !healing_links.insert((from, room)) {
                effect.entry.change += i64::from(hop.cost);
            }
            from = room;
        }
        self.work_back(&effects, |_| {}) > needed
    }
}
