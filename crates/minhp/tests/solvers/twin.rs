//! A search over (room, health, what is used up), written from the rules alone.

use std::collections::{BinaryHeap, HashMap, HashSet};

use fastrand::Rng;
use minhp::{
    Atlas, Grid, Level, Lock, Map, Move, Moves, Notation, Once, Pos, Rules, Stagger, Step, Tiling,
};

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

const GEAR: [&str; 2] = ["sword", "boots"];

/// What a formula takes, by the sword and the boots; `None` if it keeps the walker out.
type Damage = fn(i32, i32) -> Option<i32>;

const FORMULAS: [(&str, Damage); 6] = [
    ("max(0, 9 - 3 * sword)", |sword, _| Some((9 - 3 * sword).max(0))),
    ("7 / (1 + boots)", |_, boots| Some((7 + boots) / (1 + boots))),
    ("(ceil(6 / max(0, sword - 1)) - 1) * max(0, 3 - boots)", |sword, boots| {
        (sword > 1).then(|| 5 / (sword - 1) * (3 - boots).max(0))
    }),
    ("floor(3 / boots)", |_, boots| 3_i32.checked_div(boots)),
    ("4 - min(sword, 3) - min(boots, 2)", |sword, boots| Some(4 - sword.min(3) - boots.min(2))),
    ("-2 * min(3, sword) + 1", |sword, _| Some(1 - 2 * sword.min(3))),
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Game {
    pub(crate) values: Vec<Vec<Option<i32>>>,
    pub(crate) rules: Rules,
    pub(crate) pickups: Vec<(Vec<Pos>, i32)>,
    pub(crate) keys: Vec<(Vec<Pos>, usize)>,
    pub(crate) doors: Vec<(Vec<Pos>, usize, Lock)>,
    /// Each with the place of its name among [`GEAR`], and its count.
    pub(crate) gear: Vec<(Vec<Pos>, usize, u32)>,
    /// Each with the place of its formula among [`FORMULAS`], and whether it acts once.
    pub(crate) damages: Vec<(Vec<Pos>, usize, bool)>,
    /// Whether those only keep the walker out.
    pub(crate) is_harmless: bool,
    pub(crate) links: Vec<(Pos, Pos, i32)>,
    pub(crate) groups: Vec<Group>,
    pub(crate) exits: Vec<(Pos, Vec<Move>)>,
    pub(crate) forced: Vec<Pos>,
    pub(crate) fences: Vec<(Pos, Move)>,
}

/// The portals of one name with their costs, and the landings.
type Group = (Vec<(Pos, i32)>, Vec<Pos>);

/// All about the walker but health.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct State {
    pub(crate) pos: Pos,
    came_by_link: bool,
    /// Eight bits for keys, eight for doors, then pickups, from bit 40 on gear and damages, and
    /// from bit 56 on rooms.
    used: u128,
    held: [u32; 2],
    gear: [i32; 2],
    /// How many waypoints it has passed.
    passed: usize,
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

    /// A larger level, with a step cost and as many pickups as the exhaustive search takes.
    pub(crate) fn crowded(rng: &mut Rng) -> Self {
        let games = std::iter::repeat_with(|| Self::random(rng, 6));
        let mut game = { games }.find(|game| game.rooms().count() >= 25).unwrap();
        game.values.iter_mut().flatten().flatten().for_each(|value| *value = (*value / 4).min(0));
        (game.rules.step_cost, game.rules.cap) = (1, Some(rng.i64(8..25)));
        game.pickups = (0..8).map(|_| (vec![game.any_room(rng)], rng.i32(-5..10))).collect();
        game
    }

    /// A maze full of monsters, in which walking is free.
    pub(crate) fn tower(rng: &mut Rng) -> Self {
        let mut game = Self { is_harmless: false, ..Self::crowded(rng).harmless() };
        (game.rules.moves, game.rules.cap) =
            (Moves::Four, game.rules.cap.filter(|_| rng.u8(..4) == 0));
        for pos in game.rooms() {
            let is_an_end = game.rules.start == Some(pos) || game.rules.goals.contains(&pos);
            if !is_an_end && pos.row % 2 + pos.col % 2 > 0 && rng.u8(..4) == 0 {
                game.values[pos.row][pos.col] = None;
            }
        }
        game.pickups = (0..9).map(|_| (game.some_rooms(rng), rng.i32(-12..8))).collect();
        game.pickups.push((game.rules.goals.clone(), rng.i32(-20..1)));
        game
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

    pub(crate) fn with_gear(mut self, rng: &mut Rng) -> Self {
        let (all_once, kinds) = (rng.bool(), rng.choice([4, FORMULAS.len()]).unwrap());
        self.gear = (0..rng.u8(..4))
            .map(|_| (self.some_rooms(rng), rng.usize(..2), rng.u32(1..4)))
            .collect();
        for _ in 0..rng.u8(1..5) {
            self.damages.push((self.some_rooms(rng), rng.usize(..kinds), all_once || rng.bool()));
        }
        self.rules.keys.extend(rng.bool().then(|| (GEAR[rng.usize(..2)].to_owned(), rng.u32(..3))));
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
        if rng.u8(..3) == 0 { self.with_portals(rng) } else { self }
    }

    /// Up to three waypoints, now and then for a round trip.
    pub(crate) fn with_waypoints(mut self, rng: &mut Rng) -> Self {
        let rooms = (0..rng.u8(1..4)).map(|_| self.any_room(rng));
        self.rules.via = rooms.filter(|&pos| self.value(pos).is_some()).collect();
        if rng.u8(..4) == 0 {
            self.rules.goals = Vec::from_iter(self.rules.start);
        }
        self
    }

    /// Groups that are mostly large enough for hubs. Some portals are landings too.
    pub(crate) fn with_portals(mut self, rng: &mut Rng) -> Self {
        for _ in 0..rng.choice([1, 1, 2]).unwrap() {
            let rooms = Vec::from_iter((0..16).map(|_| self.any_room(rng)));
            let cost = rng.i32(-3..9);
            let mut portals =
                Vec::from_iter(rooms[..rng.usize(5..9)].iter().map(|&pos| (pos, cost)));
            portals[0].1 += rng.i32(0..2);
            self.forced.extend(&rooms[..rng.usize(..3)]);
            self.groups.push((portals, rooms[rng.usize(..8)..][..8].to_vec()));
        }
        self
    }

    /// The links, and those that the portals stand for.
    pub(crate) fn all_links(&self) -> Vec<(Pos, Pos, i32)> {
        let mut links = self.links.clone();
        for (portals, landings) in &self.groups {
            for &(from, cost) in portals {
                links.extend(landings.iter().filter(|&&to| to != from).map(|&to| (from, to, cost)));
            }
        }
        links
    }

    /// Rooms of any shape, and fences between them.
    pub(crate) fn with_shapes(mut self, rng: &mut Rng) -> Self {
        use Stagger::{EvenColumns, EvenRows, OddColumns, OddRows};
        let stagger = rng.choice([OddRows, EvenRows, OddColumns, EvenColumns]).unwrap();
        let tilings = [Tiling::Squares, Tiling::Hexagons(stagger), Tiling::Diamonds(stagger)];
        self.rules.tiling = rng.choice(tilings).unwrap();
        let count = rng.choice([0, 3, 20]).unwrap();
        self.fences =
            (0..count).map(|_| (self.any_room(rng), rng.choice(MOVES).unwrap().0)).collect();
        self
    }

    /// A room's centre on screen, as (y, x) in half rooms.
    fn centre(&self, Pos { row, col }: Pos) -> (isize, isize) {
        let (row, col) = (row as isize, col as isize);
        match self.rules.tiling.stagger() {
            None => (row, col),
            Some(Stagger::OddRows) => (row, 2 * col + row % 2),
            Some(Stagger::EvenRows) => (row, 2 * col + 1 - row % 2),
            Some(Stagger::OddColumns) => (2 * row + col % 2, col),
            Some(Stagger::EvenColumns) => (2 * row + 1 - col % 2, col),
        }
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = Pos> + use<> {
        let (rows, cols) = (self.values.len(), self.values[0].len());
        (0..rows * cols).map(move |room| Pos::new(room / cols, room % cols))
    }

    /// The room that lies next in a direction on screen.
    fn towards(&self, from: Pos, down: isize, right: isize) -> Option<Pos> {
        if self.rules.tiling == Tiling::Squares {
            return Some(Pos::new(
                from.row.checked_add_signed(down)?,
                from.col.checked_add_signed(right)?,
            ));
        }
        let ((y, x), far) = (self.centre(from), if down * right == 0 { 2 } else { 1 });
        self.rooms().find(|&to| self.centre(to) == (y + far * down, x + far * right))
    }

    /// The same level, cut into up to four maps of one world.
    pub(crate) fn as_world(&self, rng: &mut Rng) -> (Level, impl Fn(Pos) -> Pos + use<>) {
        let (rows, cols) = (self.values.len(), self.values[0].len());
        let (row, col) = (rng.usize(..rows), rng.usize(..cols));
        let parts =
            [(row, rows, 0, col), (0, row, col, cols), (0, row, 0, col), (row, rows, col, cols)];
        let maps =
            parts.into_iter().filter(|part| part.0 < part.1 && part.2 < part.3).map(|part| {
                let mut map =
                    Map::new(&format!("part {part:?}"), part.1 - part.0, part.3 - part.2, 0);
                map.origin = (part.0 as i64 - 1000, part.2 as i64 - 1000);
                map
            });
        let atlas = Atlas::of_maps(maps.collect()).unwrap();
        let ((rows, cols), maps) = (atlas.size().unwrap(), atlas.maps().to_vec());
        let place = move |pos: Pos| {
            let within = maps.iter().find_map(|map| {
                let row = pos.row.checked_sub((map.origin.0 + 1000) as usize)?;
                let col = pos.col.checked_sub((map.origin.1 + 1000) as usize)?;
                (row < map.rows && col < map.cols).then(|| map.in_level(Pos::new(row, col)))
            });
            within.unwrap()
        };
        let mut grid = Grid::with_walls(vec![i32::MIN; rows * cols], cols).unwrap();
        self.rooms().for_each(|pos| grid.set(place(pos), self.value(pos)));
        (self.build(grid, atlas, &place), place)
    }

    pub(crate) fn grid(&self, rows: std::ops::Range<usize>) -> Grid {
        let cells = self.values[rows].iter().flatten().map(|value| value.unwrap_or(i32::MIN));
        Grid::with_walls(cells.collect(), self.values[0].len()).unwrap()
    }

    pub(crate) fn level(&self) -> Level {
        self.build(self.grid(0..self.values.len()), Atlas::default(), &|pos| pos)
    }

    /// Makes the links and portals of a level, whose rooms lie where `place` says.
    pub(crate) fn link(&self, level: &mut Level, place: &dyn Fn(Pos) -> Pos) {
        for &(from, to, cost) in &self.links {
            level.add_link(place(from), place(to), cost).unwrap();
        }
        for (portals, landings) in &self.groups {
            let portals = Vec::from_iter(portals.iter().map(|&(pos, cost)| (place(pos), cost)));
            let landings = Vec::from_iter(landings.iter().copied().map(place));
            level.add_portals(&portals, &landings).unwrap();
        }
    }

    fn build(&self, grid: Grid, atlas: Atlas, place: &dyn Fn(Pos) -> Pos) -> Level {
        let all = |rooms: &[Pos]| Vec::from_iter(rooms.iter().copied().map(place));
        let mut rules = self.rules.clone();
        (rules.start, rules.goals) = (rules.start.map(place), all(&rules.goals));
        (rules.refills, rules.via) = (all(&rules.refills), all(&rules.via));
        let mut level = Level::named(grid, rules, Notation::new(atlas, None)).unwrap();
        for (rooms, value) in &self.pickups {
            level.add_pickup(&all(rooms), *value).unwrap();
        }
        for (rooms, name) in &self.keys {
            level.add_key_over(&all(rooms), &name.to_string()).unwrap();
        }
        for (rooms, name, lock) in &self.doors {
            level.add_door_over(&all(rooms), &name.to_string(), *lock).unwrap();
        }
        for (rooms, name, count) in &self.gear {
            level.add_keys_over(&all(rooms), GEAR[*name], *count).unwrap();
        }
        for (rooms, formula, is_once) in &self.damages {
            let add = if *is_once { Level::add_monster } else { Level::add_damage };
            add(&mut level, &all(rooms), &FORMULAS[*formula].0.parse().unwrap()).unwrap();
        }
        self.link(&mut level, place);
        self.exits.iter().for_each(|(pos, moves)| level.limit_exits(place(*pos), moves).unwrap());
        self.forced.iter().for_each(|&pos| level.force(place(pos)).unwrap());
        self.fences.iter().for_each(|&(pos, step)| level.add_fence(place(pos), step).unwrap());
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
        for (nth, (_, formula, is_once)) in
            self.damages.iter().enumerate().filter(|it| it.1.0.contains(&pos))
        {
            let damage = FORMULAS[*formula].1(before.gear[0], before.gear[1])?;
            change -=
                if !self.is_harmless && (!is_once || is_first(48 + nth)) { damage } else { 0 };
        }
        for (nth, (_, name, count)) in
            self.gear.iter().enumerate().filter(|it| it.1.0.contains(&pos))
        {
            state.gear[*name] += if is_first(40 + nth) { *count as i32 } else { 0 };
        }
        while self.rules.via.get(state.passed) == Some(&pos) {
            state.passed += 1;
        }
        Some((state, change.into()))
    }

    pub(crate) fn first(&self) -> Option<(State, i64)> {
        let (pos, held) =
            (self.rules.start.unwrap(), [self.rules.keys.get("0").copied().unwrap_or(0), 0]);
        let gear = GEAR.map(|name| self.rules.keys.get(name).map_or(0, |&count| count as i32));
        self.enter(State { pos, came_by_link: true, used: 0, held, gear, passed: 0 }, pos, true)
    }

    pub(crate) fn has_arrived(&self, state: State) -> bool {
        self.rules.goals.contains(&state.pos) && state.passed == self.rules.via.len()
    }

    /// Every step from a state, with where it leads and what it does to health.
    pub(crate) fn steps(&self, state: State) -> Vec<(Step, State, i64)> {
        let (pos, mut steps) = (state.pos, Vec::new());
        if self.has_arrived(state) {
            return steps;
        }
        for (_, to, cost) in self.all_links().into_iter().filter(|link| link.0 == pos) {
            steps.extend(
                self.enter(state, to, true)
                    .map(|(next, change)| (Step::Link(to), next, change - i64::from(cost))),
            );
        }
        for (step, down, right) in MOVES {
            let Some(to) = self.towards(pos, down, right) else { continue };
            let is_clear = |(down, right)| {
                self.towards(pos, down, right).is_some_and(|pos| {
                    self.value(pos).is_some()
                        && self.doors.iter().all(|door| !door.0.contains(&pos))
                })
            };
            // Diamonds are squares that are turned by an eighth.
            let (is_diagonal, sides, is_onwards) = match self.rules.tiling {
                Tiling::Squares => (down * right != 0, [(down, 0), (0, right)], down + right == 1),
                Tiling::Diamonds(_) if down == 0 => (true, [(1, right), (-1, right)], false),
                Tiling::Diamonds(_) if right == 0 => (true, [(down, 1), (down, -1)], false),
                _ => (false, [(0, 0); 2], down == 1),
            };
            let is_allowed = match (self.rules.tiling, self.rules.moves) {
                (Tiling::Hexagons(stagger), _) => {
                    0 != if stagger.is_by_row() { right } else { down }
                }
                (_, Moves::RightDown) => is_onwards,
                (_, Moves::Eight) if is_diagonal => sides.into_iter().all(is_clear),
                _ => !is_diagonal,
            };
            let back = MOVES.iter().find(|back| (back.1, back.2) == (-down, -right)).unwrap().0;
            let is_fenced = self.fences.contains(&(pos, step)) || self.fences.contains(&(to, back));
            let is_allowed = is_allowed && !is_fenced;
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

    /// The rooms that can be entered alive.
    pub(crate) fn explore(&self, health: i64) -> HashSet<Pos> {
        self.states(health, false).into_keys().map(|state| state.pos).collect()
    }

    /// The states that can be entered alive, up to the first arrival if `to_goal`.
    fn states(&self, health: i64, to_goal: bool) -> HashMap<State, i64> {
        let mut best = HashMap::new();
        let survivor = |state: State, health| Some((self.health_in(state.pos, health)?, state));
        let mut todo = BinaryHeap::from_iter(
            self.first().and_then(|(state, change)| survivor(state, health + change)),
        );
        while let Some((health, state)) = todo.pop() {
            if best.get(&state).is_some_and(|&best| best >= health) {
                continue;
            }
            best.insert(state, health);
            if to_goal && self.has_arrived(state) {
                break;
            }
            todo.extend(
                self.steps(state)
                    .into_iter()
                    .filter_map(|(_, next, change)| survivor(next, health + change)),
            );
        }
        best
    }

    /// The walker in the start, if it survives that.
    pub(crate) fn begin(&self, health: i64) -> Option<(State, i64)> {
        let (state, change) = self.first()?;
        Some((state, self.health_in(state.pos, health + change)?))
    }

    /// The most health in each state, from some state on.
    pub(crate) fn spread(&self, first: Option<(State, i64)>) -> HashMap<State, i64> {
        let (mut best, mut todo) = (HashMap::new(), BinaryHeap::new());
        todo.extend(first.map(|(state, health)| (health, state)));
        while let Some((health, state)) = todo.pop() {
            if best.get(&state).is_none_or(|&known| known < health) {
                best.insert(state, health);
                for (_, next, change) in self.steps(state) {
                    todo.extend(self.health_in(next.pos, health + change).map(|left| (left, next)));
                }
            }
        }
        best
    }

    pub(crate) fn is_enough(&self, health: i64) -> bool {
        self.states(health, true).into_keys().any(|state| self.has_arrived(state))
    }

    /// The same level with health left aside.
    pub(crate) fn harmless(&self) -> Self {
        let mut game = Self { pickups: Vec::new(), is_harmless: true, ..self.clone() };
        game.values.iter_mut().flatten().flatten().for_each(|value| *value = 0);
        game.links.iter_mut().for_each(|link| link.2 = 0);
        game.groups.iter_mut().flat_map(|group| &mut group.0).for_each(|portal| portal.1 = 0);
        (game.rules.step_cost, game.rules.diagonal_cost) = (0, None);
        game
    }
}
