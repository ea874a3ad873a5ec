use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use minhp::{Moves, Options, Step, Stuck, TrapCause};

use crate::rounds;
use crate::twin::{Game, State};

pub(crate) fn survives_at_the_cap(game: &Game, change: i64) -> bool {
    game.rules.cap.is_none_or(|cap| cap + change >= game.rules.floor)
}

pub(crate) fn steps(game: &Game, state: State) -> impl Iterator<Item = (Step, State)> {
    let survived = game.steps(state).into_iter().filter(|step| survives_at_the_cap(game, step.2));
    survived.map(|(step, next, _)| (step, next))
}

/// The states that some walk gets into, and from which no goal can be reached.
fn dead_ends(game: &Game, first: State) -> HashSet<State> {
    let (mut sources, mut todo) = (HashMap::from([(first, Vec::new())]), vec![first]);
    while let Some(state) = todo.pop() {
        for (_, next) in steps(game, state) {
            if !sources.contains_key(&next) {
                todo.push(next);
            }
            sources.entry(next).or_default().push(state);
        }
    }
    todo.extend(sources.keys().filter(|&&state| game.has_arrived(state)));
    while let Some(state) = todo.pop() {
        todo.extend(sources.remove(&state).unwrap_or_default());
    }
    sources.into_keys().collect()
}

/// Returns the cause of the trap, if there is one.
fn check(game: &Game) -> Option<TrapCause> {
    let verdict = minhp::stuck(&game.level(), &Options::default()).unwrap();
    let first = game.first().filter(|&(_, change)| survives_at_the_cap(game, change));
    let Stuck::Possible(trap) = verdict else {
        assert_eq!(verdict, Stuck::Never);
        assert!(dead_ends(game, first.unwrap().0).is_empty(), "{game:?}");
        return None;
    };
    let Some((mut state, _)) = first else {
        assert_eq!(trap.cause, TrapCause::Start);
        return Some(trap.cause);
    };
    // The goal is lost with the last step, and no sooner.
    let dead = dead_ends(game, state);
    for step in trap.route.steps().flat_map(|(steps, _)| steps) {
        assert!(!dead.contains(&state), "{trap:?} {game:?}");
        state = steps(game, state).find(|way| way.0 == step).unwrap().1;
    }
    assert!(state.pos == trap.pos && dead.contains(&state), "{trap:?} {game:?}");
    Some(trap.cause)
}

pub(crate) fn locked_game(rng: &mut Rng, round: usize) -> Game {
    let mut game = match round % 3 {
        0 => Game::random(rng, 3).with_pickups(rng).with_locks(rng, 2),
        _ => Game::random(rng, 5).with_locks(rng, 5),
    };
    if round.is_multiple_of(5) {
        game = Game::random(rng, 4).with_locks(rng, 2).with_gear(rng);
    }
    if round.is_multiple_of(2) {
        game = game.with_passages(rng);
    } else {
        game.rules.moves = Moves::Four;
    }
    if round.is_multiple_of(7) { game.with_waypoints(rng) } else { game }
}

#[test]
fn getting_stuck_agrees_with_trying_every_walk() {
    let mut rng = Rng::with_seed(20);
    let (mut never, mut spent, mut one_way) = (0, 0, 0);
    for round in 0..rounds(24_000) {
        let game = locked_game(&mut rng, round);
        match check(&game) {
            None => never += 1,
            Some(TrapCause::Spent { .. }) => spent += 1,
            Some(TrapCause::OneWay { .. }) => one_way += 1,
            Some(_) => {}
        }
    }
    assert!(never.min(spent).min(one_way) > 100, "{never} {spent} {one_way}");
}
