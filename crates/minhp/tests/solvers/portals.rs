//! Groups of portals, against the same links added one by one. Many of the twin's games have
//! such groups too.

use fastrand::Rng;
use minhp::{Grid, Level, Moves, Options, Outcome, Pos, Rules, Stuck};

use crate::exhaustive::{item_game, tangle};
use crate::rounds;
use crate::twin::Game;

fn sorted_links(level: &Level) -> Vec<(Pos, Pos, i32)> {
    let mut links = Vec::from_iter(level.links().map(|link| (link.from, link.to, link.cost)));
    assert_eq!(links.len(), level.links().len());
    links.sort_unstable();
    links.dedup();
    links
}

#[test]
fn a_group_answers_as_its_links_do() {
    let (mut rng, options) = (Rng::with_seed(40), Options::default());
    for round in 0..rounds(3000) {
        let game = match round % 3 {
            0 => Game::random(&mut rng, 12).with_passages(&mut rng).with_shapes(&mut rng),
            1 => tangle(&mut rng, 40),
            _ => item_game(&mut rng).with_passages(&mut rng),
        };
        let game = game.with_portals(&mut rng);
        let grouped = game.level();
        let linked = Game { links: game.all_links(), groups: Vec::new(), ..game.clone() }.level();
        assert_eq!(sorted_links(&grouped), sorted_links(&linked));

        let answers = |level: &Level| {
            let answer = minhp::route(level, &options).unwrap();
            if let Some((need, route)) = answer.need().zip(answer.route()) {
                let walk = minhp::replay(&linked, need, route, &options).unwrap();
                assert_eq!(minhp::replay(&grouped, need, route, &options).unwrap(), walk);
                assert_eq!(walk.outcome(), Outcome::Arrived, "{game:?}");
            }
            let health = game.rules.cap.unwrap_or(20);
            (
                (answer.need(), answer.reason().cloned()),
                minhp::table(level, &options).map(minhp::Table::into_needs),
                minhp::reach_and_back(level, health, &options).ok(),
                minhp::least_cap(level, &options).unwrap().cap(),
                minhp::stuck(level, &options).unwrap() == Stuck::Never,
            )
        };
        assert_eq!(answers(&grouped), answers(&linked), "{game:?}");
    }
}

#[test]
fn a_portal_does_not_lead_to_its_own_room() {
    // Only entering the spring again and again would pay for the goal.
    let mut level = crate::level(&["5 -99 -99 -99 -99 -99 -50"], |_| {});
    let rooms = Vec::from_iter((0..7).map(|col| Pos::new(0, col)));
    level.add_portals(&Vec::from_iter(rooms.iter().map(|&pos| (pos, 0))), &rooms).unwrap();
    assert_eq!(minhp::solve(&level, &Options::default()).unwrap().need(), Some(46));
}

#[test]
fn a_group_may_stand_for_more_links_than_memory_holds() {
    const SIDE: usize = 300;
    let (mut rules, options) = (Rules::default(), Options::default());
    (rules.moves, rules.cap) = (Moves::Four, Some(100));
    let mut level = Level::new(Grid::new(vec![-1; SIDE * SIDE], SIDE).unwrap(), rules).unwrap();
    let rooms = Vec::from_iter((0..SIDE * SIDE).map(|room| Pos::new(room / SIDE, room % SIDE)));
    level.add_portals(&Vec::from_iter(rooms.iter().map(|&pos| (pos, 2))), &rooms).unwrap();
    assert_eq!(level.links().len(), rooms.len() * (rooms.len() - 1));
    assert_eq!(minhp::table(&level, &options).unwrap().get(Pos::new(9, 9)), Some(5));

    level.add_key(Pos::new(100, 100), "iron").unwrap();
    level.add_door(Pos::new(SIDE - 1, SIDE - 1), "iron").unwrap();
    let answer = minhp::route(&level, &options).unwrap();
    assert_eq!((answer.need(), answer.route().unwrap().len()), (Some(8), 2));
    assert_eq!(minhp::stuck(&level, &options).unwrap(), Stuck::Never);
}
