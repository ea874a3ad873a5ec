//! Where the walker can get when health and doors are no object.

use std::sync::Arc;

use crate::space::Space;
use crate::{Error, Layout, Level, Moves, Pos, Reason, Rules, memory};

/// For each room, whether some walk enters it.
pub(crate) fn rooms(level: &Level) -> Result<Vec<bool>, Error> {
    let (space, mut is_reached) = (level.any_space()?, flood(level, false)?);
    for node in level.grid.cells.len()..space.first_hub() {
        is_reached[space.room(node)] |= is_reached[node];
    }
    is_reached.truncate(level.grid.cells.len());
    Ok(is_reached)
}

/// For each node, whether some walk enters it.
///
/// At first the nearest rooms come first, so that little is looked at if it `ends_at_a_goal` nearby.
/// Later the last one met does, which is kinder to the cache.
fn flood(level: &Level, ends_at_a_goal: bool) -> Result<Vec<bool>, Error> {
    const NEAR: usize = 1 << 16;
    let space = level.any_space()?;
    let mut is_reached = memory::zeros(space.node_count())?;
    let (mut todo, mut done, mut hops) = (vec![level.start_node() as u32], 0, Vec::new());
    is_reached[level.start_node()] = true;
    while done < todo.len() {
        let node = todo[if done < NEAR { done } else { todo.len() - 1 }];
        if done < NEAR {
            done += 1;
        } else {
            todo.pop();
        }
        if !level.is_goal_node(&space, node as usize) {
            for hop in space.hops_from(node as usize, &mut hops) {
                if !std::mem::replace(&mut is_reached[hop.node as usize], true) {
                    memory::push(&mut todo, hop.node)?;
                }
            }
        } else if ends_at_a_goal {
            break;
        }
    }
    Ok(is_reached)
}

fn arrives(level: &Level) -> Result<bool, Error> {
    let is_reached = flood(level, true)?;
    Ok(level.goal_nodes(&level.any_space()?).into_iter().any(|goal| is_reached[goal]))
}

/// What keeps the walker from every goal, whatever the health and the keys.
pub(crate) fn obstacle(level: &Level) -> Result<Option<Reason>, Error> {
    if arrives(level)? {
        return Ok(None);
    } else if let Some(passages) = level.passages.without_exits() {
        let mut open = level.try_clone()?;
        open.passages = Arc::new(passages);
        if arrives(&open)? {
            return Ok(Some(Reason::OneWay));
        }
    }
    if level.terrain().is_some() && arrives(&Level { layout: Layout::Grid, ..level.try_clone()? })?
    {
        return Ok(Some(Reason::Grade));
    }
    Ok(Some(match !level.passages.has_links() && level.is_one_square_grid() {
        true => why_no_way(&level.rules, level.start, &level.goals),
        false => Reason::Walls,
    }))
}

/// Why ordinary moves lead to no goal, given that they do not.
pub(crate) fn why_no_way(rules: &Rules, start: Pos, goals: &[Pos]) -> Reason {
    let from = rules.via.last().unwrap_or(&start);
    let is_behind = |goal: &Pos| goal.row < from.row || goal.col < from.col;
    if rules.moves == Moves::RightDown && goals.iter().all(is_behind) {
        Reason::Moves
    } else {
        Reason::Walls
    }
}
