//! What every medium shows.

use std::str::FromStr;
use std::sync::Arc;

use minhp::{
    Answer, Blocker, Error, Fight, KeyEvent, Layout, Level, Options, Pos, Reachable, Route, Step,
    Stuck, Trip, Wishes,
};

use crate::arrangement::Arrangement;
use crate::findings::{Findings, TRADEOFF_ROOMS};

/// What the colour of a room stands for. Parses from `need` or `value`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorBy {
    /// The need if the walk started there.
    Need,
    /// What the room does to health.
    Value,
}

impl FromStr for ColorBy {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word {
            "need" => Ok(Self::Need),
            "value" => Ok(Self::Value),
            _ => Err("choose one of need, value".into()),
        }
    }
}

/// A solved level, ready to be drawn.
#[derive(Debug, Clone)]
pub struct Scene {
    pub(crate) title: String,
    pub(crate) level: Level,
    pub(crate) arrangement: Arrangement,
    pub(crate) found: Findings,
    pub(crate) color_by: ColorBy,
    /// The entries of the rules that act on rooms, in words.
    pub(crate) origins: Vec<(Pos, Arc<str>)>,
}

impl Scene {
    /// Solves a level for drawing. By default rooms are coloured by need, and by
    /// value if the level is impossible. Levels with one-time rooms or doors have
    /// no need for each room, and are always coloured by value.
    ///
    /// # Errors
    /// As for [`minhp::route`].
    pub fn new(
        title: &str,
        level: Level,
        options: &Options,
        color_by: Option<ColorBy>,
    ) -> Result<Self, Error> {
        Ok(Self::of(title, Findings::of(&level, options, None, TRADEOFF_ROOMS)?, level, color_by))
    }

    /// The same with trade-offs only where they take no time. This is for the playground, and may change.
    #[doc(hidden)]
    pub fn quick(title: &str, level: Level, options: &Options) -> Result<Self, Error> {
        Ok(Self::of(title, Findings::of(&level, options, None, 2500)?, level, None))
    }

    /// The need from each room, without a route. The level needs no start, and the answer is that of
    /// staying at a goal.
    ///
    /// # Errors
    /// As for [`minhp::table`].
    pub fn of_needs(title: &str, mut level: Level, options: &Options) -> Result<Self, Error> {
        let found = Findings::of_needs(&mut level, options)?;
        Ok(Self::of(title, found, level, Some(ColorBy::Need)))
    }

    /// Whether a level is a terrain or a graph that was given goals and no start, so that
    /// [`of_needs`](Self::of_needs) suits it.
    pub fn lacks_a_start(level: &Level) -> bool {
        let is_for_a_battery = matches!(level.layout(), Layout::Terrain(_) | Layout::Graph(_));
        is_for_a_battery
            && level.rules().start.is_none()
            && !level.rules().goals.is_empty()
            && !level.has_items()
    }

    /// The level that is drawn.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// As [`new`](Self::new), but with a walk that [gets stuck](minhp::stuck) in place of the route,
    /// if there is one.
    ///
    /// # Errors
    /// As for [`minhp::route`].
    pub fn with_trap(
        title: &str,
        level: Level,
        options: &Options,
        color_by: Option<ColorBy>,
    ) -> Result<Self, Error> {
        let found = Findings::of(&level, options, Some(level.stuck(options)?), TRADEOFF_ROOMS)?;
        Ok(Self::of(title, found, level, color_by))
    }

    /// The [range](minhp::reach) from the start with this health, in place of the needs and the
    /// route. The goals play no part, and the answer is that of staying at the start.
    ///
    /// # Errors
    /// As for [`minhp::reach`].
    pub fn with_range(
        title: &str,
        mut level: Level,
        options: &Options,
        health: i64,
        and_back: bool,
    ) -> Result<Self, Error> {
        let blocker = Findings::blocker_for(&level, options, health);
        level.set_goals(&[level.start()])?;
        level.set_via(&[])?;
        let found = Findings { blocker, ..Findings::of_range(&level, options, health, and_back)? };
        Ok(Self::of(title, found, level, Some(ColorBy::Need)))
    }

    /// As [`new`](Self::new), but with a [trip](minhp::trip) in place of the route. If the wishes give
    /// a health, it lies over the [range](Self::with_range) with that, and `and_back` counts.
    ///
    /// # Errors
    /// As for [`minhp::trip`] and [`minhp::reach`].
    pub fn with_trip(
        title: &str,
        level: Level,
        options: &Options,
        wishes: &Wishes,
        and_back: bool,
        color_by: Option<ColorBy>,
    ) -> Result<Self, Error> {
        let found = Findings::of_trip(&level, options, wishes, and_back)?;
        let color_by = if found.range.is_some() { Some(ColorBy::Need) } else { color_by };
        Ok(Self::of(title, found, level, color_by))
    }

    /// The rooms that some walk enters, with the number of things that none does, and their blocker.
    /// This is for the command, and may change.
    #[doc(hidden)]
    pub fn of_reached(
        title: &str,
        level: Level,
        options: &Options,
        reached: (Reachable, usize),
        blocker: Option<Blocker>,
    ) -> Result<Self, Error> {
        let found = Findings { blocker, ..Findings::of_reached(&level, options, reached)? };
        Ok(Self::of(title, found, level, None))
    }

    /// Marks the blocker if the player's health is too little for the route. This is for the
    /// command and the playground, and may change.
    #[doc(hidden)]
    pub fn judge(&mut self, health: i64) {
        let found = &mut self.found;
        if let (Some(walk), None, true) =
            (&found.walk, &found.trip, found.answer.at_least() > Some(health))
        {
            let (visit, damage) = walk.hardest_entry();
            found.blocker = Some(Blocker::of_entry(visit.pos, damage, self.level.notation()));
            found.too_little = Some(health);
        }
    }

    /// Has the cards of a page name the entries of the rules that act on their rooms. This is for the
    /// command and the playground, and may change.
    #[doc(hidden)]
    pub fn set_origins(&mut self, origins: Vec<(Pos, Arc<str>)>) {
        self.origins = origins;
    }

    /// The trip of a scene [`with_trip`](Self::with_trip).
    pub fn trip(&self) -> Option<&Trip> {
        self.found.trip.as_ref()
    }

    /// The rooms of each healing loop, with its first again at the end, and its laps.
    pub(crate) fn loops(&self) -> Vec<(Vec<Pos>, u64)> {
        let (mut pos, mut loops) = (self.level.start(), Vec::new());
        for (steps, laps) in self.route().into_iter().flat_map(Route::steps) {
            let mut rooms = vec![pos];
            for step in steps {
                pos = self.level.destination(pos, step).unwrap_or(pos);
                if laps > 1 {
                    rooms.push(pos);
                }
            }
            if laps > 1 {
                loops.push((rooms, laps));
            }
        }
        loops
    }

    fn of(title: &str, found: Findings, level: Level, color_by: Option<ColorBy>) -> Self {
        let color_by = match color_by {
            _ if found.table.is_none() => ColorBy::Value,
            Some(wanted) => wanted,
            None if found.survivable.is_some() && level.terrain().is_none() => ColorBy::Value,
            None => ColorBy::Need,
        };
        let arrangement = Arrangement::of(&level);
        Self { title: plain_text(title), level, arrangement, found, color_by, origins: Vec::new() }
    }

    /// Whether the player can get stuck, for a scene [`with_trap`](Self::with_trap).
    pub fn stuck(&self) -> Option<&Stuck> {
        self.found.stuck.as_ref()
    }

    /// Whether what it draws is proven: its trip, and its range if it has one, or else its answer.
    pub fn is_exact(&self) -> bool {
        let is_proven = match self.found.range {
            Some(_) => !self.found.may_reach_further,
            None => self.found.answer.is_exact(),
        };
        is_proven && self.trip().is_none_or(Trip::is_exact)
    }

    /// The level's answer, with its route.
    pub fn answer(&self) -> &Answer {
        &self.found.answer
    }

    /// What the colours stand for.
    pub fn color_by(&self) -> ColorBy {
        self.color_by
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = Pos> + use<> {
        self.level.grid().rooms()
    }

    /// The need or the value that gives a room its colour.
    #[inline]
    pub(crate) fn colored_amount(&self, pos: Pos) -> Option<i64> {
        match (self.color_by, &self.found.survivable) {
            (ColorBy::Need, _) => self.need(pos),
            (_, Some(survivable)) if !survivable.contains(pos) => None,
            _ if self.found.reached.as_ref().is_some_and(|it| !it.0.may_enter(pos)) => None,
            _ => self.value(pos),
        }
    }

    pub(crate) fn need(&self, pos: Pos) -> Option<i64> {
        self.found.table.as_ref()?.get(pos)
    }

    /// What a room does on first entry; `None` for a wall.
    #[inline]
    pub(crate) fn value(&self, pos: Pos) -> Option<i64> {
        match self.found.has_items {
            false => self.level.grid().get(pos).map(i64::from),
            true => self.value_among_items(pos),
        }
    }

    /// A room that the starting gear cannot enter has no value, unless a walk may get there.
    fn value_among_items(&self, pos: Pos) -> Option<i64> {
        let (room, found) = (self.level.room(pos)?, &self.found);
        let is_entered = match (&found.survivable, &found.table) {
            (Some(rooms), _) if found.trap().is_none() => rooms.contains(pos),
            (_, Some(range)) => range.get(pos).is_some(),
            _ => found.walk.is_none(),
        };
        let damage = found.first_fights.get(&pos).copied().or(room.starting_damage);
        Some(i64::from(room.value) + room.once - damage.or(is_entered.then_some(0))?)
    }

    /// The walk that is shown.
    pub(crate) fn route(&self) -> Option<&Route> {
        match (self.trip(), self.found.trap()) {
            (Some(trip), _) => trip.route(),
            _ if self.found.range.is_some() => None,
            (_, Some(trap)) => Some(&trap.route),
            _ => self.found.answer.route(),
        }
    }

    /// Each room of that walk with the step that leaves it. A loop counts once.
    pub(crate) fn steps(&self) -> impl Iterator<Item = (Pos, Option<Step>)> {
        self.route().into_iter().flat_map(|route| self.steps_of(route))
    }

    /// The same for any route from the start.
    pub(crate) fn steps_of(&self, route: &Route) -> impl Iterator<Item = (Pos, Option<Step>)> {
        let steps = route.steps().flat_map(|(steps, _)| steps).map(Some);
        steps.chain([None]).scan(self.level.start(), |pos, step| {
            let next = step.and_then(|step| self.level.destination(*pos, step)).unwrap_or(*pos);
            Some((std::mem::replace(pos, next), step))
        })
    }

    /// Where the route takes damage that depends on gear.
    pub(crate) fn fights(&self) -> &[Fight] {
        self.found.walk.as_ref().map_or(&[], |walk| walk.fights())
    }

    /// Where the route takes keys and opens doors.
    pub(crate) fn keys(&self) -> &[KeyEvent] {
        self.found.walk.as_ref().map_or(&[], |walk| walk.keys())
    }
}

/// A user's text without what a terminal or an XML parser would act on.
pub(crate) fn plain_text(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(is_unsafe, "\u{fffd}")
}
