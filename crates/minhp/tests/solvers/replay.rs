use fastrand::Rng;
use minhp::{Moves, Once, Outcome, Pos, Route};

use crate::{level, replay};

fn route(text: &str) -> Route {
    text.parse().unwrap()
}

#[test]
fn each_outcome_says_where_and_when() {
    let level = level(&["-2 X 3", "-5 -10 1", "10 30 -5"], |_| {});
    let ends = |health, text| {
        let walk = replay(&level, health, &route(text));
        (walk.outcome(), walk.last().step, walk.last().pos, walk.last().health)
    };
    assert_eq!(ends(8, "DDRR"), (Outcome::Arrived, 4, Pos::new(2, 2), 36));
    assert_eq!(ends(8, "DDRRRR"), (Outcome::Arrived, 4, Pos::new(2, 2), 36));
    assert_eq!(ends(7, "DDRR"), (Outcome::Died, 1, Pos::new(1, 0), 0));
    assert_eq!(ends(0, "DDRR"), (Outcome::Died, 0, Pos::new(0, 0), 0));
    assert_eq!(ends(8, "R"), (Outcome::Blocked, 0, Pos::new(0, 0), 6));
    assert_eq!(ends(8, "DU"), (Outcome::Blocked, 1, Pos::new(1, 0), 1));
    assert_eq!(ends(8, "dd"), (Outcome::StoppedShort, 2, Pos::new(2, 0), 11));
}

#[test]
fn skipping_laps_changes_nothing() {
    let mut rng = Rng::with_seed(13);
    for _ in 0..25 {
        let rooms = format!("{} {} {} 0", rng.i32(-3..4), rng.i32(-2..3), rng.i32(-3..4));
        let level = level(&[&rooms], |rules| {
            rules.moves = Moves::Four;
            rules.cap = rng.bool().then_some(1_000_000);
            rules.once = if rng.u8(..4) == 0 { Once::Gains } else { Once::None };
        });
        let health = rng.choice([50, 999_990]).unwrap();
        let quick = replay(&level, health, &route("(R R L L)*260000 R R R"));
        let slow = replay(&level, health, &route(&("RRLL".repeat(260_000) + "RRR")));
        assert_eq!(
            (quick.outcome(), quick.last(), quick.lowest()),
            (slow.outcome(), slow.last(), slow.lowest())
        );
        assert!(quick.path() == slow.path());
    }
}

#[test]
fn endless_laps_neither_hang_nor_overflow() {
    let level = level(&["0 2000000000 0"], |rules| rules.moves = Moves::Four);
    let walk = replay(&level, 1, &route("(R L)*18446744073709551615 (R L)*99 R R"));
    assert_eq!((walk.outcome(), walk.last().health), (Outcome::Arrived, i64::MAX));
    let walk = replay(&level, 1, &route("()*18446744073709551615 (L)*18446744073709551615"));
    assert_eq!(walk.outcome(), Outcome::Blocked);
}

#[test]
fn laps_that_pass_waypoints_are_not_skipped() {
    let level = level(&["0 0 0"], |rules| {
        (rules.moves, rules.via) = (Moves::Four, [Pos::new(0, 1), Pos::new(0, 0)].repeat(6));
    });
    let walk = replay(&level, 1, &route("(R L)*99999999999 R R"));
    let steps = Vec::from_iter(walk.waypoints().iter().map(|visit| visit.step));
    assert_eq!((walk.outcome(), steps), (Outcome::Arrived, Vec::from_iter(1..=12)));
    assert_eq!(replay(&level, 1, &route("R R")).outcome(), Outcome::StoppedShort);
}

#[test]
fn route_text_reads_back_and_names_its_faults() {
    for text in ["", "R", "NE NW SE SW U D L R", "R (L R)*500 (U D)*2 R"] {
        assert_eq!(route(text).to_string(), text);
    }
    assert_eq!(route("rrSEd,\n(ud) * 3"), route("R R SE D (U D)*3"));
    for (text, words) in [
        ("R X", "character 3"),
        ("N", "no move"),
        ("((R)*2)*2", "do not nest"),
        ("(R L)", "needs a count"),
        ("(R)*99999999999999999999", "needs a count"),
        ("R (L", "never closed"),
        ("R)", "closes no group"),
    ] {
        let error = text.parse::<Route>().unwrap_err().to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}
