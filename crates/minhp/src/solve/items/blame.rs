//! Finds out why a tour that won an easier game is not real.
//!
//! Such a tour *cheats*: it drinks a potion again, passes a monster unharmed, or opens a door
//! without its keys. Each cheat that a method rules out slows it down, so few are blamed.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::tour::{self, Effect, Stage};

pub(super) enum Cheat {
    Keys,
    Monster(u32),
    /// With the stops since the walker was last at it, from that one on.
    Potion(u32, Vec<u32>),
}

/// What a tour was meant to do.
#[derive(Clone, Copy)]
pub(super) struct Claim<'c> {
    pub(super) first_spare: i64,
    pub(super) last_spare: i64,
    /// For each stop, one more than the most progress with which some real walk is known to get
    /// there. Cheats that lead nowhere new are blamed last. May be empty.
    pub(super) reached: &'c [u32],
}

/// The cheats to rule out next. `is_allowed` says whether the method's game allows one.
pub(super) fn cheats(
    board: &Board<'_>,
    tour: &[Stage],
    claim: Claim<'_>,
    is_allowed: impl Fn(&Cheat) -> bool,
) -> Vec<Cheat> {
    let effects = tour::effects(board, tour);
    let is_known = |stage: &Stage| {
        claim.reached.get(stage.leg.to as usize).is_some_and(|&reached| reached > stage.progress)
    };
    for focus in [tour.iter().position(|stage| !is_known(stage)).unwrap_or(0), 0] {
        let Some((stages, missing)) = shortfall(board, tour, &effects, claim, focus) else {
            continue;
        };
        let mut potions = potions_met_again(board, tour, stages.clone());
        potions.retain(&is_allowed);
        // Potions come first, because every monster can double the states.
        if !potions.is_empty() {
            return potions;
        }
        let mut monsters = monsters_met(&effects[stages]);
        monsters.retain(|monster| is_allowed(&Cheat::Monster(monster.0)));
        if !monsters.is_empty() {
            return the_worst_of(board, monsters, missing);
        }
    }
    Vec::from_iter((effects.len() < tour.len()).then_some(Cheat::Keys))
}

/// Stages that cannot really be walked with the spare that they began with, and how much is
/// missing. They are the first such that end at `focus` or later, and as few as can be.
fn shortfall(
    board: &Board<'_>,
    tour: &[Stage],
    effects: &[Effect],
    claim: Claim<'_>,
    focus: usize,
) -> Option<(Range<usize>, i64)> {
    let last = effects.len().checked_sub(1)?;
    let mut end = focus.min(last);
    loop {
        let mut needed = if end + 1 == tour.len() { claim.last_spare } else { 0 };
        for now in (0..=end).rev() {
            let before = now.checked_sub(1).map_or(claim.first_spare, |then| tour[then].spare);
            needed = effects[now].spare_before(needed, board.headroom);
            if needed > before {
                let first = tour[now].repeats_after.map_or(now, |since| since + 1);
                return Some((first..end + 1, needed - before));
            }
        }
        if end == last {
            return None;
        }
        // Looking back from every stage would take long on a long tour, so the strides grow.
        end = (end + 1 + (end - focus) / 4).min(last);
    }
}

fn potions_met_again(board: &Board<'_>, tour: &[Stage], stages: Range<usize>) -> Vec<Cheat> {
    let stops = |stages: &[Stage]| Vec::from_iter(stages.iter().map(|stage| stage.leg.to));
    let potions_at = |now: usize| {
        board.lying_at(tour[now].leg.to).iter().copied().filter(|&pickup| board.is_potion(pickup))
    };
    let (mut last_met, mut cheats) = (FxHashMap::default(), Vec::new());
    for now in 0..stages.end {
        for potion in potions_at(now) {
            if let Some(then) = last_met.insert(potion, now).filter(|_| stages.contains(&now)) {
                cheats.push(Cheat::Potion(potion, stops(&tour[then..=now])));
            }
        }
        let Some(since) = tour[now].repeats_after.filter(|_| stages.contains(&now)) else {
            continue;
        };
        for then in since + 1..now {
            let lap = || [stops(&tour[then..now]), stops(&tour[since + 1..then])].concat();
            cheats.extend(potions_at(then).map(|potion| Cheat::Potion(potion, lap())));
        }
    }
    cheats
}

/// Each with its harm.
fn monsters_met(effects: &[Effect]) -> Vec<(u32, i64)> {
    let mut monsters = Vec::new();
    for effect in effects {
        if let Effect::Leg { pickups, .. } = effect {
            let harmful = pickups.iter().filter(|pickup| pickup.1 < 0);
            monsters.extend(harmful.map(|&(monster, value)| (monster, -value)));
        }
    }
    monsters
}

/// Leaves out the monsters that are easiest to go round, as long as the rest still kill.
fn the_worst_of(board: &Board<'_>, mut monsters: Vec<(u32, i64)>, mut missing: i64) -> Vec<Cheat> {
    monsters.sort_by_key(|monster| std::cmp::Reverse(board.pickups[monster.0 as usize].shortcut));
    while let [_, .., (_, harm)] = monsters[..]
        && harm < missing
    {
        missing -= harm;
        monsters.pop();
    }
    monsters.into_iter().map(|monster| Cheat::Monster(monster.0)).collect()
}
