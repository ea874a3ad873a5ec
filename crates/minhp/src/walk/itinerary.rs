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

/// How a walk fares on one of several maps. This is for the command, and may change.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stay {
    /// Its number in the atlas.
    pub map: usize,
    /// How often the walker comes to it.
    pub visits: u64,
    /// On arrival in its first room, at the lowest, and in its last room.
    pub healths: [i64; 3],
}

impl Walk {
    /// One for each map of the [outline](Self::outline), in the order that they are first entered.
    /// This is for the command, and may change.
    #[doc(hidden)]
    pub fn stays(&self, notation: &Notation) -> Vec<Stay> {
        let (mut stays, mut last_map) = (Vec::new(), None);
        let mut numbers = vec![None; notation.atlas.maps().len()];
        for visit in self.visits.iter().chain([&self.last]) {
            let Some(map) = notation.atlas.map_of(visit.pos) else { break };
            let health = visit.on_arrival().health;
            let nth = *numbers[map].get_or_insert(stays.len());
            if nth == stays.len() {
                stays.push(Stay { map, visits: 0, healths: [health; 3] });
            }
            let stay = &mut stays[nth];
            stay.visits += u64::from(last_map.replace(map) != Some(map));
            stay.healths = [stay.healths[0], stay.healths[1].min(health), visit.health];
        }
        stays
    }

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
