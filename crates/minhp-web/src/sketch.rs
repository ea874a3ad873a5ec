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

pub(crate) struct Sketch {
    grid: Grid,
    rules: Rules,
    notation: Notation,
    placed: Vec<Placed>,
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

fn rooms_of(grid: &Grid) -> impl Iterator<Item = Pos> + use<> {
    let cols = grid.cols();
    (0..grid.rows() * cols).map(move |nth| Pos::new(nth / cols, nth % cols))
}

impl Sketch {
    /// Whether a level has this form at all.
    pub(crate) fn check(level: &Level) -> Result<(), &'static str> {
        let (atlas, grid) = (&level.notation().atlas, level.grid());
        if atlas.is_graph()
            || atlas.size().is_some()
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
        let (notation, mut placed) = (level.notation().clone(), Vec::new());
        let mut place =
            |rooms: &[Pos], effects: String| placed.push(Placed { rooms: rooms.to_vec(), effects });
        // JSON's strings are TOML's too.
        for (object, rooms) in level.objects() {
            let effects = match object {
                Object::Pickup(value) => {
                    format!("value = {}\nonce = true", notation.amount(value.into()))
                }
                Object::Key(name) => format!("key = {}", json!(name)),
                Object::Door(name, lock) => format!(
                    "door = {}\ncount = {}\nspends = {}",
                    json!(name),
                    lock.count,
                    lock.spends
                ),
                _ => return Err("this level holds an object that cannot be edited".into()),
            };
            place(&rooms, effects);
        }
        for (nth, link) in level.links().enumerate() {
            let is_forced = level.room(link.from).is_some_and(|room| room.is_forced);
            let cost = notation.amount(link.cost.into());
            place(
                &[link.from],
                format!("portal = \"link {nth}\"\nlink-cost = {cost}\nforced = {is_forced}"),
            );
            place(&[link.to], format!("landing = \"link {nth}\""));
        }
        let names = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::to_string)).join(" ");
        for pos in rooms_of(level.grid()).take_while(|_| !level.has_only_values()) {
            let Some(room) = level.room(pos) else { continue };
            if let Some(exits) = room.exits {
                place(&[pos], format!("exits = \"{}\"", names(&exits)));
            }
            if !room.fences.is_empty() {
                place(&[pos], format!("fence = \"{}\"", names(&room.fences)));
            }
        }
        let mut rules = level.rules().clone();
        (rules.start, rules.goals) = (Some(level.start()), level.goals().to_vec());
        Ok(Self { grid: level.grid().clone(), rules, notation, placed })
    }

    fn keep(&mut self, stays: impl Fn(&Pos) -> bool) {
        self.rules.refills.retain(&stays);
        self.placed.iter_mut().for_each(|placed| placed.rooms.retain(&stays));
        self.placed.retain(|placed| !placed.rooms.is_empty());
        // A link goes with either of its ends.
        let link_of = |placed: &Placed| {
            let (effect, rest) = placed.effects.split_once(" = ")?;
            rest.lines()
                .next()
                .filter(|_| ["portal", "landing"].contains(&effect))
                .map(str::to_owned)
        };
        let ends = Vec::from_iter(self.placed.iter().filter_map(link_of));
        let is_whole = |link: String| ends.iter().filter(|end| **end == link).count() == 2;
        self.placed.retain(|placed| link_of(placed).is_none_or(is_whole));
    }

    fn resize(&mut self, rows: usize, cols: usize) -> Outcome<()> {
        if rows == 0 || cols == 0 || rows.saturating_mul(cols) > MAX_SIDE * MAX_SIDE {
            return Err("a level that is edited here has from 1 to 250,000 rooms".into());
        }
        let old = std::mem::replace(&mut self.grid, Grid::new(vec![0; rows * cols], cols)?);
        let is_inside = |pos: &Pos| pos.row < rows && pos.col < cols;
        rooms_of(&old).filter(is_inside).for_each(|pos| self.grid.set(pos, old.get(pos)));
        self.keep(is_inside);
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
        self.placed.extend(effects.map(|effects| Placed { rooms: vec![pos], effects }));
        self.grid.set(pos, value);
        Ok(())
    }

    /// As an array, which is never taken for another format. Walls are `X`.
    pub(crate) fn grid_text(&self) -> Outcome<String> {
        use std::fmt::Write;
        let mut text = String::from("[");
        for pos in rooms_of(&self.grid) {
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
            ("floor", Some(amount(rules.floor)).filter(|floor| floor != "1")),
            ("cap", rules.cap.map(amount)),
            ("step-cost", (rules.step_cost != 0).then(|| amount(rules.step_cost))),
            ("diagonal-cost", rules.diagonal_cost.map(amount)),
            ("once", (rules.once != usual.once).then(|| json!(rules.once.name()).to_string())),
            ("refill", (!rules.refills.is_empty()).then(|| list(&rules.refills))),
            ("keys", (!keys.is_empty()).then(|| format!("{{ {} }}", keys.join(", ")))),
        ];
        let lines =
            settings.into_iter().filter_map(|(name, value)| Some(format!("{name} = {}\n", value?)));
        let rooms = self.placed.iter().map(|Placed { rooms, effects }| {
            format!("\n[[room]]\nat = {}\n{effects}\n", list(rooms))
        });
        lines.chain(rooms).collect()
    }
}
