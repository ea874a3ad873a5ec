//! Formulas, what is wrong with them, and what a walk says of its fights.

use minhp::{Formula, Level, Lock, Moves, Options, Outcome, Pos, Reason};

use crate::{level, replay};

fn formula(text: &str) -> Formula {
    text.parse().unwrap()
}

fn room(col: usize) -> [Pos; 1] {
    [Pos::new(0, col)]
}

/// A sword of 3 on the left of the start, and two empty rooms on its right.
fn armoury() -> Level {
    let mut level =
        level(&["0 0 0 0"], |rules| (rules.moves, rules.start) = (Moves::Four, Some(room(1)[0])));
    level.add_keys_over(&room(0), "sword", 3).unwrap();
    level
}

#[test]
fn formulas_are_worked_out_as_at_school() {
    for (text, value) in [
        ("2 + 3 * 4", 14.0),
        ("10 - 4 - 3", 3.0),
        ("24 / 4 / 2", 3.0),
        ("-(1 + 2) * -2 - -1", 7.0),
        ("MAX(1, 7, 3) + min(4,\n2)", 9.0),
        ("ceil(-1.5) + floor(.5) + 1e1 + 25E-1", 11.5),
        ("min(5, 1 / 0)", 5.0),
    ] {
        assert_eq!(formula(text).constant(), Some(value), "{text}");
    }
    for text in ["max(0 / 0, 1)", "max(1, 0 / 0)", "min(0 / 0, 1)", "min(1, 0 / 0)"] {
        assert!(formula(text).constant().unwrap().is_nan(), "{text}");
    }
    assert_eq!(formula("4 - a * a").with_numbers(|_| Some(-1.5)).unwrap().constant(), Some(1.75));
}

#[test]
fn an_error_points_into_the_formula() {
    for (text, marked, cause) in [
        ("", "1 of the formula \"▶\"", "missing"),
        ("3 * * 2", "5 of the formula \"3 * ▶* 2\"", "cannot stand here"),
        ("max(1 - a)", "max(1 - a▶)", "two numbers or more"),
        ("max(0, épée", "12 of the formula \"max(0, épée▶\"", "still open"),
        ("ceil(1, 2)", "ceil(1▶, 2)", "still open"),
        ("1 + sqrt(4)", "1 + ▶sqrt(4)", "no such function"),
        ("2 ^ 3", "2 ▶^ 3", "cannot go on"),
        ("1,5", "1▶,5", "cannot go on"),
        ("9 - 3sword", "9 - ▶3sword", "no number"),
        (&"(".repeat(1001), "at most 1000", "shorten"),
        (&"(".repeat(1000), "(▶", "missing"),
    ] {
        let error = text.parse::<Formula>().unwrap_err().to_string();
        assert!(error.contains(marked) && error.contains(cause), "{error}");
    }
}

#[test]
fn gear_that_could_hurt_is_refused_whenever_it_came() {
    let refusal = |level: &mut Level, text| {
        level.add_damage(&room(2), &formula(text)).unwrap_err().to_string()
    };
    let error = refusal(&mut armoury(), "1 + sword");
    assert!(
        error.contains("1 + ▶sword") && error.contains("1 with sword 0, but 4 with sword 3"),
        "{error}"
    );
    assert!(refusal(&mut armoury(), "1 / (3 - sword)").contains("but no finite number"));
    assert!(refusal(&mut armoury(), "3e9 - sword").contains("out of range"));
    assert!(refusal(&mut armoury(), "5").contains("names no key"));

    // It rises only from 3 on, and 1 and 2 cannot be held.
    let mut level = armoury();
    level.add_damage(&room(2), &formula("(sword - 2) * (sword - 2)")).unwrap();
    assert_eq!(minhp::solve(&level, &Options::default()).unwrap().need(), Some(2));
    let (mut with_more, mut with_a_door, mut lock) = (level.clone(), level, Lock::default());
    lock.spends = true;
    with_more.add_key(room(3)[0], "sword").unwrap();
    with_a_door.add_door_over(&room(3), "sword", lock).unwrap();
    for (level, cause) in [(with_more, "more gear hurts"), (with_a_door, "a door spends this key")]
    {
        assert!(minhp::solve(&level, &Options::default()).unwrap_err().to_string().contains(cause));
        assert!(
            minhp::reach(&level, 5, &Options::default()).unwrap_err().to_string().contains(cause)
        );
    }
}

#[test]
fn a_walk_tells_its_fights_and_what_keeps_it_out() {
    let mut level = armoury();
    level.add_monster(&room(2), &formula("10 / sword")).unwrap();
    let walk = replay(&level, 5, &"L R R L R R".parse().unwrap());
    let fights = Vec::from_iter(walk.fights().iter().map(|fight| (fight.step, fight.damage)));
    assert_eq!((walk.outcome(), fights, walk.keys()[0].count), (Outcome::Arrived, vec![(3, 4)], 3));
    let walk = replay(&level, 5, &"R".parse().unwrap());
    assert_eq!(walk.obstacle().unwrap().1.to_string(), "takes more gear than sword 0");

    level.add_damage(&room(3), &formula("1 / boots")).unwrap();
    let answer = minhp::solve(&level, &Options::default()).unwrap();
    assert_eq!(answer.reason(), Some(&Reason::Key("boots".into())));
}

#[test]
fn skipped_laps_take_their_damage() {
    let mut level = armoury();
    level.add_damage(&room(1), &formula("5 - sword")).unwrap();
    let walk = replay(&level, 10_000_000, &"(L R)*3000000 R R".parse().unwrap());
    assert_eq!(
        (walk.outcome(), walk.last().health),
        (Outcome::Arrived, 10_000_000 - 5 - 6_000_000)
    );
}

#[test]
fn the_gear_that_would_help_is_blamed() {
    let mut level = armoury();
    level.add_damage(&room(2), &formula("(9 - sword) / boots")).unwrap();
    let answer = minhp::solve(&level, &Options::default()).unwrap();
    assert_eq!(answer.reason(), Some(&Reason::Key("boots".into())));
}

#[test]
fn every_name_is_checked_at_every_count_of_the_others() {
    let mut level = armoury();
    level.add_key(room(0)[0], "boots").unwrap();
    level.add_keys_over(&room(0), "boots", 5).unwrap();
    let rising = formula("-9 * sword + max(0, boots - 5) * sword");
    let error = level.add_damage(&room(2), &rising).unwrap_err().to_string();
    assert!(error.contains("-27 with sword 3 and boots 5, but -24 with boots 6"), "{error}");
}

#[test]
fn a_door_that_was_paid_for_leaves_hope() {
    let (mut level, mut lock) =
        (level(&["0 0 0 0"], |rules| rules.moves = Moves::Four), Lock::default());
    lock.spends = true;
    level.add_key(room(0)[0], "red").unwrap();
    level.add_door_over(&room(1), "red", lock).unwrap();
    level.add_pickup(&room(2), -1).unwrap();
    level.add_pickup(&room(2), 3).unwrap();
    level.add_pickup(&room(3), -3).unwrap();
    level.add_link(room(0)[0], room(3)[0], 50).unwrap();
    let walk = replay(&level, 2, &"R L".parse().unwrap());
    assert!(!minhp::is_hopeless(&level, &walk, &Options::default()).unwrap());
}
