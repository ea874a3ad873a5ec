//! How the user's own walk stands.

use minhp::{Outcome, Step};
use minhp_draw::Scene;
use serde_json::{Value, json};

pub(crate) fn report(scene: &Scene, health: i64, steps: &str) -> crate::Outcome<Value> {
    let (level, notation) = (scene.level(), scene.level().notation());
    let walk = level.replay(health, &notation.parse_route(steps)?)?;
    let here = walk.last();
    let moves = level.moves().iter().map(|&step| Step::Move(step));
    let links = level.links().filter(|link| link.from == here.pos).map(|link| Step::Link(link.to));
    let ways = moves
        .chain(links)
        .filter_map(|step| Some((notation.step(step), level.destination(here.pos, step)?)));
    let (names, mut rooms): (Vec<_>, Vec<_>) = ways.unzip();
    rooms.push(here.pos);
    let cells = scene.cells_of(&rooms);
    Ok(json!({
        "cell": cells.last(),
        "health": here.health.to_string(),
        "hasArrived": walk.outcome() == Outcome::Arrived,
        "isDead": walk.outcome() == Outcome::Died,
        "obstacle": walk.obstacle().map(|(_, obstacle)| obstacle.to_string()),
        "isHopeless": walk.obstacle().is_none() && level.is_hopeless(&walk, &crate::quick_options())?,
        "ways": Vec::from_iter(names.iter().zip(&cells)),
    }))
}
