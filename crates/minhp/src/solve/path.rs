//! A plan of few moves, for a spare that is known to be enough.
//!
//! A breadth-first search goes forwards, through nodes where the walker still has
//! the spare it takes. It is quick and its routes are plain, but where loops are
//! needed it may miss them all.

use super::spares::Spares;
use crate::prefetch::prefetch;
use crate::space::{Hop, Space};
use crate::walk::Lap;
use crate::walk::enter::Entry;
use crate::walk::plan::{Part, Plan};
use crate::{Error, Level, Move, Options, memory};

const NONE: u32 = u32::MAX;
/// A long front does not fit the cache, so what lies around a node is asked for so many turns early.
const AHEAD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entries {
    /// Each node is entered once. That always arrives where no move gains.
    Once,
    /// The walker heals by going back and forth, and enters a node again if it has
    /// gained over a quarter of the cap since.
    AFew,
}

#[derive(Clone, Copy)]
struct Arrival {
    spare: i64,
    previous: u32,
    hop: Hop,
}

pub(crate) fn find(
    level: &Level,
    space: &impl Space,
    spares: &Spares,
    entries: Entries,
    options: &Options,
) -> Result<Option<Plan>, Error> {
    let (start, headroom) = (level.start_node(), level.rules.headroom());
    let worth_entering = if entries == Entries::Once { i64::MAX } else { headroom / 4 };
    let enter = |spare: i64, hop: Hop| {
        let (node, room) = (hop.node as usize, space.room(hop.node as usize));
        let entry = Entry::new(level.grid.cell(room), hop.cost, level.refills(room));
        entry.survive(spare, headroom).filter(|&spare| spare >= spares.after.get(node))
    };
    let hop = Hop { node: start as u32, cost: 0, step: Move::Link };
    let first = enter(spares.needed_from(level, start), hop);
    let mut arrivals = Vec::from_iter(first.map(|spare| Arrival { spare, previous: NONE, hop }));
    // For each node its latest arrival, counted from 1. A short trip touches little of this.
    let mut latest = memory::zeros::<u32>(space.node_count())?;
    latest[start] = 1;
    let (mut current, mut next_layer, mut ticks, mut hops) = (0, 0, 0, Vec::new());
    while current < arrivals.len() && arrivals.len() < NONE as usize / 2 {
        let here = arrivals[current];
        options.tick(&mut ticks)?;
        if current == next_layer {
            next_layer = arrivals.len();
        }
        if let Some(later) = arrivals.get(current + AHEAD) {
            let (node, [above, below]) =
                (later.hop.node as usize, space.nearby(later.hop.node as usize));
            space.prefetch(node);
            for near in [node, above, below] {
                prefetch(&latest, near);
                prefetch(&level.grid.cells, near);
                spares.after.prefetch(near);
            }
        }
        let from = here.hop.node as usize;
        if level.is_goal_node(space, from) {
            return plan_to(&arrivals, current).map(Some);
        }
        space.leaving(from, |hop| hops.push(hop));
        for hop in hops.drain(..) {
            let Some(mut spare) = enter(here.spare, hop) else { continue };
            if entries == Entries::AFew {
                spare = Lap::back_and_forth(level, space, from, hop)
                    .map_or(spare, |lap| lap.heal(spare));
            }
            let arrival = Arrival { spare, previous: current as u32, hop };
            let rival = latest[hop.node as usize].wrapping_sub(1) as usize;
            match arrivals.get(rival) {
                Some(other) if spare <= other.spare => {}
                Some(_) if rival >= next_layer => arrivals[rival] = arrival,
                Some(other) if spare - other.spare <= worth_entering => {}
                _ => {
                    memory::push(&mut arrivals, arrival)?;
                    latest[hop.node as usize] = arrivals.len() as u32;
                }
            }
        }
        current += 1;
    }
    Ok(None)
}

fn plan_to(arrivals: &[Arrival], mut at: usize) -> Result<Plan, Error> {
    let mut plan = Plan::new();
    while at > 0 {
        memory::push(&mut plan, Part::Hop(arrivals[at].hop))?;
        at = arrivals[at].previous as usize;
    }
    plan.reverse();
    Ok(plan)
}
