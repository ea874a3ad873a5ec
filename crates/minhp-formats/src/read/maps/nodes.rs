//! The nodes of a graph, as the legend sees them.

use minhp::Pos;

use super::canvas::Canvas;
use super::survey::{Count, Survey};
use crate::error::{Fault, fault, quoted};
use crate::read::job::Reading;
use crate::rules::effect::Thing;
use crate::rules::legend::Legend;

type Properties = Vec<(String, String)>;

fn thing(name: &str, properties: Option<&Properties>) -> Thing {
    let properties =
        properties.into_iter().flatten().map(|(name, value)| (name.clone(), value.clone().into()));
    Thing { name: name.to_owned(), properties: properties.collect(), ..Thing::default() }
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
    for (node, name) in names.iter().enumerate() {
        let effect = legend.effect(&thing(name, properties.get(node)), reading.scale);
        let effect = effect.map_err(|fault| fault.within(format!("the node {}", quoted(name))))?;
        if let Some(effect) = effect {
            canvas.paint(&[Pos::new(node, 0)], &effect)?;
        }
    }
    Ok(canvas)
}

pub(crate) fn survey(properties: &[Properties], survey: &mut Survey) {
    properties.iter().for_each(|own| survey.add(&thing("", Some(own)), Count::OBJECT));
}
