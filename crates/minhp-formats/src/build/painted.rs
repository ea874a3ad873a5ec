//! Makes the level of a canvas.

use std::collections::{BTreeMap, BTreeSet};

use minhp::{Grid, Level, Notation, Pos, Rules};

use crate::error::{Fault, fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::remedy::{advice, option};
use crate::rules::effect::{Effect, Thing};
use crate::rules::entry::Role;
use crate::rules::legend::Legend;
use crate::rules::scale::Scale;
use crate::rules::settings::{Needs, Settings};

/// The most links that portals may make.
const MAX_LINKS: usize = 100_000_000;

/// A canvas on its way to be a level.
pub(crate) struct Builder<'a> {
    pub(crate) canvas: Canvas,
    pub(crate) notation: Notation,
    pub(crate) warnings: &'a mut Vec<String>,
}

/// The one start among some marks.
pub(super) fn only_start(starts: &BTreeSet<Pos>, notation: &Notation) -> Result<Pos, Fault> {
    match (starts.first(), starts.len()) {
        (Some(&start), 1) => Ok(start),
        (None, _) => Err(missing("start", "S or @", notation)),
        (_, count) => {
            let places = starts.iter().take(6).map(|&pos| notation.place(pos).to_string());
            let places = Vec::from_iter(places.chain((count > 6).then(|| "…".to_owned())));
            Err(fault(
                format!("the map has {count} starts: {}", places.join("; ")),
                advice!["keep one, or give ", option("start").set(form(notation))],
            ))
        }
    }
}

fn form(notation: &Notation) -> &'static str {
    match (notation.atlas.is_graph(), notation.atlas.maps()) {
        (true, _) => "NODE",
        (_, []) => "ROW,COL",
        _ => "MAP:ROW,COL",
    }
}

pub(crate) fn missing(end: &'static str, marks: &str, notation: &Notation) -> Fault {
    let give = option(end).set(form(notation));
    if notation.atlas.is_graph() {
        let help = advice!["give ", give, format!(", or an entry with `{end} = true`")];
        return fault(format!("the graph has no {end}"), help);
    }
    let mark =
        format!("mark one ({marks} in a text map, or an entry with `{end} = true`), or give ");
    fault(format!("the map has no {end}"), advice![mark, give])
}

impl Builder<'_> {
    fn rules(&self, settings: &Settings, needs: Needs, grid: &Grid) -> Result<Rules, Fault> {
        let (canvas, mut marked) = (&self.canvas, Settings::classic(&self.notation)?);
        let refills = canvas.things().filter(|thing| thing.1.refill).flat_map(|thing| thing.0);
        (marked.moves, marked.tiling, marked.goals) =
            (canvas.moves, canvas.tiling, canvas.goals.clone());
        marked.refills = refills.copied().filter(|&pos| canvas.is_open(pos)).collect();
        marked.floor = canvas.floor.unwrap_or(marked.floor);
        let mut rules = settings.rules_in(marked, &self.notation, needs)?;
        if rules.tiling != canvas.tiling && !canvas.fences.is_empty() {
            let help = advice!["leave ", option("hex"), " out"];
            return Err(fault("its fences lie between rooms of another shape", help));
        } else if needs.is_draft && canvas.floor.is_some() {
            rules.start = rules.start.or(only_start(&canvas.starts, &self.notation).ok());
            return Ok(rules);
        } else if canvas.starts.is_empty() && (canvas.is_number_grid || !needs.start && !needs.goal)
        {
            return Ok(needs.stand_in(rules, grid));
        }
        let stand_in = |fault| rules.goals.first().copied().filter(|_| !needs.start).ok_or(fault);
        let marked_start = || only_start(&canvas.starts, &self.notation).or_else(stand_in);
        let start = rules.start.map_or_else(marked_start, Ok);
        if rules.goals.is_empty()
            && needs.goal
            && !canvas.is_number_grid
            && (start.is_ok() || !needs.start)
        {
            return Err(missing("goal", "E or >", &self.notation));
        }
        rules.start = Some(start?);
        Ok(needs.stand_in(rules, grid))
    }

    /// Adds what the rules file puts in rooms by their place.
    pub(crate) fn add_rooms(&mut self, legend: &Legend, scale: Option<Scale>) -> Result<(), Fault> {
        for (at, entry, place) in legend.rooms() {
            let find = |text: &String| {
                let on_the_map = |pos: Pos| {
                    (pos.row < self.canvas.rows() && pos.col < self.canvas.cols).then_some(pos)
                };
                let found = self
                    .notation
                    .atlas
                    .find(text)
                    .and_then(|pos| on_the_map(pos).ok_or("is off the grid".into()));
                found.map_err(|why| fault(format!("{} {why}", quoted(text)), ""))
            };
            let rooms = at.iter().map(find).collect::<Result<BTreeSet<_>, _>>();
            let painted = rooms.and_then(|rooms| {
                self.canvas.paint(
                    &Vec::from_iter(rooms),
                    &Effect::of(entry, &Thing::default(), scale)?.into(),
                )
            });
            painted.map_err(|fault| fault.within(format!("for the room at {place}")))?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self, settings: &Settings, needs: Needs) -> Result<Level, Fault> {
        let canvas = &mut self.canvas;
        canvas.bridges.iter().for_each(|pos| canvas.walls[pos.row * canvas.cols + pos.col] = false);
        let mut grid = Grid::new(std::mem::take(&mut canvas.values), canvas.cols)?;
        for room in (0..canvas.walls.len()).filter(|&room| canvas.walls[room]) {
            grid.set(canvas.pos(room), None);
        }
        let rules = self.rules(settings, needs, &grid)?;
        let make =
            if needs.is_draft && self.canvas.floor.is_some() { Level::draft } else { Level::named };
        let mut level = make(grid, rules, self.notation.clone())?;
        for (rooms, effect) in self.canvas.things() {
            level.add_pickup(rooms, if effect.once { effect.value } else { 0 })?;
            effect.names(Role::Key).try_for_each(|name| level.add_key_over(rooms, name))?;
            effect
                .names(Role::Door)
                .try_for_each(|name| level.add_door_over(rooms, name, effect.lock))?;
            for &pos in rooms {
                effect.exits.iter().try_for_each(|moves| level.limit_exits(pos, moves))?;
                effect.fences.iter().try_for_each(|&step| level.add_fence(pos, step))?;
                if effect.forced && effect.names(Role::Portal).next().is_some() {
                    level.force(pos)?;
                }
            }
        }
        self.canvas.fences.iter().try_for_each(|&(pos, step)| level.add_fence(pos, step))?;
        let warnings =
            [self.add_links(&mut level)?, self.buried_things(), self.missing_keys(&level)];
        self.warnings.extend(warnings.concat());
        Ok(level)
    }

    /// Each thing in a role with its rooms, its name and its link cost.
    fn in_role(&self, role: Role) -> impl Iterator<Item = (&[Pos], &str, i32)> {
        self.canvas.things().flat_map(move |(rooms, effect)| {
            effect.names(role).map(move |name| (rooms, name, effect.link_cost))
        })
    }

    /// Returns warnings, as the next two do.
    fn add_links(&self, level: &mut Level) -> Result<Vec<String>, Fault> {
        let mut landings: BTreeMap<&str, BTreeSet<Pos>> = BTreeMap::new();
        for (rooms, name, _) in self.in_role(Role::Landing) {
            landings
                .entry(name)
                .or_default()
                .extend(rooms.iter().filter(|&&pos| self.canvas.is_open(pos)));
        }
        let ends = |name: &str| landings.get(name).map_or(0, BTreeSet::len);
        let count = self.in_role(Role::Portal).fold(0_usize, |count, (rooms, name, _)| {
            count.saturating_add(rooms.len() * ends(name))
        });
        if count > MAX_LINKS {
            let cause = format!("the portals make {count} links, and the limit is {MAX_LINKS}");
            return Err(fault(cause, "each leads to every landing of its name, so use more names"));
        }
        let (mut dead, mut warnings) = (BTreeSet::new(), Vec::new());
        for (rooms, name, cost) in self.in_role(Role::Portal) {
            let others =
                |from| landings.get(name).into_iter().flatten().filter(move |&&to| to != from);
            for &from in rooms {
                others(from).try_for_each(|&to| level.add_link(from, to, cost))?;
                if others(from).next().is_none() && dead.insert(name) {
                    let (from, name) = (self.notation.place(from), quoted(name));
                    warnings.push(format!(
                        "the portal at {from} leads nowhere, since no other room has the landing {name}"
                    ));
                }
            }
        }
        Ok(warnings)
    }

    fn buried_things(&self) -> Vec<String> {
        let canvas = &self.canvas;
        let buried =
            canvas.things().filter(|(rooms, _)| !rooms.iter().any(|&pos| canvas.is_open(pos)));
        let mut buried = buried.filter_map(|(rooms, effect)| {
            let role =
                effect.roles.iter().find(|role| role.0 != Role::Door).map(|role| role.0.word());
            let potion = (effect.once && effect.value > 0).then_some("potion");
            Some((role.or(potion).or(effect.refill.then_some("refill"))?, rooms[0]))
        });
        let Some((kind, pos)) = buried.next() else { return Vec::new() };
        let more = Some(buried.count()).filter(|&more| more > 0);
        let more = more.map_or(String::new(), |more| format!(", like {more} more"));
        vec![format!(
            "the {kind} at {} lies in a wall and does nothing{more}",
            self.notation.place(pos)
        )]
    }

    fn missing_keys(&self, level: &Level) -> Vec<String> {
        let held = level.rules().keys.keys().map(|name| &**name);
        let mut known: BTreeSet<&str> =
            self.in_role(Role::Key).map(|key| key.1).chain(held).collect();
        let warning = |(rooms, name, _): (&[Pos], &str, _)| {
            let (place, name) = (self.notation.place(rooms[0]), quoted(name));
            format!("the door at {place} needs the key {name}, which is nowhere in the level")
        };
        self.in_role(Role::Door).filter(|door| known.insert(door.1)).map(warning).collect()
    }
}
