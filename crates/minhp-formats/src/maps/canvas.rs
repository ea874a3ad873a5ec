//! Adds up what lies in each room of a map, and makes the level.

use std::collections::{BTreeMap, BTreeSet};

use minhp::{Grid, Level, Moves, Pos, Rules};

use super::legend::Effect;
use crate::error::{Fault, fault, quoted};
use crate::job::{Job, Reading};
use crate::remedy::{advice, option};
use crate::settings::Settings;
use crate::source::{reserve, resize};

/// The most links that portals may make.
const MAX_LINKS: usize = 100_000_000;

pub(crate) struct Canvas<'a> {
    cols: usize,
    values: Vec<i32>,
    walls: Vec<bool>,
    starts: BTreeSet<Pos>,
    goals: Vec<Pos>,
    /// The things that do more than that, each with its part of `rooms`.
    things: Vec<(std::ops::Range<usize>, Effect<'a>)>,
    rooms: Vec<Pos>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(reading: &Reading, rows: usize, cols: usize) -> Result<Self, Fault> {
        let count = reading.check_size(rows, cols)?;
        if count == 0 {
            return Err(fault("the map is empty", "draw at least one room"));
        }
        let (mut values, mut walls, starts, goals, things, rooms) = Default::default();
        resize(&mut values, count)?;
        resize(&mut walls, count)?;
        Ok(Self { cols, values, walls, starts, goals, things, rooms })
    }

    pub(super) fn has_walls(&self) -> bool {
        self.walls.contains(&true)
    }

    /// Lays one thing over some rooms.
    #[inline]
    pub(super) fn paint(&mut self, rooms: &[Pos], effect: &Effect<'a>) -> Result<(), Fault> {
        let is_named = effect.key.is_some()
            || effect.door.is_some()
            || effect.landing.is_some()
            || effect.portal.is_some();
        if (is_named || effect.once || effect.refill || effect.exits.is_some()) && !rooms.is_empty()
        {
            reserve(&mut self.things, 1)?;
            reserve(&mut self.rooms, rooms.len())?;
            self.things.push((self.rooms.len()..self.rooms.len() + rooms.len(), *effect));
            self.rooms.extend(rooms);
        }
        for &pos in rooms {
            let room = pos.row * self.cols + pos.col;
            let sum = self.values[room].checked_add(if effect.once { 0 } else { effect.value });
            let too_much = || {
                fault(
                    format!("the values at {pos} add up to more than a room can hold"),
                    "keep the sum within ±2147483647",
                )
            };
            self.values[room] = sum.ok_or_else(too_much)?;
            self.walls[room] |= effect.wall;
            if effect.start {
                self.starts.insert(pos);
            }
            self.goals.extend(effect.goal.then_some(pos));
        }
        Ok(())
    }

    fn things(&self) -> impl Iterator<Item = (&[Pos], &Effect<'a>)> {
        self.things.iter().map(|(rooms, effect)| (&self.rooms[rooms.clone()], effect))
    }

    fn is_open(&self, pos: Pos) -> bool {
        !self.walls[pos.row * self.cols + pos.col]
    }

    fn start(&self) -> Result<Pos, Fault> {
        let places: Vec<String> = self.starts.iter().take(6).map(Pos::to_string).collect();
        let give = option("start").set("ROW,COL");
        match (self.starts.first(), self.starts.len()) {
            (Some(&start), 1) => Ok(start),
            (None, _) => Err(fault(
                "the map has no start",
                advice![
                    "mark one (S or @ in a text map, or an entry with `start = true`), or give ",
                    give
                ],
            )),
            (_, count) => Err(fault(
                format!(
                    "the map has {count} starts: {}{}",
                    places.join("; "),
                    if count > 6 { "; …" } else { "" }
                ),
                advice!["keep one, or give ", give],
            )),
        }
    }

    /// Unless it `needs_start`, a goal stands in for a start that is not clear.
    fn rules(&self, settings: &Settings, needs_start: bool) -> Result<Rules, Fault> {
        let mut marked = Rules::default();
        let refills = self.things().filter(|thing| thing.1.refill).flat_map(|thing| thing.0);
        (marked.moves, marked.goals) = (Moves::Four, self.goals.clone());
        marked.refills = refills.copied().filter(|&pos| self.is_open(pos)).collect();
        let mut rules = settings.rules_over(marked);
        let stand_in = |fault| rules.goals.first().copied().filter(|_| !needs_start).ok_or(fault);
        let start = rules.start.map_or_else(|| self.start().or_else(stand_in), Ok);
        if rules.goals.is_empty() && (start.is_ok() || !needs_start) {
            let help = advice![
                "mark one (E or > in a text map, or an entry with `goal = true`), or give ",
                option("goal").set("ROW,COL")
            ];
            return Err(fault("the map has no goal", help));
        }
        rules.start = Some(start?);
        Ok(rules)
    }

    pub(crate) fn into_level(
        mut self,
        job: &mut Job<'_>,
        settings: &Settings,
        needs_start: bool,
    ) -> Result<Level, Fault> {
        let rules = self.rules(settings, needs_start)?;
        let mut grid = Grid::new(std::mem::take(&mut self.values), self.cols)?;
        for room in (0..self.walls.len()).filter(|&room| self.walls[room]) {
            grid.set(Pos::new(room / self.cols, room % self.cols), None);
        }
        let mut level = Level::new(grid, rules)?;
        for (rooms, effect) in self.things() {
            level.add_pickup(rooms, if effect.once { effect.value } else { 0 })?;
            effect.key.map_or(Ok(()), |name| level.add_key_over(rooms, name))?;
            effect.door.map_or(Ok(()), |(name, lock)| level.add_door_over(rooms, name, lock))?;
            for &pos in rooms {
                effect.exits.map_or(Ok(()), |moves| level.limit_exits(pos, moves))?;
                if effect.forced {
                    level.force(pos)?;
                }
            }
        }
        self.add_links(&mut level, job)?;
        self.warn_of_things_in_walls(job);
        self.warn_of_missing_keys(&level, job);
        Ok(level)
    }

    fn add_links(&self, level: &mut Level, job: &mut Job<'_>) -> Result<(), Fault> {
        let mut landings: BTreeMap<&str, BTreeSet<Pos>> = BTreeMap::new();
        for (rooms, name) in
            self.things().filter_map(|(rooms, effect)| Some((rooms, effect.landing?)))
        {
            landings
                .entry(name)
                .or_default()
                .extend(rooms.iter().filter(|&&pos| self.is_open(pos)));
        }
        let portals = || self.things().filter_map(|(rooms, effect)| Some((rooms, effect.portal?)));
        let ends = |name: &str| landings.get(name).map_or(0, BTreeSet::len);
        let count = portals().fold(0_usize, |count, (rooms, (name, _))| {
            count.saturating_add(rooms.len() * ends(name))
        });
        if count > MAX_LINKS {
            let cause = format!("the portals make {count} links, and the limit is {MAX_LINKS}");
            return Err(fault(cause, "each leads to every landing of its name, so use more names"));
        }
        let mut dead = BTreeSet::new();
        for (rooms, (name, cost)) in portals() {
            let others =
                |from| landings.get(name).into_iter().flatten().filter(move |&&to| to != from);
            for &from in rooms {
                others(from).try_for_each(|&to| level.add_link(from, to, cost))?;
                if others(from).next().is_none() && dead.insert(name) {
                    job.warn(format!("the portal at {from} leads nowhere, since no other room has the landing {}", quoted(name)));
                }
            }
        }
        Ok(())
    }

    fn warn_of_things_in_walls(&self, job: &mut Job<'_>) {
        let mut buried = self
            .things()
            .filter(|(rooms, _)| !rooms.iter().any(|&pos| self.is_open(pos)))
            .filter_map(|(rooms, effect)| {
                let kinds = [
                    (effect.key.is_some(), "key"),
                    (effect.once && effect.value > 0, "potion"),
                    (effect.portal.is_some(), "portal"),
                    (effect.landing.is_some(), "landing"),
                    (effect.refill, "refill"),
                ];
                Some((kinds.into_iter().find(|kind| kind.0)?.1, rooms[0]))
            });
        if let Some((kind, pos)) = buried.next() {
            let more = Some(buried.count())
                .filter(|&more| more > 0)
                .map_or(String::new(), |more| format!(", like {more} more"));
            job.warn(format!("the {kind} at {pos} lies in a wall and does nothing{more}"));
        }
    }

    fn warn_of_missing_keys(&self, level: &Level, job: &mut Job<'_>) {
        let (held, doors) = (&level.rules().keys, || {
            self.things().filter_map(|(rooms, effect)| Some((rooms[0], effect.door?.0)))
        });
        let mut known: BTreeSet<&str> = self
            .things()
            .filter_map(|thing| thing.1.key)
            .chain(held.keys().map(|name| &**name))
            .collect();
        for (pos, name) in doors().filter(|door| known.insert(door.1)) {
            job.warn(format!(
                "the door at {pos} needs the key {}, which is nowhere in the level",
                quoted(name)
            ));
        }
    }
}
