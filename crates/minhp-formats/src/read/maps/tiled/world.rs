//! Tiled's `.world` files, which list maps or find them by a pattern.

use std::collections::HashSet;

use regex_lite::Regex;
use serde::Deserialize;

use super::model::Loose;
use super::parse::parse;
use crate::error::{Error, Fault, fault, quoted};
use crate::read::maps::projection::Point;
use crate::read::references::Origin;
use crate::source::prepare::HEAD;

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Listed>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    file_name: String,
    #[serde(default)]
    x: Loose<f64>,
    #[serde(default)]
    y: Loose<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<Loose<f64>>,
    multiplier_y: Option<Loose<f64>>,
    offset_x: Loose<f64>,
    offset_y: Loose<f64>,
}

/// Whether JSON that begins so is a world.
pub(crate) fn is_world(head: &str) -> bool {
    let has = |key: &str| head.contains(&format!("\"{key}\""));
    head.trim_start().starts_with('{')
        && !has("layers")
        && (has("onlyShowAdjacentMaps")
            || has("maps") && has("fileName")
            || has("patterns") && has("regexp"))
}

fn has_a_world(origin: &Origin<'_>) -> Result<bool, Error> {
    Ok(is_world(&String::from_utf8_lossy(&origin.source.slice(0..HEAD)?)))
}

impl Pattern {
    /// Adds the files among `names` that fit it and are not listed yet, each with its place.
    fn add_maps(&self, names: Vec<String>, listed: &mut Vec<(String, Point)>) -> Result<(), Fault> {
        let regex = Regex::new(&self.regexp).ok().filter(|regex| regex.captures_len() == 3);
        let Some(regex) = regex else {
            let pattern = quoted(&self.regexp);
            let cause = format!("the pattern {pattern} is no regular expression with two groups");
            return Err(fault(cause, "let one group take x from the file's name, and the next y"));
        };
        let known: HashSet<String> = listed.iter().map(|(name, _)| name.clone()).collect();
        for name in names.iter().filter(|name| !known.contains(*name)) {
            let Some(found) = regex.captures(name) else { continue };
            let place = |nth, multiplier: Option<Loose<f64>>, offset: Loose<f64>| {
                let number = found.get(nth)?.as_str().parse::<i32>().ok()?;
                Some(f64::from(number) * multiplier.map_or(1.0, |times| times.0) + offset.0)
            };
            let x = place(1, self.multiplier_x, self.offset_x);
            let Some(at) = x.zip(place(2, self.multiplier_y, self.offset_y)) else {
                let cause = format!("its pattern finds no numbers in {}", quoted(name));
                return Err(fault(cause, "narrow the pattern"));
            };
            listed.push((name.clone(), at));
        }
        Ok(())
    }
}

/// Each map with its place in pixels; `None` if the file is no world.
pub(super) fn maps<'a>(origin: &Origin<'a>) -> Result<Option<Vec<(Origin<'a>, Point)>>, Error> {
    if !has_a_world(origin)? {
        return Ok(None);
    }
    let (source, mut maps) = (&origin.source, Vec::new());
    let world: World = parse(source)?;
    let mut listed =
        Vec::from_iter(world.maps.into_iter().map(|map| (map.file_name, (map.x.0, map.y.0))));
    for pattern in world.patterns {
        let names = origin.reading.list(origin.folder());
        pattern.add_maps(names, &mut listed).map_err(|fault| source.error(fault))?;
    }
    if listed.is_empty() {
        let help = "list some, or put those of its pattern beside it";
        return Err(source.error(fault("this world has no maps", help)));
    }
    for (name, at) in listed {
        let map = origin.follow("map", &name)?;
        if has_a_world(&map)? {
            let cause = format!(
                "its map {} is a world too, and worlds may not refer to each other, or in a circle",
                quoted(&name)
            );
            return Err(source.error(fault(cause, "list only maps")));
        }
        maps.push((map, at));
    }
    Ok(Some(maps))
}
