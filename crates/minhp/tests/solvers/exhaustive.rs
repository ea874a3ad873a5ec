//! A search over (room, health, what is used up), written from the rules alone.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use minhp::{
    Answer, Grid, Level, Move, Moves, Once, Options, Outcome, Pos, Reason, Route, Rules, Sweep,
};

#[derive(Debug, Clone)]
struct Game {
    values: Vec<Vec<Option<i32>>>,
    rules: Rules,
    pickups: Vec<(Vec<Pos>, i32)>,
    keys: Vec<(Pos, u8)>,
    doors: Vec<(Pos, u8)>,
}

/// With values this small, more health than this never helps.
const PLENTY: i64 = 400;

impl Game {
    fn random(rng: &mut Rng, with_memory: bool) -> Self {
        let side = if with_memory { 5 } else { 7 };
        let (rows, cols) = (rng.usize(1..side), rng.usize(1..side));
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
        let mut game = Self { values, rules, pickups: vec![], keys: vec![], doors: vec![] };
        if with_memory {
            game.rules.once = rng.choice([Once::None, Once::None, Once::Gains, Once::All]).unwrap();
            for _ in 0..rng.u8(..6) {
                let rooms = (0..rng.choice([1, 1, 1, 3]).unwrap()).map(|_| pos(rng)).collect();
                game.pickups.push((rooms, rng.i32(-9..12)));
            }
            game.keys = (0..rng.u8(..3)).map(|_| (pos(rng), rng.u8(..2))).collect();
            game.doors = (0..rng.u8(..3)).map(|_| (pos(rng), rng.u8(..2))).collect();
        }
        game
    }

    fn grid(&self, rows: std::ops::Range<usize>) -> Grid {
        let cells = self.values[rows].iter().flatten().map(|value| value.unwrap_or(i32::MIN));
        Grid::with_walls(cells.collect(), self.values[0].len()).unwrap()
    }

    fn level(&self) -> Level {
        let mut level = Level::new(self.grid(0..self.values.len()), self.rules.clone()).unwrap();
        self.pickups.iter().for_each(|(rooms, value)| level.add_pickup(rooms, *value).unwrap());
        self.keys.iter().for_each(|(pos, key)| level.add_key(*pos, &key.to_string()).unwrap());
        self.doors.iter().for_each(|(pos, key)| level.add_door(*pos, &key.to_string()).unwrap());
        level
    }

    fn value(&self, pos: Pos) -> Option<i32> {
        *self.values.get(pos.row)?.get(pos.col)?
    }

    /// Bits 0 and 1 are keys, 2 to 9 pickups, and the rest rooms.
    fn enter(&self, pos: Pos, health: i64, used: u64, cost: i64) -> Option<(Pos, i64, u64)> {
        let value = self.value(pos)?;
        if self.doors.iter().any(|&(door, key)| door == pos && used >> key & 1 == 0) {
            return None;
        }
        let (mut health, mut used) = (health - cost, used);
        let mut act_once = |bit: usize, value: i32| {
            health += if used >> bit & 1 == 0 { i64::from(value) } else { 0 };
            used |= 1 << bit;
        };
        let is_once = self.rules.once == Once::All && value != 0
            || self.rules.once == Once::Gains && value > 0;
        if is_once {
            act_once(10 + pos.row * 7 + pos.col, value);
        }
        for (nth, (_, value)) in self.pickups.iter().enumerate().filter(|p| p.1.0.contains(&pos)) {
            act_once(2 + nth, *value);
        }
        self.keys.iter().filter(|key| key.0 == pos).for_each(|key| act_once(key.1.into(), 0));
        let health = health + if is_once { 0 } else { i64::from(value) };
        (health >= self.rules.floor).then_some((
            pos,
            health.min(self.rules.cap.unwrap_or(PLENTY)),
            used,
        ))
    }

    /// The rooms that can be entered alive, up to the first goal if `to_goal`.
    fn explore(&self, health: i64, to_goal: bool) -> HashSet<Pos> {
        let mut best = HashMap::new();
        let mut rooms = HashSet::new();
        let mut todo = std::collections::BinaryHeap::new();
        todo.extend(self.enter(self.rules.start.unwrap(), health, 0, 0).map(|(p, h, u)| (h, p, u)));
        while let Some((health, pos, used)) = todo.pop() {
            if best.get(&(pos, used)).is_some_and(|&best| best >= health) {
                continue;
            }
            best.insert((pos, used), health);
            rooms.insert(pos);
            if self.rules.goals.contains(&pos) {
                if to_goal { break } else { continue }
            }
            for (down, right) in
                (-1..=1_isize).flat_map(|down| (-1..=1).map(move |right| (down, right)))
            {
                let to =
                    Pos::new(pos.row.wrapping_add_signed(down), pos.col.wrapping_add_signed(right));
                let is_clear =
                    |pos| self.value(pos).is_some() && self.doors.iter().all(|d| d.0 != pos);
                let is_diagonal = down != 0 && right != 0;
                let is_allowed = match self.rules.moves {
                    Moves::RightDown => down + right == 1,
                    Moves::Eight if is_diagonal => {
                        is_clear(Pos::new(pos.row, to.col)) && is_clear(Pos::new(to.row, pos.col))
                    }
                    _ => !is_diagonal && to != pos,
                };
                let cost = self
                    .rules
                    .diagonal_cost
                    .filter(|_| is_diagonal)
                    .unwrap_or(self.rules.step_cost);
                todo.extend(
                    self.enter(to, health, used, cost)
                        .filter(|_| is_allowed)
                        .map(|(p, h, u)| (h, p, u)),
                );
            }
        }
        rooms
    }

    fn is_enough(&self, health: i64) -> bool {
        self.explore(health, true).iter().any(|pos| self.rules.goals.contains(pos))
    }

    fn check_need(&self, need: Option<i64>) {
        let too_little = need.map_or(self.rules.cap.unwrap_or(PLENTY), |need| need - 1);
        assert!(
            too_little < self.rules.floor || !self.is_enough(too_little),
            "{need:?} is too much: {self:?}"
        );
        assert!(need.is_none_or(|need| self.is_enough(need)), "{need:?} is too little: {self:?}");
    }

    fn check_reason(&self, reason: &Reason) {
        let mut eased = self.clone();
        eased.rules.cap = None;
        assert_eq!(*reason == Reason::Cap, eased.is_enough(PLENTY), "{reason:?}: {self:?}");
        eased.doors.clear();
        assert_eq!(*reason == Reason::Walls, !eased.is_enough(PLENTY), "{reason:?}: {self:?}");
    }
}

fn check_route(level: &Level, answer: &Answer) {
    assert_eq!(answer.need().is_some(), answer.route().is_some());
    let (Some(need), Some(route)) = (answer.need(), answer.route()) else { return };
    let arrives =
        |health, route: &Route| level.replay(health, route).unwrap().outcome() == Outcome::Arrived;
    let walk = level.replay(need, route).unwrap();
    assert_eq!(
        (walk.outcome(), walk.last().step),
        (Outcome::Arrived, route.len()),
        "{route} {level:?}"
    );
    assert!(need == 0 || !arrives(need - 1, route), "{route} {level:?}");
    assert!(answer.leans_on_loop() || route.stretches().all(|(_, laps)| laps == 1));

    // No round trip can be left out.
    let moves: Vec<Move> =
        route.stretches().flat_map(|(moves, laps)| moves.repeat(laps as usize)).collect();
    let path = walk.path().unwrap();
    for (from, to) in (0..path.len().min(40)).flat_map(|to| (0..to).map(move |from| (from, to))) {
        if path[from].pos == path[to].pos {
            let shorter = moves[..from].iter().chain(&moves[to..]).copied().collect();
            assert!(!arrives(need, &shorter), "{route} idles in {from}..{to}: {level:?}");
        }
    }
}

fn check_exact(game: &Game) -> Answer {
    let level = game.level();
    let answer = level.route(&Options::default()).unwrap();
    assert!(answer.is_exact(), "{game:?}");
    game.check_need(answer.need());
    check_route(&level, &answer);
    answer.reason().inspect(|reason| game.check_reason(reason));
    let solved = level.solve(&Options::default()).unwrap();
    assert_eq!((solved.need(), solved.leans_on_loop()), (answer.need(), answer.leans_on_loop()));
    answer
}

fn rounds(usual: usize) -> usize {
    usual * std::env::var("MINHP_TEST_ROUNDS").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn levels_without_memory_agree() {
    let mut rng = Rng::with_seed(7);
    let answers: Vec<_> =
        (0..rounds(5000)).map(|_| check_exact(&Game::random(&mut rng, false))).collect();
    assert!(answers.iter().filter(|answer| answer.leans_on_loop()).count() > 100);
    assert!(answers.iter().filter(|answer| answer.reason() == Some(&Reason::Cap)).count() > 100);
}

#[test]
fn levels_with_one_time_rooms_and_keys_agree() {
    let mut rng = Rng::with_seed(8);
    let answers: Vec<_> =
        (0..rounds(5000)).map(|_| check_exact(&Game::random(&mut rng, true))).collect();
    assert!(
        answers.iter().filter(|answer| matches!(answer.reason(), Some(Reason::Key(_)))).count()
            > 100
    );
}

#[test]
fn the_table_is_the_need_from_each_room() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..rounds(400) {
        let mut game = Game::random(&mut rng, false);
        let table = game.level().table().unwrap();
        for pos in
            (0..table.rows()).flat_map(|row| (0..table.cols()).map(move |col| Pos::new(row, col)))
        {
            game.rules.start = Some(pos);
            game.check_need(table.get(pos));
        }
    }
}

/// A larger level, with a step cost and as many pickups as the exhaustive search takes.
fn crowded_game(rng: &mut Rng) -> Game {
    let games = std::iter::repeat_with(|| Game::random(rng, false));
    let mut game = { games }.find(|game| game.values.len() * game.values[0].len() >= 25).unwrap();
    let (rows, cols) = (game.values.len(), game.values[0].len());
    game.values.iter_mut().flatten().flatten().for_each(|value| *value = (*value / 4).min(0));
    (game.rules.step_cost, game.rules.cap) = (1, Some(rng.i64(8..25)));
    let pickup = |_| (vec![Pos::new(rng.usize(..rows), rng.usize(..cols))], rng.i32(-5..10));
    game.pickups = (0..8).map(pickup).collect();
    game
}

#[test]
fn levels_with_many_potions_agree() {
    let mut rng = Rng::with_seed(14);
    (0..rounds(1000)).for_each(|_| drop(check_exact(&crowded_game(&mut rng))));
}

#[test]
fn bounds_hold_however_early_the_search_stops() {
    let mut rng = Rng::with_seed(10);
    let mut open = 0;
    for round in 0..rounds(3000) {
        let game =
            if round % 2 == 0 { Game::random(&mut rng, true) } else { crowded_game(&mut rng) };
        let level = game.level();
        let truth = level.solve(&Options::default()).unwrap().need();
        let mut options = Options::default();
        if rng.bool() {
            options.time_limit = Duration::from_micros(rng.u64(..400));
        } else {
            options.watch(|_| ControlFlow::Break(()));
        }
        let answer = level.route(&options).unwrap();
        let or_never = |health: Option<i64>| health.unwrap_or(i64::MAX);
        assert!((or_never(answer.at_least())..=or_never(answer.need())).contains(&or_never(truth)));
        check_route(&level, &answer);
        open += usize::from(!answer.is_exact());
    }
    assert!(open > 100);
}

#[test]
fn reach_marks_only_rooms_that_can_be_entered() {
    let mut rng = Rng::with_seed(11);
    for round in 0..rounds(1500) {
        let game = Game::random(&mut rng, round % 2 == 0);
        let (level, cols) = (game.level(), game.values[0].len());
        let reach = level.reach(&Options::default()).unwrap();
        let marked = (0..reach.len())
            .filter(|&room| reach[room])
            .map(|room| Pos::new(room / cols, room % cols));
        let (marked, truth) =
            (marked.collect::<HashSet<_>>(), game.explore(game.rules.cap.unwrap_or(PLENTY), false));
        assert!(
            if round % 2 == 0 { marked.is_subset(&truth) } else { marked == truth },
            "{game:?}"
        );
    }
}

#[test]
fn a_streamed_level_gives_the_same_answer() {
    let mut rng = Rng::with_seed(12);
    for _ in 0..rounds(3000) {
        let mut game = Game::random(&mut rng, false);
        game.rules.moves = Moves::RightDown;
        let (mut rows, cols) = (game.values.len(), game.values[0].len());
        let is_told = rng.bool() || game.values[0][0].is_none();
        if !is_told {
            (game.rules.start, game.rules.goals) = (None, Vec::new());
        }
        let mut sweep =
            Sweep::new(&game.rules, is_told.then_some(rows), cols).unwrap().with_route();
        while rows > 0 {
            let first = rng.usize(..rows);
            sweep.push(&game.grid(first..rows)).unwrap();
            rows = first;
        }
        assert_eq!(sweep.finish(), game.level().route(&Options::default()), "{game:?}");
    }
}
