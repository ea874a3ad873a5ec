//! The states that a walker can get into, and how they lead to each other.
//!
//! From a state, the walker roams a *zone*: the regions that can be entered and left
//! again with nothing changed. Whatever leaves the zone makes a new state: a one-way
//! move, a door that is paid for, or a key. Keys are simply all taken, unless the
//! player may do worse by leaving one behind.

use rustc_hash::FxHashMap;

use super::key_states::KeyStates;
use super::regions::{Kind, Lists, Regions};
use crate::solve::clock::Deadline;
use crate::{Error, Options, memory};

const NONE: u32 = u32::MAX;
pub(super) const MAX_BYTES: usize = 256 << 20;
/// Until it has followed this many states, a search goes on after finding a trap. Only a whole
/// search is sure to blame the very step that loses the goal.
pub(super) const PATIENCE: usize = 1 << 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Stop at the first goal.
    Goal,
    Traps,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) region: u32,
    keys: u32,
    is_explored: bool,
}

pub(super) struct States<'a> {
    pub(super) regions: &'a Regions,
    pub(super) key_states: KeyStates<'a>,
    aim: Aim,
    /// The start comes first, unless its door is locked.
    pub(super) all: Vec<State>,
    /// The numbers of the states with the first key state, by region, and of the others.
    firsts: Vec<u32>,
    others: FxHashMap<(u32, u32), u32>,
    moves: Vec<(u32, u32)>,
    todo: Vec<u32>,
    /// The state in whose zone each region last lay.
    zoned_by: Vec<u32>,
    /// If there is one for each region, the way out with the least is followed first.
    distances: Vec<u32>,
    has_arrived: bool,
}

impl<'a> States<'a> {
    fn new(regions: &'a Regions, key_states: KeyStates<'a>, aim: Aim) -> Result<Self, Error> {
        let mut states = Self {
            regions,
            key_states,
            aim,
            all: Vec::new(),
            firsts: memory::filled(NONE, regions.kinds.len())?,
            others: FxHashMap::default(),
            moves: Vec::new(),
            todo: Vec::new(),
            zoned_by: memory::filled(NONE, regions.kinds.len())?,
            distances: Vec::new(),
            has_arrived: false,
        };
        if let Some(keys) = states.enter(KeyStates::FIRST, regions.start) {
            states.number(regions.start, keys)?;
        }
        Ok(states)
    }

    /// A search that is yet to [run](Self::run), and heads for where the distance is 0.
    pub(super) fn guided(
        regions: &'a Regions,
        key_states: KeyStates<'a>,
        distances: Vec<u32>,
    ) -> Result<Self, Error> {
        Ok(Self { distances, ..Self::new(regions, key_states, Aim::Goal)? })
    }

    pub(super) fn explore(
        regions: &'a Regions,
        key_states: KeyStates<'a>,
        aim: Aim,
        options: &Options,
        deadline: Deadline,
    ) -> Result<Self, Error> {
        let mut states = Self::new(regions, key_states, aim)?;
        states.run(options, deadline, |states, _| aim == Aim::Goal && states.has_arrived)?;
        Ok(states)
    }

    /// Follows states until it `is_done` at some turn. Returns false if time or memory ran out.
    pub(super) fn run(
        &mut self,
        options: &Options,
        deadline: Deadline,
        is_done: impl Fn(&Self, usize) -> bool,
    ) -> Result<bool, Error> {
        let has_doors = self.regions.has_doors;
        // The last found comes first, so that dead ends are settled even if time runs out.
        for turn in 1_usize.. {
            if is_done(self, turn) {
                break;
            } else if turn % 256 == 0 {
                options.check_interrupt()?;
                let bytes = self.key_states.bytes() + 64 * self.others.len();
                if has_doors
                    && (deadline.has_passed()
                        || bytes > MAX_BYTES
                        || memory::check(bytes, 1).is_err())
                {
                    return Ok(false);
                }
                // Looking at ever longer intervals at most doubles the work.
                let looks = self.aim == Aim::Traps && has_doors && turn >= PATIENCE;
                if looks && turn.is_power_of_two() && self.path_to_trap()?.is_some() {
                    break;
                }
            }
            let Some(state) = self.todo.pop() else { break };
            self.follow(state)?;
        }
        Ok(true)
    }

    pub(super) fn has_entered(&self, region: u32) -> bool {
        self.zoned_by[region as usize] != NONE
    }

    pub(super) fn is_complete(&self) -> bool {
        self.todo.is_empty()
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.has_arrived
    }

    /// The key state after entering a region; `None` if a door stays shut.
    pub(super) fn enter(&mut self, keys: u32, region: u32) -> Option<u32> {
        match self.regions.kinds[region as usize] {
            Kind::Plain | Kind::Hub | Kind::Goal(None) => Some(keys),
            Kind::Door(room) | Kind::Key(room, _) | Kind::Goal(Some(room)) => {
                self.key_states.enter(keys, room as usize)
            }
        }
    }

    /// Whether a key that is not fetched from this region now may be lost.
    pub(super) fn may_lose_keys(&self, region: u32) -> bool {
        self.regions.may_strand_keys[region as usize] || self.key_states.can_shut_doors()
    }

    /// Whether a walker in this region counts as holding every key that can be fetched.
    pub(super) fn takes_all_keys(&self, region: u32) -> bool {
        self.aim == Aim::Goal || !self.may_lose_keys(region)
    }

    fn is_goal(&self, state: &State) -> bool {
        matches!(self.regions.kinds[state.region as usize], Kind::Goal(_))
    }

    fn number(&mut self, region: u32, keys: u32) -> Result<u32, Error> {
        let number = match keys {
            KeyStates::FIRST => &mut self.firsts[region as usize],
            _ => self.others.entry((region, keys)).or_insert(NONE),
        };
        if *number != NONE {
            return Ok(*number);
        }
        *number = self.all.len() as u32;
        let state = State { region, keys, is_explored: false };
        self.has_arrived |= self.is_goal(&state);
        memory::push(&mut self.todo, self.all.len() as u32)?;
        memory::push(&mut self.all, state).map(|()| self.all.len() as u32 - 1)
    }

    /// Roams a state's zone. Returns the key state then, and the moves that lead out.
    fn roam(&mut self, number: u32) -> (u32, Vec<(u32, u32)>) {
        let (regions, State { region, mut keys, .. }) = (self.regions, self.all[number as usize]);
        let moves_from = |from: u32| regions.onward.of(from).iter().map(move |&to| (from, to));
        let (mut todo, mut border): (Vec<_>, Vec<_>) = (moves_from(region).collect(), Vec::new());
        self.zoned_by[region as usize] = number;
        // A door that has shut behind the walker makes every way out of it one-way.
        if self.enter(keys, region).is_none() {
            return (keys, todo);
        }
        let takes_all_keys = self.takes_all_keys(region);
        while let Some((from, to)) = todo.pop() {
            if self.zoned_by[to as usize] == number {
                continue;
            }
            let after = regions.is_two_way(from, to).then(|| self.enter(keys, to)).flatten();
            match after {
                Some(after) if after == keys => {}
                Some(after)
                    if takes_all_keys
                        && self.key_states.doors(after) == self.key_states.doors(keys) =>
                {
                    keys = after;
                    todo.append(&mut border);
                }
                _ => {
                    border.push((from, to));
                    continue;
                }
            }
            self.zoned_by[to as usize] = number;
            todo.extend(moves_from(to));
        }
        (keys, border)
    }

    fn follow(&mut self, number: u32) -> Result<(), Error> {
        let (keys, mut border) = self.roam(number);
        border.sort_unstable();
        let is_guided = !self.distances.is_empty();
        if is_guided {
            border.sort_by_key(|&(_, to)| std::cmp::Reverse(self.distances[to as usize]));
        }
        // Keys of one name that lie about in one region are alike, so the first will do.
        let mut alike = Vec::new();
        for (from, to) in border {
            if self.zoned_by[to as usize] == number {
                continue;
            }
            let Some(after) = self.enter(keys, to) else { continue };
            if let Kind::Key(_, Some(name)) = self.regions.kinds[to as usize]
                && self.regions.is_pocket(to, from)
                && !is_guided
            {
                if alike.contains(&(from, name)) {
                    continue;
                }
                alike.push((from, name));
            }
            let next = self.number(to, after)?;
            memory::push(&mut self.moves, (number, next))?;
        }
        self.all[number as usize].is_explored = true;
        Ok(())
    }

    pub(super) fn path_to_goal(&self) -> Result<Option<Vec<u32>>, Error> {
        self.shortest_path(|state| self.is_goal(&self.all[state as usize]))
    }

    /// The states on the way to one that is proven to lead to no goal. There are
    /// none if the start is a locked door.
    pub(super) fn path_to_trap(&self) -> Result<Option<Vec<u32>>, Error> {
        if self.all.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let mut may_arrive = memory::collect(
            self.all.iter().map(|state| self.is_goal(state) || !state.is_explored),
        )?;
        let back = memory::collect(self.moves.iter().map(|&(from, to)| (to, from)))?;
        Lists::new(self.all.len(), back)?.spread(&mut may_arrive)?;
        let is_a_hub =
            |state: usize| self.regions.kinds[self.all[state].region as usize] == Kind::Hub;
        self.shortest_path(|state| !may_arrive[state as usize] && !is_a_hub(state as usize))
    }

    fn shortest_path(&self, is_wanted: impl Fn(u32) -> bool) -> Result<Option<Vec<u32>>, Error> {
        if !(0..self.all.len() as u32).any(&is_wanted) {
            return Ok(None);
        }
        let onward = Lists::new(self.all.len(), memory::collect(self.moves.iter().copied())?)?;
        let (mut came_from, mut queue) = (memory::filled(NONE, self.all.len())?, vec![0]);
        memory::reserve(&mut queue, self.all.len())?;
        came_from[0] = 0;
        for nth in 0.. {
            let Some(&state) = queue.get(nth) else { break };
            if is_wanted(state) {
                let back = std::iter::successors(Some(state), |&state| {
                    (state > 0).then(|| came_from[state as usize])
                });
                let mut path: Vec<u32> = back.collect();
                path.reverse();
                return Ok(Some(path));
            }
            for &next in onward.of(state) {
                if came_from[next as usize] == NONE {
                    came_from[next as usize] = state;
                    queue.push(next);
                }
            }
        }
        Ok(None)
    }
}
