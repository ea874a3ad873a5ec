//! Cases for the classic game, each built to catch one well-known mistake. All are
//! within 200 × 200 and -1000..1000.

use super::rng::Rng;

type Size = (usize, usize);
/// The value of a room, given the grid's size, the room's place and three numbers
/// `a < b < c` with `a + b <= c` that stay the same over the grid.
type Pattern = fn(Size, Size, [i32; 3], &mut Rng) -> i32;

const ANY_SHAPE: [Size; 7] = [(1, 2), (2, 1), (2, 2), (3, 5), (1, 200), (200, 1), (120, 200)];
const TWO_WAYS: [Size; 7] = [(4, 3), (4, 4), (5, 3), (6, 8), (20, 12), (200, 3), (200, 200)];
const WIDE: [Size; 6] = [(2, 2), (2, 3), (4, 3), (9, 12), (2, 200), (200, 150)];
const LARGE: [Size; 6] = [(140, 140), (200, 100), (100, 200), (170, 180), (199, 200), (200, 200)];

/// Two ways meet above the goal. One is level. The other dips and then gains.
fn two_ways((rows, cols): Size, (row, col): Size, [dip, _, gain]: [i32; 3]) -> i32 {
    match (row, col) {
        (1, 0) => -dip,
        (2, 0) => gain,
        _ if row == 0 || col == cols - 1 || row == rows - 2 || col == 0 && row < rows - 1 => 0,
        _ => -1000,
    }
}

fn is_goal((rows, cols): Size, place: Size) -> bool {
    place == (rows - 1, cols - 1)
}

const MISTAKES: [(&str, &[Size], Pattern); 9] = [
    // The way that needs more so far is the one that survives the goal.
    ("greedy-forward", &TWO_WAYS, |size, place, abc, _| {
        if is_goal(size, place) { -abc[1] } else { two_ways(size, place, abc) }
    }),
    // The richer way is not the safer.
    (
        "best-total",
        &TWO_WAYS,
        |size, place, abc, _| if place == (0, 0) { -abc[0] } else { two_ways(size, place, abc) },
    ),
    // Later gains cannot pay for the first room.
    (
        "no-clamp-at-one",
        &ANY_SHAPE,
        |_, place, [a, ..], rng| if place == (0, 0) { -a } else { rng.between(1, 1000) },
    ),
    ("zero-health-is-alive", &ANY_SHAPE, |_, _, _, rng| rng.between(-9, -1)),
    ("first-room-skipped", &ANY_SHAPE, |_, place, [a, ..], _| if place == (0, 0) { -a } else { 0 }),
    (
        "last-room-skipped",
        &ANY_SHAPE,
        |size, place, [a, ..], _| if is_goal(size, place) { -a } else { 0 },
    ),
    // Stepping over the border would avoid the goal's loss.
    (
        "leaves-the-grid",
        &WIDE,
        |size, place, _, rng| if is_goal(size, place) { -1000 } else { rng.between(-2, 0) },
    ),
    // A loss at the border pushes a huge sentinel over the top.
    ("sentinel-overflows", &WIDE, |_, _, _, rng| rng.between(-1000, -1)),
    // Needs from 279,001 to the highest there is.
    ("bisection-ceiling-too-low", &LARGE, |_, _, _, _| -1000),
];

/// Each case as its name, its cells and its columns, the small ones first.
pub(crate) fn suite() -> Vec<(String, Vec<i32>, usize)> {
    let mut rng = Rng::new(174);
    let mut cases = vec![
        ("no-clamp-at-one", vec![100], 1),
        ("zero-health-is-alive", vec![0], 1),
        ("first-room-skipped", vec![-5], 1),
    ];
    for (name, sizes, pattern) in MISTAKES {
        for &(rows, cols) in sizes {
            // Small cases get numbers that can be followed by hand.
            let unit = if rows * cols <= 20 { 4 } else { 200 };
            let (a, more) = (rng.between(1, unit), rng.between(1, unit));
            let numbers = [a, a + more, 2 * a + more + rng.between(0, unit)];
            let cells = (0..rows * cols)
                .map(|room| pattern((rows, cols), (room / cols, room % cols), numbers, &mut rng));
            cases.push((name, cells.collect(), cols));
        }
    }
    cases.sort_by_key(|case| case.1.len());
    cases
        .into_iter()
        .zip(1..)
        .map(|((name, cells, cols), number)| (format!("{number:02}-{name}"), cells, cols))
        .collect()
}
