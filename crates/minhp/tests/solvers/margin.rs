use fastrand::Rng;
use minhp::Options;

use crate::rounds;
use crate::twin::Game;

#[test]
fn the_margin_agrees_with_lowering_the_health_and_the_cap() {
    let (mut rng, options, mut below_the_plain) = (Rng::with_seed(61), Options::default(), 0);
    for round in 0..rounds(6000) {
        let mut game = Game::random(&mut rng, 4);
        if round % 2 == 0 {
            game = game.with_pickups(&mut rng).with_locks(&mut rng, 2);
        }
        if round % 3 == 0 {
            game = game.with_passages(&mut rng);
        }
        if round % 7 == 0 {
            game = game.with_waypoints(&mut rng);
        }
        let (level, floor) = (game.level(), game.rules.floor);
        let cap = game.rules.cap.unwrap_or(30);
        let health = rng.i64(floor.midpoint(cap)..=cap);
        let is_won_without = |taken: &i64| {
            let mut weaker = game.clone();
            weaker.rules.cap = game.rules.cap.map(|cap| cap - taken);
            weaker.is_enough(health - taken)
        };
        let right = (0..=health - floor).take_while(is_won_without).last();
        let ask = if round % 5 == 0 { minhp::solve } else { minhp::route };
        let answer = ask(&level, &options).unwrap();
        let margin = minhp::margin(&level, &answer, health, &options).unwrap();
        let bounds = margin.map(|margin| (margin.at_least, margin.at_most));
        assert_eq!(bounds, right.zip(right), "{health} {game:?}");
        below_the_plain +=
            usize::from(right.is_some() && right < answer.need().map(|it| health - it));
    }
    assert!(below_the_plain > 50, "{below_the_plain}");
}
