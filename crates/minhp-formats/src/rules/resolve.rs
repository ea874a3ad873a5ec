//! Settings as one level means them: its rules, and the options that do nothing on it.

use std::collections::HashMap;

use minhp::{Atlas, Grid, Layout, Level, Moves, Notation, Once, Pos, Rules, Tiling};

use crate::error::{Error, Fault, fault, printable, quoted};
use crate::rules::amount::{Amount, Round};
use crate::rules::settings::Settings;
use crate::rules::written::{coordinates, is_a_file};

/// The rooms of the places that are written as coordinates or as files, by their texts.
pub(crate) type Located = HashMap<String, Vec<Pos>>;

fn is_like_degrees(text: &str) -> bool {
    let is_a_fraction = |number: &str| number.contains('.') && number.trim().parse::<f64>().is_ok();
    text.split_once(',').is_some_and(|(one, other)| is_a_fraction(one) && is_a_fraction(other))
}

/// The rooms that a text names. The error is the rest of a sentence that begins with that text.
pub(crate) fn rooms_of(text: &str, atlas: &Atlas, located: &Located) -> Result<Vec<Pos>, Fault> {
    if let Some(rooms) = located.get(text) {
        return Ok(rooms.clone());
    }
    let why = match atlas.find(text) {
        Ok(pos) => return Ok(vec![pos]),
        Err(_) if is_like_degrees(text) => format!("is no room or node; for coordinates, write geo:{text}"),
        Err(why) if !is_a_file(text) && coordinates(text).is_none() => why,
        Err(_) if atlas.is_graph() => "needs a graph that says where it lies; give every node an `x` and a `y`".into(),
        Err(_) => "needs heights that say where they lie; give a GeoTIFF or an ESRI grid, or write a row and a column".into(),
    };
    let (cause, help) = why.split_once("; ").unwrap_or((&why, ""));
    Err(fault(cause, help))
}

impl Settings {
    /// A level's rules, changed where these settings give something.
    ///
    /// # Errors
    /// If a place or an amount does not fit the level. Messages call it `name`.
    pub fn applied_to(&self, name: &str, level: &Level) -> Result<Rules, Error> {
        let rules = self.resolve(level.rules().clone(), level.notation(), &Located::new());
        rules.map_err(|fault| Error::new(name, None, fault))
    }

    /// A warning for each option that is given and does nothing on a level.
    pub fn idle_on(&self, level: &Level) -> Vec<String> {
        self.idle(level.layout(), level.rules(), Some(level.grid()))
    }

    /// The one place where written places and amounts get their meaning.
    pub(crate) fn resolve(
        &self,
        mut rules: Rules,
        notation: &Notation,
        located: &Located,
    ) -> Result<Rules, Fault> {
        let given = self.for_the_level();
        let units = |what, amount: Option<Amount>, round| {
            amount.map(|amount| amount.units(what, notation.resolution, round)).transpose()
        };
        rules.floor = units("the floor", given.floor, Round::Up)?.unwrap_or(rules.floor);
        rules.step_cost =
            units("the step cost", given.step_cost, Round::Up)?.unwrap_or(rules.step_cost);
        rules.diagonal_cost =
            units("the diagonal cost", given.diagonal_cost, Round::Up)?.or(rules.diagonal_cost);
        rules.cap = units("the cap", given.cap, Round::Down)?.or(rules.cap);
        let find = |name: &str, text: &str| {
            let found = rooms_of(text, &notation.atlas, located);
            found.map_err(|it| Fault {
                cause: format!("the {name} {} {}", quoted(text), it.cause),
                ..it
            })
        };
        if let Some(text) = given.start {
            let [start] = find("start", &text)?[..] else {
                return Err(fault(
                    format!("the start {} has several points", quoted(&text)),
                    "keep one",
                ));
            };
            rules.start = Some(start);
        }
        for (name, texts, rooms) in [
            ("goal", given.goals, &mut rules.goals),
            ("waypoint", given.via, &mut rules.via),
            ("refill", given.refills, &mut rules.refills),
        ] {
            if !texts.is_empty() {
                let found = texts.iter().map(|text| find(name, text));
                *rooms = found.collect::<Result<Vec<_>, _>>()?.concat();
            }
        }
        Ok(self.choose(rules))
    }

    /// The [`unit`](Self::unit) as it is safe to show.
    pub fn unit_to_show(&self) -> Option<String> {
        self.unit
            .as_ref()
            .filter(|unit| !unit.is_empty())
            .map(|unit| printable(&format!("{unit:.16}")))
    }

    /// Puts in the options that mean the same on every level.
    pub(crate) fn choose(&self, mut rules: Rules) -> Rules {
        rules.moves = self.moves.unwrap_or(rules.moves);
        rules.once = self.once.unwrap_or(rules.once);
        rules.tiling = self.hex.map_or(rules.tiling, Tiling::Hexagons);
        rules.keys.extend(self.keys.clone());
        rules
    }

    /// `grid` is `None` where the rooms are streamed.
    pub(crate) fn idle(&self, layout: &Layout, rules: &Rules, grid: Option<&Grid>) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut warn = |options: &[(&str, bool)], why: &str| {
            for (name, _) in options.iter().filter(|(_, is_given)| *is_given) {
                warnings.push(format!("`{name}` does nothing here, since {why}; leave it out"));
            }
        };
        let (given, moves) = (self.for_the_level(), ("moves", self.moves.is_some()));
        let step_cost = ("step-cost", given.step_cost.is_some() && rules.step_cost > 0);
        let diagonal_cost = ("diagonal-cost", given.diagonal_cost.is_some());
        if let Layout::Graph(_) = layout {
            let (hex, spacing) = (("hex", self.hex.is_some()), ("spacing", self.spacing.is_some()));
            warn(
                &[
                    moves,
                    step_cost,
                    diagonal_cost,
                    hex,
                    spacing,
                    ("friction", self.friction.is_some()),
                ],
                "a graph's only moves are its edges",
            );
        } else {
            let (cost, nodes) = (("cost", self.cost.is_some()), ("nodes", self.nodes.is_some()));
            let undirected = ("undirected", self.undirected == Some(true));
            warn(
                &[cost, nodes, undirected, ("column", !self.columns.is_empty())],
                "this is no graph",
            );
            if let Tiling::Hexagons(_) = rules.tiling {
                warn(&[moves, diagonal_cost], "hexagons have six moves, each at the step cost");
            } else if rules.moves != Moves::Eight {
                warn(&[diagonal_cost], "only 8 moves have diagonals");
            }
        }
        if let Layout::Maps(_) = layout {
            let of_heights = [
                ("climb", self.climb.is_some()),
                ("flat", self.flat.is_some()),
                ("recover", self.recover.is_some()),
                ("max-grade", self.max_grade.is_some()),
                ("spacing", self.spacing.is_some()),
                ("friction", self.friction.is_some()),
            ];
            warn(&of_heights, "maps have no heights");
        } else if let Layout::Terrain(terrain) = layout
            && terrain.vehicle().flat == 0.0
        {
            warn(&[("friction", self.friction.is_some())], "it multiplies `flat`, which is 0");
        }
        if let (Layout::Terrain(_) | Layout::Graph(_), Some(grid)) = (layout, grid)
            && self.once.is_some_and(|once| once != Once::None)
            && grid.rooms().all(|pos| grid.get(pos).is_none_or(|value| value == 0))
        {
            warn(&[("once", true)], "no room has a value");
        }
        warnings
    }
}
