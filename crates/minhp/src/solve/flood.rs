//! Where the walker can get when health is no object.

use std::collections::VecDeque;

use crate::{Level, Reason};

pub(crate) struct Flood {
    pub(crate) rooms: Vec<bool>,
    /// The key of the first door that stayed shut.
    missing_key: Option<usize>,
}

/// Floods the level from the start. Unless `doors_open`, a door opens once its
/// key has been met anywhere, which is exact when moves can be taken back.
pub(crate) fn flood(level: &Level, doors_open: bool) -> Flood {
    let grid = &level.grid;
    let mut rooms = vec![false; grid.cells.len()];
    let mut held = vec![doors_open; level.key_names.len()];
    let mut waiting = vec![Vec::new(); held.len()];
    let mut queue = VecDeque::from([level.start]);
    while let Some(pos) = queue.pop_front() {
        let index = grid.index(pos);
        let items = level.items(index);
        if let Some(&key) = items.doors.iter().find(|&&key| !held[key]) {
            waiting[key].push(pos);
        } else if !std::mem::replace(&mut rooms[index], true) && !level.is_goal(pos) {
            for &key in &items.keys {
                held[key] = true;
                queue.extend(waiting[key].drain(..));
            }
            let onward = level.neighbours(pos).map(|(_, to)| to);
            queue.extend(onward.filter(|&to| !rooms[grid.index(to)]));
        }
    }
    Flood { rooms, missing_key: waiting.iter().position(|doors| !doors.is_empty()) }
}

/// What keeps the walker from every goal whatever the health, if a flood shows it.
pub(crate) fn obstacle(level: &Level) -> Option<Reason> {
    let arrives = |flood: &Flood| level.goals.iter().any(|&g| flood.rooms[level.grid.index(g)]);
    let shut = flood(level, false);
    if arrives(&shut) {
        return None;
    }
    Some(match shut.missing_key {
        Some(key) if arrives(&flood(level, true)) => Reason::Key(level.key_names[key].clone()),
        _ => Reason::Walls,
    })
}
