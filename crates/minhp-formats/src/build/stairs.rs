//! Links maps that are joined in order, each by its goals to the next one's start.

use std::collections::BTreeSet;
use std::rc::Rc;

use minhp::{Map, Notation, Pos};

use super::explainer::{Form, several_starts};
use crate::error::{Fault, fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::rules::effect::Effect;
use crate::rules::entry::Role;

/// The start and the goals of one map, as rooms of the level.
pub(crate) struct Ends {
    pub(crate) starts: BTreeSet<Pos>,
    pub(crate) goals: Vec<Pos>,
    /// Whether options gave those, so that no `[[room]]` counts.
    pub(crate) is_start_given: bool,
    pub(crate) are_goals_given: bool,
    /// Whether its corners stand in for those that it lacks.
    pub(crate) has_corners: bool,
}

pub(crate) struct Stairs {
    /// For each map.
    pub(crate) ends: Vec<Ends>,
    pub(crate) lead_back: bool,
}

impl Stairs {
    /// The marks of the canvas are those of `[[room]]` entries, and become the first map's start and
    /// the last one's goals. A map without goals takes those of the `named` ones that lie on it, and
    /// these are returned.
    pub(super) fn add(
        mut self,
        canvas: &mut Canvas,
        notation: &Notation,
        named: &[Pos],
    ) -> Result<Vec<Pos>, Fault> {
        let (maps, mut taken) = (notation.atlas.maps(), Vec::new());
        self.take_marks(canvas, notation);
        for nth in 1..maps.len() {
            let (below, above) = (&maps[nth - 1], &maps[nth]);
            let mut goals = self.ends[nth - 1].goals.clone();
            if goals.is_empty() {
                goals.extend(named.iter().filter(|&&pos| map_of(notation, pos) == nth - 1));
                taken.extend(&goals);
            }
            if goals.is_empty() {
                return Err(on(below, Form::InMap.no_goal()));
            }
            let start = [arrival(&self.ends[nth].starts, above, notation)?];
            link(canvas, (below, &goals), (above, &start))?;
            if self.lead_back {
                link(canvas, (above, &start), (below, &goals))?;
            }
        }
        canvas.starts.clone_from(&self.ends[0].starts);
        canvas.goals.clone_from(&self.ends[maps.len() - 1].goals);
        Ok(taken)
    }

    fn take_marks(&mut self, canvas: &Canvas, notation: &Notation) {
        for &pos in &canvas.starts {
            let ends = &mut self.ends[map_of(notation, pos)];
            ends.starts.extend((!ends.is_start_given).then_some(pos));
        }
        for &pos in &canvas.goals {
            let ends = &mut self.ends[map_of(notation, pos)];
            ends.goals.extend((!ends.are_goals_given).then_some(pos));
        }
        for (ends, map) in self.ends.iter_mut().zip(notation.atlas.maps()) {
            if ends.has_corners && ends.starts.is_empty() {
                ends.starts.insert(map.in_level(Pos::default()));
            }
            if ends.has_corners && ends.goals.is_empty() {
                ends.goals.push(map.in_level(Pos::new(map.rows - 1, map.cols - 1)));
            }
        }
    }
}

fn map_of(notation: &Notation, pos: Pos) -> usize {
    notation.atlas.map_of(pos).unwrap_or(0)
}

fn on(map: &Map, fault: Fault) -> Fault {
    let cause = fault.cause.replacen("the map", &format!("the map {}", quoted(&map.name)), 1);
    Fault { cause, ..fault }.at(map.in_level(Pos::default()))
}

/// The one start of a map that is not the first.
fn arrival(starts: &BTreeSet<Pos>, map: &Map, notation: &Notation) -> Result<Pos, Fault> {
    let fault = match (starts.first(), starts.len()) {
        (Some(&start), 1) => return Ok(start),
        (None, _) => fault(
            "the map has no start, so the one before it leads nowhere",
            format!(
                "mark one, or add a `[[room]]` with `at = \"{}:ROW,COL\"` and `start = true`",
                map.name
            ),
        ),
        _ => fault(
            several_starts(starts, notation),
            "keep one, or give its file a `[[level]]` with `start = [ROW, COL]`",
        ),
    };
    Err(on(map, fault))
}

/// Links some rooms to others, as a portal and its landing would.
fn link(canvas: &mut Canvas, from: (&Map, &[Pos]), to: (&Map, &[Pos])) -> Result<(), Fault> {
    let name = format!("from {} to {}", from.0.name, to.0.name);
    for (rooms, role) in [(from.1, Role::Portal), (to.1, Role::Landing)] {
        let effect = Effect { roles: vec![(role, name.clone())], ..Effect::default() };
        canvas.paint(rooms, &Rc::new(effect))?;
    }
    Ok(())
}
