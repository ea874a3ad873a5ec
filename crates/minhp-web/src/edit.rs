//! What the tools do to a sketch.

use minhp::{Grid, Pos};
use minhp_formats::Amount;
use serde::Deserialize;
use serde_json::json;

use crate::Outcome;
use crate::sketch::{MAX_ROOMS, Placed, Sketch};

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

impl Edit {
    /// Returns a sentence if something was lost that the user did not point at.
    pub(crate) fn apply(self, sketch: &mut Sketch) -> Outcome<Option<String>> {
        match self {
            Self::Size { rows, cols } => sketch.resize(rows, cols),
            Self::Room { tool, row, col, text } => {
                sketch.use_tool(tool, Pos::new(row, col), &text).map(|()| None)
            }
        }
    }
}

impl Sketch {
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

    fn resize(&mut self, rows: usize, cols: usize) -> Outcome<Option<String>> {
        if rows == 0 || cols == 0 || rows.saturating_mul(cols) > MAX_ROOMS {
            return Err("a level that is edited here has from 1 to 250,000 rooms".into());
        }
        let old = std::mem::replace(&mut self.grid, Grid::new(vec![0; rows * cols], cols)?);
        let is_inside = |pos: &Pos| pos.row < rows && pos.col < cols;
        old.rooms().filter(is_inside).for_each(|pos| self.grid.set(pos, old.get(pos)));
        self.keep(is_inside);
        self.rules.via.retain(is_inside);
        // An only goal in the far corner stays in the far corner.
        let (was, corner) =
            (Pos::new(old.rows() - 1, old.cols() - 1), Pos::new(rows - 1, cols - 1));
        if self.rules.goals == [was] {
            self.rules.goals = vec![corner];
        }
        let goals = self.rules.goals.len();
        self.rules.goals.retain(is_inside);
        let lost_ends = [
            (self.rules.goals.len() < goals, "a goal"),
            (!self.rules.start.iter().all(is_inside), "the start"),
        ];
        if self.rules.goals.is_empty() {
            self.rules.goals.push(corner);
        }
        let start = self.rules.start.filter(is_inside).unwrap_or_default();
        self.rules.start = Some(start);
        for pos in self.rules.goals.clone().into_iter().chain([start]) {
            self.grid.set(pos, self.grid.get(pos).or(Some(0)));
        }
        let ends =
            Vec::from_iter(lost_ends.iter().filter(|end| end.0).map(|end| end.1)).join(" and ");
        let among = if ends.is_empty() { ends } else { format!(", among it {ends}") };
        Ok((!is_inside(&was)).then(|| format!("What lay outside the new size is gone{among}.")))
    }

    fn use_tool(&mut self, tool: Tool, pos: Pos, text: &str) -> Outcome<()> {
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
            Tool::Wall if self.rules.via.contains(&pos) => {
                return Err("a wall cannot stand on a waypoint; erase that first".into());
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
        if matches!(tool, Tool::Erase) {
            self.rules.via.retain(|&room| room != pos);
        }
        self.placed.extend(effects.map(|effects| Placed { rooms: vec![pos], effects }));
        self.grid.set(pos, value);
        Ok(())
    }
}
