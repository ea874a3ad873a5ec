//! Gives the names in a damage their meaning: a key's, or else a property's.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use minhp::{Formula, Level, Pos};

use crate::error::{Fault, quoted};
use crate::read::maps::canvas::Canvas;
use crate::rules::effect::{Effect, Hurt, parse_loss};
use crate::rules::scale::Scale;

/// A damage whose names are all those of keys, with its rooms and what it belongs to.
pub(super) struct Placed(Formula, Vec<Pos>, Rc<Effect>);

/// Paints each damage that names no key as a value, and returns the others. They are in the
/// level's own units, which are scaled unless it has a resolution.
pub(super) fn resolve(
    canvas: &mut Canvas,
    keys: &HashSet<String>,
    (scale, has_a_resolution): (Option<Scale>, bool),
    place_of: impl Fn(Pos) -> String,
) -> Result<Vec<Placed>, Fault> {
    let (mut placed, mut plain, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (rooms, effect) in canvas.things() {
        let Some(hurt) = &effect.hurt else { continue };
        let within =
            |fault: Fault| fault.within(&hurt.place).within(place_of(rooms[0])).at(rooms[0]);
        // Tiles of one kind share their effect.
        let formula = match known.get(&Rc::as_ptr(effect)) {
            Some(formula) => Formula::clone(formula),
            None => with_properties(hurt, keys).map_err(within)?,
        };
        known.insert(Rc::as_ptr(effect), formula.clone());
        match (formula.constant(), scale.filter(|_| !has_a_resolution)) {
            (Some(damage), _) => plain
                .push((rooms.to_vec(), as_a_value(damage, effect.once, scale).map_err(within)?)),
            (None, None) => placed.push(Placed(formula, rooms.to_vec(), effect.clone())),
            (None, Some(scale)) => {
                // In doubles, 0.07 * 100 is a hair over 7, and would be rounded up to 8.
                let scaled = format!("({formula}) * {} - 1e-9", scale.to_f64()).parse()?;
                placed.push(Placed(scaled, rooms.to_vec(), effect.clone()));
            }
        }
    }
    plain.into_iter().try_for_each(|(rooms, effect)| canvas.paint(&rooms, &effect.into()))?;
    Ok(placed)
}

fn with_properties(hurt: &Hurt, keys: &HashSet<String>) -> Result<Formula, Fault> {
    let mut numbers = HashMap::new();
    for name in hurt.formula.names().iter().filter(|&name| !keys.contains(name)) {
        let refuse = |cause: &str| hurt.formula.refuse_name(name, cause);
        let text = hurt.properties.get(name).ok_or_else(|| refuse(&unknown(keys)))?;
        let no_number = |_| refuse(&format!("the property is {}; make it a number", quoted(text)));
        numbers.insert(&**name, text.trim().parse().map_err(no_number)?);
    }
    Ok(hurt.formula.with_numbers(|name| numbers.get(name).copied())?)
}

fn unknown(keys: &HashSet<String>) -> String {
    let mut names = Vec::from_iter(keys.iter().map(|name| quoted(name).to_string()));
    names.sort_unstable();
    let keys = match names.len() {
        1..=8 => format!(" (the keys are {})", names.join(", ")),
        _ => String::new(),
    };
    format!(
        "this is no key{keys}, and no property of what lies here; check its spelling, use only \
         letters, digits and _, or start the walker with 0 of that key"
    )
}

fn as_a_value(damage: f64, once: bool, scale: Option<Scale>) -> Result<Effect, Fault> {
    if !damage.is_finite() {
        return Ok(Effect { wall: true, ..Effect::default() });
    }
    let value = parse_loss(&damage.to_string(), scale.or(Some(Scale::ONE)))?;
    Ok(Effect { value, once, ..Effect::default() })
}

/// For a level that has its keys and doors.
pub(super) fn add(level: &mut Level, placed: &[Placed]) -> Result<(), Fault> {
    for Placed(formula, rooms, effect) in placed {
        let add = if effect.once { Level::add_monster } else { Level::add_damage };
        let place = effect.hurt.as_ref().map_or("", |hurt| &hurt.place);
        add(level, rooms, formula)
            .map_err(|error| Fault::from(error).within(place).at(rooms[0]))?;
    }
    Ok(())
}
