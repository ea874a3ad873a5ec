//! A *tour* is a walk from stop to stop, as a method found it. It may have played an easier game,
//! so here the tour is walked under the real rules.

use rustc_hash::FxHashSet;

use super::board::{Board, Leg};
use super::contract::Scout;
use crate::level::rules::NEVER;
use crate::space::Hop;
use crate::walk::Lap;
use crate::walk::enter::{Entry, use_keys};
use crate::walk::inventory::FullInventory;
use crate::walk::plan::{Part, Plan};
use crate::{Error, memory};

#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub(super) leg: Leg,
    /// The spare that it leaves, in the method's game.
    pub(super) spare: i64,
    /// How far the walker's keys have come.
    pub(super) progress: u32,
    /// If set, it has no leg of its own, but repeats the stages after that one as often as helps.
    pub(super) repeats_after: Option<usize>,
}

/// Its first stage enters the start.
pub(super) type Tour = Vec<Stage>;

/// What a stage really does.
pub(super) enum Effect {
    Leg {
        loss: i64,
        entry: Entry,
        /// The pickups that act, with their values.
        pickups: Vec<(u32, i64)>,
    },
    /// `None` if the laps do not gain.
    Laps(Option<Lap>),
}

impl Effect {
    /// The least spare with which it leaves `after`, or [`NEVER`].
    pub(super) fn spare_before(&self, after: i64, headroom: i64) -> i64 {
        match self {
            Self::Leg { loss, entry, .. } => {
                entry.spare_before(after, headroom).saturating_add(*loss)
            }
            Self::Laps(lap) => lap.map_or(after, |lap| lap.spare_before(after)),
        }
    }

    /// The spare that it leaves, if the walker survives it.
    pub(super) fn survive(&self, spare: i64, headroom: i64) -> Option<i64> {
        match self {
            Self::Leg { loss, .. } if *loss > spare => None,
            Self::Leg { loss, entry, .. } => entry.survive(spare - loss, headroom),
            Self::Laps(lap) => Some(lap.map_or(spare, |lap| lap.heal(spare))),
        }
    }
}

/// The effect of each stage, up to the first door that is shut.
pub(super) fn effects(board: &Board<'_>, tour: &[Stage]) -> Vec<Effect> {
    let (mut inventory, mut used) = (FullInventory::new(board.level), FxHashSet::default());
    let (mut effects, mut damages) = (Vec::new(), inventory.damages(board.level));
    for (now, stage) in tour.iter().enumerate() {
        if let Some(since) = stage.repeats_after {
            effects.push(Effect::Laps(lap(board, &tour[since + 1..now], &damages)));
            continue;
        }
        let mut pickups = Vec::new();
        let entry = board.enter(stage.leg, &damages, |pickup, value| {
            let is_left = used.insert(pickup);
            pickups.extend(is_left.then_some((pickup, value)));
            is_left
        });
        if use_keys(board.level, board.room(stage.leg.to), &mut inventory).is_err() {
            break;
        } else if board.stop(stage.leg.to).has_keys {
            damages = inventory.damages(board.level);
        }
        effects.push(Effect::Leg { loss: stage.leg.loss, entry, pickups });
    }
    effects
}

fn lap(board: &Board<'_>, stages: &[Stage], damages: &[i64]) -> Option<Lap> {
    let changes =
        |stage: &Stage| [-stage.leg.loss, board.enter(stage.leg, damages, |_, _| false).change];
    Lap::of(stages.iter().flat_map(changes), board.headroom)
}

/// The least starting spare with which a tour can really be walked, or [`NEVER`].
pub(super) fn least_spare(board: &Board<'_>, tour: &[Stage]) -> i64 {
    let effects = effects(board, tour);
    let spare = effects.iter().rfold(0, |after, effect| effect.spare_before(after, board.headroom));
    let arrives = tour.last().is_some_and(|last| board.stop(last.leg.to).is_goal);
    if arrives && effects.len() == tour.len() && spare <= board.headroom { spare } else { NEVER }
}

/// The same walk, move by move.
pub(super) fn plan(board: &Board<'_>, tour: &[Stage]) -> Result<Plan, Error> {
    let mut scout = match board.finer.as_deref() {
        Some((fine, is_stop)) => Some(Scout::new(fine, is_stop)?),
        None => None,
    };
    let (mut plan, mut ends, mut hops) = (Plan::new(), vec![0], Vec::new());
    let mut node = board.stop(tour[0].leg.to).node;
    for stage in &tour[1..] {
        let leg = Leg { to: board.stop(stage.leg.to).node, ..stage.leg };
        let moves = match (stage.repeats_after, &mut scout) {
            (Some(since), _) => {
                plan.push(Part::loop_of(&plan[ends[since]..]));
                Vec::new()
            }
            (None, Some(scout)) => scout.moves(node, leg)?,
            (None, None) => vec![(leg.to, leg.cost)],
        };
        for (to, cost) in moves {
            let mut onward = board.space.hops_from(node as usize, &mut hops).iter();
            let is_meant = |hop: &&Hop| (hop.node, hop.cost) == (to, cost);
            memory::push(&mut plan, Part::Hop(*onward.find(is_meant).expect("legs are moves")))?;
            node = to;
        }
        ends.push(plan.len());
    }
    Ok(plan)
}
