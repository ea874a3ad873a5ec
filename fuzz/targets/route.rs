#![no_main]

use minhp::{Grid, Level, Moves, Route, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(route) = String::from_utf8_lossy(bytes).parse::<Route>() else { return };
    assert_eq!(route.to_string().parse::<Route>().unwrap().len(), route.len());
    let mut rules = Rules::default();
    (rules.moves, rules.cap) = (Moves::Eight, bytes.len().is_multiple_of(2).then_some(1 << 40));
    let level =
        Level::new(Grid::new(vec![0, i32::MAX, -1, -3, 2, i32::MIN, 1, -7, 0], 3).unwrap(), rules)
            .unwrap();
    assert!(
        minhp::replay(&level, 1 << 39, &route, &minhp::Options::default()).unwrap().last().step
            <= route.len()
    );
});
