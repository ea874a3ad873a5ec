//! Makes the level of a canvas.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use minhp::{Layout, Level, Notation, Pos, Resolution, Rules};

use crate::build::case::Built;
use crate::build::explainer::Form;
use crate::build::gear;
use crate::error::{Fault, fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::remedy::{advice, option};
use crate::rules::effect::{Effect, Thing};
use crate::rules::entry::Role;
use crate::rules::legend::Legend;
use crate::rules::resolve::{Located, rooms_of};
use crate::rules::scale::Scale;
use crate::rules::settings::Settings;

/// Up to so many links of one name are added one by one, which lists them in the map's order.
const FEW_LINKS: usize = 4096;

/// A canvas on its way to be a level.
pub(crate) struct Builder {
    canvas: Canvas,
    layout: Layout,
    notation: Notation,
    /// What holds unless marks or settings say otherwise.
    pub(crate) defaults: Rules,
    pub(crate) located: Located,
}

impl Builder {
    pub(crate) fn new(canvas: Canvas, layout: Layout, resolution: Option<Resolution>) -> Self {
        let (notation, defaults) =
            (Notation::new(layout.atlas(), resolution), layout.rules(resolution));
        Self { canvas, layout, notation, defaults, located: Located::new() }
    }

    /// Makes the level. `scale` is for the values of the legend's `[[room]]` entries.
    pub(crate) fn build(
        mut self,
        legend: &Legend,
        settings: &Settings,
        scale: Option<Scale>,
    ) -> Result<Built, Fault> {
        self.add_rooms(legend, scale)?;
        let (keys, units) =
            (self.key_names(legend, settings), (scale, self.notation.resolution.is_some()));
        let damages = gear::resolve(&mut self.canvas, &keys, units, |pos| {
            self.notation.place(pos).to_string()
        })?;
        let grid = self.canvas.take_grid(&self.notation.atlas)?;
        let mut rules = self.rules(settings)?;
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
        self.add_links(&mut level)?;
        let warnings = [
            settings.idle_on(&level),
            self.dead_portals(),
            self.buried_things(),
            self.missing_keys(&level),
        ];
        Ok(Built { level, warnings: warnings.concat(), no_start })
    }

    fn key_names(&self, legend: &Legend, settings: &Settings) -> HashSet<String> {
        let given = legend.key_names().chain(settings.keys.keys().map(|name| &**name));
        self.in_role(Role::Key).map(|key| key.1).chain(given).map(str::to_owned).collect()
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
    fn add_rooms(&mut self, legend: &Legend, scale: Option<Scale>) -> Result<(), Fault> {
        for (at, entry, place) in legend.rooms() {
            let place = || format!("for the room at {place}");
            let effect = Effect::of(entry, &Thing::default(), scale, place)?;
            self.add_room(at, effect).map_err(|fault| fault.within(place()))?;
        }
        Ok(())
    }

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

    fn add_things(&self, level: &mut Level) -> Result<(), minhp::Error> {
        for (rooms, effect) in self.canvas.things() {
            level.add_pickup(rooms, if effect.once { effect.value } else { 0 })?;
            for name in effect.names(Role::Key) {
                level.add_keys_over(rooms, name, effect.key_count.unwrap_or(1))?;
            }
            for name in effect.names(Role::Door) {
                level.add_door_over(rooms, name, effect.lock)?;
            }
            for &pos in rooms {
                if let Some(moves) = &effect.exits {
                    level.limit_exits(pos, moves)?;
                }
                for &step in &effect.fences {
                    level.add_fence(pos, step)?;
                }
                if effect.forced && effect.names(Role::Portal).next().is_some() {
                    level.force(pos)?;
                }
            }
        }
        self.canvas.fences.iter().try_for_each(|&(pos, step)| level.add_fence(pos, step))
    }

    /// Each thing in a role with its rooms, its name and its link cost.
    fn in_role(&self, role: Role) -> impl Iterator<Item = (&[Pos], &str, i32)> {
        self.canvas.things().flat_map(move |(rooms, effect)| {
            effect.names(role).map(move |name| (rooms, name, effect.link_cost))
        })
    }

    /// The open rooms of each landing's name.
    fn landings(&self) -> HashMap<&str, BTreeSet<Pos>> {
        let mut landings: HashMap<&str, BTreeSet<Pos>> = HashMap::new();
        for (rooms, name, _) in self.in_role(Role::Landing) {
            let open = rooms.iter().filter(|&&pos| self.canvas.is_open(pos));
            landings.entry(name).or_default().extend(open);
        }
        landings
    }

    fn add_links(&self, level: &mut Level) -> Result<(), minhp::Error> {
        let landings = self.landings();
        let mut groups: BTreeMap<&str, Vec<(Pos, i32)>> = BTreeMap::new();
        for (rooms, name, cost) in self.in_role(Role::Portal) {
            groups.entry(name).or_default().extend(rooms.iter().map(|&pos| (pos, cost)));
        }
        let ends = |name: &str| landings.get(name).map_or(0, BTreeSet::len);
        groups.retain(|name, portals| portals.len().saturating_mul(ends(name)) > FEW_LINKS);
        for (name, portals) in &groups {
            level.add_portals(portals, &Vec::from_iter(landings[name].iter().copied()))?;
        }
        for (rooms, name, cost) in self.in_role(Role::Portal) {
            if !groups.contains_key(name)
                && let Some(landings) = landings.get(name)
            {
                for &from in rooms {
                    for &to in landings.iter().filter(|&&to| to != from) {
                        level.add_link(from, to, cost)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns warnings, as the next two do.
    fn dead_portals(&self) -> Vec<String> {
        let (landings, mut dead, mut warnings) = (self.landings(), HashSet::new(), Vec::new());
        for (rooms, name, _) in self.in_role(Role::Portal) {
            for &from in rooms {
                let leads_on =
                    landings.get(name).is_some_and(|all| all.iter().any(|&to| to != from));
                if !leads_on && dead.insert(name) {
                    let (from, name) = (self.notation.place(from), quoted(name));
                    warnings.push(format!(
                        "the portal at {from} leads nowhere, since no other room has the landing {name}"
                    ));
                }
            }
        }
        warnings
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
        let more = match buried.count() {
            0 => String::new(),
            more => format!(", like {more} more"),
        };
        vec![format!(
            "the {kind} at {} lies in a wall and does nothing{more}",
            self.notation.place(pos)
        )]
    }

    fn missing_keys(&self, level: &Level) -> Vec<String> {
        let held = level.rules().keys.keys().map(|name| &**name);
        let mut known: HashSet<&str> =
            self.in_role(Role::Key).map(|key| key.1).chain(held).collect();
        let warning = |(rooms, name, _): (&[Pos], &str, _)| {
            let (place, name) = (self.notation.place(rooms[0]), quoted(name));
            format!("the door at {place} needs the key {name}, which is nowhere in the level")
        };
        self.in_role(Role::Door).filter(|door| known.insert(door.1)).map(warning).collect()
    }
}
