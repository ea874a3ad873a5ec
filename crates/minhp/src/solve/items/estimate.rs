//! A lower bound on the spare that can still arrive from a stop, which prunes a proof.
//!
//! A walk that takes a potion costs at least the cheapest way to a goal through
//! that potion. So with potions in the order of those costs, a walk whose dearest
//! potion is the k-th costs at least that, and heals by at most the first k.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::Board;
use super::bounds::{Bounds, Stopped};
use super::stops::{Leg, Stops};
use crate::level::items::Item;
use crate::space::Space;

/// Beyond these the tables cost more than they save.
const MAX_POTIONS: usize = 64;
const MAX_KEY_NAMES: usize = 6;
const MAX_ENTRIES: usize = 1 << 18;
const FAR: i64 = i64::MAX / 4;

/// Tables over states, a state being `stop << names | the names of keys ever held`.
pub(super) struct Estimate {
    pub(super) names: usize,
    /// The cost of the cheapest way to a goal, without potions or monsters.
    to_goal: Vec<i64>,
    /// Potions as (cost through it, pickup), by rising cost.
    potions: Vec<Vec<(i64, u32)>>,
}

/// For each state, the states that lead to it and what that costs.
type Ways = Vec<Vec<(usize, i64)>>;

fn spread(ways: &Ways, mut costs: Vec<i64>) -> Vec<i64> {
    let seeds = costs.iter().zip(0..).filter(|(cost, _)| **cost < FAR);
    let mut queue: BinaryHeap<_> = seeds.map(|(&cost, state)| Reverse((cost, state))).collect();
    while let Some(Reverse((cost, state))) = queue.pop() {
        if cost > costs[state] {
            continue;
        }
        for &(from, extra) in &ways[state] {
            if cost + extra < costs[from] {
                costs[from] = cost + extra;
                queue.push(Reverse((cost + extra, from)));
            }
        }
    }
    costs
}

/// The names of the keys in a node, and those of its doors, as bits.
fn keys_and_doors(board: &Board<'_>, node: u32) -> (usize, usize) {
    let (mut keys, mut doors) = (0, 0);
    for (_, item) in board.level.items.in_room(board.space.room(node as usize)) {
        match item {
            Item::Key(name) => keys |= 1 << name,
            Item::Door(name, _) => doors |= 1 << name,
            Item::Pickup(_) => {}
        }
    }
    (keys, doors)
}

fn ways(
    board: &Board<'_>,
    stops: &mut Stops<'_, '_>,
    names: usize,
    bounds: &mut Bounds<'_>,
) -> Result<Ways, Stopped> {
    let mut ways: Ways = vec![Vec::new(); stops.count() << names];
    for from in 0..stops.count() {
        for &Leg { loss, to, last, .. } in stops.legs(from as u32, &mut bounds.work)?.iter() {
            let (keys, doors) = if names > 0 { keys_and_doors(board, last.node) } else { (0, 0) };
            let cost = loss + i64::from(last.cost) - i64::from(board.site(last.node).value);
            for held in (0..1 << names).filter(|held| held & doors == doors) {
                ways[(to as usize) << names | held | keys].push((from << names | held, cost));
            }
        }
        bounds.spend(0)?;
    }
    Ok(ways)
}

impl Estimate {
    /// `None` if there are too many stops, or something heals for ever.
    pub(super) fn of(
        board: &Board<'_>,
        stops: &mut Stops<'_, '_>,
        bounds: &mut Bounds<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let (level, count) = (board.level, stops.count());
        let names = if level.items.has_doors { level.items.key_names.len() } else { 0 };
        let potions: Vec<u32> = (0..board.values.len() as u32)
            .filter(|&pickup| board.values[pickup as usize] > 0)
            .take(MAX_POTIONS + 1)
            .collect();
        let heals_for_ever = board.heals || !level.rules.refills.is_empty();
        if heals_for_ever
            || potions.len() > MAX_POTIONS
            || names > MAX_KEY_NAMES
            || count.saturating_pow(2) > MAX_ENTRIES >> names
        {
            return Ok(None);
        }
        let (states, ways) = (count << names, ways(board, stops, names, bounds)?);
        let node = |state: usize| stops.node((state >> names) as u32);
        let to_goal = spread(
            &ways,
            (0..states)
                .map(|state| if board.site(node(state)).is_goal { 0 } else { FAR })
                .collect(),
        );
        let mut lists = vec![Vec::new(); states];
        for potion in potions {
            let has_it = |state| board.pickups(node(state)).any(|pickup| pickup.0 == potion);
            let seeds = (0..states).map(|state| if has_it(state) { to_goal[state] } else { FAR });
            lists
                .iter_mut()
                .zip(spread(&ways, seeds.collect()))
                .for_each(|(list, cost)| list.push((cost, potion)));
            bounds.spend(ways.iter().map(Vec::len).sum())?;
        }
        lists.iter_mut().for_each(|list| list.sort_unstable());
        Ok(Some(Self { names, to_goal, potions: lists }))
    }

    /// The cost of the way to a goal, and the potions with the cost through each.
    /// `None` for a stop that was added later.
    pub(super) fn at(&self, stop: u32, names_held: usize) -> Option<(i64, &[(i64, u32)])> {
        let state = (stop as usize) << self.names | names_held;
        Some((*self.to_goal.get(state)?, &self.potions[state]))
    }
}
