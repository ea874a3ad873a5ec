//! Each method alone against the exhaustive twin. In these tests the thresholds are so low that
//! small levels take the ways of large ones.

#[allow(dead_code, reason = "the tests of the public interface use the rest")]
#[path = "../../../tests/solvers/twin.rs"]
mod twin;

use fastrand::Rng;

use super::blame::Claim;
use super::board::Board;
use super::contract::{Monsters, contract};
use super::effort::{Effort, Halt};
use super::forecast::Forecast;
use super::proof::Proof;
use super::prover::{Prover, Question};
use super::tour;
use crate::level::items::Item;
use crate::level::rules::NEVER;
use crate::solve::clock::Deadline;
use crate::solve::tests::rounds_of;
use crate::walk::finish;
use crate::walk::judge::Judge;
use crate::{Level, Lock, Moves, Options, Outcome};
use twin::{Game, PLENTY};

fn any_game(rng: &mut Rng) -> Game {
    let game = match rng.u8(..6) {
        5 => return Game::random(rng, 4).with_pickups(rng).with_locks(rng, 7),
        0 => Game::random(rng, 4).with_pickups(rng).with_passages(rng),
        1 => Game::crowded(rng).with_passages(rng),
        2 => Game::crowded(rng),
        _ => Game::tower(rng),
    };
    if rng.bool() { game.with_locks(rng, 3) } else { game.with_locks(rng, 1).with_gear(rng) }
}

/// The least spare that is enough, or [`NEVER`].
fn least_spare(game: &Game) -> i64 {
    let healths = Vec::from_iter(game.rules.floor..=game.rules.cap.unwrap_or(PLENTY));
    let too_little = healths.partition_point(|&health| !game.is_enough(health));
    if too_little == healths.len() { NEVER } else { too_little as i64 }
}

fn any_board<'a>(level: &'a Level, rng: &mut Rng) -> Board<'a> {
    let (fine, deadline) = (Board::of_nodes(level).unwrap(), Deadline::new(&Options::default()));
    if rng.u8(..4) == 0 { fine } else { contract(fine, Monsters::InTheWay, 1, deadline).unwrap() }
}

/// Whether a spare is enough, by one prover in short turns; `None` if it cannot tell.
fn settle(prover: &mut dyn Prover, board: &Board<'_>, spare: i64, reached: &[u32]) -> Option<bool> {
    let (level, wanted) = (board.level, &board.goals().unwrap());
    loop {
        let tour = match prover.find(Question { spare, wanted, reached }, &mut Effort(40)) {
            Ok(Some(tour)) => tour,
            Ok(None) => return Some(false),
            Err(Halt::Paused) => continue,
            Err(Halt::GaveUp) => return None,
        };
        if tour::least_spare(board, &tour) <= spare {
            let plan = tour::plan(board, &tour).unwrap();
            let answer = finish::answer(&Judge::new(level).unwrap(), plan).unwrap().unwrap();
            let walk = level.walk_route(spare + level.rules.floor, answer.route().unwrap());
            assert_eq!(walk.unwrap().outcome(), Outcome::Arrived, "{level:?}");
            return Some(true);
        } else if !prover.learn(&tour, Claim { first_spare: spare, last_spare: 0, reached }) {
            return None;
        }
    }
}

/// Asks one prover about several spares in any order, since it keeps what it has learnt.
fn check_proof(seed: u64, proof: Proof, serves: impl Fn(&Board<'_>) -> bool) {
    let (mut rng, mut counts) = (Rng::with_seed(seed), [0; 2]);
    for _ in 0..rounds_of(1500) {
        let game = any_game(&mut rng);
        let level = game.level();
        let board = any_board(&level, &mut rng);
        if !serves(&board) {
            continue;
        }
        let (truth, most) = (least_spare(&game), board.headroom.min(200));
        let mut spares =
            [truth - 1, truth, rng.i64(0..30), rng.i64(0..30)].map(|it| it.clamp(0, most));
        rng.shuffle(&mut spares);
        let reached =
            Vec::from_iter(board.stops().map(|_| rng.u32(..3)).filter(|_| truth % 2 == 1));
        let mut prover = proof.start(&board).unwrap();
        for spare in spares {
            match settle(&mut *prover, &board, spare, &reached) {
                Some(is_enough) => assert_eq!(is_enough, spare >= truth, "{spare}: {game:?}"),
                None => assert!(proof == Proof::Chains && level.rules.cap.is_some(), "{game:?}"),
            }
            counts[usize::from(spare >= truth)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
fn chains_agree() {
    check_proof(1, Proof::Chains, |board| board.is_free_to_walk());
}

#[test]
fn chains_agree_with_piles_of_keys_beside_a_monster_that_nothing_beats() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..rounds_of(1000) {
        let mut game = Game::tower(&mut rng).with_locks(&mut rng, 4);
        (game.rules.cap, game.damages) = (None, vec![(vec![game.any_room(&mut rng)], 3, true)]);
        let mut level = game.level();
        // A hundred keys for one make no difference.
        for item in &mut level.items.all {
            match item {
                Item::Key(_, count) | Item::Door(_, Lock { count, .. }) => *count *= 100,
                _ => {}
            }
        }
        level.rules.keys.values_mut().for_each(|count| *count *= 100);
        let (board, truth) = (any_board(&level, &mut rng), least_spare(&game));
        if board.is_free_to_walk() && truth != NEVER {
            let mut prover = Proof::Chains.start(&board).unwrap();
            assert_eq!(settle(&mut *prover, &board, truth, &[]), Some(true), "{game:?}");
        }
    }
}

#[test]
fn the_depth_first_search_agrees() {
    check_proof(2, Proof::Depth, |board| !board.heals_for_ever());
}

#[test]
fn zones_agree() {
    check_proof(3, Proof::Zones, |_| true);
}

#[test]
fn a_forecast_never_asks_for_more_than_the_need() {
    let (mut rng, mut tight) = (Rng::with_seed(4), 0);
    for _ in 0..rounds_of(2000) {
        let game = any_game(&mut rng);
        let level = game.level();
        let board = any_board(&level, &mut rng);
        if board.heals_for_ever() {
            continue;
        }
        let Some(mut forecast) = Forecast::new(&board).unwrap() else { continue };
        assert!(forecast.fill(&mut Effort(isize::MAX)).is_ok());
        let (bound, truth) = (forecast.need(Forecast::FIRST, board.entrance()), least_spare(&game));
        assert!(bound <= truth, "{bound}: {game:?}");
        tight += usize::from(bound == truth && (1..NEVER).contains(&truth));
    }
    assert!(tight > 20, "{tight}");
}

#[test]
fn the_whole_search_agrees() {
    let (mut rng, options) = (Rng::with_seed(5), Options::default());
    for _ in 0..rounds_of(3000) {
        let game = any_game(&mut rng);
        let level = game.level();
        let answer = crate::route(&level, &options).unwrap();
        let spare = answer.need().map_or(NEVER, |need| need - game.rules.floor);
        assert!(answer.is_exact() && spare == least_spare(&game), "{answer}: {game:?}");
        if let Some((need, route)) = answer.need().zip(answer.route()) {
            assert_eq!(level.walk_route(need, route).unwrap().outcome(), Outcome::Arrived);
        }
    }
}

#[test]
fn the_reach_agrees_and_the_way_back_is_never_overstated() {
    let (mut rng, options, mut cut_short) = (Rng::with_seed(6), Options::default(), 0);
    for _ in 0..rounds_of(500) {
        let mut game = any_game(&mut rng);
        (game.rules.cap, game.rules.moves) = (game.rules.cap.or(Some(30)), Moves::Four);
        let (level, health) = (game.level(), rng.i64(game.rules.floor..=game.rules.cap.unwrap()));
        game.rules.goals.clear();
        let best = game.spread(game.begin(health));
        let there = crate::reach(&level, health, &options).unwrap();
        let back = crate::reach_and_back(&level, health, &options).unwrap();
        cut_short += usize::from(!back.is_exact());
        for pos in game.rooms() {
            let here = best.iter().filter(|found| found.0.pos == pos);
            let most = here.clone().map(|found| *found.1).max();
            assert!(there.is_exact() && there.health(pos) == most, "{health} at {pos}: {game:?}");
            let Some(claimed) = back.health(pos).filter(|_| rng.u8(..8) == 0) else { continue };
            let gets_home = |(&state, &health): (&twin::State, &i64)| {
                game.spread(Some((state, health))).keys().any(|state| state.pos == level.start())
            };
            assert!(here.filter(|found| *found.1 >= claimed).any(gets_home), "{pos}: {game:?}");
        }
    }
    assert!(cut_short > 20, "{cut_short}");
}
