//! Makes the level of a canvas.

use std::collections::{BTreeSet, HashMap, HashSet};

use minhp::{Layout, Level, Notation, Pos, Resolution, Rules};

use crate::build::case::{Built, MapNotes};
use crate::build::explainer::Form;
use crate::build::landmarks::Landmark;
use crate::build::stairs::Stairs;
use crate::build::{gear, objects, portals};
use crate::error::{Fault, fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::remedy::{advice, option};
use crate::rules::effect::Effect;
use crate::rules::entry::Role;
use crate::rules::legend::Legend;
use crate::rules::resolve::{Located, rooms_of};
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;

/// A canvas on its way to be a level.
pub(crate) struct Builder {
    canvas: Canvas,
    layout: Layout,
    notation: Notation,
    /// What holds unless marks or settings say otherwise.
    pub(crate) defaults: Rules,
    pub(crate) located: Located,
    pub(crate) stairs: Option<Stairs>,
    /// The name and the file of each map, for the portals that name one.
    pub(crate) maps: Vec<(String, String)>,
}

impl Builder {
    pub(crate) fn new(canvas: Canvas, layout: Layout, resolution: Option<Resolution>) -> Self {
        let (notation, defaults) =
            (Notation::new(layout.atlas(), resolution), layout.rules(resolution));
        Self {
            canvas,
            layout,
            notation,
            defaults,
            located: Located::new(),
            stairs: None,
            maps: Vec::new(),
        }
    }

    /// Makes the level. `scale` is for the values of the legend's `[[room]]` entries.
    pub(crate) fn build(
        mut self,
        legend: &Legend,
        settings: &Settings,
        scale: Option<Scale>,
    ) -> Result<Built, Fault> {
        for (at, effect, place) in legend.rooms(scale) {
            self.add_room(at, effect?).map_err(|fault| fault.within(place))?;
        }
        let stairs = self.add_stairs(settings)?;
        let tiling = settings.hex.map_or(self.canvas.tiling, minhp::Tiling::Hexagons);
        objects::reshape(&mut self.canvas, &self.layout, tiling)?;
        let (keys, units) =
            (self.key_names(legend, settings), (scale, self.notation.resolution.is_some()));
        let damages = gear::resolve(&mut self.canvas, &keys, units, |pos| {
            self.notation.place(pos).to_string()
        })?;
        let grid = self.canvas.take_grid(&self.notation.atlas)?;
        let mut rules = self.rules(settings)?;
        rules.goals.retain(|goal| !stairs.contains(goal));
        if rules.goals.is_empty() {
            rules.goals.clone_from(&self.canvas.goals);
        }
        let mut no_start = None;
        if rules.start.is_none() && !self.canvas.starts.is_empty() {
            match Form::of(&self.layout).only_start(&self.canvas.starts, &self.notation) {
                Ok(start) => rules.start = Some(start),
                // A corner must not stand in for marks that disagree.
                Err(fault) if self.canvas.is_number_grid => return Err(fault),
                Err(fault) => no_start = Some(fault),
            }
        }
        let mut level = Level::on(self.layout.clone(), grid, rules, self.notation.resolution)?;
        self.add_things(&mut level)?;
        gear::add(&mut level, &damages)?;
        let dead_ends = portals::add(&mut level, &self.canvas, &self.maps)?;
        let doubts = [dead_ends.warnings, self.buried_things(), self.missing_keys(&level, legend)];
        let map = MapNotes {
            landmarks: Landmark::on(&self.canvas),
            dead_links: dead_ends.rooms,
            origins: self.canvas.origins.unwrap_or_default(),
        };
        Ok(Built {
            warnings: settings.idle_on(&level),
            level,
            doubts: doubts.concat(),
            no_start,
            map,
        })
    }

    /// Returns the goals of the settings that became stairs.
    fn add_stairs(&mut self, settings: &Settings) -> Result<Vec<Pos>, Fault> {
        let Some(stairs) = self.stairs.take() else { return Ok(Vec::new()) };
        let named = settings.resolve(self.defaults.clone(), &self.notation, &self.located)?.goals;
        stairs.add(&mut self.canvas, &self.notation, &named)
    }

    fn key_names(&self, legend: &Legend, settings: &Settings) -> HashSet<String> {
        let given = legend.key_names().chain(settings.keys.keys().map(|name| &**name));
        self.canvas.in_role(Role::Key).map(|key| key.1).chain(given).map(str::to_owned).collect()
    }

    fn rules(&self, settings: &Settings) -> Result<Rules, Fault> {
        let (canvas, mut marked) = (&self.canvas, self.defaults.clone());
        let refills = canvas.things().filter(|thing| thing.1.refill).flat_map(|thing| thing.0);
        marked.refills = refills.copied().filter(|&pos| canvas.is_open(pos)).collect();
        marked.goals.clone_from(&canvas.goals);
        marked.tiling = canvas.tiling;
        let rules = settings.resolve(marked, &self.notation, &self.located)?;
        if rules.tiling != canvas.tiling && !canvas.fences.is_empty() {
            let help = advice!["leave ", option("hex"), " out"];
            return Err(fault("its fences lie between rooms of another shape", help));
        }
        Ok(rules)
    }

    /// Adds what the rules file puts in rooms by their place.
    fn add_room(&mut self, at: &[String], effect: Effect) -> Result<(), Fault> {
        let mut rooms = BTreeSet::new();
        for text in at {
            let misfit =
                |it: Fault| Fault { cause: format!("{} {}", quoted(text), it.cause), ..it };
            for pos in rooms_of(text, &self.notation.atlas, &self.located).map_err(misfit)? {
                if pos.row >= self.canvas.rows() || pos.col >= self.canvas.cols {
                    return Err(misfit(fault("is off the grid", "")));
                }
                rooms.insert(pos);
            }
        }
        self.canvas.paint(&Vec::from_iter(rooms), &effect.into())
    }

    /// How many keys of each name lie in the level, or are held at its start.
    fn key_counts(&self, level: &Level) -> HashMap<String, u32> {
        let mut counts = HashMap::from_iter(level.rules().keys.clone());
        for (_, name, effect) in self.canvas.in_role(Role::Key) {
            let count = counts.entry(name.to_owned()).or_insert(0);
            *count = count.saturating_add(effect.key_count.unwrap_or(1));
        }
        counts
    }

    fn add_things(&self, level: &mut Level) -> Result<(), minhp::Error> {
        let key_counts = self.key_counts(level);
        for (rooms, effect) in self.canvas.things() {
            level.add_pickup(rooms, if effect.once { effect.value } else { 0 })?;
            for name in effect.names(Role::Key) {
                level.add_keys_over(rooms, name, effect.key_count.unwrap_or(1))?;
            }
            for name in effect.names(Role::Door) {
                let mut lock = effect.lock;
                if effect.takes_all {
                    lock.count = key_counts.get(name).copied().unwrap_or(0);
                }
                if lock.count > 0 {
                    level.add_door_over(rooms, name, lock)?;
                }
            }
            for &pos in rooms {
                if let Some(moves) = &effect.exits {
                    level.limit_exits(pos, moves)?;
                }
                for &step in &effect.fences {
                    level.add_fence(pos, step)?;
                }
                if effect.forced && effect.is_a_portal() {
                    level.force(pos)?;
                }
            }
        }
        self.canvas.fences.iter().try_for_each(|&(pos, step)| level.add_fence(pos, step))
    }

    /// A warning for each map that has any.
    fn buried_things(&self) -> Vec<Fault> {
        let mut buried = Vec::new();
        for (rooms, effect) in self.canvas.things() {
            let role =
                effect.roles.iter().find(|role| role.0 != Role::Door).map(|role| role.0.word());
            let others = [
                (!effect.to.is_empty(), "portal"),
                (effect.once && effect.value > 0, "potion"),
                (effect.refill, "refill"),
            ];
            let kind = role.or(others.into_iter().find(|other| other.0).map(|other| other.1));
            if !rooms.iter().any(|&pos| self.canvas.is_open(pos)) {
                buried.extend(kind.map(|kind| (rooms[0], kind)));
            }
        }
        let map_of = |pos| self.notation.atlas.map_of(pos);
        buried.sort_by_key(|thing| map_of(thing.0));
        let warning = |of_one_map: &[(Pos, &str)]| {
            let ((pos, kind), more) = (of_one_map[0], of_one_map.len() - 1);
            let more = if more == 0 { String::new() } else { format!(", like {more} more") };
            let place = self.notation.place(pos);
            fault(format!("the {kind} at {place} lies in a wall and does nothing{more}"), "")
                .at(pos)
        };
        buried.chunk_by(|one, other| map_of(one.0) == map_of(other.0)).map(warning).collect()
    }

    /// A door that takes all of a key which other levels have is meant to stand open in this one.
    fn missing_keys(&self, level: &Level, legend: &Legend) -> Vec<Fault> {
        let (mut known, mut warnings) = (self.key_counts(level), Vec::new());
        for (rooms, name, effect) in self.canvas.in_role(Role::Door) {
            let is_meant = effect.takes_all && legend.key_names().any(|key| key == name);
            if !is_meant && known.insert(name.to_owned(), 0).is_none() {
                let (place, name) = (self.notation.place(rooms[0]), quoted(name));
                let open = if effect.takes_all { ", so it stands open" } else { "" };
                let cause = format!(
                    "the door at {place} needs the key {name}, which is nowhere in the level{open}"
                );
                warnings.push(fault(cause, "").at(rooms[0]));
            }
        }
        warnings
    }
}
