//! Things whose rooms depend on their neighbours: those of `group` and `beside`.

use std::collections::HashMap;
use std::rc::Rc;

use minhp::{Grid, Layout, Level, Moves, Pos, Rules, Step, Tiling};

use crate::error::Fault;
use crate::read::maps::canvas::Canvas;
use crate::rules::effect::Effect;
use crate::rules::entry::Role;

type Things = Vec<(Vec<Pos>, Rc<Effect>)>;

/// A level that holds nothing, and tells which rooms touch by a side.
struct Neighbours(Level);

impl Neighbours {
    fn new(canvas: &Canvas, layout: &Layout, tiling: Tiling) -> Result<Self, Fault> {
        let (atlas, mut rules) = (layout.atlas(), Rules::default());
        (rules.moves, rules.tiling) = (Moves::Four, tiling);
        let grid = match atlas.size() {
            Some(_) => atlas.grid()?,
            None => Grid::new(vec![0; canvas.walls.len()], canvas.cols)?,
        };
        let layout = if atlas.is_graph() { layout.clone() } else { Layout::Maps(atlas) };
        Ok(Self(Level::on(layout, grid, rules, None)?))
    }

    /// A room, and those next to it.
    fn around(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        let next = move |&step| self.0.destination(pos, Step::Move(step));
        [pos].into_iter().chain(self.0.moves().iter().filter_map(next))
    }
}

/// Makes one thing of those that are grouped, and spreads the keys that are given beside a thing.
pub(super) fn reshape(canvas: &mut Canvas, layout: &Layout, tiling: Tiling) -> Result<(), Fault> {
    if !canvas.things().any(|(_, effect)| effect.group || effect.beside) {
        return Ok(());
    }
    let neighbours = Neighbours::new(canvas, layout, tiling)?;
    for (rooms, effect) in group(canvas.take_things(), &neighbours) {
        if !effect.beside {
            canvas.add_thing(rooms.into_iter(), effect)?;
            continue;
        }
        let mut rest = Effect::clone(&effect);
        let roles = Vec::from_iter(rest.roles.extract_if(.., |role| role.0 == Role::Key));
        let keys = Effect { roles, key_count: rest.key_count, ..Effect::default() };
        let around = Vec::from_iter(rooms.iter().flat_map(|&pos| neighbours.around(pos)));
        canvas.add_thing(around.into_iter(), keys.into())?;
        if rest.is_a_thing() {
            canvas.add_thing(rooms.into_iter(), rest.into())?;
        }
    }
    Ok(())
}

/// Tiles of one entry stay apart if their properties make them differ, as a red and a blue door do.
fn group(mut things: Things, neighbours: &Neighbours) -> Things {
    let mut grouped: HashMap<Pos, Vec<usize>> = HashMap::new();
    for (nth, (rooms, _)) in things.iter().enumerate().filter(|(_, thing)| thing.1.group) {
        rooms.iter().for_each(|&pos| grouped.entry(pos).or_default().push(nth));
    }
    for nth in 0..things.len() {
        let (mut rooms, mut done) = (std::mem::take(&mut things[nth].0), 0);
        while things[nth].1.group && done < rooms.len() {
            for pos in neighbours.around(rooms[done]) {
                for &other in grouped.get(&pos).into_iter().flatten() {
                    if other > nth && things[other].1 == things[nth].1 {
                        rooms.append(&mut things[other].0);
                    }
                }
            }
            done += 1;
        }
        things[nth].0 = rooms;
    }
    things.retain(|(rooms, _)| !rooms.is_empty());
    things
}
