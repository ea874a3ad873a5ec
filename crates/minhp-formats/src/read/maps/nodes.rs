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

/// A warning if the legend takes a value for true that may stand for false.
pub(crate) fn doubt(
    legend: &Legend,
    names: &[String],
    properties: &[Properties],
) -> Option<String> {
    const MAY_BE_FALSE: [&str; 13] = [
        "f", "n", "off", "-", "?", "unknown", "falsch", "faux", "falso", "onwaar", "nein", "non",
        "nee",
    ];
    let switches = Vec::from_iter(legend.switches());
    for (node, own) in names.iter().zip(properties) {
        for (name, value) in own {
            if switches.iter().any(|switch| switch.eq_ignore_ascii_case(name))
                && MAY_BE_FALSE.iter().any(|word| value.eq_ignore_ascii_case(word))
            {
                let [node, name, value] = [node, name, value].map(|text| quoted(text));
                return Some(format!(
                    "the {name} of the node {node} is {value}, which counts as true; write false, or give the entry an `equals`"
                ));
            }
        }
    }
    None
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
        let effect = legend.effect(&thing(name, own, &wanted), reading.scale);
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
