//! The first place to look at in a level that fails.

use std::fmt;

use super::least_cap::{LeastCap, least_cap};
use super::need::route;
use super::reachable::{self, Reachable};
use crate::solve::breach::{self, Barrier};
use crate::solve::clock::Deadline;
use crate::{Answer, Error, Level, Notation, Options, Pos, Reason, Route, Step, Trap, TrapCause};

/// The first place to look at in a level that fails. It displays as what is wrong there.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blocker {
    /// What is in the way.
    pub what: Barrier,
    /// Its room.
    pub pos: Pos,
    /// If the cap is too low, the least that would do.
    pub least_cap: Option<LeastCap>,
    words: String,
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)
    }
}

impl Blocker {
    fn new(what: Barrier, pos: Pos, words: String) -> Self {
        Self { what, pos, least_cap: None, words }
    }

    /// The door or the one-way room at which a walk gets stuck; `None` if it is stuck from the start.
    pub fn of_trap(trap: &Trap) -> Option<Self> {
        match trap.cause {
            TrapCause::Start => None,
            TrapCause::OneWay { from, step, .. } => {
                // A move cannot be taken back because of the room that it enters.
                let pos = if let Step::Link(_) = step { from } else { trap.pos };
                Some(Self::new(Barrier::OneWay, pos, "there is no way back from here".into()))
            }
            TrapCause::Spent { .. } => Some(Self::new(
                Barrier::Door,
                trap.pos,
                "this door takes keys that are needed elsewhere".into(),
            )),
        }
    }

    /// Of an entry that takes so much. This is for levels that are streamed, and may change.
    #[doc(hidden)]
    pub fn of_entry(pos: Pos, damage: i64, notation: &Notation) -> Self {
        let words = format!("this entry takes {}", notation.quantity(damage.max(0)));
        Self::new(Barrier::Damage, pos, words)
    }

    fn on_route(level: &Level, health: i64, route: &Route) -> Result<Self, Error> {
        let (visit, damage) = level.walk_route(health, route)?.hardest_entry();
        Ok(Self::of_entry(visit.pos, damage, &level.notation))
    }
}

/// Where a level with this `answer` is hardest, or why it is impossible.
///
/// If it can be won, or its cap is too low, that is the entry which hurts most up to the best
/// route's tightest room. Otherwise it is the first wall, door or one-way room on a way to a goal that
/// has the fewest of them. A door that some walk opens does not count. It is `None` if not even such
/// a way leads to a goal, or if no route was found within [`Options::time_limit`].
///
/// ```
/// use minhp::{Barrier, Grid, Level, Options, Pos, Rules};
///
/// let mut level = Level::new(Grid::new(vec![0; 4], 4)?, Rules::default())?;
/// level.add_door(Pos::new(0, 2), "red")?;
///
/// let options = Options::default();
/// let blocker = minhp::blocker(&level, &minhp::solve(&level, &options)?, &options)?.unwrap();
/// assert_eq!((blocker.what, blocker.pos), (Barrier::Door, Pos::new(0, 2)));
/// # Ok::<(), minhp::Error>(())
/// ```
///
/// # Errors
/// As for [`solve`](crate::solve).
pub fn blocker(
    level: &Level,
    answer: &Answer,
    options: &Options,
) -> Result<Option<Blocker>, Error> {
    level.check_complete()?;
    let (deadline, mut options) = (Deadline::new(options), options.clone());
    (options.settle, options.watcher) = (Vec::new(), None);
    match answer.reason() {
        Some(reason) if *reason.cause() == Reason::Cap => {
            return under_least_cap(level, &options, true);
        }
        Some(reason) => return in_the_way(level, reason, &options),
        None => {}
    }
    options.time_limit /= 2;
    let answer = if answer.route().is_some() { answer.clone() } else { route(level, &options)? };
    options.time_limit = deadline.left();
    match answer.need().zip(answer.route()) {
        Some((need, route)) => Blocker::on_route(level, need, route).map(Some),
        None => under_least_cap(level, &options, false),
    }
}

fn under_least_cap(
    level: &Level,
    options: &Options,
    is_too_low: bool,
) -> Result<Option<Blocker>, Error> {
    let least = least_cap(level, options)?;
    let Some((cap, route)) = least.cap().zip(least.route()) else {
        return least.reason().map_or(Ok(None), |reason| in_the_way(level, reason, options));
    };
    let mut roomier = level.try_clone()?;
    roomier.rules.cap = Some(cap);
    let mut blocker = Blocker::on_route(&roomier, cap, route)?;
    if is_too_low {
        let cap = level.notation.quantity(cap);
        blocker.words += &match least.is_exact() {
            true => format!("; the least cap that would do is {cap}"),
            false => format!("; a cap of {cap} would do"),
        };
        blocker.least_cap = Some(least);
    }
    Ok(Some(blocker))
}

fn in_the_way(level: &Level, reason: &Reason, options: &Options) -> Result<Option<Blocker>, Error> {
    let via = &level.rules.via;
    let Some(waypoint) = reason.waypoint() else {
        return on_leg(level, via.len(), reason, options);
    };
    // A waypoint may be visited several times, and any of the legs to it may be the one that fails.
    for (leg, &pos) in via.iter().enumerate() {
        if format!("{:#}", level.notation.place(pos)) == waypoint
            && let Some(blocker) = on_leg(level, leg, reason, options)?
        {
            return Ok(Some(blocker));
        }
    }
    Ok(None)
}

/// What is in the way to a waypoint, or after the last one, to the goals.
fn on_leg(
    level: &Level,
    leg: usize,
    reason: &Reason,
    options: &Options,
) -> Result<Option<Blocker>, Error> {
    let via = &level.rules.via;
    let ends = via.get(leg).map_or(level.goals.clone(), |&waypoint| vec![waypoint]);
    let mut uncapped = level.try_clone()?;
    uncapped.rules.cap = None;
    let things = with_doors(level, &ends);
    let mut found = reachable::of_copy(uncapped, &things, options)?;
    let is_out_of_all_reach = found.things()[0] == Some(false);
    let has_set_out = via[..leg].iter().any(|&pos| pos != level.start);
    let from = (has_set_out && !is_out_of_all_reach).then(|| via[leg - 1]);
    if let Some(blocker) = found.blocker_from(from, &ends, options)? {
        return Ok(Some(blocker));
    }
    // Some walk opens each door, and it is not known which is one too many. So all count, but for
    // those of other keys than the one that is lacking.
    for &pos in things[1..].iter().flatten() {
        let doors = level.room(pos).map_or(Vec::new(), |room| room.doors);
        if doors.is_empty() || reason.key().is_none_or(|key| doors.contains(&key)) {
            found.may_enter[level.grid.index(pos)] = false;
        }
    }
    found.blocker_from(from, &ends, options)
}

/// Some rooms as one thing, and then each room that keys or gear may keep shut.
fn with_doors(level: &Level, ends: &[Pos]) -> Vec<Vec<Pos>> {
    let damages = level.most_damages();
    let may_be_shut =
        |&&room: &&usize| level.items.is_door(room) || level.is_barred(room, &damages);
    let mut doors = Vec::from_iter(level.items.by_room.keys().filter(may_be_shut));
    doors.sort_unstable();
    let doors = doors.into_iter().map(|&room| vec![level.grid.pos(room)]);
    [ends.to_vec()].into_iter().chain(doors).collect()
}

impl Reachable {
    /// The first barrier on a way to one of some rooms that has the fewest, as [`blocker`] finds it.
    /// An entry that kills even at the cap is one too.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn blocker(&self, rooms: &[Pos], options: &Options) -> Result<Option<Blocker>, Error> {
        let things = with_doors(&self.level, rooms);
        if things.len() == 1 {
            return self.blocker_from(None, rooms, options);
        }
        // The search so far may have ended before it knew which doors stay shut.
        let mut closer = reachable::of_copy(self.level.try_clone()?, &things, options)?;
        closer.may_enter.iter_mut().zip(&self.may_enter).for_each(|(may, &known)| *may &= known);
        closer.blocker_from(None, rooms, options)
    }

    /// From a waypoint, or else from the start.
    fn blocker_from(
        &self,
        from: Option<Pos>,
        ends: &[Pos],
        options: &Options,
    ) -> Result<Option<Blocker>, Error> {
        let level = &self.level;
        let ends = (from.map(|pos| level.grid.index(pos)), &Self::numbers(level, ends)[..]);
        let Some(way) = breach::best_way(level, ends, &self.may_enter, options)? else {
            return Ok(None);
        };
        let Some((what, room)) = way.first else { return Ok(None) };
        let pos = level.grid.pos(room as usize);
        let more = match way.barriers - 1 {
            0 => "no other wall or door lies beyond it".to_owned(),
            1 => "1 more wall, door or one-way room lies beyond it".to_owned(),
            more => format!("{more} more walls, doors or one-way rooms lie beyond it"),
        };
        Ok(Some(Blocker::new(what, pos, format!("{}; {more}", words(level, what, pos)))))
    }
}

fn words(level: &Level, what: Barrier, pos: Pos) -> String {
    let Some(room) = level.room(pos) else { return "a wall".to_owned() };
    match (what, room.doors.first().zip(room.locks.first())) {
        (Barrier::Damage, _) => "this entry kills even at the cap".to_owned(),
        (Barrier::OneWay, _) if room.is_forced => "only its link leaves this room".to_owned(),
        (Barrier::OneWay, _) if room.exits.is_some() => {
            "this room lacks the exit that leads on".to_owned()
        }
        (Barrier::OneWay, _) => {
            "a link or a move leads here from further on, but none leads back".to_owned()
        }
        (Barrier::Wall, _) if level.terrain().is_some() => {
            "the slope to here is too steep".to_owned()
        }
        (Barrier::Wall, _) => "a fence shuts this room off".to_owned(),
        (Barrier::Door, None) => "this room takes more gear".to_owned(),
        (Barrier::Door, Some((key, lock))) => {
            format!("a door that takes {} of the key {key:?}", lock.count)
        }
    }
}
