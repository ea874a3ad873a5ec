//! How the user's own walk stands.

use std::collections::{BTreeMap, HashSet};

use minhp::{Level, Object, Options, Outcome, Pos, Step, Walk};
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
    // A step names only its room, so parallel edges are one way.
    let mut seen = HashSet::new();
    landings.retain(|&to| seen.insert(to));
    landings
}

/// The rooms of the potions, monsters and keys that a walk has used up, and of the doors that it has paid for.
fn used_up(level: &Level, walk: &Walk) -> Vec<Pos> {
    let entered = HashSet::<Pos>::from_iter(walk.outline().iter().map(|visit| visit.pos));
    let has_acted =
        |pos: &&Pos| level.grid().get(**pos) != level.room(**pos).map(|room| room.value);
    let mut used = Vec::from_iter(entered.iter().filter(has_acted).copied());
    for (object, rooms) in level.objects() {
        let lasts = matches!(object, Object::Damage(_))
            || matches!(object, Object::Door(_, lock) if !lock.spends);
        if !lasts && rooms.iter().any(|pos| entered.contains(pos)) {
            used.extend(rooms);
        }
    }
    used
}

fn keys_in_hand<'a>(level: &'a Level, walk: &'a Walk) -> Vec<(&'a String, u64)> {
    let mut held =
        BTreeMap::from_iter(level.rules().keys.iter().map(|(name, &count)| (name, count.into())));
    held.extend(walk.keys().iter().map(|event| (&event.key, event.held)));
    held.into_iter().collect()
}

pub(crate) fn report(
    scene: &Scene,
    health: i64,
    steps: &str,
    options: &Options,
) -> crate::Outcome<Value> {
    let (level, notation) = (scene.level(), scene.level().notation());
    let walk = minhp::replay(level, health, &notation.parse_route(steps)?, options)?;
    // A walk that is blocked at its start has entered no room.
    let can_arrive = match walk.obstacle() {
        None => minhp::can_still_arrive(level, &walk, options)?,
        Some(_) => Some(false),
    };
    let here = walk.last();
    let moves = level.moves().iter().map(|&step| Step::Move(step));
    let links = landings(level, here.pos).into_iter().map(Step::Link);
    let ways = moves
        .chain(links)
        .filter_map(|step| Some((notation.step(step), level.destination(here.pos, step)?)));
    let (names, mut rooms): (Vec<_>, Vec<_>) = ways.unzip();
    rooms.push(here.pos);
    let cells = scene.cells_of(&rooms);
    let waypoint = level.rules().via.get(walk.waypoints().len());
    Ok(json!({
        "waypoint": waypoint.and_then(|&pos| scene.cells_of(&[pos]).pop()),
        "cell": cells.last(),
        "health": here.health.to_string(),
        "beforeRefill": here.before_refill.map(|health| health.to_string()),
        "hasArrived": walk.outcome() == Outcome::Arrived,
        "isDead": walk.outcome() == Outcome::Died,
        "obstacle": walk.obstacle().map(|(_, obstacle)| obstacle.to_string()),
        "canArrive": can_arrive,
        "keys": keys_in_hand(level, &walk),
        "usedUp": scene.cells_of(&used_up(level, &walk)),
        "ways": Vec::from_iter(names.iter().zip(&cells)),
    }))
}
