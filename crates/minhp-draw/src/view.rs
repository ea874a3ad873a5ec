//! A scene as data for the viewer, which only shows it. `viewer/types.d.ts` has its shape.

use minhp::{Layout, Pos, Stagger, Step, Tiling};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::arrangement::Block;
use crate::findings::EXPLORABLE_ROOMS;
use crate::marks::{Mark, Marks};
use crate::network::{Network, Road};
use crate::passages::{Passages, is_across};
use crate::patches::{Patch, Patches};
use crate::scene::plain_text;
use crate::{ColorBy, Scene};

/// The most patches along a side of a level that is too large to explore.
const REDUCED_SIDE: usize = 250;
const MAX_FAR_LINKS: usize = 20_000;
const MAX_EVENTS: usize = 500;

/// JavaScript's numbers would round a large health, so it travels as text.
#[derive(Clone, Copy)]
pub(crate) struct Exact(pub(crate) i64);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.unsigned_abs() < 1 << 53 {
            serializer.serialize_i64(self.0)
        } else {
            serializer.collect_str(&self.0)
        }
    }
}

/// What there is one of for each cell. It is kept apart from the rest, which is small.
#[derive(Serialize, Default)]
struct Cells {
    /// `#` for a wall, a space outside the maps, `/` where there is no colour, else `.`.
    kinds: String,
    values: Vec<Option<Exact>>,
    needs: Vec<Option<Exact>>,
    /// The cell that the best route goes on to, and that move; empty if not known.
    next: Vec<Option<(usize, String)>>,
    heights: Vec<Option<f32>>,
}

/// The most patches along a side of the board.
fn max_side(scene: &Scene) -> usize {
    let (rows, cols) = scene.arrangement.size;
    if rows.saturating_mul(cols) <= EXPLORABLE_ROOMS { usize::MAX } else { REDUCED_SIDE }
}

/// Points to three decimals, which keeps a page small.
pub(crate) fn short(points: &[(f32, f32)]) -> Vec<[f64; 2]> {
    points
        .iter()
        .map(|&(x, y)| [x, y].map(|at| (f64::from(at) * 1000.0).round() / 1000.0))
        .collect()
}

pub(crate) struct View<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) patches: Patches<'a>,
    pub(crate) network: Option<Network>,
}

impl<'a> View<'a> {
    pub(crate) fn new(scene: &'a Scene) -> Self {
        let network = matches!(scene.level.layout(), Layout::Graph(_))
            .then(|| Network::new(&scene.level, (1000.0, 1000.0)));
        Self { scene, patches: Patches::new(scene, max_side(scene), max_side(scene)), network }
    }

    pub(crate) fn cell(&self, pos: Pos) -> usize {
        self.patches.number_of(pos)
    }

    fn cells(&self) -> Cells {
        let all = &self.patches.all;
        let kind = |patch: &Patch| match patch {
            Patch::Wall => '#',
            Patch::Outside => ' ',
            Patch::Beyond => '/',
            Patch::Amount(_) => '.',
        };
        let mut cells = Cells { kinds: all.iter().map(kind).collect(), ..Cells::default() };
        let means = all.iter().map(|patch| Some(Exact(patch.amount()?.round() as i64)));
        match (self.patches.is_reduced(), self.scene.color_by) {
            (true, ColorBy::Need) => cells.needs = means.collect(),
            (true, _) => cells.values = means.collect(),
            (false, _) => self.fill(&mut cells),
        }
        cells
    }

    fn fill(&self, cells: &mut Cells) {
        let Scene { level, found, .. } = self.scene;
        cells.values = self.by_cell(|pos| self.scene.value(pos).map(Exact));
        if let Some(terrain) = level.terrain() {
            cells.heights = self.by_cell(|pos| Some(terrain.height(pos)? as f32));
        }
        let Some(table) = &found.table else { return };
        cells.needs = self.by_cell(|pos| table.get(pos).map(Exact));
        // First moves do not say where a link leads, or how a forced room or a waypoint is left.
        if found.range.is_none() && level.links().len() == 0 && level.rules().via.is_empty() {
            cells.next = self.by_cell(|pos| {
                let step = table.first_move(pos)?;
                Some((self.cell(level.destination(pos, Step::Move(step))?), step.to_string()))
            });
        }
    }

    /// Something of each room that is no wall.
    fn by_cell<T: Clone>(&self, of_room: impl Fn(Pos) -> Option<T>) -> Vec<Option<T>> {
        let mut all = vec![None; self.patches.all.len()];
        for pos in self.scene.rooms().filter(|&pos| self.scene.level.grid().get(pos).is_some()) {
            all[self.cell(pos)] = of_room(pos);
        }
        all
    }

    fn graph(&self) -> Option<Value> {
        let (level, network) = (&self.scene.level, self.network.as_ref()?);
        let road = |Road { ends, line }| (ends.0, ends.1, short(&line));
        let roads = Vec::from_iter(network.roads(level).into_iter().map(road));
        let names =
            Vec::from_iter(level.notation().atlas.nodes().iter().map(|name| plain_text(name)));
        Some(json!({ "names": names, "roads": roads, "points": short(&network.nodes) }))
    }

    /// The length of a cell from side to side or of a unit of the nodes' square, and what that is in.
    fn ground(&self) -> Option<(f64, Option<&str>)> {
        let level = &self.scene.level;
        match &self.network {
            Some(network) => Some((network.metres?, Some("m"))),
            None => Some((
                level.terrain()?.spacing().1 * self.patches.span.1 as f64,
                level.notation().length_unit.as_deref(),
            )),
        }
    }

    /// By cell: its lasting value, and sentences about what else it does.
    fn contents(&self) -> serde_json::Map<String, Value> {
        let (scene, mut contents) = (self.scene, serde_json::Map::new());
        if self.patches.is_reduced() || scene.level.has_only_values() {
            return contents;
        }
        for pos in scene.rooms() {
            let Some(room) = scene.level.room(pos) else { continue };
            let words = scene.contents(&room);
            if !words.is_empty() {
                contents.insert(self.cell(pos).to_string(), json!([room.value, words]));
            }
        }
        contents
    }

    /// The lists of entries that act on a room, and for each cell the number of its list.
    fn origins(&self) -> Option<Value> {
        if self.patches.is_reduced() || self.scene.origins.is_empty() {
            return None;
        }
        let mut by_cell = vec![Vec::new(); self.patches.all.len()];
        for (pos, origin) in &self.scene.origins {
            let own = &mut by_cell[self.cell(*pos)];
            own.extend((!own.contains(&&**origin)).then_some(&**origin));
        }
        let (mut lists, mut numbers) = (Vec::new(), std::collections::HashMap::new());
        let cells = Vec::from_iter(by_cell.iter().map(|own| {
            *numbers.entry(own).or_insert_with(|| {
                lists.push(Vec::from_iter(own.iter().map(|origin| plain_text(origin))));
                lists.len() - 1
            })
        }));
        Some(json!({ "lists": lists, "cells": cells }))
    }

    fn exits(&self, passages: &Passages) -> Vec<(Pos, Pos)> {
        let mut pairs = Vec::new();
        for (pos, exits) in &passages.exits {
            let destination = |&step| self.scene.level.destination(*pos, Step::Move(step));
            pairs.extend(exits.iter().filter_map(destination).map(|to| (*pos, to)));
        }
        pairs
    }

    /// The links between maps, if they are too many to be drawn all at once.
    fn far_links(&self, passages: &Passages) -> Vec<[usize; 2]> {
        let level = &self.scene.level;
        let links = level.links().take(if passages.stubs.is_empty() { 0 } else { MAX_FAR_LINKS });
        let across = links.filter(|link| is_across(level, link.from, link.to));
        across.map(|link| [self.cell(link.from), self.cell(link.to)]).collect()
    }

    fn board(&self) -> Value {
        let (scene, patches, tiling) = (self.scene, &self.patches, self.scene.level.rules().tiling);
        let (marks, passages) =
            (Marks::find(scene, patches), Passages::find(&scene.level, patches));
        let shape = match tiling {
            Tiling::Hexagons(_) if !patches.is_reduced() => "hexagon",
            Tiling::Diamonds(_) if !patches.is_reduced() => "diamond",
            _ => "square",
        };
        let look = |mark: Mark| json!({ "letter": mark.letter(), "look": mark.look(), "standsOut": mark.stands_out() });
        // The viewer places the tightest mark, which goes with the route that is chosen.
        let placed = marks
            .all
            .iter()
            .filter(|mark| mark.0 != Mark::Tightest)
            .map(|&(mark, pos)| (self.cell(pos), look(mark)));
        let legend = marks.kinds().into_iter().map(|(mark, name)| (name, look(mark)));
        let map =
            |map: &Block| json!({ "name": plain_text(&map.name), "at": map.at, "size": map.size });
        let cells = |pairs: &[(Pos, Pos)]| {
            Vec::from_iter(pairs.iter().map(|&(from, to)| [self.cell(from), self.cell(to)]))
        };
        json!({
            "rows": patches.rows,
            "cols": patches.cols,
            "span": patches.span,
            "shape": shape,
            "byRow": tiling.stagger().is_some_and(Stagger::is_by_row),
            "shiftsOdd": tiling.stagger().is_some_and(|stagger| stagger.shifts(1)),
            "maps": Vec::from_iter(scene.arrangement.blocks.iter().map(map)),
            "graph": self.graph(),
            "ground": self.ground(),
            "shades": Vec::from_iter(patches.shades.iter().map(|shade| (shade * 100.0) as u8)),
            "marks": Vec::from_iter(placed),
            "tightest": look(Mark::Tightest),
            "legend": Vec::from_iter(legend),
            "contents": self.contents(),
            "origins": self.origins(),
            "links": cells(&passages.links),
            "farLinks": self.far_links(&passages),
            "fences": cells(&passages.fences),
            "exits": cells(&self.exits(&passages)),
        })
    }

    /// Whether the table can be explained step by step.
    fn is_classic(&self) -> bool {
        let (level, patches) = (&self.scene.level, &self.patches);
        level.rules().is_classic(patches.rows, patches.cols)
            && level.has_only_values()
            && level.terrain().is_none()
            && level.notation().atlas.size().is_none()
            && !patches.is_reduced()
            && self.scene.found.range.is_none()
    }

    fn level(&self) -> Value {
        let (scene, Scene { level, found, .. }) = (self.scene, self.scene);
        let mut remarks = scene.level_remarks();
        remarks.extend(self.patches.reduction_note());
        json!({
            "headline": scene.headline(),
            "remarks": remarks,
            "itinerary": scene.itinerary(MAX_EVENTS),
            "rules": scene.rules_in_force(),
            "unit": level.notation().resolution.unwrap_or(minhp::Resolution::ONE).as_fraction(),
            "chargeUnit": level.notation().unit.as_deref().map(plain_text),
            "board": self.board(),
            "colorBy": if scene.color_by == ColorBy::Need { "need" } else { "value" },
            "colorWords": scene.color_words(),
            "colorRange": self.patches.range,
            "isRange": found.range.is_some(),
            "blocker": found.blocker.as_ref().map(|blocker| self.cell(blocker.pos)),
            "isClassic": self.is_classic(),
            "start": self.cell(level.start()),
            "startingKeys": Vec::from_iter(level.rules().keys.iter().map(|(name, count)| (plain_text(name), count))),
            "floor": Exact(level.rules().floor),
            "cap": level.rules().cap.map(Exact),
            "need": found.answer.need().filter(|_| !found.has_no_start && found.reached.is_none()).map(Exact),
            "tripHealth": scene.trip().and_then(minhp::Trip::health).map(Exact),
            "atLeast": found.answer.at_least().map(Exact),
            "route": scene.route().map(|route| self.route(route)),
            "tradeoffs": self.tradeoffs(),
            "tradeoffCount": found.tradeoffs.len(),
        })
    }
}

impl Scene {
    /// The viewer's cell for each room. This is for the playground, and may change.
    #[doc(hidden)]
    pub fn cells_of(&self, rooms: &[Pos]) -> Vec<usize> {
        let patches = Patches::empty(self, max_side(self), max_side(self));
        rooms.iter().map(|&pos| patches.number_of(pos)).collect()
    }
}

pub(crate) fn render(scene: &Scene) -> String {
    #[derive(Serialize)]
    struct Whole {
        #[serde(flatten)]
        level: Value,
        cells: Cells,
    }
    let view = View::new(scene);
    serde_json::to_string(&Whole { level: view.level(), cells: view.cells() })
        .expect("every key is a string")
}
