//! A *region* is a goal, a room with a key or a door, or as many other rooms as can
//! all reach each other. Those are strongly connected components, by Kosaraju's method.

use super::passable::Passable;
use crate::level::gear::BARRED;
use crate::level::items::Item;
use crate::space::Space;
use crate::{Error, Level, memory};

/// The region of a wall.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// A hub alone, where no walk can end.
    Hub,
    /// With its room if that is a door.
    Goal(Option<u32>),
    /// A room with a door, and perhaps a key.
    Door(u32),
    /// A room with a key, and the key's name if it is all that lies here and lies nowhere else.
    Key(u32, Option<u32>),
}

/// For each region, some others, sorted.
pub(super) struct Lists {
    starts: Vec<usize>,
    ends: Vec<u32>,
}

impl Lists {
    pub(super) fn new(count: usize, mut pairs: Vec<(u32, u32)>) -> Result<Self, Error> {
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts = memory::filled(0, count + 1)?;
        pairs.iter().for_each(|pair| starts[pair.0 as usize + 1] += 1);
        (0..count).for_each(|nth| starts[nth + 1] += starts[nth]);
        Ok(Self { starts, ends: memory::collect(pairs.iter().map(|pair| pair.1))? })
    }

    pub(super) fn of(&self, nth: u32) -> &[u32] {
        &self.ends[self.starts[nth as usize]..self.starts[nth as usize + 1]]
    }

    /// Marks all that can be reached from what is marked.
    pub(super) fn spread(&self, marks: &mut [bool]) -> Result<(), Error> {
        let mut todo = Vec::new();
        memory::reserve(&mut todo, marks.len())?;
        todo.extend((0..marks.len() as u32).filter(|&nth| marks[nth as usize]));
        while let Some(nth) = todo.pop() {
            todo.extend(
                self.of(nth)
                    .iter()
                    .filter(|&&to| !std::mem::replace(&mut marks[to as usize], true)),
            );
        }
        Ok(())
    }
}

pub(super) struct Regions {
    /// The region of each node.
    pub(super) of: Vec<u32>,
    pub(super) kinds: Vec<Kind>,
    pub(super) start: u32,
    pub(super) onward: Lists,
    /// Whether a door can be reached from a region by way of a one-way move. Only
    /// then can it matter that a key is left behind.
    pub(super) may_strand_keys: Vec<bool>,
    pub(super) has_doors: bool,
    /// Empty without doors.
    pub(super) back: Lists,
}

/// `sizes` says how many rooms each item covers. `damages` are those at the start, and make a door
/// of each room that they bar.
fn kind(level: &Level, room: usize, sizes: &[usize], damages: &[i64], has_doors: bool) -> Kind {
    let mut keys = level.items.in_room(room).filter_map(|(number, item)| match item {
        Item::Key(name, count) => Some((name as u32, sizes[number] == 1 && count == 1)),
        _ => None,
    });
    match keys.next() {
        _ if level.items.is_door(room) || level.is_barred(room, damages) => Kind::Door(room as u32),
        Some((name, is_single)) if has_doors => {
            Kind::Key(room as u32, (is_single && keys.next().is_none()).then_some(name))
        }
        _ => Kind::Plain,
    }
}

impl Regions {
    pub(super) fn new(level: &Level, passable: &Passable<'_>) -> Result<Self, Error> {
        let space = &passable.space;
        let (mut of, mut kinds) = (memory::filled(NONE, space.node_count())?, Vec::new());
        let mut is_goal = memory::filled(false, of.len())?;
        level.goal_nodes(space).into_iter().for_each(|goal| is_goal[goal] = true);
        let (sizes, damages) = (level.items.sizes(), level.most_damages());
        let has_doors = level.items.has_doors || damages.contains(&BARRED);
        let mut is_plain = memory::filled(false, of.len())?;
        for node in (0..of.len()).filter(|&node| level.grid.value(space.room(node)).is_some()) {
            match kind(level, space.room(node), &sizes, &damages, has_doors) {
                Kind::Plain if !is_goal[node] => is_plain[node] = true,
                kind => {
                    of[node] = kinds.len() as u32;
                    let door = matches!(kind, Kind::Door(_)).then_some(space.room(node) as u32);
                    memory::push(&mut kinds, if is_goal[node] { Kind::Goal(door) } else { kind })?;
                }
            }
        }
        add_components(passable, &is_plain, &mut of, &mut kinds)?;
        let (mut moves, mut hops) = (Vec::new(), Vec::new());
        for node in (0..of.len()).filter(|&node| of[node] != NONE && !is_goal[node]) {
            for hop in passable.hops_from(node, &mut hops) {
                if of[hop.node as usize] != of[node] {
                    memory::push(&mut moves, (of[node], of[hop.node as usize]))?;
                }
            }
        }
        let start = of[level.start_node()];
        let onward = Lists::new(kinds.len(), moves)?;
        let mut regions = Self {
            may_strand_keys: memory::filled(false, kinds.len())?,
            of,
            kinds,
            start,
            onward,
            has_doors,
            back: Lists::new(0, Vec::new())?,
        };
        if has_doors {
            regions.find_where_keys_may_strand()?;
        }
        Ok(regions)
    }

    pub(super) fn is_two_way(&self, from: u32, to: u32) -> bool {
        self.onward.of(to).binary_search(&from).is_ok()
    }

    /// Whether a region is entered from one other only, and leads only back there.
    pub(super) fn is_pocket(&self, region: u32, of: u32) -> bool {
        self.onward.of(region) == [of] && self.back.of(region) == [of]
    }

    fn find_where_keys_may_strand(&mut self) -> Result<(), Error> {
        let count = self.kinds.len();
        let mut moves = Vec::new();
        for from in 0..count as u32 {
            self.onward.of(from).iter().try_for_each(|&to| memory::push(&mut moves, (to, from)))?;
        }
        let back = Lists::new(count, moves)?;
        let mut leads_to_a_door = memory::collect(
            self.kinds.iter().map(|kind| matches!(kind, Kind::Door(_) | Kind::Goal(Some(_)))),
        )?;
        back.spread(&mut leads_to_a_door)?;
        for from in 0..count as u32 {
            // A goal ends the walk, so there is nothing to go back for.
            let strands = |&to: &u32| {
                leads_to_a_door[to as usize]
                    && !matches!(self.kinds[to as usize], Kind::Goal(_))
                    && !self.is_two_way(from, to)
            };
            self.may_strand_keys[from as usize] = self.onward.of(from).iter().any(strands);
        }
        back.spread(&mut self.may_strand_keys)?;
        self.back = back;
        Ok(())
    }
}

/// Adds a region for each set of plain nodes that can all reach each other.
fn add_components(
    passable: &Passable<'_>,
    is_plain: &[bool],
    region_of: &mut [u32],
    kinds: &mut Vec<Kind>,
) -> Result<(), Error> {
    let (mut todo, mut next) = (Vec::new(), Vec::new());
    for root in finishing_order(passable, is_plain.to_vec())?.into_iter().rev() {
        if region_of[root as usize] != NONE {
            continue;
        }
        let (region, mut has_a_room) = (kinds.len() as u32, false);
        region_of[root as usize] = region;
        todo.push(root as usize);
        while let Some(node) = todo.pop() {
            has_a_room |= !passable.space.is_hub(node);
            passable.add_sources(node, &mut next);
            for from in next.drain(..) {
                if is_plain[from] && region_of[from] == NONE {
                    region_of[from] = region;
                    memory::push(&mut todo, from)?;
                }
            }
        }
        memory::push(kinds, if has_a_room { Kind::Plain } else { Kind::Hub })?;
    }
    Ok(())
}

/// The nodes that are `left`, in the order that a depth-first search among them is done with each.
fn finishing_order(passable: &Passable<'_>, mut left: Vec<bool>) -> Result<Vec<u32>, Error> {
    let (mut order, mut stack, mut hops) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..left.len() as u32 {
        stack.push((root, false));
        while let Some((node, is_done)) = stack.pop() {
            if is_done {
                memory::push(&mut order, node)?;
            } else if std::mem::take(&mut left[node as usize]) {
                let next = passable.hops_from(node as usize, &mut hops).iter().map(|hop| hop.node);
                memory::reserve(&mut stack, next.len() + 1)?;
                stack.push((node, true));
                stack.extend(next.filter(|&to| left[to as usize]).map(|to| (to, false)));
            }
        }
    }
    Ok(order)
}
