use std::collections::HashSet;

use fastrand::Rng;
use minhp::{Options, Pos};

use crate::rounds;
use crate::stuck::{locked_game, steps, survives_at_the_cap};
use crate::twin::Game;

/// The rooms that some walk enters, when no goal ends it.
pub(crate) fn entered(game: &Game) -> HashSet<Pos> {
    let mut game = game.clone();
    (game.rules.goals, game.rules.via) = (Vec::new(), Vec::new());
    let first = game.first().filter(|&(_, change)| survives_at_the_cap(&game, change));
    let mut todo = Vec::from_iter(first.map(|(state, _)| state));
    let mut seen = HashSet::<_>::from_iter(todo.clone());
    while let Some(state) = todo.pop() {
        todo.extend(steps(&game, state).map(|(_, next)| next).filter(|&next| seen.insert(next)));
    }
    seen.into_iter().map(|state| state.pos).collect()
}

#[test]
fn what_is_reachable_agrees_with_trying_every_walk() {
    let (mut rng, mut counts) = (Rng::with_seed(26), [0; 2]);
    for round in 0..rounds(12_000) {
        let mut game = locked_game(&mut rng, round);
        match round % 11 {
            0 => game = game.with_portals(&mut rng),
            1 => game = game.with_shapes(&mut rng),
            _ => {}
        }
        let truth = entered(&game);
        let mut things = Vec::from_iter(game.rooms().map(|pos| vec![pos]));
        // With few things, the search ends before it has seen all.
        if rng.bool() {
            things = vec![vec![game.any_room(&mut rng), game.any_room(&mut rng)]];
        }
        let found = minhp::reachable(&game.level(), &things, &Options::default()).unwrap();
        for (rooms, &is_entered) in things.iter().zip(found.things()) {
            let expected = rooms.iter().any(|pos| truth.contains(pos));
            assert_eq!(is_entered, Some(expected), "{rooms:?} {game:?}");
            counts[usize::from(expected)] += 1;
        }
        assert!(truth.iter().all(|&pos| found.may_enter(pos)), "{game:?}");
    }
    assert!(counts[0].min(counts[1]) > 5000, "{counts:?}");
}
