//! What a scene says of its route: how far it goes, and a line for each thing that happens on it.

use minhp::{Event, KeyUse, Measure, Trip, Visit};

use crate::scale_bar::{length_text, rough};
use crate::scene::{Scene, plain_text};
use crate::words::key_name;

/// What a trip's total counts, such as `seconds, and 600 a stop`. This is for the command, and may change.
pub fn counted_by(trip: &Trip) -> String {
    match trip.stop_cost() {
        0.0 => trip.measure().to_string(),
        cost => format!("{}, and {cost} a stop", trip.measure()),
    }
}

impl Scene {
    fn event_line(&self, visit: &Visit, event: &Event, tells_health: bool) -> String {
        let words = match event {
            Event::Map => "Enters another map".to_owned(),
            Event::Fight(_) => "Fights".to_owned(),
            Event::Key(key) => match (key.kind, key.count, key_name(&key.key)) {
                (KeyUse::Taken, 1, name) => format!("Takes the {name} key"),
                (KeyUse::Taken, count, name) => format!("Takes {count} {name} keys"),
                (KeyUse::Spent, 1, name) => format!("Spends the {name} key"),
                (KeyUse::Spent, count, name) => format!("Spends {count} {name} keys"),
                (.., name) => format!("Opens the {name} door"),
            },
            Event::Waypoint(nth) => format!("Passes waypoint {nth}"),
            Event::Stop => "Refills".to_owned(),
        };
        let (place, health) = (self.short_place(visit.pos), self.amount(visit.on_arrival().health));
        match tells_health {
            true => format!("{words} at {place}, with {health}."),
            false => format!("{words} at {place}."),
        }
    }

    /// At most so many lines, and one about the rest.
    pub(crate) fn itinerary(&self, most: usize) -> Vec<String> {
        let Some(walk) = &self.found.walk else { return Vec::new() };
        let mut events = walk.itinerary(self.level.notation());
        // Fights have a remark of their own.
        events.retain(|(_, event)| !matches!(event, Event::Fight(_)));
        // Among many, the changes of map would crowd out all else.
        if events.len() > most {
            events.retain(|(_, event)| *event != Event::Map);
        }
        let (first, tells_health) =
            (events.iter().take(most), self.found.eventful_walk().is_some());
        let mut lines =
            Vec::from_iter(first.map(|(visit, event)| self.event_line(visit, event, tells_health)));
        if events.len() > most {
            lines.push(format!("And so on, {} more times.", events.len() - most));
        }
        lines
    }

    pub(crate) fn trip_remark(&self, trip: &Trip) -> Option<String> {
        let (health, measure) = (self.amount(trip.health()?), plain_text(&counted_by(trip)));
        Some(match (trip.total_at_least(), trip.total()) {
            (None, _) => {
                let need = self.need_text(trip.answer());
                format!("No route survives on {health}. The need is {need}.")
            }
            (Some(_), None) => format!("No route for {health} was found in time."),
            (_, Some(total)) if trip.is_exact() => {
                let total = if *trip.measure() == Measure::Length {
                    rough(total)
                } else {
                    total.to_string()
                };
                format!("Starting with {health}, the least total is {total} ({measure}).")
            }
            (Some(least), Some(total)) => format!(
                "Starting with {health}, this total is {total} ({measure}), and none is below {least}."
            ),
        })
    }

    /// The length and the ascent of the route, where it has them.
    pub(crate) fn mileage_remark(&self) -> Option<String> {
        let walk = self.found.walk.as_ref()?;
        let unit = self.level.notation().length_unit.as_deref();
        let text = |length: f64| length_text(length, unit);
        let height = |rise: f64| unit.map_or(rough(rise), |unit| format!("{} {unit}", rough(rise)));
        Some(match (walk.length().map(text), walk.ascent().map(height)) {
            (Some(length), Some(ascent)) => {
                format!("The route's length is {length}, and its ascent {ascent}.")
            }
            (Some(length), None) => format!("The route's length is {length}."),
            (None, ascent) => format!("The route's ascent is {}.", ascent?),
        })
    }
}
