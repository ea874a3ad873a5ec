//! What a search finds.

use super::ways::Ways;
use crate::space::{Hop, Space};
use crate::walk::mileage::ChosenLink;
use crate::{Error, Layout, Route, memory};

/// A move of a trip.
#[derive(Clone, Copy)]
pub(super) struct Taken {
    pub(super) hop: Hop,
    /// If it is a link of a graph, where that lies in the level's lists.
    pub(super) place: usize,
    /// Whether it passes a refill without stopping.
    pub(super) passes: bool,
}

/// A trip in the game of a search.
pub(super) struct Found {
    /// The first enters the start.
    pub(super) moves: Vec<Taken>,
    /// On arrival.
    pub(super) spare: i64,
}

impl Found {
    /// Its route, with the edges that it takes and the refills that it passes.
    pub(super) fn route<S: Space>(&self, ways: &Ways<'_, S>) -> Result<Route, Error> {
        let (Ways { level, space, .. }, mut route, mut steps) =
            (ways, Route::default(), Vec::new());
        let numbers = match level.layout {
            Layout::Graph(_) => Some(level.passages.index(&level.grid)?.link_numbers(level)?),
            _ => None,
        };
        for (nth, &Taken { hop, place, passes }) in self.moves.iter().enumerate() {
            if nth > 0 && !space.is_hub(hop.node as usize) {
                memory::push(&mut steps, (level.step_of(space, hop), hop.node))?;
                if let Some(numbers) = numbers {
                    let link = ChosenLink { number: numbers.at(place), cost: hop.cost };
                    route.choices.links.insert(steps.len() as u64, link);
                }
            }
            if passes {
                route.choices.passes.insert(steps.len() as u64);
            }
        }
        route.push_walked(&steps);
        Ok(route)
    }
}
