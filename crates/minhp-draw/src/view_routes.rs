//! Routes as data for the viewer, which plays them with any health.

use minhp::{Error, Options, Pos, Route, Step, Tradeoff, Visit, Walk, Wishes};
use serde_json::{Value, json};

use crate::Scene;
use crate::findings::Findings;
use crate::scene::plain_text;
use crate::view::{Exact, View, short};

const MAX_VISITS: usize = 20_000;
const MAX_TRADEOFFS: usize = 24;

/// A walk's outline, with its end.
fn all_visits(walk: &Walk) -> Vec<Visit> {
    let mut visits = walk.outline().to_vec();
    if visits.last() != Some(&walk.last()) {
        visits.push(walk.last());
    }
    visits
}

impl View<'_> {
    /// With the starting health H, a visit has `min(top, H + total)` on arrival. After a refill
    /// there is no total.
    fn visits(&self, walk: &Walk, full_walk: Option<&Walk>) -> Vec<Value> {
        let (visits, tops) = (all_visits(walk), full_walk.map_or(Vec::new(), all_visits));
        let stride = visits.len().div_ceil(MAX_VISITS);
        let distances = walk.path().and_then(|path| self.scene.level.distances_along(path));
        let (mut shown, mut least, mut has_refilled) = (Vec::new(), i64::MAX, false);
        for (nth, visit) in visits.iter().enumerate() {
            let total = if has_refilled { None } else { Some(Exact(visit.total)) };
            // A walker who starts with too little dies where the total is at a new low.
            let is_a_low = !has_refilled && visit.total < least;
            if is_a_low {
                least = visit.total;
            }
            let refills = visit.before_refill.is_some();
            has_refilled |= refills;
            if is_a_low && !self.patches.is_reduced()
                || refills && tops.len() <= 10 * MAX_VISITS
                || nth % stride == 0
                || nth + 1 == visits.len()
            {
                let top = tops.get(nth).map(|top| Exact(top.on_arrival().health));
                shown.push(json!([
                    self.cell(visit.pos),
                    visit.step.to_string(),
                    total,
                    top,
                    refills,
                    distances.as_ref().map(|distances| distances[nth])
                ]));
            }
        }
        shown
    }

    /// Each cell of some steps from the start, and whether a link enters it.
    fn line(&self, route: &Route) -> Vec<(usize, bool)> {
        let (mut line, mut is_entered_by_link) = (Vec::new(), false);
        for (pos, step) in self.scene.steps_of(route) {
            line.push((self.cell(pos), is_entered_by_link));
            is_entered_by_link = matches!(step, Some(Step::Link(_)));
        }
        line.dedup();
        line
    }

    /// `walk` is the route with its own health, and `full_walk` with the cap.
    fn played(&self, route: &Route, walk: Option<&Walk>, full_walk: Option<&Walk>) -> Value {
        let level = &self.scene.level;
        let key = |it: &minhp::KeyEvent| (it.step.to_string(), plain_text(&it.key), it.held);
        let eventful = walk.filter(|walk| Findings::is_eventful(walk));
        let hardest = |(visit, damage): (Visit, i64)| (self.cell(visit.pos), Exact(damage));
        json!({
            "text": level.notation().route(route).to_string(),
            "line": self.line(route),
            "shape": self.network.as_ref().zip(walk).map(|(network, walk)| short(&network.trail(level, walk))),
            "visits": walk.map(|walk| self.visits(walk, full_walk)),
            "keys": Vec::from_iter(walk.iter().flat_map(|walk| walk.keys()).map(key)),
            "tightest": eventful.map(|walk| self.cell(walk.lowest().pos)),
            "hardest": eventful.map(Walk::hardest_entry).filter(|it| it.1 > 0).map(hardest),
            "loops": [],
        })
    }

    pub(crate) fn route(&self, route: &Route) -> Value {
        let (scene, found) = (self.scene, &self.scene.found);
        let cells = |rooms: &[Pos]| Vec::from_iter(rooms.iter().map(|&pos| self.cell(pos)));
        let mut played = self.played(route, found.walk.as_ref(), found.full_walk.as_ref());
        played["loops"] =
            json!(Vec::from_iter(scene.loops().iter().map(|(rooms, _)| cells(rooms))));
        played
    }

    fn tradeoff(&self, point: &Tradeoff) -> Option<Value> {
        let walk =
            minhp::replay(&self.scene.level, point.health, &point.route, &Options::default());
        Some(json!({
            "health": Exact(point.health),
            "endHealth": Exact(point.end_health),
            "route": self.played(&point.route, Some(&walk.ok()?), None),
        }))
    }

    /// A few trade-offs, evenly spread from the first to the last.
    pub(crate) fn tradeoffs(&self) -> Vec<Value> {
        let all = &self.scene.found.tradeoffs;
        let count = all.len().min(MAX_TRADEOFFS);
        let spread = (0..count).map(|nth| &all[nth * (all.len() - 1) / (count - 1).max(1)]);
        spread.filter_map(|point| self.tradeoff(point)).collect()
    }
}

impl Scene {
    /// The shortest route that survives on a health, and a sentence about it, as JSON. This is for the
    /// playground, and may change.
    #[doc(hidden)]
    pub fn shortest_view(&self, health: i64, options: &Options) -> Result<String, Error> {
        let (level, mut wishes) = (&self.level, Wishes::default());
        wishes.health = Some(health);
        let trip = minhp::trip(level, &wishes, options)?;
        let mut played = None;
        if let Some(route) = trip.route() {
            let full = level.rules().cap.map(|cap| minhp::replay(level, cap, route, options));
            played = Some(View::new(self).played(route, trip.walk(), full.transpose()?.as_ref()));
        }
        Ok(json!({ "route": played, "words": self.trip_remark(&trip) }).to_string())
    }
}
