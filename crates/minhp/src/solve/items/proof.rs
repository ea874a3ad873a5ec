//! Settles whether a spare is enough, keeping track of no more than that takes.
//!
//! A labelling that finds no walk is a proof. A walk that it finds is judged under the
//! real rules, and if it is not real, more is tracked and the labelling runs again.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::blame::{self, Cheat};
use super::board::Board;
use super::bounds::{Bounds, Stopped};
use super::estimate::Estimate;
use super::greedy::Greedy;
use super::labelling::{Finding, Labelling, Model, Stage};
use super::stops::Stops;
use super::tracking::Tracking;
use crate::level::rules::{NEVER, UNCAPPED};
use crate::walk::plan::{Part, Plan};
use crate::{Error, memory};

pub(super) struct Proof<'s, 'a> {
    /// The labelling under way, which goes on where it paused, and its spare.
    labelling: Labelling<'s, 'a>,
    pub(super) spare: i64,
    /// From this spare on, it finds walks that are not real and cannot tell why.
    pub(super) gives_up_from: i64,
}

fn plan_of(stages: &[Stage]) -> Plan {
    let (mut plan, mut ends) = (Plan::new(), vec![0]);
    for stage in &stages[1..] {
        plan.extend(stage.hops.iter().copied().map(Part::Hop));
        plan.extend(stage.repeats_after.map(|since| Part::loop_of(&plan[ends[since]..])));
        ends.push(plan.len());
    }
    plan
}

impl<'s, 'a> Proof<'s, 'a> {
    pub(super) fn new(board: &'s Board<'a>, bounds: &mut Bounds<'_>) -> Result<Self, Stopped> {
        let mut stops = Stops::new(board)?;
        let estimate = Estimate::of(board, &mut stops, bounds)?.map(Rc::new);
        let tracking = Tracking::new(board, &mut bounds.work);
        Ok(Self::of(Model { board, stops, tracking, estimate, headroom: board.headroom }))
    }

    fn of(model: Model<'s, 'a>) -> Self {
        Self { labelling: Labelling::new(model), spare: -1, gives_up_from: NEVER }
    }

    /// A second proof that starts from what this one tracks. Where it can, it leaves
    /// the cap aside, which is much quicker and often proves as much.
    pub(super) fn fork(&self, may_drop_cap: bool) -> Result<Self, Error> {
        let (model, board) = (&self.labelling.model, self.labelling.model.board);
        memory::check(board.node_count(), 64)?;
        let heals_for_ever =
            model.tracking.has_zones || board.heals || !board.level.rules.refills.is_empty();
        let headroom = if may_drop_cap && !heals_for_ever { UNCAPPED } else { board.headroom };
        Ok(Self::of(Model { headroom, ..model.clone() }))
    }

    /// Narrows the bounds past `spare`, unless their work reaches `until` first.
    pub(super) fn settle(
        &mut self,
        spare: i64,
        until: usize,
        greedy: &mut Greedy<'_, '_>,
        bounds: &mut Bounds<'_>,
    ) -> Result<(), Stopped> {
        if spare != self.spare {
            self.start_again(spare)?;
        }
        while bounds.open().contains(&spare) && spare < self.gives_up_from {
            let stages = match self.labelling.run(until, bounds)? {
                Finding::Walk(stages) => stages,
                Finding::Unsure => break,
                Finding::Nothing => {
                    bounds.raise(spare + 1);
                    break;
                }
            };
            // As far as the walk is real, it may show the greedy search a way.
            let plan = plan_of(&stages);
            greedy.attempt_after(&plan, spare, bounds)?;
            if bounds.offer(plan) <= spare || !bounds.open().contains(&spare) {
                break;
            }
            let model = &mut self.labelling.model;
            let is_real = |stage: &Stage| greedy.reached[stage.node as usize] > stage.progress;
            let [likeliest, others] = blame::cheats(model.board, &stages, model.headroom, is_real);
            let is_exact = model.headroom == model.board.headroom;
            if track(model, &likeliest, bounds)? || is_exact && track(model, &others, bounds)? {
                self.start_again(spare)?;
            } else {
                self.gives_up_from = spare;
            }
        }
        bounds.check()
    }

    fn start_again(&mut self, spare: i64) -> Result<(), Error> {
        self.spare = spare;
        self.labelling.start_again(spare)
    }
}

/// Returns false if all of these are tracked already, or no more can be.
fn track(
    model: &mut Model<'_, '_>,
    cheats: &[Cheat],
    bounds: &mut Bounds<'_>,
) -> Result<bool, Error> {
    let (board, tracking, mut has_changed) = (model.board, &mut model.tracking, false);
    // Potions come first, because every tracked monster can double the labels.
    for cheat in cheats {
        if let Cheat::Potion(potion, home, nodes) = cheat {
            has_changed |= tracking.remember(board, *potion, *home, nodes, &mut bounds.work);
        }
    }
    if has_changed {
        return Ok(true);
    }
    let mut monsters = FxHashSet::default();
    for cheat in cheats {
        if let Cheat::Monster(monster) = *cheat
            && tracking.track(board, monster)
        {
            monsters.insert(monster);
        }
    }
    if !monsters.is_empty() {
        bounds.work += board.node_count();
        model.stops.add_monsters(|pickup| monsters.contains(&pickup))?;
    }
    Ok(!monsters.is_empty())
}
