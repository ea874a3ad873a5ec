use minhp::{Grid, Level, Moves, Once, Options, Outcome, Pos, Reason, Rules};

use crate::{level, replay};

#[test]
fn a_healing_loop_takes_no_longer_for_large_numbers() {
    let rooms = ["0 1 0 -2000000000 0"];
    let free = level(&rooms, |rules| rules.moves = Moves::Four);
    let answer = minhp::route(&free, &Options::default()).unwrap();
    assert_eq!((answer.need(), answer.leans_on_loop()), (Some(1), true));
    assert_eq!(answer.route().unwrap().to_string(), "R R (L R)*1999999999 R R");
    let walk = replay(&free, 1, answer.route().unwrap());
    assert_eq!((walk.outcome(), walk.last().health, walk.path()), (Outcome::Arrived, 1, None));

    let capped =
        level(&rooms, |rules| (rules.moves, rules.cap) = (Moves::Four, Some(2_000_000_000)));
    assert_eq!(minhp::solve(&capped, &Options::default()).unwrap().reason(), Some(&Reason::Cap));
    let potion = level(&rooms, |rules| (rules.moves, rules.once) = (Moves::Four, Once::Gains));
    assert_eq!(minhp::solve(&potion, &Options::default()).unwrap().need(), Some(2_000_000_000));
    assert!(
        minhp::table(&potion, &Options::default())
            .unwrap_err()
            .to_string()
            .contains("one-time rooms")
    );
}

#[test]
fn damage_that_leaves_exactly_the_floor_is_survived() {
    for moves in [Moves::RightDown, Moves::Four, Moves::Eight] {
        for once in [Once::None, Once::All] {
            let level =
                level(&["0 -5"], |r| (r.moves, r.once, r.floor, r.cap) = (moves, once, 3, Some(8)));
            assert_eq!(minhp::solve(&level, &Options::default()).unwrap().need(), Some(8));
        }
    }
}

#[test]
fn a_search_stops_once_its_question_is_settled() {
    let mut rng = fastrand::Rng::with_seed(1);
    let grid = Grid::new((0..150 * 150).map(|_| rng.i32(-9..4)).collect(), 150).unwrap();
    let (mut rules, mut options) = (Rules::default(), Options::default());
    (rules.moves, rules.once, rules.step_cost) = (Moves::Four, Once::All, 3);
    // The exact need is out of reach, so only settling can end this.
    (options.settle, options.time_limit) = (vec![2, 5000], std::time::Duration::MAX);
    let answer = minhp::solve(&Level::new(grid, rules).unwrap(), &options).unwrap();
    assert!(
        !answer.is_exact() && answer.at_least() > Some(2) && answer.need().unwrap() <= 5000,
        "{answer}"
    );
}

#[test]
fn the_lowest_value_is_no_wall() {
    let mut grid = Grid::new(vec![i32::MIN, 0, i32::MIN, 0], 2).unwrap();
    grid.set(Pos::new(0, 1), None);
    assert_eq!((grid.get(Pos::new(1, 0)), grid.get(Pos::new(0, 1))), (Some(i32::MIN), None));
    for moves in [Moves::RightDown, Moves::Four] {
        for once in [Once::None, Once::All] {
            let mut rules = Rules::default();
            (rules.moves, rules.once) = (moves, once);
            let level = Level::new(grid.clone(), rules).unwrap();
            assert_eq!(
                minhp::solve(&level, &Options::default()).unwrap().need(),
                Some((1 << 32) + 1)
            );
        }
    }
}

#[test]
fn rules_out_of_range_are_refused() {
    type Change = fn(&mut Rules);
    let cases: [(Change, &str); 6] = [
        (|rules| rules.floor = -1, "the floor is -1"),
        (|rules| rules.cap = Some(0), "below the floor"),
        (|rules| rules.step_cost = 1 << 31, "the step cost"),
        (|rules| rules.diagonal_cost = Some(-1), "the diagonal cost"),
        (|rules| rules.start = Some(Pos::new(0, 1)), "start at row 0, column 1 is a wall"),
        (|rules| rules.goals = vec![Pos::new(1, 0)], "off the grid"),
    ];
    for (change, words) in cases {
        let mut rules = Rules::default();
        change(&mut rules);
        let error =
            Level::new(Grid::with_walls(vec![0, i32::MIN, 0], 3).unwrap(), rules).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_long_cycle_that_gains_one_a_lap_is_answered_at_once() {
    for (cap, has_potion) in [(None, false), (Some(1_000_000_010), false), (None, true)] {
        let mut level = level(&["0 -3 2 2 -1000000000"], |rules| rules.cap = cap);
        level.add_link(Pos::new(0, 3), Pos::new(0, 0), 0).unwrap();
        level.add_pickup(&[Pos::new(0, 2)], has_potion.into()).unwrap();
        let answer = minhp::route(&level, &Options::default()).unwrap();
        let route = answer.route().unwrap();
        assert_eq!((answer.to_string(), answer.leans_on_loop()), ("4".into(), true));
        assert!(
            route.to_string().len() < 50 && route.to_string().contains(")*99999999"),
            "{route}"
        );
        assert_eq!(replay(&level, 4, route).outcome(), Outcome::Arrived);
    }
}

#[test]
fn a_refill_does_not_pay_for_the_move_into_it() {
    let level = level(&["0 0 -7"], |rules| {
        (rules.floor, rules.cap, rules.step_cost) = (0, Some(10), 3);
        rules.refills = vec![Pos::new(0, 1)];
    });
    assert_eq!(minhp::solve(&level, &Options::default()).unwrap().need(), Some(3));
    assert_eq!(minhp::table(&level, &Options::default()).unwrap().into_needs(), [3, 0, 7]);
}

#[test]
fn an_interrupt_ends_long_work() {
    let mut options = Options::default();
    options.interrupt_if(|| true);
    for (value, once) in [(-1, Once::None), (1, Once::None), (1, Once::All)] {
        let mut rules = Rules::default();
        (rules.moves, rules.once) = (Moves::Four, once);
        let level = Level::new(Grid::new(vec![value; 1100 * 1100], 1100).unwrap(), rules).unwrap();
        assert_eq!(minhp::route(&level, &options), Err(minhp::Error::Interrupted));
    }
}
