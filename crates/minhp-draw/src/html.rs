//! A scene as a page. The script only shows what is computed here.

use minhp::{Move, Pos, Route};
use serde_json::{Value, json};

use crate::figure::SIDE;
use crate::findings::EXPLORABLE_ROOMS;
use crate::map::{BORDER, Map};
use crate::svg::{self, escape};
use crate::{Scene, chart, legend};

const MAX_VISITS: usize = 20_000;
const MAX_TRADEOFFS: usize = 200;

/// JavaScript's numbers would round a large health, so it travels as text.
fn exact(number: i64) -> Value {
    if number.abs() < 1 << 53 { number.into() } else { number.to_string().into() }
}

/// A move as the digit of its direction on a 3 × 3 pad.
fn digit(step: Option<Move>) -> char {
    let (rows, cols) = step.map_or((0, 0), Move::offset);
    char::from(b'0' + (3 * rows + cols + 4) as u8)
}

fn route_data(route: &Route) -> Value {
    let moves: String =
        route.stretches().flat_map(|(moves, _)| moves).map(|&step| digit(Some(step))).collect();
    // A route with links is not traced again over the picture.
    let moves = if moves.contains(digit(None)) { "" } else { &moves };
    json!({ "moves": moves, "text": route.to_string() })
}

fn room_data(scene: &Scene) -> Value {
    let (level, cols) = (&scene.level, scene.size().1);
    let index = |pos: Pos| pos.row * cols + pos.col;
    let items = scene.rooms().filter_map(|pos| {
        let room = level
            .room(pos)
            .filter(|room| room.once != 0 || room.refills || !room.keys.is_empty() || !room.doors.is_empty())?;
        Some((
            index(pos).to_string(),
            json!({ "once": room.once, "keys": room.keys, "doors": room.doors, "refills": room.refills }),
        ))
    });
    let table = scene.found.table.as_ref();
    let tradeoffs = &scene.found.tradeoffs;
    // First moves do not say where a link leads, or how a forced room is left.
    let has_plain_moves = level.links().len() == 0
        && scene
            .rooms()
            .filter_map(|pos| level.room(pos))
            .all(|room| room.exits.is_none() && !room.is_forced);
    let tradeoff = |point: &minhp::Tradeoff| json!({ "health": exact(point.health), "endHealth": exact(point.end_health), "route": route_data(&point.route) });
    let visit = |visit: &minhp::Visit| {
        json!([index(visit.pos), visit.step.to_string(), exact(visit.health)])
    };
    let visits = scene.found.walk.as_ref().map(|walk| {
        let stride = walk.outline().len().div_ceil(MAX_VISITS);
        let mut visits: Vec<_> =
            walk.outline().iter().copied().step_by(stride).chain([walk.last()]).collect();
        visits.dedup();
        visits.iter().map(visit).collect::<Value>()
    });
    json!({
        "values": scene.rooms().map(|pos| level.room(pos).map(|room| room.value)).collect::<Vec<_>>(),
        "items": items.collect::<Value>(),
        "needs": table.map(|table| scene.rooms().map(|pos| table.get(pos).map(exact)).collect::<Vec<_>>()),
        "firstMoves": table.filter(|_| has_plain_moves).map(|table| scene.rooms().map(|pos| digit(table.first_move(pos))).collect::<String>()),
        "route": scene.route().map(route_data),
        "start": index(level.start()),
        "need": scene.found.answer.need().map(exact),
        "atLeast": scene.found.answer.at_least().map(exact),
        "floor": exact(level.rules().floor),
        "visits": visits,
        "isClassic": level.rules().is_classic(scene.size().0, cols) && table.is_some() && has_plain_moves,
        "tradeoffCount": tradeoffs.len(),
        "tradeoffs": tradeoffs.iter().take(MAX_TRADEOFFS).map(tradeoff).collect::<Vec<_>>(),
    })
}

pub(crate) fn render(scene: &Scene) -> String {
    let (rows, cols) = scene.size();
    let map = Map::new(scene, (880.0, 800.0));
    let chart = chart::draw(scene, (SIDE, 150.0));
    let is_explorable = rows * cols <= EXPLORABLE_ROOMS && !map.patches.is_reduced();
    let mut remarks = scene.remarks();
    if !is_explorable {
        remarks.push(format!("At {rows} × {cols} rooms this level is too large to explore, so this is a reduced picture."));
    }
    let data = json!({
        "rows": rows,
        "cols": cols,
        "size": map.size(),
        "border": BORDER,
        "patch": map.patch,
        "axis": chart.as_ref().map(|chart| chart.1),
        "rooms": is_explorable.then(|| room_data(scene)),
    });
    let part = |name: &str| match name {
        "headline" => escape(&scene.headline()),
        "remarks" => escape(&remarks.join(" ")),
        "floor" => svg::render(&map.floor(), "The rooms"),
        "overlay" => svg::render(&map.overlay(), "The route and what lies in the rooms"),
        "chart" => chart
            .as_ref()
            .map_or(String::new(), |chart| svg::render(&chart.0, "Health along the route")),
        "legend" => svg::render(&legend::draw(scene, &map, SIDE), "Legend"),
        // No `<` may end the script element early.
        "data" => data.to_string().replace('<', "\\u003c"),
        "style" => include_str!("page/page.css").to_owned(),
        "script" => include_str!("page/page.js").to_owned(),
        _ => unreachable!("the page has no part {name}"),
    };
    // One pass, so that a user's text is never taken for a placeholder.
    let pieces = include_str!("page/page.html").split("%%").enumerate();
    pieces.map(|(nth, piece)| if nth % 2 == 1 { part(piece) } else { piece.to_owned() }).collect()
}
