//! A scene as data for the viewer, which only shows it. `viewer/types.d.ts` has its shape.

use minhp::{Pos, Route, Step, Tiling, Visit, Walk};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::findings::EXPLORABLE_ROOMS;
use crate::marks::{Mark, Marks};
use crate::passages::Passages;
use crate::patches::{Patch, Patches};
use crate::scene::plain_text;
use crate::{ColorBy, Scene, network};

/// The most patches along a side of a level that is too large to explore.
const REDUCED_SIDE: usize = 250;
const MAX_VISITS: usize = 20_000;
const MAX_TRADEOFFS: usize = 24;

/// JavaScript's numbers would round a large health, so it travels as text.
#[derive(Clone, Copy)]
struct Exact(i64);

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

struct View<'a> {
    scene: &'a Scene,
    patches: Patches,
}

impl<'a> View<'a> {
    fn new(scene: &'a Scene) -> Self {
        let (rows, cols) = scene.layout().size;
        let side =
            if rows.saturating_mul(cols) <= EXPLORABLE_ROOMS { usize::MAX } else { REDUCED_SIDE };
        Self { scene, patches: Patches::new(scene, side, side) }
    }

    fn cell(&self, pos: Pos) -> usize {
        let (row, col) = self.patches.of(pos);
        row * self.patches.cols + col
    }

    fn cells(&self) -> Cells {
        let (scene, level, all) = (self.scene, &self.scene.level, &self.patches.all);
        let kind = |patch: &Patch| match patch {
            Patch::Wall => '#',
            Patch::Outside => ' ',
            Patch::Beyond => '/',
            Patch::Amount(_) => '.',
        };
        let mut cells = Cells { kinds: all.iter().map(kind).collect(), ..Cells::default() };
        if self.patches.is_reduced() {
            let means = all.iter().map(|patch| {
                if let Patch::Amount(mean) = patch {
                    Some(Exact(mean.round() as i64))
                } else {
                    None
                }
            });
            *(if scene.color_by == ColorBy::Need { &mut cells.needs } else { &mut cells.values }) =
                means.collect();
            return cells;
        }
        // First moves do not say where a link leads, or how a forced room is left.
        let table = scene
            .found
            .table
            .as_ref()
            .filter(|_| scene.found.range.is_none() && level.links().len() == 0);
        let count = |is_known: bool| if is_known { all.len() } else { 0 };
        (cells.values, cells.needs) =
            (vec![None; all.len()], vec![None; count(scene.found.table.is_some())]);
        (cells.next, cells.heights) =
            (vec![None; count(table.is_some())], vec![None; count(level.terrain().is_some())]);
        for (pos, value) in scene.rooms().filter_map(|pos| Some((pos, scene.value(pos)?))) {
            let cell = self.cell(pos);
            cells.values[cell] = Some(Exact(value));
            if let Some(need) = scene.need(pos) {
                cells.needs[cell] = Some(Exact(need));
            }
            if let Some(step) = table.and_then(|table| table.first_move(pos)) {
                cells.next[cell] = level
                    .destination(pos, Step::Move(step))
                    .map(|to| (self.cell(to), step.to_string()));
            }
            if let Some(terrain) = level.terrain() {
                cells.heights[cell] = terrain.height(pos).map(|height| height as f32);
            }
        }
        cells
    }

    /// With the starting health H, a visit has `min(top, H + total)`. After a refill there is no total.
    fn visits(&self, walk: &Walk, full_walk: Option<&Walk>) -> Vec<Value> {
        let all = |walk: &Walk| {
            [
                walk.outline(),
                Vec::from_iter(
                    Some(walk.last()).filter(|last| walk.outline().last() != Some(last)),
                )
                .as_slice(),
            ]
            .concat()
        };
        let (visits, tops) = (all(walk), full_walk.map(all));
        let (stride, mut least, mut has_refilled) =
            (visits.len().div_ceil(MAX_VISITS), i64::MAX, false);
        let refills: std::collections::HashSet<_> =
            self.scene.level.rules().refills.iter().collect();
        let shown = |(nth, Visit { step, pos, total, entered_by, .. }): (usize, &Visit)| {
            let total = Some(*total).filter(|_| !has_refilled);
            has_refilled |= refills.contains(pos);
            // A walker who starts with too little dies where the total is at a new low.
            let is_a_low = total.is_some_and(|total| total < least);
            least = least.min(total.unwrap_or(least));
            let top = tops.as_ref().and_then(|tops| tops.get(nth)).map(|top| Exact(top.health));
            let by = entered_by.map(|step| step.to_string());
            (is_a_low && !self.patches.is_reduced() || nth % stride == 0 || nth + 1 == visits.len())
                .then(|| {
                    json!([
                        self.cell(*pos),
                        step.to_string(),
                        total.map(Exact),
                        top,
                        refills.contains(pos),
                        by
                    ])
                })
        };
        visits.iter().enumerate().filter_map(shown).collect()
    }

    fn route(&self, route: &Route) -> Value {
        let (scene, mut line) = (self.scene, Vec::new());
        for (pos, step) in scene.steps() {
            let point = (self.cell(pos), matches!(step, Some(Step::Link(_))));
            line.extend((line.last() != Some(&point)).then_some(point));
        }
        json!({
            "text": scene.level.notation().route(route).to_string(),
            "line": line,
            "visits": scene.found.walk.as_ref().map(|walk| self.visits(walk, scene.found.full_walk.as_ref())),
            "loops": Vec::from_iter(scene.loops().iter().map(|(rooms, _)| Vec::from_iter(rooms.iter().map(|&pos| self.cell(pos))))),
        })
    }

    fn tradeoff(&self, point: &minhp::Tradeoff) -> Option<Value> {
        let level = &self.scene.level;
        let walk = level.replay(point.health, &point.route).ok()?;
        let full = level.rules().cap.and_then(|cap| level.replay(cap, &point.route).ok());
        let route = json!({
            "text": level.notation().route(&point.route).to_string(),
            "line": Vec::from_iter(walk.outline().iter().map(|visit| (self.cell(visit.pos), false))),
            "visits": self.visits(&walk, full.as_ref()),
            "loops": [],
        });
        Some(
            json!({ "health": Exact(point.health), "endHealth": Exact(point.end_health), "route": route }),
        )
    }

    fn level(&self) -> Value {
        let (scene, level, rules, patches) =
            (self.scene, &self.scene.level, self.scene.level.rules(), &self.patches);
        let (marks, passages, atlas) =
            (Marks::find(scene, patches), Passages::find(scene, patches), &level.notation().atlas);
        let mark = |mark: Mark| json!({ "letter": mark.letter(), "look": mark.look() });
        let rooms = scene.rooms().take_while(|_| !patches.is_reduced() && !level.has_only_values());
        let contents =
            rooms.map(|pos| (pos, scene.contents(pos))).filter(|found| !found.1.is_empty());
        let lasting = |pos| level.room(pos).map(|room| room.value);
        let block = |block: &crate::layout::Block| json!({ "name": plain_text(&block.name), "at": block.at, "size": block.size });
        let all = &scene.found.tradeoffs;
        let count = all.len().min(MAX_TRADEOFFS);
        let spread = (0..count).map(|nth| &all[nth * (all.len() - 1) / (count - 1).max(1)]);
        let shape = match rules.tiling {
            Tiling::Hexagons(_) if !patches.is_reduced() => "hexagon",
            Tiling::Diamonds(_) if !patches.is_reduced() => "diamond",
            _ => "square",
        };
        let (points, stagger) = (network::place(level, (1000.0, 1000.0)).0, rules.tiling.stagger());
        let pairs = |pairs: &[(Pos, Pos)]| {
            Vec::from_iter(pairs.iter().map(|pair| [self.cell(pair.0), self.cell(pair.1)]))
        };
        let graph = json!({
            "names": Vec::from_iter(atlas.nodes().iter().map(|name| plain_text(name))),
            "edges": Vec::from_iter(network::edges(level).take_while(|_| !points.is_empty())),
            "points": points,
        });
        let board = json!({
            "rows": patches.rows, "cols": patches.cols, "span": patches.span, "shape": shape,
            "byRow": stagger.is_some_and(|stagger| stagger.is_by_row()),
            "shiftsOdd": stagger.is_some_and(|stagger| stagger.shifts(1)),
            "maps": Vec::from_iter(patches.layout.blocks.iter().map(block)),
            "graph": atlas.is_graph().then_some(graph),
            "shades": Vec::from_iter(patches.shades.iter().map(|shade| (shade * 100.0) as u8)),
            "marks": Vec::from_iter(marks.all.iter().map(|&(kind, pos)| json!([self.cell(pos), mark(kind)]))),
            "legend": Vec::from_iter(marks.kinds().into_iter().map(|(kind, name)| json!([name, mark(kind)]))),
            "contents": Value::from_iter(contents.map(|(pos, words)| (self.cell(pos).to_string(), json!([lasting(pos), words])))),
            "links": pairs(&passages.links), "fences": pairs(&passages.fences),
            "exits": Vec::from_iter(passages.exits.iter().flat_map(|(pos, exits)| {
                exits.iter().filter_map(|&step| Some([self.cell(*pos), self.cell(level.destination(*pos, Step::Move(step))?)]))
            })),
        });
        json!({
            "headline": scene.headline(),
            "remarks": Vec::from_iter(scene.level_remarks().into_iter().chain(patches.reduction_note())),
            "rules": scene.rules_in_force(),
            "unit": level.notation().resolution.unwrap_or(minhp::Resolution::ONE).as_fraction(),
            "board": board,
            "colorBy": if scene.color_by == ColorBy::Need { "need" } else { "value" },
            "colorWords": scene.color_words(),
            "colorRange": patches.range,
            "isRange": scene.found.range.is_some(),
            "isClassic": rules.is_classic(patches.rows, patches.cols) && level.has_only_values() && level.terrain().is_none() && atlas.size().is_none() && !patches.is_reduced() && scene.found.range.is_none(),
            "start": self.cell(level.start()),
            "moves": Vec::from_iter(level.moves().iter().map(ToString::to_string)),
            "floor": Exact(rules.floor), "cap": rules.cap.map(Exact),
            "need": scene.found.answer.need().map(Exact), "atLeast": scene.found.answer.at_least().map(Exact),
            "route": scene.route().map(|route| self.route(route)),
            "tradeoffs": Vec::from_iter(spread.filter_map(|point| self.tradeoff(point))),
            "tradeoffCount": scene.found.tradeoffs.len(),
        })
    }
}

impl Scene {
    /// The viewer's cell for each room. This is for the playground, and may change.
    #[doc(hidden)]
    pub fn cells_of(&self, rooms: &[Pos]) -> Vec<usize> {
        let view = View::new(self);
        rooms.iter().map(|&pos| view.cell(pos)).collect()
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
