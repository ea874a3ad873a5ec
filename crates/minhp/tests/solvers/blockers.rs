use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use minhp::{Barrier, Move, Moves, Options, Pos, Reason};

use crate::reachable::entered;
use crate::twin::Game;
use crate::{level, replay, rounds};

/// A barrier, and its room.
type Met = (&'static str, Pos);
/// A room, whether a link entered it, and the first barrier so far.
type Way = (Pos, bool, Option<Met>);

/// Each way on, with the barriers that it meets.
fn onward(game: &Game, open: &HashSet<Pos>, (pos, by_link, _): Way) -> Vec<(Pos, bool, Vec<Met>)> {
    let is_wall = |pos: Pos| game.values[pos.row][pos.col].is_none();
    let links = game.links.iter().filter(|link| link.0 == pos);
    let mut ways = Vec::from_iter(links.map(|link| (link.1, true, Vec::new())));
    for step in [Move::Up, Move::Down, Move::Left, Move::Right] {
        let Some(to) = step.apply(pos).filter(|to| game.rooms().any(|room| room == *to)) else {
            continue;
        };
        let has_no_exit =
            game.exits.iter().any(|(room, moves)| *room == pos && !moves.contains(&step));
        let is_one_way = !is_wall(pos) && (has_no_exit || !by_link && game.forced.contains(&pos));
        ways.push((to, false, Vec::from_iter(is_one_way.then_some(("one_way", pos)))));
    }
    for (to, _, barriers) in &mut ways {
        if is_wall(*to) {
            barriers.push(("wall", *to));
        } else if !open.contains(to) && game.doors.iter().any(|door| door.0.contains(to)) {
            barriers.push(("door", *to));
        }
    }
    ways
}

/// The first barriers of all the ways to a goal that have the fewest.
fn first_barriers(game: &Game) -> Vec<Met> {
    let (open, start) = (entered(game), game.rules.start.unwrap());
    let first = (start, true, open.is_empty().then_some(("door", start)));
    let (mut counts, mut todo) = (HashMap::from([(first, 0)]), vec![first]);
    while let Some(way) = todo.pop() {
        for (to, by_link, barriers) in onward(game, &open, way) {
            let (next, count) =
                ((to, by_link, way.2.or(barriers.first().copied())), counts[&way] + barriers.len());
            if counts.get(&next).is_none_or(|&known| count < known) {
                counts.insert(next, count);
                todo.push(next);
            }
        }
    }
    counts.retain(|way, _| game.rules.goals.contains(&way.0));
    let fewest = counts.values().min();
    counts.iter().filter(|(_, count)| Some(*count) == fewest).filter_map(|(way, _)| way.2).collect()
}

#[test]
fn a_blocker_is_the_first_barrier_of_a_way_that_has_the_fewest() {
    let (mut rng, mut counts) = (Rng::with_seed(27), HashMap::new());
    for _ in 0..rounds(12_000) {
        let mut game = Game::random(&mut rng, 5).with_locks(&mut rng, 4).with_passages(&mut rng);
        game.groups.clear();
        (game.rules.moves, game.rules.cap, game.rules.refills) = (Moves::Four, None, Vec::new());
        let (level, options) = (game.level(), Options::default());
        let answer = minhp::solve(&level, &options).unwrap();
        if answer.reason().is_some() {
            let blocker = minhp::blocker(&level, &answer, &options).unwrap();
            let blocker = blocker.unwrap_or_else(|| panic!("{answer:?} {game:?}"));
            let found = (blocker.what.name(), blocker.pos);
            // The twin sees no barrier if a door that opens once stays shut the second time.
            let firsts = first_barriers(&game);
            assert!(firsts.contains(&found) || firsts.is_empty(), "{found:?} {game:?}");
            *counts.entry(found.0).or_insert(0) += 1;
        }
    }
    assert!(counts.len() == 3 && counts.values().all(|&count| count > 30), "{counts:?}");
}

#[test]
fn every_level_that_fails_has_a_blocker_of_the_right_kind() {
    let (mut rng, mut too_low) = (Rng::with_seed(28), 0);
    for round in 0..rounds(6000) {
        let game = crate::stuck::locked_game(&mut rng, round);
        let (level, options) = (game.level(), Options::default());
        let answer = minhp::route(&level, &options).unwrap();
        let blocker = minhp::blocker(&level, &answer, &options).unwrap();
        let blocker = blocker.unwrap_or_else(|| panic!("{game:?}"));
        let is_damage = answer.reason().is_none_or(|reason| *reason.cause() == Reason::Cap);
        assert!(
            is_damage == (blocker.what == Barrier::Damage)
                || answer.reason().is_some() && is_damage,
            "{blocker:?} {game:?}"
        );
        if let Some(least) = &blocker.least_cap {
            assert!(least.cap() > game.rules.cap, "{game:?}");
            too_low += 1;
        }
        let Some(path) = answer.route().map(|route| replay(&level, answer.need().unwrap(), route))
        else {
            continue;
        };
        let (visits, mut before) =
            (path.path().unwrap()[..=path.lowest().step as usize].to_vec(), 0);
        let changes = Vec::from_iter(
            visits.iter().map(|it| it.total - std::mem::replace(&mut before, it.total)),
        );
        let worst = changes.iter().position(|change| Some(change) == changes.iter().min()).unwrap();
        assert_eq!(blocker.pos, visits[worst].pos, "{game:?}");
    }
    assert!(too_low > 100, "{too_low}");
}

#[test]
fn a_cap_that_is_too_low_is_blamed_on_the_hardest_entry() {
    let level = level(&["-2 9 -3 -8 -1 20 -9"], |rules| rules.cap = Some(10));
    let answer = minhp::solve(&level, &Options::default()).unwrap();
    let blocker = minhp::blocker(&level, &answer, &Options::default()).unwrap().unwrap();
    assert_eq!(blocker.pos, Pos::new(0, 3));
    assert_eq!(blocker.to_string(), "this entry takes 8; the least cap that would do is 13");
}

#[test]
fn a_waypoint_that_comes_twice_is_blocked_on_the_leg_that_fails() {
    let (left, right) = (Pos::new(0, 0), Pos::new(0, 1));
    let level = level(&["0 0"], |rules| rules.via = vec![left, right, left]);
    let answer = minhp::solve(&level, &Options::default()).unwrap();
    let blocker = minhp::blocker(&level, &answer, &Options::default()).unwrap().unwrap();
    assert_eq!((blocker.what, blocker.pos), (Barrier::OneWay, right));
}
