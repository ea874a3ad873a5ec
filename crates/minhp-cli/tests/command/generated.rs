use crate::Shell;

type Grid = Vec<Vec<i32>>;

#[test]
fn a_seed_gives_the_same_grid_for_good_and_in_every_format() {
    let shell = Shell::new();
    assert_eq!(
        shell.out("minhp gen --rows 2 --cols 3 --seed 7"),
        "-493,-979,171\n-242,-412,-676\n"
    );
    assert_eq!(
        shell.out("minhp gen dungeon | cksum; minhp gen maze --rows 20 | cksum"),
        "3436960893 4160\n3140146073 1312\n"
    );
    for kind in ["random", "losses", "maze", "dungeon --keys 0"] {
        let table = |format| {
            shell.out(&format!(
                "minhp gen {kind} --rows 17 --cols 24 --format {format} | minhp table --moves 4"
            ))
        };
        assert!(
            ["json", "npy", "judge"].map(table).iter().all(|other| *other == table("csv")),
            "{kind}"
        );
    }
}

#[test]
fn mazes_and_dungeons_of_any_size_have_a_way_through() {
    let shell = Shell::new();
    let out = shell.out(
        "minhp gen --legend | grep -v cap > rules.toml; mkdir all
         for rows in 1 2 3 8 9; do for cols in 2 3 6 7; do minhp gen maze --rows $rows --cols $cols -o all/m$rows-$cols.txt; done; done
         for rows in 8 15 16 33; do for cols in 8 17 40; do minhp gen dungeon --rows $rows --cols $cols --seed $cols -o all/d$rows-$cols.txt; done; done
         minhp check all --rules rules.toml --health 1000",
    );
    assert!(out.ends_with("32 levels: 32 ok\n"), "{out}");
    let count = |glyphs| {
        shell
            .out(&format!(
                "minhp gen dungeon --potions 5 --monsters 7 --keys 2 | tr -cd '{glyphs}'"
            ))
            .len()
    };
    assert_eq!(["!+", "gT", "abcd"].map(count), [5, 7, 2]);
}

/// The backward table, with `border` outside the grid and the given step.
fn backwards(
    grid: &Grid,
    border: i32,
    past_the_goal: i32,
    step: impl Fn(i32, i32, i32) -> i32,
) -> i32 {
    let mut below = vec![border; grid[0].len()];
    *below.last_mut().unwrap() = past_the_goal;
    for row in grid.iter().rev() {
        let mut right = border;
        for (below, &value) in below.iter_mut().zip(row).rev() {
            right = step(right, *below, value);
            *below = right;
        }
    }
    below[0]
}

const FAR: i32 = 1 << 29;

fn right(grid: &Grid) -> i32 {
    backwards(grid, FAR, 1, |right, below, value| (right.min(below) - value).max(1))
}

/// Keeps one (need, total) a room: the one that `rank` puts first.
fn forwards(grid: &Grid, rank: fn(&(i32, i32)) -> (i32, i32)) -> i32 {
    let mut above = vec![None; grid[0].len()];
    above[0] = Some((1, 0));
    for row in grid {
        let mut left = None;
        for (above, value) in above.iter_mut().zip(row) {
            let ways = [left, *above].into_iter().flatten();
            left = ways
                .map(|(need, total): (i32, i32)| (need.max(1 - total - value), total + value))
                .min_by_key(rank);
            *above = left;
        }
    }
    above.last().unwrap().unwrap().0
}

fn without(grid: &Grid, row: usize, col: usize) -> i32 {
    let mut grid = grid.clone();
    grid[row][col] = 0;
    right(&grid)
}

type Solution = fn(&Grid) -> i32;

const WRONG: [(&str, Solution); 11] = [
    ("greedy-forward", |grid| forwards(grid, |&(need, total)| (need, -total))),
    ("best-total", |grid| forwards(grid, |&(need, total)| (-total, need))),
    ("best-total", |grid| {
        backwards(grid, FAR, 1, |right, below, value| right.min(below) - value).max(1)
    }),
    ("no-clamp-at-one", |grid| {
        backwards(grid, FAR, 1, |right, below, value| right.min(below) - value)
    }),
    ("zero-health-is-alive", |grid| {
        backwards(grid, FAR, 0, |right, below, value| (right.min(below) - value).max(0))
    }),
    ("first-room-skipped", |grid| without(grid, 0, 0)),
    ("last-room-skipped", |grid| without(grid, grid.len() - 1, grid[0].len() - 1)),
    ("leaves-the-grid", |grid| {
        backwards(grid, 1, 1, |right, below, value| (right.min(below) - value).max(1))
    }),
    ("sentinel-overflows", |grid| {
        backwards(grid, i32::MAX, 1, |right, below, value| {
            right.wrapping_sub(value).min(below.wrapping_sub(value)).max(1)
        })
    }),
    // A sound bisection ends at its ceiling when the need is above it.
    ("bisection-ceiling-too-low", |grid| bisect(grid, 1 << 18)),
    ("bisection-ceiling-too-low", |grid| bisect(grid, 200_000)),
];

fn bisect(grid: &Grid, ceiling: i32) -> i32 {
    let survives = |health| {
        let mut above = vec![0; grid[0].len()];
        above[0] = health;
        for row in grid {
            let mut left = 0;
            for (above, value) in above.iter_mut().zip(row) {
                left =
                    Some(left.max(*above)).filter(|&best| best > 0).map_or(0, |best| best + value);
                *above = left;
            }
        }
        above.last() > Some(&0)
    };
    let (mut low, mut high) = (1, ceiling);
    while low < high {
        let middle = i32::midpoint(low, high);
        if survives(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

#[test]
fn the_suite_catches_each_wrong_solution_five_times() {
    let shell = Shell::new();
    let names = shell.out("minhp gen --suite suite; cd suite; ls *.in");
    let read = |name: &str| -> Vec<i32> {
        let text = std::fs::read_to_string(shell.0.path().join("suite").join(name)).unwrap();
        text.split_whitespace().map(|word| word.parse().unwrap()).collect()
    };
    let cases: Vec<(&str, Grid, i32)> = names
        .lines()
        .map(|name| {
            let numbers = read(name);
            let grid: Grid = numbers[2..].chunks(numbers[1] as usize).map(<[_]>::to_vec).collect();
            assert!(
                grid.len() == numbers[0] as usize
                    && numbers[0].max(numbers[1]) <= 200
                    && numbers.iter().all(|n| n.abs() <= 1000)
            );
            (name, grid, read(&name.replace(".in", ".out"))[0])
        })
        .collect();
    assert!(cases.is_sorted_by_key(|(_, grid, _)| grid.len() * grid[0].len()));
    assert!(
        cases.iter().all(|(_, grid, need)| right(grid) == *need && bisect(grid, 400_000) == *need)
    );
    for (mistake, wrong) in WRONG {
        let caught = cases
            .iter()
            .filter(|(name, grid, need)| name.contains(mistake) && wrong(grid) != *need)
            .count();
        assert!(caught >= 5, "{mistake} is caught {caught} times");
    }
}
