//! Lower bounds on what the rest of a trip adds to its total.
//!
//! The plainest leaves health aside. Better ones play a game without a cap, in which the walker may
//! make every stop at once. There a trip needs some health n and has some total t, and for any
//! *price* p the least t + p × n can be found by Dijkstra's method. A walker who has only the spare s
//! then has a total of at least that, less p × s.

use super::distances::{Distances, Prices};
use super::keyed::Keyed;
use super::straight::Straight;
use super::ways::Ways;
use crate::Error;
use crate::space::Space;

/// Each costs a search and a look for every label.
const MOST_PRICES: usize = 5;

/// The least total with health left aside.
enum Plain {
    Straight(Straight),
    Found(Distances),
}

impl Plain {
    #[inline(always)]
    fn get<S: Space>(&mut self, ways: &Ways<'_, S>, node: usize) -> Result<f64, Error> {
        match self {
            Self::Straight(straight) => Ok(straight.get(ways, node)),
            Self::Found(distances) => distances.get(ways, node, |_| Ok(0.0)),
        }
    }
}

pub(super) struct Guide<'a> {
    plain: Plain,
    /// Takes the place of that among doors, where it can.
    pub(super) keyed: Option<Keyed<'a>>,
    /// The least need in that game, which tells how many stops it takes.
    needs: Option<Distances>,
    /// By rising price, each with the bound that it gives in the start.
    priced: Vec<(Distances, f64)>,
}

impl<'a> Guide<'a> {
    /// `is_hurried` takes a weaker bound that costs nothing, where there is one.
    pub(super) fn new<S: Space>(ways: &Ways<'a, S>, is_hurried: bool) -> Result<Self, Error> {
        let prices = Prices { weight: 1.0, health: 0.0 };
        let plain = match Straight::new(ways, is_hurried) {
            Some(straight) => Plain::Straight(straight),
            None => Plain::Found(Distances::new(ways, prices, ways.weights.usual)?),
        };
        let has_locks = ways.level.items.keys_matter();
        let keyed = if has_locks { Keyed::new(ways, is_hurried)? } else { None };
        Ok(Self { plain, keyed, needs: None, priced: Vec::new() })
    }

    /// Whether the bound depends on the walker's health.
    pub(super) fn goes_by_health(&self) -> bool {
        self.needs.is_some() || !self.priced.is_empty()
    }

    /// Counts the stops that cannot be done without. No move may gain.
    pub(super) fn count_stops<S: Space>(&mut self, ways: &Ways<'_, S>) -> Result<(), Error> {
        let prices = Prices { weight: 0.0, health: 1.0 };
        self.needs = Some(Distances::new(ways, prices, usual_cost(ways))?);
        Ok(())
    }

    /// Adds a price near the best so far for a walker who starts with this spare, and returns
    /// whether it did. No move may gain, and refills must not be free.
    pub(super) fn add_price<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        spare: i64,
    ) -> Result<bool, Error> {
        if self.priced.len() == MOST_PRICES {
            return Ok(false);
        }
        let (price, start) = (self.next_price(ways), ways.level.start_node());
        let usual = ways.weights.usual + price * usual_cost(ways);
        let distances = Distances::new(ways, Prices { weight: 1.0, health: price }, usual)?;
        let others = std::mem::replace(&mut self.priced, vec![(distances, 0.0)]);
        self.priced[0].1 = self.least_rest(ways, start, spare)?;
        self.priced.extend(others);
        self.priced.sort_by(|one, other| one.0.prices.health.total_cmp(&other.0.prices.health));
        Ok(true)
    }

    fn next_price<S: Space>(&self, ways: &Ways<'_, S>) -> f64 {
        let price = |nth: usize| self.priced[nth].0.prices.health;
        let bound = |nth: usize| self.priced[nth].1;
        // A price that is too high tells nothing, so of equals the lowest is the best.
        let best = (0..self.priced.len()).rev().max_by(|&a, &b| bound(a).total_cmp(&bound(b)));
        match best {
            None if ways.weights.stop == 0.0 => ways.weights.usual / usual_cost(ways),
            // Health is worth no more than about what it costs at a stop.
            None => f64::min(
                ways.weights.usual / usual_cost(ways),
                2.0 * ways.weights.stop / ways.level.rules.headroom().max(1) as f64,
            ),
            Some(best) if best + 1 == self.priced.len() => price(best) * 3.0,
            Some(0) => price(0) / 3.0,
            Some(best) if bound(best - 1) > bound(best + 1) => {
                (price(best) * price(best - 1)).sqrt()
            }
            Some(best) => (price(best) * price(best + 1)).sqrt(),
        }
    }

    /// No trip on from a node with this spare adds less.
    #[inline(always)]
    pub(super) fn least_rest<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        node: usize,
        spare: i64,
    ) -> Result<f64, Error> {
        let plain = self.plain.get(ways, node)?;
        if self.goes_by_health() && plain.is_finite() {
            self.by_health(ways, node, spare, plain)
        } else {
            Ok(plain)
        }
    }

    fn by_health<S: Space>(
        &mut self,
        ways: &Ways<'_, S>,
        node: usize,
        spare: i64,
        plain: f64,
    ) -> Result<f64, Error> {
        // A little more covers the rounding of potentials and of doubles.
        let spare = spare as f64 * (1.0 + 1e-9) + 2.0;
        let (refill, stop) = (ways.level.rules.headroom().max(1) as f64, ways.weights.stop);
        let mut stops = match &mut self.needs {
            Some(needs) => ((needs.get(ways, node, |_| Ok(0.0))? - spare) / refill).ceil().max(0.0),
            None => 0.0,
        };
        let mut lines = [(0.0, 0.0); MOST_PRICES];
        for (line, (distances, _)) in lines.iter_mut().zip(&mut self.priced) {
            let sum = distances.get(ways, node, |node| self.plain.get(ways, node))?;
            *line = (sum * (1.0 - 1e-9), distances.prices.health);
        }
        let with_stops = |stops: f64| {
            let bounds = lines.iter().map(|(sum, price)| sum - price * (spare + stops * refill));
            bounds.fold(plain, f64::max) + stops * stop
        };
        // That falls with more stops for a while, and then only rises.
        let mut least = with_stops(stops);
        while self.needs.is_some() && with_stops(stops + 1.0) < least {
            stops += 1.0;
            least = with_stops(stops);
        }
        Ok(least)
    }
}

/// About what a move takes, beside what it may win back.
fn usual_cost<S: Space>(ways: &Ways<'_, S>) -> f64 {
    let (space, mut costs) = (&ways.space, Vec::new());
    for node in (0..space.first_hub()).step_by(space.first_hub() / 251 + 1) {
        let Some(value) = ways.level.grid.value(space.room(node)) else { continue };
        ways.entering(node, |hop, _| {
            let rise = space.potential(hop.node as usize) as f64 - space.potential(node) as f64;
            costs.push(f64::from(hop.cost) - f64::from(value) + rise);
        });
    }
    (costs.iter().sum::<f64>() / costs.len() as f64).max(1.0)
}
