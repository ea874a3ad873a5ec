//! A level in the form that is edited and saved: a grid of numbers, and rules that place the rest.

use minhp::{Grid, Level, Move, Notation, Object, Pos, Rules, Tiling};
use minhp_formats::Amount;
use serde::Deserialize;
use serde_json::json;

use crate::Outcome;

const MAX_SIDE: usize = 500;

#[derive(Deserialize)]
#[serde(tag = "tool", rename_all = "lowercase")]
pub(crate) enum Edit {
    Size {
        rows: usize,
        cols: usize,
    },
    #[serde(untagged)]
    Room {
        tool: Tool,
        row: usize,
        col: usize,
        text: String,
    },
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tool {
    Value,
    Wall,
    Start,
    Goal,
    Potion,
    Monster,
    Key,
    Door,
    Erase,
}

/// One `[[room]]`.
struct Placed {
    rooms: Vec<Pos>,
    effects: String,
}

/// The portals of one name, and their landings.
struct Linked {
    portals: Vec<Placed>,
    landings: Vec<Pos>,
}

pub(crate) struct Sketch {
    grid: Grid,
    rules: Rules,
    notation: Notation,
    placed: Vec<Placed>,
    linked: Vec<Linked>,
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

/// A level's objects, exits and fences.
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
    for pos in level.grid().rooms() {
        let Some(room) = level.room(pos) else { continue };
        let mut place = |effects| placed.push(Placed { rooms: vec![pos], effects });
        if let Some(exits) = room.exits {
            place(format!("exits = \"{}\"", names(&exits)));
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
        if grid.rows() * grid.cols() > MAX_SIDE * MAX_SIDE {
            return Err("Levels of more than 250,000 rooms cannot be edited in place.");
        }
        Ok(())
    }

    pub(crate) fn of(level: &Level) -> Outcome<Self> {
        Self::check(level)?;
        let mut rules = level.rules().clone();
        (rules.start, rules.goals) = (Some(level.start()), level.goals().to_vec());
        let (grid, notation) = (level.grid().clone(), level.notation().clone());
        Ok(Self { grid, rules, notation, placed: placed_in(level)?, linked: linked_in(level) })
    }

    fn keep(&mut self, stays: impl Fn(&Pos) -> bool) {
        let keep = |all: &mut Vec<Placed>| {
            all.iter_mut().for_each(|placed| placed.rooms.retain(&stays));
            all.retain(|placed| !placed.rooms.is_empty());
        };
        self.rules.refills.retain(&stays);
        keep(&mut self.placed);
        for linked in &mut self.linked {
            keep(&mut linked.portals);
            linked.landings.retain(&stays);
        }
        // A link goes with either of its ends.
        self.linked.retain(|linked| !linked.portals.is_empty() && !linked.landings.is_empty());
    }

    fn resize(&mut self, rows: usize, cols: usize) -> Outcome<()> {
        if rows == 0 || cols == 0 || rows.saturating_mul(cols) > MAX_SIDE * MAX_SIDE {
            return Err("a level that is edited here has from 1 to 250,000 rooms".into());
        }
        let old = std::mem::replace(&mut self.grid, Grid::new(vec![0; rows * cols], cols)?);
        let is_inside = |pos: &Pos| pos.row < rows && pos.col < cols;
        old.rooms().filter(is_inside).for_each(|pos| self.grid.set(pos, old.get(pos)));
        self.keep(is_inside);
        self.rules.via.retain(is_inside);
        // A goal in the far corner stays in the far corner.
        let (was, corner) =
            (Pos::new(old.rows() - 1, old.cols() - 1), Pos::new(rows - 1, cols - 1));
        self.rules.goals.retain(|goal| is_inside(goal) && *goal != was);
        if self.rules.goals.is_empty() {
            self.rules.goals.push(corner);
        }
        let start = self.rules.start.filter(is_inside).unwrap_or_default();
        self.rules.start = Some(start);
        for pos in self.rules.goals.clone().into_iter().chain([start]) {
            self.grid.set(pos, self.grid.get(pos).or(Some(0)));
        }
        Ok(())
    }

    pub(crate) fn apply(&mut self, edit: Edit) -> Outcome<()> {
        let (tool, pos, text) = match edit {
            Edit::Size { rows, cols } => return self.resize(rows, cols),
            Edit::Room { tool, row, col, text } => (tool, Pos::new(row, col), text),
        };
        if pos.row >= self.grid.rows() || pos.col >= self.grid.cols() {
            return Err("that room is outside the level".into());
        }
        let resolution = self.notation.resolution;
        let amount = || -> Outcome<i32> {
            Ok(text.trim().parse::<Amount>()?.as_value("the value", resolution)?)
        };
        let (mut value, is_a_goal) =
            (self.grid.get(pos).or(Some(0)), self.rules.goals.contains(&pos));
        let mut effects = None;
        match tool {
            Tool::Value => value = Some(amount()?),
            Tool::Wall if is_a_goal || self.rules.start == Some(pos) => {
                return Err("a wall cannot stand on the start or a goal; move that first".into());
            }
            Tool::Wall => value = self.grid.get(pos).xor(Some(0)),
            Tool::Start => self.rules.start = Some(pos),
            Tool::Goal if self.rules.goals == [pos] => {
                return Err(
                    "a level needs a goal; add another before you take this one away".into()
                );
            }
            Tool::Goal if is_a_goal => self.rules.goals.retain(|&goal| goal != pos),
            Tool::Goal => self.rules.goals.push(pos),
            Tool::Potion | Tool::Monster => {
                let size = i64::from(amount()?).abs();
                let change =
                    self.notation.amount(if matches!(tool, Tool::Potion) { size } else { -size });
                effects = Some(format!("value = {change}\nonce = true"));
            }
            Tool::Key => effects = Some(format!("key = {}", json!(text))),
            Tool::Door => effects = Some(format!("door = {}", json!(text))),
            Tool::Erase => value = Some(0),
        }
        if effects.is_some() || matches!(tool, Tool::Wall | Tool::Erase) {
            self.keep(|room| *room != pos);
        }
        if matches!(tool, Tool::Wall | Tool::Erase) {
            self.rules.via.retain(|&room| room != pos);
        }
        self.placed.extend(effects.map(|effects| Placed { rooms: vec![pos], effects }));
        self.grid.set(pos, value);
        Ok(())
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
