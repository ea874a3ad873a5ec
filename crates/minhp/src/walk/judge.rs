//! The exact need of a plan.

use super::Lap;
use super::enter::{Entry, enter};
use super::inventory::FullInventory;
use super::plan::{Part, Plan};
use crate::level::rules::NEVER;
use crate::space::{AnySpace, Hop, Space};
use crate::{Error, Level};

/// What the start of a plan does, or one of its parts.
pub(super) struct Effect {
    pub(super) node: u32,
    pub(super) entry: Entry,
    /// What the room's formulas took of that, and would take again.
    pub(super) lasting_damage: i64,
    /// The laps that can follow the entry.
    pub(super) lap: Option<Lap>,
}

/// Judges plans under the rules of one level.
pub(crate) struct Judge<'a> {
    pub(super) level: &'a Level,
    pub(super) space: AnySpace<'a>,
    /// Whether a hop may be taken back and made again, as often as helps.
    pub(super) adds_laps: bool,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(level: &'a Level) -> Result<Self, Error> {
        Ok(Self { level, space: level.any_space()?, adds_laps: true })
    }

    /// For plans whose laps are written out already.
    pub(crate) fn without_laps(level: &'a Level) -> Result<Self, Error> {
        Ok(Self { adds_laps: false, ..Self::new(level)? })
    }

    /// Makes each way through hubs one link, which its last hop already names and pays for.
    pub(crate) fn drop_hubs(&self, plan: &mut Plan) {
        let enters_a_room = |hop: &Hop| !self.space.is_hub(hop.node as usize);
        plan.retain_mut(|part| match part {
            Part::Hop(hop) => enters_a_room(hop),
            Part::Loop(hops) => {
                *hops = hops.iter().copied().filter(enters_a_room).collect();
                true
            }
        });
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
        let mut effects = vec![Effect { node: node as u32, entry, lasting_damage: 0, lap: None }];
        let mut parts = plan.into_iter();
        while !level.is_goal_node(space, node) {
            let mut lasting_damage = 0;
            let (entry, lap) = match *parts.next()? {
                Part::Hop(hop) => {
                    let (from, hop) = (node, self.made_here(node, hop)?);
                    node = hop.node as usize;
                    lasting_damage = inventory.lasting_damage(level, space.room(node));
                    let entry = enter(level, space.room(node), hop.cost, &mut inventory).ok()?;
                    let is_emptied = |node| inventory.has_emptied(level, space.room(node));
                    let damage = |room| inventory.lasting_damage(level, room);
                    match Lap::back_and_forth_less(level, space, from, hop, damage) {
                        Some(lap) if self.adds_laps && is_emptied(node) && is_emptied(from) => {
                            (entry, Some(lap))
                        }
                        _ => (entry, None),
                    }
                }
                Part::Loop(ref hops) => (Entry::new(0, 0, false), self.lap(node, hops, &inventory)),
            };
            effects.push(Effect { node: node as u32, entry, lasting_damage, lap });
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
            let entry = Entry::without_pickups(level, room, hop.cost)
                .less(inventory.lasting_damage(level, room));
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
            let before_laps = effect.lap.map_or(after, |lap| lap.spare_before(after));
            effect.entry.spare_before(before_laps, headroom)
        })
    }

    /// The least starting spare with which a plan arrives, or [`NEVER`].
    pub(crate) fn spare<'p>(&self, plan: impl IntoIterator<Item = &'p Part>) -> i64 {
        let spare = self.effects(plan).map_or(NEVER, |effects| self.work_back(&effects, |_| {}));
        if spare <= self.level.rules.headroom() { spare } else { NEVER }
    }
}
