//! From the plan that a search found to an answer with a route that can be shown.

use rustc_hash::FxHashSet;

use super::judge::{Effect, Judge};
use super::plan::{Part, Plan};
use super::tidy;
use crate::space::{Hop, Space};
use crate::{Answer, Error, Route, memory};

/// The answer that a plan proves to be enough, taken as exact. `None` if the
/// plan does not arrive.
pub(crate) fn answer(judge: &Judge<'_>, mut plan: Plan) -> Result<Option<Answer>, Error> {
    // A list of effects may double as it grows, and there are two at a time.
    memory::check(plan.len(), 4 * size_of::<Effect>())?;
    judge.drop_hubs(&mut plan);
    tidy::cut_detours(judge, &mut plan);
    let Some(effects) = judge.effects(&plan) else { return Ok(None) };
    let mut leaving = Vec::with_capacity(effects.len());
    let needed = judge.work_back(&effects, |spare| leaving.push(spare));
    leaving.reverse();
    let Some(need) = judge.level.rules.health(needed) else { return Ok(None) };
    let mut route = write_laps(judge, &plan, &effects, needed, &leaving)?;
    let loops = needs_more_without_loops(judge, &plan, effects, needed);
    if loops && !judge.adds_laps {
        route = group_laps(judge, &plan);
    }
    Ok(Some(Answer { loops, ..Answer::exact(need, Some(route)) }))
}

/// The route of a plan whose laps are written out.
fn group_laps(judge: &Judge<'_>, plan: &Plan) -> Route {
    let (hops, mut route) = (plan.iter().filter_map(Part::hop), Route::default());
    let steps = hops.map(|hop| (judge.level.step_of(&judge.space, hop), hop.node));
    route.push_walked(&Vec::from_iter(steps));
    route
}

/// The route of a plan, with just the laps that give the spare wanted on `leaving` each part.
fn write_laps(
    judge: &Judge<'_>,
    plan: &Plan,
    effects: &[Effect],
    starting_spare: i64,
    leaving: &[i64],
) -> Result<Route, Error> {
    let headroom = judge.level.rules.headroom();
    let step = |&hop: &Hop| judge.level.step_of(&judge.space, hop);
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
fn needs_more_without_loops(
    judge: &Judge<'_>,
    plan: &Plan,
    mut effects: Vec<Effect>,
    needed: i64,
) -> bool {
    // Rolling down one hill twice, on the way to a charger or a waypoint and back, is no healing loop.
    let may_go_back =
        !judge.level.rules.via.is_empty() || effects.iter().any(|effect| effect.entry.refills);
    let links_heal_once = effects.iter().any(|effect| effect.lap.is_some()) || !may_go_back;
    let mut from = judge.level.start_node();
    let mut healing_rooms = FxHashSet::from_iter([from]);
    let mut healing_links = FxHashSet::default();
    for (part, effect) in plan.iter().zip(&mut effects[1..]) {
        effect.lap = None;
        let Part::Hop(hop) = part else { continue };
        let room = judge.space.room(effect.node as usize);
        let value = i64::from(judge.level.split(room).0) - effect.lasting_damage;
        if value > 0 && !healing_rooms.insert(room) {
            effect.entry.change -= value;
        }
        if links_heal_once && hop.cost < 0 && !healing_links.insert((from, room)) {
            effect.entry.change += i64::from(hop.cost);
        }
        from = room;
    }
    judge.work_back(&effects, |_| {}) > needed
}
