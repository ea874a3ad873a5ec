//! Two textbook methods for the classic game, written to be read. Both take
//! time and memory in proportion to the rooms.

/// The need from every room, filled from the goal backwards.
pub(crate) fn table(values: &[i32], cols: usize) -> i64 {
    let rows = values.len() / cols;
    // An extra row and column that nobody can afford keep the walker inside.
    let mut need = vec![vec![i64::MAX; cols + 1]; rows + 1];
    // Past the goal it is enough to be alive.
    need[rows][cols - 1] = 1;
    for row in (0..rows).rev() {
        for col in (0..cols).rev() {
            let onward = need[row][col + 1].min(need[row + 1][col]);
            need[row][col] = (onward - i64::from(values[row * cols + col])).max(1);
        }
    }
    need[0][0]
}

/// The same table in two passes.
pub(crate) fn two_pass(values: &[i32], cols: usize) -> i64 {
    // First, what each room alone demands.
    let mut need: Vec<i64> = values.iter().map(|&value| (1 - i64::from(value)).max(1)).collect();
    // Then raise that to what the cheaper way onward demands.
    for room in (0..values.len()).rev() {
        let right = ((room + 1) % cols != 0).then(|| need[room + 1]);
        let down = need.get(room + cols).copied();
        if let Some(onward) = right.into_iter().chain(down).min() {
            need[room] = need[room].max(onward - i64::from(values[room]));
        }
    }
    need[0]
}
