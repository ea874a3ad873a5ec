//! A search over (room, health, what is used up), written from the rules alone.

use std::collections::{BinaryHeap, HashMap, HashSet};

use fastrand::Rng;
use minhp::{Grid, Level, Lock, Move, Moves, Once, Pos, Rules, Step};

/// With values this small, more health than this never helps.
pub(crate) const PLENTY: i64 = 400;

const MOVES: [(Move, isize, isize); 8] = [
    (Move::Up, -1, 0),
    (Move::Down, 1, 0),
    (Move::Left, 0, -1),
    (Move::Right, 0, 1),
    (Move::NorthEast, -1, 1),
    (Move::NorthWest, -1, -1),
    (Move::SouthEast, 1, 1),
    (Move::SouthWest, 1, -1),
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Game {
    pub(crate) values: Vec<Vec<Option<i32>>>,
    pub(crate) rules: Rules,
    pub(crate) pickups: Vec<(Vec<Pos>, i32)>,
    pub(crate) keys: Vec<(Vec<Pos>, usize)>,
    pub(crate) doors: Vec<(Vec<Pos>, usize, Lock)>,
    pub(crate) links: Vec<(Pos, Pos, i32)>,
    pub(crate) exits: Vec<(Pos, Vec<Move>)>,
    pub(crate) forced: Vec<Pos>,
}

/// All about the walker but health.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State {
    pub(crate) pos: Pos,
    came_by_link: bool,
    /// Eight bits for keys, eight for doors, then pickups, and from bit 56 on rooms.
    used: u128,
    held: [u32; 2],
}

impl Game {
    /// A grid of values and walls, under random rules.
    pub(crate) fn random(rng: &mut Rng, side: usize) -> Self {
        let (rows, cols) = (rng.usize(1..=side), rng.usize(1..=side));
        let pos = |rng: &mut Rng| Pos::new(rng.usize(..rows), rng.usize(..cols));
        let mut rules = Rules::default();
        rules.moves =
            rng.choice([Moves::RightDown, Moves::Four, Moves::Four, Moves::Eight]).unwrap();
        rules.floor = rng.i64(0..3);
        rules.cap = rng.bool().then(|| rules.floor + rng.i64(0..20));
        rules.step_cost = rng.i64(0..3);
        rules.diagonal_cost = rng.bool().then(|| rng.i64(0..5));
        rules.start = Some(if rng.bool() { Pos::default() } else { pos(rng) });
        rules.goals =
            (0..rng.u8(..2)).map(|_| pos(rng)).chain([Pos::new(rows - 1, cols - 1)]).collect();
        let (walls, zeros, top) = (rng.u8(..3), rng.u8(..9), rng.i32(0..12));
        let mut value = |row, col| {
            let here = Pos::new(row, col);
            let is_wall =
                rng.u8(..10) < walls && Some(here) != rules.start && !rules.goals.contains(&here);
            (!is_wall).then(|| if rng.u8(..10) < zeros { 0 } else { rng.i32(-9..=top) })
        };
        let values = (0..rows).map(|row| (0..cols).map(|col| value(row, col)).collect()).collect();
        Self { values, rules, ..Self::default() }
    }

    pub(crate) fn any_room(&self, rng: &mut Rng) -> Pos {
        Pos::new(rng.usize(..self.values.len()), rng.usize(..self.values[0].len()))
    }

    fn some_rooms(&self, rng: &mut Rng) -> Vec<Pos> {
        (0..rng.choice([1, 1, 1, 3]).unwrap()).map(|_| self.any_room(rng)).collect()
    }

    pub(crate) fn with_pickups(mut self, rng: &mut Rng) -> Self {
        self.rules.once = rng.choice([Once::None, Once::None, Once::Gains, Once::All]).unwrap();
        self.pickups = (0..rng.u8(..6)).map(|_| (self.some_rooms(rng), rng.i32(-9..12))).collect();
        self
    }

    /// Up to `most` keys and as many doors, of two names.
    pub(crate) fn with_locks(mut self, rng: &mut Rng, most: u8) -> Self {
        let (spending, names) = (rng.u8(..=4), rng.usize(1..=2));
        self.keys =
            (0..rng.u8(..=most)).map(|_| (self.some_rooms(rng), rng.usize(..names))).collect();
        for _ in 0..rng.u8(..=most) {
            let mut lock = Lock::default();
            (lock.count, lock.spends) = (rng.choice([1, 1, 1, 2]).unwrap(), rng.u8(..3) < spending);
            self.doors.push((self.some_rooms(rng), rng.usize(..names), lock));
        }
        self.rules.keys.extend((rng.u8(..4) == 0).then(|| ("0".to_owned(), rng.u32(..3))));
        self
    }

    /// Links, exits, forced rooms and refills.
    pub(crate) fn with_passages(mut self, rng: &mut Rng) -> Self {
        let least_cost = rng.choice([0, 0, -6]).unwrap();
        for _ in 0..rng.u8(..5) {
            let from = self.any_room(rng);
            self.links.push((from, self.any_room(rng), rng.i32(least_cost..5)));
            self.forced.extend((rng.u8(..3) == 0).then_some(from));
        }
        for _ in 0..rng.choice([0, 2, 6, 20]).unwrap() {
            let moves =
                MOVES.into_iter().map(|known| known.0).filter(|_| rng.u8(..3) > 0).collect();
            self.exits.push((self.any_room(rng), moves));
        }
        let refills = (0..rng.u8(..3)).map(|_| self.any_room(rng));
        self.rules.refills =
            refills.filter(|&pos| self.rules.cap.is_some() && self.value(pos).is_some()).collect();
        self
    }

    pub(crate) fn grid(&self, rows: std::ops::Range<usize>) -> Grid {
        let cells = self.values[rows].iter().flatten().map(|value| value.unwrap_or(i32::MIN));
        Grid::with_walls(cells.collect(), self.values[0].len()).unwrap()
    }

    pub(crate) fn level(&self) -> Level {
        let mut level = Level::new(self.grid(0..self.values.len()), self.rules.clone()).unwrap();
        self.pickups.iter().for_each(|(rooms, value)| level.add_pickup(rooms, *value).unwrap());
        self.keys
            .iter()
            .for_each(|(rooms, name)| level.add_key_over(rooms, &name.to_string()).unwrap());
        for (rooms, name, lock) in &self.doors {
            level.add_door_over(rooms, &name.to_string(), *lock).unwrap();
        }
        self.links.iter().for_each(|&(from, to, cost)| level.add_link(from, to, cost).unwrap());
        self.exits.iter().for_each(|(pos, moves)| level.limit_exits(*pos, moves).unwrap());
        self.forced.iter().for_each(|&pos| level.force(pos).unwrap());
        level
    }

    fn value(&self, pos: Pos) -> Option<i32> {
        *self.values.get(pos.row)?.get(pos.col)?
    }

    /// The state after entering a room, and what that does to health.
    fn enter(&self, before: State, pos: Pos, came_by_link: bool) -> Option<(State, i64)> {
        let value = self.value(pos)?;
        let came_by_link = came_by_link && self.forced.contains(&pos);
        let mut state = State { pos, came_by_link, ..before };
        let mut is_first = |bit: usize| {
            let used = state.used | 1 << bit;
            std::mem::replace(&mut state.used, used) != used
        };
        for (nth, &(_, name, lock)) in
            self.doors.iter().enumerate().filter(|door| door.1.0.contains(&pos))
        {
            if !lock.spends {
                before.held[name].checked_sub(lock.count)?;
            } else if is_first(8 + nth) {
                state.held[name] = state.held[name].checked_sub(lock.count)?;
            }
        }
        for (nth, &(_, name)) in self.keys.iter().enumerate().filter(|key| key.1.0.contains(&pos)) {
            state.held[name] += u32::from(is_first(nth));
        }
        let is_once = self.rules.once == Once::All && value != 0
            || self.rules.once == Once::Gains && value > 0;
        let mut change = if !is_once || is_first(56 + pos.row * 8 + pos.col) { value } else { 0 };
        for (nth, (_, value)) in
            self.pickups.iter().enumerate().filter(|pickup| pickup.1.0.contains(&pos))
        {
            change += if is_first(16 + nth) { *value } else { 0 };
        }
        Some((state, change.into()))
    }

    pub(crate) fn first(&self) -> Option<(State, i64)> {
        let (pos, held) =
            (self.rules.start.unwrap(), [self.rules.keys.get("0").copied().unwrap_or(0), 0]);
        self.enter(State { pos, came_by_link: true, used: 0, held }, pos, true)
    }

    /// Every step from a state, with where it leads and what it does to health.
    pub(crate) fn steps(&self, state: State) -> Vec<(Step, State, i64)> {
        let (pos, mut steps) = (state.pos, Vec::new());
        if self.rules.goals.contains(&pos) {
            return steps;
        }
        for &(_, to, cost) in self.links.iter().filter(|link| link.0 == pos) {
            steps.extend(
                self.enter(state, to, true)
                    .map(|(next, change)| (Step::Link(to), next, change - i64::from(cost))),
            );
        }
        for (step, down, right) in MOVES {
            let to =
                Pos::new(pos.row.wrapping_add_signed(down), pos.col.wrapping_add_signed(right));
            let is_clear = |pos| {
                self.value(pos).is_some() && self.doors.iter().all(|door| !door.0.contains(&pos))
            };
            let is_diagonal = down != 0 && right != 0;
            let is_allowed = match self.rules.moves {
                Moves::RightDown => down + right == 1,
                Moves::Eight if is_diagonal => {
                    is_clear(Pos::new(pos.row, to.col)) && is_clear(Pos::new(to.row, pos.col))
                }
                _ => !is_diagonal,
            };
            let is_an_exit =
                self.exits.iter().all(|(room, moves)| *room != pos || moves.contains(&step));
            if is_allowed && is_an_exit && (state.came_by_link || !self.forced.contains(&pos)) {
                let cost = self
                    .rules
                    .diagonal_cost
                    .filter(|_| is_diagonal)
                    .unwrap_or(self.rules.step_cost);
                steps.extend(
                    self.enter(state, to, false)
                        .map(|(next, change)| (Step::Move(step), next, change - cost)),
                );
            }
        }
        steps
    }

    /// The health after entering a room; `None` if the walker dies.
    pub(crate) fn health_in(&self, pos: Pos, health: i64) -> Option<i64> {
        let cap = self.rules.cap.unwrap_or(PLENTY);
        (health >= self.rules.floor).then_some(if self.rules.refills.contains(&pos) {
            cap
        } else {
            health.min(cap)
        })
    }

    /// The rooms that can be entered alive, up to the first goal if `to_goal`.
    pub(crate) fn explore(&self, health: i64, to_goal: bool) -> HashSet<Pos> {
        let (mut best, mut rooms) = (HashMap::new(), HashSet::new());
        let survivor = |state: State, health| Some((self.health_in(state.pos, health)?, state));
        let mut todo = BinaryHeap::from_iter(
            self.first().and_then(|(state, change)| survivor(state, health + change)),
        );
        while let Some((health, state)) = todo.pop() {
            if best.get(&state).is_some_and(|&best| best >= health) {
                continue;
            }
            best.insert(state, health);
            rooms.insert(state.pos);
            if to_goal && self.rules.goals.contains(&state.pos) {
                break;
            }
            todo.extend(
                self.steps(state)
                    .into_iter()
                    .filter_map(|(_, next, change)| survivor(next, health + change)),
            );
        }
        rooms
    }

    pub(crate) fn is_enough(&self, health: i64) -> bool {
        self.explore(health, true).iter().any(|pos| self.rules.goals.contains(pos))
    }

    /// The same level with health left aside.
    pub(crate) fn harmless(&self) -> Self {
        let mut game = Self { pickups: Vec::new(), ..self.clone() };
        game.values.iter_mut().flatten().flatten().for_each(|value| *value = 0);
        game.links.iter_mut().for_each(|link| link.2 = 0);
        (game.rules.step_cost, game.rules.diagonal_cost) = (0, None);
        game
    }

    /// All the states that some steps lead to.
    pub(crate) fn onward(&self, first: State) -> HashSet<State> {
        let (mut states, mut todo) = (HashSet::from([first]), vec![first]);
        while let Some(state) = todo.pop() {
            todo.extend(
                self.steps(state)
                    .into_iter()
                    .map(|step| step.1)
                    .filter(|&next| states.insert(next)),
            );
        }
        states
    }

    pub(crate) fn can_arrive(&self, from: State) -> bool {
        self.onward(from).iter().any(|state| self.rules.goals.contains(&state.pos))
    }
}
