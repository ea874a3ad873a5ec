//! The moments of a walk that are worth telling.

use crate::{Fight, KeyEvent, Notation, Place, Visit, Walk};

/// This is for the command and the pictures, and may change.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// The walker comes to another map.
    Map,
    Fight(Fight),
    Key(KeyEvent),
    /// With its number, from 1.
    Waypoint(usize),
    Stop,
}

impl Walk {
    /// The events of the [outline](Self::outline) in order, each with its visit. This is for the
    /// command and the pictures, and may change.
    #[doc(hidden)]
    pub fn itinerary(&self, notation: &Notation) -> Vec<(Visit, Event)> {
        let map_of = |visit: &Visit| match notation.place(visit.pos) {
            Place::InMap(map, _) => Some(map),
            _ => None,
        };
        let visit_at = |step: u64| {
            let found = self.visits.binary_search_by_key(&step, |visit| visit.step);
            found.ok().map(|nth| self.visits[nth])
        };
        let mut events = Vec::new();
        for pair in self.visits.windows(2).filter(|pair| map_of(&pair[0]) != map_of(&pair[1])) {
            events.push((pair[1], Event::Map));
        }
        for &fight in &self.fights {
            events.extend(visit_at(fight.step).map(|visit| (visit, Event::Fight(fight))));
        }
        for key in &self.keys {
            events.extend(visit_at(key.step).map(|visit| (visit, Event::Key(key.clone()))));
        }
        for (&visit, nth) in self.waypoints.iter().zip(1..) {
            events.push((visit, Event::Waypoint(nth)));
        }
        events.extend(self.stops().map(|visit| (visit, Event::Stop)));
        events.sort_by_key(|(visit, _)| visit.step);
        events
    }
}
