//! What a player should be able to get to, and what stands in the way.

use minhp::{Blocker, Level, Options, Pos, Reachable};

use crate::read::maps::canvas::Canvas;
use crate::rules::entry::Role;

/// A key, a potion, a portal, a goal or a map. This is for the command, and may change.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landmark {
    /// Its first room.
    pub pos: Pos,
    pub what: &'static str,
    /// That of a key.
    pub name: Option<String>,
    /// The others in which it is had.
    more_rooms: Vec<Pos>,
}

impl Landmark {
    fn new(what: &'static str, rooms: &[Pos]) -> Self {
        Self { pos: rooms[0], what, name: None, more_rooms: rooms[1..].to_vec() }
    }

    /// Those of a canvas, in a wall or not.
    pub(crate) fn on(canvas: &Canvas) -> Vec<Self> {
        let mut all = Vec::new();
        for (rooms, effect) in canvas.things() {
            for name in effect.names(Role::Key) {
                all.push(Self { name: Some(name.to_owned()), ..Self::new("key", rooms) });
            }
            if effect.once && effect.value > 0 {
                all.push(Self::new("potion", rooms));
            }
            if effect.is_a_portal() {
                all.push(Self::new("portal", rooms));
            }
        }
        all
    }

    /// Those that a level has by itself.
    fn of(level: &Level) -> Vec<Self> {
        let mut all = Vec::from_iter(level.goals().iter().map(|&goal| Self::new("goal", &[goal])));
        for map in level.notation().atlas.maps() {
            let row = |row| (0..map.cols).map(move |col| map.in_level(Pos::new(row, col)));
            all.push(Self::new("map", &Vec::from_iter((0..map.rows).flat_map(row))));
        }
        if level.rules().once != minhp::Once::None {
            let heals = |&pos: &Pos| level.grid().get(pos).is_some_and(|value| value > 0);
            all.extend(level.grid().rooms().filter(heals).map(|pos| Self::new("potion", &[pos])));
        }
        all
    }

    fn rooms(&self) -> Vec<Pos> {
        [&[self.pos], &self.more_rooms[..]].concat()
    }
}

/// Which landmarks some walk gets to. This is for the command, and may change.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Coverage {
    /// How many there are.
    pub count: usize,
    /// Those that no walk gets to, in reading order.
    pub unreachable: Vec<Landmark>,
    /// Those of which that was not settled.
    pub undecided: Vec<Landmark>,
    /// On the way to a goal that is unreachable, or else to the nearest other landmark that is.
    pub blocker: Option<Blocker>,
    pub rooms: Reachable,
}

impl Coverage {
    /// `landmarks` are those of the level's map.
    pub fn of(
        level: &Level,
        mut landmarks: Vec<Landmark>,
        options: &Options,
    ) -> Result<Self, minhp::Error> {
        landmarks.extend(Landmark::of(level));
        landmarks.sort_by_key(|landmark| (landmark.pos, landmark.what != "map"));
        landmarks.dedup();
        let things = Vec::from_iter(landmarks.iter().map(Landmark::rooms));
        let rooms = minhp::reachable(level, &things, options)?;
        let (count, mut unreachable, mut undecided) = (landmarks.len(), Vec::new(), Vec::new());
        for (landmark, is_entered) in landmarks.into_iter().zip(rooms.things()) {
            match is_entered {
                Some(true) => {}
                Some(false) => unreachable.push(landmark),
                None => undecided.push(landmark),
            }
        }
        let mut options = options.clone();
        options.time_limit /= 8;
        let blocker = blocker(level, &rooms, &unreachable, &options)?;
        Ok(Self { count, unreachable, undecided, blocker, rooms })
    }
}

fn blocker(
    level: &Level,
    rooms: &Reachable,
    unreachable: &[Landmark],
    options: &Options,
) -> Result<Option<Blocker>, minhp::Error> {
    for is_a_goal in [true, false] {
        let ends = unreachable.iter().filter(|landmark| (landmark.what == "goal") == is_a_goal);
        // The nearest room of a map may be a wall at its edge, which leads nowhere.
        let rooms_of = |landmark: &Landmark| {
            let mut own = landmark.rooms();
            own.retain(|&pos| landmark.what != "map" || level.grid().get(pos).is_some());
            own
        };
        let ends = Vec::from_iter(ends.flat_map(rooms_of));
        if !ends.is_empty()
            && let Some(blocker) = rooms.blocker(&ends, options)?
        {
            return Ok(Some(blocker));
        }
    }
    Ok(None)
}
