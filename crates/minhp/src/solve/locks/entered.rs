//! Which rooms some walk enters, with health left aside.
//!
//! A walker who keeps every key gives an upper bound. Searches then head for each wanted thing
//! within that bound, and a search that runs out of states makes the bound exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::by_rooms;
use super::key_states::KeyStates;
use super::passable::Passable;
use super::regions::{Kind, NONE, Regions};
use super::states::States;
use crate::level::items::Item;
use crate::solve::clock::Deadline;
use crate::space::Space;
use crate::{Error, Level, Options, memory};

/// How many states the first search for a thing may follow.
const FIRST_PATIENCE: usize = if cfg!(test) { 1 } else { 1024 };
/// How many other regions a door counts as, on the way to a thing.
const DOOR: u32 = 1000;

/// Both have a flag for each room.
pub(crate) struct Entered {
    /// Some walk is known to enter these.
    pub(crate) surely: Vec<bool>,
    /// No walk enters any other.
    pub(crate) maybe: Vec<bool>,
}

impl Entered {
    fn exact(rooms: Vec<bool>) -> Self {
        Self { surely: rooms.clone(), maybe: rooms }
    }

    /// Whether some walk enters one of some rooms, if that is known.
    pub(crate) fn any_of(&self, rooms: &[usize]) -> Option<bool> {
        let is_entered = rooms.iter().any(|&room| self.surely[room]);
        (is_entered || !rooms.iter().any(|&room| self.maybe[room])).then_some(is_entered)
    }
}

/// Searches until it is known of each thing whether one of its rooms is entered. The level has no
/// goals and no waypoints.
pub(crate) fn entered(
    level: &Level,
    things: &[Vec<usize>],
    options: &Options,
) -> Result<Entered, Error> {
    let moves = Passable::survivable(level)?;
    let nothing = memory::filled(false, level.grid.cells.len())?;
    if moves.first_hop(level).is_none() {
        return Ok(Entered::exact(nothing));
    }
    let regions = Regions::new(level, &moves)?;
    let maybe = with_keys_kept(level, &regions);
    let rooms_of = |is_in: &[bool]| {
        let mut rooms = nothing.clone();
        for (node, &region) in regions.of[..moves.space.first_hub()].iter().enumerate() {
            rooms[moves.space.room(node)] |= region != NONE && is_in[region as usize];
        }
        rooms
    };
    if moves.is_in_doubt {
        let mut entered = Entered { maybe: rooms_of(&maybe), surely: nothing };
        by_rooms::enter(level, &moves, things, &mut entered, options)?;
        return Ok(entered);
    } else if !regions.has_doors {
        return Ok(Entered::exact(rooms_of(&maybe)));
    }
    let wanted = things.iter().map(|rooms| regions_of(rooms, &moves, &regions, &maybe)).collect();
    let (surely, is_complete) = search(level, &regions, wanted, options)?;
    let maybe = if is_complete { &surely } else { &maybe };
    Ok(Entered { surely: rooms_of(&surely), maybe: rooms_of(maybe) })
}

/// The regions in which some rooms lie, as far as they `may` be entered.
fn regions_of(rooms: &[usize], moves: &Passable<'_>, regions: &Regions, may: &[bool]) -> Vec<u32> {
    let nodes = rooms.iter().flat_map(|&room| [Some(room), moves.space.forced_node(room)]);
    let mut found = Vec::from_iter(nodes.flatten().map(|node| regions.of[node]));
    found.retain(|&region| region != NONE && may[region as usize]);
    found.sort_unstable();
    found.dedup();
    found
}

/// The regions that a walker enters who spends no key, and holds all that lie in those.
pub(super) fn with_keys_kept(level: &Level, regions: &Regions) -> Vec<bool> {
    let (mut held, mut is_taken) = (level.starting_keys(), vec![false; level.items.all.len()]);
    let (mut is_entered, mut shut) = (vec![false; regions.kinds.len()], vec![regions.start]);
    let mut has_new_keys = true;
    while std::mem::take(&mut has_new_keys) {
        let (mut todo, damages) = (std::mem::take(&mut shut), level.damages(&held));
        while let Some(region) = todo.pop() {
            if is_entered[region as usize] {
                continue;
            }
            if let Kind::Door(room) | Kind::Key(room, _) = regions.kinds[region as usize] {
                if !is_open(level, room as usize, &held, &damages) {
                    shut.push(region);
                    continue;
                }
                for (number, item) in level.items.in_room(room as usize) {
                    if let Item::Key(name, count) = item
                        && !std::mem::replace(&mut is_taken[number], true)
                    {
                        (held[name], has_new_keys) = (held[name] + u64::from(count), true);
                    }
                }
            }
            is_entered[region as usize] = true;
            todo.extend(regions.onward.of(region));
        }
    }
    is_entered
}

fn is_open(level: &Level, room: usize, held: &[u64], damages: &[i64]) -> bool {
    let is_locked =
        |(_, item)| matches!(item, Item::Door(name, lock) if held[name] < lock.count.into());
    !level.items.in_room(room).any(is_locked) && !level.is_barred(room, damages)
}

/// Returns the regions that were entered, and whether no others can be.
fn search(
    level: &Level,
    regions: &Regions,
    mut wanted: Vec<Vec<u32>>,
    options: &Options,
) -> Result<(Vec<bool>, bool), Error> {
    let (deadline, mut patience) = (Deadline::new(options), FIRST_PATIENCE);
    let mut surely = vec![false; regions.kinds.len()];
    let is_lacking = |thing: &[u32], surely: &[bool]| {
        !thing.is_empty() && !thing.iter().any(|&region| surely[region as usize])
    };
    while !wanted.is_empty() {
        for thing in &wanted {
            if !is_lacking(thing, &surely) {
                continue;
            }
            let mut states =
                States::guided(regions, KeyStates::new(level), distances(regions, thing))?;
            let has_ended = states.run(options, deadline, |states, turn| {
                turn > patience || thing.iter().any(|&region| states.has_entered(region))
            })?;
            for (region, is_entered) in (0..).zip(&mut surely) {
                *is_entered |= states.has_entered(region);
            }
            options.check_interrupt()?;
            if states.is_complete() || !has_ended || deadline.has_passed() {
                return Ok((surely, states.is_complete()));
            }
        }
        wanted.retain(|thing| is_lacking(thing, &surely));
        patience = patience.saturating_mul(8);
    }
    Ok((surely, false))
}

/// How far each region is from the nearest of some.
fn distances(regions: &Regions, ends: &[u32]) -> Vec<u32> {
    let mut distances = vec![u32::MAX; regions.kinds.len()];
    let mut queue = BinaryHeap::from_iter(ends.iter().map(|&end| Reverse((0_u32, end))));
    while let Some(Reverse((distance, region))) = queue.pop() {
        if distance < distances[region as usize] {
            distances[region as usize] = distance;
            let is_a_door = matches!(regions.kinds[region as usize], Kind::Door(_));
            let further = distance.saturating_add(if is_a_door { DOOR } else { 1 });
            queue.extend(regions.back.of(region).iter().map(|&from| Reverse((further, from))));
        }
    }
    distances
}
