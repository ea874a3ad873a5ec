//! The way to some rooms that meets the fewest walls, shut doors and one-way moves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::space::{AnySpace, Space};
use crate::{Error, Level, Move, Moves, Obstacle, Options, Step, memory};

/// What keeps a walker from a goal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Barrier {
    /// An entry that takes too much.
    Damage,
    /// A door, or a room that takes more gear.
    Door,
    /// A room that cannot be left that way.
    OneWay,
    /// A wall, or a room beyond a fence or too steep a slope.
    Wall,
}

impl Barrier {
    /// `damage`, `door`, `one_way` or `wall`.
    pub fn name(self) -> &'static str {
        ["damage", "door", "one_way", "wall"][self as usize]
    }
}

/// A way so far. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way {
    pub(crate) barriers: u32,
    /// On a tie, a door is more likely to be meant than a wall.
    walls: u32,
    moves: u32,
    node: u32,
    /// With its room.
    pub(crate) first: Option<(Barrier, u32)>,
}

impl Way {
    fn past(self, barrier: Barrier, room: usize) -> Self {
        Self {
            barriers: self.barriers + 1,
            walls: self.walls + u32::from(barrier == Barrier::Wall),
            first: self.first.or(Some((barrier, room as u32))),
            ..self
        }
    }
}

struct Search<'a> {
    level: &'a Level,
    space: AnySpace<'a>,
    may_enter: &'a [bool],
    /// Whether it may also go against links, and against moves that go right and down.
    goes_back: bool,
    /// The links that have a wall at an end, sorted.
    walled_links: &'a [(usize, usize)],
    is_done: Vec<bool>,
    queue: BinaryHeap<Reverse<Way>>,
}

/// The best way from a room, or else the start, to one of some others, on a level without
/// waypoints. A door counts unless some walk `may_enter` its room.
pub(crate) fn best_way(
    level: &Level,
    (from, ends): (Option<usize>, &[usize]),
    may_enter: &[bool],
    options: &Options,
) -> Result<Option<Way>, Error> {
    let mut is_an_end = memory::filled(false, level.grid.cells.len())?;
    ends.iter().for_each(|&room| is_an_end[room] = true);
    let mut walled_links = level.passages.walled_links.clone();
    walled_links.sort_unstable();
    for goes_back in [false, true] {
        let (space, queue, walled_links) =
            (level.any_space()?, BinaryHeap::new(), &walled_links[..]);
        // A waypoint is walked into, and the start is not.
        let node = from.map_or(level.start_node(), |room| space.forced_node(room).unwrap_or(room));
        let is_done = memory::filled(false, space.node_count())?;
        let mut search =
            Search { level, space, may_enter, goes_back, walled_links, is_done, queue };
        search.enter(Way { barriers: 0, walls: 0, moves: 0, node: 0, first: None }, node);
        if let Some(way) = search.run(&is_an_end, options)? {
            return Ok(Some(way));
        }
    }
    Ok(None)
}

impl Search<'_> {
    fn run(&mut self, is_an_end: &[bool], options: &Options) -> Result<Option<Way>, Error> {
        let mut hops = Vec::new();
        while let Some(Reverse(way)) = self.queue.pop() {
            let node = way.node as usize;
            if std::mem::replace(&mut self.is_done[node], true) {
                continue;
            } else if is_an_end.get(self.space.room(node)) == Some(&true) {
                return Ok(Some(way));
            } else if node.is_multiple_of(65_536) {
                options.check_interrupt()?;
            }
            let is_a_hub = self.space.is_hub(node);
            if is_a_hub || !self.is_a_wall(self.space.room(node)) {
                for hop in self.space.hops_from(node, &mut hops) {
                    self.enter(way, hop.node as usize);
                }
            }
            if !is_a_hub {
                self.break_out(way);
            }
        }
        Ok(None)
    }

    fn is_a_wall(&self, room: usize) -> bool {
        self.level.grid.value(room).is_none()
    }

    /// Goes on to a node, past whatever its room holds.
    fn enter(&mut self, mut way: Way, node: usize) {
        if self.is_done[node] {
            return;
        }
        let (items, room) = (&self.level.items, self.space.room(node));
        if self.may_enter.get(room) == Some(&false) {
            if self.is_a_wall(room) {
                way = way.past(Barrier::Wall, room);
            } else if items.is_door(room) || way.barriers == 0 && self.is_barred(room) {
                way = way.past(Barrier::Door, room);
            } else if way.barriers == 0 && self.level.rules.cap.is_some() {
                way = way.past(Barrier::Damage, room);
            }
        }
        self.queue.push(Reverse(Way { moves: way.moves + 1, node: node as u32, ..way }));
    }

    fn is_barred(&self, room: usize) -> bool {
        let room = self.level.room(self.level.grid.pos(room));
        room.is_some_and(|room| room.starting_damage.is_none())
    }

    /// Makes the moves that no walk can.
    fn break_out(&mut self, way: Way) {
        let (level, node) = (self.level, way.node as usize);
        let room = self.space.room(node);
        for &step in level.rules.tiling.moves(Moves::Four) {
            let Some(to) = level.beside(level.grid.pos(room), step) else { continue };
            let to = level.grid.index(to);
            if let Some(way) = self.against(way, step, to) {
                self.enter(way, self.space.forced_node(to).unwrap_or(to));
            }
        }
        let mut nth = self.walled_links.partition_point(|link| link.0 < room);
        while let Some(&(_, to)) = self.walled_links.get(nth).filter(|link| link.0 == room) {
            self.enter(way, to);
            nth += 1;
        }
        if self.goes_back {
            let mut sources = Vec::new();
            self.space
                .entering(room, |hop| sources.extend((hop.step == Move::Link).then_some(hop)));
            for hop in sources {
                self.enter(way.past(Barrier::OneWay, room), hop.node as usize);
            }
        }
    }

    /// The way after an ordinary move that cannot be made, before the next room has counted.
    fn against(&self, way: Way, step: Move, to: usize) -> Option<Way> {
        let room = self.space.room(way.node as usize);
        let is_forced = room != way.node as usize;
        if !self.level.moves().contains(&step) {
            return self.goes_back.then(|| way.past(Barrier::OneWay, room));
        } else if self.is_a_wall(room) {
            return Some(way);
        }
        match self.space.hop(way.node as usize, Step::Move(step)).err()? {
            Obstacle::Fence | Obstacle::Steep => Some(way.past(Barrier::Wall, to)),
            _ if is_forced || !self.level.passages.exits(room).allows(step) => {
                Some(way.past(Barrier::OneWay, room))
            }
            Obstacle::Wall => Some(way),
            _ => None,
        }
    }
}
