//! A painted map, with where it comes from and where it lies.

use std::collections::HashMap;
use std::rc::Rc;

use minhp::Pos;

use super::canvas::Canvas;
use super::projection::Point;
use crate::error::{Error, Fault, fault, quoted};
use crate::rules::effect::Effect;
use crate::rules::legend::Legend;
use crate::rules::sections::Sections;
use crate::source::Source;

/// What a reader of maps knows of the rules.
#[derive(Clone, Copy)]
pub(crate) struct Book<'a> {
    pub(crate) legend: &'a Legend,
    pub(crate) sections: Sections<'a>,
}

/// Where a map lies in its world.
#[derive(Clone)]
pub(crate) struct Placement {
    /// The same for maps that can touch.
    pub(crate) plane: String,
    /// Of its top left room, in pixels.
    pub(crate) at: Point,
    /// The pixels from one room to the next.
    pub(crate) pitch: Point,
}

pub(crate) struct Sheet {
    pub(crate) source: Source,
    /// In a project or a world.
    pub(crate) name: Option<String>,
    pub(crate) canvas: Result<Canvas, Error>,
    /// Without the file's name.
    pub(crate) warnings: Vec<String>,
    pub(crate) placement: Option<Placement>,
}

impl Sheet {
    pub(crate) fn new(source: &Source, canvas: Result<Canvas, Error>) -> Self {
        Self { source: source.clone(), name: None, canvas, warnings: Vec::new(), placement: None }
    }

    /// Warnings with the names of its file and its map.
    pub(crate) fn worded(&self, warnings: &[String]) -> Vec<String> {
        warnings.iter().map(|warning| self.error(fault(warning, "")).to_string()).collect()
    }

    /// Which part of its file it is, if that holds several.
    pub(crate) fn part(&self) -> Option<String> {
        self.name.as_ref().map(|name| format!("the map {}", quoted(name)))
    }

    pub(crate) fn error(&self, fault: Fault) -> Error {
        self.source.error(match self.part() {
            Some(part) => fault.within(part),
            None => fault,
        })
    }
}

/// Gives each thing that refers to objects a name, and those objects the counterpart.
pub(crate) fn pair_references(sheets: &mut [Sheet]) -> Result<(), Fault> {
    let mut wanted: HashMap<String, Vec<Rc<Effect>>> = HashMap::new();
    for sheet in sheets.iter_mut() {
        let Ok(canvas) = &mut sheet.canvas else { continue };
        let firsts: Vec<Pos> = canvas.things().map(|thing| thing.0[0]).collect();
        let map = sheet.name.clone().unwrap_or_else(|| sheet.source.stem());
        for ((_, effect), Pos { row, col }) in canvas.things.iter_mut().zip(firsts) {
            if effect.references.is_empty() {
                continue;
            }
            let effect = Rc::make_mut(effect);
            let name = format!("{} {map}:{row},{col}", effect.label).trim_start().to_owned();
            for (role, ids) in std::mem::take(&mut effect.references) {
                let Effect { lock, link_cost, forced, takes_all, beside, .. } = *effect;
                let roles = vec![(role.counterpart(), name.clone())];
                let other = Effect { roles, origin: effect.origin.clone(), ..Effect::default() };
                let other = Rc::new(Effect { lock, link_cost, forced, takes_all, beside, ..other });
                effect.roles.extend((!ids.is_empty()).then(|| (role, name.clone())));
                ids.into_iter().for_each(|id| wanted.entry(id).or_default().push(other.clone()));
            }
        }
    }
    for canvas in sheets.iter_mut().filter_map(|sheet| sheet.canvas.as_mut().ok()) {
        let mut objects = Vec::from_iter(std::mem::take(&mut canvas.objects));
        objects.sort();
        for (id, rooms) in objects {
            wanted
                .get(&id)
                .into_iter()
                .flatten()
                .try_for_each(|effect| canvas.paint(&rooms, effect))?;
        }
    }
    Ok(())
}
