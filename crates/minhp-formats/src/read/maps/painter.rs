//! Looks the tiles and objects of an editor's map up in the legend, and paints them.

use std::collections::HashMap;
use std::rc::Rc;

use minhp::{Move, Moves, Pos};

use super::canvas::Canvas;
use super::projection::Frame;
use super::shape::Shape;
use crate::error::{Fault, fault, quoted};
use crate::read::job::Reading;
use crate::rules::effect::{Effect, Thing};
use crate::rules::legend::Legend;
use crate::rules::settings::Settings;

pub(crate) const NO_WALL: &str = "the map has no wall at all; say what a wall is with `wall = true` in the rules file, which `minhp legend` starts";

pub(super) struct Object {
    /// What references call it.
    pub(super) id: String,
    /// What messages call it.
    pub(super) title: String,
    pub(super) thing: Thing,
    pub(super) shape: Shape,
    /// The editor's x and y of the room that it stands in, where it has one of its own.
    pub(super) foot: Option<(i64, i64)>,
}

/// How a tile's image is mirrored. The diagonal comes first.
#[derive(Clone, Copy)]
pub(super) struct Flip {
    pub(super) diagonally: bool,
    pub(super) across: bool,
    pub(super) upside_down: bool,
}

impl Flip {
    fn changes(self, moves: &[Move]) -> bool {
        let ends = || moves.iter().filter_map(|step| step.apply(Pos::new(1, 1)));
        let flipped = |Pos { row, col }| {
            let (row, col) = if self.diagonally { (col, row) } else { (row, col) };
            Pos::new(
                if self.upside_down { 2 - row } else { row },
                if self.across { 2 - col } else { col },
            )
        };
        ends().map(flipped).any(|moved| ends().all(|end| end != moved))
    }
}

pub(super) struct Painter<'a> {
    reading: &'a Reading,
    legend: &'a Legend,
    settings: &'a Settings,
    pub(super) frame: Frame,
    pub(super) canvas: Canvas,
    pub(super) warnings: Vec<String>,
    /// The tileset in which each id was first met that an entry names alone.
    tileset_of_id: HashMap<u32, String>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        reading: &'a Reading,
        legend: &'a Legend,
        settings: &'a Settings,
        frame: Frame,
    ) -> Result<Self, Fault> {
        let canvas = Canvas::new(reading, frame.rows, frame.cols)?;
        let (warnings, tileset_of_id) = (Vec::new(), HashMap::new());
        Ok(Self { reading, legend, settings, frame, canvas, warnings, tileset_of_id })
    }

    pub(super) fn tile_effect(&mut self, thing: &Thing) -> Result<Option<Rc<Effect>>, Fault> {
        if let Some((tileset, id)) = &thing.tile
            && !thing.needs_tileset
            && let Some(line) = self.legend.line_with_only_id(*id)
            && self.tileset_of_id.entry(*id).or_insert_with(|| tileset.clone()) != tileset
        {
            let cause = format!(
                "several tilesets have a tile {id}, so the entry on line {line} of the rules is unclear"
            );
            let help = format!("add `tileset = \"{tileset}\"` to it, or another tileset's name");
            return Err(fault(cause, help));
        }
        self.legend.effect(thing, self.reading.scale)
    }

    /// Warns once if a tile's exits or fences would be others if they were flipped with its image.
    pub(super) fn check_flip(&mut self, effect: &Effect, flip: Flip) {
        const WARNING: &str = "a tile with `exits` or a `fence` is drawn flipped or turned, but those stay as the rules give them; use a tile of its own for each direction";
        let mut lists = effect.exits.iter().chain([&effect.fences]);
        if lists.any(|moves| flip.changes(moves)) && !self.warnings.iter().any(|it| it == WARNING) {
            self.warnings.push(WARNING.to_owned());
        }
    }

    /// `exists` says whether there is an object of some id.
    pub(super) fn paint_object(
        &mut self,
        Object { id, title, thing, shape, foot }: &Object,
        exists: impl Fn(&str) -> bool,
    ) -> Result<(), Fault> {
        let effect =
            self.legend.effect(thing, self.reading.scale).map_err(|fault| fault.within(title))?;
        if effect.is_none() && !self.legend.may_refer() {
            return Ok(());
        }
        let mut rooms = shape.rooms(self.frame);
        let mut is_a_fence = false;
        if effect.as_ref().is_some_and(|effect| effect.wall) {
            let (fences, tiling) = (shape.crossings(self.frame, &rooms), self.canvas.tiling);
            let allowed = tiling.moves(self.settings.moves.unwrap_or(Moves::Four));
            is_a_fence = fences.iter().any(|fence| allowed.contains(&fence.1));
            self.canvas.fences.extend(fences);
        }
        if rooms.is_empty() && !is_a_fence {
            let (x, y) = shape.centre();
            rooms.extend(self.frame.pos(x, y));
        }
        if rooms.is_empty() && effect.as_ref().is_some_and(|effect| effect.start || effect.goal) {
            rooms.extend(shape.room_on_the_edge(self.frame));
        }
        if self.legend.may_refer() {
            self.canvas.objects.insert(id.clone(), rooms.clone());
        }
        let Some(effect) = effect else { return Ok(()) };
        if let Some(id) = effect.references.iter().flat_map(|found| &found.1).find(|id| !exists(id))
        {
            let cause =
                format!("{title} refers to the object {}, which does not exist", quoted(id));
            return Err(fault(cause, "point that property at another object, or clear it"));
        }
        if rooms.is_empty() && self.is_an_end(&effect) {
            let cause = format!("{title} is the start or a goal, but lies outside the map");
            return Err(fault(cause, "move it into a room"));
        } else if rooms.is_empty() && !is_a_fence {
            self.warnings.push(format!("{title} lies outside the map and does nothing"));
        }
        let (true, Some((x, y))) = (effect.start, *foot) else {
            return self.canvas.paint(&rooms, &effect);
        };
        // A walker who is taller than a room starts where it stands, which may be on the map's edge.
        let (row, col) = (y - self.frame.top, x - self.frame.left);
        let distance = |pos: &&Pos| row.abs_diff(pos.row as i64) + col.abs_diff(pos.col as i64);
        self.canvas.starts.extend(rooms.iter().min_by_key(distance));
        self.canvas.paint(&rooms, &Rc::new(Effect { start: false, ..(*effect).clone() }))
    }

    /// Whether it marks a start or a goal that no option replaces.
    fn is_an_end(&self, effect: &Effect) -> bool {
        let given = self.settings.for_the_level();
        effect.start && given.start.is_none() || effect.goal && given.goals.is_empty()
    }

    pub(super) fn finish(mut self) -> (Canvas, Vec<String>) {
        if !self.canvas.has_walls() {
            self.warnings.push(NO_WALL.into());
        }
        for pos in self.frame.padding_rooms() {
            self.canvas.walls[pos.row * self.frame.cols + pos.col] = true;
        }
        (self.canvas, self.warnings)
    }
}
