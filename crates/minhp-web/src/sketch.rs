//! A level in the form that is edited and saved: a grid of numbers, and rules that place the rest.

use std::collections::HashSet;

use minhp::{Grid, Level, Move, Notation, Object, Pos, Rules, Tiling};
use minhp_formats::Settings;
use serde_json::json;

use crate::Outcome;

pub(crate) const MAX_ROOMS: usize = 250_000;

/// One `[[room]]`.
pub(crate) struct Placed {
    pub(crate) rooms: Vec<Pos>,
    pub(crate) effects: String,
}

/// The portals of one name, and their landings.
pub(crate) struct Linked {
    pub(crate) portals: Vec<Placed>,
    pub(crate) landings: Vec<Pos>,
}

pub(crate) struct Sketch {
    pub(crate) grid: Grid,
    pub(crate) rules: Rules,
    pub(crate) notation: Notation,
    pub(crate) placed: Vec<Placed>,
    pub(crate) linked: Vec<Linked>,
    /// Those that are no part of the level are written from these.
    settings: Settings,
}

fn pair(pos: &Pos) -> String {
    format!("[{}, {}]", pos.row, pos.col)
}

fn list(rooms: &[Pos]) -> String {
    match rooms {
        [only] => pair(only),
        _ => format!("[{}]", Vec::from_iter(rooms.iter().map(pair)).join(", ")),
    }
}

fn names(moves: &[Move]) -> String {
    Vec::from_iter(moves.iter().map(Move::to_string)).join(" ")
}

/// A level's objects, exits, fences and pits.
fn placed_in(level: &Level) -> Outcome<Vec<Placed>> {
    let mut placed = Vec::new();
    if level.has_only_values() {
        return Ok(placed);
    }
    // JSON's strings are TOML's too.
    for (object, rooms) in level.objects() {
        let effects = match object {
            Object::Pickup(value) => {
                format!("value = {}\nonce = true", level.notation().amount(value.into()))
            }
            Object::Key(name) => format!("key = {}", json!(name)),
            Object::Keys(name, count) => format!("key = {}\ncount = {count}", json!(name)),
            Object::Damage(formula) => format!("damage = {}", json!(formula.to_string())),
            Object::Monster(formula) => {
                format!("damage = {}\nonce = true", json!(formula.to_string()))
            }
            Object::Door(name, lock) => {
                format!("door = {}\ncount = {}\nspends = {}", json!(name), lock.count, lock.spends)
            }
            _ => return Err("this level holds an object that cannot be edited".into()),
        };
        placed.push(Placed { rooms, effects });
    }
    let in_groups = level.portals().iter().flat_map(|group| &group.portals).map(|portal| portal.0);
    let portals =
        HashSet::<Pos>::from_iter(level.single_links().map(|link| link.from).chain(in_groups));
    for pos in level.grid().rooms() {
        let Some(room) = level.room(pos) else { continue };
        let mut place = |effects| placed.push(Placed { rooms: vec![pos], effects });
        if let Some(exits) = room.exits {
            place(format!("exits = \"{}\"", names(&exits)));
        }
        if room.is_forced && !portals.contains(&pos) {
            place("portal = \"nowhere\"\nforced = true".to_owned());
        }
        if !room.fences.is_empty() {
            place(format!("fence = \"{}\"", names(&room.fences)));
        }
    }
    Ok(placed)
}

fn linked_in(level: &Level) -> Vec<Linked> {
    let portal = |&(pos, cost): &(Pos, i32)| {
        let is_forced = level.room(pos).is_some_and(|room| room.is_forced);
        let cost = level.notation().amount(cost.into());
        Placed { rooms: vec![pos], effects: format!("link-cost = {cost}\nforced = {is_forced}") }
    };
    let mut linked = Vec::new();
    for link in level.single_links() {
        linked.push(Linked {
            portals: vec![portal(&(link.from, link.cost))],
            landings: vec![link.to],
        });
    }
    for group in level.portals() {
        let portals = group.portals.iter().map(portal).collect();
        linked.push(Linked { portals, landings: group.landings.clone() });
    }
    linked
}

impl Sketch {
    /// Whether a level has this form at all.
    pub(crate) fn check(level: &Level) -> Result<(), &'static str> {
        let (atlas, grid) = (&level.notation().atlas, level.grid());
        if atlas.size().is_some()
            || level.terrain().is_some()
            || level.rules().tiling != Tiling::Squares
        {
            return Err(
                "Only a single grid or map of squares can be edited in place. Change its text or its rules instead.",
            );
        }
        if grid.rows() * grid.cols() > MAX_ROOMS {
            return Err("Levels of more than 250,000 rooms cannot be edited in place.");
        }
        Ok(())
    }

    pub(crate) fn of(level: &Level, settings: &Settings) -> Outcome<Self> {
        Self::check(level)?;
        let mut rules = level.rules().clone();
        (rules.start, rules.goals) = (Some(level.start()), level.goals().to_vec());
        let (grid, notation) = (level.grid().clone(), level.notation().clone());
        Ok(Self {
            grid,
            rules,
            notation,
            placed: placed_in(level)?,
            linked: linked_in(level),
            settings: settings.clone(),
        })
    }

    /// As an array, which is never taken for another format. Walls are `X`.
    pub(crate) fn grid_text(&self) -> Outcome<String> {
        use std::fmt::Write;
        let mut text = String::from("[");
        for pos in self.grid.rooms() {
            text += match (pos.row, pos.col) {
                (0, 0) => "[",
                (_, 0) => "],\n [",
                _ => ", ",
            };
            match self.grid.get(pos) {
                Some(value) => write!(text, "{}", self.notation.amount(value.into()))?,
                None => text.push('X'),
            }
        }
        Ok(text + "]]\n")
    }

    /// Only what differs from the classic game.
    pub(crate) fn rules_text(&self) -> String {
        let (rules, usual) = (&self.rules, Rules::default());
        let amount = |units: i64| self.notation.amount(units).to_string();
        let corner = Pos::new(self.grid.rows() - 1, self.grid.cols() - 1);
        let keys = Vec::from_iter(
            rules.keys.iter().map(|(name, count)| format!("{} = {count}", json!(name))),
        );
        let settings = [
            ("resolution", self.notation.resolution.map(|_| amount(1))),
            ("moves", (rules.moves != usual.moves).then(|| json!(rules.moves.name()).to_string())),
            ("start", rules.start.filter(|&start| start != Pos::default()).as_ref().map(pair)),
            ("goal", (rules.goals != [corner]).then(|| list(&rules.goals))),
            ("via", (!rules.via.is_empty()).then(|| list(&rules.via))),
            ("floor", Some(amount(rules.floor)).filter(|floor| floor != "1")),
            ("cap", rules.cap.map(amount)),
            ("step-cost", (rules.step_cost != 0).then(|| amount(rules.step_cost))),
            ("diagonal-cost", rules.diagonal_cost.map(amount)),
            ("once", (rules.once != usual.once).then(|| json!(rules.once.name()).to_string())),
            ("refill", (!rules.refills.is_empty()).then(|| list(&rules.refills))),
            ("keys", (!keys.is_empty()).then(|| format!("{{ {} }}", keys.join(", ")))),
            ("unit", self.settings.unit.as_ref().map(|unit| json!(unit).to_string())),
            (
                "time-limit",
                self.settings.time_limit.map(|limit| format!("{:?}", limit.as_secs_f64())),
            ),
            ("health", self.settings.health.as_ref().map(ToString::to_string)),
            ("at-least", self.settings.at_least.as_ref().map(ToString::to_string)),
        ];
        let mut text = String::new();
        for (name, value) in settings {
            if let Some(value) = value {
                text += &format!("{name} = {value}\n");
            }
        }
        text + &self.rooms_text()
    }

    fn rooms_text(&self) -> String {
        let mut text = String::new();
        let mut add = |rooms: &[Pos], effects: &str| {
            text += &format!("\n[[room]]\nat = {}\n{effects}\n", list(rooms));
        };
        for Placed { rooms, effects } in &self.placed {
            add(rooms, effects);
        }
        for (nth, linked) in self.linked.iter().enumerate() {
            for Placed { rooms, effects } in &linked.portals {
                add(rooms, &format!("portal = \"link {nth}\"\n{effects}"));
            }
            add(&linked.landings, &format!("landing = \"link {nth}\""));
        }
        text
    }
}
