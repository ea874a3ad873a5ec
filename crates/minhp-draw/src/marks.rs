//! What stands in rooms. Each mark has its own outline and letter, not just a colour.

use std::collections::{BTreeMap, BTreeSet};

use minhp::Pos;

use crate::drawing::{Align, Drawing, Point};
use crate::palette::{Color, GOLD, HEAL, HURT, INK, PAPER, ROUTE};
use crate::patches::Patches;
use crate::scene::Scene;
use crate::words::key_name;

/// Later marks lie on top of earlier ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    Monster,
    Potion,
    Refill,
    /// Doors and keys have the number of their name, if a level has several.
    Door(Option<usize>),
    Key(Option<usize>),
    Waypoint,
    Loop,
    Tightest,
    Stuck,
    Blocker,
    Goal,
    Start,
}

/// With more pickups than this, the colours say more than marks would.
const MAX_PICKUPS: usize = 1500;
const MAX_MARKS: usize = 5000;
/// A key has one of these, and its doors the capital. Other marks have the rest.
const KEY_LETTERS: &[u8] = b"abcdefhijklnpqtuvwyz";
const KEY_COLORS: [Color; 6] = [
    GOLD,
    Color([140, 200, 255]),
    Color([255, 160, 150]),
    Color([150, 225, 160]),
    Color([215, 175, 255]),
    Color([225, 225, 225]),
];

/// A key that is named for one of those colours is drawn in it.
const COLOR_WORDS: [[&str; 2]; 6] = [
    ["yellow", "gold"],
    ["blue", "cyan"],
    ["red", "pink"],
    ["green", "jade"],
    ["purple", "violet"],
    ["white", "silver"],
];

/// The name of each number, as far as there are letters.
fn number_names(mut names: BTreeSet<&str>) -> Vec<Option<&str>> {
    let mut numbered = vec![None; KEY_LETTERS.len()];
    for (slot, colors) in numbered.iter_mut().zip(COLOR_WORDS) {
        let is_color = |word: &str| colors.iter().any(|color| word.eq_ignore_ascii_case(color));
        *slot = names.iter().copied().find(|name| name.split([' ', '_', '-']).any(is_color));
        names.retain(|&name| Some(name) != *slot);
    }
    numbered.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = names.pop_first());
    numbered.truncate(numbered.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
    numbered
}

pub(crate) struct Marks {
    /// Sorted, once a patch, each with a room of that patch.
    pub(crate) all: Vec<(Mark, Pos)>,
    key_names: Vec<String>,
    room_word: &'static str,
}

/// The marks of keys, doors and pickups, and the name of each key's number.
fn item_marks(scene: &Scene) -> (Vec<(Mark, Pos)>, Vec<Option<&str>>) {
    let (mut pickups, mut doors, mut keys) = (Vec::new(), Vec::new(), Vec::new());
    if scene.level.has_only_values() {
        return (Vec::new(), Vec::new());
    }
    for pos in scene.rooms() {
        let Some(room) = scene.level.room(pos) else { continue };
        let has_a_monster = !room.monsters.is_empty();
        if (room.once != 0 || has_a_monster)
            && pickups.len() <= MAX_PICKUPS
            && scene.found.has_items
        {
            pickups.push((
                if room.once > 0 && !has_a_monster { Mark::Potion } else { Mark::Monster },
                pos,
            ));
        }
        doors.extend(room.doors.first().map(|&name| (name, pos)));
        keys.extend(room.keys.first().map(|&name| (name, pos)));
    }
    let names = number_names(doors.iter().chain(&keys).map(|&(name, _)| name).collect());
    let number = |name| {
        let nth = names.iter().position(|known| *known == Some(name));
        (names.len() > 1).then(|| nth.unwrap_or(KEY_LETTERS.len()))
    };
    let mut marks = if pickups.len() <= MAX_PICKUPS { pickups } else { Vec::new() };
    marks.extend(doors.iter().map(|&(name, pos)| (Mark::Door(number(name)), pos)));
    marks.extend(keys.iter().map(|&(name, pos)| (Mark::Key(number(name)), pos)));
    (marks, names)
}

impl Marks {
    pub(crate) fn find(scene: &Scene, patches: &Patches<'_>) -> Self {
        let (mut found, names) = item_marks(scene);
        found.extend(scene.level.rules().refills.iter().map(|&pos| (Mark::Refill, pos)));
        if scene.found.has_goals() {
            found.extend(scene.level.goals().iter().map(|&goal| (Mark::Goal, goal)));
            found.extend(scene.level.rules().via.iter().map(|&pos| (Mark::Waypoint, pos)));
        }
        found.extend(scene.loops().iter().map(|(rooms, _)| (Mark::Loop, rooms[0])));
        found.extend(scene.found.eventful_walk().map(|walk| (Mark::Tightest, walk.lowest().pos)));
        found.extend(scene.found.blocker.as_ref().map(|blocker| (Mark::Blocker, blocker.pos)));
        found.extend(scene.found.trap().map(|trap| (Mark::Stuck, trap.pos)));
        found.extend((!scene.found.has_no_start).then_some((Mark::Start, scene.level.start())));
        let mut by_patch = BTreeMap::new();
        for (mark, pos) in found {
            by_patch.entry((mark, patches.of(pos))).or_insert(pos);
        }
        let skipped = by_patch.len().saturating_sub(MAX_MARKS);
        Self {
            all: by_patch.into_iter().skip(skipped).map(|((mark, _), pos)| (mark, pos)).collect(),
            key_names: names.into_iter().map(|name| key_name(name.unwrap_or(""))).collect(),
            room_word: scene.room_word(),
        }
    }

    /// Each kind with its name: the topmost first, but each key beside its doors.
    pub(crate) fn kinds(&self) -> Vec<(Mark, String)> {
        let mut kinds: Vec<Mark> =
            self.all.chunk_by(|a, b| a.0 == b.0).rev().map(|same| same[0].0).collect();
        let is_lock = |mark: &Mark| matches!(mark, Mark::Key(_) | Mark::Door(_));
        for locks in kinds.split_mut(|mark| !is_lock(mark)) {
            locks.sort_by_key(|&mark| {
                if let Mark::Key(name) | Mark::Door(name) = mark { name } else { None }
            });
        }
        let name = |number: Option<usize>| {
            self.key_names.get(number.unwrap_or(0)).map_or("of another name", |name| name)
        };
        let named = |mark| match mark {
            Mark::Monster => "monster".into(),
            Mark::Potion => "potion".into(),
            Mark::Refill => "refill".into(),
            Mark::Door(number) => format!("door {}", name(number)),
            Mark::Key(number) => format!("key {}", name(number)),
            Mark::Waypoint => "waypoint".into(),
            Mark::Loop => "healing loop".into(),
            Mark::Tightest => format!("tightest {}", self.room_word),
            Mark::Stuck => "stuck".into(),
            Mark::Blocker => "blocker".into(),
            Mark::Goal => "goal".into(),
            Mark::Start => "start".into(),
        };
        kinds.into_iter().map(|mark| (mark, named(mark))).collect()
    }
}

impl Mark {
    pub(crate) fn letter(self) -> char {
        let of_key = |number: usize| KEY_LETTERS.get(number).map_or('?', |&letter| letter.into());
        match self {
            Self::Monster => 'm',
            Self::Potion => '+',
            Self::Refill => 'R',
            Self::Door(number) => number.map_or('D', of_key).to_ascii_uppercase(),
            Self::Key(number) => number.map_or('K', of_key),
            Self::Waypoint => '*',
            Self::Loop => '∞',
            Self::Tightest => '!',
            Self::Stuck => 'X',
            Self::Blocker => '⊘',
            Self::Goal => 'G',
            Self::Start => 'S',
        }
    }

    /// Whether it is one of the few that must be seen, however small the rooms are.
    pub(crate) fn stands_out(self) -> bool {
        self >= Self::Tightest
    }

    /// The least radius at which it is drawn, unless marks are crowded.
    pub(crate) fn least_radius(self) -> f32 {
        match self {
            Self::Monster => 3.5,
            Self::Potion | Self::Refill | Self::Door(_) => 5.5,
            Self::Key(_) | Self::Waypoint | Self::Loop => 7.0,
            Self::Tightest | Self::Stuck | Self::Blocker | Self::Goal | Self::Start => 9.0,
        }
    }

    /// Its corners, the angle of the first from straight up, how far out they lie, and its two colours.
    pub(crate) fn look(self) -> (u8, f32, f32, [u8; 3], [u8; 3]) {
        let of_key = |number: Option<usize>| KEY_COLORS[number.unwrap_or(0) % KEY_COLORS.len()];
        let (corners, turn, reach, fill, ink) = match self {
            Self::Monster => (3, 0.5, 1.25, HURT, PAPER),
            Self::Potion => (20, 0.0, 1.0, HEAL, PAPER),
            Self::Refill => (5, 0.0, 1.15, HEAL, PAPER),
            Self::Door(number) => (4, 0.125, 1.25, of_key(number), INK),
            Self::Key(number) => (6, 0.0, 1.1, of_key(number), INK),
            Self::Stuck => (8, 0.0625, 1.1, HURT, PAPER),
            Self::Blocker => (20, 0.0, 1.15, HURT, PAPER),
            Self::Loop => (20, 0.0, 1.0, ROUTE, PAPER),
            Self::Tightest => (4, 0.0, 1.25, ROUTE, PAPER),
            Self::Waypoint => (6, 0.0, 1.1, INK, PAPER),
            Self::Goal => (4, 0.125, 1.25, INK, PAPER),
            Self::Start => (20, 0.0, 1.0, INK, PAPER),
        };
        (corners, turn, reach, fill.0, ink.0)
    }

    pub(crate) fn draw(self, drawing: &mut Drawing, (x, y): Point, radius: f32) {
        let (corners, turn, reach, fill, ink) = self.look();
        let (fill, ink) = (Color(fill), Color(ink));
        let outline = |radius: f32| {
            let angles = (0..corners)
                .map(|nth| (f32::from(nth) / f32::from(corners) + turn) * std::f32::consts::TAU);
            angles
                .map(|angle| (x + angle.sin() * radius * reach, y - angle.cos() * radius * reach))
                .collect()
        };
        drawing.polygon(outline(radius + (radius / 4.0).min(1.2)), ink);
        drawing.polygon(outline(radius), fill);
        if radius >= 5.0 && self != Self::Monster {
            drawing.text(self.letter(), (x, y + radius * 0.47), radius * 1.3, ink, Align::Centre);
        }
    }
}
