//! Tiled's `.world` files, which list maps or find them by a pattern.

use regex_lite::Regex;
use serde::Deserialize;

use super::model::Loose;
use super::parse::parse;
use crate::error::{Error, fault, quoted};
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

/// Each map with its place in pixels; `None` if the file is no world.
pub(super) fn maps<'a>(origin: &Origin<'a>) -> Result<Option<Vec<(Origin<'a>, Point)>>, Error> {
    if !has_a_world(origin)? {
        return Ok(None);
    }
    let world: World = parse(&origin.source)?;
    let refuse = |cause: String, help| origin.source.error(fault(cause, help));
    let mut listed =
        Vec::from_iter(world.maps.into_iter().map(|map| (map.file_name, (map.x.0, map.y.0))));
    for pattern in world.patterns {
        let regex = Regex::new(&pattern.regexp).ok().filter(|regex| regex.captures_len() == 3);
        let regex = regex.ok_or_else(|| {
            let cause = format!(
                "the pattern {} is no regular expression with two groups",
                quoted(&pattern.regexp)
            );
            refuse(cause, "let one group take x from the file's name, and the next y")
        })?;
        for name in origin.reading.list(origin.folder()) {
            let Some(found) =
                regex.captures(&name).filter(|_| listed.iter().all(|map| map.0 != name))
            else {
                continue;
            };
            let place = |nth, multiplier: Option<Loose<f64>>, offset: Loose<f64>| {
                let number = found.get(nth)?.as_str().parse::<i32>().ok()?;
                Some(f64::from(number) * multiplier.map_or(1.0, |times| times.0) + offset.0)
            };
            let at = place(1, pattern.multiplier_x, pattern.offset_x).zip(place(
                2,
                pattern.multiplier_y,
                pattern.offset_y,
            ));
            let misfit = || {
                refuse(
                    format!("its pattern finds no numbers in {}", quoted(&name)),
                    "narrow the pattern",
                )
            };
            listed.push((name.clone(), at.ok_or_else(misfit)?));
        }
    }
    if listed.is_empty() {
        return Err(refuse(
            "this world has no maps".into(),
            "list some, or put those of its pattern beside it",
        ));
    }
    let open = |(name, at): (String, Point)| {
        let map = origin.follow("map", &name)?;
        if has_a_world(&map)? {
            let cause = format!(
                "its map {} is a world too, and worlds may not refer to each other, or in a circle",
                quoted(&name)
            );
            return Err(refuse(cause, "list only maps"));
        }
        Ok((map, at))
    };
    listed.into_iter().map(open).collect::<Result<_, _>>().map(Some)
}
