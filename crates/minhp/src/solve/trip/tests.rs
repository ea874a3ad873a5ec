//! Turns are a few labels long here, so that small levels get prices and coarse searches.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use fastrand::Rng;

use crate::solve::tests::{pick, rounds_of};
use crate::{Level, Measure, Options, Pos, Resolution, Wishes};

/// Streets over hills, on which the quicker way takes more charge. The goal is the last node.
#[derive(Debug)]
struct Town {
    /// For each node: where a street leads, its cost and its time.
    streets: Vec<Vec<(usize, i64, i64)>>,
    chargers: Vec<usize>,
    cap: i64,
    charge: i64,
    stop_cost: i64,
}

impl Town {
    fn random(rng: &mut Rng) -> Self {
        let (nodes, hills) = (rng.usize(6..40), pick(rng, &[1, 6, 20]));
        let heights = Vec::from_iter((0..nodes).map(|_| rng.i64(0..hills)));
        let mut streets = vec![Vec::new(); nodes];
        for from in 0..nodes {
            let others = [0; 3].map(|_| rng.usize(from.saturating_sub(3)..nodes.min(from + 4)));
            for to in [(from + 1) % nodes].into_iter().chain(others).filter(|&to| to != from) {
                let cost = rng.i64(0..10);
                streets[from].push((to, cost + heights[to] - heights[from], rng.i64(9..14) - cost));
            }
        }
        let chargers = Vec::from_iter((0..pick(rng, &[0, 0, 2, 8])).map(|_| rng.usize(..nodes)));
        let cap = rng.i64(10..80);
        Self { streets, chargers, cap, charge: rng.i64(0..=cap), stop_cost: pick(rng, &[0, 2, 15]) }
    }

    fn level(&self) -> Level {
        let names = Vec::from_iter((0..self.streets.len()).map(|node| node.to_string()));
        let (mut edges, mut times) = (Vec::new(), Vec::new());
        for (from, streets) in self.streets.iter().enumerate() {
            for &(to, cost, time) in streets {
                edges.push((&*names[from], &*names[to], cost as f64));
                times.push(time as f64);
            }
        }
        let mut level = Level::of_graph(&edges, Resolution::ONE).unwrap();
        level.add_column("time", &times).unwrap();
        let place = |node: usize| -> Pos { level.find(&names[node]).unwrap() };
        let mut rules = level.rules.clone();
        (rules.start, rules.goals) = (Some(place(0)), vec![place(names.len() - 1)]);
        (rules.cap, rules.refills) =
            (Some(self.cap), self.chargers.iter().map(|&it| place(it)).collect());
        level.set_rules(rules).unwrap();
        level
    }

    /// The least total, and with that the most charge on arrival, by trying every charge.
    fn best(&self) -> Option<(i64, i64)> {
        let (mut todo, mut seen) =
            (BinaryHeap::from([(Reverse(0), self.charge, 0)]), HashSet::new());
        let mut best = None::<(i64, i64)>;
        while let Some((Reverse(total), charge, node)) = todo.pop() {
            if best.is_some_and(|best| best.0 < total) {
                break;
            } else if !seen.insert((node, charge)) {
                continue;
            }
            if self.chargers.contains(&node) {
                todo.push((Reverse(total + self.stop_cost), self.cap, node));
            }
            if node + 1 == self.streets.len() {
                best = best.max(Some((total, charge)));
                continue;
            }
            for &(to, cost, time) in self.streets[node].iter().filter(|it| it.1 <= charge) {
                todo.push((Reverse(total + time), self.cap.min(charge - cost), to));
            }
        }
        best
    }
}

#[test]
fn prices_and_coarse_searches_keep_a_trip_exact() {
    let (mut rng, mut possible) = (Rng::with_seed(74), 0);
    for _ in 0..rounds_of(3000) {
        let town = Town::random(&mut rng);
        let (health, stop_cost) = (Some(town.charge), town.stop_cost as f64);
        let wishes = Wishes { health, minimize: Some(Measure::Column("time".into())), stop_cost };
        let trip = crate::trip(&town.level(), &wishes, &Options::default()).unwrap();
        let found = trip.total().zip(trip.walk());
        let found = found.map(|(total, walk)| (total as i64, walk.last().health));
        assert_eq!((found, trip.is_exact()), (town.best(), true), "{town:?}");
        possible += usize::from(found.is_some());
    }
    assert!(possible > 1000, "{possible}");
}
