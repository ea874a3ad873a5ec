//! The least margin that can still arrive from a stop: what prunes a search and
//! steers it.
//!
//! A walk that takes a potion costs at least the cheapest way to a goal through
//! that potion. So with potions in the order of those costs, a walk whose dearest
//! potion is the k-th costs at least that, and heals by at most the first k.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bounds::{Bounds, Stopped};
use super::graph::Graph;

/// Beyond these the tables cost more than they save.
const MAX_STOPS: usize = 400;
const MAX_KEYS: usize = 6;
const MAX_ENTRIES: usize = 1 << 18;
const FAR: i64 = i64::MAX / 4;

/// Tables over states, a state being `stop << key_count | keys held`.
pub(super) struct Outlook {
    key_count: usize,
    /// The cost of the cheapest way to a goal, without potions or monsters.
    to_goal: Vec<i64>,
    /// Potions as (cost through it, number, healing), by rising cost.
    potions: Vec<Vec<(i64, u32, i64)>>,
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

impl Outlook {
    /// `None` if the graph is too large, or has rooms that heal for ever.
    pub(super) fn of(
        graph: &mut Graph<'_>,
        bounds: &mut Bounds<'_>,
    ) -> Result<Option<Self>, Stopped> {
        let (key_count, stop_rooms) = (graph.level.key_names.len(), graph.count_stop_rooms());
        if stop_rooms > MAX_STOPS
            || key_count > MAX_KEYS
            || stop_rooms.pow(2) << key_count > MAX_ENTRIES
        {
            return Ok(None);
        }
        let mut stop = 0;
        while stop < graph.stops.len() {
            bounds.check(graph.find_legs(stop))?;
            stop += 1;
        }
        let states = graph.stops.len() << key_count;
        let mut ways: Ways = vec![Vec::new(); states];
        for (from, stop) in graph.stops.iter().enumerate() {
            for leg in stop.legs.iter().flatten() {
                let to = &graph.stops[leg.to as usize];
                if to.value > leg.cost {
                    return Ok(None);
                }
                let keys =
                    to.prizes.iter().map(|prize| prize.0).filter(|&n| (n as usize) < key_count);
                let found = keys.fold(0, |keys, key| keys | 1 << key);
                let locks = to.doors.iter().fold(0, |keys, key| keys | 1 << key);
                for held in (0..1 << key_count).filter(|held| held & locks == locks) {
                    let way = (from << key_count | held, leg.loss + leg.cost - to.value);
                    ways[(leg.to as usize) << key_count | held | found].push(way);
                }
            }
        }
        let stop_of = |state: usize| &graph.stops[state >> key_count];
        let at_goals = (0..states).map(|state| if stop_of(state).is_goal { 0 } else { FAR });
        let to_goal = spread(&ways, at_goals.collect());
        let mut potions = vec![Vec::new(); states];
        for number in key_count as u32..graph.prize_count as u32 {
            let find = |state| stop_of(state).prizes.iter().find(|prize| prize.0 == number);
            let healing = (0..states).find_map(find).map_or(0, |prize| prize.1);
            let seeds = (0..states).map(|state| find(state).map_or(FAR, |_| to_goal[state]));
            for (potions, cost) in potions.iter_mut().zip(spread(&ways, seeds.collect())) {
                potions.push((cost, number, healing));
            }
        }
        potions.iter_mut().for_each(|potions| potions.sort_unstable());
        Ok(Some(Self { key_count, to_goal, potions }))
    }

    fn state(&self, stop: usize, taken: &[bool]) -> usize {
        let held = (0..self.key_count).map(|key| usize::from(taken[key]) << key);
        stop << self.key_count | held.sum::<usize>()
    }

    pub(super) fn cost_to_goal(&self, stop: usize, taken: &[bool]) -> i64 {
        self.to_goal[self.state(stop, taken)]
    }

    /// No smaller margin arrives from this stop with the prizes that are left.
    pub(super) fn least_margin(&self, stop: usize, taken: &[bool]) -> i64 {
        let state = self.state(stop, taken);
        let (mut least, mut healed) = (self.to_goal[state], 0);
        for &(cost, _, healing) in self.potions[state].iter().filter(|p| !taken[p.1 as usize]) {
            healed += healing;
            least = least.min(cost - healed);
        }
        least
    }
}
