//! The nodes of a graph, as the legend sees them.

use minhp::Pos;

use super::canvas::Canvas;
use super::survey::{Count, Survey};
use crate::error::{Fault, fault, quoted};
use crate::read::job::Reading;
use crate::rules::effect::Thing;
use crate::rules::legend::Legend;

type Properties = Vec<(String, String)>;

/// A property takes the letter case of a name among `wanted`, unless another has just that name.
fn thing(name: &str, properties: &[(String, String)], wanted: &[&String]) -> Thing {
    let mut thing = Thing { name: name.to_owned(), ..Thing::default() };
    for (name, value) in properties {
        thing.properties.insert(name.clone(), value.clone().into());
    }
    for &name in wanted {
        if let Some((_, value)) = properties.iter().find(|own| own.0.eq_ignore_ascii_case(name)) {
            thing.properties.entry(name.clone()).or_insert_with(|| value.clone().into());
        }
    }
    thing
}

/// Databases, spreadsheets and other languages write these for false, or for a missing value.
fn stands_for_false(value: &str) -> bool {
    const WORDS: [&str; 17] = [
        "f",
        "n",
        "off",
        "falsch",
        "faux",
        "falso",
        "onwaar",
        "nein",
        "non",
        "nee",
        "-",
        "?",
        ".",
        "[]",
        "unknown",
        "undefined",
        "missing",
    ];
    let is_a_sheet_error = value.starts_with('#') && value.ends_with(['!', '?']) || value == "#NV";
    is_a_sheet_error || WORDS.iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// A node's properties, without those that would count as true though they stand for false.
fn without_false(own: &[(String, String)], legend: &Legend) -> Properties {
    let counts =
        |(name, value): &&(String, String)| !(stands_for_false(value) && legend.is_a_switch(name));
    own.iter().filter(counts).cloned().collect()
}

pub(crate) fn paint(
    reading: &Reading,
    legend: &Legend,
    names: &[String],
    properties: &[Properties],
) -> Result<Canvas, Fault> {
    if names.is_empty() {
        return Err(fault("the graph is empty", "give it at least one edge"));
    }
    let mut canvas = Canvas::new(reading, names.len(), 1)?;
    if legend.is_empty() {
        return Ok(canvas);
    }
    let wanted = legend.properties();
    for (node, name) in names.iter().enumerate() {
        let own = properties.get(node).map_or(&[][..], Vec::as_slice);
        let effect =
            legend.effect(&thing(name, &without_false(own, legend), &wanted), reading.scale);
        let effect = effect.map_err(|fault| fault.within(format!("the node {}", quoted(name))))?;
        if let Some(effect) = effect {
            canvas.paint(&[Pos::new(node, 0)], &effect)?;
        }
    }
    Ok(canvas)
}

pub(crate) fn survey(properties: &[Properties], survey: &mut Survey) {
    properties.iter().for_each(|own| survey.add(&thing("", own, &[]), Count::OBJECT));
}
