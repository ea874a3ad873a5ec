//! What stands in rooms. Each mark has its own outline and letter, not just a colour.

use std::collections::BTreeMap;

use minhp::Pos;

use crate::Scene;
use crate::drawing::{Align, Drawing, Point};
use crate::palette::{GOLD, HEAL, HURT, INK, PAPER, ROUTE};
use crate::patches::Patches;

/// Later marks lie on top of earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Monster,
    Potion,
    Door,
    Key,
    Tightest,
    Goal,
    Start,
}

/// With more pickups than this, the colours say more than marks would.
const MAX_PICKUPS: usize = 1500;
const MAX_MARKS: usize = 5000;

/// The marks of a scene, once a patch, each with a room of that patch.
pub(crate) fn find(scene: &Scene, patches: &Patches) -> Vec<(Mark, Pos)> {
    let mut marks = BTreeMap::new();
    let mut add = |mark, pos| {
        marks.entry((mark, patches.of(pos))).or_insert(pos);
    };
    let mut pickups = Vec::new();
    for pos in scene.rooms().take_while(|_| scene.table.is_none()) {
        let Some(room) = scene.level.room(pos) else { continue };
        if room.once != 0 && pickups.len() <= MAX_PICKUPS {
            pickups.push((if room.once > 0 { Mark::Potion } else { Mark::Monster }, pos));
        }
        room.doors.first().inspect(|_| add(Mark::Door, pos));
        room.keys.first().inspect(|_| add(Mark::Key, pos));
    }
    if pickups.len() <= MAX_PICKUPS {
        pickups.into_iter().for_each(|(mark, pos)| add(mark, pos));
    }
    scene.level.goals().iter().for_each(|&goal| add(Mark::Goal, goal));
    scene.walk.iter().for_each(|walk| add(Mark::Tightest, walk.lowest().pos));
    add(Mark::Start, scene.level.start());
    let skipped = marks.len().saturating_sub(MAX_MARKS);
    marks.into_iter().skip(skipped).map(|((mark, _), pos)| (mark, pos)).collect()
}

/// Each kind among sorted marks, the topmost first.
pub(crate) fn kinds(marks: &[(Mark, Pos)]) -> impl Iterator<Item = Mark> {
    marks.chunk_by(|a, b| a.0 == b.0).rev().map(|same| same[0].0)
}

impl Mark {
    pub(crate) fn letter(self) -> char {
        ['m', '+', 'D', 'K', '!', 'G', 'S'][self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        ["monster", "potion", "door", "key", "tightest room", "goal", "start"][self as usize]
    }

    /// The least radius at which it is drawn, however small the rooms are.
    pub(crate) fn least_radius(self) -> f32 {
        [3.5, 5.5, 5.0, 7.0, 9.0, 9.0, 9.0][self as usize]
    }

    pub(crate) fn draw(self, drawing: &mut Drawing, (x, y): Point, radius: f32) {
        // The corners, the angle of the first from straight up, and how far out they lie.
        let (corners, turn, reach, fill, ink) = match self {
            Self::Monster => (3, 0.5, 1.25, HURT, PAPER),
            Self::Potion => (20, 0.0, 1.0, HEAL, PAPER),
            Self::Door => (4, 0.125, 1.25, GOLD, INK),
            Self::Key => (6, 0.0, 1.1, GOLD, INK),
            Self::Tightest => (4, 0.0, 1.25, ROUTE, PAPER),
            Self::Goal => (4, 0.125, 1.25, INK, PAPER),
            Self::Start => (20, 0.0, 1.0, INK, PAPER),
        };
        let outline = |radius: f32| {
            let angles = (0..corners)
                .map(|nth| (nth as f32 / corners as f32 + turn) * std::f32::consts::TAU);
            angles
                .map(|angle| (x + angle.sin() * radius * reach, y - angle.cos() * radius * reach))
                .collect()
        };
        drawing.polygon(outline(radius + 1.2), ink);
        drawing.polygon(outline(radius), fill);
        if radius >= 5.0 && self != Self::Monster {
            drawing.text(self.letter(), (x, y + radius * 0.47), radius * 1.3, ink, Align::Centre);
        }
    }
}
