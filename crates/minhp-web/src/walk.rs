//! How the user's own walk stands.

use minhp::{Level, Outcome, Pos, Step};
use minhp_draw::Scene;
use serde_json::{Value, json};

/// Where the links from a room lead.
fn landings(level: &Level, from: Pos) -> Vec<Pos> {
    let links = level.single_links().filter(|link| link.from == from);
    let mut landings = Vec::from_iter(links.map(|link| link.to));
    for group in level.portals() {
        if group.portals.iter().any(|&(portal, _)| portal == from) {
            landings.extend(group.landings.iter().filter(|&&to| to != from));
        }
    }
    landings
}

pub(crate) fn report(scene: &Scene, health: i64, steps: &str) -> crate::Outcome<Value> {
    let (level, notation, options) =
        (scene.level(), scene.level().notation(), crate::quick_options());
    let walk = minhp::replay(level, health, &notation.parse_route(steps)?, &options)?;
    let here = walk.last();
    let moves = level.moves().iter().map(|&step| Step::Move(step));
    let links = landings(level, here.pos).into_iter().map(Step::Link);
    let ways = moves
        .chain(links)
        .filter_map(|step| Some((notation.step(step), level.destination(here.pos, step)?)));
    let (names, mut rooms): (Vec<_>, Vec<_>) = ways.unzip();
    rooms.push(here.pos);
    let cells = scene.cells_of(&rooms);
    Ok(json!({
        "cell": cells.last(),
        "health": here.health.to_string(),
        "beforeRefill": here.before_refill.map(|health| health.to_string()),
        "hasArrived": walk.outcome() == Outcome::Arrived,
        "isDead": walk.outcome() == Outcome::Died,
        "obstacle": walk.obstacle().map(|(_, obstacle)| obstacle.to_string()),
        "isHopeless": walk.obstacle().is_none() && minhp::is_hopeless(level, &walk, &options)?,
        "ways": Vec::from_iter(names.iter().zip(&cells)),
    }))
}
