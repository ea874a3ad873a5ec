use fastrand::Rng;
use minhp::{Moves, Options, Step, Stuck, TrapCause};

use crate::rounds;
use crate::twin::Game;

#[test]
fn getting_stuck_agrees_with_trying_every_walk() {
    let mut rng = Rng::with_seed(20);
    let (mut never, mut spent, mut one_way) = (0, 0, 0);
    for round in 0..rounds(15_000) {
        let mut game = Game::random(&mut rng, 5).with_locks(&mut rng, 5);
        if round % 2 == 0 {
            game = game.with_passages(&mut rng);
        } else {
            game.rules.moves = Moves::Four;
        }
        let verdict = minhp::stuck(&game.level(), &Options::default()).unwrap();
        let game = game.harmless();
        let Stuck::Possible(trap) = verdict else {
            assert_eq!(verdict, Stuck::Never);
            let states = game.onward(game.first().unwrap().0);
            assert!(states.into_iter().all(|state| game.can_arrive(state)), "{game:?}");
            never += 1;
            continue;
        };
        let Some((mut state, _)) = game.first() else {
            assert_eq!(trap.cause, TrapCause::Start);
            continue;
        };
        // The goal is lost with the last step, and no sooner.
        for step in trap.route.steps().flat_map(|(steps, _)| steps).collect::<Vec<Step>>() {
            assert!(game.can_arrive(state), "{trap:?} {game:?}");
            state = game.steps(state).into_iter().find(|way| way.0 == step).unwrap().1;
        }
        assert!(state.pos == trap.pos && !game.can_arrive(state), "{trap:?} {game:?}");
        spent += usize::from(matches!(trap.cause, TrapCause::Spent { .. }));
        one_way += usize::from(matches!(trap.cause, TrapCause::OneWay { .. }));
    }
    assert!(never.min(spent).min(one_way) > 100, "{never} {spent} {one_way}");
}
